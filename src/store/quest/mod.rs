//! Quests as the Guild Master posts and edits them.

pub mod conditions;
pub mod expiry;
pub mod lifecycle;
pub mod list;
mod options;
pub mod sign_up;

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use diesel::{
    pg::Pg,
    prelude::*,
    sql_types::{Bool, Nullable},
};

use self::options::{ExtrasRow, PlayedExtrasRow, PostedExtrasRow};
pub(super) use self::options::{UNDATED, session_at};
use super::{
    Db, Result,
    db::{
        column::{SqlOf, Typed},
        statement::optional,
    },
    economy::item,
    guild::rulebook,
    people::hunter,
    schema::{company_members, parties, quests},
};
use crate::domain::{
    economy::{
        item::Catalog,
        money::{Amount, Coppers},
    },
    event::ExternalIds,
    guild::rulebook::{Renown, Rules},
    quest::{
        Quest, QuestDefinition, Terms, TimeLimit,
        objective::{Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Rarity, Target},
        state::{Lifecycle, QuestState, TakenBy, TakerKind},
    },
    types::{
        ids::{GuildId, ItemId, QuestId, Version},
        normalize::searchable,
        text::{ExternalId, LongText, Metadata, Name},
        value::Word,
    },
};

/// All that there is to an available quest. The busiest lists read only this, since each column has its cost.
#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = quests)]
pub(super) struct PostingRow {
    id: QuestId,
    version: Version,
    created_at: DateTime<Utc>,
    title: Name,
    description: Option<LongText>,
    external_id: ExternalId,
    metadata: Option<String>,
    quest_type: QuestType,
    tier: i64,
    target_name: Name,
    target_number: Option<Amount>,
    rarity: Option<Rarity>,
    target_detail: Option<Name>,
    reward: Coppers,
    renown: Option<Renown>,
    needs_review: bool,
    time_limit_seconds: Option<TimeLimit>,
    #[diesel(embed)]
    posted: PostedExtrasRow,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = quests)]
pub(super) struct QuestRow {
    #[diesel(embed)]
    posting: PostingRow,
    state: QuestState,
    taker_kind: Option<TakerKind>,
    taker_id: Option<i64>,
    taker_name: Option<Name>,
    result: Option<LongText>,
    note: Option<LongText>,
    taken_at: Option<DateTime<Utc>>,
    due_at: Option<DateTime<Utc>>,
    completed_at: Option<DateTime<Utc>>,
    #[diesel(embed)]
    played: PlayedExtrasRow,
}

impl Typed for PostingRow {
    type Sql = SqlOf<Self>;
}

impl Typed for QuestRow {
    type Sql = SqlOf<Self>;
}

/// It needs the database only for the names of loot, and for an earlier edition that this process has not read yet.
pub(super) trait IntoQuest: Sized {
    fn without_item_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest>;

    fn into_quest(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest> {
        let mut quest = self.without_item_names(db, guild, rules)?;
        name_items(db, guild, std::slice::from_mut(&mut quest))?;
        Ok(quest)
    }
}

pub(super) fn into_quests(rows: Vec<impl IntoQuest>, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Vec<Quest>> {
    let mut quests =
        rows.into_iter().map(|row| row.without_item_names(db, guild, rules)).collect::<Result<Vec<_>>>()?;
    name_items(db, guild, &mut quests)?;
    Ok(quests)
}

/// One query for all, and none without loot.
pub fn name_items(db: &mut Db, guild: GuildId, quests: &mut [Quest]) -> Result<()> {
    let ids = BTreeSet::from_iter(quests.iter().flat_map(|quest| quest.extras().loot.iter()).map(|stack| stack.item));
    let Catalog(all) = item::catalog(db, guild, &Vec::from_iter(ids))?;
    for quest in quests {
        let own = quest.extras().loot.iter().filter_map(|stack| Some((stack.item, all.get(&stack.item)?.clone())));
        quest.items = Catalog(own.collect());
    }
    Ok(())
}

impl IntoQuest for QuestRow {
    fn without_item_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest> {
        let Self { posting, state, result, note, taken_at, due_at, completed_at, .. } = self;
        let taker = self.taker_kind.zip(self.taker_id).zip(self.taker_name);
        let taken_by = taker.map(|((kind, id), name)| TakenBy { kind, id, name });
        let progress =
            Lifecycle { state, taken_by, result, note, taken_at, due_at, completed_at, ..Lifecycle::AVAILABLE };
        let mut quest = Quest { progress, ..posting.without_item_names(db, guild, rules)? };
        self.played.fill(&mut quest);
        Ok(quest)
    }
}

impl IntoQuest for PostingRow {
    fn without_item_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest> {
        let (rank, row) = (rulebook::rank(db, guild, rules, self.tier)?, self);
        let Self { id, version, created_at, title, description, external_id, target_name: name, .. } = row;
        let Self { reward, renown, needs_review, time_limit_seconds: time_limit, .. } = row;
        let target = match row.quest_type {
            QuestType::Custom => Some(Target::Custom(Custom { name, rank: rank.key.clone(), kind: row.target_detail })),
            QuestType::Gathering => {
                row.rarity.map(|rarity| Target::Herb(Herb { name, rarity, value: row.target_number }))
            }
            QuestType::Escort => row
                .target_number
                .map(|price_coppers| Target::Goods(Goods { name, price_coppers, destination: row.target_detail })),
            QuestType::Subjugation => row
                .target_number
                .and_then(|power| MonsterPower::new(power.get()).ok())
                .map(|power| Target::Monster(Monster { name, power })),
        };
        let broken = || diesel::result::Error::DeserializationError(format!("quest {id} has no objective").into());
        let objective = Objective::stored(target.ok_or_else(broken)?, &rank);
        let terms = Terms { objective, reward, renown, needs_review, time_limit, extras: row.posted.terms()? };
        let notice =
            QuestDefinition { title, description, external_id, metadata: Metadata::stored(row.metadata), terms };
        Ok(Quest { signed_up: row.posted.signed_up, ..Quest::posted(id, version, created_at, notice, rules) })
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = quests, treat_none_as_null = true, treat_none_as_default_value = false)]
pub(super) struct DefinitionRow<'a> {
    title: &'a str,
    title_key: String,
    search_key: String,
    description: Option<&'a str>,
    external_id: &'a str,
    metadata: Option<&'a str>,
    quest_type: &'a str,
    rank: &'a str,
    tier: i64,

    renown: Option<i64>,
    target_name: &'a str,
    target_number: Option<i64>,
    rarity: Option<&'a str>,
    target_detail: Option<&'a str>,
    reward: i64,
    needs_review: bool,
    time_limit_seconds: Option<i64>,
    #[diesel(embed)]
    further: ExtrasRow,
}

/// No search has a line break, so none finds a part of both.
pub(super) fn search_key(target: &str, detail: Option<&str>) -> String {
    [Some(target), detail].into_iter().flatten().map(searchable).collect::<Vec<_>>().join("\n")
}

impl<'a> From<&'a QuestDefinition> for DefinitionRow<'a> {
    fn from(notice: &'a QuestDefinition) -> Self {
        let terms = &notice.terms;
        let (name, target_number, rarity, detail) = match terms.objective.target() {
            Target::Herb(herb) => (&herb.name, herb.value.map(Amount::get), Some(herb.rarity.as_str()), None),
            Target::Goods(goods) => (&goods.name, Some(goods.price_coppers.get()), None, goods.destination.as_ref()),
            Target::Monster(monster) => (&monster.name, Some(monster.power.get()), None, None),
            Target::Custom(custom) => (&custom.name, None, None, custom.kind.as_ref()),
        };
        Self {
            title: notice.title.as_str(),
            title_key: searchable(notice.title.as_str()),
            search_key: search_key(name.as_str(), detail.map(Name::as_str)),
            description: notice.description.as_ref().map(LongText::as_str),
            external_id: notice.external_id.as_str(),
            metadata: notice.metadata.as_json(),
            quest_type: terms.objective.target().quest_type().as_str(),
            rank: terms.objective.rank().key(),
            tier: terms.objective.rank().tier,

            renown: terms.renown.map(Renown::get),
            target_name: name.as_str(),
            target_number,
            rarity,
            target_detail: detail.map(Name::as_str),
            reward: terms.reward.0,
            needs_review: terms.needs_review,
            time_limit_seconds: terms.time_limit.map(TimeLimit::get),
            further: ExtrasRow::from(&terms.extras),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, notice: QuestDefinition) -> Result<Quest> {
    let (id, version, created_at) = diesel::insert_into(quests::table)
        .values((quests::guild_id.eq(guild.0), DefinitionRow::from(&notice)))
        .returning((quests::id, quests::version, quests::created_at))
        .get_result(db)?;
    let rules = notice.terms.objective.rank().edition.clone();
    Ok(Quest::posted(id, version, created_at, notice, &rules))
}

pub fn update(db: &mut Db, guild: GuildId, id: QuestId, notice: &QuestDefinition) -> Result<()> {
    diesel::update(quests::table.find((guild.0, id.0)))
        .set((DefinitionRow::from(notice), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, id: QuestId) -> Result<()> {
    diesel::delete(quests::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, rules: &Rules, id: QuestId) -> Result<Option<Quest>> {
    let quest = quests::table.find((guild.0, id.0)).select(QuestRow::as_select());
    Ok(into_quests(quest.load(db)?, db, guild, rules)?.pop())
}

pub fn lock(db: &mut Db, guild: GuildId, rules: &Rules, id: QuestId) -> Result<Option<Quest>> {
    let quest = quests::table.find((guild.0, id.0)).select(QuestRow::as_select());
    Ok(into_quests(quest.for_update().load(db)?, db, guild, rules)?.pop())
}

type Condition = Box<dyn BoxableExpression<quests::table, Pg, SqlType = Nullable<Bool>>>;

fn held_by(guild: GuildId, kind: TakerKind, id: i64) -> Condition {
    match kind {
        TakerKind::Hunter => Box::new(quests::guild_id.eq(guild.0).and(quests::hunter_id.eq(id))),
        TakerKind::Party => Box::new(quests::guild_id.eq(guild.0).and(quests::party_id.eq(id))),
        TakerKind::Company => Box::new(quests::guild_id.eq(guild.0).and(quests::id.nullable().eq(id))),
    }
}

/// A hunter holds one alone or in a company. What their party holds is asked of the party.
pub fn any_held_by(db: &mut Db, guild: GuildId, kind: TakerKind, id: i64) -> Result<bool> {
    let in_company =
        company_members::table.filter(company_members::guild_id.eq(guild.0).and(company_members::hunter_id.eq(id)));
    Ok(quests::table.filter(held_by(guild, kind, id)).count().get_result::<i64>(db)? > 0
        || (kind == TakerKind::Hunter && in_company.count().get_result::<i64>(db)? > 0))
}

const HAS_LOOT: &str = "
    SELECT title FROM quests
    WHERE guild_id + 0 = :guild AND extras IS NOT NULL AND state <> 'completed'
        AND extras::jsonb -> 'loot' @> jsonb_build_array(jsonb_build_object('item', :item))
    LIMIT 1";

/// The title of an available or held quest that has this item as loot.
pub fn with_loot(db: &mut Db, guild: GuildId, item: ItemId) -> Result<Option<Name>> {
    optional(db, HAS_LOOT, &[("guild", &guild), ("item", &item)])
}

/// For the event of a change that has not loaded those who go. An available quest needs no query.
pub fn external_ids(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<ExternalIds> {
    let Some(taker) = &quest.progress.taken_by else { return Ok(ExternalIds::default()) };
    let ids = Vec::from_iter(quest.progress.hunters.iter().map(|goer| goer.id));
    let hunters = hunter::find_all(db, guild, &quest.rules, &ids)?;
    let party: Option<Option<ExternalId>> = match taker.kind {
        TakerKind::Party => {
            parties::table.find((guild.0, taker.id)).select(parties::external_id).get_result(db).optional()?
        }
        _ => None,
    };
    Ok(ExternalIds::of(hunters.iter().map(|hunter| (hunter.id, &hunter.profile.external_id)), party.flatten()))
}

/// Shows a new name on the quests that its bearer holds.
pub fn rename_holder(db: &mut Db, guild: GuildId, holder: &TakenBy) -> Result<()> {
    diesel::update(quests::table.filter(held_by(guild, holder.kind, holder.id)))
        .set((quests::taker_name.eq(holder.name.as_str()), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}
