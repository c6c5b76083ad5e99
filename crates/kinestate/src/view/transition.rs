//! The view of a transition.

use core::fmt::{self, Display};
use core::time::Duration;

use kinestate_core::tables::{
    ANY, DONE, EXIT, EventIndex, Fade, POP, TableIndex, Target, TestSubject, TransitionDef,
    TransitionIndex,
};

use super::{RegionView, StateView};
use crate::Easing;
use crate::names::NameKind;

/// Where a transition goes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum TransitionTarget<'c> {
    /// Nowhere: it only runs its actions.
    None,
    /// To a state.
    State(StateView<'c>),
    /// To `__exit__`.
    Exit,
    /// To `__pop__`.
    Pop,
}

entry_view! {
    /// A transition. It prints as its source and target.
    ///
    /// ```
    /// let chart: kinestate::Chart = r#"{"inputs": [{"name": "hp", "type": "number"}], "states": {
    ///     "hurt": {"transitions": [{"event": "HIT", "after": "1s", "when": "hp <= 1", "target": "dead"}]},
    ///     "dead": {}
    /// }}"#.parse()?;
    /// let transition = chart.view().transitions().next().unwrap();
    /// assert_eq!(transition.to_string(), "hurt → dead");
    /// assert_eq!(transition.label().to_string(), "on HIT after 1s when hp <= 1");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    TransitionView(TransitionIndex)
}

impl<'c> TransitionView<'c> {
    /// The state that declares it. `None` if it belongs to its region's `__any__`.
    pub fn source(self) -> Option<StateView<'c>> {
        self.chart.names.source(self.id).state.map(|id| StateView { chart: self.chart, id })
    }

    /// The region of its source.
    pub fn region(self) -> RegionView<'c> {
        RegionView { chart: self.chart, id: self.chart.names.source(self.id).region }
    }

    /// Its index in its source's `transitions` list in the file, from 0.
    pub fn list_index(self) -> usize {
        self.chart.names.source(self.id).list_index.into()
    }

    /// Where it goes.
    pub fn target(self) -> TransitionTarget<'c> {
        match self.definition().target {
            Target::None => TransitionTarget::None,
            Target::State(route, _) => {
                TransitionTarget::State(StateView { chart: self.chart, id: route.target })
            }
            Target::Exit => TransitionTarget::Exit,
            Target::Pop => TransitionTarget::Pop,
        }
    }

    /// Its event, which may be `__done__`. With none, it is tested in updates.
    pub fn event(self) -> Option<&'c str> {
        match self.definition().event {
            EventIndex::UPDATE => None,
            EventIndex::DONE => Some(DONE),
            event => Some(self.chart.names.name(NameKind::Events, event.index())),
        }
    }

    /// The text of its `after`, `before` and `exitTime`, such as `after 400ms`.
    pub fn time_conditions(self) -> impl Iterator<Item = &'c str> {
        self.tests(TestSubject::Time)
    }

    /// The text of each of its conditions. Joined by `&&`, they are all that must hold.
    pub fn conditions(self) -> impl Iterator<Item = impl Display + 'c> {
        let are_several = self.tests(TestSubject::Condition).nth(1).is_some();
        self.tests(TestSubject::Condition).map(move |text| {
            fmt::from_fn(move |f| match are_several && has_outermost_or(text) {
                true => write!(f, "({text})"),
                false => f.write_str(text),
            })
        })
    }

    /// Its `chance`: its weight in a draw.
    pub fn chance(self) -> Option<f32> {
        with_tables!(self.chart, |tables| tables.chance_of(self.id))
    }

    /// Whether it has `carry`, and so keeps the time that is left over.
    pub fn carries(self) -> bool {
        self.definition().carries
    }

    /// Its event, times, conditions and chance in one phrase, or `always`.
    pub fn label(self) -> impl Display + 'c {
        fmt::from_fn(move |f| {
            let mut space = "";
            let mut write = |word: &str, text: &dyn Display| {
                write!(f, "{}{word}{text}", core::mem::replace(&mut space, " "))
            };
            if let Some(event) = self.event() {
                write("on ", &event)?;
            }
            for time in self.time_conditions() {
                write("", &time)?;
            }
            for (index, condition) in self.conditions().enumerate() {
                write(if index == 0 { "when " } else { "&& " }, &condition)?;
            }
            if let Some(chance) = self.chance() {
                write("chance ", &chance)?;
            }
            if space.is_empty() { f.write_str("always") } else { Ok(()) }
        })
    }

    /// How long properties take to fade. At zero they switch at once.
    pub fn duration(self) -> Duration {
        Duration::from_micros(self.fade().map_or(0, |fade| fade.duration))
    }

    /// The curve of that fade. It is linear if there is none.
    pub fn easing(self) -> Easing {
        self.fade().map_or(Easing::Linear, |fade| fade.easing)
    }

    fn fade(self) -> Option<Fade> {
        let fade = self.definition().fade?;
        Some(with_tables!(self.chart, |tables| tables.animation.fades[fade.index()]))
    }

    fn tests(self, subject: TestSubject) -> impl Iterator<Item = &'c str> {
        let tests = with_tables!(self.chart, |tables| &tables.tests[..]);
        let ids = self.definition().tests.ids();
        ids.filter(move |test| tests[test.index()].subject() == subject)
            .map(move |test| self.chart.names.test(test))
    }

    fn definition(self) -> &'c TransitionDef {
        with_tables!(self.chart, |tables| &tables.transitions[self.id.index()])
    }
}

/// Transitions are compared by their source and their index in its list.
impl PartialEq for TransitionView<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.region(), self.source(), self.list_index())
            == (other.region(), other.source(), other.list_index())
    }
}

impl Eq for TransitionView<'_> {}

impl Display for TransitionView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = self.source().map_or(ANY, StateView::name);
        match self.target() {
            TransitionTarget::State(target) => write!(f, "{source} → {target}"),
            TransitionTarget::Exit => write!(f, "{source} → {EXIT}"),
            TransitionTarget::Pop => write!(f, "{source} → {POP}"),
            TransitionTarget::None => write!(f, "{source} (no target)"),
        }
    }
}

/// True if `expression` has an `||` outside any parentheses, and so needs them next to an `&&`.
fn has_outermost_or(expression: &str) -> bool {
    let mut depth = 0;
    expression.chars().any(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == '|' && depth == 0
    })
}
