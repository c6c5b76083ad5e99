//! The canvas, for screen readers.

use egui::{Rect, Response, Role, Sense, Ui, WidgetInfo};

use super::paint::CanvasScene;
use crate::model::{ItemPath, OutlineNodeKind};

impl CanvasScene<'_> {
    /// Tells a screen reader what is on the canvas. The pointer goes through to the canvas itself.
    pub(super) fn describe(&self, ui: &Ui, canvas: &Response) {
        let pass = self.pass;
        if ui.ctx().accesskit_node_builder(canvas.id, |_| ()).is_none() {
            return;
        }
        let describe = |item: ItemPath, area: Rect, name: String| {
            let area = pass.to_screen * area;
            if canvas.rect.intersects(area) {
                let widget = ui.interact(area, canvas.id.with(&item), Sense::hover());
                let is_selected = self.selection.contains(&item);
                widget.widget_info(|| {
                    WidgetInfo::selected(Role::GraphicsObject, true, is_selected, &name)
                });
                let status = [
                    matches!(&item, ItemPath::Node(path) if self.live.active.contains_key(path))
                        .then_some("active"),
                    self.live.glow.contains_key(&item).then_some("just taken"),
                    self.findings.worst(&item).map(kinestate::Severity::as_str),
                ];
                let status: Vec<_> = status.into_iter().flatten().collect();
                ui.ctx().accesskit_node_builder(widget.id, |node| {
                    node.set_description(status.join(", "))
                });
            }
        };
        for &index in &pass.layout.nodes {
            let node = &pass.outline.nodes[index];
            let region = &pass.outline.regions[node.region].path;
            let name = if node.kind == OutlineNodeKind::State { &node.path } else { region };
            let name = format!("{} {name}", node.kind.title()).trim_end().to_owned();
            describe(ItemPath::Node(node.path.clone()), pass.layout.heading(index), name);
        }
        for arrow in &pass.layout.arrows {
            let Some(transition) = arrow.transition else { continue };
            let [tail, head] = arrow.ends.map(|end| pass.outline.nodes[end].title());
            describe(
                pass.outline.item_of(transition),
                arrow.chip.unwrap_or(arrow.label),
                format!("Arrow {tail} → {head}"),
            );
        }
    }
}
