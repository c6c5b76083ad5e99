//! Playing a script, and keeping as much of it as a picture can show.

use std::time::Duration;

use kinestate::{Instance, State, Value};
use kinestate_compiler::scenario::LogKind;
use kinestate_core::time::Micros;

use kinestate_scenario::{CallKind, JournalEntry, Operation, Script, Session, SessionEvent};

/// The most properties, and the most layers, that a picture has.
pub const MAX_LANES: usize = 48;
/// How many instants are sampled evenly over the whole scenario.
const COLUMNS: u64 = 1_200;
/// The most points kept between two of those instants.
const PER_COLUMN: usize = 8;

/// What a property was at one instant.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum PlotSample {
    Unknown,
    Number(f32),
    Other(String),
}

impl PlotSample {
    pub(super) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some((*number).into()) } else { None }
    }
}

/// A named series of values over time.
#[derive(Debug)]
pub(super) struct TimeSeries<T> {
    pub(super) name: String,
    pub(super) points: Vec<(Micros, T)>,
}

/// What a scenario did over time.
#[derive(Debug)]
pub struct PlotData {
    pub(super) title: String,
    pub(super) duration: Micros,
    pub(super) properties: Vec<TimeSeries<PlotSample>>,
    /// For each of the root's regions, its innermost active states.
    pub(super) layers: Vec<TimeSeries<String>>,
    /// For each of those, the weight of each clip that had any, by its name.
    pub(super) clips: Vec<Vec<TimeSeries<PlotSample>>>,
    pub(super) cues: Vec<(Micros, String)>,
    last_sampled: Micros,
    /// How many properties, and layers, there is no room for.
    pub left_out: usize,
}

impl PlotData {
    /// Plays `script`, with its `expect` lines ignored. Only properties that `wanted` takes are kept.
    pub fn of(script: &Script, wanted: impl Fn(&str) -> bool) -> Self {
        let chart = &script.chart;
        let elapsed = |operation: &Operation| match *operation {
            Operation::Call(CallKind::Update(dt), repeats) => dt.saturating_mul(repeats.into()),
            _ => 0,
        };
        let duration =
            script.steps.iter().map(|step| elapsed(&step.operation)).fold(0, u64::saturating_add);
        let mut properties: Vec<_> =
            chart.properties().filter(|property| wanted(property.name())).collect();
        let mut roots: Vec<_> = chart.regions().take(chart.compiled().tables.roots.len()).collect();
        let left_out =
            [properties.len(), roots.len()].map(|len| len.saturating_sub(MAX_LANES)).iter().sum();
        properties.truncate(MAX_LANES);
        roots.truncate(MAX_LANES);
        let file = script.source.path().file_name().unwrap_or_default();
        let mut recording = Self {
            title: file.to_string_lossy().into_owned(),
            duration,
            properties: properties
                .iter()
                .map(|property| TimeSeries { name: property.name().into(), points: Vec::new() })
                .collect(),
            layers: roots
                .iter()
                .map(|root| TimeSeries { name: root.name().into(), points: Vec::new() })
                .collect(),
            clips: roots.iter().map(|_| Vec::new()).collect(),
            cues: Vec::new(),
            last_sampled: 0,
            left_out,
        };
        let (mut session, mut now) = (Session::new(chart), 0);
        for operation in
            [&Session::START].into_iter().chain(script.steps.iter().map(|step| &step.operation))
        {
            _ = session.play(operation, &mut |session, session_event| {
                recording.watch(session.instance(), session_event, &mut now);
                Ok(())
            });
        }
        recording
    }

    fn watch(&mut self, instance: &Instance, session_event: SessionEvent<'_>, now: &mut Micros) {
        match session_event {
            // An update may be far longer than a frame. To sample the curve within it, copies of
            // the instance are advanced part of the way, without taking any transition.
            SessionEvent::Calling(CallKind::Update(dt)) => {
                let end = now.saturating_add(dt);
                let columns = (*now / self.column() + 1..=end / self.column())
                    .map(|index| index * self.column());
                for time in columns.filter(|&time| time < end).chain([end]).collect::<Vec<_>>() {
                    let mut copy = instance.clone();
                    copy.advance_time(Duration::from_micros(time - *now));
                    self.sample_values(&copy, time);
                }
                *now = end;
            }
            SessionEvent::Called { entries, .. } => {
                self.sample_values(instance, *now);
                self.sample_layers(instance, *now);
                for entry in entries {
                    if let JournalEntry::Log(entry) = entry
                        && entry.kind == LogKind::Cue
                    {
                        let column = self.column();
                        add(&mut self.cues, column, *now, entry.name(instance.chart()).into());
                    }
                }
            }
            SessionEvent::Restored(_) => {
                self.sample_values(instance, *now);
                self.sample_layers(instance, *now);
            }
            SessionEvent::Given(_) => self.sample_values(instance, *now),
            SessionEvent::Calling(_) | SessionEvent::Asked(_) | SessionEvent::Checked(_) => {}
        }
    }

    fn column(&self) -> Micros {
        self.duration.div_ceil(COLUMNS).max(1)
    }

    fn sample_values(&mut self, instance: &Instance, time: Micros) {
        let column = self.column();
        for lane in &mut self.properties {
            let sample = match instance.value(&lane.name) {
                Ok(Some(Value::Number(number))) => PlotSample::Number(number),
                Ok(Some(other)) => PlotSample::Other(other.to_string()),
                _ => PlotSample::Unknown,
            };
            add_sample(&mut lane.points, column, time, sample);
        }
        self.sample_clips(instance, time);
    }

    fn sample_clips(&mut self, instance: &Instance, time: Micros) {
        let column = self.column();
        let mut weights: Vec<_> = self.clips.iter().map(|layer| vec![0.0; layer.len()]).collect();
        for clip in instance.clips() {
            let layer = clip.layer().index();
            let Some(known) = self.clips.get_mut(layer) else { continue };
            match known.iter().position(|series| series.name == clip.name()) {
                Some(index) => weights[layer][index] += clip.weight(),
                None if known.len() < MAX_LANES => {
                    // It had no weight up to the last sample.
                    let before = [0, self.last_sampled].map(|time| (time, PlotSample::Number(0.0)));
                    let points = if time == 0 { Vec::new() } else { before.into() };
                    known.push(TimeSeries { name: clip.name().into(), points });
                    weights[layer].push(clip.weight());
                }
                None => {}
            }
        }
        for (series, weight) in self.clips.iter_mut().flatten().zip(weights.into_iter().flatten()) {
            add_sample(&mut series.points, column, time, PlotSample::Number(weight));
        }
        self.last_sampled = time;
    }

    fn sample_layers(&mut self, instance: &Instance, time: Micros) {
        let column = self.column();
        let mut innermost: Vec<Vec<State<'_>>> = vec![Vec::new(); self.layers.len()];
        let mut layer = 0;
        for state in instance.active_states() {
            if state.parent().is_none() {
                layer = state.region().index();
            }
            if let Some(states) = innermost.get_mut(layer) {
                states.pop_if(|last| state.parent() == Some(*last));
                states.push(state);
            }
        }
        for (lane, states) in self.layers.iter_mut().zip(innermost) {
            let prefix = if lane.name.is_empty() { 0 } else { lane.name.len() + 1 };
            let label =
                states.iter().map(|state| &state.name()[prefix..]).collect::<Vec<_>>().join(" + ");
            let is_new = |state: &State<'_>| instance.time_in(*state) == Ok(Some(Duration::ZERO));
            if lane.points.last().is_none_or(|(since, last)| {
                *last != label || (*since < time && states.iter().all(is_new))
            }) {
                add(&mut lane.points, column, time, label);
            }
        }
    }
}

/// Adds a point. If its column is full, it replaces the last point there, so memory stays bounded.
fn add<T>(points: &mut Vec<(Micros, T)>, column: Micros, time: Micros, value: T) {
    if full_column(points, column, time).is_some() {
        points.pop();
    }
    points.push((time, value));
}

/// As [`add`], but a column keeps its least and greatest numbers. A loop that is too fast to draw
/// then fills its range, where samples at a fixed step would show a slow wave that is not there.
fn add_sample(
    points: &mut Vec<(Micros, PlotSample)>,
    column: Micros,
    time: Micros,
    sample: PlotSample,
) {
    if let Some(first) = full_column(points, column, time) {
        let numbers = (first..points.len()).filter_map(|at| Some((at, points[at].1.number()?)));
        let by_number = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1);
        let extremes = [numbers.clone().min_by(by_number), numbers.max_by(by_number)];
        let is_spare = |at: &usize| extremes.iter().flatten().all(|(extreme, _)| extreme != at);
        points.remove((first..points.len()).rfind(is_spare).unwrap_or(first));
    }
    points.push((time, sample));
}

/// Where the column of `time` starts in `points`, if it is full.
fn full_column<T>(points: &[(Micros, T)], column: Micros, time: Micros) -> Option<usize> {
    points.len().checked_sub(PER_COLUMN).filter(|&first| points[first].0 / column == time / column)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_column_keeps_its_extremes_and_its_last_value() {
        let mut points = Vec::new();
        for time in 0..100 {
            let number = match time {
                40 => 9.0,
                60 => -9.0,
                _ => time as f32 / 100.0,
            };
            add_sample(&mut points, 100, time, PlotSample::Number(number));
        }
        assert_eq!(points.len(), PER_COLUMN);
        assert!([40, 60, 99].iter().all(|kept| points.iter().any(|(time, _)| time == kept)));
    }
}
