//! What a completed quest paid, and the rows that an amendment changes besides those that `apply` writes.

use chrono::{DateTime, Utc};

use super::lifecycle;
use crate::{
    domain::{
        change_set::{ChangeSet, HeroExperience, Payout},
        economy::{amounts::Amounts, money::Coppers},
        quest::{
            Quest,
            payout::{Payee, Settlement},
        },
        types::ids::{GuildId, QuestId, UserId},
    },
    store::{
        Db, Result,
        db::statement::{Params, execute, one, optional, rows},
        economy::{award, item},
    },
};

const NEWER_HEROES: &str = "
    SELECT hunter_id FROM unnest(:hunters) wanted,
        LATERAL (SELECT * FROM heroes WHERE guild_id = :guild AND hunter_id = wanted OFFSET 0) hero
    WHERE set_at > :completed_at";

/// Those of these hunters who exist. A hero that was made or set after the quest was completed is left out.
pub fn payees(db: &mut Db, guild: GuildId, quest: &Quest, hunters: Vec<UserId>) -> Result<Vec<Payee>> {
    let completed_at = quest.lifecycle.completed_at;
    let newer: Vec<UserId> =
        rows(db, NEWER_HEROES, &[("guild", &guild), ("hunters", &hunters), ("completed_at", &completed_at)])?;
    let mut payees = lifecycle::company(db, guild, hunters)?;
    payees.iter_mut().filter(|payee| newer.contains(&payee.id)).for_each(|payee| payee.hero = None);
    Ok(payees)
}

const PAYOUTS: &str = "
    SELECT hunter_id, share, renown, experience, experience_kept FROM unnest(:hunters) wanted,
        LATERAL (SELECT * FROM quest_hunters WHERE guild_id = :guild AND hunter_id = wanted AND quest_id = :quest OFFSET 0) paid
    ORDER BY hunter_id";

const LAST_AMENDMENT: &str = "
    SELECT created_at, forgiven FROM amendments WHERE guild_id = :guild AND quest_id = :quest ORDER BY id DESC LIMIT 1";

/// When the quest was last amended, and all that is forgiven since then.
pub fn last_amendment(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Option<(DateTime<Utc>, Amounts)>> {
    let found: Option<(DateTime<Utc>, String)> = optional(db, LAST_AMENDMENT, &[("guild", &guild), ("quest", &quest)])?;
    found.map(|(at, forgiven)| Ok((at, serde_json::from_str(&forgiven)?))).transpose()
}

/// The settlement of a completed quest. It takes several queries, so the quest must be locked or read again afterwards.
pub fn load(db: &mut Db, guild: GuildId, mut quest: Quest) -> Result<Settlement> {
    type Row = (UserId, Coppers, i64, Option<i64>, Option<i64>);
    let hunters = quest.participant_ids();
    let key: Params = &[("guild", &guild), ("quest", &quest.id), ("hunters", &hunters)];
    let paid: Vec<Row> = rows(db, PAYOUTS, key)?;
    let (amended_at, forgiven) = last_amendment(db, guild, quest.id)?.unzip();

    // Earlier releases did not record experience, so it is taken to be what the hero would gain now.
    let unrecorded = Vec::from_iter(paid.iter().filter(|row| row.3.is_none()).map(|row| row.0));
    let unrecorded = if unrecorded.is_empty() { Vec::new() } else { payees(db, guild, &quest, unrecorded)? };
    let estimate = |hunter| {
        let payee = unrecorded.iter().find(|payee| payee.id == hunter)?;
        Some(payee.give_experience(quest.rank().experience, &mut ChangeSet::default()).gained)
    };
    let payouts = Vec::from_iter(paid.into_iter().map(|(hunter, share, renown, gained, kept)| {
        let gained = gained.or_else(|| estimate(hunter)).unwrap_or_default();
        Payout { hunter, share, renown, experience: HeroExperience { gained, kept: kept.unwrap_or(gained) } }
    }));
    let remainder = Coppers(quest.reward().0 - payouts.iter().map(|payout| payout.share.0).sum::<i64>());
    let awards = award::of_quest(db, guild, quest.id)?;
    let mut settlement = Settlement { payouts, remainder, awards, amended_at, ..Settlement::unpaid(quest.clone()) };
    settlement.forgiven = forgiven.unwrap_or_default();
    quest.items.0.extend(item::catalog(db, guild, &settlement.forgiven.item_ids())?.0);
    Ok(Settlement { quest, ..settlement })
}

const PAID_AT: &str = "
    SELECT coalesce(max(completed_at), :completed_at) FROM unnest(:hunters) wanted,
        LATERAL (SELECT * FROM quest_hunters WHERE guild_id = :guild AND hunter_id = wanted AND quest_id = :quest OFFSET 0) paid";

/// The time of a quest's shares. Those from release 0.1.0 have their ledger entry's, a moment after the quest's own.
pub fn paid_at(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<DateTime<Utc>> {
    let (hunters, completed_at) = (quest.participant_ids(), quest.lifecycle.completed_at);
    one(db, PAID_AT, &[("guild", &guild), ("quest", &quest.id), ("hunters", &hunters), ("completed_at", &completed_at)])
}

const FORGET_COMPLETION: &str = "
    DELETE FROM last_completions
    WHERE guild_id = :guild AND hunter_id = :hunter AND quest_id = :counts_as AND taken_at <= :taken_at";

const RECALL_OTHER_RUN: &str = "
    INSERT INTO last_completions (guild_id, hunter_id, quest_id, taken_at)
    SELECT :guild, :hunter, :counts_as, max(taken_at) FROM quest_hunters
    WHERE guild_id = :guild AND hunter_id = :hunter AND quest_id <> :quest AND run_of = :counts_as
    HAVING count(*) > 0 AND EXISTS (SELECT FROM quests WHERE guild_id = :guild AND id = :counts_as)
    ON CONFLICT (hunter_id, guild_id, quest_id) DO UPDATE SET taken_at = greatest(last_completions.taken_at, excluded.taken_at)";

const RECORD_COMPLETION: &str = "
    INSERT INTO last_completions (guild_id, hunter_id, quest_id, taken_at)
    SELECT :guild, :hunter, id, :taken_at FROM quests WHERE guild_id = :guild AND id = :counts_as
    ON CONFLICT (hunter_id, guild_id, quest_id) DO UPDATE SET taken_at = greatest(last_completions.taken_at, excluded.taken_at)";

/// Updates what prerequisites and repeat limits know of a hunter who is added to a quest or removed from it. A payout
/// locks these rows before the purse, so this must come before the purse's lock too.
pub fn set_completed(db: &mut Db, guild: GuildId, quest: &Quest, hunter: UserId, has_completed: bool) -> Result<()> {
    let Some(counts_as) = quest.counts_as() else { return Ok(()) };
    let params: Params = &[
        ("guild", &guild),
        ("hunter", &hunter),
        ("quest", &quest.id),
        ("counts_as", &counts_as),
        ("taken_at", &quest.lifecycle.taken_at),
    ];
    if has_completed {
        return execute(db, RECORD_COMPLETION, params);
    }
    execute(db, FORGET_COMPLETION, params)?;
    // Also for a quest that is no run, since it may once have been repeatable.
    execute(db, RECALL_OTHER_RUN, params)
}

const UPDATE_PAYOUT: &str = "
    UPDATE quest_hunters SET share = :share, renown = :renown WHERE guild_id = :guild AND hunter_id = :hunter AND quest_id = :quest";

const DELETE_PAYOUT: &str =
    "DELETE FROM quest_hunters WHERE guild_id = :guild AND hunter_id = :hunter AND quest_id = :quest";

const INSERT_AMENDMENT: &str = "
    INSERT INTO amendments (guild_id, quest_id, completed_at, reward_change, awards_change, forgiven_change, forgiven)
    VALUES (:guild, :quest, :completed_at, :reward, :awards, :forgiven_change, :forgiven)";

/// Records an amendment whose change set has been applied, which added the new participants.
pub fn record_amendment(db: &mut Db, guild: GuildId, before: &Settlement, after: &Settlement) -> Result<()> {
    let quest: QuestId = after.quest.id;
    for Payout { hunter, .. } in &before.payouts {
        let key: Params = &[("guild", &guild), ("quest", &quest), ("hunter", hunter)];
        match after.payout_of(*hunter) {
            Some(Payout { share, renown, .. }) => {
                let amounts: Params = &[("share", share), ("renown", renown)];
                execute(db, UPDATE_PAYOUT, &[key, amounts].concat())?;
            }
            None => execute(db, DELETE_PAYOUT, key)?,
        }
    }
    for replaced in before.awards.iter().filter(|award| !after.has_award(award.id)) {
        award::mark_undone(db, guild, replaced.id)?;
    }
    execute(
        db,
        INSERT_AMENDMENT,
        &[
            ("guild", &guild),
            ("quest", &quest),
            ("completed_at", &after.quest.lifecycle.completed_at),
            ("reward", &(after.quest.reward().0 - before.quest.reward().0)),
            ("awards", &after.awarded().minus(&before.awarded()).money()),
            ("forgiven_change", &after.forgiven.minus(&before.forgiven).money()),
            ("forgiven", &serde_json::json!(after.forgiven).to_string()),
        ],
    )
}
