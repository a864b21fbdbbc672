//! Hunters, their parties and their opening balances in bulk.

use super::{BATCH, each};
use crate::{
    rules::{
        hunter::Hunter,
        ids::{GuildId, PartyId, UserId},
        ledger::{HunterSide, Movement},
        text::{Metadata, Name, fold_case},
    },
    sheet::roster::{Known, KnownParty, Line, Mentions, PartyRef, Plan},
    store::{
        Db, Error, Result, hunter,
        statement::{execute, one, optional, rows},
    },
};

const OPENING_MEMO: &str = "Opening balance";

/// Leaves out metadata that the sheet cannot change, as it may be many times the size of all the rest.
pub fn load(db: &mut Db, guild: GuildId, mentions: &Mentions) -> Result<Known> {
    let sql = "SELECT p.id, p.name, EXISTS (SELECT FROM quests WHERE party_id = p.id OFFSET 0) FROM (
            SELECT (SELECT party_id FROM users WHERE username_key = wanted AND guild_id = $1) FROM unnest($2) wanted
            UNION SELECT (SELECT id FROM parties WHERE name_key = wanted AND guild_id = $1) FROM unnest($3) wanted
        ) found(id), LATERAL (SELECT id, name FROM parties WHERE guild_id = $1 AND id = found.id OFFSET 0) p";
    let found: Vec<(PartyId, Name, bool)> = rows(db, sql, &[&guild, &mentions.usernames, &mentions.party_names])?;
    let parties: Vec<_> =
        found.into_iter().map(|(id, name, holds_a_quest)| KnownParty { id, name, holds_a_quest }).collect();

    let sql = "SELECT id FROM (
            SELECT (SELECT id FROM users WHERE username_key = wanted AND guild_id = $1) FROM unnest($2) wanted
            UNION SELECT (SELECT id FROM users WHERE external_id = wanted AND guild_id = $1) FROM unnest($3) wanted
            UNION SELECT m.id FROM unnest($4) wanted, LATERAL (SELECT id FROM users WHERE party_id = wanted OFFSET 0) m
            OFFSET 0
        ) found(id) WHERE id IS NOT NULL ORDER BY id";
    let party_ids = each(&parties, |party| party.id);
    let ids: Vec<UserId> = rows(db, sql, &[&guild, &mentions.usernames, &mentions.external_ids, &party_ids])?;
    let mut hunters: Vec<Hunter> = Vec::with_capacity(ids.len());
    for batch in ids.chunks(BATCH) {
        let mut found = hunter::find_all(db, guild, batch)?;
        if !mentions.metadata {
            found.iter_mut().for_each(|hunter| hunter.profile.metadata = Metadata::default());
        }
        hunters.append(&mut found);
    }

    let master = optional(db, "SELECT username FROM users WHERE guild_id = $1 AND role = 'guild_master'", &[&guild])?;
    Ok(Known { hunters, parties, master })
}

/// The roster must have been locked since before `load`.
pub fn save(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    touch_parties(db, guild, plan)?;
    let sql = "INSERT INTO parties (guild_id, name, name_key) SELECT $1, * FROM unnest($2, $3) RETURNING id";
    let keys = each(&plan.new_parties, |name| fold_case(name.as_str()));
    let mut new_parties: Vec<PartyId> = rows(db, sql, &[&guild, &plan.new_parties, &keys])?;
    new_parties.sort_unstable();
    let writer = Writer { guild, new_parties, sets_metadata: plan.sets_metadata };

    let sql = "UPDATE users SET party_id = NULL WHERE guild_id = $1 AND id = ANY($2)";
    execute(db, sql, &[&guild, &plan.left_out])?;
    // Uniqueness is checked row by row, so an external id must be let go before another hunter takes it.
    let sql = "UPDATE users SET external_id = NULL WHERE guild_id = $1 AND id = ANY($2)";
    execute(db, sql, &[&guild, &plan.giving_up_external_id])?;
    plan.changed.chunks(BATCH).try_for_each(|lines| writer.update(db, lines))?;
    plan.new.chunks(BATCH).try_for_each(|lines| writer.insert(db, lines))?;

    let sql = "UPDATE quests q SET version = version + 1,
            taker_name = (SELECT name FROM users WHERE guild_id = $1 AND id = q.hunter_id)
        WHERE hunter_id = ANY($2) AND guild_id + 0 = $1";
    execute(db, sql, &[&guild, &plan.renamed])?;
    super::analyze(db, "users, parties, purses, ledger", plan.new.len() + plan.changed.len())
}

/// Voids any take that has judged these parties as they were. One that came first makes the plan stale.
fn touch_parties(db: &mut Db, guild: GuildId, plan: &Plan) -> Result<()> {
    let sql = "UPDATE parties SET version = version + 1 WHERE guild_id = $1 AND id = ANY($2)";
    execute(db, sql, &[&guild, &plan.affected_parties])?;
    let sql = "SELECT EXISTS (SELECT FROM quests WHERE party_id = ANY($2) AND guild_id + 0 = $1)";
    if one(db, sql, &[&guild, &plan.regrouped_parties])? { Err(Error::Stale) } else { Ok(()) }
}

struct Writer {
    guild: GuildId,
    new_parties: Vec<PartyId>,
    sets_metadata: bool,
}

macro_rules! insert_users {
    ($id_column:literal, $id_values:literal, $rest:literal) => {
        concat!(
            "INSERT INTO users AS u (guild_id, role, ",
            $id_column,
            "username, username_key, name, name_key, power, rank, gender, age, external_id, metadata, party_id)
            SELECT $1, 'hunter', * FROM unnest(",
            $id_values,
            "$3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ",
            $rest,
            " RETURNING id"
        )
    };
}

impl Writer {
    fn update(&self, db: &mut Db, lines: &[Line]) -> Result<()> {
        let sql = insert_users!(
            "id, ",
            "$2, ",
            "ON CONFLICT (guild_id, id) DO UPDATE SET version = u.version + 1, name = excluded.name,
                name_key = excluded.name_key, power = excluded.power, rank = excluded.rank, gender = excluded.gender,
                age = excluded.age, external_id = excluded.external_id, party_id = excluded.party_id,
                metadata = CASE WHEN $14 THEN excluded.metadata ELSE u.metadata END"
        );
        self.write(db, sql, lines).map(drop)
    }

    fn insert(&self, db: &mut Db, lines: &[Line]) -> Result<()> {
        let mut ids = self.write(db, insert_users!("", "", ""), lines)?;
        // Ids are drawn in the order of the rows.
        ids.sort_unstable();
        let sql = "INSERT INTO purses (guild_id, hunter_id, balance) SELECT $1, id, coalesce(balance, 0)
            FROM unnest($2, $3) opened(id, balance)";
        execute(db, sql, &[&self.guild, &ids, &each(lines, |line| line.opening_balance.map(|money| money.amount()))])?;

        let opening = |(line, &id): (&Line, &UserId)| {
            let money = line.opening_balance?;
            let hunter = HunterSide { id, name: line.profile.name.clone(), balance_after: money.amount() };
            Some(money.movement(Some(hunter), OPENING_MEMO))
        };
        record(db, self.guild, &lines.iter().zip(&ids).filter_map(opening).collect::<Vec<_>>())
    }

    fn write(&self, db: &mut Db, sql: &'static str, lines: &[Line]) -> Result<Vec<UserId>> {
        let party_id = |party| match party {
            PartyRef::Known(id) => Some(id),
            PartyRef::New(index) => self.new_parties.get(index).copied(),
        };
        let profiles = each(lines, |line| &line.profile);
        rows(
            db,
            sql,
            &[
                &self.guild,
                &each(lines, |line| line.id),
                &each(&profiles, |profile| &profile.username),
                &each(&profiles, |profile| fold_case(profile.username.as_str())),
                &each(&profiles, |profile| &profile.name),
                &each(&profiles, |profile| fold_case(profile.name.as_str())),
                &each(&profiles, |profile| profile.power.points()),
                &each(&profiles, |profile| profile.power.rank()),
                &each(&profiles, |profile| profile.gender.as_ref()),
                &each(&profiles, |profile| profile.age),
                &each(&profiles, |profile| profile.external_id.as_ref()),
                &each(&profiles, |profile| profile.metadata.as_json()),
                &each(lines, |line| line.party.and_then(party_id)),
                &self.sets_metadata,
            ],
        )
    }
}

fn record(db: &mut Db, guild: GuildId, movements: &[Movement]) -> Result<()> {
    let sql =
        "INSERT INTO ledger (guild_id, kind, source, target, amount, memo, hunter_id, hunter_name, hunter_balance)
        SELECT $1, * FROM unnest($2, $3, $4, $5, $6, $7, $8, $9)";
    let hunters = each(movements, |movement| movement.hunter.as_ref());
    execute(
        db,
        sql,
        &[
            &guild,
            &each(movements, |movement| movement.kind),
            &each(movements, |movement| movement.from),
            &each(movements, |movement| movement.to),
            &each(movements, |movement| movement.amount),
            &each(movements, |movement| movement.memo.as_deref()),
            &each(&hunters, |hunter| hunter.map(|side| side.id)),
            &each(&hunters, |hunter| hunter.map(|side| &side.name)),
            &each(&hunters, |hunter| hunter.map(|side| side.balance_after)),
        ],
    )
    .map(drop)
}
