//! One order of a certificate, proved by the HTTP-01 challenge.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use instant_acme::{
    Account, AuthorizationStatus, ChallengeType, Error, Identifier, NewAccount, NewOrder, Order, OrderStatus,
    RetryPolicy,
};

use super::Settings;
use crate::{
    runtime::database::{Access, Database},
    service::certificate,
};

const POLLING: RetryPolicy = RetryPolicy::new().backoff(1.5).timeout(Duration::from_secs(80));

/// Both in PEM.
pub struct Issued {
    pub chain: String,
    pub private_key: String,
}

pub async fn place(settings: &Settings, database: &Database, stored_account: Option<String>) -> Result<Issued> {
    let account = account(settings, database, stored_account).await?;
    let identifiers = [Identifier::Dns(settings.key.domain.clone())];
    let mut order = account.new_order(&NewOrder::new(&identifiers)).await?;
    offer_challenge(settings, database, &mut order).await?;
    let status = order.poll_ready(&POLLING).await;
    if !matches!(status, Ok(OrderStatus::Ready)) {
        // The challenge's own error says more than the order's.
        let error = challenge_error(&mut order).await.or(status.err());
        return Err(error.map_or_else(|| anyhow!("the order became invalid"), Into::into));
    }
    let private_key = order.finalize().await?;
    Ok(Issued { chain: order.poll_certificate(&POLLING).await?, private_key })
}

async fn account(settings: &Settings, database: &Database, stored: Option<String>) -> Result<Account> {
    let builder = settings.root.as_ref().map_or_else(Account::builder, Account::builder_with_root)?;
    if let Some(credentials) = stored.and_then(|json| serde_json::from_str(&json).ok()) {
        return Ok(builder.from_credentials(credentials).await?);
    }
    let new = NewAccount { contact: &[], terms_of_service_agreed: true, only_return_existing: false };
    let (account, credentials) = builder.create(&new, settings.key.directory.clone(), None).await?;
    let (key, json) = (settings.key.clone(), serde_json::to_string(&credentials)?);
    database.run(Access::Background, move |db| certificate::set_account(db, &key, Some(&json))).await?;
    Ok(account)
}

/// The answer goes into the database, since the authority may ask any of the servers.
async fn offer_challenge(settings: &Settings, database: &Database, order: &mut Order) -> Result<()> {
    let mut authorizations = order.authorizations();
    while let Some(authorization) = authorizations.next().await {
        let mut authorization = authorization?;
        if authorization.status == AuthorizationStatus::Valid {
            continue;
        }
        let mut challenge = authorization.challenge(ChallengeType::Http01).context("it offers no HTTP-01 challenge")?;
        let (key, token, answer) = (settings.key.clone(), challenge.token.clone(), challenge.key_authorization());
        database
            .run(Access::Background, move |db| certificate::set_challenge(db, &key, &token, answer.as_str()))
            .await?;
        challenge.set_ready().await?;
    }
    Ok(())
}

async fn challenge_error(order: &mut Order) -> Option<Error> {
    let mut authorizations = order.authorizations();
    let mut authorization = authorizations.next().await?.ok()?;
    let state = authorization.refresh().await.ok()?;
    state.challenges.iter().find_map(|challenge| challenge.error.clone()).map(Error::Api)
}
