//! Deleting what has expired.

use super::{Db, Result, context::AppContext};
use crate::store;

/// Deletes a batch of expired tokens, records and throttle entries, and gives its size.
pub fn sweep(db: &mut Db, context: &AppContext) -> Result<usize> {
    context.auth_cache.forget_expired();
    context.keys.forget_expired();
    context.carried_over.forget_expired();
    Ok(store::cleanup::sweep(db)?)
}
