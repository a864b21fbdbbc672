//! The Adventure console's menu, played by scripted input.

use std::process::Command;

use crate::support::*;

const NO_HERO: &str = "No hero exists";
const NO_ENTRY: &str = "No valid entry has been made";
const CREATED: &str = "Hero has been created";

pub fn adventure(url: &str, username: &str) -> Command {
    let mut command = guildhall();
    command.args(["adventure", "--url", url, "--username", username]).env("GUILDHALL_PASSWORD", MASTER_PASSWORD);
    command
}

/// What the console said, without its menus, questions and prompts.
pub fn messages(output: &str) -> Vec<&str> {
    let is_asking = |line: &str| {
        let starts = ["--- The adventure", "Enter choice >> ", "Choose a", "How much"];
        starts.iter().any(|start| line.starts_with(start)) || line.ends_with("(Y/N)") || line.get(1..3) == Some(". ")
    };
    output.lines().filter(|line| !line.is_empty() && !is_asking(line)).collect()
}

/// A guild with one hunter, whose password is the Guild Master's too.
pub struct Table {
    pub guild: TestGuild,
    pub hunter: Hunter,
}

impl Table {
    pub fn new() -> Self {
        let guild = TestGuild::new();
        let hunter = guild.hunter_with(json!({"username": "åsa&co", "name": "Åsa", "password": MASTER_PASSWORD}));
        Self { guild, hunter }
    }

    pub fn with_hero(hero: Value) -> Self {
        let table = Self::new();
        table.guild.master.post(&table.hunter.at("hero"), hero).expect_status(201);
        table
    }

    /// The Guild Master plays; each word of `answers` is a line of input.
    pub fn play_through(&self, url: &str, answers: &str) -> Finished {
        let input: String = answers.split_whitespace().map(|answer| format!("{answer}\n")).collect();
        run(adventure(url, "guildmaster").args(["--hunter", &self.hunter.username]), &input)
    }

    #[track_caller]
    fn play(&self, answers: &str) -> String {
        self.play_through(&self.guild.server.url(), answers).expect_ok()
    }

    pub fn hero(&self) -> Value {
        self.hunter.read(&self.hunter.at("hero"))
    }
}

#[test]
fn the_menu_has_six_entries_and_ends_in_the_prompt() {
    let menu = "\n--- The adventure of Åsa ---\n1. Create a hero\n2. Display the hero\n3. Heal the hero\n\
                4. Damage the hero\n5. Give the hero experience\n6. Exit\nEnter choice >> \n";
    assert_eq!(Table::new().play("6 2"), menu);
}

#[test]
fn without_a_hero_there_is_nothing_to_display_heal_damage_or_teach() {
    assert_eq!(messages(&Table::new().play("2 3 4 5 6")), [NO_HERO; 4]);
}

#[test]
fn a_new_hero_is_displayed_to_the_letter() {
    let output = Table::new().play("1 1 2 6");
    let display = "Type: Archer\nHealth: 100\nLevel: 1\nExperience: 0\nMax Health: 100\n\
                   Potions\n- Small: 2\n- Medium: 1\n- Large: 0\nBonus Exp: 0.5";
    assert_eq!(messages(&output).join("\n"), format!("{CREATED}\n{display}"));
    assert!(output.contains("1. Archer\n2. Warrior\n3. Mage\nEnter choice >> "), "{output}");
}

#[test]
fn a_hero_is_overwritten_only_after_a_yes() {
    let table = Table::with_hero(json!({"class": "archer"}));
    assert_eq!(messages(&table.play("1 n 1 N 6")), ["The hero has been kept"; 2]);
    assert_eq!(table.hero()["class"], "archer");
    for (answers, class) in [("1 y 2 6", "warrior"), ("1 Y 3 6", "mage")] {
        assert_eq!(messages(&table.play(answers)), [CREATED]);
        assert_eq!(table.hero()["class"], class);
    }
}

#[test]
fn potions_heal_until_they_run_out() {
    let table = Table::with_hero(json!({"class": "warrior", "health": 1}));
    let (drunk, none) = ("Potion Consumed", "This potion is not available");
    assert_eq!(messages(&table.play("3 1  3 2  3 2  3 3  6")), [drunk, drunk, none, none]);
    assert_eq!(table.hero()["health"], 61);
}

#[test]
fn a_mage_is_offered_magic_before_potions() {
    let table = Table::with_hero(json!({"class": "mage", "health": 1}));
    assert_eq!(messages(&table.play("3 y  3 n 2  6")), ["Magic Heal Used", "Potion Consumed"]);
    assert_eq!(table.hero()["health"], 61);
}

#[test]
fn damage_wounds_down_to_one_health_and_then_the_hero_faints() {
    let output = Table::with_hero(json!({"class": "warrior"})).play("4 0  4 99  4 1  2  6");
    let hurt = "Hero has taken damage";
    assert_eq!(messages(&output), [hurt, hurt, "Hero has fainted", "You will need a new Hero!", NO_HERO]);
}

#[test]
fn experience_over_a_thousand_is_a_new_level() {
    let table = Table::with_hero(json!({"class": "warrior"}));
    let risen = "Hero has leveled up!";
    assert_eq!(messages(&table.play("5 1000  5 1  5 100000  6")), ["Hero has received some experience", risen, risen]);
    assert_eq!(table.hero()["level"], 3);
}

#[test]
fn the_fifth_attempt_still_counts() {
    let output = Table::new().play("0 7 two 1.5 2 6");
    let mistake = "Please enter a whole number from 1 to 6";
    assert_eq!(messages(&output), [mistake, mistake, mistake, mistake, NO_HERO]);
    assert_eq!(output.matches("Enter choice >> ").count(), 6);
}

#[test]
fn five_wrong_answers_return_to_the_menu_and_change_nothing() {
    let table = Table::with_hero(json!({"class": "mage", "health": 50}));
    let before = table.hero();
    let (yes_or_no, three, amount) = ("Y or N", "a whole number from 1 to 3", "a whole number from 0 to 100000");
    let questions = [("1", yes_or_no), ("1 y", three), ("3", yes_or_no), ("3 n", three), ("4", amount), ("5", amount)];
    for (way_there, allowed) in questions {
        let output = table.play(&format!("{way_there} -1 100001 yes ? 99999999999999999999 6"));
        let mistake = format!("Please enter {allowed}");
        assert_eq!(messages(&output), [&[mistake.as_str(); 5][..], &[NO_ENTRY]].concat());
        assert_eq!(output.matches("6. Exit").count(), 2);
    }
    assert_eq!(table.hero(), before);
}

#[test]
fn five_wrong_answers_at_the_menu_exit_with_status_one() {
    let table = Table::new();
    let finished = table.play_through(&table.guild.server.url(), "0 7 x y z 2");
    assert_eq!((finished.status.code(), messages(&finished.stdout).last()), (Some(1), Some(&NO_ENTRY)));
}

#[test]
fn the_end_of_input_exits_with_status_zero_at_any_question() {
    let table = Table::with_hero(json!({"class": "mage"}));
    for answers in ["", "1", "1 y", "3", "3 n", "4", "5"] {
        assert_eq!(messages(&table.play(answers)), [""; 0], "{answers}");
    }
}

#[test]
fn a_hunter_plays_their_own_hero_but_gives_no_damage_or_experience() {
    let table = Table::new();
    let input = format!("4\r\n1\r\n{}\n\n 2 \n3\n1\n4\n5\n6", "2".repeat(10_000));
    let output = run(&mut adventure(&table.guild.server.url(), &table.hunter.username), &input).expect_ok();

    let (mistake, not_theirs) =
        ("Please enter a whole number from 1 to 3", "Damage and experience are the Guild Master's to give");
    assert_eq!(messages(&output), [NO_HERO, mistake, mistake, CREATED, "Potion Consumed", not_theirs, not_theirs]);
    assert_eq!(table.hero()["class"], "warrior");
}
