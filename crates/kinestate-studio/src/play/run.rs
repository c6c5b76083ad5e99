//! All that has been done to a playing machine, so that any frame can be seen again.
//!
//! A run is scenario lines, whether they come from the controls, a file or a game. Now and then it
//! keeps a copy of the session, and gets to a frame by replaying from the copy before it.

use std::collections::{HashSet, VecDeque};
use std::fmt::Write;

use kinestate::{Chart, Dropped};
use kinestate_compiler::scenario::{LogKind, spell};
use kinestate_compiler::{Source, text};
use kinestate_core::time::Micros;
use kinestate_scenario::{Call, Entry, Happening, Operation, Script, Session};

use super::record::Record;

/// About an hour. The oldest frames are dropped past it.
pub(crate) const MOST_FRAMES: usize = 225_000;
const FRAMES_PER_COPY: usize = 256;

pub(crate) struct Run {
    chart: Chart,
    frames: VecDeque<Frame>,
    /// The number of the oldest frame.
    first: usize,
    /// The next frame, as far as it has been given.
    next: Frame,
    head: Session,
    /// The frame that is looked at, unless that is the present.
    cursor: Option<(usize, Session)>,
    record: Record,
}

/// One call, with what was given before it.
#[derive(Default)]
struct Frame {
    before: Option<Box<Session>>,
    /// Whether the machine was edited just before, so that no scenario leads here.
    follows_edit: bool,
    lines: Vec<(String, Operation)>,
    /// All the time that had passed when it ended.
    clock: Micros,
    /// The `expect` lines that say where it led.
    expects: String,
}

impl Run {
    /// Its machine has not started.
    pub(crate) fn new(chart: &Chart) -> Self {
        let head = Session::new(chart);
        let next = Frame { before: Some(head.clone().into()), ..Frame::default() };
        let (frames, record) = Default::default();
        Self { chart: chart.clone(), frames, first: 0, next, head, cursor: None, record }
    }

    /// The machine on the frame that is looked at.
    pub(crate) fn session(&self) -> &Session {
        self.cursor.as_ref().map_or(&self.head, |(_, session)| session)
    }

    /// The machine as it was last edited.
    pub(crate) fn chart(&self) -> &Chart {
        &self.chart
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    pub(crate) fn frames(&self) -> std::ops::RangeInclusive<usize> {
        self.first..=self.first + self.frames.len().saturating_sub(1)
    }

    /// The frame that is looked at.
    pub(crate) fn frame(&self) -> usize {
        self.cursor.as_ref().map_or(*self.frames().end(), |(frame, _)| *frame)
    }

    pub(crate) fn clock(&self) -> Micros {
        self.frames.get(self.frame() - self.first).map_or(0, |frame| frame.clock)
    }

    pub(crate) fn is_in_the_past(&self) -> bool {
        self.frame() < *self.frames().end()
    }

    /// Looks at `frame`, and stays there while more come.
    pub(crate) fn seek(&mut self, frame: usize) {
        let last = frame.clamp(self.first, *self.frames().end()) - self.first;
        let copied = |index: usize| Some((index, self.frames.get(index)?.before.as_deref()?));
        let Some((start, copy)) = (0..=last).rev().find_map(copied) else { return };
        let mut session = copy.clone();
        for (_, operation) in self.frames.range(start..=last).flat_map(|frame| &frame.lines) {
            _ = session.play(operation, &mut |_, _| Ok(()));
        }
        self.cursor = Some((self.first + last, session));
    }

    pub(crate) fn seek_the_present(&mut self) {
        self.cursor = None;
    }

    /// Makes the frame that is looked at the present, and forgets those after it.
    pub(crate) fn go_on_from_here(&mut self) {
        let is_in_the_past = self.is_in_the_past();
        let Some((frame, session)) = self.cursor.take().filter(|_| is_in_the_past) else { return };
        self.frames.truncate(frame - self.first + 1);
        self.record.keep(self.first..=frame);
        self.next = Frame { before: Some(session.clone().into()), ..Frame::default() };
        self.head = session;
        if !self.head.instance().chart().is(&self.chart) {
            self.reload(&self.chart.clone());
        }
    }

    /// Goes on with an edited machine, and says what that has no place for.
    pub(crate) fn reload(&mut self, chart: &Chart) -> Vec<Dropped> {
        self.chart = chart.clone();
        self.record.forget_answers();
        let dropped = self.head.reload(chart);
        let before = Some(self.head.clone().into());
        self.next = Frame { before, follows_edit: true, ..Frame::default() };
        dropped
    }

    /// Plays scenario lines, and returns the first frame that entered one of `breaks`.
    pub(crate) fn say(
        &mut self,
        lines: &str,
        breaks: &HashSet<String>,
    ) -> Result<Option<usize>, String> {
        let source = Source::new("", lines).map_err(|error| error.message().to_owned())?;
        let script = Script::following(source, &self.head);
        Ok(self.play(script.map_err(|errors| errors[0].message().to_owned())?, breaks))
    }

    pub(crate) fn play(&mut self, script: Script, breaks: &HashSet<String>) -> Option<usize> {
        let (mut hooks, mut stopped) = (Vec::new(), None);
        for step in script.steps {
            let line = script.source.text()[step.place.start..step.place.end].to_owned();
            match step.operation {
                Operation::Expect(_) | Operation::Why(_) => {}
                Operation::Hook(hook) => hooks.push((line, hook)),
                Operation::Call(call, repeats) => {
                    let line = match call {
                        Call::Update(dt) => format!("update {}", text::time(dt)),
                        _ => line,
                    };
                    for _ in 0..(repeats as usize).min(MOST_FRAMES) {
                        for (line, hook) in &hooks {
                            self.give(line.clone(), Operation::Hook(*hook));
                        }
                        let hit = self.call(&line, call, breaks);
                        stopped = stopped.or(hit.then_some(*self.frames().end()));
                    }
                    hooks.clear();
                }
                operation => self.give(line, operation),
            }
        }
        stopped
    }

    fn give(&mut self, line: String, operation: Operation) {
        _ = self.head.play(&operation, &mut |_, _| Ok(()));
        self.next.lines.push((line, operation));
    }

    /// Ends a frame, and says whether it entered one of `breaks`.
    fn call(&mut self, line: &str, call: Call, breaks: &HashSet<String>) -> bool {
        let (mut frame, number) = (std::mem::take(&mut self.next), self.first + self.frames.len());
        let dt = if let Call::Update(dt) = call { dt } else { 0 };
        frame.clock = self.frames.back().map_or(0, |last| last.clock).saturating_add(dt);
        let (operation, mut hit) = (Operation::Call(call, 1), false);
        _ = self.head.play(&operation, &mut |session, happening| {
            let Happening::Called { outcome, entries, .. } = happening else { return Ok(()) };
            self.record.note(session, (number, frame.clock), (line, outcome), entries);
            let chart = session.instance().chart();
            let mut arrivals = entries.iter().filter_map(|entry| match entry {
                Entry::Log(log) if matches!(log.kind, LogKind::Enter | LogKind::Resume) => {
                    Some(log)
                }
                _ => None,
            });
            if arrivals.clone().next().is_some() {
                let states = session.innermost_states().into_iter();
                frame.expects =
                    states.map(|state| format!("expect state {}\n", spell(state, false))).collect();
            }
            hit = arrivals.any(|log| breaks.contains(log.name(chart)));
            Ok(())
        });
        frame.lines.push((line.to_owned(), operation));
        self.frames.push_back(frame);
        if (number + 1).is_multiple_of(FRAMES_PER_COPY) {
            self.next.before = Some(self.head.clone().into());
        }
        if self.frames.len() > MOST_FRAMES {
            self.drop_the_oldest();
        }
        hit
    }

    fn drop_the_oldest(&mut self) {
        let copied = self.frames.iter().skip(1).position(|frame| frame.before.is_some());
        let count = copied.map_or(0, |index| index + 1);
        self.frames.drain(..count);
        self.first += count;
        self.record.keep(self.frames());
        if self.frame() < self.first {
            self.seek(self.first);
        }
    }

    /// The run since the last edit as a scenario, which expects each state that it came to.
    pub(crate) fn scenario(&self) -> String {
        let frames: Vec<_> = self.frames.iter().chain([&self.next]).collect();
        let start = frames.iter().rposition(|frame| frame.follows_edit).unwrap_or(0);
        let mut lines: Vec<(&str, usize)> = Vec::new();
        for frame in &frames[start..] {
            for line in frame.lines.iter().map(|(line, _)| &line[..]).chain(frame.expects.lines()) {
                match lines.last_mut() {
                    Some((last, count))
                        if *last == line
                            && frame.lines.len() == 1
                            && line.starts_with("update") =>
                    {
                        *count += 1
                    }
                    _ => lines.push((line, 1)),
                }
            }
        }
        let mut text = String::new();
        // A scenario starts its machine itself.
        if self.first + start == 0 && lines.first() == Some(&("start", 1)) {
            lines.remove(0);
        } else if let Some(before) = &frames[start].before {
            _ = writeln!(text, "load {}", before.save());
            for guard in self.chart.guards().filter(|guard| before.answer(guard.index())) {
                _ = writeln!(text, "guard {} true", spell(guard.name(), false));
            }
        }
        for (line, count) in lines {
            _ = if count == 1 {
                writeln!(text, "{line}")
            } else {
                writeln!(text, "{line} x{count}")
            };
        }
        for (property, value) in self.head.values() {
            let value = value.spelled();
            _ = writeln!(text, "expect property {} {value}", spell(property.name(), false));
        }
        text
    }
}
