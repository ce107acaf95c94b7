//! A stream of requests: in a closed loop one client's, and in an open one a site's. They depend
//! on the seed, the trial and the stream alone, so every algorithm and both engines get the same.

use rand::RngExt;
use rand_distr::Exp1;

use super::workload::{Arrivals, RunLength, Workload};
use crate::base::{Law, Nanos, Purpose, SECOND, Seed, Stream, exponential};
use crate::protocol::{Group, ProcessId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// In a closed loop, how long after the last exit it is made. In an open one, when it arrives.
    pub time: Nanos,
    pub group: Group,
    pub hold: Nanos,
}

pub struct Requests {
    length: RunLength,
    index: usize,
    /// The clients that share it, and those of the whole system.
    clients: [usize; 2],
    drawn: u64,
    /// The time of the next request, which is drawn ahead.
    upcoming: Option<Nanos>,
    last_group: Option<Group>,
    arrivals: Stream,
    choices: Stream,
    holds: Stream,
}

impl Requests {
    pub fn new(
        workload: &Workload,
        length: RunLength,
        index: usize,
        clients: [usize; 2],
        seed: Seed,
    ) -> Self {
        let purposes = [Purpose::Arrival, Purpose::Choice, Purpose::Hold];
        let [arrivals, choices, holds] = purposes.map(|purpose| seed.stream(index, purpose));
        let (upcoming, last_group) = (None, None);
        let mut requests =
            Self { length, index, clients, drawn: 0, upcoming, last_group, arrivals, choices, holds };
        requests.upcoming = (clients[0] > 0).then(|| requests.draw_time(workload)).flatten();
        requests
    }

    pub fn has_any(&self) -> bool {
        self.drawn > 0
    }

    pub fn upcoming(&self) -> Option<Nanos> {
        self.upcoming
    }

    /// The next request, as this process makes it.
    #[inline(always)]
    pub fn take(&mut self, workload: &Workload, process: ProcessId) -> Option<Request> {
        let (time, (mut group, mut hold)) = (self.upcoming?, (None, None));
        if let Arrivals::Trace(trace) = &workload.arrivals {
            let recorded = trace.by_stream[self.index][self.drawn as usize - 1];
            group = (!trace.group_names.is_empty()).then_some(recorded.group);
            hold = trace.mean_hold.and(Some(recorded.hold));
        }
        let choose = || workload.choice.draw(workload.groups, process, self.last_group, &mut self.choices);
        let (group, hold) =
            (group.unwrap_or_else(choose), hold.unwrap_or_else(|| workload.hold.draw(&mut self.holds)));
        (self.last_group, self.upcoming) = (Some(group), self.draw_time(workload));
        Some(Request { time, group, hold: hold.saturating_add_signed(workload.hold_shift) })
    }

    #[inline(always)]
    fn draw_time(&mut self, workload: &Workload) -> Option<Nanos> {
        let time = match (&workload.arrivals, self.length) {
            (Arrivals::Trace(trace), _) => trace.by_stream[self.index].get(self.drawn as usize)?.at,
            (_, RunLength::Requests(each)) if self.drawn == each * self.clients[0] as u64 => return None,
            (Arrivals::Think(law), _) => self.thought(law),
            (Arrivals::Rate(per_second), _) => self.arrival(*per_second),
        };
        self.drawn += 1;
        Some(time)
    }

    /// A window looks at the long run, in which processes are not in step. So each is somewhere in
    /// its first thought: from a common start, constant thoughts take thousands of turns to part.
    #[inline(always)]
    fn thought(&mut self, law: &Law) -> Nanos {
        match self.length {
            RunLength::Window(_) if self.drawn == 0 && self.clients[1] > 1 => {
                law.draw_remainder(&mut self.arrivals)
            }
            _ => law.draw(&mut self.arrivals),
        }
    }

    fn arrival(&mut self, per_second: f64) -> Nanos {
        let (last, [own, all]) = (self.upcoming.unwrap_or(0), self.clients.map(|count| count as f64));
        let RunLength::Requests(each) = self.length else {
            return last
                .saturating_add(exponential(all / own * SECOND as f64 / per_second, &mut self.arrivals));
        };
        // Poisson arrivals of a known number lie uniformly over their time. That time is the same
        // for all, or the rate would fall as one stream after another ran out of requests.
        let end = (all * each as f64 + 1.0) * SECOND as f64 / per_second;
        let share =
            -(-self.arrivals.sample::<f64, _>(Exp1) / (own * each as f64 - self.drawn as f64)).exp_m1();
        last.saturating_add((share * (end - last as f64)) as Nanos)
    }
}
