import { allPages, api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { bundleText } from "../../core/format/bundles.js";
import { renownText } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { buttonRow, link, panel, panelIfFilled, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { automaticPanel } from "./automatic.js";
import { board, cardList, CARDS_PER_PAGE, questCard, remark } from "./card.js";
import { abandonQuest, releaseButton, submitQuest } from "./lifecycle.js";
import { progressButton } from "./officer-buttons.js";
import { AFFECTS_QUESTS, unfinishedTasks } from "./quest.js";
import { datedRow } from "./session/agenda.js";
import { hasSessions, isOver, placeText, signUpsOf } from "./session/sessions.js";

/** @import { Quest } from "../../core/api/types.js" */

/**
 * The quests that a hunter holds, solo and with their party, and those they have finished.
 * @param {number} id
 * @param {boolean} asOfficer
 */
export function hunterQuests(id, asOfficer) {
  const hrefOf = (/** @type {Quest} */ quest) => (asOfficer ? `#/quests/${quest.id}` : undefined);

  const shareLabel = asOfficer ? "Their share" : "Your share";

  const footer = (/** @type {Quest} */ quest) => [
    quest.state === "taken" ? remark("Sent back", quest.note) : remark("Result", quest.result),
    buttonRow(
      quest.state === "taken" &&
        (!asOfficer || may("act")) &&
        button("Submit", () => submitQuest(quest, asOfficer ? [id] : []), {
          tone: "primary",
          about: quest.title,
          disabled: unfinishedTasks(quest).length > 0,
        }),
      progressButton(quest, quest.title),
      asOfficer || quest.seats
        ? releaseButton(quest, quest.title)
        : button("Abandon", () => abandonQuest(quest, false), { about: quest.title }),
    ),
  ];

  const held = paged({
    follows: AFFECTS_QUESTS,
    load: (cursor) => api.get("/hunters/{id}/quests", { path: { id }, query: { cursor, limit: CARDS_PER_PAGE } }),
    empty: () => empty("scroll", "No quest under way", !asOfficer && link("#/", "See what is recommended for you")),
    render: (quests) =>
      cardList(
        quests.map((quest) =>
          questCard(quest, { share: quest.share_coppers, shareLabel, href: hrefOf(quest), footer: footer(quest) }),
        ),
      ),
  });

  const completed = paged({
    follows: /^quest\.(completed|amended|updated|deleted)/,
    load: (cursor) =>
      api.get("/hunters/{id}/quests", {
        path: { id },
        query: { cursor, state: "completed", order: "desc", limit: 10 },
      }),
    empty: () => empty("flag", "Nothing completed yet", "Finished quests are recorded here."),
    render: (quests) =>
      rows(quests, (quest) => {
        const href = hrefOf(quest);
        return {
          key: quest.id,
          lead: rankSeal(quest.rank, "small", quest.rank_name),
          title: href ? link(href, quest.title) : quest.title,
          detail: [
            isolated(quest.status),
            " · ",
            quest.completed_at && ago(quest.completed_at),
            quest.result && excerpt(quest.title, quest.result, "quote"),
          ],
          end: h(
            "div",
            "amounts",
            coins(quest.share_coppers),
            quest.renown > 0 && h("small", "soft", renownText(quest.renown)),
            quest.loot.length > 0 && h("small", "soft", bundleText({ loot: quest.loot })),
            quest.taken_by?.kind !== "hunter" && h("small", "soft", `${shareLabel} of `, coins(quest.reward_coppers)),
          ),
        };
      }),
  });

  return [
    board("Under way", held),
    automaticPanel(id, asOfficer),
    hasSessions() && signedUpPanel(id),
    panel("Completed", completed.element),
  ];
}

/**
 * Hidden while the hunter has no sign-ups.
 * @param {number} id
 */
export function signedUpPanel(id) {
  const list = live({
    follows: /^quest\./,
    async load() {
      const path = { id };
      const all = await allPages((query) =>
        api.get("/hunters/{id}/quests", { path, query: { ...query, state: "signed_up" } }),
      );
      const current = all.filter((quest) => !isOver(quest));
      const places = current.map(async (quest) => ({
        quest,
        own: (await signUpsOf(quest)).find(({ hunter }) => hunter.id === id),
      }));
      return Promise.all(places);
    },
    render: (sessions) =>
      rows(sessions, ({ quest, own }) => ({
        ...datedRow(quest),
        end: own && tag(placeText(quest, own), own.seated ? "good" : ""),
      })),
  });
  return panelIfFilled("Signed up for", list.element);
}
