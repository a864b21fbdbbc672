import { api } from "../../core/api/client.js";
import { capitalised, isolated, numberText } from "../../core/format/text.js";
import { description } from "../../ui/description.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { columns, panel, rows, tag } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { AFFECTS_BAG } from "./items.js";

/** @param {number} id The hunter. */
export function bagPanels(id) {
  const owned = paged({
    follows: AFFECTS_BAG,
    async load(cursor) {
      const page = await api.get("/hunters/{id}/items", { path: { id }, query: { cursor, limit: 10 } });
      const described = page.items.map(async ({ item_id, quantity }) => ({
        ...(await api.get("/items/{id}", { path: { id: item_id } })),
        quantity,
      }));
      return { ...page, items: await Promise.all(described) };
    },
    empty: () => empty("bag", "The bag is empty"),
    render: (stacks) =>
      rows(stacks, (stack) => ({
        key: stack.id,
        lead: icon("bag"),
        title: [isolated(stack.name), " ", !stack.tradable && tag("Not tradable")],
        detail: description(stack.name, stack, "quote"),
        end: h("strong", {}, `× ${numberText(stack.quantity)}`),
      })),
  });
  const history = paged({
    follows: AFFECTS_BAG,
    load: (cursor) => api.get("/hunters/{id}/items/history", { path: { id }, query: { cursor, limit: 10 } }),
    empty: () => empty("book", "Nothing has come or gone", "Every item gained or lost is written here."),
    render: (entries) =>
      rows(entries, ({ id: key, kind, name, quantity, quantity_after: after, other, memo, created_at: time }) => ({
        key,
        title: name,
        detail: [
          capitalised(kind),
          other && ` ${kind === "trade" ? "with" : quantity < 0 ? "to" : "from"} ${isolated(other.name)}`,
          " · ",
          memo && `${isolated(memo)} · `,
          ago(time),
        ],
        end: h(
          "div",
          "amounts",
          h("strong", {}, quantity < 0 ? "−" : "+", numberText(Math.abs(quantity))),
          h("small", "soft", `Then ${numberText(after)}`),
        ),
      })),
  });
  return columns(panel("Items", owned.element), panel("History", history.element));
}
