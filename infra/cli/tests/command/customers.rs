//! How the command prints customers.

use serde_json::json;

use crate::Desk;

const PHONE: &str = "+5511955550100";

/// Rachel, who has a note, and Rachael on the same number. It gives their ids, and that of Rachael's booking.
fn near_names() -> (Desk, [String; 3]) {
    let desk = Desk::salon();
    desk.ok(&["book", "haircut", "2027-01-13", "10:00", "--staff", "ana", "--name", "Rachel Adams", "--phone", PHONE]);
    let rachel = desk.id_of("rachel");
    desk.invoke(json!({"action": "set_customer", "customer_id": rachel, "note": "Latex\u{1b}[2J", "email": "r@example.com", "texts": false}));
    let booked = desk.json(&[
        "book",
        "haircut",
        "2027-01-13",
        "10:00",
        "--staff",
        "bia",
        "--name",
        "Rachael Adams",
        "--phone",
        PHONE,
    ]);
    let ids = [rachel, desk.id_of("rachael"), booked["booking"]["id"].as_str().expect("an id").into()];
    (desk, ids)
}

#[track_caller]
fn has_line(said: &str, parts: &[&str]) {
    assert!(said.lines().any(|line| parts.iter().all(|part| line.contains(part))), "{parts:?} in\n{said}");
    assert!(!said.contains('\u{1b}'), "{said}");
}

#[test]
fn the_list_has_each_customers_id() {
    let (desk, [rachel, rachael, _]) = near_names();
    let said = desk.ok(&["customers"]);
    has_line(&said, &[&rachel, "Rachel Adams", "r@example.com", "Latex"]);
    has_line(&said, &[&rachael, "Rachael Adams"]);
}

#[test]
fn one_customer_is_shown_with_her_record_and_who_shares_her_number() {
    let (desk, [rachel, rachael, _]) = near_names();
    let said = desk.ok(&["customer", "--customer", &rachel]);
    assert!(
        said.starts_with(&format!("Id: {rachel}\nName: Rachel Adams\nPhone: {PHONE}\nEmail: r@example.com\n")),
        "{said}"
    );
    has_line(&said, &["Gets no texts."]);
    has_line(&said, &[&rachael, "Rachael Adams"]);
}

#[test]
fn a_booking_shows_its_customers_note() {
    let (desk, [rachel, ..]) = near_names();
    let said = desk.ok(&["book", "haircut", "2027-01-15", "10:00", "--name", "Rachel Adams", "--phone", PHONE]);
    has_line(&said, &["Customer: ", &rachel]);
    has_line(&said, &["Customer's note: Latex"]);
}

#[test]
fn a_booking_shows_the_note_of_a_possible_duplicate() {
    let (desk, [rachel, _, booking]) = near_names();
    has_line(&desk.ok(&["booking", &booking]), &[&rachel, "Rachel Adams", "Latex"]);
}

#[test]
fn pending_lists_a_possible_duplicate_until_it_is_dismissed() {
    let (desk, [rachel, rachael, _]) = near_names();
    let id = desk.json(&["pending"])["possible_duplicates"][0]["id"].take();
    let id = id.as_str().unwrap();
    has_line(&desk.ok(&["pending"]), &[id, &rachel, &rachael, "Latex"]);
    has_line(&desk.ok(&["dismiss", id]), &["two people"]);
    assert!(!desk.ok(&["pending"]).contains(&rachel));
}

#[test]
fn a_merge_says_whether_it_was_made_and_which_bookings_overlap() {
    let (desk, [rachel, rachael, booking]) = near_names();
    has_line(&desk.ok(&["merge-customers", &rachel, &rachael, "--dry-run"]), &["Nothing is changed yet"]);
    let said = desk.ok(&["merge-customers", &rachel, &rachael]);
    has_line(&said, &["Merged."]);
    has_line(&said, &[&rachel, "Rachel Adams", "Rachael Adams"]);
    has_line(&said, &["2027-01-13", &format!("10:00 {booking}")]);
}

#[test]
fn a_dry_run_of_erasure_names_who_would_go() {
    let (desk, [rachel, ..]) = near_names();
    let said = desk.ok(&["erase", "--customer", &rachel, "--dry-run"]);
    has_line(&said, &["Nothing is erased yet. This would erase: Rachel Adams."]);
    has_line(&said, &["Bookings: 1. Of those, upcoming and to be cancelled: 1."]);
    assert_eq!(desk.names().len(), 2);
}

#[test]
fn an_erasure_counts_a_customer_with_no_bookings_and_says_what_a_shared_number_keeps() {
    let desk = Desk::salon();
    desk.ok(&["set-customer", PHONE, "--name", "Nina Dias"]);
    let said = desk.ok(&["erase", "--phone", PHONE]);
    has_line(&said, &["Customers erased: 1. Bookings erased: 0."]);
    has_line(&said, &["keeps its shared note"]);
    has_line(&desk.ok(&["erase", "--phone", PHONE]), &["Customers erased: 0."]);
}
