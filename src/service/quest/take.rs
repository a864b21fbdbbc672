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
        types::{ids::QuestId, text::ExternalId, value::count},
    },
    service::{
        Db, Error, Result,
        auth::access::{ActingHunter, Caller},
        use_case::UseCase,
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

    fn load_many(db: &mut Db, takes: &[&Self]) -> Result<Vec<Result<LoadedTake>>> {
        let keys = Vec::from_iter(takes.iter().map(|Self { hunter, quest, .. }| {
            (hunter.sender().scope(), QuestKey { quest: *quest, sender: hunter.other_sender() }, hunter.named())
        }));
        let found = store::quest::lifecycle::load_with_candidates(db, &keys)?;
        let mut loaded = Vec::from_iter(takes.iter().zip(found).map(|(take, found)| take.finish_loading(db, found)));
        let runs = Vec::from_iter(loaded.iter_mut().flatten().filter(|take| take.context.quest.is_repeatable()));
        let ids = store::quest::conditions::next_run_ids(db, count(&runs))?;
        runs.into_iter().zip(ids).for_each(|(take, id)| take.run = Some((id, generate_external_id())));
        Ok(loaded)
    }

    fn decide(&self, LoadedTake { context, caller, actor, run }: LoadedTake) -> Result<Decision<Quest>> {
        (self.if_match)(Some(&context.quest))?;
        Ok(Decision::new(&caller, Some(actor), context.take(self.mode, run)?))
    }
}

impl Take {
    /// Needs another query only for a refusal.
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
        Ok(LoadedTake { context, caller, actor, run: None })
    }
}
