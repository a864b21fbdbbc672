//! Signing in and out, refreshing, and changing passwords.
//!
//! Checking a password is slow and must not hold a connection, so it has three steps: `Attempt::begin`,
//! `Attempt::check`, and a use case that takes the `Checked` attempt.

use std::net::IpAddr;

use super::{
    access::{Credentials, May, SignedInUser, need::Act, unauthorized},
    password::{self, PasswordHash},
    secret::{self, REFRESH_TOKEN_PREFIX},
    throttle::LoginThrottle,
};
use crate::{
    domain::{
        auth::permission::Permission,
        error::{Code, Refusal},
        guild::Role,
        people::hunter::Hunter,
        types::{
            ids::{GuildId, UserId},
            normalize::{identity, normalize_case},
            text::{Password, one_line},
        },
    },
    service::{
        Db, Error, Result, Window,
        context::AppContext,
        guild,
        people::hunter,
        quest::recommendations::{Recommend, Recommendations},
        use_case::run_alone,
        write::write,
    },
    store::{
        self,
        auth::sign_in::{Account, EarlierUse, SignIn},
        people::status::Issuers,
    },
};

const REFRESH_TOKEN_DAYS: i64 = 30;

/// Within this time, reuse of a refresh token is treated as a second browser tab rather than theft.
const REUSE_GRACE_MILLISECONDS: i64 = 10_000;

/// Within this time, reuse under the same `Idempotency-Key` is treated as a retry after a lost response.
const RETRY_MILLISECONDS: i64 = 60_000;

pub struct Tokens {
    pub access_token: String,
    pub refresh_token: String,
    pub role: Role,
    pub hunter: Option<(Hunter, Recommendations)>,
}

pub struct Attempt {
    account: Option<Account>,
    throttle: LoginThrottle,
}

pub struct Checked {
    attempt: Attempt,
    right: bool,
}

fn find_account(db: &mut Db, guild: Option<GuildId>, username: &str) -> Result<Option<Account>> {
    match (guild, one_line(username)) {
        (Some(guild), Ok(username)) => Ok(store::auth::sign_in::account_named(db, guild, &username)?),
        _ => Ok(None),
    }
}

impl Attempt {
    pub fn begin(db: &mut Db, slug: Option<&str>, username: &str, address: IpAddr) -> Result<Self> {
        let guild = guild::id_of(db, slug)?;
        if guild.is_none() && slug.is_none() {
            let detail = "This server has no guild yet. Open the set-up link that it printed when it started.";
            return Err(Code::InvalidCredentials.because(detail).into());
        }
        let account = find_account(db, guild, username)?;
        // Unknown accounts are throttled too, or the throttle would reveal which exist.
        let place =
            guild.map_or_else(|| format!("slug {}", normalize_case(slug.unwrap_or_default())), |id| id.to_string());
        Self::unless_throttled(db, account, &place, username, address)
    }

    pub fn begin_as(db: &mut Db, person: &SignedInUser, address: IpAddr) -> Result<Self> {
        let account = store::auth::sign_in::account(db, person.guild, person.signed_in_as)?;
        let username = account.as_ref().map(|account| account.username_key.clone()).unwrap_or_default();
        Self::unless_throttled(db, account, &person.guild.to_string(), &username, address)
    }

    fn unless_throttled(
        db: &mut Db,
        account: Option<Account>,
        guild: &str,
        username: &str,
        address: IpAddr,
    ) -> Result<Self> {
        Ok(Self { account, throttle: LoginThrottle::admit(db, address, &format!("{guild}\n{}", identity(username)))? })
    }

    pub fn check(self, password: &Password) -> Checked {
        let right =
            password::verify(password, self.account.as_ref().and_then(|account| account.password_hash.as_deref()));
        Checked { attempt: self, right }
    }
}

impl Checked {
    /// The account's guild, if the password was right.
    pub fn guild(&self) -> Option<GuildId> {
        self.attempt.account.as_ref().filter(|_| self.right).map(|account| account.guild_id)
    }

    /// For a signed-in user who is asked for their password again. A wrong one counts as a failed login.
    pub(in crate::service) fn confirm(&self, db: &mut Db) -> Result<()> {
        self.admit(db, Code::InvalidCredentials.because("The password is wrong."), |_, _| Ok(()))
    }

    /// Runs `work` with the account locked, if the password was right and has not changed since.
    fn admit<T>(&self, db: &mut Db, wrong: Refusal, mut work: impl FnMut(&mut Db, &Account) -> Result<T>) -> Result<T> {
        let Attempt { account, throttle } = &self.attempt;
        let admitted = throttle.attempt(db, |db| {
            let Some(account) = account.as_ref().filter(|_| self.right) else { return Ok(None) };
            let now = store::auth::sign_in::lock_account(db, account.guild_id, account.id)?;
            now.filter(|now| now.password_hash == account.password_hash).map(|now| work(db, &now)).transpose()
        })?;
        Ok(admitted.ok_or(wrong)?)
    }
}

pub fn log_in(db: &mut Db, context: &AppContext, checked: &Checked) -> Result<Tokens> {
    let wrong = Code::InvalidCredentials.because("The username, password or guild is wrong.");
    checked.admit(db, wrong, |db, account| begin(db, context, account, None))
}

/// Signs a hunter in without a password, as a game server does for its player.
pub fn mint(db: &mut Db, context: &AppContext, officer: &May<Act>, hunter: UserId) -> Result<Tokens> {
    write(db, |db| {
        let (issuers, _) = officer.lock_issuers(db, Permission::Act)?;
        let account =
            store::auth::sign_in::lock_account(db, officer.guild, hunter)?.filter(|found| found.role == Role::Hunter);
        begin(db, context, &account.ok_or_else(|| Error::not_found("hunter", hunter))?, Some(&issuers))
    })
}

pub(in crate::service) fn begin(
    db: &mut Db,
    context: &AppContext,
    account: &Account,
    minted_by: Option<&Issuers>,
) -> Result<Tokens> {
    if account.suspended {
        return Err(Code::Suspended.because("This account is suspended from the guild.").into());
    }
    let id = store::auth::sign_in::begin(db, account.guild_id, account.id, minted_by)?;
    issue(db, context, &account.signed_in(id, minted_by.is_some()), None)
}

/// A sign-in's first refresh token is its `root`, and each later one is the root, a dot and a new secret. So a spent
/// token still leads to its sign-in after its row has been deleted.
fn issue(db: &mut Db, context: &AppContext, sign_in: &SignIn, root: Option<&str>) -> Result<Tokens> {
    let prefix = root.map_or_else(|| REFRESH_TOKEN_PREFIX.to_owned(), |root| format!("{root}."));
    let refresh_token = secret::generate(&prefix);
    store::auth::sign_in::add_refresh_token(
        db,
        sign_in.guild,
        sign_in.id,
        &secret::hash(&refresh_token),
        root.map(secret::hash).as_ref().map(|hash| hash.as_slice()),
        REFRESH_TOKEN_DAYS,
    )?;
    let rules = context.auth_cache.read_rules(db, sign_in.guild)?;
    let caller = Credentials::of(sign_in).with_rules(&rules);
    let hunter = match caller.own_hunter() {
        Some(id) => {
            let recommend = Recommend { caller: caller.clone(), hunter: None, only: None, window: Window::DEFAULT };
            Some((hunter::find(db, &caller, id)?, run_alone(db, &recommend)?))
        }
        None => None,
    };
    let access_token = context.signer().sign(sign_in, chrono::Utc::now().timestamp())?;
    Ok(Tokens { access_token, refresh_token, role: sign_in.role, hunter })
}

pub fn refresh(
    db: &mut Db,
    context: &AppContext,
    refresh_token: &str,
    idempotency_key: Option<&str>,
) -> Result<Tokens> {
    let refresh_token = refresh_token.trim();
    let root = refresh_token.split_once('.').map_or(refresh_token, |(root, _)| root);
    let (hash, key) = (secret::hash(refresh_token), idempotency_key.map(secret::hash));
    let tokens = write(db, |db| {
        let Some(sign_in) = store::auth::sign_in::lock_by_refresh_token(db, &hash)? else {
            let sign_in = store::auth::sign_in::lock_by_refresh_token(db, &secret::hash(root))?
                .ok_or_else(|| unauthorized("This refresh token is unknown or has expired. Sign in again."))?;
            return Ok(store::auth::sign_in::end(db, sign_in.guild, sign_in.id).map(|_| None)?);
        };
        match store::auth::sign_in::spend_refresh_token(db, &hash, key.as_ref().map(|key| key.as_slice()))? {
            None | Some(EarlierUse { milliseconds_ago: ..=RETRY_MILLISECONDS, has_same_key: true }) => {
                issue(db, context, &sign_in, Some(root)).map(Some)
            }
            Some(EarlierUse { milliseconds_ago: ..=REUSE_GRACE_MILLISECONDS, .. }) => {
                Err(unauthorized("This refresh token was just used.").into())
            }
            Some(_) => Ok(store::auth::sign_in::end(db, sign_in.guild, sign_in.id).map(|_| None)?),
        }
    })?;
    let stolen = "This refresh token was used before, so its sign-in has been ended. Sign in again.";
    tokens.ok_or_else(|| context.auth_cache.invalidate_after(|| unauthorized(stolen).into()))
}

pub fn log_out(db: &mut Db, context: &AppContext, person: &SignedInUser) -> Result<()> {
    let ended = context
        .auth_cache
        .invalidate_after(|| write(db, |db| Ok(store::auth::sign_in::end(db, person.guild, person.credential)?)))?;
    // A change of permissions gives a sign-in a new id, and this server may not know yet.
    let changed = "This sign-in has ended, or its permissions have changed. Refresh it and sign out again.";
    if ended { Ok(()) } else { Err(unauthorized(changed).into()) }
}

/// Ends the user's other sign-ins.
pub fn change_password(
    db: &mut Db,
    context: &AppContext,
    person: &SignedInUser,
    current: &Checked,
    new: &PasswordHash,
) -> Result<()> {
    let wrong = Code::InvalidCredentials.because("The current password is wrong.");
    let change = |db: &mut Db, account: &Account| {
        Ok(store::auth::sign_in::set_password(db, account.guild_id, account.id, Some(&new.0), Some(person.credential))?)
    };
    context.auth_cache.invalidate_after(|| current.admit(db, wrong, change))
}

/// For the operator's command line. Ends all of the user's sign-ins.
pub fn reset_password(db: &mut Db, slug: Option<&str>, username: &str, new: &PasswordHash) -> Result<()> {
    write(db, |db| {
        let guild = guild::id_of(db, slug)?;
        let missing = match (guild, slug) {
            (Some(_), _) => format!("the guild has no user named {username:?}"),
            (None, Some(slug)) => format!("there is no guild with the slug {slug:?}"),
            (None, None) => "the database has no guild yet; `guildhall serve` makes the first".to_owned(),
        };
        let account = find_account(db, guild, username)?.ok_or_else(|| Code::NotFound.because(missing))?;
        store::auth::sign_in::set_password(db, account.guild_id, account.id, Some(&new.0), None)?;
        Ok(store::auth::sign_in::note_password_source(db, account.guild_id, account.id, &[])?)
    })
}
