//! Invitations, whose codes are stored only as hashes.

use chrono::{DateTime, Utc};
use diesel::{dsl, prelude::*};

use super::status::Issuers;
use crate::{
    domain::{
        auth::permission::Permissions,
        guild::Role,
        people::invitation::{Invitation, Invitee},
        types::{
            ids::{GuildId, InvitationId, UserId},
            text::{Name, Username},
        },
    },
    store::{
        Db, Result,
        db::{
            expression::{clock, literal, plus_zero},
            page::{Key, Page, Window},
        },
        schema::{invitations, users},
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = invitations)]
struct InvitationRow {
    id: InvitationId,
    hunter_id: Option<UserId>,
    power: Option<i64>,
    uses_left: Option<i64>,
    expires_at: DateTime<Utc>,
}

impl From<InvitationRow> for Invitation {
    fn from(InvitationRow { id, hunter_id, power, uses_left, expires_at }: InvitationRow) -> Self {
        Self { id, hunter: hunter_id, power, uses_left, expires_at }
    }
}

#[dsl::auto_type(no_type_alias)]
fn is_open() -> _ {
    let now: clock = clock();
    invitations::expires_at.gt(now).and(invitations::uses_left.is_distinct_from(0_i64))
}

/// `links` pairs each invitee with the hash of their code. A hunter's earlier personal link is deleted.
pub fn insert(
    db: &mut Db,
    guild: GuildId,
    links: &[(Invitee, [u8; 32])],
    seconds: i64,
    issuers: &Issuers,
) -> Result<Vec<Invitation>> {
    let columns = |invitee: &Invitee| match invitee {
        Invitee::Hunter(hunter) => (Some(*hunter), None, Some(1)),
        Invitee::Anyone { power, uses } => (None, Some(power.points()), *uses),
    };
    void_personal(db, guild, &Vec::from_iter(links.iter().filter_map(|(invitee, _)| columns(invitee).0)))?;
    let now = crate::store::db::now(db)?;
    let mut rows = Vec::new();
    for (invitee, hash) in links {
        let (hunter, power, uses) = columns(invitee);
        rows.push((
            invitations::guild_id.eq(guild.0),
            invitations::hunter_id.eq(hunter.map(|hunter| hunter.0)),
            invitations::power.eq(power),
            invitations::uses_left.eq(uses),
            invitations::expires_at.eq(now + chrono::TimeDelta::seconds(seconds)),
            invitations::api_key_id.eq(issuers.key.map(|key| key.0)),
            invitations::issuer_ids.eq(issuers.officer_ids()),
            invitations::code_hash.eq(hash.as_slice()),
        ));
    }
    let made = diesel::insert_into(invitations::table)
        .values(rows)
        .returning(InvitationRow::as_returning())
        .get_results(db)?;
    Ok(made.into_iter().map(InvitationRow::into).collect())
}

pub fn void_personal(db: &mut Db, guild: GuildId, hunters: &[UserId]) -> Result<()> {
    let theirs = invitations::hunter_id.eq_any(Vec::from_iter(hunters.iter().map(|hunter| hunter.0)));
    diesel::delete(invitations::table.filter(plus_zero(invitations::guild_id).eq(guild.0)).filter(theirs))
        .execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: InvitationId) -> Result<Option<Invitation>> {
    let open = invitations::table.find((guild.0, id.0)).filter(is_open());
    Ok(open.select(InvitationRow::as_select()).get_result(db).optional()?.map(Into::into))
}

pub fn by_hash(db: &mut Db, hash: &[u8]) -> Result<Option<(GuildId, Invitation)>> {
    let open = invitations::table.filter(invitations::code_hash.eq(hash)).filter(is_open());
    let found: Option<(GuildId, InvitationRow)> =
        open.select((invitations::guild_id, InvitationRow::as_select())).get_result(db).optional()?;
    Ok(found.map(|(guild, row)| (guild, row.into())))
}

pub fn list(db: &mut Db, guild: GuildId, window: Window) -> Result<Page<Invitation>> {
    let open = invitations::table.filter(invitations::guild_id.eq(guild.0)).filter(is_open());
    let page = open.filter(invitations::id.gt(window.after_id())).order(invitations::id).limit(window.rows());
    Ok(window.page(page.select(InvitationRow::as_select()).load(db)?, |row| Key::id(row.id.0)).map(Into::into))
}

/// The officers who issued it; empty if the Guild Master or an API key did.
pub fn issuers(db: &mut Db, guild: GuildId, id: InvitationId) -> Result<Vec<UserId>> {
    let issuers: Vec<i64> = invitations::table.find((guild.0, id.0)).select(invitations::issuer_ids).get_result(db)?;
    Ok(issuers.into_iter().map(UserId).collect())
}

/// Consumes one use. Returns false if none was left.
pub fn spend(db: &mut Db, guild: GuildId, id: InvitationId) -> Result<bool> {
    let open = invitations::table.find((guild.0, id.0)).filter(is_open());
    Ok(diesel::update(open).set(invitations::uses_left.eq(invitations::uses_left - 1)).execute(db)? == 1)
}

pub fn delete(db: &mut Db, guild: GuildId, id: InvitationId) -> Result<Option<Invitation>> {
    let open = diesel::delete(invitations::table.find((guild.0, id.0)).filter(is_open()));
    Ok(open.returning(InvitationRow::as_returning()).get_result(db).optional()?.map(InvitationRow::into))
}

/// The hunters who have no way to sign in: no password, and no player.
pub fn unable_to_sign_in(db: &mut Db, guild: GuildId) -> Result<Vec<(UserId, Username, Name, Permissions)>> {
    Ok(users::table
        .filter(users::guild_id.eq(guild.0).and(users::role.eq(literal(Role::Hunter))))
        .filter(users::password_hash.is_null().and(users::player_id.is_null()))
        .order(users::id)
        .select((users::id, users::username, users::name, users::permissions))
        .load(db)?)
}
