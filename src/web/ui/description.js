// A description, with the paragraphs, lists, bold text and links that the server found in it.

import { excerptOf } from "../core/format/text.js";
import { button } from "./buttons.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { excerpt } from "./excerpt.js";
import { outsideLink } from "./layout.js";

/** @import { TextBlock } from "../core/api/types.js" */

/**
 * Truncated like an `excerpt`, with a button that shows all of it.
 * @param {string} title Of the dialog that shows it whole.
 * @param {{ description?: string | null, description_blocks?: TextBlock[] | null }} described
 * @param {string} [look]
 */
export function description(title, { description: text, description_blocks: blocks }, look = "") {
  if (!blocks) return text && excerpt(title, text, look);
  const whole = blocks.map(textOf).join("\n");
  const start = excerptOf(whole);
  if (start === whole) return h("div", `excerpt ${look}`, formatted(blocks));
  const readAll = () => openDialog(title, () => formatted(blocks));
  const shown = truncated(blocks, start.length - "…".length);
  return h("div", `excerpt ${look}`, formatted(shown), button("Read on", readAll, { about: title }));
}

/** @param {TextBlock} block */
function textOf({ spans }) {
  return spans.map(({ text }) => text).join("");
}

/**
 * @param {TextBlock[]} blocks
 * @param {number} length Counts a line break between blocks.
 */
function truncated(blocks, length) {
  let left = length;
  const kept = [];
  for (const block of blocks) {
    if (left <= 0) break;
    const spans = block.spans.map((span) => {
      const text = span.text.slice(0, Math.max(left, 0));
      left -= span.text.length;
      return { ...span, text };
    });
    kept.push({ ...block, spans: spans.filter(({ text }) => text) });
    left -= "\n".length;
  }
  kept.at(-1)?.spans.push({ text: "…", bold: false, link: null });
  return kept;
}

/** @param {TextBlock[]} blocks */
function formatted(blocks) {
  const root = h("div", "prose formatted");
  /** @type {Element[]} The open lists, outermost first. */
  const lists = [];
  for (const { depth, number, spans } of blocks) {
    const content = spans.map(spanOf);
    const kind = typeof number === "number" ? "ol" : "ul";
    lists.splice(lists[depth - 1]?.localName === kind ? depth : Math.max(depth - 1, 0));
    if (lists.length < depth) {
      const list = h(kind, { dir: "auto" });
      (lists.at(-1)?.lastElementChild ?? root).append(list);
      lists.push(list);
    }
    (lists.at(-1) ?? root).append(depth ? h("li", { value: number }, content) : h("p", { dir: "auto" }, content));
  }
  return root;
}

/** @param {TextBlock["spans"][number]} span */
function spanOf({ text, bold, link }) {
  const content = bold ? h("strong", {}, text) : text;
  return link ? outsideLink(link, content) : content;
}
