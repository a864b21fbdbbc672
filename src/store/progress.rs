//! Loads all that a step of a quest needs, in one query. `apply` writes what is decided.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Result,
    expression::{clock, literal},
    hero::HeroRow,
    quest::QuestRow,
    schema::{quest_hunters, quests},
    statement::{columns, optional, rows},
};
use crate::rules::{
    ids::{GuildId, PartyId, QuestId, UserId, Version},
    progress::QuestState,
    reward::Holder,
    scene::{Held, Scene},
    taking::{Taker, TakerParty, Team},
    text::Name,
};

/// The hunter, the states of their solo quests, their party, and its members' powers.
type TakerRow = ((UserId, Version, Name, i64), Vec<QuestState>, Option<(PartyId, Version, Name)>, Vec<i64>);

fn into_taker(((id, version, name, power), solo_quests, party, powers): TakerRow) -> Taker {
    let party = party.map(|(id, version, name)| TakerParty { id, version, name, team: Team::of(powers) });
    Taker { id, version, name, power, solo_quests, party, is_listening: false }
}

pub fn taker(db: &mut Db, guild: GuildId, hunter: UserId) -> Result<Option<Taker>> {
    Ok(optional(db, include_str!("progress/taker.sql"), &[("guild", &guild), ("hunter", &hunter)])?.map(into_taker))
}

/// Which quest to load. An event names whoever sent the request, so their name is read with it.
#[derive(Clone, Copy)]
pub struct Cue {
    pub guild: GuildId,
    pub quest: QuestId,
    pub sender: Option<UserId>,
}

/// The scene and the sender's name.
pub fn with_taker(db: &mut Db, cue: Cue, hunter: UserId) -> Result<Option<(Scene<Taker>, Option<Name>)>> {
    let row: Option<(DateTime<Utc>, Option<Name>, QuestRow, TakerRow)> = optional(
        db,
        include_str!("progress/with_taker.sql"),
        &[
            ("quest_columns", &columns::<QuestRow>()),
            ("guild", &cue.guild),
            ("quest", &cue.quest),
            ("sender", &cue.sender),
            ("hunter", &hunter),
        ],
    )?;
    let Some((now, sender, quest, taker)) = row else { return Ok(None) };
    Ok(Some((Scene { quest: quest.try_into()?, people: into_taker(taker), now }, sender)))
}

/// The scene and the sender's name.
pub fn with_holders(db: &mut Db, cue: Cue) -> Result<Option<(Held, Option<Name>)>> {
    type Row = (DateTime<Utc>, Option<Name>, QuestRow, Option<(UserId, Name)>, Option<HeroRow>);
    let found: Vec<Row> = rows(
        db,
        include_str!("progress/with_holders.sql"),
        &[
            ("quest_columns", &columns::<QuestRow>()),
            ("hero_columns", &columns::<HeroRow>()),
            ("guild", &cue.guild),
            ("quest", &cue.quest),
            ("sender", &cue.sender),
        ],
    )?;
    let (mut last, mut people) = (None, Vec::new());
    for (now, sender, quest, hunter, hero) in found {
        people.extend(hunter.map(|(id, name)| Holder { id, name, hero: hero.map(Into::into) }));
        last = Some((now, sender, quest));
    }
    people.sort_by_key(|holder| holder.id);
    last.map(|(now, sender, quest)| Ok((Scene { quest: quest.try_into()?, people, now }, sender))).transpose()
}

/// Whether the hunter was among those who completed the quest.
pub fn went_on(db: &mut Db, guild: GuildId, hunter: UserId, quest: QuestId) -> Result<bool> {
    Ok(diesel::select(diesel::dsl::exists(quest_hunters::table.find((hunter.0, guild.0, quest.0)))).get_result(db)?)
}

/// Taken quests of every guild whose time has run out. One that is locked must not hold up the rest.
pub fn overdue(db: &mut Db, limit: i64) -> Result<Vec<(GuildId, QuestId)>> {
    let due = quests::table
        .filter(quests::state.eq(literal(QuestState::Taken)))
        .filter(quests::due_at.lt(clock().nullable()));
    let earliest = due.order(quests::due_at).limit(limit).select((quests::guild_id, quests::id));
    Ok(earliest.for_no_key_update().skip_locked().load(db)?)
}
