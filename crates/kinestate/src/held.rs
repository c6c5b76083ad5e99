//! Held values. A store has only ids for strings, so one that the chart lacks is kept beside it.

use kinestate_core::tables::{self, Id, Lists, PropertyId, Source, Tables, TextId};
use kinestate_core::{Machine, Store};

use crate::Value;
use crate::error::Cause;

#[derive(Clone, Debug)]
pub(crate) enum Supplied<Text> {
    Number(f32),
    Bool(bool),
    Text(Text),
}

/// How many strings of its own an instance has room for. Their ids follow the chart's.
///
/// A property has two places: a stopped machine goes on showing one while the host supplies the next.
pub const fn places(text_properties: usize) -> usize {
    2 * text_properties
}

/// Supplies a held value. `known` finds a string among the chart's.
pub(crate) fn hold<T: Source, S: Store + ?Sized, Text: AsRef<str>>(
    mut machine: Machine<T, &mut S>,
    own: &mut [Text],
    property: PropertyId,
    supplied: Supplied<Text>,
    known: impl FnOnce(&str) -> Option<usize>,
) -> Result<(), Cause> {
    let value = match supplied {
        Supplied::Number(number) => tables::Value::Number(number),
        Supplied::Bool(flag) => tables::Value::Bool(flag),
        Supplied::Text(text) => {
            let rank = machine.tables().animation.text_properties.binary_search(&property);
            let first = places(rank.map_err(|_| Cause::NeverText)?);
            match known(text.as_ref()) {
                Some(index) => tables::Value::Text(TextId::new(index)),
                None => keep(&mut machine, own, first, property, text),
            }
        }
    };
    machine.hold(property, value).map_err(|_| Cause::NotFinite)
}

/// Puts `text` in one of the two places from `first` on.
fn keep<T: Source, S: Store + ?Sized, Text: AsRef<str>>(
    machine: &mut Machine<T, &mut S>,
    own: &mut [Text],
    first: usize,
    property: PropertyId,
    text: Text,
) -> tables::Value {
    let charted = machine.tables().animation.texts.len();
    let at = |place: usize| tables::Value::Text(TextId::new(charted + place));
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
pub fn value<'a, L: Lists>(
    tables: &'a Tables<L>,
    own: impl FnOnce(usize) -> &'a str,
    value: tables::Value,
) -> Value<'a> {
    match value {
        tables::Value::Number(number) => Value::Number(number),
        tables::Value::Bool(flag) => Value::Bool(flag),
        tables::Value::Text(id) => Value::Text(text(tables, own, id.index())),
    }
}

/// The string at `index`: the chart's, or past those the instance's `own`.
#[inline]
pub fn text<'a, L: Lists>(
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
