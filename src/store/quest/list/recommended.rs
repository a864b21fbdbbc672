//! The quests that recommendations are made of.

use crate::{
    domain::{
        guild::rulebook::{Rank, Rules},
        quest::Quest,
        types::ids::{GuildId, QuestId},
    },
    store::{
        Db, Result,
        db::{
            page::Window,
            statement::{columns, rows},
        },
        quest::{AvailableRow, Category, into_quests, window::OnlyOpen},
    },
};

const BEST_PAID: &str = "
    SELECT best.* FROM unnest(:tiers) wanted, LATERAL (
        SELECT :available_columns FROM quests
        WHERE guild_id + 0 = :guild AND state = 'available' AND category = :plain AND tier = wanted
            AND :is_open AND (-reward, id) > (-:below, :after)
        ORDER BY -reward, id LIMIT :rows
    ) best";

const CONDITIONAL: &str = "
    SELECT :available_columns
    FROM unnest(:ids) wanted, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quests
    WHERE state = 'available' AND category = :conditional";

/// The best paid available quests without conditions: a window's worth for each of these ranks.
pub fn best_paid(db: &mut Db, guild: GuildId, rules: &Rules, ranks: &[Rank], window: Window) -> Result<Vec<Quest>> {
    if ranks.is_empty() {
        return Ok(Vec::new());
    }
    let found: Vec<AvailableRow> = rows(
        db,
        BEST_PAID,
        &[
            ("available_columns", &columns::<AvailableRow>()),
            ("guild", &guild),
            ("plain", &Category::Plain),
            ("is_open", &OnlyOpen(true)),
            ("tiers", &Vec::from_iter(ranks.iter().map(|rank| rank.tier))),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    into_quests(found, db, guild, rules)
}

/// Those of these conditional quests that are still available.
pub fn conditional(db: &mut Db, guild: GuildId, rules: &Rules, ids: &[QuestId]) -> Result<Vec<Quest>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let found: Vec<AvailableRow> = rows(
        db,
        CONDITIONAL,
        &[
            ("available_columns", &columns::<AvailableRow>()),
            ("guild", &guild),
            ("conditional", &Category::Conditional),
            ("ids", &ids.to_vec()),
        ],
    )?;
    into_quests(found, db, guild, rules)
}
