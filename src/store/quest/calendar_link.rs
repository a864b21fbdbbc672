//! The secret links to calendar feeds. A user has at most one.

use diesel::prelude::*;

use crate::{
    domain::types::ids::{GuildId, UserId},
    store::{Db, Result, schema::calendar_links},
};

pub fn replace(db: &mut Db, guild: GuildId, user: UserId, code_hash: &[u8]) -> Result<()> {
    let hash = calendar_links::code_hash.eq(code_hash);
    diesel::insert_into(calendar_links::table)
        .values((calendar_links::guild_id.eq(guild.0), calendar_links::user_id.eq(user.0), hash))
        .on_conflict((calendar_links::user_id, calendar_links::guild_id))
        .do_update()
        .set(hash)
        .execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, user: UserId) -> Result<()> {
    diesel::delete(calendar_links::table.find((user.0, guild.0))).execute(db)?;
    Ok(())
}

pub fn owner(db: &mut Db, code_hash: &[u8]) -> Result<Option<(GuildId, UserId)>> {
    let link = calendar_links::table.filter(calendar_links::code_hash.eq(code_hash));
    Ok(link.select((calendar_links::guild_id, calendar_links::user_id)).get_result(db).optional()?)
}
