//! Looking up the external ids that a request names.

use std::collections::{HashMap, HashSet};

use super::{
    Db, Result,
    auth::access::{Caller, find_named},
    use_case::{Scope, UseCase, load_by_scope},
};
use crate::{
    domain::{
        people::hunter::HunterKey,
        types::reference::{Kind, Reference},
    },
    store,
};

/// Each reference's id, or `None` if it names nothing.
pub type Found = HashMap<Reference, Option<i64>>;

pub struct LookUp {
    pub caller: Caller,
    pub references: HashSet<Reference>,
}

impl UseCase for LookUp {
    type Loaded = Found;
    type Output = Found;

    fn load_many(db: &mut Db, requests: &[&Self]) -> Result<Vec<Result<Found>>> {
        load_by_scope(requests, |it| it.caller.scope(), |scope, requests| Self::load(db, scope, requests))
    }

    fn decide(&self, found: Found) -> Result<Found> {
        Ok(found)
    }
}

impl LookUp {
    fn load(db: &mut Db, scope: Scope, requests: &[&Self]) -> Result<Vec<Result<Found>>> {
        let all: HashSet<&Reference> = requests.iter().flat_map(|request| &request.references).collect();
        let mut ids = HashMap::new();
        for kind in all.iter().map(|reference| reference.kind).collect::<HashSet<_>>() {
            let wanted = Vec::from_iter(all.iter().copied().filter(|reference| reference.kind == kind));
            let external_ids = Vec::from_iter(wanted.iter().map(|reference| &reference.id));
            ids.extend(wanted.into_iter().zip(store::reference::find_many(db, scope.guild, kind, &external_ids)?));
        }
        let found = |request: &&Self| {
            request.check_hunters(db)?;
            Ok(request.references.iter().map(|it| (it.clone(), ids.get(it).copied().flatten())).collect())
        };
        Ok(requests.iter().map(found).collect())
    }

    /// A player may name only themselves and their characters. Any other id is refused, whether or not it exists.
    fn check_hunters(&self, db: &mut Db) -> Result<()> {
        if self.caller.may_name_anyone() {
            return Ok(());
        }
        let mut hunters = self.references.iter().filter(|reference| reference.kind == Kind::Hunter);
        hunters.try_for_each(|hunter| find_named(db, &self.caller, &HunterKey::External(hunter.id.clone())).map(drop))
    }
}
