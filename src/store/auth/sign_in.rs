//! Passwords, sign-ins, refresh tokens and the list of revocations.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use crate::{
    domain::{
        auth::permission::Permissions,
        guild::Role,
        types::{
            ids::{CredentialId, GuildId, UserId},
            normalize::identities,
        },
    },
    store::{
        Db, Error, Result,
        db::expression::{clock, from_now, plus_zero},
        people::{invitation, status::Issuers},
        schema::{refresh_tokens, sign_ins, users},
    },
};

/// Per user. Minted sign-ins are counted separately, so that minting never ends the user's own.
const MAX_SIGN_INS: usize = 50;
/// Per sign-in, used or not.
const MAX_REFRESH_TOKENS: usize = 32;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = users)]
pub struct Account {
    pub guild_id: GuildId,
    pub id: UserId,
    pub role: Role,
    pub username_key: String,
    pub password_hash: Option<String>,
    pub suspended: bool,
    pub permissions: Permissions,
}

pub fn account_named(db: &mut Db, guild: GuildId, username: &str) -> Result<Option<Account>> {
    for key in identities(username) {
        let named = users::table.filter(users::guild_id.eq(guild.0).and(users::username_key.eq(key)));
        if let Some(account) = named.select(Account::as_select()).get_result(db).optional()? {
            return Ok(Some(account));
        }
    }
    Ok(None)
}

pub fn account(db: &mut Db, guild: GuildId, user: UserId) -> Result<Option<Account>> {
    Ok(users::table.find((guild.0, user.0)).select(Account::as_select()).first(db).optional()?)
}

pub fn lock_account(db: &mut Db, guild: GuildId, user: UserId) -> Result<Option<Account>> {
    let account = users::table.find((guild.0, user.0)).select(Account::as_select());
    Ok(account.for_no_key_update().get_result(db).optional()?)
}

/// Also deletes the user's personal link, and ends all their sign-ins except `keep`.
pub fn set_password(
    db: &mut Db,
    guild: GuildId,
    user: UserId,
    hash: Option<&str>,
    keep: Option<CredentialId>,
) -> Result<()> {
    diesel::update(users::table.find((guild.0, user.0))).set(users::password_hash.eq(hash)).execute(db)?;
    super::officer_credentials::record(db, guild, &[(user, None)], &[])?;
    invitation::void_personal(db, guild, &[user])?;
    let theirs = sign_ins::guild_id.eq(guild.0).and(sign_ins::user_id.eq(user.0));
    diesel::delete(sign_ins::table.filter(theirs).filter(sign_ins::id.ne(keep.map_or(0, |id| id.0)))).execute(db)?;
    Ok(())
}

/// Records whether another officer set the password, or made the link that did. `officers` is empty for the Guild
/// Master or an API key. The user's own change does not clear the flag, since anyone who knew the old password can make
/// it.
pub fn note_password_source(db: &mut Db, guild: GuildId, user: UserId, officers: &[UserId]) -> Result<()> {
    let from_another = officers.iter().any(|officer| *officer != user);
    let account = users::table.find((guild.0, user.0));
    if from_another || officers.is_empty() {
        diesel::update(account).set(users::password_from_officer.eq(from_another)).execute(db)?;
    } else {
        // Another officer may have signed in as them from Discord.
        let at_risk = account.filter(users::discord_from_officer);
        diesel::update(at_risk).set(users::password_from_officer.eq(true)).execute(db)?;
    }
    Ok(())
}

pub fn is_password_from_officer(db: &mut Db, guild: GuildId, user: UserId) -> Result<bool> {
    Ok(users::table.find((guild.0, user.0)).select(users::password_from_officer).get_result(db)?)
}

/// Returns all but the `keep` rows that expire last. Sorted here, since an ORDER BY might make the planner scan the
/// expiry index.
fn oldest<Id>(mut rows: Vec<(Id, DateTime<Utc>)>, keep: usize) -> Vec<Id> {
    rows.sort_by_key(|(_, expires_at)| std::cmp::Reverse(*expires_at));
    rows.into_iter().skip(keep).map(|(id, _)| id).collect()
}

/// Creates a sign-in. At the limit, it ends the least recently refreshed one. The account must be locked.
pub fn begin(db: &mut Db, guild: GuildId, user: UserId, minted_by: Option<&Issuers>) -> Result<CredentialId> {
    let theirs = sign_ins::table
        .filter(plus_zero(sign_ins::guild_id).eq(guild.0).and(sign_ins::user_id.eq(user.0)))
        .filter(sign_ins::minted.eq(minted_by.is_some()));
    for id in oldest::<CredentialId>(theirs.select((sign_ins::id, sign_ins::expires_at)).load(db)?, MAX_SIGN_INS - 1) {
        end(db, guild, id)?;
    }
    let row = (
        sign_ins::guild_id.eq(guild.0),
        sign_ins::user_id.eq(user.0),
        sign_ins::api_key_id.eq(minted_by.and_then(|issuers| issuers.key).map(|key| key.0)),
        sign_ins::minted.eq(minted_by.is_some()),
        sign_ins::issuer_ids.eq(minted_by.map(Issuers::officer_ids).unwrap_or_default()),
        sign_ins::expires_at.eq(clock()),
    );
    Ok(diesel::insert_into(sign_ins::table).values(row).returning(sign_ins::id).get_result(db)?)
}

/// Stores a refresh token, and extends the sign-in and its first token (`root`) to the same expiry. At the limit, the
/// oldest other token is deleted.
pub fn add_refresh_token(
    db: &mut Db,
    guild: GuildId,
    sign_in: CredentialId,
    hash: &[u8],
    root: Option<&[u8]>,
    days: i64,
) -> Result<()> {
    let expires_at: DateTime<Utc> = diesel::update(sign_ins::table.find((sign_in.0, guild.0)))
        .set(sign_ins::expires_at.eq(from_now(days * 24 * 60 * 60)))
        .returning(sign_ins::expires_at)
        .get_result(db)?;
    let row = (
        refresh_tokens::guild_id.eq(guild.0),
        refresh_tokens::sign_in_id.eq(sign_in.0),
        refresh_tokens::token_hash.eq(hash),
        refresh_tokens::expires_at.eq(expires_at),
    );
    diesel::insert_into(refresh_tokens::table).values(row).execute(db)?;
    let Some(root) = root else { return Ok(()) };
    diesel::update(refresh_tokens::table.find(root)).set(refresh_tokens::expires_at.eq(expires_at)).execute(db)?;
    let stored = refresh_tokens::table
        .filter(refresh_tokens::guild_id.eq(guild.0).and(refresh_tokens::sign_in_id.eq(sign_in.0)))
        .select((refresh_tokens::token_hash, refresh_tokens::expires_at));
    let surplus = oldest::<Vec<u8>>(stored.load(db)?, MAX_REFRESH_TOKENS);
    if !surplus.is_empty() {
        diesel::delete(refresh_tokens::table.filter(refresh_tokens::token_hash.eq_any(surplus))).execute(db)?;
    }
    Ok(())
}

pub struct SignIn {
    pub guild: GuildId,
    pub id: CredentialId,
    pub user: UserId,
    pub role: Role,
    pub permissions: Permissions,
}

impl Account {
    /// A sign-in that was minted carries no permissions, whoever it is for.
    pub fn signed_in(&self, id: CredentialId, minted: bool) -> SignIn {
        let permissions = if minted { Permissions::NONE } else { self.permissions };
        SignIn { guild: self.guild_id, id, user: self.id, role: self.role, permissions }
    }
}

/// Locks the sign-in of a refresh token that has not expired.
pub fn lock_by_refresh_token(db: &mut Db, hash: &[u8]) -> Result<Option<SignIn>> {
    let token = refresh_tokens::table.find(hash).filter(refresh_tokens::expires_at.gt(clock()));
    let owner = token.select((refresh_tokens::guild_id, refresh_tokens::sign_in_id));
    let Some((guild, id)) = owner.get_result::<(GuildId, CredentialId)>(db).optional()? else { return Ok(None) };
    let sign_in =
        sign_ins::table.find((id.0, guild.0)).select((sign_ins::user_id, sign_ins::minted)).for_no_key_update();
    // The sign-in has ended or just got a new id. A retry reads the token again and finds out which.
    let (user, minted) = sign_in.get_result(db).optional()?.ok_or(Error::Stale)?;
    Ok(account(db, guild, user)?.map(|account| account.signed_in(id, minted)))
}

/// An earlier use of a refresh token.
pub struct EarlierUse {
    pub milliseconds_ago: i64,
    pub has_same_key: bool,
}

/// Marks the token as used, with the hash of the request's `Idempotency-Key`. If it was already used, returns that use
/// instead. Its sign-in must be locked.
pub fn spend_refresh_token(db: &mut Db, hash: &[u8], key: Option<&[u8]>) -> Result<Option<EarlierUse>> {
    let token = refresh_tokens::table.find(hash);
    let (used_at, used_key, now): (Option<DateTime<Utc>>, Option<Vec<u8>>, DateTime<Utc>) = token
        .select((refresh_tokens::used_at, refresh_tokens::idempotency_key_hash, clock()))
        .get_result(db)
        .optional()?
        .ok_or(Error::Stale)?;
    if used_at.is_none() {
        diesel::update(token)
            .set((refresh_tokens::used_at.eq(now), refresh_tokens::idempotency_key_hash.eq(key)))
            .execute(db)?;
    }
    let has_same_key = key.is_some() && used_key.as_deref() == key;
    Ok(used_at.map(|used_at| EarlierUse { milliseconds_ago: (now - used_at).num_milliseconds(), has_same_key }))
}

/// False if there was none to end.
pub fn end(db: &mut Db, guild: GuildId, sign_in: CredentialId) -> Result<bool> {
    Ok(diesel::delete(sign_ins::table.find((sign_in.0, guild.0))).execute(db)? == 1)
}

pub fn exists(db: &mut Db, guild: GuildId, id: CredentialId, user: UserId) -> Result<bool> {
    let owner = sign_ins::table.find((id.0, guild.0)).select(sign_ins::user_id).get_result::<UserId>(db).optional()?;
    Ok(owner == Some(user))
}
