//! The kinds of objective that a rulebook refers to.

use crate::domain::types::value::word_enum;

word_enum! {
    /// A type of quest. The guild's rulebook says which may be posted.
    QuestType { Gathering = "gathering", Escort = "escort", Subjugation = "subjugation", Custom = "custom" }
}

word_enum! {
    /// A herb's rarity.
    Rarity { Rare = "rare", Epic = "epic", Legendary = "legendary", Mythical = "mythical" }
}
