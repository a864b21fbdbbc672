//! An ordinary API client, for preparing data. The measured requests go through `load`.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::{Agent, http};

pub const MASTER_PASSWORD: &str = "the-benchmarks-password";
const ROWS_PER_IMPORT: usize = 100_000;

#[derive(Clone)]
pub struct Api {
    agent: Agent,
    address: SocketAddr,
    pub token: String,
}

impl Api {
    pub fn anonymous(address: SocketAddr) -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_idle_connections(0);
        let agent = config.timeout_global(Some(Duration::from_secs(300))).build().new_agent();
        Self { agent, address, token: String::new() }
    }

    pub fn as_master(address: SocketAddr) -> Result<Self> {
        Self::anonymous(address)
            .sign_in("/auth/login", &json!({"username": "guildmaster", "password": MASTER_PASSWORD}))
    }

    pub fn as_master_of(address: SocketAddr, guild: &str) -> Result<Self> {
        Self::anonymous(address)
            .sign_in("/auth/login", &json!({"username": "guildmaster", "password": MASTER_PASSWORD, "guild": guild}))
    }

    pub fn with_token(self, token: &str) -> Self {
        Self { token: token.to_owned(), ..self }
    }

    pub fn metrics(&self) -> Result<String> {
        let request = self.agent.get(format!("http://{}/metrics", self.address));
        Ok(request.header("Authorization", format!("Bearer {}", self.token)).call()?.body_mut().read_to_string()?)
    }

    pub fn as_hunter(&self, id: i64) -> Result<Self> {
        self.sign_in(&format!("/hunters/{id}/tokens"), &json!({}))
    }

    fn sign_in(&self, path: &str, body: &Value) -> Result<Self> {
        let tokens = self.post(path, body)?;
        let token = tokens.get("access_token").and_then(Value::as_str).context("no access token")?;
        Ok(Self { token: token.to_owned(), ..self.clone() })
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        self.send("GET", path, "application/json", String::new())
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("POST", path, "application/json", body.to_string())
    }

    pub fn put(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("PUT", path, "application/json", body.to_string())
    }

    pub fn patch(&self, path: &str, body: &Value) -> Result<Value> {
        self.send("PATCH", path, "application/json", body.to_string())
    }

    pub fn delete(&self, path: &str) -> Result<()> {
        let status = self.run("DELETE", path, "application/json", Vec::new())?.status();
        ensure!(status.is_success(), "DELETE {path} answered {status}");
        Ok(())
    }

    /// Imports CSV lines, in as few files as the limit allows.
    pub fn import(&self, kind: &str, header: &str, rows: impl Iterator<Item = String>) -> Result<()> {
        let mut rows = rows.peekable();
        while rows.peek().is_some() {
            let file = rows.by_ref().take(ROWS_PER_IMPORT).fold(header.to_owned(), |file, row| file + "\n" + &row);
            self.send("POST", &format!("/imports/{kind}"), "text/csv", file)?;
        }
        Ok(())
    }

    /// Up to `most` rows of a list. `path` ends in `?`, or in a query and `&`.
    pub fn list(&self, path: &str, most: usize) -> Result<Vec<Value>> {
        let (mut found, mut after) = (Vec::new(), String::new());
        while found.len() < most {
            let page = self.get(&format!("{path}limit=200{after}"))?;
            found.extend_from_slice(rows(&page, "/items"));
            let Some(cursor) = page.get("next_cursor").and_then(Value::as_str) else { break };
            after = form_urlencoded::Serializer::for_suffix("&".to_owned(), 1).append_pair("cursor", cursor).finish();
        }
        found.truncate(most);
        Ok(found)
    }

    /// Returns the status, since a refusal may be what is measured.
    pub fn upload(&self, path: &str, file: Vec<u8>) -> Result<u16> {
        Ok(self.run("POST", path, "text/csv", file)?.status().as_u16())
    }

    fn run(&self, method: &str, path: &str, content_type: &str, body: Vec<u8>) -> Result<http::Response<ureq::Body>> {
        let request = http::Request::builder().method(method).uri(format!("http://{}/api/v1{path}", self.address));
        let request =
            request.header("Authorization", format!("Bearer {}", self.token)).header("Content-Type", content_type);
        self.agent.run(request.body(body)?).with_context(|| format!("{method} {path}"))
    }

    fn send(&self, method: &str, path: &str, content_type: &str, body: String) -> Result<Value> {
        let mut response = self.run(method, path, content_type, body.into())?;
        let text = response.body_mut().read_to_string()?;
        ensure!(response.status().is_success(), "{method} {path} answered {}: {text:.500}", response.status());
        Ok(serde_json::from_str(&text)?)
    }
}

/// The array at a JSON pointer, or nothing.
pub fn rows<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The id at a JSON pointer.
pub fn id_at(value: &Value, pointer: &str) -> Result<i64> {
    value.pointer(pointer).and_then(Value::as_i64).with_context(|| format!("no {pointer} in {value}"))
}
