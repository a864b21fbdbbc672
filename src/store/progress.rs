//! The steps of a quest's life. Each is one query to load what its decision needs, and one statement that writes the
//! whole outcome only if all of that is still the same version.

use chrono::{DateTime, Utc};

use super::{
    Db, Error, Result,
    column::row,
    event::Announcement,
    hero::{HeroRow, hero_columns},
    ledger::stripe_for,
    quest::{QuestRow, quest_columns},
    statement::{Param, one, optional, rows},
};
use crate::rules::{
    hero::Hero,
    ids::{GuildId, PartyId, QuestId, UserId, Version},
    progress::{Progress, TakerKind},
    quest::Quest,
    reward::{Holder, Settlement},
    taking::{Taker, TakerParty, Team},
    text::Name,
};

/// The columns of a `TakerRow`, and then their source: hunter `$2` of guild `$1`.
macro_rules! taker {
    () => {
        "u.id, u.version, u.name, u.power, EXISTS (SELECT FROM quests WHERE hunter_id = $2),
            p.id, p.version, p.name, ARRAY(SELECT power FROM users WHERE party_id = u.party_id)
        FROM (SELECT * FROM users WHERE guild_id = $1 AND id = $2 AND role = 'hunter') u
        LEFT JOIN parties p ON p.guild_id = $1 AND p.id = u.party_id"
    };
}

row! {
    struct TakerRow {
        id: UserId,
        version: Version,
        name: Name,
        power: i64,
        on_solo_quest: bool,
        party: Option<(PartyId, Version, Name)>,
        member_powers: Vec<i64>,
    }
}

impl From<TakerRow> for Taker {
    fn from(row: TakerRow) -> Self {
        let TakerRow { id, version, name, power, on_solo_quest, party, member_powers } = row;
        let party = party.map(|(id, version, name)| TakerParty { id, version, name, team: Team::of(member_powers) });
        Self { id, version, name, power, on_solo_quest, party }
    }
}

pub fn taker(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<Taker>> {
    Ok(optional::<TakerRow>(db, concat!("SELECT ", taker!()), &[&guild, &hunter])?.map(Taker::from))
}

/// A quest, the people that matter to its next step, and the database's time, which all servers share.
pub struct Scene<People> {
    pub quest: Quest,
    pub people: People,
    pub now: DateTime<Utc>,
}

pub fn with_taker(db: &mut Db, guild: GuildId, hunter: UserId, quest: QuestId) -> Result<Option<Scene<Taker>>> {
    let sql = concat!(
        "SELECT statement_timestamp(), ",
        quest_columns!(),
        ", ",
        taker!(),
        " JOIN quests q ON q.guild_id = $1 AND q.id = $3"
    );
    let row: Option<(DateTime<Utc>, QuestRow, TakerRow)> = optional(db, sql, &[&guild, &hunter, &quest])?;
    row.map(|(now, quest, taker)| Ok(Scene { quest: quest.try_into()?, people: taker.into(), now })).transpose()
}

/// The holders come by id.
pub fn with_holders(db: &mut Db, guild: GuildId, quest: QuestId) -> Result<Option<Scene<Vec<Holder>>>> {
    let sql = concat!(
        "SELECT statement_timestamp(), ",
        quest_columns!(),
        ", u.id, u.name, h.version, ",
        hero_columns!(),
        "
        FROM quests q LEFT JOIN LATERAL (
            SELECT id, name FROM users WHERE guild_id = $1 AND id = q.hunter_id
            UNION ALL SELECT id, name FROM users WHERE party_id = q.party_id
        ) u ON true
        LEFT JOIN LATERAL (SELECT * FROM heroes WHERE guild_id = $1 AND hunter_id = u.id OFFSET 0) h ON true
        WHERE q.guild_id = $1 AND q.id = $2"
    );
    type Row = (DateTime<Utc>, QuestRow, Option<(UserId, Name)>, Option<Version>, Option<HeroRow>);
    let (mut last, mut people) = (None, Vec::new());
    for (now, quest, hunter, version, hero) in rows::<Row>(db, sql, &[&guild, &quest])? {
        people.extend(hunter.map(|(id, name)| Holder { id, name, hero: hero.map(Hero::from).zip(version) }));
        last = Some((now, quest));
    }
    people.sort_by_key(|holder| holder.id);
    last.map(|(now, quest)| Ok(Scene { quest: quest.try_into()?, people, now })).transpose()
}

/// Taken quests of every guild whose time has run out. One that is locked must not hold up the rest.
pub fn overdue(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    let sql = "SELECT guild_id, id FROM quests WHERE state = 'taken' AND due_at < statement_timestamp()
        ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED";
    rows(db, sql, &[&limit])
}

/// A statement that moves the quest on and announces it, if its version and the guard hold. It takes the parameters
/// of `write`; `before` and `after` are further parts of its WITH clause, whose own parameters start at `$19`.
macro_rules! step {
    (before: $before:literal, guard: $guard:literal, after: $after:expr) => {
        concat!(
            "WITH ", $before, " moved AS (
                UPDATE quests SET version = version + 1, state = $4, taker_kind = $5, taker_id = $6, taker_name = $7,
                    hunter_id = $8, party_id = $9, result = $10, note = $11, taken_at = $12, due_at = $13,
                    completed_at = $14
                WHERE guild_id = $1 AND id = $2 AND version = $3 AND ", $guard, " RETURNING id
            ), ", $after, " announced AS (
                INSERT INTO event_outbox (guild_id, actor, name, audience, data)
                SELECT $1, $15, unnest($16), unnest($17), unnest($18) FROM moved
            ) SELECT EXISTS (SELECT FROM moved)"
        )
    };
}

/// `quest` has its new progress and still the version that was read.
fn write(
    db: &mut Db,
    sql: &'static str,
    guild: GuildId,
    quest: &Quest,
    news: &Announcement,
    more: &[&dyn Param],
) -> Result<()> {
    let Progress { state, taken_by, result, note, taken_at, due_at, completed_at } = &quest.progress;
    let taker = taken_by.as_ref();
    let (kind, id, name) = (taker.map(|by| by.kind), taker.map(|by| by.id), taker.map(|by| &by.name));
    let holder = |wanted| id.filter(|_| state.is_held() && kind == Some(wanted));
    let (hunter, party) = (holder(TakerKind::Hunter), holder(TakerKind::Party));
    let params: [&dyn Param; 18] = [
        &guild,
        &quest.id,
        &quest.version,
        state,
        &kind,
        &id,
        &name,
        &hunter,
        &party,
        result,
        note,
        taken_at,
        due_at,
        completed_at,
        &news.actor,
        &news.names,
        &news.audiences,
        &news.data,
    ];
    if one(db, sql, &[params.as_slice(), more].concat())? { Ok(()) } else { Err(Error::Stale) }
}

pub fn save(db: &mut Db, guild: GuildId, quest: &Quest, news: &Announcement) -> Result<()> {
    write(db, step!(before: "", guard: "true", after: ""), guild, quest, news, &[])
}

/// The shared lock makes a change of the taker wait for this, or this wait for it and find the version gone.
pub fn save_taken(db: &mut Db, guild: GuildId, quest: &Quest, taker: Version, news: &Announcement) -> Result<()> {
    let sql = match quest.progress.taken_by.as_ref().map(|by| by.kind) {
        Some(TakerKind::Party) => step!(
            before: "",
            guard: "EXISTS (SELECT FROM parties WHERE guild_id = $1 AND id = $9 AND version = $19 FOR SHARE)",
            after: ""
        ),
        _ => step!(
            before: "",
            guard: "EXISTS (SELECT FROM users WHERE guild_id = $1 AND id = $8 AND version = $19 FOR SHARE)",
            after: ""
        ),
    };
    write(db, sql, guild, quest, news, &[&taker])
}

macro_rules! pay {
    () => {
        "paid AS (
            UPDATE purses SET balance = balance + $21, earned = earned + $21, quests_completed = quests_completed + 1
            WHERE guild_id = $1 AND hunter_id = ANY($19) AND EXISTS (SELECT FROM moved) RETURNING hunter_id, balance
        ), kept AS (
            UPDATE treasury_stripes SET balance = balance + $22
            WHERE guild_id = $1 AND stripe = $23 AND $22 > 0 AND EXISTS (SELECT FROM moved) RETURNING stripe
        ), entered AS (
            INSERT INTO ledger (guild_id, quest_id, memo, source, kind, target, amount, hunter_id, hunter_name, hunter_balance)
            SELECT $1, $2, $24, 'world', 'reward', 'hunter', $21, hunter_id, ($20)[array_position($19, hunter_id)], balance
            FROM paid
            UNION ALL SELECT $1, $2, $24, 'world', 'remainder', 'treasury', $22, NULL, NULL, NULL FROM kept
        ),"
    };
}

/// Completes the quest and pays it: purses, treasury, ledger and heroes.
pub fn save_settled(
    db: &mut Db,
    guild: GuildId,
    quest: &Quest,
    settlement: &Settlement,
    news: &Announcement,
) -> Result<()> {
    let holders = || settlement.payouts.iter().map(|payout| &payout.holder);
    let (ids, names): (Vec<_>, Vec<_>) = holders().map(|holder| (holder.id, &holder.name)).unzip();
    let stripe = stripe_for(quest.id.0);
    let money: [&dyn Param; 6] = [&ids, &names, &settlement.share, &settlement.remainder, &stripe, &quest.notice.title];

    let (owners, heroes): (Vec<_>, Vec<_>) = holders().filter_map(|who| Some((who.id, who.hero.as_ref()?))).unzip();
    if heroes.is_empty() {
        return write(db, step!(before: "", guard: "true", after: pay!()), guild, quest, news, &money);
    }
    let versions: Vec<_> = heroes.iter().map(|(_, version)| *version).collect();
    let each = |number: fn(&Hero) -> Option<i64>| heroes.iter().map(|(hero, _)| number(hero)).collect::<Vec<_>>();
    let (health, max_health) = (each(|hero| Some(hero.health)), each(|hero| Some(hero.max_health)));
    let (level, experience) = (each(|hero| Some(hero.level)), each(|hero| Some(hero.experience)));
    let (bonus_exp, heal_rate) = (each(|hero| hero.bonus_exp.map(|bonus| bonus.0)), each(|hero| hero.heal_rate));
    let growth: [&dyn Param; 8] =
        [&owners, &versions, &health, &max_health, &level, &experience, &bonus_exp, &heal_rate];
    let sql = step!(
        before: "unchanged AS (
            SELECT FROM heroes WHERE guild_id = $1 AND hunter_id = ANY($25) AND version = ANY($26)
            ORDER BY hunter_id FOR NO KEY UPDATE
        ),",
        guard: "(SELECT count(*) FROM unchanged) = cardinality($25)",
        after: concat!(pay!(), " grown AS (
            UPDATE heroes SET version = DEFAULT, (health, max_health, level, experience, bonus_exp_tenths, heal_rate) =
                (SELECT ($27)[i], ($28)[i], ($29)[i], ($30)[i], ($31)[i], ($32)[i] FROM array_position($25, hunter_id) i)
            WHERE guild_id = $1 AND hunter_id = ANY($25) AND EXISTS (SELECT FROM moved)
        ),")
    );
    write(db, sql, guild, quest, news, &[money.as_slice(), &growth].concat())
}
