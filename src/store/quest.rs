//! Quests as the Guild Master posts and edits them.

use chrono::{DateTime, Utc};
use diesel::{
    pg::Pg,
    prelude::*,
    sql_types::{Bool, Nullable},
};

use super::{
    Db, Error, Result,
    column::{SqlOf, Typed},
    schema::quests,
};
use crate::rules::{
    fold::searchable,
    ids::{GuildId, QuestId, Version},
    money::{Amount, Coppers},
    objective::{Goods, Herb, Monster, MonsterPower, Objective, QuestType, Rarity, Target},
    progress::{Progress, QuestState, TakenBy, TakerKind},
    quest::{Notice, Quest, Terms, TimeLimit},
    rulebook::Rank,
    text::{ExternalId, LongText, Metadata, Name},
    value::Word,
};

/// All that there is to an available quest. The busiest lists read only this, since each column has its cost.
#[derive(Queryable, Selectable)]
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
    rank: Rank,
    target_name: Name,
    target_number: Option<Amount>,
    rarity: Option<Rarity>,
    destination: Option<Name>,
    reward: Coppers,
    needs_review: bool,
    time_limit_seconds: Option<TimeLimit>,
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
}

impl Typed for PostingRow {
    type Sql = SqlOf<Self>;
}

impl Typed for QuestRow {
    type Sql = SqlOf<Self>;
}

pub(super) fn into_quests<Row: TryInto<Quest, Error = Error>>(rows: Vec<Row>) -> Result<Vec<Quest>> {
    rows.into_iter().map(Row::try_into).collect()
}

impl TryFrom<QuestRow> for Quest {
    type Error = Error;

    fn try_from(row: QuestRow) -> Result<Self> {
        let QuestRow { posting, state, result, note, taken_at, due_at, completed_at, .. } = row;
        let taker = row.taker_kind.zip(row.taker_id).zip(row.taker_name);
        let taken_by = taker.map(|((kind, id), name)| TakenBy { kind, id, name });
        let progress = Progress { state, taken_by, result, note, taken_at, due_at, completed_at };
        Ok(Self { progress, ..posting.try_into()? })
    }
}

impl TryFrom<PostingRow> for Quest {
    type Error = Error;

    fn try_from(row: PostingRow) -> Result<Self> {
        let PostingRow { id, version, created_at, title, description, external_id, target_name: name, .. } = row;
        let PostingRow { reward, needs_review, time_limit_seconds: time_limit, .. } = row;
        let target = match row.quest_type {
            QuestType::Gathering => {
                row.rarity.map(|rarity| Target::Herb(Herb { name, rarity, value: row.target_number }))
            }
            QuestType::Escort => row
                .target_number
                .map(|price_coppers| Target::Goods(Goods { name, price_coppers, destination: row.destination })),
            QuestType::Subjugation => row
                .target_number
                .and_then(|power| MonsterPower::new(power.get()).ok())
                .map(|power| Target::Monster(Monster { name, power })),
        };
        let broken = || diesel::result::Error::DeserializationError(format!("quest {id} has no objective").into());
        let objective = Objective::stored(target.ok_or_else(broken)?, row.rank);
        let terms = Terms { objective, reward, needs_review, time_limit };
        let notice = Notice { title, description, external_id, metadata: Metadata::stored(row.metadata), terms };
        Ok(Self { id, version, created_at, notice, progress: Progress::AVAILABLE })
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = quests, treat_none_as_null = true, treat_none_as_default_value = false)]
pub(super) struct NoticeRow<'a> {
    title: &'a str,
    title_key: String,
    search_key: String,
    description: Option<&'a str>,
    external_id: &'a str,
    metadata: Option<&'a str>,
    quest_type: &'a str,
    rank: &'a str,
    target_name: &'a str,
    target_number: Option<i64>,
    rarity: Option<&'a str>,
    destination: Option<&'a str>,
    reward: i64,
    needs_review: bool,
    time_limit_seconds: Option<i64>,
}

/// No search has a line break, so none finds a part of both.
pub(super) fn search_key(target: &str, destination: Option<&str>) -> String {
    [Some(target), destination].into_iter().flatten().map(searchable).collect::<Vec<_>>().join("\n")
}

impl<'a> From<&'a Notice> for NoticeRow<'a> {
    fn from(notice: &'a Notice) -> Self {
        let terms = &notice.terms;
        let (name, target_number, rarity, destination) = match terms.objective.target() {
            Target::Herb(herb) => (&herb.name, herb.value.map(Amount::get), Some(herb.rarity.as_str()), None),
            Target::Goods(goods) => (&goods.name, Some(goods.price_coppers.get()), None, goods.destination.as_ref()),
            Target::Monster(monster) => (&monster.name, Some(monster.power.get()), None, None),
        };
        Self {
            title: notice.title.as_str(),
            title_key: searchable(notice.title.as_str()),
            search_key: search_key(name.as_str(), destination.map(Name::as_str)),
            description: notice.description.as_ref().map(LongText::as_str),
            external_id: notice.external_id.as_str(),
            metadata: notice.metadata.as_json(),
            quest_type: terms.objective.target().quest_type().as_str(),
            rank: terms.objective.rank().as_str(),
            target_name: name.as_str(),
            target_number,
            rarity,
            destination: destination.map(Name::as_str),
            reward: terms.reward.0,
            needs_review: terms.needs_review,
            time_limit_seconds: terms.time_limit.map(TimeLimit::get),
        }
    }
}

pub fn insert(db: &mut Db, guild: GuildId, notice: Notice) -> Result<Quest> {
    let (id, version, created_at) = diesel::insert_into(quests::table)
        .values((quests::guild_id.eq(guild.0), NoticeRow::from(&notice)))
        .returning((quests::id, quests::version, quests::created_at))
        .get_result(db)?;
    Ok(Quest { id, version, created_at, notice, progress: Progress::AVAILABLE })
}

pub fn update(db: &mut Db, guild: GuildId, id: QuestId, notice: &Notice) -> Result<()> {
    diesel::update(quests::table.find((guild.0, id.0)))
        .set((NoticeRow::from(notice), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}

pub fn delete(db: &mut Db, guild: GuildId, id: QuestId) -> Result<()> {
    diesel::delete(quests::table.find((guild.0, id.0))).execute(db)?;
    Ok(())
}

pub fn find(db: &mut Db, guild: GuildId, id: QuestId) -> Result<Option<Quest>> {
    let quest = quests::table.find((guild.0, id.0)).select(QuestRow::as_select());
    Ok(into_quests(quest.load(db)?)?.pop())
}

pub fn lock(db: &mut Db, guild: GuildId, id: QuestId) -> Result<Option<Quest>> {
    let quest = quests::table.find((guild.0, id.0)).select(QuestRow::as_select());
    Ok(into_quests(quest.for_update().load(db)?)?.pop())
}

type Condition = Box<dyn BoxableExpression<quests::table, Pg, SqlType = Nullable<Bool>>>;

fn held_by(guild: GuildId, kind: TakerKind, id: i64) -> Condition {
    match kind {
        TakerKind::Hunter => Box::new(quests::guild_id.eq(guild.0).and(quests::hunter_id.eq(id))),
        TakerKind::Party => Box::new(quests::guild_id.eq(guild.0).and(quests::party_id.eq(id))),
    }
}

pub fn any_held_by(db: &mut Db, guild: GuildId, kind: TakerKind, id: i64) -> Result<bool> {
    Ok(quests::table.filter(held_by(guild, kind, id)).count().get_result::<i64>(db)? > 0)
}

/// Shows a new name on the quests that its bearer holds.
pub fn rename_holder(db: &mut Db, guild: GuildId, holder: &TakenBy) -> Result<()> {
    diesel::update(quests::table.filter(held_by(guild, holder.kind, holder.id)))
        .set((quests::taker_name.eq(holder.name.as_str()), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}
