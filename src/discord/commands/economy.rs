//! `/bag`, `/shop`, `/buy`, `/pay` and `/top`.

use chrono::Utc;
use twilight_util::builder::command::StringBuilder;

use super::{
    Command, Request,
    account::own_data,
    request::{Choice, MANY, required, suggested, text_option},
};
use crate::{
    discord::message::{Message, bold, escaped, money},
    domain::{
        economy::{
            bundle::Bundle,
            leaderboard::{Leaderboard, LeaderboardOrder},
            money::{Amount, Coppers, MAX_AMOUNT},
            shop::ShopItem,
        },
        people::hunter::HunterKey,
        types::{calendar::Period, text::LongText, value::Word},
    },
    service::{
        Db, Result, Window,
        discord::{Features, member::Member},
        economy::{
            gift::{GiftOrSpending, Transfer},
            item,
            leaderboard::{self, LeaderboardRow},
            shop,
        },
        use_case::run_alone,
        write::optimistic,
    },
};

pub const COMMANDS: &[Command] = &[
    Command {
        is_used: |features| features.has_items || features.rules.gifts,
        ..Command::new("bag", "See your items", bag)
    },
    Command { is_used: has_shop, ..Command::new("shop", "See what is for sale", list_wares) },
    Command {
        is_used: has_shop,
        options: |_| vec![suggested("item", "What to buy").required(true).build()],
        suggestions: &[("item", wares)],
        ..Command::new("buy", "Buy from the shop", buy)
    },
    Command {
        is_used: |features| features.rules.gifts,
        options: |_| {
            vec![
                suggested("to", "A member's name, or a mention").required(true).build(),
                StringBuilder::new("amount", "How much, with the name of its coin").required(true).build(),
                text_option::<LongText>("memo", "What it is for").build(),
            ]
        },
        suggestions: &[("to", super::request::members)],
        ..Command::new("pay", "Give money to another member", pay)
    },
    Command {
        options: |rules| {
            let renown = rules.words.renown.as_str();
            let orders = [("Earnings", "earnings"), ("Quests", "quests"), (renown, "renown")];
            let periods = [("All time", "all"), ("Today", "day"), ("This week", "week"), ("This month", "month")];
            vec![
                StringBuilder::new("by", "What counts. Left out, earnings").choices(orders).build(),
                StringBuilder::new("period", "Left out, all time").choices(periods).build(),
            ]
        },
        ..Command::new("top", "See the leaderboard", top)
    },
];

fn has_shop(features: &Features) -> bool {
    features.has_items || features.rules.heroes || features.rules.gear || !features.rules.is_classic()
}

fn bag(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let lots = item::bag(db, &own_data(&member.playing)?, MANY)?.items;
    if lots.is_empty() {
        return Ok(Message::text("Your bag is empty."));
    }
    Ok(Message::lines(lots.iter().map(|lot| format!("{} × {}", lot.quantity, escaped(&lot.name)))))
}

/// A choice holds the price that was shown, so that nothing is bought at another.
fn wares(db: &mut Db, member: &Member, _: &str) -> Result<Vec<Choice>> {
    let choice = |ShopItem { id, listing }| {
        let price = member.own.rules().money(listing.price_coppers.into());
        let detail = match listing.stock.map(|stock| stock.get()) {
            None => price,
            Some(0) => format!("{price}, sold out"),
            Some(left) => format!("{price}, {left} left"),
        };
        Choice { id: id.0, terms: Some(listing.price_coppers.get()), name: listing.ware.name(), detail }
    };
    Ok(shop::list(db, &member.playing, Window { limit: 1000, after: None })?.items.into_iter().map(choice).collect())
}

fn list_wares(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let wares = wares(db, &member, "")?;
    if wares.is_empty() {
        return Ok(Message::text("Nothing is for sale."));
    }
    Ok(Message::lines(wares.iter().map(|ware| format!("{}: {}", bold(&ware.name), escaped(&ware.detail)))))
}

fn buy(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let (id, price) = required("item", request.chosen(db, &member, "item", wares)?)?;
    let price = price.and_then(|price| Amount::new(price).ok());
    request.once(db, |db| {
        let name = shop::get(db, &member.playing, id.into())?.listing.ware.name();
        let purchase = shop::buy(db, &member.playing, id.into(), price, &|_| Ok(()))?;
        let left = money(&request.sender.rules, purchase.money);
        Ok(Message::text(format!("You bought {}, and have {left} left.", bold(&name))))
    })
}

fn pay(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let to = request.hunter(db, &member, "to")?;
    let amount = Coppers(required("amount", request.money::<1, MAX_AMOUNT>("amount")?)?.get());
    let gift = Transfer {
        player: member.playing.clone(),
        bundle: Bundle { amount, ..Bundle::default() },
        kind: GiftOrSpending::Gift { to: HunterKey::Id(to), memo: request.text("memo")? },
        if_match: Box::new(|_| Ok(())),
    };
    request.once(db, |db| {
        let giver = optimistic(db, |db| run_alone(db, &gift))?;
        let [amount, left] = [amount, giver.money].map(|coppers| money(&request.sender.rules, coppers));
        Ok(Message::text(format!("You gave {} {amount}, and have {left} left.", bold(&member.name_of(db, to)?))))
    })
}

fn top(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let rules = &request.sender.rules;
    let by = request.parsed("by", LeaderboardOrder::parse)?.unwrap_or_default();
    let period = request.parsed("period", Period::parse)?.unwrap_or(Period::All);
    let board = Leaderboard { by, span: period.span(0, Utc::now(), &rules.zone()) };
    let mut rows = leaderboard::leaderboard(db, &member.playing, board, None, Window { limit: 10, after: None })?.items;
    let own = member.playing.hunter();
    if rows.iter().all(|row| row.hunter.id != own) {
        let around = leaderboard::leaderboard(db, &member.playing, board, Some(&HunterKey::Id(own)), Window::DEFAULT)?;
        rows.extend(around.items.into_iter().find(|row| row.hunter.id == own));
    }
    let line = |row: &LeaderboardRow| {
        let (score, text) = match by {
            LeaderboardOrder::Quests => (row.quests_completed, row.quests_completed.to_string()),
            LeaderboardOrder::Renown => (row.renown, format!("{} {}", row.renown, rules.words.renown)),
            _ => (row.earned.0, rules.money(row.earned)),
        };
        (score > 0).then(|| format!("{}\\. {}: {}", row.position, bold(row.hunter.name.as_str()), escaped(&text)))
    };
    let lines = Vec::from_iter(rows.iter().filter_map(line));
    Ok(if lines.is_empty() { Message::text("Nobody has scored yet.") } else { Message::lines(lines) })
}
