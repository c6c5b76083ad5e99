//! `machine!`: turning its tokens into a machine file, and the compiler's errors back into spans.

mod body;
mod data;
mod header;
mod text;
mod tokens;
mod transition;

use kinestate_compiler::{Diagnostic, Disk, Source};
use proc_macro2::TokenStream;
use syn::Ident;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};

use crate::declaration::{Declaration, all_of};
use crate::{generate, include};

struct MachineTable {
    declaration: Declaration,
    /// The events that commands send with no fields.
    sent: Vec<Ident>,
    /// The events that commands send with fields.
    sent_with_fields: Vec<Ident>,
    has_include: bool,
    /// Each event with a name that a transition on it reads.
    read: Vec<(Ident, Ident)>,
    /// Where `events` stands.
    events: Option<proc_macro2::Span>,
    uses: tokens::Uses,
}

pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    // A guard that takes an event's data may be named like a function, as in `if floor(square)`. It gives
    // a bool where the function gives a number, so the types tell which is meant.
    expand_with(input.clone(), false).or_else(|_| expand_with(input, true))
}

fn expand_with(input: TokenStream, has_functions: bool) -> syn::Result<TokenStream> {
    let parse = |input: ParseStream<'_>| {
        let mut table = MachineTable {
            declaration: input.parse()?,
            sent: Vec::new(),
            sent_with_fields: Vec::new(),
            has_include: false,
            read: Vec::new(),
            events: None,
            uses: tokens::Uses { has_functions, ..tokens::Uses::default() },
        };
        Ok((table.root(input)?, table))
    };
    let (file, MachineTable { mut declaration, sent, sent_with_fields, uses, .. }) =
        parse.parse2(input)?;
    // The file that a table stands for lies beside the source, which is where its includes are found.
    let path =
        include::folders(declaration.name.span()).next().unwrap_or_default().join("machine!");
    let at_its_token = |diagnostic: &Diagnostic| {
        let span = diagnostic.place_in(&path).and_then(|place| file.span_at(place.start));
        let advice = diagnostic.advice().map(|advice| format!("; {advice}")).unwrap_or_default();
        let message = if diagnostic.file() == path {
            with_rust_paths(&format!("{}{advice}", diagnostic.message()))
        } else {
            diagnostic.to_string()
        };
        syn::Error::new(span.unwrap_or(declaration.name.span()), message)
    };
    let source = Source::new(&path, file.text()).map_err(|error| at_its_token(&error))?;
    let compiled = kinestate_compiler::compile(source, None, &mut Disk);
    let declared =
        |name: &Ident| declaration.events.iter().find(|event| event.name.unraw() == name.unraw());
    let plain =
        sent.iter().filter_map(|name| Some((name, declared(name).filter(|it| it.has_data())?)));
    let other = sent_with_fields
        .iter()
        .filter_map(|name| Some((name, declared(name).filter(|it| !it.is_all_numbers())?)));
    let unsendable = plain.chain(other).map(|(name, event)| event.cannot_be_sent(name.span()));
    all_of(compiled.as_ref().err().into_iter().flatten().map(at_its_token).chain(unsendable))?;
    data::declare(&uses.handlers, &mut declaration)?;
    compiled.map_or(Ok(TokenStream::new()), |compiled| generate::machine(&declaration, &compiled))
}

/// `message` with `::` in the paths of states. A `/` that divides has spaces around it.
fn with_rust_paths(message: &str) -> String {
    let mut parts = message.split('/');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| {
        all + if part.starts_with(char::is_alphabetic) { "::" } else { "/" } + part
    })
}
