//! Parties and who is in them.

use diesel::prelude::*;

use crate::{
    domain::{
        guild::rulebook::Rules,
        people::{
            hunter::HunterPower,
            party::{Member, Party, PartyInfo},
        },
        quest::party_suggestion::Sample,
        types::{
            ids::{GuildId, PartyId, UserId},
            normalize::identity,
            text::{ExternalId, Metadata, Name},
        },
    },
    store::{
        Db, Result,
        db::{
            expression::plus_zero,
            page::{Key, Page, Window},
            statement::rows,
        },
        schema::{parties, users},
    },
};

type MemberRow = (UserId, Name, i64, Option<ExternalId>);

fn member((id, name, power, external_id): MemberRow, rules: &Rules) -> Member {
    Member { id, name, power: HunterPower::stored(power, rules), external_id }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = parties)]
struct PartyRow {
    id: PartyId,
    name: Name,
    external_id: Option<ExternalId>,
    metadata: Option<String>,
}

/// A party that was disbanded since its row was read has no members.
fn with_members(db: &mut Db, guild: GuildId, rules: &Rules, found: Vec<PartyRow>) -> Result<Vec<Party>> {
    let ids: Vec<_> = found.iter().map(|party| party.id.0).collect();
    let mut members: Vec<(Option<PartyId>, MemberRow)> = users::table
        .filter(plus_zero(users::guild_id).eq(guild.0).and(users::party_id.eq_any(ids)))
        .select((users::party_id, (users::id, users::name, users::power.assume_not_null(), users::external_id)))
        .load(db)?;
    members.sort_by_key(|(_, (id, ..))| *id);
    let party = |PartyRow { id, name, external_id, metadata }| Party {
        id,
        info: PartyInfo { name, external_id, metadata: Metadata::stored(metadata) },
        members: members.extract_if(.., |(party, _)| *party == Some(id)).map(|(_, row)| member(row, rules)).collect(),
        rules: rules.clone(),
    };
    Ok(found.into_iter().map(party).filter(|party| !party.members.is_empty()).collect())
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = parties, treat_none_as_null = true)]
pub(in crate::store) struct PartyInfoRow<'a> {
    pub name: &'a str,
    /// Updated only on a rename, since a name from release 0.1.0 that collides under `identity` keeps a key of its own.
    #[diesel(skip_update)]
    pub name_key: String,
    pub external_id: Option<&'a str>,
    pub metadata: Option<&'a str>,
}

impl<'a> From<&'a PartyInfo> for PartyInfoRow<'a> {
    fn from(info: &'a PartyInfo) -> Self {
        Self {
            name: info.name.as_str(),
            name_key: identity(info.name.as_str()),
            external_id: info.external_id.as_ref().map(ExternalId::as_str),
            metadata: info.metadata.as_json(),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, info: &PartyInfo) -> Result<PartyId> {
    let row = (parties::guild_id.eq(guild.0), PartyInfoRow::from(info));
    Ok(diesel::insert_into(parties::table).values(row).returning(parties::id).get_result(db)?)
}

pub fn update(db: &mut Db, guild: GuildId, id: PartyId, info: &PartyInfo) -> Result<()> {
    let renamed = parties::table.find((guild.0, id.0)).filter(parties::name.ne(info.name.as_str()));
    diesel::update(renamed).set(parties::name_key.eq(identity(info.name.as_str()))).execute(db)?;
    diesel::update(parties::table.find((guild.0, id.0))).set(PartyInfoRow::from(info)).execute(db)?;
    Ok(())
}

/// Locks the party and increments its version, so a concurrent take fails its optimistic lock and retries.
pub fn touch(db: &mut Db, guild: GuildId, id: PartyId) -> Result<()> {
    diesel::update(parties::table.find((guild.0, id.0))).set(parties::version.eq(parties::version + 1)).execute(db)?;
    Ok(())
}

pub fn set_members(db: &mut Db, guild: GuildId, id: PartyId, members: &[UserId]) -> Result<()> {
    let members: Vec<i64> = members.iter().map(|member| member.0).collect();
    let of_guild = users::table.filter(users::guild_id.eq(guild.0));
    let leaving = of_guild.filter(users::party_id.eq(id.0)).filter(users::id.ne_all(&members));
    diesel::update(leaving).set(users::party_id.eq(None::<i64>)).execute(db)?;
    diesel::update(of_guild.filter(users::id.eq_any(&members))).set(users::party_id.eq(id.0)).execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, id: PartyId) -> Result<()> {
    set_members(db, guild, id, &[])?;
    diesel::delete(parties::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, id: PartyId) -> Result<Option<Party>> {
    let found = parties::table.find((guild.0, id.0)).select(PartyRow::as_select()).load(db)?;
    Ok(with_members(db, guild, rules, found)?.pop())
}

pub fn list(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    external_id: Option<&ExternalId>,
    window: Window,
) -> Result<Page<Party>> {
    let page = parties::table.filter(parties::guild_id.eq(guild.0)).select(PartyRow::as_select()).into_boxed();
    let page = match external_id {
        Some(id) => page.filter(parties::external_id.eq(id.as_str())).filter(parties::id.gt(window.after_id())),
        None => page.filter(parties::id.gt(window.after_id())).order(parties::id).limit(window.rows()),
    };
    let Page { items, next } = window.page(page.load(db)?, |party| Key::id(party.id.0));
    Ok(Page { items: with_members(db, guild, rules, items)?, next })
}

pub fn is_name_taken(db: &mut Db, guild: GuildId, name: &Name) -> Result<bool> {
    Ok(!taken_name_keys(db, guild, vec![identity(name.as_str())])?.is_empty())
}

/// Filters `parties` to those that hold at least `quests` quests.
pub fn holding_at_least(db: &mut Db, guild: GuildId, parties: Vec<PartyId>, quests: i64) -> Result<Vec<PartyId>> {
    let sql = "SELECT party FROM unnest(:parties) party
        WHERE (SELECT count(*) FROM quests WHERE guild_id = :guild AND party_id = party) >= :quests";
    rows(db, sql, &[("guild", &guild), ("parties", &parties), ("quests", &quests)])
}

/// Filters `keys`, which are `identity` forms, to those that a party uses.
pub(in crate::store) fn taken_name_keys(db: &mut Db, guild: GuildId, keys: Vec<String>) -> Result<Vec<String>> {
    let sql = "SELECT wanted FROM unnest(:keys) wanted
        WHERE (SELECT true FROM parties WHERE guild_id = :guild AND name_key = wanted)";
    rows(db, sql, &[("guild", &guild), ("keys", &keys)])
}

/// Hunters who are in no party.
pub fn free_hunters(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    Sample { least, most, step, each }: Sample,
) -> Result<Vec<Member>> {
    let found: Vec<MemberRow> = rows(
        db,
        include_str!("party/free_hunters.sql"),
        &[("guild", &guild), ("least", &least), ("most", &most), ("step", &step), ("each", &each)],
    )?;
    Ok(found.into_iter().map(|row| member(row, rules)).collect())
}
