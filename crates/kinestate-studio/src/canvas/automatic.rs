//! The automatic layout, which is that of `kinestate graph`: its positions, and its routes.

use std::collections::HashMap;

use egui::{Pos2, Vec2};
use kinestate_diagram::graph::layout::{KnownRoute, Point};

use super::boxes::origin_in;
use super::captions::Captions;
use super::excerpt::{OutlineExcerpt, Scope, rect};
use crate::model::{DraftOutline, OutlineNodeKind, Positions, moved, size_key};

/// So that any file opens quickly, further regions are only packed, until the user lays them out.
const MAX_SCOPES: usize = 64;

/// Routes, by the paths of their two ends.
pub(super) type KnownRoutes = HashMap<[String; 2], Vec<KnownRoute>>;

#[derive(Default)]
pub(super) struct AutomaticLayout {
    /// They are not written to the file until the user places something.
    pub(super) positions: Positions,
    /// By the path of each scope that has been laid out.
    pub(super) routes: HashMap<String, KnownRoutes>,
}

impl AutomaticLayout {
    /// Lays out each region in which no state has a position yet, outermost first.
    pub(super) fn complete(
        &mut self,
        outline: &DraftOutline,
        captions: &Captions,
        written: &Positions,
    ) {
        let mut left = MAX_SCOPES;
        for region in 0..outline.regions.len() {
            let is_placed = |state: usize| {
                let path = &outline.nodes[state].path;
                written.contains_key(path) || self.positions.contains_key(path)
            };
            let mut states = outline.states_of(region).peekable();
            if left > 0 && states.peek().is_some() && !states.any(is_placed) {
                left -= 1;
                let positions = self.arrange(outline, captions, Scope::of(outline, region));
                self.positions.extend(positions);
            }
        }
    }

    /// Lays `scope` out and keeps its routes. There are no positions if it is too large.
    pub(super) fn arrange(
        &mut self,
        outline: &DraftOutline,
        captions: &Captions,
        scope: Scope,
    ) -> Positions {
        let (excerpt, mut positions) =
            (OutlineExcerpt::of(outline, captions, scope), Positions::new());
        let routes = self.routes.entry(scope.path(outline).to_owned()).or_default();
        routes.clear();
        let Ok(arranged) = excerpt.sketch.arrange(Point::default()) else { return positions };
        for (place, &node) in excerpt.nodes.iter().enumerate() {
            let (frame, region) =
                (rect(arranged.frames[place]), excerpt.sketch.nodes[place].region);
            let (mut area, owner) =
                (rect(arranged.areas[region]), excerpt.sketch.regions[region].owner);
            if scope == Scope::State(node) {
                continue;
            }
            let origin =
                owner.map_or(Pos2::ZERO, |_| origin_in(area, outline, excerpt.regions[region]));
            positions
                .insert(outline.nodes[node].path.clone(), (frame.min - origin).round().to_pos2());
            let size = match owner.filter(|_| outline.nodes[node].kind == OutlineNodeKind::Entry) {
                Some(owner) => {
                    if excerpt.sketch.nodes[owner].regions.last() == Some(&region) {
                        area.max.x = rect(arranged.frames[owner]).max.x;
                    }
                    Some(area.size())
                }
                None => Some(frame.size()).filter(|&size| {
                    let has_grown = (size - captions.nodes[node].size).max_elem() > 0.5;
                    has_grown && scope.inside(outline, node).is_empty()
                }),
            };
            positions
                .extend(size.map(Vec2::round).map(|it| (size_key(outline, node), it.to_pos2())));
        }
        for (index, (edge, route)) in excerpt.sketch.edges.iter().zip(arranged.routes).enumerate() {
            let ends = [edge.from, edge.to].map(|end| arranged.frames[end]);
            let paths = excerpt.ends(index).map(|end| outline.nodes[end].path.clone());
            routes.entry(paths).or_default().push(KnownRoute { ends, route });
        }
        positions
    }

    /// Gives moved nodes their old positions and routes. The old paths keep theirs too, for undo.
    pub(super) fn follow(&mut self, moves: &[(String, String)]) {
        follow(&mut self.positions, |path| moved(path, moves));
        for routes in self.routes.values_mut() {
            follow(routes, |ends| ends.each_ref().map(|path| moved(path, moves)));
        }
        follow(&mut self.routes, |path| moved(path, moves));
    }
}

/// Removes the position and the size of each of `nodes`.
pub(super) fn forget(
    positions: &mut Positions,
    outline: &DraftOutline,
    nodes: impl Iterator<Item = usize>,
) {
    for node in nodes {
        positions.remove(&outline.nodes[node].path);
        positions.remove(&size_key(outline, node));
    }
}

fn follow<K: Eq + std::hash::Hash, V: Clone>(map: &mut HashMap<K, V>, moved: impl Fn(&K) -> K) {
    let copy = |(key, value): (&K, &V)| {
        Some(moved(key)).filter(|new| new != key).map(|new| (new, value.clone()))
    };
    let copies: Vec<_> = map.iter().filter_map(copy).collect();
    map.extend(copies);
}
