//! Exporting customers, and importing them again.

use serde_json::{Value, json};

use crate::Desk;

const CARLA: &str = "+5511955550100";
const NEW: &str = "+5511955550109";

/// A business in which each field of a record is used.
fn full_of_customers() -> Desk {
    let desk = Desk::salon();
    let clients = json!([
        {
            "customer_name": "Carla Dias", "customer_phone": CARLA, "note": "=1+1; -2\nSecond line, \"quoted\"", "shared_note": "Family account",
            "email": "carla@example.com", "language": "pt", "no_texts": true, "other_names": ["Dias, Cacá", "@carla"],
            "other_phones": ["+5511955550101", "+5511955550102"], "spare_phones": ["+5511955550103"],
        },
        {"customer_name": "Nina Dias", "customer_phone": CARLA},
        {"customer_name": "Helen Park", "note": "n/a", "spare_phones": ["+5511955550104"]},
        {"customer_name": "Total"},
        {"customer_name": "Mr Lee", "customer_phone": "+5511955550105", "barred": true},
        {"customer_name": "Mrs Lee", "customer_phone": "+5511955550105"},
        {"customer_name": "=cmd()", "customer_phone": "+5511955550106", "verified": false},
        {"customer_phone": "+5511955550107", "barred": true, "shared_note": "Prank calls"},
    ]);
    let mut left = clients.as_array().expect("a list").as_slice();
    while !left.is_empty() {
        let reply = desk.invoke(json!({"action": "import_clients", "clients": left}));
        let results = reply["results"].as_array().expect("results");
        assert!(results.iter().all(|it| it["outcome"] == "added"), "{reply}");
        left = &left[results.len()..];
    }
    desk
}

/// Another business, into which both exports of `old` have been imported.
fn moved(old: &Desk) -> Desk {
    let new = Desk::salon();
    new.write("clients.csv", old.ok(&["export", "--clients"]));
    new.write("diary.csv", old.ok(&["export"]));
    new.ok(&["import", "diary.csv", "--clients", "clients.csv"]);
    new.ok(&["verify"]);
    new
}

#[test]
fn exported_customers_come_back_with_every_field_in_an_empty_business() {
    let old = full_of_customers();
    let customers = old.json(&["customers"]);
    assert_eq!(customers["total"], 8);
    assert_eq!(moved(&old).json(&["customers"]), customers);
}

#[test]
fn exported_customers_change_nothing_in_their_own_business() {
    let desk = full_of_customers();
    desk.ok(&["book", "haircut", "2027-01-13", "10:00", "--name", "Lia Prado", "--phone", NEW]);
    assert_eq!(desk.ok(&["export", "--clients", "out.csv"]), "Customers written to out.csv: 9.\n");
    let changes = || desk.ok(&["audit", "--raw"]).matches(r#""chain":"changes""#).count();
    let before = changes();
    let reply = desk.json(&["import", "--clients", "out.csv"]);
    assert_eq!(json!([reply["clients"], reply["warnings"]]), json!([{"new": 0, "present": 9, "added": 0}, []]));
    assert!(before > 0 && changes() == before);
}

#[test]
fn no_exported_cell_is_a_formula() {
    let text = full_of_customers().ok(&["export", "--clients"]);
    assert!(text.contains("'=cmd()") && text.contains("'=1+1;' -2") && text.contains("\n'@carla"), "{text}");
    for record in csv::Reader::from_reader(text.as_bytes()).records() {
        assert!(record.unwrap().iter().flat_map(str::lines).all(|it| !it.starts_with(['=', '+', '-', '@'])), "{text}");
    }
}

#[test]
fn an_export_has_every_page_of_customers() {
    let desk = Desk::salon();
    let guests: String = (0..230).map(|n| format!("Guest {n},11 95555-1{n:03}\n")).collect();
    desk.write("clients.csv", format!("name,phone\n{guests}"));
    desk.ok(&["import", "--clients", "clients.csv"]);
    let text = desk.ok(&["export", "--clients"]);
    assert!((0..230).all(|n| text.matches(&format!("\nGuest {n},")).count() == 1), "{text}");
}

#[test]
fn an_export_of_customers_never_replaces_a_file() {
    let desk = full_of_customers();
    desk.write("kept", "mine");
    for words in [&["export", "--clients", "kept"][..], &["export", "--customer", &desk.id_of("helen"), "kept"]] {
        assert!(desk.refused(words).contains("cannot create kept"));
    }
    assert_eq!(desk.read("kept"), "mine");
}

#[test]
fn one_customer_is_written_as_json_with_all_her_bookings_and_no_one_elses() {
    let desk = Desk::salon();
    let visits: String = (0..260)
        .map(|n| format!("{}-06-{:02},10:00,haircut,ana,Carla Dias,{CARLA},completed\n", 2010 + n / 20, 1 + n % 20))
        .collect();
    let nina = format!("2026-12-01,10:00,haircut,ana,Nina Dias,{CARLA},completed\n");
    desk.write("diary.csv", format!("date,time,service,staff,name,phone,status\n{visits}{nina}"));
    desk.ok(&["import", "diary.csv"]);
    let id = desk.id_of("carla");
    let printed = desk.ok(&["export", "--customer", &id]);
    desk.ok(&["export", "--customer", &id, "carla.json"]);
    assert_eq!(desk.read("carla.json"), printed);
    let held: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        json!([held["customer"]["name"], held["bookings"].as_array().unwrap().len()]),
        json!(["Carla Dias", 260])
    );
    assert!(!printed.contains("Nina") && !printed.contains("cursor"), "{printed}");
}

#[test]
fn a_customer_with_a_new_name_and_number_comes_back_as_one_person() {
    let old = Desk::salon();
    old.write(
        "diary.csv",
        format!(
            "date,time,service,staff,name,phone,status\n2026-12-01,10:00,haircut,ana,Carla Dias,{CARLA},completed\n"
        ),
    );
    old.ok(&["import", "diary.csv"]);
    let id = old.id_of("carla");
    old.invoke(
        json!({"action": "set_customer", "customer_id": id, "customer_name": "Carla Reis", "customer_phone": NEW}),
    );
    let carla = moved(&old).customer("carla");
    assert_eq!(json!([carla["name"], carla["phone"], carla["visits"]]), json!(["Carla Reis", NEW, 1]));

    old.ok(&["export", "out.csv"]);
    assert_eq!(old.json(&["import", "out.csv"])["present"], 1);
}

#[test]
fn an_old_export_does_not_bring_back_a_customer_who_was_erased() {
    let desk = full_of_customers();
    desk.ok(&["export", "--clients", "out.csv"]);
    desk.ok(&["erase", "--customer", &desk.id_of("helen")]);
    let reply = desk.json(&["import", "--clients", "out.csv"]);
    assert_eq!(json!([reply["clients"]["added"], reply["warnings"][0]["code"]]), json!([0, "erased_client"]));
}

#[test]
fn an_old_export_does_not_make_a_second_record_for_a_customer_with_a_new_number() {
    let desk = full_of_customers();
    desk.ok(&["export", "--clients", "out.csv"]);
    let id = desk.id_of("nina");
    desk.invoke(json!({"action": "set_customer", "customer_id": id, "customer_phone": NEW}));
    let said = desk.refused(&["import", "--clients", "out.csv"]);
    assert!(said.contains(&format!("{id} now has another name or number")), "{said}");
}

#[test]
fn records_that_differ_only_in_having_a_title_come_back_as_two() {
    let desk = Desk::salon();
    let lines = format!("Lee,{CARLA},,CU-7QF3M2XA\nMr Lee,{CARLA},,CU-4TW9C6HD\n");
    desk.write("clients.csv", format!("customer_name,customer_phone,spare_phones,customer_id\n{lines}"));
    desk.ok(&["import", "--clients", "clients.csv"]);
    assert_eq!(desk.names(), ["Lee", "Mr Lee"]);
    assert_eq!(desk.json(&["import", "--clients", "clients.csv"])["clients"]["present"], 2);
}

#[test]
fn an_unverified_caller_comes_back_unverified() {
    let desk = Desk::salon();
    desk.write(
        "diary.csv",
        format!("date,time,service,name,phone,phone_verified\n2027-01-13,10:00,haircut,Obey Me,{CARLA},no\n"),
    );
    desk.ok(&["import", "diary.csv"]);
    assert_eq!(moved(&desk).customer("obey")["verified"], false);
}

fn selling_packs() -> Desk {
    let desk = Desk::salon();
    let pack =
        "[[packs]]\nid = 'cuts'\nname = 'Cuts: five'\nservices = ['haircut']\ncount = 5\nprice = 300\nvalid_days = 90";
    desk.write("business.toml", format!("{}\n{pack}", desk.read("business.toml")));
    desk.ok(&["apply", "business.toml"]);
    desk
}

#[test]
fn pack_balances_come_in_once_and_move_with_an_export() {
    let (old, new) = (selling_packs(), selling_packs());
    let list = "Name,Phone,Pack balances,Pays deposits\nLia Prado,11 95555-0100,cuts: 3,no\n\
        Rui Melo,11 95555-0101,\"Cuts: five: 2 left until 2027-02-28\nGone: 4 left until 2020-01-01\",\n";
    old.write("clients.csv", list);
    old.ok(&["import", "--clients", "clients.csv"]);
    old.ok(&["book", "haircut", "2027-01-13", "10:00", "--name", "Lia Prado", "--phone", "11 95555-0100"]);
    old.ok(&["import", "--clients", "clients.csv"]);
    new.write("clients.csv", old.ok(&["export", "--clients"]));
    new.ok(&["import", "--clients", "clients.csv"]);
    let (lia, rui) = (new.customer("lia"), new.customer("rui"));
    assert_eq!(json!([lia["deposit"], lia["packs"][0]["left"], lia["packs"][1]]), json!(["never", 2, null]));
    assert_eq!(json!([rui["packs"][0]["until"], rui["packs"][1]]), json!(["2027-02-28", null]));
    for (cell, said) in [("three cuts", "Write a pack's balance"), ("Yoga: 3", "Cuts: five"), ("cuts: 9999", "500")] {
        new.write("bad.csv", format!("Name,Phone,Pack balances\nNina Dias,11 95555-0102,{cell}\n"));
        let refused = new.refused(&["import", "--clients", "bad.csv"]);
        assert!(refused.contains(said), "{refused}");
    }
}
