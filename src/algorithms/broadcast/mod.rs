//! Algorithms in which a request goes to everyone, so that it finds the token wherever that is.

mod queue;
mod suzuki_kasami;
mod token_gme;

pub use suzuki_kasami::algorithm as suzuki_kasami;
pub use token_gme::algorithm as token_gme;
