//! Sessions' hosts. A quest stores only its host's id.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    domain::{
        quest::session::Host,
        types::{
            ids::{GuildId, UserId},
            text::{ExternalId, Name, Username},
        },
    },
    store::{Db, Result, db::statement::rows},
};

const BY_IDS: &str = "
    SELECT id, name, CASE WHEN role = 'hunter' THEN username END, external_id, player_id
    FROM unnest(:ids) wanted, LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted OFFSET 0) users";

/// Those of these hunters, or the Guild Master, who exist. No ids cost no query.
pub fn find(db: &mut Db, guild: GuildId, ids: impl Iterator<Item = UserId>) -> Result<BTreeMap<UserId, Host>> {
    type Row = (UserId, Name, Option<Username>, Option<ExternalId>, Option<UserId>);
    let ids = Vec::from_iter(BTreeSet::from_iter(ids));
    if ids.is_empty() {
        return Ok(BTreeMap::new());
    }
    let found: Vec<Row> = rows(db, BY_IDS, &[("guild", &guild), ("ids", &ids)])?;
    let host = |(id, name, username, external_id, player): Row| (id, Host { id, name, username, external_id, player });
    Ok(found.into_iter().map(host).collect())
}

const BY_USERNAMES: &str = "
    SELECT wanted, users.id
    FROM unnest(:keys) wanted, LATERAL (
        SELECT id FROM users WHERE guild_id = :guild AND username_key = wanted AND role = 'hunter' OFFSET 0
    ) users
    UNION ALL
    SELECT :master, id FROM users WHERE guild_id = :guild AND role = 'guild_master'";

/// The hunters who have these username keys, and the Guild Master under the key `master`.
pub fn by_username(
    db: &mut Db,
    guild: GuildId,
    keys: &BTreeSet<String>,
    master: &str,
) -> Result<Vec<(String, UserId)>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    rows(db, BY_USERNAMES, &[("guild", &guild), ("keys", &Vec::from_iter(keys)), ("master", &master)])
}
