//! The fixed values of the machine, a state or a blend entry.

use egui::{Id, Ui};
use kinestate_compiler::Json;

use super::form::{Form, pick, scalar};
use crate::model::{Edit, unused_name};
use crate::play::STAGE_PROPERTIES;
use crate::ui::{Icon, widgets};

const OTHER: &str = "Another property…";
const VALUE_WIDTH: f32 = 72.0;

/// `purpose` is shown as a hint while there are no properties.
pub(super) fn properties(ui: &mut Ui, form: &mut Form<'_>, purpose: &str) {
    let (node, address) = (form.node, form.address.join("properties"));
    let members: Vec<_> =
        node.get("properties").into_iter().flat_map(|all| all.members()).collect();
    let is_there = |name: &str| members.iter().any(|(other, _)| *other == name);
    let id = |index: usize, part: &str| Id::unique((&address, index, part));
    let add = form.section(ui, "properties", "Add property");
    if let Some(name) =
        pick(&add, &|| suggestions(form).into_iter().filter(|name| !is_there(name)).collect())
    {
        let is_other = name == OTHER;
        let name = if is_other { unused_name("Component.field", is_there) } else { name };
        let usual = STAGE_PROPERTIES
            .iter()
            .find(|(known, _)| *known == name)
            .map_or(0.0, |&(_, value)| value);
        form.editor.request(Edit::AddProperty(form.address.clone(), name, usual.into()));
        form.editor.focus = Some(id(members.len(), if is_other { "name" } else { "value" }));
    }
    if members.is_empty() && !purpose.is_empty() {
        widgets::hint(ui, purpose);
    }
    for (index, &(name, value)) in members.iter().enumerate() {
        let (own, label) = (address.join(name), form.called(&format!("Property {}", index + 1)));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = widgets::width_before(ui, 1) - VALUE_WIDTH - 3.0;
            let rename = |new: &str| Edit::RenameProperty(address.clone(), name.into(), new.into());
            let field = form.editor.field(
                ui,
                id(index, "name"),
                name,
                |it| it.desired_width(width),
                rename,
            );
            form.flag_findings(ui, &field, &own);
            field.accessible_name(format!("{label} name"));

            let looks_bare = value.as_str().is_some() && value.scalar().is_some();
            let shown =
                if looks_bare { format!("\"{}\"", value.text()) } else { value.text().to_owned() };
            let edit = |text: &str| Edit::Replace(own.clone(), literal(text));
            let field = form.editor.field(
                ui,
                id(index, "value"),
                &shown,
                |it| it.desired_width(VALUE_WIDTH),
                edit,
            );
            field
                .accessible_name(format!("{label} value"))
                .on_hover_text("A number, true or false, or any text");
            if Icon::Close.button(ui, &format!("Remove {}", label.to_lowercase())).clicked() {
                form.editor.request(Edit::Remove(own.clone()));
            }
        });
    }
}

/// Parses a typed value. Quotes keep a number or a bool as text.
fn literal(text: &str) -> Json {
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or_else(|| scalar(text), Json::from)
}

/// The machine's existing properties, followed by those that the stage shows.
fn suggestions(form: &Form<'_>) -> Vec<String> {
    let named = form.view.findings.chart.iter().flat_map(|chart| chart.properties());
    let mut names: Vec<_> = named.map(|property| property.name().to_owned()).collect();
    for (name, _) in STAGE_PROPERTIES {
        if !names.iter().any(|other| other == name) {
            names.push((*name).to_owned());
        }
    }
    names.push(OTHER.into());
    names
}
