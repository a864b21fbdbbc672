//! A player's additional characters, and their approval.

use actix_web::{get, post};

use super::hunter::{HunterBody, HunterPage};
use crate::{
    api::{
        http::{ApiResult, Call, Reply, paging::Paging},
        input::{Filled, input},
        routes::Routes,
    },
    domain::{people::character::FieldChanges, types::text::Name},
    service::{
        auth::access::{Player, SelfOr, need::Read},
        people::{
            approval::{self, Approver},
            character, hunter,
        },
    },
};

pub fn routes(config: &mut Routes) {
    config.service(list_characters).service(create_character).service(approve_hunter).service(reject_hunter);
}

/// List a player's additional characters
///
/// The player may send `Act-As-Hunter` for any of them.
#[utoipa::path(tag = "hunters", security(("own_or_read" = [])), params(Paging), responses((status = 200, body = HunterPage)))]
#[get("/hunters/{id}/characters")]
async fn list_characters(call: Call<SelfOr<Read>, Paging>) -> ApiResult {
    call.run(|db, who, paging| Reply::ok(HunterPage::from(hunter::characters(db, who, paging.window())?))).await
}

input! {
    struct NewCharacter {
        name: Name,
        /// Texts by the keys of the rulebook's `characters.fields`.
        profile: FieldChanges,
    }
}

/// Make a character of one's own
///
/// It needs the rulebook's `characters`. They have the lowest power and, with `needs_approval`, are `pending`. The player's
/// own hunter counts towards `max_active`.
#[utoipa::path(
    tag = "hunters", security(("player" = [])),
    request_body(content = NewCharacter, example = json!({"name": "Tobin Ash", "profile": {}})),
    responses((status = 201, body = HunterBody), (status = 409, description = "not_in_rulebook too_many_characters name_taken")),
)]
#[post("/hunters/{id}/characters")]
async fn create_character(call: Call<Player, NewCharacter>) -> ApiResult {
    let id = call.hunter().await?;
    call.run(move |db, player, new| {
        player.check_is(db, id)?;
        let character = character::create(db, player, &new.name, &new.profile)?;
        Reply::created(&format!("/hunters/{}", character.id), HunterBody::from(character))
    })
    .await
}

/// Approve a pending character
#[utoipa::path(
    tag = "hunters", security(("review_or_roster" = [])),
    responses(
        (status = 200, body = HunterBody), (status = 403, description = "own_affair"),
        (status = 409, description = "not_pending"), (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/hunters/{id}/approve")]
async fn approve_hunter(call: Call<Approver>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, _| {
        Reply::ok(HunterBody::from(approval::approve(db, officer, id, &if_match.on::<HunterBody, _>())?))
    })
    .await
}

input! {
    struct CharacterRejection {
        /// What their player should change.
        note: Filled,
    }
}

/// Send a pending character back
///
/// They stay pending. Their player's next edit asks for approval again.
#[utoipa::path(
    tag = "hunters", security(("review_or_roster" = [])),
    request_body(content = CharacterRejection, example = json!({"note": "Please link the sheet."})),
    responses(
        (status = 200, body = HunterBody), (status = 403, description = "own_affair"),
        (status = 409, description = "not_pending"), (status = 412, description = "precondition_failed"),
    ),
)]
#[post("/hunters/{id}/reject")]
async fn reject_hunter(call: Call<Approver, CharacterRejection>) -> ApiResult {
    let id = call.hunter().await?;
    let if_match = call.if_match();
    call.run(move |db, officer, rejection| {
        let hunter = approval::reject(db, officer, id, &rejection.note.0, &if_match.on::<HunterBody, _>())?;
        Reply::ok(HunterBody::from(hunter))
    })
    .await
}
