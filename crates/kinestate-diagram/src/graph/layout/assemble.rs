//! Moving measured parts to their places on the page, and joining legs into routes.

use super::geometry::{Bezier, Point, Size, line};
use super::limits::TooLarge;
use super::measure::{MeasuredSketch, TURN_ROOM};
use super::sketch::{Arrangement, ArrowPath};

const LAYER_GAP: f64 = 16.0;

impl MeasuredSketch<'_> {
    /// The arrangement from `corner`, and the span of all its levels.
    pub(super) fn assemble(mut self, corner: Point) -> Result<(Arrangement, usize), TooLarge> {
        let size = self.row(&self.sketch.roots, Size::default(), LAYER_GAP)?;
        for &root in &self.sketch.roots {
            self.settle_region(root, corner);
        }
        let routes = self.routes();
        Ok((Arrangement { size, frames: self.frames, areas: self.areas, routes }, self.span))
    }

    fn settle_region(&mut self, index: usize, corner: Point) {
        self.areas[index] = self.areas[index].moved(corner);
        for &node in &self.sketch.regions[index].nodes {
            self.settle_node(node, self.flow_corner(index));
        }
    }

    fn flow_corner(&self, region: usize) -> Point {
        self.areas[region].corner().moved(self.insets[region])
    }

    fn settle_node(&mut self, index: usize, corner: Point) {
        let frame = self.frames[index].moved(corner);
        self.frames[index] = frame;
        for &region in &self.sketch.nodes[index].regions {
            // The box may have grown for its loops.
            self.areas[region].height = frame.height - self.areas[region].y;
            self.settle_region(region, frame.corner());
        }
    }

    fn routes(&self) -> Vec<ArrowPath> {
        let mut routes = vec![ArrowPath::default(); self.sketch.edges.len()];
        let mut was_upwards = false;
        for (leg, track) in self.plan.legs.iter().zip(&self.tracks) {
            let (route, corner) = (&mut routes[leg.edge], self.flow_corner(leg.region));
            let mut curves: Vec<_> =
                track.curves.iter().map(|curve| curve.map(|point| point.moved(corner))).collect();
            if leg.upwards {
                curves.reverse();
                curves.iter_mut().for_each(|curve| curve.reverse());
            }
            route.label = track.label.map(|label| label.moved(corner)).or(route.label);
            let (Some(&[start, ..]), Some(&[.., end])) = (curves.first(), curves.last()) else {
                continue;
            };
            let (frame, owner) = (self.areas[leg.region], self.sketch.regions[leg.region].owner);
            match route.curves.last() {
                Some(&[.., at]) if leg.upwards == was_upwards => route.curves.push(line(at, start)),
                Some(&[.., at]) => {
                    route.curves.extend(u_turn(at, start, frame.bottom() - self.sketch.padding.y))
                }
                None if leg.from.is_none() => {
                    route.curves.push(line(Point { y: frame.y, ..start }, start))
                }
                None => {}
            }
            route.curves.extend(curves);
            if owner == Some(self.sketch.edges[leg.edge].to) {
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
