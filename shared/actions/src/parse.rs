//! Times, prices, numbers and spans of dates, as staff give them.

use slotkeeper_engine::CallContext;
use slotkeeper_rules::base::money::{Amount, Money};
use slotkeeper_rules::base::parse;
use slotkeeper_rules::base::phone::{Phone, PhoneLookup};
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_rules::base::time::{Dates, Interval};
use slotkeeper_rules::business::Business;

/// Reads the amount in the argument `name`, if it was given.
pub fn money(business: &Business, name: &str, amount: Option<Amount>) -> Result<Option<Money>, Refusal> {
    let read = |amount| {
        Money::parse(&amount, business.currency)
            .map_err(|why| BadInput::WrongAmount { argument: name.into(), why }.into())
    };
    amount.map(read).transpose()
}

/// The time from the start of the date `from` to the end of `to`, with no limit on a side that is left out.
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
    span(context, Some(from.unwrap_or(&context.today().to_string())), to)
}

/// A customer's number, if staff gave one, and whether it probably has a digit missing or doubled.
pub fn phone(business: &Business, typed: Option<&str>) -> Result<(Option<Phone>, bool), Refusal> {
    let lookup = typed.map(|typed| PhoneLookup::parse(typed, business.country)).transpose()?;
    Ok(lookup.map_or((None, false), |lookup| (Some(lookup.phone), lookup.is_doubtful)))
}
