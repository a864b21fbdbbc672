//! An edition is one stored version of a rulebook. It is immutable, so it is shared by reference.

use std::{
    fmt,
    ops::Deref,
    sync::{Arc, LazyLock},
};

use serde::{Serialize, Serializer};

use super::{Preset, RankRules, Rulebook};

/// Must exceed the most ranks that a rulebook can have.
const TIERS_PER_EDITION: i64 = 16;

/// A rulebook with its edition number. Cheap to clone.
#[derive(Clone)]
pub struct Rules {
    /// Rises with each change, across all guilds.
    pub number: i64,
    book: Arc<Rulebook>,
}

/// The default rules.
pub static CLASSIC: LazyLock<Rules> = LazyLock::new(|| Rules::new(0, Preset::Classic.rulebook()));

impl Rules {
    /// The rulebook must have passed `checked`.
    pub fn new(number: i64, book: Rulebook) -> Self {
        Self { number, book: Arc::new(book) }
    }

    pub fn is_classic(&self) -> bool {
        self.book == CLASSIC.book
    }

    /// Lowest first.
    pub fn all_ranks(&self) -> impl DoubleEndedIterator<Item = Rank> {
        (0..self.ranks.len()).map(|index| self.rank_at(index))
    }

    pub fn rank_at(&self, index: usize) -> Rank {
        let index = index.min(self.ranks.len() - 1);
        Rank { edition: self.clone(), tier: self.first_tier() + i64::try_from(index).unwrap_or(0) }
    }

    pub fn rank_keyed(&self, key: &str) -> Result<Rank, String> {
        self.rank_index_of_key(key).map(|index| self.rank_at(index))
    }

    pub fn first_tier(&self) -> i64 {
        self.number * TIERS_PER_EDITION
    }

    /// Returns the edition number and the rank's index.
    pub fn split_tier(tier: i64) -> (i64, usize) {
        (tier / TIERS_PER_EDITION, usize::try_from(tier % TIERS_PER_EDITION).unwrap_or(0))
    }
}

impl Deref for Rules {
    type Target = Rulebook;

    fn deref(&self) -> &Rulebook {
        &self.book
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edition {}", self.number)
    }
}

/// One rank of one edition, with its terms. On the wire it is its key.
#[derive(Debug, Clone)]
pub struct Rank {
    pub edition: Rules,
    /// Encodes the edition number and the rank's index. A quest stores it.
    pub tier: i64,
}

impl Rank {
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Deref for Rank {
    type Target = RankRules;

    #[expect(clippy::indexing_slicing, reason = "`rank_at` keeps the place within the edition's ranks")]
    fn deref(&self) -> &RankRules {
        &self.edition.ranks[Rules::split_tier(self.tier).1]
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
