import { authorized } from "../auth/sign-in.js";
import { fetchOrThrow, unreachable } from "./problem.js";

/**
 * Downloads with fetch, because a plain link cannot send the token.
 * @param {"GET" | "POST"} method
 * @param {string} path
 */
export async function fetchFile(method, path) {
  const response = await authorized((authorization) =>
    fetchOrThrow(path, { method, headers: { Authorization: authorization }, isSlow: true }),
  );
  return response.blob().catch(() => {
    throw unreachable();
  });
}

/**
 * @param {string} name
 * @param {Blob} file
 */
export function saveFile(name, file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
