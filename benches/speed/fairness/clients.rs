//! Clients that misbehave, and one that is timed meanwhile. Unlike `load`, they go on whatever they are answered.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::load::whole_length;
use crate::report::{median, milliseconds};

/// No answer is awaited, and no load goes on, for longer.
pub const LONGEST: Duration = Duration::from_secs(40);
const SAMPLE: Duration = Duration::from_secs(3);

/// `headers` are whole lines.
pub fn request(method_and_path: &str, headers: &str, content_type: &str, body: &str) -> Vec<u8> {
    let content = format!("Content-Type: {content_type}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    format!("{method_and_path} HTTP/1.1\r\nHost: localhost\r\n{headers}{content}").into_bytes()
}

pub fn send(address: SocketAddr, request: &[u8]) -> Result<TcpStream> {
    let mut socket = TcpStream::connect(address)?;
    socket.set_read_timeout(Some(LONGEST))?;
    socket.write_all(request)?;
    Ok(socket)
}

pub fn status(socket: &mut TcpStream) -> Result<u16> {
    let (mut reply, mut buffer) = (Vec::new(), [0; 16 * 1024]);
    while whole_length(&reply).is_none_or(|length| reply.len() < length) {
        let length = socket.read(&mut buffer)?;
        ensure!(length > 0, "the connection closed");
        reply.extend(buffer.iter().take(length));
    }
    Ok(str::from_utf8(reply.get("HTTP/1.1 ".len()..12).unwrap_or_default())?.parse()?)
}

/// Runs `measure` while each of so many connections repeats its request. Also returns how many were answered 429.
pub fn under_load<T>(
    address: SocketAddr,
    connections: usize,
    request: impl Fn(usize) -> Vec<u8> + Sync,
    measure: impl FnOnce() -> Result<T>,
) -> Result<(T, usize)> {
    let (is_over, sent, refused) = (AtomicBool::new(false), AtomicUsize::new(0), AtomicUsize::new(0));
    let (start, sockets) = (Instant::now(), (0..connections).map(|_| send(address, b"")).collect::<Result<Vec<_>>>()?);
    let repeat = |mut socket: TcpStream| -> Result<()> {
        while !is_over.load(Relaxed) && start.elapsed() < LONGEST {
            socket.write_all(&request(sent.fetch_add(1, Relaxed)))?;
            refused.fetch_add((status(&mut socket)? == 429).into(), Relaxed);
        }
        Ok(())
    };
    let measured = thread::scope(|scope| {
        for socket in &sockets {
            let socket = socket.try_clone()?;
            scope.spawn(|| repeat(socket));
        }
        sleep(Duration::from_millis(500));
        let measured = measure();
        is_over.store(true, Relaxed);
        sockets.iter().for_each(|socket| drop(socket.shutdown(std::net::Shutdown::Both)));
        measured
    });
    Ok((measured?, refused.into_inner()))
}

pub struct Timing {
    pub median: f64,
    pub errors: usize,
}

/// Sends each request in turn, for a few seconds.
pub fn time<const N: usize>(address: SocketAddr, requests: [&[u8]; N]) -> [Timing; N] {
    time_for(SAMPLE, address, requests)
}

pub fn time_for<const N: usize>(sample: Duration, address: SocketAddr, requests: [&[u8]; N]) -> [Timing; N] {
    let start = Instant::now();
    let time_one = |request| {
        let (mut times, mut errors) = (Vec::new(), 0);
        while times.is_empty() || start.elapsed() < sample {
            let sent = Instant::now();
            let answer = send(address, request).and_then(|mut socket| {
                socket.set_read_timeout(Some(Duration::from_secs(10)))?;
                status(&mut socket)
            });
            times.push(milliseconds(sent.elapsed()));
            errors += usize::from(!answer.is_ok_and(|status| status < 300));
            sleep(Duration::from_millis(50));
        }
        Timing { median: median(times), errors }
    };
    thread::scope(|scope| {
        let timers = requests.map(|request| scope.spawn(move || time_one(request)));
        timers.map(|timer| timer.join().unwrap_or(Timing { median: f64::NAN, errors: 1 }))
    })
}
