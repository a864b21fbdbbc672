//! A stand-in HTTP server on loopback, for a download site, a stranger, or a proxy that misbehaves.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::*;

#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

/// A status and a body, or nothing to hang up instead.
pub type Answer = Option<(u16, Vec<u8>)>;

impl Received {
    pub fn read(socket: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(socket);
        let mut head = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first_line = head.next()?;
        let (method, rest) = first_line.split_once(' ')?;
        let headers: HashMap<_, _> = head
            .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned())))
            .collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).ok()?;
        Some(Self { method: method.to_owned(), path: rest.split_once(' ')?.0.to_owned(), headers, body })
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    /// Passes the request on to a real server.
    pub fn forward(&self, server: &Client) -> Answer {
        let mut request = server.request(&self.method, &self.path);
        for name in ["authorization", "idempotency-key"] {
            if let Some(value) = self.headers.get(name) {
                request = request.header(name, value);
            }
        }
        if !self.body.is_empty() {
            request = request.body("application/json", self.body.clone());
        }
        let reply = request.send();
        Some((reply.status, reply.bytes))
    }
}

pub struct Mock {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

impl Mock {
    pub fn start(mut answer: impl FnMut(Received) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), received: Arc::default() };
        let received = mock.received.clone();
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let Some(request) = Received::read(&socket) else { continue };
                received.lock().push(request.clone());
                if let Some((status, body)) = answer(request) {
                    let length = body.len();
                    let head = format!("HTTP/1.1 {status} \r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
                    socket.write_all(&[head.into_bytes(), body].concat()).ok();
                }
            }
        });
        mock
    }

    /// The requests so far whose path ends in this.
    pub fn received(&self, path_end: &str) -> Vec<Received> {
        self.received.lock().iter().filter(|request| request.path.ends_with(path_end)).cloned().collect()
    }
}

/// A loopback port that refuses connections, and that nobody else can take while this value lives.
pub struct ClosedPort {
    pub port: u16,
    _connection: (TcpStream, TcpListener),
}

impl ClosedPort {
    pub fn new() -> Self {
        // The near end of a connection has a port that nothing listens on.
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let near_end = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        Self { port: near_end.local_addr().unwrap().port(), _connection: (near_end, listener) }
    }
}
