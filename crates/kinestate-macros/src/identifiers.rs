//! The Rust identifiers for a machine's states, events, inputs and other names.

use std::collections::{HashMap, HashSet};

use kinestate_compiler::{Compiled, NameTable};
use kinestate_core::tables::Features;

/// The methods of every generated instance and context, which an input's methods must not clash with.
///
/// These lists cannot grow, since that would rename users' methods. New methods go in a separate trait.
const METHODS: &[&str] = &[
    "new",
    "default",
    "clone",
    "start",
    "update",
    "send",
    "request",
    "restart",
    "stop",
    "reset",
    "restore",
    "checksum",
    "pointer",
    "is_running",
    "is_finished",
    "is_active",
    "time_in",
    "active",
    "previous",
    "active_states",
    "suspended_states",
    "overflows",
    "value",
    "changed",
    "hold",
    "event",
    "source",
    "target",
    // A method of the Bevy component, which derefs to the instance.
    "cause",
];
/// The methods of every generated host trait.
const HOOKS: &[&str] = &["enter", "exit", "suspend", "resume", "update", "cue"];
/// The suffixes of the types that every machine has.
const TYPES: &[&str] = &["State", "Event", "Property", "Host", "Context"];
/// The keywords that cannot be raw identifiers either.
const UNUSABLE: &[&str] = &["self", "Self", "super", "crate"];

/// An identifier for everything in a machine, by id. Keywords must be written as raw identifiers.
#[derive(Debug)]
pub(crate) struct Identifiers {
    /// Variants of the enum of all states: a state's own name, or its path if that is not unique.
    pub(crate) states: Vec<String>,
    /// Variants of the regions' enums, by state.
    pub(crate) states_in_region: Vec<String>,
    /// The suffix of each region's enum. It is `State` if there is only one region.
    pub(crate) regions: Vec<String>,
    /// Variants of the event enum.
    pub(crate) events: Vec<String>,
    /// By event, the fields of its variant.
    pub(crate) fields: Vec<Vec<String>>,
    /// By input, the enum of each that is one.
    pub(crate) enums: Vec<Option<EnumIdentifiers>>,
    /// Variants of the property enum.
    pub(crate) properties: Vec<String>,
    /// Methods that read inputs.
    pub(crate) getters: Vec<String>,
    /// Methods that set inputs.
    pub(crate) setters: Vec<String>,
    /// Methods that fire inputs, for those that are triggers.
    pub(crate) firers: Vec<String>,
    /// Methods of the host that answer guards.
    pub(crate) guards: Vec<String>,
    /// Methods of the host that perform actions.
    pub(crate) actions: Vec<String>,
}

/// The Rust enum of an enum input. Inputs with the same values share one.
#[derive(Clone, Debug)]
pub(crate) struct EnumIdentifiers {
    /// The first input that has it, after which it is named.
    pub(crate) first: usize,
    pub(crate) suffix: String,
    pub(crate) variants: Vec<String>,
}

impl Identifiers {
    /// Names everything in `compiled`.
    pub(crate) fn of<'c>(compiled: &'c Compiled) -> Self {
        let Compiled { names, tables, .. } = compiled;
        let mut regions: HashMap<_, Namespace> = HashMap::new();
        let own_names =
            names.states.iter().map(|path| camel_case(last_name(path))).zip(&tables.states);
        let (mut methods, mut hooks) = (Namespace::with(METHODS), Namespace::with(HOOKS));
        let inputs = || names.inputs.iter().map(snake_case);
        // Only a machine that draws has this method, so no other loses the name.
        if tables.features.has(Features::RANDOM) {
            methods.claim("seed".into());
        }
        let mut types = Namespace::with(TYPES);
        let region_types = if tables.regions.len() == 1 {
            vec!["State".into()]
        } else {
            types.claim_all(shortest(&names.regions))
        };
        let mut by_values = HashMap::new();
        let enum_of = |(first, (name, values)): (usize, (&str, &'c NameTable))| {
            let key: Vec<_> = values.iter().collect();
            (!key.is_empty()).then(|| {
                let new = || EnumIdentifiers {
                    first,
                    suffix: types.claim(camel_case(name)),
                    variants: Namespace::default().claim_all(values.iter().map(camel_case)),
                };
                by_values.entry(key).or_insert_with(new).clone()
            })
        };

        Self {
            states: Namespace::default().claim_all(shortest(&names.states)),
            states_in_region: own_names
                .map(|(name, state)| regions.entry(state.region).or_default().claim(name))
                .collect(),
            regions: region_types,
            enums: names.inputs.iter().zip(&names.values).enumerate().map(enum_of).collect(),
            fields: (names.fields.iter())
                .map(|fields| Namespace::default().claim_all(fields.iter().map(snake_case)))
                .collect(),
            events: Namespace::default().claim_all(names.events.iter().map(camel_case)),
            properties: Namespace::default().claim_all(names.properties.iter().map(camel_case)),
            getters: methods.claim_all(inputs()),
            setters: methods.claim_all(inputs().map(|name| format!("set_{name}"))),
            firers: methods.claim_all(inputs().map(|name| format!("fire_{name}"))),
            guards: hooks.claim_all(names.guards.iter().map(snake_case)),
            actions: hooks.claim_all(names.actions.iter().map(snake_case)),
        }
    }
}

/// The identifiers that are taken in one namespace, each with its number of clashes so far.
#[derive(Default)]
struct Namespace(HashMap<String, usize>);

impl Namespace {
    fn with(taken: &[&str]) -> Self {
        Self(taken.iter().map(|&name| (name.to_owned(), 0)).collect())
    }

    /// `name` if it is free, and otherwise `name_`, `name_2` and so on.
    fn claim(&mut self, name: String) -> String {
        let mut candidate = name.clone();
        while self.0.contains_key(&candidate) || UNUSABLE.contains(&candidate.as_str()) {
            let clashes = self.0.entry(name.clone()).or_default();
            *clashes += 1;
            candidate =
                if *clashes == 1 { format!("{name}_") } else { format!("{name}_{clashes}") };
        }
        self.0.insert(candidate.clone(), 0);
        candidate
    }

    fn claim_all(&mut self, names: impl Iterator<Item = String>) -> Vec<String> {
        names.map(|name| self.claim(name)).collect()
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("Root")
}

/// For each path its last name, or the whole path if another has the same last name.
fn shortest(paths: &NameTable) -> impl Iterator<Item = String> {
    let mut seen = HashSet::new();
    let shared: HashSet<_> = paths
        .iter()
        .map(|path| camel_case(last_name(path)))
        .filter(|name| !seen.insert(name.clone()))
        .collect();
    paths.iter().map(move |path| {
        let name = camel_case(last_name(path));
        if shared.contains(&name) && !path.is_empty() { camel_case(path) } else { name }
    })
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| c == '_' || !unicode_ident::is_xid_continue(c))
        .filter(|word| !word.is_empty())
}

fn startable(name: String, prefix: &str) -> String {
    if name.starts_with(unicode_ident::is_xid_start) { name } else { format!("{prefix}{name}") }
}

/// `LOAD_ERROR`, `load error` and `loadError` are all `LoadError`.
pub(crate) fn camel_case(name: &str) -> String {
    let word = |word: &str| {
        let word =
            if word.contains(char::is_lowercase) { word.to_owned() } else { word.to_lowercase() };
        let mut characters = word.chars();
        characters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(characters)
            .collect::<String>()
    };
    startable(words(name).map(word).collect(), "N")
}

pub(crate) fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for word in words(name) {
        let mut breaks = !snake.is_empty();
        for (at, character) in word.char_indices() {
            if breaks && (at == 0 || character.is_uppercase()) {
                snake.push('_');
            }
            snake.extend(character.to_lowercase());
            breaks = !character.is_uppercase();
        }
    }
    startable(snake, "n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier() {
        let names =
            ["LOAD_ERROR", "Base Layer", "damageFlash", "Sprite.color.a", "2nd", "待機", "🎉"];
        assert_eq!(
            names.map(camel_case),
            ["LoadError", "BaseLayer", "DamageFlash", "SpriteColorA", "N2nd", "待機", "N"]
        );
        assert_eq!(
            names.map(snake_case),
            ["load_error", "base_layer", "damage_flash", "sprite_color_a", "n2nd", "待機", "n"]
        );
    }

    #[test]
    fn a_name_that_is_taken_gets_a_suffix() {
        let wanted = ["update", "self", "a", "a", "a", "a_"].map(String::from);
        assert_eq!(
            Namespace::with(HOOKS).claim_all(wanted.into_iter()),
            ["update_", "self_", "a", "a_", "a_2", "a__"]
        );
    }
}
