//! Sizing every box from the inside out. Positions are relative to the parent's corner.

use std::collections::HashMap;

use super::caption::{PlacedLabel, TextBlock};
use super::flow::{LevelLayout, LinkPath};
use super::geometry::{Point, Rect, Size};
use super::grid;
use super::level::{Level, LevelItem, LevelLink, LinkEnd};
use super::limits::{MAX_SPAN, TooLarge};
use super::placed::{PlacedNode, PlacedRegion};
use super::plan::{EdgeLeg, RoutingPlan};
use crate::graph::model::{Diagram, NodeKind};
use crate::graph::text::TextRole;

/// Between a box's side and its text.
pub(super) const TEXT_PAD: Point = Point { x: 12.0, y: 7.0 };
/// Between a region's frame and its content.
pub(super) const REGION_PAD: Point = Point { x: 18.0, y: 10.0 };
/// Extra room at the bottom of a region, for edges to turn into a parallel region.
pub(super) const TURN_ROOM: f64 = 18.0;
const LEAST_WIDTH: f64 = 64.0;
/// A region with more nodes than this is not worth laying out both ways.
const FEW_NODES: usize = 10;

pub(super) struct MeasuredDiagram<'d> {
    pub(super) diagram: &'d Diagram,
    pub(super) plan: RoutingPlan,
    pub(super) nodes: Vec<PlacedNode>,
    pub(super) regions: Vec<PlacedRegion>,
    /// By region: where its flow starts in its frame.
    pub(super) insets: Vec<Point>,
    /// By edge.
    pub(super) labels: Vec<Option<PlacedLabel>>,
    /// By leg.
    pub(super) tracks: Vec<LinkPath>,
    /// By region.
    legs: Vec<Vec<usize>>,
    /// By edge and node: where the edge crosses the node's border, from the node's left side.
    pins: HashMap<(usize, usize), f64>,
    /// By edge: an offset to its sort key, which changes the order that dagre starts from.
    nudges: &'d [f64],
    /// The total [`grid::span`] of the levels so far.
    pub(super) span: usize,
}

impl<'d> MeasuredDiagram<'d> {
    pub(super) fn new(diagram: &'d Diagram, nudges: &'d [f64]) -> Self {
        let plan = RoutingPlan::new(diagram);
        let mut legs = vec![Vec::new(); diagram.regions.len()];
        plan.legs.iter().enumerate().for_each(|(index, leg)| legs[leg.region].push(index));
        Self {
            diagram,
            nodes: vec![PlacedNode::default(); diagram.nodes.len()],
            regions: vec![PlacedRegion::default(); diagram.regions.len()],
            insets: vec![Point::default(); diagram.regions.len()],
            labels: diagram
                .edges
                .iter()
                .map(|edge| edge.label.as_ref().map(PlacedLabel::new))
                .collect(),
            tracks: vec![LinkPath::default(); plan.legs.len()],
            plan,
            legs,
            pins: HashMap::new(),
            nudges,
            span: 0,
        }
    }

    /// Puts `regions` side by side under a heading of the given size, and returns the size of it all.
    pub(super) fn row(
        &mut self,
        regions: &[usize],
        heading: Size,
        gap: f64,
    ) -> Result<Size, TooLarge> {
        let (mut x, mut height) = (0.0, 0.0_f64);
        for (place, &index) in regions.iter().enumerate() {
            let flow = self.flow(index, regions.len() == 1)?;
            let name = TextBlock::new(TextRole::Layer, &self.diagram.regions[index].name);
            let name_width = name.frame.width + 2.0 * TEXT_PAD.x;
            let gates = self.gates(index);
            x += if place > 0 { gap } else { 0.0 };
            let least = if regions.len() == 1 { name_width.max(heading.width) } else { name_width };
            // Edges that come in from above pass to the right of the text.
            let text_end = (heading.width - x).max(name_width);
            let from_above = gates.iter().filter(|gate| gate.is_top).map(|gate| text_end - gate.x);
            let inset = Point {
                x: from_above.fold(REGION_PAD.x.max((least - flow.width) / 2.0), f64::max),
                y: REGION_PAD.y + name.frame.height,
            };
            if let Some(owner) = self.diagram.regions[index].owner {
                self.pins
                    .extend(gates.iter().map(|gate| ((gate.edge, owner), x + inset.x + gate.x)));
            }
            let width = least.max(inset.x + flow.width + REGION_PAD.x);
            let frame = Rect { x, y: heading.height, width, height: 0.0 };
            (self.regions[index], self.insets[index]) = (PlacedRegion { frame, name }, inset);
            let turn_room = if gates.iter().all(|gate| gate.is_top) { 0.0 } else { TURN_ROOM };
            height = height.max(inset.y + flow.height + turn_room + REGION_PAD.y);
            x += width;
        }
        regions.iter().for_each(|&index| self.regions[index].frame.height = height);
        Ok(Size { width: x.max(heading.width), height: heading.height + height })
    }

    /// Where edges cross the top and bottom of a region's flow.
    fn gates(&self, region: usize) -> Vec<BorderCrossing> {
        let gates = self.legs[region].iter().filter_map(|&index| {
            let (leg, curves) = (self.plan.legs[index], &self.tracks[index].curves);
            let is_top = leg.from.is_none() != leg.upwards;
            let x = if is_top { curves.first()?[0].x } else { curves.last()?[3].x };
            (leg.from.is_none() || leg.to.is_none()).then_some(BorderCrossing {
                edge: leg.edge,
                x,
                is_top,
            })
        });
        gates.collect()
    }

    /// Lays out a region's nodes downwards or, if it `may_turn` and fits a page better, to the right.
    fn flow(&mut self, region: usize, may_turn: bool) -> Result<Size, TooLarge> {
        let mut nodes = self.diagram.regions[region].nodes.clone();
        nodes.sort_by_key(|&node| std::cmp::Reverse(self.plan.heights[node]));
        let items = nodes.iter().map(|&node| self.item(node)).collect::<Result<Vec<_>, _>>()?;
        let places = nodes.iter().copied().zip(0..).collect();
        let mut links: Vec<_> = self.legs[region]
            .iter()
            .map(|&leg| (leg, self.link(self.plan.legs[leg], &places)))
            .collect();
        // Dagre knows nothing of pins, but mostly keeps the links in the order that it is given.
        let place = |(leg, link): &(usize, LevelLink)| {
            lean(link, &items) + self.nudges[self.plan.legs[*leg].edge]
        };
        links.sort_by(|a, b| place(a).total_cmp(&place(b)));
        let (legs, links): (Vec<_>, Vec<_>) = links.into_iter().unzip();
        let level = Level { items, links };
        self.span += grid::span(&level);
        if self.span > MAX_SPAN {
            return Err(TooLarge::Tangled);
        }
        let turned = level.transposed().filter(|_| may_turn && nodes.len() <= FEW_NODES);
        let extent = |flow: &LevelLayout| (flow.size.width / 1.7).max(flow.size.height);
        let downwards = LevelLayout::new(level);
        let sideways = turned.map(|level| LevelLayout::new(level).transposed());
        let flow = sideways.filter(|flow| extent(flow) < extent(&downwards)).unwrap_or(downwards);
        nodes.iter().zip(flow.boxes).for_each(|(&node, frame)| self.nodes[node].frame = frame);
        legs.iter().zip(flow.tracks).for_each(|(&leg, track)| self.tracks[leg] = track);
        Ok(flow.size)
    }

    fn link(&self, leg: EdgeLeg, places: &HashMap<usize, usize>) -> LevelLink {
        let end = |node: Option<usize>| {
            let Some(node) = node else { return LinkEnd::Border };
            let pin = self.pins.get(&(leg.edge, node));
            pin.map_or(LinkEnd::Free(places[&node]), |&x| LinkEnd::Pinned(places[&node], x))
        };
        let ends = if leg.upwards { [leg.to, leg.from] } else { [leg.from, leg.to] };
        let label = self.labels[leg.edge].as_ref().filter(|_| leg.labelled);
        LevelLink { ends: ends.map(end), label: label.map(PlacedLabel::size) }
    }

    fn item(&mut self, index: usize) -> Result<LevelItem, TooLarge> {
        let node = &self.diagram.nodes[index];
        let dot = |width| Ok(LevelItem { size: Size { width, height: width }, is_dot: true });
        match node.kind {
            NodeKind::Entry => return dot(12.0),
            NodeKind::Exit => return dot(18.0),
            NodeKind::State | NodeKind::Any | NodeKind::Pop => {}
        }
        let name = TextBlock::new(TextRole::Name, [&node.name]);
        let notes = TextBlock::new(TextRole::Action, &node.notes);
        let notes_pad = if node.notes.is_empty() { 0.0 } else { TEXT_PAD.y };
        let heading = Size {
            width: (name.frame.width.max(notes.frame.width) + 2.0 * TEXT_PAD.x).max(LEAST_WIDTH),
            height: name.frame.height + notes.frame.height + notes_pad + 2.0 * TEXT_PAD.y,
        };
        self.nodes[index] = PlacedNode { name, notes, ..PlacedNode::default() };
        Ok(LevelItem { size: self.row(&node.regions, heading, 0.0)?, is_dot: false })
    }
}

struct BorderCrossing {
    edge: usize,
    x: f64,
    is_top: bool,
}

/// How far to the right of its items' middles a link is pinned.
fn lean(link: &LevelLink, items: &[LevelItem]) -> f64 {
    let leans = link.ends.iter().map(|&end| match end {
        LinkEnd::Pinned(item, x) => x - items[item].size.width / 2.0,
        LinkEnd::Free(_) | LinkEnd::Border => 0.0,
    });
    leans.sum()
}
