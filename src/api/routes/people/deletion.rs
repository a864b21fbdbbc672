//! Deleting a hunter, and erasing one.

use actix_web::delete;

use super::hunter::HunterBody;
use crate::{
    api::{
        http::{ApiResult, Call, Reply, body::WithQuery, client, problem::Problem},
        input::{AnyText, input},
        routes::Routes,
    },
    domain::{error::FieldError, types::text::Password},
    service::{
        auth::{
            access::{Caller, SelfOr, need::Roster},
            sign_in::Attempt,
        },
        people::{erasure, hunter},
    },
};

pub fn routes(config: &mut Routes) {
    config.service(delete_hunter);
}

input! {
    struct DeletionQuery {
        /// Also takes them and their characters out of the guild's history.
        erase: Option<bool>,
    }
}

input! {
    struct OwnErasure {
        /// Only from a player who erases their own account.
        password: Option<AnyText>,
    }
}

type Deletion = Call<SelfOr<Roster>, WithQuery<DeletionQuery, OwnErasure>>;

/// Delete or erase a hunter
///
/// Their money goes to the treasury. The ledger, events and their completed quests keep their name. Only the Guild Master
/// in person deletes or erases an officer.
///
/// With `erase=true`, their quests and party are released first, their characters go too, and their usernames, names,
/// external ids, metadata, results and memos are taken out of the history. That also works on a deleted hunter's id. It is
/// for the Guild Master or an API key with `act` too, or for the hunter, who sends their `password`.
#[utoipa::path(
    tag = "hunters", security(("roster" = [])), params(DeletionQuery),
    request_body(content = Option<OwnErasure>, example = json!({})),
    responses(
        (status = 204), (status = 403, description = "invalid_credentials"),
        (status = 409, description = "hunter_in_party hunter_on_quest balance_limit"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[delete("/hunters/{id}")]
async fn delete_hunter(call: Deletion) -> ApiResult {
    let erases = call.input.query.erase == Some(true);
    if erases && call.who.acts_as().is_none() && call.who.own_hunter() == Some(call.who.hunter()) {
        return erase_own(call).await.map_err(Problem::for_signed_in_user);
    }
    let context = call.context();
    let if_match = call.if_match();
    let remove = if erases { erasure::erase } else { hunter::delete };
    let call = if erases { call.without_deadline() } else { call };
    call.run(move |db, who, _| {
        let officer = Caller::clone(who).may()?;
        remove(db, &context, &officer, who.hunter(), &if_match.on::<HunterBody, _>()).map(Reply::no_content)
    })
    .await
}

async fn erase_own(call: Deletion) -> ApiResult {
    let password = call.input.body.password.as_ref().map(|password| Password::attempt(&password.0));
    let password = password.ok_or_else(|| FieldError::new("password", "is required to erase your own account"))?;
    let address = client::address(&call.request, &call.state.trusted_proxies);
    let person = Caller::clone(&call.who).person()?;

    let permit = call.state.queues.hash_permit(call.fairness_key).await?;
    let attempt = call.state.database.run(call.fairness_key, move |db| Attempt::begin_as(db, &person, address)).await?;
    let checked = permit.spend(move || Ok(attempt.check(&password))).await?;
    let context = call.context();
    let if_match = call.if_match();
    call.without_deadline()
        .run(move |db, who, _| {
            let person = Caller::clone(who).person()?;
            erasure::erase_own(db, &context, &person, &checked, &if_match.on::<HunterBody, _>()).map(Reply::no_content)
        })
        .await
}
