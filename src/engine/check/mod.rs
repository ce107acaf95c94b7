//! The checker: every order of the steps of a small system, and random orders of a large one.
//! docs/checking.md says what each shows.

mod erased;
mod flaw;
mod model;
mod schedule;
mod search;
mod system;
mod transcript;
mod weather;
mod world;

pub use erased::Process;
pub use flaw::Property;
pub use schedule::Schedule;
pub use search::{Cap, Searched, search};
pub use system::{Setting, Subject};
pub use transcript::Transcript;
pub use weather::pick;
pub use world::Counterexample;
