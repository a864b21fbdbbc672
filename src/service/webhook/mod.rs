//! Managing webhooks. Each depends on the permissions of whoever last set its URL.

pub mod delivery;

use base64::{Engine, engine::general_purpose::STANDARD};

use super::{
    Db, Error, Page, Result, Window,
    auth::access::{Caller, May, need::Settings},
    event,
    write::{emit, in_transaction},
};
use crate::{
    domain::{
        auth::permission::{Permission, Permissions},
        error::{Code, FieldError},
        event::{Event, EventTypes},
        types::{
            ids::{CredentialId, UserId, WebhookId},
            value::Change,
        },
        webhook::{DeliveryStatus, ISSUER_LOST_PERMISSION, MAX_WEBHOOKS, Webhook, WebhookFormat, url::WebhookUrl},
    },
    store::{self, people::status::Issuers},
};

#[derive(Clone)]
pub struct NewWebhook {
    pub url: WebhookUrl,
    pub format: Option<WebhookFormat>,
    pub types: Option<EventTypes>,
}

#[derive(Clone)]
pub struct WebhookChanges {
    pub url: Change<WebhookUrl>,
    /// `None` for its format's default.
    pub types: Change<Option<EventTypes>>,
    pub paused: Change<bool>,
}

/// Says why the server would not call a URL.
pub type UrlCheck<'a> = &'a dyn Fn(&WebhookUrl, WebhookFormat) -> std::result::Result<(), &'static str>;

fn not_found(id: WebhookId) -> Error {
    Error::not_found("webhook", id)
}

fn check_may_set_url(officer: &Caller, format: WebhookFormat) -> Result<()> {
    let action = "say where a json webhook leads, since it gets every event";
    format.needs().given().try_for_each(|permission| officer.require(permission, action))
}

fn check_url(guard: UrlCheck, url: &WebhookUrl, format: WebhookFormat) -> Result<()> {
    Ok(guard(url, format).map_err(|fault| FieldError::new("url", fault))?)
}

pub fn create(db: &mut Db, officer: &May<Settings>, guard: UrlCheck, new: &NewWebhook) -> Result<Webhook> {
    let format = new.format.unwrap_or(WebhookFormat::Json);
    let draft = Webhook {
        id: WebhookId(0),
        format,
        url: new.url.clone(),
        secret: format!("whsec_{}", STANDARD.encode(rand::random::<[u8; 32]>())),
        types: new.types.clone().unwrap_or_else(|| format.default_types()),
        sent_through: event::now(db)?,
        leased_until: None,
        owner_revoked: false,
        status: DeliveryStatus::default(),
    };
    in_transaction(db, officer, |db| {
        // So that two requests cannot together pass the limit.
        store::guild::lock(db, officer.guild)?;
        let (issuers, held) = officer.lock_issuers(db, Permission::Settings)?;
        check_may_set_url(&held, format)?;
        check_url(guard, &draft.url, format)?;
        if store::webhook::list(db, officer.guild, Window::DEFAULT)?.items.len() >= MAX_WEBHOOKS {
            let detail = format!("A guild has at most {MAX_WEBHOOKS} webhooks. Delete one first.");
            return Err(Code::TooManyWebhooks.because(detail).into());
        }
        let webhook = Webhook { id: store::webhook::insert(db, officer.guild, &draft)?, ..draft.clone() };
        store::webhook::set_issuers(db, officer.guild, webhook.id, &issuers)?;
        emit(db, officer, Event::WebhookCreated((&webhook).into()))?;
        Ok(webhook)
    })
}

pub fn get(db: &mut Db, officer: &May<Settings>, id: WebhookId) -> Result<Webhook> {
    store::webhook::find(db, officer.guild, id)?.ok_or_else(|| not_found(id))
}

pub fn list(db: &mut Db, officer: &May<Settings>, window: Window) -> Result<Page<Webhook>> {
    Ok(store::webhook::list(db, officer.guild, window)?)
}

pub fn update(
    db: &mut Db,
    officer: &May<Settings>,
    guard: UrlCheck,
    id: WebhookId,
    changes: &WebhookChanges,
) -> Result<Webhook> {
    let (new_url, resumes) = (changes.url.value(), changes.paused == Change::Set(false));
    in_transaction(db, officer, |db| {
        let (issuers, held) = officer.lock_issuers(db, Permission::Settings)?;
        let (mut webhook, _) = store::webhook::lock(db, officer.guild, id)?.ok_or_else(|| not_found(id))?;
        if new_url.is_some() || (resumes && webhook.owner_revoked) {
            check_may_set_url(&held, webhook.format)?;
            store::webhook::set_issuers(db, officer.guild, id, &issuers)?;
            webhook.owner_revoked = false;
        }
        if let Some(url) = new_url {
            check_url(guard, url, webhook.format)?;
            webhook.url = url.clone();
            // Nothing is known yet of where it now leads.
            webhook.status.last_success_at = None;
        }
        if let Some(types) = changes.types.value() {
            webhook.types = types.clone().unwrap_or_else(|| webhook.format.default_types());
        }
        changes.paused.apply(&mut webhook.status.paused);
        let may_skip_what_failed = changes.types.value().is_some() && !webhook.status.paused;
        if new_url.is_some() || resumes || may_skip_what_failed {
            webhook.status.reset();
        }
        store::webhook::save(db, officer.guild, &webhook)?;
        emit(db, officer, Event::WebhookUpdated((&webhook).into()))?;
        Ok(webhook)
    })
}

pub fn delete(db: &mut Db, officer: &May<Settings>, id: WebhookId) -> Result<()> {
    in_transaction(db, officer, |db| {
        let webhook = store::webhook::delete(db, officer.guild, id)?.ok_or_else(|| not_found(id))?;
        emit(db, officer, Event::WebhookDeleted((&webhook).into()))
    })
}

/// Pauses the webhooks that an officer set the URL of and, with only the permissions `left`, no longer could. They must be locked.
pub(super) fn pause_issued_by(db: &mut Db, caller: &Caller, officer: UserId, left: Permissions) -> Result<()> {
    pause_revoked(db, caller, |webhook, issuers| {
        let acted_as_another = matches!(issuers.officers[..], [sender, other] if sender == officer && other != officer);
        (issuers.officers.contains(&officer) && !left.cover(webhook.format.needs()))
            || (acted_as_another && !left.allows(Permission::Act))
    })
}

/// Pauses the webhooks whose URL a key set, once it is deleted.
pub(super) fn pause_issued_by_key(db: &mut Db, caller: &Caller, key: CredentialId) -> Result<()> {
    pause_revoked(db, caller, |_, issuers| issuers.key == Some(key))
}

fn pause_revoked(db: &mut Db, caller: &Caller, is_revoked: impl Fn(&Webhook, &Issuers) -> bool) -> Result<()> {
    for (mut webhook, issuers) in store::webhook::lock_all(db, caller.guild)? {
        if !webhook.owner_revoked && is_revoked(&webhook, &issuers) {
            webhook.owner_revoked = true;
            let event = webhook.pause(ISSUER_LOST_PERMISSION);
            store::webhook::save(db, caller.guild, &webhook)?;
            emit(db, caller, event)?;
        }
    }
    Ok(())
}
