import { urlOf } from "../../../../clients/javascript/src/index.js";
import { filledIn } from "../../core/api/client.js";
import { fetchFile, saveFile } from "../../core/api/download.js";
import { ApiError, UNREACHABLE } from "../../core/api/problem.js";
import { signedInClient } from "../../core/auth/sign-in.js";

/** @import { ImportReport } from "../../core/api/types.js" */
/** @import { Kind } from "./columns.js" */

/**
 * The user's choices of how to read a file.
 * @typedef {object} ImportOptions
 * @property {string} [sheet]
 * @property {string} [charset]
 * @property {Map<string, string>} [columns] The column that each heading means; empty for none.
 * @property {Map<string, string>} [defaults] What new rows get in each missing column; empty for nothing.
 * @property {boolean} [matchesIds]
 * @property {boolean} [ignoresIds]
 * @property {boolean} [setsProgress]
 * @property {boolean} [recreatesDeleted]
 * @property {boolean} [setsMoney]
 */

/**
 * Sends a spreadsheet's bytes as they are. XMLHttpRequest, because fetch does not report upload progress.
 * @param {Kind} kind
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {ImportOptions} importOptions
 * @param {{ dryRun: boolean, key?: string, onProgress: (fraction: number) => void }} options
 * @returns {Promise<ImportReport>}
 */
export function uploadSheet(kind, bytes, importOptions, { dryRun, key, onProgress }) {
  const url = urlOf(`/api/v1/imports/${kind}`, { query: filledIn({ dry_run: dryRun, ...queryOf(importOptions) }) });
  return signedInClient().authorized(
    (headers) =>
      new Promise((resolve, reject) => {
        const request = new XMLHttpRequest();
        request.open("POST", url);
        request.responseType = "json";
        for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
        // The server detects a workbook by its content.
        request.setRequestHeader(
          "Content-Type",
          importOptions.charset ? `text/csv; charset=${importOptions.charset}` : "text/csv",
        );
        if (key) request.setRequestHeader("Idempotency-Key", key);
        request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
        request.onerror = () => reject(new ApiError(0, { detail: UNREACHABLE }));
        request.onload = () =>
          request.status < 300
            ? resolve(request.response)
            : reject(new ApiError(request.status, request.response ?? {}));
        request.send(bytes);
      }),
  );
}

/** @param {ImportOptions} importOptions */
function queryOf({ sheet, columns, defaults, matchesIds, ignoresIds, setsMoney, setsProgress, recreatesDeleted }) {
  const escaped = (/** @type {string} */ text) => text.replace(/[\\,:]/g, "\\$&");
  const pairs = (/** @type {string[][]} */ all) => all.map((pair) => pair.map(escaped).join(":")).join();
  return {
    sheet,
    columns: pairs([...(columns ?? [])]),
    defaults: pairs([...(defaults ?? [])].filter(([, value]) => value.trim())),
    match: matchesIds ? "id" : ignoresIds ? "username" : undefined,
    money: setsMoney ? "set" : undefined,
    progress: setsProgress ? "set" : undefined,
    deleted: recreatesDeleted ? "recreate" : undefined,
  };
}

/** @param {string} name */
export async function downloadSheet(name) {
  saveFile(name, await fetchFile("GET", `/exports/${name}`));
}

/** @param {Kind} kind */
export async function downloadSample(kind) {
  saveFile(`sample-${kind}.csv`, await fetchFile("GET", `/imports/${kind}/sample`));
}
