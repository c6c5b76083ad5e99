//! Backtracking by replay: code that makes yes-or-no choices is run once for each outcome.

use std::ops::RangeInclusive;

use kinestate_core::tables::Operand;

use super::formula::Variable;

/// The choices of one run. The next run flips the last `false` to `true`, as a depth-first search does.
#[derive(Default)]
pub(crate) struct Choices {
    path: Vec<bool>,
    position: usize,
}

impl Choices {
    pub(crate) fn choose(&mut self) -> bool {
        if self.position == self.path.len() {
            self.path.push(false);
        }
        self.position += 1;
        self.path[self.position - 1]
    }

    /// How many choices this run has made.
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// What this run chooses at `position`, which it may not have got to yet.
    pub(crate) fn foresee(&self, position: usize) -> bool {
        self.path.get(position) == Some(&true)
    }

    /// Prepares the next run. False if every combination has been run.
    pub(crate) fn advance(&mut self) -> bool {
        self.position = 0;
        while self.path.pop_if(|chosen| *chosen).is_some() {}
        let Some(last) = self.path.last_mut() else { return false };
        *last = true;
        true
    }
}

/// The values that each variable can still have, given the choices so far.
#[derive(Default)]
pub(crate) struct VariableRanges(Vec<(Variable, RangeInclusive<i128>)>);

impl VariableRanges {
    /// Whether `variable` is at least `bound`. If both answers are possible, one is chosen and kept.
    pub(crate) fn at_least(
        &mut self,
        variable: Variable,
        bound: i128,
        choices: &mut Choices,
    ) -> bool {
        let range = self.range(variable);
        let (low, high) = (*range.start(), *range.end());
        if bound <= low || high < bound {
            return bound <= low;
        }
        let chosen = choices.choose();
        *range = if chosen { bound..=high } else { low..=bound - 1 };
        chosen
    }

    /// Records a write to `variable`.
    pub(crate) fn overwrite(&mut self, variable: Variable, value: Option<i128>) {
        self.keep_only_inputs();
        self.0.retain(|&(known, _)| known != variable);
        self.0.extend(value.map(|value| (variable, value..=value)));
    }

    /// Forgets the fields, the clocks and all arithmetic, which change without a write of their own.
    pub(crate) fn keep_only_inputs(&mut self) {
        self.0.retain(|(known, _)| {
            matches!(known, Variable::Number(Operand::Number(_)) | Variable::Flag(_))
        });
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    fn range(&mut self, variable: Variable) -> &mut RangeInclusive<i128> {
        match self.0.iter().position(|(known, _)| *known == variable) {
            Some(index) => &mut self.0[index].1,
            None => &mut self.0.push_mut((variable, variable.domain())).1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_is_taken_once() {
        let (mut choices, mut ways) = (Choices::default(), Vec::new());
        loop {
            let mut ranges = VariableRanges::default();
            ways.push([5, 3, 5].map(|bound| ranges.at_least(Variable::Time, bound, &mut choices)));
            if !choices.advance() {
                break;
            }
        }
        assert_eq!(ways, [[false; 3], [false, true, false], [true; 3]]);
    }
}
