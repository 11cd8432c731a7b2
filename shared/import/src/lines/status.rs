//! What became of a line's booking, and of its payment, from whichever columns say.

use slotkeeper_rules::base::status::{Payment, Status};

use super::grid::Line;
use super::times;
use super::words::WORDS;

/// Under a heading such as "Canceled", a yes, the date on which it happened, or the status itself.
fn flagged(line: &Line, column: &str, status: Status) -> Result<Option<Status>, String> {
    match line.get(column).and_then(|cell| WORDS.status(cell)) {
        Some(named) => Ok(Some(named).filter(|it| matches!(it, Status::Cancelled | Status::NoShow))),
        None if line.get(column).is_some_and(times::has_a_date) => Ok(Some(status)),
        None => Ok(line.flag(column)?.and_then(|is_so| is_so.then_some(status))),
    }
}

/// `is_past` says that the booking has started, and `is_over` that it has ended.
pub fn status(line: &Line, is_past: bool, is_over: bool) -> Result<Option<Status>, String> {
    let read = |cell| {
        WORDS.stated(cell).ok_or_else(|| {
            format!("The status {cell:?} is not known. Replace it with confirmed, pending, completed, no-show, cancelled or rejected.")
        })
    };
    let stated = line.get("status").map(read).transpose()?;
    // Some diaries cancel a booking in order to mark it a no-show.
    let flag = flagged(line, "no_show", Status::NoShow)?.or(flagged(line, "cancelled", Status::Cancelled)?);
    let flag = flag.or(flagged(line, "deleted", Status::Cancelled)?);
    // Of a visit that is still to come, a no says nothing.
    let came =
        line.flag("attended")?.filter(|_| is_past).map(|came| if came { Status::Completed } else { Status::NoShow });
    // Jane has no status for a visit that took place, and records only when the patient arrived.
    let has_arrived = is_over && line.get("arrived_on").is_some() && stated.is_none_or(Status::is_active);
    let came = came.or(has_arrived.then_some(Status::Completed));
    let dated = line.get("cancelled_on").filter(|_| stated.is_none()).map(|_| Status::Cancelled);
    // A label is free text, so only what says how the visit ended counts.
    let read_label = |cell| if line.is_named("label") { WORDS.stated(cell) } else { WORDS.status(cell) };
    let label = line.get("label").and_then(read_label).filter(|it| !it.is_active());
    match (stated, flag) {
        (Some(Status::Completed), Some(_)) => Err("It is both completed, and cancelled or a no-show.".into()),
        (Some(stated), None | Some(Status::Cancelled)) if !stated.is_active() => Ok(Some(stated)),
        _ => Ok(flag.or(dated).or(label).or(came).or(stated)),
    }
}

/// Whether the line names no customer because it is a staff member's break, or a time that was held and given up.
pub fn is_no_appointment(line: &Line) -> bool {
    let is_a_break = || line.flag("break") == Ok(Some(true));
    let is_called_off = || line.get("status").and_then(|cell| WORDS.stated(cell)).is_some_and(Status::is_called_off);
    line.name().is_err() && (is_a_break() || is_called_off())
}

/// Whether it counts as cancelled only because of a word such as "rescheduled", which diaries use in different ways.
pub fn is_set_aside(line: &Line) -> bool {
    line.get("status").is_some_and(|cell| WORDS.is_set_aside(cell))
}

/// The payment's status, and the cell that has the amount received.
pub fn payment<'a>(line: &'a Line) -> Result<(Option<Payment>, Option<&'a str>), String> {
    let word = |cell: &str| {
        WORDS.payment(cell).or(WORDS.flag(cell).map(|is_paid| if is_paid { Payment::Captured } else { Payment::None }))
    };
    let unknown = |cell| {
        format!("The payment status {cell:?} is not known. Replace it with paid, unpaid, authorized or refunded.")
    };
    let is_none = |cell: &&str| cell.eq_ignore_ascii_case("none");
    let stated = line
        .get("payment_status")
        .filter(|it| !is_none(it))
        .map(|cell| word(cell).ok_or_else(|| unknown(cell)))
        .transpose()?;
    let stated = stated.or(line.raw("payment_status").filter(is_none).map(|_| Payment::None));
    // "Paid" is over a yes or no, or over an amount.
    let (paid, is_some) = (line.get("paid"), |cell: &&str| cell.contains(|c: char| ('1'..='9').contains(&c)));
    let flag = paid.filter(|cell| !cell.contains(['.', ','])).and_then(word);
    let amount = line.get("amount_paid").or(paid.filter(|_| flag.is_none()));
    let payment = stated.or(flag.filter(|flag| *flag != Payment::None || amount.is_none()));
    // A deposit is all that was received of a booking that is not paid.
    match line
        .get("deposit_paid")
        .filter(is_some)
        .filter(|_| amount.is_none() && payment.is_none_or(|it| it == Payment::None))
    {
        Some(deposit) => Ok((Some(Payment::Captured), Some(deposit))),
        None => Ok((payment, amount)),
    }
}
