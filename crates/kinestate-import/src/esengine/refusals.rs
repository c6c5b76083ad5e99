//! Finding the values that the compiler's errors are about, and reporting what is done to them.

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Diagnostic, Place, Reporter};

use super::tree::{JsonShape, SceneValue};

/// The compiler's errors in one round of repairs.
pub(super) struct Refusals<'r> {
    /// Sorted by their places in the written text.
    errors: Vec<&'r Diagnostic>,
    pub(super) report: &'r mut Reporter,
    has_changes: bool,
}

impl<'r> Refusals<'r> {
    pub(super) fn new(errors: &'r [Diagnostic], report: &'r mut Reporter) -> Self {
        // Leaving something out is no cure for a machine that is too large.
        let mut errors: Vec<_> =
            errors.iter().filter(|error| error.code() != Code::Limit).collect();
        errors.sort_by_key(|error| error.place().start);
        Self { errors, report, has_changes: false }
    }

    pub(super) fn has_changes(&self) -> bool {
        self.has_changes
    }

    /// The first error in `value`.
    pub(super) fn of(&self, value: &SceneValue) -> Option<&'r Diagnostic> {
        let Place { start, end } = value.written;
        let first = self.errors.partition_point(|error| error.place().start < start);
        self.errors.get(first).copied().filter(|error| error.place().start < end)
    }

    /// The first error in the member `key` of `object`.
    pub(super) fn of_member(&self, object: &SceneValue, key: &str) -> Option<&'r Diagnostic> {
        self.of(object.get(key)?)
    }

    /// Reports a `change`, with the error that made it necessary.
    pub(super) fn warn(&mut self, place: Place, change: &str, cause: &Diagnostic) {
        self.has_changes = true;
        let message = format!("{change}: {}", cause.message());
        let warning = self.report.warning(Code::NotImported, place, message);
        if let Some(advice) = cause.advice() {
            warning.help(advice);
        }
    }

    /// Removes the members of `object` that have errors, except those with a key in `kept`.
    pub(super) fn remove_members(&mut self, object: &mut SceneValue, kept: &[&str]) {
        object.children.retain(|member| {
            let error = self.of(member).filter(|_| !kept.contains(&member.key.as_str()));
            let Some(error) = error else { return true };
            self.warn(member.place, &format!("{} is left out", quote(&member.key)), error);
            false
        });
    }

    /// Removes the list `key` if it is not a list, and else those of its items that are not objects.
    pub(super) fn require_objects(&mut self, owner: &mut SceneValue, key: &str) {
        let Some(list) = owner.get_mut(key) else { return };
        if list.shape == JsonShape::List {
            list.children.retain(|item| {
                let error = self.of(item).filter(|_| item.shape != JsonShape::Object);
                error.inspect(|error| self.warn(item.place, "this is left out", error)).is_none()
            });
        } else if let Some(error) = self.of(list) {
            self.warn(list.place, &format!("`{key}` is left out"), error);
            owner.remove(key);
        }
    }

    /// Removes unknown keys at any depth. ESEngine ignored them.
    pub(super) fn remove_unknown_keys(&mut self, value: &mut SceneValue) {
        value.children.retain_mut(|child| {
            let Some(error) = self.of(child) else { return true };
            if error.code() == Code::UnknownKey && error.place().start == child.written.start {
                self.warn(child.place, "this is left out", error);
                return false;
            }
            self.remove_unknown_keys(child);
            true
        });
    }
}
