//! What each server must learn of soon, wherever it happened: ended credentials and new rulebooks.

use super::{Db, Result, statement::one};
use crate::rules::ids::{CredentialId, GuildId};

pub struct Bulletin {
    pub revoked: Vec<CredentialId>,
    /// Guilds, each with the number of its edition.
    pub editions: Vec<(GuildId, i64)>,
    /// To pass next time.
    pub mark: i64,
}

/// All that a reader may have missed since `mark`.
pub fn since(db: &mut Db, mark: i64) -> Result<Bulletin> {
    let (revoked, guilds, editions, mark): (_, Vec<GuildId>, Vec<i64>, _) =
        one(db, include_str!("bulletin/since.sql"), &[("mark", &mark)])?;
    Ok(Bulletin { revoked, editions: guilds.into_iter().zip(editions).collect(), mark })
}
