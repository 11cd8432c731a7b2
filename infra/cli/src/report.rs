//! The staff function's replies, as tables and sentences.

use anyhow::Result;
use comfy_table::{Table, presets};
use serde_json::Value;
use slotkeeper_actions::Action;
use slotkeeper_engine::Reply;

use crate::business_file::to_toml;
use crate::output::{self, cell, complain, say};

/// A heading, and the fields that fill its column.
type Column = (&'static str, &'static [&'static str]);

const BOOKINGS: &[Column] = &[
    ("Id", &["/id"]),
    ("Date", &["/date"]),
    ("Start", &["/start"]),
    ("End", &["/end"]),
    ("Service", &["/service"]),
    ("Staff", &["/staff"]),
    ("Customer", &["/customer"]),
    ("Phone", &["/phone", "/verified"]),
    ("Price", &["/price"]),
    ("Status", &["/status", "/pending_request/id"]),
    ("Late", &["/late"]),
    ("Payment", &["/payment_status"]),
    ("Revision", &["/revision"]),
    ("Notes", &["/notes"]),
];
const REQUESTS: &[Column] = &[
    ("Request", &["/id"]),
    ("Asks to", &["/type", "/new_date", "/new_time", "/new_staff", "/new_price"]),
    ("Booking", &["/booking/id"]),
    ("Now at", &["/booking/date", "/booking/start"]),
    ("Service", &["/booking/service"]),
    ("Staff", &["/booking/staff"]),
    ("Customer", &["/booking/customer"]),
    ("Phone", &["/booking/phone", "/booking/verified"]),
    ("Reason", &["/reason"]),
];
const FLAGGED: &[Column] = &[
    ("Id", &["/booking/id"]),
    ("At", &["/booking/date", "/booking/start"]),
    ("Service", &["/booking/service"]),
    ("Staff", &["/booking/staff"]),
    ("Customer", &["/booking/customer"]),
    ("Phone", &["/booking/phone"]),
    ("Why", &["/why"]),
];
const KEYS: &[Column] = &[
    ("Id", &["/key_id"]),
    ("Role", &["/role", "/staff"]),
    ("Name", &["/name"]),
    ("Calls a minute", &["/calls_per_minute"]),
    ("Unverified a day", &["/unverified_per_day"]),
    ("Needs caller", &["/require_caller"]),
    ("Made", &["/created_at"]),
    ("Revoked", &["/revoked"]),
];
const BLOCKS: &[Column] = &[
    ("Id", &["/block_id"]),
    ("Staff", &["/staff_id"]),
    ("Date", &["/date"]),
    ("Start", &["/start"]),
    ("End", &["/end"]),
];
const ENTRIES: &[Column] = &[
    ("At", &["/local_time"]),
    ("Entry", &["/chain", "/seq"]),
    ("Who", &["/actor"]),
    ("Called", &["/tool"]),
    ("Outcome", &["/outcome", "/error"]),
    ("Change", &["/change/event"]),
    ("About", &["/booking_id", "/request_id", "/phone"]),
];
const WEBHOOKS: &[Column] = &[
    ("Id", &["/webhook_id"]),
    ("Sends to", &["/url", "/address"]),
    ("Confirmed", &["/confirmed"]),
    ("Held", &["/held"]),
    ("Failing since", &["/failing_since"]),
    ("Last error", &["/last_error"]),
];
const FAILED: &[Column] =
    &[("Given up on", &["/type", "/about", "/id"]), ("Of", &["/at"]), ("For", &["/webhook_id"]), ("Why", &["/error"])];
const DROPPED: &[Column] =
    &[("Dropped", &["/type", "/about"]), ("Of", &["/at"]), ("For", &["/webhook_id"]), ("Why", &["/error"])];
const FEEDS: &[Column] =
    &[("Id", &["/feed_id"]), ("Staff", &["/staff"]), ("Shows names", &["/customer_names"]), ("Revoked", &["/revoked"])];
const BOOKED: &[Column] = &[("Booked", &["/date"]), ("Id", &["/id"])];
const CANCELLED: &[Column] = &[("Cancelled", &["/date"]), ("Id", &["/id"])];
const CLASHES: &[Column] = &[("Not booked", &["/date"]), ("Why", &["/message"])];
const ALTERNATIVES: &[Column] = &[("Free instead", &["/weekday", "/date", "/time"]), ("Staff", &["/staff"])];

fn text(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => String::new(),
        Value::Bool(true) => "yes".into(),
        Value::String(text) => cell(text),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Leaves out the columns that are empty throughout.
fn table(rows: &[Value], columns: &[Column], when_empty: &str) -> String {
    let fill = |row: &Value, fields: &[&str]| {
        let shown = |field: &&str| match row.pointer(field)? {
            verified if field.ends_with("/verified") => (verified == false).then(|| "(unverified)".into()),
            Value::Bool(false) if *field == "/confirmed" => Some("not yet".into()),
            value => Some(text(value)),
        };
        fields.iter().filter_map(shown).collect::<Vec<_>>().join(" ").trim().to_owned()
    };
    let used: Vec<&Column> =
        columns.iter().filter(|(_, it)| rows.iter().any(|row| !fill(row, it).is_empty())).collect();
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(used.iter().map(|(heading, _)| *heading));
    table.add_rows(rows.iter().map(|row| used.iter().map(|(_, fields)| fill(row, fields)).collect::<Vec<_>>()));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    if rows.is_empty() { when_empty.into() } else { table.trim_fmt() }
}

/// What a reply is to.
#[derive(Clone, Copy)]
pub enum Subject {
    Action(Action),
    Checkpoint,
}

pub fn show(subject: Subject, reply: &Reply, as_json: bool) -> Result<()> {
    if as_json {
        return output::json(&reply.0);
    }
    let Reply(fields) = reply;
    for row in list(&fields["bad_rows"]) {
        complain(&format!("Line {}: {}", row["line"], text(&row["message"])));
    }
    for warning in list(&fields["warnings"]) {
        complain(&format!("Warning: {} ({})", text(&warning["message"]), text(&warning["code"])));
    }
    if reply.is_ok() {
        return say(&match subject {
            Subject::Action(action) => describe(action, fields)?,
            Subject::Checkpoint => {
                format!("The checkpoints are up to date. Entries newly verified: {}.", fields["entries"])
            }
        });
    }
    complain(&format!("{} ({})", text(&fields["message"]), text(&fields["error"])));
    if !list(&fields["alternatives"]).is_empty() {
        complain(&table(list(&fields["alternatives"]), ALTERNATIVES, ""));
    }
    Ok(())
}

fn describe(action: Action, reply: &Value) -> Result<String> {
    let field = |name: &str| text(&reply[name]);
    let conflicts = |which: &str| match field("conflicts") {
        ids if ids.is_empty() => ids,
        ids => format!(
            "\nBookings that {which}: {}. They are kept, and wait in `slotkeeper pending`.\n{}",
            list(&reply["conflicts"]).len(),
            table(list(&reply["conflicting"]), FLAGGED, &ids)
        ),
    };
    let once = |id: &str, secret: &str| match field(secret) {
        shown if shown.is_empty() => {
            format!("{} was made earlier, and its {secret} is shown only once. If it is lost, make another.", field(id))
        }
        shown => format!("Made {}. Keep this {secret}, as it is not shown again:\n{shown}", field(id)),
    };
    Ok(match action {
        Action::Apply => format!("Applied to {}.{}", field("business"), conflicts("do not fit the file")),
        Action::Config => to_toml(&reply["config"])?,
        Action::CreateKey => once("key_id", "key"),
        Action::AddWebhook => once("webhook_id", "secret"),
        Action::CreateFeed => once("feed_id", "path"),
        Action::AddEmail => {
            format!("Made {}. On AWS, mail starts once the address confirms its subscription.", field("webhook_id"))
        }
        Action::Webhooks => [
            table(list(&reply["webhooks"]), WEBHOOKS, "No webhooks."),
            table(list(&reply["failed"]), FAILED, ""),
            table(list(&reply["dropped"]), DROPPED, ""),
        ]
        .join("\n\n")
        .trim_end()
        .into(),
        Action::TestWebhook | Action::ResendWebhook => "Queued. `slotkeeper webhooks` shows how it goes.".into(),
        Action::RemoveWebhook => format!("{} is removed.", field("webhook_id")),
        Action::Feeds => table(list(&reply["feeds"]), FEEDS, "No feeds."),
        Action::RevokeFeed => format!("{} is revoked.", field("feed_id")),
        Action::Keys => table(list(&reply["keys"]), KEYS, "No keys."),
        Action::RevokeKey => format!("{} is revoked.", field("key_id")),
        Action::Bookings => table(list(&reply["bookings"]), BOOKINGS, "No bookings."),
        Action::Pending => pending(reply),
        Action::CancelUnverified => format!(
            "{}{} {} bookings, and {} entries on the waitlist.",
            table(list(&reply["bookings"]), BOOKINGS, "").lines().map(|line| format!("{line}\n")).collect::<String>(),
            if reply["dry_run"] == true { "Would cancel" } else { "Cancelled" },
            field("cancelled"),
            field("waitlist_removed"),
        ),
        Action::Block => format!("Blocked, as {}.{}", field("block_id"), conflicts("fall in that time")),
        Action::Blocks => table(list(&reply["blocks"]), BLOCKS, "No blocked time."),
        Action::Unblock => format!("{} is lifted.{}", field("block_id"), conflicts("are now in conflict")),
        Action::Erase => {
            format!("Bookings erased: {}. Of those, upcoming and cancelled: {}.", field("erased"), field("cancelled"))
        }
        Action::Import => field("message"),
        Action::Audit => table(list(&reply["entries"]), ENTRIES, "No entries."),
        Action::Verify => verified(reply),
        Action::Day => format!("{reply:#}"),
        Action::Approve
        | Action::Reject
        | Action::Dismiss
        | Action::Book
        | Action::Move
        | Action::Cancel
        | Action::SetStatus => {
            let mut lines = vec![table(std::slice::from_ref(&reply["booking"]), BOOKINGS, "")];
            let series = [("booked", BOOKED), ("clashes", CLASHES), ("cancelled", CANCELLED)];
            lines.extend(
                series
                    .iter()
                    .filter(|(name, _)| !list(&reply[name]).is_empty())
                    .map(|(name, it)| table(list(&reply[name]), it, "")),
            );
            lines.join("\n\n")
        }
    })
}

fn pending(reply: &Value) -> String {
    let lists = [
        ("Late changes (approve ID, or reject ID)", "requests", REQUESTS),
        ("Unconfirmed (set-status ID confirmed, or rejected)", "unconfirmed", BOOKINGS),
        ("Doubtful (dismiss ID to keep it, or cancel ID)", "doubtful", FLAGGED),
        ("In conflict (move or cancel it, or dismiss ID to keep it)", "conflicts", FLAGGED),
    ];
    let lists = lists.map(|(title, name, columns)| format!("{title}\n{}", table(list(&reply[name]), columns, "None.")));
    let reached = list(&reply["allowances_reached"]).iter().map(|it| {
        let (key, most) = (text(&it["key_id"]), &it["per_day"]);
        format!("Unverified callers have used today's allowance of {most}, through {key}. If that is a flood, see cancel-unverified.")
    });
    lists.into_iter().chain(reached).collect::<Vec<_>>().join("\n\n")
}

fn verified(reply: &Value) -> String {
    let mut lines = vec![format!("The log is whole and the diary agrees with it. Entries: {}.", reply["entries"])];
    lines.push(match reply["against"].as_str() {
        Some(at) => format!("It passes through the checkpoint of {at}."),
        None => "There is no checkpoint yet, so a cut or recomputed log could not have been seen.".into(),
    });
    for restart in list(&reply["checkpoint"]["restarts"]) {
        let [at, by, reason] = ["at", "by", "reason"].map(|name| text(&restart[name]));
        lines.push(format!("At {at}, {by} gave up an earlier checkpoint: {reason}"));
    }
    lines.join("\n")
}
