//! Change sets as the JSON that `apply.sql` reads. A part that is empty is left out, and so is not run.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Change,
    economy::{EarnedRow, EntryRow, GearRow, ItemRow, PayoutRow, entries},
    notices::NoticeRow,
    quests::QuestParts,
    tallies::TallyParts,
};
use crate::{
    domain::{
        auth::quota::{Quota, QuotaUse},
        change_set::{HeroChange, HunterChange},
        event::Event,
        guild::rulebook::{Rank, Rules},
        hero::{Class, Hero},
        notification::Cause,
        types::ids::UserId,
    },
    store::{
        Result, db::column::array_text, economy::award::AwardRow, event::audience_numbers, idempotency::StoredResponse,
    },
};

#[derive(Serialize, Default)]
pub struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    lock_timeout: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    responses: Vec<ResponseRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edition: Option<i64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parties: Vec<PartyRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hunters: Vec<HunterRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    heroes_made_or_ended: Vec<HeroRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    heroes: Vec<HeroRow>,
    #[serde(flatten)]
    quests: QuestParts<'a>,
    #[serde(skip)]
    changes_quests: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    payouts: Vec<PayoutRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earned: Vec<EarnedRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    awards: Vec<AwardRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    memos: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    items: Vec<ItemRow<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gear: Vec<GearRow>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    purses: BTreeMap<UserId, PurseRow>,
    /// The keys of `purses`, as an array's literal.
    purse_holders: String,
    treasury_change: i64,
    #[serde(flatten)]
    tallies: TallyParts<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    quotas: Vec<QuotaRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entries: Vec<EntryRow<'a>>,
    events: Vec<EventRow>,
}

impl<'a> Document<'a> {
    pub fn new(rules: Option<&Rules>, changes: &[Change<'a>], lock_timeout: Option<&'static str>) -> Result<Self> {
        let mut parts = Self { lock_timeout, edition: rules.map(|rules| rules.number), ..Self::default() };
        changes.iter().try_for_each(|change| parts.add(change))?;
        parts.parties.sort_by_key(|row| row.id);
        parts.hunters.sort_by_key(|row| row.id);
        parts.heroes.sort_by_key(|row| row.hunter_id);
        parts.quotas.sort_by_key(|row| row.subject);
        parts.quests.sort();
        parts.tallies.sort();
        parts.purse_holders = array_text(parts.purses.keys());
        Ok(parts)
    }

    pub fn json(&self) -> Result<String> {
        to_json(self)
    }

    /// The tables in which `apply.sql` locks rows for it, in that order.
    pub fn locked_tables(&self) -> impl Iterator<Item = &'static str> {
        let tables = [
            ("parties", !self.parties.is_empty()),
            ("users", !self.hunters.is_empty()),
            ("heroes", !self.heroes.is_empty() || !self.heroes_made_or_ended.is_empty()),
            ("quests", self.changes_quests),
            ("purses", !self.purses.is_empty()),
            ("gear", !self.gear.is_empty()),
            ("treasury_stripes", self.treasury_change != 0),
            ("tallies", self.tallies.locks_tallies()),
            ("quota_usage", !self.quotas.is_empty()),
        ];
        tables.into_iter().filter_map(|(table, is_locked)| is_locked.then_some(table))
    }

    fn add(&mut self, &Change { actor, change_set, response }: &Change<'a>) -> Result<()> {
        self.responses.extend(response.map(ResponseRow::from));
        self.parties.extend(change_set.party.map(|(id, version)| PartyRow { id: id.0, version: version.0 }));
        self.hunters.extend(change_set.hunters.iter().map(HunterRow::from));
        for change in &change_set.heroes {
            let goes_on = change.was.is_some() && change.hero.is_some();
            if goes_on { &mut self.heroes } else { &mut self.heroes_made_or_ended }.push(change.into());
        }
        self.quests.add(change_set);
        self.changes_quests |=
            change_set.quest.is_some() || !change_set.progressed.is_empty() || !change_set.runs.is_empty();
        self.payouts.extend(change_set.paid().map(|(quest, payout)| PayoutRow::new(quest, payout)));
        self.tallies.add(change_set)?;
        self.awards.extend(change_set.awards.iter().map(AwardRow::from));
        self.earned.extend(change_set.earned.iter().map(EarnedRow::from));
        self.items.extend(change_set.items.iter().map(|moved| ItemRow::new(moved, change_set, &mut self.memos)));
        for run in &change_set.runs {
            let row = |moved| ItemRow::new(moved, change_set, &mut self.memos).of_quest(run.quest.id);
            self.items.extend(run.items.iter().map(row));
        }
        self.gear.extend(change_set.gear.iter().map(GearRow::from));
        self.purses.extend(change_set.purse_changes().into_iter().map(|(id, by)| {
            let was = change_set.purse.filter(|(judged, _)| *judged == id).map(|(_, money)| money.0);
            (id, PurseRow { was, balance: by.balance, earned: by.earned, quests_completed: by.quests_completed })
        }));
        self.treasury_change += change_set.treasury_change();
        self.quotas.extend(change_set.quota.map(QuotaRow::from));
        self.entries.extend(entries(change_set, actor));
        let cause = Cause::of(actor);
        let actor = actor.map(to_json).transpose()?;
        for event in &change_set.events {
            self.events.push(EventRow::new(event, actor.clone(), cause)?);
        }
        Ok(())
    }
}

fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(|error| diesel::result::Error::SerializationError(error.into()))?)
}

#[derive(Serialize)]
struct ResponseRow<'a> {
    lock: i64,
    user_id: i64,
    relied_on: i64,
    key: &'a str,
    fingerprint: String,
    status: i32,
    location: Option<&'a str>,
}

impl<'a> From<StoredResponse<'a>> for ResponseRow<'a> {
    fn from(StoredResponse { request, relied_on, answer }: StoredResponse<'a>) -> Self {
        Self {
            lock: request.lock_number(),
            user_id: request.owner,
            relied_on,
            key: &request.key,
            fingerprint: format!("\\x{}", hex::encode(&request.fingerprint)),
            status: answer.status,
            location: answer.location.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct QuotaRow {
    quota: Quota,
    subject: i64,
    most: i64,
    seconds: i64,
    server_wide: bool,
}

impl From<QuotaUse> for QuotaRow {
    fn from(QuotaUse { quota, subject }: QuotaUse) -> Self {
        Self {
            quota,
            subject,
            most: quota.limit(),
            seconds: quota.window_seconds(),
            server_wide: quota.is_server_wide(),
        }
    }
}

#[derive(Serialize)]
struct PartyRow {
    id: i64,
    version: i64,
}

#[derive(Serialize)]
struct HunterRow {
    id: UserId,
    version: i64,
    power: Option<i64>,
    rank: Option<Rank>,
    renown: Option<i64>,
}

impl From<&HunterChange> for HunterRow {
    fn from(HunterChange { id, was, growth }: &HunterChange) -> Self {
        let (power, renown) = growth.as_ref().map(|(power, renown)| (power, *renown)).unzip();
        Self {
            id: *id,
            version: was.0,
            power: power.map(|it| it.points()),
            rank: power.map(|it| it.rank().clone()),
            renown,
        }
    }
}

#[derive(Serialize)]
struct HeroRow {
    hunter_id: UserId,
    version: Option<i64>,
    #[serde(flatten)]
    numbers: Option<HeroNumbers>,
}

#[derive(Serialize)]
struct HeroNumbers {
    class: Class,
    health: i64,
    max_health: i64,
    level: i64,
    experience: i64,
    small_potions: i64,
    medium_potions: i64,
    large_potions: i64,
    bonus_exp_tenths: Option<i64>,
    heal_rate: Option<i64>,
}

impl From<&HeroChange> for HeroRow {
    fn from(change: &HeroChange) -> Self {
        let numbers = |hero: &Hero| HeroNumbers {
            class: hero.class,
            health: hero.health,
            max_health: hero.max_health,
            level: hero.level,
            experience: hero.experience,
            small_potions: hero.inventory.small,
            medium_potions: hero.inventory.medium,
            large_potions: hero.inventory.large,
            bonus_exp_tenths: hero.bonus_exp.map(|bonus| bonus.0),
            heal_rate: hero.heal_rate,
        };
        Self {
            hunter_id: change.hunter,
            version: change.was.map(|was| was.0),
            numbers: change.hero.as_ref().map(numbers),
        }
    }
}

#[derive(Serialize)]
struct PurseRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    was: Option<i64>,
    balance: i64,
    earned: i64,
    quests_completed: i64,
}

#[derive(Serialize)]
struct EventRow {
    actor: Option<String>,
    name: &'static str,
    audience: i64,
    second_audience: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readers: Option<Vec<UserId>>,
    /// As text, which keeps the order of its fields.
    data: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<NoticeRow>,
}

impl EventRow {
    fn new(event: &Event, actor: Option<String>, cause: Cause) -> Result<Self> {
        let notices = event.notices(cause).map(|notice| NoticeRow::new(notice, cause)).collect();
        let (audience, second_audience, readers) = audience_numbers(event);
        Ok(Self { actor, name: event.name(), audience, second_audience, readers, data: to_json(event)?, notices })
    }
}
