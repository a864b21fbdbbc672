import { button, complete, dialog, field, fill, follow, signIn, spoil } from "./support/actions.js";
import { expect, test } from "./support/fixtures.js";
import { PASSWORD } from "./support/server.js";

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

test("a sign-in to one guild is none to another", async ({ signedIn, server }) => {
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

    await spoil(first, ["access"]);
    await Promise.all([first.reload(), second.goto(guild.link)]);

    for (const page of [first, second]) {
      await follow(page, "Profile");
      await expect(page.getByRole("heading", { name: "Aria" })).toBeVisible();
    }
  });
}

test("a sign-in that cannot be renewed ends at the door", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await spoil(page, ["access", "refresh"]);
  await page.reload();
  await expect(button(page, "Sign in")).toBeVisible();
});

test("an outage during a renewal signs nobody out", async ({ signedIn }) => {
  const page = await signedIn("guildmaster");
  await page.route("**/auth/refresh", (route) => route.abort());
  await spoil(page, ["access"]);
  await follow(page, "Hunters");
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
  await follow(page, "Profile");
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
  await complete(page, "Change password", { "Current password": PASSWORD });

  await button(page, "Sign out").click();
  await signIn(page, "aria", fresh);
  await expect(page.getByRole("heading", { name: "Recommended for you" })).toBeVisible();
});
