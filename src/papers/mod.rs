//! The papers' quantitative claims, judged by the results of a sweep.

mod claims;
mod joung;
mod madenur_mittal;
mod study;
mod verdict;

pub use claims::{Claim, claims};
pub use verdict::Agreement;
