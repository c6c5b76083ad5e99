//! The machine's inputs, listeners and events.

use egui::{Id, Ui};
use kinestate_compiler::Json;
use kinestate_compiler::document::DeclaredType;
use kinestate_compiler::tree::Address;
use kinestate_compiler::words::{INPUT_TYPES, POINTER_EVENTS};

use super::form::{self, Control, Form, object, pick};
use crate::model::{Edit, unused_name};
use crate::ui::{EditorState, Icon, widgets};
use crate::view::DraftView;

pub(crate) fn declarations(ui: &mut Ui, view: &DraftView<'_>, editor: &mut EditorState) {
    let Some(mut machine) = Form::new(view, editor, &Address::default()) else {
        return;
    };
    inputs(ui, &mut machine);
    ui.separator();
    listeners(ui, &mut machine);
    ui.separator();
    events(ui, &mut machine);
}

fn inputs(ui: &mut Ui, machine: &mut Form<'_>) {
    let (add, node) = (machine.section(ui, "inputs", "Add input"), machine.node);
    if let Some(kind) = pick(&add, &|| INPUT_TYPES.all().map(String::from).collect()) {
        let name =
            unused_name("input", |name| node.list("inputs").any(|it| it.text_of("name") == name));
        let input = machine
            .append("inputs", object([("name", Json::String(name)), ("type", Json::String(kind))]));
        machine.editor.focus = Some(Id::unique(input.join("name")));
    }
    if node.list("inputs").next().is_none() {
        widgets::hint(ui, "Values that the game sets and transitions test.");
    }
    machine.each("inputs", "Input", |input, index| {
        let line = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            input.name_field(ui, widgets::width_before(ui, 2) - 85.0, |name| {
                Edit::RenameInput(index, name.into())
            });
            input.control(ui, "type", 82.0);
            input.element_buttons(ui)
        });
        if line.inner {
            widgets::card(ui, |ui| {
                match INPUT_TYPES.meaning(input.node.text_of("type")) {
                    Some(DeclaredType::Trigger) => input.lines(ui, &["buffer"]),
                    Some(DeclaredType::Bool) => {
                        input.custom_line(ui, "defaultValue", Control::Flag)
                    }
                    Some(DeclaredType::Number) | None => input.lines(ui, &["defaultValue"]),
                }
                input.details(ui);
            });
        }
    });
}

fn listeners(ui: &mut Ui, machine: &mut Form<'_>) {
    let inputs = form::inputs(machine.view.draft, |_| true);
    let add = machine.section(ui, "listeners", "Add listener");
    if let Some(event) = pick(&add, &|| POINTER_EVENTS.all().map(String::from).collect()) {
        // `pointerExit` and `pointerUp` usually undo the listener before them.
        let action = if matches!(&*event, "pointerExit" | "pointerUp") { "reset" } else { "set" };
        let last = machine.node.list("listeners").last().filter(|_| action == "reset");
        let input = last
            .map(|last| last.text_of("inputName"))
            .or(inputs.last().map(|&(name, _)| name))
            .unwrap_or_default();
        let listener = [
            ("event", Json::String(event)),
            ("inputName", input.into()),
            ("action", action.into()),
        ];
        machine.append("listeners", object(listener));
    }
    if machine.node.list("listeners").next().is_none() {
        widgets::hint(ui, "What the pointer does to an input.");
    }
    machine.each("listeners", "Listener", |listener, _| {
        widgets::card(ui, |ui| {
            let line = ui.horizontal(|ui| {
                listener.control(ui, "event", widgets::width_before(ui, 2));
                listener.element_buttons(ui)
            });
            ui.horizontal(|ui| {
                listener.control(ui, "action", 76.0);
                listener.control(ui, "inputName", ui.available_width());
            });
            if line.inner {
                listener.lines(ui, &["value"]);
                listener.details(ui);
            }
        });
    });
}

fn events(ui: &mut Ui, machine: &mut Form<'_>) {
    let (events, list) = (machine.view.draft.events(), machine.address.join("events"));
    let id = |index: usize| Id::unique(("event", index));
    if machine.section(ui, "events", "Add event").clicked() {
        machine.editor.request(Edit::AddEvent(unused_name("EVENT", |name| {
            events.iter().any(|it| it == name)
        })));
        machine.editor.focus = Some(id(events.len()));
    }
    if events.is_empty() {
        widgets::hint(ui, "Messages that the game sends, which act at once.");
    }
    for (index, event) in events.iter().enumerate() {
        ui.horizontal(|ui| {
            let (width, rename) = (widgets::width_before(ui, 1), |name: &str| {
                Edit::RenameEvent(event.clone(), name.into())
            });
            let field = machine.editor.field(
                ui,
                id(index),
                event,
                |field| field.desired_width(width),
                rename,
            );
            if let Some(declared) = machine.node.list("events").position(|it| it.text() == event) {
                machine.flag_findings(ui, &field, &list.join(declared));
                if Icon::Close.button(ui, &format!("Remove event {}", index + 1)).clicked() {
                    machine.editor.request(Edit::Remove(list.join(declared)));
                }
            } else {
                ui.disable();
                Icon::Close
                    .button(ui, &format!("Remove event {}", index + 1))
                    .on_disabled_hover_text(
                        "It goes with the last transition or action that names it",
                    );
            }
            field.accessible_name(format!("Event {}", index + 1));
        });
    }
}
