//! Batches of reads.

use crate::service::{
    Db, Error, Result,
    auth::access::Claim,
    people::hunter::GetHunter,
    quest::{board::ListQuests, recommendations::Recommend},
    reference::LookUp,
    use_case::{UseCase, catch_panic, load_all},
};

pub struct ReadJob<U: UseCase> {
    pub request: U,
    pub respond: Box<dyn FnOnce(Result<U::Output>) + Send>,
}

use_cases! {
    /// The reads that can be batched. Each must be short in a guild of any size, since it delays the rest of its batch.
    Read of ReadJob { Claim, GetHunter, ListQuests, Recommend, LookUp }
}

/// Responds to every read. It fails only if the connection was lost.
pub fn run(db: &mut Db, reads: Vec<Read>) -> Result<()> {
    let mut claims = Vec::new();
    let mut hunters = Vec::new();
    let mut pages = Vec::new();
    let mut recommendations = Vec::new();
    let mut lookups = Vec::new();
    for read in reads {
        match read {
            Read::Claim(job) => claims.push(*job),
            Read::GetHunter(job) => hunters.push(*job),
            Read::ListQuests(job) => pages.push(*job),
            Read::Recommend(job) => recommendations.push(*job),
            Read::LookUp(job) => lookups.push(*job),
        }
    }
    let results = [
        run_all(db, claims),
        run_all(db, lookups),
        run_all(db, hunters),
        run_all(db, pages),
        run_all(db, recommendations),
    ];
    results.into_iter().collect()
}

fn run_all<U: UseCase>(db: &mut Db, jobs: Vec<ReadJob<U>>) -> Result<()> {
    let loaded = load_all(db, &Vec::from_iter(jobs.iter().map(|job| &job.request)));
    let mut connection = Ok(());
    for (ReadJob { request, respond }, loaded) in jobs.into_iter().zip(loaded) {
        if let Err(Error::Unavailable(cause)) = &loaded {
            connection = Err(Error::Unavailable(cause.clone()));
        }
        // A panic drops `respond`, which fails that request alone.
        let _panicked = catch_panic(|| {
            respond(loaded.and_then(|loaded| request.decide(loaded)));
            Ok(())
        });
    }
    connection
}
