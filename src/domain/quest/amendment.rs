//! Correcting a completed quest: the difference between its settlement and the one that it should have had.

use std::collections::BTreeSet;

use super::{
    Quest,
    experience::{LaterGains, PastGain},
    lifecycle::Ruling,
    payout::{Payee, Settlement},
    state::{Participant, QuestState, TakenBy, TakerKind},
};
use crate::domain::{
    change_set::{ChangeSet, EarnedAward, HeroExperience, Payout},
    economy::{
        amounts::{Amounts, Asset, Owner},
        award::{GivenAward, Occasion},
        item::Catalog,
        money::Coppers,
        transfers::{Award, correction::Correction},
    },
    error::{Code, FieldError, Refusal},
    event::{AmendmentEvent, Event, EventHunter, EventPayout, ExternalIds, QuestEvent},
    types::ids::{AwardId, UserId},
};

/// What an officer changes. `None` leaves a part as it is.
#[derive(Debug, Clone, Default)]
pub struct Amendment {
    pub ruling: Ruling,
    pub hunters: Option<Vec<UserId>>,
    /// All the personal awards.
    pub awards: Option<Vec<Award>>,
    pub host: Option<UserId>,
    /// A streak bonus to take back.
    pub undone_bonus: Option<AwardId>,
    pub forgive_shortfall: bool,
}

impl Quest {
    pub fn check_completed(&self) -> Result<(), Refusal> {
        match self.lifecycle.state {
            QuestState::Completed => Ok(()),
            state => {
                Err(Code::QuestNotCompleted.because(format!("This quest is {state}, so it has paid nothing yet.")))
            }
        }
    }

    pub fn participant_ids(&self) -> Vec<UserId> {
        self.lifecycle.hunters.iter().map(|participant| participant.id).collect()
    }

    /// What the personal awards of a completed quest share.
    pub fn occasion_of_awards(&self) -> Occasion {
        let as_of = self.lifecycle.completed_at.unwrap_or_default();
        let reason = self.definition.title.to_string();
        Occasion { reason, earned: true, as_of, quest: Some(self.id), created_at: as_of, streak: None }
    }

    /// The completed quest as it would be, had it been settled with this ruling and these participants.
    pub fn amended(&self, ruling: &Ruling, mut hunters: Vec<Participant>) -> Result<Self, FieldError> {
        let mut quest = self.clone();
        quest.set_pay(ruling)?;
        quest.lifecycle.result = ruling.result.clone().or(quest.lifecycle.result);
        hunters.sort_by_key(|participant| participant.id);
        if hunters != self.lifecycle.hunters {
            quest.lifecycle.taken_by = Some(match (&self.lifecycle.taken_by, hunters.as_slice()) {
                (Some(party), _) if party.kind == TakerKind::Party => party.clone(),
                (_, [Participant { id, name }]) if !self.has_seats() => {
                    TakenBy { kind: TakerKind::Hunter, id: id.0, name: name.clone() }
                }
                _ => TakenBy::company(self.id, &hunters),
            });
            quest.lifecycle.hunters = hunters;
        }
        Ok(quest)
    }
}

impl Settlement {
    pub fn payout_of(&self, hunter: UserId) -> Option<&Payout> {
        self.payouts.iter().find(|payout| payout.hunter == hunter)
    }

    fn award_of(&self, hunter: UserId) -> Option<&GivenAward> {
        self.awards.iter().find(|award| award.hunter == hunter)
    }

    pub fn has_award(&self, id: AwardId) -> bool {
        self.awards.iter().any(|award| award.id == id)
    }

    /// The record of a personal award that an amendment names. One that is unchanged keeps its record.
    pub fn record_award(&self, award: &Award, id: AwardId, occasion: &Occasion, catalog: &Catalog) -> GivenAward {
        let loot = award.loot.iter().map(|stack| catalog.lot(*stack));
        let Award { hunter, amount, renown, .. } = *award;
        let occasion = occasion.clone();
        let given = GivenAward { id, hunter, amount, renown, loot: loot.collect(), occasion, undone_at: None };
        let is_same = |earlier: &&GivenAward| !earlier.is_streak_bonus() && earlier.amounts() == given.amounts();
        self.awards.iter().filter(|earlier| earlier.hunter == hunter).find(is_same).cloned().unwrap_or(given)
    }

    pub fn awarded(&self) -> Amounts {
        self.awards.iter().map(GivenAward::amounts).sum()
    }

    /// All that it gives to each hunter and the treasury.
    fn entitlements(&self) -> Amounts {
        let loot = self.quest.loot();
        let shares = self.payouts.iter().map(|paid| Amounts::of_hunter(paid.hunter, paid.share, paid.renown, &loot));
        let remainder = Amounts::from_iter([(Owner::Treasury, Asset::Money, self.remainder.0)]);
        shares.chain([remainder, self.awarded()]).sum()
    }

    fn announced_payouts(&self, ids: &ExternalIds) -> Vec<EventPayout> {
        let announce = |EventHunter { id, name, external_id }| {
            let payout = self.payout_of(UserId(id))?;
            Some(EventPayout {
                hunter_id: id,
                hunter_name: name,
                hunter_external_id: external_id,
                amount_coppers: payout.share.0,
                amount_text: self.quest.rules.money(payout.share),
                renown: payout.renown,
                loot: self.quest.loot(),
            })
        };
        ids.name(&self.quest.lifecycle.hunters).into_iter().filter_map(announce).collect()
    }

    /// Whether settling it with this quest and these awards would give the same.
    pub fn is_unchanged_by(&self, quest: &Quest, awards: &[GivenAward]) -> bool {
        let terms = |quest: &Quest| (quest.reward(), quest.renown(), quest.lifecycle.clone(), quest.options().host_id);
        let ids = |awards: &[GivenAward]| BTreeSet::from_iter(awards.iter().map(|award| award.id));
        terms(&self.quest) == terms(quest) && ids(&self.awards) == ids(awards)
    }

    /// Changes this settlement into that of `quest` with `awards`. `payees` are the former and new participants who
    /// exist, each with the hero that they have had since the quest was completed. Afterwards, `later_gains`
    /// has only those that changed.
    pub fn amend(
        &self,
        quest: Quest,
        awards: Vec<GivenAward>,
        payees: &[Payee],
        ids: &ExternalIds,
        mut correction: Correction,
        later_gains: &mut LaterGains,
    ) -> Result<(ChangeSet, Self), Refusal> {
        let participants = quest.participant_ids();
        let mut amended = Self { awards, ..Self::due(quest, &participants) };
        for payee in payees {
            let later = later_gains.entry(payee.id).or_default();
            self.amend_participation(&mut amended, payee, later, &mut correction.builder.change_set);
        }
        for payout in &mut amended.payouts {
            if let Some(earlier) = self.payout_of(payout.hunter) {
                payout.experience = earlier.experience;
            }
        }
        let change = amended.entitlements().minus(&self.entitlements());
        for payee in payees {
            self.amend_leaderboard(&amended, payee.id, &change, &mut correction);
        }
        amended.forgiven = correction.transfer(&change, &self.forgiven)?;

        let mut changes = correction.builder.change_set;
        let event = AmendmentEvent {
            quest: QuestEvent::new(&amended.quest, ids),
            payouts: amended.announced_payouts(ids),
            previous_payouts: self.announced_payouts(ids),
        };
        changes.events.insert(0, Event::QuestAmended(event));
        changes.awards.extend(amended.awards.iter().filter(|award| !self.has_award(award.id)).cloned());
        changes.quest = Some(amended.quest.clone());
        Ok((changes, amended))
    }

    /// The count of quests and the hero's experience of someone who was added or removed.
    fn amend_participation(
        &self,
        amended: &mut Self,
        payee: &Payee,
        later: &mut Vec<PastGain>,
        changes: &mut ChangeSet,
    ) {
        match (self.payout_of(payee.id), amended.payouts.iter_mut().find(|payout| payout.hunter == payee.id)) {
            (None, Some(payout)) => {
                payout.experience =
                    payee.replace_experience(HeroExperience::default(), self.quest.rank().experience, later, changes);
                changes.payouts.push(payout.clone());
            }
            (Some(payout), None) => {
                changes.removed_participants.push(payee.id);
                payee.replace_experience(payout.experience, 0, later, changes);
            }
            _ => {}
        }
    }

    /// Leaderboards follow the whole `change`, whatever of it is forgiven.
    fn amend_leaderboard(&self, amended: &Self, hunter: UserId, change: &Amounts, correction: &mut Correction) {
        let ordered_at = correction.gained_at;
        // A share is summed from the participant's row. This entry has its period summed again even if that row is gone.
        correction.builder.change_set.earned.push(EarnedAward {
            hunter,
            coppers: Coppers(0),
            renown: 0,
            counted: correction.counted(hunter, change.get(Owner::Hunter(hunter), Asset::Money)),
            as_of: self.quest.lifecycle.submitted_at.unwrap_or(ordered_at),
            ordered_at,
        });
        let awarded = amended.awarded().minus(&self.awarded());
        let is_changed = awarded.entries().any(|(owner, ..)| owner == Owner::Hunter(hunter));
        if let Some(award) = amended.award_of(hunter).or(self.award_of(hunter)).filter(|_| is_changed) {
            correction.record_award_change(award, &awarded, Coppers(0));
        }
    }
}
