//! Hunters, their power and their rank.

use super::{
    ids::{PartyId, UserId},
    money::Coppers,
    refusal::{Code, Refusal},
    rulebook::{Rank, Rulebook},
    text::{ExternalId, Gender, Metadata, Name, Username},
    value::{Bounded, Change, within, word_enum},
};

pub type Age = Bounded<1, 10_000>;

/// A power that has a rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HunterPower {
    points: i64,
    rank: Rank,
}

impl HunterPower {
    pub fn new(points: i64, rules: &Rulebook) -> Result<Self, String> {
        let bands = &rules.hunter_power;
        within(points, bands.c.min, bands.s.max)?;
        Ok(Self { points, rank: bands.best_where(|band| points >= band.min).unwrap_or(Rank::C) })
    }

    pub fn stored(points: i64, rank: Rank) -> Self {
        Self { points, rank }
    }

    pub fn points(self) -> i64 {
        self.points
    }

    pub fn rank(self) -> Rank {
        self.rank
    }
}

/// What the Guild Master says of a hunter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    pub username: Username,
    pub name: Name,
    pub power: HunterPower,
    pub gender: Option<Gender>,
    pub age: Option<Age>,
    pub external_id: Option<ExternalId>,
    pub metadata: Metadata,
}

#[derive(Debug, Clone, Default)]
pub struct ProfileChanges {
    pub username: Change<Username>,
    pub name: Change<Name>,
    pub power: Change<HunterPower>,
    pub gender: Change<Option<Gender>>,
    pub age: Change<Option<Age>>,
    pub external_id: Change<Option<ExternalId>>,
    pub metadata: Change<Metadata>,
}

impl Profile {
    pub fn changed(&self, changes: &ProfileChanges) -> Self {
        let mut profile = self.clone();
        changes.username.apply(&mut profile.username);
        changes.name.apply(&mut profile.name);
        changes.power.apply(&mut profile.power);
        changes.gender.apply(&mut profile.gender);
        changes.age.apply(&mut profile.age);
        changes.external_id.apply(&mut profile.external_id);
        changes.metadata.apply(&mut profile.metadata);
        profile
    }
}

#[derive(Debug, Clone)]
pub struct Hunter {
    pub id: UserId,
    pub profile: Profile,
    pub money: Coppers,
    pub party: Option<Membership>,
}

#[derive(Debug, Clone)]
pub struct Membership {
    pub id: PartyId,
    pub name: Name,
}

impl Hunter {
    /// A member's power cannot be lowered under the rank that a party asks for.
    pub fn may_have(&self, power: HunterPower, rules: &Rulebook) -> Result<(), Refusal> {
        match &self.party {
            Some(party) if !rules.party.admits(power) => Err(Code::HunterInParty.because(format!(
                "{} is in {}, whose members need at least {} power. Take them out of the party first.",
                self.profile.name,
                party.name,
                rules.hunter_power.of(rules.party.min_member_rank).min
            ))),
            _ => Ok(()),
        }
    }

    pub fn may_be_deleted(&self, on_solo_quest: bool) -> Result<(), Refusal> {
        let name = &self.profile.name;
        if let Some(party) = &self.party {
            let detail = format!("{name} is in {}. Take them out of the party, or delete it, first.", party.name);
            return Err(Code::HunterInParty.because(detail));
        }
        if on_solo_quest {
            return Err(Code::HunterOnQuest.because(format!("{name} holds a quest. Finish or abandon it first.")));
        }
        Ok(())
    }
}

word_enum! {
    /// What the leaderboard is ordered by.
    LeaderboardOrder { Earnings = "earnings", Quests = "quests" }
}

/// A hunter's line on the leaderboard.
#[derive(Debug, Clone)]
pub struct Standing {
    pub id: UserId,
    pub name: Name,
    pub rank: Rank,
    pub earned: Coppers,
    pub quests_completed: i64,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::rulebook::{Rank::*, STANDARD};

    #[test]
    fn rank_follows_power_on_both_sides_of_each_boundary() {
        let table = [(21, C), (40, C), (41, B), (60, B), (61, A), (80, A), (81, S), (100, S)];
        for (power, rank) in table {
            assert_eq!(HunterPower::new(power, &STANDARD).unwrap().rank(), rank, "power {power}");
        }
        for power in [20, 101] {
            assert_eq!(HunterPower::new(power, &STANDARD).unwrap_err(), "must be from 21 to 100");
        }
    }
}
