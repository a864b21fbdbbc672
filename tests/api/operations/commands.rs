//! `--help`, `--version`, `migrate` and `reset-password`.

use super::adventure::adventure;
use super::{expect_refusal, on_database, serve_database};
use crate::support::*;

const NEW_PASSWORD: &str = "a-brand-new-password";

const COMMANDS_WITH_FLAGS: [&str; 6] = ["serve", "adventure", "migrate", "reset-password", "backup", "restore"];

fn help_with_secrets_set(command: &str) -> String {
    let mut help = guildhall();
    help.args([command, "--help"]).env("DATABASE_URL", "postgres://guild:a-secret-value@/hall");
    for variable in ["GUILDHALL_MASTER_PASSWORD", "GUILDHALL_OPERATOR_KEY", "GUILDHALL_PASSWORD"] {
        help.env(variable, "a-secret-value");
    }
    run(&mut help, "").expect_ok()
}

#[test]
fn help_lists_every_command() {
    let help = run(guildhall().arg("--help"), "").expect_ok();
    for command in ["serve", "adventure", "openapi", "migrate", "reset-password", "backup", "restore"] {
        assert!(help.contains(&format!("\n  {command} ")), "{help}");
    }
}

#[test]
fn the_version_is_the_crates() {
    let version = run(guildhall().arg("--version"), "").expect_ok();
    assert_eq!(version, format!("guildhall {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_flag_has_an_environment_variable() {
    for command in COMMANDS_WITH_FLAGS {
        let help = help_with_secrets_set(command);

        assert_eq!(help.matches("\n      --").count(), help.matches("[env: ").count(), "{help}");
        assert_eq!(help.contains("--data-dir") && help.contains("--database-url"), command != "adventure", "{help}");
    }
}

#[test]
fn help_shows_no_secret() {
    for command in COMMANDS_WITH_FLAGS {
        let help = help_with_secrets_set(command);

        assert!(!help.contains("a-secret-value"), "{help}");
    }
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let database = Database::migrated();
    let mut settings = Settings::default().database(&database.url()).args(&["--bind", "127.0.0.1:0"]);
    for name in "BIND DATA_DIR DEMO CORS_ORIGIN TRUSTED_PROXY LOG LOG_FORMAT POOL_SIZE OPERATOR_KEY".split(' ') {
        settings = settings.env(&format!("GUILDHALL_{name}"), "");
    }
    let server = Server::start(settings);
    let guild = Guild::first_of(&server);
    assert_eq!(guild.master.read("/guild")["slug"], "guildhall");
    server.anonymous().with_token("").get("//metrics").expect_problem(401, "unauthorized");

    let hunter = guild.hunter(50);
    let mut reset = on_database(&database, &["reset-password", &hunter.username]);
    let mut play = adventure(&server.url(), &hunter.username);
    for command in [&mut reset, &mut play] {
        command.envs(["GUILDHALL_PASSWORD", "GUILDHALL_GUILD", "GUILDHALL_HUNTER"].map(|name| (name, "")));
        run(command, &format!("{NEW_PASSWORD}\n")).expect_ok();
    }
}

#[test]
fn migrate_makes_the_schema_and_no_guild_however_often_it_runs() {
    let database = Database::empty();
    at_once(0..3, |_| run(&mut on_database(&database, &["migrate"]), "").expect_ok());
    assert_eq!(database.connect().number("SELECT count(*) FROM guilds"), 0);

    let server = serve_database(&database);
    let hunter = Guild::first_of(&server).hunter(50);
    run(&mut on_database(&database, &["migrate"]), "").expect_ok();
    assert_eq!(hunter.read("/hunters/me")["power"], 50);
}

#[test]
fn a_reset_password_replaces_the_old_one_and_ends_its_sign_ins() {
    let guild = TestGuild::new();
    let hunter = guild.hunter_with(json!({"password": MASTER_PASSWORD}));

    let mut reset = on_database(&guild.database, &["reset-password", "GuildMaster"]);
    let said = run(reset.env("GUILDHALL_PASSWORD", NEW_PASSWORD), "").expect_ok();

    assert!(!said.contains(NEW_PASSWORD));
    eventually("the old token is refused", || guild.master.get("/guild").status == 401);
    guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_problem(401, "invalid_credentials");
    guild.anonymous().login("guildmaster", NEW_PASSWORD).expect_ok();
    hunter.get("/hunters/me").expect_ok();
    guild.anonymous().login(&hunter.username, MASTER_PASSWORD).expect_ok();
}

#[test]
fn a_hunter_without_a_password_is_given_one_from_a_pipe() {
    let guild = TestGuild::new();
    let hunter = guild.hunter(50);
    let mut reset = on_database(&guild.database, &["reset-password", &hunter.username]);
    run(&mut reset, &format!("{NEW_PASSWORD}\n")).expect_ok();
    guild.anonymous().login(&hunter.username, NEW_PASSWORD).expect_ok();
}

#[test]
fn a_reset_for_a_stranger_or_to_a_short_password_changes_nothing() {
    let guild = TestGuild::new();
    for (username, password, cause) in [("ghost", NEW_PASSWORD, "ghost"), ("guildmaster", "eleven-long", "12")] {
        let mut reset = on_database(&guild.database, &["reset-password", username]);
        assert!(!expect_refusal(reset.env("GUILDHALL_PASSWORD", password), &[cause]).contains(password));
    }
    guild.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
}
