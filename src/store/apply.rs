//! The one way in which money, items, a quest's progress, heroes, events and kept answers are written.

mod books;
mod document;

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use diesel::{connection::SimpleConnection, prelude::*, sql_types::Text};
use sha2::{Digest, Sha256};

use self::document::Document;
use super::{Db, Result, idempotency::Receipt, statement::one};
use crate::rules::{event::Actor, ids::GuildId, outcome::Outcome, rulebook::Rules, text::Name};

const SOURCE: &str = include_str!("apply/apply.sql");

/// With its hash in its name, the function changes without a migration, and no server runs another's version.
static NAME: LazyLock<String> =
    LazyLock::new(|| format!("apply_{}", hex::encode(Sha256::digest(SOURCE).split_at(8).0)));

static CALL: LazyLock<String> =
    LazyLock::new(|| format!("SELECT {}(:guild, :outcome::jsonb, :answer), statement_timestamp()", *NAME));

pub(super) fn install(db: &mut Db) -> Result<()> {
    define_sql_function!(fn to_regproc(name: Text) -> Nullable<BigInt>);
    if diesel::select(to_regproc(NAME.as_str()).is_null()).get_result(db)? {
        db.batch_execute(&SOURCE.replacen("FUNCTION apply(", &format!("FUNCTION {}(", *NAME), 1))?;
    }
    Ok(())
}

pub struct Applied {
    /// The id of the last ledger entry, if any was made.
    pub entry: Option<i64>,
    pub at: DateTime<Utc>,
    /// The name under which entries were made.
    pub by: Option<Name>,
}

/// One round trip, which outside a transaction is one by itself. It fails unless `rules` are still the guild's.
/// Without an actor, it was the clock.
pub fn apply(
    db: &mut Db,
    guild: GuildId,
    rules: Option<Rules>,
    actor: Option<&Actor>,
    outcome: &Outcome,
    receipt: Option<Receipt>,
) -> Result<Applied> {
    let document = Document::json(rules, actor, outcome, receipt)?;
    let answer = receipt.map(|receipt| receipt.answer.body.as_slice());
    let (entry, at) = one(db, &CALL, &[("guild", &guild), ("outcome", &document), ("answer", &answer)])?;
    Ok(Applied { entry, at, by: actor.map(|actor| actor.principal.name.clone()) })
}
