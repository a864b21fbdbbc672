//! The database's side of a bot's work in the background: lease one job, and record how it went. No connection is held
//! in between. If a server dies there, its lease runs out and another does the job, which is safe to repeat.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

pub use super::notices::Notice;
use super::{
    Features, features,
    notices::{self, MENTIONED, Next},
};
pub use crate::store::discord::{BotSummary, message::SessionMessage, role::RoleChange};
use crate::{
    domain::{
        discord::{Bot, Failure},
        guild::rulebook::Rules,
        people::hunter::Hunter,
        quest::{Quest, state::QuestState},
        types::{
            ids::{GuildId, QuestId, Snowflake},
            text::Slug,
        },
    },
    service::{Db, Result, write::write},
    store::{
        self,
        discord::{message::Reach, notice, role},
    },
};

/// Longer than the three calls that a job may make.
const LEASE: TimeDelta = TimeDelta::seconds(20);

const UNKNOWN_MEMBER: i64 = 10007;
const UNKNOWN_USER: i64 = 10013;
const CLOSED_TO_DIRECT_MESSAGES: [i64; 2] = [50007, 50278];

pub struct Session {
    pub quest: Quest,
    /// The seated, or the company once it has begun.
    pub going: Vec<Hunter>,
    pub waiting: Vec<Hunter>,
}

pub struct MessageJob {
    pub message: SessionMessage,
    /// Whether an earlier try may have posted it.
    pub was_tried: bool,
    /// `None` if it has been deleted.
    pub session: Option<Session>,
}

impl MessageJob {
    pub fn is_over(&self) -> bool {
        self.session.as_ref().is_none_or(|session| session.quest.lifecycle.state.is_final())
    }
}

pub enum Job {
    Commands(Features),
    Message(Box<MessageJob>),
    Notice(Box<Notice>),
    Role(RoleChange),
}

pub struct LeasedJob {
    pub bot: Bot,
    pub slug: Slug,
    pub rules: Rules,
    pub job: Job,
    pub now: DateTime<Utc>,
}

pub enum Outcome {
    Done,
    /// The commands with this hash are registered.
    Registered(String),
    /// The session's message is up to date, and has this hash.
    Shown(Snowflake, String),
    /// An earlier try had posted it.
    Found(Snowflake),
    /// It does not exist, or no longer.
    Gone,
}

pub fn summaries(db: &mut Db) -> Result<Vec<BotSummary>> {
    Ok(store::discord::summaries(db)?)
}

/// `None` if there is nothing for this server to do at once.
pub fn claim(db: &mut Db, guild: GuildId) -> Result<Option<LeasedJob>> {
    write(db, |db| {
        let due = store::discord::lock(db, guild)?.filter(|(bot, now)| bot.is_due(*now));
        let Some((mut bot, now)) = due else { return Ok(None) };
        let rules = store::guild::rulebook::current(db, guild)?;
        read_events(db, &mut bot)?;
        bot.progress.has_work = true;
        let job = next_job(db, &mut bot, &rules, now)?;
        bot.progress.leased_until = job.as_ref().map(|_| now + LEASE);
        store::discord::save(db, &bot)?;
        let Some(job) = job else { return Ok(None) };
        Ok(Some(LeasedJob { slug: store::guild::get(db, guild)?.slug, bot, rules, job, now }))
    })
}

/// Marks what new events may have put out of date. A job then compares, so a needless mark costs no call to Discord.
fn read_events(db: &mut Db, bot: &mut Bot) -> Result<()> {
    let Some(new) = store::discord::read_events(db, bot, MENTIONED.to_vec())? else { return Ok(()) };
    let has = |starts: &[&str]| new.types.iter().any(|name| starts.iter().any(|start| name.starts_with(start)));
    let is_sweeping = has(&["guild.", "rulebook.", "import."]);
    bot.progress.read_through = new.last_position;
    bot.progress.commands_stale |= is_sweeping || has(&["item.", "hunter.", "quest.created", "quest.updated"]);
    bot.progress.roles_stale |= is_sweeping || has(&["hunter.", "award.", "quest.amended"]);
    if bot.settings.channel.is_none() {
        return Ok(());
    }
    if is_sweeping || has(&["quest.created", "quest.updated", "quest.abandoned", "quest.opened"]) {
        store::discord::message::add_upcoming(db, bot.guild)?;
    }
    let reach = if has(&["hunter.erased"]) {
        Reach::All
    } else if is_sweeping || has(&["hunter.", "item.", "award.corrected", "quest.amended"]) {
        Reach::NotOver
    } else {
        Reach::Named
    };
    Ok(store::discord::message::mark_stale(db, bot.guild, &new.quests, reach)?)
}

/// Without a job, `has_work` says whether to ask again.
fn next_job(db: &mut Db, bot: &mut Bot, rules: &Rules, now: DateTime<Utc>) -> Result<Option<Job>> {
    let guild = bot.guild;
    let notice = match notices::next(db, bot)? {
        Next::Send(mention) if mention.channel.is_some() => return Ok(Some(Job::Notice(mention))),
        other => other,
    };
    if bot.progress.commands_stale && bot.progress.commands_problem.is_none() {
        return Ok(Some(Job::Commands(features(db, guild)?)));
    }
    if let Some(channel) = bot.open_channel()
        && let Some(message) = store::discord::message::next_stale(db, guild)?
    {
        return message_job(db, guild, rules, message, (channel, now));
    }
    match notice {
        Next::Send(direct) => return Ok(Some(Job::Notice(direct))),
        Next::Dropped => return Ok(None),
        Next::Nothing => {}
    }
    if bot.progress.roles_stale && bot.progress.roles_problem.is_none() {
        if let Some(change) = role::next_change(db, bot)? {
            return Ok(Some(Job::Role(change)));
        }
        bot.progress.roles_stale = false;
    }
    bot.progress.has_work = false;
    Ok(None)
}

fn message_job(
    db: &mut Db,
    guild: GuildId,
    rules: &Rules,
    mut message: SessionMessage,
    posting: (Snowflake, DateTime<Utc>),
) -> Result<Option<Job>> {
    let was_tried = message.posted.is_some();
    message.posted.get_or_insert(posting);
    let job = MessageJob { was_tried, session: session(db, guild, rules, message.quest)?, message };
    if !was_tried && job.is_over() {
        store::discord::message::delete(db, guild, job.message.quest)?;
        return Ok(None);
    }
    if !was_tried {
        store::discord::message::save(db, guild, &job.message, true, false)?;
    }
    Ok(Some(Job::Message(Box::new(job))))
}

/// Names are looked up, so that an erased hunter's leaves the message.
fn session(db: &mut Db, guild: GuildId, rules: &Rules, id: QuestId) -> Result<Option<Session>> {
    let Some(quest) = store::quest::find(db, guild, rules, id)?.filter(Quest::has_seats) else { return Ok(None) };
    if quest.lifecycle.state != QuestState::Available {
        let company = Vec::from_iter(quest.lifecycle.hunters.iter().map(|hunter| hunter.id));
        let going = store::people::hunter::find_all(db, guild, rules, &company)?;
        return Ok(Some(Session { quest, going, waiting: Vec::new() }));
    }
    let mut sign_ups = store::quest::sign_up::of(db, guild, quest)?;
    let seated = sign_ups.seated().count();
    let waiting = sign_ups.hunters.split_off(seated);
    Ok(Some(Session { quest: sign_ups.quest, going: sign_ups.hunters, waiting }))
}

/// Ends the lease, unless another server has it by now.
pub fn record(db: &mut Db, leased: &LeasedJob, result: &std::result::Result<Outcome, Failure>) -> Result<()> {
    write(db, |db| {
        let locked = store::discord::lock(db, leased.bot.guild)?;
        let still_ours = locked.filter(|(bot, _)| bot.progress.leased_until == leased.bot.progress.leased_until);
        let Some((mut bot, now)) = still_ours else { return Ok(()) };
        bot.progress.leased_until = None;
        match result {
            Ok(outcome) => {
                bot.progress.note_answer(Duration::ZERO, now);
                record_outcome(db, &mut bot, &leased.job, outcome)?;
            }
            // What Discord says of old settings, or of an old token, is no reason to pause the new ones.
            Err(_) if bot.token != leased.bot.token || bot.settings != leased.bot.settings => {}
            Err(Failure::TokenRefused) => {
                tracing::warn!(guild = bot.guild.0, "Discord refused a bot's token");
                bot.drop_token();
            }
            Err(Failure::RateLimited(wait)) => bot.progress.note_answer(*wait, now),
            Err(Failure::Unavailable(cause)) => bot.progress.back_off(cause, now),
            Err(Failure::Refused { status, code, message }) => {
                bot.progress.note_answer(Duration::ZERO, now);
                record_refusal(db, &mut bot, &leased.job, *status, *code, message)?;
            }
        }
        Ok(store::discord::save(db, &bot)?)
    })
}

fn record_outcome(db: &mut Db, bot: &mut Bot, job: &Job, outcome: &Outcome) -> Result<()> {
    let guild = bot.guild;
    match job {
        Job::Commands(_) => {
            bot.progress.commands_stale = false;
            if let Outcome::Registered(hash) = outcome {
                bot.progress.commands_hash = Some(hash.clone());
            }
        }
        Job::Message(job) => {
            let SessionMessage { quest, posted, .. } = job.message;
            let (posted, id, content_hash) = match outcome {
                Outcome::Shown(..) if job.session.is_none() => {
                    return Ok(store::discord::message::delete(db, guild, quest)?);
                }
                Outcome::Shown(id, hash) => (posted, Some(*id), Some(hash.clone())),
                Outcome::Found(id) => (posted, Some(*id), None),
                _ => (None, None, None),
            };
            let is_stale = content_hash.is_none();
            let message = SessionMessage { quest, posted, id, content_hash };
            store::discord::message::save(db, guild, &message, is_stale, job.is_over())?;
        }
        Job::Notice(sent) => notice::delete(db, guild, &sent.queued)?,
        Job::Role(change) => role::record(db, guild, *change, true)?,
    }
    Ok(())
}

/// Each case either ends the job or pauses its kind, so no refused call is repeated until someone resumes the work.
fn record_refusal(db: &mut Db, bot: &mut Bot, job: &Job, status: u16, code: i64, message: &str) -> Result<()> {
    let guild = bot.guild;
    tracing::warn!(guild = guild.0, status, code, "Discord refused a call");
    let said = |what: &str| Some(format!("Discord refused {what}: {message}. Press Check to try again."));
    let is_access = matches!(status, 403 | 404);
    match job {
        Job::Commands(_) => bot.progress.commands_problem = said("the bot's commands"),
        Job::Message(_) if is_access => bot.progress.channel_problem = said("a message in the channel"),
        Job::Message(job) => {
            bot.progress.problem = said("a session's message");
            store::discord::message::save(db, guild, &job.message, false, job.is_over())?;
        }
        Job::Notice(sent) if is_access && sent.channel.is_some() => {
            bot.progress.channel_problem = said("a message in the channel");
        }
        Job::Notice(sent) => {
            notice::delete(db, guild, &sent.queued)?;
            let is_closed = sent.channel.is_none() && (is_access || CLOSED_TO_DIRECT_MESSAGES.contains(&code));
            for notice in sent.queued.iter().filter(|_| is_closed) {
                store::discord::member::set_direct_messages(db, guild, notice.hunter, false)?;
            }
        }
        Job::Role(change) => {
            let is_mapped = bot.settings.rank_roles.0.values().any(|role| *role == change.role);
            if [UNKNOWN_MEMBER, UNKNOWN_USER].contains(&code) {
                role::record(db, guild, *change, false)?;
            } else if is_mapped {
                bot.progress.roles_problem = said("a rank's role");
            } else {
                // A role that is no longer a rank's, and is deleted or out of reach.
                role::forget(db, guild, change.role)?;
            }
        }
    }
    Ok(())
}
