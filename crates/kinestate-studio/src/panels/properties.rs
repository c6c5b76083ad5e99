//! The values that the machine, a state or a blend entry gives properties, and the kinds of those.

use std::collections::BTreeSet;

use egui::{Id, RichText, Ui};
use kinestate::view::{PropertyMeaning, PropertyPath};
use kinestate_compiler::Json;
use kinestate_compiler::tree::{Address, Node};
use kinestate_compiler::words::PROPERTY_KINDS;

use super::form::{Form, object};
use super::lists::{self, Member, VALUE_WIDTH};
use super::menus::{choose, pick};
use crate::model::{Edit, join, unused_name};
use crate::stage::{STAGE_PROPERTIES, StagePose};
use crate::ui::{colour, widgets};

const OTHER: &str = "Another property…";
const COLOUR: &str = "Sprite.color";

/// `purpose` is shown as a hint while there are no properties.
pub(super) fn properties(ui: &mut Ui, form: &mut Form<'_>, purpose: &str) {
    let (node, address) = (form.node, form.address.join("properties"));
    let members: Vec<_> =
        node.get("properties").into_iter().flat_map(|all| all.members()).collect();
    let is_there = |name: &str| members.iter().any(|(other, _)| *other == name);
    let add = form.section(ui, "properties", "Add property");
    let offered = || {
        [COLOUR.into()]
            .into_iter()
            .chain(suggestions(form))
            .filter(|name| !is_there(name))
            .collect()
    };
    if let Some(name) = pick(&add, &offered) {
        let is_other = name == OTHER;
        let name = if is_other { unused_name("Component.field", is_there) } else { name };
        let usual = |path: &str| {
            Json::from(StagePose::default().number(PropertyPath::parse(path)).unwrap_or_default())
        };
        let value = match &*name {
            COLOUR => Json::Object(
                colour::PARTS.map(|part| (part.into(), usual(&format!("{name}.{part}")))).into(),
            ),
            _ => usual(&name),
        };
        form.editor.request(Edit::AddMember(form.address.clone(), "properties", name, value));
        form.editor.focus = Some(lists::member_id(
            &address,
            members.len(),
            if is_other { "name" } else { "value" },
        ));
    }
    if members.is_empty() && !purpose.is_empty() {
        widgets::hint(ui, purpose);
    }
    if let Some(all) = node.get("properties") {
        colours(ui, form, (&address, all));
        values(ui, form, (&address, all), &form.called("Property"));
    }
}

/// A picker for each entity whose colour the properties give a part of.
fn colours(ui: &mut Ui, form: &mut Form<'_>, (address, all): (&Address, &Node)) {
    let mut numbers = Vec::new();
    flatten(all, (address, ""), &mut numbers);
    numbers.retain(|(path, ..)| {
        let path = PropertyPath::parse(path);
        path.meaning == Some(PropertyMeaning::Color) && colour::PARTS.contains(&path.part)
    });
    let children: BTreeSet<_> =
        numbers.iter().map(|(path, ..)| PropertyPath::parse(path).child_path).collect();
    for child in children {
        let path_of = |part: &str| join(child, &format!("{COLOUR}.{part}"));
        let given = |part: &str| {
            numbers.iter().find(|(path, ..)| {
                (PropertyPath::parse(path).child_path, PropertyPath::parse(path).part)
                    == (child, part)
            })
        };
        let pose = form
            .view
            .findings
            .chart
            .as_ref()
            .map_or_else(StagePose::default, StagePose::declared_by);
        let parts = colour::PARTS.map(|part| {
            given(part)
                .map(|it| it.2)
                .or(pose.number(PropertyPath::parse(&path_of(part))))
                .unwrap_or(1.0)
        });
        let label = if child.is_empty() { "Colour".to_owned() } else { format!("{child} colour") };
        let changed =
            widgets::row(ui, &label, |ui| colour::picker(ui, parts, &form.called(&label)));
        let set = |(part, value): (&str, f32)| match given(part) {
            Some((_, address, _)) => Edit::Replace(address.clone(), value.into()),
            None => {
                Edit::AddMember(form.address.clone(), "properties", path_of(part), value.into())
            }
        };
        if !changed.is_empty() {
            form.editor.request(Edit::All(changed.into_iter().map(set).collect()));
        }
    }
}

/// Collects each fixed number, with its whole path and its address.
fn flatten(
    object: &Node,
    (address, prefix): (&Address, &str),
    numbers: &mut Vec<(String, Address, f32)>,
) {
    for (name, value) in object.members() {
        let (path, address) = (format!("{prefix}{name}"), address.join(name));
        match value.number() {
            Some(number) => numbers.push((path, address, number)),
            None => flatten(value, (&address, &format!("{path}.")), numbers),
        }
    }
}

/// A line for each member of an object. One that is an object itself has its members beneath it.
fn values(ui: &mut Ui, form: &mut Form<'_>, (address, all): (&Address, &Node), noun: &str) {
    for (index, (name, value)) in all.members().enumerate() {
        let member =
            Member { object: address, index, name, label: format!("{noun} {}", index + 1) };
        member.line(ui, form, |ui, form| {
            if !value.is_object() {
                let help = "A number, true or false, or any text. `=` and an expression binds it to inputs";
                member.value_field(ui, form, value, typed_value).on_hover_text(help);
            } else {
                widgets::cell(ui, VALUE_WIDTH, RichText::new(if value.is_binding() { "follows" } else { "has" }).weak());
            }
        });
        if value.is_object() {
            widgets::card(ui, |ui| match form.inner(member.address(), member.label.clone()) {
                Some(mut binding) if value.is_binding() => {
                    binding.lines(ui, &["bind", "description"])
                }
                _ => {
                    values(ui, form, (&member.address(), value), &format!("{} part", member.label))
                }
            });
        }
    }
}

fn typed_value(text: &str) -> Json {
    text.strip_prefix('=')
        .map_or_else(|| lists::literal(text), |it| object([("bind", it.trim().into())]))
}

/// The machine's `propertyKinds`.
pub(super) fn kinds(ui: &mut Ui, machine: &mut Form<'_>) {
    const KEY: &str = "propertyKinds";
    let (address, all) = (machine.address.join(KEY), machine.node.get(KEY));
    let add = machine.section(ui, KEY, "Add property kind");
    let is_new = |name: &String| name != OTHER && all.is_none_or(|all| all.get(name).is_none());
    if let Some(name) = pick(&add, &|| suggestions(machine).into_iter().filter(is_new).collect()) {
        machine.editor.request(Edit::AddMember(machine.address.clone(), KEY, name, "step".into()));
    }
    for (index, (name, kind)) in all.into_iter().flat_map(Node::members).enumerate() {
        let member =
            Member { object: &address, index, name, label: format!("Property kind {}", index + 1) };
        member.line(ui, machine, |ui, form| {
            let words = || PROPERTY_KINDS.all().map(|word| (word.to_owned(), word)).collect();
            let (list, chosen) =
                choose(ui, Id::unique(member.address()), kind.text(), VALUE_WIDTH, &words);
            list.accessible_name(format!("{} value", member.label));
            if let Some(word) = chosen {
                form.editor.request(Edit::Replace(member.address(), word.into()));
            }
        });
    }
}

/// The machine's existing properties, followed by those that the stage shows.
fn suggestions(form: &Form<'_>) -> Vec<String> {
    let named = form.view.findings.chart.iter().flat_map(|chart| chart.properties());
    let mut names: Vec<_> = named.map(|property| property.name().to_owned()).collect();
    for name in STAGE_PROPERTIES {
        if !names.iter().any(|other| other == name) {
            names.push((*name).to_owned());
        }
    }
    names.push(OTHER.into());
    names
}
