//! The quests that recommendations are made of, by reward, highest first, and then by id.

use std::{cmp::Reverse, collections::BTreeSet};

use crate::{
    domain::{
        guild::rulebook::{Rank, Rules},
        quest::Quest,
        types::ids::{GuildId, QuestId},
    },
    store::{
        Db, Result,
        db::{
            batch::same_rows,
            page::{Key, Page, Window},
            statement::columns,
        },
        quest::{PostingRow, into_quests},
    },
};

/// The plain available quests of some ranks, as far as one window reaches in each, and some conditional ones.
pub struct BestPaid {
    quests: Vec<Quest>,
    window: Window,
}

impl BestPaid {
    /// Of some of those ranks, and some of those conditional quests.
    pub fn page_of(&self, ranks: &[Rank], conditional: &[QuestId]) -> Page<Quest> {
        let is_wanted = |quest: &&Quest| match quest.extras().is_conditional() {
            true => conditional.contains(&quest.id),
            false => ranks.contains(quest.rank()),
        };
        let mut quests: Vec<_> = self.quests.iter().filter(is_wanted).collect();
        quests.sort_by_key(|quest| (Reverse(quest.reward()), quest.id));
        let Page { items, next } = self.window.page(quests, |quest| Key { score: quest.reward().0, id: quest.id.0 });
        Page { items: items.into_iter().cloned().collect(), next }
    }
}

const BEST_PAID: &str = "
    SELECT best.* FROM unnest(:tiers) wanted, LATERAL (
        SELECT :posting_columns FROM quests
        WHERE guild_id + 0 = :guild AND state = 'available' AND gate = 0 AND tier = wanted
            AND (-reward, id) > (-:below, :after)
        ORDER BY -reward, id LIMIT :rows
    ) best";

const CONDITIONAL: &str = "
    SELECT :posting_columns
    FROM unnest(:ids) wanted, LATERAL (SELECT * FROM quests WHERE guild_id = :guild AND id = wanted OFFSET 0) quests
    WHERE state = 'available' AND gate = 1";

/// One query serves several lists, which then show the same moment.
pub fn best_paid(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    ranks: &[Rank],
    conditional: &BTreeSet<QuestId>,
    window: Window,
) -> Result<BestPaid> {
    if ranks.is_empty() {
        return Ok(BestPaid { quests: Vec::new(), window });
    }
    let mut found: Vec<PostingRow> = same_rows(
        db,
        BEST_PAID,
        &[
            ("posting_columns", &columns::<PostingRow>()),
            ("guild", &guild),
            ("tiers", &Vec::from_iter(ranks.iter().map(|rank| rank.tier))),
            ("below", &window.below_score()),
            ("after", &window.after_id()),
            ("rows", &window.rows()),
        ],
    )?;
    if !conditional.is_empty() {
        let ids = Vec::from_iter(conditional.iter().copied());
        found.extend(same_rows::<PostingRow>(
            db,
            CONDITIONAL,
            &[("posting_columns", &columns::<PostingRow>()), ("guild", &guild), ("ids", &ids)],
        )?);
    }
    Ok(BestPaid { quests: into_quests(found, db, guild, rules)?, window })
}
