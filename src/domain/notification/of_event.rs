//! The notices of each type of event.

use super::{Cause, Notice, character, economy, hero, hunter_edit, people, proposal, quest, quest_edit, session};
use crate::domain::event::Event;

impl Event {
    /// What others are told of it. For a hunter's own take or submit of a plain quest, that is nothing.
    pub fn notices(&self, cause: Cause) -> impl Iterator<Item = Notice> {
        self.all_notices(cause).into_iter().filter_map(move |notice| notice.without_doer(cause))
    }

    /// Every type is listed, so that a new one does not compile until it says who is notified.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn all_notices(&self, cause: Cause) -> Vec<Notice> {
        match self {
            Self::QuestTaken(data) => vec![quest::taken(data)],
            Self::QuestTasksFinished(data) => vec![quest::tasks_finished(data)],
            Self::QuestSubmitted(data) => quest::submitted(data, cause),
            Self::QuestRejected(data) => vec![quest::rejected(data)],
            Self::QuestCompleted(data) => quest::completed(data),
            Self::QuestAmended(data) => quest::amended(data),
            Self::CounterCorrected(data) => vec![quest::counter_corrected(data)],
            Self::QuestAbandoned(data) => vec![quest::abandoned(data, cause)],
            Self::QuestExpired(data) => vec![quest::expired(data)],
            Self::QuestCreated(data) => Vec::from_iter(session::posted(data)),
            Self::QuestUpdated(data) => Vec::from_iter(quest_edit::edited(data)),
            Self::QuestDeleted(data) => vec![quest::deleted(data)],

            Self::QuestSignedUp(data) => vec![quest::signed_up(data)],
            Self::QuestSignUpLeft(data) => {
                [quest::sign_up_left(data)].into_iter().chain(session::seat_left(data)).collect()
            }
            Self::QuestSeated(data) => vec![quest::seated(data)],
            Self::QuestUnseated(data) => Vec::from_iter(session::unseated(data)),
            Self::QuestSeatsGiven(data) => session::seats_given(data),
            Self::QuestRescheduled(data) => vec![session::rescheduled(data)],
            Self::QuestCancelled(data) => Vec::from_iter(session::cancelled(data)),
            Self::QuestReminder(data) | Self::QuestStarting(data) => Vec::from_iter(session::reminder(data)),

            Self::MoneyAdjusted(data) => vec![economy::adjusted(data)],
            Self::AwardGiven(data) => Vec::from_iter(economy::awarded(data)),
            Self::AwardCorrected(data) => Vec::from_iter(economy::award_corrected(data)),
            Self::GiftGiven(data) => economy::given(data),
            Self::SpendingMade(data) => vec![economy::spent(data)],
            Self::Purchased(data) => vec![economy::purchased(data)],

            Self::ProposalCreated(data) => vec![proposal::created(data)],
            Self::ProposalAccepted(data) => proposal::accepted(data),
            Self::ProposalDeclined(data) => proposal::declined(data),
            Self::ProposalDeleted(data) => proposal::deleted(data),

            Self::HunterSubmitted(data) => vec![character::submitted(data)],
            Self::HunterApproved(data) => vec![character::approved(data)],
            Self::HunterRejected(data) => vec![character::rejected(data)],
            Self::HunterGrew(data) => vec![people::grew(data)],
            Self::HunterUpdated(data) => Vec::from_iter(data.edit.as_deref().and_then(hunter_edit::edited)),
            Self::ImportCompleted(data) => hunter_edit::imported(data),
            Self::PartyCreated(data) => vec![people::party_created(data, cause)],
            Self::PartyUpdated(data) => people::party_updated(data),
            Self::PartyDeleted(data) => vec![people::party_deleted(data)],
            Self::OfferCreated(data) => vec![people::offered(data)],
            Self::OfferAccepted(data) => people::offer_accepted(data),
            Self::OfferClosed(data) => vec![people::offer_closed(data, cause)],

            Self::HeroCreated(data) => vec![hero::created(data)],
            Self::HeroUpdated(data) => Vec::from_iter(hero::updated(data)),
            Self::HeroDeleted(data) => vec![hero::deleted(data)],
            Self::HeroHealed(data) => vec![hero::healed(data)],
            Self::HeroDamaged(data) => vec![hero::damaged(data)],
            Self::HeroFainted(data) => vec![hero::fainted(data)],
            Self::HeroGainedExperience(data) => vec![hero::gained_experience(data)],
            Self::HeroLeveledUp(data) => vec![hero::leveled_up(data)],
            Self::GearCreated(data) => vec![hero::gear_created(data)],
            Self::GearUpdated(data) => vec![hero::gear_updated(data)],
            Self::GearDeleted(data) => vec![hero::gear_deleted(data)],
            Self::LoadoutUpdated(data) => vec![hero::loadout_updated(data)],

            Self::GuildUpdated(_)
            | Self::RulebookUpdated(_)
            | Self::HunterCreated(_)
            | Self::HunterDeleted(_)
            | Self::HunterSuspended(_)
            | Self::HunterReinstated(_)
            | Self::HunterErased(_)
            | Self::ProposalUpdated(_)
            | Self::ListingCreated(_)
            | Self::ListingUpdated(_)
            | Self::ListingDeleted(_)
            | Self::QuestOpened(_)
            | Self::QuestClosed(_)
            | Self::ListingOpened(_)
            | Self::ListingClosed(_)
            | Self::ItemCreated(_)
            | Self::ItemUpdated(_)
            | Self::ItemDeleted(_)
            | Self::CounterDeleted(_)
            | Self::KeyCreated(_)
            | Self::KeyDeleted(_)
            | Self::InvitationCreated(_)
            | Self::InvitationUsed(_)
            | Self::InvitationDeleted(_)
            | Self::WebhookCreated(_)
            | Self::WebhookUpdated(_)
            | Self::WebhookDeleted(_)
            | Self::WebhookPaused(_)
            | Self::WebhookTest(_) => Vec::new(),
        }
    }
}
