//! Reads the round trips out of what a client sends to PostgreSQL.

use std::collections::HashMap;

#[derive(Default)]
pub struct RoundTripReader {
    unread: Vec<u8>,
    /// The text of each prepared statement, by name.
    prepared: HashMap<String, String>,
    /// What the next Sync will wait for.
    pending: Option<String>,
}

impl RoundTripReader {
    /// The SQL of each round trip that these bytes complete. Preparing a named statement is left out, as a connection
    /// does that once; an unnamed one is prepared each time, so that counts.
    pub fn read(&mut self, bytes: &[u8]) -> Vec<String> {
        self.unread.extend_from_slice(bytes);
        let mut round_trips = Vec::new();
        while let Some((kind, body)) = self.next_message() {
            let mut strings = body.split(|byte| *byte == 0).map(|string| String::from_utf8_lossy(string).into_owned());
            let (first, second) = (strings.next().unwrap_or_default(), strings.next().unwrap_or_default());
            match kind {
                b'Q' => round_trips.push(first),
                b'P' => {
                    if first.is_empty() {
                        self.pending = Some(format!("(preparing) {second}"));
                    }
                    self.prepared.insert(first, second);
                }
                b'B' => self.pending = Some(self.prepared[&second].clone()),
                b'S' => round_trips.extend(self.pending.take()),
                _ => {}
            }
        }
        round_trips
    }

    /// A message is its kind, its length and its body. Those that open a connection have no kind, and start with 0.
    fn next_message(&mut self) -> Option<(u8, Vec<u8>)> {
        let kind = *self.unread.first()?;
        let start = usize::from(kind != 0);
        let length = u32::from_be_bytes(*self.unread[start..].first_chunk()?);
        let end = start + usize::try_from(length).unwrap();
        let body = self.unread.get(start + 4..end)?.to_vec();
        self.unread.drain(..end);
        Some((kind, body))
    }
}
