//! A pass over the table: which row each region takes.

use super::Engine;
use super::transition::Move;
use crate::machine::regions::FRESH;
use crate::tables::{
    EventId, Features, Id, Reenter, RegionId, Row, RowId, Source, Span, State, StateId, Target,
    Test, TestId,
};
use crate::{Hooks, Note, Store, Verdict, unroll};

/// What came of visiting a region.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    /// It took nothing.
    #[default]
    Nothing,
    /// An `__any__` row ended its list.
    Barred,
    /// It took a row, or a region inside it did.
    Taken,
    /// It took a row that left this region's owner too, and more up to the region at this depth.
    /// What is active there now was entered in this round, so the visits in between end.
    Left(u8),
}

/// For whom a list of rows is asked.
#[derive(Clone, Copy)]
struct Asking {
    event: EventId,
    region: RegionId,
    /// The region's active state.
    state: StateId,
    /// Whether the rows are those of `__any__`.
    wildcard: bool,
}

impl<'a, T: Source + 'a, S: Store + ?Sized, H: Hooks<T, S> + ?Sized, const PATH: u8>
    Engine<'a, T, S, H, PATH>
{
    /// Visits the root's regions. Answers whether any took a row.
    #[inline(always)]
    pub(super) fn pass(&mut self, event: EventId) -> bool {
        self.visit_all(self.tables().roots, 0, event) != Visit::Nothing
    }

    /// Gives `__done__` to the rows of `state` alone.
    pub(super) fn ask_done(&mut self, state: StateId) -> bool {
        let &State { rows, region, .. } = self.tables().state(state);
        let asking = Asking { event: EventId::DONE, region, state, wildcard: false };
        [rows.interrupts, rows.plain]
            .into_iter()
            .any(|rows| self.ask_all(rows, asking) != Visit::Nothing)
    }

    /// Visits `regions`, which lie at `depth`, in order.
    #[inline(always)]
    fn visit_all(&mut self, regions: Span<RegionId>, depth: u8, event: EventId) -> Visit {
        let mut visit = Visit::Nothing;
        let left = unroll::find(
            self.source(),
            regions,
            #[inline(always)]
            |region| {
                match self.visit(region, event) {
                    Visit::Nothing | Visit::Barred => {}
                    Visit::Left(outer) if outer < depth => return Some(Visit::Left(outer)),
                    Visit::Left(_) | Visit::Taken => visit = Visit::Taken,
                }
                None
            },
        );
        left.unwrap_or(visit)
    }

    /// Visits a region: its `__any__` interrupts, then its active state, then the rest of `__any__`.
    #[inline(always)]
    fn visit(&mut self, region: RegionId, event: EventId) -> Visit {
        let Some(state) = self.machine.active(region) else { return Visit::Nothing };
        if self.marked && self.machine.is_marked(region, FRESH) {
            return Visit::Nothing;
        }
        let wildcards = &self.tables().region(region).wildcards;
        let asking = Asking { event, region, state, wildcard: true };
        let mut barred = false;
        if self.uses(Features::INTERRUPTS) {
            match self.ask_all(wildcards.interrupts, asking) {
                Visit::Nothing => {}
                Visit::Barred => barred = true,
                taken => return taken,
            }
        }
        let visit = unroll::pin(
            self.source(),
            region,
            state,
            #[inline(always)]
            |state| self.visit_state(state, event),
        );
        if visit != Visit::Nothing || barred {
            return visit;
        }
        self.ask_all(wildcards.plain, asking)
    }

    /// Visits an active state: its interrupts, then its regions, then its other rows.
    #[inline(always)]
    fn visit_state(&mut self, id: StateId, event: EventId) -> Visit {
        let state = self.tables().state(id);
        if const { !unroll::is_unrolled::<T>() } && !state.hears.may_hold(event) {
            return Visit::Nothing;
        }
        let asking = Asking { event, region: state.region, state: id, wildcard: false };
        let mut visit = Visit::Nothing;
        if self.uses(Features::INTERRUPTS) {
            visit = self.ask_all(state.rows.interrupts, asking);
        }
        if self.uses(Features::NESTING) && visit == Visit::Nothing && !state.regions.is_empty() {
            let (regions, depth) = (state.regions, state.lineage.len() as u8);
            visit = unroll::descend(
                self.source(),
                #[inline(always)]
                || self.visit_all(regions, depth, event),
            );
        }
        if visit == Visit::Nothing { self.ask_all(state.rows.plain, asking) } else { visit }
    }

    /// Asks `rows` in order, until one ends the search.
    #[inline(always)]
    fn ask_all(&mut self, rows: Span<RowId>, asking: Asking) -> Visit {
        let visit = unroll::find(
            self.source(),
            rows,
            #[inline(always)]
            |row| {
                if self.tables().rows[row.index()].event == asking.event {
                    self.ask(row, asking)
                } else {
                    None
                }
            },
        );
        visit.unwrap_or(Visit::Nothing)
    }

    /// Asks one row on the round's event, and takes it if it is enabled.
    #[inline(always)]
    fn ask(&mut self, id: RowId, asking: Asking) -> Option<Visit> {
        let row = &self.tables().rows[id.index()];
        let Asking { region, state, wildcard, .. } = asking;
        self.asked = true;
        let verdict = self.judge(row, asking);
        self.hooks.observe(Note::Asked {
            row: id,
            state,
            time: self.machine.time(region),
            verdict,
        });
        match verdict {
            Verdict::Enabled => {}
            Verdict::AlreadyActive if wildcard => return Some(Visit::Barred),
            _ => return None,
        }
        let way = match row.target {
            Target::State(route, _) => Move::To(route),
            Target::Exit if self.uses(Features::FINISHING) => Move::Finish(region),
            Target::Pop => Move::Pop(self.region_to_pop(region)?),
            _ => {
                self.use_triggers(row);
                self.run_commands(row.actions);
                return (row.event != EventId::UPDATE).then_some(Visit::Taken);
            }
        };
        let region = way.region(self.tables());
        if self.uses(Features::PARALLEL) && self.would_undo_a_move(region) {
            self.hooks.observe(Note::Dropped(id));
            return Some(Visit::Taken);
        }
        self.use_triggers(row);
        self.transition(way, Some(id));
        let region = self.tables().region(region);
        self.moved_inside = region.owner;
        Some(Visit::Left(region.depth))
    }

    /// Whether `row` is enabled, or else why not.
    #[inline(always)]
    fn judge(&mut self, row: &Row, asking: Asking) -> Verdict {
        let failed = unroll::find(
            self.source(),
            row.tests,
            #[inline(always)]
            |test| (!self.passes(test, asking)).then_some(test),
        );
        if let Some(test) = failed {
            return Verdict::Failed(test);
        }
        let machine = &self.machine;
        match row.target {
            // A push of an active state fails this way too, so it never ends a wildcard list.
            Target::State(route, _) if self.uses(Features::STACK) && route.push => {
                let stacked = machine.is_active(route.top) || machine.is_suspended(route.top);
                if stacked { Verdict::OnStack } else { Verdict::Enabled }
            }
            Target::State(route, reenter) => {
                let may_reenter = match reenter {
                    Reenter::Always => true,
                    Reenter::Never => false,
                    Reenter::IfTriggered => self.uses_a_trigger(row),
                };
                let barred = !may_reenter && machine.is_active(route.target);
                if barred { Verdict::AlreadyActive } else { Verdict::Enabled }
            }
            Target::Pop if self.region_to_pop(asking.region).is_none() => Verdict::NothingToResume,
            _ => Verdict::Enabled,
        }
    }

    #[inline(always)]
    fn passes(&mut self, test: TestId, asking: Asking) -> bool {
        let Asking { event, region, state, .. } = asking;
        match self.tables().tests[test.index()] {
            Test::After(after) => self.machine.time(region) >= after,
            Test::Before(before) => self.machine.time(region) < before,
            Test::Reaches(after) => {
                self.time_before(region) < after && after <= self.machine.time(region)
            }
            Test::ExitTime(fraction) => {
                let update_pass = event == EventId::UPDATE;
                !self.uses(Features::TIMELINES)
                    || self.machine.is_exit_open(state, fraction, update_pass)
            }
            Test::Holds(steps) => self.evaluate(steps) != 0,
        }
    }

    #[inline(always)]
    fn uses_a_trigger(&self, row: &Row) -> bool {
        self.uses(Features::TRIGGERS)
            && row
                .triggers
                .of(&self.tables().trigger_lists)
                .iter()
                .any(|&input| self.machine.flag(input))
    }

    #[inline(always)]
    fn use_triggers(&mut self, row: &Row) {
        if self.uses(Features::TRIGGERS) {
            for &input in row.triggers.of(&self.tables().trigger_lists) {
                self.machine.use_trigger(input);
            }
        }
    }

    /// The innermost region, from `region` outwards, that has a suspended state.
    #[inline(always)]
    fn region_to_pop(&self, mut region: RegionId) -> Option<RegionId> {
        if !self.uses(Features::STACK) {
            return None;
        }
        while self.machine.stack_height(region) == 0 {
            region = self.tables().state(self.tables().region(region).owner?).region;
        }
        Some(region)
    }

    /// Whether this round has moved inside the active state of `region`.
    ///
    /// Regions are visited in entry order, so if any move was inside it, the last one was.
    #[inline]
    fn would_undo_a_move(&self, region: RegionId) -> bool {
        let both = self.machine.active(region).zip(self.moved_inside);
        both.is_some_and(|(leaving, moved)| self.tables().holds(leaving, moved))
    }
}
