//! A session's admissions and Dones, and the account of them.

use std::time::Duration;

use smallvec::SmallVec;

use super::route::{Pointer, Request};
use crate::protocol::{Group, ProcessId};

/// While others wait, latecomers may join until the session has shrunk to this fraction of its
/// first size, or has turned over this many times.
const DWINDLED: usize = 4;
const TURNOVERS: usize = 2;

/// Members who get one Start and give one Done. The first does that for all, as their *deputy*.
pub type Team = SmallVec<[Request; 1]>;

pub fn in_teams(members: &[Request], team_size: usize) -> Vec<Team> {
    members.chunks(team_size).map(Team::from).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Admission {
    /// Where the Done goes.
    pub collector: ProcessId,
    /// Where the next request goes.
    pub pointer: Pointer,
    /// For so long, a member may enter again without asking.
    pub lease: Option<Duration>,
    /// Starts and Dones also go by way of other processes.
    pub with_copies: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Done {
    /// The request that was admitted. A deputy's stands for its team.
    pub request: Request,
    /// The requests for other groups that ended leases.
    pub next_requests: Vec<Request>,
    pub with_copies: bool,
}

impl Done {
    pub fn new(request: Request, admission: Admission, next_request: Option<Request>) -> Self {
        Self { request, next_requests: Vec::from_iter(next_request), with_copies: admission.with_copies }
    }
}

/// The token has one for all teams, and a deputy one for the members of its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Session {
    pub group: Group,
    /// The teams whose Done has not come: the request that stands for each, and its size.
    due: Vec<(Request, usize)>,
    /// In members: now, and at the opening.
    size: usize,
    first_size: usize,
    /// Latecomers may join until this many more members have left.
    grace: usize,
}

impl Session {
    pub fn new(teams: &[Team]) -> Self {
        let due = Vec::from_iter(teams.iter().map(|team| (team[0], team.len())));
        let size = teams.iter().map(Team::len).sum();
        Self { group: teams[0][0].group, due, size, first_size: size, grace: TURNOVERS * size }
    }

    pub fn numbers(&self) -> usize {
        4 + self.due.iter().map(|(_, members)| 2 + usize::from(*members > 1)).sum::<usize>()
    }

    pub fn takes_latecomers(&self) -> bool {
        self.grace > 0
    }

    pub fn add(&mut self, latecomers: &[Request]) {
        self.due.extend(latecomers.iter().map(|latecomer| (*latecomer, 1)));
        self.size += latecomers.len();
    }

    /// Says whether it was due.
    pub fn count_done(&mut self, request: Request) -> bool {
        let Some(place) = self.due.iter().position(|(due, _)| *due == request) else { return false };
        let (_, members) = self.due.remove(place);
        self.size -= members;
        let has_dwindled = self.size * DWINDLED <= self.first_size;
        self.grace = if has_dwindled { 0 } else { self.grace.saturating_sub(members) };
        true
    }

    pub fn is_over(&self) -> bool {
        self.due.is_empty()
    }
}
