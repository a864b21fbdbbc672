//! Reads server-sent events from a bare socket, so that a test decides when to read, and dropping it hangs up.

use std::io;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Instant;

use serde_json::Value;

use super::TIMEOUT;

pub struct EventStream {
    socket: BufReader<TcpStream>,
    unread: Vec<u8>,
}

impl EventStream {
    #[track_caller]
    pub(super) fn open(address: SocketAddr, query: &str, headers: &[(String, String)]) -> Self {
        let mut request = format!("GET /api/v1/events/stream{query} HTTP/1.1\r\nHost: {address}\r\n");
        request.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
        let mut socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.write_all(format!("{request}\r\n").as_bytes()).unwrap();

        let (mut socket, mut head) = (BufReader::new(socket), String::new());
        while socket.read_line(&mut head).unwrap() > "\r\n".len() {}
        assert!(head.starts_with("HTTP/1.1 200") && head.contains("text/event-stream"), "no stream:\n{head}");
        Self { socket, unread: Vec::new() }
    }

    /// The next block as it was sent, keep-alives included; `None` once the server has ended the stream.
    #[track_caller]
    pub fn next_block(&mut self) -> Option<String> {
        loop {
            if let Some(end) = self.unread.windows(2).position(|pair| pair == b"\n\n") {
                return Some(String::from_utf8(self.unread.drain(..end + 2).collect()).unwrap());
            }
            match self.read_chunk() {
                Ok(0) => return None,
                Ok(_) => {}
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    panic!("the stream is open but silent")
                }
                Err(_) => return None,
            }
        }
    }

    fn read_chunk(&mut self) -> io::Result<usize> {
        let mut line = String::new();
        self.socket.read_line(&mut line)?;
        let size = usize::from_str_radix(line.trim(), 16).unwrap_or(0);
        let mut chunk = vec![0; size + "\r\n".len()];
        self.socket.read_exact(&mut chunk)?;
        self.unread.extend_from_slice(&chunk[..size]);
        Ok(size)
    }

    /// The next event; `None` once the server has ended the stream.
    #[track_caller]
    pub fn next_event(&mut self) -> Option<Value> {
        let start = Instant::now();
        loop {
            let block = self.next_block()?;
            let field = |name| block.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
            if let Some(data) = field("data:") {
                let event: Value = serde_json::from_str(data).unwrap();
                assert_eq!(field("id:"), event["cursor"].as_str(), "an event's id is its cursor");
                return Some(event);
            }
            assert!(start.elapsed() < TIMEOUT, "the stream is open but brings no event");
        }
    }

    /// The events up to the first of this type, which is the last one returned.
    #[track_caller]
    pub fn until(&mut self, event_type: &str) -> Vec<Value> {
        let mut events: Vec<Value> = Vec::new();
        while events.last().is_none_or(|event| event["type"] != event_type) {
            events.push(self.next_event().expect("the stream is still open"));
        }
        events
    }

    /// Reads on until the server ends the stream, and returns the events that came first.
    #[track_caller]
    pub fn expect_end(&mut self) -> Vec<Value> {
        std::iter::from_fn(|| self.next_event()).collect()
    }
}
