//! Hunters.

pub(in crate::store) mod search;

use diesel::prelude::*;

use super::status::StatusRow;
use crate::{
    domain::{
        economy::money::Coppers,
        event::HunterRef,
        guild::{
            Role,
            rulebook::{Rank, Rules},
        },
        people::{
            character::FieldValues,
            hunter::{Age, Hunter, HunterKey, HunterPower, Membership, OtherExternalIds, Profile},
        },
        types::{
            ids::{GuildId, PartyId, UserId},
            normalize::{identity, searchable},
            reference::Kind,
            text::{ExternalId, Gender, LongText, Metadata, Name, Username},
            value::Word,
        },
    },
    store::{
        Db, Result,
        db::{
            batch::rows_for_each,
            column::{SqlOf, Typed},
            expression::{literal, plus_zero, strpos},
            page::{Key, Page, Window},
            statement::{Params, columns, execute, rows},
            trigrams,
        },
        economy::ledger,
        schema::{parties, purses, users},
    },
};

/// The purse and the party are subqueries and not joins, which leaves the planner no order to get wrong.
#[derive(Queryable, Selectable)]
#[diesel(table_name = users)]
pub(in crate::store) struct HunterRow {
    id: UserId,
    username: Username,
    name: Name,
    #[diesel(select_expression = users::power.assume_not_null())]
    power: i64,
    renown: i64,
    gender: Option<Gender>,
    age: Option<Age>,
    external_id: Option<ExternalId>,
    other_external_ids: Vec<ExternalId>,
    metadata: Option<String>,
    profile: Option<String>,
    note: Option<LongText>,
    #[diesel(select_expression = purses::table
        .filter(purses::guild_id.eq(users::guild_id).and(purses::hunter_id.eq(users::id)))
        .select(purses::balance)
        .single_value()
        .assume_not_null())]
    money: Coppers,
    party_id: Option<PartyId>,
    #[diesel(select_expression = parties::table
        .filter(parties::guild_id.eq(users::guild_id).and(parties::id.nullable().eq(users::party_id)))
        .select(parties::name)
        .single_value())]
    party_name: Option<Name>,
    #[diesel(embed)]
    status: StatusRow,
}

impl Typed for HunterRow {
    type Sql = SqlOf<Self>;
}

impl HunterRow {
    /// The rank is derived from power. The `rank` column is only for filtering.
    pub(in crate::store) fn with_rules(self, rules: &Rules) -> Hunter {
        let Self { id, username, name, renown, gender, age, external_id, money, .. } = self;
        let power = HunterPower::stored(self.power, rules);
        let metadata = Metadata::stored(self.metadata);
        let fields = FieldValues::stored(self.profile.as_deref());
        let other_external_ids = OtherExternalIds::stored(self.other_external_ids);
        let profile =
            Profile { username, name, power, renown, gender, age, external_id, other_external_ids, metadata, fields };
        Hunter {
            id,
            profile,
            money,
            status: self.status.into(),
            note: self.note,
            party: self.party_id.zip(self.party_name).map(|(id, name)| Membership { id, name }),
        }
    }
}

/// A new field also goes in `spreadsheet/new_rows.rs`.
#[derive(Insertable, AsChangeset)]
#[diesel(table_name = users, treat_none_as_null = true, treat_none_as_default_value = false)]
pub(in crate::store) struct ProfileRow<'a> {
    pub username: &'a str,
    /// Updated only on a rename, since a username from release 0.1.0 that collides under `identity` keeps a key of its
    /// own.
    #[diesel(skip_update)]
    pub username_key: String,
    pub search_key: String,
    pub name: &'a str,
    pub name_key: String,
    pub power: i64,
    pub rank: &'a str,
    pub renown: i64,
    pub gender: Option<&'a str>,
    pub age: Option<i64>,
    pub external_id: Option<&'a str>,
    pub other_external_ids: Vec<&'a str>,
    pub metadata: Option<&'a str>,
    pub profile: Option<String>,
}

impl<'a> From<&'a Profile> for ProfileRow<'a> {
    fn from(profile: &'a Profile) -> Self {
        Self {
            username: profile.username.as_str(),
            username_key: identity(profile.username.as_str()),
            search_key: searchable(profile.username.as_str()),
            name: profile.name.as_str(),
            name_key: searchable(profile.name.as_str()),
            power: profile.power.points(),
            rank: profile.power.rank().key(),
            renown: profile.renown,
            gender: profile.gender.as_ref().map(Gender::as_str),
            age: profile.age.map(Age::get),
            external_id: profile.external_id.as_ref().map(ExternalId::as_str),
            other_external_ids: profile.other_external_ids.iter().map(ExternalId::as_str).collect(),
            metadata: profile.metadata.as_json(),
            profile: profile.fields.to_json(),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, profile: &Profile, password_hash: Option<&str>) -> Result<UserId> {
    let account =
        (users::guild_id.eq(guild.0), users::role.eq(Role::Hunter.as_str()), users::password_hash.eq(password_hash));
    let id: UserId = diesel::insert_into(users::table)
        .values((account, ProfileRow::from(profile)))
        .returning(users::id)
        .get_result(db)?;
    ledger::open_empty_purse(db, guild, id)?;
    Ok(id)
}

pub fn update(db: &mut Db, guild: GuildId, id: UserId, profile: &Profile) -> Result<()> {
    crate::store::spreadsheet::former_keys::remember_usernames(db, guild, &[(id, Some(profile.username.as_str()))])?;
    let renamed = users::table.find((guild.0, id.0)).filter(users::username.ne(profile.username.as_str()));
    diesel::update(renamed).set(users::username_key.eq(identity(profile.username.as_str()))).execute(db)?;
    diesel::update(users::table.find((guild.0, id.0)))
        .set((ProfileRow::from(profile), users::version.eq(users::version + 1)))
        .execute(db)?;
    Ok(())
}

const UNLIST: &str = "
    WITH unsearched AS (DELETE FROM hunter_search WHERE guild_id = :guild AND hunter_id = :hunter)
    INSERT INTO deleted_hunters (guild_id, hunter_id) VALUES (:guild, :hunter) ON CONFLICT DO NOTHING";

/// Also deletes their purse, hero, gear and sign-ins.
pub fn delete(db: &mut Db, guild: GuildId, id: UserId) -> Result<()> {
    crate::store::spreadsheet::former_keys::remember_usernames(db, guild, &[(id, None)])?;
    diesel::delete(users::table.find((guild.0, id.0))).execute(db)?;
    execute(db, UNLIST, &[("guild", &guild), ("hunter", &id)])
}

const BY_KEY: &str = "
    SELECT :hunter_columns FROM users
    WHERE guild_id = :guild AND role = 'hunter'
        AND id = coalesce(:hunter, (
            SELECT hunter_id FROM hunter_external_ids WHERE guild_id = :guild AND external_id = :external_id))";

pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, id: UserId) -> Result<Option<Hunter>> {
    Ok(find_many(db, guild, rules, &[HunterKey::Id(id)])?.pop().flatten())
}

/// One entry for each key, in order.
pub fn find_many(db: &mut Db, guild: GuildId, rules: &Rules, keys: &[HunterKey]) -> Result<Vec<Option<Hunter>>> {
    let (ids, external_ids): (Vec<_>, Vec<_>) = keys.iter().map(HunterKey::either).unzip();
    let common: Params = &[("hunter_columns", &columns::<HunterRow>()), ("guild", &guild)];
    let key_columns: Params = &[("hunter", &ids), ("external_id", &external_ids)];
    let found: Vec<Vec<HunterRow>> = rows_for_each(db, BY_KEY, common, key_columns, keys.len())?;
    Ok(found.into_iter().map(|mut rows| rows.pop().map(|row| row.with_rules(rules))).collect())
}

const BY_IDS: &str = "
    SELECT :hunter_columns
    FROM unnest(:ids) WITH ORDINALITY AS wanted (id, place),
        LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted.id OFFSET 0) users
    WHERE users.role = 'hunter'
    ORDER BY place";

/// In the order of `ids`.
pub fn find_all(db: &mut Db, guild: GuildId, rules: &Rules, ids: &[UserId]) -> Result<Vec<Hunter>> {
    let found: Vec<HunterRow> =
        rows(db, BY_IDS, &[("hunter_columns", &columns::<HunterRow>()), ("guild", &guild), ("ids", &ids.to_vec())])?;
    Ok(found.into_iter().map(|row| row.with_rules(rules)).collect())
}

/// Locks the hunter's row, which also guards their gear and the creation or deletion of their hero.
pub fn lock(db: &mut Db, guild: GuildId, id: UserId) -> Result<Option<HunterRef>> {
    let hunter = users::table.find((guild.0, id.0)).filter(users::role.eq(Role::Hunter.as_str()));
    let found = hunter.select((users::name, users::external_id)).for_no_key_update().get_result(db).optional()?;
    Ok(found.map(|(name, external_id)| HunterRef { id, name, external_id }))
}

pub fn exists(db: &mut Db, guild: GuildId, id: UserId) -> Result<bool> {
    let purse = purses::table.find((id.0, guild.0));
    Ok(diesel::select(diesel::dsl::exists(purse)).get_result(db)?)
}

/// Finds a hunter or the Guild Master.
pub fn hunter_ref(db: &mut Db, guild: GuildId, id: UserId) -> Result<Option<HunterRef>> {
    let found = users::table.find((guild.0, id.0)).select((users::name, users::external_id)).first(db).optional()?;
    Ok(found.map(|(name, external_id)| HunterRef { id, name, external_id }))
}

#[derive(Debug, Clone, Default)]
pub struct HunterFilter {
    pub rank: Option<Rank>,
    pub username: Option<Username>,
    /// For `/members`, where a match on a username would reveal it.
    pub part_of_name: String,
    /// Part of the name or the username.
    pub search: String,
    pub in_party: Option<bool>,
    pub retired: Option<bool>,
    pub suspended: Option<bool>,
    pub pending: Option<bool>,
    pub external_id: Option<ExternalId>,
}

/// Runs SQL that applies all of the filter but its username and external id.
fn filtered(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    filter: &HunterFilter,
    window: Window,
    (sql, params): (&str, Params),
) -> Result<Vec<HunterRow>> {
    let ranks = rules.ranks.iter().map(|rank| rank.key.as_str());
    let ranks = Vec::from_iter(ranks.filter(|key| filter.rank.as_ref().is_none_or(|only| only.key() == *key)));
    let of_filter: Params = &[
        ("hunter_columns", &columns::<HunterRow>()),
        ("guild", &guild),
        ("rank", &filter.rank.as_ref().map(Rank::key)),
        ("ranks", &ranks),
        ("in_party", &filter.in_party.map_or(vec![false, true], |in_party| vec![in_party])),
        ("part", &searchable(&filter.part_of_name)),
        ("search", &searchable(&filter.search)),
        ("retired", &filter.retired),
        ("suspended", &filter.suspended),
        ("pending", &filter.pending),
        ("after", &window.after_id()),
        ("rows", &window.rows()),
    ];
    rows(db, sql, &[of_filter, params].concat())
}

/// A page of a search from the trigram index. `None` if the hunters must be read in order.
pub(in crate::store) fn by_trigrams(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    filter: &HunterFilter,
    pattern: &str,
    window: Window,
) -> Result<Option<Vec<HunterRow>>> {
    let (ids, is_all) = search::candidates(db, guild, pattern, window)?;
    let found = filtered(db, guild, rules, filter, window, (include_str!("hunter/among.sql"), &[("ids", &ids)]))?;
    Ok((is_all || found.len() > usize::from(window.limit)).then_some(found))
}

pub fn list(db: &mut Db, guild: GuildId, rules: &Rules, filter: &HunterFilter, window: Window) -> Result<Page<Hunter>> {
    let part = searchable(&filter.part_of_name);
    let search = searchable(&filter.search);
    let is_lookup = filter.username.is_some() || filter.external_id.is_some();
    let found: Vec<HunterRow> = if !is_lookup
        && let Some(pattern) = trigrams::pattern(&search).or_else(|| trigrams::pattern(&part))
        && search::is_rare(db, guild, &pattern, window)?
        && let Some(found) = by_trigrams(db, guild, rules, filter, &pattern, window)?
    {
        found
    } else if !is_lookup && (filter.rank.is_some() || filter.in_party.is_some()) {
        filtered(db, guild, rules, filter, window, (include_str!("hunter/by_filter.sql"), &[]))?
    } else {
        let hunters = users::guild_id.eq(guild.0).and(users::role.eq(literal(Role::Hunter)));
        let searched = strpos(users::name_key, &search).gt(0).or(strpos(users::search_key, &search).gt(0));
        let mut page =
            users::table.filter(hunters).filter(strpos(users::name_key, part).gt(0).and(searched)).into_boxed();
        if let Some(username) = &filter.username {
            let account = crate::store::auth::sign_in::account_named(db, guild, username.as_str())?;
            page = page.filter(users::username_key.nullable().eq(account.map(|account| account.username_key)));
        }
        if let Some(external_id) = &filter.external_id {
            let found = crate::store::reference::find_many(db, guild, Kind::Hunter, &[external_id])?;
            page = page.filter(users::id.nullable().eq(found.into_iter().flatten().next()));
        }
        if let Some(retired) = filter.retired {
            page = page.filter(users::retired.eq(retired));
        }
        if let Some(suspended) = filter.suspended {
            page = page.filter(users::suspended.eq(suspended));
        }
        if let Some(pending) = filter.pending {
            page = page.filter(users::pending.eq(pending));
        }
        if let Some(rank) = &filter.rank {
            page = page.filter(users::rank.eq(rank.key()));
        }
        if let Some(in_party) = filter.in_party {
            page = page.filter(users::party_id.is_not_null().eq(in_party));
        }
        page = page.filter(users::id.gt(window.after_id()));
        if !is_lookup {
            page = page.order(users::id).limit(window.rows());
        }
        page.select(HunterRow::as_select()).load(db)?
    };
    Ok(window.page(found.into_iter().map(|row| row.with_rules(rules)).collect(), |hunter| Key::id(hunter.id.0)))
}

pub fn characters(db: &mut Db, guild: GuildId, rules: &Rules, player: UserId, window: Window) -> Result<Page<Hunter>> {
    let theirs = users::table.filter(users::guild_id.eq(guild.0).and(users::player_id.eq(player.0)));
    let page =
        theirs.filter(plus_zero(users::id).gt(window.after_id())).order(plus_zero(users::id)).limit(window.rows());
    Ok(window
        .page(page.select(HunterRow::as_select()).load(db)?, |row| Key::id(row.id.0))
        .map(|row| row.with_rules(rules)))
}
