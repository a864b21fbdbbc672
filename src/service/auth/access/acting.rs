//! `Act-As-Hunter`: a request that is handled as another hunter's own, and whose events name both.

use super::{Caller, Db, Player, Result, forbidden, only_with};
use crate::{
    domain::{
        auth::permission::Permission,
        error::Code,
        people::hunter::{HunterKey, HunterStatus},
        quest::{eligibility::Candidate, payout::Payee},
        types::ids::UserId,
    },
    service::use_case::{UseCase, run_alone},
    store,
};

/// A request to act as a hunter who has not been looked up yet. It grants nothing until it is confirmed.
#[derive(Debug, Clone)]
pub struct Claim {
    sender: Caller,
    named: HunterKey,
}

/// A hunter, or an unconfirmed claim to act as one. A quest action loads its hunter anyway, so confirming it then saves
/// a round trip.
#[derive(Debug, Clone)]
pub enum ActingHunter {
    Own(Player),
    Acting(Claim),
}

fn may_not_act() -> super::Error {
    forbidden(&only_with(Permission::Act, "act as a hunter who is not their own character"))
}

impl Caller {
    /// `named` is called only if the caller might be allowed to act.
    pub fn claim(self, named: impl FnOnce() -> Result<HunterKey>) -> Result<Claim> {
        match (self.has(Permission::Act), self.signed_in_hunter()) {
            (true, _) => Ok(Claim { named: named()?, sender: self }),
            (false, Some(_)) => Ok(Claim { named: named().map_err(|_| may_not_act())?, sender: self }),
            (false, None) => Err(may_not_act()),
        }
    }

    /// Confirms `Act-As-Hunter` again, for a stream whose hunter may have changed.
    pub fn reconfirm_acting(&self, db: &mut Db) -> Result<Self> {
        let Some(hunter) = self.acting_as else { return Ok(self.clone()) };
        self.credentials.clone().with_rules(&self.rules).claim(|| Ok(HunterKey::Id(hunter)))?.confirm(db)
    }

    pub fn acts_as(&self) -> Option<UserId> {
        self.acting_as
    }
}

impl UseCase for Claim {
    type Loaded = Option<(UserId, HunterStatus)>;
    type Output = Caller;

    fn load_many(db: &mut Db, claims: &[&Self]) -> Result<Vec<Result<Self::Loaded>>> {
        let keys = Vec::from_iter(claims.iter().map(|claim| (claim.sender.guild, &claim.named)));
        Ok(store::people::status::find_many(db, &keys)?.into_iter().map(Ok).collect())
    }

    fn decide(&self, found: Self::Loaded) -> Result<Caller> {
        match found {
            Some((hunter, status)) => self.grant(hunter, status),
            None if self.sender.has(Permission::Act) => {
                self.sender.check_may_resolve(&self.named, None)?;
                Err(self.named.not_found().into())
            }
            None => Err(may_not_act()),
        }
    }
}

impl Claim {
    pub fn sender(&self) -> &Caller {
        &self.sender
    }

    pub fn named(&self) -> &HunterKey {
        &self.named
    }

    pub fn confirm(&self, db: &mut Db) -> Result<Caller> {
        run_alone(db, self)
    }

    /// Grants the hunter's own rights, and those of their permissions that the sender also has.
    fn grant(&self, hunter: UserId, status: HunterStatus) -> Result<Caller> {
        let HunterStatus { permissions, player, suspended, .. } = status;
        let is_own_character = player.is_some() && player == self.sender.signed_in_hunter();
        if !self.sender.has(Permission::Act) && !is_own_character {
            return Err(may_not_act());
        }
        self.sender.check_may_resolve(&self.named, Some((hunter, player)))?;
        if suspended {
            return Err(Code::Suspended.because("This hunter is suspended from the guild.").into());
        }
        let permissions = permissions.shared_with(self.sender.permissions);
        Ok(Caller { acting_as: Some(hunter), permissions, ..self.sender.clone() })
    }
}

impl ActingHunter {
    /// Who sent the request. For a claim, that is not the hunter.
    pub fn sender(&self) -> &Caller {
        match self {
            Self::Own(player) => player,
            Self::Acting(claim) => &claim.sender,
        }
    }

    pub fn named(&self) -> HunterKey {
        match self {
            Self::Own(player) => HunterKey::Id(player.hunter()),
            Self::Acting(claim) => claim.named.clone(),
        }
    }

    /// The signed-in user who acts for the hunter, whom events name as `via`.
    pub(in crate::service) fn other_sender(&self) -> Option<UserId> {
        match self {
            Self::Acting(claim) if claim.sender.api_key().is_none() => Some(claim.sender.signed_in_as),
            _ => None,
        }
    }

    pub fn confirm(&self, db: &mut Db) -> Result<Caller> {
        match self {
            Self::Own(player) => Ok(Caller::clone(player)),
            Self::Acting(claim) => claim.confirm(db),
        }
    }

    /// Confirms the claim against a hunter who was loaded by the key from `named`.
    pub(in crate::service) fn confirm_with(&self, candidate: &Candidate) -> Result<Caller> {
        self.found(candidate.id, candidate.player, candidate.suspended)
    }

    /// Confirms the claim against the quest's holders, with a query only if the hunter is not one of them.
    pub(in crate::service) fn confirm_among(&self, db: &mut Db, holders: &[Payee]) -> Result<Caller> {
        let named = self.named();
        let is_named = |holder: &&Payee| match &named {
            HunterKey::Id(id) => holder.id == *id,
            HunterKey::External(id) => holder.external_id.as_ref() == Some(id),
        };
        holders
            .iter()
            .find(is_named)
            .map_or_else(|| self.confirm(db), |holder| self.found(holder.id, holder.player, holder.suspended))
    }

    fn found(&self, hunter: UserId, player: Option<UserId>, suspended: bool) -> Result<Caller> {
        match self {
            Self::Own(player) => Ok(Caller::clone(player)),
            Self::Acting(claim) => claim.grant(hunter, HunterStatus { player, suspended, ..HunterStatus::default() }),
        }
    }
}
