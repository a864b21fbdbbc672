//! Conversion between a quest and its row in `quests`.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use diesel::{pg::Pg, prelude::*, query_builder::QueryFragment, upsert::excluded};

use super::{Category, host};
use crate::{
    domain::{
        economy::{
            item::Catalog,
            money::{Amount, Coppers},
        },
        guild::rulebook::{Renown, Rules},
        quest::{
            Quest, QuestDefinition, Run, Terms, TimeLimit,
            objective::{Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Rarity, Target},
            options::{QuestOptions, Repeat},
            state::{Lifecycle, Participant, QuestState, TakenBy, TakerKind},
        },
        types::{
            ids::{GuildId, QuestId, UserId, Version},
            normalize::searchable,
            text::{ExternalId, LongText, Metadata, Name},
            value::Word,
        },
    },
    store::{
        Db, Result,
        db::column::{SqlOf, Typed},
        economy::item,
        guild::rulebook,
        schema::quests,
        scope::Scope,
    },
};

/// The `session_at` of a session without a start time. It sorts last.
pub(in crate::store) const UNDATED: i64 = i64::MAX;

/// A session's sort key: its start in microseconds since 1970. `None` for a quest without seats.
pub(in crate::store) fn session_at(options: &QuestOptions) -> Option<i64> {
    options.seats.map(|_| options.starts_at.map_or(UNDATED, |time| time.get().timestamp_micros()))
}

/// The columns that an available quest can have. The busiest lists read only these, since each column costs time.
#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = quests)]
pub(in crate::store) struct AvailableRow {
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
    options: Option<String>,
    signed_up: i64,
    seats_given: Option<i64>,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = quests)]
pub(in crate::store) struct QuestRow {
    #[diesel(embed)]
    available: AvailableRow,
    state: QuestState,
    taker_kind: Option<TakerKind>,
    taker_id: Option<i64>,
    taker_name: Option<Name>,
    result: Option<LongText>,
    note: Option<LongText>,
    taken_at: Option<DateTime<Utc>>,
    due_at: Option<DateTime<Utc>>,
    completed_at: Option<DateTime<Utc>>,
    required: bool,
    run_of: Option<QuestId>,
    run_of_external_id: Option<ExternalId>,
    hunter_ids: Option<Vec<UserId>>,
    hunter_names: Option<Vec<Name>>,
    tasks_done: Option<Vec<i64>>,
    submitted_at: Option<DateTime<Utc>>,
}

impl Typed for AvailableRow {
    type Sql = SqlOf<Self>;
}

impl Typed for QuestRow {
    type Sql = SqlOf<Self>;
}

/// The conversion queries only for an earlier rulebook edition that is not cached.
pub(in crate::store) trait IntoQuest: Sized {
    fn without_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest>;
}

pub(in crate::store) fn into_quests(
    rows: Vec<impl IntoQuest>,
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
) -> Result<Vec<Quest>> {
    let mut quests = rows.into_iter().map(|row| row.without_names(db, guild, rules)).collect::<Result<Vec<_>>>()?;
    load_names(db, guild, &mut quests)?;
    Ok(quests)
}

/// For the quests of a batch, which may be of several guilds. One entry for each row, in order.
pub(in crate::store) fn into_quests_of_guilds(db: &mut Db, rows: Vec<(Scope, QuestRow)>) -> Result<Vec<Quest>> {
    let mut rows = rows.into_iter().peekable();
    let mut quests = Vec::with_capacity(rows.len());
    while let Some(&(scope, _)) = rows.peek() {
        let alike = std::iter::from_fn(|| rows.next_if(|(other, _)| *other == scope)).map(|(_, row)| row);
        quests.extend(into_quests(alike.collect(), db, scope.guild, scope.rules)?);
    }
    Ok(quests)
}

/// Loads the names of the loot and the hosts: one query of each kind for all the quests, and none if they have none.
pub fn load_names(db: &mut Db, guild: GuildId, quests: &mut [Quest]) -> Result<()> {
    let ids = BTreeSet::from_iter(quests.iter().flat_map(|quest| quest.options().items()));
    let Catalog(all) = item::catalog(db, guild, &Vec::from_iter(ids))?;
    let hosts = host::find(db, guild, quests.iter().filter_map(|quest| quest.options().host_id))?;
    for quest in quests {
        quest.host = quest.options().host_id.and_then(|id| hosts.get(&id).cloned());
        let own = quest.options().items().filter_map(|item| Some((item, all.get(&item)?.clone())));
        quest.items = Catalog(own.collect());
    }
    Ok(())
}

impl IntoQuest for QuestRow {
    fn without_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest> {
        let quest = self.available.without_names(db, guild, rules)?;
        let members = self.hunter_ids.into_iter().flatten().zip(self.hunter_names.into_iter().flatten());
        let mut hunters = Vec::from_iter(members.map(|(id, name)| Participant { id, name }));
        let taker = self.taker_kind.zip(self.taker_id).zip(self.taker_name);
        let mut taken_by = taker.map(|((kind, id), name)| TakenBy { kind, id, name });
        // A solo hunter is stored only as the taker, and a company's name is made from its members' names.
        match &mut taken_by {
            Some(by) if by.kind == TakerKind::Hunter => {
                hunters = vec![Participant { id: UserId(by.id), name: by.name.clone() }];
            }
            Some(by) if by.kind == TakerKind::Company => *by = TakenBy::company(quest.id, &hunters),
            _ => {}
        }
        let lifecycle = Lifecycle {
            state: self.state,
            taken_by,
            hunters,
            tasks_done: self.tasks_done.unwrap_or_default(),
            result: self.result,
            note: self.note,
            taken_at: self.taken_at,
            due_at: self.due_at,
            submitted_at: self.submitted_at,
            completed_at: self.completed_at,
        };
        let run = self.run_of.zip(self.run_of_external_id).map(|(of, of_external_id)| Run {
            of,
            of_external_id,
            may_be_required: true,
        });
        Ok(Quest { lifecycle, run, is_required: self.required, ..quest })
    }
}

impl IntoQuest for AvailableRow {
    fn without_names(self, db: &mut Db, guild: GuildId, rules: &Rules) -> Result<Quest> {
        let row = self;
        let rank = rulebook::rank(db, guild, rules, row.tier)?;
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
        let options = row.options.as_deref().map(serde_json::from_str::<QuestOptions>).transpose()?.unwrap_or_default();
        let terms = Terms { objective, reward, renown, needs_review, time_limit, options };
        let definition =
            QuestDefinition { title, description, external_id, metadata: Metadata::stored(row.metadata), terms };
        Ok(Quest {
            read_at: Utc::now(),
            signed_up: row.signed_up,
            seats_given: row.seats_given,
            ..Quest::posted(id, version, created_at, definition, rules)
        })
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = quests, treat_none_as_null = true, treat_none_as_default_value = false)]
pub(in crate::store) struct DefinitionRow<'a> {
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
    /// `QuestOptions` as JSON. The next columns copy the parts that queries filter on.
    options: Option<String>,
    category: i64,
    repeat: Option<&'a str>,
    requires: Option<Vec<i64>>,
    session_at: Option<i64>,
    seating_at: Option<DateTime<Utc>>,
    opens_at: Option<DateTime<Utc>>,
    closes_at: Option<DateTime<Utc>>,
    announce_at: Option<DateTime<Utc>>,
}

/// Joined by a line break, which no search contains, so a search cannot match across the two.
pub(in crate::store) fn search_key(target: &str, detail: Option<&str>) -> String {
    [Some(target), detail].into_iter().flatten().map(searchable).collect::<Vec<_>>().join("\n")
}

impl<'a> From<&'a QuestDefinition> for DefinitionRow<'a> {
    fn from(definition: &'a QuestDefinition) -> Self {
        let QuestDefinition { title, description, external_id, metadata, terms } = definition;
        let Terms { objective, reward, renown, needs_review, time_limit, options } = terms;
        let (name, target_number, rarity, detail) = match objective.target() {
            Target::Herb(Herb { name, rarity, value }) => (name, value.map(Amount::get), Some(rarity.as_str()), None),
            Target::Goods(Goods { name, price_coppers, destination }) => {
                (name, Some(price_coppers.get()), None, destination.as_ref())
            }
            Target::Monster(Monster { name, power }) => (name, Some(power.get()), None, None),
            Target::Custom(Custom { name, rank: _, kind }) => (name, None, None, kind.as_ref()),
        };
        Self {
            title: title.as_str(),
            title_key: searchable(title.as_str()),
            search_key: search_key(name.as_str(), detail.map(Name::as_str)),
            description: description.as_ref().map(LongText::as_str),
            external_id: external_id.as_str(),
            metadata: metadata.as_json(),
            quest_type: objective.target().quest_type().as_str(),
            rank: objective.rank().key(),
            tier: objective.rank().tier,
            renown: renown.map(Renown::get),
            target_name: name.as_str(),
            target_number,
            rarity,
            target_detail: detail.map(Name::as_str),
            reward: reward.0,
            needs_review: *needs_review,
            time_limit_seconds: time_limit.map(TimeLimit::get),
            options: (*options != QuestOptions::default()).then(|| serde_json::json!(options).to_string()),
            category: Category::of(options) as i64,
            repeat: options.repeat.map(Repeat::as_str),
            requires: (!options.requires.is_empty()).then(|| options.requires.iter().map(|id| id.0).collect()),
            session_at: self::session_at(options),
            seating_at: options.seating_time(),
            opens_at: options.window().opens_at,
            closes_at: options.window().closes_at,
            announce_at: options.window().next_change(Utc::now()),
        }
    }
}

impl DefinitionRow<'_> {
    /// The `SET` list of an upsert that replaces a definition. An import never changes `external_id`.
    pub(in crate::store) fn from_excluded() -> impl AsChangeset<Target = quests::table, Changeset: QueryFragment<Pg>> {
        (
            quests::version.eq(quests::version + 1),
            quests::title.eq(excluded(quests::title)),
            quests::title_key.eq(excluded(quests::title_key)),
            quests::search_key.eq(excluded(quests::search_key)),
            quests::description.eq(excluded(quests::description)),
            quests::metadata.eq(excluded(quests::metadata)),
            quests::quest_type.eq(excluded(quests::quest_type)),
            quests::rank.eq(excluded(quests::rank)),
            quests::tier.eq(excluded(quests::tier)),
            quests::renown.eq(excluded(quests::renown)),
            quests::target_name.eq(excluded(quests::target_name)),
            quests::target_number.eq(excluded(quests::target_number)),
            quests::rarity.eq(excluded(quests::rarity)),
            quests::target_detail.eq(excluded(quests::target_detail)),
            quests::reward.eq(excluded(quests::reward)),
            quests::needs_review.eq(excluded(quests::needs_review)),
            quests::time_limit_seconds.eq(excluded(quests::time_limit_seconds)),
            quests::options.eq(excluded(quests::options)),
            quests::category.eq(excluded(quests::category)),
            quests::repeat.eq(excluded(quests::repeat)),
            quests::requires.eq(excluded(quests::requires)),
            quests::session_at.eq(excluded(quests::session_at)),
            quests::seating_at.eq(excluded(quests::seating_at)),
            quests::opens_at.eq(excluded(quests::opens_at)),
            quests::closes_at.eq(excluded(quests::closes_at)),
            quests::announce_at.eq(excluded(quests::announce_at)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{guild::rulebook::CLASSIC, quest::tests::quest};

    #[test]
    fn an_upsert_replaces_every_column_of_the_definition() {
        let quest = quest(&CLASSIC.rank_at(0));
        let upsert = diesel::insert_into(quests::table)
            .values(DefinitionRow::from(&quest.definition))
            .on_conflict(quests::id)
            .do_update()
            .set(DefinitionRow::from_excluded());
        let sql = diesel::debug_query::<Pg, _>(&upsert).to_string();

        let inserted = sql.split(['(', ')']).nth(1).unwrap().split(", ");
        let kept = Vec::from_iter(inserted.filter(|column| !sql.contains(&format!("{column} = excluded.{column}"))));
        assert_eq!(kept, ["\"external_id\""]);
    }
}
