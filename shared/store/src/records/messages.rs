//! The messages that callers leave for staff.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::MessageId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::message::Message;

use crate::db::item::{ItemKey, sortable};
use crate::db::record::{Record, Standalone};
use crate::{BusinessStore, Fault, Shelf, Stored, UnitOfWork};

/// How many messages one transaction changes. Each takes up to five actions: the record, three copies and a log entry.
pub const MAX_PER_TRANSACTION: usize = 18;

impl Record for Message {
    const SHELF: Shelf = Shelf::Messages;
    type Id = MessageId;

    fn id(&self) -> MessageId {
        self.id.clone()
    }

    fn copies(&self) -> Vec<ItemKey> {
        let by_time = format!("{}#{}", sortable(self.at), self.id);
        let mut copies = vec![];
        if let Some(phone) = self.phone() {
            copies.push(Shelf::MessagesByPhone.at(format!("{}#{by_time}", phone.identity())));
        }
        if !self.is_dismissed {
            copies.push(Shelf::Inbox.at(by_time));
        }
        copies
    }

    fn phone(&self) -> Option<&Phone> {
        self.words.as_ref().map(|words| &words.phone)
    }
}

impl Standalone for Message {}

/// The messages that have not been dismissed, newest first.
pub async fn inbox(store: BusinessStore<'_>, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
    store.records(store.shelf(Shelf::Inbox).backwards(), limit).await
}

/// A phone's messages, newest first.
pub async fn from_phone(store: BusinessStore<'_>, phone: &Phone, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
    store.records(store.shelf(Shelf::MessagesByPhone).under(phone.identity()).backwards(), limit).await
}

pub(crate) async fn erase(work: &mut UnitOfWork<'_>, phone: &Phone) -> Result<Option<usize>, Fault> {
    let messages = from_phone(work.store, phone, MAX_PER_TRANSACTION).await?;
    for old in &messages {
        work.put(ChangeKind::Erased, Some(old), &old.erased())?;
    }
    Ok((!messages.is_empty()).then_some(messages.len()))
}
