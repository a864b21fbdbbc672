//! Checks of the certificate, and of how the server is reached.

use std::{path::Path, time::Duration};

use rustls::pki_types::{CertificateDer, pem::PemObject};
use ureq::{
    Agent,
    http::{StatusCode, header::LOCATION},
    tls::{Certificate, RootCerts},
};

use super::finding::{Finding, time};
use crate::{
    acme::certificate::Validity,
    api::https::redirect::NO_CERTIFICATE,
    cli::address::AddressArgs,
    runtime::tls,
    service::{
        Db,
        certificate::{self, CertificateKey, CertificateRow},
    },
};

const TIMEOUT: Duration = Duration::from_secs(10);

/// It trusts what browsers do, or else the certificates in `roots`.
pub fn agent(roots: Option<&Path>) -> anyhow::Result<Agent> {
    let roots = match roots {
        Some(file) => {
            let certificates =
                CertificateDer::pem_file_iter(file)?.flatten().map(|der| Certificate::from_der(&der).to_owned());
            RootCerts::new_with_certs(&Vec::from_iter(certificates))
        }
        None => RootCerts::WebPki,
    };
    let config =
        Agent::config_builder().tls_config(tls::client_trusting(roots)).proxy(None).http_status_as_error(false);
    Ok(config.max_redirects(0).timeout_global(Some(TIMEOUT)).build().new_agent())
}

pub fn certificate(db: &mut Db, key: &CertificateKey) -> Finding {
    let domain = &key.domain;
    let not_ordered = "Start the server with this --domain. It has one within a minute, or its log says why not.";
    let row = match certificate::find(db, key) {
        Ok(Some(row)) => row,
        Ok(None) => return Finding::fault(format!("None has been ordered for {domain}."), not_ordered),
        Err(error) => return Finding::fault(format!("It cannot be read: {error}"), "Mend the database first."),
    };
    let CertificateRow { chain, last_error, order_at, now, .. } = row;
    let failure = last_error.map(|error| format!("{error} (The next try is at {}.)", time(order_at.max(now))));
    let Some(Validity { until, .. }) = chain.and_then(|chain| Validity::of(&chain).ok()) else {
        return Finding::fault(format!("There is none for {domain} yet."), failure.unwrap_or(not_ordered.into()));
    };
    let expiry = time(until);
    match failure {
        _ if until <= now => {
            Finding::fault(format!("It expired at {expiry}."), failure.unwrap_or_else(|| not_ordered.into()))
        }
        Some(failure) => Finding::fault(format!("It is valid until {expiry}, but its renewal fails."), failure),
        None => {
            Finding::fine(format!("It is valid for {domain} until {expiry}, and is renewed at {}.", time(order_at)))
        }
    }
}

pub fn public_url(agent: &Agent, address: &AddressArgs) -> Finding {
    if let Some(url) = address.public_url(None) {
        return match readiness(agent, &url) {
            Ok(()) if url.starts_with("http://") => Finding::warning(
                format!("{url} answers, but passwords travel to it unencrypted."),
                "Serve HTTPS with --domain, or by a proxy.",
            ),
            Ok(()) => Finding::fine(format!("{url} answers, from this machine.")),
            Err(finding) => finding,
        };
    }
    let url = format!("http://{}", address.plain_bind().unwrap_or_default());
    readiness(agent, &url).err().unwrap_or_else(|| {
        Finding::warning(
            format!("None is set. The server answers at {url}."),
            "To let players in from elsewhere, set --domain, or --public-url behind a proxy.",
        )
    })
}

fn readiness(agent: &Agent, url: &str) -> Result<(), Finding> {
    let mut answer = agent.get(format!("{url}/readyz")).call().map_err(|error| unreachable(url, &error))?;
    let body = answer.body_mut().read_json::<serde_json::Value>().unwrap_or_default();
    let status = answer.status();
    if body.get("status").is_some_and(|status| status == "ready") {
        Ok(())
    } else if status == StatusCode::SERVICE_UNAVAILABLE && body.get("code").is_some() {
        Err(Finding::fault(
            format!("{url} answers, but is not ready."),
            "Its log says what is wrong with the database.",
        ))
    } else {
        Err(not_guildhall(url, status))
    }
}

/// The authority checks this port before each renewal.
pub fn plain_port(agent: &Agent, address: &AddressArgs, domain: &str) -> Finding {
    let public_url = address.public_url(None).unwrap_or_default();
    // If 443 is forwarded to another port, so is 80.
    let port = if public_url == format!("https://{domain}") { 80 } else { address.http_port() };
    let url = format!("http://{domain}:{port}");
    let mut answer = match agent.get(&url).call() {
        Ok(answer) => answer,
        Err(error) => return unreachable(&url, &error),
    };
    if answer.headers().get(LOCATION).is_some_and(|location| *location == format!("{public_url}/")) {
        Finding::fine(format!("{url} redirects to HTTPS, from this machine."))
    } else if answer.body_mut().read_to_string().is_ok_and(|body| body == NO_CERTIFICATE) {
        Finding::fine(format!("{url} reaches Guildhall, from this machine."))
    } else {
        not_guildhall(&url, answer.status())
    }
}

fn not_guildhall(url: &str, status: StatusCode) -> Finding {
    Finding::fault(
        format!("{url} answers {status}, and not as Guildhall does."),
        "Check that the DNS record points at this machine, that no other web server has the port, and that any proxy \
         reaches Guildhall.",
    )
}

fn unreachable(url: &str, error: &ureq::Error) -> Finding {
    let advice = if tls::is_cause_of(error) {
        "It has no certificate that browsers trust. Check the certificate, this machine's clock, and that the DNS record \
         points at this machine."
    } else {
        "Check that the server runs, that a DNS record (A, and AAAA if there is one) points at this machine, and that \
         the port is open in every firewall."
    };
    Finding::fault(format!("{url} cannot be reached: {error}"), advice)
}
