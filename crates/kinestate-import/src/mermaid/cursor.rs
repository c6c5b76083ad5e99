//! Reading the words of a diagram. Nothing looks further ahead than the next statement, so even a
//! file of one long line takes linear time.

use kinestate_compiler::{Place, Placed};

use super::prose;

pub(super) type Word<'t> = Placed<&'t str>;

pub(super) const APPEARANCE_KEYWORDS: [&str; 7] =
    ["direction", "classDef", "class", "style", "click", "scale", "hide"];

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    rest: &'t str,
    /// Where `rest` starts in the file.
    at: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, at: usize) -> Self {
        Self { rest: text, at }
    }

    pub(super) fn rest(&self) -> &'t str {
        self.rest
    }

    pub(super) fn take(&mut self, length: usize) -> Word<'t> {
        let (value, rest) = self.rest.split_at(length);
        let place = (self.at..self.at + length).into();
        *self = Self::new(rest, self.at + length);
        Word { value, place }
    }

    fn take_until(&mut self, ends: impl Fn(&str) -> bool) -> Word<'t> {
        let mut starts = self.rest.char_indices().map(|(at, _)| at);
        self.take(starts.find(|&at| ends(&self.rest[at..])).unwrap_or(self.rest.len()))
    }

    /// The rest of the line. Its end is stepped over.
    pub(super) fn line(&mut self) -> Word<'t> {
        let line = self.take_until(|rest| rest.starts_with('\n'));
        self.take(self.rest.len().min(1));
        line
    }

    fn skip_spaces(&mut self) {
        let is_space = |c: char| c != '\n' && (c.is_whitespace() || prose::is_invisible(c));
        self.take_until(|rest| !rest.starts_with(is_space));
    }

    /// Steps over what lies between statements.
    pub(super) fn skip_blank(&mut self) {
        loop {
            self.skip_spaces();
            if self.rest.starts_with(['\n', ';']) {
                self.take(1);
            } else if self.rest.starts_with("%%") && !self.rest.starts_with("%%{") {
                self.line();
            } else {
                return;
            }
        }
    }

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

    pub(super) fn name(&mut self) -> Option<Word<'t>> {
        self.skip_spaces();
        Some(self.take_until(ends_name)).filter(|name| !name.value.is_empty())
    }

    /// What comes next, for a message. It is empty at the end of a line.
    pub(super) fn next_word(mut self) -> Word<'t> {
        self.skip_spaces();
        self.take_until(|rest| rest.starts_with(char::is_whitespace))
    }

    /// The text up to `close`, which is stepped over. If there is none, everything is.
    pub(super) fn until(&mut self, close: &str) -> Option<Word<'t>> {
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
        self.rest.is_empty()
            || self.rest.starts_with(['\n', ';', '}'])
            || self.rest.starts_with("%%")
    }

    /// Whether what follows looks like a statement, and not like more of a sentence.
    pub(super) fn at_statement(mut self) -> bool {
        let mut keywords = ["state", "note"].iter().chain(&APPEARANCE_KEYWORDS);
        if keywords.any(|word| self.command(word).is_some()) {
            return true;
        }
        self.name();
        ["--", ":", "[*]"].iter().any(|sign| self.eat(sign).is_some())
    }

    /// Free text, up to a comment, the next statement or the `}` of a block around it.
    pub(super) fn text(&mut self, in_block: bool) -> Word<'t> {
        self.skip_spaces();
        let (mut end, mut braces) = (self.rest.len(), 0_usize);
        for (at, character) in self.rest.char_indices() {
            let after = &self.rest[at + character.len_utf8()..];
            let ends = match character {
                '\n' => true,
                '%' => after.starts_with('%'),
                '}' => in_block && braces == 0,
                ';' if !prose::ends_in_entity(&self.rest[..at]) => {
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

fn ends_name(rest: &str) -> bool {
    rest.chars().next().is_none_or(|c| c.is_whitespace() || c.is_control())
        || rest.starts_with([':', ';', '{', '}', '[', '"', '|', '→'])
        || ["--", "->", "–>", "—>", "%%", "<<"].iter().any(|sign| rest.starts_with(sign))
}
