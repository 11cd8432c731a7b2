//! A link that works, and the booking that it opens.

use slotkeeper_engine::{Engine, Requester};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::link::{LinkToken, REQUESTS_PER_MINUTE};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::lifecycle::{Actor, Lifecycle};
use slotkeeper_store::{BusinessStore, Fault, Stored, StoredConfig, meters, texts};

/// What one request has loaded.
pub struct OpenLink {
    pub engine: Engine,
    pub token: LinkToken,
    pub config: Stored<StoredConfig>,
    pub business: Business,
    pub booking: Booking,
    /// When the customer was first sent a link to this booking.
    first_texted_at: Instant,
    pub now: Instant,
}

impl OpenLink {
    /// Gives `None` both for a link that never existed and for one that has ended, so that the two look alike.
    pub async fn at(engine: &Engine, path: &str) -> Result<Option<Self>, Fault> {
        let Some((token, business)) = LinkToken::of_path(path) else { return Ok(None) };
        let store = engine.store.of(&business);
        let now = engine.world.now();
        let Some(link) = texts::link(store, &token).await? else { return Ok(None) };
        let (config, booking, first_texted_at) = futures::try_join!(
            store.config(),
            store.get::<Booking>(&link.booking),
            texts::first_link_sent(store, &link.booking)
        )?;
        let Some((config, booking)) = config.zip(booking.filter(|booking| link.opens(&token, booking, now))) else {
            return Ok(None);
        };
        let business = config.business()?;
        let first_texted_at = first_texted_at.unwrap_or(booking.created_at);
        Ok(Some(Self { engine: engine.clone(), token, config, business, booking: booking.value, first_texted_at, now }))
    }

    pub fn store(&self) -> BusinessStore<'_> {
        self.engine.store.of(&self.business.id)
    }

    /// Counts a request for this booking's page, and says whether it is within the minute's limit.
    pub async fn count_request(&self) -> Result<bool, Fault> {
        let pages = Digest::of("pages");
        let Some(meter) =
            meters::count_call(self.store(), &pages, Some(self.booking.id.as_str()), self.now, true).await?
        else {
            return Ok(true);
        };
        meters::tidy(self.store(), &pages, &meter).await?;
        Ok(meter.callers_calls <= REQUESTS_PER_MINUTE)
    }

    /// The link was sent to the booking's number, so whoever has it counts as calling from that number.
    pub fn requester(&self) -> Requester {
        let number = self.booking.customer.phone.as_ref().map(ToString::to_string);
        Requester {
            business: self.business.id.clone(),
            config: self.config.clone(),
            actor: "page".into(),
            caller: Caller { number, ..Caller::of(Role::Customer, None) },
        }
    }

    pub fn lifecycle<'d>(&self, diary: &'d Diary, customer: CustomerState<'d>) -> Lifecycle<'_, 'd> {
        Lifecycle {
            business: &self.business,
            diary,
            now: self.now,
            actor: Actor::Customer(Verification::Verified),
            customer,
        }
    }

    /// Whether cancelling or moving now would be a late change.
    pub fn is_late(&self) -> bool {
        self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).is_late(&self.booking)
    }

    pub fn may_disown(&self) -> bool {
        self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).may_disown(&self.booking, self.first_texted_at)
    }
}
