//! Erasing what is kept under a phone number, apart from its bookings and customers. Erasing a booking is a step of its lifecycle.

use futures::future::BoxFuture;
use slotkeeper_rules::base::phone::Phone;

use crate::shelf::{Contents, Shelf, with_shelves};
use crate::{Access, Fault, UnitOfWork, queues, records, scratch};

/// How a customer's name, phone or words leave a shelf.
enum Erasure {
    NothingPersonal,
    /// Storing the erased booking rewrites or removes the item.
    WithTheBooking,
    /// Storing the blanked record of the customer rewrites or removes the item.
    WithTheCustomer,
    /// The item is a copy, and is rewritten or removed together with its original.
    WithItsOriginal,
    ByPhone(Eraser),
}

/// Erases as much of what a shelf holds about a phone number as fits in one transaction, and gives how many things that was.
/// It gives `None`, and writes nothing, once there is nothing left.
type Eraser = for<'a> fn(&'a mut UnitOfWork<'_>, &'a Phone) -> BoxFuture<'a, Result<Option<usize>, Fault>>;

macro_rules! define_erasures {
    ($($(#[$doc:meta])* $shelf:ident = $name:literal: $contents:ident $(($($kind:tt)+))?, $erasure:ident $(($eraser:path))?;)*) => {
        const fn erasure_of(shelf: Shelf) -> Erasure {
            match shelf {
                $(Shelf::$shelf => Erasure::$erasure $((|work, phone| Box::pin($eraser(work, phone))))?,)*
            }
        }
    };
}

with_shelves!(define_erasures);

/// What [`next_batch`] may do, on each shelf that is erased by phone and on the copies. A record is blanked, and never deleted.
pub const ACCESS: Access = {
    let mut access = Access::NONE;
    let mut shelves = Shelf::ALL;
    while let [shelf, rest @ ..] = shelves {
        if matches!(erasure_of(*shelf), Erasure::ByPhone(_) | Erasure::WithItsOriginal) {
            access = access.lists(&[*shelf]).gets(&[*shelf]).puts(&[*shelf]);
            if !matches!(shelf.contents(), Contents::Records) {
                access = access.deletes(&[*shelf]);
            }
        }
        shelves = rest;
    }
    access
};

pub fn holds_personal_data(shelf: Shelf) -> bool {
    !matches!(erasure_of(shelf), Erasure::NothingPersonal)
}

/// Erases one transaction's worth from the first shelf that still holds anything about the number. Gives that shelf and how many
/// things were erased from it, or `None` once nothing is left but the number's bookings and customers.
pub async fn next_batch(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<(Shelf, usize)>, Fault> {
    for &shelf in Shelf::ALL {
        if let Erasure::ByPhone(erase) = erasure_of(shelf)
            && let Some(count) = erase(work, phone).await?
        {
            return Ok(Some((shelf, count)));
        }
    }
    Ok(None)
}
