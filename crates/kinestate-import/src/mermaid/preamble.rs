//! What comes before a diagram's statements: front matter, directives and the header.

use kinestate_compiler::Place;

use super::cursor::DiagramCursor;
use super::prose;

pub(super) struct Preamble<'t> {
    pub(super) title: Option<&'t str>,
    /// Directives, and the keys of the front matter other than its title.
    pub(super) settings: Vec<Place>,
    pub(super) header: Place,
    /// Positioned just after the header.
    pub(super) cursor: DiagramCursor<'t>,
}

pub(super) const HEADERS: [&str; 2] = ["stateDiagram-v2", "stateDiagram"];

/// Returns `None` if the text at `cursor` is not a state diagram.
pub(super) fn read(mut cursor: DiagramCursor<'_>) -> Option<Preamble<'_>> {
    let (mut title, mut settings) = (None, Vec::new());
    loop {
        cursor.skip_blank();
        if cursor.rest().starts_with("%%{") {
            settings.push(cursor.directive()?);
        } else if cursor.rest().starts_with("---") {
            let length = Some(front_matter(cursor.rest()).len()).filter(|&length| length > 0)?;
            let matter = cursor.take(length);
            title = read_keys(DiagramCursor::new(matter.value, matter.place.start), &mut settings);
        } else {
            let header = HEADERS.iter().find_map(|header| cursor.keyword(header))?;
            // Prose may start with the same word.
            let is_header = cursor.at_statement_end() || cursor.at_statement();
            return is_header.then_some(Preamble { title, settings, header, cursor });
        }
    }
}

/// The lines from one `---` to the next, if `text` starts with them.
pub(super) fn front_matter(text: &str) -> &str {
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        match (length, line.trim() == "---") {
            (0, false) => break,
            (1.., true) => return &text[..length + line.len()],
            _ => length += line.len(),
        }
    }
    ""
}

/// Returns the title, and adds the other top-level keys to `settings`.
fn read_keys<'t>(mut matter: DiagramCursor<'t>, settings: &mut Vec<Place>) -> Option<&'t str> {
    let (mut title, mut outermost) = (None, usize::MAX);
    while !matter.rest().is_empty() {
        let line = matter.line();
        let content = line.value.trim_start();
        let indent = line.value.len() - content.len();
        let entry = content.split_once(':').filter(|_| !content.starts_with('#'));
        let Some((key, value)) = entry.filter(|_| indent <= outermost) else { continue };
        outermost = indent;
        if key.trim() == "title" {
            title = Some(prose::unquoted(value.trim()).unwrap_or(value));
        } else {
            let start = line.place.start + indent;
            settings.push((start..start + key.len()).into());
        }
    }
    title
}
