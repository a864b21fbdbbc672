import {
  button,
  dialog,
  expireTokens,
  field,
  fill,
  followLink,
  loseReplies,
  signIn,
  submitDialog,
} from "../support/actions.js";
import { expect, test } from "../support/fixtures.js";
import { PASSWORD } from "../support/server.js";

for (const named of ["slug", "link"]) {
  test(`a second guild's hunter signs in without a guild link, by giving its ${named}`, async ({
    newBrowser,
    guild,
    server,
  }) => {
    await guild.hunter("Wren", 85);
    const page = await newBrowser();
    await page.goto(server.url);
    await fill(page, { Guild: guild[named] });
    await signIn(page, "wren");

    await expect(page.getByRole("banner")).toContainText("The Test Guild");
    await expect(page).toHaveURL(guild.link);
  });
}

test("a hunter who is signed out is told so on the sign-in page", async ({ signedIn, guild }) => {
  const aria = await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  await guild.call("PATCH", `/hunters/${aria.id}`, { password: "another-long-password" });

  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("You have been signed out.");
});

test("a wrong password is refused, and the right one outlasts a reload", async ({ newBrowser, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await newBrowser();
  await page.goto(`${guild.link}#/profile`);

  await signIn(page, "aria", "not-the-password");
  await expect(page.getByRole("alert")).toContainText(/password/i);
  await signIn(page, "aria");
  await expect(page.getByRole("heading", { name: "Your profile" })).toBeVisible();

  await page.reload();
  await expect(page.getByRole("heading", { name: "Aria" })).toBeVisible();
});

test("a sign-in to one guild does not count for another", async ({ signedIn, server }) => {
  const page = await signedIn("guildmaster");
  await page.goto(`${server.url}/?guild=demo`);
  await expect(button(page, "Sign in")).toBeVisible();
});

for (const hasLocks of [true, false]) {
  test(`two tabs ${hasLocks ? "with" : "without"} Web Locks both outlast an expired token`, async ({
    signedIn,
    guild,
  }) => {
    await guild.hunter("Aria", 85);
    const first = await signedIn("aria");
    if (!hasLocks) await first.context().addInitScript(() => delete Navigator.prototype.locks);
    const second = await first.context().newPage();

    await expireTokens(first, ["access"]);
    await Promise.all([first.reload(), second.goto(guild.link)]);

    for (const page of [first, second]) {
      await followLink(page, "Profile");
      await expect(page.getByRole("heading", { name: "Aria" })).toBeVisible();
    }
  });
}

test("a sign-in that cannot be renewed ends on the sign-in page", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await expireTokens(page, ["access", "refresh"]);
  await page.reload();
  await expect(button(page, "Sign in")).toBeVisible();
});

test("an outage during a renewal signs nobody out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await page.route("**/auth/refresh", (route) => route.abort());
  await expireTokens(page, ["access"]);
  await followLink(page, "Hunters");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");

  await page.unroute("**/auth/refresh");
  await page.reload();
  await expect(page.getByText("The roll is empty")).toBeVisible();
});

test("signing out in one tab signs out the other", async ({ signedIn, guild }) => {
  const first = await signedIn("guildmaster");
  const second = await first.context().newPage();
  await second.goto(guild.link);
  await button(second, "Sign out").click();
  await expect(button(first, "Sign in")).toBeVisible();
});

test("a hunter changes their password", async ({ signedIn, guild }) => {
  await guild.hunter("Aria", 85);
  const page = await signedIn("aria");
  const fresh = "a-brand-new-password";
  await followLink(page, "Profile");
  await button(page, "Change password").click();

  await fill(dialog(page), {
    "Current password": "not-the-password",
    "New password": fresh,
    "Repeat the new password": "a typo",
  });
  await button(dialog(page), "Change password").click();
  await expect(field(page, "Repeat the new password")).toHaveAccessibleDescription(/differ/);
  await fill(dialog(page), { "Repeat the new password": fresh });
  await button(dialog(page), "Change password").click();
  await expect(field(page, "Current password")).toHaveAttribute("aria-invalid", "true");
  await submitDialog(page, "Change password", { "Current password": PASSWORD });

  await button(page, "Sign out").click();
  await signIn(page, "aria", fresh);
  await expect(page.getByRole("heading", { name: "For you" })).toBeVisible();
});

for (const [first, second] of [
  ["/", "/?guild=demo#/profile"],
  ["/?guild=demo", "/#/profile"],
]) {
  test(`a sign-in at ${first} serves ${second} @phone`, async ({ newBrowser, server }) => {
    const page = await newBrowser();
    await page.goto(server.url + first);
    await signIn(page, "aria");
    await button(page, "Sign out").waitFor();

    await page.goto(server.url + second);
    await expect(page.getByRole("heading", { name: "Your profile" })).toBeVisible();
    await expect(page).toHaveURL(`${server.url}/?guild=demo#/profile`);
  });
}

test("signing out ends the guild's sign-in, and no other guild's", async ({ signedIn, guild, server }) => {
  const page = await signedIn("guildmaster");
  await page.goto(`${server.url}/?guild=demo`);
  await followLink(page, "Sign in to another guild");
  await field(page, "Guild").waitFor();
  await signIn(page, "aria");
  await button(page, "Sign out").waitFor();
  await page.goto(server.url);
  await expect(page.getByRole("banner")).toContainText("Aria");
  const { access } = await page.evaluate(() => JSON.parse(localStorage.getItem("guildhall.session.demo")));

  await button(page, "Sign out").click();
  await expect(button(page, "Sign in")).toBeVisible();
  await expect(page.getByText("You have been signed out")).toHaveCount(0);
  await page.goto(`${server.url}/?guild=demo`);
  await expect(button(page, "Sign in")).toBeVisible();
  const headers = { Authorization: `Bearer ${access}` };
  await expect.poll(async () => (await fetch(`${server.url}/api/v1/guild`, { headers })).status).toBe(401);
  await page.goto(guild.link);
  await expect(button(page, "Sign out")).toBeVisible();
});

test("a renewal whose reply is lost signs nobody out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await loseReplies(page, "**/auth/refresh");
  await expireTokens(page, ["access"]);
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => request.url().endsWith("/refresh")),
    followLink(page, "Hunters"),
  ]);

  await page.reload();
  await expect(page.getByText("The roll is empty")).toBeVisible();
});
