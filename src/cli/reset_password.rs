//! `guildhall reset-password`.

use std::io::{BufRead, IsTerminal};

use anyhow::{Context, anyhow, ensure};

use super::database::DatabaseArgs;
use crate::{
    domain::types::text::{Password, Text},
    service::auth::{password::PasswordHash, sign_in},
};

#[derive(clap::Args)]
#[command(after_help = "The new password is read from GUILDHALL_PASSWORD, or else asked for.")]
pub struct Args {
    /// The Guild Master's or a hunter's username
    username: String,

    /// The guild's slug [default: the server's first guild]
    #[arg(long, env = "GUILDHALL_GUILD", value_name = "SLUG")]
    guild: Option<String>,

    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let password = Password::parse(&ask()?).map_err(|fault| anyhow!("the new password {fault}"))?;
    let database = args.database.open_existing()?;
    let (mut db, _) = database.connect_and_migrate()?;
    sign_in::reset_password(&mut db, args.guild.as_deref(), &args.username, &PasswordHash::new(&password)?)?;
    println!("The password of {:?} is set, and their sign-ins have ended.", args.username);
    Ok(())
}

fn ask() -> anyhow::Result<String> {
    if let Some(password) = super::process::setting("GUILDHALL_PASSWORD")? {
        return Ok(password);
    }
    if !std::io::stdin().is_terminal() {
        let line = std::io::stdin().lock().lines().next();
        return Ok(line.context("no new password: set GUILDHALL_PASSWORD, or give it on standard input")??);
    }
    let password = rpassword::prompt_password("New password: ")?;
    ensure!(password == rpassword::prompt_password("The same again: ")?, "the two passwords differ");
    Ok(password)
}
