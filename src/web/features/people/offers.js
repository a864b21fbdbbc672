import { api, getTagged } from "../../core/api/client.js";
import { writeIfUnchanged } from "../../core/api/conditional-write.js";
import { bundleText } from "../../core/format/bundles.js";
import { capitalised, isolated, quoted } from "../../core/format/text.js";
import { timeLeftText } from "../../core/format/time.js";
import { rulebook } from "../../core/rulebook.js";
import { button } from "../../ui/buttons.js";
import { h, screenReaderText } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { icon } from "../../ui/icons.js";
import { panel, panelIfFilled, rows } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { empty } from "../../ui/states.js";
import { toast } from "../../ui/toast.js";
import { acceptTrade } from "../economy/transfer-dialogs.js";
import { memberNumber } from "./hunter-picker.js";

/** @import { Offer } from "../../core/api/types.js" */

// An offer also closes when its sender leaves their party.
const AFFECTS_OFFERS = /^(offer|party)\./;

/** Whether hunters can make each other offers in this guild. */
export function hasOffers() {
  return rulebook().party.formed_by_players || rulebook().gifts;
}

/** One page covers all that a hunter can have sent, unless they have received very many. */
export async function openOffers() {
  return (await api.get("/offers", { query: { limit: 100 } })).items;
}

/** @param {number} id The hunter. */
export function offersPanel(id) {
  const list = paged({
    follows: AFFECTS_OFFERS,
    load: (cursor) => api.get("/offers", { query: { cursor, limit: 10 } }),
    empty: () => empty("letter", "No offers", "Those that you send and receive wait here for 7 days."),
    render: (offers) => rows(offers, (offer) => offerRow(offer, offer.to.id === id)),
  });
  return panel("Offers", list.element);
}

/**
 * Hidden while no offer waits for an answer.
 * @param {number} id The hunter.
 */
export function receivedOffersPanel(id) {
  const list = live({
    follows: AFFECTS_OFFERS,
    load: () => receivedOffers(id),
    render: (offers) => rows(offers, (offer) => offerRow(offer, true)),
  });
  return panelIfFilled("Offers for you", list.element);
}

/** @param {number} id The hunter. */
async function receivedOffers(id) {
  return (await openOffers()).filter((offer) => offer.to.id === id);
}

/**
 * The number of unanswered offers, as a badge for a navigation tab.
 * @param {number} id The hunter.
 */
export function offersWaiting(id) {
  const badge = live({
    quiet: true,
    follows: AFFECTS_OFFERS,
    load: async () => (await receivedOffers(id)).length,
    render: (waiting) => waiting > 0 && h("span", "badge", screenReaderText(", offers waiting: "), waiting),
  });
  badge.element.removeAttribute("tabindex");
  return badge.element;
}

/**
 * @param {Offer} offer
 * @param {boolean} isReceived
 */
function offerRow(offer, isReceived) {
  const { id, from, to, party_name: party, memo, expires_at: expiry } = offer;
  const about = (isReceived ? from : to).name;
  const close = () => api.delete("/offers/{id}", { path: { id } });
  return {
    key: id,
    lead: icon(isReceived ? "letter" : "hourglass"),
    title: offerText(offer, isReceived),
    detail: [
      `${capitalised(memberNumber((isReceived ? from : to).id))} · `,
      timeLeftText(expiry),
      memo && excerpt(about, memo, "quote"),
    ],
    end: [
      isReceived &&
        button("Accept", () => (offer.kind === "trade" ? acceptTrade : joinParty)(offer), {
          tone: "primary",
          about,
          terms: party,
        }),
      button(isReceived ? "Decline" : "Withdraw", close, { about }),
    ],
  };
}

/**
 * @param {Offer} offer
 * @param {boolean} isReceived
 */
function offerText({ kind, from, to, party_name: party, give, want }, isReceived) {
  const other = isolated((isReceived ? from : to).name);
  return kind === "trade"
    ? `${isReceived ? `${other} offers you` : `You offered ${other}`} ${bundleText(give)} for ${bundleText(want)}`
    : `${isReceived ? `${other} asks you` : `You asked ${other}`} into ${quoted(party ?? "")}`;
}

/** @param {Offer} offer */
async function joinParty(offer) {
  const { id } = offer;
  await writeIfUnchanged(offer, {
    read: () => getTagged("/offers/{id}", id),
    describeChange: (now) =>
      now
        ? now.party_name !== offer.party_name && `The offer is now for ${quoted(now.party_name ?? "")}`
        : "The offer has closed",
    write: (etag) => api.post("/offers/{id}/accept", { path: { id }, etag }),
    isUndone: (now) => now !== null,
  });
  toast(`You are in ${quoted(offer.party_name ?? "")}.`);
}
