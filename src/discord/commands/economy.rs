//! `/bag`, `/shop`, `/buy`, `/pay` and `/top`.

use chrono::Utc;
use twilight_util::builder::command::{IntegerBuilder, StringBuilder};

use super::{
    Command, Request,
    account::own_data,
    choice::{Choice, MANY, members, suggested},
    request::{required, text_option},
};
use crate::{
    discord::message::{Message, bold, escaped, fingerprint, money},
    domain::{
        economy::{
            bundle::{Bundle, BundleView},
            leaderboard::{Leaderboard, LeaderboardOrder},
            money::{Coppers, MAX_AMOUNT},
            shop::{ShopItem, Ware},
        },
        error::Code,
        people::hunter::HunterKey,
        types::{calendar::Period, text::LongText, value::Word},
    },
    service::{
        Db, Result, Window,
        discord::{Features, member::Member},
        economy::{
            gift::{GiftOrSpending, Purpose},
            item,
            leaderboard::{self, LeaderboardRow},
            shop::{self, ListingFilter, Order},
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
        options: |_| {
            let quantity = IntegerBuilder::new("quantity", "How many. Left out, one").min_value(1);
            vec![suggested("item", "What to buy").required(true).build(), quantity.build()]
        },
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
        suggestions: &[("to", members)],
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

/// What a choice holds, so that nothing is bought on other terms than were shown: the price, or for an exchange a hash
/// of its price and its ware.
fn terms(item: &ShopItem) -> i64 {
    let listing = &item.listing;
    if listing.price_items.is_empty() && !matches!(listing.ware, Ware::Bundle(_)) {
        return listing.price_coppers.get();
    }
    let ware = (listing.ware.amount(), listing.ware.loot(), listing.ware.rolls());
    fingerprint(&(listing.price_coppers, &listing.price_items, ware))
}

fn wares(db: &mut Db, member: &Member, _: &str) -> Result<Vec<Choice>> {
    let choice = |item: ShopItem| {
        let ware = &item.listing.ware;
        let gives = (ware.amount() > 0).then(|| format!("gives {}", item.rules.money(Coppers(ware.amount()))));
        let stock = item.listing.stock.map(|stock| match stock.get() {
            0 => "sold out".to_owned(),
            left => format!("{left} left"),
        });
        let own = item.allowance.map(|allowance| format!("{} left for you", allowance.left));
        let detail = Vec::from_iter([Some(item.price_text()), gives, stock, own].into_iter().flatten()).join(", ");
        Choice { id: item.id.0, terms: Some(terms(&item)), name: ware.name(), detail }
    };
    let open = ListingFilter { only_open: true, ..ListingFilter::default() };
    let page = shop::list(db, &member.playing, &open, Window { limit: 1000, after: None })?;
    Ok(page.items.into_iter().map(choice).collect())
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
    let (id, seen) = required("item", request.chosen(db, &member, "item", wares)?)?;
    let order = Order { quantity: request.number("quantity")?.unwrap_or(Order::ONE.quantity), ..Order::ONE };
    let is_unchanged = |now: Option<&ShopItem>| match now.filter(|now| seen.is_some_and(|seen| seen != terms(now))) {
        Some(now) => {
            let detail =
                format!("The offer of {} has changed. It now costs {}.", now.listing.ware.name(), now.price_text());
            Err(Code::PriceChanged.because(detail))
        }
        None => Ok(()),
    };
    request.once(db, |db| {
        let purchase = shop::buy(db, &member.playing, id.into(), &order, &is_unchanged)?;
        let left = money(&request.sender.rules, purchase.money);
        let count = if order.quantity.get() > 1 { format!("{} × ", order.quantity.get()) } else { String::new() };
        let mut text = format!("You bought {count}{}, and have {left} left.", bold(&purchase.ware.name()));
        if let Ware::Bundle(_) = purchase.ware {
            let BundleView { amount_coppers, amount_text, loot, .. } = purchase.receipt.received;
            let lots = loot.iter().map(|lot| format!("{} × {}", lot.quantity, lot.name));
            let got = Vec::from_iter((amount_coppers > 0).then_some(amount_text).into_iter().chain(lots));
            text += &format!(" You got {}.", escaped(&got.join(", ")));
        }
        Ok(Message::text(text))
    })
}

fn pay(db: &mut Db, request: &Request) -> Result<Message> {
    let member = request.sender.member(db)?;
    let to = request.hunter(db, &member, "to")?;
    let amount = Coppers(required("amount", request.money::<1, MAX_AMOUNT>("amount")?)?.get());
    let gift = GiftOrSpending {
        player: member.playing.clone(),
        bundle: Bundle { amount, ..Bundle::default() },
        kind: Purpose::Gift { to: HunterKey::Id(to), memo: request.text("memo")? },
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
    let board = Leaderboard { by, counter: None, span: period.span(0, Utc::now(), &rules.zone()) };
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
