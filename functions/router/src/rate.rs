//! Holding a call to its key's rate, and to its caller's share of that rate.

use slotkeeper_rules::access::quota::{callers_share, unverified_share};
use slotkeeper_store::{BusinessStore, Fault};

use crate::dispatch::Session;

/// How a call stands against the limit that decides it.
pub struct Rate {
    /// This minute's calls, with this one.
    pub calls: u64,
    pub limit: u32,
    /// The limit is a share of the key's rate, so a call that it refuses costs the key nothing.
    is_a_share: bool,
    /// The call came with a number, which was not read in time to count the call as unverified if it is no one's.
    is_number_unread: bool,
}

impl Session {
    fn is_verified(&self) -> bool {
        self.identity.config.business().is_ok_and(|business| self.identity.caller.verified_phone(&business).is_some())
    }

    pub(crate) async fn rate(&self, store: BusinessStore<'_>) -> Result<Rate, Fault> {
        let (identity, meter) = (&self.identity, &self.meter);
        let of_the_key =
            Rate { calls: meter.calls, limit: identity.calls_per_minute, is_a_share: false, is_number_unread: false };
        if !identity.has_many_callers {
            return Ok(of_the_key);
        }
        let for_one_number = callers_share(identity.calls_per_minute);
        let for_the_unverified = unverified_share(identity.calls_per_minute);
        // Reading a number takes time, and until a share could be used up it makes no difference to this call.
        if meter.has_number && meter.callers_calls <= for_one_number.into() && meter.calls <= for_the_unverified.into()
        {
            return Ok(Rate { is_number_unread: true, ..of_the_key });
        }
        let (calls, limit) = if !meter.has_number {
            (meter.callers_calls, for_the_unverified)
        } else if self.is_verified() {
            (meter.callers_calls, for_one_number)
        } else {
            (store.count_as_unverified(&self.meter_key, meter).await?, for_the_unverified)
        };
        Ok(if calls > limit.into() { Rate { calls, limit, is_a_share: true, ..of_the_key } } else { of_the_key })
    }

    /// Puts the counters right, while the call is being answered.
    pub(crate) async fn settle_rate(&self, store: BusinessStore<'_>, rate: &Rate) -> Result<(), Fault> {
        if rate.is_a_share {
            store.give_back_call(&self.meter_key, &self.meter).await?;
        }
        if rate.is_number_unread {
            // The request to the tool goes out first, so that the number is read while it is awaited.
            tokio::task::yield_now().await;
            if !self.is_verified() {
                store.count_as_unverified(&self.meter_key, &self.meter).await?;
            }
        }
        store.tidy_meter(&self.meter_key, &self.meter).await
    }
}
