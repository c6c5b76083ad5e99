//! Finding the parts of a file that may be diagrams: all of it, or its fenced blocks.

use std::borrow::Cow;

use super::preamble;

/// Text that may be a diagram.
pub(super) struct Block<'t> {
    /// Has spaces for Markdown's `>` marks, so that every byte keeps its place.
    pub(super) text: Cow<'t, str>,
    /// Where it starts in the file.
    pub(super) start: usize,
    pub(super) heading: Option<&'t str>,
}

/// The opening line of a fenced block.
struct Fence<'t> {
    mark: char,
    length: usize,
    /// How many block quotes lie around it.
    quotes: usize,
    language: &'t str,
}

pub(super) fn blocks(file: &str) -> Vec<Block<'_>> {
    let whole = Block { text: file.into(), start: 0, heading: None };
    if preamble::read(&whole).is_some() {
        return vec![whole];
    }
    let mut blocks = Vec::new();
    let (mut at, mut heading, mut previous) = (preamble::front_matter(file).len(), None, "");
    while let Some(line) = file[at..].split_inclusive('\n').next() {
        let content = without_containers(line).trim_end();
        if let Some(fence) = Fence::opened_by(line) {
            let start = at + line.len();
            let (text, length) = fence.body(&file[start..]);
            if fence.language.is_empty() || fence.language.eq_ignore_ascii_case("mermaid") {
                blocks.push(Block { text: text.into(), start, heading });
            }
            (at, previous) = (start + length, "");
        } else if content.starts_with("<!--") {
            at = file[at..].find("-->").map_or(file.len(), |end| at + end + "-->".len());
            previous = "";
        } else {
            let title = heading_of(content, previous);
            heading = title.or(heading);
            (at, previous) = (at + line.len(), if title.is_some() { "" } else { content });
        }
    }
    blocks
}

/// A line without its indent and the marks of the quotes and lists around it.
fn without_containers(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let marks: &[char] =
            if numbered.len() == line.len() { &['-', '*', '+'] } else { &['.', ')'] };
        match numbered.strip_prefix(marks).filter(|item| item.starts_with([' ', '\t'])) {
            Some(item) => line = item,
            None => return line,
        }
    }
}

/// The heading that `line` is, or that it makes of the line before by underlining it.
fn heading_of<'t>(line: &'t str, previous: &'t str) -> Option<&'t str> {
    let title = line.trim_start_matches('#');
    if title.len() < line.len() && title.starts_with([' ', '\t']) {
        return Some(title.trim_end_matches('#').trim());
    }
    let underlines = |mark| line.len() > 1 && line.chars().all(|c| c == mark);
    (!previous.is_empty() && (underlines('=') || underlines('-'))).then_some(previous)
}

impl<'t> Fence<'t> {
    fn opened_by(line: &'t str) -> Option<Self> {
        let content = without_containers(line);
        let mark = content.chars().next().filter(|mark| "`~:".contains(*mark))?;
        let info = content.trim_start_matches(mark);
        let length = content.len() - info.len();
        let language = info.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        let language = language.unwrap_or_default();
        // Some wikis fence diagrams with colons. Other such blocks hold more Markdown.
        let is_fence = if mark == ':' { language == "mermaid" } else { !info.contains('`') };
        let quotes = line[..line.len() - content.len()].matches('>').count();
        (length >= 3 && is_fence).then_some(Self { mark, length, quotes, language })
    }

    /// The block at the start of `rest`, and the bytes that it takes with its closing fence.
    fn body(&self, rest: &str) -> (String, usize) {
        let mut text = String::new();
        for line in rest.split_inclusive('\n') {
            let unquoted =
                (0..self.quotes).try_fold(line, |line, _| line.trim_start().strip_prefix('>'));
            let Some(content) = unquoted else { break };
            let marks = content.trim();
            if marks.len() >= self.length && marks.chars().all(|c| c == self.mark) {
                let length = text.len() + line.len();
                return (text, length);
            }
            text.extend(std::iter::repeat_n(' ', line.len() - content.len()));
            text.push_str(content);
        }
        let length = text.len();
        (text, length)
    }
}
