import { AxeBuilder } from "@axe-core/playwright";
import { button, dialog, field, fill, region, signIn, submitDialog, toasts, visit } from "../support/actions.js";
import { BOT_TOKEN, startDiscord } from "../support/discord.js";
import { expect, test as shared } from "../support/fixtures.js";
import { PASSWORD, startServer } from "../support/server.js";

const test = shared.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async discord({}, use) {
    const discord = await startDiscord();
    await use(discord);
    discord.stop();
  },
  async server({ discord }, use) {
    const env = { GUILDHALL_PUBLIC_URL: "https://guild.example", GUILDHALL_DISCORD_API: discord.url };
    const server = await startServer({ env });
    await use(server);
    await server.stop();
  },
});

async function expectAccessible(page) {
  expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
}

test("the Guild Master connects a bot, and a player links, signs in from Discord and unlinks @phone", async ({
  discord,
  guild,
  newBrowser,
  signedIn,
}) => {
  const master = await signedIn("guildmaster");
  await visit(master, "settings");
  const panel = region(master, "Discord bot");
  await button(panel, "Connect a bot").click();
  await fill(dialog(master), { "Bot token": "wrong" });
  await button(dialog(master), "Connect").click();
  await expect(field(master, "Bot token")).toHaveAccessibleDescription(/not one that Discord knows/);
  await submitDialog(master, "Connect", { "Bot token": BOT_TOKEN });
  await expect(panel.getByRole("link")).toHaveAttribute("href", /client_id=1&/);
  await button(panel, "Choose server").click();
  await submitDialog(master, "Save");
  await button(panel, "Check").click();
  await expect(dialog(master)).toContainText("No channel is chosen");
  await button(dialog(master), "Done").click();

  await button(panel, "Channel and roles").click();
  await field(master, "Channel for sessions").selectOption("601");
  await field(master, "Role for C").selectOption("702");
  await button(dialog(master), "Save").click();
  await expect(field(master, "Channel for sessions")).toHaveAccessibleDescription(/lacks View Channel/);
  await expect(field(master, "Role for C")).toHaveAccessibleDescription(/above the bot's own role/);
  await expectAccessible(master);
  await field(master, "Channel for sessions").selectOption("600");
  await field(master, "Role for C").selectOption("700");
  await submitDialog(master, "Save");
  await button(panel, "Check").click();
  await expect(toasts(master)).toContainText("all that it needs");
  await expectAccessible(master);

  await guild.post("/hunters", { username: "ari", name: "Aria", power: 50, password: PASSWORD });
  const player = await newBrowser();
  await player.goto(await discord.linkFrom(guild, "link"));
  await signIn(player, "ari");
  await fill(player, { "Your Discord username": "someone-else" });
  await button(player, "Link my account").click();
  await expect(field(player, "Your Discord username")).toHaveAccessibleDescription(/If someone sent you the link/);
  await expectAccessible(player);
  await fill(player, { "Your Discord username": "aria" });
  await button(player, "Link my account").click();
  await player.getByRole("heading", { name: "Linked" }).waitFor();

  const phone = await newBrowser();
  await phone.goto(await discord.linkFrom(guild, "login"));
  await button(phone, "Sign in").waitFor();
  await expectAccessible(phone);
  await button(phone, "Sign in").click();
  await expect(phone.getByRole("banner")).toContainText("The Test Guild");
  expect(phone.url()).not.toContain("login");

  await visit(phone, "profile");
  await button(phone, "Unlink Discord").waitFor();
  await button(phone, "Unlink Discord").click();
  await submitDialog(phone, "Unlink");
  await expect(button(phone, "Unlink Discord")).toBeHidden();

  await button(panel, "Disconnect").click();
  await submitDialog(master, "Disconnect");
  await button(panel, "Connect a bot").waitFor();
});

shared("without a public URL, Settings says what a bot needs", async ({ signedIn }) => {
  const master = await signedIn("guildmaster");
  await visit(master, "settings");
  await expect(region(master, "Discord bot")).toContainText("--public-url");
});
