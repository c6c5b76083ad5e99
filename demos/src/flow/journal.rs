//! The last few things that the machine did, for the panel.

use std::collections::VecDeque;

use kinestate::Outcome;

use super::{FlowEvent, FlowState};

const LINES: usize = 8;
const VISITS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Score,
    Denied,
    NotInTable,
}

#[derive(Default)]
pub(super) struct Journal {
    pub(super) lines: VecDeque<(Tone, String)>,
    /// The states that became active, latest last.
    pub(super) history: VecDeque<FlowState>,
}

fn keep_last<T>(items: &mut VecDeque<T>, most: usize, item: T) {
    if items.len() == most {
        items.pop_front();
    }
    items.push_back(item);
}

impl Journal {
    pub(super) fn log(&mut self, tone: Tone, line: String) {
        keep_last(&mut self.lines, LINES, (tone, line));
    }

    pub(super) fn arrive(&mut self, verb: &str, state: FlowState) {
        self.log(Tone::Plain, format!("{verb} {state}"));
        keep_last(&mut self.history, VISITS, state);
    }

    pub(super) fn answer(&mut self, event: FlowEvent, outcome: Outcome) {
        match outcome {
            Outcome::ConditionDenied => {
                self.log(Tone::Denied, format!("{event}: condition denied"))
            }
            Outcome::NotInTable => self.log(Tone::NotInTable, format!("{event}: not in the table")),
            _ => {}
        }
    }
}
