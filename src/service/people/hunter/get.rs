//! Reading a hunter's profile.

use crate::{
    domain::people::hunter::{Hunter, HunterKey},
    service::{
        Db, Result,
        auth::access::{Caller, Claim, SelfOr, need::Read},
        use_case::{Scope, UseCase, load_by_scope},
    },
    store,
};

pub enum GetHunter {
    Allowed(SelfOr<Read>),
    /// The own profile of a hunter who is acted for. Reading it confirms the claim, which saves a query.
    Acting(Claim),
}

impl GetHunter {
    pub fn sender(&self) -> &Caller {
        match self {
            Self::Allowed(reader) => reader,
            Self::Acting(claim) => claim.sender(),
        }
    }

    fn named(&self) -> HunterKey {
        match self {
            Self::Allowed(reader) => HunterKey::Id(reader.hunter()),
            Self::Acting(claim) => claim.named().clone(),
        }
    }
}

impl UseCase for GetHunter {
    type Loaded = Option<Hunter>;
    type Output = Hunter;

    fn load_many(db: &mut Db, requests: &[&Self]) -> Result<Vec<Result<Option<Hunter>>>> {
        let load = |Scope { guild, rules }: Scope, requests: &[&Self]| {
            let keys = Vec::from_iter(requests.iter().map(|request| request.named()));
            Ok(store::people::hunter::find_many(db, guild, rules, &keys)?.into_iter().map(Ok).collect())
        };
        load_by_scope(requests, |request| request.sender().scope(), load)
    }

    fn decide(&self, found: Option<Hunter>) -> Result<Hunter> {
        if let Self::Acting(claim) = self {
            claim.decide(found.as_ref().map(|hunter| (hunter.id, hunter.status)))?;
        }
        Ok(found.ok_or_else(|| self.named().not_found())?)
    }
}
