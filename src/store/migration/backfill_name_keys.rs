//! The part of a migration that SQL cannot do: computing the keys of release 0.1.0's names as they are computed now.

use diesel::prelude::*;

use crate::{
    domain::types::{
        ids::GuildId,
        normalize::{identity, searchable},
    },
    store::{
        Db, Result,
        db::statement::execute,
        quest::search_key,
        schema::{guilds, parties, quests, users},
    },
};

/// The version of the migration that needs it.
pub const AFTER: &str = "20261226000000";
const BATCH: i64 = 5000;

pub fn every_guild(db: &mut Db) -> Result<()> {
    for guild in guilds::table.select(guilds::id).load(db)? {
        hunters(db, guild)?;
        party_names(db, guild)?;
        quest_texts(db, guild)?;
    }
    Ok(())
}

const HUNTERS: &str = "
    UPDATE users SET name_key = folded.name, search_key = folded.search
    FROM unnest(:ids, :names, :searches) AS folded (id, name, search)
    WHERE users.guild_id = :guild AND users.id = folded.id";

/// Where two usernames now have the same key, the second keeps the old one, which no new name can have.
fn hunters(db: &mut Db, guild: GuildId) -> Result<()> {
    let of_guild = users::table.filter(users::guild_id.eq(guild.0));
    let all: Vec<(i64, String, String, String)> =
        of_guild.order(users::id).select((users::id, users::username, users::username_key, users::name)).load(db)?;
    for (id, username, old_key, _) in &all {
        let key = identity(username);
        if key != *old_key && of_guild.filter(users::username_key.eq(&key)).count().get_result::<i64>(db)? == 0 {
            diesel::update(users::table.find((guild.0, id))).set(users::username_key.eq(key)).execute(db)?;
        }
    }
    let (ids, names, searches): (Vec<_>, Vec<_>, Vec<_>) =
        all.iter().map(|(id, username, _, name)| (*id, searchable(name), searchable(username))).collect();
    let params: crate::store::db::statement::Params =
        &[("guild", &guild), ("ids", &ids), ("names", &names), ("searches", &searches)];
    execute(db, HUNTERS, params)
}

fn party_names(db: &mut Db, guild: GuildId) -> Result<()> {
    let of_guild = parties::table.filter(parties::guild_id.eq(guild.0));
    let all: Vec<(i64, String, String)> =
        of_guild.order(parties::id).select((parties::id, parties::name, parties::name_key)).load(db)?;
    for (id, name, old_key) in all {
        let key = identity(&name);
        if key != old_key && of_guild.filter(parties::name_key.eq(&key)).count().get_result::<i64>(db)? == 0 {
            diesel::update(parties::table.find((guild.0, id))).set(parties::name_key.eq(key)).execute(db)?;
        }
    }
    Ok(())
}

const QUESTS: &str = "
    UPDATE quests SET title_key = folded.title, search_key = folded.search
    FROM unnest(:ids, :titles, :searches) AS folded (id, title, search)
    WHERE quests.guild_id = :guild AND quests.id > :after AND quests.id <= :last AND quests.id = folded.id";

fn quest_texts(db: &mut Db, guild: GuildId) -> Result<()> {
    let mut after = 0;
    loop {
        let batch: Vec<(i64, String, String, Option<String>)> = quests::table
            .filter(quests::guild_id.eq(guild.0).and(quests::id.gt(after)))
            .order(quests::id)
            .limit(BATCH)
            .select((quests::id, quests::title, quests::target_name, quests::target_detail))
            .load(db)?;
        let Some(&(last, ..)) = batch.last() else { return Ok(()) };
        let (ids, titles, searches): (Vec<_>, Vec<_>, Vec<_>) = batch
            .iter()
            .map(|(id, title, target, to)| (*id, searchable(title), search_key(target, to.as_deref())))
            .collect();
        execute(
            db,
            QUESTS,
            &[
                ("guild", &guild),
                ("after", &after),
                ("last", &last),
                ("ids", &ids),
                ("titles", &titles),
                ("searches", &searches),
            ],
        )?;
        after = last;
    }
}
