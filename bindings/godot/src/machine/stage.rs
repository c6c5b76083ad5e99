//! The nodes that one machine acts on.

use godot::classes::AnimationPlayer;
use godot::prelude::*;
use kinestate::Chart;

use crate::bind::NodeBindings;
use crate::chart::KinestateChart;
use crate::pose::PlayerPose;

/// What the inspector says about the nodes around a machine. The paths start at the machine.
#[derive(Clone, Default)]
pub(super) struct Wiring {
    pub(super) root_node: NodePath,
    pub(super) host: NodePath,
    pub(super) animation_player: NodePath,
    pub(super) pointer_source: NodePath,
    pub(super) y_up: bool,
}

pub(super) struct DrivenNodes {
    pub(super) bindings: Option<NodeBindings>,
    pub(super) pose: Option<PlayerPose>,
    /// The paths of the wiring that led nowhere.
    missing: Vec<NodePath>,
}

impl DrivenNodes {
    /// Changes no node, so the editor can ask it for its `problems`.
    pub(super) fn new(
        machine: &Gd<Node>,
        wiring: &Wiring,
        (chart, resource): (&Chart, &Gd<KinestateChart>),
        problems: &mut Vec<String>,
    ) -> Self {
        let mut missing = Vec::new();
        let mut find = |setting: &str, path: &NodePath, problems: &mut Vec<String>| {
            let node = machine.get_node_or_null(path);
            if node.is_none() && !path.is_empty() {
                missing.push(path.clone());
                // A machine that a script makes and keeps outside the tree has no parent to drive.
                if machine.is_inside_tree() {
                    problems.push(format!("its `{setting}` is `{path}`, where there is no node"));
                }
            }
            node
        };
        let root = find("root_node", &wiring.root_node, problems);
        let bindings = root.filter(|_| chart.properties().len() > 0);
        let bindings =
            bindings.map(|root| NodeBindings::new(chart, resource, root, wiring.y_up, problems));
        let player = find("animation_player", &wiring.animation_player, problems);
        let pose = match player.map(Gd::try_cast::<AnimationPlayer>) {
            Some(Ok(player)) => Some(PlayerPose::new(chart.view(), &player, problems)),
            Some(Err(node)) => {
                problems.push(format!("its `animation_player` is a {}", node.get_class()));
                None
            }
            None => None,
        };
        Self { bindings, pose, missing }
    }

    pub(super) fn is_stale(&self, machine: &Gd<Node>) -> bool {
        self.bindings.as_ref().is_some_and(NodeBindings::are_stale)
            || self.pose.as_ref().is_some_and(PlayerPose::is_stale)
            || self.missing.iter().any(|path| machine.has_node(path))
    }
}
