import { may } from "./api/rights.js";
import { hasBags, hasItems, hasShop } from "./game/items.js";
import { rulebook } from "./game/rulebook.js";
import { hasSessions } from "./game/sessions.js";
import { offersWaiting } from "./parts/offers.js";
import { bagScreen } from "./screens/bag.js";
import { boardScreen } from "./screens/board.js";
import { chronicleScreen } from "./screens/chronicle.js";
import { gearScreen } from "./screens/gear.js";
import { heroScreen } from "./screens/hero.js";
import { hunterScreen } from "./screens/hunter.js";
import { huntersScreen } from "./screens/hunters.js";
import { invitationsScreen } from "./screens/invitations.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { ledgerScreen } from "./screens/ledger.js";
import { linkedQuestScreen } from "./screens/linked-quest.js";
import { membersScreen } from "./screens/members.js";
import { myQuestsScreen } from "./screens/my-quests.js";
import { overviewScreen } from "./screens/overview.js";
import { partiesScreen } from "./screens/parties.js";
import { profileScreen } from "./screens/profile.js";
import { questScreen } from "./screens/quest.js";
import { questsScreen } from "./screens/quests.js";
import { recommendationsScreen } from "./screens/recommendations.js";
import { rewardsScreen } from "./screens/rewards.js";
import { rulebookScreen } from "./screens/rulebook.js";
import { sessionsScreen } from "./screens/sessions.js";
import { settingsScreen } from "./screens/settings.js";
import { shopScreen } from "./screens/shop.js";
import { spreadsheetsScreen } from "./screens/spreadsheets.js";

/** @import { Permission } from "./api/types.js" */
/** @import { IconName } from "./art/icons.js" */
/** @import { Child } from "./ui/dom.js" */

/**
 * `#/hunters` shows the section's `screen`, and `#/hunters/7/gear` its `detail` for 7 and "gear".
 * @typedef {object} Section
 * @property {string} path
 * @property {string} label
 * @property {IconName} [icon] Sections with an icon have a banner in the navigation.
 * @property {() => boolean} [isInPlay] False hides a section that the rulebook leaves out.
 * @property {() => boolean} [hasBanner] False leaves it to be reached by a link.
 * @property {() => Child} [badge] Hangs on its banner.
 * @property {Permission} [needs] With it, an officer has this screen of the Guild Master's.
 * @property {boolean} [isOffice] One of those, as an officer has it.
 * @property {() => Child} [screen] Without one, it has only details.
 * @property {(id: number, tab: string) => Child} [detail]
 */

/** @type {Section} */
const SESSIONS = {
  path: "sessions",
  label: "Sessions",
  icon: "calendar",
  screen: sessionsScreen,
  hasBanner: hasSessions,
};

/**
 * @param {number} id
 * @returns {Section[]}
 */
export function hunterSections(id) {
  return [
    { path: "", label: "For you", icon: "compass", screen: () => recommendationsScreen(id) },
    { path: "board", label: "Board", icon: "board", screen: boardScreen },
    { path: "quests", label: "Quest", detail: linkedQuestScreen, isInPlay: () => !may("read") },
    SESSIONS,
    { path: "my-quests", label: "My quests", icon: "scroll", screen: () => myQuestsScreen(id) },
    { path: "hero", label: "Hero", icon: "sword", screen: () => heroScreen(id), isInPlay: () => rulebook().heroes },
    { path: "gear", label: "Gear", icon: "head", screen: () => gearScreen(id), isInPlay: () => rulebook().gear },
    { path: "bag", label: "Bag", icon: "bag", screen: () => bagScreen(id), isInPlay: hasBags },
    { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(id), isInPlay: hasShop },
    { path: "leaderboard", label: "Leaders", icon: "crown", screen: () => leaderboardScreen(id) },
    {
      path: "members",
      label: "Members",
      icon: "party",
      screen: () => membersScreen(id),
      hasBanner: () => rulebook().party.formed_by_players || rulebook().gifts,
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
  { path: "rewards", label: "Rewards", icon: "bag", screen: rewardsScreen, needs: "rewards", hasBanner: hasItems },
  { path: "shop", label: "Shop", icon: "shop", screen: () => shopScreen(null), isInPlay: hasShop },
  { path: "leaderboard", label: "Leaders", icon: "crown", screen: () => leaderboardScreen(null) },
  { path: "ledger", label: "Ledger", icon: "scales", screen: ledgerScreen, needs: "read" },
  { path: "spreadsheets", label: "Sheets", icon: "sheet", screen: spreadsheetsScreen, needs: "read" },
  { path: "rulebook", label: "Rulebook", icon: "book", screen: rulebookScreen },
  { path: "settings", label: "Settings", icon: "key", screen: settingsScreen, needs: "settings" },
  { path: "invitations", label: "Invitations", screen: invitationsScreen, needs: "roster" },
  { path: "chronicle", label: "Chronicle", screen: chronicleScreen, needs: "read" },
];

/** @type {Section[]} */
export const OFFICE_SECTIONS = MASTER_SECTIONS.flatMap(({ needs, path, ...section }) =>
  needs ? { ...section, path: path || "office", isOffice: true, isInPlay: () => may(needs) } : [],
);
