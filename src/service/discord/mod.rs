//! Connecting a guild's Discord bot, and its settings. The calls to Discord are made in `discord/`, between these.

pub mod account;
pub mod member;
mod notices;
pub mod work;

use super::{
    Db, Result,
    auth::access::{Caller, GuildMasterInPerson},
    write::{commit_changes, emit, in_transaction},
};
use crate::{
    domain::{
        auth::quota::{Quota, QuotaUse},
        change_set::ChangeSet,
        discord::{Application, Bot, BotChanges, BotSettings, BotToken, Progress, not_connected},
        error::Code,
        event::{Event, GuildEvent},
        guild::rulebook::Rules,
        types::{ids::GuildId, text::Slug},
    },
    store,
};

/// What decides which commands a guild has use for.
#[derive(Debug, Clone)]
pub struct Features {
    pub rules: Rules,
    pub has_items: bool,
    pub has_sessions: bool,
    pub has_characters: bool,
}

pub fn features(db: &mut Db, guild: GuildId) -> Result<Features> {
    let (has_items, has_sessions, has_characters) = store::discord::things_in_use(db, guild)?;
    Ok(Features { rules: store::guild::rulebook::current(db, guild)?, has_items, has_sessions, has_characters })
}

pub fn get(db: &mut Db, master: &GuildMasterInPerson) -> Result<(Slug, Option<Bot>)> {
    Ok((store::guild::get(db, master.guild)?.slug, store::discord::find(db, master.guild)?))
}

/// Counts a request that is about to call Discord, which bans an address for too many refused calls.
pub fn count_call(db: &mut Db, master: &GuildMasterInPerson) -> Result<()> {
    let changes =
        ChangeSet { quota: Some(QuotaUse { quota: Quota::DiscordCalls, subject: 0 }), ..ChangeSet::default() };
    in_transaction(db, master, |db| commit_changes(db, master, &changes).map(drop))
}

/// The event also wakes every server.
fn announce(db: &mut Db, caller: &Caller) -> Result<()> {
    let guild_name = store::guild::get(db, caller.guild)?.name.into();
    emit(db, caller, Event::GuildUpdated(GuildEvent { guild_id: caller.guild.0, guild_name }))
}

/// Stores the token of a new bot, or a new token of the same one, which keeps its settings.
pub fn connect(db: &mut Db, master: &GuildMasterInPerson, application: &Application, token: &BotToken) -> Result<()> {
    let guild = master.guild;
    let now = super::event::now(db)?;
    in_transaction(db, master, |db| {
        if store::discord::is_used_elsewhere(db, guild, application.id)? {
            let detail =
                "Another guild uses this bot. A bot serves one guild, so create another application in Discord.";
            return Err(Code::DiscordInUse.because(detail).into());
        }
        let (settings, mut progress) = match store::discord::lock(db, guild)? {
            Some((old, _)) if old.application.id != application.id => {
                let detail = "This is the token of another bot. Disconnect the one that the guild has first.";
                return Err(Code::DiscordInUse.because(detail).into());
            }
            Some((Bot { token: Some(_), settings, progress, .. }, _)) => (settings, progress),
            // What happened while there was no token is old news.
            old => {
                if old.is_none() {
                    account::unlink_officers_linked_by_another(db, master)?;
                }
                let settings = old.map(|(old, _)| old.settings).unwrap_or_default();
                (settings, Progress { read_through: now, ..Progress::default() })
            }
        };
        progress.resume();
        let bot = Bot { guild, application: application.clone(), token: Some(token.clone()), settings, progress };
        store::discord::save(db, &bot)?;
        announce(db, master)
    })
}

/// `checked` are the settings as they were checked against Discord.
pub fn update(db: &mut Db, master: &GuildMasterInPerson, changes: &BotChanges, checked: &BotSettings) -> Result<()> {
    in_transaction(db, master, |db| {
        let (mut bot, _) = store::discord::lock(db, master.guild)?.ok_or_else(not_connected)?;
        bot.settings = bot.settings.changed(changes);
        if bot.settings.server != checked.server {
            return Err(super::Error::Busy);
        }
        if bot.token.is_some() {
            bot.progress.resume();
        }
        store::discord::save(db, &bot)?;
        announce(db, master)
    })
}

/// Changes what is known of the bot, unless its token is no longer the one that Discord answered about.
pub fn note(db: &mut Db, master: &GuildMasterInPerson, token: &BotToken, change: impl Fn(&mut Bot)) -> Result<()> {
    in_transaction(db, master, |db| {
        let same = store::discord::lock(db, master.guild)?.filter(|(bot, _)| bot.token.as_ref() == Some(token));
        let Some((mut bot, _)) = same else { return Ok(()) };
        change(&mut bot);
        Ok(store::discord::save(db, &bot)?)
    })
}

/// Members keep their external ids, and so are members again with the next bot.
pub fn disconnect(db: &mut Db, master: &GuildMasterInPerson) -> Result<()> {
    in_transaction(db, master, |db| match store::discord::delete(db, master.guild)? {
        true => announce(db, master),
        false => Ok(()),
    })
}
