//! Held values. A store refers to strings by index, so one that the chart lacks is kept beside the store.

use kinestate_core::tables::{
    self, PropertyIndex, TableIndex, TableSource, TableStorage, Tables, TextIndex,
};
use kinestate_core::{RawMachine, Store};

use crate::Value;
use crate::error::Cause;

#[derive(Clone, Debug)]
pub(crate) enum Supplied<Text> {
    Number(f32),
    Bool(bool),
    Text(Text),
}

/// A held string that was read from a save.
#[cfg(feature = "std")]
pub type OwnText = std::sync::Arc<str>;
/// Without `std` there are no saves, so a static string is enough.
#[cfg(not(feature = "std"))]
pub type OwnText = &'static str;

/// Interns `text` by leaking it once. A generated instance is `Copy`, so its strings must be `'static`.
pub fn intern(text: OwnText) -> &'static str {
    #[cfg(feature = "std")]
    {
        use std::collections::BTreeSet;
        use std::sync::{Mutex, PoisonError};

        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let text = kept.get(&*text).copied().unwrap_or_else(|| String::from(&*text).leak());
        kept.insert(text);
        text
    }
    #[cfg(not(feature = "std"))]
    text
}

/// How many strings of its own an instance has room for. Their indices follow the chart's.
///
/// A property has two places: a stopped machine goes on showing one while the host supplies the next.
pub const fn places(text_properties: usize) -> usize {
    2 * text_properties
}

/// Supplies a held value. `known` finds a string among the chart's.
pub(crate) fn hold<T: TableSource, S: Store + ?Sized, Text: AsRef<str>>(
    mut machine: RawMachine<T, &mut S>,
    own: &mut [Text],
    property: PropertyIndex,
    supplied: Supplied<Text>,
    known: impl FnOnce(&str) -> Option<usize>,
) -> Result<(), Cause> {
    let value = match supplied {
        Supplied::Number(number) => tables::RawValue::Number(number),
        Supplied::Bool(flag) => tables::RawValue::Bool(flag),
        Supplied::Text(text) => {
            let rank = machine.tables().animation.text_properties.binary_search(&property);
            let first = places(rank.map_err(|_| Cause::NeverText)?);
            match known(text.as_ref()) {
                Some(index) => tables::RawValue::Text(TextIndex::new(index)),
                None => keep(&mut machine, own, first, property, text),
            }
        }
    };
    machine.hold(property, value).map_err(|_| Cause::NotFinite)
}

/// Stores `text` in `own[first]` or `own[first + 1]`.
fn keep<T: TableSource, S: Store + ?Sized, Text: AsRef<str>>(
    machine: &mut RawMachine<T, &mut S>,
    own: &mut [Text],
    first: usize,
    property: PropertyIndex,
    text: Text,
) -> tables::RawValue {
    let charted = machine.tables().animation.texts.len();
    let at = |place: usize| tables::RawValue::Text(TextIndex::new(charted + place));
    let is_held = |&place: &usize| {
        machine.held(property) == Some(at(place)) && own[place].as_ref() == text.as_ref()
    };
    if let Some(place) = [first, first + 1].iter().find(|place| is_held(place)) {
        return at(*place);
    }
    let stays_shown = !machine.is_running() && machine.shown(property) == Some(at(first));
    let place = first + usize::from(stays_shown);
    own[place] = text;
    machine.forget_reported(property);
    at(place)
}

/// `value` with its string looked up in the chart, or among the instance's `own`.
#[inline]
pub fn value<'a, L: TableStorage>(
    tables: &'a Tables<L>,
    own: impl FnOnce(usize) -> &'a str,
    value: tables::RawValue,
) -> Value<'a> {
    match value {
        tables::RawValue::Number(number) => Value::Number(number),
        tables::RawValue::Bool(flag) => Value::Bool(flag),
        tables::RawValue::Text(id) => Value::Text(text(tables, own, id.index())),
    }
}

/// The checksum of an instance. `own` looks up its own strings.
pub fn checksum<'a, T: TableSource + 'a, S: Store + ?Sized>(
    machine: RawMachine<T, &S>,
    own: impl Fn(usize) -> &'a str,
) -> u64 {
    machine.checksum(|id| text(machine.tables(), &own, id.index()))
}

/// The string at `index`: the chart's, or past those the instance's `own`.
#[inline]
fn text<'a, L: TableStorage>(
    tables: &'a Tables<L>,
    own: impl FnOnce(usize) -> &'a str,
    index: usize,
) -> &'a str {
    let charted = &tables.animation.texts;
    match charted.get(index) {
        Some(text) => text,
        None => own(index - charted.len()),
    }
}
