//! Reading each row of a roster as a new or changed hunter.

use std::collections::{HashMap, HashSet};

use super::{
    HunterLine, Known, KnownMoney, MatchOn, RowHunter, RowOptions, RowParty, characters::RowAccount,
    directory::Directory, external_ids, id_in, parties::Parties, party_info::PartyInfos, party_of, profile_fields,
    username_in,
};
use crate::{
    domain::{
        economy::money::{Coppers, MAX_BALANCE},
        guild::rulebook::{Renown, Rules},
        people::{
            character::username_from,
            hunter::{Age, Hunter, HunterPower, Profile, ProfileChanges},
        },
        types::{
            ids::UserId,
            normalize::{identity, normalize_case},
            text::{Metadata, Name, Text, Username},
            value::Change,
        },
    },
    spreadsheet::{
        Row,
        cells::entry::Entry,
        former::{self, DeletedRows},
        problem::option_hint,
        progress::{self, KnownProgress},
        report::WarningCode,
    },
};

/// The row has already noted what is wrong with it.
struct Rejected;

/// The key by which duplicate rows are detected.
#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Known(UserId),
    New(String),
}

pub struct Reader<'k> {
    pub lines: Vec<HunterLine>,
    pub parties: Parties<'k>,
    pub party_infos: PartyInfos<'k>,
    /// The indexes in `lines` that name a player, whose own row may come later.
    pub players: Vec<(usize, String)>,
    /// The number of rows of deleted hunters.
    pub skipped: usize,
    pub directory: Directory<&'k Hunter>,
    by_id: HashMap<UserId, &'k Hunter>,
    first_rows: HashMap<Subject, u32>,
    new_hunters: usize,
    master: Option<String>,
    deleted: &'k HashSet<String>,
    renamed: &'k HashMap<String, UserId>,
    row_options: RowOptions,
    rules: Rules,
}

impl<'k> Reader<'k> {
    pub fn new(known: &'k Known, row_options: RowOptions, rules: &Rules) -> Self {
        Self {
            lines: Vec::new(),
            parties: Parties::new(&known.parties),
            party_infos: PartyInfos::new(&known.parties),
            players: Vec::new(),
            skipped: 0,
            directory: Directory::of(known.hunters.iter().map(|hunter| (&hunter.profile.username, hunter))),
            by_id: known.hunters.iter().map(|hunter| (hunter.id, hunter)).collect(),
            first_rows: HashMap::new(),
            new_hunters: 0,
            master: known.master.as_ref().map(|username| identity(username.as_str())),
            deleted: &known.deleted,
            renamed: &known.renamed,
            row_options,
            rules: rules.clone(),
        }
    }

    pub fn read(&mut self, row: &Row) {
        let renames = || self.row_options.match_on == Some(MatchOn::Id) && self.with_id_of(row).is_some();
        if let Some(username) = username_in(row).filter(|username| self.stays_deleted(username) && !renames()) {
            return self.skip(row, &username);
        }
        if let Some(line) = self.identify(row).and_then(|(username, before)| self.line(row, username, before)) {
            self.lines.push(line);
        }
    }

    /// For a row whose hunter was found by their player and their name.
    pub fn read_character(&mut self, row: &Row, RowAccount { username, player }: RowAccount) {
        let before = self.directory.find(&username);
        let usernames = || player.iter().filter(|_| before.is_none()).chain([&username]);
        let gone = usernames().find(|name| self.stays_deleted(name));
        if let Some(gone) = gone {
            return self.skip(row, gone);
        }
        let renamed = usernames().find_map(|old| Some((old, self.renamed_from(old)?)));
        if let Some((old, hunter)) = renamed {
            return reject_former(row, if row.has_column("player") { "player" } else { "username" }, old, hunter);
        }
        let key = identity(&username);
        if self.master.as_ref() == Some(&key) {
            row.reject("name", format!("cannot be played by {username}, who is the Guild Master"));
        }
        let subject = before.map_or(Subject::New(key), |hunter| Subject::Known(hunter.id));
        let first = *self.first_rows.entry(subject).or_insert(row.number());
        if first != row.number() {
            row.reject("name", format!("is already in row {first}, for the same player"));
        }
        let username = before.map_or_else(|| Username::stored(&username), |hunter| hunter.profile.username.clone());
        if let Some(line) = self.line(row, username, before) {
            self.players.extend(player.filter(|_| before.is_none()).map(|player| (self.lines.len(), player)));
            self.lines.push(line);
        }
    }

    fn skip(&mut self, row: &Row, deleted: &str) {
        former::warn_skipped(row, "username", deleted, None::<&str>);
        self.skipped += 1;
    }

    fn was_deleted(&self, username: &str) -> bool {
        !self.deleted.is_empty()
            && self.deleted.contains(&identity(username))
            && self.directory.find(username).is_none()
    }

    fn stays_deleted(&self, username: &str) -> bool {
        self.row_options.deleted == DeletedRows::Skip && self.was_deleted(username)
    }

    /// The hunter who had a username that nobody has now.
    fn renamed_from(&self, username: &str) -> Option<&'k Hunter> {
        if self.renamed.is_empty() || self.row_options.match_on == Some(MatchOn::Username) {
            return None;
        }
        let hunter = self.by_id.get(self.renamed.get(&identity(username))?)?;
        self.directory.find(username).is_none().then_some(*hunter)
    }

    /// A former username may be meant for someone new, so the row must have the hunter's id or name too.
    fn by_username(&self, row: &Row) -> Result<Option<&'k Hunter>, Rejected> {
        let Some(username) = username_in(row) else { return Ok(None) };
        let Some(hunter) = self.renamed_from(&username) else { return Ok(self.directory.find(&username)) };
        let Profile { name, username: now, .. } = &hunter.profile;
        let has_name = row.key::<Name>("name").is_some_and(|said| identity(said.as_str()) == identity(name.as_str()));
        let column = if row.has_column("username") { "username" } else { "name" };
        if !has_name && id_in(row) != Some(hunter.id) {
            reject_former(row, column, &username, hunter);
            return Err(Rejected);
        }
        if column == "username" {
            let message = format!("{name} has the username {now}, which is kept, though the file says {username}.");
            row.warn(WarningCode::ProgressIgnored, column, message);
        }
        Ok(Some(hunter))
    }

    fn with_id_of(&self, row: &Row) -> Option<&'k Hunter> {
        self.by_id.get(&id_in(row)?).copied()
    }

    /// The row's username, and its hunter if there is one.
    fn identify(&mut self, row: &Row) -> Option<(Username, Option<&'k Hunter>)> {
        let by_id = self.by_id(row).ok()?;
        let before = if by_id.is_some() { by_id } else { self.by_username(row).ok()? };
        let stored = before.map(|hunter| &hunter.profile.username);
        let username = match (row.name("username", stored), by_id) {
            (Entry::NoColumn, None) => made_username(row, before)?,
            (entry, _) => row.required("username", entry, stored)?,
        };
        // Only a row that is matched by its id renames.
        let username = stored.filter(|_| by_id.is_none()).cloned().unwrap_or(username);
        let key = identity(username.as_str());
        let (column, advice) = match (by_id, row.has_column("username")) {
            (Some(_), _) => ("id", String::new()),
            (None, true) => ("username", String::new()),
            (None, false) => ("name", format!(", as the username {username}: add a username column")),
        };
        if stored != Some(&username) && self.master.as_ref() == Some(&key) {
            row.reject(if by_id.is_some() { "username" } else { column }, format!("is the Guild Master's{advice}"));
        }
        let subject = before.map_or(Subject::New(key), |hunter| Subject::Known(hunter.id));
        let first = *self.first_rows.entry(subject).or_insert(row.number());
        if first != row.number() {
            row.reject(column, format!("is already in row {first}{advice}"));
        }
        if let (None, None, Some(owner)) = (before, self.row_options.match_on, self.with_id_of(row)) {
            let Profile { name, username: old, .. } = &owner.profile;
            let rename = option_hint("match=id");
            let create = option_hint("match=username");
            let message = format!(
                "belongs to {name} ({old}), but the username {username} is new. \
                 Say whether this row renames them{rename} or makes a new hunter{create}"
            );
            row.reject("id", message);
        }
        Some((username, before))
    }

    /// The hunter whom the row's id names, if rows are matched by id and it has one.
    fn by_id(&self, row: &Row) -> Result<Option<&'k Hunter>, Rejected> {
        let unknown = || "is no hunter of this guild: clear the cell to make a new one".to_owned();
        let known = |id| self.by_id.get(&UserId(id)).map(|hunter| hunter.id).ok_or_else(unknown);
        let is_recreated = || username_in(row).is_some_and(|username| self.was_deleted(&username));
        if !self.deleted.is_empty() && self.with_id_of(row).is_none() && is_recreated() {
            return Ok(None);
        }
        match (self.row_options.match_on == Some(MatchOn::Id)).then(|| row.whole("id", known)) {
            Some(Entry::Bad) => Err(Rejected),
            entry => Ok(entry.and_then(Entry::value).and_then(|id| self.by_id.get(&id).copied())),
        }
    }

    fn line(&mut self, row: &Row, username: Username, before: Option<&'k Hunter>) -> Option<HunterLine> {
        if before.is_some() {
            row.drop_defaults();
        }
        let rules = self.rules.clone();
        let kept = before.map(|hunter| &hunter.profile);
        let name = kept.map(|profile| &profile.name);
        let name = row.required("name", row.name("name", name), name);
        let (power, renown) = self.power_and_renown(row, kept);
        let external_id = kept.and_then(|profile| profile.external_id.as_ref());
        let changes = ProfileChanges {
            username: Change::Set(username.clone()),
            gender: row.name("gender", kept.and_then(|profile| profile.gender.as_ref())).or_none(),
            age: row.whole("age", Age::new).or_none(),
            external_id: row.name("external_id", external_id).value().map_or(Change::Keep, |id| Change::Set(Some(id))),
            other_external_ids: external_ids::others(row).map_or(Change::Keep, Change::Set),
            metadata: row.metadata("metadata").or(Metadata::default()),
            fields: profile_fields::changes(row, kept, &rules),
            ..ProfileChanges::default()
        };
        let mut retired = before.is_some_and(|hunter| hunter.status.retired);
        row.yes_or_no("retired").or(false).apply(&mut retired);
        let party = self.party(row, before, retired);
        let purse = self.purse(row, before);
        let mut player = before.and_then(|hunter| hunter.status.player);
        let as_now = |said: Username| self.renamed_from(said.as_str()).map_or(said, |it| it.profile.username.clone());
        let mut named_player = row.text::<Username>("player_username").value().map(as_now);
        if let Some(gone) = named_player.take_if(|username| self.stays_deleted(username.as_str())) {
            let message = format!("The player {gone} is not set: they were deleted from this guild.");
            row.warn(WarningCode::RowIgnored, "player_username", message);
        } else if row.has_column("player_username") {
            player = None;
        }

        // If either is missing for a new hunter, the row has recorded the problem.
        let name = name?;
        let power = power.filter(|power| kept.is_some() || power.is_some() || renown.is_some())?;
        let profile = match kept {
            Some(kept) => {
                let power = power.map_or(Change::Keep, Change::Set);
                let renown = renown.map_or(Change::Keep, Change::Set);
                kept.changed(&ProfileChanges { name: Change::Set(name), power, renown, ..changes })
            }
            None => Profile::new(username, name, power, renown, &rules).and_then(|profile| profile.changed(&changes)),
        };
        let profile = profile.map_err(|error| row.reject("renown", error.message)).ok()?;
        let sets_power_or_renown = kept.is_none_or(|kept| kept.power_and_renown() != profile.power_and_renown());
        self.players.extend(named_player.map(|username| (self.lines.len(), username.into())));
        let hunter = before.map_or(RowHunter::New(self.new_hunters), |hunter| RowHunter::Known(hunter.id));
        if before.is_none() {
            self.new_hunters += 1;
        }
        let player = player.map(RowHunter::Known);
        Some(HunterLine { row: row.number(), hunter, profile, party, retired, player, purse, sets_power_or_renown })
    }

    /// The power and renown that the row sets. The outer `None` means that a required power is missing.
    fn power_and_renown(&self, row: &Row, kept: Option<&Profile>) -> (Option<Option<HunterPower>>, Option<Renown>) {
        let rules = self.rules.clone();
        let power = row.whole("power", |points| HunterPower::new(points, &rules));
        let renown = row.whole("renown", Renown::new);
        let has_renown = matches!(renown, Entry::Set(_) | Entry::Bad);
        let mut renown = renown.value();
        let follows_renown = rules.renown_for_power.is_some();
        let mut power = if follows_renown && (has_renown || kept.is_some()) {
            Some(power.value())
        } else {
            row.required("power", power, kept.map(|profile| &profile.power)).map(Some)
        };
        let Some(kept) = kept.filter(|_| self.row_options.progress == KnownProgress::Keep) else {
            return (power, renown);
        };
        let said = power.as_mut().filter(|_| follows_renown).and_then(Option::take);
        if let Some(said) = said.filter(|said| said.points() != kept.power.points()) {
            let [has, said] = [kept.power.clone(), said].map(|power| rules.power_text(power.points()));
            progress::warn_ignored(row, "power", &kept.name, format!("has {has}"), said);
        }
        if let Some(said) = renown.take().filter(|said| said.get() != kept.renown) {
            let has = format!("has {} {}", kept.renown, rules.words.renown);
            progress::warn_ignored(row, "renown", &kept.name, has, said.get());
        }
        (power, renown)
    }

    /// Where players form their own parties, a known hunter keeps theirs unless the import has `progress=set`.
    fn party(&mut self, row: &Row, before: Option<&Hunter>, retired: bool) -> Option<RowParty> {
        let former = before.and_then(party_of);
        let stored = before.and_then(|hunter| Some(&hunter.party.as_ref()?.name));
        let said = match row.name("party", stored) {
            Entry::NoColumn => {
                self.party_infos.read(row, former, former);
                return former;
            }
            entry => entry.value(),
        };
        let is_kept =
            self.row_options.progress == KnownProgress::Keep && self.rules.party.formed_by_players && !retired;
        let folded = |name: Option<&Name>| name.map(|name| normalize_case(name.as_str()));
        if let Some(hunter) = before.filter(|hunter| is_kept && !hunter.status.retired)
            && folded(stored) != folded(said.as_ref())
        {
            let [is_in, said_text] = [stored, said.as_ref()].map(|name| name.map_or("no party", Name::as_str));
            progress::warn_ignored(row, "party", &hunter.profile.name, format!("is in {is_in}"), said_text);
            said.iter().for_each(|name| self.parties.note_not_joined(name));
            return former;
        }
        let party = said.map(|name| self.parties.named(name, row.number()));
        self.party_infos.read(row, party, former);
        party
    }

    fn purse(&self, row: &Row, before: Option<&Hunter>) -> Option<Coppers> {
        let money = |row: &Row| row.money_up_to("money", MAX_BALANCE);
        let Some(hunter) = before.filter(|_| self.row_options.money == KnownMoney::Ignore) else {
            return money(row).value().filter(|wanted| *wanted != before.map_or(Coppers(0), |hunter| hunter.money));
        };
        let said = match row.quietly(money) {
            Entry::Set(said) if said != hunter.money => self.rules.money(said),
            Entry::Bad => "an amount that cannot be read".to_owned(),
            _ => return None,
        };
        let name = &hunter.profile.name;
        let purse = self.rules.money(hunter.money);
        let hint = option_hint("money=set");
        let message = format!("{name} has {purse} and keeps it, though the file says {said}{hint}.");
        row.warn(WarningCode::MoneyIgnored, "money", message);
        None
    }
}

fn reject_former(row: &Row, column: &'static str, old: &str, hunter: &Hunter) {
    let Profile { name, username, .. } = &hunter.profile;
    let create = option_hint("match=username");
    let message = format!(
        "stands for {old}, the former username of {name}. \
         Write {username} to mean them, or say that this row makes a new hunter{create}"
    );
    row.reject(column, message);
}

/// For a sheet without usernames. A hunter who only happens to have the one that comes out is not renamed.
fn made_username(row: &Row, before: Option<&Hunter>) -> Option<Username> {
    let Some(made) = row.key("name").map(|name| username_from(&name)) else {
        return row.required("name", row.text::<Name>("name"), None).and(None);
    };
    let result = match before.map(|hunter| &hunter.profile.name) {
        Some(owner) if username_from(owner) != made => Err(format!("belongs to {owner}")),
        _ => Username::parse(&made),
    };
    let reject = |cause| row.reject("name", format!("gives the username {made}, which {cause}: add a username column"));
    result.map_err(reject).ok()
}
