//! Algorithms that differ in one parameter, and are named `NAME:PARAMETER`.

use std::sync::Arc;

use crate::engine::Algorithm;

type Build = dyn Fn(&str) -> Result<Algorithm, String> + Send + Sync;

#[derive(Clone)]
pub struct Family {
    pub name: String,
    placeholder: &'static str,
    /// What the parameter means. Empty for a user's family.
    pub meaning: &'static str,
    pub build: Arc<Build>,
}

impl Family {
    pub fn new(
        name: &str,
        build: impl Fn(&str) -> Result<Algorithm, String> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), placeholder: "K", meaning: "", build: Arc::new(build) }
    }

    pub fn described(self, placeholder: &'static str, meaning: &'static str) -> Self {
        Self { placeholder, meaning, ..self }
    }

    /// As in `ra2:K`.
    pub fn pattern(&self) -> String {
        format!("{}:{}", self.name, self.placeholder)
    }
}
