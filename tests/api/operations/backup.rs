//! `backup` and `restore`.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::{expect_refusal, in_folder, on_database, serve_database, serve_folder, utf8};
use crate::spreadsheet::import;
use crate::support::*;

/// All that the Guild Master can read, by path.
pub fn guild_contents(guild: &Guild) -> Value {
    let master = &guild.master;
    let mut contents = json!({"/guild": master.read("/guild")});
    let lists =
        ["/hunters", "/parties", "/quests?state=any", "/shop/items", "/ledger", "/leaderboard", "/api-keys", "/events"];
    for path in lists {
        contents[path] = master.list(path).into();
    }
    for hunter in ids(items(&contents["/hunters"])) {
        let at = |tail: &str| format!("/hunters/{hunter}/{tail}");
        contents[at("hero")] = Some(master.get(&at("hero"))).filter(Reply::is_ok).map(|reply| reply.json).into();
        contents[at("loadout")] = master.read(&at("loadout"));
        for path in ["gear", "ledger", "quests?state=completed"].map(at) {
            contents[&path] = master.list(&path).into();
        }
    }
    contents
}

pub fn back_up(database: &Database) -> PathBuf {
    let file = scratch_dir().join("guild.backup");
    run(&mut on_database(database, &["backup", utf8(&file)]), "").expect_ok();
    file
}

/// A new database with the backup's contents, and a server on it.
pub fn restored(file: &Path) -> (Server, Database) {
    let database = Database::empty();
    run(&mut on_database(&database, &["restore", utf8(file)]), "").expect_ok();
    (serve_database(&database), database)
}

fn relations(database: &Database) -> i64 {
    database.connect().number("SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace")
}

fn unpacked(file: &Path) -> String {
    let mut lines = String::new();
    flate2::read::GzDecoder::new(fs::File::open(file).unwrap()).read_to_string(&mut lines).unwrap();
    lines
}

fn packed(lines: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(lines.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The lines but the last, changed, and under a checksum that fits them.
fn resealed(lines: &str, from: &str, to: &str) -> Vec<u8> {
    use sha2::Digest;
    assert!(lines.contains(from), "no {from}");
    let body = lines[..=lines.trim_end().rfind('\n').unwrap()].replacen(from, to, 1);
    packed(&format!("{body}{}\n", json!({"end": {"sha256": hex::encode(sha2::Sha256::digest(&body))}})))
}

#[test]
fn a_restored_guild_reads_the_same_and_backs_up_the_same() {
    let guild = TestGuild::demo();
    let awkward = "\"quotes\", (commas), \\N \\\\ {braces}\n\ttabs 勇者 🐉 NULL '); --";
    let fields = json!({"description": awkward, "metadata": {"text": awkward, "none": null, "ratio": 0.1}});
    guild.hunter(50).complete(&guild.quest_with(Rank::C, fields), Solo);
    guild.other_guild().hunter(60);
    let contents = guild_contents(&guild);
    let file = back_up(&guild.database);

    let copy = Database::empty();
    run(&mut on_database(&copy, &["restore", utf8(&file)]), "").expect_ok();

    let sorted_records = |file: &Path| {
        let lines = unpacked(file);
        let mut records: Vec<_> = lines.lines().skip(1).map(str::to_owned).collect();
        records.pop();
        records.sort();
        records
    };
    assert_eq!(sorted_records(&back_up(&copy)), sorted_records(&file));
    let guards = "SELECT conrelid::regclass || conname || pg_get_constraintdef(oid) FROM pg_constraint \
                  UNION SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal ORDER BY 1";
    assert_eq!(copy.connect().texts(guards), guild.database.connect().texts(guards));
    let server = serve_database(&copy);
    assert_eq!(guild_contents(&Guild::first_of(&server)), contents);
}

#[test]
fn after_a_restore_ids_are_not_reused_and_the_event_feed_goes_on_in_order() {
    let guild = TestGuild::new();
    let deleted = guild.quest(Rank::C);
    guild.master.delete(&deleted.path).expect_ok();
    let seen = guild.master.list("/events");
    let unseen = guild.hunter(50);
    let file = back_up(&guild.database);

    // Another cluster, whose transaction ids start again from the beginning.
    let data_dir = scratch_dir();
    run(&mut in_folder(&data_dir, &["restore", utf8(&file)]), "").expect_ok();
    let server = serve_folder(&data_dir);
    let guild = Guild::first_of(&server);
    let cursor = text(&seen.last().unwrap()["cursor"]);
    let mut stream = guild.master.with_header("Last-Event-ID", cursor).stream();
    let quest = guild.quest(Rank::C);
    guild.sign_in(unseen.id).take(&quest, Solo).expect_ok();

    assert!(quest.id > deleted.id);
    let news = stream.until("quest.taken");
    assert_eq!(column(&news, "type"), ["hunter.created", "quest.created", "quest.taken"]);
    assert_eq!(items(&guild.master.read(&format!("/events?cursor={cursor}"))), news);
    assert_eq!(guild.master.list("/events"), [seen, news].concat());
}

#[test]
fn a_reader_who_had_got_past_the_backup_misses_no_new_event() {
    let guild = TestGuild::new();
    let file = back_up(&guild.database);
    guild.party_of_new([50, 50]);
    let lost = guild.master.list("/events").pop().unwrap();

    let (server, _database) = restored(&file);
    let guild = Guild::first_of(&server);
    guild.quest(Rank::C);

    let news = guild.master.read(&format!("/events?cursor={}", text(&lost["cursor"])));
    assert_eq!(column(items(&news), "type"), ["quest.created"]);
}

#[test]
fn a_large_table_arrives_whole_and_a_strangers_table_is_named_and_left_out() {
    let guild = TestGuild::new();
    guild.database.connect().execute(
        "INSERT INTO shop_items (guild_id, price, slot, name, defense)
             SELECT id, n, 'head', repeat('Hat ', 25) || n, 1 FROM guilds, generate_series(1, 20000) n;
         CREATE TABLE \"odd \"\"notes\" AS SELECT 1 AS id",
    );
    let (file, copy) = (back_up(&guild.database), Database::empty());

    let said = run(&mut on_database(&copy, &["restore", utf8(&file)]), "").expect_ok();

    assert!(said.contains("notes"), "{said}");
    let digest = "SELECT md5(string_agg(item::text, '' ORDER BY id)) FROM shop_items item";
    assert_eq!(copy.connect().texts(digest), guild.database.connect().texts(digest));
}

/// The planner picks any index of a table that it knows to be empty, and connections keep that plan while it fills.
#[test]
fn an_import_and_a_restore_analyse_only_the_tables_with_rows() {
    let guild = TestGuild::new();
    let roster = String::from_iter((0..1000).map(|n| format!("Hunter {n},30\n")));
    import(&guild.master, "hunters", format!("name,power\n{roster}")).expect_ok();
    let (_server, copy) = restored(&back_up(&guild.database));

    for database in [&guild.database, &copy] {
        let known_rows = "SELECT relname || ' ' || reltuples FROM pg_class
            WHERE relname IN ('parties', 'purses', 'quests') ORDER BY relname";
        assert_eq!(database.connect().texts(known_rows), ["parties -1", "purses 1000", "quests -1"]);
    }
}

#[test]
fn a_backup_of_a_busy_server_is_one_moment_in_time() {
    let guild = TestGuild::new();
    let (hunter, done) = (guild.hunter(50), AtomicBool::new(false));
    let play = || {
        while !done.load(Ordering::Relaxed) {
            hunter.complete(&guild.quest(Rank::C), Solo);
        }
    };
    let take_backups = || {
        let outcome = std::panic::catch_unwind(|| [(); 3].map(|()| back_up(&guild.database)));
        done.store(true, Ordering::Relaxed);
        outcome.unwrap()
    };

    for file in both(play, take_backups).1 {
        let (server, _database) = restored(&file);
        let copy = Guild::first_of(&server);
        copy.assert_balanced();
        let completions = copy.master.list("/events").into_iter().filter(|event| event["type"] == "quest.completed");
        assert_eq!(completions.count(), copy.master.list("/quests?state=completed").len());
    }
}

#[test]
fn a_restore_keeps_passwords_and_api_keys_but_signs_everyone_out() {
    let guild = TestGuild::new();
    let (hunter, key) = (guild.hunter(50), guild.create("/api-keys", json!({"name": "Bot"})).json["key"].clone());

    let file = back_up(&guild.database);

    let (server, database) = restored(&file);

    let signing_key =
        |database: &Database| database.connect().texts("SELECT encode(signing_key, 'hex') FROM settings").remove(0);
    let (old_key, new_key) = (signing_key(&guild.database), signing_key(&database));
    assert!(new_key.len() == old_key.len() && new_key != old_key && !unpacked(&file).contains(&old_key));
    guild.master.via(&server).get("/guild").expect_problem(401, "unauthorized");
    let refresh = json!({"refresh_token": hunter.tokens["refresh_token"]});
    server.anonymous().post("/auth/refresh", refresh).expect_status(401);
    server.anonymous().with_token(text(&key)).get("/guild").expect_ok();
    server.anonymous().login("guildmaster", MASTER_PASSWORD).expect_ok();
}

#[test]
fn a_restore_never_goes_over_data() {
    let (source, target) = (TestGuild::demo(), TestGuild::new());
    target.hunter(50);
    let (file, before) = (back_up(&source.database), guild_contents(&target));
    expect_refusal(&mut on_database(&target.database, &["restore", utf8(&file)]), &["not empty"]);
    assert_eq!(guild_contents(&target), before);

    let foreign = Database::empty();
    foreign.connect().execute("CREATE TABLE invoices AS SELECT 1 AS id");
    expect_refusal(&mut on_database(&foreign, &["restore", utf8(&file)]), &["not empty", "invoices"]);
}

#[test]
fn a_database_that_was_only_migrated_counts_as_empty_and_takes_one_of_two_restores() {
    let (guild, target) = (TestGuild::demo(), Database::migrated());
    let file = back_up(&guild.database);
    let outcomes = at_once(0..2, |_| run(&mut on_database(&target, &["restore", utf8(&file)]), ""));
    assert_eq!(outcomes.iter().filter(|outcome| outcome.status.success()).count(), 1, "{outcomes:?}");
    assert_eq!(guild_contents(&Guild::first_of(&serve_database(&target))), guild_contents(&guild));
}

#[test]
fn a_file_that_cannot_be_restored_leaves_the_database_empty() {
    let file = back_up(&TestGuild::demo().database);
    let (bytes, lines) = (fs::read(&file).unwrap(), unpacked(&file));
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    let last_row = lines.lines().rfind(|line| line.starts_with("{\"row\"")).unwrap();
    let cases = [
        (Vec::new(), "not a Guildhall backup"),
        (b"username,name,power\n".to_vec(), "not a Guildhall backup"),
        (packed("some other archive\n"), "not a Guildhall backup"),
        (bytes[..bytes.len() / 2].to_vec(), "damaged"),
        (bytes[..bytes.len() - 1].to_vec(), "damaged"),
        (flipped, "damaged"),
        (packed(&lines.replace("guildmaster", "guildmister")), "damaged"),
        (packed(&lines[..=lines.trim_end().rfind('\n').unwrap()]), "damaged"),
        (resealed(&lines, "\"version\":1", "\"version\":2"), "newer"),
        (resealed(&lines, "\"migrations\":[", "\"migrations\":[\"99991231000000\","), "newer"),
        // A valid file, so that it fails only once most of it is loaded.
        (resealed(&lines, last_row, "{\"row\":[\"nonsense\"]}"), "nothing was restored"),
    ];
    let target = Database::empty();
    for (contents, cause) in cases {
        fs::write(&file, contents).unwrap();
        expect_refusal(&mut on_database(&target, &["restore", utf8(&file)]), &[cause, utf8(&file)]);
        assert_eq!(relations(&target), 0, "{cause}");
    }
}

#[test]
fn a_backup_is_private_and_replaces_the_last_only_when_it_is_whole() {
    let guild = TestGuild::new();
    let file = back_up(&guild.database);
    let first = fs::read(&file).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o600);

    let empty = Database::empty();
    expect_refusal(&mut on_database(&empty, &["backup", utf8(&file)]), &["no guild"]);
    assert_eq!((fs::read(&file).unwrap(), relations(&empty)), (first, 0));

    let hunter = guild.hunter(50);
    let mut again = on_database(&guild.database, &["backup", "guild.backup"]);
    run(again.current_dir(file.parent().unwrap()), "").expect_ok();
    assert!(unpacked(&file).contains(&hunter.username));
    assert_eq!(fs::read_dir(file.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_file_that_cannot_be_written_or_read_is_named() {
    let (guild, folder) = (TestGuild::new(), scratch_dir());
    for path in [folder.join("missing/guild.backup"), folder] {
        expect_refusal(&mut on_database(&guild.database, &["backup", utf8(&path)]), &[utf8(&path)]);
        expect_refusal(&mut on_database(&Database::empty(), &["restore", utf8(&path)]), &[utf8(&path)]);
    }
}

#[test]
fn a_role_that_only_owns_its_database_can_restore_and_back_up() {
    let (file, target) = (back_up(&TestGuild::demo().database), Database::empty());
    let name = &target.name;
    target.connect().execute(&format!("CREATE ROLE {name} LOGIN PASSWORD 'pw'; ALTER DATABASE {name} OWNER TO {name}"));
    let url = format!("postgres://{name}:pw@127.0.0.1:{}/{name}", target.port());
    for command in ["restore", "backup"] {
        run(guildhall().args([command, utf8(&file), "--database-url", &url]), "").expect_ok();
    }
    assert!(unpacked(&file).contains("aria"));
}
