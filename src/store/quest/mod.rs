//! Creating, reading, updating and deleting quests.

pub mod automatic;
pub mod calendar_link;
mod category;
pub mod conditions;
pub mod counter;
pub mod expiry;
pub mod host;
pub mod lifecycle;
pub mod list;
pub mod progress;
pub mod proposal;
pub mod reminder;
mod row;
pub mod seating;
pub mod settlement;
pub mod sign_up;
pub mod window;

use diesel::{
    pg::Pg,
    prelude::*,
    sql_types::{Bool, Nullable},
};

use self::category::Category;
pub use self::row::load_names;
pub(super) use self::row::{AvailableRow, DefinitionRow, QuestRow, UNDATED, into_quests, search_key, session_at};
use super::{
    Db, Result,
    db::statement::optional,
    people::hunter,
    schema::{company_members, parties, quests},
};
use crate::domain::{
    event::ExternalIds,
    guild::rulebook::Rules,
    quest::{
        Quest, QuestDefinition,
        state::{TakenBy, TakerKind},
    },
    types::{
        ids::{GuildId, ItemId, QuestId},
        text::{ExternalId, Name},
    },
};

pub fn insert(db: &mut Db, guild: GuildId, definition: QuestDefinition) -> Result<Quest> {
    let (id, version, created_at) = diesel::insert_into(quests::table)
        .values((quests::guild_id.eq(guild.0), DefinitionRow::from(&definition)))
        .returning((quests::id, quests::version, quests::created_at))
        .get_result(db)?;
    let rules = definition.terms.objective.rank().edition.clone();
    Ok(Quest::posted(id, version, created_at, definition, &rules))
}

pub fn update(db: &mut Db, guild: GuildId, id: QuestId, definition: &QuestDefinition) -> Result<()> {
    diesel::update(quests::table.find((guild.0, id.0)))
        .set((DefinitionRow::from(definition), quests::version.eq(quests::version + 1)))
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

/// Whether a hunter holds a quest alone or in a company, or a party holds one. A hunter's party is not checked.
pub fn any_held_by(db: &mut Db, guild: GuildId, kind: TakerKind, id: i64) -> Result<bool> {
    let in_company =
        company_members::table.filter(company_members::guild_id.eq(guild.0).and(company_members::hunter_id.eq(id)));
    Ok(quests::table.filter(held_by(guild, kind, id)).count().get_result::<i64>(db)? > 0
        || (kind == TakerKind::Hunter && in_company.count().get_result::<i64>(db)? > 0))
}

const HAS_LOOT: &str = "
    SELECT title FROM quests
    WHERE guild_id + 0 = :guild AND options IS NOT NULL AND state <> 'completed' AND state <> 'cancelled'
        AND jsonb_path_exists(options::jsonb, '$.**.loot[*] ? (@.item == $item)', jsonb_build_object('item', :item))
    LIMIT 1";

/// The title of an available or held quest that has this item as loot, also of a streak bonus.
pub fn with_loot(db: &mut Db, guild: GuildId, item: ItemId) -> Result<Option<Name>> {
    optional(db, HAS_LOOT, &[("guild", &guild), ("item", &item)])
}

/// The external ids for an event, when the participants are not loaded. An available quest needs no query.
pub fn external_ids(db: &mut Db, guild: GuildId, quest: &Quest) -> Result<ExternalIds> {
    let Some(taker) = &quest.lifecycle.taken_by else { return Ok(ExternalIds::default()) };
    let ids = Vec::from_iter(quest.lifecycle.hunters.iter().map(|participant| participant.id));
    let hunters = hunter::find_all(db, guild, &quest.rules, &ids)?;
    let party: Option<Option<ExternalId>> = match taker.kind {
        TakerKind::Party => {
            parties::table.find((guild.0, taker.id)).select(parties::external_id).get_result(db).optional()?
        }
        _ => None,
    };
    Ok(ExternalIds::of(hunters.iter().map(|hunter| (hunter.id, &hunter.profile.external_id)), party.flatten()))
}

/// Updates the holder's name on the quests that they hold.
pub fn rename_holder(db: &mut Db, guild: GuildId, holder: &TakenBy) -> Result<()> {
    diesel::update(quests::table.filter(held_by(guild, holder.kind, holder.id)))
        .set((quests::taker_name.eq(holder.name.as_str()), quests::version.eq(quests::version + 1)))
        .execute(db)?;
    Ok(())
}
