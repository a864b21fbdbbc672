import { ApiError, fetchOrThrow, unreachable } from "./problem.js";
import { authorized } from "./session.js";

/** @import { ImportReport } from "./types.js" */

/**
 * Sends a spreadsheet as it is on disk. XMLHttpRequest, because fetch does not report upload progress.
 * @param {"hunters" | "quests"} kind
 * @param {Blob} file
 * @param {{ dryRun: boolean, key?: string, onProgress: (fraction: number) => void }} options
 * @returns {Promise<ImportReport>}
 */
export function uploadSheet(kind, file, { dryRun, key, onProgress }) {
  return authorized(
    (authorization) =>
      new Promise((resolve, reject) => {
        const request = new XMLHttpRequest();
        request.open("POST", `/api/v1/imports/${kind}?dry_run=${dryRun}`);
        request.responseType = "json";
        request.setRequestHeader("Authorization", authorization);
        request.setRequestHeader("Content-Type", "text/csv");
        if (key) request.setRequestHeader("Idempotency-Key", key);
        request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
        request.onerror = () => reject(unreachable());
        request.onload = () =>
          request.status < 300
            ? resolve(request.response)
            : reject(new ApiError(request.status, request.response ?? {}));
        request.send(file);
      }),
  );
}

/** @param {string} name */
export function downloadSheet(name) {
  return download("GET", `/exports/${name}`, name);
}

export function downloadRosterLinks() {
  return download("POST", "/invitations/roster", "invitations.csv");
}

/**
 * A plain link would not do, since it cannot carry the token.
 * @param {"GET" | "POST"} method
 * @param {string} path
 * @param {string} name
 */
async function download(method, path, name) {
  const response = await authorized((authorization) =>
    fetchOrThrow(path, { method, headers: { Authorization: authorization }, isSlow: true }),
  );
  const file = await response.blob().catch(() => {
    throw unreachable();
  });
  saveFile(name, file);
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
