//! What a quest paid, in responses.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use super::body::QuestBody;
use crate::domain::{
    economy::{
        amounts::Asset,
        award::GivenAward,
        item::{ItemQuantity, NamedItemQuantity},
    },
    quest::payout::Settlement,
};

/// A quest and what it paid. A quest that waits for review has no payouts yet.
#[derive(Serialize, ToSchema)]
#[schema(as = Settlement)]
pub struct SettlementBody {
    quest: QuestBody,
    payouts: Vec<Payout>,
    /// What equal shares left over. It went to the treasury.
    remainder_coppers: i64,
    /// What single hunters got on top of their share. Without `read`, only your own and your characters'.
    awards: Vec<PersonalAward>,
    /// What a session paid its host. Without `read`, it is null unless that is you or your character.
    host_reward: Option<PersonalAward>,
    /// Left out if there are none. Without `read`, only your own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    streak_bonuses: Vec<StreakPayout>,
    /// What this request paid in turn. Left out if that is nothing. Without `read`, only your own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    automatic_payouts: Vec<AutomaticPayout>,
    /// What amendments could not take back. Without `read`, only your own and your characters'.
    forgiven: Vec<Shortfall>,
    /// When it was last amended.
    amended_at: Option<DateTime<Utc>>,
}

/// One hunter's share.
#[derive(Serialize, ToSchema)]
struct Payout {
    hunter_id: i64,
    amount_coppers: i64,
    /// What their hero gained, bonus included; 0 without a hero.
    experience: i64,
    renown: i64,
    loot: Vec<NamedItemQuantity>,
}

/// What one hunter got on top of their share, or for hosting.
#[derive(Serialize, ToSchema)]
struct PersonalAward {
    award_id: i64,
    hunter_id: i64,
    amount_coppers: i64,
    renown: i64,
    loot: Vec<NamedItemQuantity>,
}

impl From<GivenAward> for PersonalAward {
    fn from(GivenAward { id, hunter, amount, renown, loot, .. }: GivenAward) -> Self {
        Self { award_id: id.0, hunter_id: hunter.0, amount_coppers: amount.0, renown, loot }
    }
}

/// What a streak paid one hunter on top of their share.
#[derive(Serialize, ToSchema)]
struct StreakPayout {
    award_id: i64,
    hunter_id: i64,
    /// The periods in a row.
    streak: i64,
    amount_coppers: i64,
    amount_text: String,
    loot: Vec<NamedItemQuantity>,
}

impl StreakPayout {
    fn all_of(settlement: &Settlement) -> impl Iterator<Item = Self> {
        settlement.streak_bonuses().map(|award| Self {
            award_id: award.id.0,
            hunter_id: award.hunter.0,
            streak: award.occasion.streak.unwrap_or_default(),
            amount_coppers: award.amount.0,
            amount_text: settlement.quest.rules.money(award.amount),
            loot: award.loot.clone(),
        })
    }
}

/// What an automatic quest paid one hunter.
#[derive(Serialize, ToSchema)]
pub struct AutomaticPayout {
    /// The completed run.
    quest_id: i64,
    /// The automatic quest.
    run_of: i64,
    run_of_external_id: String,
    title: String,
    hunter_id: i64,
    amount_coppers: i64,
    amount_text: String,
    renown: i64,
    loot: Vec<NamedItemQuantity>,
    streak_bonus: Option<StreakPayout>,
}

impl AutomaticPayout {
    pub fn all_of(runs: &[Settlement]) -> Vec<Self> {
        let body = |settlement: &Settlement| {
            let (quest, payout) = (&settlement.quest, settlement.payouts.first()?);
            let run = quest.run.as_ref()?;
            Some(Self {
                quest_id: quest.id.0,
                run_of: run.of.0,
                run_of_external_id: run.of_external_id.to_string(),
                title: quest.definition.title.to_string(),
                hunter_id: payout.hunter.0,
                amount_coppers: payout.share.0,
                amount_text: quest.rules.money(payout.share),
                renown: payout.renown,
                loot: quest.loot(),
                streak_bonus: StreakPayout::all_of(settlement).next(),
            })
        };
        runs.iter().filter_map(body).collect()
    }
}

/// What someone was overpaid and no longer had.
#[derive(Serialize, ToSchema)]
struct Shortfall {
    /// Null for the treasury.
    hunter_id: Option<i64>,
    amount_coppers: i64,
    renown: i64,
    loot: Vec<NamedItemQuantity>,
}

impl From<Settlement> for SettlementBody {
    fn from(settlement: Settlement) -> Self {
        let host_reward = settlement.host_award().cloned().map(Into::into);
        let mut awards = Vec::from_iter(settlement.personal_awards().cloned());
        let streak_bonuses = StreakPayout::all_of(&settlement).collect();
        let Settlement { quest, payouts, remainder, awards: _, automatic, forgiven, amended_at } = settlement;
        let loot = quest.loot();
        let payouts = payouts.iter().map(|paid| Payout {
            hunter_id: paid.hunter.0,
            amount_coppers: paid.share.0,
            experience: paid.experience.gained,
            renown: paid.renown,
            loot: loot.clone(),
        });
        let owners = BTreeSet::from_iter(forgiven.entries().map(|(owner, ..)| owner));
        let forgiven = Vec::from_iter(owners.into_iter().map(|owner| {
            Shortfall {
                hunter_id: owner.hunter().map(|id| id.0),
                amount_coppers: forgiven.get(owner, Asset::Money),
                renown: forgiven.get(owner, Asset::Renown),
                loot: forgiven
                    .items_of(owner)
                    .map(|(item, quantity)| quest.items.lot(ItemQuantity { item, quantity }))
                    .collect(),
            }
        }));
        awards.sort_by_key(|award| award.hunter);
        Self {
            quest: quest.into(),
            payouts: payouts.collect(),
            remainder_coppers: remainder.0,
            awards: awards.into_iter().map(Into::into).collect(),
            host_reward,
            streak_bonuses,
            automatic_payouts: AutomaticPayout::all_of(&automatic),
            forgiven,
            amended_at,
        }
    }
}
