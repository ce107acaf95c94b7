//! What the philosophers of a trial share: the resource, and the room that observes it.

use crate::base::Nanos;
use crate::measure::Room;
use crate::protocol::Group;

pub struct Common {
    pub room: Room,
    pub resource: Resource,
}

/// The disc or the model that must be loaded before its group can hold it.
pub struct Resource {
    switch_cost: Nanos,
    loaded: Option<Group>,
    ready_at: Nanos,
}

impl Resource {
    pub fn new(switch_cost: Nanos) -> Self {
        Self { switch_cost, loaded: None, ready_at: 0 }
    }

    /// When a process that enters `now` can start to hold.
    pub fn ready_for(&mut self, group: Group, now: Nanos) -> Nanos {
        if self.loaded.replace(group) != Some(group) {
            self.ready_at = now + self.switch_cost;
        }
        self.ready_at.max(now)
    }
}
