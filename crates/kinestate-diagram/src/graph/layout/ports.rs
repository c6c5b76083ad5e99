//! Straightening links, and choosing where they meet their items.

use super::grid::{LANE_GAP, LevelGrid};
use super::level::{Level, LinkEnd};

/// The space between two links on one side of an item.
pub(super) const PORT_GAP: f64 = 12.0;
/// Keeps links off an item's rounded corners.
pub(super) const CORNER: f64 = 15.0;

/// The least and greatest x at which a link may meet `end`.
fn reach(level: &Level, grid: &LevelGrid, end: LinkEnd) -> (f64, f64) {
    let Some(index) = end.item() else { return (f64::MIN, f64::MAX) };
    let (middle, half) = (grid.cells[index].x, level.items[index].size.width / 2.0);
    match end {
        LinkEnd::Pinned(_, offset) => (middle - half + offset, middle - half + offset),
        _ => (middle - (half - CORNER).max(0.0), middle + (half - CORNER).max(0.0)),
    }
}

/// Slides each lane, as far as its neighbours allow, to where it needs the fewest bends.
///
/// Dagre aims links at the middles of items, which adds needless bends at wide items.
pub(super) fn straighten(level: &Level, grid: &mut LevelGrid) {
    const PASSES: usize = 4;
    let neighbours = neighbours(grid);
    let mut degrees = vec![0; level.items.len()];
    for item in level.links.iter().flat_map(|link| link.ends).filter_map(LinkEnd::item) {
        degrees[item] += 1;
    }
    for (index, link) in (0..PASSES).flat_map(|_| level.links.iter().enumerate()) {
        let mut moving: Vec<_> = grid.lanes[index].cells.clone().collect();
        let Some(&middle) = moving.get(moving.len() / 2) else { continue };
        let mut wanted = grid.cells[middle].x;
        // The narrower end is applied last, so it wins.
        let mut ends = link.ends.map(|end| (end, reach(level, grid, end)));
        ends.sort_by(|(_, a), (_, b)| (b.1 - b.0).total_cmp(&(a.1 - a.0)));
        for (end, (least, greatest)) in ends {
            match end {
                // An item with no other link moves with this one.
                LinkEnd::Free(item) if degrees[item] == 1 => moving.push(item),
                _ => wanted = wanted.max(least).min(greatest),
            }
        }
        let (mut least, mut greatest) = (f64::MIN, f64::MAX);
        for &cell in &moving {
            let clearance = |other: usize| {
                (grid.cells[cell].size.width + grid.cells[other].size.width) / 2.0 + LANE_GAP
            };
            let [left, right] = neighbours[cell];
            least = left.map_or(least, |left| least.max(grid.cells[left].x + clearance(left)));
            greatest = right
                .map_or(greatest, |right| greatest.min(grid.cells[right].x - clearance(right)));
        }
        if least <= greatest {
            moving.iter().for_each(|&cell| grid.cells[cell].x = wanted.clamp(least, greatest));
        }
    }
}

/// For each cell, those to its left and right.
fn neighbours(grid: &LevelGrid) -> Vec<[Option<usize>; 2]> {
    let cells = &grid.cells;
    let mut order: Vec<_> = (0..cells.len()).collect();
    order.sort_by(|&a, &b| cells[a].row.cmp(&cells[b].row).then(cells[a].x.total_cmp(&cells[b].x)));
    let mut neighbours = vec![[None; 2]; cells.len()];
    for pair in order.windows(2).filter(|pair| cells[pair[0]].row == cells[pair[1]].row) {
        neighbours[pair[0]][1] = Some(pair[1]);
        neighbours[pair[1]][0] = Some(pair[0]);
    }
    neighbours
}

/// For each link, the x of its upper end and of its lower.
pub(super) fn ports(level: &Level, grid: &LevelGrid) -> Vec<[f64; 2]> {
    let mut ports = vec![[0.0; 2]; level.links.len()];
    for side in 0..2 {
        let mut free = vec![Vec::new(); level.items.len()];
        let mut pins = vec![Vec::new(); level.items.len()];
        for (index, (link, lane)) in level.links.iter().zip(&grid.lanes).enumerate() {
            let cells = &grid.cells[lane.cells.clone()];
            let Some(nearest) = [cells.first(), cells.last()][side] else { continue };
            ports[index][side] = nearest.x;
            match link.ends[side] {
                LinkEnd::Border => {}
                LinkEnd::Free(item) => free[item].push(index),
                LinkEnd::Pinned(item, _) => {
                    ports[index][side] = reach(level, grid, link.ends[side]).0;
                    pins[item].push(ports[index][side]);
                }
            }
        }
        for (item, links) in free.iter_mut().enumerate() {
            links.sort_by(|&a, &b| ports[a][side].total_cmp(&ports[b][side]));
            let mut places: Vec<_> = links.iter().map(|&link| ports[link][side]).collect();
            spread(&mut places, reach(level, grid, LinkEnd::Free(item)), &pins[item]);
            links.iter().zip(places).for_each(|(&link, x)| ports[link][side] = x);
        }
    }
    ports
}

/// Moves ascending `places` into a range, apart from each other and from `pins` where there is room.
fn spread(places: &mut [f64], (least, greatest): (f64, f64), pins: &[f64]) {
    let pin_near = |x: f64| pins.iter().find(|&&pin| (pin - x).abs() < PORT_GAP - 0.5);
    let mut floor = least;
    for x in places.iter_mut() {
        *x = x.max(floor);
        while let Some(pin) = pin_near(*x) {
            *x = pin + PORT_GAP;
        }
        floor = *x + PORT_GAP;
    }
    let mut ceiling = greatest;
    for x in places.iter_mut().rev() {
        *x = x.min(ceiling);
        while let Some(pin) = pin_near(*x) {
            *x = pin - PORT_GAP;
        }
        ceiling = *x - PORT_GAP;
        *x = x.max(least);
    }
}
