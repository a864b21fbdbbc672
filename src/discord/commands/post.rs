//! `/post`.

use twilight_model::application::command::CommandOption;
use twilight_util::builder::command::{BooleanBuilder, IntegerBuilder, StringBuilder};

use super::{
    Command, Request,
    request::{required, text_option},
    schedule::{STARTS, start},
};
use crate::{
    discord::{
        message::{MAX_CHOICES, Message, goods, title},
        session_message::when,
    },
    domain::{
        economy::money::Amount,
        error::FieldError,
        guild::rulebook::{Rank, Rules},
        quest::{
            NewQuest,
            objective::{Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Target},
            options::{Repeat, Seating, Seats, SessionDuration},
            session::{CopyCount, CopyInterval},
        },
        types::{
            text::{Location, LongText, Name},
            value::Word,
        },
    },
    service::{
        Db, Error, Result,
        auth::access::Caller,
        quest::{self, schedule},
    },
    spreadsheet::cells::date_time,
};

pub const COMMANDS: &[Command] =
    &[Command { options, ..Command::new("post", "For officers: post a quest or a session", post) }];

const MAX_WEEKS: i64 = CopyCount::GREATEST;

fn words<W: Word>(words: &[W]) -> impl Iterator<Item = (&'static str, &'static str)> {
    words.iter().map(|word| (word.as_str(), word.as_str()))
}

fn options(rules: &Rules) -> Vec<CommandOption> {
    let ranks = rules.ranks.iter().take(MAX_CHOICES).map(|rank| (rank.name.as_str(), rank.key.as_str()));
    let mut options = vec![
        text_option::<Name>("title", "Its title").required(true).build(),
        StringBuilder::new("rank", "Its rank. Left out, the lowest").choices(ranks).build(),
        StringBuilder::new("reward", "With the name of its coin. Left out, the rank's least").build(),
        text_option::<LongText>("description", "What is to be done").build(),
        IntegerBuilder::new("seats", "Makes it a session, which you host")
            .min_value(1)
            .max_value(Seats::GREATEST)
            .build(),
        StringBuilder::new("starts", STARTS).build(),
        text_option::<Location>("location", "Where a session is played").build(),
        StringBuilder::new("repeat", "How often each member may do it").choices(words(Repeat::ALL)).build(),
        BooleanBuilder::new("review", "Whether a result waits for approval. Left out, the rulebook says").build(),
    ];
    if !rules.is_classic() {
        let seatings = [("The first to join", Seating::FirstCome), ("Who has waited longest", Seating::LongestWait)];
        options.extend([
            IntegerBuilder::new("renown", "Renown or XP for each. Left out, the rank's").min_value(0).build(),
            StringBuilder::new("length", "How long a session lasts, such as 3 hours").build(),
            StringBuilder::new("seating", "Who gets a session's seats. Left out, the first to join")
                .choices(seatings.map(|(name, seating)| (name, seating.as_str())))
                .build(),
            IntegerBuilder::new("weeks", "For a weekly session: how many to post")
                .min_value(1)
                .max_value(MAX_WEEKS)
                .build(),
        ]);
    }
    if rules.quest_types.len() > 1 {
        options.push(StringBuilder::new("type", "Its type").choices(words(&rules.quest_types)).build());
    }
    options
}

/// The plainest target of that type and rank, if the rulebook has one.
fn target(name: Name, quest_type: QuestType, rank: &Rank) -> Option<Target> {
    Some(match quest_type {
        QuestType::Custom => Target::Custom(Custom { name, rank: rank.key.clone(), kind: None }),
        QuestType::Gathering => Target::Herb(Herb { name, rarity: rank.herb_rarity?, value: None }),
        QuestType::Subjugation => {
            Target::Monster(Monster { name, power: MonsterPower::new(rank.min_monster_power?).ok()? })
        }
        QuestType::Escort => {
            let price_coppers = Amount::new(rank.min_goods_price_coppers?).ok()?;
            Target::Goods(Goods { name, price_coppers, destination: None })
        }
    })
}

fn length(text: &str) -> std::result::Result<SessionDuration, String> {
    let length = date_time::seconds(text.trim()).and_then(|seconds| SessionDuration::new(seconds).ok());
    length.ok_or_else(|| "must be a time of up to 30 days, such as 3 hours or 90 min".into())
}

fn post(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let officer = Caller::clone(&member.own).may()?;
    let rules = &request.sender.rules;
    let name: Name = required("title", request.text("title")?)?;
    let rank = request.parsed("rank", |key| rules.rank_keyed(key))?.unwrap_or_else(|| rules.rank_at(0));
    let target = match request.parsed("type", QuestType::parse)? {
        Some(chosen) => target(name.clone(), chosen, &rank),
        None => rules.quest_types.iter().rev().find_map(|allowed| target(name.clone(), *allowed, &rank)),
    };
    let target = target.ok_or_else(|| FieldError::new("rank", "has no quests of that type"))?;
    let seats: Option<Seats> = request.number("seats")?;
    let further_weeks = request.number::<1, MAX_WEEKS>("weeks")?.and_then(|weeks| CopyCount::new(weeks.get() - 1).ok());
    // The API's refusal would name its own fields.
    let for_sessions = ["starts", "location", "length", "seating"].into_iter().find(|name| request.raw(name).is_some());
    if let Some(name) = for_sessions.or(further_weeks.map(|_| "weeks")).filter(|_| seats.is_none()) {
        return Err(FieldError::new(name, "is only for a session. Add seats").into());
    }
    let new = NewQuest {
        description: request.text("description")?,
        reward_coppers: request.money("reward")?,
        needs_review: request.flag("review"),
        repeat: request.parsed("repeat", Repeat::parse)?,
        seats,
        starts_at: start(request)?,
        duration_seconds: request.parsed("length", length)?,
        seating: request.parsed("seating", Seating::parse)?,
        renown: request.number("renown")?,
        location: request.text("location")?,
        host_id: seats.map(|_| member.own.hunter()),
        ..NewQuest::plain(name, Objective::new(target, rules)?)
    };
    request.once(db, |db| {
        let quest = quest::create(db, &officer, &new)?;
        let posted = format!("{} is posted, for {}.", title(&quest), goods(rules, quest.reward(), quest.renown(), &[]));
        let mut lines = Vec::from_iter([posted].into_iter().chain(quest.has_seats().then(|| when(&quest))));
        if let Some(count) = further_weeks {
            let weekly = CopyInterval::new(7).map_err(Error::internal)?;
            lines.extend(schedule::copy(db, &officer, quest.id, weekly, count)?.iter().map(when));
        }
        Ok(Message::lines(lines))
    })
}
