//! Who has the next turn: the group that holds the fewest, and within it each member in rotation.
//!
//! A group that is alone may take the whole width. As it may then sit on it, waiting for a lock, the spare turns beyond
//! the width are for those who hold next to nothing.

use std::{collections::VecDeque, mem::take};

use crate::service::fairness::{FairnessKey, Group, Member};

/// A group's second spare turn needs more than this many to be free, its third more than twice as many.
const FREE_FOR_EACH_HELD: usize = 4;

#[derive(Clone, Copy)]
pub struct Size {
    pub width: usize,
    pub spare: usize,
    pub max_waiting: usize,
}

pub trait Waiting {
    fn has_left(&self) -> bool;
}

pub struct Line<W> {
    size: Size,
    holders: Vec<FairnessKey>,
    /// One for each group that waits, the one served longest ago first.
    queues: VecDeque<Queue<W>>,
    /// Of the last queue that emptied, so that a line that keeps emptying allocates nothing.
    unused: VecDeque<Place<W>>,
}

struct Queue<W> {
    group: Group,
    /// The latest that was served.
    round: u64,
    /// By round. A member has one place in each.
    places: VecDeque<Place<W>>,
}

struct Place<W> {
    member: Member,
    round: u64,
    waiter: W,
}

/// Which members of a group may have a turn now.
enum Admission {
    Any,
    /// The one who has all of the group's turns must not shut the others out.
    AllBut(Member),
    Nobody,
}

impl Admission {
    fn lets_in(&self, member: Member) -> bool {
        match self {
            Self::Any => true,
            Self::AllBut(holder) => member != *holder,
            Self::Nobody => false,
        }
    }
}

impl<W: Waiting> Line<W> {
    pub fn new(size: Size) -> Self {
        Self { size, holders: Vec::new(), queues: VecDeque::new(), unused: VecDeque::new() }
    }

    /// Gives the waiter back if it has a turn at once. In a full line, whoever has the most places loses the last.
    pub fn join(&mut self, fairness_key: FairnessKey, waiter: W) -> Option<W> {
        if self.admission(fairness_key.group).lets_in(fairness_key.member) {
            self.holders.push(fairness_key);
            return Some(waiter);
        }
        self.queue_up(fairness_key, waiter);
        if self.waiting() > self.size.max_waiting {
            self.shed(fairness_key.group);
        }
        None
    }

    /// Ends a turn, and gives whoever has one now.
    pub fn pass_on(&mut self, from: FairnessKey) -> Option<(FairnessKey, W)> {
        if let Some(held) = self.holders.iter().position(|holder| *holder == from) {
            self.holders.swap_remove(held);
        }
        let (fairness_key, waiter) = std::iter::from_fn(|| self.call_next()).find(|(_, waiter)| !waiter.has_left())?;
        self.holders.push(fairness_key);
        Some((fairness_key, waiter))
    }

    pub fn waiting(&self) -> usize {
        self.queues.iter().map(|queue| queue.places.len()).sum()
    }

    pub fn send_away(&mut self) {
        self.queues.clear();
    }

    fn holders_of(&self, group: Group) -> impl Iterator<Item = Member> {
        self.holders.iter().filter(move |holder| holder.group == group).map(|holder| holder.member)
    }

    fn admission(&self, group: Group) -> Admission {
        let free = self.size.width + self.size.spare - self.holders.len();
        if free > self.size.spare || self.holders_of(group).count() * FREE_FOR_EACH_HELD < free {
            return Admission::Any;
        }
        let mut holders = self.holders_of(group);
        match holders.next() {
            // The last spare turn is kept for another group.
            Some(first) if free > 1 && holders.all(|holder| holder == first) => Admission::AllBut(first),
            _ => Admission::Nobody,
        }
    }

    fn queue_up(&mut self, FairnessKey { group, member, .. }: FairnessKey, waiter: W) {
        let Some(queue) = self.queues.iter_mut().find(|queue| queue.group == group) else {
            let mut places = take(&mut self.unused);
            places.push_back(Place { member, round: 1, waiter });
            return self.queues.push_back(Queue { group, round: 0, places });
        };
        let own_last = queue.places.iter().rev().find(|place| place.member == member);
        let round = own_last.map_or(queue.round, |place| place.round) + 1;
        let at = queue.places.partition_point(|place| place.round <= round);
        queue.places.insert(at, Place { member, round, waiter });
    }

    fn shed(&mut self, newcomers: Group) {
        self.queues.iter_mut().for_each(|queue| queue.places.retain(|place| !place.waiter.has_left()));
        if self.waiting() > self.size.max_waiting {
            let longest = self.queues.iter_mut().max_by_key(|queue| (queue.places.len(), queue.group == newcomers));
            drop(longest.and_then(|queue| queue.places.pop_back()));
        }
        self.queues.retain(|queue| !queue.places.is_empty());
    }

    fn call_next(&mut self) -> Option<(FairnessKey, W)> {
        let candidates = self.queues.iter().enumerate().filter_map(|(index, queue)| {
            let at = match self.admission(queue.group) {
                Admission::Nobody => None,
                admission => queue.places.iter().position(|place| admission.lets_in(place.member)),
            }?;
            Some((self.holders_of(queue.group).count(), index, at))
        });
        let (_, index, at) = candidates.min()?;
        let mut queue = self.queues.remove(index)?;
        let (group, Place { member, round, waiter }) = (queue.group, queue.places.remove(at)?);
        if at == 0 {
            queue.round = round;
        }
        if queue.places.is_empty() {
            self.unused = queue.places;
        } else {
            self.queues.push_back(queue);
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

    fn line(width: usize, spare: usize, max_waiting: usize) -> Line<()> {
        Line::new(Size { width, spare, max_waiting })
    }

    /// Those who have a turn at once.
    fn join(line: &mut Line<()>, numbers: &[i64]) -> Vec<i64> {
        numbers.iter().copied().filter(|&number| line.join(fairness_key(number), ()).is_some()).collect()
    }

    #[track_caller]
    fn assert_served(line: &mut Line<()>, first: i64, then: &[i64]) {
        let served = std::iter::successors(Some(fairness_key(first)), |&last| Some(line.pass_on(last)?.0)).skip(1);
        assert_eq!(served.collect::<Vec<_>>(), then.iter().copied().map(fairness_key).collect::<Vec<_>>());
    }

    #[test]
    fn guilds_take_turns_and_so_do_the_members_of_each() {
        let line = &mut line(1, 0, 99);
        join(line, &[11, 11, 11, 11, 12, 21, 21, 31]);
        assert_served(line, 11, &[11, 21, 31, 12, 21, 11, 11]);
    }

    #[test]
    fn a_member_with_many_requests_is_not_starved_by_many_with_one() {
        let line = &mut line(1, 0, 99);
        join(line, &[12, 11, 11, 11, 13, 14]);
        let (mut last, mut served) = (fairness_key(12), 0);
        for _ in 0..12 {
            let next = line.pass_on(last).unwrap().0;
            if last != fairness_key(11) {
                assert!(line.join(last, ()).is_none());
            }
            served += usize::from(next == fairness_key(11));
            last = next;
        }
        assert_eq!(served, 3);
    }

    #[test]
    fn a_lone_guild_has_the_whole_width_and_the_spare_turns_are_for_others() {
        for (width, spare, askers, admitted) in [
            (3, 3, &[11, 12, 13, 14, 11][..], &[11, 12, 13][..]),
            (2, 2, &[11, 12, 11, 21, 21, 31, 41], &[11, 12, 21, 31]),
            (2, 8, &[11, 12, 21, 21, 21, 31, 31, 41, 41], &[11, 12, 21, 21, 31, 31, 41]),
            (2, 2, &[11, 11, 11, 12, 13, 21], &[11, 11, 12, 21]),
            (1, 1, &[11, 12, 21], &[11, 21]),
        ] {
            assert_eq!(join(&mut line(width, spare, 99), askers), admitted, "{askers:?}");
        }
    }

    #[test]
    fn a_guild_goes_on_while_another_sits_on_the_whole_width() {
        let line = &mut line(2, 2, 99);
        join(line, &[11, 11, 11, 11, 21, 21, 22, 21]);
        assert_served(line, 21, &[21, 22, 21]);
        assert_eq!(line.waiting(), 2);
    }

    #[test]
    fn a_full_line_sheds_from_whoever_fills_it() {
        let line = &mut line(1, 0, 4);
        join(line, &[11, 11, 11, 11, 11, 11, 21, 12]);
        assert_served(line, 11, &[11, 21, 12, 11]);
    }
}
