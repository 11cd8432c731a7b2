//! Customers' records: finding them, notes, corrections, and erasure.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

async fn customers(shop: &Shop, query: &str) -> Value {
    done(shop.staff("customers", json!({"query": query})).await)["customers"].take()
}

async fn set(shop: &Shop, fields: Value) -> Value {
    shop.staff("set_customer", with(json!({"customer_phone": CARLA}), fields)).await
}

fn past(n: usize, name: &str, phone: Option<String>) -> Value {
    let date = chrono::NaiveDate::from_ymd_opt(2020, 1, 1).expect("a date") + chrono::Days::new(n as u64);
    wish(json!({"date": date, "status": "completed", "customer_name": name, "customer_phone": phone}))
}

#[tokio::test]
async fn a_customer_is_found_by_whatever_staff_remember() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"customer_name": "Márcia d'Ávila-Gonçalves"})).await;
    shop.book(json!({"customer_name": "Marcos Reis", "time": "15:00", "customer_phone": "+5521944440100"})).await;
    shop.seat(json!({"customer_name": "Walter Mar", "time": "12:00", "customer_phone": null})).await;
    for query in ["marcia", "GONC", "gonçalves MÁR", "davila", "55-0100", "011 95555-0100", &id.to_lowercase()] {
        assert_eq!(each(&customers(&shop, query).await, "name"), ["Márcia d'Ávila-Gonçalves"], "{query}");
    }
    assert_eq!(each(&customers(&shop, "mar").await, "name"), ["Walter Mar", "Márcia d'Ávila-Gonçalves", "Marcos Reis"]);
    assert_eq!(list(&customers(&shop, "0100").await).len(), 2);
    for query in ["arcia", "marcia reis", "9999", "BK-23456789"] {
        assert_eq!(customers(&shop, query).await, json!([]), "{query}");
    }
    assert_eq!(outcome(&shop.staff("customers", json!({"query": " - "})).await), "bad_input");
}

#[tokio::test]
async fn a_search_finds_and_counts_exactly_those_whose_words_fit() {
    let (shop, mut rng) = (Shop::open(salon()).await, StdRng::seed_from_u64(16));
    let mut word = |least: usize| -> String {
        (0..rng.random_range(least..4)).map(|_| ['a', 'b'][rng.random_range(0..2)]).collect()
    };
    let names: Vec<String> = (0..120).map(|_| format!("{} {}", word(2), word(2))).collect();
    shop.import(names.iter().enumerate().map(|(n, name)| past(n, name, Some(phone(n)))).collect()).await;
    for n in 0..40 {
        let query: Vec<String> = (0..1 + n % 3).map(|_| word(1)).collect();
        let fits = |name: &str| query.iter().all(|start| name.split(' ').any(|word| word.starts_with(start)));
        let (found, count) = (
            shop.staff("customers", json!({"query": query.join(" ")})).await,
            names.iter().filter(|it| fits(it)).count(),
        );
        let shown = each(&found["customers"], "name");
        assert_eq!(found["total"], count, "{query:?}");
        assert!(
            shown.iter().all(|name| fits(name)) && shown.len() >= count.min(30) && found.to_string().len() < 8000,
            "{query:?}"
        );
    }
}

#[tokio::test]
async fn a_record_follows_every_mark_and_its_undoing() {
    let shop = Shop::open(salon()).await;
    let (first, second) =
        (shop.seat(json!({"date": "2026-11-02"})).await, shop.seat(json!({"date": "2026-12-01"})).await);
    let (later, next) = (shop.book(json!({"date": THU})).await, shop.book(json!({})).await);
    let record = async || {
        let it = customers(&shop, "carla").await[0].take();
        json!([it["visits"], it["no_shows"], it["last_visit"]["id"], it["next_booking"]["id"]])
    };
    assert_eq!(record().await, json!([2, 0, second, next]));
    done(shop.staff("set_status", json!({"booking_id": second, "status": "no_show"})).await);
    done(shop.cancel(&next).await);
    assert_eq!(record().await, json!([1, 1, first, later]));
    done(shop.staff("set_status", json!({"booking_id": second, "status": "confirmed"})).await);
    shop.at("2027-01-14T10:00:00-03:00");
    assert_eq!(record().await, json!([3, 0, later, null]));
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_note_is_on_a_person_or_else_on_the_number_and_no_agent_hears_it() {
    let shop = Shop::open(salon()).await;
    assert_eq!(each(&set(&shop, json!({"note": "Owes 20"})).await["customers"], "name"), [""]);
    assert_eq!(each(&customers(&shop, "0100").await, "note"), ["Owes 20"]);
    let id = shop.book(json!({})).await;
    assert_eq!(each(&customers(&shop, "0100").await, "name"), ["Carla Dias"]);
    done(set(&shop, json!({"note": "Allergic to PPD"})).await);
    let set_nina = set(&shop, json!({"customer_name": "Nina Dias", "note": "none"})).await;
    assert_eq!(set_nina["customers"], customers(&shop, CARLA).await);
    done(set(&shop, json!({"note": "Ring after six"})).await);
    assert_eq!(
        each(&customers(&shop, "dias").await, "note"),
        ["Ring after six / Allergic to PPD", "Ring after six / none"]
    );
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let client = owner.call("get_customer_by_phone", json!({"phone": CARLA})).await["matches"][0]["client"].take();
    assert_eq!(client["note"], "Ring after six / Allergic to PPD");
    let carla = shop.as_role(json!({"role": "customer"})).await.called_from(CARLA);
    let heard = [
        carla.call("list_services", json!({})).await,
        carla.call("find_bookings", json!({})).await,
        carla.cancel(&id).await,
    ];
    assert!(!json!(heard.map(done)).to_string().contains("PPD"));
    assert_eq!(
        each(&set(&shop, json!({"customer_name": "nina dias", "note": ""})).await["customers"], "name"),
        ["Carla Dias"]
    );
    assert_eq!(each(&customers(&shop, "dias").await, "name"), ["Carla Dias"]);
    assert_eq!(outcome(&set(&shop, json!({})).await), "bad_input");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn an_edit_moves_a_booking_to_another_customer_and_makes_no_overlap() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"customer_name": "Karla Diaz"})).await;
    let edit = async |fields: Value| shop.staff("edit", with(json!({"booking_id": id}), fields)).await;
    shop.book(json!({"time": "11:30", "customer_name": "Rui Melo", "customer_phone": phone(2)})).await;
    shop.book(json!({"staff": "bia", "customer_name": "Lia Prado", "customer_phone": phone(3)})).await;
    for (fields, wanted) in [
        (json!({"minutes": 91}), "slot_taken"),
        (json!({"customer_name": "Lia Prado", "customer_phone": phone(3)}), "customer_busy"),
        (json!({"minutes": 0}), "bad_input"),
        (json!({"customer_phone": ""}), "bad_input"),
        (json!({"customer_phone": "12"}), "bad_phone"),
        (json!({"notes": "x", "if_revision": 2}), "stale_request"),
    ] {
        assert_eq!(outcome(&edit(fields.clone()).await), wanted, "{fields}");
    }
    let new = json!({"customer_name": "Carla Dias", "customer_phone": phone(1), "minutes": 90, "notes": "Fringe"});
    let edited = done(edit(new.clone()).await)["booking"].take();
    assert_eq!(json!([edited["end"], edited["notes"], edited["revision"]]), json!(["11:30", "Fringe", 2]));
    assert_eq!(edit(new).await["booking"], edited);
    assert_eq!((customers(&shop, "karla").await, outcome(&shop.cancel(&id).await)), (json!([]), "not_found"));
    assert_eq!(
        outcome(&shop.ask(json!({"staff": "bia", "time": "11:00", "customer_phone": phone(1)})).await),
        "customer_busy"
    );
    let cleared = done(edit(json!({"customer_name": "Cárla Dias", "notes": ""})).await);
    assert_eq!(
        (&cleared["booking"]["notes"], each(&customers(&shop, "carla").await, "name")),
        (&Value::Null, vec!["Cárla Dias"])
    );
    assert_eq!(edit(json!({"no_phone": true})).await["booking"]["phone"], Value::Null);
    done(shop.staff("erase", json!({"booking_id": id})).await);
    assert_eq!(outcome(&edit(json!({"customer_name": "Carla Dias"})).await), "bad_input");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_note_follows_a_corrected_customer_and_a_stranger_does_not_divert_it() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"customer_name": "Karla Dias"})).await;
    shop.as_role(json!({"role": "customer"})).await.book(json!({"customer_name": "Stranger", "date": THU})).await;
    done(set(&shop, json!({"note": "Allergic", "barred": true})).await);
    done(shop.staff("edit", json!({"booking_id": id, "customer_name": "Carla Dias"})).await);
    assert_eq!(each(&customers(&shop, CARLA).await, "note"), ["Allergic", ""]);
    let moved = shop.staff("edit", json!({"booking_id": id, "customer_phone": phone(1)})).await;
    assert_eq!(each(&moved["warnings"], "code"), ["ask_staff"]);
    let found = customers(&shop, "dias").await;
    assert_eq!((each(&found, "phone"), each(&found, "note")), (vec![phone(1).as_str()], vec!["Allergic"]));
    done(set(&shop, json!({"customer_phone": phone(2), "barred": true})).await);
    let looked_up =
        shop.as_role(json!({"role": "owner"})).await.call("get_customer_by_phone", json!({"phone": phone(2)})).await;
    assert_eq!(looked_up["matches"][0]["client"]["barred"], true);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn erasure_takes_every_record_and_note_on_a_number_and_leaves_namesakes() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({"customer_phone": phone(1), "customer_name": "Rui Dias"})).await;
    shop.book(json!({"date": THU})).await;
    for n in 0..12 {
        let name: String = (0..14).map(|word| format!("zq{n}x{word} ")).collect::<String>().chars().take(100).collect();
        done(
            set(&shop, json!({"customer_name": name, "note": "zq", "barred": true, "idempotency_key": n.to_string()}))
                .await,
        );
    }
    let traces = || {
        let stored = format!("{:?}", ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table)));
        ["zq", "arla", "#0100", &CARLA[3..]].map(|it| stored.contains(it))
    };
    assert_eq!(traces(), [true; 4]);
    let erased = shop.staff("erase", json!({"customer_phone": CARLA, "idempotency_key": "once"})).await;
    assert_eq!(erased, json!({"ok": true, "erased": 1, "cancelled": 1, "notes": 12, "messages": 0}));
    assert_eq!(traces(), [false; 4]);
    assert_eq!(each(&customers(&shop, "dias").await, "name"), ["Rui Dias"]);
    assert_eq!(outcome(&shop.ask(json!({"date": THU})).await), "preview");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_record_that_is_full_keeps_the_nearest_bookings_and_says_so() {
    let shop = Shop::open(salon()).await;
    let visit = |n| with(past(n, "Walk-in", None), json!({"service": "cut + cut + cut + cut + cut + cut + cut + cut"}));
    shop.import((0..240).map(visit).collect()).await;
    let next = shop.seat(json!({"customer_name": "Walk-in", "customer_phone": null})).await;
    let record = customers(&shop, "walk").await[0].take();
    assert_eq!(
        json!([record["truncated"], record["last_visit"]["date"], record["next_booking"]["id"]]),
        json!([true, "2020-08-27", next])
    );
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn the_owner_hears_who_has_lapsed_and_a_professional_only_of_their_own() {
    let shop = Shop::open(salon()).await;
    for (n, (name, date, staff)) in [
        ("Lapsed", "2026-06-01", "ana"),
        ("Lapsed Later", "2026-10-10", "bia"),
        ("Recent", "2026-10-11", "ana"),
        ("Rebooked", "2026-06-02", "ana"),
    ]
    .into_iter()
    .enumerate()
    {
        shop.seat(json!({"customer_name": name, "customer_phone": phone(n), "date": date, "staff": staff})).await;
    }
    let rebooked = shop.book(json!({"customer_name": "Rebooked", "customer_phone": phone(3), "staff": "bia"})).await;
    done(shop.cancel(&shop.book(json!({"date": THU})).await).await);
    let (owner, ana) = (
        shop.as_role(json!({"role": "owner"})).await,
        shop.as_role(json!({"role": "professional", "staff": "ana"})).await,
    );
    let since = json!({"notSeenSince": "2026-10-11"});
    for (who, arguments, names) in [
        (&owner, since.clone(), &["Lapsed Later", "Lapsed"][..]),
        (&owner, with(since.clone(), json!({"query": "later"})), &["Lapsed Later"]),
        (&owner, json!({}), &["Recent", "Lapsed Later", "Rebooked", "Lapsed", "Carla Dias"]),
        (&ana, since, &["Rebooked", "Lapsed"]),
        (&ana, json!({"query": "lapsed"}), &["Lapsed"]),
        (&ana, json!({"query": rebooked}), &[]),
    ] {
        let found = who.call("find_customers", arguments.clone()).await;
        assert_eq!(
            (each(&found["customers"], "name"), &found["total"]),
            (names.into(), &json!(names.len())),
            "{arguments}"
        );
    }
}

#[tokio::test]
async fn staff_see_who_is_waiting_and_a_verified_caller_her_own_entries() {
    let shop = Shop::open(with(salon(), json!({"waitlist": true}))).await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    for (who, date, phone) in [(&shop, THU, CARLA.into()), (&chat, WED, phone(1))] {
        done(
            who.call(
                "join_waitlist",
                json!({"service": "cut", "date": date, "customer_name": "Carla", "customer_phone": phone}),
            )
            .await,
        );
    }
    let waiting = shop.all("waitlist", "waitlist", json!({})).await;
    assert_eq!((each(&waiting, "phone"), &waiting[0]["verified"]), (vec![phone(1).as_str(), CARLA], &json!(false)));
    let own = chat.called_from(CARLA).call("find_bookings", json!({})).await;
    assert_eq!(each(&own["waitlist"], "id"), [waiting[1]["id"].as_str().unwrap()]);
}
