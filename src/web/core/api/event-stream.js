// Server-sent events, read with fetch because EventSource cannot send a token in a header.

import { actingHeader } from "../auth/character.js";
import { authorized } from "../auth/sign-in.js";
import { emitChange } from "./changes.js";
import { ApiError, fetchOrThrow } from "./problem.js";

/**
 * @typedef {object} StreamListener
 * @property {(connected: boolean) => void} onStatus
 * @property {() => void} onClosedByServer The server ended or refused the stream, as when permissions change.
 * @property {() => void} onOtherCharacter Something happened to a character of the user's who is not being played.
 */

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 15_000;

/**
 * Emits the guild's events as changes until the signal aborts.
 * @param {AbortSignal} signal
 * @param {StreamListener} listener
 */
export function streamEvents(signal, listener) {
  const position = { lastId: "" };
  let connection = new AbortController();
  // A browser allows six connections to a server, so hidden tabs disconnect.
  const connectWhileVisible = () => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) void stayConnected(position, connection.signal, listener);
  };
  document.addEventListener("visibilitychange", connectWhileVisible, { signal });
  signal.addEventListener("abort", () => connection.abort());
  connectWhileVisible();
}

/**
 * @param {{ lastId: string }} position
 * @param {AbortSignal} signal
 * @param {StreamListener} watcher
 */
async function stayConnected(position, signal, { onStatus, onClosedByServer, onOtherCharacter }) {
  let delay = FIRST_RETRY_MS;
  while (!signal.aborted) {
    try {
      /** @type {Record<string, string>} */
      const resume = position.lastId ? { "Last-Event-ID": position.lastId } : {};
      const response = await authorized((authorization) =>
        fetchOrThrow("/events/stream", {
          signal,
          headers: { Authorization: authorization, ...actingHeader(), ...resume },
        }),
      );
      delay = FIRST_RETRY_MS;
      onStatus(true);
      // Covers whatever happened between a screen's loading and the stream's start.
      emitChange({});
      for await (const { id, data, comment } of messagesOf(response)) {
        position.lastId = id ?? position.lastId;
        if (data) emitChange({ event: JSON.parse(data) });
        if (comment === "other-character") onOtherCharacter();
      }
      onClosedByServer();
    } catch (error) {
      if (error instanceof ApiError && [403, 404].includes(error.status)) onClosedByServer();
      // The cursor is unknown or pruned. Dropping it is safe, since every screen reloads on reconnecting.
      if (error instanceof ApiError && [410, 422].includes(error.status)) position.lastId = "";
      if (!signal.aborted && delay > FIRST_RETRY_MS) onStatus(false);
      delay = Math.min(delay * 2, LAST_RETRY_MS);
    }
    await new Promise((resolve) => setTimeout(resolve, delay * (0.5 + Math.random() / 2)));
  }
}

/** @param {Response} response */
async function* messagesOf(response) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split(/\r?\n\r?\n/);
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) {
      const lines = block.split(/\r?\n/);
      const field = (/** @type {string} */ name) =>
        lines
          .find((line) => line.startsWith(name))
          ?.slice(name.length)
          .trim();
      yield { id: field("id:"), data: field("data:"), comment: field(":") };
    }
  }
}
