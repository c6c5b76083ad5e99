//! The panel beside the game: the state, the stack, the history and the log.

use super::App;
use super::journal::Tone;
use super::screens::{ACCENT, FAINT, HEIGHT, TEXT, WIDTH};
use crate::stage::{Canvas, Font, rgb};

const LEFT: i32 = WIDTH + 12;

pub(super) fn draw(App { flow, world }: &App, canvas: &mut Canvas) {
    canvas.rectangle((WIDTH, 0), (180, HEIGHT), rgb(0x14_1826));
    if let Some(state) = flow.active::<super::FlowState>() {
        let time = format!("{:.1}s", flow.time_in(state).unwrap_or_default().as_secs_f32());
        canvas.text((LEFT, 8), state.name(), Font::Title, ACCENT);
        canvas.text((LEFT + 156 - Font::Bold.width_of(&time), 13), &time, Font::Bold, TEXT);
    }
    let beneath: Vec<_> = flow.suspended_states().map(|state| state.name()).collect();
    let beneath = if beneath.is_empty() { "nothing".into() } else { beneath.join(", ") };
    canvas.text((LEFT, 31), &format!("over {beneath}"), Font::Small, FAINT);

    heading("HISTORY", 52, canvas);
    for (state, y) in world.journal.history.iter().zip((67..).step_by(11)) {
        canvas.text((LEFT, y), state.name(), Font::Small, TEXT);
    }
    heading("LOG", 120, canvas);
    for ((tone, line), y) in world.journal.lines.iter().zip((135..).step_by(12)) {
        let colour = match tone {
            Tone::Plain => TEXT,
            Tone::Score => ACCENT,
            Tone::Denied => rgb(0xFF_8A80),
            Tone::NotInTable => rgb(0xF5_D276),
        };
        canvas.text((LEFT, y), line, Font::Small, colour);
    }
    canvas.keys(
        (LEFT, 252),
        &[("D", if flow.has_save() { "save data: found" } else { "save data: none" })],
    );
    canvas.keys((LEFT, 271), &[("P", "send Pause")]);
}

fn heading(title: &str, top: i32, canvas: &mut Canvas) {
    canvas.text((LEFT, top), title, Font::Small, FAINT);
    canvas.rectangle(
        (LEFT + Font::Small.width_of(title) + 5, top + 5),
        (151 - Font::Small.width_of(title), 1),
        rgb(0x2C_3450),
    );
}
