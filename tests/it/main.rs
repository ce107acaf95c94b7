//! The integration tests, in one binary so that they link once.

mod any_text;
mod browser;
mod command_line;
mod engines;
mod measures;
mod reference;
mod report;
mod support;
mod user_files;
