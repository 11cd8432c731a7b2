//! Times, prices and spans of dates, as staff give them.

use chrono::NaiveDateTime;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::money::{Amount, Money};
use slotkeeper_rules::refusal::Refusal;
use slotkeeper_rules::time::{Dates, Interval};
use slotkeeper_rules::typed::{self, Time};
use slotkeeper_tools::call::Turn;

pub fn wall(business: &Business, date: &str, time: &str) -> Result<NaiveDateTime, Refusal> {
    let date = typed::diary_date(date)?;
    Time::parse(time)?.on(date, &business.zone)
}

pub fn price(business: &Business, amount: &Amount) -> Result<Money, Refusal> {
    Money::parse(amount, business.currency).map_err(|why| Refusal::BadInput(format!("\"price\" is wrong: {why}.")))
}

/// The time from the start of the date `from` to the end of `to`, where an end that is left out is open.
pub fn span(turn: &Turn, from: Option<&str>, to: Option<&str>) -> Result<Interval, Refusal> {
    let first = from.map_or(Ok(*typed::DIARY_DATES.start()), typed::diary_date)?;
    let last = to.map_or(Ok(*typed::DIARY_DATES.end()), typed::diary_date)?;
    if last < first {
        return Err(Refusal::BadInput(format!("\"to\" ({last}) is before \"from\" ({first}).")));
    }
    Ok(turn.business.zone.span(Dates { first, last }))
}

/// As [`span`], but from today unless `from` says otherwise.
pub fn span_from_today(turn: &Turn, from: Option<&str>, to: Option<&str>) -> Result<Interval, Refusal> {
    span(turn, Some(from.unwrap_or(&turn.business.zone.date(turn.now).to_string())), to)
}
