//! The demo guild, made by the same use cases as any other.

mod data;
mod quest_options;

use std::collections::HashMap;

use self::data::{DemoQuest, DemoTarget, Stage};
use super::{
    Db, Error, Result,
    auth::{
        access::{ActingHunter, Caller, Credentials, May, Need, Player},
        password::PasswordHash,
    },
    economy::shop,
    guild,
    hero::{self, gear},
    people::{hunter, party},
    quest::{
        self,
        lifecycle::{Action, QuestStep},
        take::Take,
    },
    use_case::run_alone,
    write::{optimistic, unconditional},
};
use crate::{
    domain::{
        economy::{
            money::Amount,
            shop::{Listing, Ware},
        },
        guild::{GuildSetup, Role, rulebook::CLASSIC},
        hero::{
            Count, HeroChanges,
            gear::{Defense, Pattern, Slot},
        },
        people::{
            hunter::{Age, Hunter, HunterPower, Profile},
            party::{MemberIds, PartyInfo},
        },
        quest::{
            NewQuest, TimeLimit,
            eligibility::Mode,
            objective::{Goods, Herb, Monster, MonsterPower, Objective, Target},
        },
        types::{
            ids::UserId,
            text::{Metadata, Text},
            value::Word,
        },
    },
    store::{self, db::page::Window},
};

pub const PASSWORD: &str = "open-the-guildhall";
pub const SLUG: &str = "demo";
pub(super) const NAME: &str = "The Gilded Lantern";
pub(super) const MASTER_NAME: &str = "Maud Ravenscroft";

/// The demo's hunters as they are now, or `None` if the first guild is not the demo.
pub fn hunters(db: &mut Db) -> Result<Option<Vec<Hunter>>> {
    let first = store::guild::id_of(db, None)?;
    let Some(guild) = store::guild::id_of(db, Some(SLUG))?.filter(|demo| Some(*demo) == first) else {
        return Ok(None);
    };
    let rules = store::guild::rulebook::current(db, guild)?;
    let mut hunters = store::people::hunter::list(db, guild, &rules, &Default::default(), Window::DEFAULT)?.items;
    hunters.retain(|hunter| data::HUNTERS.iter().any(|(username, ..)| *username == hunter.profile.username.as_str()));
    Ok(Some(hunters))
}

pub(super) fn fill(db: &mut Db, setup: &GuildSetup, password: &PasswordHash) -> Result<()> {
    let guild = guild::found(db, setup, password)?;
    let master = Credentials::on_behalf_of(guild.id, guild.master.id, Role::GuildMaster).with_rules(&CLASSIC);
    let mut demo = Demo { db, master, hunters: HashMap::new() };
    demo.enrol(password)?;
    demo.equip()?;
    demo.stock_the_shop()?;
    demo.post_and_play()?;
    demo.post_quests_with_options()
}

fn valid<T>(value: std::result::Result<T, String>) -> Result<T> {
    value.map_err(|fault| Error::internal(format!("a value of the demo {fault}")))
}

fn text<T: Text>(raw: &str) -> Result<T> {
    valid(T::parse(raw))
}

fn may<N: Need>(master: &Caller) -> Result<May<N>> {
    master.clone().may()
}

fn pattern(slot: Slot, name: &str, defense: i64) -> Result<Pattern> {
    Ok(Pattern { slot, name: text(name)?, defense: valid(Defense::new(defense))? })
}

struct Demo<'a> {
    db: &'a mut Db,
    master: Caller,
    hunters: HashMap<&'static str, UserId>,
}

impl Demo<'_> {
    fn id(&self, username: &str) -> Result<UserId> {
        self.hunters.get(username).copied().ok_or_else(|| Error::not_found("demo hunter", username))
    }

    fn player(&self, username: &str) -> Result<Player> {
        Credentials::on_behalf_of(self.master.guild, self.id(username)?, Role::Hunter).with_rules(&CLASSIC).player()
    }

    fn enrol(&mut self, password: &PasswordHash) -> Result<()> {
        let rules = self.master.rules();
        for (username, name, power, gender, age) in data::HUNTERS {
            let profile = Profile {
                fields: Default::default(),
                username: text(username)?,
                name: text(name)?,
                power: valid(HunterPower::new(power, rules))?,
                renown: 0,
                gender: Some(text(gender)?),
                age: Some(valid(Age::new(age))?),
                external_id: None,
                other_external_ids: Default::default(),
                metadata: Metadata::default(),
            };
            self.hunters.insert(
                username,
                hunter::create(self.db, &may(&self.master)?, &profile, &Default::default(), Some(password))?.id,
            );
        }
        for (name, members) in data::PARTIES {
            let ids = members.iter().map(|username| self.id(username)).collect::<Result<_>>()?;
            let info = PartyInfo { name: text(name)?, external_id: None, metadata: Metadata::default() };
            party::create(self.db, &may(&self.master)?, &info, &valid(MemberIds::new(ids, rules))?)?;
        }
        Ok(())
    }

    fn equip(&mut self) -> Result<()> {
        for (username, class) in data::HEROES {
            let who = may(&self.master)?.for_hunter(self.id(username)?);
            hero::create(self.db, &who, class, false, &HeroChanges::default(), &unconditional)?;
        }
        for (username, outfit) in data::OUTFITS {
            let who = may(&self.master)?.for_hunter(self.id(username)?);
            for (&slot, (name, defense)) in Slot::ALL.iter().zip(outfit) {
                let piece = gear::grant(self.db, &may(&self.master)?, who.hunter(), &pattern(slot, name, defense)?)?;
                gear::wear(self.db, &who, slot, Some(piece.armour().id), &unconditional)?;
            }
        }
        Ok(())
    }

    fn stock_the_shop(&mut self) -> Result<()> {
        let mut wares: Vec<_> = data::POTIONS.map(|(size, price, stock)| (Ware::Potion(size), price, stock)).into();
        for (slot, name, defense, price, stock) in data::WARES {
            wares.push((Ware::Gear(pattern(slot, name, defense)?), price, Some(stock)));
        }
        for (ware, price, stock) in wares {
            let (price_coppers, stock) = (valid(Amount::new(price))?, valid(stock.map(Count::new).transpose())?);
            shop::create(self.db, &may(&self.master)?, &Listing { stock, ..Listing::plain(ware, price_coppers) })?;
        }
        Ok(())
    }

    fn post_and_play(&mut self) -> Result<()> {
        for posting in data::BOARD {
            let new = self.new_quest(posting)?;
            quest::create(self.db, &may(&self.master)?, &new)?;
        }
        for (posting, username, with_party, stage) in data::PLAYED {
            let mut new = self.new_quest(posting)?;
            new.needs_review = Some(stage == Stage::Submitted);
            new.time_limit_seconds = TimeLimit::new(7 * 24 * 60 * 60).ok().filter(|_| stage == Stage::Held);
            let id = quest::create(self.db, &may(&self.master)?, &new)?.id;

            let hunter = ActingHunter::Own(self.player(username)?);
            let mode = if with_party { Mode::Party } else { Mode::Solo };
            let take = Take { hunter: hunter.clone(), quest: id, mode, if_match: Box::new(unconditional) };
            optimistic(self.db, |db| run_alone(db, &take))?;
            if stage != Stage::Held {
                let action = Action::Submit { hunter, result: Some(text("Done, and everyone is home.")?) };
                let submit = QuestStep { quest: id, action, if_match: Box::new(unconditional) };
                optimistic(self.db, |db| run_alone(db, &submit))?;
            }
        }
        Ok(())
    }

    fn new_quest(&self, (title, aim, reward, description): DemoQuest) -> Result<NewQuest> {
        let target = match aim {
            DemoTarget::Gather(name, rarity) => Target::Herb(Herb { name: text(name)?, rarity, value: None }),
            DemoTarget::Escort(name, price, to) => Target::Goods(Goods {
                name: text(name)?,
                price_coppers: valid(Amount::new(price))?,
                destination: Some(text(to)?),
            }),
            DemoTarget::Subdue(name, power) => {
                Target::Monster(Monster { name: text(name)?, power: valid(MonsterPower::new(power))? })
            }
        };
        Ok(NewQuest {
            description: Some(text(description)?),
            reward_coppers: Some(valid(Amount::new(reward))?),
            ..NewQuest::plain(text(title)?, Objective::new(target, self.master.rules())?)
        })
    }
}
