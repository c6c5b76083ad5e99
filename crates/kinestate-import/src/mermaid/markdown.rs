//! Finding the parts of a file that may be diagrams: all of it, or its fenced blocks and tags.

use std::borrow::Cow;

use kinestate_compiler::Place;

use super::cursor::DiagramCursor;
use super::preamble::{self, HEADERS, Preamble};

/// How web pages and site generators embed a diagram: the start and end of the opening tag, and
/// the start of the closing tag.
const TAGS: [[&str; 3]; 5] = [
    ["<pre", ">", "</pre"],
    ["<div", ">", "</div"],
    ["<mermaid", ">", "</mermaid"],
    ["{{", "}}", "{{"],
    ["{%", "%}", "{%"],
];

#[derive(Default)]
pub(super) struct MarkdownScan<'t> {
    pub(super) blocks: Vec<MarkdownBlock<'t>>,
    /// Diagram headers that do not start a block, so that no diagram is skipped silently.
    pub(super) stray_headers: Vec<Place>,
}

/// Text that may be a diagram.
pub(super) struct MarkdownBlock<'t> {
    /// The `>` marks of block quotes are replaced by spaces, so that offsets match the file.
    text: Cow<'t, str>,
    /// Its offset in the file.
    start: usize,
    pub(super) heading: Option<&'t str>,
}

impl MarkdownBlock<'_> {
    /// Returns `None` if this is not a state diagram.
    pub(super) fn preamble(&self) -> Option<Preamble<'_>> {
        preamble::read(DiagramCursor::new(&self.text, self.start))
    }
}

/// The opening line of a fenced block.
struct CodeFence<'t> {
    mark: char,
    length: usize,
    /// How many block quotes lie around it.
    quotes: usize,
    language: &'t str,
}

pub(super) fn scan(file: &str) -> MarkdownScan<'_> {
    let mut scan = MarkdownScan::default();
    let whole = MarkdownBlock { text: file.into(), start: 0, heading: None };
    if whole.preamble().is_some() {
        scan.blocks.push(whole);
        return scan;
    }
    let (mut at, mut heading, mut previous) = (preamble::front_matter(file).len(), None, "");
    while let Some(line) = file[at..].split_inclusive('\n').next() {
        let content = without_containers(line).trim_end();
        if let Some(fence) = CodeFence::opened_by(line) {
            let start = at + line.len();
            let (text, length) = fence.body(&file[start..]);
            let block = MarkdownBlock { text: text.into(), start, heading };
            if block.preamble().is_none() && fence.language.eq_ignore_ascii_case("mermaid") {
                scan.stray_headers.extend(header_in(&file[at..start + length], at));
            }
            scan.blocks.push(block);
            (at, previous) = (start + length, "");
        } else if let Some((tag_length, closing_tag)) = opening_tag(line)
            && !file[at + tag_length..].trim_start().starts_with(['`', '~'])
        {
            let start = at + tag_length;
            let end = file[start..].find(closing_tag).map_or(file.len(), |length| start + length);
            let block = MarkdownBlock { text: file[start..end].into(), start, heading };
            if block.preamble().is_none() {
                scan.stray_headers.extend(header_in(&block.text, start));
            }
            scan.blocks.push(block);
            (at, previous) = (end, "");
        } else if content.starts_with("<!--") {
            at = file[at..].find("-->").map_or(file.len(), |end| at + end + "-->".len());
            previous = "";
        } else {
            scan.stray_headers.extend(header_in(line, at));
            let title = heading_of(content, previous);
            heading = title.or(heading);
            (at, previous) = (at + line.len(), if title.is_some() { "" } else { content });
        }
    }
    scan
}

/// If `line` opens a Mermaid tag: the offset just after that tag, and how the closing one starts.
fn opening_tag(line: &str) -> Option<(usize, &'static str)> {
    let content = without_containers(line);
    let [_, end, closing] = TAGS.iter().find(|[start, ..]| content.starts_with(start))?;
    let (tag, rest) = content.split_once(end)?;
    let opens = tag.contains("mermaid") && !tag.contains("/mermaid") && !tag.contains("endmermaid");
    opens.then_some((line.len() - rest.len(), closing))
}

/// The first line of `text`, which is at offset `at`, that holds a header and no prose.
fn header_in(text: &str, mut at: usize) -> Option<Place> {
    text.split_inclusive('\n').find_map(|line| {
        let start = at;
        at += line.len();
        let content = without_containers(line).trim_start_matches(['`', '~']);
        let word = content.trim_start_matches("mermaid").trim();
        HEADERS.contains(&word).then(|| (start..start + line.trim_end().len()).into())
    })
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

/// The heading text, if `line` is a `#` heading or underlines the `previous` line.
fn heading_of<'t>(line: &'t str, previous: &'t str) -> Option<&'t str> {
    let title = line.trim_start_matches('#');
    if title.len() < line.len() && title.starts_with([' ', '\t']) {
        return Some(title.trim_end_matches('#').trim());
    }
    let underlines = |mark| line.len() > 1 && line.chars().all(|c| c == mark);
    (!previous.is_empty() && (underlines('=') || underlines('-'))).then_some(previous)
}

impl<'t> CodeFence<'t> {
    fn opened_by(line: &'t str) -> Option<Self> {
        let content = without_containers(line);
        let mark = content.chars().next().filter(|mark| "`~:".contains(*mark))?;
        let info = content.trim_start_matches(mark);
        let length = content.len() - info.len();
        let language = info.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
        let language = language.unwrap_or_default();
        // Some wikis fence diagrams with colons. Other such blocks hold more Markdown.
        let is_fence = if mark == ':' {
            language.eq_ignore_ascii_case("mermaid")
        } else {
            !info.contains('`')
        };
        let quotes = line[..line.len() - content.len()].matches('>').count();
        (length >= 3 && is_fence).then_some(Self { mark, length, quotes, language })
    }

    /// The text of the block at the start of `rest`, and its length including the closing fence.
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
