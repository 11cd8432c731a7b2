//! Prints the staff function's replies. An action that has no wording of its own here is printed by [`any_reply`].

use anyhow::Result;
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde_json::Value;
use slotkeeper_actions::Action;
use slotkeeper_engine::Reply;

use super::tables::*;
use super::terminal::{self, complain, say};
use super::{any_reply, customers, money, people, texts};

pub fn show(action: Action, reply: &Reply, as_json: bool) -> Result<()> {
    print(reply, as_json, |fields| describe(action, fields))
}

pub fn show_checkpoint(reply: &Reply, as_json: bool) -> Result<()> {
    print(reply, as_json, |fields| {
        Ok(format!("The checkpoints are up to date. Entries newly verified: {}.", fields["entries"]))
    })
}

/// Prints a reply's warnings and any refusal on standard error. If it is no refusal, its description goes to standard output.
fn print(reply: &Reply, as_json: bool, describe: impl FnOnce(&Value) -> Result<String>) -> Result<()> {
    if as_json {
        return terminal::json(&reply.0);
    }
    let Reply(fields) = reply;
    for problem in list(&fields["problems"]).iter().filter_map(Value::as_str) {
        complain(problem);
    }
    for warning in list(&fields["warnings"]) {
        complain(&format!("Warning: {} ({})", text(&warning["message"]), text(&warning["code"])));
    }
    if reply.is_ok() {
        return say(&describe(fields)?);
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
    // A secret is missing from the reply to a repeated call, because it is never stored.
    let made_with_secret = |id: &str, secret: &str| match field(secret) {
        shown if shown.is_empty() => {
            format!("{} was made earlier, and its {secret} is shown only once. If it is lost, make another.", field(id))
        }
        shown => format!("Made {}. Keep this {secret}, as it is not shown again:\n{shown}", field(id)),
    };
    Ok(match action {
        Action::Apply => format!("Applied to {}.{}", field("business"), conflicts("do not fit the file")),
        Action::Config => to_toml(&reply["config"])?,
        Action::CreateKey => made_with_secret("key_id", "key"),
        Action::AddWebhook => made_with_secret("webhook_id", "secret"),
        Action::CreateFeed if reply["url"].is_string() => made_with_secret("feed_id", "url"),
        Action::CreateFeed => made_with_secret("feed_id", "path"),
        Action::AddEmail => {
            format!("Made {}. On AWS, mail starts once the address confirms its subscription.", field("webhook_id"))
        }
        Action::AddPhone => format!("Saved, as {0}. To try it: slotkeeper test-webhook {0}", field("webhook_id")),
        Action::Invite if reply["url"].is_null() => made_with_secret("person_id", "link"),
        Action::Invite => format!(
            "{}\n{}\n\nThis signs one device in as {} ({}), until {}. It is not shown again.",
            QrCode::new(field("url"))?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build(),
            field("url"),
            field("name"),
            field("person_id"),
            field("until")
        ),
        Action::People => people::listing(reply),
        Action::SignOut => people::signed_out(reply),
        Action::RemovePerson => format!("{} is removed, with their devices and assistants.", field("name")),
        Action::AddTexts => {
            format!("Connected, as {0}. To try the account: slotkeeper test-webhook {0}", field("webhook_id"))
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
        Action::FindSlots => free_times(reply),
        Action::Dismiss if reply["customer_id"].is_string() => "They are kept as two people.".into(),
        Action::Dismiss if reply["booking"].is_null() => {
            format!("{}{}{} is dismissed.", field("message_id"), field("holiday_id"), field("series_id"))
        }
        Action::Report => money::report(reply)?,
        Action::SellPack | Action::SetPack => money::packs(reply),
        Action::AddPayments => "Connected. A booking that needs a deposit now gets a link at which to pay it.".into(),
        Action::RemovePayments => "No cards are taken any more.".into(),
        Action::Customer => customers::one(reply),
        Action::Customers => customers::listing(reply),
        Action::SetCustomer => customers::changed(reply),
        Action::MergeCustomers => customers::merged(reply),
        Action::Waitlist => table(list(&reply["waitlist"]), WAITLIST, "No one is waiting."),
        Action::Upgrade => format!("The diary is up to date. Bookings gone through: {}.", field("bookings")),
        Action::Pending => pending(reply),
        Action::CancelUnverified => format!(
            "{}{} {} bookings, {} entries on the waitlist and {} messages.",
            table(list(&reply["bookings"]), BOOKINGS, "").lines().map(|line| format!("{line}\n")).collect::<String>(),
            if reply["dry_run"] == true { "Would cancel" } else { "Cancelled" },
            field("cancelled"),
            field("waitlist_removed"),
            field("messages_dismissed"),
        ),
        Action::Block => format!("Blocked, as {}.{}", field("block_id"), conflicts("fall in that time")),
        Action::Blocks => table(list(&reply["blocks"]), BLOCKS, "No blocked time."),
        Action::Unblock => format!("{} is lifted.{}", field("block_id"), conflicts("are now in conflict")),
        Action::Session => match field("teachers") {
            none if none.is_empty() => format!("Called off. Seats cancelled: {}.", field("cancelled")),
            teachers => format!(
                "The session is on, taught by {teachers}. Pupils moved: {}. Seats cancelled: {}.",
                field("moved"),
                field("cancelled")
            ),
        },
        Action::AddCalendar => {
            format!(
                "Added, as {}. Busy times ahead: {}.{}",
                field("calendar_id"),
                field("busy_times"),
                conflicts("they cover")
            )
        }
        Action::Calendars => table(list(&reply["calendars"]), CALENDARS, "No calendars."),
        Action::RemoveCalendar => format!("{} is removed.", field("calendar_id")),
        Action::Erase => customers::erased(reply),
        Action::Import => field("message"),
        Action::Audit => table(list(&reply["entries"]), ENTRIES, "No entries."),
        Action::Verify => verified(reply),
        Action::Approve
        | Action::Reject
        | Action::Dismiss
        | Action::Book
        | Action::Extend
        | Action::Booking
        | Action::Move
        | Action::Cancel
        | Action::Edit
        | Action::MarkTold
        | Action::Pay
        | Action::Refund
        | Action::SetStatus => one_booking(action, reply),
        _ => any_reply::describe(reply),
    })
}

fn one_booking(action: Action, reply: &Value) -> String {
    let clashes = if action == Action::Move { NOT_MOVED } else { CLASHES };
    let dates = [("booked", BOOKED), ("moved", MOVED), ("clashes", clashes), ("cancelled", CANCELLED)];
    let mut parts = vec![table(std::slice::from_ref(&reply["booking"]), BOOKINGS, "")];
    parts.extend(dates.map(|(name, columns)| table(list(&reply[name]), columns, "")));
    parts.extend(reply.get("series").map(series));
    parts.extend([
        money::of_booking(&reply["booking"]),
        customers::of_booking(&reply["booking"]),
        texts::of_booking(&reply["texts"]),
    ]);
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n").trim_end().into()
}

fn series(summary: &Value) -> String {
    let rhythm = match summary["every_weeks"].as_u64() {
        None => String::new(),
        Some(1) => ", every week".into(),
        Some(weeks) => format!(", every {weeks} weeks"),
    };
    let end = summary["last_date"].as_str().map(|date| format!(" The last is on {date}.")).unwrap_or_default();
    format!("It is in a series{rhythm}. Dates: {}, with {} to come.{end}", summary["count"], summary["upcoming"])
}

fn free_times(reply: &Value) -> String {
    let none = reply["reason"].as_str().map(|reason| format!("Nothing is free then ({reason})."));
    let slots = reply.get("next").unwrap_or(reply);
    let tables = [(&reply["suggested"], SUGGESTED), (&slots["slots"], SLOTS), (&reply["days"], FREE_DAYS)];
    let tables =
        tables.into_iter().filter(|(rows, _)| !list(rows).is_empty()).map(|(rows, it)| table(list(rows), it, ""));
    none.into_iter().chain(tables).collect::<Vec<_>>().join("\n\n")
}

fn pending(reply: &Value) -> String {
    let lists = [
        ("Late changes (approve ID, or reject ID)", "requests", REQUESTS),
        ("Messages (dismiss ID once it is dealt with)", "messages", MESSAGES),
        ("Unconfirmed (set-status ID confirmed, or rejected)", "unconfirmed", BOOKINGS),
        ("Doubtful (dismiss ID to keep it, or cancel ID)", "doubtful", FLAGGED),
        ("In conflict (move or cancel it, or dismiss ID to keep it)", "conflicts", FLAGGED),
    ];
    let titled =
        |(title, name, columns): (&str, &str, _)| format!("{title}\n{}", table(list(&reply[name]), columns, "None."));
    let reached = list(&reply["allowances_reached"]).iter().map(|it| {
        let key = text(&it["key_id"]);
        let allowance = &it["per_day"];
        format!("Unverified callers have used today's allowance of {allowance}, through {key}. If that is a flood, see cancel-unverified.")
    });
    // These lists are seldom of use, so they are left out when they are empty.
    let occasional = [
        ("Money (refund ID to give it back, or dismiss ID to keep it)", "money", FLAGGED),
        ("Series that end within two weeks (extend BOOKING COUNT, or dismiss SERIES)", "series_ending", SERIES_ENDING),
        (
            "Possible holidays, marked free in their own calendars (block STAFF DATE --until UNTIL, or dismiss ID)",
            "holidays",
            HOLIDAYS,
        ),
        ("Calendars that cannot be read", "calendars_failing", CALENDARS),
    ];
    let occasional = occasional.into_iter().filter(|(_, name, _)| !list(&reply[name]).is_empty()).map(titled);
    let capped = (reply["texts_capped"] == true)
        .then(|| "Today's texts have reached their cap. `slotkeeper webhooks` lists those that did not go.".into());
    texts::pending(reply)
        .chain(lists.map(titled))
        .chain(customers::pending(reply))
        .chain(occasional)
        .chain(capped)
        .chain(reached)
        .collect::<Vec<_>>()
        .join("\n\n")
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

/// Writes a stored business file as TOML that `apply` reads back.
fn to_toml(config: &Value) -> Result<String> {
    fn without_nulls(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(without_nulls).collect(),
            Value::Object(fields) => fields
                .iter()
                .filter(|(_, it)| !it.is_null())
                .map(|(name, it)| (name.clone(), without_nulls(it)))
                .collect(),
            other => other.clone(),
        }
    }
    Ok(toml::to_string(&without_nulls(config))?)
}
