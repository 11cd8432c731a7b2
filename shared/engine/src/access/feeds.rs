//! Making and revoking the feeds through which a calendar app shows the diary.

use slotkeeper_rules::access::feed::{self, Feed};
use slotkeeper_rules::audit::ChangeKind;
use slotkeeper_rules::base::digest::Digest;
use slotkeeper_rules::base::id::{self, FeedId};
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::business::Staff;
use slotkeeper_store::Fault;

use crate::{CallContext, Failure};

/// Makes a feed of one staff member's diary, or of everyone's. Also returns its secret path, of which only a digest is stored.
pub fn create(context: &mut CallContext, staff: Option<&Staff>, customer_names: bool) -> Result<(Feed, String), Fault> {
    let id = FeedId::random(&mut context.rng);
    let path = feed::path(&context.business.id, &id, &id::secret(&mut context.rng));
    let feed = Feed {
        id,
        path_digest: Digest::of(&path),
        holder: staff.and_then(|staff| context.config.holder(&staff.id)),
        customer_names,
        created_at: context.now,
        revoked: false,
    };
    context.work.put(ChangeKind::FeedCreated, None, &feed)?;
    Ok((feed, path))
}

/// Revoking a feed for a second time changes nothing.
pub async fn revoke(context: &mut CallContext<'_>, typed: &str) -> Result<Feed, Failure> {
    let id = FeedId::parse(typed).ok_or(Refusal::NoSuchFeed)?;
    let old = context.store.get::<Feed>(&id).await?.ok_or(Refusal::NoSuchFeed)?;
    let feed = Feed { revoked: true, ..old.value.clone() };
    if !old.revoked {
        context.work.put(ChangeKind::FeedRevoked, Some(&old), &feed)?;
    }
    Ok(feed)
}
