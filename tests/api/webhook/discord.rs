//! Discord's format, against a stand-in that enforces the limits and gives the errors that Discord documents.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::*;
use crate::support::mock::Received;
use crate::support::receiver::{Answer, SECRET_PATH};

const BUCKET: usize = 3;
const WINDOW: Duration = Duration::from_millis(350);

#[derive(Default)]
struct Channel {
    embeds: Vec<Value>,
    /// The status of each request that was turned away for its own fault.
    refusals: Vec<u16>,
    /// The end of the rate limit's window, and the requests made in it.
    window: Option<(Instant, usize)>,
    /// Answers to give next, whatever is sent.
    failures: Vec<u16>,
    /// The JSON error code that comes with them.
    code: u32,
}

fn is_valid(request: &Received) -> bool {
    let message = request.json();
    let size = |part: &Value| part.as_str().unwrap_or_default().encode_utf16().count();
    let embeds = message["embeds"].as_array().cloned().unwrap_or_default();
    let (mut total, mut fits) = (0, size(&message["content"]) <= 2000 && (1..=10).contains(&embeds.len()));
    for embed in &embeds {
        let fields = embed["fields"].as_array().cloned().unwrap_or_default();
        let mut parts = vec![(&embed["title"], 0..=256), (&embed["description"], 0..=4096)];
        parts.extend(fields.iter().flat_map(|field| [(&field["name"], 1..=256), (&field["value"], 1..=1024)]));
        total += parts.iter().map(|(part, _)| size(part)).sum::<usize>();
        fits &=
            embed["url"].as_str().is_none_or(|link| url::Url::parse(link).unwrap().host_str().unwrap().contains('.'));
        fits &= fields.len() <= 25 && parts.iter().all(|(part, range)| range.contains(&size(part)));
    }
    let is_polite = request.headers["user-agent"].starts_with("DiscordBot (")
        && request.path == "/api/v10/webhooks/1/token?wait=true";
    let pings_nobody = message["allowed_mentions"] == json!({"parse": []});
    fits && total <= 6000 && is_polite && pings_nobody && request.headers["content-type"] == "application/json"
}

impl Channel {
    fn answer(&mut self, request: &Received) -> Answer {
        let now = Instant::now();
        let (end, used) = self.window.filter(|(end, _)| now < *end).unwrap_or((now + WINDOW, 0));
        let mishap = self.failures.pop();
        let used = if mishap == Some(429) { BUCKET } else { used };
        self.window = Some((end, used + 1));
        let seconds = ((end - now).as_secs_f64() * 1000.0).ceil() / 1000.0;
        let status = mishap.unwrap_or(match used {
            BUCKET.. => 429,
            _ if is_valid(request) => 200,
            _ => 400,
        });
        self.refusals.extend((status != 200 && mishap.is_none()).then_some(status));
        self.embeds.extend((status == 200).then(|| request.json()["embeds"][0].take()));
        if status == 429 {
            // The header is far off, so only a sender that reads the body's fraction gets on in time.
            let body = json!({"message": "Slow down.", "retry_after": seconds, "global": false});
            return Answer::Full(429, "Retry-After: 3600\r\n".into(), body.to_string());
        }
        let limits = format!(
            "X-RateLimit-Remaining: {}\r\nX-RateLimit-Reset-After: {seconds}\r\n",
            BUCKET.saturating_sub(used + 1)
        );
        Answer::Full(status, limits, json!({"code": self.code}).to_string())
    }
}

struct Discord {
    channel: Arc<Mutex<Channel>>,
    webhook: Resource,
}

impl Discord {
    fn of(guild: &Guild, types: Value) -> Self {
        let channel = Arc::<Mutex<Channel>>::default();
        let answering = channel.clone();
        let receiver = Receiver::start(move |request, _| answering.lock().answer(request));
        let url = receiver.url.replace(SECRET_PATH, "/api/webhooks/1/token");
        Self {
            channel,
            webhook: hook(&guild.master, &receiver, json!({"url": url, "format": "discord", "types": types})),
        }
    }

    /// Posts a last quest, and returns the embeds that came before it. None may have been turned away.
    #[track_caller]
    fn read(&self, guild: &Guild) -> Vec<Value> {
        post(guild, "The end");
        eventually("the last is posted", || {
            self.channel.lock().embeds.pop_if(|it| it["title"] == "New quest: The end").is_some()
        });
        let mut channel = self.channel.lock();
        assert_eq!(channel.refusals, [0; 0]);
        std::mem::take(&mut channel.embeds)
    }
}

#[test]
fn a_channel_hears_of_a_quest_and_its_reward_with_a_link() {
    let guild = TestGuild::with(allowing_loopback().args(&["--public-url", "https://guild.example"]));
    let discord = Discord::of(&guild, Value::Null);
    let aria = guild.hunter_with(json!({"name": "Aria"}));
    let quest = guild.quest_with(Rank::C, json!({"title": "Rats", "reward_coppers": 60}));
    aria.complete(&quest, Solo);

    let embeds = discord.read(&guild);
    assert_eq!(column(&embeds, "title"), ["New quest: Rats", "Quest completed: Rats"]);
    assert_eq!(column(embeds[0]["fields"].as_array().unwrap(), "value"), ["C", "60 copper"]);
    assert_eq!(embeds[0]["url"], format!("https://guild.example/?guild=guildhall#/quests/{}", quest.id));
    assert_says(&embeds[1]["description"], &["Completed by Aria.\nAria: 60 copper"], &[]);
}

#[test]
fn a_public_url_that_discord_would_refuse_is_left_out_of_the_messages() {
    let guild = TestGuild::with(allowing_loopback().args(&["--public-url", "http://nas:8080"]));
    let discord = Discord::of(&guild, Value::Null);
    post(&guild, "Rats");

    let embeds = discord.read(&guild);
    assert_eq!((&embeds[0]["title"], embeds[0].get("url")), (&json!("New quest: Rats"), None));
}

#[test]
fn players_text_makes_valid_and_harmless_messages_within_the_rate_limit() {
    let guild = guild_allowing_loopback();
    let discord = Discord::of(&guild, json!(["*"]));
    let (dragons, stars) = ("🐉".repeat(120), "*".repeat(120));
    for title in ["@everyone", "[x](y)", "<@&1> https://a.example", &dragons, &stars] {
        guild.quest_with(Rank::C, json!({"title": title, "description": "🐉".repeat(4000)}));
    }
    let members = [&dragons, &stars, "`@here`"].map(|name| guild.hunter_with(json!({"name": name, "power": 70})));
    guild.create("/parties", json!({"name": "||Owls||", "member_ids": members.each_ref().map(|member| member.id)}));
    members[0].complete(&guild.quest_with(Rank::A, json!({"title": dragons})), Party);
    let rows: String = (0..120).map(|_| format!("{dragons},gathering,Herb,rare\n")).collect();
    let import = guild.master.request("POST", "/imports/quests");
    import.body("text/csv", format!("title,type,target,rarity\n{rows}")).send().expect_ok();

    let embeds = discord.read(&guild);
    let expected = ["@\u{200b}everyone", r"\[x\]\(y\)", "\\<@\u{200b}&1\\> https\\:\\/\\/a\\.example", &dragons];
    assert_eq!(column(&embeds[..4], "title"), expected.map(|title| format!("New quest: {title}")));
    assert_eq!(embeds.len(), 10);
    assert_says(&embeds[9]["description"], &[&format!("- {dragons}\n…and 104 more")], &[]);
    for embed in embeds {
        assert_says(&json!(embed.to_string()), &[], &["@here", "@everyone", "**", "||", "://", "\"url\""]);
    }
}

#[test]
fn a_channel_gets_one_worded_message_for_each_public_event_and_nothing_private() {
    let guild = guild_allowing_loopback();
    let (master, discord) = (&guild.master, Discord::of(&guild, json!(["*"])));
    guild.allow_gifts();
    let aria = guild.hunter_with(json!({"external_id": "secret-account"}));
    let (bram, onlooker) = (guild.hunter(50), guild.hunter(50));
    master.post(&aria.at("adjustments"), json!({"amount_coppers": 987_654, "reason": "secret"})).expect_ok();
    aria.gift(&bram, json!({"amount_coppers": 98_765, "memo": "secret"})).expect_ok();
    aria.post("/hunters/me/hero", json!({"class": "mage"})).expect_ok();
    guild.api_key("secret");
    master.invite(json!({}));
    let quest = guild.quest_with(Rank::C, json!({"needs_review": true}));
    aria.take(&quest, Solo).expect_ok();
    aria.post(&quest.at("submit"), json!({"result": "secret"})).expect_ok();
    master.post(&quest.at("reject"), json!({"note": "secret"})).expect_ok();
    aria.abandon(&quest).expect_ok();
    let ware = guild.create("/shop/items", json!({"ware": {"kind": "potion", "size": "small"}, "price_coppers": 1}));
    aria.post_empty(&ware.at("buy")).expect_ok();
    for thing in [quest, ware, guild.item(), guild.party(&[&aria, &bram])] {
        master.delete(&thing.path).expect_ok();
    }
    master.patch("/guild", json!({"name": "Wolves"})).expect_ok();

    let public = onlooker.list("/events").iter().filter(|event| event["type"] != "hunter.created").count();
    let embeds = discord.read(&guild);
    assert_eq!(embeds.len(), public);
    assert_says(&json!(json!(embeds).to_string()), &[], &["secret", "98 gold", "9 gold", "News from the guild"]);
}

#[test]
fn a_429_is_waited_out_and_a_moderated_message_is_skipped() {
    let guild = guild_allowing_loopback();
    let discord = Discord::of(&guild, Value::Null);
    discord.channel.lock().code = 200_000;
    discord.channel.lock().failures = vec![429, 400];
    post(&guild, "Refused");
    post(&guild, "Delayed");
    assert_eq!(column(&discord.read(&guild), "title"), ["New quest: Delayed"]);
}

#[test]
fn an_error_that_concerns_the_url_pauses_the_webhook_and_loses_no_message() {
    let guild = guild_allowing_loopback();
    let discord = Discord::of(&guild, Value::Null);

    for (status, code) in [(400, 220_001), (400, 50035), (401, 50027), (404, 10015)] {
        discord.channel.lock().code = code;
        discord.channel.lock().failures = vec![status];
        post(&guild, "Kept");
        let paused = wait_for_field("paused", &guild, &discord.webhook);
        assert_says(&paused["last_error"], &["Discord", &status.to_string()], &[]);
        std::thread::sleep(WINDOW);
        unpause(&guild.master, &discord.webhook).expect_ok();
        assert_eq!(column(&discord.read(&guild), "title"), ["New quest: Kept"]);
    }
    std::thread::sleep(WINDOW);
    assert_eq!(guild.master.post_empty(&discord.webhook.at("test")).expect_ok()["delivered"], true);
    assert_eq!(column(&discord.channel.lock().embeds, "title"), ["A test from Guildhall"]);
}

#[test]
fn a_channel_hears_of_a_sessions_seats_and_time_and_of_nobodys_run() {
    let guild = guild_allowing_loopback();
    let discord = Discord::of(&guild, Value::Null);
    let [aria, bram] = ["Aria", "Bram"].map(|name| guild.hunter_with(json!({"name": name})));
    aria.complete(&guild.quest_with(Rank::C, json!({"title": "Daily", "repeat": "day"})), Solo);
    let start = chrono::Utc::now() + chrono::TimeDelta::days(1);
    let session = guild.quest_with(Rank::C, json!({"title": "Crypt", "seats": 1, "starts_at": start}));
    for hunter in [&aria, &bram] {
        hunter.post_empty(&session.at("sign-ups")).expect_ok();
    }
    aria.delete(&session.at("sign-ups/me")).expect_ok();

    let embeds = discord.read(&guild);
    assert_eq!(column(&embeds, "title"), ["New quest: Daily", "New quest: Crypt", "A seat was given: Crypt"]);
    let starts = format!("<t:{0}:F> (<t:{0}:R>)", start.timestamp());
    assert_eq!(column(embeds[1]["fields"].as_array().unwrap(), "value")[2..], ["0 of 1 taken", starts.as_str()]);
    assert_eq!(embeds[2]["description"], "Bram now has a seat.");
}

#[test]
fn a_channel_hears_by_default_of_a_move_a_lost_seat_and_a_cancellation() {
    let guild = guild_allowing_loopback();
    let [aria, bram] = ["Aria", "Bram"].map(|name| guild.hunter_with(json!({"name": name})));
    let start = in_hours(100);
    let session = guild.session_with(json!({"title": "Crypt", "seats": 2, "starts_at": start}), &[&aria, &bram]);
    let discord = Discord::of(&guild, Value::Null);

    guild.master.patch(&session.path, json!({"seats": 1, "starts_at": in_hours(200)})).expect_ok();
    guild.master.post(&session.at("cancel"), json!({"reason": "*Snow*"})).expect_ok();

    let embeds = discord.read(&guild);
    assert_eq!(column(&embeds, "title"), ["Moved: Crypt", "A seat was lost: Crypt", "Cancelled: Crypt"]);
    let moved = format!("It was to start <t:{}:F>.\nSigned up: Aria, Bram.", start.timestamp());
    let said = [moved.as_str(), "Bram is now waiting for a seat.", "\\*Snow\\*\nSigned up: Aria, Bram."];
    assert_eq!(column(&embeds, "description"), said);
}
