//! What a client list from another product gives each customer's record.

use serde_json::json;

use crate::Desk;
use crate::exports::load;

const CARLA: &str = "+5511955550100";
const SECOND: &str = "+5511955550101";
const THIRD: &str = "+5511955550102";
const LANDLINE: &str = "+551135550101";

/// Imports the list twice, and gives what was said the first time.
#[track_caller]
fn load_clients(desk: &Desk, list: &str, options: &[&str]) -> String {
    desk.write("clients.csv", list);
    let command = [&["import", "--clients", "clients.csv"], options].concat();
    let ran = desk.run(&command);
    assert_eq!(ran.status, Some(0), "{ran:?}");
    assert_eq!(desk.json(&command)["clients"]["added"], 0);
    ran.err + &ran.out
}

#[track_caller]
fn imported(list: &str) -> (Desk, String) {
    let desk = Desk::salon();
    let said = load_clients(&desk, list, &[]);
    (desk, said)
}

#[track_caller]
fn refusal(desk: &Desk, list: &str) -> String {
    desk.write("clients.csv", list);
    desk.refused(&["import", "--clients", "clients.csv"])
}

fn carla_with(headings: &str, cells: &str) -> String {
    format!("Name,Phone,{headings}\nCarla Dias,{CARLA},{cells}\n")
}

#[test]
fn email_and_language_are_read() {
    for (language, code) in [("Português", "pt"), ("es-MX", "es"), ("English (UK)", "en")] {
        let (desk, _) = imported(&carla_with("E-mail,Idioma", &format!("carla@example.com,{language}")));
        let carla = desk.customer("carla");
        assert_eq!(json!([carla["email"], carla["language"]]), json!(["carla@example.com", code]));
    }
}

#[test]
fn what_a_record_has_no_place_for_is_kept_in_the_note_with_a_warning() {
    for (heading, cell, note) in [
        ("Language", "French", "Language: French"),
        ("Email", "carla at home", "Email: carla at home"),
        ("Email", "a@example.com ::: b@example.com", "Email: b@example.com"),
        ("Work phone", "ext. 12", "Work phone: ext. 12"),
    ] {
        let (desk, said) = imported(&carla_with(heading, cell));
        assert!(said.contains("Their lines: 2. (kept_in_note)"), "{said}");
        assert_eq!(desk.customer("carla")["note"], note);
    }
}

#[test]
fn the_first_usable_number_is_the_main_one_and_the_rest_are_spare() {
    for list in [
        format!("Nome;Telefone 1;Telefone 2\nCarla Dias;{CARLA};(11) 95555-0101 / (11) 95555-0102\n"),
        format!("First Name,Phone 1 - Value,Phone 2 - Value\nCarla,{CARLA} ::: {SECOND},{THIRD} ::: {CARLA}\n"),
        format!("Name,Work phone,Phone,Mobile\nCarla,{THIRD},{SECOND},{CARLA}\n"),
        format!("Name,Mobile,Home phone,Other phones\nCarla,555,{CARLA},{SECOND}; {THIRD}\n"),
    ] {
        let carla = imported(&list).0.customer("carla");
        assert_eq!(json!([carla["phone"], carla["spare_phones"]]), json!([CARLA, [SECOND, THIRD]]), "{list}");
        assert!(carla["other_phones"].as_array().is_none_or(Vec::is_empty), "{carla}");
    }
}

#[test]
fn numbers_past_the_limit_are_kept_in_the_note() {
    let numbers: Vec<String> = (1..=7).map(|n| format!("+551195555010{n}")).collect();
    let (desk, _) = imported(&carla_with("Phone 2", &numbers.join(" ::: ")));
    let carla = desk.customer("carla");
    assert_eq!(json!([carla["spare_phones"], carla["note"]]), json!([numbers[..6], "Phone: +5511955550107"]));
}

#[test]
fn a_client_whose_only_number_is_faulty_is_refused() {
    let said = refusal(&Desk::salon(), "Name,Phone\nCarla Dias,95555-0100\n");
    assert!(said.contains("\"95555-0100\" is not a whole phone number"), "{said}");
}

#[test]
fn a_client_with_no_number_gets_a_record() {
    for list in ["Name,Phone,Notes\nHelen Park,,Deaf\n", "Name,Email,Notes\nHelen Park,,Deaf\n"] {
        assert_eq!(imported(list).0.customer("helen")["note"], "Deaf");
    }
}

#[test]
fn a_list_of_bare_names_is_taken_once_the_user_says_that_it_has_no_numbers() {
    let desk = Desk::salon();
    assert!(refusal(&desk, "Name,Notes\nHelen Park,Deaf\n").contains("customer_phone"));
    load_clients(&desk, "Name,Notes\nHelen Park,Deaf\n", &["--client-column", "customer_phone="]);
    assert_eq!(desk.names(), ["Helen Park"]);
}

#[test]
fn a_bar_with_no_number_to_put_it_on_is_noted() {
    let (desk, said) = imported("Name,Phone,Blocked,Block reason\nRui Melo,,yes,Rude\n");
    assert!(said.contains("Their lines: 2. (no_phone)"), "{said}");
    assert_eq!(desk.customer("rui")["note"], "Barred / Rude");
}

#[test]
fn a_choice_about_texts_is_read_whichever_way_it_is_put() {
    for (heading, cell, refuses) in [
        ("Recebe SMS", "Não", true),
        ("Recebe SMS", "Sim", false),
        ("Recebe SMS", "", false),
        ("Do not text", "yes", true),
        ("Do not text", "no", false),
        ("SMS opt-out", "2026-03-01", true),
        ("SMS opt-out", "Opted in", false),
        ("SMS consent", "Unsubscribed", true),
        ("Text reminders", "None", true),
        ("Text reminders", "n/a", false),
        ("Text reminders", "SMS & Email", false),
        ("Text reminders,Do not contact", "yes,yes", true),
    ] {
        let (desk, _) = imported(&carla_with(heading, cell));
        assert_eq!(desk.customer("carla")["opted_out"], refuses, "{heading}: {cell}");
    }
}

#[test]
fn a_choice_about_texts_that_cannot_be_understood_is_refused() {
    let said = refusal(&Desk::salon(), &carla_with("Recebe SMS", "Talvez"));
    assert!(said.contains("\"Talvez\", under Recebe SMS, is neither yes nor no."), "{said}");
}

#[test]
fn a_column_of_ticks_for_texts_is_warned_of() {
    let (_, said) = imported(&format!("Name,Phone,OK to text\nCarla,{CARLA},x\nRui,{SECOND},\n"));
    assert!(said.contains("\"OK to text\". (blank_choice)"), "{said}");
}

#[test]
fn an_unknown_column_that_may_refuse_texts_is_asked_about_and_can_be_read_either_way() {
    for (heading, cell, column) in [
        ("Unsubscribed", "true", "no_texts"),
        ("SMS?", "N", "texts"),
        ("Reminder type", "Email", "texts"),
        ("Tags", "STOP", "texts"),
    ] {
        let desk = Desk::salon();
        let list = carla_with(heading, cell);
        assert!(refusal(&desk, &list).contains(&format!("--client-column {column}={heading:?}")), "{heading}");
        load_clients(&desk, &list, &["--client-column", &format!("{column}={heading}")]);
        assert_eq!(desk.customer("carla")["opted_out"], true, "{heading}");
    }
}

#[test]
fn a_choice_about_marketing_or_email_is_told_of_and_stops_no_text() {
    for (heading, cell) in
        [("Accepts SMS Marketing", "No"), ("Email Subscription Status", "unsubscribed"), ("Recebe e-mail", "Não")]
    {
        let (desk, said) = imported(&carla_with(heading, cell));
        assert!(said.contains(&format!("{heading:?}. (marketing_choice)")), "{said}");
        assert_eq!(desk.customer("carla")["opted_out"], false);
    }
}

#[test]
fn alerts_come_first_in_the_note_and_keep_a_heading_that_says_what_they_are() {
    let headings = "Memo,Notes,Colour notes,Allergies,Staff alert,Medications";
    let (desk, _) = imported(&carla_with(headings, "Likes tea,Runs late,6N,Latex,Ask for a deposit,No"));
    assert_eq!(
        desk.customer("carla")["note"],
        "Ask for a deposit / Allergies: Latex / Runs late / Likes tea / Colour notes: 6N"
    );
}

#[test]
fn an_unknown_column_that_may_be_a_medical_alert_is_asked_about_and_joins_the_known_ones() {
    for (heading, cell) in
        [("Pregnant?", "Yes"), ("Problemas de saúde", "Asma"), ("Custom Field 1", "allergic to nuts")]
    {
        let desk = Desk::salon();
        let list = carla_with(&format!("Allergies,{heading}"), &format!("Latex,{cell}"));
        assert!(refusal(&desk, &list).contains(&format!("--client-column alert={heading:?}")), "{heading}");
        load_clients(&desk, &list, &["--client-column", &format!("alert={heading}")]);
        assert_eq!(desk.customer("carla")["note"], format!("{heading}: {cell} / Allergies: Latex"));
    }
}

#[test]
fn leaving_one_column_unread_answers_for_no_other() {
    let desk = Desk::salon();
    desk.write("clients.csv", carla_with("Health plan,Skin condition", "Unimed,Eczema"));
    let said = desk.refused(&["import", "--clients", "clients.csv", "--client-column", "unread=Health plan"]);
    assert!(said.contains("alert=\"Skin condition\"") && !said.contains("alert=\"Health plan\""), "{said}");
}

#[test]
fn ordinary_columns_raise_no_question() {
    let headings = "Birthday,Gender,Address,Medical record no,Last contacted,Total Spend,Customer ID,Other names";
    let (desk, said) =
        imported(&carla_with(headings, "1990-02-03,F,1 Natal Ergo St,4471,2026-01-01,$240,CU-7QF3M2XA,Cacá"));
    assert!(!said.contains("Warning"), "{said}");
    assert_ne!(desk.id_of("carla"), "CU-7QF3M2XA");
}

#[test]
fn middle_names_are_read_under_googles_new_and_old_headings() {
    for list in [
        format!("First Name,Middle Name,Last Name,Phone 1 - Value\nAna,Paula,Dias,{CARLA}\nAna,Clara,Dias,{CARLA}\n"),
        format!(
            "Name,Given Name,Additional Name,Family Name,Phone 1 - Type,Phone 1 - Value\n\
             Ana Paula Dias,Ana,Paula,Dias,Mobile,{CARLA}\nAna Clara Dias,Ana,Clara,Dias,Mobile,{CARLA}\n"
        ),
    ] {
        assert_eq!(imported(&list).0.names(), ["Ana Clara Dias", "Ana Paula Dias"]);
    }
}

const WITH_MIDDLE_NAME: &str = "First name,Middle name,Last name,Phone,Notes\nAna,Paula,Dias,+5511955550100,Latex\n";
const VISIT: &str =
    "Date,Time,Service,Staff,First name,Middle name,Last name\n2026-12-02,10:00,Haircut,Ana,Ana,Paula,Dias\n";

#[test]
fn an_appointment_is_the_listed_clients_whichever_file_has_her_middle_name() {
    let without = |text: &str| text.replace("Middle name,", "").replace("Paula,", "");
    for (list, diary) in [
        (WITH_MIDDLE_NAME.into(), VISIT.into()),
        (WITH_MIDDLE_NAME.into(), without(VISIT)),
        (without(WITH_MIDDLE_NAME), VISIT.into()),
    ] {
        let desk = Desk::salon();
        desk.write("clients.csv", &list);
        load(&desk, &diary, &["--clients", "clients.csv"]);
        let ana = desk.customer("dias");
        assert_eq!(json!([ana["phone"], ana["note"], ana["visits"]]), json!([CARLA, "Latex", 1]), "{list}{diary}");
    }
}

#[test]
fn a_client_who_was_imported_without_her_middle_name_is_not_added_again() {
    let desk = Desk::salon();
    load_clients(&desk, WITH_MIDDLE_NAME, &["--client-column", "middle_name="]);
    load_clients(&desk, WITH_MIDDLE_NAME, &[]);
    assert_eq!(desk.names(), ["Ana Dias"]);
}

#[test]
fn an_appointment_that_was_imported_without_its_middle_name_is_not_added_again() {
    let with_id = VISIT.replace("Date,", "Id,Date,").replace("2026", "77,2026");
    for diary in [VISIT, &with_id] {
        let desk = Desk::salon();
        load(&desk, diary, &["--column", "middle_name="]);
        load(&desk, diary, &[]);
        assert_eq!(desk.diary(&["customer"]), ["Ana Dias"]);
    }
}

#[test]
fn a_sister_with_no_middle_name_does_not_hide_the_one_who_has_one() {
    let desk = Desk::salon();
    let lines = ["", "Paula"].map(|middle| format!("2026-12-02,10:00,Haircut,Ana,Ana,{middle},Dias,Completed\n"));
    load(&desk, &format!("Date,Time,Service,Staff,First name,Middle name,Last name,Status\n{}", lines.concat()), &[]);
    assert_eq!(desk.diary(&["customer"]), ["Ana Dias", "Ana Paula Dias"]);
}

#[test]
fn lines_for_one_person_are_joined_and_nothing_is_lost() {
    let (desk, said) = imported(&format!(
        "Name,Phone,Phone 2,Email,Language,Do not text,Notes\n\
         Ann-Marie Cole,{CARLA},{SECOND},a@example.com,en,no,Latex\n\
         \"Cole, Ann Marie\",{CARLA},{THIRD},b@example.com,es,yes,Asthma\n"
    ));
    assert!(said.contains("3 (with 2). (joined)"), "{said}");
    let ann = desk.customer("cole");
    assert_eq!(
        json!([ann["spare_phones"], ann["email"], ann["language"], ann["opted_out"], ann["note"]]),
        json!([[SECOND, THIRD], "a@example.com", "en", true, "Latex / Asthma / Email: b@example.com / Language: es"])
    );
}

#[test]
fn a_husband_and_wife_on_one_number_stay_two() {
    let (desk, _) = imported(&format!("Name,Phone\nSmith,{CARLA}\nMr Smith,{CARLA}\nMrs Smith,{CARLA}\n"));
    assert_eq!(desk.names(), ["Mr Smith", "Mrs Smith"]);
}

#[test]
fn namesakes_who_are_plainly_two_people_are_not_joined() {
    for (phone, heading, cells, what) in [
        ("", "Email", ["a@example.com", "b@example.com"], "email address"),
        ("", "Date of birth", ["1960-01-02", "1990-03-04"], "Date of birth"),
        (CARLA, "Date of birth", ["1960-01-02", "1990-03-04"], "Date of birth"),
    ] {
        let lines: String = cells.iter().map(|cell| format!("Rui Melo,{phone},{cell}\n")).collect();
        let said = refusal(&Desk::salon(), &format!("Name,Phone,{heading}\n{lines}"));
        assert!(
            said.contains("Line 3 of the client list: Line 2 has") && said.contains(&format!("another {what}.")),
            "{said}"
        );
    }
}

#[test]
fn an_alert_that_a_recorded_clients_note_lacks_is_told_of() {
    let (desk, _) = imported(&carla_with("Notes", "Likes tea"));
    let said = load_clients(&desk, &carla_with("Notes,Allergies", "Likes tea,Latex"), &[]);
    assert!(said.contains("Their lines: 2. (lacks_note)"), "{said}");
    assert_eq!(desk.customer("carla")["note"], "Likes tea");
}

#[test]
fn an_alert_that_her_note_has_without_its_heading_is_not_told_of() {
    let (desk, _) = imported(&carla_with("Alert", "Latex"));
    assert!(!load_clients(&desk, &carla_with("Allergies", "Latex"), &[]).contains("Warning"));
}

#[test]
fn a_sister_in_a_later_list_gets_a_record_of_her_own() {
    let (desk, _) = imported(WITH_MIDDLE_NAME);
    load_clients(&desk, &WITH_MIDDLE_NAME.replace("Paula", "Clara"), &[]);
    assert_eq!(desk.names(), ["Ana Clara Dias", "Ana Paula Dias"]);
}

#[test]
fn a_footer_is_no_client() {
    let (desk, said) = imported("Name,Phone\nHelen Park,\n-----\nPrinted on 3 March\n");
    assert!(said.contains("Their lines: 3, 4. (no_client)"), "{said}");
    assert_eq!(desk.names(), ["Helen Park"]);
}

fn phones_of(desk: &Desk, query: &str) -> serde_json::Value {
    let customer = desk.customer(query);
    json!([customer["phone"], customer["spare_phones"].as_array().cloned().unwrap_or_default()])
}

/// A diary of one visit that is over.
fn visit_of(name: &str, phone: &str) -> String {
    format!("Date,Time,Service,Staff,Client,Phone,Status\n2026-12-02,10:00,Haircut,Ana,{name},{phone},Completed\n")
}

#[test]
fn a_title_or_a_suffix_in_its_own_column_keeps_two_people_apart() {
    for headings in ["Name Prefix,Name Suffix", "Title,Suffix"] {
        let (desk, _) = imported(&format!(
            "First Name,Last Name,{headings},Phone,Notes\nTom,Reed,,Jr.,{CARLA},Asthma\nTom,Reed,,,{CARLA},Stent\n\
             ,Shah,Mr,,{SECOND},Gout\n,Shah,Mrs,,{SECOND},Latex\n"
        ));
        let customers = desk.json(&["customers"])["customers"].take();
        let mut notes: Vec<String> =
            customers.as_array().unwrap().iter().map(|it| json!([it["name"], it["note"]]).to_string()).collect();
        notes.sort();
        let wanted = [["Mr Shah", "Gout"], ["Mrs Shah", "Latex"], ["Tom Reed Jr.", "Asthma"], ["Tom Reed", "Stent"]];
        assert_eq!(notes, wanted.map(|it| json!(it).to_string()));
    }
}

#[test]
fn a_job_title_or_a_degree_is_no_part_of_a_name() {
    let (desk, _) =
        imported(&format!("Name,Title,Suffix,Phone\nTom Reed,Sr Manager,PhD,{CARLA}\nTom Reed,Chef,,{CARLA}\n"));
    assert_eq!(desk.names(), ["Tom Reed"]);
}

#[test]
fn an_appointment_without_a_title_is_the_only_such_clients() {
    let desk = Desk::salon();
    desk.write("clients.csv", format!("Name,Title,Phone\nTom Reed,Mr,{CARLA}\n"));
    load(&desk, &visit_of("Tom Reed", ""), &["--clients", "clients.csv"]);
    let tom = desk.customer("reed");
    assert_eq!(json!([tom["name"], tom["phone"], tom["visits"]]), json!(["Mr Tom Reed", CARLA, 1]));
}

#[test]
fn a_record_without_a_suffix_is_the_sons_only_if_it_has_his_note() {
    let list = |note: &str| format!("Name,Suffix,Phone,Notes\nTom Reed,Jr,{CARLA},{note}\n");
    for (note, records) in [("Asthma", 1), ("Stent", 2)] {
        let desk = Desk::salon();
        load_clients(&desk, &list(note), &["--client-column", "name_suffix="]);
        load_clients(&desk, &list("Asthma"), &[]);
        assert_eq!(desk.names().len(), records, "{note}");
    }
}

#[test]
fn a_mobile_is_the_main_number_by_its_label_or_its_digits_and_a_fax_never_is() {
    let google = "Name,Phone 1 - Label,Phone 1 - Value,Phone 2 - Type,Phone 2 - Value\nCarla";
    let (home, mobile) = ("+12025550111", "+12025550112");
    for (list, wanted) in [
        (format!("Nome;Telefone 1;Telefone 2\nCarla;{LANDLINE};{CARLA}\n"), json!([CARLA, [LANDLINE]])),
        (format!("{google},Home,{home},Mobile,{mobile}\n"), json!([mobile, [home]])),
        (format!("{google},Work Fax,{mobile},Home,{home}\n"), json!([home, [mobile]])),
        (format!("{google},Work Fax,{home},,\n"), json!([null, [home]])),
    ] {
        assert_eq!(phones_of(&imported(&list).0, "carla"), wanted, "{list}");
    }
}

#[test]
fn no_heading_of_numbers_is_said_to_be_read_as_only_spare() {
    let (_, said) = imported(&format!("Name,Phone 1 - Label,Phone 1 - Value\nCarla,Mobile,{CARLA}\n"));
    assert!(said.contains("\"Phone 1 - Label\" as phone_label, \"Phone 1 - Value\" as phone numbers."), "{said}");
}

#[test]
fn a_heading_that_the_user_names_gives_the_main_number_and_an_export_keeps_it() {
    let desk = Desk::salon();
    load_clients(
        &desk,
        &format!("Name,Home,Mobile\nCarla,{LANDLINE},{CARLA}\n"),
        &["--client-column", "customer_phone=Home"],
    );
    let (other, _) = imported(&desk.ok(&["export", "--clients"]));
    assert_eq!(phones_of(&other, "carla"), json!([LANDLINE, [CARLA]]));
}

#[test]
fn a_client_who_was_imported_under_her_landline_is_not_added_again() {
    let (desk, _) = imported(&format!("Name,Phone\nAna Dias,{LANDLINE}\n"));
    desk.write(
        "clients.csv",
        format!("First name,Middle name,Last name,Phone,Phone 2\nAna,Paula,Dias,{LANDLINE},{CARLA}\n"),
    );
    load(&desk, &visit_of("Ana Dias", ""), &["--clients", "clients.csv"]);
    assert_eq!(phones_of(&desk, "dias"), json!([LANDLINE, [CARLA]]));
    assert_eq!(desk.customer("dias")["visits"], 1);
}

#[test]
fn an_appointment_with_a_clients_spare_number_is_hers() {
    let (desk, _) = imported(&format!("Name,Phone,Phone 2\nCarla Dias,{LANDLINE},{CARLA}\n"));
    load(&desk, &visit_of("Carla Dias", LANDLINE), &[]);
    assert_eq!(desk.customer("carla")["visits"], 1);
    desk.ok(&["verify"]);
}

#[test]
fn a_bar_goes_on_the_main_number_of_the_record_that_a_booking_made() {
    let desk = Desk::salon();
    load(&desk, &visit_of("Carla Dias", LANDLINE), &[]);
    load_clients(&desk, &format!("Name,Phone,Phone 2,Blocked\nCarla Dias,{LANDLINE},{CARLA},yes\n"), &[]);
    assert_eq!(desk.customer("carla")["barred"], true);
}

#[test]
fn a_line_with_only_her_landline_is_joined_to_the_one_with_her_mobile_too() {
    let (desk, said) = imported(&format!("Name,Phone,Phone 2\nCarla,{LANDLINE},\nCarla,{LANDLINE},{CARLA}\n"));
    assert!(said.contains("3 (with 2). (joined)"), "{said}");
    assert_eq!(phones_of(&desk, "carla"), json!([CARLA, [LANDLINE]]));
}

#[test]
fn namesakes_who_share_only_a_spare_number_stay_two() {
    let (desk, _) = imported(&format!("Name,Phone,Mobile\nTom Reed,{LANDLINE},{CARLA}\n"));
    load_clients(&desk, &format!("Name,Phone,Mobile\nTom Reed,{LANDLINE},{SECOND}\n"), &[]);
    assert_eq!(desk.names(), ["Tom Reed", "Tom Reed"]);
}

#[test]
fn a_client_who_was_merged_is_not_added_again() {
    let (desk, _) = imported(&format!("Name,Phone\nCarla Dias,{CARLA}\nCarla Reis,{SECOND}\n"));
    desk.ok(&["merge-customers", &desk.id_of("dias"), &desk.id_of("reis")]);
    assert_eq!(desk.json(&["import", "--clients", "clients.csv"])["clients"]["present"], 2);
}

#[test]
fn a_client_whose_old_number_is_kept_as_a_spare_is_not_added_again() {
    let (desk, _) = imported(&format!("Name,Phone\nCarla Dias,{CARLA}\n"));
    desk.ok(&["set-customer", "--customer", &desk.id_of("carla"), SECOND, "--spare-phone", CARLA]);
    assert_eq!(desk.json(&["import", "--clients", "clients.csv"])["clients"]["present"], 1);
}

#[test]
fn a_block_on_booking_is_a_bar_whichever_way_it_is_put() {
    for (heading, cell, is_barred) in [
        ("Blocked from online booking", "Yes", true),
        ("Blocked,Blocked from online booking", "Yes,No", true),
        ("Pode agendar online", "Não", true),
        ("Pode agendar online", "Sim", false),
        ("Pode agendar online", "", false),
    ] {
        assert_eq!(imported(&carla_with(heading, cell)).0.customer("carla")["barred"], is_barred, "{heading}: {cell}");
    }
}

#[test]
fn a_client_who_has_died_is_noted_and_gets_no_texts() {
    let carla = imported(&carla_with("Notes,Deceased", "Likes tea,yes")).0.customer("carla");
    assert_eq!(
        json!([carla["note"], carla["opted_out"], carla["barred"]]),
        json!(["Deceased: yes / Likes tea", true, false])
    );
}

#[test]
fn an_unknown_column_that_may_be_a_bar_a_death_or_a_choice_of_none_is_asked_about() {
    for (heading, cell, column, field) in [
        ("Online booking", "No", "may_book", "barred"),
        ("Standing", "Banned", "barred", "barred"),
        ("Standing", "Deceased", "deceased", "opted_out"),
        ("Preferred contact method", "None", "texts", "opted_out"),
        ("Notification Type", "None", "texts", "opted_out"),
    ] {
        let desk = Desk::salon();
        let list = carla_with(heading, cell);
        assert!(refusal(&desk, &list).contains(&format!("--client-column {column}={heading:?}")), "{heading}");
        load_clients(&desk, &list, &["--client-column", &format!("{column}={heading}")]);
        assert_eq!(desk.customer("carla")[field], true, "{heading}");
    }
}

#[test]
fn a_total_of_the_phone_numbers_is_no_client_but_someone_called_suma_is() {
    for heading in ["Phone", "Phone 1 - Value"] {
        let (desk, _) = imported(&format!("Name,{heading}\nSuma,11955550100\nZoe,11955550101\nTotal,23911100201\n"));
        assert_eq!(desk.names(), ["Suma", "Zoe"]);
    }
}

#[test]
fn a_number_that_was_saved_with_decimals_is_read_without_them() {
    for (cell, phone) in [("11955550100.0", CARLA), ("1135550101.0", LANDLINE), ("\"1135550101,00\"", LANDLINE)] {
        assert_eq!(phones_of(&imported(&format!("Name,Phone\nCarla,{cell}\n")).0, "carla"), json!([phone, []]));
        let desk = Desk::salon();
        load(&desk, &visit_of("Carla", cell), &[]);
        assert_eq!(desk.diary(&["phone"]), [phone]);
    }
}

#[test]
fn a_shared_name_is_warned_of_only_for_an_appointment_that_it_leaves_without_a_number() {
    let (desk, said) = imported(&format!("Name,Phone\nRui Melo,{CARLA}\nRui Melo,{SECOND}\n"));
    let with_number = load(&desk, &visit_of("Rui Melo", CARLA), &["--clients", "clients.csv"]);
    let without = load(&desk, &visit_of("Rui Melo", "").replace("12-02", "12-03"), &["--clients", "clients.csv"]);
    assert_eq!([said, with_number, without].map(|it| it.contains("(shared_name)")), [false, false, true]);
}
