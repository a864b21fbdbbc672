//! A quest with seats, and who has signed up for it.

use super::{Quest, eligibility::Candidate, state::Participant};
use crate::domain::{
    error::{Code, Refusal},
    event::{Event, ExternalIds, QuestEvent, SignUpEvent},
    people::hunter::Hunter,
    types::{ids::UserId, value::count},
};

/// Seated and waiting together.
const MOST_SIGN_UPS: i64 = 100;

#[derive(Debug, Clone)]
pub struct SignUps {
    pub quest: Quest,
    /// In order of arrival.
    pub hunters: Vec<Hunter>,
}

#[derive(Debug, Clone, Copy)]
pub struct SignUpPlace {
    /// From 1.
    pub position: i64,
    pub seated: bool,
}

impl Quest {
    /// Checks that it is an available session, as signing up and starting require.
    pub fn check_available_session(&self) -> Result<(), Refusal> {
        self.check_available()?;
        let no_seats = || Code::NoSignUp.because("This quest has no seats. It is taken alone or with a party.");
        self.has_seats().then_some(()).ok_or_else(no_seats)
    }
}

impl SignUps {
    pub fn places(&self) -> impl Iterator<Item = (&Hunter, SignUpPlace)> {
        let seats = self.quest.seats().unwrap_or(0);
        self.hunters.iter().zip((1..).map(move |position| SignUpPlace { position, seated: position <= seats }))
    }

    pub fn place_of(&self, hunter: UserId) -> Option<(&Hunter, SignUpPlace)> {
        self.places().find(|(signed_up, _)| signed_up.id == hunter)
    }

    pub fn seated(&self) -> impl Iterator<Item = &Hunter> {
        self.places().filter(|(_, place)| place.seated).map(|(hunter, _)| hunter)
    }

    /// Every reason why this hunter cannot sign up, in order.
    pub fn reasons_against(&self, candidate: &Candidate) -> Vec<Refusal> {
        if let Err(refusal) = self.quest.check_available_session() {
            return vec![refusal];
        }
        let player = candidate.player.unwrap_or(candidate.id);
        let same_player = self.hunters.iter().find(|hunter| hunter.status.player.unwrap_or(hunter.id) == player);
        let already = same_player.map(|hunter| {
            Code::AlreadySignedUp.because(match hunter.id == candidate.id {
                true => candidate.addressed("You have", "has") + " already signed up for this quest.",
                false => format!("{} has signed up, and one player's characters take one place.", hunter.profile.name),
            })
        });
        let least = self.quest.min_power_each();
        let most = self.quest.max_power_each();
        let power = |code: Code, bound: &str, power: i64| {
            let power = candidate.rules.power_text(power);
            let has = candidate.addressed("you have", "has");
            code.because(format!("This quest is for {power} or {bound}; {has} {}.", candidate.power))
        };
        let too_low = (candidate.power < least).then(|| power(Code::PowerTooLow, "more", least));
        let too_high = most.filter(|most| candidate.power > *most).map(|most| power(Code::PowerTooHigh, "less", most));
        let full = (count(&self.hunters) >= MOST_SIGN_UPS).then(|| {
            Code::SignUpFull.because(format!("{MOST_SIGN_UPS} have signed up, and the waiting list is full."))
        });
        let reasons = [
            candidate.retirement_or_suspension(),
            already,
            candidate.own_prerequisites_missing(&self.quest),
            too_low,
            too_high,
            full,
        ];
        reasons.into_iter().flatten().collect()
    }

    pub fn join(&mut self, hunter: Hunter) -> Vec<Event> {
        self.hunters.push(hunter);
        self.quest.signed_up = count(&self.hunters);
        Vec::from_iter(self.places().last().map(|newest| Event::QuestSignedUp(self.event_for(newest))))
    }

    /// Removes the hunter and seats the first on the waiting list. `None` if they had not signed up.
    pub fn leave(&mut self, hunter: UserId) -> Option<Vec<Event>> {
        let (leaver, place) = self.place_of(hunter).map(|(leaver, place)| (leaver.clone(), place))?;
        let still_seated = self.quest.seats().unwrap_or(0) - i64::from(place.seated);
        self.hunters.retain(|other| other.id != hunter);
        self.quest.signed_up = count(&self.hunters);
        let left = Event::QuestSignUpLeft(self.event_for((&leaver, place)));
        Some([left].into_iter().chain(self.seated_after(still_seated)).collect())
    }

    /// A `quest.seated` event for each seated hunter after position `first`.
    pub fn seated_after(&self, first: i64) -> impl Iterator<Item = Event> {
        let newly_seated = self.places().filter(move |(_, place)| place.seated && place.position > first);
        newly_seated.map(|seated| Event::QuestSeated(self.event_for(seated)))
    }

    /// The reminder for a session that is still available. It lists the seated hunters.
    pub fn starting(&self) -> Event {
        let ids = ExternalIds::of(self.seated().map(|hunter| (hunter.id, &hunter.profile.external_id)), None);
        let seated: Vec<_> =
            self.seated().map(|hunter| Participant { id: hunter.id, name: hunter.profile.name.clone() }).collect();
        Event::QuestStarting(QuestEvent { hunters: ids.name(&seated), ..QuestEvent::new(&self.quest, &ids) })
    }

    fn event_for(&self, (hunter, SignUpPlace { position, seated }): (&Hunter, SignUpPlace)) -> SignUpEvent {
        SignUpEvent {
            quest: QuestEvent::new(&self.quest, &ExternalIds::default()),
            hunter_id: hunter.id.0,
            hunter_name: hunter.profile.name.to_string(),
            hunter_external_id: hunter.profile.external_id.clone().map(Into::into),
            position,
            seated,
        }
    }
}
