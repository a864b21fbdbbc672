//! Hunters' permissions, players and retirement, and revoking what an officer issued.

use diesel::{prelude::*, sql_types::Text};

use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        people::hunter::{HunterKey, HunterStatus},
        types::{
            ids::{CredentialId, GuildId, UserId},
            text::{ExternalId, Name},
        },
    },
    store::{
        Db, Result,
        db::{
            batch::{key_column, rows_for_each},
            column::{SqlOf, Typed},
            statement::{columns, rows},
        },
        schema::{invitations, sign_ins, users},
    },
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = users)]
pub(in crate::store) struct StatusRow {
    permissions: Permissions,
    player_id: Option<UserId>,
    retired: bool,
    suspended: bool,
    pending: bool,
    #[diesel(select_expression = users::password_hash.is_not_null())]
    has_password: bool,
}

impl Typed for StatusRow {
    type Sql = SqlOf<Self>;
}

impl From<StatusRow> for HunterStatus {
    fn from(StatusRow { permissions, player_id, retired, suspended, pending, has_password }: StatusRow) -> Self {
        Self { permissions, player: player_id, retired, suspended, pending, has_password }
    }
}

const BY_NAME: &str = "
    SELECT users.id, :status_columns FROM users
    WHERE guild_id = :guild AND role = 'hunter'
        AND id = coalesce(:hunter, (
            SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = :external_id))";

pub fn find(db: &mut Db, guild: GuildId, named: &HunterKey) -> Result<Option<(UserId, HunterStatus)>> {
    Ok(find_many(db, &[(guild, named)])?.pop().flatten())
}

/// One entry for each key, in order.
pub fn find_many(db: &mut Db, keys: &[(GuildId, &HunterKey)]) -> Result<Vec<Option<(UserId, HunterStatus)>>> {
    let (ids, external_ids): (Vec<_>, Vec<_>) = keys.iter().map(|(_, key)| key.either()).unzip();
    let found: Vec<Vec<(UserId, StatusRow)>> = rows_for_each(
        db,
        BY_NAME,
        &[("status_columns", &columns::<StatusRow>())],
        &[("guild", &key_column(keys, |(guild, _)| *guild)), ("hunter", &ids), ("external_id", &external_ids)],
        keys.len(),
    )?;
    Ok(found.into_iter().map(|mut rows| rows.pop().map(|(id, status)| (id, status.into()))).collect())
}

const BY_FIRST_EXTERNAL_ID: &str = "
    SELECT users.id, :status_columns FROM users
    WHERE guild_id = :guild AND external_id = :external_id
        AND id = (SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = :external_id)";

/// For Discord, where an id signs its owner in. Only the first is unlinked when that is no longer safe.
pub fn find_by_first_external_id(
    db: &mut Db,
    guild: GuildId,
    id: &ExternalId,
) -> Result<Option<(UserId, HunterStatus)>> {
    let mut found: Vec<(UserId, StatusRow)> = rows(
        db,
        BY_FIRST_EXTERNAL_ID,
        &[("status_columns", &columns::<StatusRow>()), ("guild", &guild), ("external_id", id)],
    )?;
    Ok(found.pop().map(|(id, status)| (id, status.into())))
}

/// The names of the Guild Master and the officers.
pub fn staff_names(db: &mut Db, guild: GuildId) -> Result<Vec<Name>> {
    let sql = "SELECT name FROM users WHERE guild_id = :guild AND role = 'guild_master'
        UNION ALL SELECT name FROM users WHERE guild_id = :guild AND permissions <> 0";
    rows(db, sql, &[("guild", &guild)])
}

/// Reads a hunter's permissions under a shared lock. A deleted hunter has none.
pub fn lock_permissions(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Permissions> {
    let permissions = users::table.find((guild.0, hunter.0)).select(users::permissions).for_share();
    Ok(permissions.get_result(db).optional()?.unwrap_or_default())
}

pub fn set(db: &mut Db, guild: GuildId, hunter: UserId, status: HunterStatus) -> Result<()> {
    let columns = (
        users::permissions.eq(status.permissions.0),
        users::player_id.eq(status.player.map(|player| player.0)),
        users::retired.eq(status.retired),
    );
    diesel::update(users::table.find((guild.0, hunter.0))).set(columns).execute(db)?;
    Ok(())
}

/// The API key and officers who issued a sign-in, invitation or webhook, which is revoked when they lose the
/// permission. The Guild Master never does, and is not recorded.
#[derive(Debug, Clone, Default)]
pub struct Issuers {
    pub key: Option<CredentialId>,
    pub officers: Vec<UserId>,
}

impl Issuers {
    pub(in crate::store) fn officer_ids(&self) -> Vec<i64> {
        self.officers.iter().map(|officer| officer.0).collect()
    }
}

/// Revokes the access tokens that carry the hunter's permissions, by giving each sign-in a new id. Refresh tokens keep
/// working.
pub fn revoke_access_tokens(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<()> {
    define_sql_function!(fn nextval(sequence: Text) -> BigInt);
    let own = sign_ins::guild_id.eq(guild.0).and(sign_ins::user_id.eq(hunter.0)).and(sign_ins::minted.eq(false));
    diesel::update(sign_ins::table.filter(own)).set(sign_ins::id.eq(nextval("credential_ids"))).execute(db)?;
    Ok(())
}

/// Deletes the sign-ins and invitations that an officer issued and could not issue with the permissions `left`.
pub fn revoke_issued_by(db: &mut Db, guild: GuildId, officer: UserId, left: Permissions) -> Result<()> {
    if !left.allows(Permission::Act) {
        let minted = sign_ins::table.filter(sign_ins::guild_id.eq(guild.0)).filter(sign_ins::minted);
        diesel::delete(minted.filter(sign_ins::issuer_ids.contains(vec![officer.0]))).execute(db)?;
    }
    let theirs = || {
        invitations::table
            .filter(invitations::guild_id.eq(guild.0).and(invitations::issuer_ids.contains(vec![officer.0])))
    };
    if !left.allows(Permission::Roster) {
        diesel::delete(theirs()).execute(db)?;
    } else if !left.allows(Permission::Act) {
        diesel::delete(theirs().filter(invitations::hunter_id.is_not_null())).execute(db)?;
    } else {
        let sets_above: Vec<_> = (0..=Permissions::ALL.0).filter(|set| !left.cover(Permissions(*set))).collect();
        let above = users::table.filter(users::guild_id.eq(guild.0).and(users::permissions.eq_any(sets_above)));
        diesel::delete(theirs().filter(invitations::hunter_id.eq_any(above.select(users::id.nullable()))))
            .execute(db)?;
    }
    Ok(())
}
