//! A mail address's SNS topic, and whether the address has confirmed its subscription.

use chrono::TimeDelta;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::events::delivery::{Delivery, Trouble, Unsent};
use slotkeeper_rules::events::endpoint::Endpoint;

use crate::letter::Letter;
use crate::news::LoadedNews;
use crate::notifier::Notifier;

/// The link in SNS's request to confirm lasts this long.
const CONFIRMABLE_FOR: TimeDelta = TimeDelta::days(2);

/// Creates the topic of a new address, or deletes that of a removed one. While an address has yet to confirm, says when to
/// look again.
pub async fn update(
    notifier: &Notifier,
    business: &Business,
    endpoint: &Endpoint,
    address: &str,
    delivery: &mut Delivery,
) -> Result<Option<Instant>, String> {
    let now = notifier.outside.now();
    let should_be_open = !endpoint.removed;
    if delivery.is_open != should_be_open {
        notifier.mail.subscribe(&business.id, &endpoint.id, should_be_open.then_some(address)).await?;
        delivery.is_open = should_be_open;
        delivery.asked_at = Some(now);
        delivery.succeeded();
    }
    if delivery.is_open && !delivery.is_confirmed {
        delivery.is_confirmed = notifier.mail.is_confirmed(&business.id, &endpoint.id).await?;
    }
    let waited = delivery.asked_at.filter(|_| delivery.is_open && !delivery.is_confirmed).map(|at| now - at);
    let waited = waited.filter(|waited| *waited < CONFIRMABLE_FOR);
    Ok(waited.map(|waited| now + (waited / 4).clamp(TimeDelta::seconds(1), TimeDelta::hours(1))))
}

/// Mails the news, after checking that the address has confirmed. SNS would accept mail for one that has not, and drop it.
/// If it has not, the address in `ask_again` is asked to confirm once more.
pub async fn send(
    notifier: &Notifier,
    business: &Business,
    endpoint: &Endpoint,
    news: &LoadedNews,
    ask_again: Option<&str>,
    delivery: &mut Delivery,
) -> Result<(), Unsent> {
    let mail = &notifier.mail;
    let outage = |error: String| Trouble::Outage.with(error);
    delivery.is_confirmed = mail.is_confirmed(&business.id, &endpoint.id).await.map_err(outage)?;
    if delivery.is_confirmed {
        let Some(letter) = Letter::of(news, business) else { return Ok(()) };
        return mail.send(business, &endpoint.id, &letter, notifier.desk.as_deref()).await.map_err(outage);
    }
    if ask_again.is_some() {
        mail.subscribe(&business.id, &endpoint.id, ask_again).await.map_err(outage)?;
        delivery.asked_at = Some(notifier.outside.now());
    }
    Err(Trouble::Refused.with("the address has not confirmed; test-webhook asks it again"))
}
