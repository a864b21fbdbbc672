//! Two servers on one database, and a barrier that makes their requests collide every time.

use std::ops::Deref;
use std::thread;

use super::*;

/// Makes each write, and each commit of one, pass an advisory lock. Numbering events is exempt, since that is no
/// request's work.
const INSTALL_TRIGGERS: &str = "
    DO $install$
    DECLARE
        name text;
        writes text;
    BEGIN
        CREATE FUNCTION pass_barrier() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            PERFORM pg_advisory_xact_lock_shared(4242, TG_ARGV[0]::int);
            RETURN coalesce(NEW, OLD);
        END $$;
        FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('events', 'notifications') LOOP
            writes := CASE name WHEN 'event_outbox' THEN 'INSERT' ELSE 'INSERT OR UPDATE OR DELETE' END;
            EXECUTE format(
                'CREATE TRIGGER write_barrier BEFORE %1$s ON %2$I FOR EACH ROW EXECUTE FUNCTION pass_barrier(0);
                 CREATE CONSTRAINT TRIGGER commit_barrier AFTER %1$s ON %2$I INITIALLY DEFERRED
                     FOR EACH ROW EXECUTE FUNCTION pass_barrier(1)', writes, name);
            COMMIT;
        END LOOP;
    END $install$";

/// Where a request is paused.
#[derive(Clone, Copy)]
enum PausePoint {
    /// It has read and decided, so the gap between a check and its write is as wide as it can be.
    FirstWrite,
    /// It has done everything, and nobody else can see that yet.
    Commit,
}

/// The order of two racing requests, and where the first is paused.
#[derive(Clone, Copy)]
pub struct Interleaving {
    first_leads: bool,
    pause: PausePoint,
}

pub const INTERLEAVINGS: [Interleaving; 4] = [
    Interleaving { first_leads: true, pause: PausePoint::FirstWrite },
    Interleaving { first_leads: false, pause: PausePoint::FirstWrite },
    Interleaving { first_leads: true, pause: PausePoint::Commit },
    Interleaving { first_leads: false, pause: PausePoint::Commit },
];

/// Until it is dropped, every change to the database waits.
pub struct WriteBarrier(SqlConnection);

impl WriteBarrier {
    pub fn install(database: &Database) {
        database.connect().execute(INSTALL_TRIGGERS);
    }

    pub fn close(database: &Database) -> Self {
        Self::close_at(PausePoint::FirstWrite, database)
    }

    fn close_at(pause: PausePoint, database: &Database) -> Self {
        let mut connection = database.connect();
        connection.execute(&format!("SELECT pg_advisory_lock(4242, {})", pause as u8));
        Self(connection)
    }

    /// How many transactions wait, at the barrier or behind one that does.
    pub fn waiting(&mut self) -> usize {
        let waiters =
            "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        self.0.texts(waiters).len()
    }
}

pub type SendTo<'a> = &'a (dyn Fn(&Server) -> Reply + Sync);

pub struct TwoServers {
    guild: TestGuild,
    pub second: Server,
}

impl TwoServers {
    pub fn new() -> Self {
        let guild = TestGuild::new();
        WriteBarrier::install(&guild.database);
        Self { second: guild.second_server(), guild }
    }

    pub fn servers(&self) -> [&Server; 2] {
        [&self.guild.server, &self.second]
    }

    /// Sends a request for each input in turn, to alternate servers. Each runs until it has to wait, and only then is
    /// any of them let through.
    pub fn race_each<I: Send>(
        &self,
        inputs: impl IntoIterator<Item = I>,
        send: impl Fn(I, &Server) -> Reply + Sync,
    ) -> Vec<Reply> {
        self.race_to(PausePoint::FirstWrite, inputs, send)
    }

    fn race_to<I: Send>(
        &self,
        pause: PausePoint,
        inputs: impl IntoIterator<Item = I>,
        send: impl Fn(I, &Server) -> Reply + Sync,
    ) -> Vec<Reply> {
        let send = &send;
        thread::scope(|scope| {
            let (mut barrier, mut running) = (WriteBarrier::close_at(pause, &self.database), Vec::new());
            for (input, server) in inputs.into_iter().zip(self.servers().into_iter().cycle()) {
                running.push(scope.spawn(move || send(input, server)));
                eventually("each request waits or is answered", || {
                    running.iter().filter(|request| request.is_finished()).count() + barrier.waiting() >= running.len()
                });
            }
            drop(barrier);
            running.into_iter().map(|request| request.join().unwrap()).collect()
        })
    }

    /// Races two different requests. The replies keep the arguments' order.
    pub fn race_pair(
        &self,
        Interleaving { first_leads, pause }: Interleaving,
        first: SendTo,
        second: SendTo,
    ) -> (Reply, Reply) {
        let order = if first_leads { [first, second] } else { [second, first] };
        let [leader, follower] = self.race_to(pause, order, |send, server| send(server)).try_into().unwrap();
        if first_leads { (leader, follower) } else { (follower, leader) }
    }
}

impl Deref for TwoServers {
    type Target = TestGuild;

    fn deref(&self) -> &TestGuild {
        &self.guild
    }
}

/// The body of the only success; all the others must be refused as given.
#[track_caller]
pub fn sole_winner(replies: &[Reply], status: u16, code: &str) -> Value {
    assert_winners(replies, 1, status, code);
    replies.iter().find(|reply| reply.is_ok()).unwrap().json.clone()
}

pub fn count_events(master: &Client, event_type: &str) -> usize {
    master.list("/events").iter().filter(|event| event["type"] == event_type).count()
}
