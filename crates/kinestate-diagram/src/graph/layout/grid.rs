//! Asking dagre which row each item of a level goes in, and where along it.

use std::ops::Range;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::geometry::Size;
use super::level::Level;

/// The least space between a link or its label and whatever lies beside it.
pub(super) const LANE_GAP: f64 = 14.0;
const ITEM_GAP: f64 = 30.0;

/// The room that an item, a label or a passing link takes in one row.
#[derive(Clone, Copy)]
pub(super) struct GridCell {
    pub(super) row: usize,
    /// The x of its centre.
    pub(super) x: f64,
    pub(super) size: Size,
}

/// The cells of a link: one in every row between its ends. A loop has none.
#[derive(Clone, Default)]
pub(super) struct LinkCells {
    pub(super) cells: Range<usize>,
    /// The cell that holds its label.
    pub(super) label: Option<usize>,
}

/// Rows of cells that do not overlap.
pub(super) struct LevelGrid {
    pub(super) rows: usize,
    /// One cell for each item, followed by the cells of the links.
    pub(super) cells: Vec<GridCell>,
    /// By link.
    pub(super) lanes: Vec<LinkCells>,
}

/// An edge for dagre. Vertex 0 is the level's top, the items follow, and the last is its bottom.
struct DagreEdge {
    upper: usize,
    lower: usize,
    /// `None` if it only keeps an item between the top and the bottom.
    link: Option<usize>,
}

fn arcs(level: &Level) -> Vec<DagreEdge> {
    let bottom = level.items.len() + 1;
    let (mut has_above, mut has_below) = (vec![false; bottom + 1], vec![false; bottom + 1]);
    let mut arcs = Vec::new();
    for (index, link) in
        level.links.iter().enumerate().filter(|(_, link)| link.loops_on().is_none())
    {
        let [upper, lower] = link.ends.map(|end| end.item().map(|item| item + 1));
        let (upper, lower) = (upper.unwrap_or(0), lower.unwrap_or(bottom));
        (has_below[upper], has_above[lower]) = (true, true);
        arcs.push(DagreEdge { upper, lower, link: Some(index) });
    }
    for vertex in 1..bottom {
        if has_below[0] && !has_above[vertex] {
            arcs.push(DagreEdge { upper: 0, lower: vertex, link: None });
        }
        if has_above[bottom] && !has_below[vertex] {
            arcs.push(DagreEdge { upper: vertex, lower: bottom, link: None });
        }
    }
    arcs
}

/// Roughly the total number of rows that the links span. Dagre's running time grows with it.
pub(super) fn span(level: &Level) -> usize {
    let mut arcs = arcs(level);
    arcs.sort_by_key(|arc| arc.upper);
    let mut ranks = vec![0; level.items.len() + 2];
    for arc in &arcs {
        ranks[arc.lower] = ranks[arc.lower].max(ranks[arc.upper] + 1);
    }
    arcs.iter().map(|arc| ranks[arc.lower] - ranks[arc.upper]).sum()
}

impl LevelGrid {
    /// `rooms` is the size of each item with its loops.
    pub(super) fn new(level: &Level, rooms: &[Size]) -> Self {
        let arcs = arcs(level);
        let graph = solve(level, rooms, &arcs);
        // Dagre gives everything in a row the same y. The rows get their true heights later.
        let mut spots: Vec<(f64, f64, Size)> = Vec::new();
        for (item, &room) in rooms.iter().enumerate() {
            let node = graph.node(&name(item + 1));
            let (x, y) = node.and_then(|node| node.x.zip(node.y)).unwrap_or_default();
            spots.push((x, y, room));
        }
        let mut lanes = vec![LinkCells::default(); level.links.len()];
        for (index, arc) in arcs.iter().enumerate() {
            let edge = graph.edge(&name(arc.upper), &name(arc.lower), Some(&name(index)));
            let Some((link, edge)) = arc.link.zip(edge) else { continue };
            let (start, lane) = (spots.len(), &mut lanes[link]);
            // The first and last points lie on the items.
            for point in edge.points.iter().skip(1).take(edge.points.len().saturating_sub(2)) {
                let is_here = edge.y.is_some_and(|y| (y - point.y).abs() < 0.5);
                let label = level.links[link].label.filter(|_| is_here);
                lane.label = lane.label.or(label.map(|_| spots.len()));
                spots.push((point.x, point.y, label.unwrap_or_default()));
            }
            lane.cells = start..spots.len();
        }
        let mut rows: Vec<_> = spots.iter().map(|spot| spot.1.round() as i64).collect();
        rows.sort_unstable();
        rows.dedup();
        let row = |y: f64| rows.partition_point(|&row| row < y.round() as i64);
        let cells = spots.iter().map(|&(x, y, size)| GridCell { row: row(y), x, size }).collect();
        Self { rows: rows.len(), cells, lanes }
    }
}

fn solve(level: &Level, rooms: &[Size], arcs: &[DagreEdge]) -> Graph<NodeLabel, EdgeLabel> {
    const HEIGHT: f64 = 10.0;
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    for vertex in 0..rooms.len() + 2 {
        let room = vertex.checked_sub(1).and_then(|item| rooms.get(item));
        if room.is_some() || arcs.iter().any(|arc| arc.upper == vertex || arc.lower == vertex) {
            let width = room.map_or(HEIGHT, |room| room.width);
            let node = NodeLabel { width, height: HEIGHT, ..NodeLabel::default() };
            graph.set_node(name(vertex), Some(node));
        }
    }
    for (index, arc) in arcs.iter().enumerate() {
        let label = arc.link.and_then(|link| level.links[link].label);
        let edge = EdgeLabel {
            weight: if arc.link.is_some() { 4 } else { 1 },
            width: label.map_or(0.0, |label| label.width),
            height: label.map_or(0.0, |_| HEIGHT),
            labelpos: LabelPos::Center,
            ..EdgeLabel::default()
        };
        graph.set_edge(name(arc.upper), name(arc.lower), Some(edge), Some(&name(index)));
    }
    let options = LayoutOptions {
        nodesep: ITEM_GAP,
        edgesep: LANE_GAP,
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    graph
}

/// Padded, so that names sort as their numbers do.
fn name(index: usize) -> String {
    format!("{index:05}")
}
