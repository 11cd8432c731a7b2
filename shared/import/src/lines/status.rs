//! Reads what became of a line's booking and of its payment, from whichever columns say.

use slotkeeper_rules::base::status::{PaymentStatus, Status};

use crate::file::Line;
use crate::values::times;
use crate::values::words::WORDS;

/// Reads a column such as "Canceled", which marks a line with a yes, the date on which it happened, or the status itself.
fn marked(line: &Line, column: &str, status: Status) -> Result<Option<Status>, String> {
    match line.get(column).and_then(|cell| WORDS.status(cell)) {
        Some(named) => Ok(Some(named).filter(|it| matches!(it, Status::Cancelled | Status::NoShow))),
        None if line.get(column).is_some_and(times::has_a_date) => Ok(Some(status)),
        None => Ok(line.flag(column)?.and_then(|is_marked| is_marked.then_some(status))),
    }
}

/// The booking's status, or `None` if the line does not say. It fails if a word is not known, or if columns disagree.
pub fn of_line(line: &Line, has_started: bool, has_ended: bool) -> Result<Option<Status>, String> {
    let read = |cell| {
        WORDS.stated(cell).ok_or_else(|| {
            format!("The status {cell:?} is not known. Replace it with confirmed, pending, completed, no-show, cancelled or rejected.")
        })
    };
    let stated = line.get("status").map(read).transpose()?;
    // Some diaries cancel a booking in order to mark it a no-show, so that mark comes first.
    let mark = marked(line, "no_show", Status::NoShow)?.or(marked(line, "cancelled", Status::Cancelled)?).or(marked(
        line,
        "deleted",
        Status::Cancelled,
    )?);
    // "Attended: no" says nothing about a visit that is still to come.
    let attended = line.flag("attended")?.filter(|_| has_started);
    let attendance = attended.map(|came| if came { Status::Completed } else { Status::NoShow });
    // Jane has no status for a visit that took place, and records only when the patient arrived.
    let has_arrived = has_ended && line.get("arrived_on").is_some() && stated.is_none_or(Status::is_active);
    let attendance = attendance.or(has_arrived.then_some(Status::Completed));
    let by_date = line.get("cancelled_on").filter(|_| stated.is_none()).map(|_| Status::Cancelled);
    // A label is free text, so it counts only if it says how the visit ended.
    let read_label = |cell| if line.header.is_named("label") { WORDS.stated(cell) } else { WORDS.status(cell) };
    let label = line.get("label").and_then(read_label).filter(|it| !it.is_active());
    match (stated, mark) {
        (Some(Status::Completed), Some(_)) => Err("It is both completed, and cancelled or a no-show.".into()),
        (Some(stated), None | Some(Status::Cancelled)) if !stated.is_active() => Ok(Some(stated)),
        _ => Ok(mark.or(by_date).or(label).or(attendance).or(stated)),
    }
}

/// Whether the line names no customer because it is a staff member's break, or a time that was held and given up.
pub fn is_no_appointment(line: &Line) -> bool {
    let is_a_break = || line.flag("break") == Ok(Some(true));
    let is_called_off = || line.get("status").and_then(|cell| WORDS.stated(cell)).is_some_and(Status::is_called_off);
    line.name().is_err() && (is_a_break() || is_called_off())
}

/// Whether the line counts as cancelled only because of a word such as "rescheduled", which diaries use in different ways.
pub fn is_set_aside(line: &Line) -> bool {
    line.get("status").is_some_and(|cell| WORDS.is_set_aside(cell))
}

/// Reads a payment status, or a yes or no for whether the booking was paid.
fn payment_word(cell: &str) -> Option<PaymentStatus> {
    WORDS
        .payment(cell)
        .or(WORDS.flag(cell).map(|is_paid| if is_paid { PaymentStatus::Captured } else { PaymentStatus::None }))
}

fn stated_payment(line: &Line) -> Result<Option<PaymentStatus>, String> {
    // In any other column, "none" is a placeholder for an empty cell.
    if line.raw("payment_status").is_some_and(|cell| cell.eq_ignore_ascii_case("none")) {
        return Ok(Some(PaymentStatus::None));
    }
    let Some(cell) = line.get("payment_status") else { return Ok(None) };
    payment_word(cell).map(Some).ok_or_else(|| {
        format!("The payment status {cell:?} is not known. Replace it with paid, unpaid, authorized or refunded.")
    })
}

/// The payment's status, and the cell that has the amount received.
pub fn payment<'a>(line: &'a Line) -> Result<(Option<PaymentStatus>, Option<&'a str>), String> {
    // A column headed "Paid" holds either a yes or no, or an amount.
    let paid = line.get("paid");
    let paid_word = paid.filter(|cell| !cell.contains(['.', ','])).and_then(payment_word);
    let amount = line.get("amount_paid").or(paid.filter(|_| paid_word.is_none()));
    let payment = stated_payment(line)?.or(paid_word.filter(|word| *word != PaymentStatus::None || amount.is_none()));
    // If nothing else was paid, a deposit that is not zero is all that was received.
    let deposit = line.get("deposit_paid").filter(|cell| cell.contains(|c: char| ('1'..='9').contains(&c)));
    if deposit.is_some() && amount.is_none() && payment.is_none_or(|it| it == PaymentStatus::None) {
        return Ok((Some(PaymentStatus::Captured), deposit));
    }
    Ok((payment, amount))
}
