//! Judges a run from the bytes that reached the database and the replies that callers saw.
//!
//! It uses none of Slotkeeper's own types or rules, so that a mistake in them cannot hide itself.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use serde_json::Value;
use sha2::{Digest, Sha256};
use slotkeeper_embedded::Database;

use super::callers::{CallRecord, TRAVEL_MINUTES};
use super::page;
use super::revision::{Moment, RecordState, Use, moment, overlap, span, text};
use super::senders::Received;
use super::transactions::Commit;
use crate::shop::list_or_none;
use crate::tables::{Item, scan};

/// The shelves on which every change must be logged.
const RECORDS: [&str; 17] = [
    "checkouts",
    "pack_sales",
    "customer_records",
    "endpoints",
    "feeds",
    "accounts",
    "sessions",
    "calendars",
    "holidays",
    "messages",
    "bookings",
    "blocks",
    "past_hours",
    "keys",
    "business",
    "alerts",
    "phone_records",
];
/// The operations that may write several log entries, one for each record that they change.
const BULK: [&str; 20] = [
    "pay",
    "move",
    "extend",
    "reschedule_booking",
    "mark_told",
    "use_page",
    "set_customer",
    "merge_customers",
    "sign_out",
    "apply",
    "import_clients",
    "session",
    "create_booking",
    "edit",
    "import",
    "erase",
    "book",
    "cancel",
    "cancel_unverified",
    "upgrade",
];

/// The shelves that are written with no log entry: for a token's rotation, a device's use, and the sending of news.
const UNLOGGED: [&str; 12] = [
    "usage",
    "told",
    "post",
    "notices",
    "held",
    "failed",
    "texted",
    "links",
    "owed_texts",
    "last_texts",
    "lookups",
    "texts_status",
];

/// Everything that has been committed so far in a replay.
#[derive(Default)]
pub(super) struct History {
    /// Every state of each record, oldest first, by the name that the log gives the record.
    pub records: BTreeMap<String, Vec<RecordState>>,
    /// For each call id, the log entries of each transaction that the call committed.
    logged: BTreeMap<String, Vec<Vec<Value>>>,
    entries: usize,
    /// The entries that changed each booking, by its id.
    pub changes: BTreeMap<String, Vec<Value>>,
    /// The latest version of each item that counts its own versions: a phone's verified waitlist entries, the daily
    /// counts, a series' dates, and the outbox.
    versions: BTreeMap<String, u64>,
    /// How much of each allowance has been used, by key and date.
    pub allowances_used: BTreeMap<String, u64>,
    /// The customers' histories and the search terms, by their sort keys.
    pub histories: BTreeMap<String, Value>,
    pub terms: BTreeMap<String, Value>,
    violations: Vec<String>,
}

/// Returns every violation in a run. `pending` is what staff were shown at the end of the run, and `now` is when that
/// was.
pub fn check(
    database: &Database,
    commits: &[Commit],
    calls: &[CallRecord],
    received: Option<&Received>,
    pending: &Value,
    now: Moment,
) -> Vec<String> {
    let mut history = History::default();
    let by_id = calls.iter().filter_map(|call| Some((call.id.as_deref()?, call))).collect();
    for commit in commits {
        history.replay(commit, &by_id);
    }
    let diary = scan(database, "diary");
    history.check_tables(&scan(database, "audit"), &diary);
    history.violations.extend(history.unsettled(&diary));
    let scratch = scan(database, "scratch");
    history.check_messengers(&scratch);
    history.violations.extend(history.wrong_series_dates(&scratch, now));
    history.check_nothing_twice(calls);
    for call in calls.iter().filter(|call| call.reply.is_object() && call.reply["error"] != "unavailable") {
        history.check_logged(call);
        history.check_acknowledged(call);
        history.check_refusal(call, calls);
        history.check_consent(call);
    }
    let news = received.map(|received| {
        [history.broken_events(received), history.broken_texts(received, commits, &pending["untold"], now)].concat()
    });
    let unlisted =
        [history.unlisted(&pending["doubtful"], now), history.unlisted_conflicts(&pending["conflicts"], now)];
    [unlisted.concat(), news.unwrap_or_default(), history.violations].concat()
}

impl History {
    fn require(&mut self, holds: bool, violation: impl FnOnce() -> String) {
        self.violations.extend((!holds).then(violation));
    }

    pub fn current(&self, name: &str) -> Option<&RecordState> {
        self.records.get(name)?.last()
    }

    fn replay(&mut self, commit: &Commit, calls: &BTreeMap<&str, &CallRecord>) {
        let puts = || commit.actions.iter().filter(|action| action.kind == "Put").map(|action| &action.item);
        let entries: Vec<Value> = puts().filter(|item| item.shelf() == "log").map(Item::data).collect();
        self.entries += entries.len();
        self.check_versions(commit);
        for entry in entries.iter().filter(|entry| entry["change"]["booking"].is_object()) {
            self.changes.entry(text(&entry["booking_id"]).into()).or_default().push(entry.clone());
        }
        for number in puts().filter(|item| item.shelf() == "texted").map(|item| item.text("sk")) {
            let is_in_use = self.is_in_use(number, commit);
            self.require(is_in_use, || format!("a text wrote back the number {number}"));
        }
        if entries.is_empty() {
            return self
                .require(puts().all(|item| UNLOGGED.contains(&item.shelf())), || format!("unlogged: {commit:?}"));
        }
        let mut written = vec![];
        let mut records: Vec<&Item> = puts().filter(|item| RECORDS.contains(&item.shelf())).collect();
        // One booking may move to where another was, so those of a shelf go in the order of the log.
        records.chunk_by_mut(|a, b| a.shelf() == b.shelf()).for_each(|shelf| shelf.sort_by_key(|item| item.seq()));
        for item in records {
            let name = format!("{}#{}", item.shelf(), item.text("sk"));
            written.push(name.clone());
            let entry = entries.iter().find(|entry| entry["change"]["record"] == name).cloned().unwrap_or_default();
            // A customer's record is logged with the booking that made it.
            let is_made = entries.iter().any(|entry| entry["change"]["made"]["record"] == name);
            self.require(entry.is_object() != is_made, || format!("unlogged change: {name}"));
            let last = self.current(&name).map(|last| last.item.seq());
            self.require(entry["change"]["before"]["seq"].as_u64() == last, || format!("lost update: {entry}"));

            let revisions = self.records.entry(name.clone()).or_default();
            if let Some(last) = revisions.last_mut() {
                last.until = Some(commit.ended);
            }
            revisions.push(RecordState { item: item.clone(), data: item.data(), from: commit.began, until: None });
            let broken = [
                self.broken_rules(&name, &entry),
                self.broken_timetable(&name, &entry),
                self.broken_steps(&name, &entry),
                self.broken_customer_rules(&name, &entry),
            ]
            .concat();
            self.violations.extend(broken.iter().map(|rule| format!("{rule}: {entry}")));
        }
        for receipt in puts().filter(|item| item.shelf() == "receipts").map(|item| item.text("data")) {
            self.require(!["Carla", "Davi", "+5511"].iter().any(|it| receipt.contains(it)), || {
                format!("personal: {receipt}")
            });
        }
        // A job's later rounds have the call's id, with a dot and a number after it.
        let call = text(&entries[0]["call"]).split('.').next().and_then(|id| calls.get(id));
        if let Some(number) = call.filter(|it| it.tool == "use_page").and_then(|it| it.number.as_deref()) {
            let is_written_back = puts().any(|it| it.shelf() == "phone_records") && !self.is_in_use(number, commit);
            self.require(!is_written_back, || format!("a page wrote back the number {number}"));
        }
        let broken = [
            self.broken_quotas(commit, &entries[0]),
            self.broken_records(commit),
            self.broken_identities(&written, &entries[0], call.copied()),
            self.broken_wide_blocks(commit),
        ]
        .concat();
        self.violations.extend(broken.iter().map(|rule| format!("{rule}: {}", entries[0])));
        self.logged.entry(text(&entries[0]["call"]).into()).or_default().push(entries);
    }

    fn check_versions(&mut self, commit: &Commit) {
        let is_versioned = |item: &Item| match item.shelf() {
            "waiters" => !item.text("sk").contains('#'),
            shelf => ["public", "callers", "post", "series_dates"].contains(&shelf),
        };
        for action in commit.actions.iter().filter(|action| is_versioned(&action.item)) {
            let last = self.versions.insert(action.item.key().to_string(), action.item.seq()).unwrap_or(0);
            self.require(action.kind == "Delete" || action.item.seq() == last + 1, || {
                format!("lost update: {action:?}")
            });
        }
    }

    /// Every chain is whole, no entry was overwritten, and the records are as the last commits left them.
    fn check_tables(&mut self, log: &[Item], diary: &[Item]) {
        let mut heads = BTreeMap::<String, (u64, String)>::new();
        self.require(log.len() == self.entries, || "an entry was overwritten".into());
        for item in log {
            let entry = item.data();
            let (seq, hash) = heads.entry(text(&entry["chain"]).into()).or_default();
            let follows = entry["seq"] == *seq + 1 && entry["prev"] == *hash;
            *seq += 1;
            *hash = hex::encode(Sha256::digest(item.text("data")));
            self.require(follows, || format!("broken chain: {entry}"));
        }
        let stored: BTreeSet<&str> =
            diary.iter().filter(|item| RECORDS.contains(&item.shelf())).map(|item| item.text("data")).collect();
        let count = diary.iter().filter(|item| RECORDS.contains(&item.shelf())).count();
        let missing =
            self.records.values().filter_map(|it| it.last()).filter(|last| !stored.contains(last.item.text("data")));
        let missing = missing.count();
        self.require(missing == 0 && count == self.records.len(), || "the table is not what was committed".into());
    }

    /// The waitlist promises a message by this list, so it must be of just the endpoints that could send one.
    fn check_messengers(&mut self, scratch: &[Item]) {
        let listed = scratch.iter().filter(|item| item.shelf() == "messengers").map(|item| item.text("sk"));
        let can_send = |it: &&Value| {
            it["removed"] == false && ["texts", "webhook"].iter().any(|kind| it["target"][kind].is_object())
        };
        let endpoints = self.latest("endpoints").map(|it| &it.data).filter(can_send).map(|it| text(&it["id"]));
        let agree = listed.collect::<BTreeSet<_>>() == endpoints.collect();
        self.require(agree, || "the messengers are not the endpoints that can reach customers".into());
    }

    fn check_nothing_twice(&mut self, calls: &[CallRecord]) {
        let twice = self
            .logged
            .iter()
            .filter(|(_, commits)| commits.len() > 1)
            .map(|(id, _)| format!("call {id} committed twice"));
        self.violations.extend(twice.collect::<Vec<_>>());
        let mut changes = BTreeMap::<&str, usize>::new();
        for call in calls
            .iter()
            .filter(|call| call.tool != "erase" && self.entries_of(call).iter().any(|it| it["change"].is_object()))
        {
            *changes.entry(text(&call.arguments["idempotency_key"])).or_default() += 1;
        }
        self.violations.extend(
            changes
                .iter()
                .filter(|(key, count)| !key.is_empty() && **count > 1)
                .map(|(key, _)| format!("key {key} applied twice")),
        );
    }

    fn entries_of(&self, call: &CallRecord) -> Vec<Value> {
        call.id.as_ref().and_then(|id| self.logged.get(id)).map(|commits| commits.concat()).unwrap_or_default()
    }

    fn check_logged(&mut self, call: &CallRecord) {
        let entries = self.entries_of(call);
        let records: BTreeSet<String> = entries.iter().map(|entry| entry["change"]["record"].to_string()).collect();
        // The first calendar also changes the business's own item.
        let is_first_calendar =
            entries.iter().map(|it| &it["change"]["event"]).eq(["calendars_enabled", "calendar_added"]);
        // A calendar's possible holidays are a record of their own, which changes with it.
        let is_with_holidays = entries.len() == 2 && entries[1]["change"]["event"] == "possible_holidays_changed";
        // A deposit is passed on, and a pack's sale is noted, with the change that causes it.
        let is_a_consequence =
            |it: &&Value| ["deposit_passed", "pack_sold", "pack_refunded"].contains(&text(&it["change"]["event"]));
        let is_once = entries.len() - entries.iter().filter(is_a_consequence).count() == 1
            || is_with_holidays
            || is_first_calendar
            || (entries.len() > 1 && records.len() == entries.len() && BULK.contains(&call.tool.as_str()));
        // A job is answered by its last round.
        let id = call.id.as_deref().unwrap_or_default();
        let last_round = (2..).map_while(|round| self.logged.get(&format!("{id}.{round}"))).last();
        let answered = last_round.map_or(&entries, |commits| &commits[0]);
        let agrees = answered.iter().all(|entry| entry["tool"] == call.tool && entry["error"] == call.reply["error"]);
        self.require(is_once && agrees, || format!("not logged once as answered: {call:?} {entries:?}"));
        let booked = entries.iter().filter(|entry| entry["change"]["event"] == "booked").count();
        let whole = list_or_none(&call.reply["dates"]).len().max(1 + list_or_none(&call.arguments["also_for"]).len());
        let is_whole = call.tool != "create_booking" || [0, whole].contains(&booked);
        self.require(is_whole, || format!("part of a party or a course: {call:?}"));
        self.require(call.reply["error"] != "audit_broken", || format!("false alarm: {}", call.reply));
    }

    /// A booking that a reply showed had been committed, in that state, by the time of the reply.
    fn check_acknowledged(&mut self, call: &CallRecord) {
        let Some(shown) = call.reply.get("booking").or(call.reply.get("appointment")) else { return };
        let start = moment(text(shown.get("starts_at").unwrap_or(&shown["startsAt"])));
        let professional = text(&shown["professionalId"]);
        let is_shown = |it: &RecordState| {
            let has_request = call.reply.get("request").is_none_or(|id| it.data["request"]["id"] == *id);
            it.from <= call.ended
                && (it.start() == start || (call.reply["appointment"].is_object() && it.has_part_at(start)))
                && *it.status_of(professional) == shown["status"]
                && has_request
        };
        // A repeat by an unverified caller has no id.
        let name = format!("bookings#{}", text(&shown["id"]));
        let present = self.records.iter().filter(|(it, _)| it.starts_with(&name)).flat_map(|(_, it)| it).any(is_shown);
        self.require(present, || format!("acknowledged but absent: {call:?}"));
    }

    /// Staff change only the revision that they name, and a customer's price changes only with their yes.
    fn check_consent(&mut self, call: &CallRecord) {
        // No one names the date to which a deposit passes.
        let is_asked_for =
            |it: &&Value| it["change"]["before"].is_object() && it["change"]["event"] != "deposit_passed";
        for entry in self.entries_of(call).iter().filter(is_asked_for) {
            let revisions = &self.records[text(&entry["change"]["record"])];
            let Some([old, new]) = revisions.windows(2).find(|pair| pair[1].item.seq() == entry["seq"]) else {
                continue;
            };
            let is_at = |seen: u64| {
                if call.tool == "apply" { old.data["applied"] == seen } else { old.data["changes"] == seen - 1 }
            };
            let was_seen = match page::revision_seen(&call.arguments, &old.data) {
                Some(seen) => is_at(seen),
                None if call.tool == "use_page" => {
                    page::may_change_unnamed(&call.arguments, call.number.as_deref(), &old.data)
                }
                None => call.arguments["if_revision"].as_u64().is_none_or(is_at),
            };
            let was_agreed = !["reschedule_booking", "use_page"].contains(&call.tool.as_str())
                || old.price() == new.price()
                || call.arguments["customer_confirmed"] == true;
            self.require(was_seen && was_agreed, || format!("changed without consent: {call:?}"));
        }
    }

    /// `slot_taken` needs something in the way at some time during the call. For a plain haircut, that is something
    /// for each staff member who could have done it.
    fn check_refusal(&mut self, call: &CallRecord, calls: &[CallRecord]) {
        if call.reply["error"] != "slot_taken"
            || ["approve", "set_status", "edit", "session"].contains(&call.tool.as_str())
        {
            return;
        }
        let asked = &call.arguments;
        // What a party or a change of service needs is not in the arguments.
        if asked["also_for"].is_array() || (asked["booking_id"].is_string() && asked["service"].is_string()) {
            return;
        }
        let field = |name: &str| text(asked.get(name).unwrap_or(&asked[format!("new_{name}")]));
        let wall = asked["to"].as_str().map_or_else(|| format!("{}T{}:00", field("date"), field("time")), String::from);
        let start = moment(&format!("{wall}-03:00"));
        let was_there =
            |it: &&RecordState| it.holds() && it.from <= call.ended && it.until.is_none_or(|until| until >= call.began);
        let others = self
            .records
            .values()
            .flatten()
            .filter(was_there)
            .filter(|it| it.data.get("id") != Some(&asked["booking_id"]));
        let mut uses: Vec<Use> = others.flat_map(RecordState::uses).collect();
        uses.extend(
            Use::classes(wall.split('T').next().unwrap_or_default()).into_iter().filter(|_| asked["service"] != "yoga"),
        );
        // Where Bia is booked, Ana's own calendar may account for the rest.
        let read = calls
            .iter()
            .filter(|it| it.began <= call.ended && asked["staff"].is_null())
            .flat_map(|it| list_or_none(&it.arguments["times"]));
        uses.extend(read.map(|busy| Use { who: "ana".into(), span: span(busy), is_seat: false }));
        let is_held = |who: Option<&str>, minutes| {
            let wanted = (start, start + TimeDelta::minutes(minutes));
            uses.iter().any(|it| who.is_none_or(|who| it.who == who) && overlap(it.span, wanted))
        };

        let is_true = if asked["service"] == "cut" && asked["extra_services"].is_null() {
            let could = [("ana", 30), ("bia", 60)]
                .into_iter()
                .filter(|(who, _)| asked["staff"].as_str().is_none_or(|it| it == *who));
            // Bia's longer cut may be out of the question only because the customer is due elsewhere.
            could.into_iter().all(|(who, minutes)| {
                is_held(Some(who), minutes) || (asked["staff"].is_null() && who == "bia" && is_held(None, 60))
            })
        } else {
            let journey = (start - TimeDelta::minutes(TRAVEL_MINUTES), start);
            is_held(None, 150) || uses.iter().any(|it| it.who == "cleo" && overlap(it.span, journey))
        };
        self.require(is_true, || format!("slot_taken for a free time: {call:?}"));
    }
}
