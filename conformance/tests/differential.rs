//! Every scenario, through `include_machine!` and through the loaded chart, gives the same trace.
//!
//! The typed side uses only what a game would: the generated methods, enums and host trait.
//! After every line it is saved, and goes on as a new instance.

mod common;

use std::any::Any;
use std::time::Duration;

use common::{Frame, Journal, Subject, compare, script};
use kinestate::{Outcome, Pointer, Save, Value};
use kinestate_compiler::document::Scalar;
use kinestate_core::EventFields;
use kinestate_core::tables::TableIndex;
use kinestate_scenario::CallKind;

macro_rules! input {
    (get number $read:expr) => {
        Scalar::Number($read)
    };
    (get flag $read:expr) => {
        Scalar::Bool($read)
    };
    (get $enum:ident $read:expr) => {
        Scalar::Number($read as u16 as f32)
    };
    (set number $setter:ident) => {
        |machine, value| _ = machine.$setter(value.to_number())
    };
    (set flag $setter:ident) => {
        |machine, value| machine.$setter(value.to_bool())
    };
    (set $enum:ident $setter:ident) => {
        |machine, value| machine.$setter($enum::ALL[value.to_number() as usize])
    };
}

macro_rules! state_hooks {
    ($($hook:ident)*) => {$(
        fn $hook(&mut self, state: CaseState, _: &mut CaseContext<'_>) {
            self.log.push(format!("{} {state}", stringify!($hook)));
        }
    )*};
}

macro_rules! case {
    (
        $test:ident, $scenario:literal, $machine:literal, [$($kind:ident $getter:ident $setter:ident,)*],
        [$($event:ident [$($field_index:literal $field:ident,)*],)*], [$($seed:ident)?],
        [$($guard_index:literal $guard:ident,)*], [$($action_index:literal $action:ident,)*]
    ) => {
        #[test]
        #[allow(unreachable_code, non_local_definitions, reason = "each case has types of its own, some of them empty")]
        fn $test() {
            kinestate::include_machine!(Case = $machine);

            impl CaseHost for Journal {
                state_hooks!(enter exit suspend resume);

                fn cue(&mut self, cue: kinestate::Cue<'static>, _: CaseState, _: &mut CaseContext<'_>) {
                    self.log.push(format!("cue {}", cue.name));
                }

                $(fn $guard(&mut self, _: &CaseContext<'_>) -> bool {
                    self.answers[$guard_index]
                })*

                $(fn $action(&mut self, _: &mut CaseContext<'_>) {
                    self.log.push(self.actions[$action_index].clone());
                })*
            }

            impl Subject for Case {
                fn call(&mut self, call: CallKind, journal: &mut Journal) -> Option<Outcome> {
                    let report = match call {
                        CallKind::Start => self.start(journal),
                        CallKind::Send(event, fields) => {
                            let events: &[fn(EventFields) -> CaseEvent] =
                                &[$(|_fields| CaseEvent::$event { $($field: _fields.get($field_index)),* }),*];
                            self.send(events[event.index()](fields), journal)
                        }
                        CallKind::Request(state) => self.request(CaseState::ALL[state.index()], journal),
                        CallKind::Restart(state) => self.restart(CaseState::ALL[state.index()], journal),
                        CallKind::Update(dt) => self.update(Duration::from_micros(dt), journal),
                        CallKind::Stop | CallKind::Reset => {
                            if call == CallKind::Stop { self.stop(journal) } else { self.reset() }
                            return Some(Outcome::Taken);
                        }
                    };
                    Some(report.outcome)
                }

                fn write(&mut self, input: usize, value: Scalar) {
                    let setters: &[fn(&mut Self, Scalar)] = &[$(input!(set $kind $setter)),*];
                    setters[input](self, value);
                }

                fn choose(&mut self, input: usize, position: usize) {
                    self.write(input, Scalar::Number(position as f32));
                }

                fn reseed(&mut self, _seed: u64) {
                    $(self.$seed(_seed);)?
                }

                fn point(&mut self, pointer: Pointer) {
                    self.pointer(pointer);
                }

                fn supply(&mut self, property: usize, value: Value<'static>) {
                    _ = self.hold(CaseProperty::ALL[property], value);
                }

                fn snapshot(&self) -> Box<dyn Any> {
                    Box::new(*self)
                }

                fn roll_back(&mut self, snapshot: &dyn Any) {
                    self.restore(snapshot.downcast_ref().unwrap());
                }

                fn renew(&mut self) {
                    let save: Save = Save::of(&std::mem::take(self)).to_string().parse().unwrap();
                    assert_eq!(save.restore(self), []);
                }

                fn frame(&self) -> Frame {
                    let value = |property: CaseProperty| Some(format!("{property} {:?}", self.value(property)?));
                    Frame {
                        states: self.active_states().map(|state| (state.to_string(), self.time_in(state))).collect(),
                        suspended: self.suspended_states().map(|state| state.to_string()).collect(),
                        inputs: vec![$(input!(get $kind self.$getter())),*],
                        values: CaseProperty::ALL.into_iter().filter_map(value).collect(),
                        clips: common::describe(kinestate::view::MachineView::of(self).clips()),
                        overflows: self.overflows(),
                        checksum: self.checksum(),
                        ..Frame::default()
                    }
                }
            }

            compare(&script($scenario), &mut Case::new());
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/cases.rs"));
