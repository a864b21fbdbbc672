// Gifts, spendings and trades. Each form says what will move before it is sent.

import { allPages, api } from "../../core/api/client.js";
import { errorText } from "../../core/api/problem.js";
import { bundleBody, bundleText } from "../../core/format/bundles.js";
import { moneyText } from "../../core/format/money.js";
import { isolated, numberText } from "../../core/format/text.js";
import { rulebook } from "../../core/rulebook.js";
import { formDialog } from "../../ui/dialog.js";
import { h, setChildren } from "../../ui/dom.js";
import { textField } from "../../ui/form/fields.js";
import { fieldError } from "../../ui/form/form.js";
import { callout } from "../../ui/states.js";
import { huntersField, memberNumber } from "../people/hunter-picker.js";
import { bundleFields } from "./bundle-fields.js";
import { allItems } from "./items.js";

/** @import { Offer } from "../../core/api/types.js" */
/** @import { Bundle } from "../../core/format/bundles.js" */
/** @import { Field } from "../../ui/form/fields.js" */
/** @import { Holdings } from "./bundle-fields.js" */

/** @param {number} id The giver. */
export async function giveGift(id) {
  const { own } = await tradableGoods(id);
  const receiver = receiverField(id, "To");
  const gift = bundleFields("", own);
  const memo = textField({ name: "memo", label: "Message", hint: "Optional." });
  const summary = h("div", { role: "status" });
  formDialog("Give", {
    content: [receiver.element, gift.element, memo.element],
    summary,
    submitLabel: "Give",
    preview: () => showSummary(summary, own, gift.read(), `You give ${receiver.name()} ${bundleText(gift.read())}.`),
    async submit() {
      const body = { to_hunter_id: receiver.id(), ...bodyOf(gift), memo: memo.read().trim() || undefined };
      await api.post("/hunters/{id}/gifts", { path: { id }, body });
      return `You gave ${receiver.name()} ${bundleText(gift.read())}.`;
    },
  });
}

/** @param {number} id The hunter. */
export async function spend(id) {
  const own = await purseAndBag(id);
  const cost = bundleFields("", own);
  const memo = textField({ name: "memo", label: "What for", required: true, hint: "Rope bought, a scroll used." });
  const summary = h("div", { role: "status" });
  formDialog("Spend or use", {
    content: [cost.element, memo.element],
    summary,
    submitLabel: "Spend",
    preview: () => showSummary(summary, own, cost.read(), `You part with ${bundleText(cost.read())} for good.`),
    async submit() {
      await api.post("/hunters/{id}/spendings", { path: { id }, body: { ...bodyOf(cost), memo: memo.read() } });
      return `You spent ${bundleText(cost.read())}.`;
    },
  });
}

/** @param {number} id The sender. */
export async function proposeTrade(id) {
  const { own, tradable } = await tradableGoods(id);
  const receiver = receiverField(id, "With");
  const [give, want] = [bundleFields("give.", own), bundleFields("want.", { items: tradable })];
  const memo = textField({ name: "memo", label: "Message", hint: "Optional." });
  const summary = h("div", { role: "status" });
  const side = (/** @type {string} */ title, /** @type {Field<Bundle>} */ { element }) =>
    h("section", { class: "form", "aria-label": title }, h("h3", {}, title), element);
  const gearNote = h("p", "hint");
  /** @type {number | undefined} */
  let partner;

  async function offerShownGear() {
    const chosen = receiver.chosen()?.id;
    if (chosen === partner || !rulebook().gear) return;
    partner = chosen;
    want.offerGear([]);
    gearNote.textContent = "";
    if (!chosen) return;
    const path = { id: chosen };
    const shown = await allPages((query) => api.get("/hunters/{id}/shown-gear", { path, query })).catch(errorText);
    if (chosen !== partner) return;
    if (typeof shown === "string") gearNote.textContent = shown;
    else if (shown.length) want.offerGear(shown);
    else gearNote.textContent = `${receiver.name()} shows no gear. They can show a piece for trade under Gear.`;
  }

  receiver.element.addEventListener("input", () => void offerShownGear());
  formDialog("Propose a trade", {
    content: [receiver.element, side("You give", give), side("You get", want), gearNote, memo.element],
    summary,
    submitLabel: "Send offer",
    preview() {
      const swap = `you give ${bundleText(give.read())} and get ${bundleText(want.read()) || "nothing yet"}`;
      showSummary(summary, own, give.read(), `If ${receiver.name()} accepts, ${swap}.`);
    },
    async submit() {
      const terms = { to_hunter_id: receiver.id(), give: bodyOf(give, "give."), want: bodyOf(want, "want.") };
      await api.post("/offers", { body: { kind: "trade", ...terms, memo: memo.read().trim() || undefined } });
      return `Your offer is with ${receiver.name()}. It waits under Members.`;
    },
  });
}

/**
 * A trade's terms never change, so what is confirmed here is what moves.
 * @param {Offer} offer
 */
export async function acceptTrade({ id, from, to, give, want }) {
  const ids = want?.gear_ids ?? [];
  const [own, gear] = await Promise.all([purseAndBag(to.id), ids.length ? gearOf(to.id) : []]);
  const names = gear.filter((piece) => ids.includes(piece.id)).map((piece) => piece.name);
  const price = { loot: [], ...want, gear_names: names };
  const summary = h("div");
  showSummary(summary, own, price, `You give ${bundleText(price)} and get ${bundleText(give)}.`);
  formDialog(`Trade with ${isolated(from.name)}?`, {
    content: [h("p", {}, `The offer is from ${isolated(from.name)}, ${memberNumber(from.id)}.`), summary],
    submitLabel: "Trade",
    async submit() {
      await api.post("/offers/{id}/accept", { path: { id } });
      return `You got ${bundleText(give)}.`;
    },
  });
}

/**
 * @param {HTMLElement} summary
 * @param {Holdings} own
 * @param {Bundle} leaving
 * @param {string} sentence
 */
function showSummary(summary, own, leaving, sentence) {
  const coppers = (own.coppers ?? 0) - (leaving.amount_coppers ?? 0);
  const loot = leaving.loot.map((stack) => ({
    ...stack,
    quantity: (own.items.find((item) => item.id === stack.item_id)?.owned ?? 0) - stack.quantity,
  }));
  const lacking = bundleText({ amount_coppers: coppers, loot }, -1);
  const kept = [
    ...(leaving.amount_coppers ? [moneyText(coppers)] : []),
    ...loot
      .filter(({ quantity }) => quantity >= 0)
      .map(({ name, quantity }) => `${numberText(quantity)} × ${isolated(name)}`),
  ];
  const after = lacking ? `You are ${lacking} short.` : kept.length > 0 && `That leaves you ${kept.join(", ")}.`;
  setChildren(
    summary,
    bundleText(leaving) && callout(lacking ? "warning" : "plain", h("strong", {}, sentence), " ", after),
  );
}

/**
 * @param {Field<Bundle>} fields
 * @param {string} [path]
 */
function bodyOf(fields, path = "") {
  const bundle = fields.read();
  if (!bundle.amount_coppers && !bundle.loot.length && !bundle.gear_ids?.length) {
    throw fieldError(`${path}amount_coppers`, "Enter an amount, or choose something else to move.");
  }
  return bundleBody(bundle);
}

/**
 * @param {number} sender
 * @param {string} label
 */
function receiverField(sender, label) {
  const { element, read } = huntersField({ name: "to_hunter_id", label, most: 1, except: (id) => id === sender });
  return {
    element,
    chosen: () => read()[0],
    name: () => isolated(read()[0]?.name ?? "the other hunter"),
    id() {
      const [card] = read();
      if (!card) throw fieldError("to_hunter_id", "Choose a hunter.");
      return card.id;
    },
  };
}

/** @param {number} id */
async function purseAndBag(id) {
  const [hunter, stacks] = await Promise.all([
    api.get("/hunters/{id}", { path: { id } }),
    allPages((query) => api.get("/hunters/{id}/items", { path: { id }, query })),
  ]);
  const items = stacks.map(({ item_id, name, quantity }) => ({ id: item_id, name, owned: quantity }));
  return { coppers: hunter.money_coppers, items };
}

/** @param {number} id */
function gearOf(id) {
  return allPages((query) => api.get("/hunters/{id}/gear", { path: { id }, query }));
}

/** @param {number} id */
async function tradableGoods(id) {
  const [own, all, gear] = await Promise.all([purseAndBag(id), allItems(), rulebook().gear ? gearOf(id) : []]);
  const tradable = all.filter((item) => item.tradable);
  const ids = new Set(tradable.map((item) => item.id));
  return { tradable, own: { ...own, items: own.items.filter((item) => ids.has(item.id)), gear } };
}
