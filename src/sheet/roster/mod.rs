//! A sheet of hunters: whom it makes or changes, and the parties that they end in.
//!
//! The rules are checked against the outcome, not row by row, so two hunters can swap parties or external ids.

mod parties;

use std::collections::{HashMap, HashSet};

use super::{Layout, Problem, Problems, Row, Table, row::Entry};
use crate::rules::{
    fold::{fold_case, identities, identity},
    hunter::{Age, Hunter, HunterPower, Profile, ProfileChanges},
    ids::{PartyId, UserId},
    ledger::Adjustment,
    rulebook::{Renown, Rules},
    text::{ExternalId, Metadata, Name, Username, one_line},
    value::Change,
};
use parties::Parties;

pub const LAYOUT: Layout = Layout {
    fields: &["username", "name", "power", "gender", "age", "party", "external_id", "money", "metadata", "renown"],
    worded: [Some("power"), Some("renown")],
    money: &[("money", "money_coppers")],
    keys: &["username"],
    is_data: |row| row.peek("username").is_some() && row.whole("power", Ok).value().is_some(),
};

/// What a sheet refers to. Usernames and party names are the keys under which they may be stored.
#[derive(Debug, Default)]
pub struct Mentions {
    pub usernames: Vec<String>,
    pub party_names: Vec<String>,
    pub external_ids: Vec<String>,
    /// Whether it has that column.
    pub metadata: bool,
}

pub fn mentions(table: &Table) -> Mentions {
    let mut mentions = Mentions { metadata: table.has_column("metadata"), ..Mentions::default() };
    for row in table.rows() {
        let keys = |field| row.spelling(field).and_then(|text| one_line(text).ok()).map(|text| identities(&text));
        mentions.usernames.extend(keys("username").unwrap_or_default());
        mentions.party_names.extend(keys("party").unwrap_or_default());
        mentions.external_ids.extend(row.key::<ExternalId>("external_id").map(|id| id.to_string()));
    }
    mentions
}

/// The part of a guild that a sheet can affect.
#[derive(Debug, Default)]
pub struct Known {
    /// Those mentioned, and every member of `parties`.
    pub hunters: Vec<Hunter>,
    /// Those mentioned, and those of the hunters mentioned.
    pub parties: Vec<KnownParty>,
    pub master: Option<Username>,
}

#[derive(Debug)]
pub struct KnownParty {
    pub id: PartyId,
    pub name: Name,
    pub holds_a_quest: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartyRef {
    Known(PartyId),
    /// An index into [`Plan::new_parties`].
    New(usize),
}

/// A hunter as one row leaves them.
#[derive(Debug)]
pub struct Line {
    row: u32,
    /// None for a new hunter.
    pub id: Option<UserId>,
    pub profile: Profile,
    pub party: Option<PartyRef>,
    pub opening_balance: Option<Adjustment>,
    /// Whether it changes their power or renown.
    pub sets_might: bool,
}

#[derive(Debug, Default)]
pub struct Plan {
    pub new_parties: Vec<Name>,
    /// In file order.
    pub new: Vec<Line>,
    pub changed: Vec<Line>,
    pub unchanged: usize,
    /// Members of a party that the sheet lists without them.
    pub left_out: Vec<UserId>,
    pub renamed: Vec<UserId>,
    /// Hunters whose external id goes to another.
    pub giving_up_external_id: Vec<UserId>,
    /// Known parties whose members change.
    pub regrouped_parties: Vec<PartyId>,
    /// Those, and the parties in which a member's name or power changes.
    pub affected_parties: Vec<PartyId>,
    /// If not, the metadata in `changed` is not to be stored.
    pub sets_metadata: bool,
}

impl Plan {
    /// Notes what else follows from a known hunter's line, and tells whether it changes them at all.
    fn compare(&mut self, line: &Line, before: &Hunter) -> bool {
        let (old, new) = (&before.profile, &line.profile);
        if old.name != new.name {
            self.renamed.push(before.id);
        }
        if old.name != new.name || old.power != new.power {
            self.affected_parties.extend(before.party.as_ref().map(|party| party.id));
        }
        old != new || party_of(before) != line.party
    }
}

pub fn plan(table: &Table, known: &Known, rules: Rules) -> Result<Plan, Problems> {
    let mut problems = Problems::default();
    let mut parties = Parties::new(&known.parties);
    let lines = read_lines(table, known, &mut parties, rules, &mut problems);
    parties.check_spacing(&mut problems);
    let mut unlisted: HashMap<_, _> = known.hunters.iter().map(|hunter| (hunter.id, hunter)).collect();
    let outcomes: Vec<_> = lines.iter().map(|line| (line, line.id.and_then(|id| unlisted.remove(&id)))).collect();

    // With a row unread, its party would seem short and its hunter's external id still taken.
    let mut problems = problems.or(Problems::default())?;
    check_external_ids(&outcomes, unlisted.values().copied(), &mut problems);
    let left_out = parties.check(&outcomes, unlisted.values().copied(), rules, &mut problems);

    let mut plan = Plan { left_out, sets_metadata: table.has_column("metadata"), ..Plan::default() };
    plan.giving_up_external_id = giving_up_external_id(&outcomes);
    plan.regrouped_parties = parties.regrouped();
    plan.affected_parties.clone_from(&plan.regrouped_parties);
    plan.new_parties = parties.into_new_names();
    let befores: Vec<_> = outcomes.into_iter().map(|(_, before)| before).collect();
    for (line, before) in lines.into_iter().zip(befores) {
        match before.map(|hunter| plan.compare(&line, hunter)) {
            None => plan.new.push(line),
            Some(true) => plan.changed.push(line),
            Some(false) => plan.unchanged += 1,
        }
    }
    problems.or(plan)
}

fn read_lines(table: &Table, known: &Known, parties: &mut Parties, rules: Rules, problems: &mut Problems) -> Vec<Line> {
    // Twins from before `identity` are told apart by their exact spelling, which therefore comes last and wins.
    let keyed = |fold: fn(&str) -> String| {
        known.hunters.iter().map(move |hunter| (fold(hunter.profile.username.as_str()), hunter))
    };
    let hunters: HashMap<_, _> = keyed(identity).rev().chain(keyed(fold_case)).collect();
    let master = known.master.as_ref().map(|username| identity(username.as_str()));
    let mut first_rows = HashMap::new();
    let mut lines = Vec::new();
    for row in table.rows() {
        let keys = row.spelling("username").map(identities).unwrap_or_default();
        let before = keys.iter().find_map(|key| hunters.get(key).copied());
        let stored = before.map(|hunter| &hunter.profile.username);
        if let Some(username) = row.required("username", row.text_or_stored("username", stored), None) {
            let key = stored.map_or_else(|| identity(username.as_str()), |stored| fold_case(stored.as_str()));
            if before.is_none() && master.as_ref() == Some(&key) {
                row.object("username", "is the Guild Master's");
            }
            let first = *first_rows.entry(key).or_insert(row.number());
            if first != row.number() {
                row.object("username", format!("is already in row {first}"));
            }
            lines.extend(read_line(&row, username, before, parties, rules));
        }
        row.report_to(problems);
    }
    lines
}

fn read_line(
    row: &Row,
    username: Username,
    before: Option<&Hunter>,
    parties: &mut Parties,
    rules: Rules,
) -> Option<Line> {
    let kept = before.map(|hunter| &hunter.profile);
    let name = kept.map(|profile| &profile.name);
    let name = row.required("name", row.text_or_stored("name", name), name);
    let power = row.whole("power", |points| HunterPower::new(points, rules));
    let renown = row.whole("renown", Renown::new).value();
    let power = match renown.and(rules.renown_for_power.as_ref()) {
        Some(_) => Some(power.value()),
        None => row.required("power", power, kept.map(|profile| &profile.power)).map(Some),
    };
    let changes = ProfileChanges {
        gender: row.text_or_stored("gender", kept.and_then(|profile| profile.gender.as_ref())).or_none(),
        age: row.whole("age", Age::new).or_none(),
        external_id: row.text("external_id").value().map_or(Change::Keep, |id| Change::Set(Some(id))),
        metadata: row.metadata().or(Metadata::default()),
        ..ProfileChanges::default()
    };
    let party = match row.text_or_stored("party", before.and_then(|hunter| Some(&hunter.party.as_ref()?.name))) {
        Entry::NoColumn => before.and_then(party_of),
        entry => entry.value().map(|name| parties.named(name, row.number())),
    };
    let money = if before.is_none() { row.money("money").value() } else { None };
    // Zero, the one amount that is no adjustment, needs no entry in the ledger.
    let opening_balance = money.and_then(|amount| Adjustment::new(amount.get()).ok());

    let (name, power) = (name?, power?);
    let profile = match kept {
        Some(kept) => {
            let (power, renown) = (power.map_or(Change::Keep, Change::Set), renown.map_or(Change::Keep, Change::Set));
            kept.changed(&ProfileChanges { name: Change::Set(name), power, renown, ..changes })
        }
        None => Profile::new(username, name, power, renown, rules).and_then(|profile| profile.changed(&changes)),
    };
    let profile = profile.map_err(|error| row.object("renown", error.message)).ok()?;
    let sets_might = kept.is_none_or(|kept| kept.might() != profile.might());
    Some(Line { row: row.number(), id: before.map(|hunter| hunter.id), profile, party, opening_balance, sets_might })
}

/// A line, and its hunter as they are now.
type Outcome<'a> = (&'a Line, Option<&'a Hunter>);

fn party_of(hunter: &Hunter) -> Option<PartyRef> {
    hunter.party.as_ref().map(|party| PartyRef::Known(party.id))
}

fn giving_up_external_id(outcomes: &[Outcome]) -> Vec<UserId> {
    let wanted: HashSet<_> = outcomes.iter().filter_map(|(line, _)| line.profile.external_id.as_ref()).collect();
    let giving_up = |&(line, before): &Outcome| {
        let old = before?.profile.external_id.as_ref()?;
        line.id.filter(|_| line.profile.external_id.as_ref() != Some(old) && wanted.contains(old))
    };
    outcomes.iter().filter_map(giving_up).collect()
}

fn check_external_ids<'a>(
    outcomes: &[Outcome<'a>],
    unlisted: impl Iterator<Item = &'a Hunter>,
    problems: &mut Problems,
) {
    let (keepers, takers): (Vec<&Outcome>, Vec<_>) = outcomes.iter().partition(|(line, before)| {
        before.is_some_and(|hunter| hunter.profile.external_id == line.profile.external_id)
    });
    let keepers = unlisted.map(|hunter| &hunter.profile).chain(keepers.iter().map(|(line, _)| &line.profile));
    let mut owners: HashMap<_, _> =
        keepers.filter_map(|profile| Some((profile.external_id.as_ref()?, &profile.username))).collect();
    for (line, _) in takers {
        if let Some(id) = &line.profile.external_id
            && let owner = *owners.entry(id).or_insert(&line.profile.username)
            && *owner != line.profile.username
        {
            problems.push(Problem::in_cell(line.row, "external_id", format!("already belongs to {owner}")));
        }
    }
}
