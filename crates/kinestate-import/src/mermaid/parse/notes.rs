//! Parsing descriptions, notes and accessibility text.

use std::str::Lines;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place, PlacedText};

use super::DiagramParser;
use crate::mermaid::cursor::Lexeme;
use crate::mermaid::diagram::StateIndex;
use crate::mermaid::nesting::MentionKind;
use crate::mermaid::{actions, prose};

impl DiagramParser<'_, '_> {
    /// Adds the title of `state "title" as id`, whose first line is always a description.
    pub(super) fn entitle(&mut self, state: StateIndex, title: Lexeme<'_>) {
        let paragraph = prose::paragraph(title.value);
        let mut lines = paragraph.lines();
        self.diagram.states[state].descriptions.extend(lines.next().map(String::from));
        self.add_lines(state, lines, title.place);
    }

    /// Adds the text after `id :`.
    pub(super) fn describe(&mut self, state: StateIndex, text: Option<PlacedText>) {
        if let Some(text) = text {
            self.add_lines(state, prose::paragraph(&text.value).lines(), text.place);
        }
    }

    /// Each line is a description, `entry / actions` or `exit / actions`.
    fn add_lines(&mut self, state: StateIndex, lines: Lines<'_>, place: Place) {
        let (state, mut lines) = (&mut self.diagram.states[state], lines.peekable());
        while let Some(line) = lines.next() {
            let (head, first) = line.split_once('/').unwrap_or_default();
            let list = match hook_name(head).as_str() {
                "entry" | "enter" => &mut state.entry_actions,
                "exit" => &mut state.exit_actions,
                _ => {
                    if looks_like_behaviour(line) {
                        let message = format!("{} is only a description", quote(line));
                        self.report.warning(Code::NotImported, place, message).help(
                            "actions follow `entry /` or `exit /`, or the `/` of an arrow's label",
                        );
                    }
                    state.descriptions.push(line.into());
                    continue;
                }
            };
            list.push(PlacedText { value: first.into(), place });
            let mut is_open = first.trim().is_empty() || first.ends_with([',', ';']);
            while let Some(line) = lines
                .next_if(|line| !looks_like_behaviour(line) && (is_open || actions::is_code(line)))
            {
                is_open = line.ends_with([',', ';']);
                list.push(PlacedText { value: line.into(), place });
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
            None => self.id().map(|id| Some(self.mention(id, MentionKind::Note)))?,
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

    /// Steps over the next `end note`, and returns the length of the text before it.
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
                self.rest_of_line()
            }
        };
        self.diagram.descriptions.push(prose::paragraph(text.value));
        Some(true)
    }
}

/// `entry` for any of `Entry`, `on entry`, `onEntry` and `on_entry`.
fn hook_name(text: &str) -> String {
    let name = text.to_ascii_lowercase().replace([' ', '_'], "");
    name.strip_prefix("on").unwrap_or(&name).into()
}

/// Whether `line` looks like `do / blink`, `entry: flash` or the internal transition `tick / n++`.
fn looks_like_behaviour(line: &str) -> bool {
    let Some(at) = line.find(['/', ':']) else { return false };
    let (head, tail) = (&line[..at], &line[at + 1..]);
    ["entry", "enter", "exit", "do", "during", "update"].contains(&hook_name(head).as_str())
        || (line[at..].starts_with('/')
            && (head.trim_end().ends_with(']') || actions::is_code(tail)))
}
