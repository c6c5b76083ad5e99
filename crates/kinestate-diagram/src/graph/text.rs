//! Measuring and wrapping text without a font.

use unicode_width::UnicodeWidthChar;

/// The most characters that a picture shows of one name, condition or list of commands.
const LONGEST: usize = 400;

/// What kind of text a line is, which decides its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRole {
    /// The machine's name.
    Title,
    /// A node's name.
    Name,
    /// A layer's name.
    Layer,
    /// A transition's event.
    Event,
    /// A transition's times or conditions.
    Test,
    /// Commands, and transitions with no target.
    Action,
    /// Interrupt, push and history.
    Manner,
}

/// A line of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// Its kind.
    pub role: TextRole,
    /// Its words.
    pub text: String,
}

impl TextRole {
    /// The size of its font, in pixels.
    pub fn size(self) -> f64 {
        match self {
            Self::Title => 18.0,
            Self::Name => 13.0,
            Self::Layer => 12.0,
            Self::Event | Self::Test | Self::Action | Self::Manner => 11.0,
        }
    }

    /// The height of one of its lines.
    pub fn height(self) -> f64 {
        self.size() + 4.0
    }

    /// Whether its font is bold.
    pub fn is_bold(self) -> bool {
        matches!(self, Self::Title | Self::Name | Self::Layer | Self::Event)
    }

    /// How wide `text` is in a wide sans-serif font, since the viewer chooses the real one.
    pub(super) fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    fn advance(self, character: char) -> f64 {
        let ems = match character {
            'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | '\'' | ':' | ';' | '|' | '/' | '\\' => 0.32,
            'f' | 'r' | 't' | '(' | ')' | '[' | ']' | '!' | '-' => 0.41,
            'm' | 'W' | '@' | '%' => 0.99,
            'w' | 'M' | '<' | '>' | '=' | '+' | '&' | '#' | '~' | '^' => 0.85,
            'A'..='Z' => 0.71,
            _ if character.is_ascii() => 0.62,
            _ => match character.width() {
                Some(0) => 0.0,
                Some(2) => 1.1,
                _ if character.is_uppercase() => 0.85,
                _ => 0.72,
            },
        };
        ems * self.size() * if self.is_bold() { 1.13 } else { 1.0 }
    }

    /// `text` in lines no wider than `room`, broken at spaces where it has any.
    pub(super) fn wrap(self, text: &str, room: f64) -> Vec<TextLine> {
        let cut = text.chars().nth(LONGEST).map(|_| '…');
        let mut lines = Vec::new();
        let (mut line, mut width) = (String::new(), 0.0);
        for character in text.chars().take(LONGEST).chain(cut) {
            while character != ' ' && !line.is_empty() && width + self.advance(character) > room {
                let rest = line.split_off(best_break(&line));
                lines.push(TextLine { role: self, text: line.trim_end().to_owned() });
                width = self.width(&rest);
                line = rest;
            }
            line.push(character);
            width += self.advance(character);
        }
        lines.push(TextLine { role: self, text: line });
        lines
    }
}

/// Where the next line should start. A whole comparison or command reads best on one line.
fn best_break(line: &str) -> usize {
    let after = |mark: &&str| line.rfind(mark).map(|start| start + mark.len());
    let clause = ["&& ", "|| ", ", "].iter().filter_map(after).max();
    let word = after(&" ").filter(|&start| start > "/ ".len());
    clause.or(word).unwrap_or(line.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapped(text: &str) -> Vec<String> {
        TextRole::Test.wrap(text, 120.0).into_iter().map(|line| line.text).collect()
    }

    #[test]
    fn lines_break_between_clauses() {
        assert_eq!(wrapped("[hp <= 1 && speed > 30]"), ["[hp <= 1 &&", "speed > 30]"]);
    }

    #[test]
    fn a_long_word_is_broken_and_nothing_is_lost() {
        let word = "待機".repeat(30);
        let lines = wrapped(&word);
        assert!(lines.iter().all(|line| TextRole::Test.width(line) <= 120.0), "{lines:?}");
        assert_eq!(lines.concat(), word);
    }

    #[test]
    fn endless_text_is_cut_short() {
        assert_eq!(wrapped(&"x".repeat(100_000)).concat(), "x".repeat(LONGEST) + "…");
    }
}
