//! A guild's own rulebook, and the presets.

use actix_web::{get, put};
use serde::Serialize;
use serde_json::Value;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};
use utoipa::ToSchema;

use crate::{
    api::{
        http::{ApiResult, Call, Reply, authenticate::Anonymous, body::WithQuery},
        input::{Components, DryRun, Input, Reader, SchemaRef, input},
        routes::Routes,
    },
    domain::{
        economy::money::Amount,
        guild::rulebook::{
            CharacterRules, Coin, FieldKind, HostReward, PartyRules, Preset, ProfileField, RankRules, Renown, Rulebook,
            Words,
            impact::{ChangedHunter, RerankedHunter},
        },
        quest::objective::{QuestType, Rarity},
        types::value::{OptionalFlag, Word},
    },
    service::{
        auth::{
            access::{Caller, May, need::Settings},
            cache,
        },
        guild::rulebook,
    },
};

pub fn routes(config: &mut Routes) {
    config.service(get_rulebook).service(put_rulebook).service(list_rulebooks);
}

input! {
    /// How a guild plays. What GET gives can be PUT unchanged, here or in another guild.
    impl Rulebook as "Rulebook" {
        /// 1 to 6 coins, greatest first; the last is worth 1 and is shown. Every `*_coppers` field counts that last coin.
        currency: Vec<Coin>,
        words: Words,
        /// Up to 1,000,000.
        max_power: i64,
        /// 1 to 12, lowest first.
        ranks: Vec<RankRules>,
        /// What may be posted.
        quest_types: Vec<QuestType>,
        /// The renown that brings each power above the lowest, strictly rising; at most 1,000. With null, renown brings none.
        renown_for_power: Option<Vec<i64>>,
        party: PartyRules,
        /// 1 to 50 held at once.
        max_solo_quests: i64,
        /// What `needs_review` is when a new quest leaves it out.
        review_by_default: bool,
        /// Whether hunters may give and trade.
        gifts: bool,
        /// An IANA name. Days start at its midnight.
        time_zone: String,
        /// False refuses new heroes. Those that exist are kept.
        heroes: bool,
        /// False refuses new gear. What exists is kept.
        gear: bool,
        /// Paid to a session's host when it is completed. Left out of a PUT, it stays as it is.
        host_reward: Option<HostReward>,
        /// With null, only officers make characters, and profiles have no fields. Left out of a PUT, it stays as it is.
        characters: Option<CharacterRules>,
        /// Whether players may propose sessions. Left out of a PUT, it stays as it is.
        players_propose: OptionalFlag,
    }
}

input! {
    /// Players make and retire their own characters.
    impl CharacterRules as "RulebookCharacters" {
        /// 1 to 20 who are not retired, the player's own hunter included.
        max_active: i64,
        /// Whether a new one is pending. Turning it off approves all who are.
        needs_approval: bool,
        /// Up to 12. The values of a removed field are hidden, and return with its key.
        fields: Vec<ProfileField>,
    }
}

input! {
    /// A field of every hunter's profile.
    impl ProfileField as "ProfileField" {
        /// 1 to 30 of a-z, 0-9 and `_`, starting with a letter.
        key: String,
        /// 1 to 40 characters. It heads the field's column in a sheet.
        label: String,
        kind: FieldKind,
        /// Only for a `choice`: 1 to 100, of up to 60 characters.
        choices: Option<Vec<String>>,
    }
}

input! {
    /// What a session pays its host, as an earned award.
    impl HostReward as "HostReward" {
        amount_coppers: Amount,
        renown: Renown,
    }
}

input! {
    /// A coin. Its spellings have 1 to 20 characters and no digits, and name no other coin.
    impl Coin as "Coin" {
        name: String,
        plural: String,
        /// Up to 8 more spellings that are read.
        symbols: Vec<String>,
        /// Its worth in the last coin.
        coppers: i64,
        /// If false, the coin is accepted in input but never used to show an amount.
        shown: bool,
    }
}

input! {
    /// What refusals and the web app call these two numbers, in 1 to 30 characters. Field names never change.
    impl Words as "Words" {
        power: String,
        renown: String,
    }
}

input! {
    /// A rank of hunters, parties and quests.
    impl RankRules as "RulebookRank" {
        /// What `rank` holds everywhere: 1 to 20 letters, digits, `-` and `_`, unique in any letter case.
        key: String,
        /// The display name; 1 to 40 characters.
        name: String,
        /// Rises strictly from rank to rank. The first rank's is the lowest power.
        min_hunter_power: i64,
        /// The combined power that a quest requires of its participants.
        min_power: i64,
        /// The power that it requires of each participant.
        min_power_each: i64,
        /// 1 to 20.
        max_hunters: i64,
        min_reward_coppers: i64,
        /// For each participant's hero; up to 100,000.
        experience: i64,
        /// For each participant, unless the quest sets its own.
        renown: i64,
        /// The rarity at which a herb has this rank; null if none does.
        herb_rarity: Option<Rarity>,
        /// The price at which goods have this rank; null if none do.
        min_goods_price_coppers: Option<i64>,
        /// The power at which a monster has this rank; null if none does.
        min_monster_power: Option<i64>,
    }
}

input! {
    /// Parties have 2 to 20 members.
    impl PartyRules as "RulebookParty" {
        min_members: i64,
        max_members: i64,
        /// A rank's key.
        min_member_rank: String,
        /// Whether hunters form and leave parties themselves. It needs `min_members` of 2.
        formed_by_players: bool,
        /// 1 to 1,000 held at once. Null is no limit, but becomes 10 where players form parties.
        max_quests: Option<i64>,
    }
}

/// A program or a saved file may not know of these, so leaving one out keeps the guild's value.
const LATER_FIELDS: &[&str] = &["host_reward", "characters", "players_propose"];

/// A rulebook that has passed validation.
struct ValidRulebook(Rulebook);

impl Input for ValidRulebook {
    fn read(mut value: Value, reader: &mut Reader) -> Option<Self> {
        if let (Some(sent), Ok(Value::Object(current))) = (value.as_object_mut(), serde_json::to_value(&*reader.rules))
        {
            for (field, kept) in current.into_iter().filter(|(field, _)| LATER_FIELDS.contains(&field.as_str())) {
                sent.entry(field).or_insert(kept);
            }
        }
        match Rulebook::read(value, reader)?.checked() {
            Ok(book) => Some(Self(book)),
            Err(errors) => {
                for fault in errors {
                    reader.accept_rule::<()>(Err(fault));
                }
                None
            }
        }
    }

    fn schema(components: &mut Components) -> SchemaRef {
        <Rulebook as Input>::schema(components)
    }
}

/// The rulebooks that a guild can start from.
#[derive(Serialize, ToSchema)]
struct Presets {
    items: Vec<PresetRulebook>,
}

/// A preset rulebook.
#[derive(Serialize, ToSchema)]
struct PresetRulebook {
    key: Preset,
    description: &'static str,
    rulebook: Rulebook,
}

/// List the preset rulebooks
#[utoipa::path(tag = "guild", security(("anonymous" = [])), responses((status = 200, body = Presets)))]
#[get("/rulebooks")]
async fn list_rulebooks(_: Call<Anonymous>) -> ApiResult {
    let item = |&key: &Preset| PresetRulebook { key, description: key.description(), rulebook: key.rulebook() };
    Ok(Reply::ok(Presets { items: Preset::ALL.iter().map(item).collect() })?.into())
}

/// Read the guild's rulebook
#[utoipa::path(tag = "guild", security(("caller" = [])), responses((status = 200, body = Rulebook, headers(("ETag")))))]
#[get("/guild/rulebook")]
async fn get_rulebook(call: Call<Caller>) -> ApiResult {
    call.run(|db, caller, _| Reply::tagged(&*rulebook::get(db, caller)?)).await
}

/// What a change of rulebook did, or in a dry run would do.
#[derive(Serialize, ToSchema)]
struct RulebookChange {
    rulebook: Rulebook,
    /// Those whose rank's key changed.
    hunters_reranked: usize,
    /// The available ones whose rank's key changed.
    quests_reranked: usize,
    /// The first 100 of those hunters.
    reranked_hunters: Vec<RerankedHunter>,
    /// Those whose power changed. It follows their renown, which never falls.
    hunters_changed: usize,
    /// The first 100 of those hunters.
    changed_hunters: Vec<ChangedHunter>,
    /// Whether the coins that are shown changed. Amounts keep their coppers.
    purses_read_differently: bool,
}

/// Replace the guild's rulebook
///
/// Hunters and available quests are reranked. Held and completed quests keep their terms, and amounts keep their
/// coppers. Open offers that need a feature which is now off are closed. A 409 lists the conflicts, and nothing
/// changes. Every server uses the new rulebook by the time the response is sent.
#[utoipa::path(
    tag = "guild", security(("settings" = [])), params(DryRun),
    request_body(content = Rulebook, example = json!(Preset::Classic.rulebook())),
    responses(
        (status = 200, body = RulebookChange),
        (status = 409, description = "rulebook_conflict"),
        (status = 412, description = "precondition_failed"),
    ),
)]
#[put("/guild/rulebook")]
async fn put_rulebook(call: Call<May<Settings>, WithQuery<DryRun, ValidRulebook>>) -> ApiResult {
    let context = call.context();
    let if_match = call.if_match();
    let is_new = Arc::new(AtomicBool::new(false));
    let was_new = is_new.clone();
    let reply = call.without_deadline().run(move |db, officer, WithQuery { query, body: ValidRulebook(book) }| {
        let dry_run = query.dry_run.unwrap_or(false);
        let (impact, adopted) = rulebook::change(db, &context, officer, book, dry_run, &if_match.on::<Rulebook, _>())?;
        is_new.store(adopted, Relaxed);
        Reply::ok(RulebookChange {
            rulebook: book.clone(),
            hunters_reranked: impact.hunters_reranked,
            quests_reranked: impact.quests_reranked,
            reranked_hunters: impact.reranked,
            hunters_changed: impact.hunters_changed,
            changed_hunters: impact.changed,
            purses_read_differently: impact.purses_read_differently,
        })
    });
    let reply = reply.await?;
    if was_new.load(Relaxed) {
        // Wait until every server's cache has expired, so that reads use the new edition too. Writes check it
        // themselves.
        tokio::time::sleep(cache::MAX_AGE).await;
    }
    Ok(reply)
}
