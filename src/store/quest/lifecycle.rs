//! Loads all that a step of a quest needs, in one query for a whole batch. `apply` writes what is decided.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Category, QuestRow,
    conditions::{self, HistoryKey},
    row::into_quests_of_guilds,
};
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
            batch::{key_column, rows_for_each},
            statement::{columns, rows},
        },
        guild::rulebook,
        hero::HeroRow,
        schema::quest_hunters,
        scope::Scope,
    },
};

/// The hunter, the states of their solo quests, their party, its members, and how many quests it holds.
type CandidateRow = (
    (UserId, Version, Name, i64, Option<ExternalId>, (bool, bool, bool), Option<UserId>),
    Vec<QuestState>,
    Option<(PartyId, Version, Name)>,
    Option<ExternalId>,
    Option<(Vec<UserId>, Vec<Version>, Vec<Name>, Vec<i64>, Vec<Option<ExternalId>>)>,
    i64,
);

fn into_candidate(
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
    members.sort_by_key(|member| member.id);
    let party = party.map(|(id, version, name)| CandidateParty {
        id,
        version,
        name,
        external_id: party_external_id,
        members,
        quests_held,
    });
    let (id, version, name, power, external_id, (retired, suspended, pending), player) = hunter;
    Candidate {
        id,
        version,
        name,
        power,
        external_id,
        solo_quests,
        party,
        retired,
        suspended,
        pending,
        player,
        history: History::default(),
        rules: rules.clone(),
        is_addressed: false,
    }
}

/// What is on a guild's board besides quests of its current ranks without conditions.
pub struct BoardSummary {
    /// The ranks of the quests that were posted under an earlier edition of the rulebook.
    pub earlier: Vec<Rank>,
    pub has_conditions: bool,
}

/// One entry for each hunter, in order. Their history is not loaded.
pub fn load_candidates(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    hunters: &[UserId],
) -> Result<Vec<Option<(Candidate, BoardSummary)>>> {
    type Row = (CandidateRow, i64, Vec<i64>, bool);
    let found: Vec<Vec<Row>> = rows_for_each(
        db,
        include_str!("lifecycle/candidate.sql"),
        &[
            ("guild", &guild),
            ("plain", &Category::Plain),
            ("conditional", &Category::Conditional),
            ("last_category", &Category::Automatic),
            ("first_tier", &rules.first_tier()),
            ("party_limit", &rules.party.max_quests.unwrap_or(0)),
        ],
        &[("hunter", &hunters.to_vec())],
        hunters.len(),
    )?;
    let convert = |mut rows: Vec<Row>| {
        let Some((candidate, edition, tiers, has_conditions)) = rows.pop() else { return Ok(None) };
        if edition != rules.number {
            return Err(Error::RulesChanged);
        }
        let earlier = tiers.into_iter().map(|tier| rulebook::rank(db, guild, rules, tier)).collect::<Result<_>>()?;
        Ok(Some((into_candidate(candidate, rules), BoardSummary { earlier, has_conditions })))
    };
    found.into_iter().map(convert).collect()
}

/// Loads the history of each candidate and their party: as much as one quest needs, or else all of it.
pub fn load_histories(db: &mut Db, candidates: Vec<(GuildId, &mut Candidate, Option<&Quest>)>) -> Result<()> {
    let keys = Vec::from_iter(candidates.iter().map(|(guild, candidate, of)| HistoryKey {
        scope: Scope { guild: *guild, rules: &candidate.rules },
        hunters: candidate.participants(Mode::Party).iter().map(|member| member.id).collect(),
        of: *of,
    }));
    let histories = conditions::histories(db, &keys)?;
    let hunters = Vec::from_iter(keys.into_iter().map(|key| key.hunters));
    for (((guild, candidate, of), history), hunters) in candidates.into_iter().zip(histories).zip(hunters) {
        candidate.history = history;
        let mut missing = of.map(|quest| quest.options().requires.to_vec()).unwrap_or_default();
        missing.retain(|quest| hunters.iter().any(|hunter| !candidate.history.has_completed(*hunter, *quest)));
        if !missing.is_empty() {
            candidate.history.titles = conditions::titles(db, guild, &missing)?;
        }
    }
    Ok(())
}

/// Which quest to load.
#[derive(Clone, Copy)]
pub struct QuestKey {
    pub quest: QuestId,
    /// An event names whoever sent the request, so they are loaded with the quest.
    pub sender: Option<UserId>,
}

/// With the sender that its key named.
pub type WithSender<T> = (T, Option<HunterRef>);

/// What a key found: the time, its sender, its quest, and the people with it.
type Found<People> = (DateTime<Utc>, Option<HunterRef>, QuestRow, People);

fn into_contexts<'a, People>(
    db: &mut Db,
    found: impl Iterator<Item = (Scope<'a>, Option<Found<People>>)>,
) -> Result<Vec<Option<WithSender<QuestContext<People>>>>> {
    let (rows, rest): (Vec<_>, Vec<_>) = found
        .map(|(scope, found)| found.map(|(now, sender, row, people)| ((scope, row), (now, sender, people))).unzip())
        .unzip();
    let mut quests = into_quests_of_guilds(db, rows.into_iter().flatten().collect())?.into_iter();
    let context = |rest: Option<_>| {
        let (now, sender, people) = rest?;
        Some((QuestContext { quest: Quest { read_at: now, ..quests.next()? }, people, now }, sender))
    };
    Ok(rest.into_iter().map(context).collect())
}

/// One entry for each quest and hunter, in order. It is `None` if either does not exist.
pub fn load_with_candidates(
    db: &mut Db,
    keys: &[(Scope, QuestKey, HunterKey)],
) -> Result<Vec<Option<WithSender<QuestContext<Candidate>>>>> {
    let (hunters, external_ids): (Vec<_>, Vec<_>) = keys.iter().map(|(.., hunter)| hunter.either()).unzip();
    let found: Vec<Vec<Found<CandidateRow>>> = rows_for_each(
        db,
        include_str!("lifecycle/with_candidate.sql"),
        &[("quest_columns", &columns::<QuestRow>())],
        &[
            ("guild", &key_column(keys, |(scope, ..)| scope.guild)),
            ("party_limit", &key_column(keys, |(scope, ..)| scope.rules.party.max_quests.unwrap_or(0))),
            ("quest", &key_column(keys, |(_, key, _)| key.quest)),
            ("sender", &key_column(keys, |(_, key, _)| key.sender)),
            ("hunter", &hunters),
            ("external_id", &external_ids),
        ],
        keys.len(),
    )?;
    let found = keys.iter().zip(found).map(|(&(scope, ..), mut rows)| {
        (
            scope,
            rows.pop().map(|(now, sender, quest, hunter)| (now, sender, quest, into_candidate(hunter, scope.rules))),
        )
    });
    let mut contexts = into_contexts(db, found)?;
    let conditional = keys.iter().zip(&mut contexts).filter_map(|((scope, ..), found)| {
        let (QuestContext { quest, people, .. }, _) = found.as_mut()?;
        quest.options().is_conditional().then_some((scope.guild, people, Some(&*quest)))
    });
    load_histories(db, conditional.collect())?;
    Ok(contexts)
}

/// The hunter, their player, their external id and their party's, and their hero.
type PayeeRow = (
    Option<(UserId, Name, Version, i64, i64, bool)>,
    (Option<UserId>, Option<ExternalId>, Option<ExternalId>),
    Option<HeroRow>,
);

fn into_payees(rows: Vec<PayeeRow>) -> Vec<Payee> {
    let holder = |(hunter, (player, external_id, party_external_id), hero): PayeeRow| {
        let (id, name, version, power, renown, suspended) = hunter?;
        let power_and_renown = PowerAndRenown { power, renown };
        let hero = hero.map(Into::into);
        Some(Payee { id, name, version, power_and_renown, player, suspended, external_id, party_external_id, hero })
    };
    let mut holders = Vec::from_iter(rows.into_iter().filter_map(holder));
    holders.sort_by_key(|holder| holder.id);
    holders
}

/// One entry for each quest, in order, with the hunters who hold it.
pub fn load_with_participants(db: &mut Db, keys: &[(Scope, QuestKey)]) -> Result<Vec<Option<WithSender<HeldQuest>>>> {
    let found: Vec<Vec<Found<(PayeeRow, bool)>>> = rows_for_each(
        db,
        include_str!("lifecycle/with_participants.sql"),
        &[("quest_columns", &columns::<QuestRow>()), ("hero_columns", &columns::<HeroRow>())],
        &[
            ("guild", &key_column(keys, |(scope, _)| scope.guild)),
            ("quest", &key_column(keys, |(_, key)| key.quest)),
            ("sender", &key_column(keys, |(_, key)| key.sender)),
        ],
        keys.len(),
    )?;
    let are_required = Vec::from_iter(found.iter().map(|rows| rows.iter().any(|(.., (_, is_required))| *is_required)));
    let found = keys.iter().zip(found).map(|(&(scope, _), rows)| {
        // Every row repeats the quest.
        let (mut quests, payees): (Vec<_>, Vec<_>) =
            rows.into_iter().map(|(now, sender, quest, (payee, _))| ((now, sender, quest), payee)).unzip();
        (scope, quests.pop().map(|(now, sender, quest)| (now, sender, quest, into_payees(payees))))
    });
    let mut contexts = into_contexts(db, found)?;
    for (((scope, _), found), is_required) in keys.iter().zip(&mut contexts).zip(are_required) {
        let Some((QuestContext { quest: Quest { lifecycle, run, .. }, people, .. }, _)) = found else { continue };
        run.iter_mut().for_each(|run| run.may_be_required = is_required);
        if lifecycle.state.is_held() && lifecycle.taken_by.as_ref().is_some_and(|by| by.kind == TakerKind::Company) {
            *people = company(db, scope.guild, lifecycle.hunters.iter().map(|hunter| hunter.id).collect())?;
        }
    }
    Ok(contexts)
}

/// As `load_with_participants`, for one quest.
pub fn load_held(db: &mut Db, guild: GuildId, rules: &Rules, key: QuestKey) -> Result<Option<WithSender<HeldQuest>>> {
    Ok(load_with_participants(db, &[(Scope { guild, rules }, key)])?.pop().flatten())
}

/// Some hunters, as in with_participants.sql.
const COMPANY: &str = "
    SELECT holder.id, holder.name, holder.version, holder.power, holder.renown, holder.suspended, holder.player_id,
        holder.external_id, NULL::text,
        :hero_columns
    FROM unnest(:hunters) wanted,
    LATERAL (SELECT * FROM users WHERE guild_id = :guild AND id = wanted) holder
    LEFT JOIN LATERAL (SELECT * FROM heroes WHERE guild_id = :guild AND hunter_id = holder.id OFFSET 0) heroes ON true
    WHERE holder.role = 'hunter'";

/// Those of these hunters who exist, by id.
pub fn company(db: &mut Db, guild: GuildId, hunters: Vec<UserId>) -> Result<Vec<Payee>> {
    let found: Vec<PayeeRow> =
        rows(db, COMPANY, &[("hero_columns", &columns::<HeroRow>()), ("guild", &guild), ("hunters", &hunters)])?;
    Ok(into_payees(found))
}

/// Whether the hunter was among those who completed the quest.
pub fn completed_by_hunter(db: &mut Db, guild: GuildId, hunter: UserId, quest: QuestId) -> Result<bool> {
    Ok(diesel::select(diesel::dsl::exists(quest_hunters::table.find((hunter.0, guild.0, quest.0)))).get_result(db)?)
}
