//! Who is calling, and what that entitles them to. A use case names what it needs by one of the types here, and this
//! is the only place that can make them. Nothing is allowed by the absence of something.

use std::{marker::PhantomData, ops::Deref};

use super::{Db, Error, Result, hall::Hall, keyring::KnownKey};
use crate::{
    rules::{
        event::{Actor, ActorKind, Principal, View},
        guild::Role,
        ids::{CredentialId, GuildId, UserId},
        permission::{Permission, Permissions},
        refusal::{Code, Refusal},
        rulebook::Rules,
        text::Name,
    },
    store,
};

/// A token or a key that holds. With its guild's rules it makes a `Caller`.
#[derive(Debug, Clone)]
pub struct Credentials {
    pub guild: GuildId,
    /// For a key, its Guild Master.
    pub(super) signed_in_as: UserId,
    pub(super) credential: CredentialId,
    sender: Sender,
    permissions: Permissions,
    /// In seconds since 1970. A key has none.
    expires_at: Option<i64>,
}

/// Anyone signed in.
#[derive(Debug, Clone)]
pub struct Caller {
    credentials: Credentials,
    rules: Rules,
    acting_as: Option<UserId>,
}

impl Deref for Caller {
    type Target = Credentials;

    fn deref(&self) -> &Credentials {
        &self.credentials
    }
}

#[derive(Debug, Clone)]
enum Sender {
    Master,
    Hunter,
    Key(Name),
}

/// A permission, as a type.
pub trait Need: Clone + Send + 'static {
    const PERMISSION: Permission;
}

pub mod need {
    macro_rules! needs {
        ($($name:ident),*) => {$(
            #[derive(Debug, Clone)]
            pub enum $name {}

            impl super::Need for $name {
                const PERMISSION: super::Permission = super::Permission::$name;
            }
        )*};
    }
    needs!(Read, Quests, Review, Roster, Rewards, Act, Settings);
}

/// Someone who has that permission.
#[derive(Debug, Clone)]
pub struct May<N>(Caller, PhantomData<N>);

/// A hunter in their own affairs, or someone who has that permission in them.
#[derive(Debug, Clone)]
pub struct Confidant<N> {
    caller: Caller,
    hunter: UserId,
    need: PhantomData<N>,
}

/// A hunter.
#[derive(Debug, Clone)]
pub struct Player {
    caller: Caller,
    hunter: UserId,
}

/// A hunter, or someone acting as one who has not been looked up yet. A step of a quest loads its hunter anyway, so
/// it spares that round trip, and calls `confirm` only before it refuses.
#[derive(Debug, Clone)]
pub struct Contender(Player);

/// Someone who signed in, and not an API key.
#[derive(Debug, Clone)]
pub struct Person(Caller);

/// The Guild Master in person.
#[derive(Debug, Clone)]
pub struct KeyKeeper(Caller);

macro_rules! deref_to_caller {
    ($([$($generic:ident)?] $role:ty => $field:tt),*) => {$(
        impl$(<$generic>)? Deref for $role {
            type Target = Caller;

            fn deref(&self) -> &Caller {
                &self.$field
            }
        }
    )*};
}
deref_to_caller!(
    [N] May<N> => 0, [N] Confidant<N> => caller, [] Player => caller, [] Contender => 0, [] Person => 0, [] KeyKeeper => 0
);

pub fn unauthorized(detail: &str) -> Refusal {
    Code::Unauthorized.because(detail)
}

/// `action` reads on from "may".
pub(super) fn lacks(permission: Permission, action: &str) -> Error {
    let detail = format!("Only the Guild Master, or someone with the permission \"{permission}\", may {action}.");
    Code::Forbidden.because(detail).into()
}

fn forbidden(detail: &str) -> Error {
    Code::Forbidden.because(detail).into()
}

impl Credentials {
    /// The bulletin must be fresh.
    pub fn from_access_token(hall: &Hall, token: &str) -> Result<Self> {
        let claims = hall.signer.verify(token)?;
        if hall.bulletin.revokes(claims.sid) {
            return Err(unauthorized("This sign-in has ended. Sign in again.").into());
        }
        Ok(Self { expires_at: Some(claims.exp), ..Self::new(claims.guild, claims.user()?, claims.role, claims.sid) })
    }

    pub fn from_api_key(KnownKey { guild, master, key }: KnownKey) -> Self {
        Self { sender: Sender::Key(key.name), ..Self::new(guild, master, Role::GuildMaster, key.id) }
    }

    /// For the server's own work on a user's behalf.
    pub(super) fn new(guild: GuildId, user: UserId, role: Role, credential: CredentialId) -> Self {
        let (sender, permissions) = match role {
            Role::GuildMaster => (Sender::Master, Permissions::ALL),
            Role::Hunter => (Sender::Hunter, Permissions::NONE),
        };
        Self { guild, signed_in_as: user, credential, sender, permissions, expires_at: None }
    }

    pub fn under(self, rules: Rules) -> Caller {
        Caller { credentials: self, rules, acting_as: None }
    }
}

impl Caller {
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The hunter whose request this is, if any. Being none allows nothing.
    pub fn own_hunter(&self) -> Option<UserId> {
        self.acting_as.or(matches!(self.sender, Sender::Hunter).then_some(self.signed_in_as))
    }

    /// Whether "you" in an answer would mean this hunter. A key that acts for them passes the answer on.
    pub(super) fn speaks_to(&self, hunter: UserId) -> bool {
        self.own_hunter() == Some(hunter) && self.other_sender().is_none()
    }

    pub(super) fn has(&self, permission: Permission) -> bool {
        self.permissions.allows(permission)
    }

    pub(super) fn view_of_events(&self) -> View {
        if self.has(Permission::Read) { View::All } else { View::Public(self.own_hunter()) }
    }

    pub(super) fn api_key(&self) -> Option<CredentialId> {
        matches!(self.sender, Sender::Key(_)).then_some(self.credential)
    }

    /// For a request that outlasts its first check.
    pub fn is_still_signed_in(&self, hall: &Hall) -> bool {
        self.expires_at.is_none_or(|expiry| chrono::Utc::now().timestamp() < expiry)
            && !hall.bulletin.revokes(self.credential)
    }

    pub fn may<N: Need>(self) -> Result<May<N>> {
        if self.has(N::PERMISSION) { Ok(May(self, PhantomData)) } else { Err(lacks(N::PERMISSION, "do this")) }
    }

    pub fn player(self) -> Result<Player> {
        let hunter = self.own_hunter();
        let hunter =
            hunter.ok_or_else(|| forbidden("Only a hunter may do this. Send Act-As-Hunter to do it for one."))?;
        Ok(Player { caller: self, hunter })
    }

    pub fn contender(self) -> Result<Contender> {
        self.player().map(Contender)
    }

    pub fn person(self) -> Result<Person> {
        match self.sender {
            Sender::Master | Sender::Hunter => Ok(Person(self)),
            Sender::Key(_) => Err(forbidden("An API key cannot manage keys or sign-ins. Sign in as the Guild Master.")),
        }
    }

    pub fn key_keeper(self) -> Result<KeyKeeper> {
        let Person(caller) = self.person()?;
        match (&caller.sender, caller.acting_as) {
            (Sender::Master, None) => Ok(KeyKeeper(caller)),
            _ => Err(forbidden("Only the Guild Master may do this.")),
        }
    }

    /// On `None`, `refuse_stranger` says how to refuse.
    pub fn confidant_of<N: Need>(&self, hunter: UserId) -> Option<Confidant<N>> {
        let admitted = self.own_hunter() == Some(hunter) || self.has(N::PERMISSION);
        admitted.then(|| Confidant { caller: self.clone(), hunter, need: PhantomData })
    }

    /// Another guild's hunter does not exist for this caller.
    pub fn refuse_stranger<N: Need>(&self, db: &mut Db, hunter: UserId) -> Result<Confidant<N>> {
        require_hunter(db, self, hunter)?;
        Err(lacks(N::PERMISSION, "do this for another hunter"))
    }

    /// The user who sent the request, unless it is their own as a hunter or a key's.
    pub(super) fn other_sender(&self) -> Option<UserId> {
        Some(self.signed_in_as).filter(|&user| self.api_key().is_none() && Some(user) != self.own_hunter())
    }

    /// Each name in `known` spares a query.
    pub(super) fn actor(&self, db: &mut Db, known: &[(UserId, &Name)]) -> Result<Actor> {
        let mut user = |kind, id: UserId| -> Result<Principal> {
            let name = match known.iter().find(|(user, _)| *user == id) {
                Some((_, name)) => Some((*name).clone()),
                None => store::hunter::name_of(db, self.guild, id)?,
            };
            Ok(Principal { kind, id: id.0, name: name.ok_or_else(|| unauthorized("This user no longer exists."))? })
        };
        let sender = match &self.sender {
            Sender::Master => user(ActorKind::GuildMaster, self.signed_in_as)?,
            Sender::Hunter => user(ActorKind::Hunter, self.signed_in_as)?,
            Sender::Key(name) => Principal { kind: ActorKind::ApiKey, id: self.credential.0, name: name.clone() },
        };
        Ok(match self.acting_as {
            Some(hunter) => Actor { principal: user(ActorKind::Hunter, hunter)?, via: Some(sender) },
            None => Actor { principal: sender, via: None },
        })
    }
}

impl<N> May<N> {
    pub fn confidant(&self, hunter: UserId) -> Confidant<N> {
        Confidant { caller: self.0.clone(), hunter, need: PhantomData }
    }
}

impl May<need::Act> {
    /// From here on the request is that hunter's own, and its events name both.
    pub fn contending_as(self, hunter: UserId) -> Contender {
        let credentials = Credentials { permissions: Permissions::NONE, ..self.0.credentials };
        let caller = Caller { credentials, rules: self.0.rules, acting_as: Some(hunter) };
        Contender(Player { caller, hunter })
    }
}

impl Contender {
    pub fn hunter(&self) -> UserId {
        self.0.hunter
    }

    pub fn confirm(&self, db: &mut Db) -> Result<Caller> {
        self.acting_as.map_or(Ok(()), |hunter| require_hunter(db, self, hunter))?;
        Ok(self.0.caller.clone())
    }
}

impl Player {
    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}

impl<N> Confidant<N> {
    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}

pub(super) fn require_hunter(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    if store::hunter::exists(db, caller.guild, hunter)? { Ok(()) } else { Err(Error::not_found("hunter", hunter)) }
}
