//! `machine!`: turning its tokens into a machine file, and the compiler's errors back into spans.

mod body;
mod data;
mod header;
mod text;
mod tokens;
mod transition;

use std::io::ErrorKind;
use std::path::Path;

use kinestate_compiler::{Diagnostic, Source};
use proc_macro2::TokenStream;
use syn::Ident;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use text::Fragment;

use crate::declaration::{Declaration, all_of};
use crate::generate;

struct MachineTable {
    declaration: Declaration,
    /// The events that commands send.
    sent: Vec<Ident>,
    mentions: Vec<data::HandlerUse>,
}

struct ParsedTable {
    table: MachineTable,
    file: Fragment,
}

impl Parse for ParsedTable {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut table =
            MachineTable { declaration: input.parse()?, sent: Vec::new(), mentions: Vec::new() };
        let file = table.root(input)?;
        Ok(Self { table, file })
    }
}

pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let ParsedTable { table: MachineTable { mut declaration, sent, mentions }, file } =
        syn::parse2(input)?;
    let at_its_token = |diagnostic: &Diagnostic| {
        let advice = diagnostic.advice().map(|advice| format!("; {}", advice)).unwrap_or_default();
        syn::Error::new(
            file.span_at(diagnostic.place().start).unwrap_or(declaration.name.span()),
            with_rust_paths(&format!("{}{advice}", diagnostic.message())),
        )
    };
    let no_files = &mut |_: &Path| Err(ErrorKind::NotFound.into());
    let source = Source::new("machine!", file.text()).map_err(|error| at_its_token(&error))?;
    let compiled = kinestate_compiler::compile(source, None, no_files);
    let with_data = |name: &Ident| {
        declaration
            .events
            .iter()
            .find(|event| event.has_data() && event.name.unraw() == name.unraw())
    };
    let unsendable =
        sent.iter().filter_map(|name| Some(with_data(name)?.cannot_be_sent(name.span())));
    all_of(compiled.as_ref().err().into_iter().flatten().map(at_its_token).chain(unsendable))?;
    data::declare(&mentions, &mut declaration)?;
    Ok(compiled.map(|compiled| generate::machine(&declaration, &compiled)).unwrap_or_default())
}

/// `message` with `::` in the paths of states. A `/` that divides has spaces around it.
fn with_rust_paths(message: &str) -> String {
    let mut parts = message.split('/');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        all + if part.starts_with(char::is_alphabetic) { "::" } else { "/" } + part
    })
}
