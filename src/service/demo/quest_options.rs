//! The demo's items, daily, chain and sessions. They are made last, so that all else keeps its id.

use chrono::{NaiveTime, TimeDelta, Utc};

use super::{
    Demo,
    data::{DemoQuest, DemoTarget},
    may, text, valid,
};
use crate::{
    domain::{
        economy::item::{ItemInfo, ItemQuantity},
        quest::{
            NewQuest,
            objective::Rarity,
            options::{
                Prerequisites, QuestLoot, Repeat, Seating, Seats, SessionDuration, StartTime, Task, TaskCount, Tasks,
            },
        },
        types::{
            ids::{ItemId, QuestId},
            text::Metadata,
        },
    },
    service::{
        Result,
        economy::item,
        quest::{self, sign_up},
    },
};

const DAILY: DemoQuest = (
    "Lamp moss for the hall",
    DemoTarget::Gather("Lamp moss", Rarity::Rare),
    50,
    "The lanterns burn through a basket a night. It grows behind the stables.",
);
const CHAIN: [DemoQuest; 3] = [
    (
        "Tracks by the old mill",
        DemoTarget::Subdue("Goblin scout", 30),
        60,
        "Someone has been at the flour. Find out who.",
    ),
    ("The goblin camp", DemoTarget::Subdue("Goblin", 45), 110, "The tracks lead to the birch wood."),
    ("The flour thief's den", DemoTarget::Subdue("Goblin chief", 65), 170, "The key from the camp must fit something."),
];
const SESSION: DemoQuest = (
    "Into the Sunken Barrow",
    DemoTarget::Subdue("Barrow wight", 150),
    9000,
    "An evening's delve, for whoever signs up. Bring rope.",
);

const CROWDED_SESSION: DemoQuest = (
    "The lighthouse keeper's riddle",
    DemoTarget::Subdue("Sea hag", 90),
    6000,
    "Three seats in the boat. They go to those who have waited longest for a game.",
);

impl Demo<'_> {
    pub(super) fn post_quests_with_options(&mut self) -> Result<()> {
        let token = self.item("Lantern token", "Good for a bowl of stew in the hall.", true)?;
        let key = self.item("Rusty key", "Taken from a goblin's belt.", false)?;
        let amber = self.item("Barrow amber", "Warm, however cold the night.", true)?;

        self.post(NewQuest { repeat: Some(Repeat::Day), loot: loot(token, 1)?, ..self.new_quest(DAILY)? })?;

        let [tracks, camp, den] = CHAIN;
        let after = |quest| valid(Prerequisites::new(vec![quest]));
        let goblins =
            Task { key: text("goblin")?, count: valid(TaskCount::new(5))?, label: Some(text("Goblins driven off")?) };
        let tracks = self.post(NewQuest { repeat: Some(Repeat::Once), ..self.new_quest(tracks)? })?;
        let camp = NewQuest {
            repeat: Some(Repeat::Once),
            requires: after(tracks)?,
            loot: loot(key, 1)?,
            ..self.new_quest(camp)?
        };
        let camp = self.post(NewQuest { tasks: valid(Tasks::new(vec![goblins]))?, ..camp })?;
        self.post(NewQuest { requires: after(camp)?, loot: loot(token, 5)?, ..self.new_quest(den)? })?;

        let evening = (Utc::now().date_naive() + TimeDelta::days(6)).and_time(NaiveTime::MIN) + TimeDelta::hours(19);
        let seats = Some(valid(Seats::new(5))?);
        let starts_at = Some(valid(StartTime::new(evening.and_utc()))?);
        let session = self.post(NewQuest { seats, starts_at, loot: loot(amber, 1)?, ..self.new_quest(SESSION)? })?;
        for username in ["bram", "leif", "noor"] {
            let player = self.player(username)?;
            sign_up::join(self.db, &player, session)?;
        }

        let crowded = self.post(NewQuest {
            seats: Some(valid(Seats::new(3))?),
            starts_at: Some(valid(StartTime::new(evening.and_utc() + TimeDelta::days(3)))?),
            duration_seconds: Some(valid(SessionDuration::new(3 * 60 * 60))?),
            location: Some(text("The back room of the hall")?),
            host_id: Some(self.id("kira")?),
            seating: Some(Seating::LongestWait),
            ..self.new_quest(CROWDED_SESSION)?
        })?;
        for username in ["cora", "dain", "hugo", "otto"] {
            let player = self.player(username)?;
            sign_up::join(self.db, &player, crowded)?;
        }
        Ok(())
    }

    fn item(&mut self, name: &str, description: &str, tradable: bool) -> Result<ItemId> {
        let name = text(name)?;
        let description = Some(text(description)?);
        let info =
            ItemInfo { name, description, tradable, currency: false, external_id: None, metadata: Metadata::default() };
        Ok(item::create(self.db, &may(&self.master)?, &info)?.id)
    }

    fn post(&mut self, new: NewQuest) -> Result<QuestId> {
        Ok(quest::create(self.db, &may(&self.master)?, &new)?.id)
    }
}

fn loot(item: ItemId, quantity: i64) -> Result<QuestLoot> {
    valid(QuestLoot::new(vec![ItemQuantity { item, quantity }]))
}
