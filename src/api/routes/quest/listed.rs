//! A quest in a list, written from the JSON that the requests of a batch share.

use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::to_raw_value;

use super::body::{QuestBody, QuestWithShare};
use crate::{
    domain::{
        economy::money::Coppers,
        quest::{Quest, mine::Mine},
    },
    service::quest::{listed::ListedQuest, mine::MineByQuest},
};

/// It is written as a `QuestWithShare` if it has a share, and as a `QuestBody` if not.
pub struct ListItem {
    quest: ListedQuest,
    share: Option<Coppers>,
    mine: Option<Box<Mine>>,
}

impl ListItem {
    pub fn new(quest: ListedQuest, share: Option<Coppers>, mine: &MineByQuest) -> Self {
        Self { mine: mine.get(&quest.id).cloned().map(Box::new), quest, share }
    }
}

impl From<Quest> for ListItem {
    fn from(quest: Quest) -> Self {
        Self { quest: quest.into(), share: None, mine: None }
    }
}

impl Serialize for ListItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let render = || {
            let quest = QuestBody::with_mine(Quest::clone(&self.quest), self.mine.as_deref());
            let json = match self.share {
                Some(share) => to_raw_value(&QuestWithShare { quest, share_coppers: share.0 }),
                None => to_raw_value(&quest),
            };
            json.map_err(Error::custom)
        };
        match self.mine {
            Some(_) => render()?.serialize(serializer),
            None => self.quest.with_json(self.share, render, |json| json.serialize(serializer)),
        }
    }
}
