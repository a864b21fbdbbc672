//! The ways in which people and spreadsheets save the same sheet.

use super::*;

fn cells(file: &str) -> Vec<Vec<String>> {
    let rows = csv::ReaderBuilder::new().has_headers(false).from_reader(file.as_bytes()).into_records();
    rows.map(|row| row.unwrap().iter().map(str::to_owned).collect()).collect()
}

fn saved(rows: &[Vec<String>], separator: u8, quotes: csv::QuoteStyle) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(quotes).from_writer(Vec::new());
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn forms_of(file: &str) -> Vec<(&'static str, Vec<u8>)> {
    let with = |separator| saved(&cells(file), separator, csv::QuoteStyle::Necessary);
    let edited = |edit: fn(usize, &mut Vec<String>)| {
        let mut rows = cells(file);
        rows.iter_mut().enumerate().for_each(|(number, row)| edit(number, row));
        saved(&rows, b',', csv::QuoteStyle::Necessary)
    };
    let (header, data) = file.split_once('\n').unwrap();
    let point_zero = |_, row: &mut Vec<String>| {
        row.iter_mut().filter(|cell| cell.parse::<u32>().is_ok()).for_each(|cell| cell.push_str(".0"));
    };
    let texts = [
        ("byte order mark", format!("\u{feff}{file}")),
        ("semicolons and decimal commas", with(b';').replace(".5 gp", ",5 gp")),
        ("tabs", with(b'\t')),
        ("sep line", format!("sep=;\r\n{}", with(b';'))),
        ("quoted and padded sep line", format!("\"sep=|\"||\n{}", with(b'|'))),
        ("all quoted", saved(&cells(file), b',', csv::QuoteStyle::Always)),
        ("space before quotes", saved(&cells(file), b',', csv::QuoteStyle::Always).replace("\",\"", "\", \"")),
        ("CRLF", file.replace('\n', "\r\n")),
        ("CR", file.replace('\n', "\r")),
        ("no last line end", file.trim_end().to_owned()),
        ("title rows", format!("Our guild; spring, 2026\nName:,Dawn\nTitle,\"Our \"\"best\"\"\"\n,,\n\n{file}")),
        ("empty rows", format!("{header}\n\n  \n,,,\n{data},,,\n\n")),
        ("pasted with a code fence", format!("```csv\n{file}```\n")),
        ("keywords as prose", file.replace(",gathering,", ",Gathering.,").replace(",escort,", ",ESCORT,")),
        (
            "dashes for blanks",
            edited(|_, row| row.iter_mut().filter(|cell| cell.is_empty()).for_each(|cell| cell.push('-'))),
        ),
        ("header twice", format!("{header}\n\u{feff}{file}")),
        ("header in words", format!("{}\n{data}", header.to_uppercase().replace('_', " ").replace(',', " , "))),
        ("columns reversed", edited(|_, row| row.reverse())),
        ("trailing separator", edited(|_, row| row.push(String::new()))),
        ("unnamed index column", edited(|n, row| row.insert(0, if n == 0 { String::new() } else { n.to_string() }))),
        ("whole numbers with a point", edited(point_zero)),
        ("decomposed accents", file.replace('é', "e\u{301}")),
    ];
    let utf16 = |text: String, bytes_of: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes_of).collect();
    let mut forms: Vec<_> = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    forms.push(("Excel's Unicode text", utf16(format!("\u{feff}{}", with(b'\t')), u16::to_le_bytes)));
    forms.push(("UTF-16BE", utf16(format!("\u{feff}{file}"), u16::to_be_bytes)));
    forms
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let guild = Guild::new();
    for (kind, file) in [("hunters", SAMPLE_HUNTERS), ("quests", SAMPLE_QUESTS)] {
        import(&guild.master, kind, file).expect_ok();
        for (form, bytes) in forms_of(file) {
            let reply = import(&guild.master, kind, bytes);

            assert!(reply.is_ok(), "{kind}, {form}: {}", reply.text());
            assert_eq!(counts(&reply), [0, 0, 6], "{kind}, {form}");
            // A heading that went unrecognised would leave its values unchanged too.
            let ignored = if form == "unnamed index column" { json!(["column A"]) } else { json!([]) };
            assert_eq!(reply.json["ignored_columns"], ignored, "{kind}, {form}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_cause() {
    let guild = Guild::new();
    let cases: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (b"PK\x03\x04\x14\0\x06\0", ".xlsx"),
        (b"[{\"a\": 1}]", "JSON"),
        (b"aria,Aria,85\n", "no header"),
        (b"\xD0\xCF\x11\xE0\xA1", "(.xls)"),
        (b"\0\x01\x02\0\0\0", "not text"),
        (b"n\0a\0m\0e\0\n\0Z\0o\0\xeb\0", "UTF-16 without a byte order mark"),
        (b"\0n\0a\0m\0e\0\n\0A", "UTF-16 without a byte order mark"),
    ];
    for (file, cause) in cases {
        let problem = import(&guild.master, "hunters", file).expect_problem(422, "validation_failed");

        assert_eq!((&problem["errors"][0]["row"], &problem["errors"][0]["field"]), (&Value::Null, &json!("file")));
        assert!(text(&problem["detail"]).contains(cause), "{problem} should say {cause}");
    }
}

#[test]
fn a_table_that_could_be_misread_is_refused_at_its_row() {
    let guild = Guild::new();
    for (file, row, field, cause) in [
        ("username,name,power,Power\n", 1, "power", "C and D"),
        ("sep=;\nage;power\n20;50\n", 1, "name", "no column"),
        ("aria,Aria,85\nusername,name,power\nzed,Zed,50\n", 1, "row", "above the header"),
        ("username,power,name\na,50,Smith, John\n", 2, "row", "quotes"),
        ("username,power,name,gender\na,50,Smith, John,\n", 2, "row", "quotes"),
        ("username,power,name,money_coppers,gender\na,50,A,1,000,\n", 2, "row", "quotes"),
        ("username,power,name\na,50,\"A\nb,50,B\n", 2, "row", "never closed"),
        ("username,power,name\na,50,#REF!\n", 2, "name", "error value"),
        ("username,power,name,external_id\na,50,A,1.23457E+17\n", 2, "external_id", "rounded"),
        ("username,power,name,external_id\na,50,A,1.2345678901234568e+18\n", 2, "external_id", "rounded"),
        ("username;power;name;Money (gp)\na;50;A;12,500\n", 2, "money", "ambiguous"),
        ("username,power,name\na,50,A\0\n", 2, "name", "control"),
        ("username,power,name\na,50.5,A\n", 2, "power", "whole"),
        ("username,power,name,party\na,50,A,Red Hand\nb,50,B,Red\u{a0}Hand\n", 3, "party", "spaces"),
        ("username,power,name,money\na,50,A,1.500 gp\n", 2, "money", "ambiguous"),
        ("username,power,name,metadata\na,50,A,[1]\n", 2, "metadata", "object"),
    ] {
        expect_errors(&import(&guild.master, "hunters", file), &[(row, field, cause)]);
    }
}

#[test]
fn placeholders_are_blank_among_numbers_and_a_comma_groups_thousands() {
    let guild = Guild::new();
    let quests =
        "external_id,title,type,target,rarity,value,reward,needs_review\nq,Q,gathering,Herb,rare,n/a,NONE,N/A\n";
    let roster = "username,name,power,age,Money (gp)\na,A,50,null,\"12,500\"\n";

    expect_warnings(&import(&guild.master, "quests", quests), &[]);
    expect_warnings(&import(&guild.master, "hunters", roster), &[]);

    assert_has(
        &all_quests(&guild)[0],
        json!({"objective": {"value": null}, "reward_coppers": 50, "needs_review": false}),
    );
    assert_has(&hunter(&guild, "a"), json!({"age": null, "money_coppers": 12_500 * GOLD}));
    expect_errors(&import(&guild.master, "hunters", "username,power\na,n/a\n"), &[(2, "power", "required")]);
}

#[test]
fn unknown_columns_are_listed_and_a_header_alone_imports_nothing() {
    let guild = Guild::new();

    let reply = import(&guild.master, "hunters", "username,name,power,Rank,Favourite soup\n,,,,to be asked\n");

    assert_eq!(counts(&reply), [0, 0, 0]);
    assert_eq!(reply.json["ignored_columns"], json!(["Rank", "Favourite soup"]));
}
