//! Runs the staff function in this process, over the embedded database in a data folder.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use slotkeeper_actions::{Invocation, StaffFunction};
use slotkeeper_checkpoint::Order;
use slotkeeper_embedded::Database;
use slotkeeper_engine::{Engine, Reply, Secrets, World};
use slotkeeper_rules::access::url_policy::UrlPolicy;
use slotkeeper_rules::base::id;
use slotkeeper_rules::base::refusal::Refusal;
use slotkeeper_store::Fault;
use slotkeeper_vault::Vault;

use super::options::Options;
use super::reply::accepted;
use crate::printing::terminal::complain;

/// Where `serve` listens unless it is told otherwise.
pub const MCP_PORT: u16 = 8787;
/// The file in the data folder that holds the address at which `serve` was last reached.
const SITE_FILE: &str = "site";

#[derive(Clone)]
pub struct Local {
    pub folder: PathBuf,
    pub database: Database,
    pub engine: Engine,
}

impl Local {
    /// Opens the data folder, which is made if it does not exist, and brings its diaries up to date.
    pub(super) async fn open(options: &Options) -> Result<Self> {
        let default = || directories::ProjectDirs::from("", "", "slotkeeper").map(|it| it.data_dir().to_owned());
        let folder = options.data.clone().or_else(default).context("there is no home folder; use --data")?;
        let mut create = std::fs::DirBuilder::new();
        // The folder will hold customers' names and numbers, so only its owner may read it.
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
        // A diary that cannot be upgraded must still open, so that `verify` can say what is wrong with it.
        if let Err(error) = local.upgrade().await {
            complain(&format!("The diary could not be brought up to date: {error:#}"));
        }
        Ok(local)
    }

    async fn upgrade(&self) -> Result<()> {
        for business in self.engine.store.businesses(usize::MAX).await? {
            if self.engine.store.of(&business).config().await?.is_some_and(|it| it.check_upgraded().is_err()) {
                complain(&format!("Upgrading the diary of {business}. This happens once."));
                let payload = json!({"action": "upgrade", "business": business});
                while accepted(self.invoke(payload.clone()).await?)?.get("cursor").is_some() {}
                if self.secrets_folder().exists() {
                    complain(&format!("Secrets are now in {}. Back it up too.", self.secrets_folder().display()));
                }
                self.database
                    .scrub()
                    .context("traces of the secrets that were moved may remain in the database file")?;
            }
        }
        Ok(())
    }

    fn vault(&self) -> Vault {
        Vault::Folder(self.folder.join("checkpoints"))
    }

    fn secrets_folder(&self) -> PathBuf {
        self.folder.join("secrets")
    }

    pub fn secrets(&self) -> Arc<dyn Secrets> {
        Arc::new(slotkeeper_secrets::Folder::new(self.secrets_folder()))
    }

    fn repair_indexes(&self) -> Result<()> {
        if self.database.repair_indexes()? {
            complain("The log's indexes had been edited, and were rebuilt from the log itself.");
        }
        Ok(())
    }

    /// The address at which `serve` was last reached, which is where an invitation leads.
    pub fn site(&self) -> String {
        std::fs::read_to_string(self.folder.join(SITE_FILE)).unwrap_or_else(|_| format!("http://127.0.0.1:{MCP_PORT}"))
    }

    pub fn save_site(&self, site: &str) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(site.as_bytes())?;
        Ok(file.persist(self.folder.join(SITE_FILE)).map(drop)?)
    }

    pub fn staff(&self) -> StaffFunction {
        let local = self.clone();
        StaffFunction::new(self.engine.clone(), self.vault(), UrlPolicy::PublicOrLoopback)
            .with_secrets(self.secrets())
            .with_site(self.site())
            .with_desk(Some(self.site()))
            .with_index_repair(move || local.repair_indexes().map_err(|error| Fault::permanent(format!("{error:#}"))))
    }

    pub(super) async fn invoke(&self, payload: Value) -> Result<Reply> {
        let erases = payload["action"] == "erase";
        let invocation = Invocation { request_id: id::secret(&mut rand::rng()), alias: None };
        let reply = self.staff().answer(payload, &invocation).await;
        if erases && reply.is_ok() {
            self.database.scrub().context("erased, but traces may remain in the database file; run it again")?;
        }
        Ok(reply)
    }

    pub(super) async fn checkpoint(&self, order: Order) -> Result<Reply> {
        self.repair_indexes()?;
        Ok(match slotkeeper_checkpoint::run(&self.engine, &self.vault(), order).await {
            Ok(summary) => Reply(json!(summary)),
            Err(finding) => Reply::refusal(&Refusal::AuditBroken { finding }),
        })
    }
}
