//! Listing a server's guilds, and deleting one.

use diesel::connection::SimpleConnection;

use super::tables;
use crate::{
    domain::types::{
        ids::GuildId,
        text::{Name, Slug},
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Page, Window},
            statement::{execute, rows},
            transaction::{self, LockSpace},
        },
        event,
    },
};

pub struct GuildSummary {
    pub id: GuildId,
    pub slug: Slug,
    pub name: Name,
    pub hunters: i64,
}

const LIST: &str = "
    SELECT id, slug, name, (SELECT count(*) FROM users WHERE guild_id = guilds.id) - 1
    FROM guilds WHERE id > :after ORDER BY id LIMIT :rows";

pub fn list(db: &mut Db, window: Window) -> Result<Page<GuildSummary>> {
    let found: Vec<(GuildId, Slug, Name, i64)> =
        rows(db, LIST, &[("after", &window.after_id()), ("rows", &window.rows())])?;
    let guilds = found.into_iter().map(|(id, slug, name, hunters)| GuildSummary { id, slug, name, hunters });
    Ok(window.page(guilds.collect(), |guild| Key::id(guild.id.0)))
}

/// Only the first guild can be the demo.
const FORGET_DEMO: &str = "UPDATE settings SET uses_demo_password = false
    WHERE uses_demo_password AND :guild = (SELECT min(id) FROM guilds)";

/// The feed's latest position must not fall, or a server would conclude that the database has lost writes.
const KEEP_HEAD: &str = "INSERT INTO pruned_events AS known (guild_id, position) VALUES (0, :head)
    ON CONFLICT (guild_id) DO UPDATE SET position = greatest(known.position, excluded.position)";

/// With what the sequencer made of them.
const DELETE_LATE_EVENTS: &str = "
    WITH unnumbered AS (
        DELETE FROM event_outbox WHERE guild_id = :guild
    ), late AS (
        DELETE FROM events WHERE guild_id = :guild AND position > :head RETURNING readers, created_at
    ), unlisted AS (
        DELETE FROM event_readers WHERE guild_id = :guild AND hunter_id = ANY (ARRAY(SELECT unnest(readers) FROM late))
    )
    DELETE FROM notifications WHERE guild_id = :guild AND created_at >= (SELECT min(created_at) FROM late)";

/// Deletes every row of the guild, inside a transaction that holds its rulebook's lock.
pub fn delete(db: &mut Db, guild: GuildId) -> Result<()> {
    tables::allow_erasing(db)?;
    transaction::plan_for_bulk(db)?;
    execute(db, FORGET_DEMO, &[("guild", &guild)])?;
    let head = event::head(db)?;
    // First and alone, since it is the largest, and no other guild's work waits for its rows.
    db.batch_execute(&format!("DELETE FROM events WHERE guild_id = {guild}"))?;

    // One statement, whose foreign keys are checked at its end, so that the order of the tables does not matter.
    let rest = tables::all(db)?.into_iter().filter(|table| !["events", "event_outbox"].contains(&table.name.as_str()));
    let rest =
        Vec::from_iter(rest.map(|it| format!("{0}_gone AS (DELETE FROM {0} WHERE guild_id = {guild})", it.name)));
    db.batch_execute(&format!("WITH {} DELETE FROM guilds WHERE id = {guild}", rest.join(", ")))?;

    // Last, since every guild's feed waits for this lock. The sequencer may have moved events meanwhile.
    transaction::advisory_lock(db, LockSpace::Sequencer, 0)?;
    let latest = head.max(event::head(db)?);
    execute(db, DELETE_LATE_EVENTS, &[("guild", &guild), ("head", &head)])?;
    execute(db, KEEP_HEAD, &[("head", &latest)])
}
