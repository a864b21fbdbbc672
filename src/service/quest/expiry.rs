//! Expiring overdue quests. They return to the board, end if they are runs, or are submitted if their tasks are full. A
//! background job does this, and so does a request that an overdue quest would block. Several servers may do it at
//! once.

use super::counting::follow_completion;
use crate::{
    domain::{
        error::{Code, Refusal},
        people::hunter::HunterKey,
        quest::payout::Settlement,
        types::ids::{GuildId, QuestId},
    },
    service::{
        Db, Error, Result,
        write::{Decision, optimistic},
    },
    store::{self, quest::lifecycle::QuestKey},
};

/// The most quests expired for one guild in a round, so that a backlog does not delay other guilds.
const MAX_PER_GUILD: i64 = 25;

/// The refusals that a held quest can cause.
const BLOCKED: [Code; 5] =
    [Code::QuestNotAvailable, Code::SoloQuestActive, Code::PartyQuestLimit, Code::HunterOnQuest, Code::PartyOnQuest];

/// A request that was refused because of a held quest. That quest may be overdue, or may have expired just now, so the
/// request deserves one more try after `expire_overdue`.
pub struct Blocked {
    guild: GuildId,
    mentioned: Vec<HunterKey>,
    of_any_party: bool,
}

impl Blocked {
    /// `mentioned` is the hunter who sent the request, and whatever its path names.
    pub fn of(refusal: &Refusal, guild: GuildId, mentioned: impl Iterator<Item = HunterKey>) -> Option<Self> {
        let of_any_party = refusal.code == Code::PartyOnQuest;
        BLOCKED.contains(&refusal.code).then(|| Self { guild, mentioned: mentioned.collect(), of_any_party })
    }

    pub fn expire_overdue(&self, db: &mut Db) -> Result<()> {
        expire_blocking(db, self.guild, &self.mentioned, self.of_any_party)
    }
}

fn expire(db: &mut Db, guild: GuildId, quests: &[QuestId]) -> Result<()> {
    quests.iter().try_for_each(|&quest| match end_if_overdue(db, guild, quest, true) {
        // A full purse or bag refuses the payout. The work then waits for review, so that it blocks no other quest.
        Err(Error::Refused(_)) => end_if_overdue(db, guild, quest, false),
        ended => ended,
    })
}

fn end_if_overdue(db: &mut Db, guild: GuildId, quest: QuestId, can_pay: bool) -> Result<()> {
    optimistic(db, |db| {
        let rules = store::guild::rulebook::current(db, guild)?;
        let found = store::quest::lifecycle::load_held(db, guild, &rules, QuestKey { quest, sender: None })?;
        let mut changes = found.map(|(held, _)| held.end_if_overdue(can_pay)).unwrap_or_default();
        if let Some(ended) = changes.quest.clone() {
            follow_completion(db, guild, &mut changes, &mut Settlement::unpaid(ended))?;
        }
        Ok(Decision { guild, rules, actor: None, changes, output: () })
    })
}

/// One round through the guilds. Returns how many quests it expired.
pub fn expire_overdue(db: &mut Db) -> Result<usize> {
    let mut expired = 0;
    for (guild, quests) in store::quest::expiry::overdue(db, MAX_PER_GUILD)? {
        match expire(db, guild, &quests) {
            Ok(()) => expired += quests.len(),
            Err(error @ (Error::Unavailable(_) | Error::Unwritable(_))) => return Err(error),
            // A failure in one guild must not stop the others.
            Err(error) => tracing::warn!(%guild, %error, "overdue quests could not be expired yet"),
        }
    }
    Ok(expired)
}

/// Expires what is overdue among the named quests, and among those of the named hunters and parties. An id may be of any
/// of the three, since expiring another overdue quest does no harm.
pub(super) fn expire_blocking(db: &mut Db, guild: GuildId, mentioned: &[HunterKey], of_any_party: bool) -> Result<()> {
    let mut ids = Vec::new();
    for mentioned in mentioned {
        ids.extend(match mentioned {
            HunterKey::Id(id) => Some(id.0),
            HunterKey::External(_) => store::people::status::find(db, guild, mentioned)?.map(|(id, ..)| id.0),
        });
    }
    let quests = store::quest::expiry::blocking(db, guild, &ids, of_any_party)?;
    expire(db, guild, &quests)
}
