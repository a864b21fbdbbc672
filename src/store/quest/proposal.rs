//! Proposals, and the interest in them. Every write holds the roster's lock, so none locks a row.

use chrono::{DateTime, Utc};

use crate::{
    domain::{
        quest::{
            options::StartTime,
            proposal::{NewProposal, Proposal, ProposalState},
            state::Participant,
        },
        types::{
            ids::{GuildId, ProposalId, QuestId, UserId},
            text::{LongText, Name},
        },
    },
    store::{
        Db, Result,
        db::{
            page::{Key, Page, Window},
            statement::{Params, execute, one, optional, rows},
        },
    },
};

type Row = (
    (ProposalId, Name, Option<LongText>, Option<DateTime<Utc>>, DateTime<Utc>),
    (ProposalState, Option<LongText>, Option<QuestId>),
    (UserId, Name),
    (Vec<UserId>, Vec<Name>),
);

/// A suspended player's proposals are hidden until they return.
macro_rules! select {
    ($rest:literal) => {
        concat!(
            "SELECT id, title, description, starts_at, created_at, state, note, quest_id, proposer_id, proposer.name,
                coalesce(interested.ids, '{}'), coalesce(interested.names, '{}')
            FROM proposals,
                LATERAL (
                    SELECT name FROM users WHERE guild_id = :guild AND id = proposer_id AND NOT suspended OFFSET 0
                ) proposer,
                LATERAL (
                    SELECT array_agg(hunter_id ORDER BY created_at, hunter_id), array_agg(name ORDER BY created_at, hunter_id)
                    FROM interests, LATERAL (
                        SELECT name FROM users
                        WHERE guild_id = :guild AND id = hunter_id AND NOT (retired OR suspended) OFFSET 0
                    ) hunter
                    WHERE guild_id = :guild AND proposal_id = proposals.id
                ) interested (ids, names)
            WHERE guild_id = :guild AND ",
            $rest
        )
    };
}

fn into_proposal((asked, (state, note, quest), proposer, (ids, names)): Row) -> Proposal {
    let (id, title, description, starts_at, created_at) = asked;
    let participant = |(id, name)| Participant { id, name };
    let interested = ids.into_iter().zip(names).map(participant).collect();
    let proposer = participant(proposer);
    Proposal { id, proposer, title, description, starts_at, created_at, state, note, quest, interested }
}

pub fn find(db: &mut Db, guild: GuildId, id: ProposalId) -> Result<Option<Proposal>> {
    let found: Option<Row> = optional(db, select!("id = :id"), &[("guild", &guild), ("id", &id)])?;
    Ok(found.map(into_proposal))
}

/// Newest first.
pub fn list(db: &mut Db, guild: GuildId, state: ProposalState, window: Window) -> Result<Page<Proposal>> {
    let found: Vec<Row> = rows(
        db,
        select!("state = :state AND id + 0 < :before ORDER BY id + 0 DESC LIMIT :rows"),
        &[("guild", &guild), ("state", &state), ("before", &window.before_id()), ("rows", &window.rows())],
    )?;
    Ok(window.page(found.into_iter().map(into_proposal).collect(), |proposal| Key::id(proposal.id.0)))
}

pub fn insert(db: &mut Db, guild: GuildId, proposer: UserId, new: &NewProposal) -> Result<ProposalId> {
    let sql = "INSERT INTO proposals (guild_id, proposer_id, title, description, starts_at)
        VALUES (:guild, :proposer, :title, :description, :start) RETURNING id";
    let params: Params = &[
        ("guild", &guild),
        ("proposer", &proposer),
        ("title", &new.title),
        ("description", &new.description),
        ("start", &new.starts_at.map(StartTime::get)),
    ];
    one(db, sql, params)
}

pub fn close(db: &mut Db, guild: GuildId, Proposal { id, state, note, quest, .. }: &Proposal) -> Result<()> {
    let sql =
        "UPDATE proposals SET state = :state, note = :note, quest_id = :quest WHERE guild_id = :guild AND id = :id";
    execute(db, sql, &[("guild", &guild), ("id", id), ("state", state), ("note", note), ("quest", quest)])
}

pub fn delete(db: &mut Db, guild: GuildId, id: ProposalId) -> Result<()> {
    execute(db, "DELETE FROM proposals WHERE guild_id = :guild AND id = :id", &[("guild", &guild), ("id", &id)])
}

/// The player's own hunter and their characters.
pub fn hunters_of(db: &mut Db, guild: GuildId, player: UserId) -> Result<Vec<UserId>> {
    let sql = "SELECT :player UNION ALL SELECT id FROM users WHERE guild_id = :guild AND player_id = :player";
    rows(db, sql, &[("guild", &guild), ("player", &player)])
}

pub fn count_open(db: &mut Db, guild: GuildId, proposers: &Vec<UserId>) -> Result<i64> {
    let sql = "SELECT count(*) FILTER (WHERE state = :open) FROM proposals
        WHERE guild_id + 0 = :guild AND proposer_id = ANY (:proposers)";
    one(db, sql, &[("guild", &guild), ("proposers", proposers), ("open", &ProposalState::Open)])
}

pub fn add_interest(db: &mut Db, guild: GuildId, id: ProposalId, hunter: UserId) -> Result<()> {
    let sql = "INSERT INTO interests (guild_id, proposal_id, hunter_id) VALUES (:guild, :id, :hunter)";
    execute(db, sql, &[("guild", &guild), ("id", &id), ("hunter", &hunter)])
}

pub fn remove_interest(db: &mut Db, guild: GuildId, id: ProposalId, hunters: &Vec<UserId>) -> Result<()> {
    let sql = "DELETE FROM interests WHERE guild_id = :guild AND proposal_id = :id AND hunter_id = ANY (:hunters)";
    execute(db, sql, &[("guild", &guild), ("id", &id), ("hunters", hunters)])
}
