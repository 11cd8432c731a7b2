//! The customers' records that staff should look at: possible duplicates, and changes that were interrupted.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::customer::history::BookingHistory;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{BusinessStore, Fault, UnitOfWork, customers, histories};

use super::identify;
use crate::{CallContext, Failure};

/// How many records are looked at. Those of verified customers come first.
const MAX_READ: usize = 500;

#[derive(Default)]
pub struct ToReview {
    /// A newer record, and a customer who may be the same person.
    pub possible_duplicates: Vec<(Customer, Customer)>,
    pub unfinished: Vec<Customer>,
}

pub async fn list(store: BusinessStore<'_>, now: Instant) -> Result<ToReview, Fault> {
    let listed = customers::to_review(store, MAX_READ).await?;
    let mut work = UnitOfWork::new(store, now);
    let others = listed.iter().flat_map(|customer| customer.possible_duplicates.iter().cloned()).collect();
    let unverified: Vec<_> = listed.iter().filter(|it| !it.is_verified).map(Customer::reference).collect();
    let ((), histories) = futures::try_join!(work.load_customers(others), histories::of(store, &unverified))?;

    let mut review = ToReview::default();
    for customer in listed {
        // A name that a stranger gave needs no decision once its bookings are called off, as after a flood.
        let has_booking = |history: &BookingHistory| history.bookings.iter().any(|it| !it.status.is_called_off());
        if customer.is_verified || histories.get(&customer.id).is_some_and(has_booking) {
            let others = work.possible_duplicates_of(&customer).into_iter();
            review.possible_duplicates.extend(others.map(|other| (customer.clone(), other.clone())));
        }
        if !customer.left_behind.is_empty() {
            review.unfinished.push(customer);
        }
    }
    Ok(review)
}

/// Records that a customer is none of her possible duplicates.
pub(crate) async fn dismiss(context: &mut CallContext<'_>, id: &CustomerId) -> Result<(), Failure> {
    let mut customer = identify::by_id(context, id.as_str()).await?;
    customer.possible_duplicates.clear();
    Ok(customers::put(&mut context.work, ChangeKind::Dismissed, &customer).await?)
}
