//! Adding a line to a customer's note, which is the only change to her record that an assistant may make.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::StaffId;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::customer::note_line::NoteLine;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Needs, customers};

use super::identify;
use crate::{CallContext, Failure};

/// Adds `line` to the note of the customer whose id was `typed`. Gives her record, and whether the line is new to it.
pub async fn add_line(
    context: &mut CallContext<'_>,
    typed: &str,
    line: &NoteLine,
) -> Result<(Customer, bool), Failure> {
    let mut customer = identify::by_id(context, typed).await?;
    if let Some(staff) = &context.call.caller.staff {
        check_is_theirs(context, &customer, staff).await?;
    }
    let is_new = customer.add_to_note(line)?;
    customers::put(&mut context.work, ChangeKind::CustomerSet, &customer).await?;
    Ok((customer, is_new))
}

/// Refuses a customer who has never had a booking with `staff`, just as if there were no such customer.
async fn check_is_theirs(context: &mut CallContext<'_>, customer: &Customer, staff: &StaffId) -> Result<(), Failure> {
    context.work.load(Needs { histories: customer.references(), ..Needs::default() }).await?;
    for reference in customer.references() {
        if context.work.history(&reference)?.is_some_and(|it| it.summary(Some(staff), context.now).is_some()) {
            context.work.check_history_unchanged(&reference);
            return Ok(());
        }
    }
    Err(Refusal::NoSuchCustomer.into())
}
