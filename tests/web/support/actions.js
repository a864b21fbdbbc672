// What a person does and sees, in the words on the screen.

import { PASSWORD } from "./server.js";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const notice = (scope, title) => scope.getByRole("article", { name: title, exact: true });
export const region = (scope, name) => scope.getByRole("region", { name, exact: true });
export const field = (scope, label) => scope.getByLabel(label, { exact: true });
export const amount = (scope, text) => scope.getByRole("img", { name: text, exact: true });
export const dialog = (page) => page.getByRole("dialog");
export const toasts = (page) => page.locator("#toasts");

export async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(String(value));
}

export async function signIn(page, username, password = PASSWORD) {
  await fill(page, { Username: username, Password: password });
  await button(page, "Sign in").click();
}

export async function enter(page, guild, username) {
  await page.goto(guild.link);
  await signIn(page, username);
  await button(page, "Sign out").waitFor();
}

export async function follow(page, name) {
  await page.getByRole("link", { name, exact: true }).first().click();
}

/** Fills in the open dialog, sends it, and waits for it to close. */
export async function complete(page, submitLabel, values = {}) {
  await fill(dialog(page), values);
  await button(dialog(page), submitLabel).click();
  await dialog(page).waitFor({ state: "detached" });
}

export async function settled(page) {
  await page.waitForFunction(
    () =>
      document.querySelector("h1") &&
      !document.querySelector(".loading, [aria-busy]") &&
      document.fonts.status === "loaded",
  );
}
