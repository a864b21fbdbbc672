//! A loopback proxy in front of PostgreSQL, to take the database away in the ways that networks do, and to count
//! round trips.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Database;
use super::postgres_protocol::RoundTripReader;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Up,
    /// Connections are cut, and new ones closed at once.
    Down,
    /// Connections are accepted and stay open, but nothing passes. Those that hung never come back, as when a failover
    /// or a firewall has forgotten them.
    Hung,
}

struct Shared {
    link: Link,
    /// Counts the changes of `link`; a connection works only in the generation in which it was made.
    generation: u32,
    sockets: Vec<TcpStream>,
    closing: bool,
    delay: Duration,
    round_trips: Vec<String>,
}

pub struct Proxy {
    port: u16,
    pub url: String,
    shared: Arc<Mutex<Shared>>,
}

impl Proxy {
    pub fn to(database: &Database) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, target) = (listener.local_addr().unwrap().port(), database.port());
        let shared = Shared {
            link: Link::Up,
            generation: 0,
            sockets: Vec::new(),
            closing: false,
            delay: Duration::ZERO,
            round_trips: Vec::new(),
        };
        let shared = Arc::new(Mutex::new(shared));
        let url = database.url().replace(&format!(":{target}/"), &format!(":{port}/"));
        assert_ne!(url, database.url(), "the URL names its port");
        let proxy = Self { port, url, shared: shared.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !shared.lock().closing) {
                connect(client, target, &shared);
            }
        });
        proxy
    }

    /// The SQL of each round trip that begins, on any connection, while `work` runs.
    pub fn round_trips_during(&self, work: impl FnOnce()) -> Vec<String> {
        self.shared.lock().round_trips.clear();
        work();
        std::mem::take(&mut self.shared.lock().round_trips)
    }

    /// Holds bytes back this long, each way. Shortening it lets go of those that are held.
    pub fn delay(&self, delay: Duration) {
        self.shared.lock().delay = delay;
    }

    pub fn set(&self, link: Link) {
        let mut shared = self.shared.lock();
        shared.link = link;
        shared.generation += 1;
        if link == Link::Down {
            for socket in shared.sockets.drain(..) {
                socket.shutdown(Shutdown::Both).ok();
            }
        }
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.set(Link::Down);
        self.shared.lock().closing = true;
        // Wakes the listener, so that it sees that.
        TcpStream::connect(("127.0.0.1", self.port)).ok();
    }
}

fn connect(client: TcpStream, target: u16, shared: &Arc<Mutex<Shared>>) {
    let mut state = shared.lock();
    match state.link {
        Link::Down => {}
        Link::Hung => state.sockets.push(client),
        Link::Up => {
            let Ok(database) = TcpStream::connect(("127.0.0.1", target)) else { return };
            for (from, to, mut conversation) in
                [(&client, &database, Some(RoundTripReader::default())), (&database, &client, None)]
            {
                let (from, to, generation, shared) =
                    (from.try_clone().unwrap(), to.try_clone().unwrap(), state.generation, shared.clone());
                thread::spawn(move || {
                    let overhear = |bytes: &[u8]| {
                        let arrived = Instant::now();
                        while arrived.elapsed() < shared.lock().delay {
                            thread::sleep(Duration::from_millis(5));
                        }
                        if let Some(conversation) = &mut conversation {
                            shared.lock().round_trips.extend(conversation.read(bytes));
                        }
                    };
                    pump(from, to, || shared.lock().generation == generation, overhear);
                });
            }
            state.sockets.extend([client, database]);
        }
    }
}

fn pump(mut from: TcpStream, mut to: TcpStream, works: impl Fn() -> bool, mut overhear: impl FnMut(&[u8])) {
    to.set_nodelay(true).ok();
    let mut buffer = [0; 16 * 1024];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        overhear(&buffer[..length]);
        if works() && to.write_all(&buffer[..length]).is_err() {
            break;
        }
    }
    if works() {
        to.shutdown(Shutdown::Both).ok();
    }
}
