import { may } from "./core/auth/current-user.js";
import { rulebook } from "./core/rulebook.js";
import { bagScreen } from "./features/economy/bag-screen.js";
import { hasBags, hasItems, hasShop } from "./features/economy/items.js";
import { leaderboardScreen } from "./features/economy/leaderboard-screen.js";
import { shopScreen } from "./features/economy/shop-screen.js";
import { rulebookScreen } from "./features/guild/rulebook-screen.js";
import { gearScreen } from "./features/hero/gear-screen.js";
import { heroScreen } from "./features/hero/hero-screen.js";
import { membersScreen } from "./features/people/members-screen.js";
import { hasOffers, offersWaiting } from "./features/people/offers.js";
import { profileScreen } from "./features/people/profile-screen.js";
import { boardScreen } from "./features/quest/board-screen.js";
import { homeScreen } from "./features/quest/home-screen.js";
import { linkedQuestScreen } from "./features/quest/linked-quest-screen.js";
import { myQuestsScreen } from "./features/quest/my-quests-screen.js";
import { listsSessions } from "./features/quest/session/sessions.js";
import { sessionsScreen } from "./features/quest/sessions-screen.js";

/** @import { Permission } from "./core/api/types.js" */
/** @import { Child } from "./ui/dom.js" */
/** @import { IconName } from "./ui/icons.js" */

/** @typedef {{ label: string, icon: IconName, badge?: () => Child }} Tab */
/** @typedef {Child | Promise<unknown>} Screen A promise while its code loads; ask again once that resolves. */

/**
 * `#/hunters` shows the section's `screen`, and `#/hunters/7/gear` its `detail` for 7 and "gear".
 * @typedef {object} Section
 * @property {string} path
 * @property {string} label
 * @property {Tab} [tab] The tab that it shares with other sections, which are listed in a second row.
 * @property {IconName} [icon] Gives it a tab of its own, unless it shares one.
 * @property {() => boolean} [isEnabled] False hides a section that the rulebook leaves out.
 * @property {() => boolean} [isListed] False leaves it out of the navigation; links to it still work.
 * @property {Permission} [needs] The permission with which an officer gets this Guild Master's screen.
 * @property {() => Screen} [screen] Without one, it has only details.
 * @property {(id: number, tab: string) => Screen} [detail]
 */

/** @type {Tab} */
const QUESTS = { label: "Quests", icon: "board" };
/** @type {Tab} */
const YOU = { label: "You", icon: "hunter" };
/** @type {Tab} */
const OFFICE = { label: "Office", icon: "hall" };

/**
 * A hunter's sections. With an officer's Office they make six tabs, which is what fits across a phone.
 * @param {number} id
 * @returns {Section[]}
 */
export function hunterSections(id) {
  /** @type {Tab} */
  const guild = { label: "Guild", icon: "party", badge: () => hasOffers() && offersWaiting(id) };
  return [
    { path: "", label: "For you", icon: "compass", screen: () => homeScreen(id) },
    { path: "board", label: "Board", tab: QUESTS, screen: boardScreen },
    { path: "quests", label: "Quest", tab: QUESTS, detail: linkedQuestScreen, isEnabled: () => !may("read") },
    { path: "sessions", label: "Sessions", tab: QUESTS, screen: sessionsScreen, isListed: listsSessions },
    { path: "my-quests", label: "My quests", tab: QUESTS, screen: () => myQuestsScreen(id) },
    { path: "profile", label: "Profile", tab: YOU, screen: () => profileScreen(id) },
    { path: "hero", label: "Hero", tab: YOU, screen: () => heroScreen(id), isEnabled: () => rulebook().heroes },
    { path: "gear", label: "Gear", tab: YOU, screen: () => gearScreen(id), isEnabled: () => rulebook().gear },
    { path: "bag", label: "Bag", tab: YOU, screen: () => bagScreen(id), isEnabled: hasBags },
    { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(id), isEnabled: hasShop },
    {
      path: "members",
      label: "Members",
      tab: guild,
      screen: () => membersScreen(id),
      isListed: () => hasOffers() || Boolean(rulebook().characters),
    },
    { path: "leaderboard", label: "Leaders", tab: guild, screen: () => leaderboardScreen(id) },
    { path: "rulebook", label: "Rules", tab: guild, screen: rulebookScreen },
    ...MASTER_SECTIONS.flatMap(({ needs, path, icon, ...section }) =>
      needs
        ? {
            ...section,
            path: path || "office",
            tab: OFFICE,
            isListed: () => Boolean(icon),
            isEnabled: () => may(needs),
          }
        : [],
    ),
  ];
}

/** @type {Section[]} */
export const MASTER_SECTIONS = [
  {
    path: "",
    label: "Overview",
    icon: "hall",
    needs: "read",
    screen: lazy(() => import("./features/guild/overview-screen.js"), "overviewScreen"),
  },
  {
    path: "quests",
    label: "Quests",
    icon: "board",
    needs: "read",
    screen: lazy(() => import("./features/quest/quests-screen.js"), "questsScreen"),
    detail: lazy(() => import("./features/quest/quest-screen.js"), "questScreen"),
  },
  { path: "sessions", label: "Sessions", icon: "calendar", screen: sessionsScreen, isListed: listsSessions },
  {
    path: "hunters",
    label: "Hunters",
    icon: "hunter",
    needs: "read",
    screen: lazy(() => import("./features/people/hunters-screen.js"), "huntersScreen"),
    detail: lazy(() => import("./features/people/hunter-screen.js"), "hunterScreen"),
  },
  {
    path: "parties",
    label: "Parties",
    icon: "party",
    needs: "read",
    screen: lazy(() => import("./features/people/parties-screen.js"), "partiesScreen"),
  },
  {
    path: "rewards",
    label: "Rewards",
    icon: "bag",
    needs: "rewards",
    isListed: hasItems,
    screen: lazy(() => import("./features/economy/rewards-screen.js"), "rewardsScreen"),
  },
  { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(null), isEnabled: hasShop },
  { path: "leaderboard", label: "Leaders", icon: "crown", screen: () => leaderboardScreen(null) },
  {
    path: "ledger",
    label: "Ledger",
    icon: "scales",
    needs: "read",
    screen: lazy(() => import("./features/economy/ledger-screen.js"), "ledgerScreen"),
  },
  {
    path: "spreadsheets",
    label: "Sheets",
    icon: "sheet",
    needs: "read",
    screen: lazy(() => import("./features/spreadsheet/spreadsheets-screen.js"), "spreadsheetsScreen"),
  },
  { path: "rulebook", label: "Rulebook", icon: "book", screen: rulebookScreen },
  {
    path: "settings",
    label: "Settings",
    icon: "key",
    needs: "settings",
    screen: lazy(() => import("./features/guild/settings-screen.js"), "settingsScreen"),
  },
  {
    path: "invitations",
    label: "Invitations",
    needs: "roster",
    screen: lazy(() => import("./features/auth/invitations-screen.js"), "invitationsScreen"),
  },
  {
    path: "chronicle",
    label: "Chronicle",
    needs: "read",
    screen: lazy(() => import("./features/event/events-screen.js"), "eventsScreen"),
  },
];

/**
 * A screen whose code is downloaded when it is first opened.
 * @template {string} Name
 * @template {Record<Name, (...args: any[]) => Child>} Module
 * @param {() => Promise<Module>} load
 * @param {Name} name
 * @returns {(...args: Parameters<Module[Name]>) => Screen}
 */
function lazy(load, name) {
  /** @type {Module[Name] | undefined} */
  let screen;
  return (...args) => (screen ? screen(...args) : load().then((module) => (screen = module[name])));
}
