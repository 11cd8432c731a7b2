//! Arguments as models and messaging platforms really send them.

use serde_json::json;
use slotkeeper_rules::base::money::{Amount, Money, average};
use slotkeeper_rules::base::parse::Time;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_tests::shop::*;

fn read_phone(typed: &str, country: &str) -> Option<Phone> {
    Phone::parse(typed, country.to_owned().try_into().ok()?).ok()
}

#[test]
fn one_person_is_one_phone_however_it_is_written() {
    let people: [(&str, &[&str]); 6] = [
        (
            "BR",
            &[
                "+5541985550100",
                "(41) 98555-0100",
                "041 8555-0100",
                "554185550100@c.us",
                "5541985550100:7@s.whatsapp.net",
            ],
        ),
        (
            "BR",
            &[
                "+5541985550100",
                "\u{202a}+55\u{a0}41 98555‑0100\u{202c}",
                "＋５５ ４１ ９８５５５０１００",
                "tel:+55-41-98555-0100",
            ],
        ),
        ("MX", &["+525555550100", "55 5555 0100", "whatsapp:+5215555550100", "5215555550100"]),
        ("AR", &["+5491155550100", "+54 11 5555-0100", "011 15-5555-0100"]),
        ("EG", &["+201005550100", "٠١٠٠٥٥٥٠١٠٠", "00201005550100"]),
        ("GB", &["+12025550173", "12025550173@c.us", "001 202 555 0173", "WhatsApp:12025550173"]),
    ];
    for (country, spellings) in people {
        let first = read_phone(spellings[0], country).unwrap();
        assert_eq!(first.to_string(), spellings[0]);
        for typed in spellings {
            assert_eq!(read_phone(typed, country).as_ref(), Some(&first), "{typed}");
        }
    }
    assert_ne!(read_phone("41 3555-0100", "BR").unwrap(), read_phone("41 93555-0100", "BR").unwrap());
}

#[test]
fn what_cannot_be_dialled_is_not_a_phone() {
    for typed in [
        "",
        "anonymous",
        "95555-0100",
        "5511955550100@lid",
        "5.51196E+12",
        "11 95555 0100 x2",
        "+999123456789",
        "(001) 95555-0100",
    ] {
        assert_eq!(read_phone(typed, "BR"), None, "{typed}");
    }
}

#[test]
fn times_in_many_spellings() {
    let good = [
        ("9:00", "09:00"),
        ("09:00:00.000", "09:00"),
        ("2:30\u{202f}PM", "14:30"),
        ("3 p.m.", "15:00"),
        ("12am", "00:00"),
        ("12:15 pm", "12:15"),
        ("14h30", "14:30"),
        ("14:00-0300", "14:00-03:00"),
        ("14:00 UTC", "14:00+00:00"),
    ];
    for (typed, meant) in good {
        assert_eq!(Time::parse(typed).unwrap().to_string(), meant);
    }
    for typed in
        ["", "3", "25:00", "9:60", "9:5", "13 pm", "09:00:30", "-1:00", "9:00-10:00:00", "2027-01-13T09:00", "９:é"]
    {
        assert!(Time::parse(typed).is_err(), "{typed}");
    }
}

#[test]
fn prices_are_exact_in_each_currency() {
    let read = |amount, code: &str| {
        let amount: Amount = serde_json::from_value(amount).unwrap();
        Money::parse(&amount, code.to_owned().try_into().unwrap()).ok().map(|money| (money.minor, money.to_string()))
    };
    assert_eq!(read(json!(19.99), "USD"), Some((1999, "19.99 USD".into())));
    assert_eq!(read(json!("0.05"), "EUR"), Some((5, "0.05 EUR".into())));
    assert_eq!(read(json!("4500.00"), "JPY"), Some((4500, "4500 JPY".into())));
    assert_eq!(read(json!(12.5), "KWD"), Some((12_500, "12.500 KWD".into())));
    for (amount, code) in [(json!(-1), "USD"), (json!(1.005), "USD"), (json!("15.000"), "CLP"), (json!(1e30), "USD")] {
        assert_eq!(read(amount, code), None);
    }
    assert_eq!([average(0, 0), average(3, 2), average(4, 3)], [0, 2, 1]);
}

#[tokio::test]
async fn a_wrong_argument_is_named() {
    let shop = Shop::open(salon()).await;
    let wrong = [
        ("stylist", json!("bia")),
        ("time", json!(10)),
        ("date", json!(null)),
        ("customer_phone", json!(null)),
        ("customer_confirmed", json!("yes")),
        ("customer_name", json!("é".repeat(101))),
        ("service", json!("x".repeat(1001))),
    ];
    for (name, value) in wrong {
        let reply = shop.ask(json!({name: value})).await;
        assert_eq!(outcome(&reply), "bad_input");
        assert!(reply["message"].as_str().unwrap().contains(name), "{reply}");
    }
    assert_eq!(shop.call("list_services", json!("{}")).await["error"]["code"], -32602);
}

#[tokio::test]
async fn a_date_that_cannot_be_meant_is_refused_and_the_reply_says_what_today_is() {
    let shop = Shop::open(salon()).await;
    for (date, code) in [
        ("2027-02-29", "bad_date"),
        ("2027-14-01", "bad_date"),
        ("01/02/2027", "bad_date"),
        ("tomorrow", "bad_date"),
        ("2026-01-14", "in_past"),
    ] {
        let reply = shop.ask(json!({"date": date})).await;
        assert_eq!((outcome(&reply), &reply["today"]), (code, &json!(TODAY)), "{date}");
    }
}

#[tokio::test]
async fn a_blank_name_is_missing_and_an_unknown_one_is_answered_with_the_choices() {
    let shop = Shop::open(salon()).await;
    assert_eq!(outcome(&shop.ask(json!({"customer_name": "   "})).await), "missing_name");
    let refused = shop.slots(json!({"staff": "Otto"})).await;
    assert!(refused["message"].as_str().unwrap().contains("Ana Lima, Bia Rocha"), "{refused}");
}

#[tokio::test]
async fn form_is_forgiven() {
    let shop = Shop::open(salon()).await;
    let loose =
        json!({"service": " COLORACAO ", "staff": "", "time": "10:00:00-03:00", "customer_name": "é".repeat(100)});
    assert_eq!(outcome(&shop.ask(with(loose.clone(), json!({"customer_confirmed": "False"}))).await), "preview");
    let id = shop.ask(with(loose, json!({"customer_confirmed": " true"}))).await["booking"]["id"].take();
    assert_eq!(outcome(&shop.cancel(&id.as_str().unwrap().to_lowercase().replace('-', " ")).await), "cancelled");
    assert_eq!(outcome(&shop.ask(json!({"time": "10:00Z"})).await), "bad_time");
}

#[tokio::test]
async fn a_first_name_must_belong_to_one_person() {
    let mut config = salon();
    config["staff"] = json!([
        {"id": "lima", "name": "Ana Lima", "services": ["cut"]},
        {"id": "souza", "name": "Ana Souza", "services": ["cut"]},
        {"id": "silva", "name": "José Silva", "services": ["cut"]},
    ]);
    let shop = Shop::open(config).await;
    assert_eq!(outcome(&shop.ask(json!({"staff": "Ana"})).await), "unknown_staff");
    assert_eq!(shop.ask(json!({"staff": "jose"})).await["preview"]["staff_id"], "silva");
}
