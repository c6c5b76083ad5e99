//! The pages that have Rust examples, as doctests. It includes the copies that `build.rs` makes.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!(env!("OUT_DIR"), "/docs/tests/", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "../../README.md",
    attach: "../attach.md",
    bevy: "../bevy.md",
    crowds: "../crowds.md",
    inspect: "../inspect.md",
    library: "../library.md",
    macros: "../macros.md",
    saves: "../saves.md",
    skeletons: "../skeletons.md",
    sprites: "../sprites.md",
    tutorial: "../tutorial.md",
}
