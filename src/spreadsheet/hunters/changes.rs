//! The old and new values of what a row changes in a known hunter.

use std::collections::HashMap;

use super::{HunterLine, Known, RowHunter, RowParty, external_ids, party_of};
use crate::{
    domain::{
        guild::rulebook::Rules,
        people::hunter::Hunter,
        types::text::{Name, Username},
    },
    spreadsheet::{profile, report::FieldChange},
};

/// The names of the parties and players that rows refer to.
pub struct Names<'a> {
    parties: HashMap<RowParty, &'a Name>,
    players: HashMap<RowHunter, Username>,
}

impl<'a> Names<'a> {
    pub fn new(known: &'a Known, lines: &[HunterLine], new_parties: &'a [Name]) -> Self {
        let parties = known.parties.iter().map(|party| (RowParty::Known(party.id), &party.info.name));
        let parties = parties.chain(new_parties.iter().enumerate().map(|(index, name)| (RowParty::New(index), name)));
        let stored = known.hunters.iter().map(|hunter| (RowHunter::Known(hunter.id), &hunter.profile.username));
        let all: HashMap<_, _> = stored.chain(lines.iter().map(|line| (line.hunter, &line.profile.username))).collect();
        let former = known.hunters.iter().filter_map(|hunter| hunter.status.player.map(RowHunter::Known));
        let players = former.chain(lines.iter().filter_map(|line| line.player));
        let players = players.filter_map(|player| Some((player, (*all.get(&player)?).clone())));
        Self { parties: parties.collect(), players: players.collect() }
    }
}

pub fn of(line: &HunterLine, before: &Hunter, names: &Names, rules: &Rules) -> Vec<FieldChange> {
    let old = &before.profile;
    let new = &line.profile;
    let old_party = party_of(before);
    let old_player = before.status.player.map(RowHunter::Known);
    let party = |party: Option<RowParty>| names.parties.get(&party?);
    let player = |player: Option<RowHunter>| names.players.get(&player?);
    let others = |profile| Some(external_ids::cell(profile)).filter(|text| !text.is_empty());
    let changes = [
        FieldChange::between("username", Some(&old.username), Some(&new.username)),
        FieldChange::between("name", Some(&old.name), Some(&new.name)),
        FieldChange::between("power", Some(old.power.points()), Some(new.power.points())),
        FieldChange::between("gender", old.gender.as_ref(), new.gender.as_ref()),
        FieldChange::between("age", old.age.map(|age| age.get()), new.age.map(|age| age.get())),
        (old_party != line.party).then(|| FieldChange::new("party", party(old_party), party(line.party))),
        FieldChange::between("external_id", old.external_id.as_ref(), new.external_id.as_ref()),
        FieldChange::between("other_external_ids", others(old), others(new)),
        line.purse.map(|purse| FieldChange::new("money", Some(rules.money(before.money)), Some(rules.money(purse)))),
        FieldChange::between("metadata", old.metadata.as_json(), new.metadata.as_json()),
        FieldChange::between("renown", Some(old.renown), Some(new.renown)),
        FieldChange::between("retired", Some(before.status.retired), Some(line.retired)),
        (old_player != line.player)
            .then(|| FieldChange::new("player_username", player(old_player), player(line.player))),
    ];
    let of_profile = profile::columns(rules)
        .map(|(column, field)| FieldChange::between(column, old.fields.get(&field.key), new.fields.get(&field.key)));
    changes.into_iter().chain(of_profile).flatten().collect()
}
