//! The host of a scenario: it answers guards and acts in hooks as told, and logs every callback.

use std::collections::VecDeque;
use std::time::Duration;

use kinestate::{Action, Chart, Context, Cue, Guard, Host, State};
use kinestate_compiler::scenario::{LOG_KINDS, LogKind, spell};
use kinestate_core::{HookCall, TraceEvent};

/// One item of what a call did, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JournalEntry {
    /// A hook was called.
    Log(LogEntry),
    /// The engine reported something to its observer.
    Trace(TraceEvent),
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

/// What the host does when one of its hooks is called.
#[derive(Clone, Copy, Debug)]
pub struct ScriptedHook {
    /// Which run of the hook within a call, from 1.
    pub(super) turn: usize,
    /// `None` is `update`.
    pub(super) kind: Option<LogKind>,
    /// As in a [`LogEntry`].
    pub(super) index: u32,
    pub(super) call: HookCall,
}

#[derive(Clone, Debug)]
pub(super) struct Journal {
    /// The queued answers of each guard. The last one is repeated.
    pub(super) answers: Vec<VecDeque<bool>>,
    /// These apply to the next line that makes calls.
    pub(super) hooks: Vec<ScriptedHook>,
    pub(super) entries: Vec<JournalEntry>,
}

impl Journal {
    pub(super) fn new(chart: &Chart) -> Self {
        Self {
            answers: vec![[false].into(); chart.guards().len()],
            hooks: Vec::new(),
            entries: Vec::new(),
        }
    }

    fn log(&mut self, kind: LogKind, index: usize, context: &mut Context<'_>) {
        self.entries.push(JournalEntry::Log(LogEntry { kind, index: index as u32 }));
        self.act(Some(kind), index, context);
    }

    fn act(&self, kind: Option<LogKind>, index: usize, context: &mut Context<'_>) {
        for hook in
            self.hooks.iter().filter(|hook| (hook.kind, hook.index as usize) == (kind, index))
        {
            let entry = kind.map(|kind| JournalEntry::Log(LogEntry { kind, index: hook.index }));
            let turn = entry
                .map_or(1, |entry| self.entries.iter().filter(|&&other| other == entry).count());
            if turn == hook.turn {
                context.make_call(hook.call);
            }
        }
    }
}

macro_rules! logged {
    ($($hook:ident($subject:ty) = $kind:ident;)*) => {$(
        fn $hook(&mut self, subject: $subject, context: &mut Context<'_>) {
            self.log(LogKind::$kind, subject.index(), context);
        }
    )*};
}

impl Host for Journal {
    logged! {
        enter(State<'_>) = Enter;
        exit(State<'_>) = Exit;
        suspend(State<'_>) = Suspend;
        resume(State<'_>) = Resume;
        action(Action<'_>) = Do;
    }

    fn update(&mut self, state: State<'_>, _: Duration, context: &mut Context<'_>) {
        self.act(None, state.index(), context);
    }

    fn guard(&mut self, guard: Guard<'_>, _: &Context<'_>) -> bool {
        let answers = &mut self.answers[guard.index()];
        let answer = answers[0];
        answers.drain(..usize::from(answers.len() > 1));
        answer
    }

    fn cue(&mut self, cue: Cue<'_>, _: State<'_>, context: &mut Context<'_>) {
        if let Some(name) = context.chart().compiled().names.texts.find(cue.name) {
            self.log(LogKind::Cue, name, context);
        }
    }

    fn observe(&mut self, event: TraceEvent) {
        self.entries.push(JournalEntry::Trace(event));
    }
}
