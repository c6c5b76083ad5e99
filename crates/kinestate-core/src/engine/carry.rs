//! `carry`: the time that an update has left over past a transition's limit goes to its target.

use super::Engine;
use crate::tables::{Bound, Features, RegionIndex, Span, TableSource, Test, TransitionDef};
use crate::time::Micros;
use crate::{Hooks, Store, TraceEvent};

impl<'a, T: TableSource + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// How far this update took the active state of `source` past the `after` or the `exitTime` of
    /// `transition`. Of two limits that it reached, the later counts.
    #[inline(always)]
    pub(super) fn leftover(&mut self, transition: &TransitionDef, source: RegionIndex) -> Micros {
        let tables = self.tables();
        let past = |test: &Test| match *test {
            Test::Time(Bound::After, after) => self.leftover_past(source, after),
            Test::DataTime(Bound::After, after) if self.uses(Features::DATA_TIMES) => {
                let after = self.data_time(after);
                self.leftover_past(source, after)
            }
            Test::ExitTime(fraction) if self.uses(Features::EXIT_CARRY) => {
                self.machine.leftover_past_exit(source, fraction, self.dt)
            }
            Test::Time(..)
            | Test::DataTime(..)
            | Test::ExitTime(_)
            | Test::Holds(_)
            | Test::Cooled(_) => None,
        };
        transition.tests.of(&tables.tests).iter().filter_map(past).min().unwrap_or(0)
    }

    #[inline(always)]
    fn leftover_past(&self, source: RegionIndex, after: Micros) -> Option<Micros> {
        (self.time_before(source) < after).then(|| self.machine.time(source).saturating_sub(after))
    }

    /// Gives `leftover` to the states that were just entered in `region`, and plays it.
    #[inline(always)]
    pub(super) fn carry(&mut self, region: RegionIndex, leftover: Micros) {
        self.hooks.observe(TraceEvent::Carried(leftover));
        self.marked = true;
        self.out_of_line(|engine| {
            engine.dt = leftover;
            engine.walk_active(
                Span::only(region),
                |engine: &mut Engine<'_, T, S, H, PATH>, state| {
                    let region = engine.tables().state(state).region;
                    engine.machine.set_time(region, leftover);
                    engine.machine.set_carried(region, true);
                },
            );
            if engine.uses(Features::TIMELINES) {
                engine.walk_active(Span::only(region), Engine::play);
            }
        });
    }
}
