//! The messages that say why a hunter cannot take a quest, in the guild's own terms.

use super::{Candidate, Mode, Obstacle, PartyMember, Requirements};
use crate::domain::{
    error::{Code, Refusal},
    guild::rulebook::Rank,
    people::hunter::not_approved,
    quest::{options::Repeat, state::QuestState},
    types::ids::QuestId,
};

impl Candidate {
    pub(in crate::domain) fn addressed(&self, to_them: &str, after_their_name: &str) -> String {
        if self.is_addressed { to_them.to_owned() } else { format!("{} {after_their_name}", self.name) }
    }

    fn own(&self, thing: &str) -> String {
        if self.is_addressed { format!("your {thing}") } else { format!("{}'s {thing}", self.name) }
    }

    fn hunters(&self, mode: Mode) -> i64 {
        self.team(mode).map_or(1, |team| team.hunters)
    }

    pub(super) fn explain(&self, obstacle: Obstacle, mode: Mode, requirements: Requirements) -> Refusal {
        let rank = requirements.rank;
        match obstacle {
            Obstacle::NeedsSignUp => Code::NeedsSignUp.because("This quest has seats. Sign up for it instead."),
            Obstacle::Automatic => {
                Code::QuestIsAutomatic.because("Nobody takes this quest. It pays by itself when its tasks are done.")
            }
            Obstacle::AlreadyDone(repeat) => Refusal {
                available_at: Some(self.history.available_again_at(
                    self.participants(mode).iter().map(|participant| participant.id),
                    requirements.quest,
                    repeat,
                )),
                ..Code::AlreadyDone.because(self.already_done(mode, requirements.quest, repeat))
            },
            Obstacle::PrerequisiteMissing => {
                Code::PrerequisiteMissing.because(self.prerequisites_missing(mode, requirements.requires))
            }
            Obstacle::Suspended => {
                Code::Suspended.because(self.addressed("You are", "is") + " suspended from the guild.")
            }
            Obstacle::Pending => not_approved(&self.name),
            // It is the character who has retired, and their player goes on.
            Obstacle::Retired if self.rules.characters.is_some() => {
                Code::Retired.because(format!("{} is retired. Go on with another character.", self.name))
            }
            Obstacle::Retired => Code::Retired
                .because(self.addressed("You are retired, and take", "is retired, and takes") + " no quests."),
            Obstacle::NotInParty => Code::NotInParty.because(self.addressed("You are", "is") + " not in a party."),
            Obstacle::SoloQuestActive => Code::SoloQuestActive.because(self.at_the_solo_limit()),
            Obstacle::PartyQuestLimit => Code::PartyQuestLimit.because(format!(
                "A party may hold {} at once, and {} has no room for another. Finish or abandon one first.",
                match self.rules.party.max_quests.unwrap_or_default() {
                    1 => "1 quest".into(),
                    most => format!("{most} quests"),
                },
                self.own("party")
            )),
            Obstacle::TooMany => Code::TooManyHunters.because(format!(
                "{} allows at most {} {}; {} has {}.",
                rank.a_quest(),
                rank.max_hunters,
                if rank.max_hunters == 1 { "hunter" } else { "hunters" },
                self.own("party"),
                self.hunters(mode)
            )),
            Obstacle::TooWeak => Code::PowerTooLow.because(self.too_weak(mode, rank)),
        }
    }

    /// "You have" or "Aria and Bram have", for the participants who pass the test. `None` if none does.
    fn who_has(&self, mode: Mode, test: impl Fn(&PartyMember) -> bool) -> Option<String> {
        let participants = self.participants(mode);
        let found: Vec<_> = participants.iter().filter(|participant| test(participant)).collect();
        let (last, others) = found.split_last()?;
        let others: Vec<_> = others.iter().map(|participant| participant.name.as_str()).collect();
        Some(match (others.is_empty(), last.id == self.id) {
            (true, true) => self.addressed("You have", "has"),
            (true, false) => format!("{} has", last.name),
            (false, _) => format!("{} and {} have", others.join(", "), last.name),
        })
    }

    fn already_done(&self, mode: Mode, quest: QuestId, repeat: Repeat) -> String {
        if let Some(who_has) = self.who_has(mode, |participant| self.history.has_taken_run(participant.id, quest)) {
            return format!("{who_has} already taken this quest, and not yet submitted it.");
        }
        let who_has = self
            .who_has(mode, |participant| self.history.is_at_repeat_limit(participant.id, quest, repeat))
            .unwrap_or_default();
        match repeat {
            Repeat::Day => format!("{who_has} already done this quest today."),
            Repeat::Week | Repeat::Month => format!("{who_has} already done this quest this {repeat}."),
            Repeat::Once | Repeat::Always => {
                format!("{who_has} already done this quest, and it can be done only once.")
            }
        }
    }

    /// It names the hunter even to themselves, since a bot may show it to a whole channel.
    fn prerequisites_missing(&self, mode: Mode, requires: &[QuestId]) -> String {
        let participants = self.participants(mode);
        let history = &self.history;
        let sentence = |quest: &QuestId| {
            let lacking = participants.iter().filter(|participant| !history.has_completed(participant.id, *quest));
            let names: Vec<_> = lacking.map(|participant| participant.name.as_str()).collect();
            let title =
                history.titles.get(quest).map_or_else(|| "another quest".into(), |title| format!("\"{title}\""));
            (!names.is_empty()).then(|| format!("{} must first complete {title}.", names.join(", ")))
        };
        Vec::from_iter(requires.iter().filter_map(sentence)).join(" ")
    }

    fn at_the_solo_limit(&self) -> String {
        let holds = self.addressed("You already hold", "already holds");
        // An officer who takes a quest for someone else has Release, where its holder has Abandon.
        let end = if self.is_addressed { "Submit or abandon" } else { "Submit or release" };
        match (self.solo_quests.len(), self.solo_quests.contains(&QuestState::Taken)) {
            (1, true) => format!("{holds} a solo quest. {end} it first."),
            (1, false) => format!("{holds} a solo quest. It is waiting for review."),
            (held, true) => {
                format!("{holds} {held} solo quests, and the limit is {}. {end} one first.", self.rules.max_solo_quests)
            }
            (held, false) => format!("{holds} {held} solo quests, all waiting for review."),
        }
    }

    fn too_weak(&self, mode: Mode, rank: &Rank) -> String {
        let needs = |power| format!("{} needs {}", rank.a_quest(), self.rules.power_text(power));
        let Some(party) = self.party.as_ref().filter(|_| mode == Mode::Party) else {
            return format!(
                "{}; {} {}.",
                needs(rank.min_power.max(rank.min_power_each)),
                self.addressed("you have", "has"),
                self.power
            );
        };
        let total: i64 = party.members.iter().map(|member| member.power).sum();
        let together =
            (total < rank.min_power).then(|| format!("{}; {} has {total}.", needs(rank.min_power), self.own("party")));
        let short = party.members.iter().filter(|member| member.power < rank.min_power_each);
        let short: Vec<_> = short.map(|PartyMember { name, power, .. }| format!("{name} has {power}")).collect();
        let each = (!short.is_empty())
            .then(|| format!("{} of each hunter; {}.", needs(rank.min_power_each), short.join(", ")));
        Vec::from_iter(together.into_iter().chain(each)).join(" ")
    }

    /// Names the shortfall for the lowest rank that has room for the whole team.
    pub(super) fn no_eligible_rank(&self, mode: Mode) -> Refusal {
        let hunters = self.hunters(mode);
        let mut detail = match mode {
            Mode::Solo => format!("No quest is within {} yet.", self.own("reach")),
            Mode::Party => format!("No quest is within reach of {} of {hunters}.", self.own("party")),
        };
        if let Some(nearest) = self.rules.all_ranks().find(|rank| rank.max_hunters >= hunters) {
            detail = format!("{detail} {}", self.too_weak(mode, &nearest));
        }
        Code::NoEligibleRank.because(detail)
    }
}
