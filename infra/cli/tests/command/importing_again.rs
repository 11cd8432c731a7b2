//! Importing a file again after the rows of a visit have changed.

use slotkeeper_import::wire::row::MAX_ROWS;

use crate::Desk;
use crate::exports::load;

const COLOUR: &str = "2027-01-13,09:00,120,Coloração,Ana,";
const MANICURE: &str = "2027-01-13,11:00,45,Manicure,Bia,";
const HAIRCUT: &str = "2027-01-13,15:00,60,Haircut,Ana,";

/// Carla's rows, all with the id 77. Each is a date, a time, a length, a service, a person and a status.
fn file(rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("77,Carla Dias,11955550100,{row}\n")).collect();
    format!("id,client,phone,date,time,minutes,service,staff,status\n{rows}")
}

fn salon_with(rows: &[&str]) -> Desk {
    let desk = Desk::salon();
    load(&desk, &file(rows), &[]);
    desk
}

/// The id of the earliest booking.
fn first_id(desk: &Desk) -> String {
    desk.diary(&["date", "start", "id"])[0].rsplit('|').next().expect("an id").into()
}

/// Imports `rows`, skipping bad ones. Only `line` must be refused, with the earliest booking's id, and nothing be added.
#[track_caller]
fn refused_line(desk: &Desk, rows: &[&str], line: u64) -> String {
    let before = desk.diary(&["id"]);
    desk.write("diary.csv", file(rows));
    let ran = desk.run(&["import", "diary.csv", "--skip-bad-rows", "--json"]);
    let reply: serde_json::Value = serde_json::from_str(&ran.out).expect("JSON");
    assert_eq!((ran.status, reply["bad_rows"].as_array().map(Vec::len)), (Some(1), Some(1)), "{ran:?}");
    let message = reply["bad_rows"][0]["message"].as_str().expect("a message");
    assert!(reply["bad_rows"][0]["line"] == line && message.contains(&first_id(desk)), "{ran:?}");
    assert_eq!(desk.diary(&["id"]), before);
    message.into()
}

#[test]
fn a_service_that_is_added_to_an_imported_booking_is_reported() {
    let said = refused_line(&salon_with(&[COLOUR, HAIRCUT]), &[COLOUR, MANICURE, HAIRCUT], 2);
    assert!(said.contains("\"Manicure\" at 11:00"), "{said}");
}

#[test]
fn an_added_service_is_reported_though_staff_have_changed_the_booking() {
    let desk = salon_with(&[COLOUR]);
    desk.ok(&["edit", &first_id(&desk), "--notes", "Darker this time"]);
    refused_line(&desk, &[COLOUR, MANICURE], 2);
}

#[test]
fn a_past_service_is_not_doubled_when_another_is_put_before_it() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(|it| it.replace("-13", "-06") + "completed");
    let said = refused_line(&salon_with(&[&manicure, &haircut]), &[&colour, &manicure, &haircut], 2);
    assert!(said.contains("\"Coloração\" at 09:00"), "{said}");
}

#[test]
fn the_row_that_has_left_a_visit_is_the_one_refused() {
    // With the haircut, the id is shared from the start, and so does not lead to the visit.
    for others in [&[][..], &[HAIRCUT]] {
        let desk = salon_with(&[&[COLOUR, MANICURE], others].concat());
        for changed in [
            "2027-01-13,13:00,45,Manicure,Bia,",
            "2027-01-13,11:30,45,Manicure,Bia,",
            "2027-01-20,11:00,45,Manicure,Bia,",
            "2027-01-13,11:00,45,Manicure,Bia,cancelled",
        ] {
            refused_line(&desk, &[&[COLOUR, changed], others].concat(), 3);
        }
        refused_line(&desk, &[&["2027-01-14,09:00,120,Coloração,Ana,", MANICURE], others].concat(), 2);
    }
}

#[test]
fn a_row_that_has_left_a_visit_is_refused_after_the_visit_has_moved_here() {
    let desk = salon_with(&[COLOUR, MANICURE]);
    desk.ok(&["move", &first_id(&desk), "2027-01-15", "14:00"]);
    refused_line(&desk, &[COLOUR, "2027-01-13,15:00,45,Manicure,Bia,"], 3);
}

#[test]
fn a_second_manicure_is_added_while_the_visit_keeps_its_own() {
    let desk = salon_with(&[COLOUR, MANICURE]);
    load(&desk, &file(&[COLOUR, MANICURE, "2027-01-13,15:00,45,Manicure,Bia,"]), &[]);
    assert_eq!(desk.diary(&["start", "service"]), ["09:00|Coloração + Manicure", "15:00|Manicure"]);
}

#[test]
fn a_visit_that_has_moved_and_come_apart_is_reported_as_moved() {
    let desk = salon_with(&[COLOUR, MANICURE]);
    let id = first_id(&desk);
    let said = load(&desk, &file(&["2027-01-20,09:00,120,Coloração,Ana,", "2027-01-20,15:00,45,Manicure,Bia,"]), &[]);
    assert!(said.contains(&format!("line 2 ({id}, on")), "{said}");
}

#[test]
fn the_rows_of_an_erased_visit_do_not_bring_it_back_one_by_one() {
    let desk = salon_with(&[COLOUR, MANICURE]);
    desk.ok(&["cancel", &first_id(&desk)]);
    desk.ok(&["erase", "--phone", "11955550100"]);
    desk.write("diary.csv", file(&[COLOUR, &format!("{MANICURE}cancelled")]));
    assert_eq!(desk.json(&["import", "diary.csv"])["erased_lines"], serde_json::json!([2, 3]));
}

/// Makes `row` a completed one, a week earlier.
fn past(row: &str) -> String {
    row.replace("-13", "-06") + "completed"
}

/// `rows`, and then more of other customers' rows on 7 January than the staff function takes in one call. Rows before that
/// date and rows after it are therefore checked in different calls.
fn long_file(rows: &[&str]) -> String {
    let others = (0..MAX_ROWS).map(|n| format!(",Guest {n},,2027-01-07,09:00,60,Haircut,Ana,cancelled\n"));
    file(rows) + &others.collect::<String>()
}

/// The lines that a dry run of `text` refuses because they have left the earliest booking.
fn lines_that_have_left(desk: &Desk, text: &str) -> Vec<u64> {
    desk.write("diary.csv", text);
    let ran = desk.run(&["import", "diary.csv", "--dry-run", "--json"]);
    let reply: serde_json::Value = serde_json::from_str(&ran.out).expect("JSON");
    let visit = format!("of the visit {}", first_id(desk));
    let bad_rows = reply["bad_rows"].as_array().into_iter().flatten();
    let left = bad_rows.filter(|row| row["message"].as_str().is_some_and(|it| it.contains(&visit)));
    left.filter_map(|row| row["line"].as_u64()).collect()
}

#[test]
fn a_service_that_has_left_a_past_visit_for_another_date_is_refused_in_a_long_file() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(past);
    let desk = salon_with(&[&colour, &manicure, &haircut]);
    for moved in [
        "2027-01-08,11:00,45,Manicure,Bia,completed",
        "2027-01-08,11:00,45,Manicure,Bia,cancelled",
        "2027-01-20,11:00,45,Manicure,Bia,",
    ] {
        assert_eq!(lines_that_have_left(&desk, &long_file(&[&colour, moved, &haircut])), [3], "{moved}");
    }
}

#[test]
fn a_service_that_has_left_a_visit_is_refused_though_staff_have_corrected_the_number() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(past);
    let desk = Desk::salon();
    load(&desk, &file(&[&colour, &manicure, &haircut]).replace("11955550100", ""), &[]);
    desk.ok(&["edit", &first_id(&desk), "--phone", "11955550100"]);
    let changed = long_file(&[&colour, "2027-01-08,11:00,45,Manicure,Bia,completed", &haircut]);
    assert_eq!(lines_that_have_left(&desk, &changed.replace("11955550100", "")), [3]);
}

#[test]
fn a_service_that_has_left_a_visit_is_refused_however_many_like_visits_are_nearer() {
    let visits: Vec<String> = (10..20)
        .flat_map(|day| [COLOUR, MANICURE].map(|row| past(row).replace("2027-01-06", &format!("2026-12-{day}"))))
        .collect();
    let mut rows: Vec<&str> = visits.iter().map(String::as_str).collect();
    let desk = salon_with(&rows);
    rows[1] = "2026-12-22,11:00,45,Manicure,Bia,completed";
    assert_eq!(lines_that_have_left(&desk, &file(&rows)), [3]);
}

#[test]
fn a_service_that_has_left_a_visit_is_refused_though_the_rest_has_another_status() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(|row| row.replace("-13", "-06"));
    let desk = salon_with(&[&colour, &manicure, &haircut]);
    let changed = file(&[&past(COLOUR), "2027-01-08,11:00,45,Manicure,Bia,completed", &haircut]);
    assert_eq!(lines_that_have_left(&desk, &changed), [3]);
}

#[test]
fn a_new_row_is_not_taken_for_a_service_of_a_visit_that_has_only_changed_its_status() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(|row| row.replace("-13", "-06"));
    let desk = salon_with(&[&colour, &manicure, &haircut]);
    desk.write("diary.csv", file(&[&past(COLOUR), &past(MANICURE), &haircut, "2027-01-20,11:00,45,Manicure,Bia,"]));
    assert!(
        desk.refused(&["import", "diary.csv", "--skip-bad-rows"])
            .contains("Added: 1. Already in the diary: 1. Bad rows: 1.")
    );
}

#[test]
fn no_service_is_doubled_after_a_visit_has_been_moved_here_into_the_past() {
    let desk = salon_with(&[COLOUR, MANICURE, HAIRCUT]);
    desk.ok(&["move", &first_id(&desk), "2027-01-05", "09:00"]);
    refused_line(&desk, &[COLOUR, "2027-01-20,11:00,45,Manicure,Bia,", HAIRCUT], 3);
}

#[test]
fn a_namesakes_new_row_is_not_taken_for_a_service_that_has_left_a_visit() {
    let [colour, manicure, haircut] = [COLOUR, MANICURE, HAIRCUT].map(past);
    let desk = salon_with(&[&colour, &manicure, &haircut]);
    let namesake = "78,Carla Dias,11955550199,2027-01-08,11:00,45,Manicure,Bia,completed\n";
    load(&desk, &(file(&[&colour, &haircut]) + namesake), &[]);
    assert_eq!(desk.diary(&["id"]).len(), 3);
}
