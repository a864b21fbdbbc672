//! A rulebook as it was adopted. Editions never change, so values simply point at theirs.

use std::{fmt, ops::Deref, sync::LazyLock};

use serde::{Serialize, Serializer};

use super::{Preset, RankRules, Rulebook};

/// More than a rulebook has ranks.
const TIERS_PER_EDITION: i64 = 16;

pub struct Edition {
    /// Rises with each change, across all guilds.
    pub number: i64,
    book: Rulebook,
}

pub type Rules = &'static Edition;

/// What a guild plays by until it chooses otherwise.
pub static CLASSIC: LazyLock<Edition> = LazyLock::new(|| Edition { number: 0, book: Preset::Classic.rulebook() });

impl Edition {
    /// The book must have been checked.
    pub fn kept_for_ever(number: i64, book: Rulebook) -> Rules {
        Box::leak(Box::new(Self { number, book }))
    }

    pub fn is_classic(&self) -> bool {
        self.book == CLASSIC.book
    }

    /// Lowest first.
    pub fn all_ranks(&'static self) -> impl DoubleEndedIterator<Item = Rank> {
        (0..self.ranks.len()).map(|place| self.rank_at(place))
    }

    #[expect(clippy::indexing_slicing, reason = "a checked rulebook has a rank, and the place is kept within them")]
    pub fn rank_at(&'static self, place: usize) -> Rank {
        let place = place.min(self.ranks.len() - 1);
        Rank {
            edition: self,
            tier: self.first_tier() + i64::try_from(place).unwrap_or(0),
            terms: &self.book.ranks[place],
        }
    }

    pub fn rank_keyed(&'static self, key: &str) -> Result<Rank, String> {
        self.place_of_key(key).map(|place| self.rank_at(place))
    }

    pub fn first_tier(&self) -> i64 {
        self.number * TIERS_PER_EDITION
    }

    /// The edition's number and the rank's place.
    pub fn split_tier(tier: i64) -> (i64, usize) {
        (tier / TIERS_PER_EDITION, usize::try_from(tier % TIERS_PER_EDITION).unwrap_or(0))
    }
}

impl Deref for Edition {
    type Target = Rulebook;

    fn deref(&self) -> &Rulebook {
        &self.book
    }
}

impl fmt::Debug for Edition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edition {}", self.number)
    }
}

/// One rank of one edition, with its terms. On the wire it is its key.
#[derive(Debug, Clone, Copy)]
pub struct Rank {
    pub edition: Rules,
    /// The number by which a quest names both.
    pub tier: i64,
    terms: &'static RankRules,
}

impl Rank {
    pub fn key(self) -> &'static str {
        &self.terms.key
    }

    pub fn name(self) -> &'static str {
        &self.terms.name
    }
}

impl Deref for Rank {
    type Target = RankRules;

    fn deref(&self) -> &RankRules {
        self.terms
    }
}

impl PartialEq for Rank {
    fn eq(&self, other: &Self) -> bool {
        self.tier == other.tier
    }
}

impl Eq for Rank {}

impl Serialize for Rank {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key())
    }
}

impl utoipa::PartialSchema for Rank {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        let about = "The key of one of the guild's ranks, read in any letter case. The classic ones are C, B, A and S.";
        let schema = utoipa::openapi::ObjectBuilder::new().schema_type(utoipa::openapi::Type::String);
        schema.description(Some(about)).examples(["B"]).into()
    }
}

impl utoipa::ToSchema for Rank {}
