//! `/post`, `/award` and `/settle`. They act as the member's own hunter, since a character has no permissions.

use twilight_model::application::command::CommandOption;
use twilight_util::builder::command::{BooleanBuilder, IntegerBuilder, StringBuilder};

use super::{
    Command, Request,
    quests::{listed, payouts},
    request::{Choice, MANY, filled, members, mentioned, required, suggested, text_option},
    sessions::local_start,
};
use crate::{
    discord::{
        message::{MOST_CHOICES, Message, bold, goods, title},
        session_message::when,
    },
    domain::{
        auth::permission::Permission,
        economy::{
            item::{ItemQuantity, MAX_QUANTITY},
            money::{Amount, Coppers, MAX_AMOUNT},
            transfers::Award,
        },
        error::FieldError,
        guild::rulebook::{Rank, Renown, Rules},
        quest::{
            NewQuest,
            lifecycle::Ruling,
            objective::{Custom, Goods, Herb, Monster, MonsterPower, Objective, QuestType, Target},
            options::{Repeat, Seats, StartTime},
            state::QuestState,
        },
        types::{
            ids::{QuestId, UserId},
            text::{Location, LongText, Name},
            value::{Bounded, Word},
        },
    },
    service::{
        Db, Result,
        auth::access::Caller,
        discord::member::Member,
        economy::{item, transfers},
        quest::{self, QuestFilter, session, sign_up},
    },
    spreadsheet::cells::date_time::{self, DateOrder},
};

pub const COMMANDS: &[Command] = &[
    Command { options: post_options, ..Command::new("post", "For officers: post a quest or a session", post) },
    Command {
        options: |_| {
            vec![
                suggested("to", "A member's name, or a mention").required(true).build(),
                text_option::<LongText>("reason", "What it is for").required(true).build(),
                StringBuilder::new("amount", "Money, with the name of its coin").build(),
                IntegerBuilder::new("renown", "Renown or XP").build(),
                suggested("item", "An item").build(),
                IntegerBuilder::new("quantity", "How many of the item. Left out, one").build(),
                BooleanBuilder::new("earned", "Whether it counts on the leaderboard. Left out, it does not").build(),
            ]
        },
        suggestions: &[("to", members), ("item", items)],
        ..Command::new("award", "For officers: give a member money, renown or an item", award)
    },
    Command {
        options: |_| {
            vec![
                suggested("quest", "The session or quest").required(true).build(),
                text_option::<LongText>("result", "What happened").build(),
                StringBuilder::new("attended", "Mention everyone who came. Left out, the seated").build(),
                StringBuilder::new("reward", "In place of its own reward").build(),
                IntegerBuilder::new("renown", "In place of its own renown or XP").min_value(0).build(),
            ]
        },
        suggestions: &[("quest", unsettled)],
        ..Command::new("settle", "For hosts and officers: complete a session or quest, and pay it", settle)
    },
];

fn words<W: Word>(words: &[W]) -> impl Iterator<Item = (&'static str, &'static str)> {
    words.iter().map(|word| (word.as_str(), word.as_str()))
}

fn post_options(rules: &Rules) -> Vec<CommandOption> {
    let ranks = rules.ranks.iter().take(MOST_CHOICES).map(|rank| (rank.name.as_str(), rank.key.as_str()));
    let mut options = vec![
        text_option::<Name>("title", "Its title").required(true).build(),
        StringBuilder::new("rank", "Its rank. Left out, the lowest").choices(ranks).build(),
        StringBuilder::new("reward", "With the name of its coin. Left out, the rank's least").build(),
        text_option::<LongText>("description", "What is to be done").build(),
        IntegerBuilder::new("seats", "Makes it a session, which you host")
            .min_value(1)
            .max_value(Seats::GREATEST)
            .build(),
        StringBuilder::new("starts", "A session's start in the guild's time zone, such as 2027-01-31 19:30").build(),
        text_option::<Location>("location", "Where a session is played").build(),
        StringBuilder::new("repeat", "How often each member may do it").choices(words(Repeat::ALL)).build(),
        BooleanBuilder::new("review", "Whether a result waits for approval. Left out, the rulebook says").build(),
    ];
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
    let start = |text: &str| StartTime::new(date_time::read(text, &DateOrder::ALL, &rules.zone())?);
    let new = NewQuest {
        description: request.text("description")?,
        reward_coppers: request.money("reward")?,
        needs_review: request.flag("review"),
        repeat: request.parsed("repeat", Repeat::parse)?,
        seats,
        starts_at: request.parsed("starts", start)?,
        location: request.text("location")?,
        host_id: seats.map(|_| member.own.hunter()),
        ..NewQuest::plain(name, Objective::new(target, rules)?)
    };
    request.once(db, |db| {
        let quest = quest::create(db, &officer, &new)?;
        let posted = format!("{} is posted, for {}.", title(&quest), goods(rules, quest.reward(), quest.renown(), &[]));
        Ok(Message::lines([posted].into_iter().chain(quest.has_seats().then(|| when(&quest)))))
    })
}

fn items(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let found = item::list(db, &member.own, typed, None, MANY)?.items.into_iter();
    Ok(found.map(|it| Choice { id: it.id.0, terms: None, name: it.info.name.into(), detail: String::new() }).collect())
}

fn award(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let officer = Caller::clone(&member.own).may()?;
    let hunter = request.hunter(db, &member, "to")?;
    let reason = filled("reason", request.text("reason")?)?;
    let amount = Coppers(request.money::<{ -MAX_AMOUNT }, MAX_AMOUNT>("amount")?.map_or(0, Bounded::get));
    let renown = request.number::<{ -Renown::GREATEST }, { Renown::GREATEST }>("renown")?.map_or(0, Bounded::get);
    let quantity = request.number::<{ -MAX_QUANTITY }, MAX_QUANTITY>("quantity")?.map_or(1, Bounded::get);
    let item = request.chosen(db, &member, "item", items)?.filter(|_| quantity != 0);
    let loot = Vec::from_iter(item.map(|(id, _)| ItemQuantity { item: id.into(), quantity }));
    if amount.0 == 0 && renown == 0 && loot.is_empty() {
        return Err(FieldError::new("amount", "is required when nothing else is awarded").into());
    }
    let awards = [Award { hunter, amount, renown, loot }];
    request.once(db, |db| {
        let given = transfers::award(db, &officer, &awards, &reason, request.flag("earned").unwrap_or(false), None)?;
        Ok(Message::lines(given.iter().map(|(award, hunter)| {
            let what = goods(&request.sender.rules, award.amount, award.renown, &award.loot);
            format!("{} is awarded {what}.", bold(hunter.profile.name.as_str()))
        })))
    })
}

/// A reviewer's are all sessions and held quests, and anyone else's the sessions that they host.
fn unsettled(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let is_reviewer = member.own.permissions().allows(Permission::Review);
    let hosts = if is_reviewer { None } else { Some(member.hunters(db)?.iter().map(|hunter| hunter.id).collect()) };
    let mut choices = Vec::new();
    for state in [QuestState::Taken, QuestState::Submitted, QuestState::Available] {
        let has_seats = (!is_reviewer || state == QuestState::Available).then_some(true);
        let filter = QuestFilter {
            state: Some(state),
            has_seats,
            hosts: hosts.clone(),
            search: typed.into(),
            ..Default::default()
        };
        for quest in listed(db, member, filter, MANY)? {
            let detail = if quest.has_seats() { local_start(&quest) } else { quest.lifecycle.status().to_owned() };
            choices.push((!quest.has_seats(), Choice::of_quest(&quest, detail)));
        }
    }
    choices.sort_by_key(|(is_no_session, _)| *is_no_session);
    Ok(choices.into_iter().map(|(_, choice)| choice).collect())
}

/// A mention means the character with whom that player has signed up, if there is one.
fn attended(db: &mut Db, member: &Member, quest: QuestId, mentions: &str) -> Result<Vec<UserId>> {
    let signed_up = Vec::from_iter(sign_up::list(db, &member.own, quest, MANY)?.items.iter().map(|(it, _)| it.id));
    let mut hunters = Vec::new();
    for mention in mentions.replace(',', " ").split_inclusive('>').filter(|part| !part.trim().is_empty()) {
        let account = mentioned(mention).ok_or_else(|| FieldError::new("attended", "must be only mentions"))?;
        let player = member.hunter_of(db, account)?;
        let hunter = member.character_among(db, player, &signed_up)?.unwrap_or(player);
        hunters.extend((!hunters.contains(&hunter)).then_some(hunter));
    }
    if !(1..=Seats::GREATEST).contains(&i64::try_from(hunters.len()).unwrap_or(i64::MAX)) {
        return Err(FieldError::new("attended", format!("must mention from 1 to {} members", Seats::GREATEST)).into());
    }
    Ok(hunters)
}

fn settle(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let ruling = Ruling {
        result: request.text("result")?,
        reward: request.money("reward")?,
        renown: request.number("renown")?,
        host_reward: None,
    };
    request.once(db, |db| {
        let id = QuestId(required("quest", request.chosen(db, &member, "quest", unsettled)?)?.0);
        let came = request.raw("attended").map(|mentions| attended(db, &member, id, mentions)).transpose()?;
        let settlement = session::settle(db, &member.own, id, &ruling, came.as_deref(), &[], &|_| Ok(()))?;
        Ok(Message::lines(payouts(&settlement)))
    })
}
