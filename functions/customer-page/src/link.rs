//! A link that works, and the booking that it opens.

use slotkeeper_engine::booking::by_link::LinkRules;
use slotkeeper_engine::{Engine, Requester};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::access::link::{LinkToken, REQUESTS_PER_MINUTE};
use slotkeeper_rules::access::role::Role;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::phone::Phone;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::business::Business;
use slotkeeper_store::{BusinessStore, Fault, Stored, StoredConfig, meters, texts};

/// What every request loads.
pub struct OpenLink {
    pub engine: Engine,
    pub token: LinkToken,
    pub config: Stored<StoredConfig>,
    pub business: Business,
    pub booking: Booking,
    /// The number that the link was sent to, which the booking still has.
    pub phone: Phone,
    pub now: Instant,
}

impl OpenLink {
    /// Gives `None` both for a link that never existed and for one that has ended, so that the two look alike.
    pub async fn at(engine: &Engine, path: &str) -> Result<Option<Self>, Fault> {
        let Some((token, business)) = LinkToken::of_path(path) else { return Ok(None) };
        let store = engine.store.of(&business);
        let now = engine.world.now();
        let Some(link) = texts::link(store, &token).await? else { return Ok(None) };
        let (config, booking) = futures::try_join!(store.config(), store.get::<Booking>(&link.booking))?;
        let Some((config, booking)) = config.zip(booking.filter(|booking| link.opens(&token, booking, now))) else {
            return Ok(None);
        };
        let business = config.business()?;
        let Some(phone) = booking.customer.phone.clone() else { return Ok(None) };
        Ok(Some(Self { engine: engine.clone(), token, config, business, booking: booking.value, phone, now }))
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
        let number = Some(self.phone.to_string());
        Requester {
            business: self.business.id.clone(),
            config: self.config.clone(),
            actor: "page".into(),
            caller: Caller { number, ..Caller::of(Role::Customer, None) },
        }
    }

    pub fn rules(&self) -> LinkRules<'_> {
        LinkRules { store: self.store(), business: &self.business, now: self.now }
    }

    /// What the page calls one booking of the party in its links and forms. The booking's id would not do, because with the
    /// number it lets an unverified caller change the booking.
    pub fn handle(&self, booking: &Booking) -> String {
        self.config.fingerprint(&["member", booking.id.as_str()]).as_str()[..8].into()
    }
}
