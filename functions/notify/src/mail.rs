//! Mail to staff. Each address has an SNS topic of its own, so no filter stands between one business's mail and another's.

use aws_sdk_sns::error::ProvideErrorMetadata;
use slotkeeper_rules::base::id::{BusinessId, EndpointId};
use slotkeeper_rules::business::Business;

use crate::letter::Letter;

/// The pause between two mails to one address. SNS suspends a subscription that gets over ten a second.
const PACE: std::time::Duration = std::time::Duration::from_millis(250);
/// SNS takes a subject of any UTF-8 characters, if it has fewer than 100 and no control character.
const MAX_SUBJECT: usize = 99;

#[derive(Clone)]
pub enum Mail {
    /// Every topic's ARN starts with `topics`.
    Sns { client: aws_sdk_sns::Client, topics: String, stack: String },
    /// Where there is no SNS, this function is given the subject and the body.
    Printed(fn(&str, &str)),
}

/// SNS's message may quote the address, so only its code is kept.
fn why(error: impl ProvideErrorMetadata) -> String {
    format!("SNS: {}", error.code().unwrap_or("no answer"))
}

fn fit_for_sns(subject: &str) -> String {
    subject.chars().filter(|c| !c.is_control()).take(MAX_SUBJECT).collect()
}

impl Mail {
    /// Creates the endpoint's topic and asks `address` to confirm. With no address, it deletes the topic.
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
        // In place of an ARN, a subscription that is not in force has "PendingConfirmation" or "Deleted".
        let listed = request.send().await.map_err(why)?;
        Ok(listed.subscriptions().iter().any(|it| it.subscription_arn().is_some_and(|arn| arn.starts_with("arn:"))))
    }

    pub(crate) async fn send(
        &self,
        business: &Business,
        endpoint: &EndpointId,
        letter: &Letter,
        desk: Option<&str>,
    ) -> Result<(), String> {
        let command = match self {
            Self::Sns { stack, .. } => format!("slotkeeper --stack {stack} --business {}", business.id),
            Self::Printed(_) => format!("slotkeeper --business {}", business.id),
        };
        let (subject, text) = letter.as_mail(business, desk, &command);
        match self {
            Self::Printed(print) => print(&subject, &text),
            Self::Sns { client, topics, .. } => {
                let request = client.publish().topic_arn(format!("{topics}{}-{endpoint}", business.id));
                request.subject(fit_for_sns(&subject)).message(text).send().await.map_err(why)?;
                tokio::time::sleep(PACE).await;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_keeps_its_accents_and_is_one_short_line() {
        assert_eq!(fit_for_sns("Um horário\r\n"), "Um horário");
        assert_eq!(fit_for_sns(&"ã".repeat(200)), "ã".repeat(99));
    }
}
