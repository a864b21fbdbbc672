//! The steps of a held quest: submit, abandon, approve and reject.

use super::{
    counting::follow_completion,
    host::{self, is_host},
};
use crate::{
    domain::{
        auth::{permission::Permission, quota::QuotaUse},
        error::Code,
        event::Actor,
        quest::{
            Quest,
            history::History,
            host_reward::HostPayment,
            lifecycle::HeldQuest,
            payout::{Payee, Settlement},
            state::QuestState,
        },
        types::{ids::QuestId, text::LongText},
    },
    service::{
        Db, Error, Result,
        auth::access::{ActingHunter, Caller, May, forbidden, need::Review},
        use_case::{Scope, UseCase},
        write::{Decision, OwnedPrecondition},
    },
    store::{
        self,
        quest::lifecycle::{QuestKey, WithSender},
    },
};

/// All the actions are one use case, since they load the same data and so share a query.
pub struct QuestStep {
    pub quest: QuestId,
    pub action: Action,
    pub if_match: OwnedPrecondition<Quest>,
}

pub enum Action {
    Submit {
        hunter: ActingHunter,
        result: Option<LongText>,
    },
    /// By a holder, or by someone with `quests` or `review`, who then releases the quest. A session is released
    /// by those or its host, and never abandoned.
    Abandon(Caller),
    Approve(May<Review>),
    Reject {
        reviewer: May<Review>,
        note: LongText,
    },
}

pub enum StepOutput {
    /// Of a submit or an approval, with whom it is for.
    Settlement(Settlement, Box<Caller>),
    /// Of an abandon or a rejection. An abandoned run is deleted, so this is its repeatable quest, if that is available.
    Quest(Quest),
}

pub struct LoadedStep {
    held: HeldQuest,
    named: Named,
    caller: Caller,
    actor: Actor,
    /// Whether the quest is the caller's own. It is not looked up for a review.
    is_holder: bool,
    /// For rejecting a run: the history of its participants.
    history: History,
    /// For abandoning a run: its repeatable quest.
    repeatable: Option<Quest>,
    /// For submitting or approving a session.
    host_payment: Option<HostPayment>,
}

/// Which quest the request named. The precondition is on that one.
enum Named {
    HeldQuest,
    /// A hunter may name their run by its repeatable quest, even if that has since been deleted.
    Repeatable(Option<Box<Quest>>),
}

impl UseCase for QuestStep {
    type Loaded = LoadedStep;
    type Output = Decision<StepOutput>;

    fn scope(&self) -> Scope<'_> {
        self.sender().scope()
    }

    fn load_many(db: &mut Db, scope: Scope, steps: &[&Self]) -> Result<Vec<Result<LoadedStep>>> {
        let keys = Vec::from_iter(steps.iter().map(|step| step.key()));
        let found = store::quest::lifecycle::load_with_participants(db, scope.guild, scope.rules, &keys)?;
        Ok(steps.iter().zip(found).map(|(step, found)| step.finish_loading(db, found)).collect())
    }

    fn decide(&self, loaded: LoadedStep) -> Result<Decision<StepOutput>> {
        let LoadedStep { held, named, caller, actor, is_holder, history, repeatable, host_payment } = loaded;
        self.check_may_act(&caller, &held, is_holder)?;
        (self.if_match)(match &named {
            Named::HeldQuest => Some(&held.quest),
            Named::Repeatable(quest) => quest.as_deref(),
        })?;
        let with_host = |paid| match host_payment {
            Some(payment) => payment.add_to(paid),
            None => Ok(paid),
        };
        let step = match &self.action {
            Action::Submit { result, .. } => {
                let (changes, settlement) = with_host(held.submit(result.clone())?)?;
                // A submit's only award is the host's, which is not the players' to see.
                (
                    changes,
                    StepOutput::Settlement(Settlement { awards: Vec::new(), ..settlement }, caller.clone().into()),
                )
            }
            Action::Approve(_) => {
                let (changes, settlement) = with_host(held.approve()?)?;
                (changes, StepOutput::Settlement(settlement, caller.clone().into()))
            }
            Action::Reject { note, .. } => {
                let (changes, quest) = held.reject(note.clone(), &history)?;
                (changes, StepOutput::Quest(quest))
            }
            Action::Abandon(_) => {
                let (mut changes, quest) = held.abandon()?;
                changes.quota = caller.own_hunter().filter(|_| is_holder).map(QuotaUse::action_of);
                let repeatable = repeatable.filter(|quest| quest.lifecycle.state == QuestState::Available);
                (changes, StepOutput::Quest(repeatable.unwrap_or(quest)))
            }
        };
        Ok(Decision::new(&caller, Some(actor), step))
    }

    fn follow_up(&self, db: &mut Db, mut decided: Decision<StepOutput>) -> Result<Decision<StepOutput>> {
        if let StepOutput::Settlement(settlement, caller) = &mut decided.output {
            follow_completion(db, decided.guild, &mut decided.changes, settlement)?;
            caller.hide_others_pay(settlement);
        }
        Ok(decided)
    }
}

impl QuestStep {
    fn sender(&self) -> &Caller {
        match &self.action {
            Action::Submit { hunter, .. } => hunter.sender(),
            Action::Abandon(caller) => caller,
            Action::Approve(reviewer) | Action::Reject { reviewer, .. } => reviewer,
        }
    }

    fn key(&self) -> QuestKey {
        match &self.action {
            Action::Submit { hunter, .. } => QuestKey { quest: self.quest, sender: hunter.other_sender() },
            _ => quest_key(self.sender(), self.quest),
        }
    }

    fn is_review(&self) -> bool {
        matches!(self.action, Action::Approve(_) | Action::Reject { .. })
    }

    /// Needs another query only for a refusal, a run of a repeatable quest or a host's reward.
    fn finish_loading(&self, db: &mut Db, found: Option<WithSender<HeldQuest>>) -> Result<LoadedStep> {
        let caller = match &self.action {
            Action::Submit { hunter, .. } => {
                hunter.confirm_among(db, found.as_ref().map_or(&[], |(held, _)| &held.people))?
            }
            _ => self.sender().clone(),
        };
        let ((held, sender), named) = match self.load_own_run(db, &caller, found.as_ref())? {
            Some(run) => (run, Named::Repeatable(found.map(|(named, _)| Box::new(named.quest)))),
            None => (found.ok_or_else(|| Error::not_found("quest", self.quest))?, Named::HeldQuest),
        };
        let is_holder = !self.is_review() && is_own(db, &caller, &held)?;
        let own = held.people.iter().find(|holder| Some(holder.id) == caller.own_hunter());
        let actor = caller.actor(db, &[sender, own.map(Payee::hunter_ref)])?;
        let history = match (&self.action, &held.quest.run) {
            (Action::Reject { .. }, Some(_)) => {
                store::quest::conditions::history_of_holders(db, caller.guild, &held.quest)?
            }
            _ => History::default(),
        };
        let repeatable = match (&self.action, &held.quest.run) {
            (Action::Abandon(_), Some(run)) => store::quest::find(db, caller.guild, caller.rules(), run.of)?,
            _ => None,
        };
        let host_payment = match self.action {
            Action::Submit { .. } | Action::Approve(_) => host::load_payment(db, &caller, &held.quest, None)?,
            _ => None,
        };
        Ok(LoadedStep { held, named, caller, actor, is_holder, history, repeatable, host_payment })
    }

    /// The caller's taken run of the quest that they named, if they have one.
    fn load_own_run(
        &self,
        db: &mut Db,
        caller: &Caller,
        named: Option<&WithSender<HeldQuest>>,
    ) -> Result<Option<WithSender<HeldQuest>>> {
        let may_have_runs = named.is_none_or(|(named, _)| named.quest.lifecycle.state == QuestState::Available);
        let Some(hunter) = caller.own_hunter().filter(|_| may_have_runs && !self.is_review()) else { return Ok(None) };
        let Some(quest) = store::quest::conditions::taken_run(db, caller.guild, hunter, self.quest)? else {
            return Ok(None);
        };
        Ok(store::quest::lifecycle::load_held(db, caller.guild, caller.rules(), QuestKey { quest, ..self.key() })?)
    }

    fn check_may_act(&self, caller: &Caller, held: &HeldQuest, is_holder: bool) -> Result<()> {
        match &self.action {
            Action::Approve(_) | Action::Reject { .. } => check_impartial(caller, &held.people),
            Action::Submit { .. } if is_holder => Ok(()),
            Action::Abandon(_) if is_host(caller, &held.quest) || (is_holder && !held.quest.has_seats()) => Ok(()),
            Action::Submit { .. } => Err(not_holder(caller, &held.quest)),
            Action::Abandon(_) => {
                let permission = if caller.has(Permission::Review) { Permission::Review } else { Permission::Quests };
                if caller.own_hunter().is_some() && !caller.has(permission) {
                    let for_all = "A player cannot give up a session for the whole table. Ask its host or an officer.";
                    return Err(if is_holder { forbidden(for_all) } else { not_holder(caller, &held.quest) });
                }
                caller.require(permission, "release a quest (\"review\" allows it too)")
            }
        }
    }
}

pub(super) fn quest_key(caller: &Caller, quest: QuestId) -> QuestKey {
    QuestKey { quest, sender: caller.other_sender() }
}

/// A quest is a hunter's while they, their party or their company hold it, and after they have completed it.
pub(super) fn is_own(db: &mut Db, caller: &Caller, held: &HeldQuest) -> Result<bool> {
    let Some(hunter) = caller.own_hunter() else { return Ok(false) };
    match held.quest.lifecycle.state {
        QuestState::Completed => {
            Ok(store::quest::lifecycle::completed_by_hunter(db, caller.guild, hunter, held.quest.id)?)
        }
        _ => Ok(held.people.iter().any(|holder| holder.id == hunter)),
    }
}

pub(super) fn load(db: &mut Db, caller: &Caller, id: QuestId) -> Result<WithSender<HeldQuest>> {
    let found = store::quest::lifecycle::load_held(db, caller.guild, caller.rules(), quest_key(caller, id))?;
    found.ok_or_else(|| Error::not_found("quest", id))
}

pub(super) fn check_impartial<'a>(officer: &Caller, holders: impl IntoIterator<Item = &'a Payee>) -> Result<()> {
    holders.into_iter().try_for_each(|holder| officer.check_impartial(Some(holder.id), holder.player))
}

fn not_holder(caller: &Caller, quest: &Quest) -> Error {
    let detail = match caller.own_hunter().is_some_and(|hunter| caller.speaks_to(hunter)) {
        true => "Neither you nor your party holds this quest.",
        false => "Neither this hunter nor their party holds this quest.",
    };
    let is_repeated = quest.is_repeatable() && quest.lifecycle.state == QuestState::Available;
    let runs = if is_repeated { " Any earlier run of it has been submitted, given up or has expired." } else { "" };
    Code::NotQuestHolder.because(format!("{detail}{runs}")).into()
}
