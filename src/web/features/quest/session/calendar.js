// Putting sessions into the user's own calendar.

import { api } from "../../../core/api/client.js";
import { fetchFile, saveFile } from "../../../core/api/download.js";
import { button } from "../../../ui/buttons.js";
import { confirmDialog, formDialog } from "../../../ui/dialog.js";
import { h } from "../../../ui/dom.js";
import { buttonRow } from "../../../ui/layout.js";
import { showSecret } from "../../../ui/secret-dialog.js";

/** @import { Quest } from "../../../core/api/types.js" */

/** @param {Quest} quest */
export function addToCalendarButton({ id, title, starts_at: start, state }) {
  const download = async () => saveFile(`session-${id}.ics`, await fetchFile("GET", `/quests/${id}/calendar.ics`));
  return start && state === "available" && button("Add to calendar", download, { icon: "calendar", about: title });
}

export function openCalendarLink() {
  const endLink = () =>
    confirmDialog("End your calendar link?", "Calendars that use it stop showing your sessions.", {
      submitLabel: "End the link",
      async submit() {
        await api.delete("/calendar-link");
        return "You have no calendar link now.";
      },
    });
  formDialog("Your calendar", {
    content: [
      h(
        "p",
        {},
        "A private link keeps the sessions that you host or have signed up for in your own calendar, with their moves " +
          "and cancellations. A new link ends your earlier one.",
      ),
      buttonRow(button("End my link", endLink)),
    ],
    submitLabel: "Make a link",
    async submit() {
      const { url } = await api.post("/calendar-link");
      showSecret("Your calendar link", {
        label: "Link",
        secret: url,
        warning: "In your calendar program, add a calendar from this URL. Whoever has it can see your sessions.",
      });
    },
  });
}
