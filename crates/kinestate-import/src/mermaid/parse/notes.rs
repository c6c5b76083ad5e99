//! Statements that say something about a state or the diagram.

use kinestate_compiler::{Place, Text};

use super::Parser;
use crate::mermaid::diagram::StateId;
use crate::mermaid::nesting::Mention;
use crate::mermaid::prose;

impl Parser<'_, '_> {
    /// Takes the text after `id :`, which may be `entry / action` or `exit / action`.
    pub(super) fn describe(&mut self, state: StateId, text: Option<Text>) {
        let Some(text) = text else { return };
        let state = &mut self.diagram.states[state];
        for line in prose::paragraph(&text.value).lines() {
            let (moment, actions) = line.split_once('/').unwrap_or_default();
            let actions = Text { value: actions.into(), place: text.place };
            match moment.trim().to_ascii_lowercase().as_str() {
                "entry" => state.entry_actions.push(actions),
                "exit" => state.exit_actions.push(actions),
                _ => state.descriptions.push(line.into()),
            }
        }
    }

    /// What follows `note`.
    pub(super) fn note(&mut self, keyword: Place) -> Option<()> {
        if self.cursor.rest().starts_with('"') {
            let text = self.id()?;
            self.diagram.descriptions.push(prose::paragraph(text.value));
            if self.cursor.keyword("as").is_some() {
                self.id()?;
            }
            return self.end("the end of the line");
        }
        let side = self.cursor.keyword("left").or_else(|| self.cursor.keyword("right"));
        side.and_then(|_| self.cursor.keyword("of"))
            .or_else(|| self.expected("`left of` or `right of`"))?;
        let state = match self.cursor.eat("[*]") {
            Some(_) => self.open.last()?.owner,
            None => self.id().map(|id| Some(self.mention(id, Mention::Note)))?,
        };
        let text = match self.cursor.eat(":") {
            Some(_) => self.text().value,
            None => {
                let start = self.cursor.rest();
                let length = self.skip_note().or_else(|| self.unclosed(keyword, "end note"))?;
                &start[..length]
            }
        };
        let descriptions = match state {
            Some(state) => &mut self.diagram.states[state].descriptions,
            None => &mut self.diagram.descriptions,
        };
        descriptions.push(prose::paragraph(text));
        Some(())
    }

    /// Steps over the next `end note`, and gives the length of the text before it.
    fn skip_note(&mut self) -> Option<usize> {
        let whole = self.cursor.rest().len();
        while !self.cursor.rest().is_empty() {
            let length = whole - self.cursor.rest().len();
            if self.cursor.keyword("end").and_then(|_| self.cursor.keyword("note")).is_some() {
                return Some(length);
            }
            self.cursor.line();
        }
        None
    }

    /// Reads an `accTitle` or `accDescr`, and says whether there was one.
    pub(super) fn accessible_text(&mut self) -> Option<bool> {
        if self.cursor.keyword("accTitle").or_else(|| self.cursor.keyword("accDescr")).is_none() {
            return Some(false);
        }
        let text = match self.cursor.eat("{") {
            Some(open) => self.cursor.until("}").or_else(|| self.unclosed(open, "}"))?,
            None => {
                self.cursor.eat(":").or_else(|| self.expected("`:`"))?;
                self.text()
            }
        };
        self.diagram.descriptions.push(prose::paragraph(text.value));
        Some(true)
    }
}
