//! Reaches the staff function: in this process over the embedded database, or in a deployment.

mod local;
mod options;
mod reply;
mod stack;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};
use slotkeeper_actions::Action;
use slotkeeper_checkpoint::Order;
use slotkeeper_engine::{Reply, World, WriteMode};
use slotkeeper_rules::base::id;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;

pub use self::local::{Local, MCP_PORT};
pub use self::options::Options;
pub use self::reply::{accepted, read_business};
use self::stack::Stack;

#[derive(Clone)]
pub struct Backend {
    pub options: Options,
    pub location: Location,
}

#[derive(Clone)]
pub enum Location {
    Here(Local),
    Deployed(Stack),
}

impl Backend {
    pub async fn open(options: &Options) -> Result<Self> {
        let location = match &options.stack {
            Some(stack) => Location::Deployed(Stack::open(stack).await?),
            None => Location::Here(Local::open(options).await?),
        };
        Ok(Self { options: options.clone(), location })
    }

    /// Sends one payload, with the business, name and idempotency key that the options give.
    pub async fn invoke(&self, mut payload: Value) -> Result<Reply> {
        let Options { business, by, idempotency_key, stack, .. } = &self.options;
        // The SDK repeats an Invoke whose reply is lost, so a deployment is always sent a key that makes the repeat harmless.
        let key = idempotency_key.clone().or_else(|| stack.as_ref().map(|_| id::secret(&mut rand::rng())));
        for (name, value) in [("business", business), ("by", by), ("idempotency_key", &key)] {
            if let (Some(fields), Some(value)) = (payload.as_object_mut(), value) {
                fields.entry(name).or_insert(value.as_str().into());
            }
        }
        match &self.location {
            Location::Here(local) => local.invoke(payload).await,
            Location::Deployed(stack) => stack.invoke(payload).await,
        }
    }

    pub fn now(&self) -> Instant {
        if let Location::Here(local) = &self.location { local.engine.world.now() } else { World::real().now() }
    }

    /// Runs the checkpoint function now, without waiting for its hour.
    pub async fn checkpoint(&self, order: Order) -> Result<Reply> {
        match &self.location {
            Location::Here(local) => local.checkpoint(order).await,
            Location::Deployed(stack) => stack.checkpoint(order).await,
        }
    }

    /// Follows an action's cursor, and shows every page to `each`. Returns the last page, or the refusal.
    pub async fn pages(&self, mut payload: Value, mut each: impl FnMut(&Reply) -> Result<()>) -> Result<Reply> {
        loop {
            let page = self.invoke(payload.clone()).await?;
            if page.is_ok() {
                each(&page)?;
            }
            match page.0.get("cursor") {
                Some(cursor) => payload["cursor"] = cursor.clone(),
                None => return Ok(page),
            }
        }
    }

    /// Follows an action's cursor to its end, and gives one reply for all the pages.
    pub async fn whole(&self, action: Action, payload: Value) -> Result<Reply> {
        let mut lists = BTreeMap::<String, Vec<Value>>::new();
        let gather = |page: &Reply| {
            let fields = page.0.as_object().into_iter().flatten();
            for (name, list) in fields.filter_map(|(name, value)| Some((name, value.as_array()?))) {
                lists.entry(name.clone()).or_default().extend_from_slice(list);
            }
            Ok(())
        };
        let mut reply = self.pages(payload, gather).await?;
        // Each page of a listing adds to its lists. Each page of a long change says all that has been done so far.
        if reply.is_ok() && action.handler().write_mode == WriteMode::NoChanges {
            for (name, list) in lists {
                reply.0[name] = list.into();
            }
        }
        Ok(reply)
    }

    /// The business file in force.
    pub async fn config(&self) -> Result<Value> {
        Ok(accepted(self.invoke(json!({"action": "config"})).await?)?["config"].take())
    }

    /// The origin at which the endpoint is reached: the stack's, or the one that `serve` last had.
    pub async fn site(&self) -> Result<String> {
        if let Location::Here(local) = &self.location {
            return Ok(local.site());
        }
        let latest = accepted(self.invoke(json!({"action": "latest"})).await?)?;
        let site = latest["site"].as_str().map(String::from);
        site.ok_or_else(|| anyhow::anyhow!("the stack is too old to say its address, so give its McpUrl output"))
    }

    pub async fn business(&self) -> Result<Business> {
        read_business(&self.config().await?)
    }
}
