//! The host of a scenario: it answers guards as told, and writes down all that it hears.

use kinestate::{Action, Chart, Context, Cue, Guard, Host, State};
use kinestate_compiler::scenario::{LOG_KINDS, LogKind, spell};
use kinestate_core::Note;

/// One item of what a call did, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    /// A hook was called.
    Log(LogEntry),
    /// The observer was told something.
    Note(Note),
}

/// An entry of the log, such as `enter Action/attack`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogEntry {
    /// Its first word.
    pub kind: LogKind,
    /// Its state or action, or the string that is its cue's name.
    pub index: u32,
}

impl LogEntry {
    /// The path or name after its first word.
    pub fn name(self, chart: &Chart) -> &str {
        let names = &chart.compiled().names;
        let table = match self.kind {
            LogKind::Do => &names.actions,
            LogKind::Cue => &names.texts,
            _ => &names.states,
        };
        table.name(self.index as usize)
    }

    /// As a scenario writes it.
    pub fn spelled(self, chart: &Chart) -> String {
        format!("{} {}", LOG_KINDS.word(self.kind), spell(self.name(chart), false))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Journal {
    pub(super) answers: Vec<bool>,
    pub(super) entries: Vec<Entry>,
}

impl Journal {
    fn log(&mut self, kind: LogKind, index: usize) {
        self.entries.push(Entry::Log(LogEntry { kind, index: index as u32 }));
    }
}

impl Host for Journal {
    fn enter(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.log(LogKind::Enter, state.index());
    }

    fn exit(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.log(LogKind::Exit, state.index());
    }

    fn suspend(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.log(LogKind::Suspend, state.index());
    }

    fn resume(&mut self, state: State<'_>, _: &mut Context<'_>) {
        self.log(LogKind::Resume, state.index());
    }

    fn guard(&mut self, guard: Guard<'_>, _: &Context<'_>) -> bool {
        self.answers[guard.index()]
    }

    fn action(&mut self, action: Action<'_>, _: &mut Context<'_>) {
        self.log(LogKind::Do, action.index());
    }

    fn cue(&mut self, cue: Cue<'_>, _: State<'_>, context: &mut Context<'_>) {
        if let Some(name) = context.chart().compiled().names.texts.find(cue.name) {
            self.log(LogKind::Cue, name);
        }
    }

    fn observe(&mut self, note: Note) {
        self.entries.push(Entry::Note(note));
    }
}
