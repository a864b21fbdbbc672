//! Checks this machine's clock against the authority's, the database's and the kernel's own opinion.

use chrono::{DateTime, Utc};
use ureq::{Agent, http::header::DATE};

use super::finding::Finding;

const TOLERANCE_SECONDS: i64 = 30;
const ADVICE: &str = "Turn on time synchronisation. On Debian: apt install systemd-timesyncd; timedatectl set-ntp true";

pub fn check(agent: &Agent, directory: Option<&str>, database_ahead: Option<i64>) -> Finding {
    let authority_ahead = directory.and_then(|directory| {
        let answer = agent.get(directory).call().ok()?;
        let theirs = DateTime::parse_from_rfc2822(answer.headers().get(DATE)?.to_str().ok()?).ok()?;
        Some((theirs.to_utc() - Utc::now()).num_seconds())
    });
    judge(authority_ahead, database_ahead, is_synchronised())
}

fn judge(authority_ahead: Option<i64>, database_ahead: Option<i64>, is_synchronised: Option<bool>) -> Finding {
    for (whose, ahead) in [("certificate authority's", authority_ahead), ("database's", database_ahead)] {
        if let Some(ahead) = ahead.filter(|ahead| ahead.abs() > TOLERANCE_SECONDS) {
            let side = if ahead > 0 { "behind" } else { "ahead of" };
            return Finding::fault(format!("It is {} seconds {side} the {whose}.", ahead.abs()), ADVICE);
        }
    }
    match (authority_ahead, is_synchronised) {
        (Some(_), _) => Finding::fine("It agrees with the certificate authority's."),
        (None, Some(true)) => Finding::fine("It is kept in step with a time server."),
        (None, Some(false)) => Finding::warning("No time server keeps it in step, so deadlines may drift.", ADVICE),
        (None, None) => Finding::skipped("This system does not say whether a time server keeps it in step."),
    }
}

#[cfg(target_os = "linux")]
fn is_synchronised() -> Option<bool> {
    #[expect(unsafe_code, reason = "timex is plain numbers, and with its modes at zero, adjtimex only fills it in")]
    let state = unsafe { nix::libc::adjtimex(&mut std::mem::zeroed()) };
    (state >= 0).then_some(state != nix::libc::TIME_ERROR)
}

#[cfg(not(target_os = "linux"))]
fn is_synchronised() -> Option<bool> {
    None
}

#[cfg(test)]
mod tests {
    use super::{super::finding::Level::*, *};

    #[test]
    fn a_clock_may_be_half_a_minute_off() {
        for (authority, database, is_synchronised, level, words) in [
            (Some(30), Some(-30), Some(false), Fine, "agrees"),
            (Some(31), Some(0), Some(true), Fault, "31 seconds behind the certificate authority's"),
            (None, Some(-31), Some(true), Fault, "31 seconds ahead of the database's"),
            (None, Some(0), Some(true), Fine, "in step"),
            (None, Some(0), Some(false), Warning, "No time server"),
            (None, None, None, Skipped, "does not say"),
        ] {
            let finding = judge(authority, database, is_synchronised);
            assert!(finding.level == level && finding.text.contains(words), "{}", finding.text);
        }
    }
}
