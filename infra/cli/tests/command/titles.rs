//! An imported title, such as "Bridal trial for Zuleika", that names its customer.

use crate::Desk;
use crate::exports::load;

const PHONE: &str = "+5511955550100";

fn file(title: &str, name: &str) -> String {
    format!("id,date,time,service,staff,customer_name,customer_phone\n,2026-12-01,10:00,{title},ana,{name},{PHONE}\n")
}

fn bridal_trial() -> String {
    file("Bridal trial for Zuleika", "Zuleika Dias")
}

#[test]
fn the_title_is_kept_and_its_id_has_no_name_in_it() {
    let desk = Desk::salon();
    load(&desk, &bridal_trial(), &[]);
    assert_eq!(desk.diary(&["service", "service_id"]), ["Bridal trial for Zuleika|bridal-trial-for"]);
}

#[test]
fn erasure_leaves_her_name_in_neither_the_log_nor_an_export() {
    for title in ["Bridal trial for Zuleika", "Haircut - Zuleika", "Zuleika", "Manicure + Zuleika's trial"] {
        let desk = Desk::salon();
        load(&desk, &file(title, "Zuleika Dias"), &[]);
        desk.ok(&["erase", "--phone", PHONE]);
        let left = desk.ok(&["audit", "--raw"]) + &desk.ok(&["export"]);
        assert!(!left.to_lowercase().contains("zuleika"), "{title}: {left}");
        desk.ok(&["verify"]);
    }
}

#[test]
fn importing_again_after_erasure_adds_nothing() {
    for text in [bridal_trial(), bridal_trial().replace("\n,", "\n77,")] {
        let desk = Desk::salon();
        load(&desk, &text, &[]);
        desk.ok(&["erase", "--phone", PHONE]);
        assert!(load(&desk, &text, &[]).contains("(erased)"));
        assert_eq!(desk.diary(&["service"]), ["Bridal trial for"]);
    }
}

/// A business with a booking that has her name in its service's id, as an earlier import left it.
fn with_the_name_in_the_id(text: &str) -> Desk {
    let desk = Desk::salon();
    let own = desk.read("business.toml");
    let service = "\n[[services]]\nid = \"bridal-trial-for-zuleika\"\nname = \"Bridal trial for Zuleika\"\nminutes = 30\nprice = 0\n";
    desk.write("business.toml", own.clone() + service);
    desk.ok(&["apply", "business.toml"]);
    load(&desk, text, &[]);
    desk.write("business.toml", own);
    desk.ok(&["apply", "business.toml"]);
    desk
}

#[test]
fn a_booking_with_her_name_in_its_id_is_not_added_again_before_or_after_erasure() {
    for text in [bridal_trial(), bridal_trial().replace("\n,", "\n77,")] {
        let desk = with_the_name_in_the_id(&text);
        assert!(load(&desk, &text, &[]).contains("Already in the diary: 1."));
        assert_eq!(desk.diary(&["service_id"]), ["bridal-trial-for-zuleika"]);
        desk.ok(&["erase", "--phone", PHONE]);
        load(&desk, &text, &[]);
        assert_eq!(desk.diary(&["service_id"]), ["bridal-trial-for"]);
    }
}

#[test]
fn an_export_with_her_name_in_an_id_does_not_carry_it_into_the_new_log() {
    let export = with_the_name_in_the_id(&bridal_trial()).ok(&["export"]);
    let desk = Desk::salon();
    load(&desk, &export, &[]);
    assert_eq!(desk.diary(&["service", "service_id"]), ["Bridal trial for Zuleika|bridal-trial-for"]);
}
