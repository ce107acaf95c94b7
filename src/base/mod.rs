//! What every other module stands on: errors, limits, times, random laws and users' tables.

pub mod error;
pub mod interrupt;
pub mod law;
pub mod limits;
pub mod random;
pub mod table;
pub mod time;
