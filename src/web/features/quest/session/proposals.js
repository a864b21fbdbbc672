// Sessions that players ask for.

import { allPages, api } from "../../../core/api/client.js";
import { signedInPlayer } from "../../../core/auth/character.js";
import { isMaster, may, ownHunter } from "../../../core/auth/current-user.js";
import { isolated, listed, quoted } from "../../../core/format/text.js";
import { startTimeText } from "../../../core/format/time.js";
import { rulebook } from "../../../core/rulebook.js";
import { button } from "../../../ui/buttons.js";
import { description } from "../../../ui/description.js";
import { confirmDialog, formDialog, openDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { excerpt } from "../../../ui/excerpt.js";
import { dateTimeField, textField } from "../../../ui/form/fields.js";
import { buttonRow, link, panel, panelIfFilled, rows } from "../../../ui/layout.js";
import { lazyAction } from "../../../ui/lazy-action.js";
import { paged } from "../../../ui/paged.js";
import { empty } from "../../../ui/states.js";

/** @import { Proposal } from "../../../core/api/types.js" */
/** @import { Child } from "../../../ui/dom.js" */

const AFFECTS_PROPOSALS = /^(proposal|hunter)\./;
const MAX_NAMED = 8;

const acceptProposal = lazyAction(() => import("../form/quest-form.js"), "acceptProposal");

/** Those that were open when the rulebook turned proposals off can still be answered. */
export function proposalsPanel() {
  if (!rulebook().players_propose)
    return panelIfFilled(
      "Proposals",
      openProposals(10, () => null),
    );
  const none = () => empty("letter", "Nothing is proposed", "Players can ask for the session that they want to play.");
  return panel(
    "Proposals",
    openProposals(10, none),
    !isMaster() && button("Propose a session", propose, { icon: "plus" }),
    button("Declined", showDeclined),
  );
}

/** For a home screen or the Overview. */
export function latestProposals() {
  if (!rulebook().players_propose) return null;
  return panelIfFilled(
    "Proposals",
    openProposals(3, () => null),
    link("#/sessions", "Sessions"),
  );
}

/**
 * @param {number} limit
 * @param {() => Child} whenEmpty
 */
function openProposals(limit, whenEmpty) {
  const list = paged({
    follows: AFFECTS_PROPOSALS,
    async load(cursor) {
      const page = await api.get("/proposals", { query: { cursor, limit } });
      const own = page.items.length ? await ownHunters() : [];
      return { ...page, items: page.items.map((proposal) => ({ proposal, own })) };
    },
    empty: whenEmpty,
    render: (entries) => rows(entries, ({ proposal, own }) => openRow(proposal, own)),
  });
  return list.element;
}

/** The ids of the player and all their characters. */
async function ownHunters() {
  const id = signedInPlayer();
  if (id === null) return [];
  const others = await allPages((query) => api.get("/hunters/{id}/characters", { path: { id }, query, actAs: null }));
  return [id, ...others.map((character) => character.id)];
}

/** @param {Proposal} proposal */
function byline({ proposer_name: proposer, starts_at: start }) {
  return h("p", {}, `Proposed by ${isolated(proposer)}`, start && ` for ${startTimeText(start)}`);
}

/**
 * @param {Proposal} proposal
 * @param {number[]} own
 */
function openRow(proposal, own) {
  const { id, title, hunters } = proposal;
  const names = hunters.slice(0, MAX_NAMED).map(({ name }) => name);
  const more = hunters.length > MAX_NAMED ? [`${hunters.length - MAX_NAMED} more`] : [];
  const call = { path: { id } };
  const about = title;
  const isOwn = own.includes(proposal.proposer_id);
  const actions = buttonRow(
    may("quests") && button("Plan it", () => acceptProposal(proposal), { tone: "primary", about }),
    hunters.some((hunter) => own.includes(hunter.id))
      ? button("Count me out", () => api.delete("/proposals/{id}/interest", call), { about })
      : ownHunter() !== null && button("Count me in", () => api.put("/proposals/{id}/interest", call), { about }),
    isOwn
      ? button("Withdraw", () => withdraw(proposal), { about })
      : (may("quests") || may("review")) && button("Decline", () => decline(proposal), { about }),
  );
  const interest = h(
    "p",
    {},
    names.length ? `Interested: ${listed([...names, ...more])}` : "Nobody is interested yet.",
  );
  return { key: id, title, detail: [byline(proposal), description(title, proposal), interest], end: actions };
}

function propose() {
  const title = textField({ name: "title", label: "Title", required: true });
  const text = textField({
    name: "description",
    label: "Description",
    long: true,
    hint: "Where do you want to go, and why?",
  });
  const start = dateTimeField({ name: "starts_at", label: "When", hint: "Optional. In your own time." });
  formDialog("Propose a session", {
    content: [title.element, text.element, start.element],
    submitLabel: "Propose",
    async submit() {
      const body = { title: title.read(), description: text.read().trim() || null, starts_at: start.read() };
      const made = await api.post("/proposals", { body });
      return `${quoted(made.title)} is proposed. If it becomes a session, those who are interested are signed up.`;
    },
  });
}

/** @param {Proposal} proposal */
function withdraw({ id, title }) {
  confirmDialog(`Withdraw ${quoted(title)}?`, "Those who are interested are told.", {
    submitLabel: "Withdraw",
    async submit() {
      await api.delete("/proposals/{id}", { path: { id } });
      return `${quoted(title)} is withdrawn.`;
    },
  });
}

/** @param {Proposal} proposal */
function decline({ id, title }) {
  const note = textField({
    name: "note",
    label: "Note",
    long: true,
    required: true,
    hint: "Every member can read it.",
  });
  formDialog(`Decline ${quoted(title)}`, {
    content: note.element,
    submitLabel: "Decline",
    async submit() {
      await api.post("/proposals/{id}/decline", { path: { id }, body: { note: note.read() } });
      return `${quoted(title)} is declined.`;
    },
  });
}

function showDeclined() {
  const list = paged({
    follows: AFFECTS_PROPOSALS,
    remembered: false,
    load: (cursor) => api.get("/proposals", { query: { state: "declined", cursor, limit: 10 } }),
    empty: () => empty("letter", "None has been declined"),
    render: (proposals) =>
      rows(proposals, (proposal) => {
        const { id, title, note } = proposal;
        const remove = () => api.delete("/proposals/{id}", { path: { id } });
        return {
          key: id,
          title,
          detail: [byline(proposal), note && excerpt(title, note, "quote")],
          end: may("quests") && button("Delete", remove, { tone: "bare", icon: "trash", about: title }),
        };
      }),
  });
  openDialog("Declined proposals", () => list.element);
}
