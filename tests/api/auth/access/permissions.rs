//! Every operation, tried with each single permission, with none and with all, by every way of holding them.

use super::request::{PreparedRequest, guild_with_every_feature};
use super::table::{TABLE, Who};
use crate::http::openapi::operations;
use crate::support::*;

/// Only the quest says who hosts it, and it is loaded after the body is read.
const HOST_MAY: [&str; 2] = ["POST /quests/{}/start", "POST /quests/{}/cancel"];

/// A caller whom no prepared request concerns.
struct Bearer {
    client: Client,
    /// Those that the request should have.
    permissions: Vec<&'static str>,
    is_hunter: bool,
    is_key: bool,
}

impl Bearer {
    fn has(&self, wanted: &str) -> bool {
        let includes_read = |held: &&str| ["quests", "review", "roster", "rewards"].contains(held);
        self.permissions.contains(&wanted) || (wanted == "read" && self.permissions.iter().any(includes_read))
    }

    fn verdict(&self, operation: &str, who: Who) -> Verdict {
        let unless = |admitted: bool, refusal| if admitted { Verdict::Served } else { refusal };
        let forbidden = Verdict::Refused(403, "forbidden");
        let not_holder = Verdict::Refused(403, "not_quest_holder");
        match who {
            // Ending a sign-in would spoil the rows that follow.
            Who::People | Who::HunterInPerson if !self.is_key => Verdict::Untried,
            Who::People if self.is_hunter && operation.ends_with("/calendar-link") => Verdict::Served,
            Who::Public => Verdict::Untried,
            Who::SignedIn => Verdict::Served,
            Who::Operator => Verdict::Refused(401, "unauthorized"),
            Who::Receiver => Verdict::Refused(404, "not_found"),
            Who::Holder if self.is_hunter && operation.ends_with("/submit") => not_holder,
            Who::People | Who::HunterInPerson | Who::MasterInPerson | Who::Holder => forbidden,
            Who::Hunters => unless(self.is_hunter, forbidden),
            Who::Needs(needed) => unless(self.has(needed), Verdict::Lacks(needed)),
            Who::NeedsAny(any) => unless(any.iter().any(|permission| self.has(permission)), Verdict::Lacks(any[0])),
            Who::NeedsBoth(first, second) if self.has(first) => unless(self.has(second), Verdict::Lacks(second)),
            Who::NeedsBoth(first, _) => Verdict::Lacks(first),
            Who::OwnerOr(any) if any.iter().any(|permission| self.has(permission)) => Verdict::Served,
            Who::OwnerOr(_) if self.is_hunter && operation.ends_with("/abandon") => not_holder,
            Who::OwnerOr(any) => Verdict::Lacks(any[0]),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Served,
    /// 403 `forbidden`, naming this permission.
    Lacks(&'static str),
    Refused(u16, &'static str),
    Untried,
}

impl Verdict {
    fn is_met_by(self, reply: &Reply) -> bool {
        match self {
            Self::Served | Self::Untried => reply.is_ok(),
            Self::Refused(status, code) => (reply.status, reply.code()) == (status, code),
            Self::Lacks(permission) => {
                Self::Refused(403, "forbidden").is_met_by(reply)
                    && text(&reply.json["detail"]).contains(&format!("\"{permission}\""))
            }
        }
    }
}

/// None, each single one, and all.
fn grants() -> impl Iterator<Item = Vec<&'static str>> {
    [vec![], PERMISSIONS.to_vec()].into_iter().chain(PERMISSIONS.map(|permission| vec![permission]))
}

fn and_act(permissions: &[&'static str]) -> Vec<&'static str> {
    PERMISSIONS.into_iter().filter(|permission| *permission == "act" || permissions.contains(permission)).collect()
}

fn assert_table_holds(guild: &Guild, bearers: impl Iterator<Item = Bearer>) {
    let bearers: Vec<_> = bearers.collect();
    let latest_event = || guild.master.read("/events?order=desc&limit=1");
    let mut wrong = Vec::new();
    let mut judge = |bearer: &Bearer, verdict: Verdict, reply: Reply| {
        let complaint = || format!("{:?} should be {verdict:?}: {reply:?}", bearer.permissions);
        wrong.extend((!verdict.is_met_by(&reply)).then(complaint));
    };

    for &(operation, who, body) in TABLE {
        let verdicts = bearers.iter().map(|bearer| (bearer, bearer.verdict(operation, who)));
        let (served, refused): (Vec<_>, Vec<_>) = verdicts
            .filter(|(_, verdict)| *verdict != Verdict::Untried)
            .partition(|(_, verdict)| *verdict == Verdict::Served);
        let mut prepared = PreparedRequest::new(guild, operation, body);
        let before = latest_event();
        for (bearer, verdict) in refused {
            let request = prepared.request(&bearer.client);
            judge(bearer, verdict, request.send());
            if matches!(verdict, Verdict::Lacks(_)) && !body.is_empty() && !HOST_MAY.contains(&operation) {
                judge(bearer, verdict, request.body("application/json", "{ no JSON").send());
            }
        }
        assert_eq!(latest_event(), before, "a refused {operation} changed something");

        for (turn, (bearer, verdict)) in served.into_iter().enumerate() {
            if turn > 0 && prepared.method != "GET" {
                prepared = PreparedRequest::new(guild, operation, body);
            }
            if prepared.path == "/events/stream" {
                bearer.client.stream();
            } else {
                judge(bearer, verdict, prepared.request(&bearer.client).send());
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_officer_has_what_they_were_given() {
    let guild = guild_with_every_feature();
    let bearer = |permissions: Vec<_>| Bearer {
        client: guild.officer(&permissions).client,
        permissions,
        is_hunter: true,
        is_key: false,
    };

    assert_table_holds(&guild, grants().map(bearer));
}

#[test]
fn a_key_has_what_it_was_given() {
    let guild = guild_with_every_feature();
    let bearer = |permissions: Vec<_>| Bearer {
        client: guild.scoped_key(&permissions),
        permissions,
        is_hunter: false,
        is_key: true,
    };

    assert_table_holds(&guild, grants().chain([vec!["roster", "act"]]).map(bearer));
}

#[test]
fn acting_as_an_officer_gives_no_more_than_the_officer_has() {
    let guild = guild_with_every_feature();
    let bearer = |permissions: Vec<_>| Bearer {
        client: guild.master.acting_as(&guild.hunter_with(json!({"permissions": permissions}))),
        permissions,
        is_hunter: true,
        is_key: false,
    };

    assert_table_holds(&guild, grants().map(bearer));
}

#[test]
fn acting_as_an_officer_gives_no_more_than_the_sender_has() {
    let guild = guild_with_every_feature();
    let bearer = |sender: Client, permissions, is_key| Bearer {
        client: sender.acting_as(&guild.hunter_with(json!({"permissions": PERMISSIONS}))),
        permissions,
        is_hunter: true,
        is_key,
    };
    let keys = grants().map(|given| bearer(guild.scoped_key(&and_act(&given)), and_act(&given), true));
    let officer = bearer(guild.officer(&["review", "act"]).client, vec!["review", "act"], false);

    assert_table_holds(&guild, keys.chain([officer]));
}

#[test]
fn minted_tokens_carry_no_permission_even_after_a_refresh() {
    let guild = guild_with_every_feature();
    let minted_by = |minter: &Client| {
        let officer = guild.hunter_with(json!({"permissions": PERMISSIONS}));
        minter.post_empty(&officer.at("tokens")).expect_ok()
    };
    let by_the_master = minted_by(&guild.master);
    let refreshed = guild.anonymous().refresh(&minted_by(&guild.scoped_key(&PERMISSIONS))).expect_ok();
    let by_an_officer = minted_by(&guild.officer(&["act"]));
    let bearer = |tokens: Value| Bearer {
        client: guild.master.signed_in(&tokens),
        permissions: vec![],
        is_hunter: true,
        is_key: false,
    };

    assert_table_holds(&guild, [by_the_master, refreshed, by_an_officer].into_iter().map(bearer));
}

#[test]
fn without_act_nobody_acts_as_a_hunter_on_any_operation() {
    let guild = guild_with_every_feature();
    let senders = [guild.officer(&all_but("act")).client, guild.scoped_key(&all_but("act"))];

    for &(operation, who, body) in TABLE {
        if matches!(who, Who::Public | Who::Operator | Who::People | Who::HunterInPerson) {
            continue;
        }
        let prepared = PreparedRequest::new(&guild, operation, body);
        for sender in &senders {
            let reply = prepared.request(&sender.acting_as(&prepared.owner)).send();
            assert!(Verdict::Lacks("act").is_met_by(&reply), "{reply:?}");
        }
    }
}

#[test]
fn the_openapi_document_names_the_permissions_that_the_table_enforces() {
    let document = TestGuild::new().anonymous().read("//openapi.json");

    for operation in operations(&document) {
        let shape = operation.shape();
        let (_, who, _) = TABLE.iter().find(|(row, ..)| row.split('?').next() == Some(&shape)).expect(&shape);
        let enforced = match *who {
            Who::Needs(needed) => vec![needed],
            Who::NeedsBoth(first, second) => {
                assert_says(&operation.spec["description"], &[&format!("`{second}`")], &[]);
                vec![first]
            }
            Who::OwnerOr(any) | Who::NeedsAny(any) => any.to_vec(),
            _ => vec![],
        };
        assert_eq!(operation.spec["x-permissions"], json!(enforced), "{shape}");
    }
}
