//! `machine!` and `include_machine!`. `kinestate` re-exports and documents them.
//!
//! Neither has rules of its own. `table` turns tokens into the text of a machine file, `include` reads
//! one, `kinestate-compiler` compiles it, and `generate` writes its tables out as constants.

mod declaration;
mod generate;
mod identifiers;
mod include;
mod table;

use proc_macro::TokenStream;

#[expect(missing_docs, reason = "`kinestate` documents it, where its examples can run")]
#[proc_macro]
pub fn machine(input: TokenStream) -> TokenStream {
    table::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[expect(missing_docs, reason = "`kinestate` documents it, where its examples can run")]
#[proc_macro]
pub fn include_machine(input: TokenStream) -> TokenStream {
    include::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
