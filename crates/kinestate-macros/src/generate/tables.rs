//! Writing tables out as constant expressions.
//!
//! Each entry is destructured in full, so a new field or variant in the core is a compile error here.

use std::num::NonZeroU32;

use kinestate_compiler::Owned;
use kinestate_core::Counts;
use kinestate_core::tables::*;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A value that can be written as an expression, where the core's names are in scope.
pub(super) trait ToConstant {
    fn constant(&self) -> TokenStream;
}

macro_rules! constants {
    (literals: $($name:ty),*) => {$(
        impl ToConstant for $name {
            fn constant(&self) -> TokenStream {
                quote!(#self)
            }
        }
    )*};
    // Floats are written as bits, so that printing loses no precision.
    (floats: $($name:ident),*) => {$(
        impl ToConstant for $name {
            fn constant(&self) -> TokenStream {
                let bits = self.to_bits();
                quote!($name::from_bits(#bits))
            }
        }
    )*};
    (newtypes: $($name:ident),*) => {$(
        impl ToConstant for $name {
            fn constant(&self) -> TokenStream {
                let inner = self.0;
                quote!($name(#inner))
            }
        }
    )*};
    (plain enums: $($name:ident),*) => {$(
        impl ToConstant for $name {
            fn constant(&self) -> TokenStream {
                let variant = format_ident!("{}", format!("{self:?}"));
                quote!($name::#variant)
            }
        }
    )*};
    (structs: $($name:ident $(<$lists:ty>)? { $($field:ident),* })*) => {$(
        impl ToConstant for $name $(<$lists>)? {
            fn constant(&self) -> TokenStream {
                let Self { $($field),* } = self;
                $(let $field = $field.constant();)*
                quote!($name { $($field: #$field),* })
            }
        }
    )*};
    (enums: $($name:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* })*) => {$(
        impl ToConstant for $name {
            fn constant(&self) -> TokenStream {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        $($(let $item = $item.constant();)*)?
                        $($(let $field = $field.constant();)*)?
                        quote!($name::$variant $(($(#$item),*))? $({ $($field: #$field),* })?)
                    })*
                }
            }
        }
    )*};
}

constants!(literals: bool, u8, u16, u32, u64, Box<str>);
constants!(floats: f32, f64);
constants!(newtypes: StateIndex, RegionIndex, TransitionIndex, CooldownIndex, FadeIndex, InputIndex, EventIndex, GuardIndex, ActionIndex, PropertyIndex, TextIndex, TimelineIndex, TimingIndex, NodeIndex, Features, EventSet);
constants!(plain enums: History, Reenter, Bound, Arithmetic, Function, Interpolation, Easing, Pointer, PropertyKind, WrapMode, BlendMode);

constants! {
    structs:
    Counts { regions, slots, cooldowns, numbers, flags, buffers, properties, smoothings, layers }
    RegionDef { owner, depth, initial, last_inside, wildcards, slots }
    StateDef { region, last_inside, regions, lineage, transitions, handled_events, on_enter, on_exit }
    TransitionList { interrupts, plain }
    TransitionDef { event, tests, triggers, actions, target, fade, carries, has_chance }
    Chance { transition, weight }
    Cooldown { state, time }
    DataTime { steps, frame }
    TransitionSource { region, state, list_index }
    Route { top, target, history, push }
    ExpressionStep { operator, operand }
    InputDef { kind, cell }
    Buffer { time, cell }
    Listener { pointer, input, write }
    Animation<Owned> {
        properties, writers, text_properties, poses, entries, settings, nodes, branches, timings, offsets, layers,
        fades, timelines, channels, keys,
        switches, cues, texts
    }
    PropertyDef { root, writers, activation, kind }
    Pose { blend, entries, timing }
    Timing { speed, offset }
    TransitionOffset { transition, fraction }
    Layer { region, weight, additive }
    Smoothing { input, time, period }
    BlendNode { x, y, mode, branches }
    Branch { position, first_leaf, node }
    Point { x, y, length, angle }
    PoseEntry { settings, clip, amount, mix_input }
    Clip { timeline, wrap, speed }
    Setting { property, value }
    Fade { duration, easing }
    Timeline { duration, channels, cues }
    Channel { property, curve }
    Keyframe { time, value, in_tangent, out_tangent, interpolation }
    Switch { time, value }
    CueDef { time, name, child_path, kind }
}

constants! {
    enums:
    Target { None, State(route, reenter), Exit, Pop }
    Test { Time(bound, time), DataTime(bound, time), ExitTime(fraction), Holds(steps), Cooled(cooldown) }
    Operator { Load, And, Or, Same, Differs, Number(arithmetic), Function(function), Random, Field(field) }
    Operand { Constant(bits), Flag(input), Number(input), In(state), Guard(guard), Field(field), Time(state), Progress(state), Dt, Group(steps) }
    Command { SetFlag(input, steps), SetNumber(input, steps), Send(event, fields), Request(state), Do(action) }
    InputKind { Bool(default), Number(default), Trigger(buffer), Enum { default, len } }
    ListenerEffect { Flag(value), Number(value), Toggle }
    RawValue { Number(number), Bool(flag), Text(text) }
    Blend { Standard, OneD(input), Direct, Tree(top) }
    SettingValue { Fixed(value), BoundNumber(steps), BoundBool(steps) }
    Curve { Keys(keys), Switches(switches) }
    RawCueKind {
        Marker, Event { payload }, Audio { volume }, SpriteAnimation, Spine { duration, looping, speed, blend_in }
    }
}

impl ToConstant for NonZeroU32 {
    fn constant(&self) -> TokenStream {
        let number = self.get();
        quote!(::core::num::NonZeroU32::new(#number).unwrap())
    }
}

impl<I> ToConstant for Span<I> {
    fn constant(&self) -> TokenStream {
        let (start, end) = (self.start, self.end);
        quote!(Span::new(#start, #end))
    }
}

impl<T: ToConstant> ToConstant for Option<T> {
    fn constant(&self) -> TokenStream {
        self.as_ref().map(T::constant).map_or(quote!(None), |value| quote!(Some(#value)))
    }
}

impl<T: ToConstant> ToConstant for Vec<T> {
    fn constant(&self) -> TokenStream {
        let entries = self.iter().map(T::constant);
        quote!(&[#(#entries),*])
    }
}

impl ToConstant for Tables<Owned> {
    fn constant(&self) -> TokenStream {
        macro_rules! with_layout {
            ($($field:ident),*) => {{
                let Self { layout, features, $($field),* } = self;
                let (counts, features) = (layout.counts.constant(), features.constant());
                $(let $field = $field.constant();)*
                quote!(Tables { layout: Layout::new(#counts, #features), features: #features, $($field: #$field),* })
            }};
        }
        with_layout!(
            roots,
            regions,
            states,
            lineages,
            transitions,
            chances,
            cooldowns,
            tests,
            steps,
            commands,
            inputs,
            smoothings,
            trigger_lists,
            triggers,
            listeners,
            animation
        )
    }
}
