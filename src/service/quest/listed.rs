//! A quest in a list. The requests of a batch list the same quests, and share the work of writing them as JSON.

use std::{ops::Deref, sync::Arc};

use parking_lot::Mutex;
use serde_json::value::RawValue;

use crate::domain::{economy::money::Coppers, quest::Quest};

/// Cheap to clone. It lives only as long as the requests that loaded it.
#[derive(Clone)]
pub struct ListedQuest(Arc<Shared>);

struct Shared {
    quest: Quest,
    /// For each share of its reward that it has been shown with.
    json: Mutex<Vec<(Option<Coppers>, Box<RawValue>)>>,
}

impl From<Quest> for ListedQuest {
    fn from(quest: Quest) -> Self {
        Self(Arc::new(Shared { quest, json: Mutex::default() }))
    }
}

impl Deref for ListedQuest {
    type Target = Quest;

    fn deref(&self) -> &Quest {
        &self.0.quest
    }
}

impl ListedQuest {
    /// Gives `write` its JSON with this share. `render` is called only the first time, so it must show nothing that
    /// differs between readers.
    pub fn with_json<T, E>(
        &self,
        share: Option<Coppers>,
        render: impl FnOnce() -> Result<Box<RawValue>, E>,
        write: impl FnOnce(&RawValue) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut known = self.0.json.lock();
        match known.iter().find(|(with, _)| *with == share) {
            Some((_, json)) => write(json),
            None => write(&known.push_mut((share, render()?)).1),
        }
    }
}
