//! `/award`.

use twilight_util::builder::command::{BooleanBuilder, IntegerBuilder, StringBuilder};

use super::{
    Command, Request,
    choice::{Choice, MANY, members, suggested},
    request::{filled, text_option},
};
use crate::{
    discord::message::{Message, bold, goods},
    domain::{
        economy::{
            item::{ItemQuantity, MAX_QUANTITY},
            money::{Coppers, MAX_AMOUNT},
            transfers::Award,
        },
        error::FieldError,
        guild::rulebook::Renown,
        types::{text::LongText, value::Bounded},
    },
    service::{
        Db, Result,
        auth::access::Caller,
        discord::member::Member,
        economy::{item, transfers},
    },
};

pub const COMMANDS: &[Command] = &[Command {
    options: |_| {
        vec![
            suggested("to", "A member's name, or a mention").required(true).build(),
            text_option::<LongText>("reason", "What it is for").required(true).build(),
            StringBuilder::new("amount", "Money, with the name of its coin. A minus takes it back").build(),
            IntegerBuilder::new("renown", "Renown or XP").build(),
            suggested("item", "An item").build(),
            IntegerBuilder::new("quantity", "How many of the item. Left out, one").build(),
            BooleanBuilder::new("earned", "Whether it counts on the leaderboard. Left out, it does not").build(),
        ]
    },
    suggestions: &[("to", members), ("item", items)],
    ..Command::new("award", "For officers: give a member money, renown or an item", award)
}];

fn items(db: &mut Db, member: &Member, typed: &str) -> Result<Vec<Choice>> {
    let found = item::list(db, &member.own, typed, None, MANY)?.items.into_iter();
    Ok(found.map(|it| Choice::new(it.id.0, it.info.name.as_str(), String::new())).collect())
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
