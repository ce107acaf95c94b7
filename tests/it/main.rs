//! The integration tests, in one binary so that they link once.

mod any_text;
mod browser;
mod capacity;
mod check;
mod command_line;
mod diff;
mod docs;
mod engines;
mod examples;
mod format_1;
mod library;
mod measures;
mod outages;
mod own_algorithms;
mod policies;
mod reference;
mod report;
mod reproduce;
mod run_length;
mod saved_results;
#[cfg(unix)]
mod stopping;
mod structure;
mod support;
mod sweeps;
mod system;
mod terminal;
mod theorems;
mod timers;
mod user_files;
mod winners;
