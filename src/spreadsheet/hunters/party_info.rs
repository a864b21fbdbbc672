//! A party's own external id and metadata, which any of its members' rows may give.

use std::collections::{BTreeMap, HashMap};

use super::{KnownParty, Plan, RowParty};
use crate::{
    domain::{
        people::party::PartyInfo,
        types::text::{ExternalId, Metadata, Name},
    },
    spreadsheet::{Problem, Problems, Row, cells::entry::Entry, report::FieldChange},
};

const EXTERNAL_ID: &str = "party_external_id";
const METADATA: &str = "party_metadata";

pub struct PartyInfos<'k> {
    known: BTreeMap<RowParty, &'k PartyInfo>,
    said: BTreeMap<RowParty, Given>,
}

/// Each value with the first row that gives it.
#[derive(Default)]
struct Given {
    external_id: Option<(ExternalId, u32)>,
    metadata: Option<(Metadata, u32)>,
    /// The first row of a member who stays, and has no metadata in it.
    cleared_in: Option<u32>,
}

impl<'k> PartyInfos<'k> {
    pub fn new(known: &'k [KnownParty]) -> Self {
        Self { known: known.iter().map(|it| (RowParty::Known(it.id), &it.info)).collect(), said: BTreeMap::new() }
    }

    pub fn read(&mut self, row: &Row, party: Option<RowParty>, former: Option<RowParty>) {
        if !row.has_column(EXTERNAL_ID) && !row.has_column(METADATA) {
            return;
        }
        let stored = former.and_then(|former| self.known.get(&former));
        let stored_id = stored.and_then(|info| info.external_id.as_ref());
        let external_id = row.name(EXTERNAL_ID, stored_id);
        let metadata = row.metadata(METADATA);
        let is_cleared = metadata == Entry::Blank && party == former;
        // Someone who moves a hunter to another party in an export usually leaves the old party's cells in the row.
        let external_id = external_id.value().filter(|id| party == former || stored_id != Some(id));
        let metadata = metadata.value().filter(|it| party == former || stored.is_none_or(|old| old.metadata != *it));
        let Some(party) = party else {
            for field in external_id.map(|_| EXTERNAL_ID).into_iter().chain(metadata.map(|_| METADATA)) {
                row.reject(field, "is for a party, and this hunter is in none");
            }
            return;
        };
        let said = self.said.entry(party).or_default();
        agree(row, EXTERNAL_ID, &mut said.external_id, external_id);
        agree(row, METADATA, &mut said.metadata, metadata);
        said.cleared_in = said.cleared_in.or(is_cleared.then_some(row.number()));
    }

    /// Returns the rows that change a known party, with their changes.
    pub fn settle(mut self, new: &[Name], plan: &mut Plan, problems: &mut Problems) -> HashMap<u32, Vec<FieldChange>> {
        let blank = |name: &Name| PartyInfo { name: name.clone(), external_id: None, metadata: Metadata::default() };
        let known = self.known.iter().map(|(party, info)| (*party, (*info).clone()));
        let all = known.chain(new.iter().enumerate().map(|(index, name)| (RowParty::New(index), blank(name))));
        let mut rows = HashMap::<_, Vec<_>>::new();
        let mut owners = HashMap::new();
        for (party, mut info) in all {
            let Given { external_id, metadata, cleared_in } = self.said.remove(&party).unwrap_or_default();
            let external_id = external_id.filter(|(id, _)| info.external_id.as_ref() != Some(id));
            let metadata = metadata.or(cleared_in.map(|row| (Metadata::default(), row)));
            let metadata = metadata.filter(|(metadata, _)| *metadata != info.metadata);
            let id_row = external_id.as_ref().map(|(_, row)| *row);
            let is_changed = metadata.is_some();
            if let Some((id, row)) = external_id {
                rows.entry(row).or_default().push(FieldChange::new(EXTERNAL_ID, info.external_id.as_ref(), Some(&id)));
                info.external_id = Some(id);
            }
            if let Some((metadata, row)) = metadata {
                rows.entry(row).or_default().push(FieldChange::new(
                    METADATA,
                    info.metadata.as_json(),
                    metadata.as_json(),
                ));
                info.metadata = metadata;
            }
            if let Some(id) = &info.external_id
                && let Some((other, other_row)) = owners.insert(id.clone(), (info.name.clone(), id_row))
                && let Some((row, owner)) = id_row.map(|row| (row, &other)).or(other_row.map(|row| (row, &info.name)))
            {
                problems.push(Problem::in_cell(row, EXTERNAL_ID, format!("already belongs to {owner}")));
            }
            match party {
                RowParty::New(_) => plan.new_parties.push(info),
                RowParty::Known(id) if is_changed || id_row.is_some() => {
                    plan.changed_parties.push((id, info));
                    plan.affected_parties.push(id);
                }
                RowParty::Known(_) => {}
            }
        }
        rows
    }
}

fn agree<T: PartialEq>(row: &Row, field: &'static str, first: &mut Option<(T, u32)>, value: Option<T>) {
    match (&*first, value) {
        (Some((earlier, number)), Some(value)) if *earlier != value => {
            row.reject(
                field,
                format!("differs from row {number}, of the same party: write both the same, or clear one"),
            );
        }
        (None, Some(value)) => *first = Some((value, row.number())),
        _ => {}
    }
}
