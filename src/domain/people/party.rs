//! Parties: who may be a member, and their combined rank.

use super::hunter::{Hunter, HunterPower};
use crate::domain::{
    error::{Code, Refusal},
    guild::rulebook::{PartyRules, Rank, Rules},
    quest::eligibility::TeamStrength,
    types::{
        ids::{PartyId, UserId},
        text::{ExternalId, Metadata, Name},
        value::Change,
    },
};

#[derive(Debug, Clone)]
pub struct Party {
    pub id: PartyId,
    pub info: PartyInfo,
    /// Sorted by id.
    pub members: Vec<Member>,
    pub rules: Rules,
}

/// A party's editable fields, apart from its members.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PartyInfo {
    pub name: Name,
    pub external_id: Option<ExternalId>,
    pub metadata: Metadata,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    pub id: UserId,
    pub name: Name,
    pub power: HunterPower,
    pub external_id: Option<ExternalId>,
}

#[derive(Debug, Clone)]
pub struct PartyChanges {
    pub name: Change<Name>,
    pub member_ids: Change<MemberIds>,
    pub external_id: Change<Option<ExternalId>>,
    pub metadata: Change<Metadata>,
}

/// A valid number of distinct hunters, sorted by id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemberIds(Vec<UserId>);

impl MemberIds {
    pub fn new(mut ids: Vec<UserId>, rules: &Rules) -> Result<Self, String> {
        rules.party.check_size(ids.len())?;
        ids.sort_unstable();
        match ids.array_windows().find(|[one, next]| one == next) {
            Some([repeated, _]) => Err(format!("names hunter {repeated} twice")),
            None => Ok(Self(ids)),
        }
    }

    pub fn ids(&self) -> &[UserId] {
        &self.0
    }
}

impl PartyRules {
    pub fn check_size(&self, members: usize) -> Result<(), String> {
        if i64::try_from(members).is_ok_and(|members| (self.min_members..=self.max_members).contains(&members)) {
            return Ok(());
        }
        Err(format!("must have {} to {} hunters, not {members}", self.min_members, self.max_members))
    }
}

pub fn check_rank(name: &Name, power: HunterPower) -> Result<(), Refusal> {
    let rules = power.rules();
    if power.points() >= rules.min_member_power() {
        return Ok(());
    }
    Err(Code::HunterRankTooLow.because(format!(
        "{name} is {} with {}; a party's members must be {} or above.",
        power.rank().title(),
        rules.power_text(power.points()),
        HunterPower::stored(rules.min_member_power(), rules).rank().title()
    )))
}

/// Checks that these hunters may be the party's members. `party` is `None` for a new party.
pub fn check_recruits(hunters: &[Hunter], party: Option<PartyId>) -> Result<(), Refusal> {
    hunters.iter().try_for_each(Hunter::check_may_be_in_party)?;
    hunters.iter().filter(|hunter| hunter.party.is_none()).try_for_each(Hunter::check_not_suspended)?;
    hunters.iter().try_for_each(|hunter| check_rank(&hunter.profile.name, hunter.profile.power.clone()))?;
    hunters.iter().try_for_each(|hunter| match &hunter.party {
        Some(other) if Some(other.id) != party => Err(Code::HunterInParty.because(format!(
            "{} is already in {}, and a hunter belongs to one party at most.",
            hunter.profile.name, other.name
        ))),
        _ => Ok(()),
    })
}

/// While a party holds a quest, its members cannot change and it cannot be deleted.
pub fn check_idle(name: &Name, holds_a_quest: bool) -> Result<(), Refusal> {
    if holds_a_quest {
        let detail = format!(
            "{name} holds a quest, so its members must stay. Its quests must first be finished, given up or released."
        );
        return Err(Code::PartyOnQuest.because(detail));
    }
    Ok(())
}

impl Party {
    pub fn team(&self) -> TeamStrength {
        TeamStrength::of(self.members.iter().map(|member| member.power.points()))
    }

    /// The highest quest rank whose `min_power` and `min_power_each` the party meets, or else the lowest.
    pub fn rank(&self) -> Rank {
        let team = self.team();
        self.rules.rank_at(self.rules.highest(|rank| team.is_strong_enough(rank)).unwrap_or(0))
    }

    pub fn check_room(&self) -> Result<(), Refusal> {
        let most = self.rules.party.max_members;
        let full =
            || Code::PartyFull.because(format!("{} is full: a party has {most} members at most.", self.info.name));
        if self.team().hunters < most { Ok(()) } else { Err(full()) }
    }

    pub fn member_ids(&self) -> Vec<UserId> {
        self.members.iter().map(|member| member.id).collect()
    }
}

impl From<&Hunter> for Member {
    fn from(hunter: &Hunter) -> Self {
        let profile = &hunter.profile;
        Self {
            id: hunter.id,
            name: profile.name.clone(),
            power: profile.power.clone(),
            external_id: profile.external_id.clone(),
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::domain::guild::rulebook::{CLASSIC, tests::classic_ranks};

    pub fn members(powers: &[i64], rules: &Rules) -> Vec<Member> {
        let member = |(id, &power)| Member {
            id: UserId(id),
            name: Name::stored(&format!("Hunter {id}")),
            power: HunterPower::stored(power, rules),
            external_id: None,
        };
        (1..).zip(powers).map(member).collect()
    }

    #[test]
    fn a_party_ranks_by_power_but_may_be_too_many_for_its_rank() {
        let [_, b, a, s] = &classic_ranks();
        let table: [(&[i64], &Rank, &[&Rank]); 9] = [
            (&[41, 41], b, &[b]),
            (&[99, 100], b, &[b]),
            (&[100, 100], a, &[a, b]),
            (&[66, 66, 67], b, &[]),
            (&[66, 67, 67], a, &[a]),
            (&[99, 100, 100], a, &[a]),
            (&[100, 100, 100], s, &[s, a]),
            (&[74, 75, 75, 75], a, &[]),
            (&[60, 60, 60, 60, 60], s, &[s]),
        ];
        for (powers, rank, eligible) in table {
            let info = PartyInfo { name: Name::stored("Wolves"), external_id: None, metadata: Metadata::default() };
            let party = Party { id: PartyId(1), info, members: members(powers, &CLASSIC), rules: CLASSIC.clone() };
            assert_eq!(&party.rank(), rank, "{powers:?}");
            assert_eq!(Vec::from_iter(&party.team().eligible_ranks(&CLASSIC)), eligible, "{powers:?}");
        }
    }

    #[test]
    fn a_roster_has_two_to_five_different_hunters() {
        let members = |ids: &[i64]| MemberIds::new(ids.iter().copied().map(UserId).collect(), &CLASSIC);
        assert!(members(&[1]).is_err());
        assert!(members(&[1, 2]).is_ok());
        assert!(members(&[1, 2, 3, 4, 5]).is_ok());
        assert!(members(&[1, 2, 3, 4, 5, 6]).is_err());
        assert_eq!(members(&[3, 1, 3]).unwrap_err(), "names hunter 3 twice");
    }
}
