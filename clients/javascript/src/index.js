export { Guildhall, external, urlOf } from "./client.js";
export { ApiError, isOutage } from "./errors.js";
export { paginate } from "./paging.js";
export { randomKey } from "./retry.js";
export { signInOf } from "./sign-in.js";

/** @typedef {import("./types.js").Schemas} Schemas */
/** @typedef {import("./types.js").GuildEvent} GuildEvent */
/** @typedef {import("./client.js").Options} Options */
/** @typedef {import("./sign-in.js").SignIn} SignIn */
/** @typedef {import("./sign-in.js").SignInStore} SignInStore */
