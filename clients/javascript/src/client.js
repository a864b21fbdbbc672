import { ApiError } from "./errors.js";
import { paginate } from "./paging.js";
import { randomKey, withRetries } from "./retry.js";
import { memoryStore, signInOf, withAccessToken } from "./sign-in.js";
import { EventStream } from "./stream.js";

/** @import { Problem } from "./errors.js" */
/** @import { SignInStore, Tokens } from "./sign-in.js" */
/** @import { StreamOptions } from "./stream.js" */
/** @import { AnyCall, CallArguments, ItemOf, ListRoute, Method, Operation, Reply, Route } from "./types.js" */

/**
 * Give one of `apiKey`, `tokens` and `store`, or none for the routes that need no sign-in.
 * @typedef {object} Options
 * @property {string} url The server's address, without `/api/v1`.
 * @property {string} [apiKey] Only on your own server: never in a page or a game that players run.
 * @property {Tokens} [tokens] From a login, or minted. They are renewed in memory.
 * @property {SignInStore} [store] For a sign-in that outlasts the process or the page.
 * @property {number} [retries] After an outage or a 429. By default 4, which span 4 to 8 seconds.
 * @property {number} [timeoutMs] For each attempt, unless it sends or gets a file. By default 10 seconds.
 * @property {(url: string, init: RequestInit) => Promise<Response>} [fetch]
 * @property {(problem: Problem, status: number) => string | undefined} [describeError] Words an error's `message`.
 */

const TIMEOUT_MS = 10_000;
const FILE_TIMEOUT_MS = 10 * 60_000;

/**
 * Names a hunter, party, quest, item or listing by your own id for it, wherever its id would go.
 * @param {string | number} id
 */
export function external(id) {
  // Otherwise all players whose id is missing would share the hunter "undefined".
  if (!["string", "number", "bigint"].includes(typeof id) || id === "") throw new TypeError("external() needs an id.");
  return `external:${id}`;
}

/**
 * Fills in a route. A value can never change which route it is.
 * @param {string} route
 * @param {Pick<AnyCall, "path" | "query">} call
 */
export function urlOf(route, { path = {}, query }) {
  const filled = route.replace(/\{(\w+)\}/g, (_, name) => {
    const value = String(path[name] ?? "");
    if (["", ".", ".."].includes(value)) throw new TypeError(`${route} needs path.${name}, and got "${value}".`);
    return encodeURIComponent(value);
  });
  const given = Object.entries(query ?? {}).filter(([, value]) => value !== undefined && value !== null);
  return given.length ? `${filled}?${new URLSearchParams(given)}` : filled;
}

/** A client of one guild. Routes are written as in the OpenAPI document, without `/api/v1`. */
export class Guildhall {
  #options;
  /** @type {Record<string, string>} */
  #acting = {};

  /** @param {Options} options */
  constructor({ tokens, ...options }) {
    this.#options = { ...options, store: options.store ?? (tokens && memoryStore(signInOf(tokens))) };
  }

  /**
   * A client with the same credentials, whose requests are this hunter's own.
   * @param {number | string} hunter An id, or `external(ID)`.
   */
  as(hunter) {
    // Otherwise a missing id would send the request with all the rights of the key.
    if (!hunter) throw new TypeError("as() needs a hunter's id.");
    const client = new Guildhall(this.#options);
    client.#acting = { "Act-As-Hunter": encodeURIComponent(hunter) };
    return client;
  }

  get = this.#caller("get");
  post = this.#caller("post");
  put = this.#caller("put");
  patch = this.#caller("patch");
  delete = this.#caller("delete");

  /**
   * Every item of a list, a page at a time.
   * @template {ListRoute} R
   * @param {R} route
   * @param {CallArguments<Operation<"get", R>>} call
   * @returns {AsyncGenerator<ItemOf<R>, void>}
   */
  list(route, ...call) {
    const [first = {}] = /** @type {AnyCall[]} */ (/** @type {unknown} */ (call));
    return paginate(async (cursor) => {
      const query = cursor ? { ...Object(first.query), cursor } : first.query;
      return (await this.request("get", route, { ...first, query })).value;
    });
  }

  /**
   * The guild's events, as a stream that reconnects and resumes.
   * @param {StreamOptions} [options]
   */
  events(options = {}) {
    const url = urlOf("/events/stream", { query: { type: options.type } });
    return new EventStream(
      (cursor, signal) => this.#fetch(url, { signal, headers: cursor ? { "Last-Event-ID": cursor } : {} }),
      options,
    );
  }

  /**
   * An untyped call that also gives the ETag, for the write that follows.
   * @param {Method} method
   * @param {string} route
   * @param {AnyCall} [call]
   * @returns {Promise<{ value: any, etag: string | undefined }>}
   */
  async request(method, route, call = {}) {
    const reply = await this.#send(method, route, call, async (response) => ({
      value: response.status === 204 ? undefined : await response.json(),
      etag: response.headers.get("ETag") ?? undefined,
    }));
    return reply ?? { value: undefined, etag: undefined };
  }

  /**
   * An export, a calendar or a backup.
   * @param {"get" | "post"} method
   * @param {string} route
   * @param {AnyCall} [call]
   */
  async download(method, route, call = {}) {
    const patient = { ...call, timeoutMs: call.timeoutMs ?? FILE_TIMEOUT_MS };
    return /** @type {Blob} */ (await this.#send(method, route, patient, (response) => response.blob()));
  }

  /**
   * Runs a request of your own with the headers that say who sends it, and again with a new token if it throws a 401.
   * @template T
   * @param {(headers: Record<string, string>) => Promise<T>} request
   * @returns {Promise<T>}
   */
  authorized(request) {
    const { apiKey, store } = this.#options;
    const send = (/** @type {string} */ token) => request({ Authorization: `Bearer ${token}`, ...this.#acting });
    if (!store) return apiKey ? send(apiKey) : request({});
    /** @type {(token: string, idempotencyKey: string) => Promise<Tokens>} */
    const refresh = async (token, idempotencyKey) => {
      const visitor = new Guildhall({ ...this.#options, apiKey: undefined, store: undefined, retries: 0 });
      return (await visitor.request("post", "/auth/refresh", { body: { refresh_token: token }, idempotencyKey })).value;
    };
    return withAccessToken(store, refresh, send);
  }

  /**
   * @template {Method} M
   * @param {M} method
   * @returns {<R extends Route<M>>(route: R, ...call: CallArguments<Operation<M, R>>) => Promise<Reply<Operation<M, R>>>}
   */
  #caller(method) {
    /** @type {(route: string, call?: AnyCall) => Promise<unknown>} */
    const untyped = async (route, call) => (await this.request(method, route, call)).value;
    return /** @type {any} */ (untyped);
  }

  /**
   * @template T
   * @param {Method} method
   * @param {string} route
   * @param {AnyCall} call
   * @param {(response: Response) => Promise<T>} read
   */
  async #send(method, route, call, read) {
    const url = urlOf(route, call);
    const usualMs = call.body instanceof Blob ? FILE_TIMEOUT_MS : (this.#options.timeoutMs ?? TIMEOUT_MS);
    const { signal, keepalive, timeoutMs = usualMs } = call;
    const key = method === "post" ? (call.idempotencyKey ?? randomKey()) : undefined;
    const body = call.body instanceof Blob || call.body === undefined ? call.body : JSON.stringify(call.body);
    const headers = {
      ...(body && { "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json" }),
      ...(key !== undefined && { "Idempotency-Key": key }),
      ...(call.etag && { "If-Match": call.etag }),
      ...call.headers,
    };
    const attempt = async () => {
      const timeout = AbortSignal.timeout(timeoutMs);
      const init = { method: method.toUpperCase(), headers, body, keepalive };
      const response = await this.#fetch(url, {
        ...init,
        signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
      });
      // A truncated body counts as no response.
      return read(response).catch((cause) => Promise.reject(this.#error(0, {}, { cause })));
    };
    const request = { method, route, retries: this.#options.retries ?? 4, signal };
    try {
      return await withRetries(request, attempt);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ApiError) error.idempotencyKey = key;
      throw error;
    }
  }

  /**
   * Any failure is thrown as an ApiError.
   * @param {string} path
   * @param {Omit<RequestInit, "headers"> & { headers: Record<string, string> }} init
   */
  #fetch(path, init) {
    const { url, fetch = globalThis.fetch } = this.#options;
    return this.authorized(async (authorization) => {
      // Made first, so that a bad header is a TypeError and not an outage.
      const headers = new Headers({ ...authorization, ...init.headers });
      const address = `${url.replace(/\/$/, "")}/api/v1${path}`;
      const response = await fetch(address, { cache: "no-store", ...init, headers }).catch((cause) => {
        throw this.#error(0, {}, { cause });
      });
      if (response.ok) return response;
      // A proxy in front of the server may answer with a page of its own.
      const problem = await response.json().catch(() => null);
      const retryAfterMs = Number(response.headers.get("Retry-After")) * 1000 || undefined;
      throw this.#error(response.status, problem ?? {}, { retryAfterMs });
    });
  }

  /**
   * @param {number} status
   * @param {Problem} problem
   * @param {ConstructorParameters<typeof ApiError>[2]} options
   */
  #error(status, problem, options) {
    const detail = this.#options.describeError?.(problem, status) ?? problem.detail;
    return new ApiError(status, { ...problem, detail }, options);
  }
}
