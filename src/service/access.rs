//! Who is calling, and what that entitles them to. A use case asks for one of the types here, and this is the only
//! place that can make them.

use std::ops::Deref;

use super::{Db, Error, Result, hall::Hall, secret};
use crate::{
    rules::{
        event::{Actor, ActorKind, Principal},
        guild::Role,
        ids::{CredentialId, GuildId, UserId},
        refusal::{Code, Refusal},
        rulebook::{Rulebook, STANDARD},
        text::Name,
    },
    store,
};

/// Anyone signed in.
#[derive(Debug, Clone)]
pub struct Caller {
    pub(super) guild: GuildId,
    /// Whom the request is handled as.
    pub(super) user: UserId,
    pub(super) role: Role,
    /// Differs from `user` when the Guild Master acts as a hunter.
    pub(super) signed_in_as: UserId,
    pub(super) credential: CredentialId,
    /// In seconds since 1970. A key has none.
    expires_at: Option<i64>,
    key_name: Option<Name>,
    via: Option<Principal>,
}

/// The Guild Master, or one of their API keys.
#[derive(Debug, Clone)]
pub struct Master(Caller);

/// A hunter.
#[derive(Debug, Clone)]
pub struct Player(Caller);

/// Someone who signed in, and not an API key.
#[derive(Debug, Clone)]
pub struct Person(Caller);

/// The Guild Master, and not an API key.
#[derive(Debug, Clone)]
pub struct KeyKeeper(Caller);

/// The Guild Master or a hunter, in the private affairs of that hunter.
#[derive(Debug, Clone)]
pub struct Confidant {
    caller: Caller,
    hunter: UserId,
}

macro_rules! deref_to_caller {
    ($($role:ident.$field:tt),*) => {$(
        impl Deref for $role {
            type Target = Caller;

            fn deref(&self) -> &Caller {
                &self.$field
            }
        }
    )*};
}
deref_to_caller!(Master.0, Player.0, Person.0, KeyKeeper.0, Confidant.caller);

pub fn unauthorized(detail: &str) -> Refusal {
    Code::Unauthorized.because(detail)
}

pub(super) fn forbidden(detail: &str) -> Error {
    Code::Forbidden.because(detail).into()
}

impl Caller {
    /// The list of revocations must be fresh.
    pub fn from_access_token(hall: &Hall, token: &str) -> Result<Self> {
        let claims = hall.signer.verify(token)?;
        let caller =
            Self { expires_at: Some(claims.exp), ..Self::new(claims.guild, claims.user()?, claims.role, claims.sid) };
        if hall.revocations.contains(caller.credential) {
            return Err(unauthorized("This sign-in has ended. Sign in again.").into());
        }
        Ok(caller)
    }

    pub fn from_api_key(db: &mut Db, key: &str) -> Result<Self> {
        let found = store::api_key::by_hash(db, &secret::hash(key))?;
        let (guild, master, id, name) = found.ok_or_else(|| unauthorized("This API key does not exist."))?;
        Ok(Self { key_name: Some(name), ..Self::new(guild, master, Role::GuildMaster, id) })
    }

    /// For the server's own work on a user's behalf.
    pub(super) fn new(guild: GuildId, user: UserId, role: Role, credential: CredentialId) -> Self {
        Self { guild, user, role, signed_in_as: user, credential, expires_at: None, key_name: None, via: None }
    }

    pub fn rules(&self) -> &'static Rulebook {
        &STANDARD
    }

    /// `None` for the Guild Master.
    pub fn as_hunter(&self) -> Option<UserId> {
        (self.role == Role::Hunter).then_some(self.user)
    }

    pub(super) fn api_key(&self) -> Option<CredentialId> {
        self.key_name.as_ref().map(|_| self.credential)
    }

    /// For a request that outlasts its first check.
    pub fn is_still_signed_in(&self, hall: &Hall) -> bool {
        self.expires_at.is_none_or(|expiry| chrono::Utc::now().timestamp() < expiry)
            && !hall.revocations.contains(self.credential)
    }

    pub fn master(self) -> Result<Master> {
        match self.role {
            Role::GuildMaster => Ok(Master(self)),
            Role::Hunter => Err(forbidden("Only the Guild Master may do this.")),
        }
    }

    pub fn player(self) -> Result<Player> {
        match self.role {
            Role::Hunter => Ok(Player(self)),
            Role::GuildMaster => Err(forbidden("Only a hunter may do this. Send Act-As-Hunter to do it for one.")),
        }
    }

    pub fn person(self) -> Result<Person> {
        match self.key_name {
            None => Ok(Person(self)),
            Some(_) => Err(forbidden("An API key cannot manage keys or sign-ins. Sign in as the Guild Master.")),
        }
    }

    pub fn key_keeper(self) -> Result<KeyKeeper> {
        Ok(KeyKeeper(self.master()?.0.person()?.0))
    }

    /// `None` if the hunter is someone else; `refuse_stranger` then says how to refuse.
    pub fn confidant_of(&self, hunter: UserId) -> Option<Confidant> {
        self.as_hunter().is_none_or(|own| own == hunter).then(|| Confidant { caller: self.clone(), hunter })
    }

    /// Another guild's hunter does not exist for this caller.
    pub fn refuse_stranger<T>(&self, db: &mut Db, hunter: UserId) -> Result<T> {
        require_hunter(db, self, hunter)?;
        Err(forbidden("This is private to another hunter."))
    }

    /// `name` spares a query when the user's name is already at hand.
    pub(super) fn actor(&self, db: &mut Db, name: Option<&Name>) -> Result<Actor> {
        let principal = match (self.role, &self.key_name) {
            (Role::GuildMaster, Some(key)) => {
                Principal { kind: ActorKind::ApiKey, id: self.credential.0, name: key.clone() }
            }
            (role, _) => {
                let name = match name {
                    Some(name) => name.clone(),
                    None => store::hunter::name_of(db, self.guild, self.user)?
                        .ok_or_else(|| unauthorized("This user no longer exists."))?,
                };
                let kind = if role == Role::Hunter { ActorKind::Hunter } else { ActorKind::GuildMaster };
                Principal { kind, id: self.user.0, name }
            }
        };
        Ok(Actor { principal, via: self.via.clone() })
    }
}

impl Master {
    /// From here on the request is that hunter's own, and its events name both.
    pub fn acting_as(&self, db: &mut Db, hunter: UserId) -> Result<Caller> {
        require_hunter(db, self, hunter)?;
        let via = Some(self.actor(db, None)?.principal);
        Ok(Caller { user: hunter, role: Role::Hunter, via, ..self.0.clone() })
    }

    pub fn confidant(&self, hunter: UserId) -> Confidant {
        Confidant { caller: self.0.clone(), hunter }
    }
}

impl Confidant {
    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}

pub(super) fn require_hunter(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    if store::hunter::exists(db, caller.guild, hunter)? { Ok(()) } else { Err(Error::not_found("hunter", hunter)) }
}
