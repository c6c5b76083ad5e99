//! The view of an input.

use core::ops::RangeInclusive;
use core::time::Duration;

use kinestate_core::tables::{Dependency, InputIndex, InputKind, TableIndex};

use crate::Value;
use crate::names::Members;

/// The `type` of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputType {
    /// `bool`.
    Bool,
    /// `number`.
    Number,
    /// `trigger`.
    Trigger,
    /// `enum`.
    Enum,
}

entry_view! {
    /// An input.
    ///
    /// ```
    /// use kinestate::{Value, view::InputType};
    ///
    /// let chart: kinestate::Chart = r#"{
    ///     "inputs": [{"name": "speed", "type": "number", "defaultValue": 2}],
    ///     "states": {"walk": {"transitions": [{"when": "speed > 5", "target": "run"}]}, "run": {}}
    /// }"#.parse()?;
    /// let speed = chart.view().input("speed").unwrap();
    /// assert_eq!((speed.input_type(), speed.default_value()), (InputType::Number, Value::Number(2.0)));
    /// assert_eq!(speed.tested_range(), Some(5.0..=5.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    InputView(InputIndex) in Inputs
}

impl<'c> InputView<'c> {
    /// Its type.
    pub fn input_type(self) -> InputType {
        match self.kind() {
            InputKind::Bool(_) => InputType::Bool,
            InputKind::Number(_) => InputType::Number,
            InputKind::Trigger(_) => InputType::Trigger,
            InputKind::Enum { .. } => InputType::Enum,
        }
    }

    /// Its value in a new instance. A trigger's is false, and an enum's is a name.
    pub fn default_value(self) -> Value<'c> {
        match self.kind() {
            InputKind::Bool(default) => Value::Bool(default),
            InputKind::Number(default) => Value::Number(default),
            InputKind::Trigger(_) => Value::Bool(false),
            InputKind::Enum { default, .. } => {
                Value::Text(self.chart.names.enum_value(self.id, default))
            }
        }
    }

    /// Its `values`, if it is an enum.
    pub fn values(self) -> impl Iterator<Item = &'c str> {
        self.chart.names.members(Members::Values(self.id))
    }

    /// Its `buffer`, if it is a trigger that has one.
    pub fn buffer(self) -> Option<Duration> {
        match self.kind() {
            InputKind::Trigger(buffer) => buffer.map(|buffer| Duration::from_micros(buffer.time)),
            InputKind::Bool(_) | InputKind::Number(_) | InputKind::Enum { .. } => None,
        }
    }

    /// The least and greatest constant that transitions compare it with, or that blends have as a
    /// threshold: a range for a slider. It scans the whole chart.
    pub fn tested_range(self) -> Option<RangeInclusive<f32>> {
        let (mut least, mut greatest) = (f32::INFINITY, f32::NEG_INFINITY);
        let mut include =
            |number: f32| (least, greatest) = (least.min(number), greatest.max(number));
        with_tables!(self.chart, |tables| {
            for &test in tables.tests.iter() {
                tables.test_reads(test, &mut |dependency| {
                    if let Dependency::Comparison(comparison) = dependency
                        && comparison.input == self.id
                    {
                        include(comparison.constant);
                    }
                });
            }
            for &pose in tables.animation.poses.iter() {
                tables.animation.thresholds(pose, self.id, &mut include);
            }
        });
        (least <= greatest).then_some(least..=greatest)
    }

    fn kind(self) -> InputKind {
        with_tables!(self.chart, |tables| tables.inputs[self.id.index()].kind)
    }
}
