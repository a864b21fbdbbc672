//! Take, submit, review, abandon and expire: load in one query, decide in the rules, write in one statement.

use super::{
    Db, Error, Result,
    access::{Caller, Master, Player},
    write::write_in_one_statement,
};
use crate::{
    rules::{
        event::{Actor, Event, HeroEvent, HunterEvent},
        ids::{GuildId, QuestId, UserId},
        progress::{Progress, QuestState},
        quest::Quest,
        refusal::Code,
        reward::{self, Holder, Settlement},
        taking::Mode,
        text::LongText,
    },
    store::{self, event::Announcement, progress::Scene},
};

type Held = Scene<Vec<Holder>>;

pub fn take(db: &mut Db, player: &Player, id: QuestId, mode: Mode) -> Result<Quest> {
    write_in_one_statement(db, |db| {
        let scene = store::progress::with_taker(db, player.guild, player.user, id)?;
        let Scene { mut quest, people: taker, now } = scene.ok_or_else(|| Error::not_found("quest", id))?;
        let (taken_by, version) = taker.take(&quest, mode, player.rules())?;
        quest.progress = quest.taken(taken_by, now);
        let actor = player.actor(db, Some(&taker.name))?;
        let news = Announcement::new(Some(&actor), &[Event::QuestTaken((&quest).into())])?;
        store::progress::save_taken(db, player.guild, &quest, version, &news)?;
        Ok(quest)
    })
}

/// Pays at once, unless the quest needs review.
pub fn submit(db: &mut Db, player: &Player, id: QuestId, result: Option<&LongText>) -> Result<(Quest, Settlement)> {
    write_in_one_statement(db, |db| {
        let (mut scene, actor) = load_for(db, player, id)?;
        scene.quest.progress = scene.quest.submitted(result.cloned(), scene.now)?;
        if scene.quest.progress.state == QuestState::Completed {
            return pay(db, player, &actor, scene);
        }
        let news = Announcement::new(Some(&actor), &[Event::QuestSubmitted((&scene.quest).into())])?;
        store::progress::save(db, player.guild, &scene.quest, &news)?;
        Ok((scene.quest, Settlement::default()))
    })
}

pub fn approve(db: &mut Db, master: &Master, id: QuestId) -> Result<(Quest, Settlement)> {
    write_in_one_statement(db, |db| {
        let (mut scene, actor) = load_for(db, master, id)?;
        scene.quest.progress = scene.quest.approved(scene.now)?;
        pay(db, master, &actor, scene)
    })
}

pub fn reject(db: &mut Db, master: &Master, id: QuestId, note: &LongText) -> Result<Quest> {
    write_in_one_statement(db, |db| {
        let (Scene { mut quest, now, .. }, actor) = load_for(db, master, id)?;
        quest.progress = quest.rejected(note.clone(), now)?;
        let news = Announcement::new(Some(&actor), &[Event::QuestRejected((&quest).into())])?;
        store::progress::save(db, master.guild, &quest, &news)?;
        Ok(quest)
    })
}

/// For the holder or the Guild Master.
pub fn abandon(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Quest> {
    write_in_one_statement(db, |db| {
        let (Scene { mut quest, .. }, actor) = load_for(db, caller, id)?;
        let news = Announcement::new(Some(&actor), &[Event::QuestAbandoned((&quest).into())])?;
        quest.progress = quest.abandoned()?;
        store::progress::save(db, caller.guild, &quest, &news)?;
        Ok(quest)
    })
}

/// Puts a batch of overdue quests back on the board, and gives its size. Any number of servers may do so at once.
pub fn expire_overdue(db: &mut Db) -> Result<usize> {
    let overdue = store::progress::overdue(db, 200)?;
    for &(guild, id) in &overdue {
        write_in_one_statement(db, |db| expire(db, guild, id))?;
    }
    Ok(overdue.len())
}

fn expire(db: &mut Db, guild: GuildId, id: QuestId) -> Result<()> {
    let scene = store::progress::with_holders(db, guild, id)?;
    if let Some(Scene { mut quest, .. }) = scene.filter(|scene| scene.quest.progress.is_overdue(scene.now)) {
        let news = Announcement::new(None, &[Event::QuestExpired((&quest).into())])?;
        quest.progress = Progress::AVAILABLE;
        store::progress::save(db, guild, &quest, &news)?;
    }
    Ok(())
}

/// A quest is a hunter's while they or their party hold it, and after it has paid them.
pub(super) fn is_theirs(db: &mut Db, caller: &Caller, hunter: UserId, scene: &Held) -> Result<bool> {
    match scene.quest.progress.state {
        QuestState::Completed => Ok(store::ledger::was_paid(db, caller.guild, hunter, scene.quest.id)?),
        _ => Ok(scene.people.iter().any(|holder| holder.id == hunter)),
    }
}

/// Loads the quest for its next step, which a hunter may take only if it is theirs.
fn load_for(db: &mut Db, caller: &Caller, id: QuestId) -> Result<(Held, Actor)> {
    let scene = store::progress::with_holders(db, caller.guild, id)?.ok_or_else(|| Error::not_found("quest", id))?;
    if let Some(hunter) = caller.as_hunter()
        && !is_theirs(db, caller, hunter, &scene)?
    {
        return Err(Code::NotQuestHolder.because("Neither you nor your party holds this quest.").into());
    }
    let name = scene.people.iter().find(|holder| holder.id == caller.user).map(|holder| &holder.name);
    let actor = caller.actor(db, name)?;
    Ok((scene, actor))
}

fn pay(db: &mut Db, caller: &Caller, actor: &Actor, Scene { quest, people, .. }: Held) -> Result<(Quest, Settlement)> {
    let settlement = reward::settle(&quest, people, caller.rules());
    let mut events = vec![Event::QuestCompleted((&quest).into())];
    for Holder { id, name, hero } in
        settlement.payouts.iter().filter(|paid| paid.gain.leveled_up).map(|paid| &paid.holder)
    {
        events.extend(
            hero.iter().map(|(hero, _)| Event::HeroLeveledUp(HeroEvent::new(HunterEvent::new(*id, name), hero))),
        );
    }
    store::progress::save_settled(db, caller.guild, &quest, &settlement, &Announcement::new(Some(actor), &events)?)?;
    Ok((quest, settlement))
}
