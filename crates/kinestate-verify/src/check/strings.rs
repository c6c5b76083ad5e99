//! Properties that are strings but were meant as numbers.

use std::collections::BTreeMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place};
use kinestate_core::tables::{InputKind, PropertyIndex, RawValue, TableIndex};

use super::Checker;

/// A property whose path ends in one of these words holds text, where `"3"` is no mistake.
const TEXT_FIELDS: [&str; 8] =
    ["caption", "content", "id", "label", "name", "text", "texture", "title"];
/// Units that people write after a number.
const UNITS: [&str; 5] = ["%", "px", "deg", "rad", "°"];

impl Checker<'_> {
    pub(super) fn check_strings(&mut self) {
        let (animation, names) = (&self.analysis.tables.animation, &self.analysis.compiled.names);
        let of_root = self.origins.root_settings.iter().filter_map(|&(property, place)| {
            Some((property, animation.properties[property.index()].root?, place))
        });
        let of_states = animation.settings.iter().zip(&self.origins.settings);
        let of_states = of_states.map(|(setting, &place)| (setting.property, setting.value, place));
        let mut strings = BTreeMap::<PropertyIndex, Vec<(&str, Place)>>::new();
        for (property, value, place) in of_root.chain(of_states) {
            match value.example() {
                RawValue::Text(text) => strings
                    .entry(property)
                    .or_default()
                    .push((names.texts.name(text.index()), place)),
                RawValue::Number(_) | RawValue::Bool(_) => {}
            }
        }
        for (property, strings) in strings {
            // One ordinary string, as in a countdown of "2", "1", "Go", shows that text is meant.
            let fixes: Option<Vec<_>> =
                strings.iter().map(|(text, _)| self.fix_for(text)).collect();
            if let Some(fixes) = fixes
                && !holds_text(names.properties.name(property.index()))
            {
                let (text, place) = strings[0];
                let cause = format!(
                    "{} is set to the string {}, not to a number, so it does not fade or blend",
                    self.property(property),
                    quote(text)
                );
                self.warn(Code::NumberAsString, place, cause, fixes[0]);
            }
        }
    }

    /// How to write what `text` seems to mean. `None` if it looks like ordinary text.
    fn fix_for(&self, text: &str) -> Option<&'static str> {
        let text = text.trim();
        let without_unit = UNITS.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
        if is_number(text) {
            Some("write the number without quotes")
        } else if is_number(&without_unit.trim_end().replace(',', ".")) {
            Some("write a plain number such as 1.5, with no quotes, unit or comma")
        } else if is_hex_colour(text) {
            Some(
                "give each channel a number from 0 to 1, in properties that end in `.r`, `.g`, `.b` and `.a`",
            )
        } else if self.is_arithmetic(text) {
            Some(
                "a property cannot be an expression; write a number or, to follow an input, use a `blend1d` state",
            )
        } else {
            None
        }
    }

    /// True if `text` has only numbers and operators around at least one number input.
    fn is_arithmetic(&self, text: &str) -> bool {
        let is_input = |word| {
            let input = self.analysis.compiled.names.inputs.find(word);
            input.is_some_and(|input| {
                matches!(self.analysis.tables.inputs[input].kind, InputKind::Number(_))
            })
        };
        let operands = text
            .split(['+', '-', '*', '/', '(', ')'])
            .map(str::trim)
            .filter(|word| !word.is_empty());
        operands.clone().any(is_input)
            && operands.clone().all(|word| is_input(word) || is_number(word))
    }
}

fn holds_text(path: &str) -> bool {
    let field = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    let last_word = field.rsplit(['.', '_']).next().unwrap_or(&field);
    TEXT_FIELDS.contains(&last_word)
}

fn is_number(text: &str) -> bool {
    text.parse().is_ok_and(f32::is_finite)
}

fn is_hex_colour(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|digits| {
        matches!(digits.len(), 3 | 4 | 6 | 8)
            && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
    })
}
