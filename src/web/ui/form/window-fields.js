import { zoneName } from "../../core/format/time.js";
import { h } from "../dom.js";
import { dateTimeField, fieldRow } from "./fields.js";

/** @import { OpenWindow } from "../../core/format/window.js" */

/** @param {OpenWindow} [saved] */
export function windowFields(saved) {
  const opens = dateTimeField({ name: "opens_at", label: "Opens", value: saved?.opens_at });
  const closes = dateTimeField({ name: "closes_at", label: "Closes", value: saved?.closes_at });
  const hint = `Both are optional, and in ${zoneName()} time. Players see it only while it is open.`;
  return {
    element: h("div", {}, fieldRow(opens, closes), h("p", "hint", hint)),
    read: () => ({ opens_at: opens.read(), closes_at: closes.read() }),
  };
}
