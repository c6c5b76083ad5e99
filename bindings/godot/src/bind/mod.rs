//! Keeping the properties of nodes in step with a machine's.

mod animated_sprite;
mod enabled;
mod field;
mod resolve;
mod sheet;

use godot::prelude::*;
use kinestate::Chart;
use kinestate::view::{MachineView, PropertyView};
use kinestate_binding::{Id, Key, Kind, Machine};

use self::resolve::Resolver;
use crate::chart::KinestateChart;
use crate::convert::{CallResult, number, variant, with_value};

/// What one property drives, or several that make sense only together, each as one `part`.
trait BoundOutput {
    /// The node's own value, if it has one that a machine can hold.
    fn read(&self, part: usize) -> Option<Variant>;

    /// Takes a value, which may reach the node only in `flush`.
    fn write(&mut self, part: usize, value: &Variant) -> CallResult<()>;

    fn flush(&mut self) {}
}

/// An output, with the node that it is on.
struct Outlet(InstanceId, Box<dyn BoundOutput>);

impl Outlet {
    /// `None` if the node has gone, as it may in the setter of the property before.
    fn get(&mut self) -> Option<&mut dyn BoundOutput> {
        self.0.lookup_validity().then_some(&mut *self.1)
    }
}

struct NodeBinding {
    id: Id,
    output: usize,
    part: usize,
    /// Whether the node's own value has stood since the last call began.
    is_held: bool,
    /// A value on its way to the node, or from it. A node may run a script when it is read or
    /// written, which may call the machine, so the two are never in use at once.
    in_transit: Option<Variant>,
}

/// What a path led to when it was looked up: a node, with the number of its children.
type FoundNode = Option<(InstanceId, i32)>;

pub(crate) struct NodeBindings {
    root: Gd<Node>,
    /// One for each of the chart's properties. It is `None` if the path reaches nothing.
    bindings: Vec<Option<NodeBinding>>,
    outputs: Vec<Outlet>,
    /// The nodes that the outputs write to.
    nodes: Vec<InstanceId>,
    /// The paths on which a property reached nothing.
    dead_ends: Vec<(NodePath, FoundNode)>,
    unflushed: Vec<usize>,
    is_new: bool,
}

impl NodeBindings {
    /// With `y_up`, positions and angles of 2D nodes are turned over.
    pub(crate) fn new(
        chart: &Chart,
        resource: &Gd<KinestateChart>,
        root: Gd<Node>,
        y_up: bool,
        problems: &mut Vec<String>,
    ) -> Self {
        let mut resolver = Resolver::new(chart, resource, y_up);
        let mut dead_ends = Vec::new();
        let bind = |property: PropertyView<'_>| {
            let id = Id::look_up(chart, Kind::Property, property.name()).ok()?;
            let path = node_path(property);
            let node = root.get_node_or_null(&path);
            let node = node.ok_or_else(|| format!("`{}` has no child `{path}`", root.get_name()));
            match node.and_then(|node| resolver.output(node, property)) {
                Ok((output, part)) => {
                    Some(NodeBinding { id, output, part, is_held: true, in_transit: None })
                }
                Err(cause) => {
                    problems.push(format!("the property `{}` reaches nothing: {cause}", id.name()));
                    dead_ends.push((path.clone(), found(&root, &path)));
                    None
                }
            }
        };
        let bindings = chart.view().properties().map(bind).collect();
        let outputs = resolver.outputs;
        let mut nodes: Vec<_> = outputs.iter().map(|it| it.0).chain([root.instance_id()]).collect();
        nodes.sort_unstable();
        nodes.dedup();
        Self { root, bindings, outputs, nodes, dead_ends, unflushed: Vec::new(), is_new: true }
    }

    /// Whether a node has gone, or one that was missing may have come.
    pub(crate) fn are_stale(&self) -> bool {
        self.nodes.iter().any(|id| !id.lookup_validity())
            || self.dead_ends.iter().any(|(path, then)| found(&self.root, path) != *then)
    }

    /// Notes which properties no state drives now.
    pub(crate) fn note_held(&mut self, machine: &Machine) {
        for (binding, is_driven) in driven(&mut self.bindings, machine) {
            binding.is_held = !is_driven;
        }
    }

    /// Reads the nodes' own values of those, so that a fade starts from wherever the game has put it.
    pub(crate) fn read_held(&mut self) {
        for binding in self.bindings.iter_mut().flatten().filter(|it| it.is_held) {
            binding.in_transit =
                self.outputs[binding.output].get().and_then(|it| it.read(binding.part));
        }
    }

    /// Gives the machine what was read.
    pub(crate) fn hold(&mut self, machine: &mut Machine) {
        for NodeBinding { id, in_transit, .. } in self.bindings.iter_mut().flatten() {
            let Some(own) = in_transit.take() else { continue };
            let shown = machine.value(Key::Id(id)).ok().flatten();
            if !shown.is_some_and(|shown| is_near(&own, &variant(shown))) {
                // A value that the machine cannot hold, such as NaN, leaves the earlier one.
                _ = with_value(id.name(), &own, |own| Ok(machine.hold(Key::Id(id), own)?));
            }
        }
    }

    /// Takes from the machine the values that the nodes lack.
    pub(crate) fn collect(&mut self, machine: &mut Machine) {
        for (property, value) in machine.instance_mut().changed() {
            if let Some(binding) = &mut self.bindings[property.index()] {
                binding.in_transit = Some(variant(value));
            }
        }
        let is_new = std::mem::take(&mut self.is_new);
        for (binding, is_driven) in driven(&mut self.bindings, machine) {
            // A state may set the number that was held, and that must still reach a whole vector.
            if is_new || (binding.is_held && is_driven) {
                binding.in_transit =
                    machine.value(Key::Id(&binding.id)).ok().flatten().map(variant);
            }
            binding.is_held &= !is_driven;
        }
    }

    /// Writes what was collected.
    pub(crate) fn apply(&mut self, problems: &mut Vec<String>) {
        for binding in self.bindings.iter_mut().flatten() {
            let Some(value) = binding.in_transit.take() else { continue };
            let NodeBinding { ref id, output: at, part, is_held, .. } = *binding;
            let Some(output) = self.outputs[at].get() else { continue };
            // One number can stand for a whole vector, whose other axes a held value must not change.
            if is_held && output.read(part).is_some_and(|own| is_near(&own, &value)) {
                continue;
            }
            if let Err(refusal) = output.write(part, &value) {
                problems.push(format!("the property `{}` {}", id.name(), refusal.0));
            }
            self.unflushed.push(at);
        }
        self.unflushed.sort_unstable();
        self.unflushed.dedup();
        for at in self.unflushed.drain(..) {
            self.outputs[at].get().into_iter().for_each(BoundOutput::flush);
        }
    }
}

fn node_path(property: PropertyView<'_>) -> NodePath {
    match property.path().child_path {
        "" => ".".into(),
        path => path.into(),
    }
}

fn found(root: &Gd<Node>, path: &NodePath) -> FoundNode {
    root.get_node_or_null(path).map(|node| (node.instance_id(), node.get_child_count()))
}

/// Each binding, with whether a state drives its property.
fn driven<'a>(
    bindings: &'a mut [Option<NodeBinding>],
    machine: &'a Machine,
) -> impl Iterator<Item = (&'a mut NodeBinding, bool)> {
    let machine = MachineView::of(machine.instance());
    bindings.iter_mut().zip(machine.chart().properties()).filter_map(move |(binding, property)| {
        Some((binding.as_mut()?, machine.is_running() && machine.is_driven(property)))
    })
}

/// An angle or a scale that is written to a node does not read back bit for bit.
fn is_near(own: &Variant, shown: &Variant) -> bool {
    match (number(own), number(shown)) {
        (Some(own), Some(shown)) => (own - shown).abs() <= 1e-5 * shown.abs().max(1.0),
        _ => own == shown,
    }
}
