//! Callers' messages: each under its id, with a copy under its number and, until it is dismissed, in the inbox.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::id::MessageId;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::customer::message::Message;

use crate::db::item::{Item, ItemKey, Stored, past, sortable};
use crate::unit_of_work::EntryDraft;
use crate::{BusinessStore, Fault, Shelf, UnitOfWork};

impl ItemKey {
    pub(crate) fn copies_of_message(message: &Message) -> Vec<Self> {
        let by_time = format!("{}#{}", sortable(message.at), message.id);
        let by_phone = message.words.as_ref().map(|it| Shelf::Senders.at(format!("{}#{by_time}", it.phone.identity())));
        by_phone.into_iter().chain((!message.is_dismissed).then(|| Shelf::Inbox.at(by_time))).collect()
    }
}

impl BusinessStore<'_> {
    pub async fn message(&self, id: &MessageId) -> Result<Option<Stored<Message>>, Fault> {
        self.get(Shelf::Messages.at(id)).await
    }

    /// Those that wait, newest first. A copy has its record's revision, and so can stand for it in a change.
    pub async fn inbox(&self, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
        self.query(self.shelf(Shelf::Inbox).backwards(), limit).await?.iter().map(Item::stored).collect()
    }

    /// Newest first.
    pub async fn messages_from(&self, phone: &Phone, limit: usize) -> Result<Vec<Stored<Message>>, Fault> {
        let range = self.shelf(Shelf::Senders).between(format!("{}#", phone.identity()), past(phone.identity()));
        self.query(range.backwards(), limit).await?.iter().map(Item::stored).collect()
    }
}

impl UnitOfWork<'_> {
    pub fn put_message(
        &mut self,
        event: ChangeKind,
        old: Option<&Stored<Message>>,
        new: &Message,
    ) -> Result<(), Fault> {
        let (before, data) = (old.map(|old| &old.value), serde_json::to_string(new)?);
        if before == Some(new) {
            return Ok(());
        }
        before.into_iter().flat_map(ItemKey::copies_of_message).for_each(|place| self.write(place, None, None));
        ItemKey::copies_of_message(new).into_iter().for_each(|place| self.write(place, Some(data.clone()), None));
        let step = self.put_record(event, Shelf::Messages.at(&new.id), old, data);
        let phone = before.unwrap_or(new).words.as_ref().map(|words| words.phone.masked());
        self.writes.steps.push(EntryDraft { phone, ..step });
        Ok(())
    }
}
