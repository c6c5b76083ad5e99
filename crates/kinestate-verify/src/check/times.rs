//! Times that are not what they seem.

use kinestate_compiler::document::TimeDecl;
use kinestate_compiler::text::{self, quote};
use kinestate_compiler::{Code, Placed, WrittenTime};
use kinestate_core::tables::{Operand, TableIndex, Target, TransitionIndex};
use kinestate_core::time::Micros;

use super::Checker;

/// A time that is this near to a whole frame was probably meant as one.
const NEAR: Micros = 1_000;

impl Checker<'_> {
    pub(super) fn check_times(&mut self) {
        for transition in self.analysis.transitions() {
            self.check_clocks_in_actions(transition);
        }
        let origins = self.origins;
        // `200ms` opens on the twelfth frame at 60 Hz, but a buffer that long ends 4µs before it.
        for &time in origins
            .deadlines
            .iter()
            .filter(|time| !is_whole_in_seconds(time.value))
            .chain(&origins.buffers)
        {
            self.check_beside_frame(time);
        }
    }

    fn check_beside_frame(&mut self, Placed { value, place }: Placed<TimeDecl>) {
        let TimeDecl { written: WrittenTime::Micros(time), frame: Some(frame) } = value else {
            return;
        };
        let length = Micros::from(frame.micros.get());
        let frames = time.saturating_add(length / 2) / length;
        let whole = frames.saturating_mul(length);
        if frames > 0 && (1..NEAR.min(length / 8)).contains(&time.abs_diff(whole)) {
            let side = if time < whole { "short of" } else { "past" };
            let cause = format!(
                "{} is just {side} {frames} frames, which are {} at a `frameRate` of {}",
                text::time(time),
                text::time(whole),
                frame.rate
            );
            self.warn(Code::TimeBesideFrame, place, cause, format!(r#"write `"{frames}f"`"#));
        }
    }

    /// Actions run between the exit and the entry, when no state of the changing region is active.
    fn check_clocks_in_actions(&mut self, id: TransitionIndex) {
        let (analysis, tables) = (self.analysis, self.analysis.tables);
        let region = match analysis.transition(id).target {
            Target::None => return,
            Target::State(route, _) => tables.state(route.top).region,
            Target::Exit | Target::Pop => analysis.origin(id).region,
        };
        for command in analysis.transition(id).actions.ids() {
            let mut stopped = None;
            tables.command_reads(tables.commands[command.index()], &mut |read| {
                let (function, state) = match read.operand() {
                    Some(Operand::Time(state)) => ("time", state),
                    Some(Operand::Progress(state)) => ("progress", state),
                    _ => return,
                };
                stopped = stopped.or(tables.holder(region, state).map(|_| (function, state)));
            });
            let Some((function, state)) = stopped else { continue };
            let call = quote(&format!(
                "{function}({})",
                analysis.compiled.names.states.name(state.index())
            ));
            self.warn(
                Code::TimeAfterExit,
                self.origins.commands[command.index()].place,
                format!("{call} is always 0 here, because that state is not active while these actions run"),
                format!("read it in the `onExit` of {}", self.state(state)),
            );
        }
    }
}

/// Whether `time` is a whole number of frames, leaving aside that a frame's length is rounded.
fn is_whole_in_seconds(time: TimeDecl) -> bool {
    let frames = time.micros() as f64 * time.frame.unwrap_or_default().rate / 1e6;
    (frames - frames.round()).abs() < 1e-9
}
