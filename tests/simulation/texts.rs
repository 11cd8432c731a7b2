//! What customers must and must not have been texted, as the checker states it.

use std::collections::BTreeMap;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::checker::History;
use super::revision::{Moment, RecordState, moment, text};
use super::senders::{Received, ReceivedText};
use super::transactions::Commit;
use crate::shop::list_or_none;

fn is_off(booking: &Value) -> bool {
    ["cancelled", "rejected"].contains(&text(&booking["status"]))
}

/// The start as the simulated business's texts write it, as in "13 Jan at 10:00".
fn when(booking: &Value) -> String {
    let promised = text(&booking["plan"]["promised"]).parse::<chrono::NaiveDateTime>().expect("a local time");
    promised.format(" %-d %b at %H:%M").to_string().replace("Sep ", "Sept ")
}

/// Whether the words of a text are true of a booking in this state. A cancellation may name the time that she knew.
fn is_true_of(words: &str, booking: &Value) -> bool {
    let says_off = ["is cancelled", "cannot confirm"].iter().any(|it| words.contains(it));
    if says_off || is_off(booking) {
        return says_off && is_off(booking);
    }
    let plan = &booking["plan"];
    let mut segments = [&plan["first"]].into_iter().chain(list_or_none(&plan["then"]));
    words.contains(&when(booking))
        && words.contains("We will confirm it soon") == (booking["status"] == "pending_confirmation")
        && segments.all(|it| words.contains(text(&it["service"])) && words.contains(text(&it["staff"])))
}

impl History {
    /// Whether a booking has this number, or the commit rests on a waitlist entry, which the checker does not follow.
    pub fn is_in_use(&self, number: &str, commit: &Commit) -> bool {
        commit.actions.iter().any(|action| action.item.shelf() == "waitlist")
            || self.latest("bookings").any(|it| text(&it.data["customer"]["phone"]).ends_with(number))
    }

    fn states(&self, booking: &str) -> &[RecordState] {
        &self.records[&format!("bookings#{booking}")]
    }

    /// Whether a text that names another booking also spoke for this one, as a member of the same party or series.
    fn spoke_for(&self, words: &str, named: &str, booking: &Value) -> bool {
        let shares = |group: &str| {
            booking[group].is_string() && self.states(named).iter().any(|it| it.data[group] == booking[group])
        };
        let for_a_party = words.contains("includes those who") || words.contains("a reminder of");
        let for_a_series =
            ["It repeats", "So are", "move with it", "The other dates are"].iter().any(|it| words.contains(it));
        let is_alike = ["is cancelled", "cannot confirm"].iter().any(|it| words.contains(it)) == is_off(booking);
        is_alike && ((for_a_party && shares("party")) || (for_a_series && shares("series")))
    }

    /// Checks that each text was on record before it went, went once and to its booking's number, and has none of a caller's
    /// words. Now that all is quiet, each upcoming booking's last text must be true, unless staff are told to ring or have rung.
    pub fn broken_texts(&self, received: &Received, commits: &[Commit], untold: &Value, now: Moment) -> Vec<String> {
        let puts = commits.iter().flat_map(|commit| commit.actions.iter().map(|action| (commit.ended, &action.item)));
        let mut links: BTreeMap<&str, _> =
            puts.filter(|(_, item)| item.shelf() == "links").map(|(at, item)| (item.text("sk"), (at, item))).collect();
        let mut wrong = vec![];
        let mut sent: Vec<(String, &ReceivedText)> = vec![];
        for message in &received.texts {
            let ReceivedText { at, to, body, .. } = message;
            if ["Carla", "Davi"].iter().any(|it| body.contains(it)) {
                wrong.push(format!("a caller's words: {body}"));
            }
            let Some((words, token)) = body.split_once("/b/") else { continue };
            let key = hex::encode(Sha256::digest(format!("4:link{}:{token}", token.len())));
            let Some((_, link)) = links.remove(key.as_str()).filter(|(stored, _)| stored <= at) else {
                wrong.push(format!("not on record, or sent again: {body}"));
                continue;
            };
            let booking = text(&link.data()["booking"]).to_owned();
            let states = self.states(&booking);
            if !states.iter().any(|it| it.data["customer"]["phone"] == *to && is_true_of(words, &it.data)) {
                wrong.push(format!("never true of {booking} and {to}: {body}"));
            }
            // The same words may arrive once for each state of the booking that they are true of.
            let plain =
                |body: &str| body.split("/b/").next().unwrap_or_default().replace(" Reply STOP to stop texts.", "");
            let same = sent
                .iter()
                .filter(|(id, it)| *id == booking && it.is_delivered && it.to == *to && plain(&it.body) == plain(body));
            if same.count() >= states.iter().filter(|it| is_true_of(words, &it.data)).count().max(1) {
                wrong.push(format!("texted twice: {to} {body}"));
            }
            sent.push((booking, message));
        }

        let listed = list_or_none(untold)
            .iter()
            .flat_map(|it| [&it["booking"]["id"]].into_iter().chain(list_or_none(&it["also"])));
        let listed: Vec<&Value> = listed.collect();
        for state in self.latest("bookings").filter(|it| !listed.contains(&&it.data["id"])) {
            let booking = &state.data;
            let id = text(&booking["id"]);
            let hers = sent.iter().rev().filter(|(_, it)| it.is_delivered && booking["customer"]["phone"] == it.to);
            let mut about_it = hers.filter(|(named, it)| named == id || self.spoke_for(&it.body, named, booking));
            let Some((named, last)) = about_it.next() else { continue };
            let is_upcoming =
                moment(text(&booking["plan"]["first"]["during"]["start"])) > now && booking["status"] != "completed";
            let was_rung = self.states(id).iter().any(|it| it.from > last.at && it.data["marked_told"].is_number());
            if named == id && is_upcoming && !was_rung && !is_true_of(&last.body, booking) {
                wrong.push(format!("her last text is not true of {booking}: {}", last.body));
            }
        }
        let is_an_account =
            |it: &&RecordState| it.data["removed"] != true && it.data.to_string().contains("account_sid");
        if self.latest("endpoints").filter(is_an_account).count() > 1 {
            wrong.push("texts are connected twice".into());
        }
        wrong
    }
}
