//! The words on each box and arrow, and the room that they need.

use egui::{Context, FontId, Vec2, vec2};
use kinestate_compiler::text::printable;
use kinestate_compiler::tree::Node;
use kinestate_compiler::words::STATE_TYPES;

use crate::model::rows::{causes, is_set, turns};
use crate::model::{Draft, Kind, Outline, Target};
use crate::ui::bold;

pub(super) const NAME_SIZE: f32 = 13.0;
pub(super) const NOTE_SIZE: f32 = 11.0;
pub(super) const LINE: f32 = 15.0;
pub(super) const HEADING: f32 = 36.0;
/// The room for a label's number.
pub(super) const BADGE: f32 = 16.0;
const WIDEST: f32 = 160.0;
const MOST_LINES: usize = 5;

#[derive(Default)]
pub(super) struct Captions {
    /// By node: its name, and then its notes.
    pub(super) nodes: Vec<Caption>,
    /// By row. It has no lines if it has no arrow.
    pub(super) rows: Vec<Caption>,
}

#[derive(Default)]
pub(super) struct Caption {
    pub(super) lines: Vec<String>,
    pub(super) size: Vec2,
    /// The width of its first line.
    pub(super) width: f32,
    /// When a row is asked among its source's, if there are several.
    pub(super) turn: Option<usize>,
}

impl Captions {
    pub(super) fn of(draft: &Draft, ctx: &Context) -> Self {
        let (outline, Some(machine)) = (draft.outline(), draft.machine()) else {
            return Self::default();
        };
        let mut captions = Self::default();
        for (index, node) in outline.nodes.iter().enumerate() {
            let written =
                machine.at(&node.address).filter(|_| matches!(node.kind, Kind::State | Kind::Any));
            let mut notes = written.filter(|_| node.kind == Kind::State).map_or(Vec::new(), notes);
            let rows =
                written.into_iter().flat_map(|state| state.list("transitions").zip(turns(state)));
            for ((written, turn), row) in rows.zip(&outline.rows[node.rows.clone()]) {
                let turn = (node.rows.len() > 1).then_some(turn);
                captions.rows.push(match row.target {
                    Target::Node(_) => label(written, turn, ctx),
                    _ => {
                        notes.push(arrowless(written));
                        Caption::default()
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
    use kinestate_compiler::document::StateType::{Blend1d, BlendDirect};
    let pose = match STATE_TYPES.meaning(state.text_of("type")) {
        Some(Blend1d) => format!("blend on {}", state.text_of("blendInput")),
        Some(BlendDirect) => "direct blend".into(),
        _ => state.text_of("timeline").rsplit(['/', '\\']).next().unwrap_or_default().into(),
    };
    let hook = |key, word| Some(format!("{word}: {}", commands(state, key)?));
    let notes =
        [Some(pose).filter(|it| !it.is_empty()), hook("onEnter", "enter"), hook("onExit", "exit")];
    notes.into_iter().flatten().collect()
}

/// A transition with no target, or with one that is not there.
fn arrowless(row: &Node) -> String {
    let effect = match row.text_of("target") {
        "" => commands(row, "actions").unwrap_or("nothing".into()),
        target => format!("{target}?"),
    };
    format!("{} → {effect}", causes(row).join(", "))
}

fn label(row: &Node, turn: Option<usize>, ctx: &Context) -> Caption {
    let mut lines = causes(row);
    let history =
        Some(row.text_of("history")).filter(|it| !it.is_empty()).map(|it| format!("{it} history"));
    let flags =
        ["interrupt", "push"].into_iter().filter(|flag| is_set(row, flag)).map(String::from);
    let manner = flags.chain(history).collect::<Vec<_>>().join(", ");
    lines.extend((!manner.is_empty()).then(|| format!("({manner})")));
    let (lines, width) = fitted(lines, ctx);
    let badge = if turn.is_some() { BADGE } else { 0.0 };
    let size = vec2(width + badge + 12.0, lines.len() as f32 * LINE + 5.0);
    Caption { lines, size, width, turn }
}

fn heading(outline: &Outline, node: usize, notes: Vec<String>, ctx: &Context) -> Caption {
    let node = &outline.nodes[node];
    if node.kind == Kind::Entry && outline.regions[node.region].owner.is_some() {
        return Caption { size: Vec2::splat(16.0), ..Caption::default() };
    }
    let (name, width) = cut(node.title(), &bold(NAME_SIZE), ctx);
    let (notes, notes_width) = fitted(notes, ctx);
    let least = if node.kind == Kind::State { 104.0 } else { 0.0 };
    let size = match notes.len() {
        0 if node.kind != Kind::State => vec2(width + 32.0, 30.0),
        0 => vec2((width + 36.0).max(least), HEADING),
        count => vec2((width.max(notes_width) + 28.0).max(least), HEADING + count as f32 * LINE),
    };
    Caption {
        lines: [name].into_iter().chain(notes).collect(),
        size: size.ceil(),
        width,
        turn: None,
    }
}

/// As many of `lines` as a caption has room for, and the width of the widest.
fn fitted(mut lines: Vec<String>, ctx: &Context) -> (Vec<String>, f32) {
    if lines.len() > MOST_LINES {
        let others = lines.drain(MOST_LINES - 1..).count();
        lines.push(format!("and {others} more"));
    }
    let (lines, widths): (Vec<_>, Vec<_>) =
        lines.iter().map(|line| cut(line, &FontId::proportional(NOTE_SIZE), ctx)).unzip();
    (lines, widths.into_iter().fold(0.0, f32::max))
}

/// `text` up to the widest that a caption may be, and its width.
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
