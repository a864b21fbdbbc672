//! Taking a quest.

use super::generate_external_id;
use crate::{
    domain::{
        event::{Actor, HunterRef},
        quest::{
            Quest,
            eligibility::{Candidate, Mode},
            lifecycle::QuestContext,
        },
        types::{ids::QuestId, text::ExternalId},
    },
    service::{
        Db, Error, Result,
        auth::access::{ActingHunter, Caller},
        use_case::{Scope, UseCase},
        write::{Decision, OwnedPrecondition},
    },
    store::{
        self,
        quest::lifecycle::{QuestKey, WithSender},
    },
};

pub struct Take {
    pub hunter: ActingHunter,
    pub quest: QuestId,
    pub mode: Mode,
    pub if_match: OwnedPrecondition<Quest>,
}

pub struct LoadedTake {
    pub(super) context: QuestContext<Candidate>,
    pub(super) caller: Caller,
    pub(super) actor: Actor,
    /// The ids for the new run of a repeatable quest.
    pub(super) run: Option<(QuestId, ExternalId)>,
}

impl UseCase for Take {
    type Loaded = LoadedTake;
    type Output = Decision<Quest>;

    fn scope(&self) -> Scope<'_> {
        self.hunter.sender().scope()
    }

    fn load_many(db: &mut Db, scope: Scope, takes: &[&Self]) -> Result<Vec<Result<LoadedTake>>> {
        let key =
            |take: &&Self| (QuestKey { quest: take.quest, sender: take.hunter.other_sender() }, take.hunter.named());
        let keys = Vec::from_iter(takes.iter().map(key));
        let found = store::quest::lifecycle::load_with_candidates(db, scope.guild, scope.rules, &keys)?;
        Ok(takes.iter().zip(found).map(|(take, found)| take.finish_loading(db, found)).collect())
    }

    fn decide(&self, LoadedTake { context, caller, actor, run }: LoadedTake) -> Result<Decision<Quest>> {
        (self.if_match)(Some(&context.quest))?;
        Ok(Decision::new(&caller, Some(actor), context.take(self.mode, run)?))
    }
}

impl Take {
    /// Needs another query only for a refusal or a repeatable quest.
    fn finish_loading(&self, db: &mut Db, found: Option<WithSender<QuestContext<Candidate>>>) -> Result<LoadedTake> {
        let Some((mut context, sender)) = found else {
            self.hunter.confirm(db)?;
            return Err(Error::not_found("quest", self.quest));
        };
        let candidate = &mut context.people;
        let caller = self.hunter.confirm_with(candidate)?;
        candidate.is_addressed = caller.speaks_to(candidate.id);
        let hunter = HunterRef::new(candidate.id, &candidate.name, &candidate.external_id);
        let actor = caller.actor(db, &[sender, Some(hunter)])?;
        let run = context.quest.is_repeatable().then(|| store::quest::conditions::next_run_id(db)).transpose()?;
        Ok(LoadedTake { context, caller, actor, run: run.map(|id| (id, generate_external_id())) })
    }
}
