//! A mail address's SNS topic, and whether the address has confirmed its subscription.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Delivery, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::Endpoint;

use crate::Notifier;
use crate::content::Body;

/// SNS's link to confirm lasts this long.
const CONFIRMABLE_FOR: TimeDelta = TimeDelta::days(2);

impl Notifier {
    /// An address has a topic for as long as it is in use. Says when to look again for its confirmation.
    pub(crate) async fn subscribe(
        &self,
        business: &Business,
        endpoint: &Endpoint,
        address: &str,
        delivery: &mut Delivery,
    ) -> Result<Option<Instant>, String> {
        let now = self.outside.now();
        if delivery.is_open == endpoint.removed {
            self.mail.subscribe(&business.id, &endpoint.id, Some(address).filter(|_| !endpoint.removed)).await?;
            (delivery.is_open, delivery.asked_at) = (!endpoint.removed, Some(now));
            delivery.succeeded();
        }
        if delivery.is_open && !delivery.is_confirmed {
            delivery.is_confirmed = self.mail.is_confirmed(&business.id, &endpoint.id).await?;
        }
        let waited = delivery.asked_at.filter(|_| delivery.is_open && !delivery.is_confirmed).map(|at| now - at);
        let waited = waited.filter(|waited| *waited < CONFIRMABLE_FOR);
        Ok(waited.map(|waited| now + (waited / 4).clamp(TimeDelta::seconds(1), TimeDelta::hours(1))))
    }

    /// SNS would take mail for an address that has not confirmed, and drop it. With `asks`, the address is asked again.
    pub(crate) async fn send_mail(
        &self,
        business: &Business,
        endpoint: &Endpoint,
        body: &Body,
        asks: Option<&str>,
        delivery: &mut Delivery,
    ) -> Result<(), Unsent> {
        let down = |error: String| Trouble::Outage.with(error);
        delivery.is_confirmed = self.mail.is_confirmed(&business.id, &endpoint.id).await.map_err(down)?;
        if delivery.is_confirmed {
            return self.mail.send(business, &endpoint.id, body, self.desk.as_deref()).await.map_err(down);
        }
        if asks.is_some() {
            self.mail.subscribe(&business.id, &endpoint.id, asks).await.map_err(down)?;
            delivery.asked_at = Some(self.outside.now());
        }
        Err(Trouble::Refused.with("the address has not confirmed; test-webhook asks it again"))
    }
}
