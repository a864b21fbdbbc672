import { signedInClient } from "../auth/sign-in.js";
import { SLOW_TIMEOUT_MS } from "./visitor.js";

/**
 * Downloads with fetch, because a plain link cannot send the token.
 * @param {"GET" | "POST"} method
 * @param {string} path
 */
export function fetchFile(method, path) {
  return signedInClient().download(method === "GET" ? "get" : "post", path, { timeoutMs: SLOW_TIMEOUT_MS });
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
