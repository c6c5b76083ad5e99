//! The fixed values of the machine, a state or a blend entry.

use egui::Ui;

use super::form::{Form, pick};
use super::lists;
use crate::model::{Edit, unused_name};
use crate::play::STAGE_PROPERTIES;
use crate::ui::widgets;

const OTHER: &str = "Another property…";

/// `purpose` is shown as a hint while there are no properties.
pub(super) fn properties(ui: &mut Ui, form: &mut Form<'_>, purpose: &str) {
    let (node, address) = (form.node, form.address.join("properties"));
    let members: Vec<_> =
        node.get("properties").into_iter().flat_map(|all| all.members()).collect();
    let is_there = |name: &str| members.iter().any(|(other, _)| *other == name);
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
        form.editor.request(Edit::AddMember(
            form.address.clone(),
            "properties",
            name,
            usual.into(),
        ));
        form.editor.focus = Some(lists::member_id(
            &address,
            members.len(),
            if is_other { "name" } else { "value" },
        ));
    }
    if members.is_empty() && !purpose.is_empty() {
        widgets::hint(ui, purpose);
    }
    lists::members(ui, form, "properties", "Property");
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
