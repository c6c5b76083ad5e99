//! Source files: their decoded text, places in it, and diagnostics.

pub(crate) mod code;
pub(crate) mod diagnostic;
pub(crate) mod files;
pub(crate) mod inclusion;
pub mod limits;
mod render;
pub(crate) mod reporter;
pub mod text;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::{Code, Diagnostic};

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Place {
    /// From the start of this place to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Place {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

/// A value with the place where it was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed<T> {
    /// The value.
    pub value: T,
    /// Its place, including any quotes.
    pub place: Place,
}

/// A string with its place.
pub type PlacedText = Placed<String>;

impl PlacedText {
    /// The place of `range` within a quoted string. If the string has escapes, the whole string's place.
    pub(crate) fn place_of(&self, range: Range<usize>) -> Place {
        if self.place.end - self.place.start != self.value.len() + 2 {
            return self.place;
        }
        let start = self.place.start + 1;
        (start + range.start..start + range.end).into()
    }
}

/// The text of one file.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    index: OnceLock<LineIndex>,
}

/// Makes a line and column cheap to find, even in a file that is one long line.
#[derive(Debug)]
struct LineIndex {
    line_starts: Vec<usize>,
    /// The number of characters before each multiple of [`STRIDE`] bytes.
    characters: Vec<usize>,
}

const STRIDE: usize = 1024;

impl Source {
    /// Wraps text that is already in memory. `path` names it in messages, and locates its timelines.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Result<Arc<Self>, Diagnostic> {
        Self::decode(path, text.into().into_bytes())
    }

    /// Decodes a file's bytes: UTF-8 or UTF-16, with or without a byte-order mark.
    pub fn decode(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Arc<Self>, Diagnostic> {
        Self::decode_within(path.into(), bytes, limits::FILE_BYTES)
    }

    fn decode_within(path: PathBuf, bytes: Vec<u8>, limit: usize) -> Result<Arc<Self>, Diagnostic> {
        if bytes.len() > limit {
            let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
            return Err(Diagnostic::about_file(&path, Code::Limit, message));
        }
        let decoded = match Encoding::of(&bytes) {
            Encoding::Utf16Le => decode_utf16(&bytes, u16::from_le_bytes),
            Encoding::Utf16Be => decode_utf16(&bytes, u16::from_be_bytes),
            Encoding::Utf8 => String::from_utf8(bytes).map_err(|error| {
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()])
                    .into_owned()
            }),
        };
        match decoded {
            Ok(text) => Ok(Arc::new(Self::cleaned(path, text))),
            Err(readable) => {
                let source = Arc::new(Self::cleaned(path, readable + "\u{FFFD}"));
                let end = source.text.len();
                let message = "this is not UTF-8 or UTF-16 text";
                let mut error =
                    Diagnostic::error(&source, Code::Syntax, (end - 3..end).into(), message);
                error.help("save the file as UTF-8");
                Err(error)
            }
        }
    }

    /// Its text with the encoding, byte-order mark and line ends of the file `original`.
    pub fn encoded_like(&self, original: &[u8]) -> Vec<u8> {
        let encoding = Encoding::of(original);
        let has = |text| {
            let bytes = encoding.encode(text);
            original.windows(bytes.len()).any(|window| window == bytes)
        };
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| has(end)).unwrap_or("\n");
        let mark = if original.starts_with(&encoding.encode("\u{FEFF}")) { "\u{FEFF}" } else { "" };
        encoding.encode(&format!("{mark}{}", self.text.replace('\n', line_end)))
    }

    pub(crate) fn empty(path: &Path) -> Arc<Self> {
        Arc::new(Self::cleaned(path.to_owned(), String::new()))
    }

    fn cleaned(path: PathBuf, mut text: String) -> Self {
        text.drain(..text.len() - text.trim_start_matches('\u{FEFF}').len());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Self { path, text, index: OnceLock::new() }
    }

    /// The file's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, with no byte-order mark and with `\n` between lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, of a byte. Both start at 1.
    pub fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let index = self.index();
        let offset = offset.min(self.text.len());
        let before = |offset: usize| {
            let block = offset / STRIDE;
            index.characters[block] + characters(&self.text.as_bytes()[block * STRIDE..offset])
        };
        let line = index.line_starts.partition_point(|&start| start <= offset);
        (line, before(offset) - before(index.line_starts[line - 1]) + 1)
    }

    /// The byte range of a line, without its line end.
    pub(crate) fn line(&self, line: usize) -> Range<usize> {
        let starts = &self.index().line_starts;
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    fn index(&self) -> &LineIndex {
        self.index.get_or_init(|| {
            let line_ends = self.text.match_indices('\n').map(|(at, _)| at + 1);
            let totals = self.text.as_bytes().chunks(STRIDE).scan(0, |total, block| {
                *total += characters(block);
                Some(*total)
            });
            LineIndex {
                line_starts: [0].into_iter().chain(line_ends).collect(),
                characters: [0].into_iter().chain(totals).collect(),
            }
        })
    }
}

fn characters(utf8: &[u8]) -> usize {
    utf8.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Self::Utf16Le,
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// The text, or else as much of it as is valid.
fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_across_blocks() {
        let source = Source::new("a", format!("\u{FEFF}x\r\n{}y", "é".repeat(2000))).unwrap();
        assert_eq!(source.line_and_column(source.text().len() - 1), (2, 2001));
        assert_eq!(source.line_and_column(0), (1, 1));
    }

    #[test]
    fn a_byte_that_is_not_text_is_placed() {
        let error = Source::decode("a", b"{\n \"caf\xE9\"}".to_vec()).unwrap_err();
        assert_eq!((error.code(), error.line(), error.column()), (Code::Syntax, 2, 6));
    }
}
