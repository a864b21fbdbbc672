//! The load generator. It shares the cores with what it measures, so like pgbench it is one thread of non-blocking
//! sockets; its requests are built beforehand, and of a reply it reads only the status and the length.

use std::cell::Cell;
use std::future::poll_fn;
use std::net::SocketAddr;
use std::pin::Pin;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use futures_util::future::try_join_all;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub const CONNECTIONS: usize = 32;
/// How long past its end a run waits for the last replies.
const GRACE: Duration = Duration::from_secs(120);
const LONGEST_REPLY: usize = 256 * 1024;

/// Requests that one connection sends one after the other.
pub type Sequence = Vec<Vec<u8>>;

pub fn get(token: &str, path: &str) -> Vec<u8> {
    format!("GET /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n").into_bytes()
}

pub fn post(token: &str, path: &str, json: &str) -> Vec<u8> {
    let head = format!("POST /api/v1{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n");
    format!("{head}Content-Type: application/json\r\nContent-Length: {}\r\n\r\n{json}", json.len()).into_bytes()
}

pub fn with_header(mut request: Vec<u8>, name: &str, value: &str) -> Vec<u8> {
    let second_line = request.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1);
    request.splice(second_line..second_line, format!("{name}: {value}\r\n").into_bytes());
    request
}

pub struct Load<'a> {
    pub sequences: &'a [Sequence],
    /// Whether to repeat the sequences; if not, the run ends early when they are used up.
    pub repeat: bool,
    pub connections: usize,
    pub duration: Duration,
}

pub struct Measurement {
    pub elapsed: Duration,
    /// Of every request, shortest first.
    pub latencies: Vec<Duration>,
}

impl Measurement {
    pub fn requests(&self) -> f64 {
        self.latencies.len() as f64
    }

    pub fn percentile(&self, percent: usize) -> Duration {
        self.latencies.get(self.latencies.len() * percent / 100).copied().unwrap_or_default()
    }
}

impl Load<'_> {
    /// Fails at the first reply that is not 2xx.
    pub fn run(&self, address: SocketAddr) -> Result<Measurement> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let connections = try_join_all((0..self.connections).map(|_| Connection::open(address))).await?;
            let (next, start) = (Cell::new(0), Instant::now());
            let all = try_join_all(connections.into_iter().map(|connection| self.drive(connection, &next, start)));
            let timed =
                tokio::time::timeout(self.duration + GRACE, all).await.context("the server stopped answering")?;
            let (elapsed, mut latencies) = (start.elapsed(), timed?.concat());
            latencies.sort_unstable();
            Ok(Measurement { elapsed, latencies })
        })
    }

    async fn drive(&self, mut connection: Connection, next: &Cell<usize>, start: Instant) -> Result<Vec<Duration>> {
        let (mut latencies, mut sent) = (Vec::new(), Instant::now());
        while sent - start < self.duration {
            let index = next.replace(next.get() + 1);
            let Some(sequence) = self.sequences.get(if self.repeat { index % self.sequences.len() } else { index })
            else {
                break;
            };
            for request in sequence {
                let first_line = || String::from_utf8_lossy(request).lines().next().unwrap_or_default().to_owned();
                connection.exchange(request).await.with_context(first_line)?;
                let answered = Instant::now();
                latencies.push(answered - sent);
                sent = answered;
            }
        }
        Ok(latencies)
    }
}

struct Connection {
    socket: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    async fn open(address: SocketAddr) -> Result<Self> {
        let socket = TcpStream::connect(address).await?;
        socket.set_nodelay(true)?;
        Ok(Self { socket, buffer: vec![0; LONGEST_REPLY] })
    }

    async fn exchange(&mut self, mut request: &[u8]) -> Result<()> {
        while !request.is_empty() {
            let written = poll_fn(|context| Pin::new(&mut self.socket).poll_write(context, request)).await?;
            request = request.get(written..).unwrap_or_default();
        }
        let (mut reply, mut length) = (ReadBuf::new(&mut self.buffer), None);
        while length.is_none_or(|length| reply.filled().len() < length) {
            let before = reply.filled().len();
            poll_fn(|context| Pin::new(&mut self.socket).poll_read(context, &mut reply)).await?;
            ensure!(reply.filled().len() > before, "the connection closed, or the reply is too long");
            length = length.or_else(|| whole_length(reply.filled()));
        }
        ensure!(
            reply.filled().starts_with(b"HTTP/1.1 2"),
            "failed:\n{:.1000}",
            String::from_utf8_lossy(reply.filled())
        );
        Ok(())
    }
}

/// The length of head and body together, once the head has arrived.
pub fn whole_length(received: &[u8]) -> Option<usize> {
    const NAME: &[u8] = b"content-length:";
    let (mut head, mut body) = (0, 0);
    for line in received.split_inclusive(|byte| *byte == b'\n') {
        head += line.len();
        match line.split_at_checked(NAME.len()) {
            _ if line == b"\r\n" => return Some(head + body),
            Some((name, value)) if name.eq_ignore_ascii_case(NAME) => {
                body = str::from_utf8(value).ok()?.trim().parse().ok()?
            }
            _ => {}
        }
    }
    None
}
