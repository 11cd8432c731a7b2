//! Reading the fields that every payload has, and finding the business that it is for.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use slotkeeper_engine::setup::business_file;
use slotkeeper_engine::{Call, Engine, Failure, Host, arguments};
use slotkeeper_rules::access::caller::Caller;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_rules::base::mistake::Mistake;
use slotkeeper_rules::base::refusal::{BadInput, Refusal};
use slotkeeper_store::{Stored, StoredConfig};

use crate::action::Action;
use crate::setup::business_file::Apply;

/// What Lambda knows of a call. Lambda does not say who made it, but CloudTrail does, by the request id.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub request_id: String,
    /// An alias confines the call to the business that it is named after.
    pub alias: Option<String>,
}

impl Invocation {
    /// `arn` is `arn:aws:lambda:REGION:ACCOUNT:function:NAME`, perhaps with a version or an alias after it.
    pub fn through(arn: &str, request_id: String) -> Self {
        let is_version = |qualifier: &str| qualifier == "$LATEST" || qualifier.bytes().all(|it| it.is_ascii_digit());
        Self { request_id, alias: arn.split(':').nth(7).filter(|it| !is_version(it)).map(String::from) }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Request {
    #[serde(default)]
    pub action: String,
    business: Option<String>,
    #[schemars(length(max = 100))]
    by: Option<String>,
    idempotency_key: Option<String>,
    #[serde(skip)]
    arguments: Value,
}

impl Request {
    pub fn read(payload: Value) -> Result<Self, Refusal> {
        let Value::Object(fields) = payload else {
            return Err(BadInput::PayloadNotAnObject.into());
        };
        let is_common = |name: &str| ["action", "business", "by", "idempotency_key"].contains(&name);
        let (common, own): (Map<_, _>, Map<_, _>) = fields.into_iter().partition(|(name, _)| is_common(name));
        Ok(Self { arguments: own.into(), ..arguments::read(&common.into())? })
    }

    pub async fn into_call(self, engine: &Engine, invocation: &Invocation, host: Host) -> Result<Call, Failure> {
        let (business, config) = self.find_business(engine, invocation.alias.as_deref()).await?;
        Ok(Call {
            id: invocation.request_id.clone(),
            business,
            config,
            actor: self.by.map_or("staff".into(), |name| format!("staff:{name}")),
            caller: Caller::staff(),
            tool: self.action,
            arguments: self.arguments,
            idempotency_key: self.idempotency_key,
            host,
        })
    }

    async fn find_business(
        &self,
        engine: &Engine,
        alias: Option<&str>,
    ) -> Result<(BusinessId, Stored<StoredConfig>), Failure> {
        let unknown = |name: &str| Refusal::NoSuchBusiness { typed: name.into() };
        let applies = self.action == Action::Apply.name();
        let in_file = self.arguments["config"]["id"].as_str().filter(|_| applies);
        let mut names = [alias, self.business.as_deref(), in_file].into_iter().flatten();
        let name = names.next();
        if let Some(other) = names.find(|other| Some(*other) != name) {
            return Err(match alias {
                Some(_) => unknown(other),
                None => Refusal::BadConfig(Mistake::at("id", format!("{other:?} is not the business that was named"))),
            }
            .into());
        }

        let id = match name {
            Some(name) => BusinessId::try_from(name.to_owned()).ok(),
            None => match &engine.store.businesses(2).await?[..] {
                [only] => Some(only.clone()),
                _ if applies => None,
                [] => return Err(Refusal::NoBusinessYet.into()),
                _ => {
                    return Err(BadInput::SeveralBusinesses.into());
                }
            },
        };
        if let Some(id) = id
            && let Some(config) = engine.store.of(&id).config().await?
        {
            return Ok((id, config));
        }
        if !applies {
            return Err(unknown(name.unwrap_or_default()).into());
        }
        let apply: Apply = arguments::read(&self.arguments)?;
        business_file::first_config(engine, apply.config, apply.create).await
    }
}
