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
export async function downloadSheet(name) {
  saveFile(name, await fetchFile("GET", `/exports/${name}`));
}

/** A link has no host unless the server was told its public address, and is no use to its hunter without one. */
export async function downloadRosterLinks() {
  const file = await fetchFile("POST", "/invitations/roster");
  const sheet = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
  const completed = sheet.replace(/(?<=,)(?=\/#\/join\/[^\s,"]+$)/gm, location.origin);
  saveFile("invitations.csv", new Blob([completed], { type: file.type }));
}

/**
 * A plain link would not do, since it cannot carry the token.
 * @param {"GET" | "POST"} method
 * @param {string} path
 */
async function fetchFile(method, path) {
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
