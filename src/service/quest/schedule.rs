//! Copying a session to later dates, and cancelling one.

use super::{generate_external_id, host::is_host, options::check_not_required, post, sign_up};
use crate::{
    domain::{
        auth::permission::Permission,
        quest::{
            Quest,
            session::{CopyCount, CopyInterval},
        },
        types::{ids::QuestId, text::LongText},
    },
    service::{
        Db, Result,
        auth::access::{Caller, May, need::Quests},
        write::{Precondition, commit_changes, in_transaction},
    },
    store,
};

pub fn copy(
    db: &mut Db,
    officer: &May<Quests>,
    id: QuestId,
    every_days: CopyInterval,
    count: CopyCount,
) -> Result<Vec<Quest>> {
    in_transaction(db, officer, |db| {
        let definitions = super::get(db, officer, id)?.copies(every_days, count, generate_external_id)?;
        definitions.into_iter().map(|definition| post(db, officer, definition)).collect()
    })
}

pub fn cancel(
    db: &mut Db,
    caller: &Caller,
    id: QuestId,
    reason: &LongText,
    if_match: Precondition<Quest>,
) -> Result<Quest> {
    in_transaction(db, caller, |db| {
        let sign_ups = sign_up::lock(db, caller, id)?;
        let quest = &sign_ups.quest;
        // Whoever may settle or delete a session may also cancel it.
        if !is_host(caller, quest) && !caller.uses(Permission::Review) {
            caller.require(Permission::Quests, "cancel a quest that they do not host")?;
        }
        if_match(Some(quest))?;
        let company = store::people::hunter::find_all(db, caller.guild, caller.rules(), &quest.participant_ids())?;
        let (changes, quest) = sign_ups.cancel(reason.clone(), &company)?;
        check_not_required(db, caller, &quest)?;
        commit_changes(db, caller, &changes)?;
        Ok(quest)
    })
}
