//! Authorization. A use case states what it requires by taking one of the types here, which only this module can
//! construct. Access is denied by default.

mod acting;
mod carry_over;
mod officer;
mod roles;

use std::{
    ops::Deref,
    sync::{Arc, atomic::AtomicI64},
};

pub use self::{
    acting::{ActingHunter, Claim},
    roles::{GuildMasterInPerson, May, MayEither, Need, Player, PlayerOr, SelfOr, SignedInUser, need},
};
use super::api_key_cache::KnownKey;
pub use crate::service::error::unauthorized;
use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        error::Code,
        event::{Actor, ActorKind, HunterRef, Principal, View},
        guild::{Role, rulebook::Rules},
        people::hunter::HunterKey,
        types::{
            ids::{CredentialId, GuildId, UserId},
            text::Name,
        },
    },
    service::{Db, Epoch, Error, Result, context::AppContext, use_case::Scope},
    store::{self, auth::sign_in::SignIn},
};

/// A verified access token or API key. Together with its guild's rules it makes a `Caller`.
#[derive(Debug, Clone)]
pub struct Credentials {
    pub guild: GuildId,
    /// For an API key, the guild's Guild Master.
    pub(in crate::service) signed_in_as: UserId,
    pub(in crate::service) credential: CredentialId,
    sender: Sender,
    granted: Permissions,
    /// A Unix timestamp; `None` for an API key.
    expires_at: Option<i64>,
    /// The epoch in which they are known to be valid; `None` for the server's own work.
    pub(in crate::service) epoch: Option<Epoch>,
}

#[derive(Debug, Clone)]
enum Sender {
    Master,
    Hunter,
    Key(Name),
}

/// Anyone signed in.
#[derive(Debug, Clone)]
pub struct Caller {
    credentials: Credentials,
    rules: Rules,
    acting_as: Option<UserId>,
    /// The permissions of this request. Under `Act-As-Hunter` they may be fewer than were granted.
    permissions: Permissions,
    /// The permissions that the request needed beyond its route's. An idempotent replay requires them too.
    relied_on: Arc<AtomicI64>,
}

impl Deref for Caller {
    type Target = Credentials;

    fn deref(&self) -> &Credentials {
        &self.credentials
    }
}

/// `action` completes the message "Only ... may".
fn only_with(permission: Permission, action: &str) -> String {
    format!("Only the Guild Master, or someone with the permission \"{permission}\", may {action}.")
}

pub(in crate::service) fn forbidden(detail: &str) -> Error {
    Code::Forbidden.because(detail).into()
}

impl Credentials {
    /// The `AuthCache` must be fresh.
    pub fn from_access_token(context: &AppContext, token: &str) -> Result<Self> {
        let claims = context.signer().verify(token)?;
        if context.auth_cache.revokes(claims.sid) {
            return Err(unauthorized(
                "This sign-in has ended, or its permissions have changed. Refresh it or sign in again.",
            )
            .into());
        }
        let sign_in = SignIn {
            guild: claims.guild,
            id: claims.sid,
            user: claims.user()?,
            role: claims.role,
            permissions: claims.permissions,
        };
        Ok(Self { expires_at: Some(claims.exp), epoch: Some(claims.epoch), ..Self::of(&sign_in) })
    }

    pub fn from_api_key(KnownKey { guild, master, key, epoch }: KnownKey) -> Self {
        let sender = Sender::Key(key.name);
        Self {
            guild,
            signed_in_as: master,
            credential: key.id,
            sender,
            granted: key.permissions,
            expires_at: None,
            epoch: Some(epoch),
        }
    }

    pub(in crate::service) fn of(sign_in: &SignIn) -> Self {
        let (sender, granted) = match sign_in.role {
            Role::GuildMaster => (Sender::Master, Permissions::ALL),
            Role::Hunter => (Sender::Hunter, sign_in.permissions),
        };
        Self {
            guild: sign_in.guild,
            signed_in_as: sign_in.user,
            credential: sign_in.id,
            sender,
            granted,
            expires_at: None,
            epoch: None,
        }
    }

    /// For the server's own work on a user's behalf.
    pub(in crate::service) fn on_behalf_of(guild: GuildId, user: UserId, role: Role) -> Self {
        Self::of(&SignIn { guild, id: CredentialId(0), user, role, permissions: Permissions::NONE })
    }

    pub fn with_rules(self, rules: &Rules) -> Caller {
        Caller {
            permissions: self.granted,
            credentials: self,
            rules: rules.clone(),
            acting_as: None,
            relied_on: Arc::default(),
        }
    }

    pub(in crate::service) fn signed_in_hunter(&self) -> Option<UserId> {
        matches!(self.sender, Sender::Hunter).then_some(self.signed_in_as)
    }

    pub fn is_api_key(&self) -> bool {
        self.api_key().is_some()
    }

    pub(in crate::service) fn api_key(&self) -> Option<CredentialId> {
        matches!(self.sender, Sender::Key(_)).then_some(self.credential)
    }

    /// The scope of this caller's `Idempotency-Key`s: the user's id, or one shared by all the guild's API keys.
    pub(in crate::service) fn idempotency_scope(&self) -> i64 {
        self.api_key().map_or(self.signed_in_as.0, |_| store::idempotency::API_KEYS)
    }

    /// Checks expiry and revocation again, for a long-lived request such as a stream.
    pub fn is_still_signed_in(&self, context: &AppContext) -> bool {
        self.expires_at.is_none_or(|expiry| chrono::Utc::now().timestamp() < expiry)
            && !context.auth_cache.revokes(self.credential)
    }
}

impl Caller {
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn scope(&self) -> Scope<'_> {
        Scope { guild: self.guild, rules: &self.rules }
    }

    pub fn permissions(&self) -> Permissions {
        self.permissions
    }

    /// The hunter that this request is handled as, if any. `None` by itself grants nothing.
    pub fn own_hunter(&self) -> Option<UserId> {
        self.acting_as.or(self.signed_in_hunter())
    }

    /// Whether a message may call this hunter "you". An API key that acts for them is assumed to relay it.
    pub(in crate::service) fn speaks_to(&self, hunter: UserId) -> bool {
        self.own_hunter() == Some(hunter) && self.other_sender().is_none()
    }

    pub(in crate::service) fn has(&self, permission: Permission) -> bool {
        self.permissions.allows(permission)
    }

    pub(in crate::service) fn lacks(&self, permission: Permission, action: &str) -> Error {
        let both =
            self.acting_as.map_or("", |_| " Under Act-As-Hunter, both the hunter and whoever acts for them need it.");
        forbidden(&(only_with(permission, action) + both))
    }

    pub(in crate::service) fn view_of_events(&self) -> View {
        if self.has(Permission::Read) { View::All } else { View::Public(self.own_hunter()) }
    }

    /// The signed-in user who sent the request, unless it is a hunter acting as themselves. `None` for an API key.
    pub(in crate::service) fn other_sender(&self) -> Option<UserId> {
        Some(self.signed_in_as).filter(|&user| self.api_key().is_none() && Some(user) != self.own_hunter())
    }

    /// The actor for this request's events. Users in `known` need no query.
    pub(in crate::service) fn actor(&self, db: &mut Db, known: &[Option<HunterRef>]) -> Result<Actor> {
        let mut user = |kind, id: UserId| -> Result<Principal> {
            let found = match known.iter().flatten().find(|user| user.id == id) {
                Some(user) => Some(user.clone()),
                None => store::people::hunter::hunter_ref(db, self.guild, id)?,
            };
            let HunterRef { name, external_id, .. } =
                found.ok_or_else(|| unauthorized("This user no longer exists."))?;
            Ok(Principal { kind, id: id.0, name, external_id })
        };
        let sender = match &self.sender {
            Sender::Master => user(ActorKind::GuildMaster, self.signed_in_as)?,
            Sender::Hunter => user(ActorKind::Hunter, self.signed_in_as)?,
            Sender::Key(name) => {
                Principal { kind: ActorKind::ApiKey, id: self.credential.0, name: name.clone(), external_id: None }
            }
        };
        Ok(match self.acting_as {
            Some(hunter) => Actor { principal: user(ActorKind::Hunter, hunter)?, via: Some(sender) },
            None => Actor { principal: sender, via: None },
        })
    }
}

/// Resolves an external id. A plain id is returned unchecked, since the use case finds out whether it exists.
pub fn resolve(db: &mut Db, caller: &Caller, named: &HunterKey) -> Result<UserId> {
    match named {
        HunterKey::Id(id) => Ok(*id),
        HunterKey::External(_) => Ok(find_named(db, caller, named)?.ok_or_else(|| named.not_found())?),
    }
}

pub(in crate::service) fn find_named(db: &mut Db, caller: &Caller, named: &HunterKey) -> Result<Option<UserId>> {
    let found = store::people::status::find(db, caller.guild, named)?;
    caller.check_may_resolve(named, found.map(|(id, status)| (id, status.player)))?;
    Ok(found.map(|(id, _)| id))
}

/// As `resolve` for several callers, with one query for all external ids. `None` is an external id that names nobody.
pub(in crate::service) fn resolve_many(
    db: &mut Db,
    keys: &[(&Caller, &HunterKey)],
) -> Result<Vec<Result<Option<UserId>>>> {
    let external =
        keys.iter().map(|(caller, key)| (caller.guild, *key)).filter(|(_, key)| matches!(key, HunterKey::External(_)));
    let mut found = store::people::status::find_many(db, &Vec::from_iter(external))?.into_iter();
    let resolve = |&(caller, key): &(&Caller, &HunterKey)| match key {
        HunterKey::Id(id) => Ok(Some(*id)),
        HunterKey::External(_) => {
            let hunter = found.next().flatten();
            caller.check_may_resolve(key, hunter.map(|(id, status)| (id, status.player)))?;
            Ok(hunter.map(|(id, _)| id))
        }
    };
    Ok(keys.iter().map(resolve).collect())
}

pub(in crate::service) fn require_hunter(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    if store::people::hunter::exists(db, caller.guild, hunter)? {
        Ok(())
    } else {
        Err(Error::not_found("hunter", hunter))
    }
}
