//! Reaching the staff function: in this process over the embedded database, or in a deployment.

mod options;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use aws_sdk_lambda::config::timeout::TimeoutConfig;
use aws_sdk_lambda::error::ProvideErrorMetadata;
use serde_json::Value;
use slotkeeper_actions::{Invocation, StaffFunction};
use slotkeeper_checkpoint::Order;
use slotkeeper_embedded::Database;
use slotkeeper_engine::{Engine, Reply, World, WriteMode};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_rules::base::time::Instant;
use slotkeeper_rules::business::Business;
use slotkeeper_rules::config;
use slotkeeper_store::Fault;
use slotkeeper_vault::Vault;

pub use self::options::Options;
use crate::printing::terminal::complain;
use crate::servers::port::MCP_PORT;

const SITE_FILE: &str = "site";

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

#[derive(Clone)]
pub struct Stack {
    client: aws_sdk_lambda::Client,
    name: String,
    alias: Option<String>,
}

impl Stack {
    async fn invoke(&self, function: &str, alias: Option<String>, payload: &Value) -> Result<Reply> {
        let function = format!("{}-{function}", self.name);
        let request = self.client.invoke().function_name(&function).set_qualifier(alias);
        let answer = request.payload(payload.to_string().into_bytes().into()).send().await;
        let answer = answer.map_err(|error| error.message().map(|it| anyhow!("{it}")).unwrap_or_else(|| error.into()));
        let answer = answer.with_context(|| format!("cannot invoke {function}"))?;
        let reply: Value = serde_json::from_slice(answer.payload.unwrap_or_default().as_ref())?;
        if answer.function_error.is_some() {
            bail!("{function} failed: {}", reply["errorMessage"].as_str().unwrap_or_default());
        }
        Ok(Reply(reply))
    }
}

#[derive(Clone)]
pub struct Local {
    pub folder: PathBuf,
    pub database: Database,
    pub engine: Engine,
}

/// The reply's fields, or its refusal as an error.
pub fn accepted(reply: Reply) -> Result<Value> {
    if reply.is_ok() { Ok(reply.0) } else { Err(anyhow!("{}", reply.0["message"].as_str().unwrap_or_default())) }
}

impl Local {
    async fn open(options: &Options) -> Result<Self> {
        let default = || directories::ProjectDirs::from("", "", "slotkeeper").map(|it| it.data_dir().to_owned());
        let folder = options.data.clone().or_else(default).context("there is no home folder; use --data")?;
        let mut create = std::fs::DirBuilder::new();
        // It will hold customers' names and numbers.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut create, 0o700);
        create
            .recursive(true)
            .create(&folder)
            .with_context(|| format!("cannot use the folder {}", folder.display()))?;

        let (database, store) = Database::open(&folder.join("slotkeeper.db")).await?;
        let world = options.now.map_or_else(World::real, |now| World::with_clock(move || now));
        let engine = Engine { store, world };
        let local = Self { folder: std::path::absolute(folder)?, database, engine };
        // Whatever stops it, the diary must still open: for `verify`, not least.
        if let Err(error) = local.upgrade().await {
            complain(&format!("The diary could not be brought up to date: {error:#}"));
        }
        Ok(local)
    }

    async fn upgrade(&self) -> Result<()> {
        for business in self.engine.store.businesses(usize::MAX).await? {
            if self.engine.store.of(&business).config().await?.is_some_and(|it| it.check_upgraded().is_err()) {
                complain(&format!("Making the customers' records of {business}. This happens once."));
                let payload = serde_json::json!({"action": "upgrade", "business": business});
                while accepted(self.invoke(payload.clone()).await?)?.get("cursor").is_some() {}
            }
        }
        Ok(())
    }

    fn vault(&self) -> Vault {
        Vault::Folder(self.folder.join("checkpoints"))
    }

    fn mend_indexes(&self) -> Result<()> {
        if self.database.mend_indexes()? {
            complain("The log's indexes had been edited, and were rebuilt from the log itself.");
        }
        Ok(())
    }

    /// Where `serve` was last reached, which is where an invitation leads.
    pub fn site(&self) -> String {
        std::fs::read_to_string(self.folder.join(SITE_FILE)).unwrap_or_else(|_| format!("http://127.0.0.1:{MCP_PORT}"))
    }

    pub fn keep_site(&self, site: &str) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(site.as_bytes())?;
        Ok(file.persist(self.folder.join(SITE_FILE)).map(drop)?)
    }

    pub fn staff(&self) -> StaffFunction {
        let local = self.clone();
        StaffFunction::new(self.engine.clone(), self.vault(), UrlPolicy::PublicOrLoopback)
            .with_desk(Some(self.site()))
            .mending(move || local.mend_indexes().map_err(|error| Fault::permanent(format!("{error:#}"))))
    }

    async fn invoke(&self, payload: Value) -> Result<Reply> {
        let erases = payload["action"] == "erase";
        let invocation = Invocation { request_id: id::secret(&mut rand::rng()), alias: None };
        let reply = self.staff().answer(payload, &invocation).await;
        if erases && reply.is_ok() {
            self.database.scrub().context("erased, but traces may remain in the database file; run it again")?;
        }
        Ok(reply)
    }
}

impl Backend {
    pub async fn open(options: &Options) -> Result<Self> {
        let Some(stack) = &options.stack else {
            return Ok(Self { options: options.clone(), location: Location::Here(Local::open(options).await?) });
        };
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_secs(15 * 60)).build();
        let aws = aws_config::defaults(slotkeeper_store::sdk_behaviour()).timeout_config(timeouts).load().await;
        aws.region().context("no AWS region is set; set AWS_REGION or AWS_PROFILE")?;
        let (stack, alias) =
            stack.split_once(':').map_or((stack.as_str(), None), |(stack, it)| (stack, Some(it.into())));
        let location =
            Location::Deployed(Stack { client: aws_sdk_lambda::Client::new(&aws), name: stack.into(), alias });
        Ok(Self { options: options.clone(), location })
    }

    /// Sends one payload, with what the options add to it.
    pub async fn invoke(&self, mut payload: Value) -> Result<Reply> {
        let Options { business, by, idempotency_key, stack, .. } = &self.options;
        // The SDK repeats an Invoke whose reply is lost, and that must not repeat a change.
        let key = idempotency_key.clone().or_else(|| stack.as_ref().map(|_| id::secret(&mut rand::rng())));
        for (name, value) in [("business", business), ("by", by), ("idempotency_key", &key)] {
            if let (Some(fields), Some(value)) = (payload.as_object_mut(), value) {
                fields.entry(name).or_insert(value.as_str().into());
            }
        }
        match &self.location {
            Location::Here(local) => local.invoke(payload).await,
            Location::Deployed(stack) => stack.invoke("staff", stack.alias.clone(), &payload).await,
        }
    }

    pub fn now(&self) -> Instant {
        if let Location::Here(local) = &self.location { local.engine.world.now() } else { World::real().now() }
    }

    /// Runs the hourly function now.
    pub async fn checkpoint(&self, order: Order) -> Result<Reply> {
        match &self.location {
            Location::Here(local) => {
                local.mend_indexes()?;
                let summary = slotkeeper_checkpoint::run(&local.engine, &local.vault(), order).await;
                Ok(summary.map_or_else(
                    |why| Reply::refusal(&Refusal::AuditBroken { finding: why }),
                    |it| Reply(serde_json::json!(it)),
                ))
            }
            Location::Deployed(stack) => stack.invoke("checkpoint", None, &serde_json::to_value(order)?).await,
        }
    }

    /// Follows an action's cursor, showing `each` every page. Returns the last page, or the refusal.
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

    /// An action's reply, with the lists of all its pages joined.
    pub async fn whole(&self, payload: Value) -> Result<Reply> {
        let mut lists = std::collections::BTreeMap::<String, Vec<Value>>::new();
        let gather = |page: &Reply| {
            let fields = page.0.as_object().into_iter().flatten();
            for (name, list) in fields.filter_map(|(name, value)| Some((name, value.as_array()?))) {
                lists.entry(name.clone()).or_default().extend_from_slice(list);
            }
            Ok(())
        };
        // The pages of a listing each add to it. Those of a long change each say all that has been done so far.
        let action = slotkeeper_actions::Action::named(payload["action"].as_str().unwrap_or_default());
        let mut reply = self.pages(payload, gather).await?;
        if reply.is_ok() && action.is_some_and(|action| action.handler().write_mode == WriteMode::NoChanges) {
            lists.into_iter().for_each(|(name, list)| reply.0[name] = list.into());
        }
        Ok(reply)
    }

    /// The business file in force.
    pub async fn config(&self) -> Result<Value> {
        Ok(accepted(self.invoke(serde_json::json!({"action": "config"})).await?)?["config"].take())
    }

    pub async fn business(&self) -> Result<Business> {
        read_business(&self.config().await?)
    }
}

pub fn read_business(file: &Value) -> Result<Business> {
    config::read_stored(file).map_err(|mistake| anyhow!("the business file is for another version: {mistake}"))
}
