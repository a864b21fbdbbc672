//! Parties and who is in them.

use std::ops::RangeInclusive;

use diesel::prelude::*;

use super::{
    Db, Result,
    column::row,
    page::{Key, Page, Window},
    schema::{parties, users},
    statement::rows,
};
use crate::rules::{
    hunter::HunterPower,
    ids::{GuildId, PartyId, UserId},
    party::{Banner, Member, Party},
    rulebook::Rank,
    text::{ExternalId, Metadata, Name, fold_case},
};

/// Selects a `PartyRow` for each member of the parties of guild `$1` that the condition picks.
macro_rules! select_parties {
    ($condition:literal) => {
        concat!(
            "SELECT p.id, p.name, p.external_id, p.metadata, m.id, m.name, m.power, m.rank
            FROM (SELECT * FROM parties WHERE guild_id = $1 AND ",
            $condition,
            ") p,
                LATERAL (SELECT * FROM users WHERE party_id = p.id OFFSET 0) m ORDER BY p.id, m.id"
        )
    };
}

row! {
    struct MemberRow { id: UserId, name: Name, power: i64, rank: Rank }
}

impl From<MemberRow> for Member {
    fn from(row: MemberRow) -> Self {
        Self { id: row.id, name: row.name, power: HunterPower::stored(row.power, row.rank) }
    }
}

row! {
    struct PartyRow { id: PartyId, name: Name, external_id: Option<ExternalId>, metadata: Option<String>, member: MemberRow }
}

fn gather(rows: Vec<PartyRow>) -> Vec<Party> {
    let mut parties: Vec<Party> = Vec::new();
    for PartyRow { id, name, external_id, metadata, member } in rows {
        match parties.last_mut() {
            Some(party) if party.id == id => party.members.push(member.into()),
            _ => {
                let banner = Banner { name, external_id, metadata: Metadata::stored(metadata) };
                parties.push(Party { id, banner, members: vec![member.into()] });
            }
        }
    }
    parties
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = parties, treat_none_as_null = true)]
struct BannerRow<'a> {
    name: &'a str,
    name_key: String,
    external_id: Option<&'a str>,
    metadata: Option<&'a str>,
}

impl<'a> From<&'a Banner> for BannerRow<'a> {
    fn from(banner: &'a Banner) -> Self {
        Self {
            name: banner.name.as_str(),
            name_key: fold_case(banner.name.as_str()),
            external_id: banner.external_id.as_ref().map(ExternalId::as_str),
            metadata: banner.metadata.as_json(),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, banner: &Banner) -> Result<PartyId> {
    let row = (parties::guild_id.eq(guild.0), BannerRow::from(banner));
    Ok(diesel::insert_into(parties::table).values(row).returning(parties::id).get_result(db)?)
}

pub fn update(db: &mut Db, guild: GuildId, id: PartyId, banner: &Banner) -> Result<()> {
    diesel::update(parties::table.find((guild.0, id.0))).set(BannerRow::from(banner)).execute(db)?;
    Ok(())
}

/// Locks the party, and voids any take that has judged it as it was.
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

pub fn find(db: &mut Db, guild: GuildId, id: PartyId) -> Result<Option<Party>> {
    Ok(gather(rows(db, select_parties!("id = $2"), &[&guild, &id])?).pop())
}

pub fn list(db: &mut Db, guild: GuildId, external_id: Option<&ExternalId>, window: Window) -> Result<Page<Party>> {
    let sql = match external_id {
        Some(_) => select_parties!("external_id = $4 AND id + 0 > $2"),
        None => select_parties!("id > $2 ORDER BY id LIMIT $3"),
    };
    let found = rows(db, sql, &[&guild, &window.after_id(), &window.rows(), &external_id])?;
    Ok(window.page(gather(found), |party| Key::id(party.id.0)))
}

/// The first `each` hunters of every power in the range who are in no party.
pub fn free_hunters(db: &mut Db, guild: GuildId, powers: RangeInclusive<i64>, each: i64) -> Result<Vec<Member>> {
    let sql = "SELECT h.* FROM generate_series($2, $3) wanted, LATERAL (SELECT id, name, power, rank FROM users
        WHERE power = wanted AND guild_id = $1 AND party_id IS NULL ORDER BY id + 0 LIMIT $4) h";
    let found: Vec<MemberRow> = rows(db, sql, &[&guild, powers.start(), powers.end(), &each])?;
    Ok(found.into_iter().map(Member::from).collect())
}
