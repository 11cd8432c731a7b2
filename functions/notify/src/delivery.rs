//! Taking one endpoint through the outbox, in order. Each endpoint goes at its own pace.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::Delivery;
use slotkeeper_rules::events::endpoint::{Endpoint, Target};
use slotkeeper_store::{BusinessStore, Failed, Fault, Versioned};

use crate::{Notifier, body, webhook};

/// How long a sender has an endpoint to itself: longer than one request may take. After a crash, the next waits it out.
const LEASE: TimeDelta = TimeDelta::seconds(15);
/// Of the function's five minutes.
const WORK_TIME: TimeDelta = TimeDelta::minutes(4);

impl Notifier {
    /// Says when to come back, if anything is left.
    pub(crate) async fn deliver(
        &self,
        store: BusinessStore<'_>,
        business: &Business,
        endpoint: &Endpoint,
    ) -> Result<Option<Instant>, Fault> {
        let (id, started) = (&endpoint.id, self.outside.now());
        let mut delivery = store.delivery(id).await?;
        self.open_or_close(store, business, endpoint, &mut delivery).await?;
        if endpoint.removed || delivery.value.resume_at.is_some_and(|at| at > started) {
            return Ok(delivery.value.resume_at.filter(|_| !endpoint.removed));
        }
        // Whoever takes over may die too, so losing a race is a reason to look again later.
        let later = || Ok(Some(self.outside.now() + LEASE));
        loop {
            let queue = store.notices_after(delivery.value.sent, self.outside.now()).await?;
            let Some(last) = queue.last().map(|queued| queued.number) else { return Ok(None) };
            for queued in queue.into_iter().filter(|queued| endpoint.wants(&queued.notice)) {
                let Some(body) = body::of(store, business, &queued.notice, self.engine.world.now()).await? else {
                    continue;
                };
                delivery.value.resume_at = Some(self.outside.now() + LEASE);
                if self.outside.now() > started + WORK_TIME || !store.save_delivery(id, &mut delivery, None).await? {
                    return later();
                }
                let sent = match &endpoint.target {
                    Target::Webhook { url, secret } => {
                        webhook::post(&self.outbound, url, secret, &queued.notice.id, &body.json, self.outside.now())
                            .await
                    }
                    Target::Email { .. } => self.mail.send(business, id, &body).await,
                };
                let Err(error) = sent else {
                    delivery.value.succeeded(queued.number);
                    continue;
                };
                tracing::warn!(business = %business.id, endpoint = %id, error, "a notice was not delivered");
                let gave_up = delivery.value.failed(queued.number, queued.queued_at, &error, self.outside.now());
                if !store.save_delivery(id, &mut delivery, gave_up.then_some(Failed { queued, error })).await? {
                    return later();
                }
                if !gave_up {
                    return Ok(delivery.value.resume_at);
                }
            }
            // Letting go before looking again means that a notice queued meanwhile is seen here, or by its own run.
            (delivery.value.sent, delivery.value.attempts, delivery.value.resume_at) = (last, 0, None);
            if !store.save_delivery(id, &mut delivery, None).await? {
                return later();
            }
        }
    }

    /// An address has an SNS topic for as long as it is in use.
    async fn open_or_close(
        &self,
        store: BusinessStore<'_>,
        business: &Business,
        endpoint: &Endpoint,
        delivery: &mut Versioned<Delivery>,
    ) -> Result<(), Fault> {
        let Target::Email { address } = &endpoint.target else { return Ok(()) };
        if delivery.value.is_open != endpoint.removed {
            return Ok(());
        }
        let done = self.mail.subscribe(&business.id, &endpoint.id, Some(address).filter(|_| !endpoint.removed)).await;
        delivery.value.is_open ^= done.is_ok();
        delivery.value.last_error = done.as_ref().err().cloned();
        match (store.save_delivery(&endpoint.id, delivery, None).await?, done) {
            (true, Ok(())) => Ok(()),
            (false, _) => Err(Fault::passing("another run was setting up an address")),
            (_, Err(error)) => Err(Fault::lasting(error)),
        }
    }
}
