//! The two kinds of machine that a component can play: one from a file, or one from the macros.

use std::fmt::Debug;
use std::sync::Arc;

use kinestate::__private::{Definition, Inspect, Table, Typed};
use kinestate::{Chart, Cue, Instance};
use kinestate_core::tables::{CueId, EventId, Id, StateId};

use crate::{Label, MachineAsset};

/// The kind of a machine that is loaded at run time. Its states and events are [`Label`]s.
#[derive(Clone, Copy, Debug)]
pub enum Loaded {}

/// An event that can be kept and shared, though its data may not be `Clone`.
pub(crate) type Cause<K> = Arc<<K as Kind>::Event>;

/// [`Loaded`], or a type from `machine!` or `include_machine!`. It is not for implementing.
pub trait Kind: Clone + Send + Sync + 'static {
    /// What names one of its states.
    type State: Clone + Debug + PartialEq + Send + Sync + 'static;
    /// One of its events, with any data.
    type Event: Send + Sync + 'static;

    #[doc(hidden)]
    type Instance: Inspect + Clone + Send + Sync + 'static;
    /// What keeps the strings of its cues alive.
    #[doc(hidden)]
    type Chart: Clone + Send + Sync + 'static;

    #[doc(hidden)]
    fn chart(instance: &Self::Instance) -> Self::Chart;
    #[doc(hidden)]
    fn cue(chart: &Self::Chart, cue: CueId) -> Cue<'_>;
    #[doc(hidden)]
    fn state(instance: &Self::Instance, id: StateId) -> Self::State;
    #[doc(hidden)]
    fn state_id(instance: &Self::Instance, state: &Self::State) -> Option<StateId>;
    #[doc(hidden)]
    fn plain_event(instance: &Self::Instance, id: EventId) -> Option<Self::Event>;
    /// Or else the event's name.
    #[doc(hidden)]
    fn event_id<'e>(instance: &Self::Instance, event: &'e Self::Event) -> Result<EventId, &'e str>;

    /// Whether `instance` plays `asset` as it is now.
    #[doc(hidden)]
    fn is_current(_instance: &Self::Instance, _asset: &MachineAsset) -> bool {
        true
    }

    /// Makes `instance` play `asset`.
    #[doc(hidden)]
    fn adopt(_instance: &mut Option<Self::Instance>, _asset: &MachineAsset) {}
}

impl Kind for Loaded {
    type State = Label;
    type Event = Label;
    type Instance = Instance;
    type Chart = Chart;

    fn chart(instance: &Instance) -> Chart {
        instance.chart().clone()
    }

    fn cue(chart: &Chart, cue: CueId) -> Cue<'_> {
        Cue::of(&chart.compiled().tables.animation, cue)
    }

    fn state(instance: &Instance, id: StateId) -> Label {
        instance.__parts().1.name(Table::States, id.index()).into()
    }

    fn state_id(instance: &Instance, path: &Label) -> Option<StateId> {
        instance
            .__parts()
            .1
            .find(Table::States, path.strip_prefix('/').unwrap_or(path))
            .map(Id::new)
    }

    fn plain_event(instance: &Instance, id: EventId) -> Option<Label> {
        Some(instance.__parts().1.name(Table::Events, id.index()).into())
    }

    fn event_id<'e>(instance: &Instance, name: &'e Label) -> Result<EventId, &'e str> {
        instance.__parts().1.find(Table::Events, name).map(Id::new).ok_or(name)
    }

    fn is_current(instance: &Instance, asset: &MachineAsset) -> bool {
        instance.chart().is(&asset.0)
    }

    fn adopt(instance: &mut Option<Instance>, MachineAsset(chart): &MachineAsset) {
        match instance {
            Some(instance) => instance
                .reload(chart)
                .iter()
                .for_each(|dropped| log::info!("on reloading {chart:?}: {dropped}")),
            None => *instance = Some(Instance::new(chart)),
        }
    }
}

impl<M> Kind for M
where
    M: Typed + Definition + Clone + Send + Sync,
    M::States: Copy + Debug + PartialEq + Send + Sync,
    M::Events: Send + Sync,
{
    type State = M::States;
    type Event = M::Events;
    type Instance = M;
    type Chart = ();

    fn chart(_: &M) {}

    fn cue(_: &(), cue: CueId) -> Cue<'static> {
        Cue::of(&M::TABLES.animation, cue)
    }

    fn state(_: &M, id: StateId) -> M::States {
        M::__state_of(id)
    }

    fn state_id(_: &M, state: &M::States) -> Option<StateId> {
        Some(M::__state_id(*state))
    }

    fn plain_event(_: &M, id: EventId) -> Option<M::Events> {
        M::__plain_event(id)
    }

    fn event_id<'e>(_: &M, event: &'e M::Events) -> Result<EventId, &'e str> {
        Ok(M::__event_id(event))
    }
}
