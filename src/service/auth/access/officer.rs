//! Checks that depend on a request's content: extra permissions, conflicts of interest, and other officers' accounts.

use std::sync::atomic::Ordering::Relaxed;

use super::{Caller, Db, Result, forbidden, unauthorized};
use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        error::Code,
        people::hunter::{Hunter, HunterKey},
        quest::payout::Settlement,
        types::{ids::UserId, text::Name},
    },
    store::{self, people::status::Issuers},
};

/// The bit in `relied_on` for "the Guild Master in person". It is stored, so it is far from the bits of future
/// permissions.
const IN_PERSON: i64 = 1 << 62;

impl Caller {
    /// `action` completes the message "Only ... may".
    pub(in crate::service) fn require(&self, permission: Permission, action: &str) -> Result<()> {
        self.relied_on.fetch_or(permission.bit(), Relaxed);
        if self.has(permission) { Ok(()) } else { Err(self.lacks(permission, action)) }
    }

    /// Like `has`, for a permission that adds data to the response. An idempotent replay will then require it.
    pub(in crate::service) fn uses(&self, permission: Permission) -> bool {
        self.has(permission) && self.require(permission, "see this").is_ok()
    }

    /// Without `read`, a step's response has only the caller's own bonuses and automatic runs.
    pub(in crate::service) fn hide_others_pay(&self, settlement: &mut Settlement) {
        let is_shown = |hunter| self.own_hunter() == Some(hunter) || self.uses(Permission::Read);
        settlement.awards.retain(|award| !award.is_streak_bonus() || is_shown(award.hunter));
        settlement.automatic.retain(|run| run.payouts.iter().all(|payout| is_shown(payout.hunter)));
    }

    /// Whether the caller may look up any hunter by external id.
    pub(in crate::service) fn may_name_anyone(&self) -> bool {
        self.is_api_key() || self.granted.allows(Permission::Read)
    }

    /// Checks that the caller may look up a hunter by external id. `found` is that hunter and their player. The refusal
    /// does not reveal whether the hunter exists.
    pub(super) fn check_may_resolve(&self, named: &HunterKey, found: Option<(UserId, Option<UserId>)>) -> Result<()> {
        let is_own = found.is_some_and(|(id, player)| self.officers().any(|own| own == id || Some(own) == player));
        if matches!(named, HunterKey::Id(_)) || is_own || self.may_name_anyone() {
            return Ok(());
        }
        Err(forbidden(
            "Naming another hunter by their external_id needs an API key or the permission \"read\". Use their id.",
        ))
    }

    pub(in crate::service) fn require_master_in_person(&self, action: &str) -> Result<()> {
        self.relied_on.fetch_or(IN_PERSON, Relaxed);
        if self.is_master_in_person() {
            Ok(())
        } else {
            Err(forbidden(&format!("Only the Guild Master in person may {action}.")))
        }
    }

    pub(in crate::service) fn relied_on(&self) -> i64 {
        self.relied_on.load(Relaxed)
    }

    pub(in crate::service) fn may_replay(&self, relied_on: i64) -> Result<()> {
        if relied_on & IN_PERSON != 0 {
            self.require_master_in_person("do this")?;
        }
        Permissions(relied_on).given().try_for_each(|permission| self.require(permission, "do this"))
    }

    /// Requires every permission that the other hunter has, which prevents privilege escalation through their account.
    /// `action` goes between "may" and the name in the message.
    pub(in crate::service) fn require_all_of(&self, theirs: Permissions, action: &str, name: &Name) -> Result<()> {
        theirs.given().try_for_each(|permission| self.require(permission, &format!("{action} {name}, who has it")))
    }

    /// The hunters responsible for this request: its sender, and the one whom it acts as.
    pub(in crate::service) fn officers(&self) -> impl Iterator<Item = UserId> {
        self.signed_in_hunter().into_iter().chain(self.acting_as)
    }

    pub(super) fn is_behind(&self, hunter: Option<UserId>, player: Option<UserId>) -> bool {
        self.officers().any(|officer| [hunter, player].contains(&Some(officer)))
    }

    /// Whether the caller is this hunter or their player.
    pub(in crate::service) fn plays(&self, hunter: &Hunter) -> bool {
        self.is_behind(Some(hunter.id), hunter.status.player)
    }

    /// Refuses an officer who would review or pay themselves, or one of their characters.
    pub(in crate::service) fn check_impartial(&self, hunter: Option<UserId>, player: Option<UserId>) -> Result<()> {
        if self.is_behind(hunter, player) {
            let detail = "An officer does not judge or pay themselves or their own characters. Ask another officer.";
            return Err(Code::OwnAffair.because(detail).into());
        }
        Ok(())
    }

    pub(in crate::service) fn check_impartial_to(&self, db: &mut Db, hunter: UserId) -> Result<()> {
        if self.officers().next().is_none() {
            return Ok(());
        }
        let found = store::people::status::find(db, self.guild, &HunterKey::Id(hunter))?;
        self.check_impartial(Some(hunter), found.and_then(|(_, status)| status.player))
    }

    /// Call it before issuing a sign-in, invitation or webhook. A token's permissions may be two seconds out of date,
    /// so this reads them again and locks them until the transaction ends. Returns the issuers, and the caller with the
    /// permissions that all of them still have.
    pub(in crate::service) fn lock_issuers(&self, db: &mut Db, needed: Permission) -> Result<(Issuers, Self)> {
        if let Some(key) = self.api_key()
            && !store::auth::api_key::hold(db, self.guild, key)?
        {
            return Err(unauthorized("This API key has been deleted.").into());
        }
        let issuers = Issuers { key: self.api_key(), officers: self.officers().collect() };
        let mut held = self.clone();
        for &officer in &issuers.officers {
            held.permissions =
                held.permissions.shared_with(store::people::status::lock_permissions(db, self.guild, officer)?);
        }
        held.require(needed, "do this")?;
        Ok((issuers, held))
    }
}
