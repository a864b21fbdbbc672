//! The result of one check.

use chrono::{DateTime, Utc};

#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
pub enum Level {
    #[strum(serialize = "ok")]
    Fine,
    #[strum(serialize = "skipped")]
    Skipped,
    #[strum(serialize = "warning")]
    Warning,
    #[strum(serialize = "FAULT")]
    Fault,
}

pub struct Finding {
    pub level: Level,
    pub text: String,
    pub advice: Option<String>,
}

impl Finding {
    pub fn fine(text: impl Into<String>) -> Self {
        Self { level: Level::Fine, text: text.into(), advice: None }
    }

    pub fn skipped(text: &str) -> Self {
        Self { level: Level::Skipped, text: text.into(), advice: None }
    }

    pub fn without_database() -> Self {
        Self::skipped("This needs the database.")
    }

    pub fn warning(text: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { level: Level::Warning, text: text.into(), advice: Some(advice.into()) }
    }

    pub fn fault(text: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { level: Level::Fault, text: text.into(), advice: Some(advice.into()) }
    }
}

pub fn time(time: DateTime<Utc>) -> String {
    time.format("%Y-%m-%d %H:%M UTC").to_string()
}
