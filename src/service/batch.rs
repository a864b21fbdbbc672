//! Plays the requests of one guild that were waiting together: their loads share a query, and their writes a commit.

use std::sync::mpsc;

use super::{
    Db, Error, Result,
    idempotency::{Answer, Repeatable},
    write::Decision,
};
pub use crate::store::db::batch::{Job, run as read};
use crate::store::{
    self,
    apply::{Batch, Change},
};

pub type Decide<T> = Box<dyn Fn(&mut Db) -> Result<Decision<T>> + Send>;

pub struct Play<T> {
    pub decide: Decide<T>,
    pub once: Option<Repeatable>,
}

pub enum Played<T> {
    Done(Result<T>),
    /// Nothing of it was written. Played alone it may wait for a lock, try again, or find its kept answer.
    Left(Play<T>),
}

/// Tells each play's `Ticket` how it went. The error is the connection's.
pub fn play<T: AsRef<Answer> + 'static, Ticket: 'static>(
    db: &mut Db,
    plays: Vec<(Play<T>, Ticket)>,
    tell: impl Fn(Ticket, Played<T>),
) -> Result<()> {
    let (report, reports) = mpsc::channel();
    let jobs = plays.into_iter().enumerate().map(|(place, (play, ticket))| {
        let report = report.clone();
        Box::new(move |db: &mut Db| drop(report.send((place, (play.decide)(db), play, ticket)))) as Job
    });
    read(db, jobs);
    // Of two who want one quest, the earlier should have it.
    let mut reports = Vec::from_iter(reports.try_iter());
    reports.sort_by_key(|(place, ..)| *place);

    let (mut decided, mut loaded) = (Vec::new(), Ok(()));
    for (_, decision, play, ticket) in reports {
        match decision {
            Ok(decision) => decided.push((decision, play, ticket)),
            Err(refusal @ Error::Refused(_)) if play.once.is_none() => tell(ticket, Played::Done(Err(refusal))),
            Err(error) => {
                tell(ticket, Played::Left(play));
                loaded = if matches!(error, Error::Unavailable(_)) { Err(error) } else { loaded };
            }
        }
    }
    let Some((guild, rules)) = decided.first().map(|(first, ..)| (first.guild, first.rules.clone())) else {
        return loaded;
    };

    let mut batch = Batch::default();
    let admitted = Vec::from_iter(decided.iter().map(|(decision, play, _)| {
        let receipt = play.once.as_ref().and_then(|once| once.receipt(decision.answer.as_ref()));
        (decision.guild, decision.rules.number) == (guild, rules.number)
            && batch.admit(Change { actor: decision.actor.as_ref(), outcome: &decision.outcome, receipt })
    }));
    let written = batch.apply(db, guild, &rules);
    for ((decision, play, ticket), was_admitted) in decided.into_iter().zip(admitted) {
        let played = match &written {
            Ok(()) if was_admitted => Played::Done(Ok(decision.answer)),
            // It may have been committed, so it must not be played again.
            Err(store::Error::Unavailable(cause)) if was_admitted => {
                Played::Done(Err(Error::Unavailable(cause.clone())))
            }
            _ => Played::Left(play),
        };
        tell(ticket, played);
    }
    match written {
        Err(away @ store::Error::Unavailable(_)) => Err(away.into()),
        _ => Ok(()),
    }
}
