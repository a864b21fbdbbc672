//! What editing, cancelling or deleting a session means for those who have signed up.

use super::{
    Quest, QuestDefinition,
    sign_up::SignUps,
    state::{Lifecycle, QuestState},
};
use crate::domain::{
    change_set::ChangeSet,
    error::{Code, Refusal},
    event::{CancellationEvent, Event, RescheduleEvent},
    people::hunter::Hunter,
    types::text::LongText,
};

impl Quest {
    /// The least and the most power that may sign up.
    pub fn power_range(&self) -> (i64, i64) {
        (self.min_power_each(), self.max_power_each().unwrap_or(i64::MAX))
    }
}

impl SignUps {
    /// Refuses a definition whose power range shuts out someone on the list. One who is outside the range already, by
    /// having grown, blocks no change.
    pub fn check_nobody_excluded(&self, definition: &QuestDefinition) -> Result<(), Refusal> {
        let (old_least, old_most) = self.quest.power_range();
        let (least, most) = Quest { definition: definition.clone(), ..self.quest.clone() }.power_range();
        let power = |hunter: &Hunter| hunter.profile.power.points();
        let excluded = Vec::from_iter(self.hunters.iter().filter(|hunter| {
            (old_least..=old_most).contains(&power(hunter)) && !(least..=most).contains(&power(hunter))
        }));
        let Some(first) = excluded.first() else { return Ok(()) };
        let code = if power(first) < least { Code::PowerTooLow } else { Code::PowerTooHigh };
        let named =
            |hunter: &&Hunter| format!("{} ({})", hunter.profile.name, self.quest.rules.power_text(power(hunter)));
        Err(code.because(format!(
            "This range would exclude {}, who signed up. Take them off the list first.",
            Vec::from_iter(excluded.iter().map(named)).join(", ")
        )))
    }

    /// The events of an edit that made this session from `before`. If it has no seats now, its list ends.
    pub fn edited_from(&self, before: &Quest) -> Vec<Event> {
        let mut before = Self { quest: before.clone(), hunters: self.hunters.clone() };
        if !self.quest.has_seats() {
            // From the end, so that nobody is seated on the way.
            return self.hunters.iter().rev().filter_map(|hunter| before.remove(hunter.id)).flatten().collect();
        }
        let old = before.quest.options();
        let new = self.quest.options();
        let moved = (old.starts_at != new.starts_at || old.location != new.location).then(|| RescheduleEvent {
            quest: self.event_with(&self.hunters),
            previous_starts_at: before.quest.starts_at(),
            previous_location: old.location.clone().map(Into::into),
        });
        moved.map(Event::QuestRescheduled).into_iter().chain(self.seat_changes_since(&before)).collect()
    }

    /// `company` are the hunters who hold it, if it has started.
    pub fn cancel(mut self, reason: LongText, company: &[Hunter]) -> Result<(ChangeSet, Quest), Refusal> {
        self.quest.check_session()?;
        let state = self.quest.lifecycle.state;
        if state.is_final() {
            return Err(Code::QuestNotAvailable.because(format!("This session is already {state}.")));
        }
        self.quest.lifecycle =
            Lifecycle { state: QuestState::Cancelled, note: Some(reason.clone()), ..Lifecycle::AVAILABLE };
        let guests = company.iter().filter(|hunter| self.place_of(hunter.id).is_none());
        let data = CancellationEvent {
            quest: self.event_with(self.hunters.iter().chain(guests)),
            reason: Some(reason.into()),
        };
        let changes =
            ChangeSet { quest: Some(self.quest.clone()), ..ChangeSet::with_event(Event::QuestCancelled(data)) };
        Ok((changes, self.quest))
    }

    /// To those who have signed up for an available session, deleting it is a cancellation.
    pub fn deleted(&self) -> Vec<Event> {
        let quest = self.event_with(&self.hunters);
        vec![
            Event::QuestCancelled(CancellationEvent { quest: quest.clone(), reason: None }),
            Event::QuestDeleted(quest),
        ]
    }
}
