//! The panel for whatever is selected, or else for the machine.

use egui::{Label, RichText, Ui};
use kinestate_compiler::text::printable;
use kinestate_compiler::tree::Address;

use super::form::Form;
use super::{layers, properties, state, transition};
use crate::model::Item;
use crate::subject::Subject;
use crate::ui::{Desk, widgets};

pub(crate) fn inspector(ui: &mut Ui, subject: &Subject<'_>, desk: &mut Desk) {
    let outline = subject.draft.outline();
    match &desk.selection.clone()[..] {
        [] => machine(ui, subject, desk),
        [item @ Item::Node(path)] => {
            let Some(node) = outline.node(path) else { return };
            heading(ui, outline.nodes[node].title(), subject, Some(item));
            state::node(ui, subject, desk, node);
        }
        [item @ Item::Row(source, index)] => {
            let Some(row) = outline.row(source, *index) else { return };
            heading(ui, &transition::title(outline, row), subject, Some(item));
            transition::why(ui, subject, row);
            transition::transition(ui, subject, desk, row);
        }
        several => {
            ui.heading(format!("{} selected", several.len()));
            widgets::hint(ui, "Drag them together, or drop them on a state to put them inside it.");
        }
    }
}

/// A title, with the findings about `item` under it.
fn heading(ui: &mut Ui, title: &str, subject: &Subject<'_>, item: Option<&Item>) {
    ui.add(Label::new(RichText::new(printable(title)).heading()).truncate());
    ui.add_space(2.0);
    let findings = subject.findings.list.iter().filter(|finding| finding.item.as_ref() == item);
    findings.take(8).for_each(|finding| widgets::finding(ui, finding));
}

fn machine(ui: &mut Ui, subject: &Subject<'_>, desk: &mut Desk) {
    heading(ui, "Machine", subject, None);
    let Some(mut machine) = Form::new(subject, desk, &Address::default()) else {
        return;
    };
    ui.add_enabled_ui(!subject.is_read_only(), |ui| {
        machine.lines(ui, &["name"]);
        machine.notes(ui);
        machine.lines(ui, &["version"]);
        ui.separator();
        properties::properties(ui, &mut machine, "Values beneath every state's.");
        ui.separator();
        layers::regions(ui, &mut machine, None);
    });
}
