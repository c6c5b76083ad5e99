//! The world as a machine's host.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use kinestate::Queued;

use crate::engine::{
    self, ActionIndex, CallKind, CueIndex, EventFields, EventIndex, GuardIndex, Handle, HookCall,
    Hooks, InputState, Members, NameKind, Round, StateIndex, TableIndex, TableSource, TraceEvent,
};
use crate::kind::SharedEvent;
use crate::queue::{NamedCall, NamedFields};
use crate::runtime::Revision;
use crate::warnings::{about, warn_once};
use crate::{
    Acted, Cued, Entered, Exited, Kind, Label, Resumed, StateMachine, Suspended, handlers,
};

/// Triggers one event, once all machines have stepped.
pub(super) type DeferredEvent = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// The guards that an update has asked, in order, with their answers.
pub(super) type Answers = VecDeque<(GuardIndex, bool)>;

pub(super) struct WorldHost<'w, K: Kind> {
    pub(super) world: &'w mut World,
    pub(super) entity: Entity,
    revision: Revision,
    /// A copy of the instance, for looking up names.
    template: K::Instance,
    /// The event of the current round.
    cause: Option<SharedEvent<K>>,
    /// Its id, and whether it came out of the chain and not from the game.
    event: Option<(EventIndex, bool)>,
    fields: NamedFields,
    /// The events with data that actions have sent. The engine queues their ids in the same order.
    sent_with_data: VecDeque<SharedEvent<K>>,
    pub(super) events: Vec<DeferredEvent>,
    /// What the next guards have answered already, in a polled step that was undone.
    pub(super) answers: Answers,
    #[cfg(feature = "why")]
    pub(super) trace: Option<Box<crate::why::StepTrace>>,
}

impl<'w, K: Kind> WorldHost<'w, K> {
    pub(super) fn new(
        world: &'w mut World,
        entity: Entity,
        revision: Revision,
        template: K::Instance,
    ) -> Self {
        let (sent_with_data, events) = Default::default();
        Self {
            world,
            entity,
            revision,
            template,
            cause: None,
            event: None,
            fields: NamedFields::default(),
            sent_with_data,
            events,
            answers: Answers::new(),
            #[cfg(feature = "why")]
            trace: None,
        }
    }

    #[cfg_attr(
        not(feature = "why"),
        expect(unused_variables, reason = "only the trace reads them")
    )]
    pub(super) fn begin_call(
        &mut self,
        instance: &K::Instance,
        kind: CallKind,
        cause: Option<SharedEvent<K>>,
    ) {
        self.cause = cause;
        #[cfg(feature = "why")]
        if let Some(trace) = &mut self.trace {
            trace.begin_call(instance, kind);
        }
    }

    pub(super) fn warn(&mut self, problem: &str) {
        warn_once(self.world, about(&self.template, problem));
    }

    /// The component that is being stepped, unless it has been removed or replaced.
    pub(super) fn component(&mut self) -> Option<Mut<'_, StateMachine<K>>> {
        component(self.world, self.entity, (self.revision, &self.template))
    }

    fn defer<E: for<'t> Event<Trigger<'t>: Default>>(&mut self, event: E) {
        self.events.push(Box::new(|world| world.trigger(event)));
    }

    /// Runs one of the game's systems while the component shows the machine as `store` has it.
    fn with_live_component<R>(&mut self, store: &[u8], run: impl FnOnce(&mut Self) -> R) -> R {
        let event = (self.cause.clone(), self.fields.clone());
        if let Some(mut machine) = self.component()
            && let StateMachine { instance: Some(instance), cause, fields, .. } =
                machine.bypass_change_detection()
        {
            engine::store_mut(instance).copy_from_slice(store);
            (*cause, *fields) = event;
        }
        let result = run(self);
        if let Some(mut machine) = self.component() {
            let machine = machine.bypass_change_detection();
            (machine.cause, machine.fields) = Default::default();
        }
        result
    }

    /// Firing a trigger that is true leaves no trace, unless there is a mark for it to clear.
    fn mark_fired_triggers(&mut self) {
        let Some(mut machine) = self.component() else { return };
        let Some(instance) = &mut machine.bypass_change_detection().instance else { return };
        for input in engine::inputs(instance) {
            if matches!(engine::read(instance).input_state(input), InputState::Trigger(Some(_))) {
                engine::edit(instance).use_trigger(input);
            }
        }
    }

    /// Keeps the inputs that an action's system set on the component and not on its context.
    fn copy_inputs_back<T: TableSource>(&mut self, handle: &mut Handle<'_, T, [u8]>) {
        let Some(mut machine) = self.component() else { return };
        let Some(instance) = &mut machine.bypass_change_detection().instance else { return };
        if engine::store_mut(instance) == handle.store() && !handle.machine().has_fired_trigger() {
            return;
        }
        for input in engine::inputs(instance) {
            match engine::read(instance).input_state(input) {
                InputState::Trigger(Some(_)) if engine::read(instance).is_trigger_used(input) => {}
                InputState::Trigger(Some(_)) => handle.set_flag(input, true),
                reading if reading == handle.machine().input_state(input) => {}
                InputState::Bool(flag) => handle.set_flag(input, flag),
                InputState::Trigger(None) => handle.set_flag(input, false),
                InputState::Enum(position) => handle.set_enum(input, position),
                InputState::Number(number) => _ = handle.set_number(input, number),
            }
        }
    }

    fn read_fields(&mut self, values: EventFields) {
        let Some((id, is_from_chain)) = self.event else { return };
        let names = engine::names(&self.template).members(Members::Fields(id)).enumerate();
        self.fields =
            NamedFields(names.map(|(field, name)| (name.into(), values.get(field))).collect());
        if is_from_chain && let Some(event) = K::event(&self.template, id, values) {
            self.cause = Some(Arc::new(event));
        }
    }

    fn forward<T: TableSource>(&mut self, call: NamedCall<K>, handle: &mut Handle<'_, T, [u8]>) {
        match call.resolve(&self.template) {
            Ok(HookCall::Flag(input, flag)) => handle.set_flag(input, flag),
            Ok(HookCall::Number(input, number)) => _ = handle.set_number(input, number),
            Ok(HookCall::Enum(input, position)) => handle.set_enum(input, position),
            Ok(HookCall::Send(event, fields)) => {
                let has_data = K::event(&self.template, event, fields).is_none();
                if handle.send(event, fields) == Queued::Waiting && has_data {
                    self.sent_with_data.extend(call.into_event());
                }
            }
            Ok(HookCall::Request(state)) => _ = handle.request(state),
            Ok(HookCall::Restart(state)) => _ = handle.restart(state),
            Err(problem) => self.warn(&problem),
        }
    }
}

/// The component of `entity`, if it is still at `revision` and plays the chart of `template`.
pub(super) fn component<'w, K: Kind>(
    world: &'w mut World,
    entity: Entity,
    (revision, template): (Revision, &K::Instance),
) -> Option<Mut<'w, StateMachine<K>>> {
    let chart = engine::names(template).identity();
    world.get_mut::<StateMachine<K>>(entity).filter(|machine| {
        machine.revision == revision
            && (machine.instance.as_ref())
                .is_some_and(|instance| engine::names(instance).identity() == chart)
    })
}

macro_rules! state_hooks {
    ($($hook:ident: $event:ident),*) => {$(
        fn $hook(&mut self, state: StateIndex, _: Handle<'_, T, [u8]>) {
            self.defer($event::<K> { entity: self.entity, state: K::state(&self.template, state) });
        }
    )*};
}

impl<K: Kind, T: TableSource> Hooks<T, [u8]> for WorldHost<'_, K> {
    state_hooks!(enter: Entered, exit: Exited, suspend: Suspended, resume: Resumed);

    fn guard(&mut self, guard: GuardIndex, handle: Handle<'_, T, [u8]>) -> bool {
        if let Some((_, answer)) = self.answers.pop_front_if(|(asked, _)| *asked == guard) {
            return answer;
        }
        self.with_live_component(handle.store(), |host| {
            let name = engine::names(&host.template).name(NameKind::Guards, guard.index());
            handlers::run_guard(host.world, name, host.entity)
        })
    }

    fn action(&mut self, action: ActionIndex, mut handle: Handle<'_, T, [u8]>) {
        let name =
            Label::from(engine::names(&self.template).name(NameKind::Actions, action.index()));
        if let Some(system) = handlers::action_system::<K>(self.world, &name) {
            let calls = self.with_live_component(handle.store(), |host| {
                if handle.machine().has_fired_trigger() {
                    host.mark_fired_triggers();
                }
                handlers::run_action(
                    host.world,
                    (&name, system),
                    host.entity,
                    (host.cause.clone(), host.fields.clone()),
                )
            });
            self.copy_inputs_back(&mut handle);
            for call in calls {
                self.forward(call, &mut handle);
            }
        }
        self.defer(Acted::<K> { entity: self.entity, action: name, cause: self.cause.clone() });
    }

    fn cue(&mut self, cue: CueIndex, state: StateIndex, _: Handle<'_, T, [u8]>) {
        self.defer(Cued::<K> {
            entity: self.entity,
            state: K::state(&self.template, state),
            cue: (K::chart(&self.template), cue),
        });
    }

    fn observe(&mut self, event: TraceEvent) {
        #[cfg(feature = "why")]
        if let Some(trace) = &mut self.trace {
            trace.add(event);
        }
        match event {
            TraceEvent::Round(Round::Event(id)) => {
                // The first round of a `send` has its event already.
                self.event = Some((id, self.cause.is_none()));
                if self.cause.is_none() {
                    self.cause = (K::event(&self.template, id, EventFields::NONE).map(Arc::new))
                        .or_else(|| self.sent_with_data.pop_front());
                }
            }
            TraceEvent::Fields(values) => self.read_fields(values),
            TraceEvent::RoundEnded(_) => (self.cause, self.event, self.fields) = Default::default(),
            TraceEvent::Overflow => {
                self.sent_with_data.clear();
                self.warn("a chain of its sends and requests overflowed; `kinestate check` can show where");
            }
            _ => {}
        }
    }
}
