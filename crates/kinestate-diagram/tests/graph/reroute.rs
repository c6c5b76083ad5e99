//! Routes between boxes that have been placed by hand.

use fastrand::Rng;
use kinestate_diagram::graph::NodeKind;
use kinestate_diagram::graph::layout::{
    ArrowPath, KnownRoute, Point, Rect, Rerouter, Size, Sketch, SketchEdge, SketchNode,
    SketchRegion,
};

use crate::geometry::{depth, overlap, samples};

const BOX: Size = Size { width: 104.0, height: 36.0 };

/// `count` boxes in one region, with a labelled arrow for each pair of numbers.
fn flat(count: usize, arrows: impl IntoIterator<Item = (usize, usize)>) -> Sketch {
    let node = SketchNode { kind: NodeKind::State, heading: BOX, region: 0, regions: vec![] };
    let label = Some(Size { width: 80.0, height: 20.0 });
    Sketch {
        nodes: vec![node; count],
        regions: vec![SketchRegion {
            title: Size::default(),
            owner: None,
            nodes: (0..count).collect(),
        }],
        roots: vec![0],
        edges: arrows.into_iter().map(|(from, to)| SketchEdge { from, to, label }).collect(),
        padding: Point::default(),
        aspect: 1.0,
    }
}

fn at(x: f64, y: f64) -> Rect {
    Rect { x, y, width: BOX.width, height: BOX.height }
}

#[track_caller]
fn assert_clean(sketch: &Sketch, frames: &[Rect], routes: &[ArrowPath], name: &str) {
    for (index, (edge, route)) in sketch.edges.iter().zip(routes).enumerate() {
        let points: Vec<_> = route.curves.iter().flat_map(samples).collect();
        let ends = [(edge.from, points[0]), (edge.to, points[points.len() - 1])];
        assert!(
            ends.iter().all(|&(node, at)| depth(frames[node], at).abs() < 0.1),
            "{name}: {index}"
        );
        let label = route.label.unwrap();
        assert!(
            points.iter().any(|&at| depth(label, at) > -0.1),
            "{name}: {index} misses its label"
        );
        let others = routes.iter().enumerate().filter(|(other, _)| *other != index);
        for obstacle in others.filter_map(|(_, other)| other.label).chain(frames.iter().copied()) {
            assert!(
                points.iter().all(|&at| depth(obstacle, at) < 0.1),
                "{name}: {index} crosses {obstacle:?}"
            );
            assert!(!overlap(obstacle, label), "{name}: the label of {index} hides {obstacle:?}");
        }
    }
}

#[test]
fn arrows_between_scattered_boxes_keep_clear() {
    for seed in 0..20 {
        let mut random = Rng::with_seed(seed);
        let mut place = |index: usize| {
            let [x, y] =
                [index % 4 * 280 + random.usize(..90), index / 4 * 190 + random.usize(..60)];
            at(x as f64, y as f64)
        };
        let frames: Vec<_> = (0..12).map(&mut place).collect();
        let sketch = flat(12, (0..20).map(|_| (random.usize(..12), random.usize(..12))));
        let routes = Rerouter::new(&sketch, &frames, &[Rect::default()]).finish();
        assert_clean(&sketch, &frames, &routes, &format!("seed {seed}"));
    }
}

#[test]
fn only_the_routes_that_a_move_disturbs_are_replaced() {
    let sketch = flat(5, [(0, 1), (1, 2), (2, 0), (3, 4)]);
    let arranged = sketch.arrange(Point::default()).unwrap();
    let rerouted = |frames: &[Rect]| {
        let mut router = Rerouter::new(&sketch, frames, &arranged.areas);
        for (index, (edge, route)) in sketch.edges.iter().zip(&arranged.routes).enumerate() {
            let ends = [edge.from, edge.to].map(|end| arranged.frames[end]);
            router.offer(index, &KnownRoute { ends, route: route.clone() });
        }
        let routes = router.finish();
        assert_clean(&sketch, frames, &routes, "moved");
        routes.iter().zip(&arranged.routes).map(|(new, old)| new == old).collect::<Vec<_>>()
    };
    let mut frames = arranged.frames.clone();
    assert_eq!(rerouted(&frames), [true; 4]);
    frames[4].y += 300.0;
    assert_eq!(rerouted(&frames), [true, true, true, false]);
    let label = arranged.routes[2].label.unwrap();
    frames[4] = Rect { width: 30.0, height: 20.0, ..label };
    assert_eq!(rerouted(&frames), [true, true, false, false]);
}

#[test]
fn boxes_that_overlap_or_lie_far_apart_still_get_their_arrows() {
    let sketch = flat(3, [(0, 1), (1, 0), (1, 2), (2, 2)]);
    let frames = [at(0.0, 0.0), at(0.0, 0.0), at(1e6, -1e6)];
    for route in Rerouter::new(&sketch, &frames, &[Rect::default()]).finish() {
        let points = route.points();
        assert!(points.len() > 1 && points.iter().all(|at| at.x.is_finite() && at.y.is_finite()));
    }
}

#[test]
fn too_many_arrows_go_straight_and_those_between_the_same_boxes_stay_apart() {
    let repeated = [(0, 1), (1, 0), (0, 1), (0, 0), (0, 0)];
    let sketch = flat(3, repeated.into_iter().chain(vec![(1, 2); 500]));
    let frames = [at(0.0, 0.0), at(400.0, 0.0), at(400.0, 300.0)];
    let routes = Rerouter::new(&sketch, &frames, &[Rect::default()]).finish();
    assert_eq!(routes[0].curves.len(), 1);
    assert_clean(&flat(2, repeated[..3].to_vec()), &frames[..2], &routes[..3], "repeated");
    assert!(!overlap(routes[3].label.unwrap(), routes[4].label.unwrap()));
}
