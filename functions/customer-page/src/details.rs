//! What the page shows beyond the link's own booking: who it is for, her party, her series, and whether she gets texts.

use chrono::TimeDelta;
use futures::future::try_join_all;
use slotkeeper_rules::base::id::CustomerId;
use slotkeeper_rules::base::person_name::first_name;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::texts::Language;
use slotkeeper_rules::customer::record::{Customer, language_for};
use slotkeeper_store::{Fault, bookings, customers, phone_records, texts};

use crate::link::OpenLink;

/// How far back a series is read. Its past dates help to show how often it repeats.
const SERIES_LOOK_BACK: TimeDelta = TimeDelta::weeks(26);

/// One person's booking: the link's own, or another of its party.
pub struct Member {
    pub booking: Booking,
    record: Option<Customer>,
    pub may_disown: bool,
}

impl Member {
    /// Her first name as her record now has it. There is none if a stranger wrote the name on the booking.
    pub fn first_name(&self) -> Option<String> {
        let on_record = self.record.as_ref().filter(|record| record.is_verified).map(|record| &record.name);
        self.booking.has_trusted_name().then(|| first_name(on_record.unwrap_or(&self.booking.customer.name)))
    }
}

pub struct Details<'a> {
    pub link: &'a OpenLink,
    /// The link's party, or its booking alone.
    pub members: Vec<Member>,
    /// The customer's bookings of the link's series, earliest first.
    pub series: Vec<Booking>,
    pub language: Language,
    pub gets_texts: bool,
}

impl<'a> Details<'a> {
    /// Takes one round trip, or two for a party.
    pub async fn of(link: &'a OpenLink) -> Result<Self, Fault> {
        let store = link.store();
        let phones = [&link.phone];
        let (members, series, numbers, opted_out) = futures::try_join!(
            members(link),
            series(link),
            phone_records::of_phones(store, &phones),
            texts::opted_out(store, std::iter::once(&link.phone)),
        )?;
        let own = members.iter().find(|member| member.booking.id == link.booking.id);
        let record = own.and_then(|own| own.record.as_ref());
        let number = numbers.values().next();
        let wants_texts = match record {
            Some(record) => record.gets_texts(number),
            None => number.is_none_or(|number| !number.wants_no_texts),
        };
        let language = language_for(Some(&link.booking.customer), record, &link.business);
        Ok(Self { link, members, series, language, gets_texts: wants_texts && opted_out.is_empty() })
    }

    /// The member with this `handle` or, with none, the link's own.
    pub fn member(&self, handle: Option<&str>) -> Option<&Member> {
        self.members.iter().find(|member| match handle {
            Some(handle) => self.link.handle(&member.booking) == handle,
            None => self.is_own(member),
        })
    }

    /// Whether this is the booking that the link was sent for.
    pub fn is_own(&self, member: &Member) -> bool {
        member.booking.id == self.link.booking.id
    }

    pub fn is_party(&self) -> bool {
        self.members.len() > 1
    }

    /// The members whose bookings can still be changed.
    pub fn upcoming(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.booking.is_upcoming(self.link.now))
    }

    /// The upcoming bookings of the series, apart from the link's own.
    pub fn other_dates(&self) -> impl Iterator<Item = &Booking> {
        self.series.iter().filter(|other| other.id != self.link.booking.id && other.is_upcoming(self.link.now))
    }
}

async fn members(link: &OpenLink) -> Result<Vec<Member>, Fault> {
    let party = bookings::of_party(link.store(), &link.booking, link.now).await?;
    let ids: Vec<CustomerId> = party.iter().filter_map(|booking| booking.customer.id.clone()).collect();
    let mut judging = vec![];
    for booking in &party {
        judging.push(link.rules().may_disown(booking));
    }
    let (records, may_disown) = futures::try_join!(customers::by_ids(link.store(), &ids), try_join_all(judging))?;
    let member = |(booking, may_disown): (Booking, bool)| {
        let record = booking.customer.id.as_ref().and_then(|id| records.get(id)).filter(|it| it.exists()).cloned();
        Member { booking, record, may_disown }
    };
    Ok(party.into_iter().zip(may_disown).map(member).collect())
}

async fn series(link: &OpenLink) -> Result<Vec<Booking>, Fault> {
    let Some(id) = &link.booking.series else { return Ok(vec![]) };
    let mut series = bookings::of_series(link.store(), id, link.now - SERIES_LOOK_BACK).await?;
    // Format 2 left a booking in its series when it was edited to another customer.
    series.retain(|other| other.has_phone(&link.phone) && other.customer.is_same_customer(&link.booking.customer));
    Ok(series)
}
