//! Change sets as the JSON that `apply.sql` reads. A part that is empty is left out, and so is not run.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{
    Change,
    economy::{EarnedRow, EntryRow, GearRow, ItemRow, PayoutRow, entries},
    notices::NoticeRow,
    quests::QuestParts,
    rows::Rows,
    tallies::TallyParts,
};
use crate::{
    domain::{
        auth::quota::{Quota, QuotaUse},
        change_set::{HeroChange, HunterChange, PurseChange},
        event::Event,
        guild::rulebook::Rank,
        hero::{Class, Hero},
        notification::Cause,
        types::ids::{GuildId, UserId},
    },
    store::{
        Result, db::column::array_text, economy::award::AwardRow, event::audience_numbers, idempotency::StoredResponse,
    },
};

#[derive(Serialize, Default)]
pub struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    lock_timeout: Option<&'static str>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    responses: Rows<ResponseRow<'a>>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    editions: BTreeSet<EditionRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    parties: Rows<PartyRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    hunters: Rows<HunterRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    heroes_made_or_ended: Rows<HeroRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    heroes: Rows<HeroRow>,
    #[serde(flatten)]
    quests: QuestParts<'a>,
    #[serde(skip)]
    changes_quests: bool,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    payouts: Rows<PayoutRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    earned: Rows<EarnedRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    awards: Rows<AwardRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    memos: Rows<MemoRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    items: Rows<ItemRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    gear: Rows<GearRow>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    purses: BTreeMap<UserId, PurseRow>,
    /// The keys of `purses`, as an array's literal.
    purse_holders: String,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    treasuries: Rows<TreasuryRow>,
    #[serde(flatten)]
    tallies: TallyParts<'a>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    quotas: Rows<QuotaRow>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    entries: Rows<EntryRow<'a>>,
    #[serde(skip_serializing_if = "Rows::is_empty")]
    events: Rows<EventRow>,
    /// The data of each event, as text, which keeps the order of its fields. Inside the JSON it would be escaped and
    /// parsed for nothing.
    #[serde(skip)]
    pub event_data: Vec<String>,
}

impl<'a> Document<'a> {
    pub fn new(changes: &[Change<'a>], lock_timeout: Option<&'static str>) -> Result<Self> {
        let mut parts = Self { lock_timeout, ..Self::default() };
        let mut memos = Vec::new();
        let mut treasuries = BTreeMap::<_, i64>::new();
        for change in changes {
            parts.add(change, &mut memos)?;
            *treasuries.entry(change.guild.0).or_default() += change.change_set.treasury_change();
        }
        memos.into_iter().for_each(|(guild, memo)| parts.memos.add(guild, [MemoRow { memo }]));
        for (guild, change) in treasuries {
            parts.treasuries.add(GuildId(guild), (change != 0).then_some(TreasuryRow { change }));
        }
        parts.parties.sort(|row| row.id);
        parts.hunters.sort(|row| row.id);
        parts.heroes.sort(|row| row.hunter_id);
        parts.quotas.sort(|row| row.subject);
        parts.quests.sort();
        parts.tallies.sort();
        parts.purse_holders = array_text(parts.purses.keys());
        Ok(parts)
    }

    pub fn json(&self) -> Result<String> {
        Ok(serde_json::to_string(self)?)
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
            ("treasury_stripes", !self.treasuries.is_empty()),
            ("tallies", self.tallies.locks_tallies()),
            ("quota_usage", !self.quotas.is_empty()),
        ];
        tables.into_iter().filter_map(|(table, is_locked)| is_locked.then_some(table))
    }

    fn add(&mut self, change: &Change<'a>, memos: &mut Vec<(GuildId, &'a str)>) -> Result<()> {
        let &Change { guild, edition, actor, change_set, response } = change;
        self.responses.add(guild, response.map(ResponseRow::from));
        self.editions.extend(edition.map(|edition| EditionRow { guild_id: guild.0, edition }));
        self.parties.add(guild, change_set.party.map(|(id, version)| PartyRow { id: id.0, version: version.0 }));
        self.hunters.add(guild, change_set.hunters.iter().map(HunterRow::from));
        for change in &change_set.heroes {
            let goes_on = change.was.is_some() && change.hero.is_some();
            if goes_on { &mut self.heroes } else { &mut self.heroes_made_or_ended }.add(guild, [change.into()]);
        }
        self.quests.add(guild, change_set);
        self.changes_quests |=
            change_set.quest.is_some() || !change_set.progressed.is_empty() || !change_set.runs.is_empty();
        self.payouts.add(guild, change_set.paid().map(|(quest, payout)| PayoutRow::new(quest, payout)));
        self.tallies.add(guild, change_set)?;
        self.awards.add(guild, change_set.awards.iter().map(AwardRow::from));
        self.earned.add(guild, change_set.earned.iter().map(EarnedRow::from));
        let mut item_row = |moved| ItemRow::new(guild, moved, change_set, memos);
        self.items.add(guild, change_set.items.iter().map(&mut item_row));
        for run in &change_set.runs {
            self.items.add(guild, run.items.iter().map(|moved| item_row(moved).of_quest(run.quest.id)));
        }
        self.gear.add(guild, change_set.gear.iter().map(GearRow::from));
        self.purses.extend(change_set.purse_changes().into_iter().map(|(id, by)| {
            let was = change_set.purse.filter(|(judged, _)| *judged == id).map(|(_, money)| money.0);
            let PurseChange { balance, earned, quests_completed } = by;
            (id, PurseRow { guild_id: guild, was, balance, earned, quests_completed })
        }));
        self.quotas.add(guild, change_set.quota.map(QuotaRow::from));
        self.entries.add(guild, entries(change_set, actor));
        let cause = Cause::of(actor);
        let actor = actor.map(serde_json::to_string).transpose()?;
        for event in &change_set.events {
            self.events.add(guild, [EventRow::new(event, actor.clone(), cause)]);
            self.event_data.push(serde_json::to_string(event)?);
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct ResponseRow<'a> {
    lock: i64,
    user_id: i64,
    relied_on: i64,
    key: &'a str,
    fingerprint: String,
    status: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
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

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct EditionRow {
    guild_id: i64,
    edition: i64,
}

#[derive(Serialize)]
struct MemoRow<'a> {
    memo: &'a str,
}

#[derive(Serialize)]
struct TreasuryRow {
    change: i64,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    bonus_exp_tenths: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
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
    guild_id: GuildId,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    second_audience: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    readers: Option<Vec<UserId>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<NoticeRow>,
}

impl EventRow {
    fn new(event: &Event, actor: Option<String>, cause: Cause) -> Self {
        let notices = event.notices(cause).map(|notice| NoticeRow::new(notice, cause)).collect();
        let (audience, second_audience, readers) = audience_numbers(event);
        Self { actor, name: event.name(), audience, second_audience, readers, notices }
    }
}
