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
    let try_on = |db: &mut Db| {
        let old = store::guild::rulebook::current(db, guild)?;
        if_match(Some(&old))?;
        let is_new = *old != *book;
        Ok((if is_new { fit(db, guild, &old, book)? } else { RulebookImpact::new(&old, book) }, is_new))
    };
    if dry_run {
        return try_on(db).map(|(fitting, _)| (fitting, false));
    }
    let adopt = |db: &mut Db| {
        // Wait for a running import first, or all the guild's writes would queue behind this change until the import
        // ends.
        store::spreadsheet::lock_imports(db, guild)?;
        store::guild::rulebook::lock(db, guild)?;
        let (fitting, is_new) = try_on(db)?;
        if is_new {
            let old = store::guild::rulebook::current(db, guild)?;
            if old.time_zone != book.time_zone {
                store::guild::rulebook::leave_time_zone(db, guild, &old.time_zone)?;
            }
            let (actor, rules) = (officer.actor(db, &[])?, store::guild::rulebook::adopt(db, guild, book)?);
            let data =
                RulebookEvent { hunters_reranked: fitting.hunters_reranked, quests_reranked: fitting.quests_reranked };
            apply(db, guild, Some(&rules), Some(&actor), &ChangeSet::announcing(Event::RulebookUpdated(data)), None)?;
            let void = store::people::offer::not_in_rulebook(db, guild, &rules)?;
            void_offers::close_void(db, guild, &rules, void)?;
            store::guild::rulebook::rank_anew(db, guild, &rules, &fitting)?;
        }
        Ok((fitting, is_new))
    };
    context.auth_cache.around(|| write(db, adopt))
}

fn fit<'a>(db: &mut Db, guild: GuildId, old: &Rules, book: &'a Rulebook) -> Result<RulebookImpact<'a>> {
    let mut fitting = RulebookImpact::new(old, book);
    walk(
        |page| store::people::hunter::list(db, guild, old, &Default::default(), page),
        |hunter| fitting.hunter(hunter),
    )?;
    walk(|page| store::people::party::list(db, guild, old, None, page), |party| fitting.party(party))?;
    for state in [QuestState::Available, QuestState::Taken, QuestState::Submitted] {
        let filter = QuestFilter { state: Some(state), ..QuestFilter::default() };
        walk(|page| store::quest::list::list(db, guild, old, &filter, page), |quest| fitting.quest(quest))?;
    }
    match fitting.obstacle_count {
        0 => Ok(fitting),
        count => Err(Error::Conflict { count, listed: fitting.obstacles }),
    }
}

fn walk<T>(mut read: impl FnMut(Window) -> store::Result<Page<T>>, mut visit: impl FnMut(&T)) -> Result<()> {
    let mut window = Window { limit: PAGE, after: None };
    loop {
        let Page { items, next } = read(window)?;
        items.iter().for_each(&mut visit);
        let Some(next) = next else { return Ok(()) };
        window.after = Some(next);
    }
}
