// A file as it was when chosen. Only what was previewed is ever imported.

import { ApiError } from "../../core/api/problem.js";
import { isolated } from "../../core/format/text.js";

/** @typedef {ReturnType<typeof chosenFile>} ChosenFile */

export const CHOOSE_AGAIN = "choose_again";

// The server's limit. It may hang up on a larger upload, which a browser reports as a network error.
const MAX_MEBIBYTES = 16;

/** @param {File} file */
export function chosenFile(file) {
  /** @type {Uint8Array<ArrayBuffer> | undefined} */
  let first;
  /** @param {string} cause */
  const unusable = (cause) => new ApiError(422, { code: CHOOSE_AGAIN, detail: `${isolated(file.name)} ${cause}` });
  return {
    name: file.name,
    bytes: () => first ?? new Uint8Array(),

    /** Once a file has been saved again, some browsers refuse to read it and others give its new contents. */
    async read() {
      if (file.size > MAX_MEBIBYTES * 2 ** 20) {
        throw unusable(`is larger than ${MAX_MEBIBYTES} MiB. Split it, and import the parts one by one.`);
      }
      const now = await file.arrayBuffer().then(
        (buffer) => new Uint8Array(buffer),
        () => undefined,
      );
      first ??= now;
      if (!first) throw unusable("could not be read. Check that it is still there, and choose it again.");
      if (now?.length !== first.length || first.some((byte, index) => byte !== now[index])) {
        throw unusable("has been saved again or moved since its preview. Choose it again to see what it holds now.");
      }
      return first;
    },
  };
}
