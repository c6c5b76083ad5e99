//! A crowd's save as text, and through serde.

use std::fmt;
use std::str::FromStr;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{CrowdSave, SavedIds};
use crate::save::{Bits, unreadable};
use crate::{Save, SaveError};

/// The version of the envelope. Each instance's save has a version and a checksum of its own.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct CrowdEnvelope<I, S> {
    #[serde(deserialize_with = "known_version")]
    kinestate_crowd: u64,
    /// Of `ids`.
    checksum: Bits,
    ids: I,
    instances: S,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    match u64::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format!(
            "the crowd's save has version {other} of the format, and this release reads version {VERSION}"
        ))),
    }
}

impl CrowdSave {
    fn open(envelope: CrowdEnvelope<SavedIds, Vec<Save>>) -> Result<Self, SaveError> {
        let CrowdEnvelope { checksum, ids, instances, .. } = envelope;
        if ids.digest().0 != checksum.0 {
            return Err(SaveError::Damaged);
        }
        let mut free = ids.free.clone();
        free.sort_unstable();
        let empty = (0..).zip(&ids.generations).filter(|(_, generation)| *generation % 2 == 0);
        if !empty.map(|(slot, _)| slot).eq(free)
            || ids.generations.len() != ids.free.len() + instances.len()
        {
            return Err(SaveError::Impossible("its slots do not match its instances".into()));
        }
        Ok(Self { ids, instances })
    }
}

impl Serialize for CrowdSave {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { ids, instances } = self;
        CrowdEnvelope { kinestate_crowd: VERSION, checksum: Bits(ids.digest().0), ids, instances }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CrowdSave {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::open(CrowdEnvelope::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

/// JSON on one line, or indented with `{:#}`.
impl fmt::Display for CrowdSave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let write =
            if f.alternate() { serde_json::to_string_pretty } else { serde_json::to_string };
        f.write_str(&write(self).map_err(|_| fmt::Error)?)
    }
}

impl FromStr for CrowdSave {
    type Err = SaveError;

    fn from_str(text: &str) -> Result<Self, SaveError> {
        let text = text.trim_start_matches('\u{FEFF}');
        Self::open(serde_json::from_str(text).map_err(|error| unreadable(&error, text))?)
    }
}
