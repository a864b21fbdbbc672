//! Properties of reading and writing as a whole.

use proptest::prelude::*;

use super::cells::{date_time, list, money, number};
use super::{cells::number::Commas, format::csv_writer::Writer, *};
use crate::domain::{
    economy::money::{Coppers, MAX_AMOUNT},
    guild::rulebook::{CLASSIC, tests::any_rules},
    types::text::{ExternalId, LongText, Text},
};

/// Pieces that between them reach every branch of the readers.
fn fragments() -> impl Strategy<Value = String> {
    let pieces = "username|name|power|party|money|title|type|target|price|escort|sep=|,|,|,|;|\t|\n|\n|\r|\"|'| |=|-|.|\
                  e|E+|0|000|85|99999999999999999999|g|gold|cp|{|é|山|８|\u{feff}|\u{a0}|\0";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|pieces| pieces.concat())
}

pub(super) fn table<'a>(content: &'a Content, layout: &Layout) -> Result<Table<'a>, Rejection> {
    Table::read(content, layout, &Mapping::default(), &CLASSIC, &mut Outline::default())
}

pub(super) fn open(bytes: &[u8]) -> Result<Content<'_>, Rejection> {
    Content::open(bytes, None, None, &|_| Fit::KnownHeader, &mut Outline::default())
}

fn read_as_each_kind(bytes: &[u8]) {
    let Ok(content) = open(bytes) else { return };
    if let Ok(table) = table(&content, &hunters::LAYOUT) {
        drop(hunters::plan(&table, &Default::default(), Default::default(), &CLASSIC, &mut Default::default()));
    }
    if let Ok(table) = table(&content, &items::LAYOUT) {
        drop(items::plan(&table, &[], &Default::default(), Default::default(), &CLASSIC, &mut Default::default()));
    }
    if let Ok(table) = table(&content, quests::layout(&CLASSIC)) {
        let links = quests::Links::default();
        let mut reader = quests::Reader::new(&CLASSIC, &links, Default::default(), || ExternalId::stored("generated"));
        for row in table.rows() {
            assert_eq!(reader.definition(&row, None).is_some(), row.is_valid(), "a row is read or has a problem");
        }
    }
}

proptest! {
    #![proptest_config(crate::domain::property_config())]

    #[test]
    fn no_file_causes_a_panic(bytes: Vec<u8>, text in fragments()) {
        read_as_each_kind(&bytes);
        read_as_each_kind(&[b"PK\x03\x04", bytes.as_slice()].concat());
        read_as_each_kind(text.as_bytes());
        read_as_each_kind(format!("username,name,power,party,money,title,type,target,price\n{text}").as_bytes());
        let _ = Mapping::parse(&text, &hunters::LAYOUT, &CLASSIC);
        let _ = (list::counted(&text), date_time::read(&text, &date_time::DateOrder::ALL, &crate::domain::types::time_zone::TimeZone::UTC));
        let _ = money::coppers(&text, None, Commas::GroupThousands, &money::Coins::of(&CLASSIC));
        let _ = number::whole(&text, Commas::MayBeDecimal, |_| false);
    }

    #[test]
    fn written_text_is_no_formula_and_reads_back_unchanged(raw in prop_oneof![fragments(), "['=+@#–0-9-]{1,4}", "\\PC+"]) {
        let visible = |text: &LongText| !text.as_str().is_empty();
        let Some(text) = LongText::parse(&raw.replace('\0', "")).ok().filter(visible) else { return Ok(()) };
        let mut writer = Writer::with_header(["title", "description"]);
        writer.text("A title").text(text.as_str()).end_row();
        let file = writer.into_csv();

        let content = open(file.as_bytes()).unwrap();
        let table = table(&content, quests::layout(&CLASSIC)).unwrap();
        let read: Vec<_> = table.rows().map(|row| row.text::<LongText>("description").value()).collect();
        prop_assert_eq!(read, [Some(text)]);
        let by_another_reader = csv::Reader::from_reader(file.as_bytes()).into_records().next().unwrap().unwrap();
        prop_assert!(!by_another_reader[1].starts_with(['=', '+', '-', '@', '\t', '\r']));
    }

    #[test]
    fn any_amount_reads_back_from_its_text_and_from_decimal_gold(coppers in 0..=MAX_AMOUNT) {
        for text in [CLASSIC.money(Coppers(coppers)), format!("{}.{:04} gp", coppers / 10_000, coppers % 10_000)] {
            prop_assert_eq!(money::coppers(&text, None, Commas::MayBeDecimal, &money::Coins::of(&CLASSIC)), Ok(coppers));
        }
    }

    #[test]
    fn under_any_rulebook_an_amount_reads_back_from_its_text(rules in any_rules(), coppers in prop_oneof![0..300_i64, -MAX_AMOUNT..=MAX_AMOUNT]) {
        let text = rules.money(Coppers(coppers));
        prop_assert_eq!(money::coppers(&text, None, Commas::MayBeDecimal, &money::Coins::of(&rules)), Ok(coppers), "{}", text);
    }
}

#[test]
fn a_cell_is_quoted_only_where_some_spreadsheet_would_split_it() {
    let (long, long_quoted) = ("é\"".repeat(9000), format!("\"{}\"", "é\"\"".repeat(9000)));
    for (text, cell) in [
        ("", ""),
        (" Aria 'the' Bold ", " Aria 'the' Bold "),
        ("=1", "'=1"),
        ("a,b", "\"a,b\""),
        ("a;=1", "\"a;=1\""),
        ("a\t=1", "\"a\t=1\""),
        ("=a\nb", "\"'=a\nb\""),
        ("a\rb", "\"a\rb\""),
        ("6\" nail", "\"6\"\" nail\""),
        (&long, &long_quoted),
    ] {
        for (mut writer, start) in
            [(Writer::with_header(["id", "name"]), "\u{feff}id,name\r\n"), (Writer::default(), "")]
        {
            writer.value(7).text(text).end_row();
            assert_eq!(writer.into_csv(), format!("{start}7,{cell}\r\n"));
        }
    }
}

#[test]
fn columns_are_lettered_as_in_a_spreadsheet() {
    assert_eq!([0, 25, 26, 701, 702, 16_383].map(header::letters), ["A", "Z", "AA", "ZZ", "AAA", "XFD"]);
}
