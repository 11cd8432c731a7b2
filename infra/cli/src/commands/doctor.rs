//! Checks an endpoint as a client would, and says what is wrong. It books nothing.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder, StatusCode, Url};
use serde_json::{Value, json};
use slotkeeper_outbound::cause;
use slotkeeper_rules::access::site::DESK;

use crate::backend::{Backend, Options};
use crate::printing::terminal::{json, say};

const MCP_VERSION: &str = "2025-11-25";

#[derive(clap::Args)]
pub struct DoctorArgs {
    /// The endpoint, ending in /mcp or /mcp/BUSINESS [default: the stack's, or that of `serve`]
    url: Option<Url>,
    /// A key or an access token to try
    #[arg(long, env = "SLOTKEEPER_KEY", hide_env_values = true)]
    key: Option<String>,
    /// A caller's number, exactly as the platform sends it
    #[arg(long, value_name = "PHONE")]
    caller: Option<String>,
}

struct Examination<'a> {
    args: &'a DoctorArgs,
    url: &'a Url,
    client: Client,
    /// A sentence for each check that has passed so far.
    passed: Vec<String>,
}

/// Prints the checks that passed and the first that failed, and returns whether all is well.
pub async fn examine(args: &DoctorArgs, options: &Options) -> Result<bool> {
    let url = match &args.url {
        Some(url) => url.clone(),
        None => format!("{}/mcp", Backend::open(options).await?.site().await?).parse()?,
    };
    let client =
        Client::builder().timeout(Duration::from_secs(30)).redirect(reqwest::redirect::Policy::none()).build()?;
    let mut examination = Examination { args, url: &url, client, passed: vec![] };
    let problem = examination.check().await.err().map(|error| format!("{error:#}"));
    if options.json {
        json(&json!({"ok": problem.is_none(), "passed": examination.passed, "message": problem}))?;
    } else {
        for line in &examination.passed {
            say(&format!("ok    {line}"))?;
        }
        if let Some(problem) = &problem {
            say(&format!("WRONG {problem}"))?;
        }
    }
    Ok(problem.is_none())
}

async fn fetch(request: RequestBuilder) -> Result<(StatusCode, Value, HeaderMap)> {
    let response = request.send().await.map_err(|error| anyhow!("It cannot be reached: {}.", cause(error)))?;
    let status = response.status();
    let headers = response.headers().clone();
    Ok((status, serde_json::from_slice(&response.bytes().await?).unwrap_or_default(), headers))
}

/// Checks that a 401 has the header that tells a client where to sign in.
fn check_challenge(headers: &HeaderMap) -> Result<()> {
    let only = "Only clients that then try the well-known address can sign in";
    let alike: Vec<&str> =
        headers.keys().map(|name| name.as_str()).filter(|name| name.ends_with("www-authenticate")).collect();
    match alike[..] {
        _ if alike.contains(&"www-authenticate") => Ok(()),
        [] => bail!("Its 401 has no WWW-Authenticate header: something in front of it drops that. {only}."),
        [other, ..] => bail!("Its 401 has {other}: something in front of it renames WWW-Authenticate. {only}."),
    }
}

impl Examination<'_> {
    async fn check(&mut self) -> Result<()> {
        let url = self.url;
        let DoctorArgs { key, caller, .. } = self.args;
        let is_local = matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
        ensure!(
            url.scheme() == "https" || is_local,
            "The address is not https://, so a key would travel in the clear."
        );

        let hello = json!({"protocolVersion": MCP_VERSION, "capabilities": {}, "clientInfo": {"name": "slotkeeper doctor", "version": "1"}});
        let (status, answer, headers) = self.send("initialize", hello).await?;
        let why = answer["error"]["message"].as_str().unwrap_or("something in front of it refuses the request.");
        match status.as_u16() {
            200 => {}
            401 if key.is_some() && why.starts_with("The token") => {
                bail!("{why}")
            }
            401 if key.is_some() => {
                bail!("The key was refused: it is mistyped, revoked, expired or for another business.")
            }
            401 => return self.check_oauth().await.and_then(|()| check_challenge(&headers)),
            403 => bail!("It answers 403: {why}"),
            404 | 405 => {
                bail!("There is no MCP endpoint at {}. The address ends in /mcp, or /mcp/BUSINESS.", url.path())
            }
            300..=399 => bail!("It redirects, which clients do not follow with a key. Use the final address."),
            429 => bail!("It is being throttled (429). Check the stack's RequestsPerSecond."),
            _ => bail!("It answers {status}. For a deployment, the cause is in its log group."),
        }
        let server =
            answer["result"]["serverInfo"]["name"].as_str().context("It answers, but not as an MCP server does.")?;
        self.passed.push(format!(
            "{server} speaks MCP {}, {} a key.",
            answer["result"]["protocolVersion"],
            if key.is_some() { "with" } else { "without" }
        ));

        let listed = self.send("tools/list", json!({})).await?.1;
        let tools: Vec<&str> =
            listed["result"]["tools"].as_array().into_iter().flatten().filter_map(|it| it["name"].as_str()).collect();
        let first = ["list_services", "get_appointments_today"].into_iter().find(|tool| tools.contains(tool));
        let first = first.context("It lists none of Slotkeeper's tools.")?;
        self.passed.push(format!("It lists {} tools: {}.", tools.len(), tools.join(", ")));

        let reply = self.call(first).await?;
        ensure!(reply["ok"] == true, "{first} is refused: {}", reply["message"]);
        self.passed.push(format!("{first} answers. There, today is {}.", reply.get("today").unwrap_or(&reply["date"])));
        if caller.is_some() {
            let why = "it is not a phone number, the key's role is not customer, or the address is the public one";
            ensure!(self.call("find_bookings").await?["ok"] == true, "The caller's number does not count: {why}.");
            self.passed.push("The caller's number counts as verified.".into());
        }
        Ok(())
    }

    /// Takes the steps that a client takes after a 401, up to the point of signing in.
    async fn check_oauth(&mut self) -> Result<()> {
        let url = self.url;
        let path = url.path().trim_end_matches('/');
        let (_, resource, _) =
            fetch(self.client.get(url.join(&format!("/.well-known/oauth-protected-resource{path}"))?)).await?;
        let no_way_in = "It needs a key: pass --key. To work without one, the business needs `public = true`, [oauth], or people and the hosted desk, and the address is /mcp/BUSINESS.";
        let issuer = resource["authorization_servers"][0].as_str().context(no_way_in)?;
        ensure!(
            resource["resource"] == url.as_str().trim_end_matches('/'),
            "It calls itself {}, so clients will not trust it at this address.",
            resource["resource"]
        );
        self.passed.push(format!("It asks clients to sign in at {issuer}."));

        ensure!(
            !issuer.contains("accounts.google.com"),
            "Google's access tokens are opaque, so they cannot be checked."
        );
        let mut metadata = Value::Null;
        for place in slotkeeper_router::metadata_urls(issuer) {
            if metadata["issuer"].is_null() {
                metadata = fetch(self.client.get(place)).await.context("The issuer does not answer")?.1;
            }
        }
        ensure!(metadata["issuer"].is_string(), "The issuer publishes no OAuth or OpenID metadata.");
        ensure!(
            metadata["issuer"] == issuer,
            "The issuer calls itself {}. The business file must match that exactly.",
            metadata["issuer"]
        );
        let has_pkce =
            metadata["code_challenge_methods_supported"].as_array().is_some_and(|it| it.contains(&json!("S256")));
        ensure!(has_pkce, "The issuer does not offer PKCE with S256, which MCP clients require.");
        let is_the_desk = issuer.starts_with(url.join(DESK)?.as_str());
        ensure!(
            is_the_desk || metadata["jwks_uri"].is_string(),
            "The issuer publishes no keys, so its tokens cannot be checked."
        );
        let registers =
            metadata["registration_endpoint"].is_string() || metadata["client_id_metadata_document_supported"] == true;
        let how = if registers { "register by themselves" } else { "need a client id that you register with it" };
        self.passed.push(format!("The issuer offers PKCE, and its tokens can be checked. Clients {how}."));
        Ok(())
    }

    async fn send(&self, method: &str, params: Value) -> Result<(StatusCode, Value, HeaderMap)> {
        let DoctorArgs { key, caller, .. } = self.args;
        let mut request = self
            .client
            .post(self.url.clone())
            .body(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string());
        let bearer = key.as_ref().map(|key| format!("Bearer {}", key.trim()));
        let headers = [
            ("content-type", Some("application/json")),
            ("accept", Some("application/json, text/event-stream")),
            ("mcp-protocol-version", Some(MCP_VERSION)),
            ("authorization", bearer.as_deref()),
            ("x-caller-phone", caller.as_deref()),
        ];
        for (name, value) in headers.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            request = request.header(name, value);
        }
        fetch(request).await
    }

    async fn call(&self, tool: &str) -> Result<Value> {
        let answer = self.send("tools/call", json!({"name": tool, "arguments": {}})).await?.1;
        let text = answer["result"]["content"][0]["text"]
            .as_str()
            .with_context(|| format!("{tool} gave no result: {answer}"))?;
        Ok(serde_json::from_str(text)?)
    }
}
