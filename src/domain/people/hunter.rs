//! Hunters, their power and their rank.

use std::{collections::HashSet, ops::Deref};

use super::character::{FieldChanges, FieldValues};
use crate::domain::{
    auth::permission::Permissions,
    economy::money::Coppers,
    error::{Code, FieldError, Refusal},
    guild::rulebook::{PowerAndRenown, Rank, Renown, Rules},
    types::{
        ids::{PartyId, UserId},
        reference::{Kind, PREFIX, Reference},
        text::{ExternalId, Gender, LongText, Metadata, Name, Username},
        value::{Bounded, Change, within},
    },
};

pub type Age = Bounded<1, 10_000>;

/// A hunter's power, with the rank that it gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HunterPower {
    points: i64,
    rank: Rank,
}

impl HunterPower {
    pub fn new(points: i64, rules: &Rules) -> Result<Self, String> {
        within(points, rules.min_power(), rules.max_power).map(|points| Self::stored(points, rules))
    }

    pub fn stored(points: i64, rules: &Rules) -> Self {
        Self { points, rank: rules.rank_at(rules.rank_index_of_power(points)) }
    }

    /// The rules under which it was ranked: the guild's current ones.
    pub fn rules(&self) -> &Rules {
        &self.rank.edition
    }

    pub fn points(&self) -> i64 {
        self.points
    }

    pub fn rank(&self) -> &Rank {
        &self.rank
    }
}

/// Further ids that find a hunter, such as a device's beside a store account's.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct OtherExternalIds(Vec<ExternalId>);

impl OtherExternalIds {
    pub const MAX: usize = 10;

    pub fn new(ids: Vec<ExternalId>) -> Result<Self, String> {
        if ids.len() > Self::MAX {
            return Err(format!("must have at most {} ids", Self::MAX));
        }
        let mut seen = HashSet::new();
        match ids.iter().find(|id| !seen.insert(*id)) {
            Some(id) => Err(format!("has \"{id}\" twice")),
            None => Ok(Self(ids)),
        }
    }

    pub fn stored(ids: Vec<ExternalId>) -> Self {
        Self(ids)
    }
}

impl Deref for OtherExternalIds {
    type Target = [ExternalId];

    fn deref(&self) -> &[ExternalId] {
        &self.0
    }
}

/// A hunter's editable fields.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    pub username: Username,
    pub name: Name,
    pub power: HunterPower,
    pub renown: i64,
    pub gender: Option<Gender>,
    pub age: Option<Age>,
    pub external_id: Option<ExternalId>,
    pub other_external_ids: OtherExternalIds,
    pub metadata: Metadata,
    /// What the API calls their `profile`, with the values of removed fields.
    pub fields: FieldValues,
}

#[derive(Debug, Clone, Default)]
pub struct ProfileChanges {
    pub username: Change<Username>,
    pub name: Change<Name>,
    pub power: Change<HunterPower>,
    pub renown: Change<Renown>,
    pub gender: Change<Option<Gender>>,
    pub age: Change<Option<Age>>,
    pub external_id: Change<Option<ExternalId>>,
    pub other_external_ids: Change<OtherExternalIds>,
    pub metadata: Change<Metadata>,
    pub fields: FieldChanges,
}

impl Profile {
    /// A new hunter's profile. Either of power and renown may be derived from the other.
    pub fn new(
        username: Username,
        name: Name,
        power: Option<HunterPower>,
        renown: Option<Renown>,
        rules: &Rules,
    ) -> Result<Self, FieldError> {
        let PowerAndRenown { power, renown } =
            rules.power_and_renown(None, power.as_ref().map(HunterPower::points), renown.map(Renown::get))?;
        let power = HunterPower::stored(power, rules);
        Ok(Self {
            username,
            name,
            power,
            renown,
            gender: None,
            age: None,
            external_id: None,
            other_external_ids: OtherExternalIds::default(),
            metadata: Metadata::default(),
            fields: FieldValues::default(),
        })
    }

    /// The first and the others.
    pub fn external_ids(&self) -> impl Iterator<Item = &ExternalId> {
        self.external_id.iter().chain(self.other_external_ids.iter())
    }

    pub fn power_and_renown(&self) -> PowerAndRenown {
        PowerAndRenown { power: self.power.points(), renown: self.renown }
    }

    pub fn changed(&self, changes: &ProfileChanges) -> Result<Self, FieldError> {
        let rules = self.power.rules();
        let power = changes.power.value().map(|it| it.points());
        let renown = changes.renown.value().map(|it| it.get());
        let PowerAndRenown { power, renown } = rules.power_and_renown(Some(self.power_and_renown()), power, renown)?;
        let mut profile = Self { power: HunterPower::stored(power, rules), renown, ..self.clone() };
        changes.username.apply(&mut profile.username);
        changes.name.apply(&mut profile.name);

        changes.gender.apply(&mut profile.gender);
        changes.age.apply(&mut profile.age);
        changes.external_id.apply(&mut profile.external_id);
        changes.other_external_ids.apply(&mut profile.other_external_ids);
        changes.metadata.apply(&mut profile.metadata);
        profile.fields = self.fields.changed(&changes.fields, rules)?;
        Ok(profile)
    }
}

#[derive(Debug, Clone)]
pub struct Hunter {
    pub id: UserId,
    pub profile: Profile,
    pub money: Coppers,
    pub party: Option<Membership>,
    pub status: HunterStatus,
    /// Why a pending character was sent back, until their player has edited them.
    pub note: Option<LongText>,
}

/// A hunter's permissions and account state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct HunterStatus {
    pub permissions: Permissions,
    /// The player who owns this character, if it is one.
    pub player: Option<UserId>,
    pub retired: bool,
    /// Also true for a suspended player's character.
    pub suspended: bool,
    /// A character who is not approved yet.
    pub pending: bool,
    pub has_password: bool,
}

/// How a request identifies a hunter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HunterKey {
    Id(UserId),
    External(ExternalId),
}

impl HunterKey {
    /// Returns the id or the external id, with `None` for the other.
    pub fn either(&self) -> (Option<UserId>, Option<ExternalId>) {
        match self {
            Self::Id(id) => (Some(*id), None),
            Self::External(id) => (None, Some(id.clone())),
        }
    }

    pub fn not_found(&self) -> Refusal {
        match self {
            Self::Id(id) => Code::NotFound.because(format!("There is no hunter {id}.")),
            Self::External(id) => Reference { kind: Kind::Hunter, id: id.clone() }.not_found(),
        }
    }
}

impl std::fmt::Display for HunterKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::External(id) => write!(f, "{PREFIX}{id}"),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Membership {
    pub id: PartyId,
    pub name: Name,
}

pub fn not_approved(name: &Name) -> Refusal {
    Code::Pending.because(format!("{name} must be approved by an officer first."))
}

impl Hunter {
    /// Refuses a power below the minimum for party members, if the hunter is in a party.
    pub fn check_power(&self, power: &HunterPower) -> Result<(), Refusal> {
        let rules = power.rules();
        match &self.party {
            Some(party) if power.points() < rules.min_member_power() => Err(Code::HunterInParty.because(format!(
                "{} is in {}, whose members need at least {}. Take them out of the party first.",
                self.profile.name,
                party.name,
                rules.power_text(rules.min_member_power())
            ))),
            _ => Ok(()),
        }
    }

    pub fn check_may_be_in_party(&self) -> Result<(), Refusal> {
        let retired = || Code::Retired.because(format!("{} is retired, and can be in no party.", self.profile.name));
        if self.status.retired { Err(retired()) } else { self.check_in_play() }
    }

    /// Their player's id, which is their own unless they are a character.
    pub fn player(&self) -> UserId {
        self.status.player.unwrap_or(self.id)
    }

    pub fn check_in_play(&self) -> Result<(), Refusal> {
        match self.status {
            HunterStatus { retired: true, .. } => {
                Err(Code::Retired.because(format!("{} is retired.", self.profile.name)))
            }
            HunterStatus { pending: true, .. } => Err(not_approved(&self.profile.name)),
            _ => Ok(()),
        }
    }

    pub fn check_pending(&self) -> Result<(), Refusal> {
        let detail = || format!("{} is not waiting for approval.", self.profile.name);
        if self.status.pending && !self.status.retired { Ok(()) } else { Err(Code::NotPending.because(detail())) }
    }

    pub fn check_not_suspended(&self) -> Result<(), Refusal> {
        let suspended = || Code::Suspended.because(format!("{} is suspended from the guild.", self.profile.name));
        if self.status.suspended { Err(suspended()) } else { Ok(()) }
    }

    /// Checks that the hunter can be deleted or retired.
    pub fn check_removable(&self, holds_a_quest: bool) -> Result<(), Refusal> {
        let name = &self.profile.name;
        if let Some(party) = &self.party {
            let detail = format!("{name} is in {}. Take them out of the party, or delete it, first.", party.name);
            return Err(Code::HunterInParty.because(detail));
        }
        if holds_a_quest {
            return Err(
                Code::HunterOnQuest.because(format!("{name} holds a quest. It must first be settled or released."))
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::guild::rulebook::{CLASSIC, tests::classic_ranks};

    #[test]
    fn rank_follows_power_on_both_sides_of_each_boundary() {
        let [c, b, a, s] = classic_ranks();
        let table =
            [(21, c.clone()), (40, c), (41, b.clone()), (60, b), (61, a.clone()), (80, a), (81, s.clone()), (100, s)];
        for (power, rank) in table {
            assert_eq!(HunterPower::new(power, &CLASSIC).unwrap().rank(), &rank, "power {power}");
        }
        for power in [20, 101] {
            assert_eq!(HunterPower::new(power, &CLASSIC).unwrap_err(), "must be from 21 to 100");
        }
    }
}
