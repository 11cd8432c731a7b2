//! Reading the audit log, and the shape of its items.

use slotkeeper_rules::audit::{Chain, Entry, Head};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::{Instant, Interval};

use crate::db::item::{FIRST_FORMAT, Item, ItemKey, past};
use crate::db::store::Range;
use crate::db::tables::{BY_SUBJECT, BY_TIME};
use crate::shelf::Shelf;
use crate::{BusinessStore, Fault, Page, Position};

#[derive(Debug)]
pub struct LogFilter {
    pub booking: Option<BookingId>,
    pub during: Interval,
    pub changes_only: bool,
    pub newest_first: bool,
}

#[derive(Debug)]
pub struct Logged {
    pub entry: Entry,
    /// The entry exactly as it was stored and hashed.
    pub text: String,
    pub hash: Digest,
}

impl Logged {
    fn read(item: Item) -> Result<Self, Fault> {
        Ok(Self { entry: item.value()?, hash: item.hash.unwrap_or_default(), text: item.data })
    }
}

impl ItemKey {
    pub(crate) fn entry(chain: &Chain, seq: u64) -> Self {
        Shelf::Log.at(format!("{chain}#{seq:012}"))
    }
}

/// The chain and sequence number in a log item's key.
pub(crate) fn position(item: &Item) -> Option<(Chain, u64)> {
    let (chain, seq) = item.sk.split_once('#')?;
    Some((Chain(chain.into()), seq.parse().ok()?))
}

fn precisely(instant: Instant) -> String {
    instant.format("%Y-%m-%dT%H:%M:%S%.6fZ").to_string()
}

impl BusinessStore<'_> {
    /// The item for `entry`, whose JSON is `text`. All of it follows from the text, so `verify` can check all of it.
    pub(crate) fn log_item(&self, entry: &Entry, text: String) -> Item {
        let sk = ItemKey::entry(&entry.chain, entry.seq).sk;
        let booking = entry.summary.booking_id.as_ref().map(|id| Shelf::Bookings.at(id).name());
        let record = entry.change.as_ref().map(|change| change.record.clone()).or(booking);
        Item {
            pk: self.partition(Shelf::Log),
            format: FIRST_FORMAT,
            seq: entry.seq,
            hash: Some(Digest::of(&text)),
            time: Some(format!("{}#{sk}", precisely(entry.summary.at))),
            subject: record.map(|record| self.subject(&record)),
            data: text,
            expires: None,
            sk,
        }
    }

    fn subject(&self, record: &str) -> String {
        format!("{}#{record}", self.business)
    }

    /// The entries about one record, by chain and sequence number. As an index it may lag a moment behind.
    pub(crate) fn entries_about(&self, record: &str) -> Range<'_> {
        Range { index: BY_SUBJECT, partition: self.subject(record), ..self.shelf(Shelf::Log) }
    }

    pub async fn head(&self, chain: &Chain) -> Result<Head, Fault> {
        let range = self.shelf(Shelf::Log).between(ItemKey::entry(chain, 0).sk, past(chain)).backwards();
        let Some(last) = self.query(range, 1).await?.pop() else { return Ok(Head::default()) };
        let (_, seq) =
            position(&last).ok_or_else(|| Fault::permanent(format!("the chain {chain} ends in a stray item")))?;
        Ok(Head { seq, hash: last.hash.unwrap_or_default() })
    }

    /// The entries of the `changes` chain from `seq` on, in order and with no gap.
    pub async fn changes_from(&self, seq: u64, limit: usize) -> Result<Vec<Logged>, Fault> {
        let changes = Chain::changes();
        let range = self.shelf(Shelf::Log).between(ItemKey::entry(&changes, seq).sk, past(&changes));
        let items = self.query(range, limit).await?;
        // A query can see a later entry of a transaction before an earlier one.
        if items.iter().zip(seq.max(1)..).any(|(item, seq)| item.seq != seq) {
            return Err(Fault::transient("entries were being written, or one is missing"));
        }
        items.into_iter().map(Logged::read).collect()
    }

    /// Entries by time. For one booking, each page is by time.
    pub async fn log(&self, filter: &LogFilter, after: Option<&Position>, limit: usize) -> Result<Page<Logged>, Fault> {
        let (Interval { start, end }, changes) = (filter.during, Chain::changes());
        let by_time = filter.booking.is_none() && !filter.changes_only;
        let mut range = filter
            .booking
            .as_ref()
            .map_or(self.shelf(Shelf::Log), |id| self.entries_about(&Shelf::Bookings.at(id).name()));
        if by_time {
            range = Range { index: BY_TIME, ..range }.between(precisely(start), precisely(end));
        } else if filter.changes_only {
            range = range.between(&changes, past(&changes));
        }
        let after = after.map(|position| position.0.as_str());
        let range = match (filter.newest_first, after) {
            (true, Some(key)) => Range { to: key.into(), ..range }.backwards(),
            (true, None) => range.backwards(),
            (false, _) => range.after(after),
        };
        let key = |item: &Item| if by_time { item.time.clone() } else { Some(item.sk.clone()) };
        let mut items = self.query(range, limit + 2).await?;
        items.retain(|item| key(item).as_deref() != after);
        let more = items.len() > limit;
        items.truncate(limit);
        let next = items.last().filter(|_| more).and_then(key).map(Position);

        items.sort_by(|a, b| if filter.newest_first { b.time.cmp(&a.time) } else { a.time.cmp(&b.time) });
        let mut items = items.into_iter().map(Logged::read).collect::<Result<Vec<_>, Fault>>()?;
        items.retain(|logged| filter.during.holds(logged.entry.summary.at));
        Ok(Page { items, next })
    }
}
