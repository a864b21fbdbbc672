// Every screen and dialog of the demo guild, for the accessibility tests and the screenshot script.

import { button, dialog, expand, field, fill, openAndSignIn, settled, visit } from "./actions.js";
import { importAndWebhookStops } from "./tour-imports-webhooks.js";
import { startReceiver } from "./receiver.js";

export const WIDTHS = { phone: { width: 375, height: 740 }, desktop: { width: 1280, height: 800 } };
export const THEMES = ["light", "dark"];

const press = (page, name) => page.getByRole("button", { name }).first().click();
const opening = (name) => async (page) => {
  await press(page, name);
  await dialog(page).waitFor();
};

async function buildParty(page) {
  await opening("Form a party")(page);
  await press(dialog(page), /^Add/);
  await press(dialog(page), /^Add/);
}

async function refusedHunter(page) {
  await opening("Enrol a hunter")(page);
  await fill(dialog(page), { Name: "Wren", Username: "two words", Power: 5 });
  await press(dialog(page), "Enrol hunter");
  await page.locator("[aria-invalid]").first().waitFor();
}

async function askedToDiscard(page) {
  await opening("Post a quest")(page);
  await fill(dialog(page), { Title: "Half a thought" });
  await page.keyboard.press("Escape");
  await button(page, "Discard changes").waitFor();
}

async function removeMember(page) {
  await opening(/^Edit/)(page);
  await press(dialog(page), /^Remove/);
}

const choosing = (name, rank) => async (page) => {
  await opening(name)(page);
  if (rank) await field(dialog(page), "Rank").selectOption(rank);
  await press(dialog(page), /^Choose/);
  await dialog(page).getByRole("heading", { level: 3 }).waitFor();
};

async function expandRank(page) {
  await opening("Edit rulebook")(page);
  await dialog(page).getByText("from power 21").click();
}

async function expandOptions(page) {
  await opening("Post a quest")(page);
  for (const title of ["Loot", "Repeats", "Prerequisites", "Tasks", "Session"]) await expand(page, title);
  await field(page, "Item 1").selectOption("A new item…");
  await fill(page, { "Task 1": "Wolves slain" });
  await press(dialog(page), /^Choose/);
}

async function fillSettlement(page) {
  await opening(/^Settle/)(page);
  await expand(page, "Someone else");
  await field(
    await expand(page, await dialog(page).locator(".check label").first().textContent()),
    "Item 1",
  ).selectOption("A new item…");
}

async function audit(page) {
  await press(page, "Run the audit");
  await page.getByText("The books balance.").waitFor();
}

const hunterScreens = ({ session }) => [
  ["recommendations", ""],
  ["board", "board"],
  ["board-no-match", "board?q=nothing-is-called-this"],
  ["sessions", "sessions"],
  ["linked-quest", `quests/${session.id}`],
  ["leave-session", `quests/${session.id}`, opening(/^Leave/)],
  ["calendar-link", "sessions", opening("My calendar")],
  ["my-quests", "my-quests"],
  ["submit", "my-quests", opening(/^Submit/)],
  ["hero", "hero"],
  ["replace-hero", "hero", opening("Replace hero")],
  ["gear", "gear"],
  ["shop", "shop"],
  ["leaderboard", "leaderboard"],
  ["members", "members"],
  ["profile", "profile"],
  ["password", "profile", opening("Change password")],
  ["notifications", "profile", opening(/^Notifications/)],
  ["rules", "rulebook"],
  ["not-found", "cellar"],
];

const masterScreens = ({ hunter, quest, daily, session }) => [
  ["overview", ""],
  ["events", "chronicle"],
  ["quests", "quests?state=any"],
  ["post-quest", "quests", opening("Post a quest")],
  ["quest-options", "quests", expandOptions],
  ["discard", "quests", askedToDiscard],
  ["quest", `quests/${quest.id}`],
  ["take-for-hunter", `quests/${quest.id}`, choosing("Take for a hunter")],
  ["delete", `quests/${quest.id}`, opening("Delete")],
  ["repeatable-quest", `quests/${daily.id}`],
  ["report-progress", "", opening(/^Report progress/)],
  ["sessions", "sessions"],
  ["plan-session", "sessions", opening("Plan a session")],
  ["session", `quests/${session.id}`],
  ["start-session", `quests/${session.id}`, opening(/^Start/)],
  ["cancel-session", `quests/${session.id}`, opening(/^Cancel session/)],
  ["copy-session", `quests/${session.id}`, opening(/^Copy to later dates/)],
  ["settle", `quests/${session.id}`, fillSettlement],
  ["missing-quest", "quests/999999999"],
  ["hunters", "hunters"],
  ["enrol-refused", "hunters", refusedHunter],
  ["hunter", `hunters/${hunter.id}`],
  ["adjust-purse", `hunters/${hunter.id}`, opening("Adjust purse")],
  ["hunter-quests", `hunters/${hunter.id}/quests`],
  ["hunter-can-take", `hunters/${hunter.id}/take`],
  ["hunter-hero", `hunters/${hunter.id}/hero`],
  ["edit-hero", `hunters/${hunter.id}/hero`, opening("Edit hero")],
  ["hunter-gear", `hunters/${hunter.id}/gear`],
  ["grant-gear", `hunters/${hunter.id}/gear`, opening("Grant gear")],
  ["hunter-account", `hunters/${hunter.id}/account`],
  ["remove-hunter", `hunters/${hunter.id}/account`, opening("Remove")],
  ["erase-hunter", `hunters/${hunter.id}/account`, opening("Erase")],
  ["permissions", `hunters/${hunter.id}/account`, opening("Set permissions")],
  ["invitations", "invitations"],
  ["invite", "invitations", opening("Invite newcomers")],
  ["parties", "parties"],
  ["party-builder", "parties", buildParty],
  ["edit-party", "parties", removeMember],
  ["suggest-party", "parties", choosing("Suggest a party", "B")],
  ["shop", "shop"],
  ["stock-item", "shop", opening("Stock an item")],
  ["rewards", "rewards"],
  ["add-item", "rewards", opening("Add an item")],
  ["award", "rewards", opening("Award hunters")],
  ["ledger", "ledger", audit],
  ["rulebook", "rulebook"],
  ["edit-rulebook", "rulebook", expandRank],
  ["settings", "settings"],
];

/** Adds what the demo lacks for a full tour: a quest sent back with a note. */
export async function seedDemo(demo) {
  const [hunter] = await demo.list("/hunters?username=aria");
  const [quest] = await demo.list("/quests?rank=B");
  if (!(await demo.list(`/hunters/${hunter.id}/quests`)).some((held) => held.note)) {
    const { eligible_ranks: ranks } = await demo.get(`/parties/${hunter.party.id}`);
    const held = await demo.quest("The toll under Greyford Bridge", ranks[0], {
      needs_review: true,
      time_limit_seconds: 172_800,
    });
    await demo.take(held, hunter, "party");
    await demo.submit(held, hunter, "The troll has moved on.");
    await demo.post(`/quests/${held.id}/reject`, { note: "It moved to the next bridge. Try again." });
  }
  return { hunter, quest, ...(await seedSessions(demo, hunter)) };
}

/** A daily that is half done, a session with a waiting list, and one that has been played. */
async function seedSessions(demo, hunter) {
  const find = async (id) => (await demo.list(`/quests?external_id=${id}`))[0];
  if (!(await find("tour-daily"))) {
    const others = (await demo.list("/hunters")).filter(({ id }) => id !== hunter.id).slice(0, 3);
    const tasks = [{ key: "tour-wolf", count: 10, label: "Wolves driven off" }];
    const { eligible_ranks: ranks } = await demo.get(`/parties/${hunter.party.id}`);
    const daily = await demo.quest("Wolves at the fold", ranks[0], { external_id: "tour-daily", repeat: "day", tasks });
    await demo.take(daily, hunter, "party");
    await demo.post("/progress", { hunter_ids: [hunter.id], key: "tour-wolf", amount: 4 });

    const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
    const session = await demo.session("The drowned abbey", 3, { external_id: "tour-session", starts_at: inDays(2) });
    for (const player of [hunter, ...others]) await demo.signUp(session, player);
    const played = await demo.session("The salt mine", 4, { starts_at: inDays(-5) });
    await demo.post(`/quests/${played.id}/settle`, {
      hunter_ids: others.map(({ id }) => id),
      result: "The miners are home. Something below the fourth gallery is still knocking.",
    });
  }
  return { daily: await find("tour-daily"), session: await find("tour-session") };
}

/** Calls `look(name)` at every stop. */
export async function tour(page, demo, look) {
  const scene = await seedDemo(demo);
  await demo.call("PATCH", "/guild", { public_board: true });
  for (const [name, hash] of [
    ["public-board", "#/visit"],
    ["join", `#/join/${(await demo.post("/invitations")).code}`],
  ]) {
    await page.goto(demo.link + hash);
    await page.getByRole("link", { name: name === "join" ? "Sign in instead" : "Go to the door" }).waitFor();
    await settled(page);
    await look(name);
  }
  await page.goto(demo.link);
  await settled(page);
  await look("sign-in");
  const receiver = await startReceiver();
  for (const [role, username, stops] of [
    ["hunter", "aria", hunterScreens(scene)],
    ["master", "guildmaster", [...masterScreens(scene), ...importAndWebhookStops(demo, receiver)]],
  ]) {
    await openAndSignIn(page, demo, username);
    for (const [name, route, act] of stops) {
      await visit(page, route);
      await act?.(page);
      await settled(page);
      await look(`${role}-${name}`);
      const wayOut = button(page, /^(Cancel|Discard changes)$/);
      if (await wayOut.isVisible()) await wayOut.click();
    }
    await visit(page, "");
    await button(page, "Sign out").click();
    await button(page, "Sign in").waitFor();
  }
  await receiver.stop(demo);
}
