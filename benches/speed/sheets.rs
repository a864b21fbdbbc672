//! What the largest roster costs to import in each format, and how soon one row more is refused.

use std::io::{Cursor, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::report::{grouped, print_table, verdict};
use crate::server::peak_mib;
use crate::testbed::Testbed;

const ROWS: u32 = 100_000;
const MAX_SLOWDOWN: f64 = 2.0;
const MAX_MIB: f64 = 256.0;
const MAX_REFUSAL_SECONDS: f64 = 1.0;

type Format = fn(u32) -> Result<Vec<u8>>;

pub fn run(testbed: &Testbed) -> Result<()> {
    let (mut rows, mut as_csv) = (Vec::new(), None);
    for (name, format) in [("CSV", csv as Format), (".xlsx", xlsx), (".ods", ods)] {
        testbed.copy("template1", "sheets")?;
        let server = testbed.serve("sheets")?;
        let master = server.master()?;
        let time = |hunters, expected| -> Result<f64> {
            let (file, start) = (format(hunters)?, Instant::now());
            let status = master.upload("/imports/hunters", file)?;
            ensure!(status == expected, "{hunters} hunters as {name} were answered {status}");
            Ok(start.elapsed().as_secs_f64())
        };
        let (refusal, import) = (time(ROWS + 1, 413)?, time(ROWS, 200)?);
        let (slowdown, peak) = (import / *as_csv.get_or_insert(import), peak_mib(server.pid()).unwrap_or(f64::NAN));
        let is_met = slowdown <= MAX_SLOWDOWN && peak <= MAX_MIB && refusal <= MAX_REFUSAL_SECONDS;
        let figures = [format!("{import:.1}"), format!("{slowdown:.2}"), format!("{peak:.0}"), format!("{refusal:.2}")];
        rows.push([name.to_owned()].into_iter().chain(figures).chain([verdict(is_met)]).collect());
    }
    println!("\nImporting {} new hunters, with parties and opening money, into an empty guild.", grouped(ROWS));
    let header = ["Format", "Seconds", "Of the CSV's", "Peak MiB", "Seconds to refuse one more row", "Target"];
    print_table(&header.map(String::from), rows);
    Ok(())
}

fn roster(hunters: u32) -> impl Iterator<Item = [String; 5]> {
    let row = |n: u32| {
        [
            format!("hunter{n}"),
            format!("Hunter {n}"),
            (41 + n % 40).to_string(),
            format!("Company {}", n / 2),
            "100".into(),
        ]
    };
    [["username", "name", "power", "party", "money_coppers"].map(String::from)].into_iter().chain((0..hunters).map(row))
}

fn csv(hunters: u32) -> Result<Vec<u8>> {
    Ok(String::from_iter(roster(hunters).map(|row| row.join(",") + "\n")).into())
}

/// With a table of shared strings, as spreadsheets save it.
fn xlsx(hunters: u32) -> Result<Vec<u8>> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    for (row, cells) in (0..).zip(roster(hunters)) {
        for (column, cell) in (0..).zip(cells) {
            match cell.parse::<u32>() {
                Ok(number) => sheet.write_number(row, column, number),
                Err(_) => sheet.write_string(row, column, cell),
            }?;
        }
    }
    Ok(book.save_to_buffer()?)
}

/// With the attributes that LibreOffice gives each cell.
fn ods(hunters: u32) -> Result<Vec<u8>> {
    let cell = |text: String| {
        let attributes = match text.parse::<u32>() {
            Ok(number) => format!(r#"office:value-type="float" office:value="{number}" calcext:value-type="float""#),
            Err(_) => r#"office:value-type="string" calcext:value-type="string""#.to_owned(),
        };
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let row = |cells: [String; 5]| {
        format!(r#"<table:table-row table:style-name="ro1">{}</table:table-row>"#, cells.map(cell).concat())
    };
    let rows = String::from_iter(roster(hunters).map(row));
    let content =
        format!(r#"<office:spreadsheet><table:table table:name="Roster">{rows}</table:table></office:spreadsheet>"#);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", &content)] {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
