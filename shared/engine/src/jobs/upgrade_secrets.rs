//! The upgrade's first step: moving the secrets that formats 1 and 2 kept in endpoints' and calendars' records.

use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::events::endpoint::Endpoint;
use slotkeeper_store::{Stored, calendars, upgrade};

use crate::{CallContext, Failure, SecretKind};

/// Parameter Store takes only a few writes a second, and a batch that it throttles starts again.
const RECORDS_PER_BATCH: usize = 3;

/// Moves the secrets of a few records. False once none is left. `endpoints` must include the removed ones.
pub async fn move_a_batch(context: &mut CallContext<'_>, endpoints: &[Stored<Endpoint>]) -> Result<bool, Failure> {
    Ok(from_endpoints(context, endpoints)? || from_calendars(context).await?)
}

fn from_endpoints(context: &mut CallContext<'_>, endpoints: &[Stored<Endpoint>]) -> Result<bool, Failure> {
    let holding = endpoints.iter().filter_map(|endpoint| Some((endpoint, endpoint.target.unmoved_secret()?)));
    let batch: Vec<_> = holding.take(RECORDS_PER_BATCH).collect();
    for &(old, secret) in &batch {
        if !old.removed {
            context.secrets.store_again(SecretKind::Endpoint, old.id.as_str(), secret)?;
        }
        let mut new = old.value.clone();
        new.target.forget_unmoved_secret();
        context.work.put(ChangeKind::Upgraded, Some(old), &new)?;
    }
    Ok(!batch.is_empty())
}

async fn from_calendars(context: &mut CallContext<'_>) -> Result<bool, Failure> {
    let holding = upgrade::calendars_with_urls(context.store, context.config).await?;
    for old in holding.iter().take(RECORDS_PER_BATCH) {
        if let Some(url) = &old.unmoved_url {
            context.secrets.store_again(SecretKind::Calendar, old.id.as_str(), url.as_str())?;
        }
        let new = old.with_url_moved();
        calendars::put(&mut context.work, context.config, ChangeKind::Upgraded, Some(old), &new, &Default::default())?;
    }
    Ok(!holding.is_empty())
}
