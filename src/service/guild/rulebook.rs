//! Reading and changing a guild's rulebook.

use crate::{
    domain::{
        change_set::ChangeSet,
        event::{Event, RulebookEvent},
        guild::rulebook::{Rulebook, Rules, impact::RulebookImpact},
        quest::state::QuestState,
        types::ids::GuildId,
    },
    service::{
        Db, Error, Page, Result, Window,
        auth::access::{Caller, May, need::Settings},
        context::AppContext,
        people::void_offers,
        write::{Precondition, write},
    },
    store::{self, apply::apply, quest::list::QuestFilter},
};

const PAGE: u16 = 1000;

pub fn get(db: &mut Db, caller: &Caller) -> Result<Rules> {
    Ok(store::guild::rulebook::current(db, caller.guild)?)
}

/// Returns the impact, and whether a new edition was stored. A dry run takes no locks.
pub fn change<'a>(
    db: &mut Db,
    context: &AppContext,
    officer: &May<Settings>,
    book: &'a Rulebook,
    dry_run: bool,
    if_match: Precondition<Rulebook>,
) -> Result<(RulebookImpact<'a>, bool)> {
    let guild = officer.guild;
    let check = |db: &mut Db| {
        let old = store::guild::rulebook::current(db, guild)?;
        if_match(Some(&old))?;
        let is_new = *old != *book;
        Ok((if is_new { compute_impact(db, guild, &old, book)? } else { RulebookImpact::new(&old, book) }, is_new))
    };
    if dry_run {
        return check(db).map(|(impact, _)| (impact, false));
    }
    let adopt = |db: &mut Db| {
        // Wait for a running import first, or all the guild's writes would queue behind this change until the import
        // ends.
        store::spreadsheet::lock_imports(db, guild)?;
        store::guild::rulebook::lock(db, guild)?;
        let (impact, is_new) = check(db)?;
        if is_new {
            let old = store::guild::rulebook::current(db, guild)?;
            if old.time_zone != book.time_zone {
                store::guild::rulebook::leave_time_zone(db, guild, &old.time_zone)?;
            }
            let actor = officer.actor(db, &[])?;
            let rules = store::guild::rulebook::adopt(db, guild, book)?;
            let data =
                RulebookEvent { hunters_reranked: impact.hunters_reranked, quests_reranked: impact.quests_reranked };
            apply(db, guild, Some(&rules), Some(&actor), &ChangeSet::with_event(Event::RulebookUpdated(data)), None)?;
            let void = store::people::offer::not_in_rulebook(db, guild, &rules)?;
            void_offers::close_void(db, guild, &rules, void)?;
            store::guild::rulebook::rerank(db, guild, &rules, &impact)?;
            if book.characters.as_ref().is_none_or(|characters| !characters.needs_approval) {
                store::people::character::approve_all(db, guild)?;
            }
        }
        Ok((impact, is_new))
    };
    context.auth_cache.invalidate_after(|| write(db, adopt))
}

fn compute_impact<'a>(db: &mut Db, guild: GuildId, old: &Rules, book: &'a Rulebook) -> Result<RulebookImpact<'a>> {
    let mut impact = RulebookImpact::new(old, book);
    for_each_row(
        |page| store::people::hunter::list(db, guild, old, &Default::default(), page),
        |hunter| impact.hunter(hunter),
    )?;
    for_each_row(|page| store::people::party::list(db, guild, old, None, page), |party| impact.party(party))?;
    for state in [QuestState::Available, QuestState::Taken, QuestState::Submitted] {
        let filter = QuestFilter { state: Some(state), ..QuestFilter::default() };
        for_each_row(|page| store::quest::list::list(db, guild, old, &filter, page), |quest| impact.quest(quest))?;
    }
    match impact.conflict_count {
        0 => Ok(impact),
        count => Err(Error::Conflict { count, listed: impact.conflicts }),
    }
}

fn for_each_row<T>(mut read: impl FnMut(Window) -> store::Result<Page<T>>, mut visit: impl FnMut(&T)) -> Result<()> {
    let mut window = Window { limit: PAGE, after: None };
    loop {
        let Page { items, next } = read(window)?;
        items.iter().for_each(&mut visit);
        let Some(next) = next else { return Ok(()) };
        window.after = Some(next);
    }
}
