//! Hunters.

use diesel::prelude::*;

use super::{
    Db, Result,
    column::row,
    page::{Key, Page, Window},
    schema::{purses, users},
    statement::{optional, rows},
};
use crate::rules::{
    guild::Role,
    hunter::{Age, Hunter, HunterPower, LeaderboardOrder, Membership, Profile, Standing},
    ids::{GuildId, PartyId, UserId},
    money::Coppers,
    rulebook::Rank,
    text::{ExternalId, Gender, Metadata, Name, Username, fold_case},
    value::Word,
};

/// Selects `HunterRow`s of guild `$1` from a source of users called `u`.
macro_rules! select_hunters {
    ($source:expr, $rest:expr) => {
        concat!(
            "SELECT u.id, u.username, u.name, u.power, u.rank, u.gender, u.age, u.external_id, u.metadata,
                (SELECT balance FROM purses WHERE guild_id = $1 AND hunter_id = u.id),
                u.party_id, (SELECT name FROM parties WHERE guild_id = $1 AND id = u.party_id)
            FROM ",
            $source,
            " u WHERE u.guild_id = $1 AND u.role = 'hunter' ",
            $rest
        )
    };
}

row! {
    struct HunterRow {
        id: UserId,
        username: Username,
        name: Name,
        power: i64,
        rank: Rank,
        gender: Option<Gender>,
        age: Option<Age>,
        external_id: Option<ExternalId>,
        metadata: Option<String>,
        money: Coppers,
        party: Option<(PartyId, Name)>,
    }
}

impl From<HunterRow> for Hunter {
    fn from(row: HunterRow) -> Self {
        let HunterRow { id, username, name, gender, age, external_id, money, .. } = row;
        let (power, metadata) = (HunterPower::stored(row.power, row.rank), Metadata::stored(row.metadata));
        let profile = Profile { username, name, power, gender, age, external_id, metadata };
        Self { id, profile, money, party: row.party.map(|(id, name)| Membership { id, name }) }
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = users, treat_none_as_null = true)]
struct ProfileRow<'a> {
    username: &'a str,
    username_key: String,
    name: &'a str,
    name_key: String,
    power: i64,
    rank: &'a str,
    gender: Option<&'a str>,
    age: Option<i64>,
    external_id: Option<&'a str>,
    metadata: Option<&'a str>,
}

impl<'a> From<&'a Profile> for ProfileRow<'a> {
    fn from(profile: &'a Profile) -> Self {
        Self {
            username: profile.username.as_str(),
            username_key: fold_case(profile.username.as_str()),
            name: profile.name.as_str(),
            name_key: fold_case(profile.name.as_str()),
            power: profile.power.points(),
            rank: profile.power.rank().as_str(),
            gender: profile.gender.as_ref().map(Gender::as_str),
            age: profile.age.map(Age::get),
            external_id: profile.external_id.as_ref().map(ExternalId::as_str),
            metadata: profile.metadata.as_json(),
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
    diesel::insert_into(purses::table)
        .values((purses::guild_id.eq(guild.0), purses::hunter_id.eq(id.0)))
        .execute(db)?;
    Ok(id)
}

pub fn update(db: &mut Db, guild: GuildId, id: UserId, profile: &Profile) -> Result<()> {
    diesel::update(users::table.find((guild.0, id.0)))
        .set((ProfileRow::from(profile), users::version.eq(users::version + 1)))
        .execute(db)?;
    Ok(())
}

/// Takes their purse, hero, gear and sign-ins with them.
pub fn delete(db: &mut Db, guild: GuildId, id: UserId) -> Result<()> {
    diesel::delete(users::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: UserId) -> Result<Option<Hunter>> {
    let row: Option<HunterRow> = optional(db, select_hunters!("users", "AND u.id = $2"), &[&guild, &id])?;
    Ok(row.map(Hunter::from))
}

/// By id.
pub fn find_all(db: &mut Db, guild: GuildId, ids: &[UserId]) -> Result<Vec<Hunter>> {
    let sql = select_hunters!("users", "AND u.id = ANY($2) ORDER BY u.id");
    Ok(rows::<HunterRow>(db, sql, &[&guild, &ids.to_vec()])?.into_iter().map(Hunter::from).collect())
}

/// Keeps others from changing or deleting the hunter, their gear or whether they have a hero, and gives their name.
pub fn lock(db: &mut Db, guild: GuildId, id: UserId) -> Result<Option<Name>> {
    let sql = "SELECT name FROM users WHERE guild_id = $1 AND id = $2 AND role = 'hunter' FOR NO KEY UPDATE";
    optional(db, sql, &[&guild, &id])
}

pub fn exists(db: &mut Db, guild: GuildId, id: UserId) -> Result<bool> {
    let purse = purses::table.find((id.0, guild.0));
    Ok(diesel::select(diesel::dsl::exists(purse)).get_result(db)?)
}

/// Of a hunter or the Guild Master.
pub fn name_of(db: &mut Db, guild: GuildId, id: UserId) -> Result<Option<Name>> {
    Ok(users::table.find((guild.0, id.0)).select(users::name).first(db).optional()?)
}

#[derive(Debug, Clone, Default)]
pub struct HunterFilter {
    pub rank: Option<Rank>,
    pub username: Option<Username>,
    pub part_of_name: Option<String>,
    pub in_party: Option<bool>,
    pub external_id: Option<ExternalId>,
}

pub fn list(db: &mut Db, guild: GuildId, filter: &HunterFilter, window: Window) -> Result<Page<Hunter>> {
    macro_rules! filtered {
        ($source:expr) => {
            select_hunters!(
                $source,
                "AND u.id > $2 AND u.rank = ANY($4) AND (u.party_id IS NOT NULL) = ANY($5) AND strpos(u.name_key, $6) > 0
                AND ($8 IS NULL OR u.external_id = $8) ORDER BY u.id LIMIT $3"
            )
        };
    }
    let sql = if filter.username.is_some() {
        filtered!("(SELECT * FROM users WHERE guild_id = $1 AND username_key = $7 OFFSET 0)")
    } else if filter.external_id.is_some() {
        filtered!("(SELECT * FROM users WHERE guild_id = $1 AND external_id = $8 OFFSET 0)")
    } else if filter.rank.is_some() || filter.in_party.is_some() {
        // One short index scan for each combination, however rare its rows are.
        filtered!(
            "(SELECT s.* FROM unnest($4) wanted_rank, unnest($5) in_party, LATERAL (
                SELECT * FROM users WHERE rank = wanted_rank AND (party_id IS NOT NULL) = in_party AND guild_id = $1
                    AND id + 0 > $2 AND strpos(name_key, $6) > 0 ORDER BY id + 0 LIMIT $3) s ORDER BY s.id LIMIT $3)"
        )
    } else {
        select_hunters!("users", "AND u.id > $2 AND strpos(u.name_key, $6) > 0 ORDER BY u.id LIMIT $3")
    };
    let ranks = filter.rank.map_or(Rank::ALL.to_vec(), |rank| vec![rank]);
    let in_party = filter.in_party.map_or(vec![false, true], |in_party| vec![in_party]);
    let part = fold_case(filter.part_of_name.as_deref().unwrap_or_default());
    let username = filter.username.as_ref().map(|username| fold_case(username.as_str()));
    let (after, limit) = (window.after_id(), window.rows());
    let found: Vec<HunterRow> =
        rows(db, sql, &[&guild, &after, &limit, &ranks, &in_party, &part, &username, &filter.external_id])?;
    Ok(window.page(found.into_iter().map(Hunter::from).collect(), |hunter| Key::id(hunter.id.0)))
}

pub fn leaderboard(db: &mut Db, guild: GuildId, order: LeaderboardOrder, window: Window) -> Result<Page<Standing>> {
    macro_rules! best_by {
        ($score:literal) => {
            concat!(
                "SELECT u.id, u.name, u.rank, p.earned, p.quests_completed FROM (SELECT *, ",
                $score,
                " AS score
                    FROM purses WHERE guild_id = $1 AND ",
                $score,
                " >= 0 AND (-",
                $score,
                ", hunter_id) > (-$2, $3)
                    ORDER BY -",
                $score,
                ", hunter_id LIMIT $4) p,
                LATERAL (SELECT * FROM users WHERE guild_id = $1 AND id = p.hunter_id OFFSET 0) u
                ORDER BY -p.score, p.hunter_id"
            )
        };
    }
    let (sql, score): (_, fn(&Standing) -> i64) = match order {
        LeaderboardOrder::Earnings => (best_by!("earned"), |standing| standing.earned.0),
        LeaderboardOrder::Quests => (best_by!("quests_completed"), |standing| standing.quests_completed),
    };
    let found: Vec<(UserId, Name, Rank, Coppers, i64)> =
        rows(db, sql, &[&guild, &window.below_score(), &window.after_id(), &window.rows()])?;
    let standing = |(id, name, rank, earned, quests_completed)| Standing { id, name, rank, earned, quests_completed };
    Ok(window.page(found.into_iter().map(standing).collect(), |last| Key { score: score(last), id: last.id.0 }))
}
