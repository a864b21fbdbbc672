//! Whatever a guild exports, an empty guild with its rulebook imports, and exports the same again.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::*;

const GUILDS: usize = 6;
const PIECES: &str = "=|+|-|–|@|'|\"|,|;|*|*2|\\|:|#N/A|007|1234567890123456789|1.5E+17|1e+5|1.500|2027-01-31|none|n/a|true|\
                      total|name|_x0041_|<b>|&amp;|a b|a  b|é|山|🗡|\u{200b}|\u{feff}|\u{a0}|\u{fffe}";

/// Fills a guild through the API, with values drawn from a fixed seed.
struct Filler<'a> {
    guild: &'a Guild,
    runner: &'a mut TestRunner,
}

impl Filler<'_> {
    fn draw<T: std::fmt::Debug>(&mut self, strategy: impl Strategy<Value = T>) -> T {
        strategy.new_tree(self.runner).unwrap().current()
    }

    fn one_of(&mut self, values: &[Value]) -> Value {
        self.draw(prop::sample::select([values, &[Value::Null][..usize::from(values.is_empty())]].concat()))
    }

    fn maybe(&mut self, value: impl Into<Value>) -> Value {
        if self.draw(any::<bool>()) { value.into() } else { Value::Null }
    }

    fn text(&mut self) -> String {
        let piece = || prop::sample::select(Vec::from_iter(PIECES.split('|'))).prop_map(str::to_owned);
        let joined = prop::collection::vec(piece(), 2..4).prop_map(|pieces| pieces.concat());
        self.draw(prop_oneof![3 => piece(), 2 => joined, 1 => "\\PC{1,8}"])
    }

    fn maybe_text(&mut self) -> Value {
        let text = self.text();
        self.maybe(text)
    }

    fn long_text(&mut self) -> Value {
        let text = format!("{}\n\t{}", self.text(), self.text());
        if self.draw(any::<bool>()) { text.into() } else { self.maybe_text() }
    }

    fn own_fields(&mut self) -> Value {
        let metadata = json!({self.text(): [self.text(), 1.5e300, null]});
        json!({"external_id": self.maybe_text(), "metadata": self.maybe(metadata)})
    }

    /// What is drawn may break a rule or be taken already, and is then drawn again.
    fn make(&mut self, count: usize, path: &str, mut body: impl FnMut(&mut Self) -> Value) -> Vec<Value> {
        let mut attempt = || {
            let mut body = merged(self.own_fields(), body(self));
            body.as_object_mut().unwrap().retain(|_, value| !value.is_null());
            Some(self.guild.master.post(path, body)).filter(Reply::is_ok).map(|reply| reply.json["id"].clone())
        };
        let made = Vec::from_iter((0..count * 40).filter_map(|_| attempt()).take(count));
        assert_eq!(made.len(), count, "{path}");
        made
    }

    fn fill(&mut self) {
        let book = self.guild.master.read(RULEBOOK);
        let items = self.make(
            6,
            "/items",
            |it| json!({"name": it.text(), "description": it.long_text(), "tradable": it.draw(any::<bool>())}),
        );
        for item in &items[..3] {
            let (price, stock) = (self.draw(0..=1_000_000_000_000_i64), self.maybe(7));
            self.guild.create(
                "/shop/items",
                json!({"ware": {"kind": "item", "item_id": item}, "price_coppers": price, "stock": stock}),
            );
        }
        self.fill_roster(&book);
        self.fill_board(&book, &items);
    }

    fn fill_roster(&mut self, book: &Value) {
        let powers = int(&book["ranks"][1]["min_hunter_power"])..=int(&book["max_power"]);
        let hunters = self.make(9, "/hunters", |it| {
            let (power, age, renown) = (it.draw(powers.clone()), it.maybe(30), it.maybe(7));
            json!({"username": it.text(), "name": it.text(), "gender": it.maybe_text(), "power": power, "age": age, "renown": renown})
        });
        for pair in hunters[..4].chunks(2) {
            self.make(1, "/parties", |it| json!({"name": it.text(), "member_ids": pair}));
        }
        let at = |place: usize| format!("/hunters/{}", hunters[place]);
        self.guild.master.patch(&at(0), json!({"player_id": hunters[8]})).expect_ok();
        self.guild.master.patch(&at(7), json!({"player_id": hunters[1], "retired": true})).expect_ok();
        for place in [0, 0, 0, 5, 7] {
            let amount = self.draw(prop_oneof![1..2000_i64, Just(1_000_000_000_000)]);
            self.guild.master.post(&format!("{}/adjustments", at(place)), adjustment(amount)).expect_ok();
        }
    }

    fn fill_board(&mut self, book: &Value, loot: &[Value]) {
        let quests = self.make(10, "/quests", |it| {
            let (kind, rank) = (it.one_of(items(&book["quest_types"])), it.one_of(items(&book["ranks"])));
            let objective = match text(&kind) {
                "gathering" => json!({"rarity": "epic", "value": it.maybe(12)}),
                "escort" => json!({"price_coppers": it.draw(10_000..2_000_000), "destination": it.maybe_text()}),
                "subjugation" => json!({"power": it.draw(30..400)}),
                _ => json!({"rank": rank["key"], "kind": it.maybe_text()}),
            };
            json!({
                "title": it.text(), "description": it.long_text(), "objective": merged(objective, json!({"type": kind, "name": it.text()})),
                "reward_coppers": it.maybe(999_999_999_999_i64), "renown": it.maybe(0), "needs_review": it.draw(any::<bool>()),
                "time_limit_seconds": it.maybe(3600),
            })
        });
        // A quest requires later ones, so that each is named before its row.
        for (place, quest) in quests.iter().enumerate() {
            let stack = |item: &Value| json!({"item_id": item, "quantity": 1 + place % 3});
            let loot = Vec::from_iter(self.draw(prop::sample::subsequence(loot.to_vec(), 0..4)).iter().map(stack));
            let later = quests[place + 1..].to_vec();
            let requires = self.draw(prop::sample::subsequence(later.clone(), 0..=later.len().min(3)));
            let task = json!({"key": format!("k{}", self.text()), "count": 5, "label": self.maybe("\"Wolves\"; all")});
            let terms = self.one_of(&[
                json!({}),
                json!({"repeat": "week"}),
                json!({"repeat": "always", "tasks": [task]}),
                json!({"seats": 20, "starts_at": "2036-10-26T01:30:00.25Z", "min_power_each": 0, "max_power_each": 70,
                    "time_limit_seconds": null, "duration_seconds": 5400, "location": "The mill"}),
            ]);
            let terms = merged(terms, json!({"loot": loot, "requires": requires}));
            self.guild.master.patch(&format!("/quests/{quest}"), terms).expect_ok();
        }
    }
}

/// Without what a guild gives each row itself.
fn carried(guild: &Guild, kind: &str) -> Vec<HashMap<String, String>> {
    let mut rows = rows(&export(guild, kind));
    rows.iter_mut().for_each(|row| row.retain(|column, _| column != "id" && column != "created_at"));
    rows
}

#[test]
fn any_guilds_exports_import_into_an_empty_guild_and_export_the_same_again() {
    let (first, runner) = (Guild::new(), &mut TestRunner::deterministic());
    for (number, preset) in ["classic", "tabletop", "community"].into_iter().cycle().take(GUILDS).enumerate() {
        let guild = first.preset_guild(preset);
        if number >= 3 {
            // Words that are headings of an export too.
            guild
                .change_rules(json!({"words": {"power": "rank", "renown": "note"}, "time_zone": "Europe/Berlin"}))
                .expect_ok();
        }
        Filler { guild: &guild, runner }.fill();

        for format in ["csv", "xlsx"] {
            let copy = first.other_guild();
            copy.master.put(RULEBOOK, guild.master.read(RULEBOOK)).expect_ok();
            for kind in ["items", "hunters", "quests"] {
                let file = export_as(&guild, kind, format);
                let [created, ..] = counts(&import(&copy.master, kind, file.clone()));
                let (copied, original) = (carried(&copy, kind), carried(&guild, kind));
                assert_eq!(copied.len(), original.len());
                for (copied, original) in copied.iter().zip(&original) {
                    assert_eq!(copied, original, "{preset}, {kind}.{format}");
                }
                for again in [&guild, &copy] {
                    let reply = import(&again.master, &format!("{kind}?dry_run=true"), file.clone());
                    assert_eq!(counts(&reply), [0, 0, created], "{preset}, {kind}.{format}: {}", reply.text());
                }
            }
            copy.assert_balanced();
        }
    }
}
