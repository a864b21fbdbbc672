//! Validation of a rulebook.

use std::collections::HashMap;

use super::{FieldKind, MAX_PROFILE_FIELDS, RankRules, Renown, Rulebook};
use crate::domain::{
    economy::money::{MAX_AMOUNT, spelling},
    error::FieldError,
    hero::HeroAmount,
    quest::objective::{MonsterPower, QuestType},
    types::{
        normalize::normalize_case,
        text::{Name, Text},
        time_zone::TimeZone,
        value::{count, first_repeat, within},
    },
};

const MAX_POWER: i64 = 1_000_000;
const MAX_TEAM: i64 = 20;
const MAX_POWERS_IN_A_TABLE: i64 = 1000;
const MAX_PARTY_QUESTS: i64 = 1000;
const MAX_SYMBOLS: usize = 8;
const MAX_ACTIVE_CHARACTERS: i64 = 20;
const MAX_CHOICES: usize = 100;

#[derive(Default)]
struct FieldErrors(Vec<FieldError>);

impl FieldErrors {
    fn unless(&mut self, holds: bool, field: &str, message: impl Into<String>) {
        self.0.extend((!holds).then(|| FieldError::new(field, message)));
    }

    fn range(&mut self, field: &str, number: i64, min: i64, max: i64) {
        self.0.extend(within(number, min, max).err().map(|message| FieldError::new(field, message)));
    }

    /// Also trims and normalizes the text. Returns whether it is valid.
    fn text(&mut self, field: &str, text: &mut String, most: usize) -> bool {
        let parsed = Name::parse(text).and_then(|name| match name.as_str().chars().count() {
            length if length > most => Err(format!("must have at most {most} characters")),
            _ => Ok(name),
        });
        parsed.map(|name| *text = name.into()).map_err(|message| self.0.push(FieldError::new(field, message))).is_ok()
    }

    fn count(&mut self, field: &str, count: usize, most: usize, noun: &str) {
        self.unless((1..=most).contains(&count), field, format!("must have 1 to {most} {noun}, not {count}"));
    }
}

impl Rulebook {
    /// Returns the rulebook with its texts normalized, or an error for every bad field.
    pub fn checked(mut self) -> Result<Self, Vec<FieldError>> {
        let errors = &mut FieldErrors::default();
        self.check_currency(errors);
        errors.text("words.power", &mut self.words.power, 30);
        errors.text("words.renown", &mut self.words.renown, 30);
        errors.unless(
            normalize_case(&self.words.power) != normalize_case(&self.words.renown),
            "words.renown",
            "must differ from the word for power",
        );
        errors.range("max_power", self.max_power, 0, MAX_POWER);
        self.check_ranks(errors);
        self.check_objectives(errors);
        self.check_renown_table(errors);
        self.check_party(errors);
        self.check_characters(errors);
        errors.range("max_solo_quests", self.max_solo_quests, 1, 50);
        match TimeZone::named(self.time_zone.trim()) {
            Some(zone) => self.time_zone = zone.to_string(),
            None => errors.unless(false, "time_zone", "must be an IANA name, such as Europe/Berlin or UTC"),
        }
        if errors.0.is_empty() { Ok(self) } else { Err(std::mem::take(&mut errors.0)) }
    }

    fn check_currency(&mut self, errors: &mut FieldErrors) {
        errors.count("currency", self.currency.len(), 6, "coins");
        let last = self.currency.len().saturating_sub(1);
        let mut greater = None;
        let mut owners = HashMap::new();
        for (index, coin) in self.currency.iter_mut().enumerate() {
            let at = |field: &str| format!("currency.{index}.{field}");
            match (index == last, greater.replace(coin.coppers)) {
                (true, _) if coin.coppers != 1 => errors.unless(false, &at("coppers"), "must be 1 for the last coin"),
                (_, Some(greater)) if coin.coppers >= greater => {
                    errors.unless(false, &at("coppers"), format!("must be less than the coin before, {greater}"));
                }
                _ => errors.range(&at("coppers"), coin.coppers, 1, MAX_AMOUNT),
            }
            errors.unless(coin.shown || index != last, &at("shown"), "must be on for the last coin");
            errors.unless(
                coin.symbols.len() <= MAX_SYMBOLS,
                &at("symbols"),
                format!("must have at most {MAX_SYMBOLS} symbols"),
            );
            let symbols =
                coin.symbols.iter_mut().enumerate().map(|(index, symbol)| (at(&format!("symbols.{index}")), symbol));
            for (field, text) in
                [(at("name"), &mut coin.name), (at("plural"), &mut coin.plural)].into_iter().chain(symbols)
            {
                if errors.text(&field, text, 20) {
                    // A formatted amount must parse back to the same amount.
                    let spelled = spelling(text);
                    let is_plain = !spelled.contains(|c: char| c.is_numeric() || c == '-')
                        && !spelled.starts_with(['.', ',', '\'', '’', '+', '&', ' ']);
                    errors.unless(is_plain, &field, "must have no digit or dash, and must not start with punctuation");
                    errors.unless(
                        *owners.entry(spelled).or_insert(index) == index,
                        &field,
                        "already names another coin",
                    );
                }
            }
        }
    }

    fn check_ranks(&mut self, errors: &mut FieldErrors) {
        errors.count("ranks", self.ranks.len(), 12, "ranks");
        let max_power = self.max_power.clamp(0, MAX_POWER);
        let mut keys = HashMap::new();
        let mut below = None;
        for (index, rank) in self.ranks.iter_mut().enumerate() {
            let at = |field: &str| format!("ranks.{index}.{field}");
            if errors.text(&at("key"), &mut rank.key, 20) {
                let is_plain = rank.key.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
                errors.unless(is_plain, &at("key"), "must have only letters, digits, - and _");
                errors.unless(
                    *keys.entry(normalize_case(&rank.key)).or_insert(index) == index,
                    &at("key"),
                    "is another rank's key",
                );
            }
            errors.text(&at("name"), &mut rank.name, 40);
            match below.replace(rank.min_hunter_power) {
                Some(below) if rank.min_hunter_power <= below => {
                    errors.unless(
                        false,
                        &at("min_hunter_power"),
                        format!("must be above that of the rank before, {below}"),
                    );
                }
                _ => errors.range(&at("min_hunter_power"), rank.min_hunter_power, 0, max_power),
            }
            errors.range(&at("min_power"), rank.min_power, 0, MAX_TEAM * MAX_POWER);
            errors.range(&at("min_power_each"), rank.min_power_each, 0, max_power);
            errors.range(&at("max_hunters"), rank.max_hunters, 1, MAX_TEAM);
            errors.range(&at("min_reward_coppers"), rank.min_reward_coppers, 0, MAX_AMOUNT);
            errors.range(&at("experience"), rank.experience, 0, HeroAmount::GREATEST);
            errors.range(&at("renown"), rank.renown, 0, Renown::GREATEST);
        }
    }

    fn check_objectives(&self, errors: &mut FieldErrors) {
        type Threshold = fn(&RankRules) -> Option<i64>;
        let objectives: [(QuestType, &str, Threshold, i64); 3] = [
            (QuestType::Gathering, "herb_rarity", |rank| rank.herb_rarity.map(|rarity| rarity as i64), i64::MAX),
            (QuestType::Escort, "min_goods_price_coppers", |rank| rank.min_goods_price_coppers, MAX_AMOUNT),
            (QuestType::Subjugation, "min_monster_power", |rank| rank.min_monster_power, MonsterPower::GREATEST),
        ];
        for (quest_type, name, threshold, most) in objectives {
            let mut below = None;
            for (index, reached) in
                self.ranks.iter().enumerate().filter_map(|(index, rank)| Some((index, threshold(rank)?)))
            {
                let field = format!("ranks.{index}.{name}");
                match below.replace(reached) {
                    Some(below) if reached <= below => {
                        errors.unless(false, &field, "must be above that of the ranks before")
                    }
                    _ => errors.range(&field, reached, 0, most),
                }
            }
            let can_be_posted = below.is_some() || self.ranks.is_empty() || !self.quest_types.contains(&quest_type);
            errors.unless(
                can_be_posted,
                "quest_types",
                format!("has {quest_type}, but no rank has a threshold for it"),
            );
        }
        let is_repeated = |quest_type| self.quest_types.iter().filter(|other| *other == quest_type).count() > 1;
        errors.unless(!self.quest_types.is_empty(), "quest_types", "must have at least one type");
        errors.unless(!self.quest_types.iter().any(is_repeated), "quest_types", "must have each type once");
    }

    fn check_renown_table(&self, errors: &mut FieldErrors) {
        let Some(table) = &self.renown_for_power else { return };
        let steps = self.max_power.saturating_sub(self.min_power());
        let entries = count(table);
        if steps > MAX_POWERS_IN_A_TABLE {
            let message = format!("cannot be used with more than {MAX_POWERS_IN_A_TABLE} powers above the lowest");
            return errors.unless(false, "renown_for_power", message);
        }
        let message = format!("must have {steps} entries, one for each power above the lowest, not {entries}");
        errors.unless(entries == steps, "renown_for_power", message);
        let mut below = 0;
        for (index, &renown) in table.iter().enumerate() {
            let field = format!("renown_for_power.{index}");
            match std::mem::replace(&mut below, renown) {
                below if renown <= below => errors.unless(false, &field, format!("must be above {below}")),
                _ => errors.range(&field, renown, 1, Renown::GREATEST),
            }
        }
    }

    fn check_characters(&mut self, errors: &mut FieldErrors) {
        let Some(rules) = &mut self.characters else { return };
        errors.range("characters.max_active", rules.max_active, 1, MAX_ACTIVE_CHARACTERS);
        let too_many = format!("must have at most {MAX_PROFILE_FIELDS} fields");
        errors.unless(rules.fields.len() <= MAX_PROFILE_FIELDS, "characters.fields", too_many);
        let mut keys = HashMap::new();
        let mut labels = HashMap::new();
        for (index, field) in rules.fields.iter_mut().enumerate() {
            let at = |part: &str| format!("characters.fields.{index}.{part}");
            if errors.text(&at("key"), &mut field.key, 30) {
                let is_plain = field.key.starts_with(|c: char| c.is_ascii_lowercase())
                    && field.key.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
                errors.unless(is_plain, &at("key"), "must start with a-z, and have only a-z, 0-9 and _");
                // A sheet's headings are compared without their underscores.
                let is_first = *keys.entry(field.key.replace('_', "")).or_insert(index) == index;
                errors.unless(is_first, &at("key"), "is another field's key");
            }
            if errors.text(&at("label"), &mut field.label, 40) {
                let is_first = *labels.entry(normalize_case(&field.label)).or_insert(index) == index;
                errors.unless(is_first, &at("label"), "is another field's label");
            }
            let mut choices = field.choices.take().unwrap_or_default();
            if field.kind != FieldKind::Choice {
                errors.unless(choices.is_empty(), &at("choices"), "is only for a field of the kind choice");
                continue;
            }
            errors.count(&at("choices"), choices.len(), MAX_CHOICES, "choices");
            for (place, choice) in choices.iter_mut().enumerate() {
                errors.text(&at(&format!("choices.{place}")), choice, 60);
            }
            if let Some(place) = first_repeat(choices.iter().map(|choice| normalize_case(choice))) {
                errors.unless(false, &at(&format!("choices.{place}")), "is there twice");
            }
            field.choices = Some(choices);
        }
    }

    fn check_party(&mut self, errors: &mut FieldErrors) {
        let least = self.party.min_members;
        errors.range("party.min_members", least, 2, MAX_TEAM);
        errors.range(
            "party.max_members",
            self.party.max_members,
            if least <= MAX_TEAM { least.max(2) } else { 2 },
            MAX_TEAM,
        );
        self.party.fill_in_max_quests();
        if let Some(most) = self.party.max_quests {
            errors.range("party.max_quests", most, 1, MAX_PARTY_QUESTS);
        }
        let can_start = !self.party.formed_by_players || least <= 2;
        errors.unless(
            can_start,
            "party.formed_by_players",
            "needs parties of two to be allowed, since players start as a pair",
        );
        match self.rank_index_of_key(&self.party.min_member_rank).map(|index| self.ranks.get(index)) {
            Ok(rank) => self.party.min_member_rank = rank.map(|rank| rank.key.clone()).unwrap_or_default(),
            Err(message) => errors.unless(self.ranks.is_empty(), "party.min_member_rank", message),
        }
    }
}
