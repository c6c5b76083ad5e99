//! Building the text of a machine file, with a map from each part back to its token.

use std::ops::Range;

use kinestate_compiler::Json;
use proc_macro2::Span;

#[derive(Default)]
pub(super) struct Fragment {
    text: String,
    marks: Vec<(Range<usize>, Span)>,
}

impl Fragment {
    /// `text` as it is.
    pub(super) fn bare(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), marks: Vec::new() }.marked(span)
    }

    /// `text` as a JSON string.
    pub(super) fn string(text: &str, span: Span) -> Self {
        Self::bare(Json::from(text).to_string(), span)
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::joined("[", items, ",", "]")
    }

    /// An object whose keys are fragments too. A repeated one stays, for the compiler to report.
    pub(super) fn map(members: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::joined(
            "{",
            members.into_iter().map(|(key, value)| key.then(":").and(value)),
            ",",
            "}",
        )
    }

    pub(super) fn object(members: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        let key = |key: &str, value: &Self| {
            value.span_at(0).map_or_else(
                || Self::default().then(&Json::from(key).to_string()),
                |span| Self::string(key, span),
            )
        };
        Self::map(members.into_iter().map(|(name, value)| (key(name, &value), value)))
    }

    /// In quotes. What is inside has come from tokens, so it has nothing to escape.
    pub(super) fn quoted(self) -> Self {
        let span = self.span_at(0);
        let quoted = Self::default().then("\"").and(self).then("\"");
        span.into_iter().fold(quoted, Self::marked)
    }

    /// Uses `span` for every part that has no more specific token.
    pub(super) fn marked(mut self, span: Span) -> Self {
        self.marks.push((0..self.text.len(), span));
        self
    }

    pub(super) fn then(mut self, text: &str) -> Self {
        self.text.push_str(text);
        self
    }

    pub(super) fn and(mut self, more: Self) -> Self {
        let shift = self.text.len();
        self.marks.extend(
            more.marks
                .into_iter()
                .map(|(range, span)| (range.start + shift..range.end + shift, span)),
        );
        self.then(&more.text)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// The token that the byte at `offset` came from.
    pub(super) fn span_at(&self, offset: usize) -> Option<Span> {
        let around = self.marks.iter().filter(|(range, _)| range.contains(&offset));
        around.min_by_key(|(range, _)| range.len()).map(|&(_, span)| span)
    }

    pub(super) fn joined(
        open: &str,
        items: impl IntoIterator<Item = Self>,
        separator: &str,
        close: &str,
    ) -> Self {
        let add =
            |all: Self, (index, item)| all.then(if index == 0 { "" } else { separator }).and(item);
        items.into_iter().enumerate().fold(Self::default().then(open), add).then(close)
    }
}
