// Server messages name the import option that would resolve them. The app shows these as buttons instead.

import { may } from "../../core/auth/current-user.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { buttonRow } from "../../ui/layout.js";

/** @import { ImportOptions } from "./requests.js" */

const HINT = / \(option ([a-z]+=[^)]*)\)/g;

/** @type {[option: string, label: string, change: ImportOptions][]} */
const BUTTONS = [
  ["progress=set", "Use the file’s values", { setsProgress: true }],
  ["money=set", "Use the file’s amounts", { setsMoney: true }],
  ["deleted=recreate", "Create them anew", { recreatesDeleted: true }],
  ["match=id", "Rename them", { matchesIds: true }],
  ["match=username", "Make new hunters", { ignoresIds: true }],
];

/** @param {string} message */
export function withoutOptions(message) {
  return message.replace(HINT, "");
}

/**
 * @param {{ message: string }[]} notes Warnings or errors.
 * @param {(change: ImportOptions) => void} changeOptions
 */
export function optionButtons(notes, changeOptions) {
  const named = new Set(notes.flatMap(({ message }) => [...message.matchAll(HINT)].map(([, option]) => option)));
  if (named.has("money=set") && !may("rewards")) {
    return h("p", "advice", "Only someone who may give rewards can change them.");
  }
  const offered = BUTTONS.filter(([option]) => named.has(option));
  return (
    offered.length > 0 && buttonRow(...offered.map(([, label, change]) => button(label, () => changeOptions(change))))
  );
}
