//! Making, listing and revoking calendar feeds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use slotkeeper_engine::access::feeds;
use slotkeeper_engine::personal::Personal;
use slotkeeper_engine::{CallContext, Failure, Operation, WriteMode};
use slotkeeper_rules::access::feed::Feed;
use slotkeeper_rules::access::permission::Allowed;
use slotkeeper_rules::base::id::{FeedId, StaffId};
use slotkeeper_store::{Access, Shelf};

use crate::description::{CommandLine, HelpGroup, StaffAction, Usage};

#[derive(Serialize)]
pub struct FeedView {
    feed_id: FeedId,
    /// Shown once, when it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Personal>,
    /// The whole address, which is also shown only once.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<Personal>,
    staff: Option<StaffId>,
    customer_names: bool,
    /// Also true once its staff member has left the business file.
    revoked: bool,
}

impl FeedView {
    fn of(feed: Feed, context: &CallContext) -> Self {
        let revoked = feed.revoked || !context.config.still_has(feed.holder.as_ref());
        Self {
            feed_id: feed.id,
            path: None,
            url: None,
            staff: feed.holder.map(|it| it.staff),
            customer_names: feed.customer_names,
            revoked,
        }
    }
}

/// Make a secret address for a calendar app. It is shown once.
#[derive(Deserialize, JsonSchema)]
pub struct CreateFeed {
    /// Whose diary it shows. The default is everyone's.
    ///
    /// A blank names no one.
    #[schemars(length(min = 0))]
    staff: Option<String>,
    /// Show customers' names.
    #[serde(default)]
    customer_names: bool,
}

impl StaffAction for CreateFeed {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[]);
    const EXAMPLE: &str = r#"{"staff": "ana", "customer_names": false}"#;
}

impl Operation for CreateFeed {
    const NAME: &str = "create_feed";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.puts(&[Shelf::Feeds]);
    type Output = FeedView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<FeedView, Failure> {
        let staff = self.staff.map(|typed| context.business.member(&typed)).transpose()?;
        let (feed, path) = feeds::create(context, staff, self.customer_names)?;
        let url = context.call.host.site.as_ref().map(|site| Personal::once(format!("{site}{path}")));
        Ok(FeedView { path: Some(Personal::once(path)), url, ..FeedView::of(feed, context) })
    }
}

/// List calendar feeds.
#[derive(Deserialize, JsonSchema)]
pub struct Feeds {}

#[derive(Serialize)]
pub struct FeedList {
    feeds: Vec<FeedView>,
}

impl StaffAction for Feeds {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[]);
}

impl Operation for Feeds {
    const NAME: &str = "feeds";
    const WRITE_MODE: WriteMode = WriteMode::NoChanges;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.lists(&[Shelf::Feeds]);
    type Output = FeedList;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<FeedList, Failure> {
        Ok(FeedList {
            feeds: context
                .store
                .all_values::<Feed>()
                .await?
                .into_iter()
                .map(|feed| FeedView::of(feed, context))
                .collect(),
        })
    }
}

/// Stop a calendar feed working.
#[derive(Deserialize, JsonSchema)]
pub struct RevokeFeed {
    feed_id: String,
}

impl StaffAction for RevokeFeed {
    const COMMAND: CommandLine = CommandLine::Derived(HelpGroup::Connections, &[Usage::Positional(&["feed_id"])]);
    const EXAMPLE: &str = r#"{"feed_id": "FD-9RX4BN6K"}"#;
}

impl Operation for RevokeFeed {
    const NAME: &str = "revoke_feed";
    const WRITE_MODE: WriteMode = WriteMode::Changes;
    const ALLOWED: Allowed = Allowed::Staff;
    const ACCESS: Access = Access::NONE.gets(&[Shelf::Feeds]).puts(&[Shelf::Feeds]);
    type Output = FeedView;

    async fn decide(self, context: &mut CallContext<'_>) -> Result<FeedView, Failure> {
        Ok(FeedView::of(feeds::revoke(context, &self.feed_id).await?, context))
    }
}
