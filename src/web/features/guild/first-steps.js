import { api } from "../../core/api/client.js";
import { button } from "../../ui/buttons.js";
import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { link, panel, rows, tag } from "../../ui/layout.js";
import { live } from "../../ui/live.js";
import { inviteNewcomers } from "../auth/invitation-dialogs.js";
import { postQuest } from "../quest/form/quest-form.js";

/** @typedef {{ hasQuest: boolean, hasInvited: boolean, hasHunter: boolean }} Progress */

/** A checklist for the Guild Master's Overview. It shows nothing once the guild has both a quest and a hunter. */
export function firstSteps() {
  let isDone = false;
  const steps = live({
    quiet: true,
    follows: /^(hunter|quest)\.(created|deleted)/,
    async load() {
      if (isDone) return null;
      const [quests, hunters] = await Promise.all([
        api.get("/quests", { query: { state: "any", limit: 1 } }),
        api.get("/hunters", { query: { limit: 1 } }),
      ]);
      const [hasQuest, hasHunter] = [quests.items.length > 0, hunters.items.length > 0];
      isDone = hasQuest && hasHunter;
      const hasInvited = hasHunter || (await api.get("/invitations", { query: { limit: 1 } })).items.length > 0;
      return isDone ? null : { hasQuest, hasInvited, hasHunter };
    },
    render: (progress) => progress && checklist(progress),
  });
  steps.element.classList.add("first-steps");
  return steps.element;
}

/** @param {Progress} progress */
function checklist({ hasQuest, hasInvited, hasHunter }) {
  const steps = [
    {
      isDone: hasQuest,
      title: "Put a first quest on the board",
      detail: ["Write one now, or ", link("#/spreadsheets", "import a spreadsheet"), "."],
      action: button("Write a quest", postQuest, { tone: "primary" }),
    },
    {
      isDone: hasInvited,
      title: "Invite your players",
      detail: "Make a link, and send it to them.",
      action: button("Invite players", inviteNewcomers, hasQuest ? { tone: "primary" } : {}),
    },
    {
      isDone: hasHunter,
      title: "Welcome the first of them",
      detail: "They open the link, choose a name and a password, and can take a quest at once.",
      action: hasInvited && button("Make another link", inviteNewcomers),
    },
  ];
  return panel(
    "First steps",
    rows(steps, ({ isDone, title, detail, action }, index) => ({
      key: index,
      lead: h("span", "step-mark", isDone ? icon("check") : String(index + 1)),
      title,
      detail: !isDone && detail,
      end: isDone ? tag("Done", "good") : action,
    })),
  );
}
