//! The integration tests, in one binary so that they link once.

mod any_text;
mod browser;
mod command_line;
mod engines;
mod measures;
mod reference;
mod report;
mod reproduce;
mod saved_results;
mod support;
mod sweeps;
mod user_files;
