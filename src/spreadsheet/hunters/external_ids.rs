//! Hunters' external ids in a roster. The first and the others are unique together.

use std::collections::{HashMap, HashSet};

use super::RowAndHunter;
use crate::{
    domain::{
        people::hunter::{Hunter, OtherExternalIds, Profile},
        types::{
            ids::UserId,
            text::{ExternalId, Text},
        },
    },
    spreadsheet::{Problem, Problems, Row, cells::list},
};

const OTHERS: &str = "other_external_ids";

pub fn cell(profile: &Profile) -> String {
    list::write(profile.other_external_ids.iter().map(|id| (id.as_str(), 1)))
}

/// `None` for a blank cell, which keeps them.
pub(super) fn others(row: &Row) -> Option<OtherExternalIds> {
    let parse = |text: &str| {
        let ids = list::names(text)?.iter().map(|id| ExternalId::parse(id)).collect::<Result<_, _>>()?;
        OtherExternalIds::new(ids)
    };
    row.parsed(OTHERS, parse).value().filter(|ids| !ids.is_empty())
}

pub(super) fn mentioned(row: &Row) -> Vec<String> {
    row.quietly(others).unwrap_or_default().iter().map(ToString::to_string).collect()
}

fn has(profile: &Profile, id: &ExternalId) -> bool {
    profile.external_ids().any(|own| own == id)
}

/// The hunters who lose an id that another row takes.
pub(super) fn giving_up(pairs: &[RowAndHunter]) -> Vec<UserId> {
    let wanted: HashSet<_> = pairs.iter().flat_map(|(line, _)| line.profile.external_ids()).collect();
    let giving_up = |&(line, before): &RowAndHunter| {
        let loses = before?.profile.external_ids().any(|old| !has(&line.profile, old) && wanted.contains(old));
        line.hunter.known().filter(|_| loses)
    };
    pairs.iter().filter_map(giving_up).collect()
}

/// An id that two hunters would have is the fault of the row that newly claims it.
pub(super) fn check<'a>(
    pairs: &[RowAndHunter<'a>],
    unlisted: impl Iterator<Item = &'a Hunter>,
    problems: &mut Problems,
) {
    let mut owners = HashMap::new();
    for Hunter { profile, .. } in unlisted {
        owners.extend(profile.external_ids().map(|id| (id, &profile.username)));
    }
    for &(line, before) in pairs {
        let kept = line.profile.external_ids().filter(|id| before.is_some_and(|hunter| has(&hunter.profile, id)));
        owners.extend(kept.map(|id| (id, &line.profile.username)));
    }
    for &(line, _) in pairs {
        for id in line.profile.external_ids() {
            let owner = *owners.entry(id).or_insert(&line.profile.username);
            if *owner == line.profile.username {
                continue;
            }
            problems.push(if line.profile.external_id.as_ref() == Some(id) {
                Problem::in_cell(line.row, "external_id", format!("already belongs to {owner}"))
            } else {
                Problem::in_cell(line.row, OTHERS, format!("has \"{id}\", which already belongs to {owner}"))
            });
        }
    }
}
