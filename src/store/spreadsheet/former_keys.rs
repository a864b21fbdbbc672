//! The usernames, names and external ids by which an import would have found something that was since deleted or
//! renamed. Whatever changes or deletes such a key remembers it here.

use std::collections::HashMap;

use super::each;
use crate::{
    domain::{
        economy::item::{Item, ItemInfo},
        quest::Quest,
        types::{
            ids::{GuildId, ItemId, QuestId, UserId},
            normalize::identity,
            text::ExternalId,
        },
    },
    spreadsheet::{former::FormerItems, items::Mentions},
    store::{
        Db, Result,
        db::statement::{execute, rows},
    },
};

const QUEST_EXTERNAL_ID: &str = "quest_external_id";
const ITEM_NAME: &str = "item_name";
const ITEM_EXTERNAL_ID: &str = "item_external_id";

/// Only a deleted hunter's player is kept: a renamed character may yet be handed to another.
const REMEMBER_USERNAMES: &str = "
    INSERT INTO former_keys (guild_id, kind, key, owner_id, player_id)
    SELECT :guild, 'username', username_key, change.hunter, CASE WHEN change.username IS NULL THEN player_id END
    FROM unnest(:hunters, :usernames) AS change (hunter, username),
        LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = change.hunter OFFSET 0) users
    WHERE users.username IS DISTINCT FROM change.username
    ON CONFLICT (key, guild_id, kind, owner_id) DO UPDATE SET player_id = excluded.player_id";

/// Call it before the hunters get these usernames or, with `None`, are deleted.
pub fn remember_usernames(db: &mut Db, guild: GuildId, changes: &[(UserId, Option<&str>)]) -> Result<()> {
    let hunters = each(changes, |(hunter, _)| *hunter);
    let usernames = each(changes, |(_, username)| *username);
    execute(db, REMEMBER_USERNAMES, &[("guild", &guild), ("hunters", &hunters), ("usernames", &usernames)])
}

/// `new` is `None` for a quest that is deleted.
pub fn remember_quest(db: &mut Db, guild: GuildId, old: &Quest, new: Option<&ExternalId>) -> Result<()> {
    let key = &old.definition.external_id;
    let is_lost = new != Some(key) && old.run.is_none();
    remember(db, guild, &Vec::from_iter(is_lost.then(|| (QUEST_EXTERNAL_ID, key.to_string(), old.id.0))))
}

/// Each item as it was, and as it is unless it is deleted.
pub fn remember_items(db: &mut Db, guild: GuildId, changes: &[(&Item, Option<&ItemInfo>)]) -> Result<()> {
    let keys = |info: &ItemInfo| {
        let external_id = info.external_id.as_ref().map(|id| (ITEM_EXTERNAL_ID, id.to_string()));
        Vec::from_iter(external_id.into_iter().chain([(ITEM_NAME, identity(info.name.as_str()))]))
    };
    let lost = changes.iter().flat_map(|(old, new)| {
        let kept = new.map(keys).unwrap_or_default();
        let id = old.id.0;
        keys(&old.info).into_iter().filter(move |key| !kept.contains(key)).map(move |(kind, key)| (kind, key, id))
    });
    remember(db, guild, &Vec::from_iter(lost))
}

fn remember(db: &mut Db, guild: GuildId, lost: &[(&str, String, i64)]) -> Result<()> {
    if lost.is_empty() {
        return Ok(());
    }
    let sql = "INSERT INTO former_keys (guild_id, kind, key, owner_id)
        SELECT :guild, * FROM unnest(:kinds, :keys, :owners) ON CONFLICT DO NOTHING";
    let kinds = each(lost, |(kind, ..)| *kind);
    let keys = each(lost, |(_, key, _)| key);
    let owners = each(lost, |(.., owner)| *owner);
    execute(db, sql, &[("guild", &guild), ("kinds", &kinds), ("keys", &keys), ("owners", &owners)])
}

pub fn hunters(db: &mut Db, guild: GuildId, username_keys: &[String]) -> Result<HashMap<String, UserId>> {
    owners(db, guild, "username", each(username_keys, String::as_str), UserId)
}

pub fn quests(db: &mut Db, guild: GuildId, external_ids: &[String]) -> Result<HashMap<String, QuestId>> {
    owners(db, guild, QUEST_EXTERNAL_ID, each(external_ids, String::as_str), QuestId)
}

pub fn items(db: &mut Db, guild: GuildId, mentions: &Mentions) -> Result<FormerItems> {
    Ok(FormerItems {
        by_name_key: owners(db, guild, ITEM_NAME, each(&mentions.names, String::as_str), ItemId)?,
        by_external_id: owners(db, guild, ITEM_EXTERNAL_ID, each(&mentions.external_ids, |id| id.as_str()), ItemId)?,
    })
}

const OWNERS: &str = "
    SELECT wanted, owner_id FROM unnest(:keys) wanted, LATERAL (
        SELECT owner_id FROM former_keys WHERE guild_id = :guild AND kind = :kind AND key = wanted
        ORDER BY owner_id DESC LIMIT 1
    ) newest";

/// Those of the keys that something has lost, each with the newest thing that did.
fn owners<Id>(
    db: &mut Db,
    guild: GuildId,
    kind: &str,
    keys: Vec<&str>,
    id: fn(i64) -> Id,
) -> Result<HashMap<String, Id>> {
    let found: Vec<(String, i64)> = rows(db, OWNERS, &[("guild", &guild), ("kind", &kind), ("keys", &keys)])?;
    Ok(found.into_iter().map(|(key, owner)| (key, id(owner))).collect())
}
