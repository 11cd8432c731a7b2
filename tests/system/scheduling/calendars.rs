//! Staff's own calendars. `tests/clients/calendars.py` compares their recurrence with another implementation's.

use std::io::Write;
use std::sync::{Arc, Mutex};

use axum::http::{StatusCode, Uri};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use slotkeeper_embedded::Database;
use slotkeeper_engine::Call;
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_tests::browser::Browser;
use slotkeeper_tests::line::Line;
use slotkeeper_tests::receiver::Receiver;
use slotkeeper_tests::shop::*;
use slotkeeper_tests::tables::{delete, scan};

/// Serves `text` at /secret.ics. Any other path redirects to its query.
struct Host {
    url: String,
    text: Arc<Mutex<Vec<u8>>>,
}

impl Host {
    async fn of(events: &[&str]) -> Self {
        let text = Arc::<Mutex<Vec<u8>>>::default();
        let served = text.clone();
        let answer = move |uri: Uri| async move {
            let status = if uri.path().ends_with("/secret.ics") { StatusCode::OK } else { StatusCode::FOUND };
            (status, [("location", uri.query().unwrap_or("/").to_owned())], served.lock().expect("no panic").clone())
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let host = Self { url: format!("http://{}", listener.local_addr().expect("an address")), text };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        host.has(events);
        host
    }

    /// Each is its lines, with spaces between them.
    fn has(&self, events: &[&str]) {
        let events: String = events.iter().map(|it| format!("BEGIN:VEVENT SUMMARY:Dentist {it} END:VEVENT ")).collect();
        self.says(format!("BEGIN:VCALENDAR VERSION:2.0 {events}END:VCALENDAR ").replace(' ', "\r\n"));
    }

    fn says(&self, text: impl Into<Vec<u8>>) {
        *self.text.lock().expect("no panic") = text.into();
    }

    async fn add(&self, shop: &Shop, path: &str) -> Value {
        shop.staff("add_calendar", json!({"staff": "ana", "url": format!("{}{path}", self.url)})).await
    }
}

const MORNING: &str = "UID:1 DTSTART:20270113T120000Z DTEND:20270113T150000Z";

async fn sync(shop: &Shop, minutes_later: i64) {
    shop.advance(60 * minutes_later);
    slotkeeper_sync::run(&shop.engine, &(shop.secrets.clone() as _), UrlPolicy::PublicOrLoopback).await;
}

async fn first_time(shop: &Shop, date: &str) -> String {
    times(&shop.slots(json!({"date": date})).await).first().unwrap_or(&"none").to_string()
}

#[tokio::test]
async fn busy_times_are_kept_free_and_followed_and_nothing_else_is_kept() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[MORNING]).await);
    let (early, late) = (shop.book(json!({})).await, shop.book(json!({"time": "16:00"})).await);
    let added = host.add(&shop, "/old?/secret.ics").await;
    assert_eq!((&added["conflicts"], first_time(&shop, WED).await), (&json!([early]), "12:00".into()));
    assert_eq!(host.add(&shop, "/old?/secret.ics").await["calendar_id"], added["calendar_id"]);
    assert_eq!(outcome(&shop.ask(json!({"time": "11:00", "customer_phone": phone(1)})).await), "staff_off");
    let chosen = shop.staff("book", wish(json!({"time": "11:00"}))).await;
    assert_eq!(each(&chosen["warnings"], "code"), ["staff_off"]);

    let logged = scan(&shop.database, "audit").len();
    host.has(&[&format!("{MORNING} DTSTAMP:20270111T110500Z")]);
    sync(&shop, 5).await;
    assert_eq!(scan(&shop.database, "audit").len(), logged);
    host.has(&["UID:1 DTSTART:20270113T163000 DURATION:PT1H"]);
    sync(&shop, 5).await;
    assert!(scan(&shop.database, "audit").len() > logged);
    let conflicts = shop.staff("pending", json!({})).await["conflicts"].take();
    assert_eq!((list(&conflicts).len(), &conflicts[0]["booking"]["id"]), (1, &json!(late)));
    let shown =
        [added, shop.staff("calendars", json!({})).await, shop.all("audit", "entries", json!({"raw": true})).await];
    assert!(!format!("{shown:?}").contains("secret.ics"));
    assert!(!shop.holds("secret.ics") && !shop.holds("Dentist"));
    done(shop.verify(json!({})).await);

    done(shop.staff("remove_calendar", json!({"calendar_id": shown[0]["calendar_id"]})).await);
    assert_eq!(shop.staff("pending", json!({})).await["conflicts"], json!([]));
    assert!(shop.secrets.contents().is_empty());
    done(host.add(&shop, "/secret.ics").await);
    done(shop.verify(json!({})).await);
    delete(&shop.database, "diary", scan(&shop.database, "diary").iter().find(|item| item.shelf() == "away").unwrap());
    assert_eq!(outcome(&shop.verify(json!({})).await), "audit_broken");
}

#[tokio::test]
async fn a_booking_that_began_before_the_first_calendar_still_sees_it() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[MORNING]).await);
    let business = "aurora".to_owned().try_into().unwrap();
    let config = shop.engine.store.of(&business).config().await.unwrap().unwrap();
    let (tool, caller) = (&slotkeeper_tools::booking::create_booking::TOOL.handler, Caller::of(Role::FrontDesk, None));
    let book = async |customer_confirmed: bool| {
        let call = Call {
            id: format!("call {customer_confirmed}"),
            business: business.clone(),
            config: config.clone(),
            actor: "a key".into(),
            caller: caller.clone(),
            tool: tool.name.into(),
            arguments: wish(json!({"customer_confirmed": customer_confirmed})),
            idempotency_key: None,
            host: Default::default(),
        };
        shop.engine.run(tool, &call).await.0
    };
    assert_eq!(outcome(&book(false).await), "preview");
    done(host.add(&shop, "/secret.ics").await);
    assert_eq!(outcome(&book(true).await), "staff_off");
}

#[tokio::test]
async fn only_what_is_really_busy_counts() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[]).await);
    let day = "DTSTART;VALUE=DATE:20270113";
    for (event, wanted) in [
        (format!("UID:1 {day}"), ["none", "09:00"]),
        (format!("UID:1 {day} DTEND;VALUE=DATE:20270115"), ["none", "none"]),
        (format!("UID:1 {day} TRANSP:TRANSPARENT"), ["09:00", "09:00"]),
        (format!("UID:1 {day} STATUS:CANCELLED"), ["09:00", "09:00"]),
        (format!("UID:BK-23456789@aurora.slotkeeper {day}"), ["09:00", "09:00"]),
        (
            "UID:1 DTSTART:19700101T120000Z DURATION:PT1H RRULE:FREQ=DAILY EXDATE:20270114T120000Z".into(),
            ["10:00", "09:00"],
        ),
    ] {
        host.has(&[&event]);
        done(host.add(&shop, "/secret.ics").await);
        assert_eq!([first_time(&shop, WED).await, first_time(&shop, THU).await], wanted, "{event}");
    }
    let feed = done(shop.staff("create_feed", json!({})).await)["path"].take();
    shop.book(json!({"time": "15:00"})).await;
    let own = shop.feed(&feed).await;
    assert!(own.contains("BEGIN:VEVENT"), "{own}");
    host.says(own);
    assert_eq!(host.add(&shop, "/secret.ics").await["busy_times"], 0);
}

#[tokio::test]
async fn a_calendar_that_fails_keeps_its_times_and_staff_are_told_once_after_an_hour() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[MORNING]).await);
    let receiver = Receiver::added_to(&shop).await;
    done(host.add(&shop, "/secret.ics").await);
    host.says("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n");
    for (minutes, told, listed) in [(55, vec![], 0), (5, vec!["calendar.failing"], 1), (60, vec![], 1)] {
        sync(&shop, minutes).await;
        assert_eq!(each(&receiver.hears(&shop).await, "type"), told);
        assert_eq!(list(&shop.staff("pending", json!({})).await["calendars_failing"]).len(), listed);
    }
    let status = shop.staff("calendars", json!({})).await["calendars"][0].take();
    assert_eq!(
        json!([status["age_minutes"], status["last_error"], first_time(&shop, WED).await]),
        json!([120, "the calendar is cut short", "12:00"])
    );
    host.has(&[MORNING]);
    sync(&shop, 5).await;
    assert_eq!(shop.staff("pending", json!({})).await["calendars_failing"], json!([]));

    let mut file = salon();
    file["staff"].as_array_mut().unwrap().remove(0);
    done(shop.staff("apply", json!({"config": file})).await);
    sync(&shop, 5).await;
    assert_eq!(shop.staff("calendars", json!({})).await["calendars"], json!([]));
}

#[tokio::test]
async fn a_failing_calendar_that_is_removed_no_longer_waits_for_staff() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[MORNING]).await);
    let added = done(host.add(&shop, "/secret.ics").await);
    host.says("BEGIN:VCALENDAR\r\nVERSION:2.0\r\n");
    sync(&shop, 65).await;
    assert_eq!(list(&shop.staff("pending", json!({})).await["calendars_failing"]).len(), 1);
    done(shop.staff("remove_calendar", json!({"calendar_id": added["calendar_id"]})).await);
    assert_eq!(shop.staff("pending", json!({})).await["calendars_failing"], json!([]));
}

#[tokio::test]
async fn what_is_no_calendar_or_has_no_bound_is_refused_with_its_cause() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[]).await);
    let refuses = async |path: &str, cause: &str| {
        let message = host.add(&shop, path).await["message"].to_string();
        assert!(message.contains(cause) && !message.contains("secret"), "{message}");
    };
    refuses("/round", "too often").await;
    refuses("/old?ftp://127.0.0.1/secret.ics", "not allowed").await;
    for rule in ["SECONDLY", "MINUTELY;BYMONTH=2;BYMONTHDAY=30", "DAILY;BYHOUR=1,2,3,4,5,6,7;BYMINUTE=1,2,3,4,5,6,7"] {
        host.has(&[&format!("{MORNING} RRULE:FREQ={rule}")]);
        refuses("/secret.ics", "repeats too often").await;
    }
    host.says("<html>Sign in</html>");
    refuses("/secret.ics", "not a calendar").await;
    host.says("x".repeat((40 << 20) + 1));
    refuses("/secret.ics", "40 MiB").await;
    assert_eq!(shop.staff("calendars", json!({})).await["calendars"], json!([]));
    for rule in ["YEARLY;BYMONTH=2;BYMONTHDAY=30", "DAILY;BYMONTH=2;BYMONTHDAY=30", "WEEKLY;BYDAY=WE;BYSETPOS=9"] {
        host.has(&[&format!("{MORNING} RRULE:FREQ={rule}")]);
        assert_eq!(done(host.add(&shop, "/secret.ics").await)["busy_times"], 1, "{rule}");
    }
    assert_eq!(list(&shop.staff("calendars", json!({})).await["calendars"]).len(), 1);
    assert_eq!(
        UrlPolicy::Public.check_calendar("webcal://example.com/a.ics").unwrap().as_str(),
        "https://example.com/a.ics"
    );
    assert!(UrlPolicy::Public.check_calendar("webcal://127.0.0.1/a.ics").is_err());
}

/// `lines` are parted by "|".
fn calendar(lines: &str) -> String {
    format!("BEGIN:VCALENDAR|VERSION:2.0|{lines}|END:VCALENDAR|").replace('|', "\r\n")
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(vec![], Compression::fast());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("a write to memory")
}

/// The first time that Ana can be booked on Wednesday, once her calendar is `lines`.
async fn first_time_with(lines: &str) -> String {
    let shop = Shop::open(salon()).await;
    let host = Host::of(&[]).await;
    host.says(calendar(lines));
    done(host.add(&shop, "/secret.ics").await);
    first_time(&shop, WED).await
}

/// An event that ends at 12:00 on Wednesday in the zone `id`, and a definition that puts that zone at UTC-2 in January.
fn noon_in_a_defined_zone(id: &str) -> String {
    let part = |name, from, to, month| {
        let rule = format!("RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}");
        format!("BEGIN:{name}|DTSTART:16010101T020000|TZOFFSETFROM:{from}|TZOFFSETTO:{to}|{rule}|END:{name}")
    };
    let parts = [part("STANDARD", "-0200", "-0300", 3), part("DAYLIGHT", "-0300", "-0200", 10)].join("|");
    let event = format!("UID:1|DTSTART;TZID=\"{id}\":20270113T060000|DURATION:PT6H");
    format!("BEGIN:VTIMEZONE|TZID:{}|{parts}|END:VTIMEZONE|BEGIN:VEVENT|{event}|END:VEVENT", id.replace(',', "\\,"))
}

#[tokio::test]
async fn a_zone_with_a_display_name_goes_by_the_files_definition() {
    for id in ["(UTC-03:00) Cayenne, Fortaleza", "(UTC-03:00) Brasilia", "Eastern", "Customized Time Zone"] {
        assert_eq!(first_time_with(&noon_in_a_defined_zone(id)).await, "11:00", "{id}");
    }
}

#[tokio::test]
async fn a_zone_with_an_iana_or_windows_id_goes_by_current_zone_data() {
    for id in ["America/Sao_Paulo", "E. South America Standard Time"] {
        assert_eq!(first_time_with(&noon_in_a_defined_zone(id)).await, "12:00", "{id}");
    }
}

#[tokio::test]
async fn a_zones_definition_may_list_the_dates_of_its_changes() {
    let summer = "BEGIN:DAYLIGHT|DTSTART:20251001T000000|RDATE:20261001T000000|TZOFFSETTO:-0200|END:DAYLIGHT";
    let winter = "BEGIN:STANDARD|DTSTART:20260301T000000|TZOFFSETTO:-0300|END:STANDARD";
    let event = "BEGIN:VEVENT|UID:1|DTSTART;TZID=Ours:20270113T060000|DURATION:PT6H|END:VEVENT";
    assert_eq!(
        first_time_with(&format!("{event}|BEGIN:VTIMEZONE|TZID:Ours|{summer}|{winter}|END:VTIMEZONE")).await,
        "11:00"
    );
}

#[tokio::test]
async fn folded_lines_are_joined_and_an_alarms_lines_are_not_the_events() {
    let alarm = "BEGIN:VALARM|UID:2|DURATION:PT5M|END:VALARM";
    let event = format!("BEGIN:VEVENT|UID:1|{alarm}|DTSTART:202701| 13T120000Z|DURATION:PT3H|END:VEVENT");
    assert_eq!(first_time_with(&event).await, "12:00");
}

#[tokio::test]
async fn only_an_invitation_that_the_calendars_owner_declined_takes_no_time() {
    for (guest, wanted) in [
        ("PARTSTAT=DECLINED:mailto:Ana@example.com", "09:00"),
        ("PARTSTAT=ACCEPTED:mailto:ana@example.com", "12:00"),
        ("PARTSTAT=DECLINED:mailto:rui@example.com", "12:00"),
    ] {
        let event = format!("BEGIN:VEVENT|{}|ATTENDEE;{guest}|END:VEVENT", MORNING.replace(' ', "|"));
        assert_eq!(first_time_with(&format!("X-WR-CALNAME:ana@example.com|{event}")).await, wanted, "{guest}");
    }
}

#[tokio::test]
async fn the_owner_of_a_renamed_calendar_is_known_by_its_address() {
    let shop = Shop::open(salon()).await;
    let host = Host::of(&[&format!("{MORNING} ATTENDEE;PARTSTAT=DECLINED:mailto:ana@example.com")]).await;
    assert_eq!(host.add(&shop, "/ical/ana%40example.com/secret.ics").await["busy_times"], 0);
}

#[tokio::test]
async fn a_yearly_birthday_takes_no_time_but_a_yearly_day_off_does() {
    for (more, wanted) in [
        ("SUMMARY:Mum", "09:00"),
        ("SUMMARY:Aniversário da Bia|TRANSP:OPAQUE", "09:00"),
        ("SUMMARY:Day off|TRANSP:OPAQUE", "none"),
        ("SUMMARY:Retreat|DURATION:P3D", "none"),
    ] {
        let event = format!("BEGIN:VEVENT|UID:1|DTSTART;VALUE=DATE:19600113|RRULE:FREQ=YEARLY|{more}|END:VEVENT");
        assert_eq!(first_time_with(&event).await, wanted, "{more}");
    }
}

#[tokio::test]
async fn a_gzipped_calendar_of_over_20_mib_is_read() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[]).await);
    let event = format!("BEGIN:VEVENT|{}|DESCRIPTION:{}|END:VEVENT", MORNING.replace(' ', "|"), "x".repeat(21 << 20));
    host.says(gzipped(&calendar(&event)));
    assert_eq!(done(host.add(&shop, "/secret.ics").await)["busy_times"], 1);
}

#[tokio::test]
async fn a_gzipped_calendar_is_refused_if_it_unpacks_too_far_or_is_cut_short() {
    let (shop, host) = (Shop::open(salon()).await, Host::of(&[]).await);
    let whole = gzipped(&calendar("X-WR-CALNAME:Ana"));
    let too_large = gzipped(&"x".repeat(1 << 20)).repeat(41);
    for (reply, cause) in [(&too_large[..], "unpacks to over 40 MiB"), (&whole[..whole.len() - 4], "cut short")] {
        host.says(reply);
        let message = host.add(&shop, "/secret.ics").await["message"].to_string();
        assert!(message.contains(cause), "{message}");
    }
}

const WEEK_AWAY: &str = "UID:1 DTSTART;VALUE=DATE:20270113 DTEND;VALUE=DATE:20270120 TRANSP:TRANSPARENT";

/// A salon in which Ana's calendar has `events`.
async fn following(events: &[&str]) -> (Shop, Host) {
    let shop = Shop::open(salon()).await;
    let host = Host::of(events).await;
    done(host.add(&shop, "/secret.ics").await);
    (shop, host)
}

async fn holidays(shop: &Shop) -> Value {
    done(shop.staff("pending", json!({})).await)["holidays"].take()
}

#[tokio::test]
async fn a_free_event_of_several_days_waits_for_staff_without_its_title() {
    let (shop, _host) = following(&[WEEK_AWAY]).await;
    let listed = holidays(&shop).await;
    assert_eq!(["staff_id", "date", "until"].map(|it| each(&listed, it)), [["ana"], [WED], ["2027-01-19"]]);
    assert_eq!(first_time(&shop, WED).await, "09:00");
    let stored = ["diary", "audit", "scratch"].map(|table| scan(&shop.database, table));
    assert!(!format!("{stored:?}").contains("Dentist"));
}

#[tokio::test]
async fn a_free_event_that_is_short_cancelled_over_or_outside_working_time_does_not_wait() {
    let free = |n: usize, when: &str| format!("UID:{n} {when} TRANSP:TRANSPARENT");
    let events = [
        free(1, "DTSTART;VALUE=DATE:20270113"),
        free(2, "DTSTART:20270113T120000 DURATION:P2D"),
        free(3, "DTSTART;VALUE=DATE:20270113 DURATION:P5D STATUS:CANCELLED"),
        free(4, "DTSTART;VALUE=DATE:20270104 DURATION:P5D"),
        free(5, "DTSTART;VALUE=DATE:20270206 DURATION:P2D"),
    ];
    let (shop, _host) = following(&events.each_ref().map(String::as_str)).await;
    assert_eq!(each(&holidays(&shop).await, "date"), ["2027-02-06"]);
    done(shop.staff("apply", json!({"config": with(salon(), json!({"closed": ["2027-02-06"]}))})).await);
    assert_eq!(holidays(&shop).await, json!([]));
}

#[tokio::test]
async fn a_holiday_waits_only_while_it_is_not_blocked() {
    let (shop, _host) = following(&[WEEK_AWAY]).await;
    done(shop.staff("block", json!({"staff": "ana", "date": WED})).await);
    let holiday = holidays(&shop).await[0].take();
    let block =
        done(shop.staff("block", json!({"staff": "ana", "date": holiday["date"], "until": holiday["until"]})).await);
    assert_eq!(holidays(&shop).await, json!([]));
    done(shop.staff("unblock", json!({"block_id": block["block_id"]})).await);
    assert_eq!(holidays(&shop).await, json!([holiday]));
}

#[tokio::test]
async fn a_dismissed_holiday_waits_again_only_if_its_dates_change() {
    let (shop, host) = following(&[WEEK_AWAY]).await;
    done(shop.staff("dismiss", json!({"id": holidays(&shop).await[0]["id"]})).await);
    host.has(&[WEEK_AWAY, "UID:2 DTSTART;VALUE=DATE:20270301 DURATION:P5D TRANSP:TRANSPARENT"]);
    sync(&shop, 5).await;
    assert_eq!(each(&holidays(&shop).await, "date"), ["2027-03-01"]);
    host.has(&[&WEEK_AWAY.replace("0120", "0123")]);
    sync(&shop, 5).await;
    assert_eq!(each(&holidays(&shop).await, "until"), ["2027-01-22"]);
    done(shop.verify(json!({})).await);
}

#[tokio::test]
async fn a_repeating_free_event_waits_one_occurrence_at_a_time_and_is_dismissed_whole() {
    let (shop, _host) =
        following(&["UID:1 DTSTART;VALUE=DATE:20270113 DURATION:P2D RRULE:FREQ=WEEKLY TRANSP:TRANSPARENT"]).await;
    assert_eq!(each(&holidays(&shop).await, "date"), [WED]);
    done(shop.staff("block", json!({"staff": "ana", "date": WED, "until": THU})).await);
    let next = holidays(&shop).await;
    assert_eq!(each(&next, "date"), ["2027-01-20"]);
    done(shop.staff("dismiss", json!({"id": next[0]["id"]})).await);
    assert_eq!(holidays(&shop).await, json!([]));
}

#[tokio::test]
async fn a_professional_sees_and_dismisses_only_her_own_holidays() {
    let (shop, _host) = following(&[WEEK_AWAY]).await;
    let id = holidays(&shop).await[0]["id"].take();
    for (staff, listed, dismissed) in [("bia", 0, "not_found"), ("ana", 1, "ok")] {
        let desk = Browser::of(&shop, json!({"name": staff, "role": "professional", "staff": staff})).await;
        assert_eq!(list(&desk.staff("day", json!({})).await["pending"]["holidays"]).len(), listed);
        assert_eq!(outcome(&desk.staff("dismiss", json!({"id": id})).await), dismissed);
    }
}

#[tokio::test]
async fn removing_a_calendar_takes_its_holidays_away() {
    let (shop, _host) = following(&[WEEK_AWAY]).await;
    let calendar_id = shop.staff("calendars", json!({})).await["calendars"][0]["calendar_id"].take();
    done(shop.staff("remove_calendar", json!({"calendar_id": calendar_id})).await);
    assert_eq!(holidays(&shop).await, json!([]));
}

#[tokio::test]
async fn a_booking_made_during_a_slow_fetch_does_not_cost_add_calendar_its_place_in_the_log() {
    let (shop, line) = Line::to(Database::in_memory().expect("a database")).await;
    let shop = shop.furnished(salon()).await;
    let (salon, recorder) = (shop.clone(), line.clone());
    let answer = move || async move {
        salon.seat(json!({})).await;
        recorder.state().transcript = Some(vec![]);
        calendar("X-WR-CALNAME:Ana")
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    done(shop.staff("add_calendar", json!({"staff": "ana", "url": url})).await);
    let requests = line.state().transcript.take().unwrap_or_default();
    assert_eq!(requests.iter().filter(|(operation, ..)| operation == "TransactWriteItems").count(), 1);
}
