//! Mail to staff. Each address has an SNS topic of its own, so no filter stands between one business's mail and another's.

use aws_sdk_sns::error::ProvideErrorMetadata;
use slotkeeper_rules::access::quota::PUBLIC;
use slotkeeper_rules::base::id::{BusinessId, EndpointId, KeyId};
use slotkeeper_rules::business::Business;

use crate::body::Body;

/// Between two mails to one address. SNS suspends a subscription that gets over ten a second.
const PACE: std::time::Duration = std::time::Duration::from_millis(250);

#[derive(Clone)]
pub enum Mail {
    /// `topics` is the ARN that each topic's starts with.
    Sns { client: aws_sdk_sns::Client, topics: String, stack: String },
    /// Given the subject and the text, where there is no SNS.
    Printed(fn(&str, &str)),
}

/// SNS's message may quote the address, so only its code is kept.
fn why(error: impl ProvideErrorMetadata) -> String {
    format!("SNS: {}", error.code().unwrap_or("no answer"))
}

impl Mail {
    /// Makes the endpoint's topic and asks `address` to confirm or, without one, deletes the topic.
    pub(crate) async fn subscribe(
        &self,
        business: &BusinessId,
        endpoint: &EndpointId,
        address: Option<&str>,
    ) -> Result<(), String> {
        let Self::Sns { client, topics, .. } = self else { return Ok(()) };
        let topic = format!("{topics}{business}-{endpoint}");
        let Some(address) = address else {
            return client.delete_topic().topic_arn(topic).send().await.map(drop).map_err(why);
        };
        client.create_topic().set_name(topic.rsplit(':').next().map(String::from)).send().await.map_err(why)?;
        client.subscribe().topic_arn(topic).protocol("email").endpoint(address).send().await.map(drop).map_err(why)
    }

    pub(crate) async fn is_confirmed(&self, business: &BusinessId, endpoint: &EndpointId) -> Result<bool, String> {
        let Self::Sns { client, topics, .. } = self else { return Ok(true) };
        let request = client.list_subscriptions_by_topic().topic_arn(format!("{topics}{business}-{endpoint}"));
        // In place of its ARN, one that is not in force has "PendingConfirmation" or "Deleted".
        let listed = request.send().await.map_err(why)?;
        Ok(listed.subscriptions().iter().any(|it| it.subscription_arn().is_some_and(|arn| arn.starts_with("arn:"))))
    }

    pub(crate) async fn send(&self, business: &Business, endpoint: &EndpointId, body: &Body) -> Result<(), String> {
        let command = match self {
            Self::Sns { stack, .. } => format!("slotkeeper --stack {stack} --business {}", business.id),
            Self::Printed(_) => format!("slotkeeper --business {}", business.id),
        };
        let Some((subject, text)) = letter(business, body, &command) else { return Ok(()) };
        match self {
            Self::Printed(print) => print(&subject, &text),
            Self::Sns { client, topics, .. } => {
                let request = client.publish().topic_arn(format!("{topics}{}-{endpoint}", business.id));
                request.subject(subject).message(text).send().await.map_err(why)?;
                tokio::time::sleep(PACE).await;
            }
        }
        Ok(())
    }
}

/// `None` if it has been decided meanwhile.
fn letter(business: &Business, body: &Body, command: &str) -> Option<(String, String)> {
    // On one line, so that a customer's name cannot pass for a command to run.
    let field = |path: &str| {
        body.json["data"].pointer(path).and_then(|it| it.as_str()).unwrap_or_default().replace(char::is_control, " ")
    };
    if body.json["type"] == "allowance.reached" {
        return Some(flood_letter(business, &field("/key_id"), &field("/date"), command));
    }
    if body.json["type"] == "texts.capped" {
        let text = format!(
            "At {}, today's texts have reached their cap: {} in all, of which a fifth may be about unverified bookings. Some \
             customers are not being texted.\n\nTo see which: {command} webhooks\nTo send those, raise texts_per_day in the business \
             file, and then use resend-webhook.",
            business.name, business.rules.texts_per_day
        );
        return Some(("Slotkeeper: Texts have reached today's cap".into(), text));
    }
    if body.json["type"] == "calendar.failing" {
        let [staff, since, error, id] = ["/staff", "/read_at", "/error", "/calendar_id"].map(field);
        let text = format!(
            "At {}, {staff}'s own calendar has not been readable since {since}: {error}.\n\n\
             The times that it had then are still kept free, but agents can book over anything added since. If its address has \
             changed, add the new one, and then:\n\n{command} remove-calendar {id}",
            business.name
        );
        return Some(("Slotkeeper: A calendar cannot be read".into(), text));
    }
    let doubt = if body.json["data"]["customer"]["verified"] == false { " (number not verified)" } else { "" };
    let [service, staff, date, start, name] =
        ["service", "staff", "date", "start", "customer"].map(|it| field(&format!("/booking/{it}")));
    let about = if date.is_empty() { date } else { format!("Booking: {service} with {staff}, {date} at {start}\n") };
    if body.json["type"] == "message.received" {
        let [name, phone, text, id] = ["/customer/name", "/customer/phone", "/message/text", "/message/id"].map(field);
        let from = if name.is_empty() { phone } else { format!("{name:?}, {phone}") };
        let text = format!(
            "A customer left a message, at {}.\n\n{about}From: {from}{doubt}\nIn their words: {text:?}\n\nOnce it is dealt with: {command} dismiss {id}",
            business.name
        );
        return body.waits_at.map(|_| ("Slotkeeper: A customer left a message".into(), text));
    }
    let (booking, request) = (field("/booking/id"), field("/request/id"));
    let asks = match field("/request/type").as_str() {
        _ if booking.is_empty() => {
            return Some(("Slotkeeper: a test".into(), format!("Mail from {} arrives here.", business.name)));
        }
        _ if body.waits_at.is_none() => return None,
        "cancel" if body.json["type"] == "request.created" => "A customer asks to cancel".into(),
        "reschedule" if body.json["type"] == "request.created" => {
            format!("A customer asks to move to {} at {}", field("/request/new_date"), field("/request/new_time"))
        }
        _ => String::new(),
    };
    let (asks, yes, no) = if asks.is_empty() {
        (
            "A booking awaits confirmation".into(),
            format!("set-status {booking} confirmed --if-revision {}", body.waits_at?),
            format!("set-status {booking} rejected --if-revision {}", body.waits_at?),
        )
    } else {
        (asks, format!("approve {request}"), format!("reject {request}"))
    };
    let details = match field("/request/new_service") {
        new if new.is_empty() || new == service => format!("{about}Customer: {name:?}{doubt}"),
        new => format!("{about}In its place: {new}, for {}\nCustomer: {name:?}{doubt}", field("/request/new_price")),
    };
    Some((
        format!("Slotkeeper: {asks}"),
        format!("{asks}, at {}.\n\n{details}\n\nTo agree:  {command} {yes}\nTo refuse: {command} {no}", business.name),
    ))
}

fn flood_letter(business: &Business, key: &str, date: &str, command: &str) -> (String, String) {
    let only = if key == PUBLIC || KeyId::parse(key).is_some() { format!(" --key {key}") } else { String::new() };
    let text = format!(
        "At {}, callers whose number is not verified have booked as much as they may today (through {key}). Until \
         tomorrow they are asked to contact you directly. Verified callers can still book.\n\n\
         If this is no busy day, someone may be filling the diary with invented numbers.\n\n\
         To see what they booked:  {command} cancel-unverified --since {date}{only} --dry-run\n\
         To cancel all of it, leave out --dry-run.",
        business.name
    );
    ("Slotkeeper: Unverified callers have reached today's limit".into(), text)
}
