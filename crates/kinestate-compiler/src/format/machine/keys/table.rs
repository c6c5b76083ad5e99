//! The table of keys.

use super::Placement::{Early, Heading, Late};
use super::ValueType::*;
use super::{Absent, KeySpec, ObjectKind, ObjectShape, ObjectSpec, Placement, ValueType};
use crate::mention::Mentioned;
use crate::words::{
    BLEND_MODES, COMPARATORS, EASINGS, HISTORIES, INPUT_TYPES, LISTENER_ACTIONS, POINTER_EVENTS,
    STATE_TYPES, SYNC, WRAP_MODES,
};

/// Gives each kind of object its entry.
macro_rules! entries {
    ($($kind:ident => $spec:ident,)*) => {
        impl ObjectKind {
            /// Its entry in the table.
            pub fn spec(self) -> &'static ObjectSpec {
                match self {
                    $(Self::$kind => &$spec,)*
                }
            }

            /// What the reader needs of that entry.
            pub(crate) fn shape(self) -> ObjectShape {
                match self {
                    $(Self::$kind => const {
                        let ObjectSpec { noun, takes_allow, .. } = $spec;
                        ObjectShape { noun, keys: &const { names::<{ $spec.keys.len() }>($spec.keys) }, takes_allow }
                    },)*
                }
            }
        }
    };
}

entries! {
    Machine => MACHINE,
    Input => INPUT,
    Event => EVENT,
    DataTime => DATA_TIME,
    Binding => BINDING,
    Listener => LISTENER,
    Layer => LAYER,
    State => STATE,
    BlendEntry => BLEND_ENTRY,
    Transition => TRANSITION,
    Condition => CONDITION,
}

const fn names<const N: usize>(keys: &[KeySpec]) -> [&'static str; N] {
    let (mut names, mut index) = ([""; N], 0);
    while index < N {
        names[index] = keys[index].name;
        index += 1;
    }
    names
}

static MACHINE: ObjectSpec = ObjectSpec {
    name: "machine",
    noun: "a machine",
    meaning: "A state machine for Kinestate.",
    takes_allow: true,
    keys: &[
        key("version", "Version", Version)
            .absent_means("the default")
            .placed(Heading)
            .doc("The version of the format."),
        key("name", "Name", Text).placed(Heading).doc("The machine's name."),
        key("params", "Params", Params)
            .placed(Early)
            .doc("Names with default values. `${name}` in any key or string of this file stands for the value."),
        key("frameRate", "Frame rate", Number)
            .defaults_to("60")
            .placed(Early)
            .doc("The frames in a second, for times such as `12f`."),
        key("inputs", "Inputs", List(&Object(ObjectKind::Input)))
            .doc("Values that the game sets and transitions test."),
        key("events", "Events", List(&OneOf(&[Declares(Mentioned::Event), Object(ObjectKind::Event)])))
            .doc("The events. Without it, they are those that transitions and actions name."),
        key("listeners", "Listeners", List(&Object(ObjectKind::Listener)))
            .doc("What pointer events do to inputs."),
        key("properties", "Properties", Properties).doc("Values that apply beneath every state's."),
        key("propertyKinds", "Property kinds", PropertyKinds)
            .doc("Numbers that do not mix as plain ones: a `step` never does, and `degrees` and `radians` take the short way."),
        CROSSFADE,
        WEIGHT,
        ADDITIVE,
        MASK,
        INITIAL_STATE,
        STATES,
        LAYERS,
        INCLUDE,
        WITH,
    ],
};

static INPUT: ObjectSpec = ObjectSpec {
    name: "input",
    noun: "an input",
    meaning: "A value that the game sets.",
    takes_allow: true,
    keys: &[
        key("name", "Name", Declares(Mentioned::Input)).required().placed(Heading).doc("Its name."),
        key("type", "Type", Word(|| INPUT_TYPES.all().collect()))
            .required()
            .doc("A trigger is true for one update after it is fired."),
        key("values", "Values", List(&Text)).doc("The names that an enum can have as its value."),
        key("defaultValue", "Default", SCALAR)
            .defaults_to("0")
            .doc("Its value at first. An enum starts at its first value, and a trigger has none."),
        key("buffer", "Buffer", Time)
            .absent_means("one update")
            .doc("How long a trigger stays true while no transition uses it."),
        key("smoothing", "Smoothing", Time)
            .absent_means("none")
            .doc("How long animation takes to follow a change of this number. Conditions read it at once."),
        key("period", "Period", Number)
            .absent_means("none")
            .doc("After how much its values repeat, such as 360. Smoothing then takes the short way."),
        key("formerly", "Formerly", List(&Text))
            .doc("Names that it once had, so that old saves still find it."),
    ],
};

static EVENT: ObjectSpec = ObjectSpec {
    name: "event",
    noun: "an event",
    meaning: "An event that carries numbers.",
    takes_allow: true,
    keys: &[
        key("name", "Name", Declares(Mentioned::Event)).required().placed(Heading).doc("Its name."),
        key("fields", "Fields", List(&Text))
            .doc("Up to four numbers, which the transitions on this event read by name."),
    ],
};

static LISTENER: ObjectSpec = ObjectSpec {
    name: "listener",
    noun: "a listener",
    meaning: "Writes an input when a pointer does something.",
    takes_allow: false,
    keys: &[
        key("event", "Event", Word(|| POINTER_EVENTS.all().collect())).required()
            .doc("What the pointer does."),
        key("inputName", "Input", RefersTo(Mentioned::Input)).required()
            .doc("The input that is written."),
        key("action", "Action", Word(|| LISTENER_ACTIONS.all().collect())).required()
            .doc("`set` writes `value` or true, `reset` writes `value` or false, and `toggle` flips a bool."),
        key("value", "Value", SCALAR).absent_means("true or false")
            .doc("What is written."),
    ],
};

static LAYER: ObjectSpec = ObjectSpec {
    name: "layer",
    noun: "a layer",
    meaning: "A region with a name.",
    takes_allow: true,
    keys: &[
        key("name", "Name", LayerName).required().placed(Heading).doc("Its name in paths."),
        CROSSFADE,
        WEIGHT,
        ADDITIVE,
        MASK,
        INITIAL_STATE,
        STATES,
    ],
};

static STATE: ObjectSpec = ObjectSpec {
    name: "state",
    noun: "a state",
    meaning: "A state. It may hold regions of its own.",
    takes_allow: true,
    keys: &[
        key("transitions", "Transitions", List(&Object(ObjectKind::Transition)))
            .placed(Late)
            .doc("The ways out, asked in order."),
        key("onEnter", "On enter", List(&Command)).doc("Commands run on entry."),
        key("onExit", "On exit", List(&Command)).doc("Commands run on exit."),
        key("cooldown", "Cooldown", Time)
            .defaults_to("0ms")
            .doc("How long after it is exited no transition may enter it."),
        key("formerly", "Formerly", List(&Text))
            .doc("Paths from the root that it once had, so that old saves still find it."),
        PROPERTIES,
        TIMELINE,
        WRAP_MODE,
        key("speed", "Speed", PLAIN_EXPRESSION)
            .defaults_to("1")
            .doc("An expression for how fast its timelines play. Below 0 they play backwards."),
        key("offset", "Offset", PLAIN_EXPRESSION)
            .absent_means("the start")
            .doc("An expression for the fraction of its timelines at which it starts."),
        TYPE,
        BLEND_INPUT,
        BLEND_INPUT_Y,
        BLEND_MODE,
        BLEND_STATES,
        INITIAL_STATE,
        STATES,
        LAYERS,
        INCLUDE,
        WITH,
    ],
};

static BLEND_ENTRY: ObjectSpec = ObjectSpec {
    name: "blendEntry",
    noun: "a blend entry",
    meaning: "One entry of a blend. In a 1D or 2D blend, it may be such a blend itself.",
    takes_allow: true,
    keys: &[
        PROPERTIES,
        TIMELINE,
        WRAP_MODE,
        key("threshold", "Threshold", Number)
            .defaults_to("0")
            .placed(Early)
            .doc("The input's value at which this entry of a `blend1d` state stands alone."),
        key("mixInput", "Weight from", NumberInput)
            .absent_means("a constant")
            .placed(Early)
            .doc("The number input that gives this entry of a `blendDirect` state its weight."),
        key("mixValue", "Weight", Number)
            .defaults_to("1")
            .placed(Early)
            .doc("Its weight if there is no `mixInput`. Without either, 1."),
        key("position", "Position", Point)
            .placed(Early)
            .doc("The two inputs' values at which this entry of a `blend2d` stands alone."),
        key("speed", "Speed", Number)
            .defaults_to("1")
            .doc("How fast this entry of a 1D or 2D blend plays when it stands alone: above 0."),
        TYPE,
        BLEND_INPUT,
        BLEND_INPUT_Y,
        BLEND_MODE,
        BLEND_STATES,
    ],
};

static TRANSITION: ObjectSpec = ObjectSpec {
    name: "transition",
    noun: "a transition",
    meaning: "A way from one state to another.",
    takes_allow: true,
    keys: &[
        key("target", "Target", RefersTo(Mentioned::State)).absent_means("no target").doc(
            "A state, `__exit__` or `__pop__`. Without it the transition only runs its actions.",
        ),
        key("event", "Event", RefersTo(Mentioned::Event))
            .absent_means("every update")
            .placed(Early)
            .condition()
            .doc("The event that it answers. Without it, it is asked on every update."),
        key("conditions", "Conditions", List(&Object(ObjectKind::Condition)))
            .condition()
            .doc("Comparisons that must all hold."),
        key("when", "Expression", Expression)
            .condition()
            .doc("An expression that must hold, such as `speed > 3 && !in(Hurt)`."),
        key("after", "After", TIME_LIMIT)
            .absent_means("0ms")
            .condition()
            .doc("The time in state from which it is enabled."),
        key("before", "Before", TIME_LIMIT)
            .absent_means("no limit")
            .condition()
            .doc("The time in state from which it is no longer enabled."),
        key("exitTime", "Exit time", Fraction)
            .condition()
            .doc("The fraction of the state's timeline from which it is enabled."),
        key("chance", "Chance", Number)
            .absent_means("always")
            .condition()
            .doc("Its weight in a draw among the enabled transitions that have one."),
        key("carry", "Carry", Flag)
            .defaults_to("false")
            .doc("Give the target the time that was left over past `after` or `exitTime`."),
        key("offset", "Offset", OneOf(&[Number, Word(|| vec![SYNC])]))
            .absent_means("the state's own")
            .doc("The fraction of their timelines at which the states that it enters start. `sync` keeps that of the state it leaves."),
        key("actions", "Actions", List(&Command))
            .doc("Commands run between the exit and the entry."),
        key("duration", "Duration", Time)
            .defaults_to("0ms")
            .doc("How long numbers take to fade to their new values, or clips to cross-fade."),
        key("easing", "Easing", Word(|| EASINGS.all().collect()))
            .defaults_to("linear")
            .doc("The curve of the fade."),
        key("interrupt", "Interrupt", Flag)
            .defaults_to("false")
            .doc("Ask it before the states inside the source."),
        key("reenter", "Re-enter", Flag)
            .absent_means("automatic")
            .doc("Whether it may enter a target that is active already."),
        key("history", "History", Word(|| HISTORIES.all().collect()))
            .absent_means("none")
            .doc("Enter the states that were last active inside the target: one level, or all."),
        key("push", "Push", Flag)
            .defaults_to("false")
            .doc("Suspend the active state in place of exiting it, until a `__pop__`."),
    ],
};

static CONDITION: ObjectSpec = ObjectSpec {
    name: "condition",
    noun: "a condition",
    meaning: "Compares an input with a value.",
    takes_allow: false,
    keys: &[
        key("inputName", "Input", RefersTo(Mentioned::Input)).required().doc("The input."),
        key("comparator", "Comparator", Word(|| COMPARATORS.all().collect()))
            .required()
            .doc("How they are compared."),
        key("value", "Value", SCALAR).required().doc("The value."),
    ],
};

static DATA_TIME: ObjectSpec = ObjectSpec {
    name: "dataTime",
    noun: "a time from data",
    meaning: "A time that is worked out whenever the transition is asked. It has one of the two keys.",
    takes_allow: false,
    keys: &[
        key("seconds", "Seconds", PLAIN_EXPRESSION).doc("An expression that gives seconds."),
        key("frames", "Frames", PLAIN_EXPRESSION).doc("An expression that gives frames."),
    ],
};

static BINDING: ObjectSpec = ObjectSpec {
    name: "binding",
    noun: "a binding",
    meaning: "A property's value that follows inputs.",
    takes_allow: false,
    keys: &[key("bind", "Bind", PLAIN_EXPRESSION)
        .doc("An expression of inputs, read whenever the value is.")],
};

// Keys that several kinds of object share.

const CROSSFADE: KeySpec = key("crossfade", "Cross-fade", Flag)
    .defaults_to("false")
    .doc("Let both sides of a fade go on playing, as skeletal animation needs.");
const WEIGHT: KeySpec = key("weight", "Weight", PLAIN_EXPRESSION)
    .absent_means("1")
    .doc("An expression for how much a cross-fading layer counts, from 0 to 1.");
const ADDITIVE: KeySpec = key("additive", "Additive", Flag)
    .defaults_to("false")
    .doc("Add the numbers of a cross-fading layer to those beneath.");
const MASK: KeySpec = key("mask", "Mask", List(&Text))
    .doc("The bones that a cross-fading layer moves. The game's engine applies them.");
const TYPE: KeySpec = key("type", "Type", Word(|| STATE_TYPES.all().collect()))
    .defaults_to("standard")
    .placed(Early)
    .doc("How it gives properties their values.");
const BLEND_INPUT: KeySpec = key("blendInput", "Blend on", NumberInput)
    .doc("The number input along which a `blend1d` blends, or the first of a `blend2d`.");
const BLEND_INPUT_Y: KeySpec =
    key("blendInputY", "And on", NumberInput).doc("The second number input of a `blend2d`.");
const BLEND_MODE: KeySpec = key("blendMode", "Mode", Word(|| BLEND_MODES.all().collect()))
    .defaults_to("smooth")
    .doc("`directional` is for a `blend2d` of velocities. With `nearest` one entry stands alone, as sprites need.");
const BLEND_STATES: KeySpec = key("blendStates", "Entries", List(&Object(ObjectKind::BlendEntry)))
    .doc("The entries of a blend.");

const INITIAL_STATE: KeySpec = key("initialState", "Starts in", ChildState)
    .placed(Late)
    .doc("The state that the region enters by default. Without it, the first.");
const STATES: KeySpec = key("states", "States", States)
    .placed(Late)
    .doc("States by name, in order. `__any__` holds the region's wildcard transitions.");
const LAYERS: KeySpec = key("layers", "Parallel layers", List(&Object(ObjectKind::Layer)))
    .placed(Late)
    .doc("Regions that run side by side. If there are any, `states` is ignored.");
const INCLUDE: KeySpec = key("include", "Include", MachineFile)
    .absent_means("none")
    .doc("Another machine file, whose regions it takes. It is found as a timeline is.");
const WITH: KeySpec =
    key("with", "With", Params).doc("Values for the `params` of the included file.");
const PROPERTIES: KeySpec = key("properties", "Properties", Properties)
    .doc("The values of properties: fixed, or `{\"bind\": EXPRESSION}`.");
const TIMELINE: KeySpec = key("timeline", "Timeline", Timeline).absent_means("none").doc(
    "A timeline file, `SHEET.json#TAG` or `MODEL.glb#ANIMATION`, relative to this file or to a folder above it. Or else the timeline itself.",
);
const WRAP_MODE: KeySpec = key("timelineWrapMode", "Wrap", Word(|| WRAP_MODES.all().collect()))
    .defaults_to("once")
    .doc("Whether the timeline holds its end, wraps, or plays there and back.");
pub(super) static ALLOW: KeySpec = key("$allow", "Silence", WarningCodes)
    .placed(Late)
    .doc("The warnings of `kinestate check` to silence within this object.");
pub(super) static DESCRIPTION: KeySpec =
    key("description", "Note", Note).placed(Heading).doc("A note for people.");

const SCALAR: ValueType = OneOf(&[Flag, Number, EnumValue]);
const TIME_LIMIT: ValueType = OneOf(&[Time, Object(ObjectKind::DataTime)]);
const PLAIN_EXPRESSION: ValueType = OneOf(&[Expression, Number]);

const fn key(name: &'static str, label: &'static str, value: ValueType) -> KeySpec {
    let (absent, placement) = (Absent::Nothing, Placement::Middle);
    KeySpec { name, label, value, meaning: "", absent, placement, is_condition: false }
}

impl KeySpec {
    const fn doc(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    const fn required(self) -> Self {
        Self { absent: Absent::Required, ..self }
    }

    const fn defaults_to(self, value: &'static str) -> Self {
        Self { absent: Absent::Default(value), ..self }
    }

    const fn absent_means(self, words: &'static str) -> Self {
        Self { absent: Absent::Means(words), ..self }
    }

    const fn placed(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    const fn condition(self) -> Self {
        Self { is_condition: true, ..self }
    }
}
