//! `balanced`: an order of admission with no parameter. docs/policies.md states the rule.
//!
//! Each wait costs its cube, which holds down both the mean and the tail. A latecomer joins if that
//! costs the waiting groups less than being left out would cost the latecomer. The next group is
//! the one with the most cost for the time that its round would take.

use std::collections::BTreeMap;
use std::time::Duration;

use super::queue::GroupQueue;
use crate::base::seconds;
use crate::protocol::{Group, Resource, Site};

/// Towards joining, since the absence leaves out the latecomers of the other groups' rounds. At 1 the
/// mean is 1% longer, and at 1.5 the tail is now and then a fifth longer.
const LEANING: f64 = 1.25;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Balanced {
    resource: Resource,
    /// For each group that waits, when its oldest request came.
    since: BTreeMap<Group, Duration>,
    /// The latest round's group, and how many it began with.
    round: Option<(Group, usize)>,
    /// What has been seen of each group's holds, and of all.
    holds: BTreeMap<Group, Holds>,
    all_holds: Holds,
    /// Holds are added up to here. While the resource loads, this lies ahead.
    counted_to: Duration,
}

/// The time that slots have been in use, and the exits: together, the mean hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Holds {
    time: Duration,
    exits: u64,
}

impl Balanced {
    pub fn new(site: Site) -> Self {
        let (since, round, holds, all_holds, counted_to) = Default::default();
        Self { resource: site.resource.clone(), since, round, holds, all_holds, counted_to }
    }

    pub fn observe(&mut self, inside: usize, is_exit: bool, now: Duration) {
        let Some((group, _)) = self.round else { return };
        let time = now.saturating_sub(self.counted_to) * inside.min(self.slots()) as u32;
        for holds in [self.holds.entry(group).or_default(), &mut self.all_holds] {
            *holds = Holds { time: holds.time + time, exits: holds.exits + u64::from(is_exit) };
        }
        self.counted_to = self.counted_to.max(now);
    }

    pub fn on_waiting(&mut self, group: Group, now: Duration) {
        self.since.insert(group, now);
    }

    pub fn lets_join(&self, queue: &GroupQueue, now: Duration) -> bool {
        let (inside, (own, at_first)) = (queue.admitted, self.round.expect("a round is under way"));
        let extension = self.time_to_serve(own, inside + 1) - self.time_to_serve(own, inside);
        // A backlog that grows during the round does not count, or it would keep the round open.
        let mut absence = self.round_time(own, inside.min(at_first.max(self.slots())));
        let mut cost_per_second = 0.0;
        for (group, count, age) in self.waiting(queue, now) {
            absence += self.round_time(group, count);
            // The sum of 3 w^2, if the others came evenly after the oldest.
            cost_per_second += (count + 2) as f64 * age.powi(2);
        }
        extension * cost_per_second < LEANING * absence.powi(3)
    }

    pub fn begin_round(&mut self, queue: &GroupQueue, now: Duration) -> Option<Group> {
        // Four times the sum of w^3, on the same terms. Of equals, the oldest goes first.
        let priority = |(group, count, age): (Group, usize, f64)| {
            (group, (count + 3) as f64 * age.powi(3) / self.round_time(group, count).max(f64::EPSILON))
        };
        let higher = |best: (Group, f64), next: (Group, f64)| if next.1 > best.1 { next } else { best };
        let (group, _) = self.waiting(queue, now).map(priority).reduce(higher)?;
        self.since.remove(&group);
        if self.round.replace((group, queue.count(group))).is_none_or(|(last, _)| last != group) {
            self.counted_to = now + Duration::from_nanos(self.resource.switch_to(group));
        }
        Some(group)
    }

    /// Each group with its number of requests and the age of the oldest, in seconds.
    fn waiting(&self, queue: &GroupQueue, now: Duration) -> impl Iterator<Item = (Group, usize, f64)> {
        let age = move |group| now.saturating_sub(self.since[&group]).as_secs_f64();
        queue.groups().map(move |group| (group, queue.count(group), age(group)))
    }

    fn slots(&self) -> usize {
        self.resource.slots.unwrap_or(usize::MAX)
    }

    /// The longest of k holds lasts about ln(1 + k) mean holds. Those without a slot take turns.
    fn time_to_serve(&self, group: Group, count: usize) -> f64 {
        let Holds { time, exits } =
            self.holds.get(&group).filter(|own| own.exits > 0).unwrap_or(&self.all_holds);
        let (hold, at_once) = (time.as_secs_f64() / (*exits).max(1) as f64, count.min(self.slots()));
        hold * ((at_once as f64).ln_1p() + (count - at_once) as f64 / self.slots() as f64)
    }

    fn round_time(&self, group: Group, count: usize) -> f64 {
        seconds(self.resource.switch_to(group)) + self.time_to_serve(group, count)
    }
}
