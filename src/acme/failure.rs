//! What a failed order means for the operator.

use instant_acme::{Error, Problem};

use crate::service::{self, certificate::CertificateKey};

pub struct Failure(pub anyhow::Error);

impl Failure {
    fn problem(&self) -> Option<&Problem> {
        match self.0.downcast_ref::<Error>()? {
            Error::Api(problem) => Some(problem),
            _ => None,
        }
    }

    /// The last part of the problem's type, from RFC 8555, section 6.7.
    fn kind(&self) -> Option<&str> {
        self.problem()?.r#type.as_deref()?.rsplit(':').next()
    }

    pub fn is_rate_limit(&self) -> bool {
        self.kind() == Some("rateLimited")
    }

    pub fn is_account_gone(&self) -> bool {
        self.kind() == Some("accountDoesNotExist")
    }

    /// What to check, and then the cause, on one line.
    pub fn explain(&self, CertificateKey { domain, directory }: &CertificateKey) -> String {
        let record = format!("the DNS record of {domain} (A, and AAAA if it has one) points at this machine");
        let advice = match self.kind() {
            Some("dns" | "unknownHost") => format!(
                "The authority cannot find {domain}. Check that {record}, and that port 80 is open. A new record can \
                 take an hour to spread."
            ),
            Some("connection" | "tls") => format!(
                "The authority cannot reach this server. Check that {record}, and that port 80 is open in every firewall."
            ),
            Some("unauthorized" | "incorrectResponse") => format!(
                "The authority did not get this server's answer. Check that {record}, and that port 80 leads to \
                 Guildhall and not to another web server."
            ),
            Some("caa") => format!("A CAA record in the DNS of {domain} forbids this authority. Change or remove it."),
            Some("rejectedIdentifier") => {
                format!(
                    "The authority issues no certificate for {domain}. Check that --domain is a public name of yours."
                )
            }
            Some("rateLimited") => "The authority's rate limit is reached, and only waiting helps.".into(),
            Some("accountDoesNotExist") => "The authority has lost the account, so a new one will be made.".into(),
            Some(_) => "The authority refused the order.".into(),
            None if self.0.is::<service::Error>() => "The database failed during the order.".into(),
            None => format!(
                "The order at {directory} did not go through. Check that this machine can reach it, that its clock is \
                 right, and that it has root certificates (the package ca-certificates, or --acme-root)."
            ),
        };
        let said = self.problem().and_then(|problem| problem.detail.clone());
        let cause = said.unwrap_or_else(|| format!("{:#}", self.0));
        format!("{advice} Cause: {}", cause.chars().filter(|c| !c.is_control()).take(600).collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_problem_says_what_to_check() {
        let key = CertificateKey { domain: "guild.example".into(), directory: "https://acme.example".into() };
        for (kind, advice) in [
            ("dns", "DNS record of guild.example"),
            ("connection", "port 80 is open"),
            ("unauthorized", "another web server"),
            ("caa", "CAA record"),
            ("rejectedIdentifier", "--domain"),
            ("rateLimited", "waiting"),
            ("badCSR", "refused"),
        ] {
            let problem = serde_json::json!({"type": format!("urn:ietf:params:acme:error:{kind}"), "detail": "a\nb"});
            let failure = Failure(Error::Api(serde_json::from_value(problem).unwrap()).into());
            let text = failure.explain(&key);
            assert!(text.contains(advice) && text.ends_with("Cause: ab"), "{text}");
            assert_eq!(failure.is_rate_limit(), kind == "rateLimited");
        }
    }
}
