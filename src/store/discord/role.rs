//! The roles that the bot has given, and how they differ from those that ranks call for.

use crate::{
    domain::{
        discord::Bot,
        types::ids::{GuildId, Snowflake},
    },
    store::{
        Db, Result,
        db::statement::{execute, optional},
    },
};

#[derive(Debug, Clone, Copy)]
pub struct RoleChange {
    pub account: Snowflake,
    pub server: Snowflake,
    pub role: Snowflake,
    /// If not, it is to be taken back.
    pub is_given: bool,
}

/// A member's rank is that of their strongest hunter in play. The pattern admits only numbers that fit a bigint.
const NEXT_CHANGE: &str = "
    WITH strongest AS (
        SELECT DISTINCT ON (1)
            CASE WHEN external_id LIKE 'discord:%' THEN external_id ELSE (
                SELECT external_id FROM users player WHERE guild_id = :guild AND id = played.player_id
            ) END AS external_id, rank
        FROM users played
        WHERE guild_id = :guild AND (external_id LIKE 'discord:%' OR player_id IS NOT NULL)
            AND NOT (retired OR suspended OR pending) AND cardinality(:ranks) > 0
        ORDER BY 1, power DESC
    ), due AS MATERIALIZED (
        SELECT substring(external_id FROM '^discord:([1-9][0-9]{0,17}|[1-8][0-9]{18})$')::bigint AS account_id,
            :server AS server_id, (:roles)[array_position(:ranks, rank::text)] AS role_id
        FROM strongest WHERE rank = ANY (:ranks)
    ), given AS (
        SELECT account_id, server_id, role_id FROM discord_roles WHERE guild_id = :guild
    )
    SELECT *, true FROM (SELECT * FROM due WHERE account_id IS NOT NULL EXCEPT TABLE given) missing
    UNION ALL
    SELECT *, false FROM (TABLE given EXCEPT TABLE due) surplus
    ORDER BY 1, 4 DESC LIMIT 1";

pub fn next_change(db: &mut Db, bot: &Bot) -> Result<Option<RoleChange>> {
    let mapped = bot.settings.rank_roles.0.iter().filter(|_| bot.settings.server.is_some());
    let (ranks, roles): (Vec<&str>, Vec<Snowflake>) = mapped.map(|(rank, role)| (rank.as_str(), *role)).unzip();
    let found = optional(
        db,
        NEXT_CHANGE,
        &[("guild", &bot.guild), ("server", &bot.settings.server), ("ranks", &ranks), ("roles", &roles)],
    )?;
    Ok(found.map(|(account, server, role, is_given)| RoleChange { account, server, role, is_given }))
}

/// `is_held` is false if the account was not in the server.
pub fn record(db: &mut Db, guild: GuildId, change: RoleChange, is_held: bool) -> Result<()> {
    let RoleChange { account, server, role, is_given } = change;
    let sql = match is_given {
        true => "INSERT INTO discord_roles VALUES (:guild, :account, :server, :role, :is_held) ON CONFLICT DO NOTHING",
        false => {
            "DELETE FROM discord_roles
            WHERE guild_id = :guild AND account_id = :account AND server_id = :server AND role_id = :role"
        }
    };
    execute(
        db,
        sql,
        &[("guild", &guild), ("account", &account), ("server", &server), ("role", &role), ("is_held", &is_held)],
    )
}

const RETRY: &str = "
    WITH forgotten AS (
        DELETE FROM discord_roles WHERE guild_id = :guild AND account_id = :account AND NOT is_held RETURNING 1
    )
    UPDATE discord_bots SET roles_stale = true, has_work = true WHERE guild_id = :guild AND EXISTS (TABLE forgotten)";

/// Has the role of an account given again, if it was not in the server at the last try.
pub fn retry(db: &mut Db, guild: GuildId, account: Snowflake) -> Result<()> {
    execute(db, RETRY, &[("guild", &guild), ("account", &account)])
}

/// Leaves a role with whoever has it.
pub fn forget(db: &mut Db, guild: GuildId, role: Snowflake) -> Result<()> {
    let sql = "DELETE FROM discord_roles WHERE guild_id = :guild AND role_id = :role";
    execute(db, sql, &[("guild", &guild), ("role", &role)])
}
