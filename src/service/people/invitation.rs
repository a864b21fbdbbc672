//! Making invitations, and joining by one.

use std::net::IpAddr;

use super::{authorization::check_password_may_be_set, hunter};
use crate::{
    domain::{
        auth::{
            permission::Permission,
            quota::{Quota, QuotaUse},
        },
        change_set::ChangeSet,
        error::FieldError,
        event::{Event, InvitationEvent},
        guild::{Guild, Role, rulebook::Rules},
        people::{
            hunter::{Hunter, HunterPower, Profile},
            invitation::{Invitation, Invitee, check_name_is_free, not_found},
        },
        types::{
            ids::{GuildId, InvitationId},
            text::{Name, Username},
        },
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::{
            access::{Credentials, May, need::Roster},
            password::PasswordHash,
            secret::{self, INVITATION_PREFIX},
            sign_in::{self, Tokens},
            throttle::LoginThrottle,
        },
        context::AppContext,
        error::refuse_any,
        fairness::client_of,
        write::{commit_changes, emit, in_transaction, write},
    },
    spreadsheet,
    store::{self, spreadsheet::BATCH},
};

fn about(invitation: &Invitation, hunter: Option<&Hunter>) -> InvitationEvent {
    let hunter_id = hunter.map(|it| it.id.0);
    let hunter_name = hunter.map(|it| it.profile.name.to_string());
    let hunter_external_id = hunter.and_then(|it| it.profile.external_id.clone());
    InvitationEvent { invitation_id: Some(invitation.id.0), links: 1, hunter_id, hunter_name, hunter_external_id }
}

/// Returns the invitation and its code, of which only a hash is stored.
pub fn create(db: &mut Db, officer: &May<Roster>, invitee: Invitee, seconds: i64) -> Result<(Invitation, String)> {
    let code = secret::generate(INVITATION_PREFIX);
    let invitation = in_transaction(db, officer, |db| {
        // The lock keeps the invitee from gaining a permission before the link is stored.
        store::db::transaction::lock_roster(db, officer.guild)?;
        let (issuers, officer) = officer.lock_issuers(db, Permission::Roster)?;
        let hunter = match invitee {
            Invitee::Anyone { .. } => None,
            Invitee::Hunter(id) => {
                let hunter = store::people::hunter::find(db, officer.guild, officer.rules(), id)?;
                let hunter =
                    hunter.ok_or_else(|| FieldError::new("hunter_id", format!("names {id}, which is no hunter")))?;
                check_password_may_be_set(&officer, &hunter)?;
                Some(hunter)
            }
        };
        let made = store::people::invitation::insert(
            db,
            officer.guild,
            &[(invitee.clone(), secret::hash(&code))],
            seconds,
            &issuers,
        )?
        .pop();
        let made = made.ok_or_else(|| Error::internal("an invitation was not stored"))?;
        emit(db, &officer, Event::InvitationCreated(about(&made, hunter.as_ref())))?;
        Ok(made)
    })?;
    Ok((invitation, code))
}

/// Returns a CSV with a new personal link for each hunter who cannot sign in and whom the officer may invite.
pub fn for_roster(db: &mut Db, officer: &May<Roster>, seconds: i64, link: impl Fn(&str) -> String) -> Result<String> {
    in_transaction(db, officer, |db| {
        store::db::transaction::lock_roster(db, officer.guild)?;
        let (issuers, officer) = officer.lock_issuers(db, Permission::Roster)?;
        officer.require(Permission::Act, "make hunters' personal links")?;
        let mut links = Vec::new();
        let mut rows = Vec::new();
        for (id, username, name, permissions) in store::people::invitation::unable_to_sign_in(db, officer.guild)? {
            if officer.permissions().cover(permissions) {
                let code = secret::generate(INVITATION_PREFIX);
                links.push((Invitee::Hunter(id), secret::hash(&code)));
                rows.push((username, name, link(&code)));
            }
        }
        for batch in links.chunks(BATCH) {
            store::people::invitation::insert(db, officer.guild, batch, seconds, &issuers)?;
        }
        let data = InvitationEvent {
            invitation_id: None,
            links: links.len(),
            hunter_id: None,
            hunter_name: None,
            hunter_external_id: None,
        };
        emit(db, &officer, Event::InvitationCreated(data))?;
        Ok(spreadsheet::export::links(&rows))
    })
}

pub fn get(db: &mut Db, officer: &May<Roster>, id: InvitationId) -> Result<Invitation> {
    store::people::invitation::find(db, officer.guild, id)?.ok_or_else(|| Error::not_found("open invitation", id))
}

pub fn list(db: &mut Db, officer: &May<Roster>, window: Window) -> Result<Page<Invitation>> {
    Ok(store::people::invitation::list(db, officer.guild, window)?)
}

pub fn delete(db: &mut Db, officer: &May<Roster>, id: InvitationId) -> Result<()> {
    in_transaction(db, officer, |db| {
        let deleted = store::people::invitation::delete(db, officer.guild, id)?
            .ok_or_else(|| Error::not_found("open invitation", id))?;
        let hunter = deleted.hunter.map(|id| hunter::find(db, officer, id)).transpose()?;
        emit(db, officer, Event::InvitationDeleted(about(&deleted, hunter.as_ref())))
    })
}

/// An invitation whose code has been verified. It may have been used up since.
pub struct VerifiedInvitation {
    guild: GuildId,
    invitation: Invitation,
    address: IpAddr,
}

pub fn verify(db: &mut Db, code: &str, address: IpAddr) -> Result<VerifiedInvitation> {
    let hash = secret::hash(code.trim());
    let found = LoginThrottle::admit(db, address, "invitation")?
        .attempt(db, |db| Ok(store::people::invitation::by_hash(db, &hash)?))?;
    Ok(found.map(|(guild, invitation)| VerifiedInvitation { guild, invitation, address }).ok_or_else(not_found)?)
}

impl VerifiedInvitation {
    /// The guild, and the username if the invitation is personal.
    pub fn preview(&self, db: &mut Db) -> Result<(Guild, Option<Username>)> {
        let rules = store::guild::rulebook::current(db, self.guild)?;
        Ok((store::guild::get(db, self.guild)?, self.invitee(db, &rules)?.map(|hunter| hunter.profile.username)))
    }

    fn invitee(&self, db: &mut Db, rules: &Rules) -> Result<Option<Hunter>> {
        let Some(id) = self.invitation.hunter else { return Ok(None) };
        Ok(Some(store::people::hunter::find(db, self.guild, rules, id)?.ok_or_else(not_found)?))
    }

    /// A refused join does not count as a use.
    pub fn join(
        &self,
        db: &mut Db,
        context: &AppContext,
        password: &PasswordHash,
        username: Option<&Username>,
        name: Option<&Name>,
    ) -> Result<Tokens> {
        let Self { guild, invitation, address } = self;
        let work = |db: &mut Db| {
            let rules = store::guild::rulebook::hold_current(db, *guild)?;
            invitation.hunter.map(|id| store::people::hunter::lock(db, *guild, id)).transpose()?;
            if !store::people::invitation::spend(db, *guild, invitation.id)? {
                return Err(not_found().into());
            }
            let mut change_set = ChangeSet::default();
            let hunter = match self.invitee(db, &rules)? {
                Some(hunter) => {
                    check_unchanged(&hunter.profile, username, name)?;
                    let issuers = store::people::invitation::issuers(db, *guild, invitation.id)?;
                    store::auth::sign_in::note_password_source(db, *guild, hunter.id, &issuers)?;
                    store::auth::sign_in::set_password(db, *guild, hunter.id, Some(&password.0), None)?;
                    hunter
                }
                None => {
                    let profile = newcomer(invitation, &rules, username, name)?;
                    check_name_is_free(&profile.name, &store::people::status::staff_names(db, *guild)?)?;
                    let hunter = hunter::enrol(db, *guild, &profile, Some(password))?;
                    change_set.quota = Some(join_from(*address));
                    change_set.events.push(Event::HunterCreated(hunter.hunter_ref().into()));
                    hunter
                }
            };
            change_set.events.push(Event::InvitationUsed(about(invitation, Some(&hunter))));
            let joiner = Credentials::on_behalf_of(*guild, hunter.id, Role::Hunter).with_rules(&rules);
            commit_changes(db, &joiner, &change_set)?;
            let account = store::auth::sign_in::account(db, *guild, hunter.id)?.ok_or_else(not_found)?;
            sign_in::begin(db, context, &account, None)
        };
        context.auth_cache.invalidate_after(|| write(db, work))
    }
}

fn join_from(address: IpAddr) -> QuotaUse {
    let hash = secret::hash(&client_of(address).to_string());
    QuotaUse { quota: Quota::Joins, subject: i64::from_be_bytes(hash.first_chunk().copied().unwrap_or_default()) }
}

fn faults(fields: [(&str, bool); 2], message: &str) -> Vec<FieldError> {
    fields.into_iter().filter(|(_, is_bad)| *is_bad).map(|(field, _)| FieldError::new(field, message)).collect()
}

fn check_unchanged(profile: &Profile, username: Option<&Username>, name: Option<&Name>) -> Result<()> {
    let differing = [
        ("username", username.is_some_and(|it| *it != profile.username)),
        ("name", name.is_some_and(|it| *it != profile.name)),
    ];
    refuse_any(faults(differing, "must be left out: a personal link sets only a password"))
}

fn newcomer(
    invitation: &Invitation,
    rules: &Rules,
    username: Option<&Username>,
    name: Option<&Name>,
) -> Result<Profile> {
    let missing =
        || Error::Invalid(faults([("username", username.is_none()), ("name", name.is_none())], "is required"));
    let (username, name) = username.zip(name).ok_or_else(missing)?;
    // The rulebook may have changed since the invitation was made.
    let power =
        HunterPower::stored(invitation.power.unwrap_or_default().clamp(rules.min_power(), rules.max_power), rules);
    Ok(Profile::new(username.clone(), name.clone(), Some(power), None, rules)?)
}
