//! Prints the settings to paste into an MCP client, with a key made for it.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use slotkeeper_rules::config;

use crate::backend::{Backend, Location, MCP_PORT, accepted};
use crate::printing::terminal;

#[derive(Deserialize)]
struct Catalogue {
    clients: Vec<Client>,
}

/// An entry of `clients.toml`.
#[derive(Clone, Deserialize)]
pub struct Client {
    id: String,
    name: String,
    /// The role of the key that suits the client. `None` if it takes no key.
    role: Option<String>,
    /// A template, with placeholders such as `{url}` and `{key}`.
    settings: String,
}

pub fn client(id: &str) -> Result<Client> {
    let Catalogue { clients } = toml::from_str(include_str!("../../clients.toml"))?;
    let ids = clients.iter().map(|client| client.id.as_str()).collect::<Vec<_>>().join(", ");
    clients.into_iter().find(|client| client.id == id.to_lowercase()).with_context(|| format!("choose from: {ids}"))
}

impl Client {
    /// Fills in the template. `url` is the endpoint's address, ending in `/mcp`.
    pub fn settings(&self, backend: &Backend, business: &str, url: &str, key: &str) -> Result<String> {
        let location: [Value; 2] = match &backend.location {
            Location::Here(local) => ["--data".into(), json!(local.folder)],
            Location::Deployed(_) => ["--stack".into(), json!(backend.options.stack)],
        };
        let stdio = json!({"command": std::env::current_exe()?, "args": [location[0], location[1], "--business", business, "stdio"]});
        let values = [
            ("{url}", url),
            ("{key}", key),
            ("{signin_url}", &format!("{url}/{business}/signin")),
            ("{stdio}", &stdio.to_string()),
        ];
        Ok(values.iter().fold(self.settings.trim().to_owned(), |text, (name, value)| text.replace(name, value)))
    }
}

pub async fn connect(backend: &Backend, client: &Client, url: Option<String>, role: Option<String>) -> Result<()> {
    let file = backend.config().await?;
    ensure!(role.is_none() || client.role.is_some(), "{} takes no key, so --role does not apply", client.name);
    let signs_in = client.settings.contains("{signin_url}");
    if signs_in && config::oauth(&file).is_none() {
        let people = accepted(backend.invoke(json!({"action": "people"})).await?)?;
        let first = "signs in as a person. Add one first: slotkeeper invite NAME --role owner";
        ensure!(people["people"][0].is_object(), "{} {first}", client.name);
    }
    let url = match (url, &backend.location) {
        (Some(url), _) => url,
        (None, Location::Here(_)) if !signs_in => format!("http://127.0.0.1:{MCP_PORT}"),
        (None, _) if client.settings.contains("url}") => backend.site().await?,
        (None, _) => String::new(),
    };
    let url = format!("{}/mcp", url.trim_end_matches('/').trim_end_matches("/mcp"));

    let mut reply = json!({"ok": true});
    if let Some(role) = role.or(client.role.clone()) {
        reply = accepted(backend.invoke(json!({"action": "create_key", "role": role, "name": client.name})).await?)?;
    }
    let settings = client.settings(
        backend,
        file["id"].as_str().unwrap_or_default(),
        &url,
        reply["key"].as_str().unwrap_or_default(),
    )?;
    if backend.options.json {
        reply["settings"] = settings.into();
        return terminal::json(&reply);
    }
    if let (Some(id), Some(role)) = (reply["key_id"].as_str(), reply["role"].as_str()) {
        terminal::complain(&format!("Made {id}, with the role {role}. Its key is shown only now."));
    }
    terminal::say(&settings)
}
