//! One part of a change set's document: rows that each name their guild.

use serde::Serialize;

use crate::domain::types::ids::GuildId;

#[derive(Serialize)]
pub struct Rows<Row>(Vec<InGuild<Row>>);

#[derive(Serialize)]
struct InGuild<Row> {
    guild_id: GuildId,
    #[serde(flatten)]
    row: Row,
}

impl<Row> Default for Rows<Row> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Row> Rows<Row> {
    pub fn add(&mut self, guild_id: GuildId, rows: impl IntoIterator<Item = Row>) {
        self.0.extend(rows.into_iter().map(|row| InGuild { guild_id, row }));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Into the order in which their locks are taken.
    pub fn sort<Key: Ord>(&mut self, key: impl Fn(&Row) -> Key) {
        self.0.sort_by_key(|it| (it.guild_id.0, key(&it.row)));
    }
}
