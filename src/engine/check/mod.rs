//! The checker: every order of the steps of a small system, and random orders of a large one.
//! docs/checking.md says what each shows.

mod delays;
mod execution;
mod model;
mod node;
mod schedule;
mod search;
mod system;
mod transcript;
mod violation;

pub use delays::pick;
pub use execution::Counterexample;
pub use schedule::schedule;
pub use search::{Cap, Searched, search};
pub use system::{Instance, Links, Mishaps, System};
pub use transcript::Transcript;
pub use violation::{Claims, Property};
