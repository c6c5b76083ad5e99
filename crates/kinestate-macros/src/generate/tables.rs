//! Writing tables out as constant expressions.
//!
//! Each entry is taken apart whole, so a field or variant that the core gains is a compile error here.

use kinestate_compiler::Owned;
use kinestate_core::tables::*;
use kinestate_core::{Counts, Easing, Pointer};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// A value that can be written as an expression, where the core's names are in scope.
pub(super) trait Constant {
    fn constant(&self) -> TokenStream;
}

macro_rules! constants {
    (literals: $($name:ty),*) => {$(
        impl Constant for $name {
            fn constant(&self) -> TokenStream {
                quote!(#self)
            }
        }
    )*};
    (newtypes: $($name:ident),*) => {$(
        impl Constant for $name {
            fn constant(&self) -> TokenStream {
                let inner = self.0;
                quote!($name(#inner))
            }
        }
    )*};
    (plain enums: $($name:ident),*) => {$(
        impl Constant for $name {
            fn constant(&self) -> TokenStream {
                let variant = format_ident!("{}", format!("{self:?}"));
                quote!($name::#variant)
            }
        }
    )*};
    (structs: $($name:ident $(<$lists:ty>)? { $($field:ident),* })*) => {$(
        impl Constant for $name $(<$lists>)? {
            fn constant(&self) -> TokenStream {
                let Self { $($field),* } = self;
                $(let $field = $field.constant();)*
                quote!($name { $($field: #$field),* })
            }
        }
    )*};
    (enums: $($name:ident { $($variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* })*) => {$(
        impl Constant for $name {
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

constants!(literals: bool, u8, u32, u64, Box<str>);
constants!(newtypes: StateId, RegionId, FadeId, InputId, EventId, GuardId, ActionId, PropertyId, TextId, TimelineId, Features, EventSet);
constants!(plain enums: History, Reenter, Arithmetic, Interpolation, Easing, Pointer);

constants! {
    structs:
    Counts { regions, slots, numbers, flags, buffers, properties }
    Region { owner, depth, initial, last_inside, wildcards, slots }
    State { region, last_inside, regions, lineage, rows, hears, on_enter, on_exit }
    Rows { interrupts, plain }
    Row { event, tests, triggers, actions, target, fade }
    Route { top, target, history, push }
    Step { operator, operand }
    Input { kind, cell }
    Buffer { time, cell }
    Listener { pointer, input, write }
    Animation<Owned> {
        properties, writers, text_properties, poses, entries, settings, fades, timelines, channels, keys,
        switches, cues, texts
    }
    Property { root, writers, activation }
    Pose { blend, entries }
    Entry { settings, clip, amount, mix_input }
    Clip { timeline, looping }
    Setting { property, value }
    Fade { duration, easing }
    Timeline { duration, channels, cues }
    Channel { property, curve }
    Key { time, value, in_tangent, out_tangent, interpolation }
    Switch { time, value }
    Cue { time, name, child_path, kind }
}

constants! {
    enums:
    Target { None, State(route, reenter), Exit, Pop }
    Test { After(time), Reaches(time), Before(time), ExitTime(fraction), Holds(steps) }
    Operator { Load, And, Or, Same, Differs, Number(arithmetic) }
    Operand { Constant(bits), Flag(input), Number(input), In(state), Guard(guard), Group(steps) }
    Command { SetFlag(input, steps), SetNumber(input, steps), Send(event), Request(state), Do(action) }
    InputKind { Bool(default), Number(default), Trigger(buffer) }
    Write { Flag(value), Number(value), Toggle }
    Value { Number(number), Bool(flag), Text(text) }
    Blend { Standard, Axis(input), Direct }
    Curve { Keys(keys), Switches(switches) }
    CueKind {
        Marker, Event { payload }, Audio { volume }, SpriteAnimation, Spine { duration, looping, speed, blend_in }
    }
}

/// By its bits, so that nothing is lost in printing it.
impl Constant for f32 {
    fn constant(&self) -> TokenStream {
        let bits = self.to_bits();
        quote!(f32::from_bits(#bits))
    }
}

impl<I> Constant for Span<I> {
    fn constant(&self) -> TokenStream {
        let (start, end) = (self.start, self.end);
        quote!(Span::new(#start, #end))
    }
}

impl<T: Constant> Constant for Option<T> {
    fn constant(&self) -> TokenStream {
        self.as_ref().map(T::constant).map_or(quote!(None), |value| quote!(Some(#value)))
    }
}

impl<T: Constant> Constant for Vec<T> {
    fn constant(&self) -> TokenStream {
        let entries = self.iter().map(T::constant);
        quote!(&[#(#entries),*])
    }
}

impl Constant for Tables<Owned> {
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
            rows,
            tests,
            steps,
            commands,
            inputs,
            trigger_lists,
            triggers,
            listeners,
            animation
        )
    }
}
