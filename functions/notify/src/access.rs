//! What the notify function may do to the tables. It cannot write to the diary or the log.

use slotkeeper_engine::shelves;
use slotkeeper_store::Shelf::*;
use slotkeeper_store::{Access, Partition, Shelf, Verb};

const QUEUES: &[Shelf] = &[OutboxProgress, Notices, HeldNotices, FailedNotices, WaitlistOffers];

pub const ACCESS: Access = Access::NONE
    // What there is to send, and where to.
    .lists(&[Log, Endpoints, Agenda, Conflicts, Calendars, CalendarStatus])
    .gets(&[Business, Endpoints, Bookings, Messages, Calendars, CalendarStatus])
    // Whom it is about, and whether she wants texts.
    .gets(&[Customers, Namesakes])
    // Whether a time that has opened suits anyone on the waitlist.
    .and(shelves::READ_DAYS)
    .and(shelves::READ_PHONE)
    .lists(&[WaitlistByDate])
    .gets(&[WaitlistByDate, Histories])
    // Its own queues and timers.
    .lists(QUEUES)
    .gets(QUEUES)
    .puts(QUEUES)
    .deletes(QUEUES)
    .with(Verb::List, Partition::Timers)
    .with(Verb::Put, Partition::Timers)
    .with(Verb::Delete, Partition::Timers)
    // Each number's count of texts, and the links that texts carry.
    .gets(&[Texted, Links])
    .puts(&[Texted, Links])
    // What each booking's customer is owed and was last told, and the rest of her party or series.
    .lists(&[OwedTexts, Lookups, History, Series])
    .gets(&[OwedTexts, LastTexts, TextsStatus])
    .puts(&[OwedTexts, LastTexts, Lookups, TextsStatus])
    .deletes(&[OwedTexts, Lookups]);
