//! The parties that a sheet of hunters forms, regroups or takes members from.

use std::collections::{HashMap, HashSet};

use super::{KnownParty, RowAndHunter, RowParty, party_of};
use crate::{
    domain::{
        guild::rulebook::Rulebook,
        people::{
            hunter::Hunter,
            party::{check_idle, check_rank},
        },
        types::{
            ids::PartyId,
            normalize::{identity, normalize_case},
            text::Name,
        },
    },
    spreadsheet::{Problem, Problems, progress},
};

pub struct Parties<'a> {
    known: &'a [KnownParty],
    new: Vec<Name>,
    by_name_key: HashMap<String, RowParty>,
    counts: HashMap<RowParty, PartyCount>,
    /// The normalised names of parties that known hunters' rows name but do not join.
    not_joined: HashSet<String>,
}

#[derive(Default)]
struct PartyCount {
    /// The first row that names the party.
    named_in: Option<u32>,
    /// The first row whose hunter joins or leaves it.
    changed_in: Option<u32>,
    members: usize,
}

impl<'a> Parties<'a> {
    pub fn new(known: &'a [KnownParty]) -> Self {
        let by_name_key =
            known.iter().map(|party| (normalize_case(party.info.name.as_str()), RowParty::Known(party.id)));
        Self {
            known,
            new: Vec::new(),
            by_name_key: by_name_key.collect(),
            counts: HashMap::new(),
            not_joined: HashSet::new(),
        }
    }

    pub fn named(&mut self, name: Name, row: u32) -> RowParty {
        let party = *self.by_name_key.entry(normalize_case(name.as_str())).or_insert_with(|| {
            self.new.push(name);
            RowParty::New(self.new.len() - 1)
        });
        self.count_of(party).named_in.get_or_insert(row);
        party
    }

    pub fn note_not_joined(&mut self, name: &Name) {
        self.not_joined.insert(normalize_case(name.as_str()));
    }

    /// A doubled, no-break or zero-width space cannot be seen in a cell, and would split one party in two.
    pub fn check_spacing(&self, problems: &mut Problems) {
        let spaced = |name: &Name| identity(name.as_str());
        let mut names: HashMap<_, _> =
            self.known.iter().map(|party| (spaced(&party.info.name), &party.info.name)).collect();
        for (index, name) in self.new.iter().enumerate() {
            if let Some(other) = names.insert(spaced(name), name)
                && let Some(row) = self.counts.get(&RowParty::New(index)).and_then(|count_of| count_of.named_in)
            {
                let message = format!(
                    "differs from \"{other}\" only in its spaces or invisible characters: write both the same way"
                );
                problems.push(Problem::in_cell(row, "party", message));
            }
        }
    }

    /// Checks every party whose members change. The `unlisted` hunters keep their places.
    pub fn check<'h>(
        &mut self,
        pairs: &[RowAndHunter],
        unlisted: impl Iterator<Item = &'h Hunter>,
        rules: &Rulebook,
        problems: &mut Problems,
    ) {
        for pair in pairs {
            self.seat(pair, problems);
        }
        for party in unlisted.filter_map(party_of) {
            self.count_of(party).members += 1;
        }

        let known = self.known.iter().map(|party| (RowParty::Known(party.id), &party.info.name, party.holds_a_quest));
        let new = self.new.iter().enumerate().map(|(index, name)| (RowParty::New(index), name, false));
        for (party, name, holds_a_quest) in new.chain(known) {
            let Some(&PartyCount { named_in, changed_in: Some(row), members }) = self.counts.get(&party) else {
                continue;
            };
            let result = check_idle(name, holds_a_quest)
                .map_err(|refusal| format!("cannot change. {}", refusal.detail))
                .and_then(|()| rules.party.check_size(members).map_err(|cause| format!("\"{name}\" {cause}")));
            if let Err(mut message) = result {
                if self.not_joined.contains(&normalize_case(name.as_str())) {
                    message = message.trim_end_matches('.').to_owned();
                    message +=
                        &format!(". Known hunters do not join it, as their parties are kept{}", progress::hint());
                }
                problems.push(Problem::in_cell(named_in.unwrap_or(row), "party", message));
            }
        }
    }

    /// The known parties whose members change, once they are checked.
    pub fn regrouped(&self) -> Vec<PartyId> {
        let changes =
            |id: &PartyId| self.counts.get(&RowParty::Known(*id)).is_some_and(|count_of| count_of.changed_in.is_some());
        self.known.iter().map(|party| party.id).filter(changes).collect()
    }

    pub fn new_names(&self) -> &[Name] {
        &self.new
    }

    fn seat(&mut self, &(line, before): &RowAndHunter, problems: &mut Problems) {
        let former = before.and_then(party_of);
        if former != line.party {
            for party in former.into_iter().chain(line.party) {
                self.count_of(party).changed_in.get_or_insert(line.row);
            }
        }
        let Some(party) = line.party else { return };
        self.count_of(party).members += 1;
        let (field, result) = match before {
            Some(member) if former == line.party => ("power", member.check_power(&line.profile.power)),
            Some(hunter) if hunter.status.pending => ("party", hunter.check_in_play()),
            _ => ("party", check_rank(&line.profile.name, line.profile.power.clone())),
        };
        if line.retired {
            let field = if before.is_some_and(|hunter| hunter.status.retired) { "party" } else { "retired" };
            let message = format!("is not possible. {} is retired, and can be in no party.", line.profile.name);
            problems.push(Problem::in_cell(line.row, field, message));
        } else if let Err(refusal) = result {
            problems.push(Problem::in_cell(line.row, field, format!("is not possible. {}", refusal.detail)));
        }
    }

    fn count_of(&mut self, party: RowParty) -> &mut PartyCount {
        self.counts.entry(party).or_default()
    }
}
