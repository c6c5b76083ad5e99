//! Statements that start with a state: arrows, descriptions and bare names.

use kinestate_compiler::{Code, Place};

use super::DiagramParser;
use crate::mermaid::cursor::{Lexeme, starts_with_pseudostate};
use crate::mermaid::diagram::DiagramArrow;
use crate::mermaid::nesting::MentionKind;

/// One end of an arrow. With neither an id nor history, it is `[*]`.
struct ArrowEnd<'t> {
    id: Option<Lexeme<'t>>,
    history: Option<&'static str>,
    place: Place,
}

impl<'t> DiagramParser<'t, '_> {
    pub(super) fn arrow_or_state(&mut self) -> Option<()> {
        let from = self.arrow_end()?;
        if self.cursor.eat("-->").is_some() {
            let to = self.arrow_end()?;
            return self.arrow(&from, &to);
        }
        let id = from.id.filter(|_| from.history.is_none()).or_else(|| self.expected("`-->`"))?;
        let (state, description) =
            (self.mention(id, MentionKind::Declaration), self.text_after_colon());
        self.describe(state, description);
        self.end("`-->`, `:` or the end of the line")
    }

    fn arrow(&mut self, from: &ArrowEnd<'t>, to: &ArrowEnd<'t>) -> Option<()> {
        let label = self.text_after_colon();
        self.end("`:` or the end of the line")?;
        let (region, place) = (*self.open.last()?, from.place.to(to.place));
        let source = from.id.map(|id| self.mention(id, MentionKind::Source));
        let is_start = from.id.is_none() && from.history.is_none();
        let mention = if is_start { MentionKind::Anchor } else { MentionKind::Target };
        let target = to.id.map(|id| self.mention(id, mention)).or(to.history.and(region.owner));
        let problem = match (source, target) {
            _ if from.history.is_some() => "with no history, a state enters its initial state",
            (_, None) if to.history.is_some() => "only the inside of a state has history",
            (None, None) => "it touches no state",
            (None, _) if to.history.is_some() => "history belongs on the arrows into the block",
            _ => {
                let history = to.history;
                let arrow =
                    DiagramArrow { from: source, to: target, history, label, region, place };
                self.diagram.arrows.push(arrow);
                return Some(());
            }
        };
        self.report.warning(Code::NotImported, place, format!("this arrow is left out: {problem}"));
        Some(())
    }

    fn arrow_end(&mut self) -> Option<ArrowEnd<'t>> {
        let is_pseudostate = starts_with_pseudostate(self.cursor.after_spaces());
        let mut open = if is_pseudostate { self.cursor.eat("[") } else { None };
        let id = if open.is_some() { None } else { Some(self.id()?) };
        let mut end = ArrowEnd { id, history: None, place: id.map(|id| id.place).or(open)? };
        if id.is_some() && self.cursor.rest().starts_with("[H") {
            open = self.cursor.eat("[");
        }
        if open.is_some() {
            let (history, star) = (self.cursor.eat("H"), self.cursor.eat("*"));
            end.history = history.map(|_| if star.is_some() { "deep" } else { "shallow" });
            end.place = end.place.to(self.cursor.eat("]").or_else(|| self.expected("`]`"))?);
        }
        self.style_class()?;
        Some(end)
    }
}
