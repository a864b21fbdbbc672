// Server-sent events, read with fetch because EventSource cannot send a token in a header.

import { ApiError, isTransient } from "./errors.js";
import { pause } from "./retry.js";

/** @import { GuildEvent } from "./types.js" */

/**
 * @typedef {object} StreamOptions
 * @property {string} [cursor] Starts after this event, and not from now.
 * @property {string} [type] Only these types, as in `quest.*,hunter.grew`.
 * @property {AbortSignal} [signal] Ends the stream.
 * @property {() => void} [onOpen] Called for each connection.
 * @property {() => void} [onClose] The server ended a connection, as it does when a token expires.
 * @property {(comment: string) => unknown} [onComment] Gets each line that starts with a colon.
 * @property {(error: ApiError, failures: number) => void} [onError] Called before each reconnection after a failure. It
 *   ends the stream by throwing. By default it throws unless the failure is temporary.
 */

/** @typedef {(cursor: string | undefined, signal: AbortSignal) => Promise<Response>} Connect */

// The server sends a keep-alive every 10 seconds, so a longer silence is a dead connection.
const LONGEST_SILENCE_MS = 35_000;

/** A guild's events, each once and in order, across any number of connections. It connects when it is iterated. */
export class EventStream {
  #connect;
  #options;

  /**
   * @param {Connect} connect
   * @param {StreamOptions} options
   */
  constructor(connect, options) {
    this.#connect = connect;
    this.#options = options;
    /** Where the next connection resumes. */
    this.cursor = options.cursor;
  }

  /** @returns {AsyncGenerator<GuildEvent, void>} */
  async *[Symbol.asyncIterator]() {
    const { signal, onOpen, onClose, onComment, onError = throwUnlessTransient } = this.#options;
    let failures = 0;
    while (!signal?.aborted) {
      const connection = new AbortController();
      const disconnect = () => connection.abort();
      signal?.addEventListener("abort", disconnect);
      let leastMs;
      try {
        const response = await unlessSilent(this.#connect(this.cursor, connection.signal), disconnect);
        failures = 0;
        onOpen?.();
        for await (const { id, data, comment } of framesOf(response, disconnect)) {
          if (signal?.aborted) return;
          this.cursor = id ?? this.cursor;
          if (comment) onComment?.(comment);
          if (data) yield JSON.parse(data);
        }
        onClose?.();
      } catch (error) {
        if (signal?.aborted) return;
        if (!(error instanceof ApiError)) throw error;
        onError(error, ++failures);
        leastMs = error.retryAfterMs;
      } finally {
        signal?.removeEventListener("abort", disconnect);
        disconnect();
      }
      await pause(failures, leastMs, signal);
    }
  }
}

/** @param {ApiError} error */
function throwUnlessTransient(error) {
  if (!isTransient(error)) throw error;
}

/**
 * @template T
 * @param {Promise<T>} waiting
 * @param {() => void} disconnect
 */
function unlessSilent(waiting, disconnect) {
  const timer = setTimeout(disconnect, LONGEST_SILENCE_MS);
  return waiting.finally(() => clearTimeout(timer));
}

/**
 * Only whole frames. One that is cut off comes again on the next connection.
 * @param {Response} response
 * @param {() => void} disconnect
 */
async function* framesOf(response, disconnect) {
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () =>
    unlessSilent(reader.read(), disconnect).catch((cause) => {
      throw new ApiError(0, {}, { cause });
    });
  let unfinished = "";
  for (let chunk = await read(); !chunk.done; chunk = await read()) {
    const frames = (unfinished + chunk.value).split(/\r?\n\r?\n/);
    unfinished = frames.pop() ?? "";
    for (const frame of frames) {
      const lines = frame.split(/\r?\n/);
      const field = (/** @type {string} */ name) =>
        lines
          .find((line) => line.startsWith(name))
          ?.slice(name.length)
          .trim();
      yield { id: field("id:"), data: field("data:"), comment: field(":") };
    }
  }
}
