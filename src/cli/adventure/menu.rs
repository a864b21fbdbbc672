//! The menu and its six entries. The server decides every outcome.

use std::process::ExitCode;

use anyhow::Result;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::{
    Hunter,
    client::{Client, Refusal},
    console::{Console, Unanswered, printable},
};

const LARGEST_AMOUNT: u32 = 100_000;

#[derive(Clone, Copy)]
enum Entry {
    Create,
    Display,
    Heal,
    Damage,
    Experience,
    Exit,
}

const MENU: [(&str, Entry); 6] = [
    ("Create a hero", Entry::Create),
    ("Display the hero", Entry::Display),
    ("Heal the hero", Entry::Heal),
    ("Damage the hero", Entry::Damage),
    ("Give the hero experience", Entry::Experience),
    ("Exit", Entry::Exit),
];
const CLASSES: [(&str, &str); 3] = [("Archer", "archer"), ("Warrior", "warrior"), ("Mage", "mage")];
const POTIONS: [(&str, &str); 3] = [("Small", "small"), ("Medium", "medium"), ("Large", "large")];

#[derive(Deserialize)]
struct Hero {
    class: String,
    display: String,
}

#[derive(Deserialize)]
struct Wound {
    fainted: bool,
}

#[derive(Deserialize)]
struct Growth {
    leveled_up: bool,
}

pub struct Adventure<'a> {
    pub client: &'a mut Client,
    pub console: Console,
    pub hunter: Hunter,
    pub is_master: bool,
}

impl Adventure<'_> {
    pub fn play(mut self) -> Result<ExitCode> {
        let title = format!("\n--- The adventure of {} ---", printable(&self.hunter.name));
        loop {
            let result = match self.console.choose(&title, &MENU) {
                Ok(Entry::Create) => self.create(),
                Ok(Entry::Display) => self.hero().map(|hero| hero.display),
                Ok(Entry::Heal) => self.heal(),
                Ok(Entry::Damage) => self.damage(),
                Ok(Entry::Experience) => self.give_experience(),
                Ok(Entry::Exit) | Err(Unanswered::EndOfInput) => return Ok(ExitCode::SUCCESS),
                Err(Unanswered::OutOfAttempts) => return Ok(ExitCode::FAILURE),
                Err(broken) => return Err(broken.into()),
            };
            match result {
                Ok(message) => self.console.say(&message)?,
                Err(error) => match (error.downcast_ref(), error.downcast_ref()) {
                    (Some(Unanswered::OutOfAttempts), _) => {}
                    (Some(Unanswered::EndOfInput), _) => return Ok(ExitCode::SUCCESS),
                    (_, Some(refusal)) => self.console.say(&wording(refusal))?,
                    _ => return Err(error),
                },
            }
        }
    }

    fn create(&mut self) -> Result<String> {
        let exists = match self.hero() {
            Ok(_) => true,
            Err(error) if error.downcast_ref().is_some_and(|refusal: &Refusal| refusal.code == "no_hero") => false,
            Err(error) => return Err(error),
        };
        if exists && !self.console.ask_yes_no("A hero already exists. Overwrite it?")? {
            return Ok("The hero has been kept".to_owned());
        }
        let class = self.console.choose("Choose a class", &CLASSES)?;
        self.post::<IgnoredAny>("", json!({"class": class, "overwrite": exists}))?;
        Ok("Hero has been created".to_owned())
    }

    fn heal(&mut self) -> Result<String> {
        if self.hero()?.class == "mage" && self.console.ask_yes_no("Use magic heal?")? {
            self.post::<IgnoredAny>("/magic-heal", json!({}))?;
            return Ok("Magic Heal Used".to_owned());
        }
        let size = self.console.choose("Choose a potion", &POTIONS)?;
        self.post::<IgnoredAny>("/potion", json!({"size": size}))?;
        Ok("Potion Consumed".to_owned())
    }

    fn damage(&mut self) -> Result<String> {
        let Wound { fainted } = self.give("damage")?;
        Ok(if fainted { "Hero has fainted\nYou will need a new Hero!" } else { "Hero has taken damage" }.to_owned())
    }

    fn give_experience(&mut self) -> Result<String> {
        let Growth { leveled_up } = self.give("experience")?;
        Ok(if leveled_up { "Hero has leveled up!" } else { "Hero has received some experience" }.to_owned())
    }

    fn give<T: DeserializeOwned>(&mut self, what: &str) -> Result<T> {
        self.hero()?;
        if !self.is_master {
            let detail = "Damage and experience are the Guild Master's to give".to_owned();
            return Err(Refusal { code: "forbidden".to_owned(), detail }.into());
        }
        let amount = self.console.ask_number(&format!("How much {what}? (0-{LARGEST_AMOUNT})"), 0..=LARGEST_AMOUNT)?;
        self.post(&format!("/{what}"), json!({"amount": amount}))
    }

    fn hero(&mut self) -> Result<Hero> {
        self.client.get(&format!("/hunters/{}/hero", self.hunter.id))
    }

    fn post<T: DeserializeOwned>(&mut self, action: &str, body: Value) -> Result<T> {
        self.client.post(&format!("/hunters/{}/hero{action}", self.hunter.id), &body)
    }
}

fn wording(refusal: &Refusal) -> String {
    match refusal.code.as_str() {
        "no_hero" => "No hero exists".to_owned(),
        "potion_unavailable" => "This potion is not available".to_owned(),
        _ => refusal.to_string(),
    }
}
