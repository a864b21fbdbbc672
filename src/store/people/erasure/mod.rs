//! The record of each erasure, and the parts of one that no naming rule covers.

pub mod history;
mod keys;

use chrono::Utc;

use crate::{
    domain::{
        people::erasure::{ERASED_NAME, ERASED_TEXT, Eraser, Traces, is_distinctive},
        types::ids::{GuildId, QuestId, UserId},
    },
    store::{
        Db, Result,
        db::{
            statement::{Params, execute, one, optional, rows},
            transaction,
        },
        guild::tables,
    },
};

/// The hunter's characters, deleted ones included, and then the hunter.
pub fn with_characters(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<UserId>> {
    let sql = "SELECT id FROM users WHERE guild_id = :guild AND player_id = :hunter
        UNION SELECT owner_id FROM former_keys WHERE guild_id = :guild AND player_id = :hunter";
    let mut hunters: Vec<UserId> = rows(db, sql, &[("guild", &guild), ("hunter", &hunter)])?;
    hunters.push(hunter);
    Ok(hunters)
}

/// Every deletion has written an event for that hunter, but it may have been pruned.
const WAS_DELETED: &str = "
    SELECT NOT EXISTS (SELECT FROM users WHERE guild_id = :guild AND id = :hunter) AND coalesce(
        (SELECT leased_until IS NOT NULL FROM erasures WHERE guild_id = :guild AND hunter_id = :hunter),
        EXISTS (SELECT FROM events WHERE guild_id = :guild AND audience = :hunter)
            OR EXISTS (SELECT FROM former_keys WHERE guild_id = :guild AND kind = 'username' AND owner_id = :hunter)
            OR EXISTS (SELECT FROM ledger WHERE guild_id = :guild AND hunter_id = :hunter)
            OR EXISTS (SELECT FROM quest_hunters WHERE guild_id = :guild AND hunter_id = :hunter)
            OR EXISTS (SELECT FROM item_history WHERE guild_id = :guild AND hunter_id = :hunter)
    )";

/// Whether this was a hunter of the guild who is deleted, and not yet wholly erased.
pub fn is_deleted_but_not_erased(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<bool> {
    one(db, WAS_DELETED, &[("guild", &guild), ("hunter", &hunter)])
}

const BEGIN: &str = "
    INSERT INTO erasures (guild_id, hunter_id, hunter_ids, names, leased_until)
    SELECT :guild, :hunter, :hunters, ARRAY(
        SELECT known FROM users,
            unnest(ARRAY[username, name, external_id COLLATE \"default\"] || other_external_ids COLLATE \"default\") known
        WHERE guild_id = :guild AND id = ANY (:hunters) AND known <> :erased
        UNION ALL
        SELECT key COLLATE \"default\" FROM former_keys
        WHERE guild_id = :guild AND kind = 'username' AND owner_id = ANY (:hunters)
    ), statement_timestamp() + interval '1 minute'
    ON CONFLICT DO NOTHING RETURNING true";

/// Records the erasure, and renames those who still exist, so that the events of their removal do not name them. Returns
/// false if it had begun before.
pub fn begin(db: &mut Db, guild: GuildId, hunter: UserId, hunters: &[UserId]) -> Result<bool> {
    let hunters = hunters.to_vec();
    let params: Params = &[("guild", &guild), ("hunter", &hunter), ("hunters", &hunters), ("erased", &ERASED_NAME)];
    let is_new = optional::<bool>(db, BEGIN, params)?.is_some();
    let rename = "UPDATE users SET name = :erased, external_id = NULL, other_external_ids = '{}'
        WHERE guild_id = :guild AND id = ANY (:hunters)";
    execute(db, rename, params).map(|()| is_new)
}

const HELD: &str = "
    SELECT id FROM quests WHERE guild_id = :guild AND hunter_id = :hunter
    UNION ALL
    SELECT id FROM quests
    WHERE guild_id = :guild AND party_id = (SELECT party_id FROM users WHERE guild_id = :guild AND id = :hunter)
    UNION ALL
    SELECT quest_id FROM company_members WHERE guild_id = :guild AND hunter_id = :hunter";

/// The quests that the hunter holds alone, with their party or in a company.
pub fn held_quests(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Vec<QuestId>> {
    rows(db, HELD, &[("guild", &guild), ("hunter", &hunter)])
}

const LEASE: &str = "
    UPDATE erasures SET leased_until = statement_timestamp() + interval '1 minute'
    WHERE guild_id = :guild AND hunter_id = :hunter AND leased_until IS NOT NULL
    RETURNING hunter_ids, names, texts, parties";

/// Extends the lease, and returns what is known so far. `None` if the erasure is finished.
pub fn lease(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<Traces>> {
    type Texts = Vec<String>;
    let found: Option<(Vec<UserId>, Texts, Texts, Texts)> =
        optional(db, LEASE, &[("guild", &guild), ("hunter", &hunter)])?;
    Ok(found.map(|(hunters, names, texts, parties)| Traces::new(hunters, [names, texts, parties])))
}

/// An erasure of any guild whose server has stopped working on it.
pub fn abandoned(db: &mut Db) -> Result<Option<(GuildId, UserId)>> {
    let sql = "SELECT guild_id, hunter_id FROM erasures WHERE leased_until < statement_timestamp()
        ORDER BY leased_until LIMIT 1";
    optional(db, sql, &[])
}

const SHARED_NAMES: &str = "
    SELECT wanted FROM unnest(:names) wanted WHERE lower(wanted) IN (
        SELECT lower(known) FROM users,
            unnest(ARRAY[username, name, external_id COLLATE \"default\"] || other_external_ids COLLATE \"default\") known
        WHERE guild_id = :guild
        UNION ALL SELECT lower(name) FROM api_keys WHERE guild_id = :guild
    )";

/// Those of the names that a remaining user or an API key has too.
pub fn shared_names(db: &mut Db, guild: GuildId, traces: &Traces) -> Result<Vec<String>> {
    transaction::run(db, |db| {
        transaction::plan_for_bulk(db)?;
        rows(db, SHARED_NAMES, &[("guild", &guild), ("names", &Vec::from_iter(&traces.names))])
    })
}

/// An item from an earlier release has no time, and counts as older than anyone.
const GUILDS_WORDS: &str = "
    SELECT DISTINCT name FROM unnest(:names, :patterns, :since::timestamptz[]) wanted (name, pattern, since), (
        SELECT created_at, concat_ws(' ', title, description, target_name, target_detail) AS label
        FROM quests WHERE guild_id = :guild AND run_of IS NULL
        UNION ALL
        SELECT created_at, concat_ws(' ', name, description) FROM items WHERE guild_id = :guild
    ) labels
    WHERE (created_at < since) IS NOT false AND label ~* pattern";

/// Those of the names that a quest or an item had before the hunter did. So "Goblin King" can leave, and his quest stays.
pub fn guilds_words(db: &mut Db, guild: GuildId, traces: &Traces) -> Result<Vec<String>> {
    let wordlike = traces.wordlike_names(Utc::now()).map(|(name, since)| (name.clone(), since.to_rfc3339()));
    let (names, since): (Vec<String>, Vec<String>) = wordlike.unzip();
    let patterns = Vec::from_iter(names.iter().map(|name| whole_word(name)));
    transaction::run(db, |db| {
        transaction::plan_for_bulk(db)?;
        rows(db, GUILDS_WORDS, &[("guild", &guild), ("names", &names), ("patterns", &patterns), ("since", &since)])
    })
}

fn whole_word(name: &str) -> String {
    format!("(^|[^[:alnum:]]){}($|[^[:alnum:]])", history::literal(name))
}

/// Adds to what is stored: another server may be at the same work, and have read rows that are erased by now.
const REMEMBER: &str = "
    UPDATE erasures
    SET names = ARRAY(SELECT DISTINCT unnest(names || :names)), texts = ARRAY(SELECT DISTINCT unnest(texts || :texts)),
        parties = ARRAY(SELECT DISTINCT unnest(parties || :parties))
    WHERE guild_id = :guild AND hunter_id = :hunter AND leased_until IS NOT NULL";

/// Call it before the first row is rewritten, after which a past name may be found nowhere else.
pub fn remember(db: &mut Db, guild: GuildId, hunter: UserId, traces: &Traces) -> Result<()> {
    let [names, texts, parties] = [&traces.names, &traces.texts, &traces.parties].map(Vec::from_iter);
    let learnt: Params =
        &[("guild", &guild), ("hunter", &hunter), ("names", &names), ("texts", &texts), ("parties", &parties)];
    execute(db, REMEMBER, learnt)
}

/// Erases the memos of their item moves that are stored apart from their id, and what else is not found by one.
pub fn erase_unlinked(db: &mut Db, guild: GuildId, eraser: &Eraser) -> Result<()> {
    let distinctive = eraser.own.iter().filter(|name| is_distinctive(name));
    let words = Vec::from_iter(distinctive.map(|name| whole_word(name)));
    let (hunters, names) = (&eraser.traces.hunters, Vec::from_iter(&eraser.own));
    let params: Params =
        &[("guild", &guild), ("hunters", hunters), ("erased", &ERASED_TEXT), ("words", &words), ("names", &names)];
    transaction::run(db, |db| {
        tables::allow_erasing(db)?;
        transaction::plan_for_bulk(db)?;
        execute(db, include_str!("unlinked.sql"), params)
    })
}

pub fn finish(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    let sql = "UPDATE erasures SET names = '{}', texts = '{}', parties = '{}', leased_until = NULL
        WHERE guild_id = :guild AND hunter_id = :hunter";
    execute(db, sql, &[("guild", &guild), ("hunter", &hunter)])
}
