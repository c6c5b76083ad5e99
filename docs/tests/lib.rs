//! The pages that have Rust examples, as doctests. `machines` is linked here so that their paths hold.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../../README.md",
    attach: "../attach.md",
    bevy: "../bevy.md",
    crowds: "../crowds.md",
    library: "../library.md",
    macros: "../macros.md",
    saves: "../saves.md",
    tutorial: "../tutorial.md",
}
