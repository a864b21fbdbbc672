//! Invitations, and joining by one.

use actix_web::{HttpResponse, delete, get, http::header::ContentDisposition, post};
use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        http::{
            ApiResult, Call, Reply,
            authenticate::Anonymous,
            client,
            paging::{Paging, page},
        },
        input::{AnyText, input},
        routes::{Routes, auth::sign_in::TokensBody, guild::GuildName},
    },
    domain::{
        error::FieldError,
        guild::rulebook::Rules,
        people::{
            hunter::HunterPower,
            invitation::{DEFAULT_SECONDS, Invitation, Invitee, Lifetime, Uses},
        },
        types::{
            ids::UserId,
            text::{Name, Password, Username},
            value::Change,
        },
    },
    runtime::database::Access,
    service::{
        auth::{
            access::{May, need::Roster},
            password::PasswordHash,
        },
        people::invitation,
    },
};

pub fn routes(config: &mut Routes) {
    config
        .service(create_invitation)
        .service(invite_roster)
        .service(list_invitations)
        .service(get_invitation)
        .service(delete_invitation)
        .service(preview_invitation)
        .service(join);
}

/// A link that makes a new hunter, or sets the password of one who exists.
#[derive(Serialize, ToSchema)]
#[schema(as = Invitation)]
pub struct InvitationBody {
    id: i64,
    /// The secret. It is shown once, when the invitation is made, and is null ever after.
    code: Option<String>,
    /// The join page with the code, after the server's `--public-url` if it has one. Shown once too.
    link: Option<String>,
    /// Whose password it sets.
    hunter_id: Option<i64>,
    /// The power of the hunters that it creates.
    power: Option<i64>,
    /// Null for no limit.
    uses_left: Option<i64>,
    expires_at: DateTime<Utc>,
}

impl From<Invitation> for InvitationBody {
    fn from(Invitation { id, hunter, power, uses_left, expires_at }: Invitation) -> Self {
        Self {
            id: id.0,
            code: None,
            link: None,
            hunter_id: hunter.map(|hunter| hunter.0),
            power,
            uses_left,
            expires_at,
        }
    }
}

page!(InvitationPage, InvitationBody, BY_ID);

fn link(public_url: &str, code: &str) -> String {
    format!("{public_url}/#/join/{code}")
}

input! {
    struct NewInvitation {
        /// Makes it personal: it works once, and sets this hunter's password. That needs `act` too.
        hunter_id: Option<UserId>,
        /// Of each new hunter. Left out, the lowest.
        power: Option<HunterPower>,
        /// Left out, 1. Null for no limit.
        uses: Change<Option<Uses>>,
        /// Left out, 7 days.
        expires_in_seconds: Option<Lifetime>,
    }
}

impl NewInvitation {
    fn invitee(&self, rules: &Rules) -> Result<Invitee, FieldError> {
        let uses = self.uses.value().map_or(Some(1), |uses| uses.map(Uses::get));
        match (self.hunter_id, self.power.clone()) {
            (None, power) => {
                Ok(Invitee::Anyone { power: power.unwrap_or(HunterPower::stored(rules.min_power(), rules)), uses })
            }
            (Some(_), Some(_)) => Err(FieldError::new("power", "must be left out of a personal link")),
            (Some(_), None) if uses != Some(1) => Err(FieldError::new("uses", "must be 1 for a personal link")),
            (Some(hunter), None) => Ok(Invitee::Hunter(hunter)),
        }
    }
}

/// Make an invitation
///
/// It ends with the key, or the officer's permission, that made it.
#[utoipa::path(
    tag = "invitations", security(("roster" = ["secret"])),
    request_body(content = NewInvitation, example = json!({"power": 30, "uses": 10})),
    responses((status = 201, body = InvitationBody)),
)]
#[post("/invitations")]
async fn create_invitation(call: Call<May<Roster>, NewInvitation>) -> ApiResult {
    let public_url = call.state.public_url.clone();
    let made = call.not_idempotent().run(move |db, officer, new| {
        let seconds = new.expires_in_seconds.map_or(DEFAULT_SECONDS, Lifetime::get);
        let (made, code) = invitation::create(db, officer, new.invitee(officer.rules())?, seconds)?;
        let body = InvitationBody { link: Some(link(&public_url, &code)), code: Some(code), ..made.into() };
        Reply::created(&format!("/invitations/{}", body.id), body)
    });
    made.await
}

/// Make a link for everyone who cannot sign in
///
/// A CSV of `username,name,link`: a new personal link for each hunter who has no password and no player, and whom
/// you may invite. It needs `act` too. Their earlier links stop working.
#[utoipa::path(
    tag = "invitations", security(("roster" = ["secret"])), responses((status = 200, body = String, content_type = "text/csv")),
)]
#[post("/invitations/roster")]
async fn invite_roster(call: Call<May<Roster>>) -> ApiResult {
    let officer = call.who;
    let public_url = call.state.public_url.clone();
    let sheet = move |db: &mut _| invitation::for_roster(db, &officer, DEFAULT_SECONDS, |code| link(&public_url, code));
    Ok(HttpResponse::Ok()
        .content_type("text/csv; charset=utf-8")
        .insert_header(ContentDisposition::attachment("invitations.csv"))
        .body(call.state.database.run(Access::LongRequest(call.fairness_key), sheet).await?))
}

/// List the open invitations
#[utoipa::path(tag = "invitations", security(("roster" = [])), params(Paging), responses((status = 200, body = InvitationPage)))]
#[get("/invitations")]
async fn list_invitations(call: Call<May<Roster>, Paging>) -> ApiResult {
    call.run(|db, officer, paging| Reply::ok(InvitationPage::from(invitation::list(db, officer, paging.window())?)))
        .await
}

/// Read an open invitation
#[utoipa::path(tag = "invitations", security(("roster" = [])), responses((status = 200, body = InvitationBody)))]
#[get("/invitations/{id}")]
async fn get_invitation(call: Call<May<Roster>>) -> ApiResult {
    let id = call.id("invitation")?;
    call.run(move |db, officer, _| Reply::ok(InvitationBody::from(invitation::get(db, officer, id)?))).await
}

/// Withdraw an invitation
#[utoipa::path(tag = "invitations", security(("roster" = [])), responses((status = 204)))]
#[delete("/invitations/{id}")]
async fn delete_invitation(call: Call<May<Roster>>) -> ApiResult {
    let id = call.id("invitation")?;
    call.run(move |db, officer, _| invitation::delete(db, officer, id).map(Reply::no_content)).await
}

input! {
    struct InvitationCode {
        code: AnyText,
    }
}

/// What a code invites to.
#[derive(Serialize, ToSchema)]
struct InvitationPreview {
    guild: GuildName,
    /// Whose password it sets. Null if it makes a new hunter.
    username: Option<String>,
}

/// Look at an invitation
///
/// For a join page. It spends no use. Ten wrong codes from one address within a minute bring 429.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    request_body(content = InvitationCode, example = json!({"code": "paste the code of an invitation"})),
    responses((status = 200, body = InvitationPreview), (status = 404, description = "invitation_not_found"), (status = 429, description = "rate_limited")),
)]
#[post("/auth/invitation")]
async fn preview_invitation(call: Call<Anonymous, InvitationCode>) -> ApiResult {
    let address = client::address(&call.request, &call.state.trusted_proxies);
    call.run(move |db, _, body| {
        let (guild, username) = invitation::verify(db, &body.code.0, address)?.preview(db)?;
        Reply::ok(InvitationPreview { guild: guild.into(), username: username.map(Into::into) })
    })
    .await
}

input! {
    struct JoinRequest {
        code: AnyText,
        password: Password,
        /// For a new hunter.
        username: Option<Username>,
        /// For a new hunter.
        name: Option<Name>,
    }
}

/// Join by an invitation
///
/// Makes a new hunter and signs them in. A personal link sets its hunter's password instead, and ends their other
/// sign-ins. A refused join spends no use. A newcomer cannot take the name of the Guild Master or an officer, and one
/// address makes at most 60 new hunters an hour.
#[utoipa::path(
    tag = "auth", security(("anonymous" = [])),
    request_body(content = JoinRequest, example = json!({
        "code": "paste the code of an invitation", "username": "wren", "name": "Wren Ashby", "password": "open-the-guildhall"
    })),
    responses(
        (status = 200, body = TokensBody),
        (status = 403, description = "suspended"),
        (status = 404, description = "invitation_not_found"),
        (status = 409, description = "username_taken name_taken"),
        (status = 429, description = "rate_limited"),
    ),
)]
#[post("/auth/join")]
async fn join(call: Call<Anonymous, JoinRequest>) -> ApiResult {
    let state = &call.state;
    let context = call.context();
    let address = client::address(&call.request, &state.trusted_proxies);
    let JoinRequest { code, password, username, name } = call.input;
    // Verify the code first, so that a wrong one costs no password hash.
    let verified = state.database.run(call.fairness_key, move |db| invitation::verify(db, &code.0, address)).await?;
    // In a later epoch, the invitation's ids may refer to other rows.
    let epoch = state.context.epoch();
    let password = state.queues.hash(call.fairness_key, move || PasswordHash::new(&password)).await?;
    let join = move |db: &mut _| {
        Reply::ok(TokensBody::from(verified.join(db, &context, &password, username.as_ref(), name.as_ref())?))
    };
    Ok(state.database.run(call.fairness_key.in_epoch(Some(epoch)), join).await?.into())
}
