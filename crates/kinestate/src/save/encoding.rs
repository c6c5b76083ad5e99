//! A save as text, and through serde.

use std::fmt;
use std::str::FromStr;

use kinestate_compiler::text::printable;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Save;
use super::contents::SavedInstance;

/// The latest version. A save is written in the oldest that can hold it.
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct SaveEnvelope<C> {
    #[serde(deserialize_with = "known_version")]
    kinestate_save: u64,
    checksum: String,
    instance: C,
}

/// Refuses a later version before the rest is read, because the rest may have any shape.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        known @ 1..=VERSION => Ok(known),
        other => Err(D::Error::custom(SaveError::Version(other))),
    }
}

/// The key that every version of the format has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct VersionHeader {
    kinestate_save: Option<u64>,
}

/// Why a save was refused.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// It is truncated, or is not a save.
    #[non_exhaustive]
    Unreadable {
        /// The line, from 1.
        line: usize,
        /// The column, from 1.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
    /// It has this version of the format, which needs a later Kinestate.
    Version(u64),
    /// It does not match its checksum.
    Damaged,
    /// It describes a configuration that no machine can be in.
    Impossible(String),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable { line, column, cause } => {
                write!(f, "the save cannot be read at line {line}, column {column}: {cause}")
            }
            Self::Version(version) => write!(
                f,
                "the save has version {version} of the format, and this release reads up to version {VERSION}"
            ),
            Self::Damaged => f.write_str("the save is damaged: it does not match its checksum"),
            Self::Impossible(cause) => write!(f, "the save is impossible: {cause}"),
        }
    }
}

/// Prints the message, so that an error returned from `main` is readable.
impl fmt::Debug for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl std::error::Error for SaveError {}

pub(crate) fn unreadable(error: &serde_json::Error, text: &str) -> SaveError {
    // serde_json reports text that ends inside a number, as in `0.`, as an invalid number.
    let is_at_the_end = text
        .split('\n')
        .enumerate()
        .last()
        .is_some_and(|(index, line)| (index + 1, line.len()) == (error.line(), error.column()));
    let is_cut = error.is_eof()
        || (is_at_the_end && text.starts_with('{') && text.ends_with(['.', '-', '+', 'e']));
    let message = error.to_string();
    let cause = match message.rsplit_once(" at line ") {
        _ if is_cut => "it is cut short",
        Some((cause, _)) => cause,
        None => &message,
    };
    SaveError::Unreadable {
        line: error.line().max(1),
        column: error.column().max(1),
        cause: printable(cause).into(),
    }
}

impl Save {
    fn envelope(&self) -> SaveEnvelope<&SavedInstance> {
        SaveEnvelope {
            kinestate_save: self.0.version(),
            checksum: format!("{:016x}", self.0.checksum()),
            instance: &self.0,
        }
    }

    fn open(
        SaveEnvelope { checksum, instance, .. }: SaveEnvelope<SavedInstance>,
    ) -> Result<Self, SaveError> {
        let save = Self(instance);
        if save.envelope().checksum != checksum {
            return Err(SaveError::Damaged);
        }
        save.0.validate().map(|()| save).map_err(SaveError::Impossible)
    }
}

/// JSON on one line, or indented with `{:#}`.
impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write =
            if f.alternate() { serde_json::to_string_pretty } else { serde_json::to_string };
        f.write_str(&write(&self.envelope()).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for Save {
    type Err = SaveError;

    fn from_str(text: &str) -> Result<Self, SaveError> {
        let text = text.trim_start_matches('\u{FEFF}');
        let unreadable = |error| unreadable(&error, text);
        // A later version may have any shape, so the version is read first.
        match serde_json::from_str::<VersionHeader>(text).map_err(unreadable)?.kinestate_save {
            Some(1..=VERSION) => Self::open(serde_json::from_str(text).map_err(unreadable)?),
            Some(other) => Err(SaveError::Version(other)),
            None => Err(SaveError::Unreadable {
                line: 1,
                column: 1,
                cause: "it has no `kinestateSave`, so it is some other file".into(),
            }),
        }
    }
}

/// A binary format gets the JSON as a string, which keeps it self-describing there too.
impl Serialize for Save {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.envelope().serialize(serializer)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> Deserialize<'de> for Save {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let save = if deserializer.is_human_readable() {
            Self::open(SaveEnvelope::deserialize(deserializer)?)
        } else {
            String::deserialize(deserializer)?.parse()
        };
        save.map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads a save with the right checksum for these regions.
    fn open(running: bool, regions: &str) -> Result<Save, SaveError> {
        let regions = regions
            .replace('<', r#"{"micros": 0, "state": ""#)
            .replace('>', r#""}"#)
            .replace('\'', "\"");
        Save(
            serde_json::from_str(&format!(r#"{{"running": {running}, "regions": {{{regions}}}}}"#))
                .unwrap(),
        )
        .to_string()
        .parse()
    }

    #[test]
    fn an_impossible_configuration_is_refused_whatever_its_checksum() {
        assert!(
            open(
                true,
                "'': {'suspended': [<a>], 'active': <b>}, 'a': {'owner': 'a', 'suspended': [<a/x>]}"
            )
            .is_ok()
        );
        for (running, regions, cause) in [
            (false, "'': {'active': <a>}", "not running"),
            (true, "'': {'active': <a/x>}", "not a state of the region"),
            (true, "'': {'suspended': [<a>], 'active': <a>}", "twice"),
            (true, "'': {'suspended': [<a>]}", "nothing on top"),
            (true, "'': {'active': <b>}, 'a': {'owner': 'a', 'active': <a/x>}", "around it is not"),
            (
                true,
                "'': {'suspended': [<a>], 'active': <b>}, 'a': {'owner': 'a', 'active': <a/x>}",
                "around it is not",
            ),
            (true, "'': {'active': <b>}, 'a': {'owner': 'b', 'active': <a/x>}", "does not lie in"),
        ] {
            assert!(
                matches!(open(running, regions), Err(SaveError::Impossible(said)) if said.contains(cause)),
                "{regions}"
            );
        }
    }
}
