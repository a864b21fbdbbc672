// The tour's stops at imports and webhooks.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { button, field, fill } from "./actions.js";
import { choose, importRows } from "./sheets.js";

const DOUBTFUL_ROLL = "username,name,power,money,notes\naria,Aria,90,999 gold,\nzoe,Zo\xeb,55,,new\n";

async function showWebhooks(page, demo, receiver) {
  for (const [format, status] of [
    ["discord", 200],
    ["json", 503],
  ]) {
    const { id } = await demo.post("/webhooks", { url: receiver.url, format });
    receiver.status = status;
    await demo.post(`/webhooks/${id}/test`);
  }
  await page.getByText("Failing").waitFor();
}

async function fillInProgram(page, receiver) {
  await button(page, "Add a webhook").click();
  await page.getByRole("radio", { name: "A program, as JSON" }).check();
  await fill(page, { "Webhook URL": receiver.url });
}

export const importAndWebhookStops = (demo, receiver) => [
  [
    "import-preview",
    "spreadsheets",
    async (page) => {
      await choose(page, Buffer.from(DOUBTFUL_ROLL, "latin1"));
      await button(page, "Zoë Western European").click();
      await page.getByText("headings recognised").click();
    },
  ],
  ["import-spellings", "spreadsheets", (page) => choose(page, Buffer.from(DOUBTFUL_ROLL, "latin1"))],
  ["import-refused", "spreadsheets", (page) => choose(page, "username,name,power\nwren,Wren,5\nash,,50\n")],
  [
    "import-workbook",
    "spreadsheets",
    (page) => choose(page, readFileSync(new URL("../files/campaign.xlsx", import.meta.url)), "campaign.xlsx"),
  ],
  [
    "import-done",
    "spreadsheets",
    async (page) => {
      const username = randomUUID().slice(0, 8);
      await choose(page, `username,name,power\n${username},Wren,55\n`);
      await importRows(page, 1);
      const [{ id }] = await demo.list(`/hunters?username=${username}`);
      await demo.call("DELETE", `/hunters/${id}`);
    },
  ],
  ["webhooks", "settings", (page) => showWebhooks(page, demo, receiver)],
  ["add-webhook", "settings", (page) => button(page, "Add a webhook").click()],
  [
    "edit-webhook",
    "settings",
    async (page) => {
      await button(page, "Edit: webhook 2").click();
      await field(page, "Every event, private ones too").uncheck();
    },
  ],
  [
    "webhook-secret",
    "settings",
    async (page) => {
      await fillInProgram(page, receiver);
      await button(page, "Add webhook").click();
      await field(page, "Signing secret").waitFor();
    },
  ],
];
