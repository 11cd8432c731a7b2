//! The few requests that Slotkeeper makes of Stripe. It knows nothing of bookings or the store.

mod account;

pub use account::{Account, PRETEND};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use slotkeeper_outbound::Outbound;
use slotkeeper_rules::base::money::Money;
use slotkeeper_rules::base::time::Instant;

/// Requests and replies keep this version's shape, whatever the account's own is.
pub const API_VERSION: &str = "2026-12-16.endive";
/// How much of an error's message is kept.
const MAX_MESSAGE: usize = 200;

/// Why a request did not succeed.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    /// It may have been carried out all the same, so it must be repeated with the same idempotency key.
    #[error("{0}")]
    Unknown(String),
    /// As `Unknown`, but Stripe will give the same error to every repeat.
    #[error("{0}")]
    Broken(String),
    #[error("{0}")]
    KeyRefused(String),
    #[error("{0}")]
    NotFound(String),
    /// It was not carried out.
    #[error("{0}")]
    Refused(String),
}

/// What a new Checkout Session is for.
pub struct Order<'a> {
    pub amount: Money,
    /// What the customer sees that she is paying for.
    pub title: &'a str,
    pub reference: &'a str,
    pub success_url: &'a str,
    pub cancel_url: &'a str,
    pub expires_at: Instant,
}

#[derive(Deserialize)]
pub struct Session {
    pub id: String,
    pub url: Option<String>,
    status: Option<String>,
    payment_status: String,
    payment_intent: Option<String>,
}

impl Session {
    /// The id of its PaymentIntent, if it is paid. A session can be complete before its money has come.
    pub fn payment(&self) -> Option<&str> {
        self.payment_intent.as_deref().filter(|_| self.payment_status == "paid")
    }

    pub fn is_expired(&self) -> bool {
        self.status.as_deref() == Some("expired")
    }
}

#[derive(Deserialize)]
pub struct Refund {
    pub id: String,
    pub status: RefundStatus,
    pub failure_reason: Option<String>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    slotkeeper: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefundStatus {
    Succeeded,
    #[serde(alias = "canceled")]
    Failed,
    #[serde(other)]
    Pending,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<T>,
}

/// An amount in the units that Stripe counts its currency in, which are not ISO 4217's for three currencies.
pub fn units(amount: Money) -> u64 {
    match amount.currency.code() {
        "ISK" | "UGX" => amount.minor * 100,
        "MGA" => amount.minor / 100,
        _ => amount.minor,
    }
}

pub struct Stripe {
    outbound: Outbound,
    account: Account,
}

impl Stripe {
    pub fn new(outbound: Outbound, account: Account) -> Self {
        Self { outbound, account }
    }

    /// Sends a GET, or a POST of `form` under an idempotency key, if it has one.
    async fn call<T: DeserializeOwned>(
        &self,
        path: &str,
        form: Option<&[(&str, &str)]>,
        key: Option<&str>,
    ) -> Result<T, Trouble> {
        let url = format!("{}/v1/{path}", self.account.api_url.trim_end_matches('/'));
        let mut headers = vec![("Stripe-Version", API_VERSION)];
        headers.extend(key.map(|key| ("Idempotency-Key", key)));
        let form = form.map(|form| serde_urlencoded::to_string(form).unwrap_or_default());
        let sent = self.outbound.call_with_token(&url, &self.account.key, &headers, form).await;
        let (status, body) = sent.map_err(|failure| Trouble::Unknown(failure.why))?;
        if status.is_success() {
            return serde_json::from_slice(&body)
                .map_err(|error| Trouble::Unknown(format!("its reply cannot be read: {error}")));
        }
        let error = serde_json::from_slice::<serde_json::Value>(&body).unwrap_or_default();
        let Some(message) = error["error"]["message"].as_str() else {
            return Err(Trouble::Unknown(format!("HTTP {status}")));
        };
        let message = message.replace(char::is_control, " ").chars().take(MAX_MESSAGE).collect();
        Err(match status.as_u16() {
            // Stripe's own message quotes part of the key.
            401 => Trouble::KeyRefused("it is mistyped, has expired or has been revoked.".into()),
            403 => Trouble::KeyRefused("it may not write Checkout Sessions and refunds.".into()),
            404 => Trouble::NotFound(message),
            400 | 402 => Trouble::Refused(message),
            500 => Trouble::Broken(message),
            _ => Trouble::Unknown(message),
        })
    }

    /// Reads one session and one refund, which changes nothing.
    pub async fn try_key(&self) -> Result<(), Trouble> {
        self.call::<IgnoredAny>("checkout/sessions?limit=1", None, None).await?;
        self.call::<IgnoredAny>("refunds?limit=1", None, None).await.map(drop)
    }

    /// Only cards are allowed, because other methods settle after a hold has ended.
    pub async fn open_session(&self, order: &Order<'_>, key: &str) -> Result<Session, Trouble> {
        let currency = order.amount.currency.code().to_lowercase();
        let amount = units(order.amount).to_string();
        let expires_at = order.expires_at.timestamp().to_string();
        let form = [
            ("mode", "payment"),
            ("line_items[0][quantity]", "1"),
            ("line_items[0][price_data][currency]", &currency),
            ("line_items[0][price_data][unit_amount]", &amount),
            ("line_items[0][price_data][product_data][name]", order.title),
            ("allowed_payment_method_types[0]", "card"),
            ("adaptive_pricing[enabled]", "false"),
            ("client_reference_id", order.reference),
            ("success_url", order.success_url),
            ("cancel_url", order.cancel_url),
            ("expires_at", &expires_at),
        ];
        self.call("checkout/sessions", Some(&form), Some(key)).await
    }

    pub async fn session(&self, id: &str) -> Result<Session, Trouble> {
        self.call(&format!("checkout/sessions/{id}"), None, None).await
    }

    /// Ends a session, and gives it as it then is. Stripe refuses to end one that is no longer open, which may have been paid.
    pub async fn expire(&self, id: &str) -> Result<Session, Trouble> {
        match self.call(&format!("checkout/sessions/{id}/expire"), Some(&[]), None).await {
            Err(Trouble::Refused(_)) => self.session(id).await,
            ended => ended,
        }
    }

    /// Makes the refund that has this idempotency `key`, once. Stripe forgets a key after a day, so the key is also put on the
    /// refund, and the payment's refunds are looked through first.
    pub async fn refund_once(&self, payment: &str, amount: Money, key: &str) -> Result<Refund, Trouble> {
        let made: List<Refund> = self.call(&format!("refunds?payment_intent={payment}&limit=100"), None, None).await?;
        let has_key =
            |refund: &Refund| refund.metadata.as_ref().is_some_and(|it| it.slotkeeper.as_deref() == Some(key));
        if let Some(refund) = made.data.into_iter().find(has_key) {
            return Ok(refund);
        }
        let amount = units(amount).to_string();
        let form = [("payment_intent", payment), ("amount", &amount), ("metadata[slotkeeper]", key)];
        self.call("refunds", Some(&form), Some(key)).await
    }

    pub async fn refund(&self, id: &str) -> Result<Refund, Trouble> {
        self.call(&format!("refunds/{id}"), None, None).await
    }
}

#[cfg(test)]
mod tests {
    use slotkeeper_rules::base::money::Currency;

    #[test]
    fn amounts_are_in_stripes_units() {
        for (code, minor, wanted) in
            [("USD", 2050, 2050), ("JPY", 500, 500), ("ISK", 500, 50_000), ("MGA", 50_000, 500), ("KWD", 5120, 5120)]
        {
            assert_eq!(super::units(Currency::try_from(code.to_owned()).unwrap().amount(minor)), wanted, "{code}");
        }
    }
}
