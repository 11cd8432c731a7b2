//! The booking rules as the checker states them, to judge each revision of a booking as it commits.

use std::collections::BTreeSet;

use serde_json::Value;

use super::callers::{PER_DAY, UPCOMING};
use super::checker::History;
use super::places::is_too_near;
use super::revision::{RecordState, moment, overlap, text};
use crate::shop::list_or_none;

impl History {
    /// The rules that the newest revision of a booking breaks, among all bookings as they stood when it committed.
    pub fn broken_rules(&self, name: &str, entry: &Value) -> Vec<&'static str> {
        let mut revisions = self.records[name].iter().rev();
        let (Some(new), old) =
            (revisions.next().filter(|it| it.item.shelf() == "bookings" && it.holds()), revisions.next())
        else {
            return vec![];
        };
        let others = self.records.iter().filter(|(other, _)| *other != name && other.starts_with("bookings#"));
        let others: Vec<&RecordState> = others.filter_map(|(_, it)| it.last()).filter(|other| other.holds()).collect();

        let is_placed = old.is_none_or(|old| !old.holds() || old.uses() != new.uses());
        let by = text(&entry["change"]["booking"]["by"]);
        let for_customer = is_placed
            && ["create_booking", "reschedule_booking", "use_page", "approve"].contains(&text(&entry["tool"]));
        let is_verified = |it: &RecordState| it.data["pool"] == "verified" || it.data["adopted"] == true;
        // An unverified caller is not refused, and what they do past a limit is listed as doubtful.
        let is_limited = match old.filter(|_| entry["tool"] == "approve") {
            Some(old) => old.data["request"]["asks"]["reschedule"]["pool"] == "verified",
            None => is_verified(new) && new.data["doubt"].is_null(),
        };
        let has_phone = new.data["customer"]["phone"].is_string();
        let same_phone =
            || others.iter().filter(|it| has_phone && it.data["customer"]["phone"] == new.data["customer"]["phone"]);
        // A party at one time counts once, and so joining one's own adds nothing.
        let visit = |it: &RecordState| (it.data.get("party").unwrap_or(&it.data["id"]).to_string(), it.start());
        let reaches = |limit: usize, counts: &dyn Fn(&RecordState) -> bool| {
            let visits: BTreeSet<_> = same_phone().filter(|it| counts(it)).map(|it| visit(it)).collect();
            visits.len() >= limit && !visits.contains(&visit(new))
        };
        // A move that was already counted adds nothing, though staff may have taken the count past the limit.
        let is_over = |limit: usize, counts: &dyn Fn(&RecordState) -> bool| {
            let counts = |it: &RecordState| is_verified(it) && counts(it);
            for_customer && is_limited && !old.is_some_and(counts) && reaches(limit, &counts)
        };
        let closed = self.current("business#file").map_or(&[][..], |file| list_or_none(&file.data["config"]["closed"]));
        let mine = new.uses();
        let theirs = others.iter().flat_map(|other| other.uses()).collect::<Vec<_>>();
        // A pupil who follows another teacher is in the same chair as before.
        let is_following = entry["tool"] == "session" && old.is_some_and(|old| old.span() == new.span());
        // A merge, a new number and the upgrade keep every booking, even if that leaves a customer with two at once.
        let is_handed_over =
            entry["change"]["event"] != "linked" && old.is_some_and(|old| !old.is_for_the_same_customer(new));
        let is_new_to_them = (is_placed && !is_following) || is_handed_over;
        let twins = || others.iter().filter(|other| is_new_to_them && other.is_for_the_same_customer(new));
        let is_standing = old.is_none() && text(&new.data["customer"]["name"]).starts_with("Standing");
        // Only a party's first booking counts toward the day's limit.
        let is_first = new.data.get("party").is_none_or(|first| *first == new.data["id"]);
        let is_doubtful = twins().any(|it| overlap(it.span(), new.span()))
            || is_first && reaches(PER_DAY, &|it| it.is_active() && it.date() == new.date());
        let is_upcoming = |it: &RecordState| it.start() > moment(text(&entry["at"])) && !it.is_standing();
        broken([
            (
                "doubtful, and not listed",
                for_customer && old.is_none() && !is_verified(new) && is_doubtful && new.data["doubt"].is_null(),
            ),
            ("overlap", mine.iter().any(|mine| theirs.iter().any(|theirs| mine.clashes(theirs)))),
            ("revived", old.is_some_and(|old| !old.holds()) && entry["tool"] != "set_status"),
            ("in two chairs", by != "customer" && has_phone && twins().any(|it| overlap(it.span(), new.span()))),
            ("a date of a series twice", is_standing && twins().any(|it| it.span().0 == new.span().0)),
            ("over the day's limit", is_over(PER_DAY, &|it| it.date() == new.date())),
            ("over the upcoming limit", !new.is_standing() && is_over(UPCOMING, &is_upcoming)),
            ("no time to travel", is_placed && self.has_places() && others.iter().any(|it| is_too_near(new, it))),
            ("on a closed day", for_customer && !mine[0].is_seat && closed.iter().any(|date| date == new.date())),
        ])
    }

    /// The rules about requests and part marks that the newest revision of a booking breaks.
    pub fn broken_steps(&self, name: &str, entry: &Value) -> Vec<&'static str> {
        let [.., old, new] = &self.records[name][..] else { return vec![] };
        let request = &old.data["request"]["id"];
        let facts = &entry["change"]["booking"];
        let has_ended = !request.is_null() && new.data["request"]["id"] != *request;
        let ends_it = |event: &Value| {
            event["request"]["id"] == *request
                && ["approved", "rejected", "withdrawn", "superseded"].contains(&text(&event["kind"]))
        };
        let professional = self.key_of(entry).and_then(|key| key["holder"]["staff"].as_str());
        let mut colleagues =
            old.segments().map(|it| text(&it["staff_id"])).filter(|id| professional.is_some_and(|own| own != *id));
        let changes_the_part_of = |colleague: &str| old.status_of(colleague) != new.status_of(colleague);
        broken([
            ("a professional marked a colleague's part", colleagues.any(changes_the_part_of)),
            ("a request's end was misreported", has_ended != list_or_none(&facts["events"]).iter().any(ends_it)),
            ("the owner ended a request", has_ended && facts["by"] == "owner"),
            ("a request outlived its booking", !new.data["request"].is_null() && !new.is_active()),
        ])
    }
}

pub fn broken<const N: usize>(rules: [(&'static str, bool); N]) -> Vec<&'static str> {
    rules.into_iter().filter(|(_, is_broken)| *is_broken).map(|(rule, _)| rule).collect()
}
