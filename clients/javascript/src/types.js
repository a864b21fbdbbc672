// The types of calls and replies, derived from the OpenAPI document. Only the compiler reads this file.

/** @typedef {import("../types/api.js").paths} Paths */
/** @typedef {import("../types/api.js").components["schemas"]} Schemas */
/** @typedef {Schemas["Event"]} GuildEvent */
/** @typedef {"get" | "post" | "put" | "patch" | "delete"} Method */

/**
 * The routes that answer a method, without the `/api/v1` in front.
 * @template {Method} M
 * @typedef {{
 *   [P in keyof Paths]: Paths[P] extends Record<M, object> ? (P extends `/api/v1${infer R}` ? R : never) : never
 * }[keyof Paths] & string} Route
 */

/**
 * @template {Method} M
 * @template {string} R
 * @typedef {Paths[`/api/v1${R}` & keyof Paths][M]} Operation
 */

/**
 * @template T
 * @typedef {T extends { content: { "application/json": infer Json } } ? Json : undefined} JsonOf
 */

/**
 * @template O
 * @typedef {O extends { responses: infer All } ? JsonOf<All[keyof All & (200 | 201 | 204)]> : never} Reply
 */

/**
 * @template O
 * @typedef {O extends { parameters: { query?: infer Query } } ? Query : never} QueryOf
 */

/**
 * JSON, or the file of an import.
 * @template O
 * @typedef {O extends { requestBody?: infer Body }
 *   ? [NonNullable<Body>] extends [{ content: { "application/json": unknown } }] ? JsonOf<NonNullable<Body>> : Blob
 *   : never} BodyOf
 */

/**
 * @typedef {object} CallOptions
 * @property {string} [idempotencyKey] For a POST that may be sent again later, as for a chat message. By default a new one.
 * @property {string} [etag] Sent as `If-Match`.
 * @property {Record<string, string>} [headers]
 * @property {number} [timeoutMs] For each attempt.
 * @property {AbortSignal} [signal]
 * @property {boolean} [keepalive] Lets the request outlive its page.
 */

/** @typedef {CallOptions & { path?: Record<string, string | number>, query?: unknown, body?: unknown }} AnyCall */

/**
 * @template O
 * @typedef {O extends unknown ? CallOptions
 *   & (O extends { parameters: { path: infer Path } } ? { path: Path } : { path?: never })
 *   & (O extends { parameters: { query: infer Query } } ? { query: Query } : { query?: QueryOf<O> })
 *   & (O extends { requestBody: object } ? { body: BodyOf<O> } : { body?: BodyOf<O> }) : never} Call
 */

/**
 * The call may be left out if nothing in it is required.
 * @template O
 * @typedef {{} extends Call<O> ? [call?: Call<O>] : [call: Call<O>]} CallArguments
 */

/**
 * @template T
 * @typedef {{ items: T[], next_cursor?: string | null }} Page
 */

/** @typedef {{ [R in Route<"get">]: Reply<Operation<"get", R>> extends Page<unknown> ? R : never }[Route<"get">]} ListRoute */

/**
 * @template {string} R
 * @typedef {Reply<Operation<"get", R>> extends Page<infer T> ? T : never} ItemOf
 */

export {};
