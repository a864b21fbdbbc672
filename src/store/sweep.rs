//! Deletes rows that have had their time.

use super::{Db, Result, statement::execute};

/// Each deletes a batch, and leaves alone what another server is sweeping.
macro_rules! expired {
    ($table:literal, $condition:literal) => {
        concat!(
            "DELETE FROM ",
            $table,
            " WHERE ctid = ANY(ARRAY(SELECT ctid FROM ",
            $table,
            " WHERE ",
            $condition,
            " LIMIT 5000 FOR UPDATE SKIP LOCKED))"
        )
    };
}

const SWEEPS: [&str; 5] = [
    expired!("sign_ins", "expires_at < now()"),
    expired!("refresh_tokens", "expires_at < now()"),
    expired!("idempotency_records", "created_at < now() - interval '24 hours'"),
    expired!("login_failures", "failed_at < now() - interval '1 minute'"),
    // Twice the life of an access token, for servers whose clocks differ.
    expired!("revocations", "revoked_at < now() - interval '30 minutes'"),
];

/// Gives the number of rows deleted; call it until that is 0.
pub fn sweep(db: &mut Db) -> Result<usize> {
    SWEEPS.iter().map(|sql| execute(db, sql, &[])).sum()
}
