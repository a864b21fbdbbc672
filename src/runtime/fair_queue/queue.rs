//! Chooses who gets the next permit: the group that holds the fewest, and within it each member in rotation.
//!
//! A group that is alone may take all the regular permits. It may then keep them while it waits for a lock, so the spare
//! permits are only for groups that hold few or none.

use std::{collections::VecDeque, mem::take};

use crate::service::fairness::{FairnessKey, Group, Member};

/// A group's second spare permit needs more than this many to be free, its third more than twice as many.
const FREE_FOR_EACH_HELD: usize = 4;

#[derive(Clone, Copy)]
pub struct Capacity {
    pub permits: usize,
    pub spare: usize,
    pub max_waiting: usize,
}

pub trait Waiting {
    fn has_left(&self) -> bool;
}

pub struct Queue<W> {
    capacity: Capacity,
    holders: Vec<FairnessKey>,
    /// One for each group that waits, the one served longest ago first.
    groups: VecDeque<GroupQueue<W>>,
    /// The buffer of the last group that emptied, reused to spare an allocation.
    unused: VecDeque<Entry<W>>,
}

struct GroupQueue<W> {
    group: Group,
    /// The latest round that was served.
    round: u64,
    /// By round. A member has at most one entry in each round.
    entries: VecDeque<Entry<W>>,
}

struct Entry<W> {
    member: Member,
    round: u64,
    waiter: W,
}

/// Which members of a group may get a permit now.
enum Admission {
    Any,
    /// A member who holds all of the group's permits must not shut the others out.
    AllBut(Member),
    Nobody,
}

impl Admission {
    fn allows(&self, member: Member) -> bool {
        match self {
            Self::Any => true,
            Self::AllBut(holder) => member != *holder,
            Self::Nobody => false,
        }
    }
}

impl<W: Waiting> Queue<W> {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, holders: Vec::new(), groups: VecDeque::new(), unused: VecDeque::new() }
    }

    /// Gives the waiter back if it gets a permit at once. When the queue is full, the group with the most entries
    /// loses its last.
    pub fn join(&mut self, fairness_key: FairnessKey, waiter: W) -> Option<W> {
        if self.admission(fairness_key.group).allows(fairness_key.member) {
            self.holders.push(fairness_key);
            return Some(waiter);
        }
        self.enqueue(fairness_key, waiter);
        if self.waiting() > self.capacity.max_waiting {
            self.shed(fairness_key.group);
        }
        None
    }

    /// Takes a permit back, and gives the waiter who gets it.
    pub fn release(&mut self, from: FairnessKey) -> Option<(FairnessKey, W)> {
        if let Some(held) = self.holders.iter().position(|holder| *holder == from) {
            self.holders.swap_remove(held);
        }
        let (fairness_key, waiter) = std::iter::from_fn(|| self.dequeue()).find(|(_, waiter)| !waiter.has_left())?;
        self.holders.push(fairness_key);
        Some((fairness_key, waiter))
    }

    pub fn waiting(&self) -> usize {
        self.groups.iter().map(|queue| queue.entries.len()).sum()
    }

    pub fn clear(&mut self) {
        self.groups.clear();
    }

    fn holders_of(&self, group: Group) -> impl Iterator<Item = Member> {
        self.holders.iter().filter(move |holder| holder.group == group).map(|holder| holder.member)
    }

    fn admission(&self, group: Group) -> Admission {
        let free = self.capacity.permits + self.capacity.spare - self.holders.len();
        if free > self.capacity.spare || self.holders_of(group).count() * FREE_FOR_EACH_HELD < free {
            return Admission::Any;
        }
        let mut holders = self.holders_of(group);
        match holders.next() {
            // The last spare permit is kept for another group.
            Some(first) if free > 1 && holders.all(|holder| holder == first) => Admission::AllBut(first),
            _ => Admission::Nobody,
        }
    }

    fn enqueue(&mut self, FairnessKey { group, member, .. }: FairnessKey, waiter: W) {
        let Some(queue) = self.groups.iter_mut().find(|queue| queue.group == group) else {
            let mut entries = take(&mut self.unused);
            entries.push_back(Entry { member, round: 1, waiter });
            return self.groups.push_back(GroupQueue { group, round: 0, entries });
        };
        let own_last = queue.entries.iter().rev().find(|entry| entry.member == member);
        let round = own_last.map_or(queue.round, |entry| entry.round) + 1;
        let at = queue.entries.partition_point(|entry| entry.round <= round);
        queue.entries.insert(at, Entry { member, round, waiter });
    }

    fn shed(&mut self, newcomer: Group) {
        self.groups.iter_mut().for_each(|queue| queue.entries.retain(|entry| !entry.waiter.has_left()));
        if self.waiting() > self.capacity.max_waiting {
            let longest = self.groups.iter_mut().max_by_key(|queue| (queue.entries.len(), queue.group == newcomer));
            drop(longest.and_then(|queue| queue.entries.pop_back()));
        }
        self.groups.retain(|queue| !queue.entries.is_empty());
    }

    fn dequeue(&mut self) -> Option<(FairnessKey, W)> {
        let candidates = self.groups.iter().enumerate().filter_map(|(index, queue)| {
            let at = match self.admission(queue.group) {
                Admission::Nobody => None,
                admission => queue.entries.iter().position(|entry| admission.allows(entry.member)),
            }?;
            Some((self.holders_of(queue.group).count(), index, at))
        });
        let (_, index, at) = candidates.min()?;
        let mut queue = self.groups.remove(index)?;
        let group = queue.group;
        let Entry { member, round, waiter } = queue.entries.remove(at)?;
        if at == 0 {
            queue.round = round;
        }
        if queue.entries.is_empty() {
            self.unused = queue.entries;
        } else {
            self.groups.push_back(queue);
        }
        Some((FairnessKey { group, member, epoch: None }, waiter))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::types::ids::{GuildId, UserId};

    impl Waiting for () {
        fn has_left(&self) -> bool {
            false
        }
    }

    /// 12 is member 2 of guild 1.
    fn fairness_key(number: i64) -> FairnessKey {
        FairnessKey { group: Group::Guild(GuildId(number / 10)), member: Member::User(UserId(number)), epoch: None }
    }

    fn queue(permits: usize, spare: usize, max_waiting: usize) -> Queue<()> {
        Queue::new(Capacity { permits, spare, max_waiting })
    }

    /// Those who get a permit at once.
    fn join(queue: &mut Queue<()>, numbers: &[i64]) -> Vec<i64> {
        numbers.iter().copied().filter(|&number| queue.join(fairness_key(number), ()).is_some()).collect()
    }

    #[track_caller]
    fn assert_served(queue: &mut Queue<()>, first: i64, then: &[i64]) {
        let served = std::iter::successors(Some(fairness_key(first)), |&last| Some(queue.release(last)?.0)).skip(1);
        assert_eq!(served.collect::<Vec<_>>(), then.iter().copied().map(fairness_key).collect::<Vec<_>>());
    }

    #[test]
    fn guilds_take_turns_and_so_do_the_members_of_each() {
        let queue = &mut queue(1, 0, 99);
        join(queue, &[11, 11, 11, 11, 12, 21, 21, 31]);
        assert_served(queue, 11, &[11, 21, 31, 12, 21, 11, 11]);
    }

    #[test]
    fn a_member_with_many_requests_is_not_starved_by_many_with_one() {
        let queue = &mut queue(1, 0, 99);
        join(queue, &[12, 11, 11, 11, 13, 14]);
        let mut last = fairness_key(12);
        let mut served = 0;
        for _ in 0..12 {
            let next = queue.release(last).unwrap().0;
            if last != fairness_key(11) {
                assert!(queue.join(last, ()).is_none());
            }
            served += usize::from(next == fairness_key(11));
            last = next;
        }
        assert_eq!(served, 3);
    }

    #[test]
    fn a_lone_guild_has_all_regular_permits_and_the_spare_ones_are_for_others() {
        for (permits, spare, requests, admitted) in [
            (3, 3, &[11, 12, 13, 14, 11][..], &[11, 12, 13][..]),
            (2, 2, &[11, 12, 11, 21, 21, 31, 41], &[11, 12, 21, 31]),
            (2, 8, &[11, 12, 21, 21, 21, 31, 31, 41, 41], &[11, 12, 21, 21, 31, 31, 41]),
            (2, 2, &[11, 11, 11, 12, 13, 21], &[11, 11, 12, 21]),
            (1, 1, &[11, 12, 21], &[11, 21]),
        ] {
            assert_eq!(join(&mut queue(permits, spare, 99), requests), admitted, "{requests:?}");
        }
    }

    #[test]
    fn a_guild_goes_on_while_another_holds_all_regular_permits() {
        let queue = &mut queue(2, 2, 99);
        join(queue, &[11, 11, 11, 11, 21, 21, 22, 21]);
        assert_served(queue, 21, &[21, 22, 21]);
        assert_eq!(queue.waiting(), 2);
    }

    #[test]
    fn a_full_queue_sheds_from_whoever_fills_it() {
        let queue = &mut queue(1, 0, 4);
        join(queue, &[11, 11, 11, 11, 11, 11, 21, 12]);
        assert_served(queue, 11, &[11, 21, 12, 11]);
    }
}
