//! Printing a diagnostic with its source line, as rustc does.

use std::fmt;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Padding, Renderer, Snippet};

use super::diagnostic::RelatedPlace;
use crate::text::printable;
use crate::{Diagnostic, Place, Severity, Source};

/// How much of a long line is shown on either side of a place, in bytes.
const CONTEXT: usize = 300;

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let details = &self.0;
        let level = if details.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let note = details.scenario.as_ref().map(|scenario| {
            let lines = scenario.lines().map(|line| format!("\n    {line}"));
            format!("this scenario shows it:{}", lines.collect::<String>())
        });
        let excerpt = SourceExcerpt {
            level,
            code: Some(details.code.as_str()),
            message: &details.message,
            source: &details.source,
            place: details.place,
            note: note.as_deref(),
            labels: details.related.iter().chain(&details.includers).collect(),
            help: details.help.as_deref(),
        };
        excerpt.fmt(f)
    }
}

impl Source {
    /// Formats another kind of error, such as a failed `expect`, like a [`Diagnostic`].
    pub fn excerpt<'a>(
        &'a self,
        place: Place,
        message: &'a str,
        note: &'a str,
    ) -> impl fmt::Display + 'a {
        let (place, note) = (Some(place), Some(note));
        SourceExcerpt {
            level: Level::ERROR,
            code: None,
            message,
            source: self,
            place,
            note,
            labels: Vec::new(),
            help: None,
        }
    }
}

struct SourceExcerpt<'a> {
    level: Level<'static>,
    code: Option<&'a str>,
    message: &'a str,
    source: &'a Source,
    place: Option<Place>,
    note: Option<&'a str>,
    labels: Vec<&'a RelatedPlace>,
    help: Option<&'a str>,
}

/// The line at which `place` starts, with `place` marked. Only that line is given to the renderer, so
/// printing many diagnostics does not read the whole file for each.
fn snippet<'a>(
    source: &Source,
    place: Place,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let text = source.text();
    let (number, _) = source.line_and_column(place.start);
    let line = source.line(number);
    let start = text.floor_char_boundary(place.start).clamp(line.start, line.end);
    let end = text.ceil_char_boundary(place.end.min(start + CONTEXT)).clamp(start, line.end);
    let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line.start);
    let to = text.ceil_char_boundary(end + CONTEXT).min(line.end);
    // The renderer replaces the C0 controls. The C1 controls become as many bytes of `?`.
    let shown = text[from..to].replace(|c| ('\u{80}'..='\u{9F}').contains(&c), "??");
    Snippet::source(shown)
        .line_start(number)
        .annotation(kind.span(start - from..end - from).label(label))
}

fn origin(source: &Source, place: Option<Place>) -> Origin<'static> {
    let origin = Origin::path(printable(&source.path().to_string_lossy()).into_owned());
    let Some(place) = place else { return origin };
    // The renderer would count the column from the start of a line that was cut.
    let (line, column) = source.line_and_column(place.start);
    origin.line(line).char_column(column)
}

impl fmt::Display for SourceExcerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut title = self.level.clone().primary_title(self.message);
        if let Some(code) = self.code {
            title = title.id(code);
        }
        let mut group = Group::with_title(title).element(origin(self.source, self.place));
        if let Some(place) = self.place {
            group = group.element(snippet(self.source, place, AnnotationKind::Primary, None));
        }
        for RelatedPlace { source, place, text } in &self.labels {
            if source.path() != self.source.path() {
                group = group.element(Padding).element(origin(source, Some(*place)));
            }
            group = group.element(snippet(source, *place, AnnotationKind::Context, Some(text)));
        }
        for line in self.note.into_iter().flat_map(str::lines) {
            group = group.element(Level::NOTE.no_name().message(line));
        }
        if let Some(help) = self.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if f.alternate() { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.decor_style(DecorStyle::Ascii).render(&[group]);
        for (index, line) in rendered.split_inclusive('\n').enumerate() {
            // The renderer introduces each snippet as another file. Drop those that it cannot name.
            let is_file_header = index > 1
                && !line.contains(['|', '='])
                && line.split_once(":::").is_some_and(|(_, name)| !name.contains(':'));
            f.write_str(if is_file_header { "" } else { line })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;

    #[test]
    fn a_finding_prints_like_rustcs() {
        let source = Source::new("a.json", "{\n  ::: b\n}").unwrap();
        let mut error = Diagnostic::error(&source, Code::Syntax, (4..7).into(), "stray `:::`");
        error.help("remove `:::`");
        let expected = "\
error[syntax]: stray `:::`
 --> a.json:2:3
  |
2 |   ::: b
  |   ^^^
  |
  = help: remove `:::`";
        assert_eq!(error.to_string(), expected);
        assert_eq!(format!("{error:#}").lines().count(), expected.lines().count());
    }
}
