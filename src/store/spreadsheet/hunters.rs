//! Hunters and their parties in bulk.

use std::collections::{HashMap, HashSet};

use diesel::{prelude::*, upsert::excluded};

use super::{BATCH, each, former_keys, new_rows};
use crate::{
    domain::{
        economy::money::Coppers,
        guild::{Role, rulebook::Rules},
        people::{hunter::Hunter, party::PartyInfo},
        quest::state::{TakenBy, TakerKind},
        types::{
            ids::{GuildId, PartyId, UserId},
            normalize::identity,
            text::{ExternalId, Metadata, Name, Username},
            value::Word,
        },
    },
    spreadsheet::{
        export::ExportedHunter,
        hunters::{HunterLine, Known, KnownParty, Mentions, Plan, RowHunter, RowParty},
    },
    store::{
        Db, Error, Result,
        db::{
            expression::plus_zero,
            statement::{Params, execute, rows},
        },
        guild,
        people::{
            hunter::{self, ProfileRow},
            party::PartyInfoRow,
        },
        quest,
        schema::{parties, quests, users},
    },
};

/// Leaves out metadata that the sheet cannot change, as it may be many times the size of all the rest.
pub fn load(db: &mut Db, guild: GuildId, rules: &Rules, mentions: &Mentions) -> Result<Known> {
    let former = former_keys::hunters(db, guild, &mentions.usernames)?;
    let named = Vec::from_iter(mentions.ids.iter().chain(former.values()).copied());
    type Party = (PartyId, Name, Option<ExternalId>, Option<String>, bool);
    let found: Vec<Party> = rows(
        db,
        include_str!("hunters/known_parties.sql"),
        &[
            ("guild", &guild),
            ("ids", &named),
            ("usernames", &mentions.usernames),
            ("party_names", &mentions.party_names),
            ("external_ids", &mentions.party_external_ids),
            ("with_metadata", &mentions.party_metadata),
        ],
    )?;
    let parties = Vec::from_iter(found.into_iter().map(|(id, name, external_id, metadata, holds_a_quest)| {
        KnownParty { id, info: PartyInfo { name, external_id, metadata: Metadata::stored(metadata) }, holds_a_quest }
    }));
    let ids: Vec<UserId> = rows(
        db,
        include_str!("hunters/known_hunters.sql"),
        &[
            ("guild", &guild),
            ("ids", &named),
            ("usernames", &mentions.usernames),
            ("external_ids", &mentions.external_ids),
            ("parties", &each(&parties, |party| party.id)),
            ("with_characters", &mentions.players),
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
    let master = Some(guild::master(db, guild)?.1);
    let present: HashSet<_> = hunters.iter().map(|hunter| hunter.id).collect();
    let (renamed, deleted): (HashMap<_, _>, HashMap<_, _>) =
        former.into_iter().partition(|(_, id)| present.contains(id));
    Ok(Known { hunters, parties, master, renamed, deleted: deleted.into_keys().collect() })
}

const SET_PLAYERS: &str = "
    UPDATE users SET player_id = change.player
    FROM unnest(:hunters, :players) AS change (hunter, player)
    WHERE guild_id = :guild AND id = change.hunter";

/// Returns the ids of the new hunters, in their order, whose purses the caller must open. The roster must have been
/// locked since before `load`.
pub fn save(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<Vec<UserId>> {
    touch_parties(db, guild, plan)?;
    change_parties(db, guild, plan)?;
    let writer = HunterWriter {
        guild,
        new_parties: new_rows::insert_parties(db, guild, &plan.new_parties)?,
        sets_metadata: plan.sets_metadata,
        sets_profile: plan.sets_profile,
    };
    let these =
        |ids: &[UserId]| users::table.filter(users::guild_id.eq(guild.0).and(users::id.eq_any(each(ids, |id| id.0))));
    // Uniqueness is checked row by row, so an external id is cleared before another hunter gets it.
    for ids in plan.giving_up_external_id.chunks(BATCH) {
        diesel::update(these(ids))
            .set((users::external_id.eq(None::<&str>), users::other_external_ids.eq(Vec::<&str>::new())))
            .execute(db)?;
    }
    change_usernames(db, guild, &plan.new_usernames)?;
    for lines in plan.changed.chunks(BATCH) {
        // A quest may have added renown since these were read. Only a row that sets renown may overwrite it.
        let (setting, keeping): (Vec<_>, Vec<_>) = lines.iter().partition(|line| line.sets_power_or_renown);
        writer.update(db, &setting, true, plan.sets_renown)?;
        writer.update(db, &keeping, false, false)?;
    }
    let new = new_rows::insert_hunters(db, guild, &plan.new, |line| writer.party_of(line))?;
    let id = |hunter: RowHunter| hunter.id(&new);
    let hunters = each(&plan.new_players, |it| id(it.0));
    let players = each(&plan.new_players, |it| id(it.1?));
    let params: Params = &[("guild", &guild), ("hunters", &hunters), ("players", &players)];
    execute(db, SET_PLAYERS, params)?;
    rename_holders(db, guild, plan)?;
    Ok(new)
}

pub fn analyze(db: &mut Db, plan: &Plan) -> Result<()> {
    super::analyze(db, &["users", "parties", "purses", "hunter_external_ids"], plan.new.len() + plan.changed.len())
}

const LOCK_PURSES: &str = "
    SELECT wanted.id, purse.balance
    FROM (SELECT id FROM unnest(:hunters) id ORDER BY id) wanted,
        LATERAL (SELECT balance FROM purses WHERE guild_id = :guild AND hunter_id = wanted.id FOR NO KEY UPDATE) purse";

/// Locks the purses, and returns what they hold.
pub fn lock_purses(db: &mut Db, guild: GuildId, hunters: &Vec<UserId>) -> Result<HashMap<UserId, Coppers>> {
    Ok(rows::<(UserId, Coppers)>(db, LOCK_PURSES, &[("guild", &guild), ("hunters", hunters)])?.into_iter().collect())
}

/// Adds the related data that their export rows show.
pub fn for_export(db: &mut Db, guild: GuildId, hunters: Vec<Hunter>) -> Result<Vec<ExportedHunter>> {
    type Found = (Option<Username>, Option<ExternalId>, Option<String>, Vec<Name>, Vec<i64>);
    let ids = each(&hunters, |hunter| hunter.id);
    let players = each(&hunters, |hunter| hunter.status.player);
    let parties = each(&hunters, |hunter| hunter.party.as_ref().map(|party| party.id));
    let params: Params = &[("guild", &guild), ("hunters", &ids), ("players", &players), ("parties", &parties)];
    let found: Vec<Found> = rows(db, include_str!("hunters/for_export.sql"), params)?;
    let for_export = |(hunter, (player, party_external_id, metadata, items, quantities)): (Hunter, Found)| {
        let bag = items.into_iter().zip(quantities).collect();
        ExportedHunter { hunter, player, bag, party_external_id, party_metadata: Metadata::stored(metadata) }
    };
    Ok(hunters.into_iter().zip(found).map(for_export).collect())
}

const SET_USERNAME_KEYS: &str = "
    UPDATE users SET username_key = change.key
    FROM unnest(:hunters, :keys) AS change (hunter, key)
    WHERE guild_id = :guild AND id = change.hunter";

/// Sets temporary keys first, so that two hunters may swap usernames. No real key starts with a space.
fn change_usernames(db: &mut Db, guild: GuildId, changes: &[(UserId, Username)]) -> Result<()> {
    former_keys::remember_usernames(db, guild, &each(changes, |(id, username)| (*id, Some(username.as_str()))))?;
    let ids = each(changes, |(id, _)| *id);
    for keys in [each(&ids, |id| format!(" {id}")), each(changes, |(_, username)| identity(username.as_str()))] {
        execute(db, SET_USERNAME_KEYS, &[("guild", &guild), ("hunters", &ids), ("keys", &keys)])?;
    }
    Ok(())
}

fn change_parties(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    use crate::store::schema::parties::dsl::*;
    let changed = guild_id.eq(guild.0).and(id.eq_any(each(&plan.changed_parties, |(party, _)| party.0)));
    diesel::update(parties.filter(changed)).set(external_id.eq(None::<&str>)).execute(db)?;
    for changes in plan.changed_parties.chunks(BATCH) {
        diesel::insert_into(parties)
            .values(each(changes, |(party, info)| (guild_id.eq(guild.0), id.eq(party.0), PartyInfoRow::from(info))))
            .on_conflict((guild_id, id))
            .do_update()
            .set((
                external_id.eq(excluded(external_id)),
                plan.sets_party_metadata.then(|| metadata.eq(excluded(metadata))),
            ))
            .execute(db)?;
    }
    Ok(())
}

/// Increments the parties' versions, so a concurrent take retries. A take that committed first makes the plan stale.
fn touch_parties(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    let affected = parties::guild_id.eq(guild.0).and(parties::id.eq_any(each(&plan.affected_parties, |id| id.0)));
    diesel::update(parties::table.filter(affected)).set(parties::version.eq(parties::version + 1)).execute(db)?;
    let regrouped = quests::party_id.eq_any(each(&plan.regrouped_parties, |id| id.0));
    let held = quests::table.filter(plus_zero(quests::guild_id).eq(guild.0)).filter(regrouped);
    if held.count().get_result::<i64>(db)? > 0 { Err(Error::Stale) } else { Ok(()) }
}

fn rename_holders(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    let renamed = quests::hunter_id.eq_any(each(&plan.renamed, |id| id.0));
    let held = quests::table.filter(plus_zero(quests::guild_id).eq(guild.0)).filter(renamed);
    let names: HashMap<_, _> = plan.changed.iter().map(|line| (line.hunter.known(), &line.profile.name)).collect();
    for holder in held.select(quests::hunter_id).load::<Option<UserId>>(db)? {
        if let Some((id, &name)) = holder.zip(names.get(&holder)) {
            quest::rename_holder(db, guild, &TakenBy { kind: TakerKind::Hunter, id: id.0, name: name.clone() })?;
        }
    }
    Ok(())
}

struct HunterWriter {
    guild: GuildId,
    new_parties: Vec<PartyId>,
    sets_metadata: bool,
    sets_profile: bool,
}

#[derive(Insertable)]
#[diesel(table_name = users)]
struct LineRow<'a> {
    guild_id: i64,
    id: Option<i64>,
    role: &'a str,
    retired: bool,
    #[diesel(treat_none_as_default_value = false)]
    party_id: Option<i64>,
    #[diesel(embed)]
    profile: ProfileRow<'a>,
}

impl HunterWriter {
    fn party_of(&self, line: &HunterLine) -> Option<PartyId> {
        match line.party? {
            RowParty::Known(id) => Some(id),
            RowParty::New(index) => self.new_parties.get(index).copied(),
        }
    }

    fn rows<'a>(&self, lines: &[&'a HunterLine]) -> Vec<LineRow<'a>> {
        let row = |line: &&'a HunterLine| LineRow {
            guild_id: self.guild.0,
            id: line.hunter.known().map(|id| id.0),
            role: Role::Hunter.as_str(),
            retired: line.retired,
            party_id: self.party_of(line).map(|id| id.0),
            profile: (&line.profile).into(),
        };
        lines.iter().map(row).collect()
    }

    fn update(&self, db: &mut Db, lines: &[&HunterLine], sets_power: bool, sets_renown: bool) -> Result<()> {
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
                (username.eq(excluded(username)), search_key.eq(excluded(search_key))),
                retired.eq(excluded(retired)),
                name.eq(excluded(name)),
                name_key.eq(excluded(name_key)),
                sets_power.then(|| (power.eq(excluded(power)), rank.eq(excluded(rank)))),
                sets_renown.then(|| renown.eq(excluded(renown))),
                gender.eq(excluded(gender)),
                age.eq(excluded(age)),
                (external_id.eq(excluded(external_id)), other_external_ids.eq(excluded(other_external_ids))),
                party_id.eq(excluded(party_id)),
                self.sets_metadata.then(|| metadata.eq(excluded(metadata))),
                self.sets_profile.then(|| profile.eq(excluded(profile))),
            ))
            .execute(db)?;
        Ok(())
    }
}
