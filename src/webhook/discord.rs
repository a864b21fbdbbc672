//! An event as a Discord message: one embed, in which every word that a player chose is escaped.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::markdown::{clipped, escaped, length};
use crate::domain::{guild::rulebook::Rules, types::text::Slug};

const LONGEST_TITLE: usize = 256;
const LONGEST_DESCRIPTION: usize = 4096;

/// Six such fields and their names leave the whole under Discord's 6,000.
const LONGEST_FIELD: usize = 260;
const ROOM_FOR_THE_REST: usize = 32;

/// Words one guild's events.
pub struct DiscordFormatter {
    pub slug: Slug,
    pub rules: Rules,
}

/// A part of an event's data. Its text comes out only escaped.
#[derive(Clone, Copy)]
struct Data<'a>(&'a Value);

impl<'a> Data<'a> {
    fn at(self, name: &str) -> Self {
        Self(self.0.get(name).unwrap_or(&Value::Null))
    }

    fn shown(self) -> String {
        self.0.as_str().map(escaped).unwrap_or_default()
    }

    fn text(self, name: &str) -> String {
        self.at(name).shown()
    }

    fn number(self, name: &str) -> i64 {
        self.at(name).0.as_i64().unwrap_or_default()
    }

    fn each(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.at(name).0.as_array().into_iter().flatten().map(Self)
    }
}

/// Markdown, of any length.
#[derive(Default)]
struct Embed {
    title: String,
    lines: Vec<String>,
    /// How many lines the event itself left out.
    unlisted: usize,
    /// Those with no value are not shown.
    fields: [(&'static str, String); 6],
    /// Where it links to in the web app.
    page: String,
}

fn headline(title: String, lines: impl IntoIterator<Item = String>) -> Embed {
    Embed { title, lines: lines.into_iter().collect(), ..Embed::default() }
}

fn listed(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(", ")
}

/// Discord refuses a whole message for a link whose host has no dot, such as `http://nas:8080`.
fn can_be_linked(public_url: &str) -> bool {
    Url::parse(public_url).is_ok_and(|url| url.host_str().is_some_and(|host| host.trim_end_matches('.').contains('.')))
}

impl DiscordFormatter {
    /// The body to post.
    pub fn message(&self, name: &str, data: &Value, public_url: &str) -> Value {
        let embed = self.embed(name, Data(data));
        let fields = embed.fields.iter().filter(|(_, value)| !value.is_empty());
        let field = |(name, value): &(&str, String)| json!({"name": name, "value": clipped(value, LONGEST_FIELD), "inline": true});
        let link = can_be_linked(public_url).then(|| format!("{public_url}/?guild={}#/{}", self.slug, embed.page));
        let parts = [
            ("title", Some(clipped(&embed.title, LONGEST_TITLE).into())),
            ("description", description(&embed).map(Value::from)),
            ("url", link.map(Value::from)),
            ("fields", Some(fields.map(field).collect())),
        ];
        let embed: Value =
            parts.into_iter().filter_map(|(name, part): (_, Option<Value>)| Some((name, part?))).collect();
        json!({"embeds": [embed], "allowed_mentions": {"parse": []}})
    }

    fn embed(&self, name: &str, data: Data) -> Embed {
        let (family, change) = name.split_once('.').unwrap_or((name, ""));
        let named = |label: &str, field| format!("{label}: {}", data.text(field));
        let (members, price) = (listed(data.each("member_names").map(Data::shown)), data.text("price_text"));
        match (family, change) {
            ("quest", _) => self.quest(change, data),
            ("import", _) => import(data),
            ("hunter", "grew") => {
                let power = format!("{} {}", escaped(&self.rules.words.power), data.number("power"));
                headline(format!("{} reached {power}", data.text("hunter_name")), [named("Rank", "rank_name")])
            }
            ("party", "created") => headline(named("New party", "party_name"), [members]),
            ("party", "updated") => headline(named("Party changed", "party_name"), [members]),
            ("party", "deleted") => headline(named("Party disbanded", "party_name"), []),
            ("shop", "item_created" | "item_opened") => headline(named("New in the shop", "item_name"), [price]),
            ("shop", "item_updated") => headline(named("Changed in the shop", "item_name"), [price]),
            ("shop", "item_deleted" | "item_closed") => headline(named("No longer in the shop", "item_name"), []),
            ("proposal", "created") => headline(named("A session is proposed", "title"), []),
            ("proposal", "updated") => headline(named("Interest in a proposal changed", "title"), []),
            ("proposal", "accepted") => headline(named("A proposal became a session", "title"), []),
            ("proposal", "declined" | "deleted") => headline(named("A proposal is off", "title"), []),
            ("item", "created") => headline(named("New item", "item_name"), []),
            ("item", "updated") => headline(named("Item changed", "item_name"), []),
            ("item", "deleted") => headline(named("Item removed", "item_name"), []),
            ("guild", "updated") => headline(named("The guild's details changed", "guild_name"), []),
            ("rulebook", "updated") => headline("The rulebook has changed".into(), []),
            ("webhook", "test") => {
                headline("A test from Guildhall".into(), ["The guild's news will appear here.".into()])
            }
            _ => headline(format!("News from the guild: {}", escaped(name)), []),
        }
    }

    fn quest(&self, change: &str, data: Data) -> Embed {
        let (hunter, hunters) = (data.text("hunter_name"), listed(data.each("hunters").map(|it| it.text("name"))));
        let taker = data.at("taken_by");
        let who = match taker.text("kind").as_str() {
            "party" if !hunters.is_empty() => format!("{} ({hunters})", taker.text("name")),
            _ if hunters.is_empty() => taker.text("name"),
            _ => hunters,
        };
        let about_them = |words: &str| (!who.is_empty()).then(|| format!("{words} {who}."));
        let is_seated = data.at("seated").0 == true;
        let (label, line) = match change {
            "created" | "opened" => ("New quest", None),
            "closed" => ("Quest closed", None),
            "deleted" => ("Quest removed", None),
            "taken" => ("Quest taken", about_them("Taken by")),
            "submitted" => ("Quest handed in", about_them("Handed in by")),
            "completed" => ("Quest completed", about_them("Completed by")),
            "amended" => ("Quest corrected", about_them("Completed by")),
            "rejected" => ("Quest sent back", about_them("Sent back to")),
            "abandoned" => ("Back on the board", about_them("Given up by")),
            "expired" => ("Back on the board", about_them("Time ran out for")),
            "tasks_finished" => ("All tasks done", about_them("Done by")),
            "starting" => ("Starting soon", about_them("Going:")),
            "signed_up" if is_seated => ("Signed up", Some(format!("{hunter} has a seat."))),
            "signed_up" => ("Signed up", Some(format!("{hunter} is waiting for a seat."))),
            "seated" => ("A seat was given", Some(format!("{hunter} now has a seat."))),
            "unseated" if data.at("waiting").0 == true => {
                ("A seat was lost", Some(format!("{hunter} is now waiting for a seat.")))
            }
            "unseated" => ("A seat was lost", Some(format!("{hunter} is no longer going."))),
            "seats_given" => ("Seats given out", about_them("In order:")),
            "reminder" => ("Within a day", about_them("Going:")),
            "cancelled" => ("Cancelled", about_them("Signed up:")),
            "rescheduled" => ("Moved", about_them("Signed up:")),
            "sign_up_left" => ("Sign-up withdrawn", Some(format!("{hunter} is no longer going."))),
            _ => ("Quest changed", None),
        };
        let (seats, signed_up) = (data.number("seats"), data.number("signed_up"));
        // Events from earlier versions lack it.
        let taken = data.at("seats_taken").0.as_i64().unwrap_or(signed_up.min(seats));
        let seats = match (seats, signed_up - taken) {
            _ if seats == 0 || change == "cancelled" => String::new(),
            (_, 0) => format!("{taken} of {seats} taken"),
            (_, waiting) if taken == seats => format!("All {seats} taken, {waiting} waiting"),
            (_, waiting) => format!("{taken} of {seats} taken, {waiting} waiting"),
        };
        let time = |field| DateTime::<Utc>::deserialize(data.at(field).0).ok().map(|time| time.timestamp());
        let starts = time("starts_at").map(|time| format!("<t:{time}:F> (<t:{time}:R>)")).unwrap_or_default();
        let old_time = time("previous_starts_at").filter(|old| Some(*old) != time("starts_at"));
        let old_place =
            Some(data.text("previous_location")).filter(|old| !old.is_empty() && *old != data.text("location"));
        let details = [
            Some(data.text("reason")).filter(|reason| !reason.is_empty()),
            old_time.map(|time| format!("It was to start <t:{time}:F>.")),
            old_place.map(|place| format!("It was to be at {place}.")),
        ];
        let is_deleted = change == "deleted" || (change == "cancelled" && data.at("reason").0.is_null());
        let (rank, reward) = (data.text("rank_name"), data.text("reward_text"));
        Embed {
            title: format!("{label}: {}", data.text("title")),
            lines: details
                .into_iter()
                .flatten()
                .chain(line)
                .chain(data.each("payouts").map(|payout| self.payout(payout)))
                .collect(),
            unlisted: 0,
            fields: [
                ("Rank", rank),
                ("Reward", reward),
                ("Seats", seats),
                ("Starts", starts),
                ("Where", data.text("location")),
                ("Host", data.at("host").text("name")),
            ],
            page: if is_deleted { String::new() } else { format!("quests/{}", data.number("quest_id")) },
        }
    }

    fn payout(&self, payout: Data) -> String {
        let renown = Some(payout.number("renown")).filter(|renown| *renown > 0);
        let renown = renown.map(|renown| format!("{renown} {}", escaped(&self.rules.words.renown)));
        let loot = payout.each("loot").map(|lot| format!("{} × {}", lot.number("quantity"), lot.text("name")));
        let paid = [payout.text("amount_text")].into_iter().chain(renown).chain(loot);
        format!("{}: {}", payout.text("hunter_name"), listed(paid))
    }
}

fn import(data: Data) -> Embed {
    let (kind, created) = (data.text("kind"), data.number("created"));
    let title = format!("Imported {kind}: {created} new, {} changed", data.number("updated"));
    let mut embed = headline(title, data.each("quests").map(|quest| format!("- {}", quest.text("title"))));
    if !embed.lines.is_empty() {
        embed.unlisted = usize::try_from(created).unwrap_or_default().saturating_sub(embed.lines.len());
    }
    embed
}

/// As many whole lines as fit, and a count of the rest.
fn description(embed: &Embed) -> Option<String> {
    let (mut shown, mut room) = (Vec::new(), LONGEST_DESCRIPTION - ROOM_FOR_THE_REST);
    for line in embed.lines.iter().map(|line| clipped(line, LONGEST_DESCRIPTION / 4)) {
        let Some(left) = room.checked_sub(length(&line) + 1) else { break };
        room = left;
        shown.push(line);
    }
    let rest = embed.lines.len() - shown.len() + embed.unlisted;
    shown.extend((rest > 0).then(|| format!("…and {rest} more")));
    Some(shown.join("\n")).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::{event::EVENT_TYPES, guild::rulebook::CLASSIC};

    fn embed(name: &str, data: &Value) -> Value {
        let herald = DiscordFormatter { slug: Slug::stored("wolves"), rules: CLASSIC.clone() };
        herald.message(name, data, "https://guild.example")["embeds"][0].take()
    }

    #[test]
    fn a_completed_quest_says_who_went_and_what_each_was_paid() {
        let loot = json!([{"name": "Rope", "quantity": 2}]);
        let data = json!({
            "quest_id": 4, "title": "Rats", "rank_name": "C", "reward_text": "9 copper", "seats": 2, "signed_up": 3,
            "starts_at": "1970-01-01T00:01:00Z", "taken_by": {"kind": "party", "name": "Owls"},
            "hunters": [{"name": "Aria"}, {"name": "Bram"}],
            "payouts": [
                {"hunter_name": "Aria", "amount_text": "4 copper", "renown": 3, "loot": loot},
                {"hunter_name": "Bram", "amount_text": "4 copper", "renown": 0, "loot": []},
            ],
        });
        let field = |name, value| json!({"name": name, "value": value, "inline": true});
        let expected = json!({
            "title": "Quest completed: Rats",
            "description": "Completed by Owls (Aria, Bram).\nAria: 4 copper, 3 renown, 2 × Rope\nBram: 4 copper",
            "url": "https://guild.example/?guild=wolves#/quests/4",
            "fields": [
                field("Rank", "C"),
                field("Reward", "9 copper"),
                field("Seats", "All 2 taken, 1 waiting"),
                field("Starts", "<t:60:F> (<t:60:R>)"),
            ],
        });
        assert_eq!(embed("quest.completed", &data), expected);
    }

    #[test]
    fn every_type_keeps_to_discords_lengths_whatever_its_texts() {
        for long in ["🐉", "*", "@"].map(|character| character.repeat(4000)) {
            let many = json!(vec![json!({"name": long, "title": long, "hunter_name": long, "amount_text": long}); 6]);
            let mut data = json!({"hunters": many, "payouts": many, "quests": many, "member_names": [long, long]});
            let texts =
                "title location reason rank_name reward_text hunter_name party_name item_name price_text guild_name";
            texts.split(' ').for_each(|field| data[field] = json!(long));
            for (name, _) in EVENT_TYPES {
                let embed = embed(name, &data);
                let size = |part: &Value| length(part.as_str().unwrap_or_default());
                let fields =
                    embed["fields"].as_array().unwrap().iter().map(|it| size(&it["name"]) + size(&it["value"]));
                let (title, description) = (size(&embed["title"]), size(&embed["description"]));
                assert!((1..=256).contains(&title) && description <= 4096, "{name}");
                assert!(title + description + fields.sum::<usize>() <= 6000, "{name}");
            }
        }
    }

    #[test]
    fn an_import_counts_the_quests_that_it_does_not_list() {
        let quests = vec![json!({"title": "q".repeat(97)}); 100];
        let embed =
            embed("import.completed", &json!({"kind": "quests", "created": 250, "updated": 1, "quests": quests}));
        let lines: Vec<_> = embed["description"].as_str().unwrap().lines().collect();
        assert_eq!(embed["title"], "Imported quests: 250 new, 1 changed");
        assert_eq!((lines.len(), lines[40]), (41, "…and 210 more"));
    }
}
