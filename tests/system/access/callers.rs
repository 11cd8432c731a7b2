//! Who is calling, how much one caller may do, and arguments as platforms send them.

use serde_json::{Value, json};
use slotkeeper_rules::base::country::Country;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::scan;

fn caller(text: &str, country: &str) -> Option<String> {
    Phone::of_caller(text, Country::try_from(country.to_owned()).expect("a country"))
        .map(|lookup| lookup.phone.to_string())
}

#[test]
fn a_stand_in_an_extension_or_anonymous_is_no_caller() {
    let stand_ins = ["266696687", "7378742833", "2562533", "8656696", "86282452253", "0000000000"];
    let addresses =
        ["sip:anonymous@anonymous.invalid", "sip:1001@pbx.example", "tel:1001;phone-context=example.com", "Anonymous"];
    for country in ["BR", "US", "DE", "GB", "CN"] {
        assert_eq!(caller(CARLA, country).as_deref(), Some(CARLA), "{country}");
        for text in stand_ins
            .iter()
            .flat_map(|it| [it.to_string(), format!("+{it}"), format!("sip:+{it}@a.example")])
            .chain(addresses.map(String::from))
        {
            assert_eq!(caller(&text, country), None, "{text} in {country}");
        }
    }
}

#[test]
fn the_number_is_read_from_an_address_and_never_gains_a_second_country_code() {
    for (text, country, wanted) in [
        ("sip:+5511955550100@pbx.example;user=phone", "BR", CARLA),
        ("\"+5511955550999\" <sips:11955550100@pbx.example:5061>;tag=7", "BR", CARLA),
        ("<tel:+55-11-95555-0100;cpc=ordinary>", "US", CARLA),
        ("4915228817386", "DE", "+4915228817386"),
        ("015228817386", "DE", "+4915228817386"),
        ("12025550143", "BR", "+12025550143"),
        ("5511955550100", "BR", CARLA),
        ("55955550100", "BR", "+5555955550100"),
    ] {
        assert_eq!(caller(text, country).as_deref(), Some(wanted), "{text} in {country}");
    }
}

#[tokio::test]
async fn callers_who_hide_their_number_are_not_one_customer() {
    let shop = Shop::open(salon()).await;
    let hidden = shop.as_role(json!({"role": "customer"})).await.called_from("+86282452253");
    assert_eq!(outcome(&hidden.ask(json!({"customer_phone": "+86282452253"})).await), "bad_phone");
    hidden.book(json!({})).await;
    assert_eq!(outcome(&hidden.call("find_bookings", json!({"customer_phone": CARLA})).await), "caller_unverified");
}

#[tokio::test]
async fn one_caller_has_a_tenth_of_the_rate_and_cannot_use_up_the_rest() {
    let shop = Shop::open(salon()).await;
    for (rate, share) in [(40, 30), (400, 40)] {
        let key = shop.as_role(json!({"role": "customer", "calls_per_minute": rate})).await;
        let mut answered = 0;
        for spelling in [CARLA, "11955550100"].iter().cycle().take(60) {
            answered += usize::from(key.called_from(spelling).call("list_services", json!({})).await["ok"] == true);
        }
        assert_eq!(answered, share);
        done(key.called_from(&phone(1)).call("list_services", json!({})).await);
    }
}

#[tokio::test]
async fn one_caller_makes_twenty_changes_a_day_and_can_always_cancel() {
    let shop = Shop::open(salon()).await;
    let chat = shop.as_role(json!({"role": "customer"})).await;
    // An unverified caller is known only by the booking, and its making counted toward the allowance.
    for (caller, moves) in [(chat.called_from(CARLA), 19), (chat.clone(), 20)] {
        let id = caller.book(json!({"date": THU})).await;
        for time in ["11:00", "12:00"].iter().cycle().take(moves) {
            assert_eq!(outcome(&caller.reschedule(&id, THU, time).await), "rescheduled");
        }
        assert_eq!(outcome(&caller.reschedule(&id, THU, "15:00").await), "limit_reached");
        assert_eq!(outcome(&caller.cancel(&id).await), "cancelled");
    }
    assert_eq!(outcome(&chat.called_from(CARLA).ask(json!({})).await), "limit_reached");
    shop.at("2027-01-12T00:00:00-03:00");
    chat.called_from(CARLA).book(json!({})).await;
}

#[tokio::test]
async fn a_platforms_own_fields_and_words_for_nothing_are_left_out() {
    let shop = Shop::open(salon()).await;
    let anyone = done(shop.slots(json!({"staff": null})).await);
    let n8n = json!({"staff": null, "toolCallId": "1", "sessionId": "2", "action": "sendMessage", "chatInput": "hi"});
    assert_eq!(shop.slots(n8n).await, anyone);
    for word in ["null", "None", " undefined", "any", "Anyone"] {
        assert_eq!(shop.slots(json!({"staff": word, "after": "none"})).await, anyone, "{word}");
    }
    let refused = shop.slots(json!({"colour": "red"})).await;
    assert!(outcome(&refused) == "bad_input" && refused["message"].to_string().contains("colour"));
    shop.book(json!({"customer_phone": 11_955_550_100_u64, "customer_name": "None"})).await;
    assert_eq!(
        each(&shop.call("find_bookings", json!({"customer_phone": CARLA})).await["bookings"], "customer"),
        ["None"]
    );

    let staff = json!([salon()["staff"][0], {"id": "any", "name": "Any Souza", "services": ["cut", "nails"]}]);
    done(shop.staff("apply", json!({"config": with(salon(), json!({"staff": staff}))})).await);
    assert_eq!(shop.ask(json!({"staff": "any", "date": THU})).await["preview"]["staff"], "Any Souza");
}

#[tokio::test]
async fn whole_words_of_a_name_are_enough_where_they_fit_one() {
    let service = |id: &str, name: &str| json!({"id": id, "name": name, "minutes": 60, "price": 80});
    let services = json!([service("cbd", "Cut & Blow Dry"), service("kids", "Children's Cut")]);
    let person = |id: &str, name: &str| json!({"id": id, "name": name, "services": ["cbd", "kids"]});
    let staff = json!([person("m1", "Dra. Marta Simões"), person("m2", "Marta Reis")]);
    let shop = Shop::open(with(salon(), json!({"services": services, "staff": staff}))).await;
    let ask =
        async |service: &str, staff: &str| -> Value { shop.ask(json!({"service": service, "staff": staff})).await };
    for service in ["blow-dry", "cut and blow dry"] {
        let preview = &ask(service, "Marta Simoes").await["preview"];
        assert_eq!((&preview["service"], &preview["staff"]), (&json!("Cut & Blow Dry"), &json!("Dra. Marta Simões")));
    }
    for (reply, names) in [
        (ask("cut", "m1").await, ["Cut & Blow Dry", "Children's Cut"]),
        (ask("cbd", "marta").await, ["Simões", "Reis"]),
    ] {
        assert!(
            reply["ok"] == false && names.iter().all(|name| reply["message"].to_string().contains(name)),
            "{reply}"
        );
    }
    assert_eq!(ask("blo", "m1").await["ok"], false);
    let imported = shop.staff("import", json!({"rows": [wish(json!({"service": "blow dry", "staff": "m1"}))]})).await;
    assert_eq!(imported["results"][0]["error"], "unknown_service");
}

#[tokio::test]
async fn an_old_protocol_is_spoken_and_a_made_up_tool_name_is_not_logged() {
    let shop = Shop::open(salon()).await;
    let hello =
        json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let (_, answer) = shop.rpc_with(&[("mcp-protocol-version", "2024-11-05")], "initialize", hello).await;
    assert_eq!(answer["result"]["protocolVersion"], "2024-11-05");
    shop.call("carla_dias_is_pregnant", json!({})).await;
    let log = format!("{:?}", scan(&shop.database, "audit"));
    assert!(log.contains("(unknown)") && !log.contains("carla"));
}
