//! Phone numbers that an import could pass over or misread.

use crate::Desk;
use crate::exports::load;

fn file(heading: &str, cell: &str) -> String {
    format!("date,time,service,staff,customer_name,{heading}\n2027-01-13,10:00,Haircut,Ana,Carla Dias,{cell}\n")
}

#[test]
fn phone_numbers_are_asked_about_though_their_heading_has_a_word_for_an_id() {
    let desk = Desk::salon();
    for (heading, cell) in [
        ("Contact (with area code)", "(11) 95555-0100"),
        ("Number incl. country code", "5511955550100"),
        ("Account holder tel", "11955550100"),
        ("Account contact", "11 95555-0100"),
        ("Caller ID", "+5511955550100"),
    ] {
        desk.write("diary.csv", file(heading, cell));
        assert!(desk.refused(&["import", "diary.csv"]).contains(&format!("customer_phone={heading:?}")), "{heading}");
    }
}

#[test]
fn ids_and_fax_numbers_are_not_asked_about() {
    let desk = Desk::salon();
    for (heading, cell) in [("Contact ID", "11955550100"), ("CPF", "119.555.501-00"), ("Fax", "(11) 3555-0100")] {
        desk.write("diary.csv", file(heading, cell));
        desk.ok(&["import", "diary.csv", "--dry-run"]);
    }
}

fn in_the_us() -> Desk {
    let desk = Desk::empty();
    desk.ok(&["init"]);
    desk.write("business.toml", desk.read("business.toml").replace("\"BR\"", "\"US\""));
    desk.ok(&["apply", "business.toml"]);
    desk
}

#[test]
fn a_mistyped_number_is_imported_with_a_warning() {
    let desk = in_the_us();
    let rows = file("phone", "(202) 555-01434") + "2027-01-14,10:00,Haircut,Ana,Rui Melo,(202) 555-0143\n";
    let said = load(&desk, &rows, &[]);
    assert!(said.contains("They are read as: +20255501434 (line 2). (doubtful_phone)"), "{said}");
    assert_eq!(desk.diary(&["phone"]), ["+12025550143", "+20255501434"]);
}

#[test]
fn a_client_list_full_of_mistyped_numbers_gets_one_short_warning() {
    let desk = in_the_us();
    let clients: String = (10..40).map(|n| format!("Guest {n},(202) 555-014{n}\n")).collect();
    desk.write("clients.csv", format!("name,phone\n{clients}"));
    let reply = desk.json(&["import", "--clients", "clients.csv"]);
    let said = reply["warnings"][0]["message"].as_str().unwrap();
    assert!(said.contains("+20255501410 (line 2), ") && said.ends_with("(line 11) and 20 more."), "{said}");
    assert_eq!(reply["clients"]["added"], 30);
    assert_eq!(reply["clients"]["doubtful_phones"]["+20255501439"][0], 31);
}
