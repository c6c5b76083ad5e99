//! Going through every way that a run can go, by running it again for each.

use std::ops::RangeInclusive;

use super::Variable;

/// The yes-or-no choices of one run. Each run differs from the last at its latest open choice.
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

    /// Readies the next run. False if there has been one for every way.
    pub(crate) fn advance(&mut self) -> bool {
        self.position = 0;
        while self.path.pop_if(|chosen| *chosen).is_some() {}
        self.path.last_mut().map(|last| *last = true).is_some()
    }
}

/// What the choices of a run so far say about its variables.
#[derive(Default)]
pub(crate) struct Ranges(Vec<(Variable, RangeInclusive<i128>)>);

impl Ranges {
    /// Whether `variable` is at least `bound`. Where that is still open it is chosen, for good.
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

    /// Forgets what was known of `variable` and of all amounts, and takes its new value if that is known.
    pub(crate) fn overwrite(&mut self, variable: Variable, value: Option<i128>) {
        self.0.retain(|&(known, _)| {
            known != variable && !matches!(known, Variable::Amount(_) | Variable::Order(..))
        });
        self.0.extend(value.map(|value| (variable, value..=value)));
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
            let mut ranges = Ranges::default();
            ways.push([5, 3, 5].map(|bound| ranges.at_least(Variable::Time, bound, &mut choices)));
            if !choices.advance() {
                break;
            }
        }
        assert_eq!(ways, [[false; 3], [false, true, false], [true; 3]]);
    }
}
