//! Erasing what is kept under a phone number, apart from its bookings. Erasing a booking is a step of its lifecycle.

use slotkeeper_rules::base::phone::PhoneLookup;

use crate::shelf::{Erasure, Shelf};
use crate::{Fault, UnitOfWork};

/// Erases one transaction's worth from the first shelf that still holds anything about the number. Gives that shelf and how many
/// things were erased from it, or `None` once nothing is left but the number's bookings.
pub async fn next_batch(work: &mut UnitOfWork<'_>, lookup: &PhoneLookup) -> Result<Option<(Shelf, usize)>, Fault> {
    for &shelf in Shelf::ALL {
        if let Erasure::ByPhone(erase) = shelf.erasure()
            && let Some(count) = erase(work, lookup).await?
        {
            return Ok(Some((shelf, count)));
        }
    }
    Ok(None)
}
