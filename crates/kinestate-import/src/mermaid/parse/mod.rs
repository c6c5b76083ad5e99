//! Reading the statements of a diagram.

mod arrows;
mod notes;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Code, Place, PlacedText, Reporter, limits};

use super::cursor::{DiagramCursor, LAYOUT_KEYWORDS, Lexeme, STYLE_KEYWORDS};
use super::diagram::{DiagramRegion, StateDiagram, StateIndex, Stereotype};
use super::nesting::{self, BlockClaims, MentionKind};
use super::preamble::Preamble;
use crate::machine::report_limit;

struct DiagramParser<'t, 'r> {
    cursor: DiagramCursor<'t>,
    report: &'r mut Reporter,
    diagram: StateDiagram,
    claims: BlockClaims<'t>,
    /// The top level, and then each block that is not closed yet.
    open: Vec<DiagramRegion>,
    /// The `{` of each of those blocks.
    braces: Vec<Place>,
}

/// Returns `None` after reporting an error.
pub(super) fn diagram(preamble: Preamble<'_>, report: &mut Reporter) -> Option<StateDiagram> {
    for place in preamble.settings {
        report_appearance("this setting", place, report);
    }
    let mut parser = DiagramParser {
        cursor: preamble.cursor,
        report,
        diagram: StateDiagram { header: preamble.header, ..StateDiagram::default() },
        claims: BlockClaims::default(),
        open: vec![DiagramRegion::default()],
        braces: Vec::new(),
    };
    parser.statements()?;
    parser.claims.report_rivals(&parser.diagram.states, parser.report);
    Some(parser.diagram)
}

impl<'t> DiagramParser<'t, '_> {
    fn statements(&mut self) -> Option<()> {
        let mut is_sound = true;
        self.cursor.skip_blank();
        while !self.cursor.rest().is_empty() {
            let start = self.cursor;
            if self.statement().is_none() {
                is_sound = false;
                // If the skipped line opens or closes a block, later errors would be false.
                self.cursor.line();
                let skipped = &start.rest()[..start.rest().len() - self.cursor.rest().len()];
                if skipped.contains(['{', '}']) {
                    return None;
                }
            }
            self.check_size(start)?;
            self.cursor.skip_blank();
        }
        if !is_sound {
            return None;
        }
        if let Some(&brace) = self.braces.last() {
            return self.unclosed(brace, "}");
        }
        if self.diagram.states.is_empty() {
            self.report.error(Code::BadValue, self.diagram.header, "this diagram has no states");
            return None;
        }
        Some(())
    }

    fn check_size(&mut self, statement: DiagramCursor<'t>) -> Option<()> {
        let limit = if self.diagram.states.len() > limits::STATES {
            format!("{} states", limits::STATES)
        } else if self.diagram.arrows.len() > limits::TRANSITIONS {
            format!("{} transitions", limits::TRANSITIONS)
        } else {
            return Some(());
        };
        report_limit(&limit, statement.next_word().place, self.report)
    }

    fn statement(&mut self) -> Option<()> {
        if self.cursor.rest().starts_with("%%{") {
            let open = self.cursor.eat("%%{")?;
            self.cursor.until("}%%").or_else(|| self.unclosed(open, "}%%"))?;
            report_appearance("this setting", open, self.report);
        } else if let Some(brace) = self.cursor.eat("}") {
            if self.braces.pop().is_none() {
                self.report.error(Code::Syntax, brace, "this `}` closes nothing");
                return None;
            }
            self.open.pop();
        } else if self.divider() {
            self.open.last_mut()?.part += 1;
        } else if self.cursor.command("state").is_some() {
            self.declaration()?;
        } else if let Some(keyword) = self.cursor.command("note") {
            self.note(keyword)?;
        } else if let Some((word, place)) = self.one_of(&STYLE_KEYWORDS) {
            self.rest_of_line();
            report_appearance(&quote(word), place, self.report);
        } else if let Some((word, place)) = self.one_of(&LAYOUT_KEYWORDS) {
            self.text();
            report_appearance(&quote(word), place, self.report);
        } else if !self.accessible_text()? {
            self.arrow_or_state()?;
        }
        Some(())
    }

    fn one_of(&mut self, keywords: &[&'static str]) -> Option<(&'static str, Place)> {
        keywords.iter().find_map(|&word| Some((word, self.cursor.command(word)?)))
    }

    /// Consumes the `--` between two parallel regions, if it comes next.
    fn divider(&mut self) -> bool {
        let after = self.cursor.rest().trim_start_matches('-');
        let dashes = self.cursor.rest().len() - after.len();
        let is_divider = dashes >= 2 && !after.starts_with('>');
        if is_divider {
            self.cursor.take(dashes);
        }
        is_divider
    }

    /// What follows `state`.
    fn declaration(&mut self) -> Option<()> {
        let (mut id, mut title) = (self.id()?, None);
        if self.cursor.keyword("as").is_some() {
            let mut ahead = self.cursor;
            let title_comes_last = ahead.eat("\"").is_some();
            let other = self.id()?;
            title = Some(if title_comes_last { other } else { std::mem::replace(&mut id, other) });
        }
        self.style_class()?;
        let kind = self.kind()?;
        let description = self.text_after_colon();
        // The brace may stand on a line of its own.
        let mut ahead = self.cursor;
        ahead.skip_blank();
        let brace = ahead.eat("{");
        let mention = if brace.is_some() { MentionKind::Anchor } else { MentionKind::Declaration };
        let state = self.mention(id, mention);
        let declared = &mut self.diagram.states[state];
        if kind != Stereotype::Plain {
            (declared.kind, declared.place) = (kind, id.place);
        }
        if let Some(title) = title {
            self.entitle(state, title);
        }
        self.describe(state, description);
        let Some(brace) = brace else { return self.end("`{` or the end of the line") };
        self.cursor = ahead;
        if self.braces.len() == limits::STATE_DEPTH {
            return nesting::report_too_deep(id.place, self.report);
        }
        self.open.push(DiagramRegion { owner: Some(state), part: 0 });
        self.braces.push(brace);
        Some(())
    }

    /// Reads a mark such as `<<choice>>`, if there is one.
    fn kind(&mut self) -> Option<Stereotype> {
        let mut marks = [("<<", ">>"), ("[[", "]]")].into_iter();
        let opened = marks.find_map(|(open, close)| Some((self.cursor.eat(open)?, close)));
        let Some((open, close)) = opened else { return Some(Stereotype::Plain) };
        let word = self.cursor.until(close).filter(|word| !word.value.contains('\n'));
        let word = word.or_else(|| self.unclosed(open, close))?;
        Some(match word.value.trim().to_ascii_lowercase().as_str() {
            "choice" => Stereotype::Choice,
            "fork" => Stereotype::Fork,
            "join" => Stereotype::Join,
            _ => {
                let message =
                    format!("the mark {} is left out: this is a plain state", quote(word.value));
                self.report
                    .warning(Code::NotImported, word.place, message)
                    .help("the marks are `choice`, `fork` and `join`; history is `--> Name[H]`");
                Stereotype::Plain
            }
        })
    }

    fn id(&mut self) -> Option<Lexeme<'t>> {
        match self.cursor.eat("\"") {
            Some(open) => self.cursor.until("\"").or_else(|| self.unclosed(open, "\"")),
            None => self.cursor.name().or_else(|| self.expected("a state")),
        }
    }

    fn style_class(&mut self) -> Option<()> {
        if let Some(sign) = self.cursor.eat(":::") {
            let class = self.cursor.name().or_else(|| self.expected("a class"))?;
            report_appearance("this class", sign.to(class.place), self.report);
        }
        Some(())
    }

    fn mention(&mut self, id: Lexeme<'t>, mention: MentionKind) -> StateIndex {
        let next = self.diagram.states.len();
        let state = self.claims.mention(id, mention, &self.open, &mut self.diagram.states);
        if state == next && id.value.starts_with('[') {
            let message = format!("{} is a plain state, brackets and all", quote(id.value));
            self.report
                .warning(Code::NotImported, id.place, message)
                .help("a start or end is `[*]`");
        }
        state
    }

    fn text(&mut self) -> Lexeme<'t> {
        self.cursor.text(!self.braces.is_empty())
    }

    fn rest_of_line(&mut self) -> Lexeme<'t> {
        self.cursor.rest_of_line(!self.braces.is_empty())
    }

    fn text_after_colon(&mut self) -> Option<PlacedText> {
        self.cursor.eat(":")?;
        let Lexeme { value, place } = self.text();
        (!value.is_empty()).then(|| PlacedText { value: value.into(), place })
    }

    fn end(&mut self, expected: &str) -> Option<()> {
        if self.cursor.at_statement_end() { Some(()) } else { self.expected(expected) }
    }

    fn expected<T>(&mut self, what: &str) -> Option<T> {
        let Lexeme { value: word, place } = self.cursor.next_word();
        let found = if word.is_empty() { "the end of the line".into() } else { quote(word) };
        let error =
            self.report.error(Code::Syntax, place, format!("expected {what}, found {found}"));
        if word.starts_with("-->") {
            error.help("write one arrow a line, with a state or `[*]` at each end");
        } else if word.starts_with(['-', '–', '—', '→', '=', '|']) {
            error.help("an arrow is written `from --> to : label`");
        } else if word.starts_with('{') {
            error.help("a block is written `state Name { … }`");
        } else if word.starts_with(char::is_alphanumeric) {
            error.help("an id has no spaces; a longer name is written `state \"Long name\" as id`");
        }
        None
    }

    fn unclosed<T>(&mut self, open: Place, close: &str) -> Option<T> {
        self.report.error(Code::Syntax, open, format!("this is never closed by `{close}`"));
        None
    }
}

fn report_appearance(what: &str, place: Place, report: &mut Reporter) {
    let message = format!("{what} is left out: it only affects how the diagram is shown");
    report.warning(Code::NotImported, place, message);
}
