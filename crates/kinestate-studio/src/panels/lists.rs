//! Keys whose value is a list of strings, or a set of named values.

use egui::{Id, Response, Ui};
use kinestate_compiler::Json;
use kinestate_compiler::tree::{Address, Node};

use super::form::{Form, scalar};
use crate::model::{Edit, unused_name};
use crate::ui::{Icon, widgets};

pub(super) const VALUE_WIDTH: f32 = 72.0;

/// The list `key` of names, with its title. A new one is called `stem`.
pub(super) fn names(ui: &mut Ui, form: &mut Form<'_>, key: &'static str, noun: &str, stem: &str) {
    if form.section(ui, key, &format!("Add {}", noun.to_lowercase())).clicked() {
        let name = unused_name(stem, |name| form.node.list(key).any(|it| it.text() == name));
        form.editor.focus = Some(Id::unique(form.append(key, Json::String(name))));
    }
    texts(ui, form, key, noun);
}

/// A line for each string of the list `key`.
pub(super) fn texts(ui: &mut Ui, form: &mut Form<'_>, key: &str, noun: &str) {
    form.each(key, noun, |element, _| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let (width, address) = (widgets::width_before(ui, 3), &element.address);
            let edit = |text: &str| Edit::Replace(address.clone(), text.into());
            let field = element.editor.field(
                ui,
                Id::unique(address),
                element.node.text(),
                |it| it.desired_width(width),
                edit,
            );
            element.flag_findings(ui, &field, address);
            field.accessible_name(&element.name);
            element.order(ui);
            element.remove_button(ui);
        });
    });
}

/// `params` or `with`, with its title.
pub(super) fn params(ui: &mut Ui, form: &mut Form<'_>, key: &'static str, noun: &str) {
    if form.section(ui, key, &format!("Add {}", noun.to_lowercase())).clicked() {
        let all = form.node.get(key);
        let name = unused_name("name", |name| all.is_some_and(|all| all.get(name).is_some()));
        form.editor.request(Edit::AddMember(form.address.clone(), key, name, 0.0.into()));
        form.editor.focus = Some(member_id(
            &form.address.join(key),
            all.map_or(0, |all| all.items().len()),
            "name",
        ));
    }
    members(ui, form, key, noun);
}

/// The id of the `name` or the `value` field of a member of the object at `address`.
pub(super) fn member_id(address: &Address, index: usize, part: &str) -> Id {
    Id::unique((address, index, part))
}

/// A line for each member of the object `key`.
fn members(ui: &mut Ui, form: &mut Form<'_>, key: &str, noun: &str) {
    let address = form.address.join(key);
    for (index, (name, value)) in form.node.get(key).into_iter().flat_map(Node::members).enumerate()
    {
        let member = Member {
            object: &address,
            index,
            name,
            label: form.called(&format!("{noun} {}", index + 1)),
        };
        member.line(ui, form, |ui, form| {
            member
                .value_field(ui, form, value, literal)
                .on_hover_text("A number, true or false, or any text");
        });
    }
}

/// One named value of an object.
pub(super) struct Member<'a> {
    pub(super) object: &'a Address,
    pub(super) index: usize,
    pub(super) name: &'a str,
    /// What its controls are called: `Property 2`.
    pub(super) label: String,
}

impl Member<'_> {
    pub(super) fn address(&self) -> Address {
        self.object.join(self.name)
    }

    /// Its name, the control that `value` shows, and a button that removes it.
    pub(super) fn line(
        &self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        value: impl FnOnce(&mut Ui, &mut Form<'_>),
    ) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let width = widgets::width_before(ui, 1) - VALUE_WIDTH - 3.0;
            let rename =
                |new: &str| Edit::RenameMember(self.object.clone(), self.name.into(), new.into());
            let id = member_id(self.object, self.index, "name");
            let field = form.editor.field(ui, id, self.name, |it| it.desired_width(width), rename);
            form.flag_findings(ui, &field, &self.address());
            field.accessible_name(format!("{} name", self.label));
            value(ui, form);
            if Icon::Close.button(ui, &format!("Remove {}", self.label.to_lowercase())).clicked() {
                form.editor.request(Edit::Remove(self.address()));
            }
        });
    }

    pub(super) fn value_field(
        &self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        value: &Node,
        parse: fn(&str) -> Json,
    ) -> Response {
        let needs_quotes = value.as_str().is_some_and(|text| parse(text) != text.into());
        let shown =
            if needs_quotes { format!("\"{}\"", value.text()) } else { value.text().to_owned() };
        let (id, edit) = (member_id(self.object, self.index, "value"), |text: &str| {
            Edit::Replace(self.address(), parse(text))
        });
        let field = form.editor.field(ui, id, &shown, |it| it.desired_width(VALUE_WIDTH), edit);
        field.accessible_name(format!("{} value", self.label))
    }
}

/// Parses a typed value. Quotes keep a number or a bool as text.
pub(super) fn literal(text: &str) -> Json {
    text.strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .map_or_else(|| scalar(text), Json::from)
}
