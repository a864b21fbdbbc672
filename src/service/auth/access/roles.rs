//! The caller types that a use case can require.

use std::{marker::PhantomData, ops::Deref};

use super::{Caller, Db, Result, Sender, forbidden, require_hunter};
use crate::{
    domain::{auth::permission::Permission, people::hunter::HunterKey, types::ids::UserId},
    store,
};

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

/// A hunter acting on their own data, or someone who has the permission `N`.
#[derive(Debug, Clone)]
pub struct SelfOr<N> {
    caller: Caller,
    hunter: UserId,
    need: PhantomData<N>,
}

/// Someone who has one of two permissions.
#[derive(Debug, Clone)]
pub struct MayEither<A, B>(Caller, PhantomData<(A, B)>);

/// Someone who has the permission `N` or, where players keep their own characters, that hunter's player.
#[derive(Debug, Clone)]
pub struct PlayerOr<N> {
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

/// Someone who signed in, and not an API key.
#[derive(Debug, Clone)]
pub struct SignedInUser(Caller);

/// The Guild Master in person.
#[derive(Debug, Clone)]
pub struct GuildMasterInPerson(Caller);

macro_rules! deref_to_caller {
    ($([$($generic:ident),*] $role:ty => $field:tt),*) => {$(
        impl<$($generic),*> Deref for $role {
            type Target = Caller;

            fn deref(&self) -> &Caller {
                &self.$field
            }
        }
    )*};
}
deref_to_caller!([N] May<N> => 0, [A, B] MayEither<A, B> => 0, [N] SelfOr<N> => caller, [N] PlayerOr<N> => caller,
    [] Player => caller, [] SignedInUser => 0, [] GuildMasterInPerson => 0);

impl Caller {
    pub fn may<N: Need>(self) -> Result<May<N>> {
        if self.has(N::PERMISSION) { Ok(May(self, PhantomData)) } else { Err(self.lacks(N::PERMISSION, "do this")) }
    }

    pub fn may_either<A: Need, B: Need>(self) -> Result<MayEither<A, B>> {
        if self.has(A::PERMISSION) || self.has(B::PERMISSION) {
            return Ok(MayEither(self, PhantomData));
        }
        let (one, other) = (A::PERMISSION, B::PERMISSION);
        Err(forbidden(&format!(
            "Only the Guild Master, or someone with the permission \"{one}\" or \"{other}\", may do this."
        )))
    }

    pub fn player_or<N: Need>(self, db: &mut Db, hunter: UserId) -> Result<PlayerOr<N>> {
        if self.rules().characters.is_some()
            && let Some((_, status)) = store::people::status::find(db, self.guild, &HunterKey::Id(hunter))?
            && self.is_behind(Some(hunter), status.player)
        {
            return Ok(PlayerOr { caller: self, hunter, need: PhantomData });
        }
        self.may::<N>().map(|officer| officer.in_place_of_player(hunter))
    }

    pub fn player(self) -> Result<Player> {
        let hunter = self.own_hunter();
        let hunter =
            hunter.ok_or_else(|| forbidden("Only a hunter may do this. Send Act-As-Hunter to do it for one."))?;
        Ok(Player { caller: self, hunter })
    }

    pub fn person(self) -> Result<SignedInUser> {
        match self.sender {
            Sender::Master | Sender::Hunter => Ok(SignedInUser(self)),
            Sender::Key(_) => Err(forbidden("An API key cannot manage keys or sign-ins. Sign in as the Guild Master.")),
        }
    }

    pub(super) fn is_master_in_person(&self) -> bool {
        matches!((&self.sender, self.acting_as), (Sender::Master, None))
    }

    pub fn guild_master_in_person(self) -> Result<GuildMasterInPerson> {
        let SignedInUser(caller) = self.person()?;
        if caller.is_master_in_person() {
            Ok(GuildMasterInPerson(caller))
        } else {
            Err(forbidden("Only the Guild Master may do this."))
        }
    }

    /// On `None`, `refuse_other_hunter` gives the error.
    pub fn self_or<N: Need>(&self, hunter: UserId) -> Option<SelfOr<N>> {
        let admitted = self.own_hunter() == Some(hunter) || self.has(N::PERMISSION);
        admitted.then(|| SelfOr { caller: self.clone(), hunter, need: PhantomData })
    }

    /// Always fails: with 404 if the hunter is not in the caller's guild, and otherwise with 403.
    pub fn refuse_other_hunter<N: Need>(&self, db: &mut Db, hunter: UserId) -> Result<SelfOr<N>> {
        require_hunter(db, self, hunter)?;
        Err(self.lacks(N::PERMISSION, "do this for another hunter"))
    }
}

impl<N> PlayerOr<N> {
    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}

impl<N> May<N> {
    pub fn in_place_of_player(self, hunter: UserId) -> PlayerOr<N> {
        PlayerOr { caller: self.0, hunter, need: PhantomData }
    }

    pub fn for_hunter(&self, hunter: UserId) -> SelfOr<N> {
        SelfOr { caller: self.0.clone(), hunter, need: PhantomData }
    }
}

impl Player {
    /// Checks that the hunter in the path is the caller's own.
    pub fn check_is(&self, db: &mut Db, hunter: UserId) -> Result<()> {
        if hunter == self.hunter {
            return Ok(());
        }
        require_hunter(db, self, hunter)?;
        Err(forbidden("A hunter does this only with their own belongings. Send Act-As-Hunter to do it for another."))
    }

    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}

impl<N> SelfOr<N> {
    pub fn hunter(&self) -> UserId {
        self.hunter
    }
}
