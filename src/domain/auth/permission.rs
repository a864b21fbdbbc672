//! Permissions: what an officer or API key may do beyond a hunter's own actions.

use serde::{Deserialize, Serialize};

use crate::domain::types::value::{Word, word_enum};

word_enum! {
    /// A right over the guild. `quests`, `review`, `roster` and `rewards` each include `read`.
    Permission {
        Read = "read",
        Quests = "quests",
        Review = "review",
        Roster = "roster",
        Rewards = "rewards",
        Act = "act",
        Settings = "settings",
    }
}

/// Stored as bits, so a new permission goes at the end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Permission>", into = "Vec<Permission>")]
pub struct Permissions(pub i64);

impl Permission {
    pub const fn bit(self) -> i64 {
        1 << self as u8
    }
}

impl Permissions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(Permission::Settings.bit() * 2 - 1);

    /// The permissions that were granted, without those that they imply.
    pub fn given(self) -> impl Iterator<Item = Permission> {
        Permission::ALL.iter().copied().filter(move |permission| self.0 & permission.bit() != 0)
    }

    pub fn allows(self, wanted: Permission) -> bool {
        use Permission::*;
        self.given()
            .any(|held| held == wanted || (wanted == Read && matches!(held, Quests | Review | Roster | Rewards)))
    }

    /// Whether `self` allows everything that `others` does.
    pub fn cover(self, others: Self) -> bool {
        others.given().all(|permission| self.allows(permission))
    }

    /// The intersection, counting an implied `read`.
    pub fn shared_with(self, others: Self) -> Self {
        let shared: Self = self.given().filter(|permission| others.allows(*permission)).collect::<Vec<_>>().into();
        let read_only_by_inclusion =
            [self, others].iter().all(|it| it.allows(Permission::Read)) && !shared.allows(Permission::Read);
        if read_only_by_inclusion { Self(shared.0 | Permission::Read.bit()) } else { shared }
    }
}

impl From<Vec<Permission>> for Permissions {
    fn from(list: Vec<Permission>) -> Self {
        Self(list.iter().fold(0, |bits, permission| bits | permission.bit()))
    }
}

impl From<Permissions> for Vec<Permission> {
    fn from(permissions: Permissions) -> Self {
        permissions.given().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Permission::*, *};

    #[test]
    fn a_permission_allows_itself_and_four_of_them_reading() {
        for &held in Permission::ALL {
            assert!(Permissions::ALL.allows(held) && !Permissions::NONE.allows(held));
            for &wanted in Permission::ALL {
                let expected = held == wanted || (wanted == Read && ![Act, Settings].contains(&held));
                assert_eq!(Permissions(held.bit()).allows(wanted), expected, "{held} for {wanted}");
            }
        }
    }

    #[test]
    fn what_two_sets_share_is_exactly_what_both_allow() {
        let every_set = || (0..=Permissions::ALL.0).map(Permissions);
        for (one, other) in every_set().flat_map(|one| every_set().map(move |other| (one, other))) {
            for &wanted in Permission::ALL {
                assert_eq!(one.shared_with(other).allows(wanted), one.allows(wanted) && other.allows(wanted));
            }
        }
    }
}
