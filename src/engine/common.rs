//! What the philosophers of a trial share: the requests, the resource, and the room that observes them.
//!
//! One free client of each stream awaits its next request. When that arrives, it picks another at
//! random to await the one after. Taking turns would keep an order for thousands of requests, and
//! the figures would depend on that order.

use rand::RngExt;

use super::resource::ResourceState;
use crate::base::{Nanos, Stream};
use crate::measure::Room;
use crate::model::{Request, Requests, Workload};
use crate::protocol::ProcessId;

pub struct Common {
    pub room: Room,
    pub resource: ResourceState,
    pub streams: Vec<Source>,
    /// The clients that await a request, wait or are inside. Timers stop when there are none.
    pub active: usize,
    /// The protocol's timers that are running, in all processes.
    pub timers: usize,
}

pub struct Source {
    requests: Requests,
    /// None for a single client.
    pool: Option<Box<Pool>>,
}

struct Pool {
    clients: usize,
    /// Those that are free, but for the one that awaits the next request.
    idle: Vec<ProcessId>,
    is_awaited: bool,
    picks: Stream,
    most_busy: usize,
}

impl Source {
    pub fn new(requests: Requests, clients: usize, picks: impl Fn() -> Stream) -> Self {
        let pool =
            || Box::new(Pool { clients, idle: Vec::new(), is_awaited: false, picks: picks(), most_busy: 0 });
        Self { requests, pool: (clients > 1).then(pool) }
    }

    /// The most of its clients that waited or were inside at once.
    pub fn most_busy(&self) -> usize {
        self.pool.as_ref().map_or(self.requests.has_any().into(), |pool| pool.most_busy)
    }
}

impl Common {
    pub fn new(mut room: Room, workload: &Workload, streams: Vec<Source>, active: usize) -> Self {
        let arrivals =
            streams.iter().filter_map(|it| it.requests.upcoming()).filter(|_| workload.is_open_loop());
        arrivals.for_each(|time| room.expect(time));
        Self { room, resource: ResourceState::default(), streams, active, timers: 0 }
    }

    /// A client is free. It gets the next request, unless another awaits that already.
    #[inline(always)]
    pub fn offer(&mut self, workload: &Workload, stream: usize, process: ProcessId) -> Option<Request> {
        if let Some(pool) = &mut self.streams[stream].pool
            && std::mem::replace(&mut pool.is_awaited, true)
        {
            pool.idle.push(process);
            self.active -= 1;
            return None;
        }
        self.take_request(workload, stream, process)
    }

    /// The room hears of each arrival one ahead, and so knows of a backlog.
    #[inline(always)]
    pub fn take_request(
        &mut self,
        workload: &Workload,
        stream: usize,
        process: ProcessId,
    ) -> Option<Request> {
        let requests = &mut self.streams[stream].requests;
        let request = requests.take(workload, process);
        if let Some(time) = requests.upcoming().filter(|_| workload.is_open_loop()) {
            self.room.expect(time);
        }
        self.active -= usize::from(request.is_none());
        request
    }

    /// A request has arrived. Gives the client that is to await the next, and when that comes.
    #[inline(always)]
    pub fn hand_on(&mut self, stream: usize) -> Option<(ProcessId, Nanos)> {
        let Source { requests, pool } = &mut self.streams[stream];
        let Pool { clients, idle, is_awaited, picks, most_busy } = &mut **pool.as_mut()?;
        *most_busy = (*clients - idle.len()).max(*most_busy);
        let next = requests.upcoming().filter(|_| !idle.is_empty());
        *is_awaited = next.is_some();
        self.active += usize::from(*is_awaited);
        next.map(|time| (idle.swap_remove(picks.random_range(0..idle.len())), time))
    }

    /// Whether a timer may yet make something happen.
    pub fn awaits_timer(&self) -> bool {
        self.timers > 0 && self.active > 0
    }
}
