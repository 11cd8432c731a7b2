//! Importing what other diaries export.

use crate::Desk;

const HEADER: &str = "date,time,service,staff,customer_name,customer_phone";

/// Imports `text` twice, and gives what was said the first time.
#[track_caller]
pub fn load(desk: &Desk, text: &str, options: &[&str]) -> String {
    desk.write("diary.csv", text);
    let command = [&["import", "diary.csv"], options].concat();
    let ran = desk.run(&command);
    assert_eq!((ran.status, &desk.json(&command)["added"]), (Some(0), &0.into()), "{ran:?}");
    ran.err + &ran.out
}

#[test]
fn flags_end_times_and_names_apart_are_read() {
    let desk = Desk::salon();
    let said = load(
        &desk,
        "User Name,Invitee First Name,Invitee Last Name,Text Reminder Number,Event Type Name,Start Date & Time,End Date & Time,\
         Event Created Date & Time,Canceled,Marked as No-Show,Paid?,Amount Paid Online\n\
         Ana Lima,Carla,Dias,'+55 11 95555-0100,Haircut,2027-01-13 03:30 pm,2027-01-13 05:00 pm,2027-01-04 09:12 am,false,No,no,20.00\n\
         Ana Lima,Rui,n/a,N/A,Haircut,2027-01-13 03:30 pm,2027-01-13 04:00 pm,2027-01-04 09:12 am,true,No,no,0.00\n\
         ,Lia,Prado,,Haircut,2027-01-06T13:00:00Z,2027-01-06T14:00:00Z,2027-01-04 09:12 am,false,Yes,yes,0.00\n",
        &[],
    );
    assert!(
        said.contains("\"End Date & Time\" as end") && said.contains("Not read: \"Event Created Date & Time\""),
        "{said}"
    );
    assert_eq!(
        desk.diary(&["date", "start", "end", "staff", "customer", "phone", "status", "payment_status", "paid"]),
        [
            "2027-01-06|10:00|11:00|Unassigned|Lia Prado|no_show|captured|80.00 BRL",
            "2027-01-13|15:30|16:00|Ana Lima|Rui|cancelled|none",
            "2027-01-13|15:30|17:00|Ana Lima|Carla Dias|+5511955550100|confirmed|captured|20.00 BRL",
        ]
    );
}

#[test]
fn portuguese_and_spanish_give_the_same_diary() {
    let files = [
        "Data de cadastro;Data;Horário;Serviço;Nome;Sobrenome;DDI;Celular;Situação;Valor\n\
         02/01/2027;qua., 13 de janeiro de 2027;9h às 10h30;Haircut, Manicure;Carla;Dias;55;(11) 95555-0100;Pendente;R$ 95,50\n\
         02/01/2027;14/01/2027;14h00 - 14h45;Manicure;Rui;Melo;+1;202 555 0143;Cancelado pelo cliente;Grátis\n",
        "Fecha y hora,Duración,Servicio,Cliente,Código de país,Teléfono,Estado,Precio\n\
         13 ene 2027 9:00 a. m.,1 hora y 30 minutos,Haircut + Manicure,Carla Dias,55,5511955550100,Pendiente,95.50\n\
         14 ene 2027 2:00 p. m.,45min,Manicure,Rui Melo,US,2025550143,cancelled_by_customer,0\n",
    ];
    for file in files {
        let desk = Desk::salon();
        load(&desk, file, &[]);
        assert_eq!(
            desk.diary(&["date", "start", "end", "service", "customer", "phone", "status", "price"]),
            [
                "2027-01-13|09:00|10:30|Haircut + Manicure|Carla Dias|+5511955550100|pending_confirmation|95.50 BRL",
                "2027-01-14|14:00|14:45|Manicure|Rui Melo|+12025550143|cancelled|0.00 BRL",
            ]
        );
    }
}

#[test]
fn a_time_with_no_am_or_pm_is_the_afternoon_or_is_refused_unless_it_says_otherwise() {
    for (times, wanted) in [
        (&["2:30", "11:00-1:00"][..], Ok(vec!["11:00|13:00", "14:30|15:30"])),
        (&["2:00 - 3:30 PM", "02:30"], Ok(vec!["02:30|03:30", "14:00|15:30"])),
        (&["7:00", "15:00", "23:00-00:30"], Ok(vec!["07:00|08:00", "15:00|16:00", "23:00|00:30"])),
        (&["2:30", "15:00"], Err("\"2:30\" could be")),
        (&["7:00"], Err("\"7:00\" could be")),
        (&["11:00-10:00"], Err("not after its start")),
    ] {
        let desk = Desk::salon();
        let rows = times.iter().enumerate().map(|(n, time)| format!("2027-01-{},{time},haircut,ana,Carla,\n", 15 + n));
        desk.write("diary.csv", format!("{HEADER}\n{}", rows.collect::<String>()));
        let ran = desk.run(&["import", "diary.csv"]);
        match wanted {
            Ok(diary) => {
                assert_eq!(desk.diary(&["start", "end"]), diary, "{ran:?}");
                assert_eq!(ran.out.contains("outside the hours"), times[0] != "2:30", "{ran:?}");
            }
            Err(cause) => assert!(ran.status == Some(1) && ran.err.contains(cause), "{ran:?}"),
        }
    }
}

#[test]
fn cells_that_disagree_are_refused_once_for_each_cause() {
    let desk = Desk::salon();
    let row = |n: usize| match n % 4 {
        0 => format!("{n}.13.2027x,10:00,haircut,ana,Carla,,,,\n"),
        1 => format!("2027-01-13,10:00,haircut,ana,Carla {n},,11:00,45,\n"),
        2 => format!("2027-01-13,10:00,haircut,ana,Carla {n},,,,Limbo\n"),
        _ => format!("2027-01-13,10:00,Tattoo {},ana,Carla {n},,,,\n", n % 8),
    };
    desk.write("diary.csv", format!("{HEADER},End,Duration,Status\n{}", (0..400).map(row).collect::<String>()));
    let said = desk.refused(&["import", "diary.csv"]);
    assert!(said.len() < 2000 && said.matches("100 in all").count() == 4 && !said.contains("variant"), "{said}");
    assert!(said.contains("lines 2, 6, 10, 14, 18 and 95 more") && said.contains("Others have \"Tattoo 7\""), "{said}");
    assert!(desk.refused(&["import", "diary.csv", "--column", "minutes=", "--dry-run"]).contains("an earlier row"));
    assert!(desk.refused(&["import", "diary.csv", "--column", "date=Wann"]).contains("no heading \"Wann\""));
}

#[test]
fn a_line_that_is_read_in_a_new_way_is_not_added_again() {
    let desk = Desk::salon();
    let file = "Date,Time,Service,Staff,Name,Last name,Country code,Phone,Appointment ID,Status\n\
        2026-12-02,10:00,Haircut,Ana,Carla,Dias,1,2025550143,A1,Completed\n\
        2026-12-03,10:00,Haircut,Ana,Rui,Melo,,,S1,Cancelled\n\
        2026-12-03,10:00,Haircut,Ana,Rui,Melo,,,A2,Completed\n\
        2026-12-10,2:30,Haircut,Ana,Rui,Melo,,,S1,Completed\n\
        2026-12-11,10:00,Perm,Zélia,Lia,Prado,,,,Completed\n";
    load(&desk, &file.replace("2:30", "02:30"), &["--column=last_name=", "--column=country_code=", "--column=id="]);
    let before = desk.diary(&["id"]);
    load(&desk, file, &[]);
    assert_eq!((before.len(), desk.diary(&["id"])), (5, before));

    // An id that comes to be shared, and a service and a person that come into the business file.
    let desk = Desk::salon();
    load(
        &desk,
        &file
            .replace("S1,Completed", "S1,Completed\n")
            .lines()
            .filter(|it| !it.contains("2:30"))
            .collect::<Vec<_>>()
            .join("\n"),
        &[],
    );
    let more = "\n[[services]]\nid = \"p1\"\nname = \"Perm\"\nminutes = 90\nprice = 1\n[[staff]]\nid = \"z\"\nname = \"Zélia\"\nservices = [\"p1\"]\n";
    desk.write("business.toml", desk.read("business.toml") + more);
    desk.ok(&["apply", "business.toml"]);
    assert!(load(&desk, file, &[]).contains("Added: 1."));
}

#[test]
fn the_dates_that_share_an_id_are_a_series() {
    let desk = Desk::salon();
    let rows = [
        "2027-01-13,10:00,Haircut,Ana,Carla,,S",
        "2027-01-20,10:00,Haircut,Ana,Carla,,S",
        "2027-01-14,10:00,Haircut,Bia,Rui,,V",
        "2027-01-14,15:00,Manicure,Bia,Rui,,V",
    ];
    load(&desk, &format!("{HEADER},Booking ID\n{}", rows.join("\n")), &[]);
    let series = desk.diary(&["series_id"]);
    assert!(series[..2] == ["", ""] && series[2].starts_with("SR-") && series[2] == series[3], "{series:?}");
}

#[test]
fn an_export_imports_again_whoever_has_left_and_whatever_the_name() {
    let (old, new) = (Desk::salon(), Desk::empty());
    let said =
        load(&old, &format!("{HEADER},price,paid\n2027-01-08,10:00,Perm + set,Zélia,Carla Dias,,120,yes\n"), &[]);
    assert!(said.contains("\"Perm + set\" (1), \"Zélia\" (1)"), "{said}");
    assert!(
        old.ok(&["report", "2027-01-01", "2027-01-10", "--per", "staff"])
            .lines()
            .any(|it| it.starts_with("Zélia") && it.contains("120.00"))
    );
    old.ok(&[
        "book",
        "colour",
        "2027-01-16",
        "09:00",
        "--and",
        "manicure",
        "--name",
        &"\u{fb2c}".repeat(100),
        "--notes",
        "n/a",
    ]);
    old.ok(&["export", "out.csv"]);
    new.write(
        "business.toml",
        old.read("business.toml")
            .replace("bia", "cleo")
            .replace("Bia Rocha", "Cleo")
            .replace("manicure", "nails")
            .replace("Manicure", "Nails"),
    );
    new.ok(&["apply", "business.toml"]);
    load(&new, &old.read("out.csv"), &[]);
    let fields = ["id", "start", "end", "service", "staff", "staff_id", "customer", "price", "notes"];
    assert_eq!(new.diary(&fields), old.diary(&fields));
    assert_eq!(new.json(&["pending"])["conflicts"][0]["booking"]["date"], "2027-01-16");
    new.ok(&["verify"]);
}

#[test]
fn a_client_list_gives_records_and_numbers_but_none_to_a_name_that_is_shared() {
    let desk = Desk::salon();
    let diary = "Date,Service,Team member,Client,Status\n2026-12-02 10:00,Haircut,Ana,CARLA DIAS,Completed\n2026-12-03 10:00,Haircut,Ana,Rui Melo,Completed\n";
    let others: String = (0..40).map(|n| format!("Guest,{n},No,,11 95555-02{:02},,\n", n / 2)).collect();
    desk.write(
        "clients.csv",
        "First Name,Last Name,Blocked,Block Reason,Mobile Number,Telephone,Note\nCarla,Dias,No,,5511955550100,1133330000,Allergic to PPD\n\
         Rui,Melo,Yes,Three no-shows,,11 95555-0101,\nRui,Melo,No,,11 95555-0102,,\nLia,Prado,No,,,,Likes tea\n"
            .to_owned()
            + &others,
    );
    desk.write("diary.csv", diary);
    assert_eq!(desk.json(&["import", "diary.csv", "--clients", "clients.csv", "--dry-run"])["clients"]["new"], 44);
    assert_eq!(desk.json(&["customers", "guest"])["total"], 0);
    let said = load(&desk, diary, &["--clients", "clients.csv"]);
    assert!(said.contains("their number: Rui Melo."), "{said}");
    load(&desk, diary, &[]);
    assert_eq!(desk.diary(&["customer", "phone"]), ["CARLA DIAS|+5511955550100", "Rui Melo"]);
    let found = |query| desk.json(&["customers", query])["customers"][0].take();
    assert_eq!(
        (&found("0100")["note"], &found("0100")["visits"], &found("0101")["barred"]),
        (&"Allergic to PPD".into(), &1.into(), &true.into())
    );
    desk.ok(&["set-customer", "11 95555-0101", "--barred", "no", "--note", "Forgiven"]);
    assert_eq!(desk.json(&["import", "--clients", "clients.csv"])["clients"]["present"], 44);
    assert_eq!((&found("0101")["barred"], &desk.json(&["customers", "guest"])["total"]), (&false.into(), &40.into()));
    desk.ok(&["verify"]);
}

#[test]
fn a_corrected_row_is_told_of_and_not_added_beside_itself() {
    let row = |cells: &str| format!("{HEADER},End,Status,Booking ID\n2027-01-08,10:00,{cells}\n");
    for (first, corrected) in [
        ("Haircut,Ana,Carla,,,Completed,", "Haircut,Ana,Carla,11 95555-0100,,Completed,"),
        ("Haircut,Ana,Carla,11 95555-0101,,Completed,", "Haircut,Ana,Carla,11 95555-0100,,Completed,"),
        ("Hair kut,Ana,Carla,,,Completed,", "Haircut,Ana,Carla,,,Completed,"),
        ("Haircut,,Carla,,,,", "Haircut,Bia,Carla,,,,"),
        ("Haircut,Ana,Carla,,,,K", "Haircut,Bia,Carla,,,,K"),
        ("Haircut,Ana,Carla,,11:00,,K", "Haircut,Ana,Carla,,12:00,,K"),
    ] {
        let desk = Desk::salon();
        load(&desk, &row(first), &[]);
        desk.write("diary.csv", row(corrected));
        assert!(desk.refused(&["import", "diary.csv"]).contains("with other details"), "{corrected}");
        assert_eq!(desk.diary(&["id"]).len(), 1);
    }
    // Two of one name at one time, in a file that has grown.
    let (desk, one) = (Desk::salon(), row("Haircut,Ana,Walk-in,,,Completed,"));
    load(&desk, &one, &[]);
    assert!(load(&desk, &(one + "2027-01-08,10:00,Haircut,Bia,Walk-in,,,Completed,"), &[]).contains("Added: 1."));

    desk.write("clients.csv", "Name,Phone\nWalk-in,11 95555-0100");
    assert!(
        load(&desk, &row("Haircut,Ana,Walk-in,,,Completed,"), &["--clients", "clients.csv"])
            .contains("in the diary lacks")
    );
}

#[test]
fn a_column_that_a_booking_would_be_wrong_without_is_read_or_asked_about() {
    let desk = Desk::salon();
    let file = |heading: &str, cell: &str| {
        format!("Date,Time,Service,Client,{heading}\n2027-01-13,10:00,Haircut,Carla,{cell}\n")
    };
    for (heading, cell, wanted) in [
        ("With whom", "Bia", "--column staff=\"With whom\""),
        ("Outcome", "Cancelled", "--column status=\"Outcome\""),
        ("Duration (hours)", "2", "--column minutes=\"Duration (hours)\""),
        ("Price,Payment Currency", "50,USD", "and not in BRL"),
    ] {
        desk.write("diary.csv", file(heading, cell));
        assert!(desk.refused(&["import", "diary.csv"]).contains(wanted), "{heading}");
    }
    let past = "2027-01-06,10:00,Haircut,Rui,Bia,no\n";
    let said = load(&desk, &(file("Booked by,Attended", "Bia,no") + past), &["--column", "staff="]);
    assert!(said.contains("whoever is free. Their lines: 2.") && !said.contains("Unassigned"), "{said}");
    assert_eq!(desk.diary(&["customer", "status"]), ["Carla|confirmed", "Rui|no_show"]);
}

#[test]
fn history_that_says_nothing_of_payment_is_warned_of_and_can_be_counted() {
    let text = format!("{HEADER},Status,Net sales\n2026-12-02,10:00,Haircut,Ana Lima,Carla Dias,,Completed,95.00\n");
    let as_paid = ["--column", "amount_paid=Net sales", "--column", "price="];
    for (options, is_warned, revenue) in [(&[][..], true, 0), (&as_paid, false, 9500)] {
        let desk = Desk::salon();
        assert_eq!(load(&desk, &text, options).contains("none is revenue"), is_warned);
        assert_eq!(desk.json(&["report", "2026-12-01", "2026-12-31"])["total"]["revenueCents"], revenue);
    }
}
