//! The impact of a new rulebook on a guild: who is reranked, and what conflicts with it.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::{PowerAndRenown, RankRules, Rulebook};
use crate::domain::{
    error::FieldError,
    people::{
        hunter::Hunter,
        party::{Member, Party},
    },
    quest::{Quest, state::QuestState},
    types::{
        ids::{QuestId, UserId},
        text::Name,
        value::count,
    },
};

const MAX_LISTED: usize = 100;

/// A hunter whose rank's key changes.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RerankedHunter {
    pub id: i64,
    pub name: String,
    /// The names of the two ranks.
    pub from: String,
    pub to: String,
}

/// A hunter whose power changes, because the new `renown_for_power` maps their renown to another power.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ChangedHunter {
    pub id: i64,
    pub name: String,
    pub power_before: i64,
    pub power_after: i64,
}

/// Accumulates the impact. Pass it every hunter first, then every party and every quest that is not completed.
pub struct RulebookImpact<'a> {
    book: &'a Rulebook,
    pub conflicts: Vec<FieldError>,
    pub conflict_count: usize,
    pub hunters_reranked: usize,
    /// The first `MAX_LISTED` of them.
    pub reranked: Vec<RerankedHunter>,
    pub hunters_changed: usize,
    /// The first `MAX_LISTED` of them.
    pub changed: Vec<ChangedHunter>,
    pub purses_read_differently: bool,
    pub quests_reranked: usize,
    /// The hunters whose stored rank, power or renown changes, with the new ones.
    pub hunters: BTreeMap<UserId, (&'a str, PowerAndRenown)>,
    /// The available quests that remain valid, grouped by the index of their new rank.
    pub quests: Vec<Vec<QuestId>>,
}

impl<'a> RulebookImpact<'a> {
    pub fn new(old: &Rulebook, book: &'a Rulebook) -> Self {
        Self {
            book,
            conflicts: Vec::new(),
            conflict_count: 0,
            hunters_reranked: 0,
            reranked: Vec::new(),
            hunters_changed: 0,
            changed: Vec::new(),
            purses_read_differently: !book.shows_money_like(old),
            quests_reranked: 0,
            hunters: BTreeMap::new(),
            quests: vec![Vec::new(); book.ranks.len()],
        }
    }

    fn blocks(&mut self, (kind, id, name): (&'static str, i64, &Name), field: &str, why: String) {
        self.conflict_count += 1;
        if self.conflicts.len() < MAX_LISTED {
            let error = FieldError::new(field, format!("{name} ({kind} {id}) {why}"));
            self.conflicts.push(FieldError { kind: Some(kind), id: Some(id), name: Some(name.clone()), ..error });
        }
    }

    fn rank_at(&self, index: usize) -> Option<&'a RankRules> {
        self.book.ranks.get(index)
    }

    pub fn hunter(&mut self, Hunter { id, profile, .. }: &Hunter) {
        let book = self.book;
        let before = profile.power_and_renown();
        let old = profile.power.rank();
        if !(book.min_power()..=book.max_power).contains(&before.power) {
            let field = if before.power > book.max_power { "max_power" } else { "ranks.0.min_hunter_power" };
            let why =
                format!("has {}, outside {} to {}", book.power_text(before.power), book.min_power(), book.max_power);
            return self.blocks(("hunter", id.0, &profile.name), field, why);
        }
        let after = book.power_and_renown_after(profile.power.rules(), before);
        let Some(new) = self.rank_at(book.rank_index_of_power(after.power)) else { return };
        if new.key != old.key || after != before {
            self.hunters.insert(*id, (&new.key, after));
        }
        if after.power != before.power {
            self.hunters_changed += 1;
            if self.changed.len() < MAX_LISTED {
                let name = profile.name.to_string();
                self.changed.push(ChangedHunter {
                    id: id.0,
                    name,
                    power_before: before.power,
                    power_after: after.power,
                });
            }
        }
        if !new.has_key(&old.key) {
            self.hunters_reranked += 1;
            if self.reranked.len() < MAX_LISTED {
                let name = profile.name.to_string();
                let from = old.name.clone();
                let to = new.name.clone();
                self.reranked.push(RerankedHunter { id: id.0, name, from, to });
            }
        }
    }

    fn power_after(&self, member: &Member) -> i64 {
        self.hunters.get(&member.id).map_or(member.power.points(), |(_, power_and_renown)| power_and_renown.power)
    }

    pub fn party(&mut self, party: &Party) {
        let book = self.book;
        let size = count(&party.members);
        let subject = ("party", party.id.0, &party.info.name);
        if let Err(why) = book.party.check_size(party.members.len()) {
            self.blocks(
                subject,
                if size > book.party.max_members { "party.max_members" } else { "party.min_members" },
                why,
            );
        } else if let Some(weak) =
            party.members.iter().find(|member| self.power_after(member) < book.min_member_power())
        {
            let why =
                format!("has {}, but its members would need {}", weak.name, book.power_text(book.min_member_power()));
            self.blocks(subject, "party.min_member_rank", why);
        }
    }

    /// `quest.rules` are the rules that are being replaced.
    pub fn quest(&mut self, quest: &Quest) {
        let subject = ("quest", quest.id.0, &quest.definition.title);
        let old = quest.rank();
        if quest.lifecycle.state != QuestState::Available {
            let is_lost_now =
                quest.rules.rank_index_of_key(&old.key).is_ok() && self.book.rank_index_of_key(&old.key).is_err();
            if is_lost_now {
                self.blocks(
                    subject,
                    "ranks",
                    format!("is held at rank {}, whose key \"{}\" is gone", old.name, old.key),
                );
            }
            return;
        }
        match quest.definition.terms.rank_index_in(self.book) {
            Ok(index) => {
                self.quests_reranked += usize::from(self.rank_at(index).is_some_and(|new| !new.has_key(&old.key)));
                self.quests.get_mut(index).into_iter().for_each(|quests| quests.push(quest.id));
            }
            // A quest that returned to the board under an earlier edition's terms does not block later changes.
            Err(_) if old.edition.number != quest.rules.number => {}
            Err(FieldError { field, message, .. }) => {
                let blamed = match field.as_str() {
                    "type" => "quest_types",
                    "min_power_each" => "max_power",
                    _ => "ranks",
                };
                let term = match field.as_str() {
                    "min_power_each" => "lowest power to sign up",
                    "max_power_each" => "highest power to sign up",
                    other => other.trim_end_matches("_coppers"),
                };
                self.blocks(subject, blamed, format!("would not fit: its {term} {message}"));
            }
        }
    }
}
