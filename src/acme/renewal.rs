//! The job that keeps a server's certificate current: it takes what the database has, and orders when that is due.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, anyhow};
use chrono::{DateTime, Utc};
use tokio::time::{sleep, timeout};

use super::{
    Settings,
    certificate::CurrentCertificate,
    failure::Failure,
    order::{self, Issued},
};
use crate::{
    runtime::{
        background::log_failure,
        database::{Access, Database},
        tls::cryptography,
    },
    service::{
        Db, Result,
        certificate::{self, CertificateKey, CertificateRow, MIN_RETRY_SECONDS},
    },
};

const INTERVAL: Duration = Duration::from_secs(1);
/// An order has ended before another server may begin the next.
const ORDER_TIMEOUT: Duration = Duration::from_secs(MIN_RETRY_SECONDS.unsigned_abs() - 15);

struct Renewal {
    settings: Settings,
    database: Arc<Database>,
    current: Arc<CurrentCertificate>,
    /// The last one that was loaded, or tried.
    chain: Option<String>,
}

/// Loads the stored certificate, if there is one, and leaves the job running.
pub async fn start(settings: Settings, database: Arc<Database>) -> Result<Arc<CurrentCertificate>> {
    // The ACME client takes the process's default.
    let _already_set = cryptography().install_default();
    let current = Arc::new(CurrentCertificate::default());
    let mut renewal = Renewal { settings, database, current: current.clone(), chain: None };
    if let Some(row) = renewal.query(certificate::find).await? {
        renewal.load(&row);
        if let Some(error) = row.last_error.as_ref().filter(|_| row.order_at > row.now) {
            renewal.log_failure(error, (row.order_at - row.now).num_seconds());
        }
    }
    actix_web::rt::spawn(renewal.run());
    Ok(current)
}

impl Renewal {
    async fn query<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Db, &CertificateKey) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let key = self.settings.key.clone();
        self.database.run(Access::Background, move |db| work(db, &key)).await
    }

    async fn run(mut self) {
        loop {
            if let Some((row, is_claimed)) = log_failure(self.query(certificate::find_and_claim).await).flatten() {
                self.load(&row);
                if is_claimed {
                    self.order(row).await;
                }
            }
            sleep(INTERVAL).await;
        }
    }

    fn load(&mut self, row: &CertificateRow) {
        let (Some(chain), Some(private_key)) = (&row.chain, &row.private_key) else { return };
        if row.chain == self.chain {
            return;
        }
        self.chain.clone_from(&row.chain);
        let domain = &self.settings.key.domain;
        match self.current.replace(chain, private_key) {
            Ok(validity) => tracing::info!("using a certificate for {domain} that is valid until {}", validity.until),
            Err(error) => tracing::error!("the stored certificate for {domain} cannot be read: {error:#}"),
        }
    }

    async fn order(&self, row: CertificateRow) {
        let CertificateKey { domain, directory } = &self.settings.key;
        tracing::info!("ordering a certificate for {domain} from {directory}");
        let issued = timeout(ORDER_TIMEOUT, order::place(&self.settings, &self.database, row.account)).await;
        let issued = issued.unwrap_or_else(|_| Err(anyhow!("it took more than {ORDER_TIMEOUT:?}")));
        let installed = issued.and_then(|issued| {
            let validity = self.current.replace(&issued.chain, &issued.private_key);
            Ok((issued, validity.context("the new certificate cannot be read")?))
        });
        match installed {
            Ok((issued, validity)) => self.save(Arc::new(issued), validity.renew_at(row.now)).await,
            Err(error) => self.note_failure(&Failure(error), row.attempts + 1).await,
        }
    }

    /// Waits out an outage, since an authority issues only a few certificates a week for one name.
    async fn save(&self, issued: Arc<Issued>, renew_at: DateTime<Utc>) {
        loop {
            let issued = issued.clone();
            let saved =
                self.query(move |db, key| certificate::save(db, key, &issued.chain, &issued.private_key, renew_at));
            if log_failure(saved.await).is_some() {
                return;
            }
            sleep(INTERVAL).await;
        }
    }

    async fn note_failure(&self, failure: &Failure, attempt: i64) {
        let error = failure.explain(&self.settings.key);
        let seconds = certificate::seconds_after_failure(attempt, failure.is_rate_limit());
        self.log_failure(&error, seconds);
        let is_account_gone = failure.is_account_gone();
        let saved = self.query(move |db, key| {
            if is_account_gone {
                certificate::set_account(db, key, None)?;
            }
            certificate::save_failure(db, key, &error, seconds)
        });
        log_failure(saved.await);
    }

    fn log_failure(&self, error: &str, next_in_seconds: i64) {
        let domain = &self.settings.key.domain;
        let kept = if self.current.exists() { ", and the old one stays in use" } else { "" };
        let minutes = (next_in_seconds + 59) / 60;
        tracing::error!("cannot get a certificate for {domain}{kept}; the next try is in {minutes} min. {error}");
    }
}
