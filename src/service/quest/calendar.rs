//! A player's calendar feed, and its secret link.

use crate::{
    domain::{
        error::Code,
        guild::Guild,
        people::hunter::HunterKey,
        quest::{Quest, session::undated, state::QuestState},
        types::{
            ids::{GuildId, QuestId, UserId},
            value::Word,
        },
    },
    service::{
        Db, Order, Result, Window,
        auth::{
            access::{Caller, forbidden},
            secret,
        },
    },
    store::{
        self,
        quest::{calendar_link, list::QuestFilter},
    },
};

/// Of the sign-ups and of the hosted sessions, a feed has this many of the latest.
const MAX_ENTRIES: u16 = 500;

/// Sessions that have a date.
pub struct Calendar {
    pub guild: Guild,
    pub entries: Vec<CalendarEntry>,
}

pub struct CalendarEntry {
    pub quest: Quest,
    /// Whether the calendar's owner has signed up, and has no seat.
    pub is_waiting: bool,
}

/// A player has one link for all their characters.
fn owner(db: &mut Db, caller: &Caller) -> Result<UserId> {
    match caller.own_hunter() {
        Some(hunter) => {
            let player = player_of(db, caller.guild, hunter)?;
            // An officer would keep the link after losing their permissions.
            if caller.signed_in_hunter().is_some_and(|sender| sender != hunter && sender != player) {
                return Err(forbidden("A calendar link is its player's own. Ask them to make it."));
            }
            Ok(player)
        }
        None if caller.is_api_key() => {
            Err(forbidden("An API key has no calendar. Send Act-As-Hunter to do this for a hunter."))
        }
        None => Ok(caller.signed_in_as),
    }
}

fn player_of(db: &mut Db, guild: GuildId, user: UserId) -> Result<UserId> {
    let found = store::people::status::find(db, guild, &HunterKey::Id(user))?;
    Ok(found.and_then(|(_, status)| status.player).unwrap_or(user))
}

/// Returns the new link's code. The earlier link stops working.
pub fn create_link(db: &mut Db, caller: &Caller) -> Result<String> {
    let code = secret::generate(secret::CALENDAR_PREFIX);
    let owner = owner(db, caller)?;
    calendar_link::replace(db, caller.guild, owner, &secret::hash(&code))?;
    Ok(code)
}

pub fn delete_link(db: &mut Db, caller: &Caller) -> Result<()> {
    let owner = owner(db, caller)?;
    Ok(calendar_link::delete(db, caller.guild, owner)?)
}

pub fn feed(db: &mut Db, code: &str) -> Result<Calendar> {
    let unknown = || Code::NotFound.because("This calendar link is wrong, or has been replaced.");
    let (guild, owner) = calendar_link::owner(db, &secret::hash(code))?.ok_or_else(unknown)?;
    let rules = store::guild::rulebook::current(db, guild)?;
    let window = Window { limit: MAX_ENTRIES, after: None };

    let characters = store::people::hunter::characters(db, guild, &rules, owner, window)?.items;
    let hosts = Some(characters.iter().map(|character| character.id).chain([owner]).collect());
    let hosted = QuestFilter { has_seats: Some(true), hosts, order: Order::Desc, ..QuestFilter::default() };
    let hosted = store::quest::list::list(db, guild, &rules, &hosted, window)?.items;
    let mut entries = Vec::from_iter(hosted.into_iter().map(|quest| CalendarEntry { quest, is_waiting: false }));

    for sign_up in store::quest::sign_up::of_player(db, guild, &rules, owner, QuestState::ALL, MAX_ENTRIES.into())? {
        if !sign_up.is_left_out() && entries.iter().all(|entry| entry.quest.id != sign_up.quest.id) {
            entries.push(CalendarEntry { is_waiting: sign_up.is_waiting(), quest: sign_up.quest });
        }
    }
    entries.retain(|entry| entry.quest.starts_at().is_some());
    entries.sort_by_key(|entry| (entry.quest.starts_at(), entry.quest.id));
    Ok(Calendar { guild: store::guild::get(db, guild)?, entries })
}

pub fn of_session(db: &mut Db, caller: &Caller, id: QuestId) -> Result<Calendar> {
    let quest = super::get(db, caller, id)?;
    quest.check_session()?;
    quest.starts_at().ok_or_else(undated)?;
    Ok(Calendar {
        guild: store::guild::get(db, caller.guild)?,
        entries: vec![CalendarEntry { quest, is_waiting: false }],
    })
}
