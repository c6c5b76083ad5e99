//! The list of errors and warnings.

use egui::{Atom, AtomExt, Button, RichText, ScrollArea, Ui};
use kinestate_compiler::text::printable;

use crate::model::ItemPath;
use crate::ui::{EditorState, Palette, widgets};
use crate::view::DraftView;

const ROW: f32 = 24.0;

pub(crate) fn problems(ui: &mut Ui, view: &DraftView<'_>, editor: &mut EditorState) {
    let (findings, palette) = (&view.findings.list, Palette::of(ui));
    if findings.is_empty() {
        widgets::hint(ui, "Nothing is wrong that a check can find.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, findings.len(), |ui, rows| {
        for finding in &findings[rows] {
            let diagnostic = &finding.diagnostic;
            let place = match &finding.item {
                Some(ItemPath::Node(path) | ItemPath::Transition(path, _)) => path.clone(),
                None if finding.address.is_some() => "the machine".to_owned(),
                None => format!(
                    "{}:{}",
                    diagnostic.file().file_name().unwrap_or_default().display(),
                    diagnostic.line()
                ),
            };
            let code = RichText::new(diagnostic.code().as_str())
                .color(palette.severity(diagnostic.severity()));
            let place = RichText::new(printable(&place)).weak().atom_max_width(160.0);
            let message = diagnostic.message().atom_shrink(true);
            let line = Button::selectable(false, (code, message, Atom::grow(), place))
                .gap(10.0)
                .truncate();
            let mut line = ui.add_sized([ui.available_width(), ROW], line);
            if let Some(advice) = diagnostic.advice() {
                line = line.on_hover_text(advice);
            }
            match &finding.item {
                _ if !line.clicked() => {}
                Some(item) => editor.reveal(item.clone()),
                None => editor.selection.clear(),
            }
        }
    });
}
