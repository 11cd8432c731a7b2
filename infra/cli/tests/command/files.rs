//! The data folder and exports: who can read them, what they keep, and what they cannot be made to say.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Desk;

const PHONE: &str = "+5511955550100";

fn book(desk: &Desk, name: &str, notes: &str) -> String {
    let booked =
        desk.json(&["book", "haircut", "2027-01-13", "10:00", "--name", name, "--phone", PHONE, "--notes", notes]);
    booked["booking"]["id"].as_str().unwrap_or_default().into()
}

#[test]
fn erasing_beside_a_running_server_leaves_nothing_in_any_file() {
    let desk = Desk::salon();
    let mut server = desk.command(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut says = BufReader::new(server.stdout.take().unwrap());
    says.read_line(&mut String::new()).unwrap();
    let traces = || {
        let files = ["slotkeeper.db", "slotkeeper.db-wal"].map(|name| desk.read(&format!("data/{name}"))).concat();
        ["Zebedina", PHONE, "a private matter"].map(|it| files.contains(it))
    };
    book(&desk, "Zebedina Quux", "a private matter");
    let before = traces();
    let erased = desk.run(&["erase", "--phone", PHONE]);
    let after = traces();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!((before, erased.status, after), ([true; 3], Some(0), [false; 3]));
}

#[cfg(unix)]
#[test]
fn the_database_checkpoints_and_exports_are_their_owners_alone() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::salon();
    let path = |name: &str| desk.0.path().join(name);
    std::fs::set_permissions(path("data/slotkeeper.db"), PermissionsExt::from_mode(0o644)).unwrap();
    desk.ok(&["checkpoint"]);
    desk.ok(&["export", "out.csv"]);
    for name in ["data/slotkeeper.db", "data/checkpoints", "data/checkpoints/aurora.json", "out.csv"] {
        assert_eq!(path(name).metadata().unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn an_export_that_cannot_be_finished_leaves_no_file() {
    let desk = Desk::salon();
    let rows = (1..=28).flat_map(|day| {
        (10..18).map(move |hour| format!("2026-02-{day:02},{hour}:00,haircut,ana,N,,completed,{}\n", "n".repeat(9000)))
    });
    desk.write("in.csv", format!("date,time,service,staff,name,phone,status,notes\n{}", rows.collect::<String>()));
    desk.ok(&["import", "in.csv"]);
    // No file may grow past a thousand blocks, which is enough for the log of the export but not for the export.
    let script =
        format!("trap '' XFSZ; ulimit -f 1000; exec {} --data data export out.csv", env!("CARGO_BIN_EXE_slotkeeper"));
    let output = std::process::Command::new("sh").args(["-c", &script]).current_dir(desk.0.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot create out.csv"), "{output:?}");
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 3, "only the business file, the sheet and the data");
}

#[test]
fn no_separator_finds_a_formula_or_a_control_character_in_an_export() {
    let (desk, other) = (Desk::salon(), Desk::salon());
    let (name, notes) = ("Ana;=1+1;|@x", "ill\n=2+2;\"+3; '-4");
    book(&desk, name, &format!("{notes}\t\u{1b}[31m"));
    let text = desk.ok(&["export"]);
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
    for separator in *b",;\t|" {
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.as_bytes());
        let rows: Vec<_> = reader.records().flatten().collect();
        assert!(rows.iter().any(|row| row.as_slice().contains("1+1")), "{rows:?}");
        for row in rows {
            assert!(row.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{row:?}");
        }
    }
    other.write("in.csv", text);
    other.ok(&["import", "in.csv"]);
    let booking = other.json(&["bookings"])["bookings"][0].take();
    assert!(booking["customer"] == name && booking["notes"].as_str().unwrap().starts_with(notes), "{booking}");
}

#[test]
fn a_cell_past_the_limit_is_refused_by_its_line() {
    let desk = Desk::salon();
    let sheet = |cell: String| format!("date,time,service,staff,name,phone\n2027-01-13,10:00,{cell},ana,N,\n");
    desk.write("in.csv", sheet("x".repeat(1 << 20)));
    assert!(desk.refused(&["import", "in.csv"]).contains("line 2 has a cell over the limit of 150000 bytes"));
    desk.write("in.csv", sheet("x+".repeat(1000)));
    assert!(desk.refused(&["import", "in.csv"]).contains("Line 2: The service is longer than 1000 characters"));
}

#[test]
fn an_edited_index_hides_nothing_and_blames_no_one() {
    let desk = Desk::salon();
    let id = book(&desk, "Carla", "");
    desk.ok(&["--by", "Ana", "cancel", &id]);
    let database = rusqlite::Connection::open(desk.0.path().join("data/slotkeeper.db")).unwrap();
    for (index, listing) in [("by_subject", &["audit", "--booking", &id][..]), ("by_time", &["audit"])] {
        for edit in [
            "DELETE FROM INDEX WHERE item_json LIKE '%staff:Ana%'",
            "UPDATE INDEX SET item_json = replace(item_json, 'staff:Ana', 'staff:Bia')",
        ] {
            database.execute(&edit.replace("INDEX", &format!("\"audit::gsi::{index}\"")), []).unwrap();
            let ran = desk.run(listing);
            assert!(
                ran.out.contains("staff:Ana") && !ran.out.contains("staff:Bia") && ran.err.contains("edited"),
                "{ran:?}"
            );
        }
    }
    assert_eq!(desk.run(&["verify"]).err, "");
}

#[test]
fn first_applies_at_once_all_succeed() {
    for _ in 0..3 {
        let desk = Desk::empty();
        desk.ok(&["init"]);
        std::thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| desk.ok(&["apply", "business.toml"]));
            }
        });
        desk.ok(&["verify"]);
    }
}
