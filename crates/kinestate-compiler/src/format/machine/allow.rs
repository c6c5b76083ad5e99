//! Reading `$allow`. Keys that start with `$` are free for tools, so a mistake here is only a warning.

use crate::json::{self, Fields};
use crate::text::quote;
use crate::{Code, Place, Reporter};

impl Reporter {
    /// Records the warnings that an object silences within `scope`.
    pub(super) fn allowances(&mut self, fields: Fields<'_>, scope: Place) {
        let Some(allowed) = fields.get("$allow") else { return };
        let words = allowed.as_array().map_or(std::slice::from_ref(allowed), |list| &list.elements);
        let known = || Code::WARNINGS.iter().copied();
        for value in words {
            let place = json::place(value);
            let Some(word) = value.as_string_lit() else {
                self.warning(Code::WrongType, place, "`$allow` takes a list of warning codes");
                continue;
            };
            match known().find(|code| code.as_str().eq_ignore_ascii_case(&word.value)) {
                Some(code) => self.allowances.push((code, scope)),
                None => {
                    let advice = self.advise(&word.value, known().map(Code::as_str));
                    let message = format!("there is no warning {}", quote(&word.value));
                    self.warning(Code::UnknownName, place, message).0.help = advice;
                }
            }
        }
    }
}
