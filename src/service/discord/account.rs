//! Joining from Discord, signing in from it, and tying an existing account to it.

use super::member::{Member, Sender};
use crate::{
    domain::{
        discord::not_connected,
        error::{Code, FieldError, Refusal},
        event::Event,
        guild::Role,
        people::{
            hunter::{Hunter, HunterPower, Profile},
            invitation::check_name_is_free,
        },
        types::{
            ids::Snowflake,
            normalize::searchable,
            text::{ExternalId, Name, Username},
        },
    },
    service::{
        Db, Result, Window,
        auth::{
            access::{Caller, Credentials, SignedInUser, forbidden},
            secret::{self, DISCORD_PREFIX},
            sign_in::{self, Tokens},
        },
        context::AppContext,
        people::hunter::{self, HunterFilter},
        write::{emit, in_transaction, write},
    },
    store::{self, discord::code::StoredCode},
};

pub const CODE_MINUTES: i64 = 10;

fn already_a_member() -> Refusal {
    Code::ExternalIdTaken.because(
        "Your Discord account is in the guild already. Try /profile. If you joined by mistake, ask an officer to \
        delete that hunter, and then use /link.",
    )
}

fn unknown_code() -> Refusal {
    Code::LinkNotFound.because("This link is used, expired or meant for another guild. Ask for a new one in Discord.")
}

fn username_hash(code: &str, username: &str) -> String {
    hex::encode(secret::hash(&format!("{code}\n{}", username.trim().trim_start_matches('@').to_lowercase())))
}

impl Sender {
    /// Enrols a newcomer at the lowest power. `is_name_chosen` says that they know that they are a newcomer.
    pub fn join(&self, db: &mut Db, username: &Username, name: &Name, is_name_chosen: bool) -> Result<Hunter> {
        let guild = self.bot.guild;
        write(db, |db| {
            store::guild::rulebook::hold(db, guild)?;
            if self.has_hunter(db)? {
                return Err(already_a_member().into());
            }
            if !self.bot.settings.open_to_join {
                return Err(forbidden("This guild is by invitation. Ask an officer for one, and then use /link."));
            }
            let username = match store::auth::sign_in::account_named(db, guild, username.as_str())? {
                None => username.clone(),
                Some(_) if is_name_chosen => Username::stored(&format!("{username}-{}", self.account)),
                Some(_) => {
                    let detail = "The guild has an account with your username. If it is yours, use /link. \
                        If not, use /join with a name.";
                    return Err(Code::UsernameTaken.because(detail).into());
                }
            };
            check_name_is_free(name, &store::people::status::staff_names(db, guild)?)?;
            self.check_not_on_roster(db, name)?;
            let power = HunterPower::stored(self.rules.min_power(), &self.rules);
            let mut profile = Profile::new(username, name.clone(), Some(power), None, &self.rules)?;
            profile.external_id = Some(self.account.external_id());
            let hunter = hunter::enrol(db, guild, &profile, None)?;
            store::discord::code::delete(db, guild, self.account)?;
            let joiner = Credentials::on_behalf_of(guild, hunter.id, Role::Hunter).with_rules(&self.rules);
            emit(db, &joiner, Event::HunterCreated(hunter.hunter_ref().into()))?;
            Ok(hunter)
        })
    }

    /// A player who was imported or invited would otherwise get a second hunter, without their progress.
    fn check_not_on_roster(&self, db: &mut Db, name: &Name) -> Result<()> {
        let filter = HunterFilter { part_of_name: name.to_string(), ..HunterFilter::default() };
        let many = Window { limit: 1000, after: None };
        let found = store::people::hunter::list(db, self.bot.guild, &self.rules, &filter, many)?.items;
        let may_be_theirs = |Hunter { profile, status, .. }: &Hunter| {
            !(status.retired || status.suspended || status.pending)
                && profile.discord_account().is_none()
                && searchable(profile.name.as_str()) == searchable(name.as_str())
        };
        if found.iter().any(may_be_theirs) {
            let detail = format!(
                "{name} is in the guild already. If that is you, use /link. If not, use /join with another name."
            );
            return Err(Code::NameTaken.because(detail).into());
        }
        Ok(())
    }

    /// Any earlier code of theirs stops working.
    pub fn login_code(&self, db: &mut Db, member: &Member) -> Result<String> {
        let code = secret::generate(DISCORD_PREFIX);
        let hunter = Some(member.own.hunter());
        let stored = StoredCode { guild: self.bot.guild, account: self.account, hunter, username_hash: None };
        store::discord::code::replace(db, &stored, &secret::hash(&code), CODE_MINUTES)?;
        Ok(code)
    }

    pub fn link_code(&self, db: &mut Db, discord_username: &str) -> Result<String> {
        if self.has_hunter(db)? {
            return Err(already_a_member().into());
        }
        let code = secret::generate(DISCORD_PREFIX);
        let username_hash = Some(username_hash(&code, discord_username));
        let stored = StoredCode { guild: self.bot.guild, account: self.account, hunter: None, username_hash };
        store::discord::code::replace(db, &stored, &secret::hash(&code), CODE_MINUTES)?;
        Ok(code)
    }
}

pub fn log_in(db: &mut Db, context: &AppContext, code: &str) -> Result<Tokens> {
    write(db, |db| {
        let StoredCode { guild, account, hunter, .. } =
            store::discord::code::spend(db, &secret::hash(code.trim()))?.ok_or_else(unknown_code)?;
        let hunter = hunter.ok_or_else(unknown_code)?;
        let locked = store::auth::sign_in::lock_account(db, guild, hunter)?.ok_or_else(unknown_code)?;
        // The account may have been unlinked since.
        let member = store::people::status::find_by_first_external_id(db, guild, &account.external_id())?;
        member.filter(|(id, _)| *id == hunter).ok_or_else(unknown_code)?;
        sign_in::begin(db, context, &locked, None)
    })
}

/// Locks and reads the hunter of someone who is to change their own link.
fn lock_own(db: &mut Db, person: &SignedInUser) -> Result<Hunter> {
    let no_hunter = || forbidden("The Guild Master does not play. Sign in as a hunter.");
    let id = person.own_hunter().ok_or_else(no_hunter)?;
    hunter::lock(db, person, id)?;
    // A minted token has none of the hunter's permissions, but a linked Discord account would have them all.
    if !store::discord::member::is_own_sign_in(db, person.guild, person.credential)? {
        return Err(forbidden("Sign in with your password to do this."));
    }
    hunter::find(db, person, id)
}

fn set_external_id(db: &mut Db, caller: &Caller, mut hunter: Hunter, external_id: Option<ExternalId>) -> Result<()> {
    hunter.profile.external_id = external_id;
    store::people::hunter::update(db, caller.guild, hunter.id, &hunter.profile)?;
    emit(db, caller, Event::HunterUpdated(hunter.hunter_ref().into()))
}

/// For a new bot. A promotion does the same, but only while the guild has one.
pub(super) fn unlink_officers_linked_by_another(db: &mut Db, master: &Caller) -> Result<()> {
    for id in store::discord::member::officers_linked_by_another(db, master.guild)? {
        hunter::lock(db, master, id)?;
        let officer = hunter::find(db, master, id)?;
        if officer.profile.discord_account().is_some() {
            store::people::suspension::end_sign_ins(db, master.guild, id)?;
            store::discord::member::clear_source(db, master.guild, id)?;
            set_external_id(db, master, officer, None)?;
        }
    }
    Ok(())
}

/// The owner must know which Discord account asked, so a link that a stranger sends them ties nothing.
pub fn link(db: &mut Db, person: &SignedInUser, code: &str, discord_username: &str) -> Result<()> {
    let code = code.trim();
    in_transaction(db, person, |db| {
        let hunter = lock_own(db, person)?;
        let stored = store::discord::code::spend(db, &secret::hash(code))?;
        let stored = stored.filter(|stored| stored.guild == person.guild).ok_or_else(unknown_code)?;
        if stored.username_hash.ok_or_else(unknown_code)? != username_hash(code, discord_username) {
            let message = "is not that of the Discord account that asked for this link. \
                If someone sent you the link, do not use it";
            return Err(FieldError::new("discord_username", message).into());
        }
        if let Some(old) = &hunter.profile.external_id {
            let detail = match Snowflake::of_member(old) {
                Some(_) => "Your account is linked to a Discord account already. Unlink that first, on your profile.",
                None => "Another program knows your account by its external id. Ask an officer to clear that first.",
            };
            return Err(Code::ExternalIdTaken.because(detail).into());
        }
        store::discord::member::note_source(db, person.guild, hunter.id, false)?;
        set_external_id(db, person, hunter, Some(stored.account.external_id()))
    })
}

/// Also ends their other sign-ins, since the Discord account may have made them.
pub fn unlink(db: &mut Db, context: &AppContext, person: &SignedInUser) -> Result<()> {
    let work = |db: &mut Db| {
        let hunter = lock_own(db, person)?;
        store::discord::find(db, person.guild)?.ok_or_else(not_connected)?;
        let Some(account) = hunter.profile.discord_account() else { return Ok(()) };
        if !hunter.status.has_password {
            let detail = "Discord is your only way to sign in. Ask an officer for a personal link first.";
            return Err(Code::NoPassword.because(detail).into());
        }
        store::discord::code::delete(db, person.guild, account)?;
        store::discord::member::forget(db, person.guild, hunter.id, person.credential)?;
        set_external_id(db, person, hunter, None)
    };
    context.auth_cache.invalidate_after(|| in_transaction(db, person, work))
}
