import { ApiError } from "../core/api/problem.js";
import { DOWNLOAD_FAILED } from "./states.js";

/**
 * An officer's action on a screen that players see too. Its code is downloaded when it is first used.
 * @template {string} Name
 * @template {Record<Name, (...args: any[]) => unknown>} Module
 * @param {() => Promise<Module>} load
 * @param {Name} name
 * @returns {(...args: Parameters<Module[Name]>) => Promise<unknown>}
 */
export function lazyAction(load, name) {
  return async (...args) => {
    const module = await load().catch(() => {
      throw new ApiError(0, { detail: `${DOWNLOAD_FAILED} Reload the page, and try again.` });
    });
    return module[name](...args);
  };
}
