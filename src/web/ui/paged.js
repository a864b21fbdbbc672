import { button } from "./buttons.js";
import { h } from "./dom.js";
import { savedCursors } from "./history-state.js";
import { live } from "./live.js";

/** @import { Page } from "../core/api/types.js" */
/** @import { Child } from "./dom.js" */
/** @import { Live } from "./live.js" */

/**
 * A live list, one page at a time. Its `reload` goes back to the first page. A list that starts in its middle gives
 * each page a `previous_cursor`.
 * @template {Page<unknown> & { previous_cursor?: string | null }} P
 * @param {object} options
 * @param {(cursor: string | undefined) => Promise<P>} options.load
 * @param {(items: P["items"], pageIndex: number) => Child} options.render
 * @param {(page: P) => Child} options.empty
 * @param {RegExp} [options.follows]
 * @param {boolean} [options.remembered] Whether Back and a reload find the same page; not for a list in a dialog.
 * @returns {Live}
 */
export function paged({ load, render, empty, follows, remembered = true }) {
  const saved = remembered ? savedCursors() : undefined;
  let cursorStack = saved?.cursors ?? [];

  /** @param {string[]} cursors */
  function setCursors(cursors) {
    cursorStack = cursors;
    if (list.element.isConnected) saved?.save(cursors);
  }

  /** @returns {Promise<{ page: P, cursors: string[] }>} */
  async function loadPage() {
    const cursors = cursorStack;
    const page = await load(cursors.at(-1));
    if (page.items.length || !cursors.length || cursors !== cursorStack) return { page, cursors };
    // Everything on this page has gone.
    setCursors(cursors.slice(0, -1));
    return loadPage();
  }

  /** @param {string[]} cursors */
  async function turnTo(cursors) {
    setCursors(cursors);
    await list.reload();
    if (list.element.getBoundingClientRect().top < 0) list.element.scrollIntoView();
  }

  /**
   * @param {string[]} cursors
   * @param {P} page
   */
  function pager(cursors, { next_cursor: next, previous_cursor: previous }) {
    const isNumbered = previous === undefined;
    const before = isNumbered ? cursors.length > 0 && cursors.slice(0, -1) : previous && [previous];
    if (!next && !before) return null;
    return h(
      "div",
      { class: "pager", "data-key": "pager" },
      button("Previous", () => before && turnTo(before), { disabled: !before }),
      isNumbered && h("span", {}, `Page ${cursors.length + 1}`),
      button("Next", () => next && turnTo(isNumbered ? [...cursors, next] : [next]), { disabled: !next }),
    );
  }

  const list = live({
    follows,
    load: loadPage,
    render: ({ page, cursors }) =>
      page.items.length ? [h("div", {}, render(page.items, cursors.length)), pager(cursors, page)] : empty(page),
  });

  return {
    ...list,
    reload() {
      setCursors([]);
      return list.reload();
    },
  };
}
