//! A sheet of hunters: whom it makes or changes, and the parties that they end in.
//!
//! The rules are checked against the final state, not row by row, so two hunters can swap parties or external ids.

mod changes;
mod characters;
mod directory;
pub(super) mod external_ids;
mod lines;
mod parties;
mod party_info;
mod players;
mod profile_fields;

use std::collections::{HashMap, HashSet};

use self::characters::{PlayerColumn, Players};
use super::{
    Layout, Problem, Problems, Row, Table, column::Holds, former::DeletedRows, profile, progress::KnownProgress,
    report::SheetReport,
};
use crate::domain::{
    economy::money::Coppers,
    guild::rulebook::Rules,
    people::{
        character::username_from,
        hunter::{Hunter, Profile},
        party::PartyInfo,
    },
    types::{
        ids::{PartyId, UserId},
        normalize::{identities, identity},
        text::{ExternalId, Username, one_line},
        value::word_enum,
    },
};

pub const LAYOUT: Layout = Layout {
    fields: &[
        "username",
        "name",
        "power",
        "gender",
        "age",
        "party",
        "external_id",
        "money",
        "metadata",
        "renown",
        "retired",
        "player_username",
        "party_external_id",
        "party_metadata",
        "other_external_ids",
        "id",
    ],
    holds: |field| match field {
        "money" => Holds::Money,
        "id" | "power" | "renown" | "age" => Holds::Number,
        "retired" => Holds::YesOrNo,
        "metadata" | "party_metadata" | "other_external_ids" => Holds::Lines,
        _ => Holds::Text,
    },
    read_only: &["id", "rank", "items"],
    power_and_renown_fields: [Some("power"), Some("renown")],
    money: &[("money", "money_coppers")],
    in_coins: "money",
    has_characters: true,
    keys: &["name", "username"],
    is_data: |row| {
        let key = if row.has_column("username") { "username" } else { "name" };
        row.peek(key).is_some() && row.whole("power", Ok).value().is_some()
    },
};

const BY_ID_LAYOUT: Layout = Layout { read_only: &["rank", "items"], keys: &["id"], ..LAYOUT };

word_enum! {
    /// The column by which a row finds its hunter.
    MatchOn { Username = "username", Id = "id" }
}

word_enum! {
    /// What an import does with the money of a hunter who exists.
    #[derive(Default)]
    KnownMoney { #[default] Ignore = "ignore", Set = "set" }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct RowOptions {
    /// `None` matches by username, and refuses a new username that has a known hunter's id or was theirs.
    pub match_on: Option<MatchOn>,
    pub money: KnownMoney,
    pub deleted: DeletedRows,
    pub progress: KnownProgress,
}

impl RowOptions {
    pub fn layout(self) -> &'static Layout {
        if self.match_on == Some(MatchOn::Id) { &BY_ID_LAYOUT } else { &LAYOUT }
    }
}

/// What a sheet refers to. Usernames and party names are the keys under which they may be stored.
#[derive(Debug, Default)]
pub struct Mentions {
    pub ids: Vec<UserId>,
    pub usernames: Vec<String>,
    pub party_names: Vec<String>,
    pub external_ids: Vec<String>,
    pub party_external_ids: Vec<String>,
    /// Whether it has these columns.
    pub metadata: bool,
    pub party_metadata: bool,
    pub players: bool,
}

pub fn mentions(table: &Table, rules: &Rules) -> Mentions {
    let [metadata, party_metadata, players] =
        ["metadata", "party_metadata", "player_username"].map(|field| table.has_column(field));
    let player_column = PlayerColumn::of(table, rules);
    let players = players || player_column.is_some();
    let mut mentions = Mentions { metadata, party_metadata, players, ..Mentions::default() };
    for row in table.rows() {
        let keys = |text: Option<&str>| Some(identities(&one_line(text?).ok()?));
        mentions.ids.extend(id_in(&row));
        mentions.usernames.extend(keys(username_in(&row).as_deref()).unwrap_or_default());
        mentions.usernames.extend(keys(row.spelling("player_username")).unwrap_or_default());
        mentions.usernames.extend(player_column.map(|column| column.mentions(&row)).unwrap_or_default());
        mentions.party_names.extend(keys(row.spelling("party")).unwrap_or_default());
        mentions.external_ids.extend(row.key::<ExternalId>("external_id").map(String::from));
        mentions.external_ids.extend(external_ids::mentioned(&row));
        mentions.party_external_ids.extend(row.key::<ExternalId>("party_external_id").map(String::from));
    }
    mentions
}

fn id_in(row: &Row) -> Option<UserId> {
    row.quietly(|row| row.whole("id", Ok)).value().map(UserId)
}

fn username_in(row: &Row) -> Option<String> {
    if row.has_column("username") {
        row.spelling("username").map(str::to_owned)
    } else {
        row.key("name").map(|name| username_from(&name))
    }
}

/// The part of a guild that a sheet can affect.
#[derive(Debug, Default)]
pub struct Known {
    /// Those mentioned, every member of `parties` and, if the sheet names players, their players and characters.
    pub hunters: Vec<Hunter>,
    /// Those mentioned, and those of the hunters mentioned.
    pub parties: Vec<KnownParty>,
    pub master: Option<Username>,
    /// The keys of the mentioned usernames that deleted hunters had.
    pub deleted: HashSet<String>,
    /// The keys of those that present hunters had, who are among `hunters`.
    pub renamed: HashMap<String, UserId>,
}

#[derive(Debug)]
pub struct KnownParty {
    pub id: PartyId,
    pub info: PartyInfo,
    pub holds_a_quest: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowParty {
    Known(PartyId),
    /// An index into [`Plan::new_parties`].
    New(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RowHunter {
    Known(UserId),
    /// An index into [`Plan::new`].
    New(usize),
}

impl RowHunter {
    pub fn known(self) -> Option<UserId> {
        if let Self::Known(id) = self { Some(id) } else { None }
    }

    /// `new` has the ids that the new hunters got.
    pub fn id(self, new: &[UserId]) -> Option<UserId> {
        if let Self::New(index) = self { new.get(index).copied() } else { self.known() }
    }
}

/// A hunter after one row is applied.
#[derive(Debug)]
pub struct HunterLine {
    pub row: u32,
    pub hunter: RowHunter,
    pub profile: Profile,
    pub party: Option<RowParty>,
    pub retired: bool,
    pub player: Option<RowHunter>,
    /// What their purse is to hold, if that is not what it holds.
    pub purse: Option<Coppers>,
    /// Whether it changes their power or renown.
    pub sets_power_or_renown: bool,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub new_parties: Vec<PartyInfo>,
    pub changed_parties: Vec<(PartyId, PartyInfo)>,
    /// In file order.
    pub new: Vec<HunterLine>,
    pub changed: Vec<HunterLine>,
    pub renamed: Vec<UserId>,
    pub new_usernames: Vec<(UserId, Username)>,
    /// Each with their player from now on.
    pub new_players: Vec<(RowHunter, Option<RowHunter>)>,
    /// Each with their row.
    pub retiring: Vec<(UserId, u32)>,
    /// Hunters whose external id goes to another.
    pub giving_up_external_id: Vec<UserId>,
    /// Known parties whose members change.
    pub regrouped_parties: Vec<PartyId>,
    /// Those, and the parties in which anything else changes that a take reads.
    pub affected_parties: Vec<PartyId>,
    /// If not, the metadata in `changed`, or in `changed_parties`, is not to be stored.
    pub sets_metadata: bool,
    pub sets_party_metadata: bool,
    pub sets_profile: bool,
    /// If not, a quest that ends during the import keeps its renown.
    pub sets_renown: bool,
}

impl Plan {
    /// Records the side effects of a known hunter's row.
    fn note(&mut self, line: &HunterLine, before: &Hunter) {
        let old = &before.profile;
        let new = &line.profile;
        let has_new_player = before.status.player.map(RowHunter::Known) != line.player;
        self.renamed.extend((old.name != new.name).then_some(before.id));
        self.new_usernames.extend((old.username != new.username).then(|| (before.id, new.username.clone())));
        self.new_players.extend(has_new_player.then_some((line.hunter, line.player)));
        self.retiring.extend((line.retired && !before.status.retired).then_some((before.id, line.row)));
        if old.name != new.name || old.power != new.power {
            self.affected_parties.extend(before.party.as_ref().map(|party| party.id));
        }
    }
}

pub fn plan(
    table: &Table,
    known: &Known,
    row_options: RowOptions,
    rules: &Rules,
    report: &mut SheetReport,
) -> Result<Plan, Problems> {
    let mut problems = Problems::default();
    let mut reader = lines::Reader::new(known, row_options, rules);
    let mut by_player =
        PlayerColumn::of(table, rules).map(|column| Players::new(column, table, &known.hunters, &known.deleted));
    for row in table.rows() {
        match by_player.as_mut().and_then(|players| players.account_of(&row)) {
            Some(account) => reader.read_character(&row, account),
            None => reader.read(&row),
        }
        row.report_to(&mut problems, &mut report.warnings);
    }
    let lines::Reader { mut lines, mut parties, party_infos, players, skipped, directory, .. } = reader;
    report.ignored_rows += skipped;
    parties.check_spacing(&mut problems);

    // With a row unread, its party would seem short and its hunter's external id still taken.
    let mut problems = problems.or(Problems::default())?;
    players::settle(&mut lines, &players, &directory, known, &mut problems);
    let mut unlisted: HashMap<_, _> = known.hunters.iter().map(|hunter| (hunter.id, hunter)).collect();
    let pairs: Vec<_> =
        lines.iter().map(|line| (line, line.hunter.known().and_then(|id| unlisted.remove(&id)))).collect();
    let in_order = || known.hunters.iter().filter(|hunter| unlisted.contains_key(&hunter.id));
    check_usernames(&pairs, in_order(), &mut problems);
    external_ids::check(&pairs, in_order(), &mut problems);
    parties.check(&pairs, in_order(), rules, &mut problems);

    let mut plan = Plan { regrouped_parties: parties.regrouped(), ..Plan::default() };
    plan.sets_renown = row_options.progress == KnownProgress::Set;
    (plan.sets_metadata, plan.sets_party_metadata) = (table.has_column("metadata"), table.has_column("party_metadata"));
    plan.sets_profile = profile::columns(rules).any(|(column, _)| table.has_column(column));
    plan.giving_up_external_id = external_ids::giving_up(&pairs);
    plan.affected_parties.clone_from(&plan.regrouped_parties);
    let mut of_parties = party_infos.settle(parties.new_names(), &mut plan, &mut problems);
    let names = changes::Names::new(known, &lines, parties.new_names());
    let befores: Vec<_> = pairs.into_iter().map(|(_, before)| before).collect();
    for (line, before) in lines.into_iter().zip(befores) {
        let Some(before) = before else {
            report.create(line.row, &line.profile.name);
            plan.new_players.extend(line.player.map(|player| (line.hunter, Some(player))));
            plan.new.push(line);
            continue;
        };
        plan.note(&line, before);
        let mut fields = changes::of(&line, before, &names, rules);
        fields.extend(of_parties.remove(&line.row).unwrap_or_default());
        if fields.is_empty() {
            report.unchanged += 1;
        } else {
            report.update(line.row, &line.profile.name, || fields);
            plan.changed.push(line);
        }
    }
    problems.or(plan)
}

/// A row's result, and its hunter before the import.
type RowAndHunter<'a> = (&'a HunterLine, Option<&'a Hunter>);

fn party_of(hunter: &Hunter) -> Option<RowParty> {
    hunter.party.as_ref().map(|party| RowParty::Known(party.id))
}

/// Only where rows are matched on their ids can one ask for another's username.
fn check_usernames<'a>(
    pairs: &[RowAndHunter<'a>],
    unlisted: impl Iterator<Item = &'a Hunter>,
    problems: &mut Problems,
) {
    let keeps =
        |(line, before): &&RowAndHunter| before.is_some_and(|hunter| hunter.profile.username == line.profile.username);
    let (keepers, claimants): (Vec<&RowAndHunter>, Vec<_>) = pairs.iter().partition(keeps);
    let keepers = unlisted.map(|hunter| &hunter.profile).chain(keepers.iter().map(|(line, _)| &line.profile));
    let mut owners: HashMap<_, _> =
        keepers.map(|profile| (identity(profile.username.as_str()), &profile.name)).collect();
    for (HunterLine { row, profile, .. }, _) in claimants {
        if let Some(owner) = owners.insert(identity(profile.username.as_str()), &profile.name) {
            problems.push(Problem::in_cell(*row, "username", format!("already belongs to {owner}")));
        }
    }
}
