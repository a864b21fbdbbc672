//! What a cell means: a sheet reads as it is shown.

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use super::workbooks::zipped;
use super::*;

fn fill<'s>(sheet: &'s mut Worksheet, rows: &str) -> &'s mut Worksheet {
    for (row, line) in (0..).zip(rows.lines()) {
        sheet.write_row(row, 0, line.split(',')).unwrap();
    }
    sheet
}

fn xlsx(rows: &str, edit: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    edit(fill(book.add_worksheet(), rows));
    book.save_to_buffer().unwrap()
}

/// A cell is its text, with its attributes before a `|`. The style `hidden` hides a sheet. There is no `mimetype`.
fn ods(sheets: &[(&str, &str, &str)]) -> Vec<u8> {
    let cell = |cell: &str| {
        let (attributes, text) = cell.split_once('|').unwrap_or(("", cell));
        format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
    };
    let row = |row: &str| format!("<table:table-row>{}</table:table-row>", String::from_iter(row.split(',').map(cell)));
    let sheets = String::from_iter(sheets.iter().map(|(name, style, rows)| {
        let rows = String::from_iter(rows.lines().map(row));
        format!("<table:table table:name='{name}' table:style-name='{style}'>{rows}</table:table>")
    }));
    let styles = "<style:style style:name='hidden'><style:table-properties table:display='false'/></style:style>";
    zipped(&[("content.xml", &format!("{styles}<office:spreadsheet>{sheets}</office:spreadsheet>"))])
}

fn prices(guild: &Guild) -> Vec<Value> {
    column(&guild.master.list("/shop/items"), "price_coppers")
}

#[test]
fn the_first_visible_sheet_with_a_known_header_is_read() {
    let first = Guild::with_preset("tabletop");
    let sheets = [
        ("Last season", "hidden", "name,level\nAna,2"),
        ("Export Summary", "", "This document was exported from Numbers.\nNumbers Sheet Name,Numbers Table Name"),
        ("Shop", "", "name,GP,shop_stock\nRope,1,4"),
        ("Roster", "", "name,level\nAna,7"),
        ("Ideas", "", "name,level\nAna,9"),
    ];
    let mut book = Workbook::new();
    for (name, style, rows) in sheets {
        let sheet = fill(book.add_worksheet(), rows).set_name(name).unwrap();
        sheet.set_active(name == "Roster").set_hidden(style == "hidden");
    }

    for book in [book.save_to_buffer().unwrap(), ods(&sheets)] {
        let guild = first.preset_guild("tabletop");
        let read = |path| import(&guild.master, path, book.clone()).expect_ok()["outline"]["sheet"].clone();

        assert_eq!(read("hunters?dry_run=true&sheet=Last%20season"), "Last season");
        assert_eq!([read("hunters"), read("items")], ["Roster", "Shop"]);
        assert_eq!(hunter(&guild, "ana")["power"], 7);
    }
}

#[test]
fn a_merged_cell_holds_for_every_row_that_it_covers_and_makes_no_row() {
    let first = Guild::with_preset("tabletop");
    let merged = xlsx("name,shop_price\nRope\nLamp\nOil\n\nMap", |sheet| {
        sheet.merge_range(1, 1, 4, 1, "3 gp", &Format::new()).unwrap();
    });
    let spanned = ods(&[("S", "", "name,shop_price\nRope,table:number-rows-spanned='4'|3 gp\nLamp\nOil\n\nMap")]);

    for book in [merged, spanned] {
        let guild = first.preset_guild("tabletop");
        assert_eq!(counts(&import(&guild.master, "items", book)), [4, 0, 0]);
        assert_eq!(prices(&guild), [300; 3]);
    }
}

#[test]
fn a_formatted_cell_reads_as_it_is_shown_or_is_refused_by_name() {
    const HEADER: &str = "title,time_limit_seconds,external_id,reward,target,rank";
    let first = Guild::with_preset("tabletop");
    let format = |code| Format::new().set_num_format(code);
    let with_title = |title: ExcelDateTime, shown: Format| {
        xlsx(&format!("{HEADER}\n,,,,Ford,tier1"), |sheet| {
            sheet.write_datetime_with_format(1, 0, title, &shown).unwrap();
            sheet.write_number_with_format(1, 1, 2.0 / 24.0, &format("[h]:mm")).unwrap();
            sheet.write_number_with_format(1, 2, 7, &format("000")).unwrap();
            sheet.write_number_with_format(1, 3, 1500, &format("#,##0 \"sp\"")).unwrap();
        })
    };
    let row = "office:time-value='PT11H11M00S'|11:11,office:time-value='PT02H00M00S'|2:00,\
               office:value='7'|007,office:value='1500'|1500 sp,Ford,tier1";

    let eleven = with_title(ExcelDateTime::from_hms(11, 11, 0).unwrap(), Format::new().set_num_format_index(20));
    for book in [eleven, ods(&[("S", "", &format!("{HEADER}\n{row}"))])] {
        let guild = first.preset_guild("tabletop");
        import(&guild.master, "quests", book).expect_ok();
        let expected =
            json!({"title": "11:11", "time_limit_seconds": 7200, "external_id": "007", "reward_coppers": 15_000});
        assert_has(&all_quests(&guild)[0], expected);
    }
    let local_date = with_title(ExcelDateTime::from_ymd(2027, 1, 2).unwrap(), Format::new().set_num_format_index(14));
    expect_errors(&import(&first.master, "quests", local_date), &[(2, "title", "cell A2")]);
}

#[test]
fn a_time_limit_is_in_the_unit_that_its_format_shows() {
    let guild = Guild::with_preset("tabletop");
    let book = xlsx("title,time_limit_seconds,target,rank\nA,,Ford,tier1\nB,,Mill,tier1\nC,,Well,tier1", |sheet| {
        for (row, number, code) in [(1, 2.0, "0 \"h\""), (2, 90.0, "0 \"min\""), (3, 3600.0, "#,##0")] {
            sheet.write_number_with_format(row, 1, number, &Format::new().set_num_format(code)).unwrap();
        }
    });

    import(&guild.master, "quests", book).expect_ok();
    assert_eq!(column(&all_quests(&guild), "time_limit_seconds"), [7200, 5400, 3600]);
}

#[test]
fn a_row_of_totals_is_not_imported_but_a_row_named_total_is() {
    let guild = Guild::with_preset("tabletop");
    for (kind, file, created) in [
        ("items", "name,GP,shop_stock\nRope,1,4\nTotal Recall,5,2\nTotal,6,6", 2),
        ("hunters", "name,level,GP,retired\nAna,1,4\nBo,2,2\nTOTAL:,3,6,FALSE", 2),
        ("hunters", "#,name,level\n1,Cy,1\n2,Di,2\nGrand total,,3", 2),
        ("items", "name,GP\nOil,1\nTotal Eclipse,5\nTotal value,6", 2),
        ("items", "name,description,GP\nPot,Iron,1\nPan,Average,5\nTotal,Of all the above,6", 2),
        ("items", "name,GP\nAxe,1\nBow,5\nWeapons subtotal,6", 2),
        ("hunters", "name,level\nEd,2\nFay,4\nAverage level,3", 2),
        ("quests", "title,target,rank,GP\nA,Ford,tier1,4\nB,Mill,tier1,2\nTotal (2),,,6", 2),
    ] {
        let reply = import(&guild.master, kind, file);
        assert_eq!((counts(&reply)[0], int(&reply.json["ignored_rows"])), (created, 1), "{file}");
        assert_has(items(&reply.json["warnings"]).last().unwrap(), json!({"row": 4, "code": "row_ignored"}));
    }
    assert_eq!(counts(&import(&guild.master, "items", "external_id,name,GP\n,Map,1\n7,Total,1")), [2, 0, 0]);
    let on_top = import(&guild.master, "items", "name,GP\nTotal,3\nInk,1\nPen,2");
    expect_warnings(&on_top, &[(2, "row_ignored", "totals")]);
    assert_eq!(counts(&on_top), [2, 0, 0]);
}

#[test]
fn a_value_alone_that_is_merged_across_headings_is_a_banner() {
    let first = Guild::with_preset("tabletop");
    // Rope has a price, and Map covers no other heading.
    let merged = xlsx("name,,description,GP\n\n,,,2", |sheet| {
        for (row, last_column, text) in [(1, 3, "Tools"), (2, 2, "Rope"), (3, 1, "Map")] {
            sheet.merge_range(row, 0, row, last_column, text, &Format::new()).unwrap();
        }
    });
    let rows =
        "name,,description,GP\n~'4'|Tools\n~'3'|Rope,,,2\n~'2'|Map".replace('~', "table:number-columns-spanned=");

    for book in [merged, ods(&[("S", "", &rows)])] {
        let guild = first.preset_guild("tabletop");
        expect_warnings(&import(&guild.master, "items", book), &[(2, "row_ignored", "banner")]);
        assert_eq!(column(&guild.master.list("/items"), "name"), ["Rope", "Map"]);
    }
}

#[test]
fn price_and_stock_head_the_columns_of_the_shop_unless_those_are_there() {
    let guild = Guild::with_preset("tabletop");

    import(&guild.master, "items", "Name,Price,Stock\nRope,1 gp,4").expect_ok();
    import(&guild.master, "items", "Name,Price (gp)\nLamp,2").expect_ok();
    let both = import(&guild.master, "items", "name,price,shop_price\nOil,9 gp,3 gp").expect_ok();

    assert_eq!(prices(&guild), [100, 200, 300]);
    assert_eq!(guild.master.list("/shop/items")[0]["stock"], 4);
    assert_eq!(both["ignored_columns"], json!(["price"]));
}

#[test]
fn unticked_checkboxes_make_no_rows() {
    let guild = Guild::with_preset("tabletop");
    let book = xlsx("name,level,retired\nAna,1", |sheet| {
        sheet.write_column(1, 2, [false; 999]).unwrap();
    });

    assert_eq!(counts(&import(&guild.master, "hunters", book)), [1, 0, 0]);
    assert_eq!(counts(&import(&guild.master, "items", "name,tradable\nNo,FALSE\n,FALSE\n,FALSCH")), [1, 0, 0]);
    expect_errors(&import(&guild.master, "items", "name,tradable\nRope,\n,TRUE"), &[(3, "name", "required")]);
}

#[test]
fn a_date_is_read_if_it_or_its_column_leaves_one_day() {
    let first = Guild::with_preset("tabletop");
    let board = |dates: &[&str]| {
        let rows = String::from_iter(dates.iter().map(|date| format!("A,Ford,tier1,4,{date}\n")));
        format!("title,target,rank,sign_up_seats,starts_at\n{rows}")
    };
    for (dates, expected) in [
        (["23 Jan 2037 19:30", "2037-01-23 7pm"], ["2037-01-23T19:30:00Z", "2037-01-23T19:00:00Z"]),
        (["01/02/2037", "23/01/2037 19:30"], ["2037-02-01T00:00:00Z", "2037-01-23T19:30:00Z"]),
        (["01/02/2037", "1/23/2037 7:30 PM"], ["2037-01-02T00:00:00Z", "2037-01-23T19:30:00Z"]),
    ] {
        let guild = first.preset_guild("tabletop");
        import(&guild.master, "quests", board(&dates)).expect_ok();
        let starts = Vec::from_iter(all_quests(&guild).iter().map(|quest| time(&quest["starts_at"])));
        assert_eq!(starts, expected.map(|start| time(&json!(start))), "{dates:?}");
    }
    for dates in [&["01/02/2037", "2037-01-23"][..], &["01/02/2037", "23/01/2037", "01/23/2037"]] {
        let reply = import(&first.master, "quests", board(dates));
        expect_errors(&reply, &[(2, "starts_at", "1 February 2037 or 2 January 2037")]);
    }
}

#[test]
fn a_comma_is_read_wherever_the_file_settles_its_meaning() {
    let first = Guild::with_preset("tabletop");
    for (file, expected) in [
        ("name,shop_price\nA,\"1,500 gp\"", &[150_000][..]),
        ("name,shop_price\nA,\"1,500 gp\"\nB,\"2,5 gp\"", &[150, 250]),
        ("name;shop_price\nA;1.500 gp\nB;2,5 gp", &[150_000, 250]),
        ("name\tshop_price\nA\t1,500 gp\nB\t2.5 gp", &[150_000, 250]),
        ("name;GP;shop_stock\nA;1.250;1.200", &[125_000]),
        ("name;GP\nA;1,500\nB;1,000,000", &[150_000, 100_000_000]),
    ] {
        let guild = first.preset_guild("tabletop");
        import(&guild.master, "items", file).expect_ok();
        assert_eq!(prices(&guild), expected, "{file}");
    }
    for (file, cause) in [
        ("name;shop_price\nA;1,500 gp", "ambiguous"),
        ("name\tshop_price\nA\t1,500 gp\nB\t2.5 gp\nC\t2,5 gp", "ambiguous"),
        ("name,shop_price\nA,NaN", "not an amount"),
        ("name,GP,SP\nA,nan,0", "not an amount"),
    ] {
        expect_errors(&import(&first.master, "items", file), &[(2, "shop_price", cause)]);
    }
}

#[test]
fn a_decimal_point_elsewhere_does_not_make_fifteen_thousand_fifteen() {
    let reply = import(&Guild::with_preset("tabletop").master, "hunters", "name,XP,GP\nAna,15.000,2.5");

    expect_errors(&reply, &[(2, "renown", "ambiguous")]);
}

#[test]
fn a_name_that_is_wrapped_in_its_cell_is_one_line() {
    let guild = Guild::new();

    import(&guild.master, "items", "name,description\n\"Lamp \noil\",\"Burns\nwell\"").expect_ok();

    assert_has(&guild.master.list("/items")[0], json!({"name": "Lamp oil", "description": "Burns\nwell"}));
}

#[test]
fn a_workbook_whose_zip_headers_differ_in_their_times_is_read() {
    let guild = Guild::new();
    for mut book in [xlsx("name\nRope", |_| {}), ods(&[("S", "", "name\nRope")])] {
        let headers = Vec::from_iter((0..book.len()).filter(|&at| book[at..].starts_with(b"PK\x03\x04")));
        headers.into_iter().for_each(|at| book[at + 10] ^= 1);

        assert_eq!(counts(&import(&guild.master, "items?dry_run=true", book)), [1, 0, 0]);
    }
}

#[test]
fn a_default_supplies_a_missing_column() {
    let guild = Guild::with_preset("tabletop");
    let send = |defaults: &str, file| import(&guild.master, &format!("quests?defaults={}", encoded(defaults)), file);
    let file = "external_id,title,target\na,A,Ford\n";

    let refused = send("", file);
    send("rank:tier2,sign_up_seats:4,starts_at:2037-01-23 19:30", file).expect_ok();

    expect_errors(&refused, &[(2, "rank", "defaults=rank:")]);
    assert_eq!(refused.json["outline"]["missing_columns"], json!(["rank"]));
    assert_has(&all_quests(&guild)[0], json!({"rank": "tier2", "seats": 4}));
    for defaults in ["soup:leek", "rank", "title:A", "rank:tier1,rank:tier2"] {
        send(defaults, file).expect_invalid(&["defaults"]);
    }
}
