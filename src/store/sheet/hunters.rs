//! Hunters and their parties in bulk.

use std::collections::HashMap;

use diesel::{prelude::*, upsert::excluded};

use super::{BATCH, each};
use crate::{
    rules::{
        fold::identity,
        guild::Role,
        hunter::Hunter,
        ids::{GuildId, PartyId, UserId},
        progress::{TakenBy, TakerKind},
        rulebook::Rules,
        text::{Metadata, Name},
        value::Word,
    },
    sheet::roster::{Known, KnownParty, Line, Mentions, PartyRef, Plan},
    store::{
        Db, Error, Result,
        expression::plus_zero,
        guild,
        hunter::{self, ProfileRow},
        ledger, quest,
        schema::{parties, quests, users},
        statement::rows,
    },
};

/// Leaves out metadata that the sheet cannot change, as it may be many times the size of all the rest.
pub fn load(db: &mut Db, guild: GuildId, rules: Rules, mentions: &Mentions) -> Result<Known> {
    let found: Vec<(PartyId, Name, bool)> = rows(
        db,
        include_str!("hunters/known_parties.sql"),
        &[("guild", &guild), ("usernames", &mentions.usernames), ("party_names", &mentions.party_names)],
    )?;
    let parties: Vec<_> =
        found.into_iter().map(|(id, name, holds_a_quest)| KnownParty { id, name, holds_a_quest }).collect();
    let ids: Vec<UserId> = rows(
        db,
        include_str!("hunters/known_hunters.sql"),
        &[
            ("guild", &guild),
            ("usernames", &mentions.usernames),
            ("external_ids", &mentions.external_ids),
            ("parties", &each(&parties, |party| party.id)),
        ],
    )?;
    let mut hunters: Vec<Hunter> = Vec::with_capacity(ids.len());
    for batch in ids.chunks(BATCH) {
        let mut found = hunter::find_all(db, guild, rules, batch)?;
        if !mentions.metadata {
            found.iter_mut().for_each(|hunter| hunter.profile.metadata = Metadata::default());
        }
        hunters.append(&mut found);
    }
    Ok(Known { hunters, parties, master: Some(guild::master(db, guild)?.1) })
}

/// Gives the ids of the new hunters, in their order. The roster must have been locked since before `load`.
pub fn save(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<Vec<UserId>> {
    touch_parties(db, guild, plan)?;
    let writer = Writer { guild, new_parties: found_parties(db, guild, plan)?, sets_metadata: plan.sets_metadata };
    let these =
        |ids: &[UserId]| users::table.filter(users::guild_id.eq(guild.0).and(users::id.eq_any(each(ids, |id| id.0))));
    for ids in plan.left_out.chunks(BATCH) {
        diesel::update(these(ids)).set(users::party_id.eq(None::<i64>)).execute(db)?;
    }
    // Uniqueness is checked row by row, so an external id must be let go before another hunter takes it.
    for ids in plan.giving_up_external_id.chunks(BATCH) {
        diesel::update(these(ids)).set(users::external_id.eq(None::<&str>)).execute(db)?;
    }
    for lines in plan.changed.chunks(BATCH) {
        // A quest may have brought renown since these were read, which only a row that sets it may undo.
        let (setting, keeping): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.sets_might);
        writer.update(db, &setting, true)?;
        writer.update(db, &keeping, false)?;
    }
    let mut new = Vec::new();
    for lines in plan.new.chunks(BATCH) {
        new.append(&mut writer.insert(db, lines)?);
    }
    rename_holders(db, guild, plan)?;
    super::analyze(db, "users, parties, purses", plan.new.len() + plan.changed.len())?;
    Ok(new)
}

/// Voids any take that has judged these parties as they were. One that came first makes the plan stale.
fn touch_parties(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    let affected = parties::guild_id.eq(guild.0).and(parties::id.eq_any(each(&plan.affected_parties, |id| id.0)));
    diesel::update(parties::table.filter(affected)).set(parties::version.eq(parties::version + 1)).execute(db)?;
    let regrouped = quests::party_id.eq_any(each(&plan.regrouped_parties, |id| id.0));
    let held = quests::table.filter(plus_zero(quests::guild_id).eq(guild.0)).filter(regrouped);
    if held.count().get_result::<i64>(db)? > 0 { Err(Error::Stale) } else { Ok(()) }
}

fn found_parties(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<Vec<PartyId>> {
    let mut ids: Vec<PartyId> = Vec::new();
    for names in plan.new_parties.chunks(BATCH) {
        let rows = each(names, |name| {
            (
                parties::guild_id.eq(guild.0),
                parties::name.eq(name.as_str()),
                parties::name_key.eq(identity(name.as_str())),
            )
        });
        ids.append(&mut diesel::insert_into(parties::table).values(rows).returning(parties::id).get_results(db)?);
    }
    ids.sort_unstable();
    Ok(ids)
}

fn rename_holders(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    let renamed = quests::hunter_id.eq_any(each(&plan.renamed, |id| id.0));
    let held = quests::table.filter(plus_zero(quests::guild_id).eq(guild.0)).filter(renamed);
    let names: HashMap<_, _> = plan.changed.iter().map(|line| (line.id, &line.profile.name)).collect();
    for holder in held.select(quests::hunter_id).load::<Option<UserId>>(db)? {
        if let Some((id, &name)) = holder.zip(names.get(&holder)) {
            quest::rename_holder(db, guild, &TakenBy { kind: TakerKind::Hunter, id: id.0, name: name.clone() })?;
        }
    }
    Ok(())
}

struct Writer {
    guild: GuildId,
    new_parties: Vec<PartyId>,
    sets_metadata: bool,
}

#[derive(Insertable)]
#[diesel(table_name = users)]
struct LineRow<'a> {
    guild_id: i64,
    /// `None` draws a new one.
    id: Option<i64>,
    role: &'a str,
    #[diesel(treat_none_as_default_value = false)]
    party_id: Option<i64>,
    #[diesel(embed)]
    profile: ProfileRow<'a>,
}

impl Writer {
    fn rows<'a>(&self, lines: &[&'a Line]) -> Vec<LineRow<'a>> {
        let party_id = |party| match party {
            PartyRef::Known(id) => Some(id),
            PartyRef::New(index) => self.new_parties.get(index).copied(),
        };
        let row = |line: &&'a Line| LineRow {
            guild_id: self.guild.0,
            id: line.id.map(|id| id.0),
            role: Role::Hunter.as_str(),
            party_id: line.party.and_then(party_id).map(|id| id.0),
            profile: (&line.profile).into(),
        };
        lines.iter().map(row).collect()
    }

    fn update(&self, db: &mut Db, lines: &[&Line], sets_might: bool) -> Result<()> {
        use crate::store::schema::users::dsl::*;
        if lines.is_empty() {
            return Ok(());
        }
        diesel::insert_into(users)
            .values(self.rows(lines))
            .on_conflict((guild_id, id))
            .do_update()
            .set((
                version.eq(version + 1),
                name.eq(excluded(name)),
                name_key.eq(excluded(name_key)),
                sets_might.then(|| (power.eq(excluded(power)), rank.eq(excluded(rank)), renown.eq(excluded(renown)))),
                gender.eq(excluded(gender)),
                age.eq(excluded(age)),
                external_id.eq(excluded(external_id)),
                party_id.eq(excluded(party_id)),
                self.sets_metadata.then(|| metadata.eq(excluded(metadata))),
            ))
            .execute(db)?;
        Ok(())
    }

    fn insert(&self, db: &mut Db, lines: &[Line]) -> Result<Vec<UserId>> {
        let mut ids = diesel::insert_into(users::table)
            .values(self.rows(&Vec::from_iter(lines)))
            .returning(users::id)
            .get_results(db)?;
        // Ids are drawn in the order of the rows.
        ids.sort_unstable();
        ledger::open_purses(db, self.guild, &ids)?;
        Ok(ids)
    }
}
