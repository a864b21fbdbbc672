//! Event streams. One task on each server reads new events and hands them to every stream, so a stream holds no connection.

mod limits;

use std::{
    os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd},
    sync::{Arc, OnceLock, Weak},
    time::Duration,
};

use actix_web::web::Bytes;
use futures_util::Stream;
use nix::sys::socket::{Shutdown, setsockopt, shutdown, sockopt::SndBuf};
use tokio::{
    sync::{
        broadcast::{self, error::RecvError},
        mpsc, watch,
    },
    time::{Instant, interval, timeout},
};

use self::limits::{OpenStreams, StreamSlot};
use super::database::{Access, Database};
use crate::{
    domain::{
        event::{EventTypes, FeedEntry},
        types::ids::UserId,
    },
    service::{self, Db, Key, Order, Result, Window, auth::access::Caller},
};

const BATCH: u16 = 500;
const BATCHES_KEPT: usize = 16;
/// A stream that catches up holds this many events, and a client that does not read leaves it holding them.
const PAGE: u16 = 100;
const CHUNK_BYTES: usize = 16 * 1024;
/// Left to itself, the kernel keeps megabytes for each client that does not read.
const SOCKET_BUFFER_BYTES: usize = 64 * 1024;
const KEEP_ALIVE: Duration = Duration::from_secs(10);
/// A comment in place of the events of a player's other characters, which their stream does not show.
const OTHER_CHARACTER: &str = ": other-character\n\n";
const CREDENTIAL_CHECK: Duration = Duration::from_millis(500);

/// A client that takes nothing for this long, with its socket's buffers full, is dropped.
const STALL: Duration = Duration::from_secs(5);

/// The connection's socket. Actix has no other way to drop a client in the middle of a response.
#[derive(Clone)]
pub enum Socket {
    Http1(RawFd),
    /// A duplicate, since a request can outlive its connection, whose number may then be another client's.
    Http2(Weak<OwnedFd>),
}

impl Socket {
    /// For HTTP/1, the request or its response's body must be alive.
    fn while_open(&self, act: impl FnOnce(BorrowedFd)) {
        match self {
            #[expect(unsafe_code, reason = "actix lends only the number; the request's connection keeps it open")]
            Self::Http1(number) => act(unsafe { BorrowedFd::borrow_raw(*number) }),
            Self::Http2(socket) => {
                if let Some(socket) = socket.upgrade() {
                    act(socket.as_fd());
                }
            }
        }
    }
}

/// How the API writes an event and a position.
#[derive(Clone, Copy)]
pub struct EventFormat {
    pub json: fn(FeedEntry) -> Result<String>,
    pub cursor: fn(i64) -> String,
}

struct Frame {
    entry: FeedEntry,
    text: String,
    redacted_text: OnceLock<Option<String>>,
}

impl Frame {
    fn text_for(&self, caller: &Caller, format: EventFormat) -> Option<&str> {
        if service::event::sees_all(caller) {
            return Some(&self.text);
        }
        self.redacted_text.get_or_init(|| format.text_of(self.entry.clone().redacted().ok()?).ok()).as_deref()
    }
}

impl EventFormat {
    fn text_of(self, entry: FeedEntry) -> Result<String> {
        Ok(format!("id: {}\ndata: {}\n\n", (self.cursor)(entry.position), (self.json)(entry)?))
    }

    fn frames(self, entries: Vec<FeedEntry>) -> Result<Arc<[Frame]>> {
        let frame =
            |entry: FeedEntry| Ok(Frame { text: self.text_of(entry.clone())?, entry, redacted_text: OnceLock::new() });
        entries.into_iter().map(frame).collect()
    }
}

pub struct Feed {
    database: Arc<Database>,
    format: EventFormat,
    /// Turns true when the server begins to shut down.
    is_stopping: watch::Receiver<bool>,
    live: broadcast::Sender<Arc<[Frame]>>,
    slots: OpenStreams,
}

impl Feed {
    pub fn new(database: Arc<Database>, format: EventFormat, is_stopping: watch::Receiver<bool>) -> Self {
        Self {
            database,
            format,
            is_stopping,
            live: broadcast::Sender::new(BATCHES_KEPT),
            slots: OpenStreams::default(),
        }
    }

    pub fn streams(&self) -> usize {
        self.live.receiver_count()
    }

    /// Numbers new events, and hands those after `position` to the streams.
    pub(super) async fn publish_new(&self, position: &mut i64) -> Result<()> {
        let context = self.database.context.clone();
        let format = self.format;
        let read_head = move |db: &mut _| service::event::now(db).inspect(|head| context.note_position(*head));
        let head = self.database.run(Access::Background, read_head).await?;
        while *position < head && self.streams() > 0 {
            let after = *position;
            let read = move |db: &mut _| format.frames(service::event::of_all_guilds(db, after, BATCH.into())?);
            let batch = self.database.run(Access::Background, read).await?;
            *position = batch.last().map_or(head, |frame| frame.entry.position);
            // Having no listeners left is no fault.
            drop(self.live.send(batch));
        }
        *position = head.max(*position);
        Ok(())
    }
}

/// The body of a stream of what the caller may see, after a position or from now.
pub async fn open(
    feed: Arc<Feed>,
    caller: Caller,
    types: EventTypes,
    after: Option<i64>,
    socket: Option<Socket>,
) -> Result<impl Stream<Item = std::result::Result<Bytes, std::convert::Infallible>>> {
    let slot = feed.slots.take(&caller)?;
    if let Some(socket) = &socket {
        socket.while_open(|socket| _ = setsockopt(&socket, SndBuf, &SOCKET_BUFFER_BYTES));
    }
    // Subscribing first leaves no gap between what is read from the database and what is handed over live.
    let live = feed.live.subscribe();
    let begin = feed.database.run(caller.fairness_key(), move |db| {
        after.map_or(Ok(()), |after| service::event::retention::require_kept(db, &caller, after))?;
        // The hunter whom it acts as is read again, in case they changed before the stream's first event.
        Ok((service::event::now(db)?, service::notification::recipients(db, &caller)?, caller.reconfirm_acting(db)?))
    });
    let (head, characters, caller) = begin.await?;
    let (out, mut body) = mpsc::channel(1);
    let position = after.map_or(head, |after| after.min(head));
    let listener = Listener { feed, caller, characters, types, position, out, last_sent: Instant::now(), _slot: slot };
    actix_web::rt::spawn(listener.serve(live, position < head, socket));
    Ok(futures_util::stream::poll_fn(move |context| body.poll_recv(context).map(|chunk| chunk.map(Ok))))
}

struct Listener {
    feed: Arc<Feed>,
    caller: Caller,
    /// All the player's hunters, with the one who is played.
    characters: Vec<UserId>,
    types: EventTypes,
    position: i64,
    out: mpsc::Sender<Bytes>,
    last_sent: Instant,
    _slot: StreamSlot,
}

impl Listener {
    async fn serve(mut self, live: broadcast::Receiver<Arc<[Frame]>>, behind: bool, socket: Option<Socket>) {
        let mut is_stopping = self.feed.is_stopping.clone();
        tokio::select! {
            _ = self.follow(live, behind) => {}
            _ = is_stopping.wait_for(|is_stopping| *is_stopping) => {}
        }
        // A client that is not reading would never see the end. This task shares its thread with the connection, and
        // the body is still alive, so the socket is still this client's.
        let drained = timeout(Duration::from_secs(1), self.out.reserve()).await;
        if let (Err(_), Some(socket)) = (drained, socket) {
            socket.while_open(|socket| _ = shutdown(socket.as_raw_fd(), Shutdown::Both));
        }
    }

    /// Returns only when the stream is to end.
    async fn follow(&mut self, mut live: broadcast::Receiver<Arc<[Frame]>>, behind: bool) -> Option<()> {
        // So that a reader who sees no event can still resume without a gap.
        self.send(format!("id: {}\n\n", (self.feed.format.cursor)(self.position))).await?;
        if behind {
            self.catch_up().await?;
        }
        let mut checks = interval(CREDENTIAL_CHECK);
        loop {
            tokio::select! {
                batch = live.recv() => match batch {
                    Ok(batch) => self.deliver(&batch).await?,
                    Err(RecvError::Lagged(_)) => self.catch_up().await?,
                    Err(RecvError::Closed) => return None,
                },
                _ = checks.tick() => {
                    self.carry_over().await?;
                    let quiet = self.last_sent.elapsed() >= KEEP_ALIVE;
                    self.send(if quiet { ": keep-alive\n\n".into() } else { String::new() }).await?;
                }
            }
        }
    }

    /// Reads in the caller's queue.
    async fn query<T: Send + 'static>(
        &self,
        read: impl FnOnce(&mut Db, Caller) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let caller = self.caller.clone();
        self.feed.database.run(caller.fairness_key(), move |db| read(db, caller)).await.ok()
    }

    /// After a restart, a failover or a restore, the stream goes on only if the database still has its credential.
    async fn carry_over(&mut self) -> Option<()> {
        if !self.caller.is_of_this_epoch(&self.feed.database.context) {
            let caller = self.caller.clone();
            let context = self.feed.database.context.clone();
            let fairness_key = caller.fairness_key().in_epoch(None);
            self.caller =
                self.feed.database.run(fairness_key, move |db| caller.carried_over(db, &context)).await.ok()?;
        }
        Some(())
    }

    async fn catch_up(&mut self) -> Option<()> {
        loop {
            self.carry_over().await?;
            let window = Window { limit: PAGE, after: Some(Key::id(self.position)) };
            let types = self.types.clone();
            let read = move |db: &mut Db, caller: Caller| {
                let caller = caller.reconfirm_acting(db)?;
                Ok((service::event::list(db, &caller, &types, Order::Asc, window)?, caller))
            };
            let page;
            (page, self.caller) = self.query(read).await?;
            self.deliver(&self.feed.format.frames(page.items).ok()?).await?;
            if page.next.is_none() {
                return Some(());
            }
        }
    }

    async fn deliver(&mut self, batch: &[Frame]) -> Option<()> {
        self.carry_over().await?;
        let mut text = String::new();
        let mut concerns_other_character = false;
        for frame in batch {
            let entry = &frame.entry;
            if entry.guild == self.caller.guild && service::event::is_visible_to_any(&self.characters, entry) {
                concerns_other_character |= !service::event::is_visible(&self.caller, entry);
                // A player who gains or loses a character is updated.
                if entry.name == "hunter.updated" {
                    self.characters = self.query(|db, caller| service::notification::recipients(db, &caller)).await?;
                }
            }
            if entry.position > self.position && service::event::is_visible(&self.caller, entry) {
                if self.types.include(&entry.name) {
                    text.push_str(frame.text_for(&self.caller, self.feed.format)?);
                }
                self.position = entry.position;
                if service::event::may_change_rights(&self.caller, entry) {
                    self.caller = self.query(|db, caller| caller.reconfirm_acting(db)).await?;
                }
            }
        }
        if concerns_other_character {
            text.push_str(OTHER_CHARACTER);
        }
        // Also skip the events that it may not see, or a quiet stream's position would fall among pruned events.
        self.position = batch.last().map_or(self.position, |last| last.entry.position.max(self.position));
        self.send(text).await
    }

    /// With no text, only checks that the stream may go on.
    async fn send(&mut self, text: String) -> Option<()> {
        if self.out.is_closed() || !self.caller.is_still_signed_in(&self.feed.database.context) {
            return None;
        }
        for chunk in text.as_bytes().chunks(CHUNK_BYTES) {
            self.out.send_timeout(Bytes::copy_from_slice(chunk), STALL).await.ok()?;
            self.last_sent = Instant::now();
        }
        Some(())
    }
}
