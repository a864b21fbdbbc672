//! Workbooks in and out.
//!
//! `workbooks/openpyxl.xlsx` was written by openpyxl, and the other two by LibreOffice from it. Their sheets are the two
//! samples under a title, then `Sums` with formulas, `Faults`, and `Sessions` with date cells.

use std::io::{Cursor, Write};

use calamine::{Data, Reader, Xlsx};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const OPENPYXL: &[u8] = include_bytes!("workbooks/openpyxl.xlsx");
const LIBREOFFICE: [&[u8]; 2] =
    [include_bytes!("workbooks/libreoffice.xlsx"), include_bytes!("workbooks/libreoffice.ods")];
pub const ALL: [&[u8]; 3] = [OPENPYXL, LIBREOFFICE[0], LIBREOFFICE[1]];
const XLSX: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

#[test]
fn a_workbook_reads_as_the_csv_file_of_its_sheet() {
    let guild = Guild::new();
    import(&guild.master, "hunters", SAMPLE_HUNTERS).expect_ok();
    import(&guild.master, "quests", SAMPLE_QUESTS).expect_ok();

    for (book, media) in ALL.into_iter().zip([XLSX, "text/csv", "application/vnd.oasis.opendocument.spreadsheet"]) {
        for (path, sheet) in [("hunters", "Hunters"), ("quests?sheet=QUESTS", "Quests")] {
            let reply = guild.master.request("POST", &format!("/imports/{path}")).body(media, book).send();
            expect_warnings(&reply, &[]);
            assert_eq!((counts(&reply), &reply.json["ignored_columns"]), ([0, 0, 6], &json!([])));
            assert_has(&reply.json, json!({"encoding": null, "outline": {"sheet": sheet}}));
        }
        assert_eq!(import(&guild.master, "quests", book).expect_ok()["outline"]["sheet"], "Quests");
        let headless = import(&guild.master, "quests?sheet=Sums&columns=external_id:", book).expect_status(422);
        assert_says(&headless["detail"], &["Hunters, Quests, Sums", "sheet=NAME"], &[]);
        let missing = import(&guild.master, "hunters?sheet=Roster", book);
        missing.expect_invalid(&["sheet"]);
        assert_eq!(missing.json["outline"]["sheets"], json!(["Hunters", "Quests", "Sums", "Faults", "Sessions"]));
    }
    import(&guild.master, "hunters?sheet=Hunters", SAMPLE_HUNTERS).expect_invalid(&["sheet"]);
}

#[test]
fn a_formula_gives_its_saved_value_and_one_without_is_refused() {
    let first = Guild::new();
    for book in LIBREOFFICE {
        let guild = first.other_guild();
        expect_warnings(&import(&guild.master, "hunters?sheet=Sums", book), &[]);
        let expected = json!([
            {"name": "Fen  & <Co>", "power": 85, "money_coppers": 11_250, "external_id": "1234567890123456789", "gender": null},
            {"name": "Gil Marsh", "money_coppers": 3000, "external_id": "50", "gender": null},
        ]);
        assert_has(&json!(guild.master.list("/hunters")), expected);
        expect_errors(
            &import(&guild.master, "hunters?sheet=Faults", book),
            &[(2, "name", "error value"), (5, "external_id", "rounded"), (6, "power", "2027-01-31")],
        );
    }
    let unsaved =
        [(2, "power"), (2, "gender"), (3, "name"), (3, "money")].map(|(row, field)| (row, field, "not saved"));
    expect_errors(&import(&first.master, "hunters?sheet=Sums", OPENPYXL), &unsaved);
}

fn xlsx(cells: &[(u32, u16, &str)]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    for &(row, column, text) in cells {
        sheet.write_string(row, column, text).unwrap();
    }
    book.save_to_buffer().unwrap()
}

/// Each row is repeated so often, and has a text after so many empty cells.
fn ods(rows: &[(usize, usize, &str)]) -> Vec<u8> {
    let row = |&(repeats, gap, text): &(usize, usize, &str)| {
        format!(
            "<table:table-row table:number-rows-repeated='{repeats}'><table:table-cell table:number-columns-repeated='{gap}'/>\
             <table:table-cell><text:p>{text}</text:p></table:table-cell></table:table-row>"
        )
    };
    let rows = String::from_iter(rows.iter().map(row));
    let content = format!("<office:spreadsheet><table:table table:name='S'>{rows}</table:table></office:spreadsheet>");
    zipped(&[("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)])
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_value_one_row_or_column_past_the_limit_is_refused() {
    let guild = Guild::new();
    let status = |book| import(&guild.master, "items?dry_run=true", book).status;

    for (row, column, expected) in
        [(100_000, 0, 200), (100_001, 0, 413), (1_048_575, 0, 413), (1, 255, 200), (1, 256, 413)]
    {
        assert_eq!(status(xlsx(&[(0, 0, "name"), (row, column, "x")])), expected, "xlsx, {row} {column}");
        let rows = [(1, 0, "name"), (row as usize - 1, 0, ""), (1, column.into(), "x"), (1 << 20, 16_000, "")];
        assert_eq!(status(ods(&rows)), expected, "ods, {row} {column}");
    }
}

#[test]
fn a_small_workbook_that_expands_past_the_limits_is_refused() {
    let guild = Guild::new();
    let mut declared_large = OPENPYXL.to_vec();
    let entry = declared_large.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    declared_large[entry + 24..entry + 28].copy_from_slice(&(128_u32 << 20).to_le_bytes());

    for (book, limit) in [
        (declared_large, "128 MiB"),
        (ods(&[(1, 0, "name"), (99_000, 0, &"x".repeat(4000))]), "64 MiB"),
        (ods(&[(1, 0, "a<text:s text:c='4000000000'/>")]), "64 MiB"),
        (ods(&[(1, 0, "name"), (usize::MAX, 0, "x")]), "100000 rows"),
    ] {
        let problem = import(&guild.master, "items", book).expect_problem(413, "payload_too_large");
        assert_says(&problem["detail"], &[limit], &[]);
    }
    for book in ALL {
        import(&guild.master, "hunters", &book[..book.len() / 2]).expect_invalid(&["file"]);
    }
}

#[test]
fn an_exported_workbook_has_the_rows_of_the_csv_file_with_text_as_text() {
    let guild = Guild::new();
    let aria =
        guild.hunter_with(json!({"name": "=1+1", "external_id": "1234567890123456789", "gender": "-", "power": 50}));
    guild.adjust(&aria, 5).expect_ok();
    import(&guild.master, "hunters", roster(600)).expect_ok();
    let sheet = |kind| Xlsx::new(Cursor::new(export_as(&guild, kind, "xlsx"))).unwrap().worksheet_range(kind).unwrap();

    let hunters = sheet("hunters");

    let expected = [
        Data::String("=1+1".into()),
        Data::Float(50.0),
        Data::String("-".into()),
        Data::String("1234567890123456789".into()),
    ];
    assert_eq!([2, 3, 5, 8].map(|column| hunters[(1, column)].clone()), expected);
    for kind in ["hunters", "quests", "items", "ledger"] {
        assert_eq!(sheet(kind).height(), rows(&export(&guild, kind)).len() + 1, "{kind}");
    }
    let filtered = guild.master.get(&format!("/exports/ledger.xlsx?hunter_id={}", aria.id));
    assert_eq!(filtered.header("content-type"), Some(XLSX));
    assert_eq!(filtered.header("content-disposition"), Some("attachment; filename=\"ledger.xlsx\""));
    assert_eq!(Xlsx::new(Cursor::new(filtered.bytes)).unwrap().worksheet_range("ledger").unwrap().height(), 2);
}
