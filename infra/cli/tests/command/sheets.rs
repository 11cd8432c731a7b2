//! Importing and exporting CSV.

use serde_json::Value;

use crate::Desk;

const SAMPLE: &str = include_str!("../../samples/diary.csv");
const HEADER: &str = "date,time,service,staff,customer_name,customer_phone";

/// The bookings, without their customers' ids, which are random.
fn diary(desk: &Desk) -> Vec<Value> {
    let mut bookings =
        desk.json(&["bookings", "--from", "2020-01-01"])["bookings"].as_array().cloned().unwrap_or_default();
    for booking in &mut bookings {
        booking["customer_id"].take();
    }
    bookings
}

/// The diary that a file makes, without the ids, which differ between businesses.
fn imported(content: &[u8]) -> Vec<Value> {
    let desk = Desk::salon();
    desk.write("diary.csv", content);
    desk.ok(&["import", "diary.csv"]);
    let mut bookings = diary(&desk);
    bookings.iter_mut().for_each(|booking| booking["id"] = Value::Null);
    bookings
}

#[test]
fn a_stray_mark_after_a_name_does_not_cost_a_past_booking_its_price_and_length() {
    let row = |names: &str| imported(format!("{HEADER}\n2026-03-03,09:00,{names},Carla Dias,\n").as_bytes());
    let marked = row("Haircut.,Ana*");
    assert_eq!((&marked[0]["price"], &marked), (&"80.00 BRL".into(), &row("Haircut,Ana")));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_diary() {
    let clean = imported(SAMPLE.as_bytes());
    assert_eq!(
        (clean.len(), &clean[1]["price"], &clean[2]["phone"]),
        (5, &"1250.50 BRL".into(), &"+5511955550102".into())
    );
    let from_excel_in_brazil = "\u{feff}Agenda 2026;;;\r\n;;;\r\n\
        Notes;Price;Payment Status; Status ;Customer Phone;Customer Name;STAFF;Service;Time;Date;Chair\r\n\
        ;R$ 80,00;Paid;Completed;5511955550100;Carla Dias;ana;haircut;9h;03/03/2026;1\r\n\
        Balayage, and a treatment;1.250,50;captured;completed;11 95555-0101;Ju\u{301}lia Araújo;Ana;COLORACAO;10:30:00;3/3/26\r\n\
        ;;;;;;;;;\r\n\
        ;45,5;;No show;(11) 95555-0102;Renata Souza;Bia;Manicure;2:00 PM;14/03/2026\r\n\
        \"Rang to cancel\"; \"80\";;canceled;;João Peçanha;Bia;Haircut;15:15;02/04/2026\r\n\
        ;;;;+55 11 95555-0100;Carla Dias;Bia;Manicure;9:45;25 Apr 2026\r\n\
        ;1.501,50;;;;;;;;Total\r\n";
    assert_eq!(imported(from_excel_in_brazil.as_bytes()), clean);
    assert_eq!(imported(&encoding_rs::WINDOWS_1252.encode(SAMPLE).0), clean);
    let tabs = format!("\u{feff}{}", SAMPLE.replace(',', "\t").replace("\t and", ", and"));
    assert_eq!(imported(&tabs.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), clean);
}

#[test]
fn an_export_imports_as_the_same_diary_and_formulas_stay_text() {
    let (old, new) = (Desk::salon(), Desk::salon());
    old.write("diary.csv", SAMPLE);
    old.ok(&["import", "diary.csv"]);
    for (time, name) in [("09:00", "=SUM(A1)"), ("11:00", "'=quoted"), ("13:00", "'Ohana \"Jo\", Jr")] {
        old.ok(&[
            "book",
            "haircut",
            "2027-01-13",
            time,
            "--staff",
            "ana",
            "--name",
            name,
            "--notes",
            "@home\nline two",
        ]);
    }
    old.ok(&["book", "colour", "2027-01-16", "09:00", "--and", "manicure", "--name", "Lia", "--count", "2"]);
    new.write("business.toml", new.read("business.toml").replace("minutes = 60", "minutes = 75"));
    new.write(
        "business.toml",
        new.read("business.toml")
            .replace("cleanup_minutes = 10", "cleanup_minutes = 70")
            .replace(r#"["haircut", "colour"]"#, r#"["colour"]"#),
    );
    new.ok(&["apply", "business.toml"]);
    old.ok(&["export", "out.csv"]);
    let sheet = old.read("out.csv");
    assert!(
        sheet.contains(",'=SUM(A1),") && sheet.contains(",'+5511955550100,") && sheet.contains("\"'@home"),
        "{sheet}"
    );
    assert!(sheet.contains("colour + manicure,ana + bia,Lia") && sheet.contains(",120 + 45,SR-"), "{sheet}");
    new.write("out.csv", sheet);
    new.ok(&["import", "out.csv"]);
    assert_eq!(diary(&new), diary(&old));
    assert_eq!(old.json(&["import", "out.csv"])["present"], 10);
}

#[test]
fn importing_again_or_after_an_interruption_adds_nothing_twice() {
    let desk = Desk::salon();
    let row =
        |n: usize| format!("2026-{:02}-{:02},10:00,haircut,ana,Guest {n},11 95555-{n:04}\n", n / 28 + 1, n % 28 + 1);
    desk.write("part.csv", format!("{HEADER}\n{}", (0..25).map(row).collect::<String>()));
    desk.write("all.csv", format!("{HEADER}\n{}", (0..60).map(row).collect::<String>()));
    assert_eq!(desk.json(&["import", "all.csv", "--dry-run"])["new"], 60);
    let added = ["part.csv", "all.csv", "all.csv"].map(|file| desk.json(&["import", file])["added"].take());
    assert_eq!(added, [25, 35, 0]);
    assert_eq!(diary(&desk).len(), 60);
    desk.ok(&["verify"]);
}

#[test]
fn bad_rows_are_reported_by_line_and_by_default_nothing_is_imported() {
    let desk = Desk::salon();
    let rows = [
        "2026-03-03,10:00,haircut,ana,\"Carla\nDias\",",
        "",
        "2026-03-03,10:30,haircut,ana,Rui,",
        "2027-03-04,10:00,perm,ana,Rui,",
        "2026-03-05,10:00,haircut,ana,Rui,5.51196E+12",
        "04/03/2026,10:00,haircut,ana,Rui,",
        "2026-03-06,10:00,haircut,ana,Melo, Rui,11 95555-0100",
        "2026-03-03,10:30,Haircut,Ana Lima,Rui,",
    ];
    desk.write("diary.csv", format!("{HEADER}\n{}", rows.join("\n")));
    let said = desk.refused(&["import", "diary.csv"]);
    let said: Vec<&str> = said.lines().skip(2).collect();
    let reasons = [
        "Ana Lima is busy with an earlier row from 10:00 to 11:10",
        "\"perm\"",
        "5.51196E+12",
        "--dates day-first",
        "more cells",
        "repeats line 5",
    ];
    for ((said, reason), line) in said.iter().zip(reasons).zip(5..) {
        assert!(said.starts_with(&format!("Line {line}: ")) && said.contains(reason), "{said}");
    }
    assert_eq!((said.len(), diary(&desk).len()), (7, 0));
    desk.refused(&["import", "diary.csv", "--skip-bad-rows", "--dates", "month-first"]);
    assert_eq!(diary(&desk).iter().map(|booking| &booking["date"]).collect::<Vec<_>>(), ["2026-03-03", "2026-04-03"]);
}

#[test]
fn a_file_that_cannot_be_read_whole_says_why() {
    let desk = Desk::salon();
    let files: [(Vec<u8>, &str); 7] = [
        (vec![], "empty"),
        (b"date,time,staff\n".into(), "service, customer_name. Name each, as in --column service="),
        (format!("{HEADER},Appointment date\n").into(), "both \"date\" and \"Appointment date\""),
        (b"Created date,Date Scheduled,Booked on,Service,Client\n".into(), "known for: date."),
        (SAMPLE.replace("Rang to", "\"Rang to").into(), "on line 5, a quotation mark"),
        (format!("{HEADER}\n{}", "x\n".repeat(200_001)).into(), "200000 rows"),
        (vec![b' '; (32 << 20) + 1], "32 MiB"),
    ];
    for (content, cause) in files {
        desk.write("diary.csv", content);
        let said = desk.refused(&["import", "diary.csv"]);
        assert!(said.contains(cause), "{said}");
    }
}
