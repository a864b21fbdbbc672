//! Which officers chose a hunter's password, or gave them an external id.

use crate::{
    domain::types::{
        ids::{GuildId, UserId},
        text::ExternalId,
    },
    store::{
        Db, Result,
        db::statement::{execute, rows},
    },
};

/// Replaces who set each credential. `None` is the hunter's password. With no `officers`, it only forgets.
pub fn record(
    db: &mut Db,
    guild: GuildId,
    credentials: &[(UserId, Option<ExternalId>)],
    officers: &[UserId],
) -> Result<()> {
    if credentials.is_empty() {
        return Ok(());
    }
    let (hunters, ids): (Vec<UserId>, Vec<Option<ExternalId>>) = credentials.iter().cloned().unzip();
    let sql = "WITH given AS (SELECT * FROM unnest(:hunters, :ids) one (hunter, id)),
        replaced AS (
            DELETE FROM officer_credentials USING given
            WHERE guild_id = :guild AND hunter_id = given.hunter AND external_id IS NOT DISTINCT FROM given.id)
        INSERT INTO officer_credentials (guild_id, hunter_id, officer_id, external_id)
        SELECT :guild, hunter, officer, id FROM given, unnest(:officers) officer WHERE officer <> hunter";
    execute(db, sql, &[("guild", &guild), ("hunters", &hunters), ("ids", &ids), ("officers", &officers.to_vec())])
}

/// What the officer set, by the hunter's id.
pub fn set_by(db: &mut Db, guild: GuildId, officer: UserId) -> Result<Vec<(UserId, Option<ExternalId>)>> {
    let sql = "SELECT hunter_id, external_id FROM officer_credentials
        WHERE guild_id = :guild AND officer_id = :officer ORDER BY hunter_id";
    rows(db, sql, &[("guild", &guild), ("officer", &officer)])
}
