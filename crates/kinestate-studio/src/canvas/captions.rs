//! The words on each box and arrow, and the room that they need.

use egui::{Context, FontId, Vec2, vec2};
use kinestate_compiler::text::printable;
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::STATE_TYPES;

use crate::model::transitions::{condition_phrases, is_set, priorities};
use crate::model::{ArrowTarget, Draft, DraftOutline, OutlineNodeKind};
use crate::ui::bold;

pub(super) const NAME_SIZE: f32 = 13.0;
pub(super) const NOTE_SIZE: f32 = 11.0;
pub(super) const LINE: f32 = 15.0;
pub(super) const HEADING: f32 = 36.0;
/// The width of the priority number on a label.
pub(super) const BADGE: f32 = 16.0;
const WIDEST: f32 = 160.0;
const MAX_LINES: usize = 5;

#[derive(Default)]
pub(super) struct Captions {
    /// For each node: its name, and then its notes.
    pub(super) nodes: Vec<CanvasCaption>,
    /// For each transition: its label, which is empty if it has no arrow.
    pub(super) transitions: Vec<CanvasCaption>,
}

#[derive(Default)]
pub(super) struct CanvasCaption {
    pub(super) lines: Vec<String>,
    pub(super) size: Vec2,
    /// The width of its first line.
    pub(super) width: f32,
    /// A transition's priority, if its source has several.
    pub(super) priority: Option<usize>,
}

impl Captions {
    pub(super) fn of(draft: &Draft, ctx: &Context) -> Self {
        let (outline, Some(machine)) = (draft.outline(), draft.machine()) else {
            return Self::default();
        };
        let mut captions = Self::default();
        for (index, node) in outline.nodes.iter().enumerate() {
            let written = machine
                .at(&node.address)
                .filter(|_| matches!(node.kind, OutlineNodeKind::State | OutlineNodeKind::Any));
            let mut notes =
                written.filter(|_| node.kind == OutlineNodeKind::State).map_or(Vec::new(), notes);
            let transitions = written
                .into_iter()
                .flat_map(|state| state.list("transitions").zip(priorities(state)));
            for ((written, priority), transition) in
                transitions.zip(&outline.transitions[node.transitions.clone()])
            {
                let priority = (node.transitions.len() > 1).then_some(priority);
                captions.transitions.push(match transition.target {
                    ArrowTarget::Node(_) => label(written, priority, ctx),
                    _ => {
                        notes.push(arrowless(written));
                        CanvasCaption::default()
                    }
                });
            }
            captions.nodes.push(heading(outline, index, notes, ctx));
        }
        captions
    }
}

fn commands(object: &Node, key: &str) -> Option<String> {
    Some(object.list(key).map(Node::text).collect::<Vec<_>>().join(", "))
        .filter(|all| !all.is_empty())
}

fn notes(state: &Node) -> Vec<String> {
    use kinestate_compiler::document::StateType::{Blend1d, Blend2d, BlendDirect};
    let pose = match STATE_TYPES.meaning(state.text_of("type")) {
        Some(Blend1d) => format!("blend on {}", state.text_of("blendInput")),
        Some(Blend2d) => {
            format!("blend on {}, {}", state.text_of("blendInput"), state.text_of("blendInputY"))
        }
        Some(BlendDirect) => "direct blend".into(),
        _ if let Some(timeline) = state.get("timeline").filter(|it| it.is_object()) => {
            timeline.text_of("clip").into()
        }
        _ => state.text_of("timeline").rsplit(['/', '\\']).next().unwrap_or_default().into(),
    };
    let hook = |key, word| Some(format!("{word}: {}", commands(state, key)?));
    let keyed = |key| {
        Some(format!("{key} {}", state.get(key).map(Node::text).filter(|it| !it.is_empty())?))
    };
    let pose = Some(pose).filter(|it| !it.is_empty());
    let notes = [
        pose,
        keyed("speed"),
        keyed("include"),
        keyed("cooldown"),
        hook("onEnter", "enter"),
        hook("onExit", "exit"),
    ];
    notes.into_iter().flatten().collect()
}

/// The line in a state's box for a transition with no target, or an unknown one.
fn arrowless(transition: &Node) -> String {
    let effect = match transition.text_of("target") {
        "" => commands(transition, "actions").unwrap_or("nothing".into()),
        target => format!("{target}?"),
    };
    format!("{} → {effect}", condition_phrases(transition).join(", "))
}

fn label(transition: &Node, priority: Option<usize>, ctx: &Context) -> CanvasCaption {
    let mut lines = condition_phrases(transition);
    let history = Some(transition.text_of("history"))
        .filter(|it| !it.is_empty())
        .map(|it| format!("{it} history"));
    let flags = ["interrupt", "push", "carry"]
        .into_iter()
        .filter(|flag| is_set(transition, flag))
        .map(String::from);
    let manner = flags.chain(history).collect::<Vec<_>>().join(", ");
    if !manner.is_empty() {
        lines.push(format!("({manner})"));
    }
    let (lines, width) = fitted(lines, ctx);
    let badge = if priority.is_some() { BADGE } else { 0.0 };
    let size = vec2(width + badge + 12.0, lines.len() as f32 * LINE + 5.0);
    CanvasCaption { lines, size, width, priority }
}

fn heading(
    outline: &DraftOutline,
    node: usize,
    notes: Vec<String>,
    ctx: &Context,
) -> CanvasCaption {
    let node = &outline.nodes[node];
    if node.kind == OutlineNodeKind::Entry && outline.regions[node.region].owner.is_some() {
        return CanvasCaption { size: Vec2::splat(16.0), ..CanvasCaption::default() };
    }
    let (name, width) = cut(node.title(), &bold(NAME_SIZE), ctx);
    let (notes, notes_width) = fitted(notes, ctx);
    let least = if node.kind == OutlineNodeKind::State { 104.0 } else { 0.0 };
    let size = match notes.len() {
        0 if node.kind != OutlineNodeKind::State => vec2(width + 32.0, 30.0),
        0 => vec2((width + 36.0).max(least), HEADING),
        count => vec2((width.max(notes_width) + 28.0).max(least), HEADING + count as f32 * LINE),
    };
    CanvasCaption {
        lines: [name].into_iter().chain(notes).collect(),
        size: size.ceil(),
        width,
        priority: None,
    }
}

/// As many of `lines` as a caption has room for, and the width of the widest.
fn fitted(mut lines: Vec<String>, ctx: &Context) -> (Vec<String>, f32) {
    if lines.len() > MAX_LINES {
        let others = lines.drain(MAX_LINES - 1..).count();
        lines.push(format!("and {others} more"));
    }
    let (lines, widths): (Vec<_>, Vec<_>) =
        lines.iter().map(|line| cut(line, &FontId::proportional(NOTE_SIZE), ctx)).unzip();
    (lines, widths.into_iter().fold(0.0, f32::max))
}

/// `text`, cut short with `…` if it is too wide, and its width.
fn cut(text: &str, font: &FontId, ctx: &Context) -> (String, f32) {
    ctx.fonts_mut(|fonts| {
        let (mut shown, mut width) = (String::new(), 0.0);
        for character in printable(text).chars() {
            let character = if width > WIDEST { '…' } else { character };
            let is_full = width > WIDEST;
            width += fonts.glyph_width(font, character);
            shown.push(character);
            if is_full {
                break;
            }
        }
        (shown, width)
    })
}
