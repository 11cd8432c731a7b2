//! A text for a customer, before it is sent or given to a webhook.

use chrono::NaiveTime;
use slotkeeper_language::Text;
use slotkeeper_rules::audit::Facts;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::money_news::MoneyNews;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::business::texts::TextKind;
use slotkeeper_rules::customer::record::{Customer, language_for};
use slotkeeper_rules::events::event_text::EventText;
use slotkeeper_rules::events::standing::Standing;
use slotkeeper_rules::scheduling::search::MAX_OFFERED;
use slotkeeper_rules::scheduling::waitlist::WaitlistEntry;
use slotkeeper_store::{BusinessStore, Fault, UnitOfWork, phone_records};

pub struct TextDraft {
    pub to: Phone,
    pub is_verified: bool,
    pub text: Text,
    /// The booking whose page the text links to.
    pub booking: Option<Booking>,
    /// The customer's record, or her number's, says that she wants no texts.
    pub is_unwanted: bool,
}

/// The record of a booking's customer, if she has one.
pub async fn customer_of(store: BusinessStore<'_>, booking: &Booking, now: Instant) -> Result<Option<Customer>, Fault> {
    let Some(id) = &booking.customer.id else { return Ok(None) };
    let mut work = UnitOfWork::new(store, now);
    work.load_customers(vec![id.clone()]).await?;
    // Without her record, a text could go to someone who has refused them.
    work.customer(id).ok_or_else(|| Fault::transient("a customer was being written"))?;
    Ok(work.current_customer(id).cloned())
}

/// Reads the `customer`, and gives any `draft` her language and her choice about texts.
pub async fn fit_to_customer(
    store: BusinessStore<'_>,
    business: &Business,
    draft: Option<&mut TextDraft>,
    customer: impl Future<Output = Result<Option<Customer>, Fault>>,
) -> Result<Option<Customer>, Fault> {
    let to = Vec::from_iter(draft.as_ref().map(|draft| &draft.to));
    let (found, numbers) = futures::try_join!(customer, phone_records::of_phones(store, &to))?;
    if let Some(draft) = draft {
        let number = numbers.values().next();
        let is_refused_by_number = number.is_some_and(|it| it.wants_no_texts);
        draft.is_unwanted = found.as_ref().map_or(is_refused_by_number, |it| !it.gets_texts(number));
        draft.text.language = language_for(draft.booking.as_ref().map(|it| &it.customer), found.as_ref(), business);
    }
    Ok(found)
}

/// What a text of this `kind` about the `covered` bookings says of money. One link pays for all their `relatives` too.
pub fn money_news(kind: TextKind, covered: &[&Booking], relatives: &[Booking]) -> Vec<MoneyNews> {
    let invoice = |booking: &Booking| booking.bill.open_invoice().map(|invoice| invoice.id.clone());
    let shares_it =
        |other: &&Booking| invoice(other) == invoice(covered[0]) && covered.iter().all(|it| it.id != other.id);
    let others = relatives.iter().filter(|_| kind == TextKind::Held).filter(shares_it);
    MoneyNews::of(&covered.iter().copied().chain(others).collect::<Vec<_>>())
}

impl TextDraft {
    /// A text of `kind` that says `about` of the booking. Gives `None` if the booking has no number.
    pub fn of(booking: &Booking, about: &Standing, kind: TextKind, business: &Business) -> Option<Self> {
        let start = business.zone.wall(about.start);
        let text = Text {
            kind,
            language: business.language,
            also: None,
            service: about.service.clone(),
            staff: about.staff.clone(),
            place: about.place.clone().or_else(|| Some(business.place_of(&booking.plan)?.id)),
            date: start.date(),
            times: vec![start.time()],
            message: None,
            stop: None,
            money: vec![],
            site: String::new(),
        };
        Some(Self {
            to: booking.customer.phone.clone()?,
            is_verified: booking.counts_as() == Verification::Verified,
            text,
            booking: Some(booking.clone()),
            is_unwanted: false,
        })
    }

    /// The words for a webhook's event, unless its appointment has started. The whole `party` pays one deposit.
    pub fn of_event(
        booking: &Booking,
        party: &[Booking],
        facts: &Facts,
        event: &EventText,
        business: &Business,
        now: Instant,
    ) -> Option<Self> {
        let about = Standing::after(facts).filter(|about| about.start > now)?;
        let message = facts.revision.and_then(|revision| booking.customer.message_for(revision)).map(String::from);
        let draft = Self::of(booking, &about, event.kind, business)?;
        // What is said of money is how that stands now, so it is left out once the booking has moved on.
        let money = if booking.status == facts.status { money_news(event.kind, &[booking], party) } else { vec![] };
        Some(Self { text: Text { also: event.also(booking), message, money, ..draft.text }, ..draft })
    }

    pub fn of_opening(entry: &WaitlistEntry, times: &[String], business: &Business) -> Option<Self> {
        let criteria = &entry.criteria;
        let wanted = criteria.service_ids();
        let services: Vec<&str> =
            wanted.map(|id| Some(business.service_by_id(id)?.name.as_str())).collect::<Option<_>>()?;
        let staff = criteria.staff.as_ref().and_then(|id| business.member_by_id(id));
        let times = times.iter().filter_map(|time| NaiveTime::parse_from_str(time, "%H:%M").ok());
        let text = Text {
            kind: TextKind::Opening,
            language: business.language,
            also: None,
            service: services.join(" + "),
            staff: staff.map(|it| it.name.clone()).unwrap_or_default(),
            place: criteria.place.clone(),
            date: criteria.date,
            times: times.take(MAX_OFFERED).collect(),
            message: None,
            stop: None,
            money: vec![],
            site: String::new(),
        };
        Some(Self {
            to: entry.phone.clone(),
            is_verified: entry.verification == Verification::Verified,
            text,
            booking: None,
            is_unwanted: false,
        })
    }
}
