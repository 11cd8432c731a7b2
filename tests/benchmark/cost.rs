//! What a booking conversation and an idle month would cost on AWS, from counted requests and list prices.

use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::shop::*;

// In US dollars, for us-east-1 and arm64, with no free tier.
const WRITE_UNIT: f64 = 0.625e-6;
const READ_UNIT: f64 = 0.125e-6;
const API_REQUEST: f64 = 1.0e-6;
const INVOCATION: f64 = 0.2e-6;
const SECOND_AT_512_MB: f64 = 0.000_013_333_4 / 2.0;
const LOGGED_BYTE: f64 = 0.5e-9;
const ALARM_MONTH: f64 = 0.10;
/// One line of the access log, with the 26 bytes that CloudWatch adds to each.
const BYTES_LOGGED_PER_REQUEST: f64 = 90.0;
const S3_LIST_AND_GET: f64 = 5.4e-6;

// Assumed, for warm functions.
const ROUND_TRIP_SECONDS: f64 = 0.010;
const INVOKE_SECONDS: f64 = 0.020;
const BYTES_LOGGED_PER_INVOCATION: f64 = 450.0;

/// As DynamoDB counts them: the names and values of the attributes.
fn size(item: &Value) -> usize {
    let length = |value: &Value| {
        value.as_object().into_iter().flat_map(|it| it.values()).filter_map(Value::as_str).map(str::len).sum::<usize>()
    };
    item.as_object().into_iter().flatten().map(|(name, value)| name.len() + length(value)).sum()
}

/// Read units and write units. A check of the business file is billed as a write of its size.
fn units(transcript: &[(String, String, String)], file_size: usize) -> (usize, usize) {
    let (mut reads, mut writes) = (0, 0);
    for (operation, request, reply) in transcript {
        let [request, reply] = [request, reply].map(|text| serde_json::from_str::<Value>(text).expect("JSON"));
        match operation.as_str() {
            "Query" => reads += list(&reply["Items"]).iter().map(size).sum::<usize>().div_ceil(4096).max(1),
            "BatchGetItem" => {
                for (table, wanted) in request["RequestItems"].as_object().into_iter().flatten() {
                    reads += list(&wanted["Keys"]).len()
                        + list_or_none(&reply["Responses"][table]).iter().map(|it| size(it) / 4096).sum::<usize>();
                }
            }
            "UpdateItem" => writes += 1,
            _ => {
                for action in list(&request["TransactItems"]) {
                    let item = &action["Put"]["Item"];
                    let bytes = if action["ConditionCheck"].is_object() { file_size } else { size(item) };
                    let indexes = ["time", "subject"].iter().filter(|key| item[**key].is_object()).count();
                    writes += bytes.div_ceil(1024).max(1) * (2 + indexes);
                }
            }
        }
    }
    (reads, writes)
}

fn api_request() -> f64 {
    API_REQUEST + BYTES_LOGGED_PER_REQUEST * LOGGED_BYTE
}

fn lambda(invocations: f64, seconds: f64) -> f64 {
    invocations * (INVOCATION + BYTES_LOGGED_PER_INVOCATION * LOGGED_BYTE) + seconds * SECOND_AT_512_MB
}

pub async fn measure() {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop.furnished(salon()).await;
    for n in 0..40 {
        shop.book(json!({"date": format!("2027-01-{}", 12 + n / 8), "time": format!("{}:00", 10 + n % 8), "staff": "bia", "customer_phone": phone(n)})).await;
    }
    let clients =
        [("connects once", 1, "2027-01-20", "Lia Prado"), ("reconnects for every call", 4, "2027-01-21", "Rui Melo")];
    for (client, connections, date, name) in clients {
        line.state().transcript = Some(vec![]);
        // Connecting takes three requests, of which the router reads only the key.
        for _ in 0..3 * connections {
            shop.rpc("ping", json!({})).await;
        }
        done(shop.call("list_services", json!({})).await);
        done(shop.slots(json!({"date": date})).await);
        shop.book(json!({"date": date, "customer_phone": phone(100 + connections), "customer_name": name})).await;
        let (reads, writes) =
            units(&line.state().transcript.take().unwrap_or_default(), salon().to_string().len() + 250);

        // Four of the requests reach a tool, and the change wakes the notify function once.
        let (requests, tools) = (3.0 * connections as f64 + 4.0, (2.0 + 2.0 + 2.0 + 3.0) * ROUND_TRIP_SECONDS);
        let seconds = (requests + 1.0) * ROUND_TRIP_SECONDS + 4.0 * INVOKE_SECONDS + 2.0 * tools;
        let dynamodb = (reads + 1) as f64 * READ_UNIT + writes as f64 * WRITE_UNIT;
        let thousand = 1000.0 * (dynamodb + requests * api_request() + lambda(requests + 4.0 + 1.0, seconds));
        println!(
            "A new customer's conversation that {client}: {reads} read and {writes} write units. ${thousand:.4} for 1,000."
        );
    }

    // Each minute the notify function makes one query. Each hour the checkpoint function makes about 25 small ones.
    // Every five minutes the sync function, which has twice the memory, makes two.
    // Each minute the payments function lists the businesses, and then makes two queries at once.
    let (minutes, hours) = (30.0 * 24.0 * 60.0, 30.0 * 24.0);
    let hourly = lambda(1.0, 1.0) + 25.0 * READ_UNIT + S3_LIST_AND_GET;
    let idle = 5.0 * ALARM_MONTH
        + minutes * (lambda(1.0, 2.0 * ROUND_TRIP_SECONDS) + READ_UNIT)
        + minutes * (lambda(1.0, 2.0 * ROUND_TRIP_SECONDS) + 3.0 * READ_UNIT)
        + hours * hourly
        + minutes / 5.0 * (lambda(1.0, 2.0 * 2.0 * ROUND_TRIP_SECONDS) + 2.0 * READ_UNIT);
    println!("An idle month, with one business and before storage: ${idle:.2}.");

    // It asks for news every 30 seconds, day and night, in two round trips.
    let desk = Browser::of(&shop, json!({"role": "owner"})).await;
    line.state().transcript = Some(vec![]);
    done(desk.staff("latest", json!({})).await);
    let (reads, writes) = units(&line.state().transcript.take().unwrap_or_default(), 0);
    let look =
        reads as f64 * READ_UNIT + writes as f64 * WRITE_UNIT + api_request() + lambda(1.0, 2.0 * ROUND_TRIP_SECONDS);
    println!("An idle open desk: {reads} read and {writes} write units a look, ${:.2} a month.", 2.0 * minutes * look);

    let tools = shop.rpc("tools/list", json!({})).await["result"]["tools"].take();
    let day = shop.slots(json!({"date": "2027-02-01", "staff": null})).await;
    println!(
        "The model reads {} bytes of the six tools, and {} for an empty day.",
        bytes_for_the_model(&tools),
        day.to_string().len()
    );
}
