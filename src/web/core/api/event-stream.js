// Follows the guild's events while the tab is visible.

import { playedCharacter } from "../auth/character.js";
import { signedInClient } from "../auth/sign-in.js";
import { emitChange } from "./changes.js";

/** @import { Change } from "./changes.js" */

/**
 * @typedef {object} StreamListener
 * @property {(connected: boolean) => void} onStatus
 * @property {() => void} onClosedByServer The server ended or refused the stream, as when permissions change.
 * @property {() => void} onOtherCharacter Something happened to a character of the user's who is not being played.
 */

/**
 * Emits the guild's events as changes until the signal aborts.
 * @param {AbortSignal} signal
 * @param {StreamListener} listener
 */
export function streamEvents(signal, listener) {
  /** @type {{ cursor: string | undefined } | undefined} */
  let stream;
  let connection = new AbortController();
  // A browser allows six connections to a server, so hidden tabs disconnect.
  const connectWhileVisible = () => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) stream = follow(stream?.cursor, connection.signal, listener);
  };
  document.addEventListener("visibilitychange", connectWhileVisible, { signal });
  signal.addEventListener("abort", () => connection.abort());
  connectWhileVisible();
}

/**
 * @param {string | undefined} cursor
 * @param {AbortSignal} signal
 * @param {StreamListener} listener
 */
function follow(cursor, signal, { onStatus, onClosedByServer, onOtherCharacter }) {
  const stream = signedInClient(playedCharacter()).events({
    cursor,
    signal,
    onOpen() {
      onStatus(true);
      // Covers whatever happened between a screen's loading and the stream's start.
      emit({});
    },
    onClose: onClosedByServer,
    onComment: (comment) => comment === "other-character" && onOtherCharacter(),
    onError({ status }, failures) {
      if ([403, 404].includes(status)) onClosedByServer();
      // The cursor is unknown or pruned. Dropping it is safe, since every screen reloads on reconnecting.
      if ([410, 422].includes(status)) stream.cursor = undefined;
      if (failures > 1) onStatus(false);
    },
  });
  void (async () => {
    for await (const event of stream) emit({ event });
  })();
  return stream;
}

/**
 * A fault in one screen must not end the stream.
 * @param {Change} change
 */
function emit(change) {
  try {
    emitChange(change);
  } catch (error) {
    reportError(error);
  }
}
