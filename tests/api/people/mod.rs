//! Officers, characters, invitations and the parties that players form. `access` has who may call each operation.

mod accounts;
mod characters;
mod invitations;
mod naming;
mod offers;
mod own_affairs;
mod permissions;
mod personal_links;
mod public_board;
mod retiring;
mod rising;

use crate::support::*;

/// A 403 that names the permission.
#[track_caller]
fn expect_lacks(reply: &Reply, permission: &str) {
    assert_says(&reply.expect_problem(403, "forbidden")["detail"], &[&format!("\"{permission}\"")], &[]);
}

#[track_caller]
fn assert_fields(object: &Value, expected: &str) {
    let mut expected: Vec<_> = expected.split(' ').collect();
    let mut found: Vec<_> = object.as_object().unwrap().keys().collect();
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected);
}

/// The events that the client sees whose type starts so.
fn events_of(client: &Client, prefix: &str) -> Vec<Value> {
    client.list("/events").into_iter().filter(|event| text(&event["type"]).starts_with(prefix)).collect()
}

fn preview(guild: &TestGuild, invitation: &Resource) -> Reply {
    guild.anonymous().post("/auth/invitation", json!({"code": invitation.json["code"]}))
}

/// For the Guild Master's eyes, so that it costs none of an address's ten wrong codes.
fn is_open(guild: &Guild, invitation: &Resource) -> bool {
    ids(&guild.master.list("/invitations")).contains(&invitation.id)
}
