import { ApiError } from "../../../../clients/javascript/src/index.js";

export { ApiError, isOutage } from "../../../../clients/javascript/src/index.js";

export const UNREACHABLE = "The guild hall cannot be reached. Check your connection and try again.";

/**
 * @param {unknown} error
 * @param {string} code
 */
export function hasCode(error, code) {
  return error instanceof ApiError && error.code === code;
}

/**
 * A `catch` handler that turns one expected error code into null.
 * @param {string} code
 * @returns {(error: unknown) => null}
 */
export function nullOn(code) {
  return (error) => {
    if (hasCode(error, code)) return null;
    throw error;
  };
}

/**
 * The message to show for an error. Bugs in the app are also logged to the console.
 * @param {unknown} error
 */
export function errorText(error) {
  if (error instanceof ApiError) return error.message;
  reportError(error);
  return "Something went wrong on this page. Reload it and try again.";
}
