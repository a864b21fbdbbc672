//! Every operation, tried by every kind of caller.

mod permissions;
mod request;
mod table;

use std::collections::BTreeSet;

use self::request::{PreparedRequest, guild_with_every_feature};
use self::table::{TABLE, Who};
use crate::http::openapi::operations;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Caller {
    Nobody,
    BadToken,
    Operator,
    Master,
    Key,
    Owner,
    OtherHunter,
    ForeignMaster,
    ForeignHunter,
}

impl Who {
    fn admits(self) -> &'static [Caller] {
        use Caller::*;
        match self {
            Self::Public => &[Nobody],
            Self::Operator => &[Operator],
            Self::SignedIn => &[Master, Key, Owner, OtherHunter],
            Self::People => &[Master, Owner],
            Self::Needs(_) | Self::NeedsAny(_) | Self::NeedsBoth(..) => &[Master, Key],
            Self::MasterInPerson => &[Master],
            Self::OwnerOr(_) => &[Master, Key, Owner],
            Self::Hunters => &[Owner, OtherHunter],
            Self::Holder | Self::Receiver | Self::HunterInPerson => &[Owner],
        }
    }

    /// Each caller that must be turned away, and with what status.
    fn refuses(self, operation: &str) -> Vec<(Caller, u16)> {
        use Caller::*;
        let mut refused = vec![(Nobody, 401), (BadToken, 401)];
        match self {
            Self::Public => refused.clear(),
            Self::Operator => refused.extend([(Master, 401), (Key, 401), (Owner, 401)]),
            Self::HunterInPerson => refused.extend([(Operator, 401), (Master, 403), (Key, 403)]),
            Self::People => refused.extend([(Operator, 401), (Key, 403)]),
            Self::Receiver => refused.extend([(Operator, 401), (Master, 404), (Key, 404), (OtherHunter, 404)]),
            _ => {
                let unadmitted = [Master, Key, Owner, OtherHunter].into_iter().filter(|c| !self.admits().contains(c));
                refused.extend(unadmitted.map(|caller| (caller, 403)).chain([(Operator, 401)]));
            }
        }
        if operation.contains("{}") || operation.contains("$owner") {
            for (role, foreigner) in [(Master, ForeignMaster), (Owner, ForeignHunter)] {
                refused.extend(self.admits().contains(&role).then_some((foreigner, 404)));
            }
        }
        refused
    }
}

/// Everyone who calls, but for the owner, who comes with each prepared request.
struct Callers {
    home: TestGuild,
    key: Client,
    neighbour: Hunter,
    rivals: Guild,
    rival: Hunter,
}

impl Callers {
    fn new() -> Self {
        let home = guild_with_every_feature();
        let rivals = home.other_guild();
        Self { key: home.api_key("Bot").1, neighbour: home.hunter(50), rival: rivals.hunter(50), rivals, home }
    }

    fn client(&self, caller: Caller, prepared: &PreparedRequest) -> Client {
        match caller {
            Caller::Nobody => self.home.anonymous(),
            Caller::BadToken => self.home.anonymous().with_token("not.a.token"),
            Caller::Operator => self.home.anonymous().with_token(OPERATOR_KEY),
            // Logging out must not end the sign-in that prepares the requests.
            Caller::Master if prepared.path == "/auth/logout" => Guild::first_of(&self.home.server).master,
            Caller::Master => self.home.master.clone(),
            Caller::Key => self.key.clone(),
            Caller::Owner => prepared.owner.client.clone(),
            Caller::OtherHunter => self.neighbour.client.clone(),
            Caller::ForeignMaster => self.rivals.master.clone(),
            Caller::ForeignHunter => self.rival.client.clone(),
        }
    }
}

#[test]
fn every_operation_of_the_openapi_document_has_a_row() {
    let document = TestGuild::new().anonymous().read("//openapi.json");

    let documented: BTreeSet<_> = operations(&document).iter().map(|operation| operation.shape()).collect();
    let rows: BTreeSet<_> =
        TABLE.iter().map(|(operation, ..)| operation.split('?').next().unwrap().to_owned()).collect();

    assert_eq!(Vec::from_iter(documented.difference(&rows)), [""; 0], "these need a row in the access table");
    let undocumented = rows.difference(&documented).filter(|row| !row.contains("//"));
    assert_eq!(Vec::from_iter(undocumented), [""; 0], "these are missing from the OpenAPI document");
}

#[test]
fn each_operation_serves_those_whom_its_row_admits() {
    let callers = Callers::new();
    let mut wrong = Vec::new();

    for &(operation, who, body) in TABLE {
        for &caller in who.admits() {
            let prepared = PreparedRequest::new(&callers.home, operation, body);
            let client = callers.client(caller, &prepared);
            if prepared.path == "/events/stream" {
                client.stream();
                continue;
            }
            let reply = prepared.request(&client).send();
            // Only a server without a guild can be set up.
            let is_served =
                if prepared.path.starts_with("/auth/setup") { reply.code() == "already_set_up" } else { reply.is_ok() };
            wrong.extend((!is_served).then(|| format!("{caller:?}: {reply:?}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_operation_refuses_everyone_else_and_changes_nothing() {
    let callers = Callers::new();
    let latest_event = || callers.home.master.read("/events?order=desc&limit=1");
    let mut wrong = Vec::new();

    for &(operation, who, body) in TABLE {
        let prepared = PreparedRequest::new(&callers.home, operation, body);
        let before = latest_event();
        for (caller, status) in who.refuses(operation) {
            let reply = prepared.request(&callers.client(caller, &prepared)).send();
            let concerns_a_holder = operation.ends_with("/submit") || operation.ends_with("/abandon");
            let code = match status {
                401 => "unauthorized",
                404 => "not_found",
                _ if concerns_a_holder && caller == Caller::OtherHunter => "not_quest_holder",
                _ => "forbidden",
            };
            let right = (reply.status, reply.code()) == (status, code);
            wrong.extend((!right).then(|| format!("{caller:?} should get {status} {code}: {reply:?}")));
        }
        assert_eq!(latest_event(), before, "{operation}");
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_post_that_changes_the_guild_is_replayed_under_its_idempotency_key() {
    let callers = Callers::new();
    let latest_event = || callers.home.master.read("/events?order=desc&limit=1");
    let exempt =
        ["/auth/", "/guilds", "/api-keys", "/tokens", "/invitations", "/webhooks", "/calendar-link", "/discord"];

    for &(operation, who, body) in TABLE {
        if !operation.starts_with("POST") || exempt.iter().any(|part| operation.contains(part)) {
            continue;
        }
        let prepared = PreparedRequest::new(&callers.home, operation, body);
        let request =
            prepared.request(&callers.client(who.admits()[0], &prepared)).header("Idempotency-Key", operation);
        let (first, written) = (request.send(), latest_event());

        let again = request.send();

        assert_eq!(again.expect_status(first.status), first.expect_ok());
        assert_eq!(again.header("Idempotency-Replayed"), Some("true"), "{operation}");
        assert_eq!(latest_event(), written, "{operation}");
    }
}
