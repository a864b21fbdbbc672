//! A webhook's receiver, on loopback. No test gives a server any other URL.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;

use super::mock::Received;
use super::*;

pub enum Answer {
    /// A status, header lines that each end in CRLF, and a body.
    Full(u16, String, String),
    Status(u16),
    /// Until the server gives up or dies.
    Hang,
    HangUp,
}

pub struct Receiver {
    /// Its path stands for the secret part of a real one.
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

pub const SECRET_PATH: &str = "/hooks/s3cr3t-t0ken";

impl Receiver {
    pub fn accepting() -> Self {
        Self::start(|_, _| Answer::Status(204))
    }

    /// `answer` is also told how many requests came before.
    pub fn start(answer: impl FnMut(&Received, usize) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}{SECRET_PATH}", listener.local_addr().unwrap());
        let (received, answer) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(Mutex::new(answer)));
        let receiver = Self { url, received: received.clone() };
        thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let (received, answer) = (received.clone(), answer.clone());
                thread::spawn(move || {
                    converse(socket, |request| {
                        let mut received = received.lock();
                        received.push(request.clone());
                        answer.lock()(&request, received.len() - 1)
                    })
                });
            }
        });
        receiver
    }

    pub fn received(&self) -> Vec<Received> {
        self.received.lock().clone()
    }

    pub fn bodies(&self) -> Vec<Value> {
        self.received().iter().map(Received::json).collect()
    }

    /// Waits for at least this many requests.
    #[track_caller]
    pub fn after(&self, count: usize) -> Vec<Received> {
        wait_for("the receiver has its requests", || Some(self.received()).filter(|all| all.len() >= count))
    }

    /// Waits for a body that has this text, and returns all so far.
    #[track_caller]
    pub fn until(&self, text: &str) -> Vec<Value> {
        wait_for(text, || Some(self.bodies()).filter(|all| all.iter().any(|body| body.to_string().contains(text))))
    }
}

fn converse(mut socket: TcpStream, answer: impl Fn(Received) -> Answer) -> Option<()> {
    loop {
        let (status, headers, body) = match answer(Received::read(&socket)?) {
            Answer::Full(status, headers, body) => (status, headers, body),
            Answer::Status(status) => (status, String::new(), String::new()),
            Answer::Hang => return socket.read_to_end(&mut Vec::new()).ok().map(drop),
            Answer::HangUp => return None,
        };
        let response = format!("HTTP/1.1 {status} \r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len());
        socket.write_all(response.as_bytes()).ok()?;
    }
}
