//! Importing workbooks. Those in `../workbooks` are one table, as openpyxl, xlwt and odfpy write it.

use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;

use crate::Desk;

const XLSX: &[u8] = include_bytes!("../workbooks/diary.xlsx");
const ODS: &[u8] = include_bytes!("../workbooks/diary.ods");

fn edited(book: &[u8], edit: impl Fn(&str, String) -> String) -> Vec<u8> {
    let (mut old, mut new) =
        (zip::ZipArchive::new(Cursor::new(book)).expect("a zip"), zip::ZipWriter::new(Cursor::new(vec![])));
    for n in 0..old.len() {
        let (mut part, mut text) = (old.by_index(n).expect("a part"), String::new());
        part.read_to_string(&mut text).expect("XML");
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        new.start_file(&name, SimpleFileOptions::default()).expect("a part");
        new.write_all(edit(&name, text).as_bytes()).expect("memory");
    }
    new.finish().expect("a zip").into_inner()
}

#[test]
fn dates_times_and_numbers_are_read_as_such_in_each_format() {
    for book in [XLSX, ODS, include_bytes!("../workbooks/diary.xls")] {
        let desk = Desk::salon();
        desk.write("diary", book);
        let said = desk.refused(&["import", "diary", "--skip-bad-rows"]);
        assert!(
            said.contains("sheet \"Agenda\"")
                && said.contains("Line 6: The time \"2:30\"")
                && said.contains("Line 7: \"soon\""),
            "{said}"
        );
        assert_eq!(
            desk.diary(&["date", "start", "end", "customer", "phone", "price", "payment_status", "notes"]),
            [
                "2027-01-13|10:30|12:00|João Peçanha|+5511955550100|45.50 BRL|captured|Two\nlines",
                "2027-01-14|14:45|15:30|Rui Melo|1250.00 BRL|none",
            ]
        );
    }
}

#[test]
fn a_workbook_that_is_too_large_cut_short_or_unclear_says_so() {
    let desk = Desk::salon();
    let mut overstated = XLSX.to_vec();
    let directory = overstated.windows(4).position(|it| it == b"PK\x01\x02").unwrap();
    overstated[directory + 24..][..4].copy_from_slice(&(257_u32 << 20).to_le_bytes());
    let twice = edited(XLSX, |_, xml| xml.replace("sheet1.xml", "sheet2.xml"));
    for (book, cause) in [(&overstated[..], "256 MiB"), (&XLSX[..2000], "as a workbook"), (&twice, "--sheet")] {
        desk.write("diary.xlsx", book);
        let said = desk.refused(&["import", "diary.xlsx"]);
        assert!(said.contains(cause), "{said}");
    }
    assert!(desk.refused(&["import", "diary.xlsx", "--sheet", "agenda", "--dry-run"]).contains("Would add: 2."));
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

/// An .xls file of one sheet, whose 200,000 cells all use one shared string of 8,000 letters.
fn xls_of_one_shared_string() -> Vec<u8> {
    let (beginning, end) = (record(0x809, &[0, 6, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]), record(0x0A, &[]));
    let strings = record(0xFC, &[&[0; 8][..], &8000_u16.to_le_bytes(), &[0], &[b'x'; 8000]].concat());
    let globals = |sheet_at: u32| {
        let sheet = record(0x85, &[&sheet_at.to_le_bytes()[..], &[0, 0, 1, 0, b's']].concat());
        [&beginning[..], &sheet, &strings, &end].concat()
    };
    let mut stream = globals(globals(0).len() as u32);
    stream.extend(&beginning);
    for row in 0..10_000_u16 {
        for column in 0..20_u16 {
            stream.extend(record(0xFD, &[&row.to_le_bytes()[..], &column.to_le_bytes(), &[0; 6]].concat()));
        }
    }
    stream.extend(&end);
    let mut file = cfb::CompoundFile::create(Cursor::new(vec![])).expect("memory");
    file.create_stream("Workbook").expect("a stream").write_all(&stream).expect("memory");
    file.into_inner().into_inner()
}

#[track_caller]
fn refusal(book: &[u8]) -> String {
    let desk = Desk::salon();
    desk.write("diary", book);
    desk.refused(&["import", "diary"])
}

#[test]
fn an_xls_whose_shared_string_would_fill_the_memory_is_refused() {
    let said = refusal(&xls_of_one_shared_string());
    assert!(said.contains("limit of 768 MiB"), "{said}");
}

#[test]
fn an_ods_whose_repeated_cells_would_fill_the_memory_is_refused() {
    let cell = format!(
        "<table:table-cell table:number-columns-repeated=\"16000\" table:formula=\"{}\"/>",
        "1".repeat(100_000)
    );
    let said = refusal(&edited(ODS, |_, xml| xml.replace("<table:table-row>", &format!("<table:table-row>{cell}"))));
    assert!(said.contains("limit of 768 MiB"), "{said}");
}

#[test]
fn an_ods_whose_repeated_rows_would_fill_the_memory_is_refused() {
    let cell = format!("<table:table-cell office:string-value=\"{}\"/>", "x".repeat(2000));
    let rows = format!("<table:table-row table:number-rows-repeated=\"900000\">{cell}");
    let said = refusal(&edited(ODS, |_, xml| xml.replace("<table:table-row>", &rows)));
    assert!(said.contains("limit of 768 MiB"), "{said}");
}

#[test]
fn a_zip_file_that_is_no_workbook_that_we_read_is_called_what_it_is() {
    for (part, what) in [("xl/workbook.bin", ".xlsb"), ("ana@example.com.ics", "a calendar file")] {
        let mut zip = zip::ZipWriter::new(Cursor::new(vec![]));
        zip.start_file(part, SimpleFileOptions::default()).unwrap();
        let said = refusal(&zip.finish().unwrap().into_inner());
        assert!(said.contains(what), "{said}");
    }
}
