//! What the philosophers of a trial share: the requests, the resource, and the room that observes them.
//!
//! One free client of each stream awaits its next request. When that arrives, it picks another at
//! random to await the one after. Taking turns would keep an order for thousands of requests, and
//! the figures would depend on that order.

use rand::RngExt;

use super::outages::Outages;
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
    pub outages: Option<Box<Outages>>,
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
    /// A request that a client gave back, since it was down. It is the next.
    declined: Option<Request>,
    picks: Stream,
    most_busy: usize,
}

impl Pool {
    fn pick(&mut self) -> ProcessId {
        self.idle.swap_remove(self.picks.random_range(0..self.idle.len()))
    }
}

impl Source {
    pub fn new(requests: Requests, clients: usize, picks: impl Fn() -> Stream) -> Self {
        let pool = || {
            Box::new(Pool {
                clients,
                idle: Vec::new(),
                is_awaited: false,
                declined: None,
                picks: picks(),
                most_busy: 0,
            })
        };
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
        let outages = (!workload.outages.is_empty()).then(|| Box::new(Outages::new(&workload.outages)));
        Self { room, resource: ResourceState::default(), streams, active, timers: 0, outages }
    }

    /// A client is free. It gets the next request, unless another awaits that already.
    #[inline(always)]
    pub fn offer(&mut self, workload: &Workload, stream: usize, process: ProcessId) -> Option<Request> {
        let Some(pool) = &mut self.streams[stream].pool else { return self.draw(workload, stream, process) };
        if std::mem::replace(&mut pool.is_awaited, true) {
            pool.idle.push(process);
            self.active -= 1;
            return None;
        }
        self.take_request(workload, stream, process)
    }

    pub fn take_request(
        &mut self,
        workload: &Workload,
        stream: usize,
        process: ProcessId,
    ) -> Option<Request> {
        let declined = self.streams[stream].pool.as_mut().and_then(|pool| pool.declined.take());
        declined.or_else(|| self.draw(workload, stream, process))
    }

    pub fn has_pool(&self, stream: usize) -> bool {
        self.streams[stream].pool.is_some()
    }

    /// The client that awaits the next request is down. Gives the one to take its place, if any is free.
    pub fn decline(&mut self, stream: usize, request: Option<Request>) -> Option<ProcessId> {
        let pool = self.streams[stream].pool.as_mut()?;
        (pool.declined, pool.is_awaited) = (pool.declined.or(request), !pool.idle.is_empty());
        self.active += usize::from(pool.is_awaited);
        pool.is_awaited.then(|| pool.pick())
    }

    /// The room hears of each arrival one ahead, and so knows of a backlog.
    #[inline(always)]
    fn draw(&mut self, workload: &Workload, stream: usize, process: ProcessId) -> Option<Request> {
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
        let pool = pool.as_mut()?;
        pool.most_busy = (pool.clients - pool.idle.len()).max(pool.most_busy);
        let next = requests.upcoming().filter(|_| !pool.idle.is_empty());
        pool.is_awaited = next.is_some();
        self.active += usize::from(pool.is_awaited);
        next.map(|time| (pool.pick(), time))
    }

    /// Whether messages that flow with no entry are an outage's doing. After a crash they may be
    /// retries that would never end, so timers stop; what still flows then is a livelock.
    pub fn excuse_stall(&mut self, now: Nanos) -> bool {
        let has_timers = self.awaits_timer();
        let Some(outages) = &mut self.outages else { return false };
        if outages.excuse_stall(now) {
            return true;
        }
        outages.are_timers_stopped |= has_timers && outages.has_crash();
        has_timers && outages.has_crash()
    }

    pub fn do_timers_run(&self) -> bool {
        self.active > 0 && !self.outages.as_ref().is_some_and(|it| it.are_timers_stopped)
    }

    /// Whether a timer may yet make something happen.
    pub fn awaits_timer(&self) -> bool {
        self.timers > 0 && self.do_timers_run()
    }
}
