//! A roster with a row for each character, and a Player column that says whose it is.
//!
//! A row finds its hunter by name among the player's, so the order of rows matters only for a new player, whose first
//! row becomes their account.

use std::collections::{HashMap, HashSet};

use crate::{
    domain::{
        guild::rulebook::Rules,
        people::{
            character::{character_username, username_from},
            hunter::Hunter,
        },
        types::{
            ids::UserId,
            normalize::{identities, identity},
            text::{Name, Username},
        },
    },
    spreadsheet::{Row, Table},
};

/// The column that names each row's player, if the roster has one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlayerColumn {
    ByName,
    /// A Player heading that is mapped to `username`. A player's only row then is their account, as with any username.
    ByUsername,
}

impl PlayerColumn {
    pub fn of(table: &Table, rules: &Rules) -> Option<Self> {
        rules.characters.as_ref()?;
        if table.has_column("player") {
            return Some(Self::ByName);
        }
        (table.is_headed("username", "player") && table.has_column("name")).then_some(Self::ByUsername)
    }

    fn field(self) -> &'static str {
        if self == Self::ByName { "player" } else { "username" }
    }

    /// The usernames that the row's player may have. A new player gets the last.
    fn usernames(self, row: &Row) -> Vec<String> {
        let typed = row.key::<Username>(self.field()).map(String::from);
        let made = row.key(self.field()).filter(|_| self == Self::ByName).map(|name| username_from(&name));
        typed.into_iter().chain(made).collect()
    }

    /// The keys of every username that the row may come to.
    pub fn mentions(self, row: &Row) -> Vec<String> {
        let players = self.usernames(row);
        let name = row.key::<Name>("name");
        let characters = players.iter().filter_map(|player| Some(character_username(player, name.as_ref()?)));
        let own = name.as_ref().map(username_from);
        players.iter().cloned().chain(characters).chain(own).flat_map(|username| identities(&username)).collect()
    }
}

/// Whose row it is.
pub struct RowAccount {
    pub username: String,
    /// The player's username, if the row is not their account.
    pub player: Option<String>,
}

pub struct Players<'k> {
    column: PlayerColumn,
    by_username: HashMap<String, &'k Hunter>,
    characters: HashMap<UserId, Vec<&'k Hunter>>,
    /// By the key of each player's username: how many rows they have.
    rows: HashMap<String, usize>,
    /// The keys of the new players whose first row has been read, with the name in it.
    founded: HashMap<String, String>,
    deleted: &'k HashSet<String>,
}

impl<'k> Players<'k> {
    pub fn new(column: PlayerColumn, table: &Table, known: &'k [Hunter], deleted: &'k HashSet<String>) -> Self {
        let by_username = known.iter().map(|hunter| (identity(hunter.profile.username.as_str()), hunter)).collect();
        let mut players = Self {
            column,
            by_username,
            characters: HashMap::new(),
            rows: HashMap::new(),
            founded: HashMap::new(),
            deleted,
        };
        for hunter in known.iter().filter(|hunter| hunter.status.player.is_some()) {
            players.characters.entry(hunter.player()).or_default().push(hunter);
        }
        for row in table.rows() {
            if let Some(username) = players.username_in(&row) {
                *players.rows.entry(identity(&username)).or_default() += 1;
            }
        }
        players
    }

    fn find(&self, username: &str) -> Option<&'k Hunter> {
        self.by_username.get(&identity(username)).copied()
    }

    fn username_in(&self, row: &Row) -> Option<String> {
        let mut usernames = self.column.usernames(row);
        let known = usernames.iter().find_map(|username| self.find(username));
        known.map(|player| player.profile.username.to_string()).or_else(|| usernames.pop())
    }

    /// `None` for a row without a player or a name, which is read as in any other roster.
    pub fn account_of(&mut self, row: &Row) -> Option<RowAccount> {
        let Some(player) = self.username_in(row) else {
            // A blank may mean "as above", as in merged cells, or a player of their own.
            if self.column == PlayerColumn::ByName && !self.rows.is_empty() {
                row.required("player", row.text::<Name>("player"), None);
            }
            return None;
        };
        let name = row.key::<Name>("name")?;
        let key = identity(&player);
        let is_named = |hunter: &Hunter| identity(hunter.profile.name.as_str()) == identity(name.as_str());
        let as_account = RowAccount { username: player.clone(), player: None };
        let as_character = |username: String| RowAccount { username, player: Some(player.clone()) };
        if let Some(account) = self.find(&player) {
            let theirs = self.characters.get(&account.id).into_iter().flatten().copied().chain([account]);
            // A character may bear the name of one who has retired.
            match theirs.filter(|hunter| is_named(hunter)).min_by_key(|hunter| (hunter.status.retired, hunter.id)) {
                Some(found) if found.id == account.id => return Some(as_account),
                Some(found) => return Some(as_character(found.profile.username.to_string())),
                None if self.column == PlayerColumn::ByUsername && self.rows.get(&key) == Some(&1) => {
                    return Some(as_account);
                }
                None => {}
            }
        } else if self.deleted.contains(&key) && self.find(&character_username(&player, &name)).is_some() {
            return Some(as_character(character_username(&player, &name)));
        }
        self.check_no_namesake(row, &name, &player);
        let first = || identity(name.as_str());
        if self.find(&player).is_none() && *self.founded.entry(key).or_insert_with(first) == first() {
            return Some(as_account);
        }
        let username = character_username(&player, &name);
        if let Some(owner) = self.find(&username) {
            let owner = &owner.profile.name;
            row.reject(
                "name",
                format!("gives the username {username}, which belongs to {owner}: add a username column"),
            );
        }
        Some(as_character(username))
    }

    /// An earlier import without the Player column may have made this character, or it may be someone else's.
    fn check_no_namesake(&self, row: &Row, name: &Name, player: &str) {
        let username = username_from(name);
        let is_a_player = self.rows.contains_key(&identity(&username));
        if self.column == PlayerColumn::ByName
            && !is_a_player
            && self.find(&username).is_some_and(|hunter| hunter.profile.name == *name)
        {
            let message = format!(
                "is a hunter who is not {player}'s. If they are the same, leave the Player column out; \
                 if not, add a username column"
            );
            row.reject("name", message);
        }
    }
}
