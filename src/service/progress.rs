//! Take, submit, review, abandon and expire: load in one query, and decide in the rules.

use super::{
    Db, Error, Result,
    access::{Caller, Contender, May, need::Review},
    write::{Decision, Precondition, play},
};
use crate::{
    rules::{
        ids::{QuestId, UserId},
        permission::Permission,
        progress::QuestState,
        quest::Quest,
        refusal::Code,
        reward::Settlement,
        scene::{Held, Step},
        taking::Mode,
        text::{LongText, Name},
    },
    store::{self, progress::Cue},
};

pub fn take(
    db: &mut Db,
    contender: &Contender,
    id: QuestId,
    mode: Mode,
    seen: Precondition<Quest>,
) -> Result<Decision<Quest>> {
    let Some((mut scene, sender)) = store::progress::with_taker(db, cue(contender, id), contender.hunter())? else {
        contender.confirm(db)?;
        return Err(Error::not_found("quest", id));
    };
    seen(Some(&scene.quest))?;
    scene.people.is_listening = contender.speaks_to(contender.hunter());
    let taker = scene.people.name.clone();
    let (outcome, answer) = scene.take(mode)?;
    let actor = contender.actor(db, &names(contender, sender.as_ref(), Some(&taker)))?;
    Ok(Decision { guild: contender.guild, rules: contender.rules(), actor: Some(actor), outcome, answer })
}

pub fn submit(
    db: &mut Db,
    contender: &Contender,
    id: QuestId,
    result: Option<&LongText>,
    seen: Precondition<Quest>,
) -> Result<Decision<Settlement>> {
    step(db, contender, id, seen, Entitled::Holder, |scene| scene.submit(result.cloned()))
        .or_else(|refusal| contender.confirm(db).and(Err(refusal)))
}

pub fn approve(
    db: &mut Db,
    reviewer: &May<Review>,
    id: QuestId,
    seen: Precondition<Quest>,
) -> Result<Decision<Settlement>> {
    step(db, reviewer, id, seen, Entitled::ByPermission, Held::approve)
}

pub fn reject(
    db: &mut Db,
    reviewer: &May<Review>,
    id: QuestId,
    note: &LongText,
    seen: Precondition<Quest>,
) -> Result<Decision<Quest>> {
    step(db, reviewer, id, seen, Entitled::ByPermission, |scene| scene.reject(note.clone()))
}

/// For a holder, or for someone with `quests` or `review`, who then releases it.
pub fn abandon(db: &mut Db, caller: &Caller, id: QuestId, seen: Precondition<Quest>) -> Result<Decision<Quest>> {
    let releases = caller.has(Permission::Quests) || caller.has(Permission::Review);
    step(db, caller, id, seen, if releases { Entitled::ByPermission } else { Entitled::Holder }, Held::abandon)
}

/// Puts a batch of overdue quests back on the board, and gives its size. Any number of servers may do so at once.
pub fn expire_overdue(db: &mut Db) -> Result<usize> {
    let overdue = store::progress::overdue(db, 200)?;
    for &(guild, quest) in &overdue {
        play(db, |db| {
            let rules = store::rulebook::current(db, guild)?;
            let scene = store::progress::with_holders(db, Cue { guild, rules, quest, sender: None })?;
            let outcome = scene.map(|(scene, _)| scene.expire()).unwrap_or_default();
            Ok(Decision { guild, rules, actor: None, outcome, answer: () })
        })?;
    }
    Ok(overdue.len())
}

pub(super) fn cue(caller: &Caller, quest: QuestId) -> Cue {
    Cue { guild: caller.guild, rules: caller.rules(), quest, sender: caller.other_sender() }
}

/// A quest is a hunter's while they or their party hold it, and after they have completed it.
pub(super) fn is_own(db: &mut Db, caller: &Caller, scene: &Held) -> Result<bool> {
    let Some(hunter) = caller.own_hunter() else { return Ok(false) };
    match scene.quest.progress.state {
        QuestState::Completed => Ok(store::progress::went_on(db, caller.guild, hunter, scene.quest.id)?),
        _ => Ok(scene.people.iter().any(|holder| holder.id == hunter)),
    }
}

#[derive(PartialEq)]
enum Entitled {
    ByPermission,
    /// Only if the quest is their own.
    Holder,
}

fn step<T>(
    db: &mut Db,
    caller: &Caller,
    id: QuestId,
    seen: Precondition<Quest>,
    entitled: Entitled,
    decide: impl FnOnce(Held) -> Step<T>,
) -> Result<Decision<T>> {
    let found = store::progress::with_holders(db, cue(caller, id))?;
    let (scene, sender) = found.ok_or_else(|| Error::not_found("quest", id))?;
    if entitled == Entitled::Holder && !is_own(db, caller, &scene)? {
        let detail = match caller.own_hunter().is_none_or(|hunter| caller.speaks_to(hunter)) {
            true => "Neither you nor your party holds this quest.",
            false => "Neither this hunter nor their party holds this quest.",
        };
        return Err(Code::NotQuestHolder.because(detail).into());
    }
    seen(Some(&scene.quest))?;
    let own = scene.people.iter().find(|holder| Some(holder.id) == caller.own_hunter());
    let actor = caller.actor(db, &names(caller, sender.as_ref(), own.map(|holder| &holder.name)))?;
    let (outcome, answer) = decide(scene)?;
    Ok(Decision { guild: caller.guild, rules: caller.rules(), actor: Some(actor), outcome, answer })
}

fn names<'a>(caller: &Caller, sender: Option<&'a Name>, own: Option<&'a Name>) -> Vec<(UserId, &'a Name)> {
    caller.other_sender().zip(sender).into_iter().chain(caller.own_hunter().zip(own)).collect()
}
