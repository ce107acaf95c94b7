//! The work on the simcore simulator.

use std::cell::RefCell;
use std::rc::Rc;

use simcore::{EventHandler, Simulation, SimulationContext};

use crate::ricart::{Event, Nanos, Node, Work};

struct Component {
    node: Node,
    context: SimulationContext,
    messages: u64,
}

impl EventHandler for Component {
    fn on(&mut self, simcore::Event { time, data, .. }: simcore::Event) {
        let event = *data.downcast_ref::<Event>().unwrap();
        self.messages += u64::from(event != Event::Timer);
        self.node.handle(event, time as Nanos, |to, due, event| {
            self.context.emit(event, to as simcore::Id, due as f64 - time);
        });
    }
}

/// Gives the messages delivered.
pub fn run(work: Work) -> u64 {
    let mut simulation = Simulation::new(1);
    let add = |me: usize| {
        let (mut node, context) = (Node::new(work, me), simulation.create_context(me.to_string()));
        context.emit_self(Event::Timer, node.pause() as f64);
        let component = Rc::new(RefCell::new(Component { node, context, messages: 0 }));
        simulation.add_handler(me.to_string(), component.clone());
        component
    };
    let components: Vec<_> = (0..work.n).map(add).collect();
    simulation.step_until_time(work.end() as f64);
    components.iter().map(|component| component.borrow().messages).sum()
}
