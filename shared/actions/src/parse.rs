//! Times, prices, numbers and spans of dates, as staff give them.

use chrono::NaiveDateTime;
use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::business::Business;
use slotkeeper_rules::lifecycle::Actor;

pub fn wall(business: &Business, date: &str, time: &str) -> Result<NaiveDateTime, Refusal> {
    Actor::Staff.start(business, date, time)
}

/// The amount in the field `name`.
pub fn money(business: &Business, name: &str, amount: &Amount) -> Result<Money, Refusal> {
    Money::parse(amount, business.currency)
        .map_err(|why| BadInput::WrongAmount { argument: name.into(), why: why.to_string() }.into())
}

/// The time from the start of the date `from` to the end of `to`, where an end that is left out is open.
pub fn span(context: &CallContext, from: Option<&str>, to: Option<&str>) -> Result<Interval, Refusal> {
    let first = from.map_or(Ok(*parse::DIARY_DATES.start()), parse::diary_date)?;
    let last = to.map_or(Ok(*parse::DIARY_DATES.end()), parse::diary_date)?;
    if last < first {
        return Err(BadInput::ToBeforeFrom { from: first, to: last }.into());
    }
    Ok(context.business.zone.span(Dates { first, last }))
}

/// As [`span`], but from today unless `from` says otherwise.
pub fn span_from_today(context: &CallContext, from: Option<&str>, to: Option<&str>) -> Result<Interval, Refusal> {
    span(context, Some(from.unwrap_or(&context.business.zone.date(context.now).to_string())), to)
}

/// Whom an action with `services` is to be for. A professional gets only their own, and need not name themselves.
pub fn staff_in_reach<'a>(
    context: &CallContext,
    typed: Option<String>,
    services: impl IntoIterator<Item = &'a String>,
) -> Result<Option<String>, Refusal> {
    let (business, caller) = (context.business, &context.call.caller);
    let Some(own) = caller.staff.as_ref().and_then(|id| business.member_by_id(id)) else { return Ok(typed) };
    let is_others = |typed: &String| business.service(typed).is_ok_and(|it| !own.services.contains(&it.id));
    if services.into_iter().any(is_others) || caller.scope(business, typed.as_deref()).is_err() {
        return Err(Refusal::OthersDiary);
    }
    Ok(Some(own.id.to_string()))
}

/// A customer's number, if staff gave one, and whether it probably has a digit missing or doubled.
pub fn phone(business: &Business, typed: Option<&str>) -> Result<(Option<Phone>, bool), Refusal> {
    let lookup = typed.map(|typed| PhoneLookup::parse(typed, business.country)).transpose()?;
    Ok(lookup.map_or((None, false), |lookup| (Some(lookup.phone), lookup.is_doubtful)))
}
