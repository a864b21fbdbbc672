//! Listing quests.

use std::ops::Deref;

use super::{
    listed::ListedQuest,
    mine::{self, MineByQuest},
    recommendations::require_candidate,
};
use crate::{
    domain::{
        auth::permission::Permission,
        error::FieldError,
        guild::rulebook::Rank,
        quest::{eligibility::Candidate, state::QuestState},
    },
    service::{
        Db, Page, Result, Window,
        auth::access::Caller,
        use_case::{Memo, Scope, UseCase, load_by_scope},
    },
    store::{
        self,
        quest::{lifecycle::BoardSummary, list::QuestFilter},
    },
};

pub struct ListQuests {
    pub caller: Caller,
    pub filter: QuestFilter,
    /// Only the ranks that the caller is strong enough for, alone or with their party.
    pub within_reach: bool,
    pub window: Window,
}

pub type Board = (Page<ListedQuest>, MineByQuest);

impl UseCase for ListQuests {
    type Loaded = Board;
    type Output = Board;

    fn load_many(db: &mut Db, requests: &[&Self]) -> Result<Vec<Result<Board>>> {
        load_by_scope(requests, |it| it.caller.scope(), |scope, requests| Self::load(db, scope, requests))
    }

    fn decide(&self, board: Board) -> Result<Board> {
        Ok(board)
    }
}

impl ListQuests {
    fn load(db: &mut Db, Scope { guild, rules }: Scope, requests: &[&Self]) -> Result<Vec<Result<Board>>> {
        let narrowed = requests.iter().filter(|request| request.within_reach);
        let hunters = Vec::from_iter(narrowed.filter_map(|request| request.caller.own_hunter()));
        let mut candidates = store::quest::lifecycle::load_candidates(db, guild, rules, &hunters)?.into_iter();
        let mut pages = Memo::default();
        let loaded = requests.iter().map(|request| {
            let mut filter = request.filter.clone();
            if request.within_reach {
                let hunter = request.caller.own_hunter();
                let hunter = hunter.ok_or_else(|| FieldError::new("within_reach", "is only for a hunter"))?;
                let (candidate, board) = require_candidate(&request.caller, hunter, candidates.next().flatten())?;
                keep_within_reach(&mut filter, &candidate, board);
            }
            check_may_list(&request.caller, &filter)?;
            filter.only_open |= request.within_reach || !super::window::sees_outside_window(&request.caller);
            if filter.only_open && filter.has_seats == Some(true) {
                filter.viewer = request.caller.own_hunter();
            }
            let page = pages.get_or_load((filter, request.window), |(filter, window)| {
                Ok(store::quest::list::list(db, guild, rules, filter, *window)?.map(ListedQuest::from))
            })?;
            let mine =
                mine::load(db, &request.caller, request.caller.own_hunter(), page.items.iter().map(Deref::deref))?;
            Ok((Page::clone(&page), mine))
        });
        Ok(loaded.collect())
    }
}

fn keep_within_reach(filter: &mut QuestFilter, candidate: &Candidate, board: BoardSummary) {
    let is_wanted =
        |rank: &Rank| filter.ranks.as_ref().is_none_or(|ranks| ranks.iter().any(|of| of.key() == rank.key()));
    let ranks = candidate.rules.all_ranks().chain(board.earlier).filter(is_wanted);
    let (within, beyond) = ranks.partition(|rank| candidate.can_reach(rank));
    filter.ranks = Some(within);
    filter.except = beyond;
}

fn check_may_list(caller: &Caller, filter: &QuestFilter) -> Result<()> {
    let is_public = filter.state == Some(QuestState::Available) || filter.has_seats == Some(true);
    if (is_public && filter.run_of.is_none()) || caller.has(Permission::Read) {
        return Ok(());
    }
    Err(caller.lacks(Permission::Read, "list quests off the board; a hunter's own are under /hunters/me/quests"))
}
