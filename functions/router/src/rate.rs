//! Holding a call to its key's rate, and to its caller's share of that rate.
//!
//! Many customers call through one `customer` key. Each verified number gets a share of the key's rate, and all unverified
//! callers together get another, so that no one caller can use the key up.

use slotkeeper_rules::access::quota::{callers_share, unverified_share};
use slotkeeper_store::{BusinessStore, Fault, meters};

use crate::admission::Admission;

/// How a call stands against the limit that decides it.
pub struct Rate {
    /// This minute's calls, including this one.
    pub calls: u64,
    pub limit: u32,
    /// The limit is a caller's share. A call that a share refuses is not counted against the key.
    is_a_share: bool,
    /// The call came with a phone number that has not been parsed yet. If it turns out to be no one's, the call must still be
    /// counted as unverified.
    is_number_unread: bool,
}

fn is_verified(admission: &Admission) -> bool {
    let requester = &admission.identity.requester;
    requester.config.business().is_ok_and(|business| requester.caller.verified_phone(&business).is_some())
}

impl Rate {
    pub async fn of(admission: &Admission, store: BusinessStore<'_>) -> Result<Self, Fault> {
        let Admission { identity, meter, meter_key } = admission;
        let of_the_key =
            Self { calls: meter.calls, limit: identity.calls_per_minute, is_a_share: false, is_number_unread: false };
        if !identity.has_many_callers {
            return Ok(of_the_key);
        }
        let for_one_number = callers_share(identity.calls_per_minute);
        let for_the_unverified = unverified_share(identity.calls_per_minute);
        // Parsing a number takes time. While neither share can have been used up, it makes no difference to this call.
        if meter.has_number && meter.callers_calls <= for_one_number.into() && meter.calls <= for_the_unverified.into()
        {
            return Ok(Self { is_number_unread: true, ..of_the_key });
        }
        let (calls, limit) = if !meter.has_number {
            (meter.callers_calls, for_the_unverified)
        } else if is_verified(admission) {
            (meter.callers_calls, for_one_number)
        } else {
            (meters::count_as_unverified(store, meter_key, meter).await?, for_the_unverified)
        };
        Ok(if calls > limit.into() { Self { calls, limit, is_a_share: true, ..of_the_key } } else { of_the_key })
    }

    /// Corrects the counters. This runs while the call is being answered.
    pub async fn settle(&self, admission: &Admission, store: BusinessStore<'_>) -> Result<(), Fault> {
        let Admission { meter, meter_key, .. } = admission;
        if self.is_a_share {
            meters::give_back_call(store, meter_key, meter).await?;
        }
        if self.is_number_unread {
            // Yielding lets the request to the tool go out first, so the number is parsed while the tool works.
            tokio::task::yield_now().await;
            if !is_verified(admission) {
                meters::count_as_unverified(store, meter_key, meter).await?;
            }
        }
        meters::tidy(store, meter_key, meter).await
    }
}
