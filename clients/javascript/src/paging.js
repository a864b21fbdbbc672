/** @import { Page } from "./types.js" */

/**
 * The items of every page. A page is loaded only when the one before it is used up.
 * @template T
 * @param {(cursor: string | undefined) => Promise<Page<T>>} load
 * @returns {AsyncGenerator<T, void>}
 */
export async function* paginate(load) {
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = await load(cursor);
    yield* page.items;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
