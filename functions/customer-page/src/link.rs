//! One request to a link that works, with the booking that it opens.

use slotkeeper_engine::Engine;
use slotkeeper_rules::access::link::{REQUESTS_PER_MINUTE, Token};
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::booking::Booking;
use slotkeeper_rules::booking::diary::Diary;
use slotkeeper_rules::booking::verification::Verification;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::customer::CustomerState;
use slotkeeper_rules::lifecycle::{Actor, Lifecycle};
use slotkeeper_store::{BusinessStore, Fault, Stored, StoredConfig};

pub struct Visit<'a> {
    pub engine: &'a Engine,
    pub token: Token,
    pub config: Stored<StoredConfig>,
    pub business: Business,
    pub booking: Booking,
    first_told: Instant,
    pub now: Instant,
}

impl<'a> Visit<'a> {
    /// `None` alike for a link that never was, and for one that has ended.
    pub async fn of(engine: &'a Engine, path: &str) -> Result<Option<Self>, Fault> {
        let Some((token, business)) = Token::of_path(path) else { return Ok(None) };
        let (store, now) = (engine.store.of(&business), engine.world.now());
        let Some(link) = store.link(&token).await? else { return Ok(None) };
        let (config, booking, first_told) =
            futures::try_join!(store.config(), store.booking(&link.booking), store.first_told(&link.booking))?;
        let Some((config, booking)) = config.zip(booking.filter(|booking| link.opens(&token, booking, now))) else {
            return Ok(None);
        };
        let (business, first_told) = (config.business()?, first_told.unwrap_or(booking.created_at));
        Ok(Some(Self { engine, token, config, business, booking: booking.value, first_told, now }))
    }

    pub fn store(&self) -> BusinessStore<'_> {
        self.engine.store.of(&self.business.id)
    }

    pub async fn is_within_its_rate(&self) -> Result<bool, Fault> {
        let pages = Digest::of("pages");
        let Some(meter) = self.store().count_call(&pages, Some(self.booking.id.as_str()), self.now, true).await? else {
            return Ok(true);
        };
        self.store().tidy_meter(&pages, &meter).await.map(|()| meter.callers_calls <= REQUESTS_PER_MINUTE)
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

    pub fn is_late(&self) -> bool {
        self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).is_late(&self.booking)
    }

    pub fn may_disown(&self) -> bool {
        self.lifecycle(&Diary::default(), CustomerState::UNKNOWN).may_disown(&self.booking, self.first_told)
    }
}
