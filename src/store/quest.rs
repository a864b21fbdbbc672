//! Quests as the Guild Master posts and edits them.

use chrono::{DateTime, Utc};
use diesel::prelude::*;

use super::{
    Db, Error, Result,
    column::row,
    schema::quests,
    statement::{execute, one, optional},
};
use crate::rules::{
    ids::{GuildId, QuestId, Version},
    money::{Amount, Coppers},
    objective::{Goods, Herb, Monster, MonsterPower, Objective, QuestType, Rarity, Target},
    progress::{Progress, QuestState, TakenBy, TakerKind},
    quest::{Notice, Quest, Terms, TimeLimit},
    rulebook::Rank,
    text::{ExternalId, LongText, Metadata, Name, fold_case},
    value::Word,
};

/// The columns of a `PostingRow`, from a source called `q`.
macro_rules! posting_columns {
    () => {
        "q.id, q.version, q.created_at, q.title, q.description, q.external_id, q.metadata, q.quest_type, q.rank,
        q.target_name, q.target_number, q.rarity, q.destination, q.reward, q.needs_review, q.time_limit_seconds"
    };
}

/// The columns of a `QuestRow`, from a source called `q`.
macro_rules! quest_columns {
    () => {
        concat!(
            $crate::store::quest::posting_columns!(),
            ", q.state, q.taker_kind, q.taker_id, q.taker_name, q.result, q.note, q.taken_at, q.due_at, q.completed_at"
        )
    };
}
pub(super) use {posting_columns, quest_columns};

// All that there is to an available quest. The busiest lists read only this, since each column has its cost.
row! {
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
        time_limit: Option<TimeLimit>,
    }
}

row! {
    pub(super) struct QuestRow {
        posting: PostingRow,
        state: QuestState,
        taker: Option<(TakerKind, i64, Name)>,
        result: Option<LongText>,
        note: Option<LongText>,
        taken_at: Option<DateTime<Utc>>,
        due_at: Option<DateTime<Utc>>,
        completed_at: Option<DateTime<Utc>>,
    }
}

impl TryFrom<QuestRow> for Quest {
    type Error = Error;

    fn try_from(row: QuestRow) -> Result<Self> {
        let QuestRow { posting, state, taker, result, note, taken_at, due_at, completed_at } = row;
        let taken_by = taker.map(|(kind, id, name)| TakenBy { kind, id, name });
        let progress = Progress { state, taken_by, result, note, taken_at, due_at, completed_at };
        Ok(Self { progress, ..posting.try_into()? })
    }
}

impl TryFrom<PostingRow> for Quest {
    type Error = Error;

    fn try_from(row: PostingRow) -> Result<Self> {
        let PostingRow { id, version, created_at, title, description, external_id, target_name: name, .. } = row;
        let PostingRow { reward, needs_review, time_limit, .. } = row;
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
#[diesel(table_name = quests, treat_none_as_null = true)]
pub(super) struct NoticeRow<'a> {
    pub title: &'a str,
    pub title_key: String,
    pub description: Option<&'a str>,
    pub external_id: &'a str,
    pub metadata: Option<&'a str>,
    pub quest_type: &'a str,
    pub rank: &'a str,
    pub target_name: &'a str,
    pub target_number: Option<i64>,
    pub rarity: Option<&'a str>,
    pub destination: Option<&'a str>,
    pub reward: i64,
    pub needs_review: bool,
    pub time_limit_seconds: Option<i64>,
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
            title_key: fold_case(notice.title.as_str()),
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

macro_rules! select_one {
    ($lock:literal) => {
        concat!("SELECT ", quest_columns!(), " FROM quests q WHERE guild_id = $1 AND id = $2 ", $lock)
    };
}

pub fn find(db: &mut Db, guild: GuildId, id: QuestId) -> Result<Option<Quest>> {
    optional::<QuestRow>(db, select_one!(""), &[&guild, &id])?.map(Quest::try_from).transpose()
}

pub fn lock(db: &mut Db, guild: GuildId, id: QuestId) -> Result<Option<Quest>> {
    optional::<QuestRow>(db, select_one!("FOR UPDATE"), &[&guild, &id])?.map(Quest::try_from).transpose()
}

pub fn any_held_by(db: &mut Db, guild: GuildId, kind: TakerKind, id: i64) -> Result<bool> {
    let sql = match kind {
        TakerKind::Hunter => "SELECT EXISTS (SELECT FROM quests WHERE hunter_id = $2 AND guild_id + 0 = $1)",
        TakerKind::Party => "SELECT EXISTS (SELECT FROM quests WHERE party_id = $2 AND guild_id + 0 = $1)",
    };
    one(db, sql, &[&guild, &id])
}

/// Shows a new name on the quests that its bearer holds.
pub fn rename_holder(db: &mut Db, guild: GuildId, holder: &TakenBy) -> Result<()> {
    let sql = match holder.kind {
        TakerKind::Hunter => {
            "UPDATE quests SET taker_name = $3, version = version + 1 WHERE hunter_id = $2 AND guild_id + 0 = $1"
        }
        TakerKind::Party => {
            "UPDATE quests SET taker_name = $3, version = version + 1 WHERE party_id = $2 AND guild_id + 0 = $1"
        }
    };
    execute(db, sql, &[&guild, &holder.id, &holder.name]).map(drop)
}
