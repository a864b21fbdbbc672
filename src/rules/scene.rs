//! The steps of a quest's life, each decided from one reading of the quest and its people.

use chrono::{DateTime, Utc};

use super::{
    event::{Event, QuestEvent},
    outcome::{HunterChange, Outcome},
    progress::{Progress, QuestState},
    quest::Quest,
    refusal::Refusal,
    reward::{self, Holder, Settlement},
    taking::{Mode, Taker},
    text::LongText,
};

pub struct Scene<People> {
    pub quest: Quest,
    pub people: People,
    /// The database's time, which all servers share.
    pub now: DateTime<Utc>,
}

/// The holders come by id.
pub type Held = Scene<Vec<Holder>>;

/// What to write, and what to answer once that is done.
pub type Step<T> = Result<(Outcome, T), Refusal>;

fn moved(mut quest: Quest, progress: Progress, event: fn(QuestEvent) -> Event) -> (Outcome, Quest) {
    let mut data = QuestEvent::from(&quest);
    // A quest that returns to the board names who held it until then.
    data.taken_by = progress.taken_by.clone().or(data.taken_by);
    quest.progress = progress;
    if quest.progress.state == QuestState::Available {
        quest.notice.terms.rank_anew(quest.rules);
    }
    (Outcome { quest: Some(quest.clone()), ..Outcome::announcing(event(data)) }, quest)
}

impl Scene<Taker> {
    pub fn take(self, mode: Mode) -> Step<Quest> {
        let Self { quest, people: taker, now } = self;
        let progress = quest.taken(taker.take(&quest, mode)?, now);
        let (mut outcome, quest) = moved(quest, progress, Event::QuestTaken);
        match mode {
            Mode::Solo => outcome.hunters.push(HunterChange { id: taker.id, was: taker.version, growth: None }),
            Mode::Party => outcome.party = taker.party.map(|party| (party.id, party.version)),
        }
        Ok((outcome, quest))
    }
}

impl Held {
    /// Pays at once, unless the quest needs review.
    pub fn submit(self, result: Option<LongText>) -> Step<Settlement> {
        let progress = self.quest.submitted(result, self.now)?;
        if progress.state == QuestState::Completed {
            return Ok(self.complete(progress));
        }
        let (outcome, quest) = moved(self.quest, progress, Event::QuestSubmitted);
        Ok((outcome, Settlement::unpaid(quest)))
    }

    pub fn approve(self) -> Step<Settlement> {
        let progress = self.quest.approved(self.now)?;
        Ok(self.complete(progress))
    }

    pub fn reject(self, note: LongText) -> Step<Quest> {
        let progress = self.quest.rejected(note, self.now)?;
        Ok(moved(self.quest, progress, Event::QuestRejected))
    }

    pub fn abandon(self) -> Step<Quest> {
        let progress = self.quest.abandoned()?;
        Ok(moved(self.quest, progress, Event::QuestAbandoned))
    }

    /// Changes nothing unless the quest is overdue.
    pub fn expire(self) -> Outcome {
        if !self.quest.progress.is_overdue(self.now) {
            return Outcome::default();
        }
        moved(self.quest, Progress::AVAILABLE, Event::QuestExpired).0
    }

    fn complete(self, progress: Progress) -> (Outcome, Settlement) {
        let (mut outcome, quest) = moved(self.quest, progress, Event::QuestCompleted);
        let settlement = reward::settle(quest, self.people, &mut outcome);
        (outcome, settlement)
    }
}
