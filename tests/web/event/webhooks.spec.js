import { createHmac } from "node:crypto";
import { discordMistake } from "../../../src/web/features/event/discord-url.js";
import { button, dialog, field, fill, followLink, region, submitDialog, toasts, visit } from "../support/actions.js";
import { expect, test as base } from "../support/fixtures.js";
import { startReceiver } from "../support/receiver.js";

const test = base.extend({
  async receiver({ guild }, use) {
    const receiver = await startReceiver();
    await use(receiver);
    await receiver.stop(guild);
  },
});

const list = (page) => region(page, "Announcements");

const heard = (receiver) => () => receiver.deliveries.map(({ body }) => body).join("\n");

/** By keyboard, since a row that has just changed ignores the pointer for a moment. */
const press = (page, label) => button(page, `${label}: webhook 1`).press("Enter");

async function openSettings(signedIn, username = "guildmaster") {
  const page = await signedIn(username);
  await visit(page, "settings");
  return page;
}

test("a Discord channel is added, tested, and told only what was ticked @phone", async ({
  signedIn,
  guild,
  receiver,
}) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await openSettings(signedIn);
  await expect(list(page)).toContainText("Nothing is announced yet");

  await button(page, "Add a webhook").click();
  const discord = dialog(page).getByRole("group", { name: "Announce" });
  await expect(discord.getByRole("checkbox", { checked: true })).toHaveCount(7);
  await discord.getByRole("checkbox", { name: "New quests" }).uncheck();
  await discord.getByRole("checkbox", { name: "Quests taken" }).check();
  await submitDialog(page, "Add webhook", { "Webhook URL": ` ${receiver.url} ` });
  await expect(list(page)).toContainText("Nothing has been delivered yet");
  await expect(list(page)).toContainText("Quests taken");
  await expect(list(page)).not.toContainText("New quests");
  expect(await page.content()).not.toContain("a-secret-token");

  await press(page, "Send a test");
  await expect(toasts(page)).toContainText("The test was delivered");
  await expect(list(page)).toContainText("Last worked just now");
  expect(receiver.deliveries.map(({ body }) => JSON.parse(body).allowed_mentions)).toEqual([{ parse: [] }]);

  await guild.quest("Barn owls", "C");
  await guild.take(await guild.quest("Cellar rats", "C"), aria);
  await expect.poll(heard(receiver)).toContain("Cellar rats");
  expect(heard(receiver)()).not.toContain("Barn owls");
});

test("a program's secret is shown once, and signs what it is sent", async ({ signedIn, guild, receiver }) => {
  const page = await openSettings(signedIn);
  await button(page, "Add a webhook").click();
  await page.getByRole("radio", { name: "A program, as JSON" }).check();
  await fill(dialog(page), { "Webhook URL": receiver.url });
  await button(page, "Add webhook").click();
  const secret = await field(page, "Signing secret").inputValue();
  await button(page, "Done").click();
  await expect(list(page)).toContainText("Everything");
  expect(await page.content()).not.toContain(secret);

  await guild.hunter("Aria", 85);
  await expect.poll(heard(receiver)).toContain("hunter.created");
  const { headers, body } = receiver.deliveries.at(-1);
  const signature = createHmac("sha256", Buffer.from(secret.replace("whsec_", ""), "base64"))
    .update(`${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`)
    .digest("base64");
  expect(headers["webhook-signature"]).toBe(`v1,${signature}`);
});

test("a failed delivery is shown with its cause, until one succeeds", async ({ signedIn, guild, receiver }) => {
  await guild.post("/webhooks", { url: receiver.url, format: "discord" });
  const page = await openSettings(signedIn);
  receiver.status = 503;

  await guild.quest("Cellar rats", "C");
  await expect(list(page)).toContainText("Failing");
  const [{ last_error: cause }] = await guild.list("/webhooks");
  expect(cause).toContain("503");
  await expect(list(page)).toContainText(cause);
  await press(page, "Send a test");
  await expect(toasts(page)).toContainText(/The test did not arrive.*503/);

  receiver.status = 200;
  await expect.poll(heard(receiver), { timeout: 90_000 }).toContain("Cellar rats");
  await expect(list(page)).toContainText("Working");
  await expect(list(page)).not.toContainText("503");
});

test("a webhook that Discord has deleted pauses, and goes on at a new URL", async ({ signedIn, guild, receiver }) => {
  await guild.post("/webhooks", { url: receiver.url, format: "discord" });
  const page = await openSettings(signedIn);
  receiver.status = 404;
  await guild.quest("Cellar rats", "C");
  await expect(list(page)).toContainText("Paused");
  const [{ last_error: cause }] = await guild.list("/webhooks");
  await expect(list(page)).toContainText(cause);

  receiver.status = 200;
  await press(page, "Edit");
  await submitDialog(page, "Save changes", { "New webhook URL": `${receiver.url}-anew` });
  await press(page, "Resume");
  await expect.poll(heard(receiver)).toContain("Cellar rats");
  expect(receiver.deliveries[0].path).toContain("-anew");

  await followLink(page, "Overview");
  await expect(region(page, "Recent events")).toContainText(`has paused itself. ${cause}`);
});

test("a webhook is paused, resumed and deleted", async ({ signedIn, guild, receiver }) => {
  await guild.post("/webhooks", { url: receiver.url, format: "discord" });
  const page = await openSettings(signedIn);

  await press(page, "Pause");
  await expect(list(page)).toContainText("sent when you resume it");
  expect(await guild.list("/webhooks")).toMatchObject([{ paused: true }]);
  await guild.quest("Cellar rats", "C");
  await press(page, "Resume");
  await expect.poll(heard(receiver)).toContain("Cellar rats");

  await press(page, "Delete");
  await submitDialog(page, "Delete webhook");
  await expect(list(page)).toContainText("Nothing is announced yet");
  expect(await guild.list("/webhooks")).toEqual([]);
});

test("an edit keeps the URL, and the types that no box stands for", async ({ signedIn, guild, receiver }) => {
  await guild.post("/webhooks", { url: receiver.url, types: ["quest.expired", "offer.*", "party.*"] });
  const page = await openSettings(signedIn);

  await press(page, "Edit");
  await field(page, "Parties").uncheck();
  await field(page, "New quests").check();
  await submitDialog(page, "Save changes");

  const [{ types }] = await guild.list("/webhooks");
  expect(types.toSorted()).toEqual(["offer.*", "quest.created", "quest.expired"]);
  await guild.quest("Cellar rats", "C");
  await expect.poll(heard(receiver)).toContain("Cellar rats");
});

test("a bad URL or choice is marked at its field, and nothing is made", async ({ signedIn, guild, receiver }) => {
  const page = await openSettings(signedIn);
  const announce = dialog(page).getByRole("group", { name: "Announce" });
  await button(page, "Add a webhook").click();
  await fill(dialog(page), { "Webhook URL": "our channel" });
  await button(page, "Add webhook").click();
  await expect(field(page, "Webhook URL")).toHaveAttribute("aria-invalid", "true");

  await fill(dialog(page), { "Webhook URL": receiver.url });
  await page.getByRole("radio", { name: "A program, as JSON" }).check();
  await field(page, "Every event, private ones too").uncheck();
  await button(page, "Add webhook").click();
  await expect(announce).toContainText("Choose at least one thing");

  await fill(dialog(page), { "Other event types": "quest created!" });
  await button(page, "Add webhook").click();
  await expect(announce.locator(":scope > div > .field-error")).toHaveText(/type/i);
  expect(await guild.list("/webhooks")).toEqual([]);
});

test("an officer who may not see everything is offered only Discord", async ({ signedIn, guild, receiver }) => {
  await guild.hunter("Aria", 85, { permissions: ["settings"] });
  const page = await openSettings(signedIn, "aria");

  await button(page, "Add a webhook").click();
  await field(page, "Webhook URL").waitFor();
  await expect(dialog(page).getByRole("radio")).toHaveCount(0);
  await submitDialog(page, "Add webhook", { "Webhook URL": receiver.url });

  await expect(list(page)).toContainText("Discord channel");
  await press(page, "Pause");
  await expect(list(page)).toContainText("Paused");
});

// These URLs are only data: no server is given them.
test("a link to Discord is distinguished from a webhook's URL", () => {
  for (const [format, url, mistake] of [
    ["discord", "https://discord.com/api/webhooks/1/token", /^$/],
    ["discord", "https://canary.discordapp.com/api/v10/webhooks/1/token?thread_id=2", /^$/],
    ["discord", "https://discord.com/api/webhooks/1/", /not a webhook/],
    ["discord", "https://discord.com/channels/1/2", /not a webhook/],
    ["discord", "https://discord.gg/guild", /not a webhook/],
    ["json", "https://discord.com/api/webhooks/1/token", /cannot read JSON/],
    ["json", "https://discord.com.example/hook", /^$/],
  ]) {
    expect(discordMistake(format, url) ?? "", url).toMatch(mistake);
  }
});
