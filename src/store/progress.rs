//! Loads all that a step of a quest needs, in one query. `apply` writes what is decided.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Error, Result,
    batch::rows_for,
    expression::{clock, literal},
    hero::HeroRow,
    quest::{IntoQuest, QuestRow},
    rulebook,
    schema::{quest_hunters, quests},
    statement::columns,
};
use crate::rules::{
    hunter::Named,
    ids::{GuildId, PartyId, QuestId, UserId, Version},
    progress::QuestState,
    reward::Holder,
    rulebook::{Might, Rank, Rules},
    scene::{Held, Scene},
    taking::{Taker, TakerParty},
    text::{ExternalId, Name},
};

/// The hunter, the states of their solo quests, their party, and its members' names and powers.
type TakerRow = (
    (UserId, Version, Name, i64, bool, Option<UserId>),
    Vec<QuestState>,
    Option<(PartyId, Version, Name)>,
    Vec<Name>,
    Vec<i64>,
);

fn into_taker(
    ((id, version, name, power, retired, player), solo_quests, party, names, powers): TakerRow,
    rules: Rules,
) -> Taker {
    let members = names.into_iter().zip(powers).collect();
    let party = party.map(|(id, version, name)| TakerParty { id, version, name, members });
    Taker { id, version, name, power, solo_quests, party, retired, player, rules, is_listening: false }
}

/// Also gives the ranks of the quests that are on the board on the terms of an earlier edition.
pub fn taker(db: &mut Db, guild: GuildId, rules: Rules, hunter: UserId) -> Result<Option<(Taker, Vec<Rank>)>> {
    let row: Option<(TakerRow, i64, Vec<i64>)> = rows_for(
        db,
        include_str!("progress/taker.sql"),
        &[("guild", &guild), ("first_tier", &rules.first_tier())],
        &[("hunter", &hunter)],
    )?
    .pop();
    let Some((taker, edition, tiers)) = row else { return Ok(None) };
    if edition != rules.number {
        return Err(Error::RulesChanged);
    }
    let earlier = tiers.into_iter().map(|tier| rulebook::rank(db, guild, rules, tier)).collect::<Result<_>>()?;
    Ok(Some((into_taker(taker, rules), earlier)))
}

/// Which quest to load. An event names whoever sent the request, so their name is read with it.
#[derive(Clone, Copy)]
pub struct Cue {
    pub guild: GuildId,
    pub rules: Rules,
    pub quest: QuestId,
    pub sender: Option<UserId>,
}

/// The scene and the sender's name.
pub fn with_taker(db: &mut Db, cue: Cue, hunter: &Named) -> Result<Option<(Scene<Taker>, Option<Name>)>> {
    let (hunter, external_id) = hunter.either();
    let row: Option<(DateTime<Utc>, Option<Name>, QuestRow, TakerRow)> = rows_for(
        db,
        include_str!("progress/with_taker.sql"),
        &[("quest_columns", &columns::<QuestRow>()), ("guild", &cue.guild)],
        &[("quest", &cue.quest), ("sender", &cue.sender), ("hunter", &hunter), ("external_id", &external_id)],
    )?
    .pop();
    let Some((now, sender, quest, taker)) = row else { return Ok(None) };
    Ok(Some((
        Scene { quest: quest.into_quest(db, cue.guild, cue.rules)?, people: into_taker(taker, cue.rules), now },
        sender,
    )))
}

/// The scene and the sender's name.
pub fn with_holders(db: &mut Db, cue: Cue) -> Result<Option<(Held, Option<Name>)>> {
    type Row = (
        DateTime<Utc>,
        Option<Name>,
        QuestRow,
        Option<(UserId, Name, Version, i64, i64)>,
        (Option<UserId>, Option<ExternalId>),
        Option<HeroRow>,
    );
    let found: Vec<Row> = rows_for(
        db,
        include_str!("progress/with_holders.sql"),
        &[("quest_columns", &columns::<QuestRow>()), ("hero_columns", &columns::<HeroRow>()), ("guild", &cue.guild)],
        &[("quest", &cue.quest), ("sender", &cue.sender)],
    )?;
    let (mut last, mut people) = (None, Vec::new());
    for (now, sender, quest, hunter, (player, external_id), hero) in found {
        people.extend(hunter.map(|(id, name, version, power, renown)| Holder {
            id,
            name,
            version,
            might: Might { power, renown },
            player,
            external_id,
            hero: hero.map(Into::into),
        }));
        last = Some((now, sender, quest));
    }
    people.sort_by_key(|holder| holder.id);
    last.map(|(now, sender, quest)| {
        Ok((Scene { quest: quest.into_quest(db, cue.guild, cue.rules)?, people, now }, sender))
    })
    .transpose()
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
