//! The clinic sample's two places and a standing appointment, from the command line.

use super::Desk;

fn clinic() -> Desk {
    let desk = Desk::empty();
    desk.ok(&["init", "--sample", "clinic"]);
    desk.ok(&["apply", "business.toml"]);
    desk
}

fn places(desk: &Desk) -> Vec<String> {
    let listed = desk.json(&["bookings", "--from", "2026-01-01", "--to", "2027-12-31"]);
    listed["bookings"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["place"].as_str().unwrap_or("none").into())
        .collect()
}

#[test]
fn a_standing_appointment_is_moved_listed_and_extended() {
    let desk = clinic();
    assert!(desk.ok(&["find-slots", "follow-up", "--date", "2027-01-12", "--place", "henley"]).contains("Henley"));
    let book = ["book", "shockwave", "2027-01-12", "09:00", "--staff", "tom", "--name", "Ann Reed", "--count", "2"];
    let made = desk.json(&book);
    let (id, series) = (made["booking"]["id"].as_str().unwrap(), made["series_id"].as_str().unwrap());
    desk.ok(&["block", "tom", "2027-01-19", "11:00", "12:00"]);
    let moved = desk.ok(&["move", id, "2027-01-12", "11:00", "--rest-of-series"]);
    assert!(["Reading", "Moved to", "Stays on"].iter().all(|it| moved.contains(it)), "{moved}");
    assert!(desk.ok(&["pending"]).contains(series));
    assert!(desk.ok(&["extend", id, "2"]).contains("2027-02-02"));
    let shown = desk.ok(&["booking", id]);
    assert!(
        shown.contains("It is in a series, every week. Dates: 4, with 4 to come. The last is on 2027-02-02."),
        "{shown}"
    );
    assert!(!desk.ok(&["pending"]).contains(series));
}

#[test]
fn import_reads_a_location_column_and_export_writes_one_that_it_reads() {
    let desk = clinic();
    let rows = [
        "Date,Time,Service,Staff,Client,Location",
        "2026-06-02,15:00,Follow-up,Tom Okafor,Ann Reed,Old Surgery",
        "2027-01-12,10:00,Follow-up,Tom Okafor,Ann Reed,",
        "2027-01-12,15:00,Follow-up,Tom Okafor,Bob Hale,Riverside Henley",
    ];
    desk.write("diary.csv", rows.join("\n"));
    desk.ok(&["import", "diary.csv"]);
    assert_eq!(places(&desk), ["Old Surgery", "Reading", "Henley"]);

    let again = clinic();
    again.write("export.csv", desk.ok(&["export"]));
    again.ok(&["import", "export.csv"]);
    assert_eq!(places(&again), places(&desk));
}
