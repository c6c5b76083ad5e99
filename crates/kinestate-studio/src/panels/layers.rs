//! The regions of the machine or of a state: the tabs over the canvas, and the list in the inspector.

use egui::{Button, Sense, Ui, vec2};
use kinestate_compiler::text::printable;

use super::form::{Control, Form, plain};
use crate::model::{Edit, Item};
use crate::subject::Subject;
use crate::ui::{Desk, Icon, Palette, widgets};

/// A tab that is being dragged, by its place.
struct Dragged(usize);

pub(crate) fn tabs(ui: &mut Ui, subject: &Subject<'_>, desk: &mut Desk) {
    let (outline, can_edit) = (subject.draft.outline(), !subject.is_read_only());
    for (index, &root) in outline.roots.iter().enumerate() {
        let region = &outline.regions[root];
        if region.layer.is_some() && desk.rename_field(ui, &region.path, 110.0) {
            continue;
        }
        let name = printable(region.layer.as_deref().unwrap_or("Base"));
        let tab = Button::selectable(desk.root(outline) == Some(root), &*name)
            .sense(Sense::click_and_drag());
        let tab = ui.add(tab).accessible_name(format!("Tab {name}"));
        if let Some(severity) = subject.findings.worst_in_layer(&region.path) {
            let corner = tab.rect.right_top() + vec2(-3.0, 4.0);
            ui.painter().circle_filled(corner, 3.0, Palette::of(ui).severity(severity));
        }
        if tab.clicked() {
            desk.layer.clone_from(&region.path);
            desk.selection.clear();
        }
        if region.layer.is_none() || !can_edit {
            continue;
        }
        tab.double_clicked().then(|| desk.rename(&region.path));
        tab.dnd_set_drag_payload(Dragged(index));
        if tab.dnd_hover_payload::<Dragged>().is_some() {
            ui.painter().rect_stroke(
                tab.rect,
                5,
                ui.visuals().selection.stroke,
                egui::StrokeKind::Inside,
            );
        }
        if let Some(&dragged) =
            tab.dnd_release_payload::<Dragged>().and_then(|it| outline.roots.get(it.0))
        {
            desk.ask(Edit::Reorder(outline.regions[dragged].address.clone(), index));
        }
        tab.context_menu(|ui| {
            ui.button("Rename layer").clicked().then(|| desk.rename(&region.path));
            let right = Some(index + 1).filter(|&right| right < outline.roots.len());
            for (label, place) in [("Move left", index.checked_sub(1)), ("Move right", right)] {
                let clicked = ui.add_enabled(place.is_some(), Button::new(label)).clicked();
                place
                    .filter(|_| clicked)
                    .inspect(|&place| desk.ask(Edit::Reorder(region.address.clone(), place)));
            }
            ui.button("Delete layer")
                .clicked()
                .then(|| desk.ask(Edit::RemoveLayer(region.path.clone())));
        });
    }
    if can_edit && Icon::Plus.button(ui, "New layer").clicked() {
        desk.ask(Edit::AddLayer(String::new()));
    }
}

/// What lies inside the state `owner`, or inside the machine.
pub(super) fn regions(ui: &mut Ui, form: &mut Form<'_>, owner: Option<usize>) {
    let (subject, outline) = (form.subject, form.subject.draft.outline());
    let regions = owner.map_or(&outline.roots, |owner| &outline.nodes[owner].regions);
    if regions.first().is_none_or(|&only| outline.regions[only].layer.is_none()) {
        let title = if owner.is_some() { "States inside" } else { "States" };
        let clicked = widgets::section(ui, title, |ui| new_state_button(ui, form));
        match (regions.first(), owner) {
            (Some(&region), _) => states(ui, form, region, clicked),
            (None, Some(owner)) if clicked => {
                form.desk.ask(Edit::state_inside(outline, subject.shown, owner))
            }
            (None, _) => {}
        }
    }
    if form.section(ui, "layers", "Add layer").clicked() {
        form.desk.ask(Edit::AddLayer(
            owner.map_or(String::new(), |owner| outline.nodes[owner].path.clone()),
        ));
    }
    form.each("layers", "Layer", |layer, index| {
        let Some(&region) = regions.get(index) else { return };
        let path = &outline.regions[region].path;
        widgets::card(ui, |ui| {
            let line = ui.horizontal(|ui| {
                layer.name_field(ui, widgets::width_before(ui, 3), |name| {
                    Edit::Rename(path.clone(), name.into())
                });
                let add = new_state_button(ui, layer);
                let is_open = layer.more(ui);
                if Icon::Close.button(ui, &format!("Remove layer {}", index + 1)).clicked() {
                    layer.desk.ask(Edit::RemoveLayer(path.clone()));
                }
                (add, is_open)
            });
            states(ui, layer, region, line.inner.0);
            line.inner.1.then(|| layer.details(ui));
        });
    });
}

fn new_state_button(ui: &mut Ui, form: &Form<'_>) -> bool {
    form.bind(Icon::Plus.button(ui, "New state"), "states", "New state").clicked()
}

fn states(ui: &mut Ui, form: &mut Form<'_>, region: usize, is_adding: bool) {
    let outline = form.subject.draft.outline();
    if is_adding {
        form.desk.ask(Edit::state_in(outline, form.subject.shown, region));
        form.desk.wanted =
            Some(Item::Node(outline.nodes[outline.regions[region].nodes[0]].path.clone()));
    }
    let names = || plain(outline.states_of(region).map(|state| &outline.nodes[state].name));
    if let Some(first) = outline.states_of(region).next() {
        form.custom_line(ui, "initialState", Control::Choice(&outline.nodes[first].name, &names));
    }
}
