//! The exports of Trinks, Jane and Mindbody, and the habits that they share with others.

use serde_json::json;

use crate::Desk;
use crate::exports::load;

const HEADER: &str = "date,time,service,staff,customer_name";
const CARLA: &str = "+5511955550100";

/// The `fields` of each booking that `text` makes in the sample salon.
#[track_caller]
fn diary_of(text: &str, fields: &[&str]) -> Vec<String> {
    let desk = Desk::salon();
    load(&desk, text, &[]);
    desk.diary(fields)
}

#[track_caller]
fn refusal(desk: &Desk, text: &str) -> String {
    desk.write("diary.csv", text);
    desk.refused(&["import", "diary.csv"])
}

const TRINKS: &str = "Data Inicio: 01/01/2027 - Data Fim: 31/01/2027\n\
    Data;Hora;Profissional;Profissional da vez;Categoria Serviço;Serviço;Duração;Cliente;Telefones;Valor;Fechamento Conta;Status;Cadastramento\n\
    06/01/2027;10:00;Bia Rocha;Não;Unhas;Manicure;45 min;Rui Melo;(11) 3555-0102;45,50;Fechada;Finalizado;04/01/2027 09:12\n\
    13/01/2027;10:00;Ana Lima;Sim;Cabelo;Haircut;1h e 20 min;Carla Dias;(11) 95555-0100 / (11) 3555-0100;95,00;Aberta;Confirmado;04/01/2027 09:12\n";

#[test]
fn trinks_keeps_its_phone_numbers() {
    assert_eq!(
        diary_of(TRINKS, &["date", "end", "phone", "status"]),
        ["2027-01-06|10:45|+551135550102|completed", "2027-01-13|11:20|+5511955550100|confirmed"]
    );
}

#[test]
fn trinks_closed_bills_can_be_counted_as_paid() {
    let desk = Desk::salon();
    load(&desk, TRINKS, &["--column", "paid=Fechamento Conta"]);
    assert_eq!(desk.diary(&["date", "payment_status"]), ["2027-01-06|captured", "2027-01-13|none"]);
}

#[test]
fn a_trinks_diary_that_was_imported_without_its_numbers_is_not_added_again() {
    let desk = Desk::salon();
    load(&desk, TRINKS, &["--column", "other_phone="]);
    let said = load(&desk, TRINKS, &[]);
    assert!(said.contains("Already in the diary: 2.") && said.contains("in the diary lacks"), "{said}");
}

#[test]
fn a_trinks_client_list_is_read_without_a_question_about_its_tax_numbers() {
    let desk = Desk::salon();
    desk.write("clients.csv", "CPF;Nome;Telefone 1;Telefone 2\n;Carla Dias;;(11) 95555-0100\n11955550199;Rui Melo;;\n");
    desk.ok(&["import", "--clients", "clients.csv"]);
    assert_eq!(desk.json(&["customers", "carla"])["customers"][0]["phone"], CARLA);
}

const JANE: &str = "id,start_at,end_at,patient_number,patient_first_name,patient_preferred_name,patient_last_name,treatment_name,\
    staff_member_name,break,state,chart_status,notes_text,booked_at,arrived_at,archived_at\n\
    1,2027-01-06 10:00:00 -0300,2027-01-06 10:50:00 -0300,7,Carla,Cacá,Dias,Haircut,Ana Lima,false,arrived,signed,Left knee,2027-01-04,2027-01-06,\n\
    2,2027-01-13 10:00:00 -0300,2027-01-13 10:50:00 -0300,8,Rui,,Melo,Haircut,Ana Lima,false,archived,,,2027-01-04,,2027-01-05\n\
    3,2027-01-13 10:00:00 -0300,2027-01-13 10:30:00 -0300,9,Lia,,Prado,Haircut,Ana Lima,false,booked,,,2027-01-04,,\n\
    4,2027-01-13 12:00:00 -0300,2027-01-13 12:30:00 -0300,,,,,,Ana Lima,true,booked,,,2027-01-04,,\n\
    5,2027-01-13 15:00:00 -0300,2027-01-13 15:30:00 -0300,,,,,Haircut,Ana Lima,false,never_booked,,,2027-01-04,,\n";

#[test]
fn janes_report_gives_its_patients_states_and_notes() {
    assert_eq!(
        diary_of(JANE, &["date", "end", "customer", "status", "notes"]),
        [
            "2027-01-06|10:50|Carla Dias|completed|Left knee",
            "2027-01-13|10:30|Lia Prado|confirmed",
            "2027-01-13|10:50|Rui Melo|cancelled"
        ]
    );
}

#[test]
fn rows_that_are_left_out_or_taken_for_cancelled_are_listed() {
    let said = load(&Desk::salon(), JANE, &[]);
    assert!(said.contains("Their lines: 5, 6. (left_out)") && said.contains("Their lines: 3. (set_aside)"), "{said}");
}

#[test]
fn mindbodys_schedule_is_read_with_its_names_surname_first() {
    let file = "Date,Start time,End time,Description,Staff,Client,Status\n\
        1/6/2027,10:00 AM,11:00 AM,Haircut,\"Souza, Zélia\",\"Rui Melo, Jr\",Early Cancel\n\
        1/13/2027,10:00 AM,11:30 AM,Haircut,\"Lima, Ana\",\"Dias, Carla\",Reserved\n\
        1/13/2027,2:00 PM,2:45 PM,Manicure,ROCHA Bia,Lia Prado,Booked\n";
    assert_eq!(
        diary_of(file, &["end", "service", "staff", "customer", "status"]),
        [
            "11:00|Haircut|Zélia Souza|Rui Melo, Jr|cancelled",
            "11:30|Haircut|Ana Lima|Carla Dias|confirmed",
            "14:45|Manicure|Bia Rocha|Lia Prado|confirmed"
        ]
    );
}

#[test]
fn a_customer_written_surname_first_takes_her_number_from_the_client_list() {
    let desk = Desk::salon();
    desk.write("clients.csv", format!("Last name,First name,Mobile phone\nDias,Carla,{CARLA}\n"));
    load(
        &desk,
        &format!("{HEADER}\n2027-01-13,10:00,Haircut,\"Lima, Ana\",\"Dias, Carla\"\n"),
        &["--clients", "clients.csv"],
    );
    assert_eq!(desk.diary(&["customer", "phone"]), [format!("Carla Dias|{CARLA}")]);
}

#[test]
fn history_that_was_imported_under_a_surname_first_stranger_is_not_added_again() {
    let desk = Desk::salon();
    let file = format!("{HEADER}\n2027-01-06,10:00,Haircut,\"Paz, Cleo\",\"Dias, Carla\"\n");
    load(&desk, &file, &[]);
    let cleo = "\n[[staff]]\nid = \"cleo\"\nname = \"Cleo Paz\"\nservices = [\"haircut\"]\n";
    desk.write("business.toml", desk.read("business.toml") + cleo);
    desk.ok(&["apply", "business.toml"]);
    assert!(refusal(&desk, &file).contains(&desk.diary(&["id"])[0]));
}

#[test]
fn the_words_of_clinics_are_read_as_statuses_and_as_headings() {
    for (headings, cells, status) in [
        ("Status", "Did not arrive", "no_show"),
        ("Appointment state", "Deleted", "cancelled"),
        ("Did not arrive", "true", "no_show"),
        ("Cancelled,Deleted", "no,yes", "cancelled"),
        ("Status,Deleted at", "Booked,2027-01-05 09:00", "cancelled"),
        ("Label", "Rescheduled", "confirmed"),
    ] {
        let file = format!("{HEADER},{headings}\n2027-01-06,10:00,Haircut,Ana,Carla,{cells}\n");
        assert_eq!(diary_of(&file, &["status"]), [status], "{headings}");
    }
}

#[test]
fn the_state_of_an_address_is_no_status() {
    let file = format!("{HEADER},City,State\n2027-01-13,10:00,Haircut,Ana,Carla,Santos,SP\n");
    assert_eq!(diary_of(&file, &["status"]), ["confirmed"]);
}

#[test]
fn of_two_numbers_in_a_cell_the_first_is_kept() {
    let cells = [
        "(11) 95555-0100 / (11) 3555-0100",
        "11955550100/1135550100",
        "11 95555-0100; 3555-0100",
        "11 95555-0100 ou 11 3555-0100",
        "+55 11 95555-0100 +55 11 3555-0100",
        "11 95555-0100\n11 3555-0100",
    ];
    let rows = cells.iter().zip(1..).map(|(cell, day)| format!("2026-12-0{day},10:00,Haircut,Ana,Carla,\"{cell}\"\n"));
    assert_eq!(diary_of(&format!("{HEADER},Phone\n{}", rows.collect::<String>()), &["phone"]), [CARLA; 6]);
}

#[test]
fn a_column_with_a_rows_only_number_is_asked_about_however_far_down_that_is() {
    let desk = Desk::salon();
    let others: String =
        (0..300).map(|n| format!("2026-12-01,10:00,Haircut,Ana,Guest {n},cancelled,11 95555-0101,\n")).collect();
    let file = format!("{HEADER},Status,Mobile,Contato\n{others}2027-01-13,10:00,Haircut,Ana,Carla,,,11 95555-0100\n");
    assert!(refusal(&desk, &file).contains("--column other_phone=\"Contato\", and otherwise --column other_phone="));
    desk.ok(&["import", "diary.csv", "--dry-run", "--column", "other_phone="]);
    desk.ok(&["import", "diary.csv", "--dry-run", "--column", "other_phone=Contato"]);
}

#[test]
fn a_client_lists_unknown_column_of_numbers_is_asked_about() {
    let desk = Desk::salon();
    desk.write("clients.csv", "Name,Mobile,Home phone,Evening\nCarla Dias,,,11 95555-0100\n");
    assert!(desk.refused(&["import", "--clients", "clients.csv"]).contains("--client-column third_phone=\"Evening\""));
    desk.ok(&["import", "--clients", "clients.csv", "--client-column", "third_phone=Evening"]);
    assert_eq!(desk.json(&["customers", "carla"])["customers"][0]["phone"], CARLA);
}

#[test]
fn a_column_that_says_a_visit_does_not_stand_is_asked_about_and_can_be_read() {
    for (heading, cell, column, status) in [
        ("Attendance", "No show", "label", "no_show"),
        ("State", "archived", "label", "cancelled"),
        ("Archived at", "2027-01-05", "deleted", "cancelled"),
        ("DNA", "yes", "no_show", "no_show"),
    ] {
        let desk = Desk::salon();
        let file = format!("{HEADER},Status,{heading}\n2027-01-06,10:00,Haircut,Ana,Carla,Booked,{cell}\n");
        assert!(refusal(&desk, &file).contains(&format!("--column {column}={heading:?}")), "{heading}");
        load(&desk, &file, &["--column", &format!("{column}={heading}")]);
        assert_eq!(desk.diary(&["status"]), [status]);
    }
}

#[test]
fn one_known_status_among_unknown_words_is_asked_about() {
    let rows = ["pencilled", "in chair", "cancelled"]
        .map(|word| format!("2027-01-13,10:00,Haircut,Ana,{word} guest,{word}\n"));
    let said = refusal(&Desk::salon(), &format!("{HEADER},Stage\n{}", rows.concat()));
    assert!(said.contains("--column status=\"Stage\""), "{said}");
}

#[test]
fn a_web_page_a_vcard_and_a_calendar_are_called_what_they_are() {
    let desk = Desk::salon();
    for (content, what) in [
        ("\u{feff}\r\n<HTML><table><tr><td>Name</td><td>Phone</td></tr></table></HTML>", "a web page"),
        ("BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Carla Dias\r\nEND:VCARD\r\n", "a vCard"),
        ("BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR\r\n", "a calendar file"),
    ] {
        desk.write("export.xls", content);
        for command in [&["import", "export.xls"][..], &["import", "--clients", "export.xls"]] {
            let said = desk.refused(command);
            assert!(said.contains(what) && !said.contains("heading"), "{said}");
        }
    }
}

/// Rows with the id 77, for Carla on one date. Each is a time, a length, a service, a person, a status and whether it is paid.
fn with_one_id(rows: &[&str]) -> String {
    let rows: String = rows.iter().map(|row| format!("77,2027-01-15,Carla,{row}\n")).collect();
    format!("id,date,client,time,minutes,service,staff,status,paid\n{rows}")
}

#[test]
fn rows_with_one_id_that_follow_each_other_are_one_visit() {
    let file = with_one_id(&["16:00,,Manicure,Bia,,", "14:00,,Coloração,Ana,,"]);
    assert_eq!(
        diary_of(&file, &["start", "end", "service", "staff", "price"]),
        ["14:00|16:45|Coloração + Manicure|Ana Lima + Bia Rocha|295.50 BRL"]
    );
}

#[test]
fn a_short_wait_within_a_visit_takes_no_time_from_the_next_customer() {
    let file = with_one_id(&["14:00,60,Haircut,Ana,,", "15:10,45,Manicure,Bia,,"])
        + "78,2027-01-15,Rui,15:10,60,Haircut,Ana,,\n";
    assert_eq!(diary_of(&file, &["start", "end", "customer"]), ["14:00|15:55|Carla", "15:10|16:10|Rui"]);
}

#[test]
fn rows_with_one_id_stay_apart_if_they_are_not_one_stretch_with_one_status() {
    for second in ["17:00,45,Manicure,Bia,,", "14:30,45,Manicure,Bia,,", "15:00,45,Manicure,Bia,cancelled,"] {
        let file = with_one_id(&["14:00,60,Haircut,Ana,,", second]);
        assert_eq!(diary_of(&file, &["service"]), ["Haircut", "Manicure"], "{second}");
    }
}

#[test]
fn a_visit_is_paid_as_far_as_its_rows_are() {
    let file = with_one_id(&["14:00,60,Haircut,Ana,,no", "15:00,45,Manicure,Bia,,yes"]);
    assert_eq!(diary_of(&file, &["price", "payment_status", "paid"]), ["125.50 BRL|captured|45.50 BRL"]);
}

#[test]
fn a_visit_whose_rows_were_imported_one_by_one_is_not_added_again() {
    let desk = Desk::salon();
    let file = with_one_id(&["14:00,60,Haircut,Ana,,", "15:00,45,Manicure,Bia,,"]);
    load(&desk, &file, &["--column", "id="]);
    load(&desk, &file, &[]);
    assert_eq!(desk.diary(&["service"]), ["Haircut", "Manicure"]);
}

#[test]
fn a_joined_visit_is_exported_and_imported_as_the_same_booking() {
    let (old, new) = (Desk::salon(), Desk::salon());
    load(&old, &with_one_id(&["14:00,60,Haircut,Bia,,yes", "15:15,45,Manicure,Bia,,no"]), &[]);
    let exported = old.ok(&["export"]);
    load(&new, &exported, &[]);
    assert!(exported.contains("haircut + manicure"), "{exported}");
    assert_eq!(new.ok(&["export"]), exported);
}

/// Carla's haircuts with Ana, each given as a date and time.
fn haircuts(starts: &[&str]) -> String {
    let rows: String = starts.iter().map(|start| format!("{start},Haircut,Ana,Carla Dias,{CARLA}\n")).collect();
    format!("date,service,staff,client,phone\n{rows}")
}

fn id_on(desk: &Desk, date: &str) -> String {
    desk.diary(&["date", "id"]).iter().find_map(|it| it.strip_prefix(date)).expect("a booking")[1..].into()
}

#[test]
fn a_row_that_has_moved_is_reported_with_its_old_booking() {
    let desk = Desk::salon();
    load(&desk, &haircuts(&["2027-01-13 10:00", "2027-01-27 10:00"]), &[]);
    let id = id_on(&desk, "2027-01-27");
    let file = haircuts(&["2027-01-13 10:00", "2027-01-15 10:00", "2027-01-28 10:00"]);
    desk.write("diary.csv", &file);
    assert_eq!(
        desk.json(&["import", "diary.csv", "--dry-run"])["moved"],
        json!([{"line": 4, "booking_id": id, "date": "2027-01-27", "time": "10:00"}])
    );
    let said = load(&desk, &file, &[]);
    assert!(said.contains(&format!("line 4 ({id}, on 2027-01-27 at 10:00)")), "{said}");
}

#[test]
fn a_row_that_has_moved_onto_its_old_booking_is_reported_as_moved() {
    let desk = Desk::salon();
    load(&desk, &haircuts(&["2027-01-13 10:00"]), &[]);
    let said = refusal(&desk, &haircuts(&["2027-01-13 10:30"]));
    assert!(said.contains(&format!("line 2 ({}, on", id_on(&desk, "2027-01-13"))), "{said}");
}

#[test]
fn a_further_appointment_is_not_taken_for_one_that_has_moved() {
    let desk = Desk::salon();
    load(&desk, &haircuts(&["2027-01-13 10:00"]), &[]);
    // One booking was moved here, and so is still the file's first row. The other was never imported.
    desk.ok(&["move", &id_on(&desk, "2027-01-13"), "2027-01-14", "10:00"]);
    desk.ok(&["book", "haircut", "2027-01-15", "10:00", "--name", "Carla Dias", "--phone", CARLA]);
    let said = load(&desk, &haircuts(&["2027-01-13 10:00", "2027-01-20 10:00"]), &[]);
    assert!(said.contains("Added: 1.") && !said.contains("(moved)"), "{said}");
}

#[test]
fn a_row_with_another_id_is_not_taken_for_one_that_has_moved() {
    let desk = Desk::salon();
    load(&desk, &format!("id,{HEADER}\n1,2027-01-13,10:00,Haircut,Ana,Carla\n"), &[]);
    let said = load(&desk, &format!("id,{HEADER}\n2,2027-01-20,10:00,Haircut,Ana,Carla\n"), &[]);
    assert!(said.contains("Added: 1.") && !said.contains("(moved)"), "{said}");
}
