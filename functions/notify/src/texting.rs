//! Whether a text may go now, to a customer or to staff.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;

use crate::content::{NoticeContent, Verdict};
use crate::news::LoadedNews;

/// For this long after a change, its text is the answer to something that has just been done.
const FRESH: TimeDelta = TimeDelta::minutes(15);

pub fn to_customer(content: NoticeContent, business: &Business, now: Instant) -> Verdict {
    let Some(draft) = &content.draft else { return Verdict::Skip };
    if draft.is_unwanted {
        return Verdict::Drop("The customer wants no texts.");
    }
    if !draft.is_verified && !draft.to.is_in(business.country) {
        return Verdict::Drop("The number is not verified, and is abroad or not in use.");
    }
    let Some(urgency) = &draft.urgency else { return Verdict::Send(content) };
    let is_fresh = now - urgency.changed_at <= FRESH;
    // A text waits for the quiet hours to end, with two exceptions. A customer who has just made the change is awake. And if the
    // appointment starts first, a customer who was not told would come in vain.
    let is_awake = is_fresh && urgency.is_by_the_customer;
    let quiet = business.rules.quiet_hours.around(now, &business.zone);
    match quiet.filter(|quiet| !is_awake && quiet.end < urgency.matters_at) {
        quiet if urgency.is_overtaken && (quiet.is_some() || !is_fresh) => Verdict::Drop("The booking had changed."),
        Some(quiet) => Verdict::Wait(quiet.end),
        None => Verdict::Send(content),
    }
}

/// In the quiet hours, staff are texted only about an appointment that starts before those hours end.
pub fn to_staff(content: NoticeContent, business: &Business, now: Instant) -> Verdict {
    match (&content.news, business.rules.quiet_hours.around(now, &business.zone)) {
        (LoadedNews::Test, _) | (_, None) => Verdict::Send(content),
        (LoadedNews::Change(change), Some(quiet)) if change.facts.starts_at <= quiet.end => Verdict::Send(content),
        (_, Some(quiet)) => Verdict::Wait(quiet.end),
    }
}
