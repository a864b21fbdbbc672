//! Loads all that a step of a quest needs, in one query. `apply` writes what is decided.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{IntoQuest, QuestRow, conditions, into_quests};
use crate::{
    domain::{
        event::HunterRef,
        guild::rulebook::{PowerAndRenown, Rank, Rules},
        people::hunter::HunterKey,
        quest::{
            Quest,
            eligibility::{Candidate, CandidateParty, Mode, PartyMember},
            history::History,
            lifecycle::{HeldQuest, QuestContext},
            payout::Payee,
            state::{QuestState, TakerKind},
        },
        types::{
            ids::{GuildId, PartyId, QuestId, UserId, Version},
            text::{ExternalId, Name},
        },
    },
    store::{
        Db, Error, Result,
        db::{
            batch::rows_for,
            column::array_text,
            statement::{columns, rows},
        },
        guild::rulebook,
        hero::HeroRow,
        schema::quest_hunters,
    },
};

/// The hunter, the states of their solo quests, their party, its members, and how many quests it holds.
type CandidateRow = (
    (UserId, Version, Name, i64, Option<ExternalId>, bool, Option<UserId>),
    Vec<QuestState>,
    Option<(PartyId, Version, Name)>,
    Option<ExternalId>,
    Option<(Vec<UserId>, Vec<Version>, Vec<Name>, Vec<i64>, Vec<Option<ExternalId>>)>,
    i64,
);

fn into_taker(
    (hunter, solo_quests, party, party_external_id, members, quests_held): CandidateRow,
    rules: &Rules,
) -> Candidate {
    let (ids, versions, names, powers, external_ids) = members.unwrap_or_default();
    let members = ids.into_iter().zip(versions).zip(names).zip(powers).zip(external_ids);
    let mut members = Vec::from_iter(members.map(|((((id, version), name), power), external_id)| PartyMember {
        id,
        version,
        name,
        power,
        external_id,
    }));
    members.sort_by_key(|mate| mate.id);
    let party = party.map(|(id, version, name)| CandidateParty {
        id,
        version,
        name,
        external_id: party_external_id,
        members,
        quests_held,
    });
    let ((id, version, name, power, external_id, retired, player), history) = (hunter, History::default());
    Candidate {
        id,
        version,
        name,
        power,
        external_id,
        solo_quests,
        party,
        retired,
        player,
        history,
        rules: rules.clone(),
        is_listening: false,
    }
}

/// What else is on a guild's board than plain quests of its present ranks.
pub struct Board {
    /// The ranks of the quests that are there on the terms of an earlier edition.
    pub earlier: Vec<Rank>,
    pub has_conditions: bool,
}

/// Without their history.
pub fn taker(db: &mut Db, guild: GuildId, rules: &Rules, hunter: UserId) -> Result<Option<(Candidate, Board)>> {
    let row: Option<(CandidateRow, i64, Vec<i64>, bool)> = rows_for(
        db,
        include_str!("lifecycle/taker.sql"),
        &[
            ("guild", &guild),
            ("first_tier", &rules.first_tier()),
            ("party_limit", &rules.party.max_quests.unwrap_or(0)),
        ],
        &[("hunter", &hunter)],
    )?
    .pop();
    let Some((taker, edition, tiers, has_conditions)) = row else { return Ok(None) };
    if edition != rules.number {
        return Err(Error::RulesChanged);
    }
    let earlier = tiers.into_iter().map(|tier| rulebook::rank(db, guild, rules, tier)).collect::<Result<_>>()?;
    Ok(Some((into_taker(taker, rules), Board { earlier, has_conditions })))
}

/// Reads their history and their party's, as far as one quest asks about it, or else all of it.
pub fn recall(db: &mut Db, guild: GuildId, taker: &mut Candidate, of: Option<&Quest>) -> Result<()> {
    let hunters = Vec::from_iter(taker.goers(Mode::Party).iter().map(|goer| goer.id));
    taker.history = conditions::history(db, guild, &taker.rules, &hunters, of)?;
    let mut missing = of.map(|quest| quest.extras().requires.to_vec()).unwrap_or_default();
    missing.retain(|quest| hunters.iter().any(|hunter| !taker.history.has_completed(*hunter, *quest)));
    if !missing.is_empty() {
        taker.history.titles = conditions::titles(db, guild, &missing)?;
    }
    Ok(())
}

/// Which quest to load. An event names whoever sent the request, so they are read with it.
#[derive(Clone, Copy)]
pub struct QuestLookup<'a> {
    pub guild: GuildId,
    pub rules: &'a Rules,
    pub quest: QuestId,
    pub sender: Option<UserId>,
}

/// The scene and the sender.
pub fn load_with_candidate(
    db: &mut Db,
    cue: QuestLookup,
    hunter: &HunterKey,
) -> Result<Option<(QuestContext<Candidate>, Option<HunterRef>)>> {
    let (hunter, external_id) = hunter.either();
    let row: Option<(DateTime<Utc>, Option<HunterRef>, QuestRow, CandidateRow)> = rows_for(
        db,
        include_str!("lifecycle/with_taker.sql"),
        &[
            ("quest_columns", &columns::<QuestRow>()),
            ("guild", &cue.guild),
            ("party_limit", &cue.rules.party.max_quests.unwrap_or(0)),
        ],
        &[("quest", &cue.quest), ("sender", &cue.sender), ("hunter", &hunter), ("external_id", &external_id)],
    )?
    .pop();
    let Some((now, sender, quest, taker)) = row else { return Ok(None) };
    let (quest, mut people) = (quest.into_quest(db, cue.guild, &cue.rules)?, into_taker(taker, &cue.rules));
    if quest.extras().is_conditional() {
        recall(db, cue.guild, &mut people, Some(&quest))?;
    }
    Ok(Some((QuestContext { quest, people, now }, sender)))
}

/// The hunter, their player, their external id and their party's, and their hero.
type PayeeRow = (
    Option<(UserId, Name, Version, i64, i64)>,
    (Option<UserId>, Option<ExternalId>, Option<ExternalId>),
    Option<HeroRow>,
);

fn into_holders(rows: Vec<PayeeRow>) -> Vec<Payee> {
    let holder = |(hunter, (player, external_id, party_external_id), hero): PayeeRow| {
        let (id, name, version, power, renown) = hunter?;
        let (might, hero) = (PowerAndRenown { power, renown }, hero.map(Into::into));
        Some(Payee { id, name, version, might, player, external_id, party_external_id, hero })
    };
    let mut holders = Vec::from_iter(rows.into_iter().filter_map(holder));
    holders.sort_by_key(|holder| holder.id);
    holders
}

/// The scene and the sender.
pub fn load_with_participants(db: &mut Db, cue: QuestLookup) -> Result<Option<(HeldQuest, Option<HunterRef>)>> {
    let found: Vec<(DateTime<Utc>, Option<HunterRef>, QuestRow, PayeeRow)> = rows_for(
        db,
        include_str!("lifecycle/with_holders.sql"),
        &[("quest_columns", &columns::<QuestRow>()), ("hero_columns", &columns::<HeroRow>()), ("guild", &cue.guild)],
        &[("quest", &cue.quest), ("sender", &cue.sender)],
    )?;
    let (mut scenes, holders): (Vec<_>, Vec<_>) =
        found.into_iter().map(|(now, sender, quest, holder)| ((now, sender, quest), holder)).unzip();
    let Some((now, sender, quest)) = scenes.pop() else { return Ok(None) };
    let quest = quest.into_quest(db, cue.guild, &cue.rules)?;
    let is_companys = quest.progress.taken_by.as_ref().is_some_and(|by| by.kind == TakerKind::Company);
    let people = match is_companys && quest.progress.state.is_held() {
        true => company(db, cue.guild, quest.progress.hunters.iter().map(|goer| goer.id).collect())?,
        false => into_holders(holders),
    };
    Ok(Some((QuestContext { quest, people, now }, sender)))
}

/// Some hunters, as in with_holders.sql.
const COMPANY: &str = "
    SELECT holder.id, holder.name, holder.version, holder.power, holder.renown, holder.player_id, holder.external_id,
        NULL::text,
        :hero_columns
    FROM unnest(:hunters) wanted,
    LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted) holder
    LEFT JOIN LATERAL (SELECT * FROM heroes WHERE guild_id = :guild AND hunter_id = holder.id OFFSET 0) heroes ON true
    WHERE holder.role = 'hunter'";

/// Those of these hunters who exist, by id.
pub fn company(db: &mut Db, guild: GuildId, hunters: Vec<UserId>) -> Result<Vec<Payee>> {
    let found: Vec<PayeeRow> =
        rows(db, COMPANY, &[("hero_columns", &columns::<HeroRow>()), ("guild", &guild), ("hunters", &hunters)])?;
    Ok(into_holders(found))
}

/// All that a report of progress needs.
#[derive(Default)]
pub struct Report {
    /// Those who exist, each with their player.
    pub hunters: BTreeMap<UserId, Option<UserId>>,
    /// Those that they hold and that might have tasks, by id, each once.
    pub quests: Vec<Quest>,
    pub sender: Option<HunterRef>,
    pub now: DateTime<Utc>,
}

pub fn report(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    sender: Option<UserId>,
    hunters: &[UserId],
) -> Result<Report> {
    type Row = (DateTime<Utc>, Option<HunterRef>, UserId, Option<UserId>, Option<QuestRow>);
    let found: Vec<Row> = rows_for(
        db,
        include_str!("lifecycle/report.sql"),
        &[("quest_columns", &columns::<QuestRow>()), ("guild", &guild)],
        &[("sender", &sender), ("hunters", &array_text(hunters))],
    )?;
    let (mut report, mut held) = (Report::default(), Vec::new());
    for (now, sender, hunter, player, quest) in found {
        (report.now, report.sender) = (now, sender);
        report.hunters.insert(hunter, player);
        held.extend(quest);
    }
    report.quests = into_quests(held, db, guild, rules)?;
    report.quests.sort_by_key(|quest| quest.id);
    report.quests.dedup_by_key(|quest| quest.id);
    Ok(report)
}

/// Whether the hunter was among those who completed the quest.
pub fn went_on(db: &mut Db, guild: GuildId, hunter: UserId, quest: QuestId) -> Result<bool> {
    Ok(diesel::select(diesel::dsl::exists(quest_hunters::table.find((hunter.0, guild.0, quest.0)))).get_result(db)?)
}
