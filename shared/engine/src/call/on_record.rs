//! What staff's view of a booking shows from its customer's record.
//!
//! A view only asks for it. The loop reads the records of all the reply's bookings together once the operation has decided, so no
//! action can forget a customer's note.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::customer::identity::CustomerRef;
use slotkeeper_rules::customer::record::Customer;
use slotkeeper_store::{Fault, UnitOfWork, phone_records};

use crate::notes::RoomForNotes;
use crate::personal::Personal;

#[derive(Default, Serialize, JsonSchema)]
pub struct OnRecord {
    /// Staff's note on the customer, after any on her whole number.
    #[serde(skip_serializing_if = "Option::is_none")]
    customer_note: Option<Personal>,
    /// Her name, if her record has another than the booking was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    current_name: Option<Personal>,
    /// Customers who may be the same person, until staff merge or dismiss them.
    #[serde(skip_serializing_if = "Option::is_none")]
    possible_duplicates: Option<Personal<Vec<BriefCustomer>>>,
}

#[derive(Serialize, JsonSchema)]
pub struct BriefCustomer {
    customer_id: CustomerId,
    name: String,
    phone: Option<Phone>,
    note: String,
}

impl BriefCustomer {
    pub fn of(customer: &Customer, room: &RoomForNotes) -> Self {
        let note = room.show_text(customer.note.clone());
        Self { customer_id: customer.id.clone(), name: customer.name.clone(), phone: customer.phone.clone(), note }
    }
}

/// An [`OnRecord`] that is filled in before the reply is written.
#[derive(Default)]
pub struct Promised(Arc<OnceLock<OnRecord>>);

impl Serialize for Promised {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.get_or_init(OnRecord::default).serialize(serializer)
    }
}

impl JsonSchema for Promised {
    fn schema_name() -> Cow<'static, str> {
        OnRecord::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        OnRecord::json_schema(generator)
    }
}

struct Asked {
    customer: CustomerRef,
    given_name: String,
    answer: Arc<OnceLock<OnRecord>>,
}

/// What the views of one reply have asked for.
#[derive(Default)]
pub struct WantedRecords(Mutex<Vec<Asked>>);

impl WantedRecords {
    pub fn ask(&self, booking: &Booking) -> Promised {
        let answer = Arc::default();
        if let Some(customer) = CustomerRef::of(&booking.customer) {
            let asked = Asked { customer, given_name: booking.customer.name.clone(), answer: Arc::clone(&answer) };
            self.0.lock().unwrap_or_else(PoisonError::into_inner).push(asked);
        }
        Promised(answer)
    }

    /// Reads only what the call has not loaded already.
    pub(crate) async fn fill(
        &mut self,
        work: &mut UnitOfWork<'_>,
        room: &RoomForNotes,
        is_professional: bool,
    ) -> Result<(), Fault> {
        let wanted = std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        let ids: Vec<CustomerId> = wanted.iter().map(|asked| asked.customer.id.clone()).collect();
        let phones = wanted.iter().filter_map(|asked| asked.customer.phone.as_ref());
        let unread: Vec<&Phone> = phones.filter(|phone| work.phone_record(phone).is_err()).collect();
        let store = work.store;
        let (numbers, ()) =
            futures::try_join!(phone_records::of_phones(store, &unread), work.load_customers(ids.clone()))?;
        let customers = ids.iter().filter_map(|id| work.current_customer(id));
        let near = customers.flat_map(|customer| customer.possible_duplicates.iter().cloned()).collect();
        work.load_customers(near).await?;

        for Asked { customer: CustomerRef { id, phone }, given_name, answer } in &wanted {
            let Some(customer) = work.current_customer(id) else { continue };
            let number = phone.as_ref().and_then(|phone| match work.phone_record(phone) {
                Ok(loaded) => loaded.map(|stored| &stored.value),
                Err(_) => numbers.get(&phone.identity()),
            });
            let note = room.show_text(customer.whole_note(number));
            let mut near = work.possible_duplicates_of(customer);
            // A professional cannot merge, and is shown another customer only for a note, such as an allergy.
            near.retain(|other| !is_professional || !other.note.is_empty());
            let near: Vec<_> = near.into_iter().map(|other| BriefCustomer::of(other, room)).collect();
            answer.get_or_init(|| OnRecord {
                customer_note: Personal::once(note).unless_empty(),
                current_name: (customer.name != *given_name).then(|| Personal::once(customer.name.clone())),
                possible_duplicates: (!near.is_empty()).then(|| Personal::once(near)),
            });
        }
        Ok(())
    }
}
