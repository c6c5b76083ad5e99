//! The game's own copy of each agent's properties, updated from the changes alone.

use kinestate::{Chart, Crowd};

use super::NAMED;

pub(super) struct Shown {
    chart: Chart,
    /// By property, and then by slot.
    columns: Vec<Vec<f32>>,
}

impl Shown {
    pub(super) fn new(chart: &Chart, agents: usize) -> Self {
        Self { chart: chart.clone(), columns: vec![vec![0.0; agents]; chart.properties().len()] }
    }

    pub(super) fn apply_changes(&mut self, crowd: &mut Crowd) {
        crowd.changed().for_each(|(id, property, value)| {
            self.columns[property.index()][id.index()] = value.as_number().unwrap_or_default();
        });
    }

    pub(super) fn column(&self, path: &str) -> &[f32] {
        let property = self.chart.properties().find(|property| property.name() == path);
        &self.columns[property.expect(NAMED).index()]
    }
}
