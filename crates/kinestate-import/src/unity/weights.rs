//! Direct blend trees, and the trees that are too large for a 1D or 2D blend.
//!
//! A direct blend cannot nest. So such a tree becomes one list of its clips, and commands work out
//! the weight of each into an input.

use kinestate_compiler::text::quote;
use kinestate_compiler::{Diagnostic, Json};

use super::UnityImporter;
use super::graph::GraphNode;
use super::layers::JsonMembers;
use super::motion::{BlendTree, Motion, TreeKind};
use crate::inputs::{ImportedInputKind, Input};
use crate::json::object;
use crate::timelines::playing;

/// A tree that is being turned into a list.
struct Flattened<'n> {
    state: &'n GraphNode,
    entries: Vec<Json>,
    commands: Vec<Json>,
}

impl Flattened<'_> {
    fn set(&mut self, input: &Input, expression: &str) {
        self.commands.push(Json::String(format!("set {input} {expression}")));
    }
}

impl UnityImporter<'_> {
    /// The state's keys, and the transition that works out its weights if it needs one.
    pub(super) fn direct_blend(
        &mut self,
        tree: &BlendTree,
        state: &GraphNode,
    ) -> Result<(JsonMembers, Option<Json>), Diagnostic> {
        let mut flat = Flattened { state, entries: Vec::new(), commands: Vec::new() };
        self.flatten(tree, None, &mut flat)?;
        let name = quote(&state.name);
        let instead = "its clips keep their weights, but play at their own lengths, and a later one's curves cover an earlier one's";
        self.warnings.add(&state.object, &format!("{name} becomes a direct blend"), instead);
        let weighing = (!flat.commands.is_empty()).then(|| {
            let difference = format!("a direct blend cannot hold the trees of {name}");
            let instead = "each update works out the weights of its clips into new inputs";
            self.warnings.add(&state.object, &difference, instead);
            object([("actions", Json::List(flat.commands))])
        });
        Ok((
            vec![("type", "blendDirect".into()), ("blendStates", Json::List(flat.entries))],
            weighing,
        ))
    }

    fn flatten(
        &mut self,
        tree: &BlendTree,
        outer: Option<&Input>,
        flat: &mut Flattened<'_>,
    ) -> Result<(), Diagnostic> {
        let weights = match (&tree.kind, outer) {
            (TreeKind::Direct { is_normalised: false }, None) => {
                tree.children.iter().filter_map(|child| child.weight.clone()).collect()
            }
            _ => self.worked_out_weights(tree, outer, flat)?,
        };
        for (child, weight) in tree.children.iter().zip(&weights) {
            match &child.motion {
                Motion::None => {}
                Motion::Clip(clip) => {
                    let keys = playing(clip.timeline.clone(), clip.loops);
                    flat.entries.push(object(
                        [("mixInput", (*weight.name).into())].into_iter().chain(keys),
                    ));
                }
                Motion::Tree(inner) => self.flatten(inner, Some(weight), flat)?,
            }
        }
        Ok(())
    }

    /// A new input for each child, which commands set to its share of `outer`.
    fn worked_out_weights(
        &mut self,
        tree: &BlendTree,
        outer: Option<&Input>,
        flat: &mut Flattened<'_>,
    ) -> Result<Vec<Input>, Diagnostic> {
        let (count, state) = (tree.children.len(), flat.state);
        if let TreeKind::Plane { is_directional, .. } = tree.kind {
            self.spend(&state.object, count.saturating_mul(count))?;
            if is_directional {
                let difference =
                    format!("{} has a directional blend within a direct one", quote(&state.name));
                self.warnings.add(&state.object, &difference, "it is weighed as a Cartesian one");
            }
        }
        let mut input = |name: &str| {
            let name = name.replace(|c: char| !c.is_alphanumeric(), "_");
            self.inputs.add(&format!("weight_{name}"), ImportedInputKind::Number, 0.0)
        };
        let names = tree.children.iter().map(|child| match &child.motion {
            Motion::None => "nothing",
            Motion::Clip(clip) => &clip.name,
            Motion::Tree(tree) => &tree.name,
        });
        let weights: Vec<_> = names.map(&mut input).collect();
        let scale = outer.map(|outer| format!("{outer} * ")).unwrap_or_default();
        let sums_to_one =
            matches!(tree.kind, TreeKind::Line(_) | TreeKind::Direct { is_normalised: false });
        for (index, weight) in weights.iter().enumerate() {
            flat.set(
                weight,
                &format!("{}{}", if sums_to_one { &scale } else { "" }, share(tree, index)),
            );
        }
        if !sums_to_one {
            let (total, all) = (input("total"), weights.iter().map(Input::to_string));
            flat.set(&total, &format!("max({}, 1e-6)", all.collect::<Vec<_>>().join(" + ")));
            weights
                .iter()
                .for_each(|weight| flat.set(weight, &format!("{scale}{weight} / {total}")));
        }
        Ok(weights)
    }
}

/// The expression for a child's weight in its tree, before the weights are scaled to sum to 1.
fn share(tree: &BlendTree, index: usize) -> String {
    let own = &tree.children[index];
    let (inputs, others): (&[Input], Vec<_>) = match &tree.kind {
        TreeKind::Direct { .. } => return own.weight.as_ref().map_or("0".into(), Input::to_string),
        TreeKind::Line(input) => {
            (std::slice::from_ref(input), vec![index.wrapping_sub(1), index + 1])
        }
        TreeKind::Plane { inputs, .. } => {
            (inputs, (0..tree.children.len()).filter(|&it| it != index).collect())
        }
    };
    // A gradient band: 1 at this child's position, falling to 0 at the other's.
    let band = |other: usize| {
        let way =
            [0, 1].map(|axis| Some(tree.children.get(other)?.position[axis] - own.position[axis]));
        let way = [way[0]?, way[1]?];
        let square = way[0] * way[0] + way[1] * way[1];
        if square == 0.0 {
            // Of equal thresholds, the later rules from that point up.
            let (input, threshold) = (&inputs[0], Json::from(own.position[0]));
            let above = format!("({input} - {threshold}) * 1e9 + 1");
            return Some(if other < index { above } else { format!("1 - ({above})") });
        }
        let slopes = way.map(|along| -along / square);
        let start = 1.0 - slopes[0] * own.position[0] - slopes[1] * own.position[1];
        let terms =
            inputs.iter().zip(slopes).filter(|(_, slope)| *slope != 0.0).map(|(input, slope)| {
                let factor = if slope.abs() == 1.0 {
                    String::new()
                } else {
                    format!("{} * ", Json::from(slope.abs()))
                };
                format!(" {} {factor}{input}", if slope < 0.0 { '-' } else { '+' })
            });
        let sum = format!("{}{}", Json::from(start + 0.0), terms.collect::<String>());
        let negated = sum.strip_prefix("0 - ").map(|rest| format!("-{rest}"));
        Some(negated.unwrap_or_else(|| sum.trim_start_matches("0 + ").to_owned()))
    };
    match &others.into_iter().filter_map(band).collect::<Vec<_>>()[..] {
        [] => "1".into(),
        bands => format!("clamp({}, 0, 1)", least(bands)),
    }
}

/// Halving the list keeps the parentheses shallow.
fn least(expressions: &[String]) -> String {
    match expressions.split_at(expressions.len() / 2) {
        ([], only) => only.concat(),
        (left, right) => format!("min({}, {})", least(left), least(right)),
    }
}
