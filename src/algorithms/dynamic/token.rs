//! The token of `dynamic`: the queue, and the account of the session that is under way.

use std::collections::BTreeMap;

use crate::protocol::{Group, ProcessId};

/// Leases cost a Close, which pays only if several members may come back for the same group.
const FEWEST_FOR_LEASES: usize = 3;

/// While others wait, latecomers may join until the session has shrunk to this fraction of its
/// first size, or has turned over this many times.
const DWINDLED: usize = 4;
const TURNOVERS: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Token {
    /// The requests that wait, in order of arrival but for the one that was elected.
    queue: Vec<(ProcessId, Group)>,
    /// The first of the queue decides the next session.
    elected: bool,
    /// The last election passed over the oldest request, so the next may not.
    jumped: bool,
    session: Option<Session>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Session {
    group: Group,
    /// Those admitted whose Done has not been counted.
    members: Vec<ProcessId>,
    first_size: usize,
    /// Latecomers may join until this many more Dones have come.
    grace: usize,
    /// While there are leases: the member that has none, and whose Done ends them.
    pacer: Option<ProcessId>,
}

impl Token {
    pub fn numbers(&self) -> usize {
        1 + 2 * self.queue.len() + self.session.as_ref().map_or(0, |session| 4 + session.members.len())
    }

    pub fn enqueue(&mut self, requests: &mut Vec<(ProcessId, Group)>) {
        self.queue.append(requests);
    }

    /// The process whose group is next. The largest group and the oldest request take turns.
    pub fn elect(&mut self) -> Option<ProcessId> {
        if !self.elected {
            let mut sizes = BTreeMap::<Group, usize>::new();
            for (_, group) in &self.queue {
                *sizes.entry(*group).or_default() += 1;
            }
            let largest = sizes.values().max()?;
            let place = self.queue.iter().position(|(_, group)| self.jumped || sizes[group] == *largest)?;
            self.queue[..=place].rotate_right(1);
            (self.elected, self.jumped) = (true, place > 0);
        }
        Some(self.queue[0].0)
    }

    pub fn elected_is_alone(&self) -> bool {
        self.queue[1..].iter().all(|(_, group)| *group != self.queue[0].1)
    }

    pub fn is_in_session(&self) -> bool {
        self.session.is_some()
    }

    pub fn pacer(&self) -> Option<ProcessId> {
        self.session.as_ref()?.pacer
    }

    /// Opens a session for the elected group, and returns its members.
    pub fn open(&mut self) -> Vec<ProcessId> {
        let group = self.queue[0].1;
        let members = take(&mut self.queue, group);
        let size = members.len();
        // Members of a group that has a third of the requests often come straight back for it.
        let leased = size >= FEWEST_FOR_LEASES && (1..2 * size).contains(&self.queue.len());
        let pacer = members.last().copied().filter(|_| leased);
        let grace = TURNOVERS * size;
        self.session = Some(Session { group, members: members.clone(), first_size: size, grace, pacer });
        self.elected = false;
        members
    }

    /// Adds to the session those who may still join it, and returns them.
    pub fn admit_latecomers(&mut self) -> Vec<ProcessId> {
        let Some(session) = &mut self.session else { return Vec::new() };
        if session.grace == 0 && self.queue.iter().any(|(_, group)| *group != session.group) {
            return Vec::new();
        }
        let latecomers = take(&mut self.queue, session.group);
        session.members.extend(&latecomers);
        latecomers
    }

    /// Counts Dones, and returns the members whose leases that ends.
    pub fn count_done(&mut self, done: &[ProcessId]) -> Vec<ProcessId> {
        let Some(session) = &mut self.session else { return Vec::new() };
        session.members.retain(|member| !done.contains(member));
        let dwindled = session.members.len() * DWINDLED <= session.first_size;
        session.grace = if dwindled { 0 } else { session.grace.saturating_sub(done.len()) };
        let closing = session.pacer.take_if(|pacer| done.contains(pacer)).is_some();
        let lessees = if closing { session.members.clone() } else { Vec::new() };
        self.session.take_if(|session| session.members.is_empty());
        lessees
    }
}

fn take(queue: &mut Vec<(ProcessId, Group)>, group: Group) -> Vec<ProcessId> {
    queue.extract_if(.., |(_, wanted)| *wanted == group).map(|(process, _)| process).collect()
}
