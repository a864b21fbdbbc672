//! An HTTP client for one actor. Paths are under `/api/v1`, unless they start with `//`: the server's root.

use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};

use parking_lot::RwLock;
use serde_json::{Value, json};
use ureq::{Agent, http};

use super::{EventStream, Reply, Server, TIMEOUT, encoded, items, text};

/// It keeps no connection open, so a request never meets one that the server is just closing.
static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_redirects(0);
    config.max_idle_connections(0).timeout_global(Some(TIMEOUT * 3)).build().new_agent()
});

#[derive(Clone)]
pub struct Client {
    address: Arc<RwLock<SocketAddr>>,
    headers: Vec<(String, String)>,
}

impl Client {
    pub(super) fn new(address: Arc<RwLock<SocketAddr>>) -> Self {
        Self { address, headers: Vec::new() }
    }

    /// A client that also sends this header, in place of any of the same name.
    pub fn with_header(&self, name: &str, value: impl ToString) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(set, _)| !set.eq_ignore_ascii_case(name));
        client.headers.push((name.to_owned(), value.to_string()));
        client
    }

    pub(super) fn without_headers(&self) -> Self {
        Self::new(self.address.clone())
    }

    pub fn with_token(&self, token: &str) -> Self {
        self.with_header("Authorization", format!("Bearer {token}"))
    }

    /// A client that uses the access token of a Tokens reply.
    pub fn signed_in(&self, tokens: &Value) -> Self {
        self.with_token(text(&tokens["access_token"]))
    }

    /// The same actor, talking to another server.
    pub fn via(&self, server: &Server) -> Self {
        Self { headers: self.headers.clone(), ..server.anonymous() }
    }

    pub fn token(&self) -> &str {
        let (_, value) = self.headers.iter().find(|(name, _)| name == "Authorization").expect("a token");
        value.trim_start_matches("Bearer ")
    }

    pub fn address(&self) -> SocketAddr {
        *self.address.read()
    }

    pub fn request(&self, method: &str, path: &str) -> Request {
        Request { client: self.clone(), method: method.to_owned(), path: from_root(path), body: None }
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path).send()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.request("POST", path).json(&body).send()
    }

    /// A POST with no body.
    #[track_caller]
    pub fn post_empty(&self, path: &str) -> Reply {
        self.request("POST", path).send()
    }

    #[track_caller]
    pub fn put(&self, path: &str, body: Value) -> Reply {
        self.request("PUT", path).json(&body).send()
    }

    #[track_caller]
    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.request("PATCH", path).json(&body).send()
    }

    #[track_caller]
    pub fn delete(&self, path: &str) -> Reply {
        self.request("DELETE", path).send()
    }

    /// The body of a GET that must succeed.
    #[track_caller]
    pub fn read(&self, path: &str) -> Value {
        self.get(path).expect_status(200)
    }

    #[track_caller]
    pub fn login(&self, username: &str, password: &str) -> Reply {
        self.post("/auth/login", json!({"username": username, "password": password}))
    }

    #[track_caller]
    pub fn refresh(&self, tokens: &Value) -> Reply {
        self.post("/auth/refresh", json!({"refresh_token": tokens["refresh_token"]}))
    }

    /// Every item of a list.
    #[track_caller]
    pub fn list(&self, path: &str) -> Vec<Value> {
        self.walk(path, 200)
    }

    /// Every item of a list, read in pages of `limit`.
    #[track_caller]
    pub fn walk(&self, path: &str, limit: usize) -> Vec<Value> {
        let first = format!("{path}{}limit={limit}", if path.contains('?') { '&' } else { '?' });
        let (mut page, mut found) = (self.read(&first), Vec::new());
        loop {
            found.extend_from_slice(items(&page));
            let Some(cursor) = page["next_cursor"].as_str() else { return found };
            assert!(!items(&page).is_empty(), "an empty page of {path} has a next cursor");
            page = self.read(&format!("{first}&cursor={}", encoded(cursor)));
        }
    }

    /// Opens the event stream. To resume, give the client a `Last-Event-ID` header first.
    #[track_caller]
    pub fn stream(&self) -> EventStream {
        EventStream::open(self.address(), "", &self.headers)
    }

    /// As `stream`, of these types only.
    #[track_caller]
    pub fn stream_of(&self, types: &str) -> EventStream {
        EventStream::open(self.address(), &format!("?type={types}"), &self.headers)
    }
}

fn from_root(path: &str) -> String {
    match path.strip_prefix("//") {
        Some(rest) => format!("/{rest}"),
        None if path.starts_with("/api/v1/") => path.to_owned(),
        None => format!("/api/v1{path}"),
    }
}

/// A request that is not sent yet; it can be sent any number of times.
#[derive(Clone)]
pub struct Request {
    client: Client,
    method: String,
    path: String,
    body: Option<Vec<u8>>,
}

impl Request {
    pub fn header(self, name: &str, value: impl ToString) -> Self {
        Self { client: self.client.with_header(name, value), ..self }
    }

    pub fn body(self, content_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { body: Some(bytes.into()), ..self.header("Content-Type", content_type) }
    }

    pub fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }

    #[track_caller]
    pub fn send(&self) -> Reply {
        match self.try_send() {
            Ok(reply) => reply,
            Err(error) => panic!("{} {} got no reply: {error}", self.method, self.path),
        }
    }

    /// As `send`, for when the server may be gone.
    pub fn try_send(&self) -> Result<Reply, ureq::Error> {
        let url = format!("http://{}{}", self.client.address(), self.path);
        let mut request = http::Request::builder().method(self.method.as_str()).uri(url);
        for (name, value) in &self.client.headers {
            request = request.header(name, value);
        }
        let response = match (&self.body, self.method.as_str()) {
            (Some(body), _) => AGENT.run(request.body(body)?),
            (None, "POST" | "PUT" | "PATCH") => AGENT.run(request.body("")?),
            (None, _) => AGENT.run(request.body(())?),
        };
        let (head, body) = response?.into_parts();
        let bytes = body.into_with_config().limit(u64::MAX).read_to_vec()?;
        let sent: String =
            String::from_utf8_lossy(self.body.as_deref().unwrap_or_default()).chars().take(300).collect();
        Ok(Reply {
            request: format!("{} {} {sent}", self.method, self.path),
            status: head.status.as_u16(),
            headers: head.headers,
            json: serde_json::from_slice(&bytes).unwrap_or_default(),
            bytes,
        })
    }
}
