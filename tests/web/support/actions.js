// Locators and actions, by the words on the screen.

import { PASSWORD } from "./server.js";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const questCard = (scope, title) => scope.getByRole("article", { name: title, exact: true });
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

export async function openAndSignIn(page, guild, username) {
  await page.goto(guild.link);
  await signIn(page, username);
  await button(page, "Sign out").waitFor();
}

/** The tab under which a hunter finds each screen. The Guild Master has a tab for each. */
const TAB_OF = {
  ...{ Board: "Quests", Sessions: "Quests", "My quests": "Quests" },
  ...{ Profile: "You", Hero: "You", Gear: "You", Bag: "You" },
  ...{ Members: "Guild", Leaders: "Guild", Rules: "Guild" },
  Quests: "Office",
};

export const mainTabs = (page) => page.getByRole("navigation", { name: "Main" });

/** Follows a link, by way of its tab if it names one of a hunter's screens. */
export async function followLink(page, name) {
  const link = (scope) => scope.getByRole("link", { name, exact: true }).first();
  if (!(name in TAB_OF)) return link(page).click();
  await mainTabs(page).waitFor();
  const tab = mainTabs(page).locator(`[data-tab="${TAB_OF[name]}"]`);
  const isMaster = await mainTabs(page).getByRole("link", { name: "Overview" }).count();
  if (isMaster || !(await tab.count())) {
    await link(page).click();
    // The click returns before the screen changes, and the old screen may have links of the same names as the new.
    return mainTabs(page).locator(`[data-tab="${name}"]:not([aria-current])`).waitFor({ state: "detached" });
  }
  if (!(await tab.getAttribute("aria-current"))) {
    await tab.click();
    await tab.and(page.locator("[aria-current]")).waitFor();
    if ((await page.title()).startsWith(`${name} ·`)) return;
  }
  await link(page.getByRole("navigation", { name: TAB_OF[name], exact: true })).click();
}

/** Fills in the open dialog, sends it, and waits for it to close. */
export async function submitDialog(page, submitLabel, values = {}) {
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

/** A control's current centre, for a click that does not follow it when it moves. */
export async function centreOf(control) {
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Stops live updates, so that the screen shows stale data. */
export async function blockEventStream(page) {
  await page.route("**/events/stream", () => {});
  await page.reload();
  await settled(page);
}

/** The server acts on the next such requests, but its replies never arrive. */
export function loseReplies(page, url, times = 1) {
  return page.route(url, (route) => route.fetch().then(() => route.abort()), { times });
}

/** Whether the element's centre is not covered by another element. */
export function isUncovered(locator) {
  return locator.evaluate((element) => {
    element.style.pointerEvents = "auto";
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

/** To the app, a token that the server refuses is the same as one that has expired. */
export function expireTokens(page, tokens) {
  return page.evaluate((tokens) => {
    const key = Object.keys(localStorage).find((name) => name.startsWith("guildhall.session."));
    const session = JSON.parse(localStorage.getItem(key));
    for (const token of tokens) session[token] = "expired";
    localStorage.setItem(key, JSON.stringify(session));
  }, tokens);
}

/** A list that has just been drawn ignores clicks for a moment, but not keys. */
export const press = (scope, name) => button(scope, name).press("Enter");

/** Expands the form's collapsible section with this title, and returns it. */
export async function expand(page, title) {
  const fold = dialog(page).locator("details", {
    has: page.locator("summary > strong").getByText(title, { exact: true }),
  });
  await fold.locator("summary").click();
  return fold;
}

export async function visit(page, route) {
  // By way of another address, so that a screen visited twice starts afresh.
  for (const hash of ["#/-", `#/${route}`]) {
    await page.evaluate(
      (hash) =>
        new Promise((resolve) => {
          addEventListener("hashchange", () => resolve(), { once: true });
          location.hash = hash;
        }),
      hash,
    );
  }
  await settled(page);
}
