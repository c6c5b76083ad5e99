//! A list of commands: `onEnter`, `onExit` or a transition's `actions`.

use egui::{Id, Ui};
use kinestate_compiler::Json;
use kinestate_compiler::document::DeclaredType;
use kinestate_compiler::mention::Mentioned;

use super::form::{Form, inputs, pick};
use crate::model::Edit;
use crate::ui::widgets;

/// `holder` is the node that the commands belong to.
pub(super) fn commands(ui: &mut Ui, form: &mut Form<'_>, key: &'static str, holder: usize) {
    let title = form.spec(key).label;
    let noun = if key == "actions" { "Action".to_owned() } else { format!("{title} action") };
    let add = form.section(ui, key, &format!("Add {}", noun.to_lowercase()));
    if let Some(command) = pick(&add, &|| examples(form, holder)) {
        form.editor.focus = Some(Id::unique(form.append(key, Json::String(command))));
    }
    form.each(key, &noun, |command, _| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let (width, address) = (widgets::width_before(ui, 3), &command.address);
            let edit = |text: &str| Edit::Replace(address.clone(), text.into());
            let field = command.editor.field(
                ui,
                Id::unique(address),
                command.node.text(),
                |it| it.desired_width(width),
                edit,
            );
            command.flag_findings(ui, &field, address);
            field.accessible_name(&command.name);
            command.order(ui);
            command.remove_button(ui);
        });
    });
}

/// Example commands for every input, event and state, to choose and then adjust.
fn examples(form: &Form<'_>, holder: usize) -> Vec<String> {
    let (draft, mut examples) = (form.view.draft, vec!["do something".to_owned()]);
    for (name, kind) in inputs(draft, |_| true) {
        let name = Mentioned::Input.spell(name);
        examples.extend(match kind {
            DeclaredType::Bool => vec![format!("set {name} true"), format!("set {name} false")],
            DeclaredType::Number => vec![format!("set {name} 0"), format!("add {name} 1")],
            DeclaredType::Trigger => vec![format!("fire {name}")],
        });
    }
    examples.extend(
        draft.events().iter().map(|event| format!("send {}", Mentioned::Event.spell(event))),
    );
    let outline = draft.outline();
    let states = (0..outline.regions.len()).flat_map(|region| outline.states_of(region));
    examples.extend(
        states.map(|it| format!("request {}", Mentioned::State.spell(&outline.spell(it, holder)))),
    );
    examples
}
