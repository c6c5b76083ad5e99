//! Moving measured parts to their places on the page, and joining legs into routes.

use super::caption::TextBlock;
use super::geometry::{Bezier, Point, Size, line};
use super::limits::TooLarge;
use super::measure::{MeasuredDiagram, REGION_PAD, TEXT_PAD, TURN_ROOM};
use super::placed::{DiagramLayout, EdgeRoute};
use crate::graph::text::TextRole;

const MARGIN: f64 = 16.0;
const LAYER_GAP: f64 = 16.0;

impl MeasuredDiagram<'_> {
    /// The layout, and the span of all its levels.
    pub(super) fn assemble(mut self) -> Result<(DiagramLayout, usize), TooLarge> {
        let diagram = self.diagram;
        let mut title = TextBlock::new(TextRole::Title, &diagram.title);
        title.put(MARGIN + TEXT_PAD.x, MARGIN);
        let top = title.frame.bottom() + if title.lines.is_empty() { 0.0 } else { TEXT_PAD.y };
        let body = self.row(&diagram.roots, Size::default(), LAYER_GAP)?;
        for &root in &diagram.roots {
            self.settle_region(root, Point { x: MARGIN, y: top });
        }
        let size = Size {
            width: (MARGIN + body.width).max(title.frame.right() + TEXT_PAD.x) + MARGIN,
            height: top + body.height + MARGIN,
        };
        let routes = self.routes();
        Ok((
            DiagramLayout { size, title, nodes: self.nodes, regions: self.regions, routes },
            self.span,
        ))
    }

    fn settle_region(&mut self, index: usize, corner: Point) {
        let region = &mut self.regions[index];
        region.frame = region.frame.moved(corner);
        region.name.put(region.frame.x + TEXT_PAD.x, region.frame.y + TEXT_PAD.y);
        for &node in &self.diagram.regions[index].nodes {
            self.settle_node(node, self.flow_corner(index));
        }
    }

    fn flow_corner(&self, region: usize) -> Point {
        self.regions[region].frame.corner().moved(self.insets[region])
    }

    fn settle_node(&mut self, index: usize, corner: Point) {
        let (node, placed) = (&self.diagram.nodes[index], &mut self.nodes[index]);
        let frame = placed.frame.moved(corner);
        let name = placed.name.frame;
        let (left, centred) = (frame.x + TEXT_PAD.x, frame.centre().x - name.width / 2.0);
        let under_name = frame.y + TEXT_PAD.y + name.height;
        placed.frame = frame;
        if let Some(&first) = node.regions.first() {
            placed.name.put(left, frame.y + TEXT_PAD.y);
            placed.notes.put(left, under_name + TEXT_PAD.y / 2.0);
            placed.divider = Some(frame.y + self.regions[first].frame.y);
        } else if node.notes.is_empty() {
            placed.name.put(centred, frame.centre().y - name.height / 2.0);
        } else {
            placed.name.put(centred, frame.y + TEXT_PAD.y - 1.0);
            placed.notes.put(left, under_name + TEXT_PAD.y + 1.0);
            placed.divider = Some(under_name + TEXT_PAD.y / 2.0);
        }
        for &region in &node.regions {
            // The box may have grown for its loops.
            self.regions[region].frame.height = frame.height - self.regions[region].frame.y;
            self.settle_region(region, frame.corner());
        }
    }

    fn routes(&mut self) -> Vec<EdgeRoute> {
        let labels = std::mem::take(&mut self.labels).into_iter();
        let mut routes: Vec<_> =
            labels.map(|label| EdgeRoute { curves: Vec::new(), label }).collect();
        let mut was_upwards = false;
        for (leg, track) in self.plan.legs.iter().zip(&self.tracks) {
            let (route, corner) = (&mut routes[leg.edge], self.flow_corner(leg.region));
            let mut curves: Vec<_> =
                track.curves.iter().map(|curve| curve.map(|point| point.moved(corner))).collect();
            if leg.upwards {
                curves.reverse();
                curves.iter_mut().for_each(|curve| curve.reverse());
            }
            if let Some((label, place)) = route.label.as_mut().zip(track.label) {
                label.shift(place.corner().moved(corner));
            }
            let (Some(&[start, ..]), Some(&[.., end])) = (curves.first(), curves.last()) else {
                continue;
            };
            let (frame, owner) =
                (self.regions[leg.region].frame, self.diagram.regions[leg.region].owner);
            match route.curves.last() {
                Some(&[.., at]) if leg.upwards == was_upwards => route.curves.push(line(at, start)),
                Some(&[.., at]) => {
                    route.curves.extend(u_turn(at, start, frame.bottom() - REGION_PAD.y))
                }
                None if leg.from.is_none() => {
                    route.curves.push(line(Point { y: frame.y, ..start }, start))
                }
                None => {}
            }
            route.curves.extend(curves);
            if owner == Some(self.diagram.edges[leg.edge].to) {
                route.curves.push(line(end, Point { y: frame.bottom(), ..end }));
            }
            was_upwards = leg.upwards;
        }
        routes
    }
}

/// From one region's bottom to a parallel one's, staying above `floor`.
fn u_turn(from: Point, to: Point, floor: f64) -> [Bezier; 3] {
    let [left, right] = [from, to].map(|point| Point { y: floor - TURN_ROOM, ..point });
    let turn = [left, Point { y: floor, ..left }, Point { y: floor, ..right }, right];
    [line(from, left), turn, line(right, to)]
}
