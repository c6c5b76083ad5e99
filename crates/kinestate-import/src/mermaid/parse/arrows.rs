//! Statements that start with a state: arrows, descriptions and bare names.

use kinestate_compiler::{Code, Place};

use super::Parser;
use crate::mermaid::cursor::Word;
use crate::mermaid::diagram::Arrow;
use crate::mermaid::nesting::Mention;

/// One end of an arrow. With neither an id nor history, it is `[*]`.
struct End<'t> {
    id: Option<Word<'t>>,
    history: Option<&'static str>,
    place: Place,
}

impl<'t> Parser<'t, '_> {
    pub(super) fn arrow_or_state(&mut self) -> Option<()> {
        let from = self.arrow_end()?;
        if self.cursor.eat("-->").is_some() {
            let to = self.arrow_end()?;
            return self.arrow(&from, &to);
        }
        let id = from.id.filter(|_| from.history.is_none()).or_else(|| self.expected("`-->`"))?;
        let (state, description) =
            (self.mention(id, Mention::Declaration), self.text_after_colon());
        self.describe(state, description);
        self.end("`-->`, `:` or the end of the line")
    }

    fn arrow(&mut self, from: &End<'t>, to: &End<'t>) -> Option<()> {
        let label = self.text_after_colon();
        self.end("`:` or the end of the line")?;
        let (region, place) = (*self.open.last()?, from.place.to(to.place));
        let source = from.id.map(|id| self.mention(id, Mention::Source));
        let is_start = from.id.is_none() && from.history.is_none();
        let mention = if is_start { Mention::Anchor } else { Mention::Target };
        let target = to.id.map(|id| self.mention(id, mention)).or(to.history.and(region.owner));
        let problem = match (source, target) {
            _ if from.history.is_some() => "with no history, a state enters its initial state",
            (_, None) if to.history.is_some() => "only the inside of a state has history",
            (None, None) => "it touches no state",
            (None, _) if to.history.is_some() => "history belongs on the arrows into the block",
            _ => {
                let history = to.history;
                let arrow = Arrow { from: source, to: target, history, label, region, place };
                self.diagram.arrows.push(arrow);
                return Some(());
            }
        };
        self.report.warning(Code::NotImported, place, format!("this arrow is left out: {problem}"));
        Some(())
    }

    fn arrow_end(&mut self) -> Option<End<'t>> {
        let mut open = self.cursor.eat("[");
        let id = if open.is_some() { None } else { Some(self.id()?) };
        let mut end = End { id, history: None, place: id.map(|id| id.place).or(open)? };
        if id.is_some() && self.cursor.rest().starts_with("[H") {
            open = self.cursor.eat("[");
        }
        if open.is_some() {
            end.history = match (self.cursor.eat("H"), self.cursor.eat("*")) {
                (Some(_), Some(_)) => Some("deep"),
                (Some(_), None) => Some("shallow"),
                (None, Some(_)) => None,
                (None, None) => return self.expected("the `*` of `[*]`"),
            };
            end.place = end.place.to(self.cursor.eat("]").or_else(|| self.expected("`]`"))?);
        }
        self.style_class()?;
        Some(end)
    }
}
