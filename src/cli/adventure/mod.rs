//! `guildhall adventure`: a terminal menu over one hunter's hero, and purely a client of the HTTP API.

mod client;
mod console;
mod menu;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use self::{
    client::{Client, Identity},
    console::{Console, printable},
    menu::Adventure,
};

#[derive(clap::Args)]
#[command(after_help = "The password is read from GUILDHALL_PASSWORD, or else asked for.")]
pub struct Args {
    /// The server's address
    #[arg(long, env = "GUILDHALL_URL", hide_env_values = true, default_value = "http://127.0.0.1:8080")]
    url: String,
    /// Who signs in: a hunter or the Guild Master
    #[arg(long, env = "GUILDHALL_USERNAME", value_name = "NAME")]
    username: String,
    /// The guild's slug [default: the server's first guild]
    #[arg(long, env = "GUILDHALL_GUILD", value_name = "SLUG")]
    guild: Option<String>,
    /// Whose hero the Guild Master plays
    #[arg(long, env = "GUILDHALL_HUNTER", value_name = "USERNAME")]
    hunter: Option<String>,
}

#[derive(Deserialize)]
struct Hunter {
    id: u64,
    username: String,
    name: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut client = Client::new(&args.url)?;
    let mut console = Console::new();
    let password = read_password(&mut console, &args.username)?;
    let identity = client.log_in(&args.username, &password, args.guild.as_deref())?;
    let is_master = identity.hunter.is_none();
    let result = choose_hunter(&mut client, identity, args.hunter.as_deref())
        .and_then(|hunter| Adventure { client: &mut client, console, hunter, is_master }.play());
    client.log_out();
    result
}

fn read_password(console: &mut Console, username: &str) -> Result<String> {
    if let Some(password) = super::process::setting("GUILDHALL_PASSWORD")? {
        return Ok(password);
    }
    let password = if io::stdin().is_terminal() {
        Some(rpassword::prompt_password(format!("Password for {}: ", printable(username)))?)
    } else {
        console.read_line()?
    };
    password.context("no password was given; set GUILDHALL_PASSWORD, or send it as the first line of input")
}

fn choose_hunter(client: &mut Client, identity: Identity, named: Option<&str>) -> Result<Hunter> {
    #[derive(Deserialize)]
    struct Page {
        items: Vec<Hunter>,
    }
    match (identity.hunter, named) {
        (Some(own), Some(named)) if !caseless::canonical_caseless_match_str(&own.username, named) => {
            bail!("only the Guild Master can play another hunter's hero; leave out --hunter")
        }
        (Some(own), _) => Ok(own),
        (None, None) => bail!("the Guild Master has no hero; name a hunter with --hunter USERNAME"),
        (None, Some(named)) => {
            let username: String = form_urlencoded::byte_serialize(named.as_bytes()).collect();
            let page: Page = client.get(&format!("/hunters?username={username}"))?;
            let found = page.items.into_iter().next();
            found.with_context(|| format!("this guild has no hunter with the username {}", printable(named)))
        }
    }
}
