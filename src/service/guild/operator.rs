//! What the server's operator, who belongs to no guild, does with guilds.

pub use crate::store::guild::operator::GuildSummary;
use crate::{
    domain::{error::Code, types::ids::GuildId},
    service::{Db, Page, Result, Window, context::AppContext, write::write},
    store,
};

pub fn list(db: &mut Db, window: Window) -> Result<Page<GuildSummary>> {
    Ok(store::guild::operator::list(db, window)?)
}

pub fn find(db: &mut Db, slug: &str) -> Result<GuildId> {
    Ok(super::id_of(db, Some(slug))?.ok_or_else(|| Code::NotFound.because("No guild has this slug."))?)
}

/// Deletes all of the guild or, on any failure, none. It may be called again for a guild that is gone.
pub fn delete(db: &mut Db, context: &AppContext, guild: GuildId) -> Result<()> {
    store::event::sequence(db)?;
    let work = |db: &mut Db| {
        store::spreadsheet::lock_imports(db, guild)?;
        store::guild::rulebook::lock(db, guild)?;
        Ok(store::guild::operator::delete(db, guild)?)
    };
    context.auth_cache.invalidate_after(|| write(db, work))
}
