//! A controller's layers, each of which becomes a cross-fading layer.

use std::collections::HashMap;

use kinestate_compiler::text::quote;
use kinestate_compiler::{Diagnostic, Json};

use super::asset::UnityField;
use super::graph::Graph;
use super::states::StateMotion;
use super::{UnityImporter, class};
use crate::inputs::ImportedInputKind;
use crate::json::{flag, object, unless};
use crate::names;

/// The parts of a humanoid, in the order of a mask's flags.
const BODY_PARTS: [&str; 13] = [
    "Root",
    "Body",
    "Head",
    "LeftLeg",
    "RightLeg",
    "LeftArm",
    "RightArm",
    "LeftFingers",
    "RightFingers",
    "LeftFootIK",
    "RightFootIK",
    "LeftHandIK",
    "RightHandIK",
];

/// The members of a JSON object, in order.
pub(super) type JsonMembers = Vec<(&'static str, Json)>;

/// A layer that has been read.
pub(super) struct UnityLayer {
    pub(super) graph: Graph,
    /// What each node of the graph plays.
    pub(super) playbacks: Vec<StateMotion>,
}

impl UnityImporter<'_> {
    /// The root's keys for its regions. A lone layer is the root's own region.
    pub(super) fn layers(&mut self, controller: &UnityField) -> Result<JsonMembers, Diagnostic> {
        let layers = controller.get("m_AnimatorLayers").items();
        let names: Vec<_> = layers.iter().map(|layer| layer.get("m_Name")).collect();
        if layers.len() == 1 {
            return self.layer(&layers, 0, None);
        }
        let unique = names::for_siblings(&names.iter().map(UnityField::name).collect::<Vec<_>>());
        let mut written = Vec::new();
        for (index, (old, name)) in names.iter().zip(&unique).enumerate() {
            self.warnings.renamed(old, "layer", old.name(), name);
            let members = self.layer(&layers, index, Some(name))?;
            written.push(object([("name", (**name).into())].into_iter().chain(members)));
        }
        Ok(vec![("layers", Json::List(written))])
    }

    fn layer(
        &mut self,
        layers: &[UnityField],
        index: usize,
        name: Option<&str>,
    ) -> Result<JsonMembers, Diagnostic> {
        let (own, at) = (&layers[index], &layers[index].get("m_Name"));
        let mut members = vec![
            ("crossfade", true.into()),
            ("weight", name.filter(|_| index > 0).map_or("".into(), |name| self.weight(own, name))),
            ("additive", flag(index > 0 && own.get("m_BlendingMode").flag())),
            ("mask", self.mask(&own.get("m_Mask"))),
        ];
        if index > 0 && own.get("m_BlendingMode").flag() {
            let difference = "an additive layer adds how far a clip is from its reference pose";
            self.warnings.add(
                at,
                difference,
                "here the values of its curves are added as they are",
            );
        }
        if own.get("m_IKPass").flag() {
            self.warnings.add(
                at,
                "this layer has an IK pass",
                "inverse kinematics is left to the game",
            );
        }

        let synced = usize::try_from(own.get("m_SyncedLayerIndex").integer_or(-1)).ok();
        let source = synced.and_then(|source| layers.get(source));
        let machine = source.unwrap_or(own).get("m_StateMachine");
        let machine = match self.project.object_of(class::MACHINE, &machine) {
            Ok(machine) => machine,
            Err(cause) => {
                let difference = format!("this layer's state machine cannot be read ({cause})");
                self.warnings.add(at, &difference, "the layer is empty");
                return Ok(members);
            }
        };
        let graph = self.graph(machine, name.map(|name| format!("{name}/")).unwrap_or_default())?;
        let synced_motions = source.map(|source| self.synced_motions(&graph, own, source));
        let playbacks = (0..graph.nodes.len())
            .map(|node| {
                self.playback(&graph.nodes[node], synced_motions.as_ref().map(|all| all.get(&node)))
            })
            .collect::<Result<_, _>>()?;
        members.extend(self.layer_region(&UnityLayer { graph, playbacks }, at)?);
        Ok(members)
    }

    /// A layer that starts at 0 is there for a script to raise, so it gets an input.
    fn weight(&mut self, layer: &UnityField, name: &str) -> Json {
        match layer.get("m_DefaultWeight").number_or(1.0) {
            0.0 => {
                let name = format!("{}Weight", name.replace(' ', ""));
                Json::String(self.inputs.add(&name, ImportedInputKind::Number, 0.0).to_string())
            }
            weight => unless(1.0, weight),
        }
    }

    /// The motions that a synced layer gives to the states of its source, by node.
    fn synced_motions(
        &mut self,
        graph: &Graph,
        layer: &UnityField,
        source: &UnityField,
    ) -> HashMap<usize, UnityField> {
        let difference = format!("this layer is synced to {}", quote(source.get("m_Name").name()));
        let instead =
            "it gets a copy of that layer's states, with its own clips stretched to their lengths";
        self.warnings.add(&layer.get("m_Name"), &difference, instead);
        let pair = |pair: UnityField| {
            Some((self.node_at(graph, &pair.get("m_State"))?, pair.get("m_Motion")))
        };
        layer.get("m_Motions").items().into_iter().filter_map(pair).collect()
    }

    /// The names of the body parts and the bones that a mask lets through.
    fn mask(&mut self, reference: &UnityField) -> Json {
        if reference.file_id().is_none() {
            return "".into();
        }
        let mask = match self.project.object_of(class::MASK, reference) {
            Ok(mask) => mask,
            Err(cause) => {
                let difference = format!("this mask cannot be read ({cause})");
                self.warnings.add(reference, &difference, "the layer has none");
                return "".into();
            }
        };
        // Each flag is a 32-bit number in hexadecimal.
        let flags = mask.get("m_Mask");
        let flags = flags.text().as_bytes().chunks(8).map(|flag| flag != b"00000000");
        let parts: Vec<_> = BODY_PARTS.iter().map(|part| part.to_string()).zip(flags).collect();
        let bone = |element: UnityField| {
            let name = element.get("m_Path").name().rsplit('/').next()?.to_owned();
            (!name.is_empty()).then(|| (name, element.get("m_Weight").number() > 0.0))
        };
        let bones: Vec<_> = mask.get("m_Elements").items().into_iter().filter_map(bone).collect();
        // A list that leaves nothing out is the one that the rig does not use.
        let used = [parts, bones].into_iter().filter(|list| list.iter().any(|(_, is_on)| !is_on));
        let names: Vec<_> = used.flatten().filter(|(_, is_on)| *is_on).collect();
        let instead = match names.is_empty() {
            true => "it lets everything or nothing through, so the layer has none",
            false => "its names go to the game, and do not limit the layer's own curves",
        };
        let difference = format!("this layer has the mask {}", quote(mask.get("m_Name").name()));
        self.warnings.add(reference, &difference, instead);
        Json::List(names.into_iter().map(|(name, _)| Json::String(name)).collect())
    }
}
