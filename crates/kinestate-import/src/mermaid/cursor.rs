//! Reading the words of a diagram. Nothing looks further ahead than the next statement, so even a
//! file of one long line takes linear time.

use kinestate_compiler::{Place, Placed};

use super::prose;

pub(super) type Lexeme<'t> = Placed<&'t str>;

/// Statements that only affect the drawing, and take their whole line: CSS is full of `;`.
pub(super) const STYLE_KEYWORDS: [&str; 4] = ["classDef", "class", "style", "click"];
/// The other statements that only affect the drawing.
pub(super) const LAYOUT_KEYWORDS: [&str; 3] = ["direction", "scale", "hide"];

#[derive(Clone, Copy)]
pub(super) struct DiagramCursor<'t> {
    rest: &'t str,
    /// Where `rest` starts in the file.
    at: usize,
}

impl<'t> DiagramCursor<'t> {
    pub(super) fn new(text: &'t str, at: usize) -> Self {
        Self { rest: text, at }
    }

    pub(super) fn rest(&self) -> &'t str {
        self.rest
    }

    pub(super) fn after_spaces(mut self) -> &'t str {
        self.skip_spaces();
        self.rest
    }

    pub(super) fn take(&mut self, length: usize) -> Lexeme<'t> {
        let (value, rest) = self.rest.split_at(length);
        let place = (self.at..self.at + length).into();
        *self = Self::new(rest, self.at + length);
        Lexeme { value, place }
    }

    fn take_until(&mut self, ends: impl Fn(&str) -> bool) -> Lexeme<'t> {
        let mut starts = self.rest.char_indices().map(|(at, _)| at);
        self.take(starts.find(|&at| ends(&self.rest[at..])).unwrap_or(self.rest.len()))
    }

    /// The rest of the line. The newline is consumed too.
    pub(super) fn line(&mut self) -> Lexeme<'t> {
        let line = self.take_until(|rest| rest.starts_with('\n'));
        self.take(self.rest.len().min(1));
        line
    }

    fn skip_spaces(&mut self) {
        let is_space = |c: char| c != '\n' && (c.is_whitespace() || prose::is_invisible(c));
        self.take_until(|rest| !rest.starts_with(is_space));
    }

    /// Skips white space, `;` and comments.
    pub(super) fn skip_blank(&mut self) {
        loop {
            self.skip_spaces();
            if self.rest.starts_with(['\n', ';']) {
                self.take(1);
            } else if self.at_comment() && !self.rest.starts_with("%%{") {
                self.line();
            } else {
                return;
            }
        }
    }

    /// `#` and `%%` start a comment only where a word could start. `#35;` is an entity code.
    fn at_comment(&self) -> bool {
        self.rest.starts_with("%%")
            || (self.rest.starts_with('#') && prose::entity(self.rest).is_none())
    }

    /// Steps over `sign` if it comes next.
    pub(super) fn eat(&mut self, sign: &str) -> Option<Place> {
        self.skip_spaces();
        self.rest.starts_with(sign).then(|| self.take(sign.len()).place)
    }

    /// Steps over `word` in any letter case, unless it is only the start of a longer name.
    pub(super) fn keyword(&mut self, word: &str) -> Option<Place> {
        self.skip_spaces();
        let (start, after) = self.rest.split_at_checked(word.len())?;
        (start.eq_ignore_ascii_case(word) && ends_name(after)).then(|| self.take(word.len()).place)
    }

    /// Steps over `word` if more words follow, so that a state may still be called `Note`.
    pub(super) fn command(&mut self, word: &str) -> Option<Place> {
        let mut ahead = *self;
        let place = ahead.keyword(word)?;
        ahead.skip_spaces();
        (ahead.rest.starts_with('"') || !ends_name(ahead.rest)).then(|| {
            *self = ahead;
            place
        })
    }

    pub(super) fn name(&mut self) -> Option<Lexeme<'t>> {
        self.skip_spaces();
        if self.at_comment() || self.rest.starts_with('|') {
            return None;
        }
        let mut rest = self.rest;
        while let Some(first) = rest.chars().next().filter(|_| !ends_name(rest)) {
            rest = &rest[prose::entity(rest).map_or(first.len_utf8(), |(_, length)| length)..];
        }
        Some(self.take(self.rest.len() - rest.len())).filter(|name| !name.value.is_empty())
    }

    /// The next word, for an error message. It is empty at the end of a line.
    pub(super) fn next_word(mut self) -> Lexeme<'t> {
        self.skip_spaces();
        self.take_until(|rest| rest.starts_with(char::is_whitespace))
    }

    /// Returns the text up to `close`, and consumes both. With no `close`, it consumes everything.
    pub(super) fn until(&mut self, close: &str) -> Option<Lexeme<'t>> {
        let text = self.take(self.rest.find(close).unwrap_or(self.rest.len()));
        self.eat(close).map(|_| text)
    }

    /// Steps over a `%%{ … }%%`.
    pub(super) fn directive(&mut self) -> Option<Place> {
        let open = self.eat("%%{")?;
        self.until("}%%").map(|_| open)
    }

    pub(super) fn at_statement_end(&mut self) -> bool {
        self.skip_spaces();
        self.rest.is_empty() || self.rest.starts_with(['\n', ';', '}']) || self.at_comment()
    }

    /// Whether what follows looks like a statement, and not like more of a sentence.
    pub(super) fn at_statement(mut self) -> bool {
        let mut keywords = ["state", "note"].iter().chain(&STYLE_KEYWORDS).chain(&LAYOUT_KEYWORDS);
        if keywords.any(|word| self.command(word).is_some()) {
            return true;
        }
        self.name();
        ["--", ":", "[*]"].iter().any(|sign| self.eat(sign).is_some())
    }

    /// Free text, up to the next statement or the `}` of a block around it.
    pub(super) fn text(&mut self, in_block: bool) -> Lexeme<'t> {
        self.take_text(in_block, true)
    }

    /// Like [`Self::text`], but no `;` ends it.
    pub(super) fn rest_of_line(&mut self, in_block: bool) -> Lexeme<'t> {
        self.take_text(in_block, false)
    }

    fn take_text(&mut self, in_block: bool, ends_at_semicolon: bool) -> Lexeme<'t> {
        self.skip_spaces();
        let (mut end, mut braces) = (self.rest.len(), 0_usize);
        for (at, character) in self.rest.char_indices() {
            let after = &self.rest[at + character.len_utf8()..];
            let ends = match character {
                '\n' => true,
                '}' => in_block && braces == 0,
                ';' if ends_at_semicolon && !prose::ends_in_entity(&self.rest[..at]) => {
                    let mut next = Self::new(after, 0);
                    next.at_statement_end() || next.at_statement()
                }
                _ => false,
            };
            if ends {
                end = at;
                break;
            }
            braces += usize::from(character == '{');
            braces = braces.saturating_sub(usize::from(character == '}'));
        }
        self.take(self.rest[..end].trim_end().len())
    }
}

/// Whether `text` starts with `[*`, `[H]` or `[H*]`. Other brackets are part of an id.
pub(super) fn starts_with_pseudostate(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[') else { return false };
    let inside = inside.trim_start_matches([' ', '\t']);
    let after_h = inside.strip_prefix('H').map(|rest| rest.trim_start_matches([' ', '\t']));
    inside.starts_with('*') || after_h.is_some_and(|rest| rest.starts_with([']', '*']))
}

fn ends_name(rest: &str) -> bool {
    rest.chars().next().is_none_or(|c| c.is_whitespace() || c.is_control())
        || rest.starts_with([':', ';', '{', '}', '"', '→'])
        || starts_with_pseudostate(rest)
        || ["--", "->", "–>", "—>", "%%", "<<", "[["].iter().any(|sign| rest.starts_with(sign))
}
