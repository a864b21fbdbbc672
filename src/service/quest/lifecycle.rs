//! Take, submit, review, abandon and expire: load in one query, and decide in the rules.

use super::generate_external_id;
use crate::{
    domain::{
        auth::{permission::Permission, quota::QuotaUse},
        change_set::ChangeSet,
        error::Code,
        event::{Actor, HunterRef},
        quest::{
            Quest,
            eligibility::Mode,
            history::History,
            lifecycle::{HeldQuest, Step},
            payout::{Payee, Settlement},
            state::QuestState,
        },
        types::{ids::QuestId, text::LongText},
    },
    service::{
        Db, Error, Result,
        auth::access::{ActingHunter, Caller, May, need::Review},
        write::{Decision, Precondition, unconditional},
    },
    store::{self, quest::lifecycle::QuestLookup},
};

pub fn take(
    db: &mut Db,
    contender: &ActingHunter,
    id: QuestId,
    mode: Mode,
    if_match: Precondition<Quest>,
) -> Result<Decision<Quest>> {
    let cue = QuestLookup { sender: contender.other_sender(), ..cue(contender.sender(), id) };
    let Some((mut scene, sender)) = store::quest::lifecycle::load_with_candidate(db, cue, &contender.named())? else {
        contender.confirm(db)?;
        return Err(Error::not_found("quest", id));
    };
    let caller = contender.being(&scene.people)?;
    if_match(Some(&scene.quest))?;
    scene.people.is_listening = caller.speaks_to(scene.people.id);
    let taker = HunterRef::new(scene.people.id, &scene.people.name, &scene.people.external_id);
    let actor = caller.actor(db, &[sender, Some(taker)])?;
    let run = scene.quest.is_standing().then(|| store::quest::conditions::next_run_id(db)).transpose()?;
    Ok(decision(&caller, actor, scene.take(mode, run.map(|id| (id, generate_external_id())))?))
}

pub fn submit(
    db: &mut Db,
    contender: &ActingHunter,
    id: QuestId,
    result: Option<&LongText>,
    if_match: Precondition<Quest>,
) -> Result<Decision<Settlement>> {
    let cue = QuestLookup { sender: contender.other_sender(), ..cue(contender.sender(), id) };
    let found = store::quest::lifecycle::load_with_participants(db, cue)?;
    let caller = contender.among(db, found.as_ref().map_or(&[], |(scene, _)| &scene.people))?;
    if let Some(run) = own_run(db, &caller, cue, found.as_ref(), if_match)? {
        return step(db, &caller, run, &unconditional, |scene| scene.submit(result.cloned()));
    }
    let (scene, sender) = found.ok_or_else(|| Error::not_found("quest", id))?;
    if !is_own(db, &caller, &scene)? {
        return Err(not_holder(&caller, &scene.quest));
    }
    step(db, &caller, (scene, sender), if_match, |scene| scene.submit(result.cloned()))
}

/// A hunter's step on a standing quest's own id means their taken run of it, though that quest has since been changed
/// or deleted. The precondition is on the quest that they named.
fn own_run(
    db: &mut Db,
    caller: &Caller,
    cue: QuestLookup,
    named: Option<&Loaded>,
    if_match: Precondition<Quest>,
) -> Result<Option<Loaded>> {
    let named = named.map(|(scene, _)| &scene.quest);
    let may_have_runs = named.is_none_or(|quest| quest.progress.state == QuestState::Available);
    let Some(hunter) = caller.own_hunter().filter(|_| may_have_runs) else { return Ok(None) };
    let Some(quest) = store::quest::conditions::taken_run(db, caller.guild, hunter, cue.quest)? else {
        return Ok(None);
    };
    if_match(named)?;
    Ok(store::quest::lifecycle::load_with_participants(db, QuestLookup { quest, ..cue })?)
}

pub fn approve(
    db: &mut Db,
    reviewer: &May<Review>,
    id: QuestId,
    if_match: Precondition<Quest>,
) -> Result<Decision<Settlement>> {
    let found = load_to_judge(db, reviewer, id)?;
    step(db, reviewer, found, if_match, HeldQuest::approve)
}

pub fn reject(
    db: &mut Db,
    reviewer: &May<Review>,
    id: QuestId,
    note: &LongText,
    if_match: Precondition<Quest>,
) -> Result<Decision<Quest>> {
    let found = load_to_judge(db, reviewer, id)?;
    let history = match found.0.quest.run {
        Some(_) => store::quest::conditions::history_of_holders(db, reviewer.guild, &found.0.quest)?,
        None => History::default(),
    };
    step(db, reviewer, found, if_match, |scene| scene.reject(note.clone(), &history))
}

/// For a holder, or for someone with `quests` or `review`, who then releases it. A run is then gone, and the answer is
/// its standing quest if that is still on the board.
pub fn abandon(db: &mut Db, caller: &Caller, id: QuestId, if_match: Precondition<Quest>) -> Result<Decision<Quest>> {
    let cue = cue(caller, id);
    let named = store::quest::lifecycle::load_with_participants(db, cue)?;
    let (found, if_match): (_, Precondition<Quest>) = match own_run(db, caller, cue, named.as_ref(), if_match)? {
        Some(run) => (run, &unconditional),
        None => (named.ok_or_else(|| Error::not_found("quest", id))?, if_match),
    };
    let is_holder = is_own(db, caller, &found.0)?;
    if !is_holder {
        let permission = if caller.has(Permission::Review) { Permission::Review } else { Permission::Quests };
        if caller.own_hunter().is_some() && !caller.has(permission) {
            return Err(not_holder(caller, &found.0.quest));
        }
        caller.require(permission, "release a quest (\"review\" allows it too)")?;
    }
    let mut decision = step(db, caller, found, if_match, HeldQuest::abandon)?;
    decision.outcome.quota = caller.own_hunter().filter(|_| is_holder).map(QuotaUse::action_of);
    decision.answered(|quest| {
        let standing = quest.run.as_ref().map(|run| store::quest::find(db, caller.guild, caller.rules(), run.of));
        let standing = standing.transpose()?.flatten();
        Ok(standing.filter(|standing| standing.progress.state == QuestState::Available).unwrap_or(quest))
    })
}

pub(in crate::service) fn cue(caller: &Caller, quest: QuestId) -> QuestLookup {
    QuestLookup { guild: caller.guild, rules: caller.rules(), quest, sender: caller.other_sender() }
}

/// A quest is a hunter's while they, their party or their company hold it, and after they have completed it.
pub(in crate::service) fn is_own(db: &mut Db, caller: &Caller, scene: &HeldQuest) -> Result<bool> {
    let Some(hunter) = caller.own_hunter() else { return Ok(false) };
    match scene.quest.progress.state {
        QuestState::Completed => Ok(store::quest::lifecycle::went_on(db, caller.guild, hunter, scene.quest.id)?),
        _ => Ok(scene.people.iter().any(|holder| holder.id == hunter)),
    }
}

/// The scene, and the name of whoever sent the request for another.
type Loaded = (HeldQuest, Option<HunterRef>);

pub(in crate::service) fn load(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Loaded> {
    store::quest::lifecycle::load_with_participants(db, cue(caller, id))?.ok_or_else(|| Error::not_found("quest", id))
}

fn load_to_judge(db: &mut Db, reviewer: &May<Review>, id: QuestId) -> Result<Loaded> {
    let found = load(db, reviewer, id)?;
    check_impartial(reviewer, &found.0.people)?;
    Ok(found)
}

pub(in crate::service) fn check_impartial<'a>(
    officer: &Caller,
    holders: impl IntoIterator<Item = &'a Payee>,
) -> Result<()> {
    holders.into_iter().try_for_each(|holder| officer.check_impartial(Some(holder.id), holder.player))
}

fn not_holder(caller: &Caller, quest: &Quest) -> Error {
    let detail = match caller.own_hunter().is_some_and(|hunter| caller.speaks_to(hunter)) {
        true => "Neither you nor your party holds this quest.",
        false => "Neither this hunter nor their party holds this quest.",
    };
    let is_repeated = quest.is_standing() && quest.progress.state == QuestState::Available;
    let runs = if is_repeated { " Any earlier run of it has been submitted, given up or has expired." } else { "" };
    Code::NotQuestHolder.because(format!("{detail}{runs}")).into()
}

fn step<T>(
    db: &mut Db,
    caller: &Caller,
    (scene, sender): Loaded,
    if_match: Precondition<Quest>,
    decide: impl FnOnce(HeldQuest) -> Step<T>,
) -> Result<Decision<T>> {
    if_match(Some(&scene.quest))?;
    let own = scene.people.iter().find(|holder| Some(holder.id) == caller.own_hunter());
    let actor = caller.actor(db, &[sender, own.map(Payee::mention)])?;
    Ok(decision(caller, actor, decide(scene)?))
}

fn decision<T>(caller: &Caller, actor: Actor, (outcome, answer): (ChangeSet, T)) -> Decision<T> {
    Decision { guild: caller.guild, rules: caller.rules().clone(), actor: Some(actor), outcome, answer }
}
