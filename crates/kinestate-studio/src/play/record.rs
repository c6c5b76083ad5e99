//! What the history and the plots show of a run.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use kinestate::{Chart, Outcome};
use kinestate_compiler::words::{ANY, OUTCOMES};
use kinestate_core::Note;
use kinestate_core::tables::{Id, RowId, StateId};
use kinestate_core::time::Micros;
use kinestate_scenario::{Entry, Session};

use crate::model::{Item, join};

#[derive(Default)]
pub(crate) struct Record {
    moments: Vec<Moment>,
    /// By property: where its number changed.
    pub(crate) series: BTreeMap<String, Vec<Sample>>,
    asked: HashMap<Item, Vec<Asked>>,
    /// The frame before, with its clock.
    last: (usize, Micros),
}

/// A transition, or a call that led to none.
pub(crate) struct Moment {
    pub(crate) frame: usize,
    pub(crate) clock: Micros,
    pub(crate) words: String,
    /// How long the state that was left had lasted. `None` if none was.
    pub(crate) dwell: Option<Micros>,
    pub(crate) arrow: Option<Item>,
    /// How many transitions there have been, with this one.
    pub(crate) transitions: usize,
}

/// What came of an arrow when an event was sent.
struct Asked {
    frame: usize,
    clock: Micros,
    reason: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    frame: usize,
    pub(crate) clock: Micros,
    pub(crate) value: f32,
}

/// The arrow that `row` was compiled from. Interrupts are sorted to the front, so it goes by place.
pub(super) fn arrow_of(chart: &Chart, row: RowId) -> Item {
    let compiled = chart.compiled();
    let origin = &compiled.origins.rows[row.index()];
    let (source, rows) = match origin.state {
        Some(state) => (name(chart, state).to_owned(), compiled.tables.states[state.index()].rows),
        None => (
            join(compiled.names.regions.name(origin.region.index()), ANY),
            compiled.tables.regions[origin.region.index()].wildcards,
        ),
    };
    let earlier =
        rows.ids().filter(|other| compiled.origins.rows[other.index()].place < origin.place);
    Item::Row(source, earlier.count())
}

fn name(chart: &Chart, state: StateId) -> &str {
    chart.compiled().names.states.name(state.index())
}

impl Record {
    /// Those up to and with `frame`.
    pub(crate) fn moments(&self, frame: usize) -> &[Moment] {
        &self.moments[..self.moments.partition_point(|moment| moment.frame <= frame)]
    }

    /// When an event last asked `arrow` before `frame`, and what came of that.
    pub(crate) fn last_asked(&self, arrow: &Item, frame: usize) -> Option<(Micros, &str)> {
        let asked = self.asked.get(arrow)?;
        let last = asked[..asked.partition_point(|it| it.frame < frame)].last()?;
        Some((last.clock, &last.reason))
    }

    pub(super) fn note(
        &mut self,
        session: &Session,
        (frame, clock): (usize, Micros),
        (line, outcome): (&str, Outcome),
        entries: &[Entry],
    ) {
        let (chart, count) = (session.instance().chart(), self.moments.len());
        let mut transitions = self.moments.last().map_or(0, |moment| moment.transitions);
        for entry in entries {
            let Entry::Note(Note::Moving { row, left, time, target, .. }) = *entry else {
                continue;
            };
            let own_name = |state| name(chart, state).rsplit('/').next().unwrap_or_default();
            let words =
                format!("{} → {}", left.map_or("Exit", own_name), target.map_or("Exit", own_name));
            let (dwell, arrow) = (left.map(|_| time), row.map(|row| arrow_of(chart, row)));
            transitions += 1;
            self.moments.push(Moment { frame, clock, words, dwell, arrow, transitions });
        }
        if self.moments.len() == count && !line.starts_with("update") {
            let words = match outcome {
                Outcome::Taken => line.to_owned(),
                _ => format!("{line}: {}", OUTCOMES.word(outcome)),
            };
            self.moments.push(Moment {
                frame,
                clock,
                words,
                dwell: None,
                arrow: None,
                transitions,
            });
        }
        // Such a frame is over before anyone can read its answers.
        if line.starts_with("send") {
            for answer in session.why(None).into_iter().flat_map(|round| round.rows) {
                let asked = Asked { frame, clock, reason: answer.reason };
                self.asked.entry(arrow_of(chart, answer.row)).or_default().push(asked);
            }
        }
        for (property, value) in session.values() {
            value.as_number().into_iter().for_each(|value| {
                self.sample(property.name(), Sample { frame, clock, value });
            });
        }
        self.last = (frame, clock);
    }

    fn sample(&mut self, property: &str, now: Sample) {
        let Some(series) = self.series.get_mut(property) else {
            self.series.insert(property.to_owned(), vec![now]);
            return;
        };
        match series.last().copied() {
            Some(last) if last.value == now.value => return,
            // It held until the frame before, and did not creep here.
            Some(last) if last.frame < self.last.0 && self.last.0 < now.frame => {
                series.push(Sample { frame: self.last.0, clock: self.last.1, ..last });
            }
            _ => {}
        }
        series.push(now);
    }

    /// After an edit, an arrow's place may be another's.
    pub(super) fn forget_answers(&mut self) {
        self.asked.clear();
    }

    /// Forgets all but `frames`. A property keeps the value with which they begin.
    pub(super) fn keep(&mut self, frames: RangeInclusive<usize>) {
        self.moments.retain(|moment| frames.contains(&moment.frame));
        self.asked.values_mut().for_each(|asked| asked.retain(|it| frames.contains(&it.frame)));
        for series in self.series.values_mut() {
            series.truncate(series.partition_point(|sample| sample.frame <= *frames.end()));
            let older = series.partition_point(|sample| sample.frame < *frames.start());
            series.drain(..older.saturating_sub(1));
        }
    }
}
