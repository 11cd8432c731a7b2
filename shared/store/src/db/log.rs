//! The audit log: the shape of its items, and the ways to read it.

use slotkeeper_rules::audit::{Chain, Entry, Head};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::BookingId;
use slotkeeper_rules::base::time::{Instant, Interval};

use crate::db::item::{Item, ItemKey, end_of};
use crate::db::range::{Position, Range, ResultPage};
use crate::db::tables::{BY_SUBJECT, BY_TIME};
use crate::{BusinessStore, Fault, Shelf};

/// How many times [`settled_head`] reads an entry whose transaction is still writing.
const MAX_ATTEMPTS: u32 = 20;

#[derive(Debug)]
pub struct LogFilter {
    pub booking: Option<BookingId>,
    pub during: Interval,
    pub changes_only: bool,
    pub newest_first: bool,
}

/// A log entry as it was read.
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

pub(crate) fn key(chain: &Chain, seq: u64) -> ItemKey {
    Shelf::Log.at(format!("{chain}#{seq:012}"))
}

/// The key of an entry of the `changes` chain.
pub(crate) fn change_key(seq: u64) -> ItemKey {
    key(&Chain::changes(), seq)
}

/// The chain and the entry's number, as a log item's key gives them.
pub(crate) fn chain_and_seq(item: &Item) -> Option<(Chain, u64)> {
    let (chain, seq) = item.sk.split_once('#')?;
    Some((Chain(chain.into()), seq.parse().ok()?))
}

fn to_the_microsecond(instant: Instant) -> String {
    instant.format("%Y-%m-%dT%H:%M:%S%.6fZ").to_string()
}

fn subject(store: BusinessStore<'_>, record: &str) -> String {
    format!("{}#{record}", store.business)
}

/// The item for `entry`, whose JSON is `text`. Its key, hash and index keys all follow from the text, so `verify` can check them.
pub(crate) fn item(store: BusinessStore<'_>, entry: &Entry, text: String) -> Item {
    let key = key(&entry.chain, entry.seq);
    let booking = entry.summary.booking_id.as_ref().map(|id| Shelf::Bookings.at(id).name());
    let record = entry.change.as_ref().map(|change| change.record.clone()).or(booking);
    Item {
        seq: entry.seq,
        hash: Some(Digest::of(&text)),
        time: Some(format!("{}#{}", to_the_microsecond(entry.summary.at), key.sk)),
        subject: record.map(|record| subject(store, &record)),
        ..store.item(&key, text)
    }
}

/// The entries about one record, by chain and number. They come from an index, which may lag a moment behind.
pub(crate) fn entries_about<'a>(store: BusinessStore<'a>, record: &str) -> Range<'a> {
    Range { index: BY_SUBJECT, partition: subject(store, record), ..store.shelf(Shelf::Log) }
}

/// The number and hash of a chain's last entry.
pub async fn head(store: BusinessStore<'_>, chain: &Chain) -> Result<Head, Fault> {
    let range = store.shelf(Shelf::Log).between(key(chain, 0).sk, end_of(chain)).backwards();
    let Some(last) = store.query(range, 1).await?.pop() else { return Ok(Head::default()) };
    let (_, seq) =
        chain_and_seq(&last).ok_or_else(|| Fault::permanent(format!("the chain {chain} ends in a stray item")))?;
    Ok(Head { seq, hash: last.hash.unwrap_or_default() })
}

/// The head of the `changes` chain, once everything that its transaction wrote can be read.
pub async fn settled_head(store: BusinessStore<'_>) -> Result<Head, Fault> {
    let head = head(store, &Chain::changes()).await?;
    let mut attempts = 1;
    loop {
        match store.check_settled(&[change_key(head.seq)]).await {
            Err(fault) if fault.transient && attempts < MAX_ATTEMPTS => attempts += 1,
            settled => return settled.map(|()| head),
        }
    }
}

/// The entries of the `changes` chain from `seq` on, in order and with no gap.
pub async fn changes_from(store: BusinessStore<'_>, seq: u64, limit: usize) -> Result<Vec<Logged>, Fault> {
    let range = store.shelf(Shelf::Log).between(change_key(seq).sk, end_of(Chain::changes()));
    let items = store.query(range, limit).await?;
    // A query can see a later entry of a transaction before an earlier one.
    if items.iter().zip(seq.max(1)..).any(|(item, seq)| item.seq != seq) {
        return Err(Fault::transient("entries were being written, or one is missing"));
    }
    items.into_iter().map(Logged::read).collect()
}

/// A page of entries, sorted by time. One booking's entries are paged by chain, so they are in order of time only within a page.
pub async fn list(
    store: BusinessStore<'_>,
    filter: &LogFilter,
    after: Option<&Position>,
    limit: usize,
) -> Result<ResultPage<Logged>, Fault> {
    let by_time = filter.booking.is_none() && !filter.changes_only;
    let mut range = match &filter.booking {
        Some(id) => entries_about(store, &Shelf::Bookings.at(id).name()),
        None => store.shelf(Shelf::Log),
    };
    if by_time {
        let Interval { start, end } = filter.during;
        range = Range { index: BY_TIME, ..range }.between(to_the_microsecond(start), to_the_microsecond(end));
    } else if filter.changes_only {
        range = range.under(Chain::changes());
    }
    let after = after.map(|position| position.0.as_str());
    let range = match (filter.newest_first, after) {
        (true, Some(key)) => Range { to: key.into(), ..range }.backwards(),
        (true, None) => range.backwards(),
        (false, _) => range.after(after),
    };
    let sort_key = |item: &Item| if by_time { item.time.clone() } else { Some(item.sk.clone()) };
    // A backward range includes the last page's last entry, and one more entry shows whether there is another page.
    let mut items = store.query(range, limit + 2).await?;
    items.retain(|item| sort_key(item).as_deref() != after);
    let has_more = items.len() > limit;
    items.truncate(limit);
    let next = items.last().filter(|_| has_more).and_then(sort_key).map(Position);

    items.sort_by(|a, b| if filter.newest_first { b.time.cmp(&a.time) } else { a.time.cmp(&b.time) });
    let mut items = items.into_iter().map(Logged::read).collect::<Result<Vec<_>, Fault>>()?;
    items.retain(|logged| filter.during.holds(logged.entry.summary.at));
    Ok(ResultPage { items, next })
}
