//! The file as text, for what no control can fix: broken syntax and unknown keys.

use egui::{Id, Label, RichText, ScrollArea, TextEdit, Ui};

use crate::model::Edit;
use crate::ui::{EditorState, Palette};
use crate::view::DraftView;

pub(crate) fn text(ui: &mut Ui, view: &DraftView<'_>, editor: &mut EditorState) {
    let mut text = view.draft.text().to_owned();
    // The space is kept while nothing is wrong, so that the text does not jump as it is typed.
    ScrollArea::both()
        .id_salt("error")
        .min_scrolled_height(110.0)
        .max_height(110.0)
        .auto_shrink(false)
        .show(ui, |ui| match view.findings.list.iter().find(|finding| finding.is_error()) {
            Some(first) => {
                let error = RichText::new(first.diagnostic.to_string())
                    .monospace()
                    .color(Palette::of(ui).exit);
                ui.add(Label::new(error).extend())
            }
            None => ui.weak("The file has no errors."),
        });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let field = TextEdit::multiline(&mut text).id(Id::unique("text")).code_editor().margin(8);
        let field = field.interactive(!view.is_read_only()).min_size(ui.available_size());
        ui.add(field.desired_width(f32::INFINITY)).accessible_name("The file's text")
    });
    if text != view.draft.text() {
        editor.request(Edit::Rewrite(text));
    }
}
