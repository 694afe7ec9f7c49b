//! Places in a project, what is wrong at them, and guesses at what was meant.

use std::fmt;

use serde::Serialize;

pub(crate) const NEEDS_TRUST: &str =
    "`ffi` reaches outside the sandbox, so this runs only where the project is trusted (`--trust`).";

/// A line of a file. The path is relative to the project, and lines count from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    pub path: String,
    pub line: u32,
}

impl Place {
    pub fn new(path: impl Into<String>, line: u32) -> Self {
        Self { path: path.into(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// Errors fail `check`; warnings do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// Something wrong at a place. Sorts by place.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Diagnostic {
    pub place: Place,
    pub severity: Severity,
    pub message: String,
}

impl Diagnostic {
    pub fn error(place: Place, message: impl Into<String>) -> Self {
        Self { place, severity: Severity::Error, message: message.into() }
    }

    pub fn warning(place: Place, message: impl Into<String>) -> Self {
        Self { place, severity: Severity::Warning, message: message.into() }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is untrue of a project that is trusted.
    pub fn asks_for_trust(&self) -> bool {
        self.message == NEEDS_TRUST
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.is_error() { "" } else { "warning: " };
        write!(f, "{}: {label}{}", self.place, self.message)
    }
}

/// The candidate that `name` is most likely a misspelling of, if any is close. Never `name` itself.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    if name.len() > crate::limits::NAME_BYTES {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = (name.chars().count() / 3).clamp(1, 3);
    // One edit adds a letter and drops one at most, which rules out most candidates cheaply.
    let letters = |text: &str| text.bytes().fold(0_u64, |set, byte| set | 1 << (byte.to_ascii_lowercase() % 64));
    let wanted = letters(name);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != name && candidate.as_ref().len().abs_diff(name.len()) <= allowed * 2)
        .filter(|candidate| {
            !name.is_ascii() || (letters(candidate.as_ref()) ^ wanted).count_ones() as usize <= allowed * 2
        })
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.as_ref().to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed && *distance < name.len())
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, candidate)| candidate.as_ref().to_owned())
}

/// A sentence to append to a message, with its leading space; empty if nothing is close.
pub fn did_you_mean<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(name, candidates).map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default()
}
