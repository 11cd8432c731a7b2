//! Customers' records: finding and listing them, their totals, and staff's notes.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use slotkeeper_tests::shop::*;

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
        assert_eq!(each(&shop.customers(query).await, "name"), ["Márcia d'Ávila-Gonçalves"], "{query}");
    }
    assert_eq!(each(&shop.customers("mar").await, "name"), ["Walter Mar", "Márcia d'Ávila-Gonçalves", "Marcos Reis"]);
    assert_eq!(list(&shop.customers("0100").await).len(), 2);
    for query in ["arcia", "marcia reis", "9999", "BK-23456789"] {
        assert_eq!(shop.customers(query).await, json!([]), "{query}");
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
            shown.iter().all(|name| fits(name)) && shown.len() >= count.min(20) && found.to_string().len() < 8000,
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
        let it = shop.customers("carla").await[0].take();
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
    assert_eq!(each(&shop.customers("0100").await, "note"), ["Owes 20"]);
    let id = shop.book(json!({})).await;
    assert_eq!(each(&shop.customers("0100").await, "name"), ["Carla Dias"]);
    done(set(&shop, json!({"note": "Allergic to PPD"})).await);
    let set_nina = set(&shop, json!({"customer_name": "Nina Dias", "note": "none"})).await;
    assert_eq!(set_nina["customers"], shop.customers(CARLA).await);
    done(set(&shop, json!({"note": "Ring after six"})).await);
    assert_eq!(
        each(&shop.customers("dias").await, "note"),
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
        each(&set(&shop, json!({"customer_name": "nina dias", "note": ""})).await["customers"], "note"),
        ["Ring after six / Allergic to PPD", "Ring after six"]
    );
    assert_eq!(outcome(&set(&shop, json!({})).await), "bad_input");
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_record_that_is_full_keeps_the_nearest_bookings_and_says_so() {
    let shop = Shop::open(salon()).await;
    let visit = |n| with(past(n, "Walk-in", None), json!({"service": "cut + cut + cut + cut + cut + cut + cut + cut"}));
    shop.import((0..240).map(visit).collect()).await;
    let next = shop.seat(json!({"customer_name": "Walk-in", "customer_phone": null})).await;
    let record = shop.customers("walk").await[0].take();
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

#[tokio::test]
async fn a_surname_is_found_however_it_is_spaced() {
    let shop = Shop::open(salon()).await;
    let names = ["Niamh O'Brien", "Jan van der Kirk", "Rory Mc Donald", "Ann-Marie MacLeod"];
    shop.import(names.iter().enumerate().map(|(n, name)| past(n, name, Some(phone(n)))).collect()).await;
    let queries = [
        &["o brien", "obrien", "brien"][..],
        &["vanderkirk", "van der kirk", "derkirk jan"],
        &["mcdonald", "mc donald", "donald"],
        &["annmarie", "marie", "ann mac leod"],
    ];
    for (name, queries) in names.into_iter().zip(queries) {
        for query in queries {
            assert_eq!(each(&shop.customers(query).await, "name"), [name], "{query}");
        }
    }
}

#[tokio::test]
async fn pages_give_each_customer_once_with_or_without_a_query() {
    let shop = Shop::open(salon()).await;
    let names: Vec<String> = (0..230).map(|n| format!("Ana {:03}", n * 7 % 230)).collect();
    shop.import(names.iter().enumerate().map(|(n, name)| past(n, name, (n % 2 == 0).then(|| CARLA.into()))).collect())
        .await;
    done(set(&shop, json!({"customer_phone": phone(1), "barred": true})).await);
    let mut sorted = names.clone();
    sorted.sort();

    let first = done(shop.staff("customers", json!({})).await);
    let second = done(shop.staff("customers", json!({"cursor": first["cursor"]})).await);
    assert_eq!((&first["total"], &second["total"], &second["cursor"]), (&json!(231), &json!(231), &Value::Null));
    let listed = [each(&first["customers"], "name"), each(&second["customers"], "name")].concat();
    assert_eq!((&listed[..230], listed[230]), (&sorted.iter().map(String::as_str).collect::<Vec<_>>()[..], ""));

    for (query, count) in [("ana", 230), ("0100", 115)] {
        let found = shop.all("customers", "customers", json!({"query": query})).await;
        let distinct: std::collections::BTreeSet<_> = each(&found, "customer_id").into_iter().collect();
        assert_eq!((list(&found).len(), distinct.len()), (count, count), "{query}");
    }
}

#[tokio::test]
async fn staff_see_the_id_and_the_note_wherever_they_see_a_booking() {
    let shop = Shop::open(salon()).await;
    let id = shop.book(json!({"service": "colour"})).await;
    done(shop.set_customer("carla", json!({"note": "Allergic to PPD", "customer_name": "Carla Dias Reis"})).await);
    let views = [
        shop.staff("booking", json!({"booking_id": id})).await["booking"].take(),
        shop.staff("bookings", json!({})).await["bookings"][0].take(),
        shop.staff("pending", json!({})).await["unconfirmed"][0].take(),
        shop.staff("move", json!({"booking_id": id, "new_time": "14:00"})).await["booking"].take(),
    ];
    let customer_id = shop.customer_id("carla").await;
    for view in views {
        let shown = ["customer_id", "customer_note", "customer", "current_name"].map(|field| view[field].clone());
        assert_eq!(shown, [customer_id.as_str(), "Allergic to PPD", "Carla Dias", "Carla Dias Reis"], "{view}");
    }
    assert!(shop.staff("day", json!({"date": WED})).await.to_string().contains("Allergic to PPD"));
    let owner = shop.as_role(json!({"role": "owner"})).await;
    let ids = [
        owner.call("find_customers", json!({"query": customer_id})).await["customers"][0]["customerId"].take(),
        owner.call("get_customer_by_phone", json!({"phone": CARLA})).await["matches"][0]["client"]["customerId"].take(),
        owner.call("get_appointments_today", json!({"date": WED})).await["appointments"][0]["customerId"].take(),
    ];
    assert_eq!(ids, [customer_id.as_str(); 3]);
}

#[tokio::test]
async fn a_change_that_is_refused_says_why_and_changes_nothing() {
    let shop = Shop::open(salon()).await;
    shop.book(json!({})).await;
    shop.book(json!({"customer_name": "Nina Dias", "time": "15:00"})).await;
    shop.seat(json!({"customer_name": "Walter", "customer_phone": null, "date": THU})).await;
    let before = shop.staff("customers", json!({})).await;
    for (who, fields, reason) in [
        ("carla", json!({"email": "carla at home"}), "bad_customer_email"),
        ("carla", json!({"language": "fr"}), "wrong_value"),
        ("carla", json!({"customer_name": "DIAS, Nina"}), "same_customer"),
        ("carla", json!({"other_phones": (0..7).map(phone).collect::<Vec<_>>()}), "too_many_phones"),
        ("carla", json!({"other_phones": ["737 874 2833"]}), "hidden_number"),
        ("carla", json!({"note": "New", "if_note": "Old"}), "stale_note"),
        ("carla", json!({"customer_id": "CU-23456789"}), "no_such_customer"),
        ("walter", json!({"note": "Rude", "barred": true}), "bar_needs_phone"),
        ("walter", json!({"other_phones": [phone(1)]}), "other_phones_need_phone"),
    ] {
        assert_eq!(shop.set_customer(who, fields.clone()).await["reason"], reason, "{fields}");
    }
    assert_eq!(set(&shop, json!({"email": "dias@example.com"})).await["reason"], "unclear_customer");
    assert_eq!(set(&shop, json!({"customer_name": "carla dias", "new": true})).await["reason"], "same_customer");
    assert_eq!(shop.staff("customers", json!({})).await, before);
}
