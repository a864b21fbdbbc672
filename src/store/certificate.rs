//! HTTPS certificates, with their ACME accounts and challenges.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    db::expression::{clock, from_now},
    schema::certificates,
};

/// A certificate from one authority is of no use once the operator has chosen another.
#[derive(Clone)]
pub struct CertificateKey {
    pub domain: String,
    pub directory: String,
}

impl CertificateKey {
    fn columns(&self) -> (&str, &str) {
        (&self.domain, &self.directory)
    }
}

/// It holds private keys, and so is not `Debug`.
#[derive(Queryable)]
pub struct CertificateRow {
    pub account: Option<String>,
    pub chain: Option<String>,
    pub private_key: Option<String>,
    pub order_at: DateTime<Utc>,
    pub attempts: i64,
    pub last_error: Option<String>,
    /// The database's time.
    pub now: DateTime<Utc>,
}

pub fn find(db: &mut Db, key: &CertificateKey) -> Result<Option<CertificateRow>> {
    use certificates::{account, attempts, chain, last_error, order_at, private_key};
    let columns = (account, chain, private_key, order_at, attempts, last_error, clock());
    Ok(certificates::table.find(key.columns()).select(columns).get_result(db).optional()?)
}

pub fn insert(db: &mut Db, key: &CertificateKey) -> Result<()> {
    diesel::insert_into(certificates::table)
        .values((certificates::domain.eq(&key.domain), certificates::directory.eq(&key.directory)))
        .on_conflict_do_nothing()
        .execute(db)?;
    Ok(())
}

/// Counts an attempt and puts off the next, if one is due. Of several servers, only one gets true.
pub fn begin_order(db: &mut Db, key: &CertificateKey, next_in_seconds: i64) -> Result<bool> {
    let due = certificates::table.find(key.columns()).filter(certificates::order_at.le(clock()));
    let begun =
        (certificates::attempts.eq(certificates::attempts + 1), certificates::order_at.eq(from_now(next_in_seconds)));
    Ok(diesel::update(due).set(begun).execute(db)? == 1)
}

pub fn set_account(db: &mut Db, key: &CertificateKey, account: Option<&str>) -> Result<()> {
    diesel::update(certificates::table.find(key.columns())).set(certificates::account.eq(account)).execute(db)?;
    Ok(())
}

pub fn set_challenge(db: &mut Db, key: &CertificateKey, token: &str, answer: &str) -> Result<()> {
    diesel::update(certificates::table.find(key.columns()))
        .set((certificates::challenge_token.eq(token), certificates::challenge_answer.eq(answer)))
        .execute(db)?;
    Ok(())
}

pub fn challenge_answer(db: &mut Db, token: &str) -> Result<Option<String>> {
    let asked = certificates::table.filter(certificates::challenge_token.eq(token));
    Ok(asked.select(certificates::challenge_answer).first::<Option<String>>(db).optional()?.flatten())
}

pub fn save(db: &mut Db, key: &CertificateKey, chain: &str, private_key: &str, renew_at: DateTime<Utc>) -> Result<()> {
    diesel::update(certificates::table.find(key.columns()))
        .set((
            certificates::chain.eq(chain),
            certificates::private_key.eq(private_key),
            certificates::order_at.eq(renew_at),
            certificates::attempts.eq(0),
            certificates::last_error.eq(None::<String>),
            certificates::challenge_token.eq(None::<String>),
            certificates::challenge_answer.eq(None::<String>),
        ))
        .execute(db)?;
    Ok(())
}

pub fn save_failure(db: &mut Db, key: &CertificateKey, error: &str, next_in_seconds: i64) -> Result<()> {
    diesel::update(certificates::table.find(key.columns()))
        .set((certificates::last_error.eq(error), certificates::order_at.eq(from_now(next_in_seconds))))
        .execute(db)?;
    Ok(())
}
