//! The rows of a change set's document that say who got what.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::Serialize;

use crate::domain::{
    change_set::{ChangeSet, EarnedAward, GearMove, Payout},
    economy::{
        item::ItemMove,
        ledger::{AccountKind, TransferKind},
        money::Coppers,
    },
    event::Actor,
    quest::Quest,
    types::{
        ids::{GearId, GuildId, ItemId, QuestId, UserId},
        text::Name,
    },
};

#[derive(Serialize)]
pub struct PayoutRow {
    hunter_id: UserId,
    quest_id: QuestId,
    share: Coppers,
    renown: i64,
    experience: i64,
    experience_kept: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    run_of: Option<QuestId>,
    /// Only for a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    taken_at: Option<DateTime<Utc>>,
    /// Only if it is earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    submitted_at: Option<DateTime<Utc>>,
    completed_at: Option<DateTime<Utc>>,
}

impl PayoutRow {
    pub fn new(quest: &Quest, &Payout { hunter, share, renown, experience }: &Payout) -> Self {
        let completed_at = quest.lifecycle.completed_at;
        let submitted_at = quest.lifecycle.submitted_at.filter(|at| Some(*at) != completed_at);
        let run_of = quest.run.as_ref().map(|run| run.of);
        let taken_at = run_of.and(quest.lifecycle.taken_at);
        Self {
            hunter_id: hunter,
            quest_id: quest.id,
            share,
            renown,
            experience: experience.gained,
            experience_kept: experience.kept,
            run_of,
            taken_at,
            submitted_at,
            completed_at,
        }
    }
}

#[derive(Serialize)]
pub struct EarnedRow {
    hunter_id: UserId,
    coppers: Coppers,
    renown: i64,
    counted: Coppers,
    as_of: DateTime<Utc>,
    ordered_at: DateTime<Utc>,
}

impl From<&EarnedAward> for EarnedRow {
    fn from(&EarnedAward { hunter, coppers, renown, counted, as_of, ordered_at }: &EarnedAward) -> Self {
        Self { hunter_id: hunter, coppers, renown, counted, as_of, ordered_at }
    }
}

#[derive(Serialize)]
pub struct ItemRow<'a> {
    kind: TransferKind,
    hunter_id: UserId,
    item_id: ItemId,
    item_name: &'a str,
    quantity: i64,
    /// The memo's place in the document's `memos`, from 1.
    memo_id: Option<usize>,
    quest_id: Option<QuestId>,
    other_id: Option<UserId>,
}

impl<'a> ItemRow<'a> {
    pub fn of_quest(self, quest: QuestId) -> Self {
        Self { quest_id: Some(quest), ..self }
    }

    /// Adds its memo to `memos`, unless it is there.
    pub fn new(
        guild: GuildId,
        ItemMove { kind, hunter, lot, memo }: &'a ItemMove,
        change_set: &ChangeSet,
        memos: &mut Vec<(GuildId, &'a str)>,
    ) -> Self {
        let memo_id = memo.as_deref().map(|memo| match memos.iter().position(|known| *known == (guild, memo)) {
            Some(index) => index + 1,
            None => {
                memos.push((guild, memo));
                memos.len()
            }
        });
        let (item_id, item_name, quantity) = (lot.item_id, lot.name.as_str(), lot.quantity);
        Self {
            kind: *kind,
            hunter_id: *hunter,
            item_id,
            item_name,
            quantity,
            memo_id,
            quest_id: change_set.quest.as_ref().map(|quest| quest.id),
            other_id: change_set.other_hunter(*hunter),
        }
    }
}

#[derive(Serialize)]
pub struct GearRow {
    id: GearId,
    from_id: UserId,
    to_id: UserId,
}

impl From<&GearMove> for GearRow {
    fn from(&GearMove { id, from, to }: &GearMove) -> Self {
        Self { id, from_id: from, to_id: to }
    }
}

#[derive(Serialize)]
pub struct EntryRow<'a> {
    kind: TransferKind,
    source: AccountKind,
    target: AccountKind,
    amount: Coppers,
    memo: Option<&'a str>,
    quest_id: Option<QuestId>,
    actor_name: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via_name: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hunter: Option<Side<'a>>,
    /// The second hunter of two.
    #[serde(skip_serializing_if = "Option::is_none")]
    payee: Option<Side<'a>>,
}

#[derive(Serialize)]
struct Side<'a> {
    id: UserId,
    name: &'a Name,
    /// What later entries of this change set add to the same purse.
    still_to_come: i64,
}

pub fn entries<'a>(change_set: &'a ChangeSet, actor: Option<&'a Actor>) -> Vec<EntryRow<'a>> {
    let mut later = HashMap::<_, i64>::new();
    let mut rows = Vec::new();
    for movement in change_set.entries().rev() {
        let mut sides = movement.hunters().map(|(id, name, change)| {
            let later = later.entry(id).or_default();
            *later += change;
            Side { id, name, still_to_come: *later - change }
        });
        rows.push(EntryRow {
            kind: movement.kind,
            source: movement.from.kind(),
            target: movement.to.kind(),
            amount: movement.amount,
            memo: movement.memo.as_deref(),
            quest_id: movement.quest,
            actor_name: actor.map(|actor| &actor.principal.name),
            via_name: actor.and_then(|actor| actor.via.as_ref()).map(|sender| &sender.name),
            hunter: sides.next(),
            payee: sides.next(),
        });
    }
    rows.reverse();
    rows
}
