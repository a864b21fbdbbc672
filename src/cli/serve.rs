//! `guildhall serve`.

use std::{io::Write, net::IpAddr, num::NonZeroU32};

use anyhow::{anyhow, bail, ensure};
use ipnet::IpNet;

use super::{
    address::{AddressArgs, Listeners, base_url},
    database::DatabaseArgs,
    logging::{self, LogFormat},
    process,
};
use crate::{
    api::server::{self, Config},
    discord,
    domain::{
        guild::rulebook::Preset,
        types::{
            text::{Password, Text},
            value::Word,
        },
    },
    service::{
        Db, demo,
        first_guild::{self, FirstGuild, MASTER_USERNAME},
        startup,
    },
};

const MASTER_PASSWORD: &str = "GUILDHALL_MASTER_PASSWORD";
const OPERATOR_KEY: &str = "GUILDHALL_OPERATOR_KEY";

#[derive(clap::Args)]
#[command(after_help = "\
Settings without a flag:
  GUILDHALL_MASTER_PASSWORD  The first Guild Master's password, in place of the set-up link
  GUILDHALL_OPERATOR_KEY     Opens /metrics, and founding, listing and deleting guilds (32 characters or more)
  GUILDHALL_PG_BIN           The folder with PostgreSQL's programs
  GUILDHALL_PG_MIRROR        Where to download them if none are installed, or off
  GUILDHALL_LOG              What to log [default: warn,guildhall=info]")]
pub struct Args {
    #[command(flatten)]
    address: AddressArgs,

    #[command(flatten)]
    database: DatabaseArgs,

    /// The first guild's rulebook, if GUILDHALL_MASTER_PASSWORD founds it: classic, tabletop or community
    #[arg(long, env = "GUILDHALL_PRESET", default_value = "classic", value_parser = Preset::parse, value_name = "NAME")]
    preset: Preset,
    /// Let in browsers from this origin, such as https://game.example (repeatable)
    #[arg(long, env = "GUILDHALL_CORS_ORIGIN", value_delimiter = ',', value_parser = origin, value_name = "ORIGIN")]
    cors_origin: Vec<String>,

    /// Believe X-Forwarded-For from this address or network (repeatable)
    #[arg(long, env = "GUILDHALL_TRUSTED_PROXY", value_delimiter = ',', value_parser = network, value_name = "ADDRESS")]
    trusted_proxy: Vec<IpNet>,

    /// Let webhooks call this private address or network, by http too (repeatable)
    #[arg(long, env = "GUILDHALL_WEBHOOK_ALLOW", value_delimiter = ',', value_parser = network, value_name = "ADDRESS")]
    webhook_allow: Vec<IpNet>,

    /// Where Discord's API is, for trying a bot against a stand-in
    #[arg(long, env = "GUILDHALL_DISCORD_API", default_value = discord::DEFAULT_API, value_parser = base_url, value_name = "URL")]
    discord_api: String,

    /// How many requests may use the database at once
    #[arg(long, env = "GUILDHALL_POOL_SIZE", default_value_t = default_pool_size(), value_parser = clap::value_parser!(u16).range(1..=150))]
    pool_size: u16,

    /// Answer 429 beyond this many requests a second from one user or API key [default: no limit]
    #[arg(long, env = "GUILDHALL_RATE_LIMIT", value_name = "REQUESTS")]
    rate_limit: Option<NonZeroU32>,

    /// Delete events that are older than this [default: keep them for ever]
    #[arg(long, env = "GUILDHALL_KEEP_EVENTS", value_parser = clap::value_parser!(u16).range(1..), value_name = "DAYS")]
    keep_events: Option<u16>,

    /// How long a stopping server waits for the requests under way
    #[arg(long, env = "GUILDHALL_SHUTDOWN_TIMEOUT", default_value_t = 300, value_parser = clap::value_parser!(u64).range(2..=86_400), value_name = "SECONDS")]
    shutdown_timeout: u64,

    /// The form of the log on standard error
    #[arg(long, env = "GUILDHALL_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
}

/// More connections than this only take turns on the same cores, and each turn costs.
fn default_pool_size() -> u16 {
    if std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 2) { 16 } else { 8 }
}

fn origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let bare = origin.split_once("://").is_some_and(|(_, host)| !host.is_empty() && !host.contains(['/', ' ']));
    if bare || origin == "*" {
        // A browser leaves its scheme's own port out.
        let default_port = if origin.starts_with("https://") { ":443" } else { ":80" };
        Ok(origin.strip_suffix(default_port).unwrap_or(&origin).to_owned())
    } else {
        Err("an origin is a scheme and a host, such as https://game.example, or *")
    }
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    let parsed = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    parsed.map_err(|_| "expected an IP address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    process::prepare_to_serve();
    let _logging = logging::start(args.log_format)?;
    let operator_key = process::setting(OPERATOR_KEY)?;
    ensure!(
        operator_key.as_ref().is_none_or(|key| key.chars().count() >= 32),
        "{OPERATOR_KEY} must have at least 32 characters"
    );

    let listeners = args.address.listen()?;
    let https_address = listeners.https.as_ref().map(|https| https.tls_listener.local_addr()).transpose()?;
    let public_url = args.address.public_url(https_address.map(|address| address.port()));
    let database = args.database.open_to_serve()?;
    let (mut db, _) = database.connect_and_migrate()?;
    let has_link = !first_guild::exists(&mut db)? && !found_first_guild(&mut db, &args, &listeners)?;
    let code = if has_link { first_guild::new_code(&mut db)? } else { None };
    let uses_demo_password = first_guild::uses_demo_password(&mut db)?;
    keep_demo_private(uses_demo_password, &listeners)?;
    let mut greeting = if args.database.demo { demo_accounts(&mut db, uses_demo_password)? } else { String::new() };
    if let Some(code) = code {
        let base = public_url.clone().or(listeners.plain_address()?.map(|address| format!("http://{address}")));
        greeting += &setup_link(&base.unwrap_or_default(), &code, args.preset);
        if listeners.https.is_some() {
            greeting += "It opens once there is a certificate, within a minute. If not, run guildhall doctor.\n";
        }
    }
    greeting += &addresses(&listeners, public_url.as_deref())?;
    let is_demo = demo::hunters(&mut db)?.is_some();
    let connection_limit = startup::connection_limit(&mut db)?;
    drop(db);

    let config = Config {
        database: database.url,
        backup_folder: database.backups,
        connections: args.pool_size,
        connection_limit,
        rate_limit: args.rate_limit,
        keep_events_days: args.keep_events,
        shutdown_seconds: args.shutdown_timeout,
        operator_key,
        is_demo,
        cors_origins: args.cors_origin,
        trusted_proxies: args.trusted_proxy,
        public_url,
        webhook_allow: args.webhook_allow,
        discord_api: args.discord_api,
    };
    let ready = || say(&greeting);
    let Listeners { plain, https } = listeners;
    let system = actix_web::rt::System::new();
    let result = system.block_on(async { server::serve(config, plain, https, ready, process::stop_signal()?).await });
    // Dropping the runtime would wait for any query that hangs.
    std::mem::forget(system);
    result
}

/// Whoever started the server may have stopped reading, which is no reason to stop serving.
fn say(text: &str) {
    let _unread = writeln!(std::io::stdout(), "{text}");
}

fn addresses(listeners: &Listeners, public_url: Option<&str>) -> anyhow::Result<String> {
    let mut text = "The web app is at /, and Swagger UI at /docs/.".to_owned();
    if let Some(https) = &listeners.https {
        let (plain, tls) = (https.plain_listener.local_addr()?, https.tls_listener.local_addr()?);
        text +=
            &format!("\nredirecting http://{plain} to {}\nlistening on https://{tls}", public_url.unwrap_or_default());
    }
    if let Some(address) = listeners.plain_address()? {
        text += &format!("\nlistening on http://{address}");
    }
    Ok(text)
}

fn setup_link(base: &str, code: &str, preset: Preset) -> String {
    let mut text = format!(
        "To set up your guild, open this link within an hour. Each start prints a new one.\n  {base}/#/setup/{code}\n"
    );
    if preset != Preset::Classic {
        text += &format!("The page asks what the guild is for, in place of --preset: choose {}.\n", preset.as_str());
    }
    text
}

fn keep_demo_private(uses_demo_password: bool, listeners: &Listeners) -> anyhow::Result<()> {
    if !uses_demo_password {
        return Ok(());
    }
    ensure!(
        listeners.https.is_none(),
        "a database made with the demo's known password is served on loopback only, not with --domain; \
         leave out --demo, and choose a new --data-dir or database"
    );
    match listeners.plain_address()? {
        Some(address) if !address.ip().to_canonical().is_loopback() => bail!(
            "a database made with the demo's known password is served on loopback only, not on {address}; \
             bind 127.0.0.1, or make a new one with {MASTER_PASSWORD} set to a password of your own"
        ),
        _ => Ok(()),
    }
}

/// False if there is no password to found it with.
fn found_first_guild(db: &mut Db, args: &Args, listeners: &Listeners) -> anyhow::Result<bool> {
    let demo = args.database.demo;
    let Some(text) = process::setting(MASTER_PASSWORD)?.or_else(|| demo.then(|| demo::PASSWORD.into())) else {
        return Ok(false);
    };
    let password = Password::parse(&text).map_err(|fault| anyhow!("{MASTER_PASSWORD} {fault}"))?;
    let is_demo_password = text == demo::PASSWORD;
    keep_demo_private(is_demo_password, listeners)?;
    first_guild::found(db, &FirstGuild { demo, preset: args.preset, password, is_demo_password })?;
    Ok(true)
}

fn demo_accounts(db: &mut Db, uses_demo_password: bool) -> anyhow::Result<String> {
    let Some(hunters) = demo::hunters(db)? else {
        return Ok("This database already has a guild of its own, so --demo adds nothing.\n".into());
    };
    let password = if uses_demo_password { demo::PASSWORD.into() } else { format!("from {MASTER_PASSWORD}") };
    let mut text = format!("The demo guild's accounts, all made with the password {password}\n");
    text += &format!("  {MASTER_USERNAME:<12} the Guild Master\n");
    for hunter in hunters {
        let (username, power) = (hunter.profile.username.as_str(), hunter.profile.power);
        let party = hunter.party.map(|party| format!(", {}", party.name)).unwrap_or_default();
        text += &format!(
            "  {username:<12} {}, {} {}{party}\n",
            power.rank().title(),
            power.rules().words.power,
            power.points()
        );
    }
    Ok(text)
}
