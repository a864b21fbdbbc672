//! Markdown in descriptions.

use crate::support::*;

/// Blocks in short: `|` between them, a `-` for each level of a list, `{bold}` and `text→link;`.
fn outline(blocks: &Value) -> String {
    let span = |span: &Value| {
        let words = text(&span["text"]);
        let words = if span["bold"] == true { format!("{{{words}}}") } else { words.to_owned() };
        span["link"].as_str().map_or(words.clone(), |link| format!("{words}→{link};"))
    };
    let block = |block: &Value| {
        let depth = "-".repeat(int(&block["depth"]).try_into().unwrap());
        let number = block["number"].as_i64().map(|number| format!("{number}.")).unwrap_or_default();
        format!("{depth}{number}{}", String::from_iter(block["spans"].as_array().unwrap().iter().map(span)))
    };
    Vec::from_iter(blocks.as_array().unwrap().iter().map(block)).join("|")
}

#[test]
fn paragraphs_lists_bold_and_links_are_formatted() {
    let guild = Guild::new();
    for (description, expected) in [
        ("One\ntwo\n\nThree **bold** words", "One\ntwo|Three {bold} words"),
        ("Bring:\n- rope\n  - long\n- oil\n\n3. Go\n4. Return", "Bring:|-rope|--long|-oil|-3.Go|-4.Return"),
        ("- rope\n\n  Fifty feet.\n- oil", "-rope\nFifty feet.|-oil"),
        ("[**The** map](https://a.example/m)", "{The}→https://a.example/m; map→https://a.example/m;"),
        (
            "See https://a.example/x_y_z?a=1&b=2.",
            "See https://a.example/x_y_z?a=1&b=2→https://a.example/x_y_z?a=1&b=2;.",
        ),
        ("(at http://a.example/m)", "(at http://a.example/m→http://a.example/m;)"),
        ("https://a.example/Orc_(D)", "https://a.example/Orc_(D)→https://a.example/Orc_(D);"),
        ("<https://a.example/>", "https://a.example/→https://a.example/;"),
    ] {
        let quest = guild.master.post("/quests", merged(Rank::C.quest(), json!({"description": description})));
        assert_eq!(outline(&quest.expect_ok()["description_blocks"]), expected);
    }
}

#[test]
fn everything_else_stays_as_it_was_typed() {
    let guild = Guild::new();
    let descriptions = [
        "2*3*4 and _this_ and `co*de` &amp; more",
        "# A *heading*",
        "> quoted\n> twice",
        "<script>alert(1)</script>",
        "a <b onclick=x>tag</b>",
        "[run](javascript:alert(1)) [data](data:text/html,x) [local](/docs/) ![picture](/x.png)",
        "[Reward]: 50gp/day",
        "```\n[a]: **b**\n```",
        "***",
        "http://",
    ];
    for (index, description) in descriptions.into_iter().enumerate() {
        let item = guild.master.post("/items", json!({"name": format!("Item {index}"), "description": description}));
        assert_eq!(outline(&item.expect_ok()["description_blocks"]), description);
    }
    let plain = guild.master.post("/items", json!({"name": "Rope", "description": "Fifty feet."})).expect_ok();
    assert_eq!(plain["description_blocks"], Value::Null);
}
