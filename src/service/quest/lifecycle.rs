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
        people::hunter::HunterKey,
        quest::{
            Quest,
            history::History,
            host_reward::HostPayment,
            lifecycle::HeldQuest,
            payout::{Payee, Settlement},
            state::QuestState,
        },
        types::{
            ids::{GuildId, QuestId},
            text::LongText,
        },
    },
    service::{
        Db, Error, Result,
        auth::access::{ActingHunter, Caller, May, forbidden, need::Review},
        use_case::UseCase,
        write::{Decision, OwnedPrecondition},
    },
    store::{
        self,
        db::batch::load_some,
        quest::lifecycle::{QuestKey, WithSender, load_with_participants},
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

    fn load_many(db: &mut Db, steps: &[&Self]) -> Result<Vec<Result<LoadedStep>>> {
        let keys = Vec::from_iter(steps.iter().map(|step| (step.sender().scope(), step.key())));
        let named = load_with_participants(db, &keys)?;
        let run_keys = steps.iter().zip(&named).map(|(step, named)| step.own_run_key(named.as_ref()));
        let run_ids = load_some(run_keys.collect(), |keys| store::quest::conditions::taken_runs(db, keys))?;
        let run_keys =
            keys.iter().zip(run_ids).map(|(&(scope, key), id)| Some((scope, QuestKey { quest: id??, ..key })));
        let runs = load_some(run_keys.collect(), |keys| load_with_participants(db, keys))?;
        let found = steps.iter().zip(named).zip(runs);
        Ok(found.map(|((step, named), run)| step.finish_loading(db, named, run.flatten())).collect())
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

    /// The caller's taken run, if the quest that they named may have one.
    fn own_run_key(&self, named: Option<&WithSender<HeldQuest>>) -> Option<(GuildId, HunterKey, QuestId)> {
        let hunter = match &self.action {
            _ if named.is_some_and(|(named, _)| named.quest.lifecycle.state != QuestState::Available) => return None,
            Action::Submit { hunter, .. } => hunter.named(),
            Action::Abandon(caller) => HunterKey::Id(caller.own_hunter()?),
            Action::Approve(_) | Action::Reject { .. } => return None,
        };
        Some((self.sender().guild, hunter, self.quest))
    }

    /// Needs another query only for a refusal, to reject or abandon a run, or for a host's reward.
    fn finish_loading(
        &self,
        db: &mut Db,
        found: Option<WithSender<HeldQuest>>,
        own_run: Option<WithSender<HeldQuest>>,
    ) -> Result<LoadedStep> {
        let (found, named) = match own_run {
            Some(run) => (Some(run), Named::Repeatable(found.map(|(named, _)| Box::new(named.quest)))),
            None => (found, Named::HeldQuest),
        };
        let caller = match &self.action {
            Action::Submit { hunter, .. } => {
                hunter.confirm_among(db, found.as_ref().map_or(&[], |(held, _)| &held.people))?
            }
            _ => self.sender().clone(),
        };
        let (held, sender) = found.ok_or_else(|| Error::not_found("quest", self.quest))?;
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
