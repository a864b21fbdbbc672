//! What someone may do beyond a hunter's own affairs.

use super::value::word_enum;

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

impl Permission {
    const fn bit(self) -> u8 {
        1 << self as u8
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Permissions(u8);

impl Permissions {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(Permission::Settings.bit() * 2 - 1);

    pub fn allows(self, wanted: Permission) -> bool {
        use Permission::*;
        let giving: &[Permission] = if wanted == Read { &[Read, Quests, Review, Roster, Rewards] } else { &[wanted] };
        giving.iter().any(|permission| self.0 & permission.bit() != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::{Permission::*, *};
    use crate::rules::value::Word;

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
}
