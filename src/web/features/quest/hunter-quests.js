import { api } from "../../core/api/client.js";
import { may } from "../../core/auth/current-user.js";
import { bundleText } from "../../core/format/bundles.js";
import { renownText } from "../../core/format/terms.js";
import { isolated } from "../../core/format/text.js";
import { startTimeText } from "../../core/format/time.js";
import { button } from "../../ui/buttons.js";
import { coins } from "../../ui/coins.js";
import { h } from "../../ui/dom.js";
import { excerpt } from "../../ui/excerpt.js";
import { buttonRow, link, panel, panelIfFilled, rows } from "../../ui/layout.js";
import { paged } from "../../ui/paged.js";
import { rankSeal } from "../../ui/rank-seal.js";
import { ago } from "../../ui/relative-time.js";
import { empty } from "../../ui/states.js";
import { board, cardList, CARDS_PER_PAGE, questCard, remark } from "./card.js";
import { abandonQuest, releaseButton, submitQuest } from "./lifecycle.js";
import { progressButton } from "./progress-dialog.js";
import { unfinishedTasks } from "./quest.js";
import { hasSessions, seatsText } from "./session/sessions.js";

/** @import { Quest } from "../../core/api/types.js" */

/**
 * The quests that a hunter holds, solo and with their party, and those they have finished.
 * @param {number} id
 * @param {boolean} asMaster
 */
export function hunterQuests(id, asMaster) {
  const hrefOf = (/** @type {Quest} */ quest) => (asMaster ? `#/quests/${quest.id}` : undefined);

  const shareLabel = asMaster ? "Their share" : "Your share";

  const footer = (/** @type {Quest} */ quest) => [
    quest.state === "taken" ? remark("Sent back", quest.note) : remark("Result", quest.result),
    buttonRow(
      quest.state === "taken" &&
        (!asMaster || may("act")) &&
        button("Submit", () => submitQuest(quest, asMaster ? id : undefined), {
          tone: "primary",
          about: quest.title,
          disabled: unfinishedTasks(quest).length > 0,
        }),
      progressButton(quest, quest.title),
      asMaster
        ? releaseButton(quest, quest.title)
        : button("Abandon", () => abandonQuest(quest, false), { about: quest.title }),
    ),
  ];

  const held = paged({
    follows: /^(quest|party|hunter)\./,
    load: (cursor) => api.get("/hunters/{id}/quests", { path: { id }, query: { cursor, limit: CARDS_PER_PAGE } }),
    empty: () => empty("scroll", "No quest under way", !asMaster && link("#/", "See what is recommended for you")),
    render: (quests) =>
      cardList(
        quests.map((quest) =>
          questCard(quest, { share: quest.share_coppers, shareLabel, href: hrefOf(quest), footer: footer(quest) }),
        ),
      ),
  });

  const completed = paged({
    follows: /^quest\.(completed|updated|deleted)/,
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
    hasSessions() && signedUpPanel(id, asMaster),
    panel("Completed", completed.element),
  ];
}

/**
 * Hidden while the hunter has no sign-ups.
 * @param {number} id
 * @param {boolean} asMaster
 */
export function signedUpPanel(id, asMaster) {
  const list = paged({
    follows: /^quest\./,
    load: (cursor) =>
      api.get("/hunters/{id}/quests", { path: { id }, query: { cursor, state: "signed_up", limit: 10 } }),
    empty: () => null,
    render: (quests) =>
      rows(quests, (quest) => ({
        key: quest.id,
        lead: rankSeal(quest.rank, "small", quest.rank_name),
        title: link(asMaster ? `#/quests/${quest.id}` : "#/sessions", quest.title),
        detail: [
          quest.starts_at && `${startTimeText(quest.starts_at)} · `,
          `Seats: ${seatsText(quest.seats ?? 0, quest.signed_up)}`,
        ],
      })),
  });
  return panelIfFilled("Signed up for", list.element);
}
