//! A guild's Discord bot. Whoever changes its messages, notices or roles holds the lock on its row.

pub mod code;
pub mod member;
pub mod message;
pub mod notice;
pub mod role;

use std::time::Duration;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    db::{
        expression::clock,
        statement::{one, optional, rows},
        transaction::{self, LockSpace},
    },
    schema::discord_bots,
};
use crate::domain::{
    discord::{Application, Bot, BotSettings, BotToken, Progress, RankRoles},
    types::ids::{GuildId, QuestId, Snowflake},
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = discord_bots, primary_key(guild_id), treat_none_as_null = true)]
struct BotRow {
    guild_id: i64,
    application_id: i64,
    account_id: i64,
    name: String,
    public_key: String,
    token: Option<String>,
    server_id: Option<i64>,
    channel_id: Option<i64>,
    open_to_join: bool,
    rank_roles: String,
    read_through: i64,
    has_work: bool,
    commands_stale: bool,
    commands_hash: Option<String>,
    roles_stale: bool,
    leased_until: Option<DateTime<Utc>>,
    retry_at: Option<DateTime<Utc>>,
    failures: i64,
    problem: Option<String>,
    commands_problem: Option<String>,
    channel_problem: Option<String>,
    roles_problem: Option<String>,
}

impl BotRow {
    fn of(Bot { guild, application, token, settings, progress }: Bot) -> Self {
        Self {
            guild_id: guild.0,
            application_id: application.id.0,
            account_id: application.account.0,
            name: application.name,
            public_key: application.public_key,
            token: token.map(|token| token.0),
            server_id: settings.server.map(|id| id.0),
            channel_id: settings.channel.map(|id| id.0),
            open_to_join: settings.open_to_join,
            rank_roles: serde_json::json!(settings.rank_roles.0).to_string(),
            read_through: progress.read_through,
            has_work: progress.has_work,
            commands_stale: progress.commands_stale,
            commands_hash: progress.commands_hash,
            roles_stale: progress.roles_stale,
            leased_until: progress.leased_until,
            retry_at: progress.retry_at,
            failures: progress.failures,
            problem: progress.problem,
            commands_problem: progress.commands_problem,
            channel_problem: progress.channel_problem,
            roles_problem: progress.roles_problem,
        }
    }

    fn into_bot(self) -> Result<Bot> {
        let rank_roles = serde_json::from_str(&self.rank_roles)?;
        Ok(Bot {
            guild: GuildId(self.guild_id),
            application: Application {
                id: Snowflake(self.application_id),
                account: Snowflake(self.account_id),
                name: self.name,
                public_key: self.public_key,
            },
            token: self.token.map(BotToken),
            settings: BotSettings {
                server: self.server_id.map(Snowflake),
                channel: self.channel_id.map(Snowflake),
                open_to_join: self.open_to_join,
                rank_roles: RankRoles(rank_roles),
            },
            progress: Progress {
                read_through: self.read_through,
                has_work: self.has_work,
                commands_stale: self.commands_stale,
                commands_hash: self.commands_hash,
                roles_stale: self.roles_stale,
                leased_until: self.leased_until,
                retry_at: self.retry_at,
                failures: self.failures,
                problem: self.problem,
                commands_problem: self.commands_problem,
                channel_problem: self.channel_problem,
                roles_problem: self.roles_problem,
            },
        })
    }
}

pub fn find(db: &mut Db, guild: GuildId) -> Result<Option<Bot>> {
    let found = discord_bots::table.find(guild.0).select(BotRow::as_select()).get_result(db).optional()?;
    found.map(BotRow::into_bot).transpose()
}

/// With the database's time.
pub fn lock(db: &mut Db, guild: GuildId) -> Result<Option<(Bot, DateTime<Utc>)>> {
    let row = discord_bots::table.find(guild.0).select((BotRow::as_select(), clock())).for_no_key_update();
    let found: Option<(BotRow, DateTime<Utc>)> = row.get_result(db).optional()?;
    found.map(|(row, now)| Ok((row.into_bot()?, now))).transpose()
}

pub fn save(db: &mut Db, bot: &Bot) -> Result<()> {
    let row = BotRow::of(bot.clone());
    let insert = diesel::insert_into(discord_bots::table).values(&row);
    insert.on_conflict(discord_bots::guild_id).do_update().set(&row).execute(db)?;
    Ok(())
}

/// Also deletes everything that belongs to it.
pub fn delete(db: &mut Db, guild: GuildId) -> Result<bool> {
    Ok(diesel::delete(discord_bots::table.find(guild.0)).execute(db)? == 1)
}

/// Whether another guild has this application. The answer holds until the transaction ends.
pub fn is_used_elsewhere(db: &mut Db, guild: GuildId, application: Snowflake) -> Result<bool> {
    transaction::advisory_lock(db, LockSpace::DiscordApplication, application.0)?;
    let sql = "SELECT EXISTS (
        SELECT FROM discord_bots WHERE application_id = :application AND guild_id <> :guild AND token IS NOT NULL)";
    one(db, sql, &[("guild", &guild), ("application", &application)])
}

pub struct BotSummary {
    pub guild: GuildId,
    pub slug: String,
    pub public_key: String,
    /// Until its work may go on, or `None` if it has none.
    pub wait: Option<Duration>,
}

const SUMMARIES: &str = "
    SELECT guild_id, (SELECT slug FROM guilds WHERE id = bot.guild_id), public_key,
        CASE WHEN token IS NOT NULL AND (has_work OR EXISTS (
            SELECT FROM events WHERE guild_id = bot.guild_id AND position + 0 > bot.read_through
        )) THEN greatest(ceil(extract(epoch FROM greatest(leased_until, retry_at) - clock_timestamp()) * 1000), 0)::bigint END
    FROM discord_bots bot ORDER BY guild_id";

pub fn summaries(db: &mut Db) -> Result<Vec<BotSummary>> {
    let found: Vec<(GuildId, String, String, Option<i64>)> = rows(db, SUMMARIES, &[])?;
    let summary = |(guild, slug, public_key, wait): (_, _, _, Option<i64>)| BotSummary {
        guild,
        slug,
        public_key,
        wait: wait.map(|milliseconds| Duration::from_millis(milliseconds.unsigned_abs())),
    };
    Ok(found.into_iter().map(summary).collect())
}

/// What has happened since the bot last read the feed.
pub struct NewEvents {
    pub last_position: i64,
    pub types: Vec<String>,
    pub quests: Vec<QuestId>,
}

/// Reads the new events, and queues their notifications. Those of the types `mentioned` go to the channel.
pub fn read_events(db: &mut Db, bot: &Bot, mentioned: Vec<&str>) -> Result<Option<NewEvents>> {
    let found = optional(
        db,
        include_str!("read_events.sql"),
        &[("guild", &bot.guild), ("after", &bot.progress.read_through), ("mentioned", &mentioned)],
    )?;
    Ok(found.map(|(last_position, types, quests)| NewEvents { last_position, types, quests }))
}

/// Whether the guild has any items, any sessions and any characters.
pub fn things_in_use(db: &mut Db, guild: GuildId) -> Result<(bool, bool, bool)> {
    let sql = "SELECT EXISTS (SELECT FROM items WHERE guild_id = :guild),
        EXISTS (SELECT FROM quests WHERE guild_id + 0 = :guild AND session_at IS NOT NULL),
        EXISTS (SELECT FROM users WHERE guild_id = :guild AND player_id IS NOT NULL)";
    one(db, sql, &[("guild", &guild)])
}
