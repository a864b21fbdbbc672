//! A quest's state transitions. Each is a pure function of the quest and its participants.

use chrono::{DateTime, Utc};

use super::{
    Quest, check_reward,
    eligibility::{Candidate, Mode},
    history::History,
    payout::{self, Payee, Settlement},
    state::{Lifecycle, Participant, QuestState, TakenBy},
};
use crate::domain::{
    change_set::{ChangeSet, HunterChange},
    economy::money::Amount,
    error::{Code, FieldError, Objection, Refusal},
    event::{Event, ExternalIds, QuestEvent},
    guild::rulebook::{HostReward, Renown},
    types::{
        ids::QuestId,
        text::{ExternalId, LongText},
    },
};

pub struct QuestContext<People> {
    pub quest: Quest,
    pub people: People,
    /// The database's time, which all servers share.
    pub now: DateTime<Utc>,
}

/// A quest with its participants, sorted by id.
pub type HeldQuest = QuestContext<Vec<Payee>>;

/// The changes to write, and the result to return once they are written.
pub type Step<T> = Result<(ChangeSet, T), Refusal>;

/// What an officer sets when settling a quest. Each value replaces the quest's own.
#[derive(Debug, Clone, Default)]
pub struct Ruling {
    pub result: Option<LongText>,
    pub reward: Option<Amount>,
    pub renown: Option<Renown>,
    /// In place of the rulebook's.
    pub host_reward: Option<HostReward>,
}

impl Ruling {
    pub fn changes_pay(&self) -> bool {
        self.reward.is_some() || self.renown.is_some() || self.host_reward.is_some()
    }
}

impl Quest {
    pub(super) fn set_pay(&mut self, ruling: &Ruling) -> Result<(), FieldError> {
        if let Some(reward) = ruling.reward {
            check_reward(reward.into(), self.rank(), &self.rules)?;
            self.definition.terms.reward = reward.into();
        }
        self.definition.terms.renown = ruling.renown.or(self.definition.terms.renown);
        Ok(())
    }
}

fn moved(
    mut quest: Quest,
    lifecycle: Lifecycle,
    ids: &ExternalIds,
    event: fn(QuestEvent) -> Event,
) -> (ChangeSet, Quest) {
    // The event for a quest that returns to the board names its former holder.
    let returning = (lifecycle.state == QuestState::Available).then(|| QuestEvent::new(&quest, ids));
    quest.lifecycle = lifecycle;
    if returning.is_some() {
        quest.definition.terms.rerank(&quest.rules);
    }
    let data = returning.unwrap_or_else(|| QuestEvent::new(&quest, ids));
    (ChangeSet { quest: Some(quest.clone()), ..ChangeSet::with_event(event(data)) }, quest)
}

impl QuestContext<Candidate> {
    /// Taking a repeatable quest leaves it on the board and creates a run with the ids in `run`.
    pub fn take(self, mode: Mode, run: Option<(QuestId, ExternalId)>) -> Step<Quest> {
        let Self { mut quest, people: candidate, now } = self;
        let by = candidate.take(&quest, mode)?;
        let participants = candidate.participants(mode);
        let party = candidate.party.as_ref().filter(|_| mode == Mode::Party);
        let ids = ExternalIds::of(
            participants.iter().map(|participant| (participant.id, &participant.external_id)),
            party.and_then(|party| party.external_id.clone()),
        );
        let repeatable = run.is_some().then_some((quest.id, quest.version));
        if let Some((id, external_id)) = run {
            quest = quest.into_run(id, external_id, now);
        }
        let hunters = participants
            .iter()
            .map(|participant| Participant { id: participant.id, name: participant.name.clone() })
            .collect();
        let lifecycle = quest.taken(by, hunters, now);
        let (changes, quest) = moved(quest, lifecycle, &ids, Event::QuestTaken);

        // Where a take counts towards a limit, it increments each participant's version, so a concurrent take fails its
        // optimistic lock and retries.
        let counts = party.is_none() || repeatable.is_some() || candidate.rules.party.max_quests.is_some();
        let guarded = participants.iter().filter(|_| counts);
        let hunters = guarded
            .map(|participant| HunterChange { id: participant.id, was: participant.version, growth: None })
            .collect();
        Ok((ChangeSet { party: party.map(|party| (party.id, party.version)), hunters, repeatable, ..changes }, quest))
    }

    /// A take and a submit as one change. `payees` are those who would go.
    pub fn claim(
        self,
        mode: Mode,
        run: Option<(QuestId, ExternalId)>,
        payees: Vec<Payee>,
        result: Option<LongText>,
    ) -> Step<Settlement> {
        let now = self.now;
        let (taken, quest) = self.take(mode, run)?;
        let (mut changes, settlement) = HeldQuest { quest, people: payees, now }.submit(result)?;
        // The take's versions were read first, so they guard both.
        let later = std::mem::replace(&mut changes.hunters, taken.hunters);
        changes.add_hunters(later);
        changes.events.splice(0..0, taken.events);
        Ok((ChangeSet { party: taken.party, repeatable: taken.repeatable, ..changes }, settlement))
    }
}

impl HeldQuest {
    fn external_ids(&self) -> ExternalIds {
        let party = self.people.first().and_then(|holder| holder.party_external_id.clone());
        ExternalIds::of(self.people.iter().map(|holder| (holder.id, &holder.external_id)), party)
    }

    fn step(self, lifecycle: Lifecycle, event: fn(QuestEvent) -> Event) -> (ChangeSet, Quest) {
        let ids = self.external_ids();
        moved(self.quest, lifecycle, &ids, event)
    }

    /// Starts a session. `people` must be the seated hunters.
    pub fn start(self) -> Step<Quest> {
        let rank = self.quest.rank();
        let power = self.people.iter().map(|holder| holder.power_and_renown.power).sum::<i64>();
        if self.people.is_empty() {
            return Err(Code::NobodySignedUp.because(match self.quest.signed_up {
                0 => "Nobody has signed up for this quest. Say who came.",
                _ => "Nobody has a seat yet. Give out the seats, or say who came.",
            }));
        }
        if power < rank.min_power {
            let needed = self.quest.rules.power_text(rank.min_power);
            return Err(
                Code::PowerTooLow.because(format!("{} needs {needed}; the seated have {power}.", rank.a_quest()))
            );
        }
        Ok(self.start_as_ruled())
    }

    /// Starts a session with the hunters whom an officer named, without checking any requirement.
    pub fn start_as_ruled(self) -> (ChangeSet, Quest) {
        let hunters: Vec<_> =
            self.people.iter().map(|holder| Participant { id: holder.id, name: holder.name.clone() }).collect();
        let lifecycle = self.quest.taken(TakenBy::company(self.quest.id, &hunters), hunters, self.now);
        self.step(lifecycle, Event::QuestTaken)
    }

    /// Pays at once, unless the quest needs review.
    pub fn submit(self, result: Option<LongText>) -> Step<Settlement> {
        let lifecycle = self.quest.submitted(result, self.now)?;
        Ok(if lifecycle.state == QuestState::Completed {
            self.complete(lifecycle)
        } else {
            self.await_review(lifecycle)
        })
    }

    fn await_review(self, lifecycle: Lifecycle) -> (ChangeSet, Settlement) {
        let hunters = self.version_guards();
        let lifecycle = Lifecycle { state: QuestState::Submitted, completed_at: None, ..lifecycle };
        let (changes, quest) = self.step(lifecycle, Event::QuestSubmitted);
        (ChangeSet { hunters, ..changes }, Settlement::unpaid(quest))
    }

    /// Optimistic locks on the participants of a run with a deadline. Once it is overdue they may take another, so that
    /// take must conflict with a step that was read before the deadline.
    fn version_guards(&self) -> Vec<HunterChange> {
        let can_lapse = self.quest.run.is_some() && self.quest.lifecycle.due_at.is_some();
        let guarded = |holder: &Payee| HunterChange { id: holder.id, was: holder.version, growth: None };
        self.people.iter().filter(|_| can_lapse).map(guarded).collect()
    }

    pub fn approve(self) -> Step<Settlement> {
        let lifecycle = self.quest.approved(self.now)?;
        Ok(self.complete(lifecycle))
    }

    pub fn settle(mut self, ruling: &Ruling) -> Result<(ChangeSet, Settlement), Objection> {
        let lifecycle = self.quest.settled(ruling.result.clone(), self.now).map_err(Objection::Refused)?;
        self.quest.set_pay(ruling).map_err(Objection::Invalid)?;
        Ok(self.complete(lifecycle))
    }

    /// Refused if a participant would then have two taken runs of one quest. For a run, `history` is the participants'.
    pub fn reject(self, note: LongText, history: &History) -> Step<Quest> {
        let lifecycle = self.quest.rejected(note, self.now)?;
        let mut hunters = Vec::new();
        if let Some(run) = &self.quest.run {
            if let Some(busy) = self.people.iter().find(|holder| history.has_taken_run(holder.id, run.of)) {
                return Err(Code::AnotherRunTaken.because(format!(
                    "{} is on another run of this quest, so this one cannot be handed back yet. \
                     Reject it once that run is submitted or over, or release it now.",
                    busy.name
                )));
            }
            hunters = history.version_guards(self.people.iter().map(|holder| holder.id));
        }
        let (changes, quest) = self.step(lifecycle, Event::QuestRejected);
        Ok((ChangeSet { hunters, ..changes }, quest))
    }

    pub fn abandon(self) -> Step<Quest> {
        let lifecycle = self.quest.abandoned()?;
        Ok(self.step(lifecycle, Event::QuestAbandoned))
    }

    /// Changes nothing unless the quest is overdue. One whose tasks are full is submitted, and waits for review if
    /// it needs that or `can_pay` is false.
    pub fn end_if_overdue(self, can_pay: bool) -> ChangeSet {
        if !self.quest.lifecycle.is_overdue(self.now) {
            return ChangeSet::default();
        }
        match self.quest.submitted(self.quest.lifecycle.result.clone(), self.now) {
            Ok(lifecycle) if can_pay && lifecycle.state == QuestState::Completed => self.complete(lifecycle).0,
            Ok(lifecycle) => self.await_review(lifecycle).0,
            Err(_) => self.step(Lifecycle::AVAILABLE, Event::QuestExpired).0,
        }
    }

    fn complete(self, lifecycle: Lifecycle) -> (ChangeSet, Settlement) {
        let ids = self.external_ids();
        let version_guards = self.version_guards();
        let (mut changes, settlement) = payout::pay(Quest { lifecycle, ..self.quest }, &self.people, &ids);
        changes.add_hunters(version_guards);
        (changes, settlement)
    }
}
