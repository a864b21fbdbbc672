//! Each query that needs a certain index gets it, whatever PostgreSQL knew of the tables when it made the plan. Plans
//! are kept, so one made for an empty guild must still suit a large one.

mod cases;
pub mod catalog;
mod quests;

use std::collections::BTreeSet;

use diesel::connection::SimpleConnection;
use regex::Regex;
use serde_json::Value;

use self::cases::Case;
use super::{
    Db,
    db::{
        connection::{self, DatabaseUrl},
        pool::PLANNER_SETTINGS,
        statement::{one, rows},
        trigrams::BITMAPS_ONLY,
    },
};

/// What the planner may believe. Each stage adds to the one before.
/// Tables analysed while they are empty are left out: every index then costs the same, until the next analysis.
const STAGES: [(&str, &str); 4] = [
    ("never analysed", ""),
    ("a tiny guild", "SELECT pg_temp.fill(1, 4, 8); ANALYZE"),
    ("many tiny guilds", "SELECT pg_temp.fill(guild, 2, 2) FROM generate_series(2, 200) guild; ANALYZE"),
    ("a large guild among them", "SELECT pg_temp.fill(201, 3000, 9000); ANALYZE"),
];

/// A statement that the store prepared, and its parameters' types.
type Query = (String, Vec<String>);

fn cases() -> impl Iterator<Item = &'static Case> {
    cases::CASES.iter().chain(quests::CASES)
}

/// The queries of each case, found by running it.
fn queries(url: &DatabaseUrl) -> Vec<Vec<Query>> {
    let prepared = "SELECT statement, parameter_types::text[] FROM pg_prepared_statements WHERE statement !~ 'pg_(prepared|advisory)'";
    let of = |run: fn(&mut Db)| {
        let db = &mut connection::open(url).unwrap();
        run(db);
        rows(db, prepared, &[]).unwrap()
    };
    cases().map(|(_, run, _)| of(*run)).collect()
}

/// Every scan of the kept plans, as its index and the columns that it seeks by.
fn scans(db: &mut Db, queries: &[Query]) -> BTreeSet<String> {
    let column =
        Regex::new(r"(?:\(+|ROW\(|, )(?:- |ascii\()?\(?(\w+)(?: \+ 0)?\)*(?:,|\) [<>]| [=<>~]| IS NOT NULL\) =)")
            .unwrap();
    let mut found = BTreeSet::new();
    for (sql, types) in queries {
        let list = |items: &[String]| if items.is_empty() { String::new() } else { format!("({})", items.join(", ")) };
        db.batch_execute(&format!("PREPARE tried {} AS {sql}", list(types))).unwrap();
        let explain = format!("EXPLAIN (FORMAT JSON) EXECUTE tried {}", list(&vec!["NULL".into(); types.len()]));
        let reads_trigrams = sql.contains("guild_id - 0");
        db.batch_execute(&format!("BEGIN; {}", if reads_trigrams { BITMAPS_ONLY } else { "" })).unwrap();
        let plan: String = one(db, "SELECT pg_temp.text_of(:explain)", &[("explain", &explain)]).unwrap();
        db.batch_execute("COMMIT; DEALLOCATE tried").unwrap();
        let plan: Value = serde_json::from_str(&plan).unwrap();
        let mut nodes = vec![&plan[0]["Plan"]];
        while let Some(node) = nodes.pop() {
            nodes.extend(node["Plans"].as_array().into_iter().flatten());
            match (node["Node Type"].as_str().unwrap(), node["Relation Name"].as_str()) {
                ("Index Scan" | "Index Only Scan" | "Bitmap Index Scan", _) => {
                    let condition = node["Index Cond"].as_str().unwrap_or_default();
                    let columns: BTreeSet<_> =
                        column.captures_iter(condition).map(|found| found[1].to_owned()).collect();
                    found.insert(format!(
                        "{}({})",
                        node["Index Name"].as_str().unwrap(),
                        Vec::from_iter(columns).join(",")
                    ));
                }
                ("Tid Scan", Some(table)) => drop(found.insert(format!("{table}(ctid)"))),
                ("ModifyTable" | "Bitmap Heap Scan", _) | (_, None) => {}
                (kind, Some(table)) => drop(found.insert(format!("{kind} of {table}"))),
            }
        }
    }
    found
}

/// The queries with one of their hints taken out, for each hint.
fn without_a_hint(case: &str, queries: &[Query]) -> Vec<(String, Vec<Query>)> {
    let hint = Regex::new(r#"[\w"]+ \+ 0| OFFSET 0"#).unwrap();
    let mut variants = Vec::new();
    for (place, (sql, _)) in queries.iter().enumerate() {
        for found in hint.find_iter(sql) {
            let mut variant = queries.to_vec();
            let name = match found.as_str().strip_suffix(" + 0") {
                Some(column) => {
                    variant[place].0 = sql.replace(found.as_str(), column);
                    format!("{case}: {}", found.as_str())
                }
                None => {
                    variant[place].0.replace_range(found.range(), "");
                    // It is written once, for every query that a batch shares.
                    match sql[found.end()..] == *") found" {
                        true => "the OFFSET 0 of a batch".to_owned(),
                        false => format!("{case}: OFFSET 0 at byte {}", found.start()),
                    }
                }
            };
            variants.push((name, variant));
        }
    }
    variants
}

/// On a database that is migrated and empty.
pub fn check(url: &DatabaseUrl) {
    let db = &mut connection::open(url).unwrap();
    let queries = queries(url);
    db.batch_execute(include_str!("fill.sql")).unwrap();
    let settings = PLANNER_SETTINGS.map(|setting| format!("SET {setting} = off")).join(";");
    let mut wrong = Vec::new();
    let mut hints = BTreeSet::new();
    let mut needed = BTreeSet::new();

    for (stage, sql) in STAGES {
        db.batch_execute(&format!(
            "RESET ALL; {sql}; SET plan_cache_mode = force_generic_plan; SET jit = off; {settings}"
        ))
        .unwrap();
        for ((case, _, expected), queries) in cases().zip(&queries) {
            let expected: BTreeSet<_> = expected.split_whitespace().map(str::to_owned).collect();
            let found = scans(db, queries);
            wrong.extend((found != expected).then(|| format!("{case}, {stage}: {}", Vec::from_iter(found).join(" "))));
            let mut try_without = |hint: String, db: &mut Db, queries: &[Query]| {
                if !needed.contains(&hint) && scans(db, queries) != expected {
                    needed.insert(hint.clone());
                }
                hints.insert(hint);
            };
            for (hint, variant) in without_a_hint(case, queries) {
                try_without(hint, db, &variant);
            }
            // As one, since they also hold the plans of writes, which no case here can prepare.
            db.batch_execute(&settings.replace("off", "on")).unwrap();
            try_without("the planner's settings".to_owned(), db, queries);
            db.batch_execute(&settings).unwrap();
        }
    }

    // A later PostgreSQL may do without a hint that the oldest one supported needs.
    let is_oldest: bool = one(db, "SELECT current_setting('server_version_num') LIKE '15%'", &[]).unwrap();
    wrong.extend(hints.difference(&needed).filter(|_| is_oldest).map(|hint| format!("no plan needs {hint}")));
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
