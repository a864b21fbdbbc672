//! What a session pays its host. It is an earned award of the settlement, and the only one to a hunter who did not play.

use super::{Quest, payout::Settlement};
use crate::domain::{
    change_set::ChangeSet,
    economy::{
        award::GivenAward,
        transfers::{Award, Holdings, TransferBuilder},
    },
    error::{FieldError, Refusal},
    guild::rulebook::HostReward,
    types::ids::{AwardId, UserId},
};

/// A host's award, with what it takes to give it.
pub struct HostPayment {
    pub award: Award,
    pub id: AwardId,
    pub host: Holdings,
}

impl HostPayment {
    /// Adds it to the changes that complete the session. It adds nothing if the session only awaits review.
    pub fn add_to(
        mut self,
        (changes, mut settlement): (ChangeSet, Settlement),
    ) -> Result<(ChangeSet, Settlement), Refusal> {
        if settlement.quest.lifecycle.completed_at.is_none() {
            return Ok((changes, settlement));
        }
        let mut builder = TransferBuilder::new(&settlement.quest.rules, settlement.quest.items.clone());
        builder.change_set = changes;
        settlement.awards.push(builder.award(
            &mut self.host,
            &self.award,
            self.id,
            &settlement.quest.occasion_of_awards(),
        )?);
        Ok((builder.change_set, settlement))
    }
}

impl Quest {
    /// Its host, unless that is the Guild Master, who has no purse, or one of its participants, who has a share.
    pub fn paid_host(&self) -> Option<UserId> {
        let is_master = self.host.as_ref().is_some_and(|host| host.username.is_none());
        self.options().host_id.filter(|id| !is_master && !self.participant_ids().contains(id))
    }

    /// What its host is due: what an officer ruled, or else `by_default`. `None` if that is nothing.
    pub fn host_award(
        &self,
        ruled: Option<HostReward>,
        by_default: Option<HostReward>,
    ) -> Result<Option<Award>, FieldError> {
        let is_something = |reward: &HostReward| *reward != HostReward::NOTHING;
        let Some(hunter) = self.paid_host() else {
            let fault = FieldError::new("host_reward", "needs a host who is a hunter, and who did not play");
            return ruled.filter(is_something).map_or(Ok(None), |_| Err(fault));
        };
        Ok(ruled.or(by_default).filter(is_something).map(|reward| Award {
            hunter,
            amount: reward.amount_coppers.into(),
            renown: reward.renown.get(),
            loot: Vec::new(),
        }))
    }
}

impl Settlement {
    pub fn host_award(&self) -> Option<&GivenAward> {
        self.awards.iter().find(|award| self.payout_of(award.hunter).is_none())
    }

    pub fn personal_awards(&self) -> impl Iterator<Item = &GivenAward> {
        self.awards.iter().filter(|award| self.payout_of(award.hunter).is_some() && !award.is_streak_bonus())
    }

    /// What the host is due once the quest is amended to `amended`. An amount stays, even under a new rulebook or for
    /// another host. Only where there was nobody to pay does the rulebook decide.
    pub fn host_award_after(&self, amended: &Quest, ruled: Option<HostReward>) -> Result<Option<Award>, FieldError> {
        let as_paid = self.host_award().and_then(|award| HostReward::new(award.amount.0, award.renown));
        amended.host_award(ruled, if self.quest.paid_host().is_some() { as_paid } else { amended.rules.host_reward })
    }
}
