//! Every state as a tree, with a search.

use egui::style::ScrollAnimation;
use egui::{Atom, AtomExt, Button, Id, Key, Rect, RichText, ScrollArea, TextEdit, Ui, vec2};
use kinestate_compiler::text::printable;

use crate::model::{DraftOutline, ItemPath};
use crate::ui::{EditorState, FIELD_MARGIN, Palette, widgets};
use crate::view::DraftView;

const ROW: f32 = 22.0;
const INDENT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct StateList {
    search: String,
    /// The selected item that the list last scrolled to.
    followed: Option<ItemPath>,
}

enum StateListLine {
    Layer(usize),
    State(usize),
}

impl StateList {
    pub(crate) fn search_id() -> Id {
        Id::unique("search")
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, view: &DraftView<'_>, editor: &mut EditorState) {
        let (outline, palette) = (view.draft.outline(), Palette::of(ui));
        let field =
            TextEdit::singleline(&mut self.search).id(Self::search_id()).hint_text("Search states");
        let field = ui
            .add(field.margin(FIELD_MARGIN).desired_width(f32::INFINITY))
            .accessible_name("Search states");
        let (mut lines, search) = (Vec::new(), self.search.trim().to_lowercase());
        list(outline, &outline.roots, 0, &mut lines);
        if !search.is_empty() {
            let matches = |state: usize| outline.nodes[state].path.to_lowercase().contains(&search);
            lines
                .retain(|(line, _)| matches!(*line, StateListLine::State(state) if matches(state)));
            if lines.is_empty() {
                widgets::hint(ui, "No state has that in its path.");
            }
        }
        if let Some(&(StateListLine::State(first), _)) = lines.first()
            && field.lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
        {
            editor.reveal(ItemPath::Node(outline.nodes[first].path.clone()));
        }
        let live = view.player.map(|player| player.live()).unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        let selected = editor.selection.last();
        let is_new = std::mem::replace(&mut self.followed, selected.cloned()).as_ref() != selected;
        let node = selected.filter(|_| is_new).and_then(|item| outline.node_of(item));
        let wanted = lines
            .iter()
            .position(|(line, _)| matches!(*line, StateListLine::State(it) if Some(it) == node));
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, lines.len(), |ui, rows| {
            if let Some(wanted) = wanted {
                let top = ui.cursor().min + vec2(0.0, (wanted as f32 - rows.start as f32) * ROW);
                let line = Rect::from_min_size(top, vec2(0.0, ROW));
                ui.scroll_to_rect_animation(line, None, ScrollAnimation::none());
            }
            for (line, depth) in &lines[rows] {
                let indent = Atom::default().atom_size(vec2(
                    if search.is_empty() { INDENT * *depth as f32 } else { 0.0 },
                    0.0,
                ));
                let node = match *line {
                    StateListLine::State(state) => &outline.nodes[state],
                    StateListLine::Layer(region) => {
                        let name =
                            printable(outline.regions[region].layer.as_deref().unwrap_or_default());
                        ui.horizontal(|ui| {
                            ui.add_space(INDENT * *depth as f32 + 14.0);
                            widgets::cell(ui, ui.available_width(), RichText::new(name).weak());
                        });
                        continue;
                    }
                };
                let item = ItemPath::Node(node.path.clone());
                let colour = match view.findings.worst(&item) {
                    _ if editor.selection.contains(&item) => palette.text,
                    _ if live.active.contains_key(&node.path) => palette.live,
                    Some(severity) => palette.severity(severity),
                    None => palette.text,
                };
                let name = RichText::new(printable(if search.is_empty() {
                    &node.name
                } else {
                    &node.path
                }))
                .color(colour);
                let button = Button::selectable(
                    editor.selection.contains(&item),
                    (indent, name, Atom::grow()),
                )
                .truncate();
                if ui
                    .add_sized([ui.available_width(), ROW], button)
                    .accessible_name(format!("Go to {}", node.path))
                    .clicked()
                {
                    editor.scroll_to = Some(item.clone());
                    editor.click(ui, item);
                }
            }
        });
    }
}

fn list(
    outline: &DraftOutline,
    regions: &[usize],
    depth: usize,
    lines: &mut Vec<(StateListLine, usize)>,
) {
    for &region in regions {
        let is_layer = outline.regions[region].layer.is_some();
        if is_layer {
            lines.push((StateListLine::Layer(region), depth));
        }
        for state in outline.states_of(region) {
            lines.push((StateListLine::State(state), depth + usize::from(is_layer)));
            list(outline, &outline.nodes[state].regions, depth + usize::from(is_layer) + 1, lines);
        }
    }
}
