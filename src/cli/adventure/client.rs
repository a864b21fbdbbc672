//! A sign-in to a Guildhall server that renews its own tokens and retries safely.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::{Method, Request, Response, StatusCode, Uri};
use ureq::{Agent, AsSendBody, Body, Proxy};

use super::{Hunter, console::printable};
use crate::{cli::address::base_url, runtime::tls};

/// For one request, with its retries.
const TIMEOUT: Duration = Duration::from_secs(12);
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const LOGOUT_TIMEOUT: Duration = Duration::from_secs(2);

/// The server's problem document.
#[derive(Debug, Deserialize, thiserror::Error)]
#[error("{}", printable(.detail))]
pub struct Refusal {
    pub code: String,
    pub detail: String,
}

#[derive(Deserialize)]
struct Tokens {
    access_token: String,
    refresh_token: String,
}

#[derive(Deserialize)]
pub struct Identity {
    /// Absent for the Guild Master.
    pub hunter: Option<Hunter>,
}

struct Call<'a> {
    path: &'a str,
    /// A call with a body is a POST.
    body: Option<&'a Value>,
    idempotency_key: Option<String>,
}

struct Reply {
    status: StatusCode,
    body: Vec<u8>,
}

pub struct Client {
    agent: Agent,
    server: String,
    tokens: Option<Tokens>,
}

impl Client {
    pub fn new(url: &str) -> Result<Self> {
        let url = base_url(url).ok().context("--url must look like http://127.0.0.1:8080")?;
        let server = url.trim_end_matches("/api/v1");
        Ok(Self { agent: agent_for(&server.parse()?), server: server.to_owned(), tokens: None })
    }

    pub fn log_in(&mut self, username: &str, password: &str, guild: Option<&str>) -> Result<Identity> {
        let mut body =
            serde_json::Map::from_iter([("username".into(), json!(username)), ("password".into(), json!(password))]);
        body.extend(guild.map(|slug| ("guild".into(), json!(slug))));
        let reply = self.send(&Call { path: "/auth/login", body: Some(&body.into()), idempotency_key: None })?;
        if reply.status == StatusCode::UNAUTHORIZED && reply.refusal().is_some() {
            bail!("cannot sign in: the username, password or guild is wrong");
        }
        self.tokens = Some(self.read(&reply).context("cannot sign in")?);
        self.read(&reply)
    }

    /// Ends the sign-in if the server can be told. Otherwise it lapses by itself.
    pub fn log_out(&mut self) {
        let call = Call { path: "/auth/logout", body: Some(&json!({})), idempotency_key: None };
        let expired = self.attempt(&call, LOGOUT_TIMEOUT).is_ok_and(|reply| reply.status == StatusCode::UNAUTHORIZED);
        if expired && self.refresh().is_ok() {
            let _ = self.attempt(&call, LOGOUT_TIMEOUT);
        }
    }

    pub fn get<T: DeserializeOwned>(&mut self, path: &str) -> Result<T> {
        self.call(&Call { path, body: None, idempotency_key: None })
    }

    /// Takes effect once, however often it has to be sent.
    pub fn post<T: DeserializeOwned>(&mut self, path: &str, body: &Value) -> Result<T> {
        self.call(&Call { path, body: Some(body), idempotency_key: Some(new_key()) })
    }

    fn call<T: DeserializeOwned>(&mut self, call: &Call) -> Result<T> {
        let mut reply = self.send(call)?;
        if reply.status == StatusCode::UNAUTHORIZED {
            self.refresh()?;
            reply = self.send(call)?;
        }
        self.read(&reply)
    }

    fn refresh(&mut self) -> Result<()> {
        let body = json!({"refresh_token": self.tokens.as_ref().map(|tokens| &tokens.refresh_token)});
        let reply = self.send(&Call { path: "/auth/refresh", body: Some(&body), idempotency_key: Some(new_key()) })?;
        if reply.status == StatusCode::UNAUTHORIZED {
            bail!("this sign-in has ended; start the adventure again");
        }
        self.tokens = Some(self.read(&reply)?);
        Ok(())
    }

    fn send(&self, call: &Call) -> Result<Reply> {
        let deadline = Instant::now() + TIMEOUT;
        let mut result = self.attempt(call, TIMEOUT);
        for pause in RETRY_PAUSES {
            let settled = result.as_ref().is_ok_and(|reply| !reply.is_worth_retrying());
            if settled || Instant::now() + pause >= deadline {
                break;
            }
            std::thread::sleep(pause);
            result = self.attempt(call, deadline.saturating_duration_since(Instant::now()));
        }
        result.map_err(|error| {
            let cause = match error {
                ureq::Error::Io(cause) => cause.to_string(),
                other => printable(&other.to_string()),
            };
            anyhow!("cannot reach the server at {}: {cause}; check that it is running, and the --url", self.server)
        })
    }

    fn attempt(&self, call: &Call, timeout: Duration) -> Result<Reply, ureq::Error> {
        let mut request = Request::builder().uri(format!("{}/api/v1{}", self.server, call.path));
        if let Some(tokens) = &self.tokens {
            request = request.header("Authorization", format!("Bearer {}", tokens.access_token));
        }
        if let Some(key) = &call.idempotency_key {
            request = request.header("Idempotency-Key", key);
        }
        let mut response = match call.body {
            Some(body) => {
                let request = request.method(Method::POST).header("Content-Type", "application/json");
                self.run(request.body(body.to_string())?, timeout)
            }
            None => self.run(request.body(())?, timeout),
        }?;
        Ok(Reply { status: response.status(), body: response.body_mut().read_to_vec()? })
    }

    fn run(&self, request: Request<impl AsSendBody>, timeout: Duration) -> Result<Response<Body>, ureq::Error> {
        self.agent.run(self.agent.configure_request(request).timeout_global(Some(timeout)).build())
    }

    fn read<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T> {
        let not_guildhall =
            || anyhow!("{} does not answer like a Guildhall server (HTTP {})", self.server, reply.status);
        if reply.status.is_success() {
            return serde_json::from_slice(&reply.body).map_err(|_| not_guildhall());
        }
        Err(reply.refusal().map_or_else(not_guildhall, Into::into))
    }
}

fn new_key() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

impl Reply {
    fn refusal(&self) -> Option<Refusal> {
        serde_json::from_slice(&self.body).ok()
    }

    fn is_worth_retrying(&self) -> bool {
        let still_running = || self.refusal().is_some_and(|refusal| refusal.code == "idempotency_key_in_use");
        matches!(self.status.as_u16(), 502..=504) || (self.status == StatusCode::CONFLICT && still_running())
    }
}

fn agent_for(server: &Uri) -> Agent {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    Agent::config_builder()
        .tls_config(tls::client())
        .proxy(if is_local { None } else { Proxy::try_from_env() })
        .http_status_as_error(false)
        // A redirect could carry the password to another host.
        .max_redirects(0)
        .build()
        .new_agent()
}
