import { may } from "./core/auth/current-user.js";
import { rulebook } from "./core/rulebook.js";
import { invitationsScreen } from "./features/auth/invitations-screen.js";
import { bagScreen } from "./features/economy/bag-screen.js";
import { hasBags, hasItems, hasShop } from "./features/economy/items.js";
import { leaderboardScreen } from "./features/economy/leaderboard-screen.js";
import { ledgerScreen } from "./features/economy/ledger-screen.js";
import { rewardsScreen } from "./features/economy/rewards-screen.js";
import { shopScreen } from "./features/economy/shop-screen.js";
import { eventsScreen } from "./features/event/events-screen.js";
import { overviewScreen } from "./features/guild/overview-screen.js";
import { rulebookScreen } from "./features/guild/rulebook-screen.js";
import { settingsScreen } from "./features/guild/settings-screen.js";
import { gearScreen } from "./features/hero/gear-screen.js";
import { heroScreen } from "./features/hero/hero-screen.js";
import { hunterScreen } from "./features/people/hunter-screen.js";
import { huntersScreen } from "./features/people/hunters-screen.js";
import { membersScreen } from "./features/people/members-screen.js";
import { offersWaiting } from "./features/people/offers.js";
import { partiesScreen } from "./features/people/parties-screen.js";
import { profileScreen } from "./features/people/profile-screen.js";
import { boardScreen } from "./features/quest/board-screen.js";
import { linkedQuestScreen } from "./features/quest/linked-quest-screen.js";
import { myQuestsScreen } from "./features/quest/my-quests-screen.js";
import { questScreen } from "./features/quest/quest-screen.js";
import { questsScreen } from "./features/quest/quests-screen.js";
import { recommendationsScreen } from "./features/quest/recommendations-screen.js";
import { hasSessions } from "./features/quest/session/sessions.js";
import { sessionsScreen } from "./features/quest/sessions-screen.js";
import { spreadsheetsScreen } from "./features/spreadsheet/spreadsheets-screen.js";

/** @import { Permission } from "./core/api/types.js" */
/** @import { Child } from "./ui/dom.js" */
/** @import { IconName } from "./ui/icons.js" */

/**
 * `#/hunters` shows the section's `screen`, and `#/hunters/7/gear` its `detail` for 7 and "gear".
 * @typedef {object} Section
 * @property {string} path
 * @property {string} label
 * @property {IconName} [icon] Sections with an icon have a tab in the navigation.
 * @property {() => boolean} [isEnabled] False hides a section that the rulebook leaves out.
 * @property {() => boolean} [hasTab] False hides its tab; links to it still work.
 * @property {() => Child} [badge] Shown on its tab.
 * @property {Permission} [needs] The permission with which an officer gets this Guild Master's screen.
 * @property {boolean} [isOffice] Set on an officer's copy of such a screen.
 * @property {() => Child} [screen] Without one, it has only details.
 * @property {(id: number, tab: string) => Child} [detail]
 */

/** @type {Section} */
const SESSIONS = {
  path: "sessions",
  label: "Sessions",
  icon: "calendar",
  screen: sessionsScreen,
  hasTab: hasSessions,
};

/**
 * @param {number} id
 * @returns {Section[]}
 */
export function hunterSections(id) {
  return [
    { path: "", label: "For you", icon: "compass", screen: () => recommendationsScreen(id) },
    { path: "board", label: "Board", icon: "board", screen: boardScreen },
    { path: "quests", label: "Quest", detail: linkedQuestScreen, isEnabled: () => !may("read") },
    SESSIONS,
    { path: "my-quests", label: "My quests", icon: "scroll", screen: () => myQuestsScreen(id) },
    { path: "hero", label: "Hero", icon: "sword", screen: () => heroScreen(id), isEnabled: () => rulebook().heroes },
    { path: "gear", label: "Gear", icon: "head", screen: () => gearScreen(id), isEnabled: () => rulebook().gear },
    { path: "bag", label: "Bag", icon: "bag", screen: () => bagScreen(id), isEnabled: hasBags },
    { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(id), isEnabled: hasShop },
    { path: "leaderboard", label: "Leaders", icon: "crown", screen: () => leaderboardScreen(id) },
    {
      path: "members",
      label: "Members",
      icon: "party",
      screen: () => membersScreen(id),
      hasTab: () => rulebook().party.formed_by_players || rulebook().gifts,
      badge: () => offersWaiting(id),
    },
    { path: "profile", label: "Profile", icon: "hunter", screen: () => profileScreen(id) },
    { path: "rulebook", label: "Rules", icon: "book", screen: rulebookScreen },
  ];
}

/** @type {Section[]} */
export const MASTER_SECTIONS = [
  { path: "", label: "Overview", icon: "hall", screen: overviewScreen, needs: "read" },
  { path: "quests", label: "Quests", icon: "board", screen: questsScreen, detail: questScreen, needs: "read" },
  SESSIONS,
  { path: "hunters", label: "Hunters", icon: "hunter", screen: huntersScreen, detail: hunterScreen, needs: "read" },
  { path: "parties", label: "Parties", icon: "party", screen: partiesScreen, needs: "read" },
  { path: "rewards", label: "Rewards", icon: "bag", screen: rewardsScreen, needs: "rewards", hasTab: hasItems },
  { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(null), isEnabled: hasShop },
  { path: "leaderboard", label: "Leaders", icon: "crown", screen: () => leaderboardScreen(null) },
  { path: "ledger", label: "Ledger", icon: "scales", screen: ledgerScreen, needs: "read" },
  { path: "spreadsheets", label: "Sheets", icon: "sheet", screen: spreadsheetsScreen, needs: "read" },
  { path: "rulebook", label: "Rulebook", icon: "book", screen: rulebookScreen },
  { path: "settings", label: "Settings", icon: "key", screen: settingsScreen, needs: "settings" },
  { path: "invitations", label: "Invitations", screen: invitationsScreen, needs: "roster" },
  { path: "chronicle", label: "Chronicle", screen: eventsScreen, needs: "read" },
];

/** @type {Section[]} */
export const OFFICE_SECTIONS = MASTER_SECTIONS.flatMap(({ needs, path, ...section }) =>
  needs ? { ...section, path: path || "office", isOffice: true, isEnabled: () => may(needs) } : [],
);
