//! What a session's host may do without a permission, what they are paid, and what happens when a host is deleted.

use crate::{
    domain::{
        auth::permission::Permission,
        event::{Event, ExternalIds, QuestEvent},
        guild::rulebook::HostReward,
        quest::{Quest, host_reward::HostPayment, state::QuestState},
        types::ids::UserId,
    },
    service::{Db, Result, Window, auth::access::Caller, write::emit_all},
    store::{self, quest::list::QuestFilter},
};

pub(super) fn is_host(caller: &Caller, quest: &Quest) -> bool {
    caller.officers().any(|user| quest.is_hosted_by(user))
}

/// `verb` is what is to be done with the quest, for the refusal.
pub(super) fn check_host_or_review(caller: &Caller, quest: &Quest, verb: &str) -> Result<()> {
    if is_host(caller, quest) {
        return Ok(());
    }
    caller.require(Permission::Review, &format!("{verb} a quest that they do not host"))
}

/// What the host of a held session gets when it is completed. A quest without a reward for its host costs no query.
pub(super) fn load_payment(
    db: &mut Db,
    caller: &Caller,
    quest: &Quest,
    ruled: Option<HostReward>,
) -> Result<Option<HostPayment>> {
    let Some(award) = quest.host_award(ruled, quest.rules.host_reward)? else { return Ok(None) };
    let (_, mut found) = store::economy::transfers::open(db, caller.guild, caller.rules(), &[award.hunter], &[], &[])?;
    let (_, mut ids) = store::economy::award::next_ids(db, &found)?;
    Ok(found.pop().zip(ids.pop()).map(|(host, id)| HostPayment { award, id, host }))
}

/// Announces that the available sessions of a hunter who is being deleted have no host.
pub(in crate::service) fn stop_hosting(db: &mut Db, caller: &Caller, hunter: UserId) -> Result<()> {
    let hosted = QuestFilter {
        state: Some(QuestState::Available),
        has_seats: Some(true),
        hosts: Some(vec![hunter]),
        ..QuestFilter::default()
    };
    let window = Window { limit: u16::MAX, after: None };
    let sessions = store::quest::list::list(db, caller.guild, caller.rules(), &hosted, window)?.items;
    if sessions.is_empty() {
        return Ok(());
    }
    let updated = |quest| Event::QuestUpdated(QuestEvent::new(&Quest { host: None, ..quest }, &ExternalIds::default()));
    emit_all(db, caller, sessions.into_iter().map(updated).collect())
}
