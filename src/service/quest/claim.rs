//! Claiming a quest: a take and a submit in one request, or the payout of an automatic quest that is already full.

use super::{
    counting::{Counting, follow_completion},
    take::{LoadedTake, Take},
};
use crate::{
    domain::{
        change_set::ChangeSet,
        quest::{eligibility::Mode, lifecycle::QuestContext, payout::Settlement},
        types::text::LongText,
    },
    service::{Db, Result, use_case::UseCase, write::Decision},
    store,
};

pub struct ClaimQuest {
    pub take: Take,
    pub result: Option<LongText>,
}

impl UseCase for ClaimQuest {
    /// What a claim pays depends on reads that follow from its first steps, so it is decided while it is loaded.
    type Loaded = Decision<Settlement>;
    type Output = Decision<Settlement>;

    fn load_many(db: &mut Db, claims: &[&Self]) -> Result<Vec<Result<Self::Loaded>>> {
        let takes = Take::load_many(db, &Vec::from_iter(claims.iter().map(|claim| &claim.take)))?;
        Ok(claims.iter().zip(takes).map(|(claim, loaded)| claim.finish_loading(db, loaded?)).collect())
    }

    fn decide(&self, decision: Self::Loaded) -> Result<Self::Output> {
        Ok(decision)
    }
}

impl ClaimQuest {
    fn finish_loading(&self, db: &mut Db, loaded: LoadedTake) -> Result<Decision<Settlement>> {
        let LoadedTake { context, caller, actor, run } = loaded;
        let QuestContext { quest, people: candidate, now } = &context;
        (self.take.if_match)(Some(quest))?;
        quest.check_available()?;

        let (changes, mut settlement) = if quest.options().automatic {
            // This refusal addresses the hunter as a take's would.
            candidate.unmet_conditions(quest).next().map_or(Ok(()), Err)?;
            let mut changes = ChangeSet::default();
            let mut counting = Counting::new(caller.guild, caller.rules(), *now, &mut changes);
            let settlement = counting.pay(db, candidate.id, quest)??;
            let automatic = counting.pay_due(db)?;
            (changes, Settlement { automatic, ..settlement })
        } else {
            let mode = self.take.mode;
            candidate.take(quest, mode)?;
            let going = candidate.participants(mode).iter().map(|participant| participant.id).collect();
            let mut payees = store::quest::lifecycle::company(db, caller.guild, going)?;
            let party = candidate.party.as_ref().filter(|_| mode == Mode::Party);
            payees.iter_mut().for_each(|payee| payee.party_external_id = party.and_then(|it| it.external_id.clone()));
            let (mut changes, mut settlement) = context.claim(mode, run, payees, self.result.clone())?;
            follow_completion(db, caller.guild, &mut changes, &mut settlement)?;
            (changes, settlement)
        };
        caller.hide_others_pay(&mut settlement);
        Ok(Decision::new(&caller, Some(actor), (changes, settlement)))
    }
}
