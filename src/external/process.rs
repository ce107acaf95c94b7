//! One process of an external algorithm: a state, and a program that is asked for the next.

use std::fmt::{self, Debug, Write};
use std::hash::{Hash, Hasher};
use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::program::{Answered, Program};
use super::wire::{Answer, Json};
use crate::protocol::{Group, Outbox, ProcessId, Protocol, Site, Timer};

#[derive(Clone)]
pub struct Remote {
    program: Arc<Program>,
    /// Not on threads, where each event is to cost what the pipe does.
    uses_cache: bool,
    state: Json,
}

/// A handler has no other way to fail. Every engine catches this as it does a panic, but nothing is printed.
fn unwind(text: &str) -> ! {
    resume_unwind(Box::new(text.to_owned()))
}

fn answered(program: &Program, question: &str, uses_cache: bool) -> (Json, Arc<Answered>) {
    let Some(answered) = program.answer(question, uses_cache) else {
        unwind(&format!("the program {}", program.failure.get().map_or("failed", String::as_str)))
    };
    match &answered.answer {
        Answer { state: Some(state), error: None, .. } => (state.clone(), answered),
        Answer { error, .. } => unwind(error.as_deref().unwrap_or_default()),
    }
}

impl Remote {
    pub fn new(program: &Arc<Program>, site: Site, uses_cache: bool) -> Self {
        let (id, tree, resource) = (site.id(), site.tree(), site.resource);
        let site = json!({
            "id": id, "n": site.n(), "groups": site.groups(), "coordinator": site.coordinator(),
            "centre": site.centre(), "parent": tree.parent(id), "children": tree.children(id),
            "slots": resource.slots, "switch_cost_ns": resource.switch_cost,
            "switch_cost_ns_by_group": resource.switch_cost_by_group,
        });
        let (state, answered) = answered(program, &format!(r#""event":"start","site":{site}"#), true);
        let Answer { send, timers, enter, .. } = &answered.answer;
        if !send.is_empty() || !timers.is_empty() || enter.is_some() {
            unwind("the answer to start may hold only a state");
        }
        Self { program: program.clone(), uses_cache, state }
    }

    fn handle(&mut self, event: fmt::Arguments, out: &mut Outbox<Json>) {
        let mut question = format!(r#""event":{event},"state":{}"#, self.state.text);
        if self.program.description.reads_time {
            write!(question, r#","now_ns":{}"#, out.now().as_nanos()).expect("a string takes any text");
        }
        let (state, answered) = answered(&self.program, &question, self.uses_cache);
        let Answer { send, timers, enter, .. } = &answered.answer;
        self.state = state;
        out.entries.extend(enter);
        out.timers.extend(timers.iter().map(|it| (it.timer, it.after_ns.map(Duration::from_nanos))));
        out.sends.extend(send.iter().map(|it| (it.to, it.message.clone())));
    }
}

impl Protocol for Remote {
    type Message = Json;

    fn on_request(&mut self, group: Group, out: &mut Outbox<Json>) {
        self.handle(format_args!(r#""request","group":{group}"#), out);
    }

    fn on_exit(&mut self, out: &mut Outbox<Json>) {
        self.handle(format_args!(r#""exit""#), out);
    }

    fn on_message(&mut self, from: ProcessId, message: Json, out: &mut Outbox<Json>) {
        self.handle(format_args!(r#""message","from":{from},"message":{}"#, message.text), out);
    }

    fn on_timer(&mut self, timer: Timer, out: &mut Outbox<Json>) {
        self.handle(format_args!(r#""timer","timer":{timer}"#), out);
    }

    fn numbers_in(&self, message: &Json) -> usize {
        message.numbers
    }
}

impl PartialEq for Remote {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for Remote {}

impl Hash for Remote {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}
