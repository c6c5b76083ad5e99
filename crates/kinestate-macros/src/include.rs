//! `include_machine!`: finding and compiling a machine file.

use std::path::PathBuf;

use crate::identifiers::{Identifiers, camel_case};
use kinestate_compiler::{Compiled, Diagnostic, Disk, Files};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, LitStr, Token};

use crate::declaration::{Declaration, all_of, unknown};
use crate::generate;

struct Include {
    declaration: Declaration,
    path: LitStr,
    entity: Option<String>,
}

impl Parse for Include {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut declaration: Declaration = input.parse()?;
        input.parse::<Token![=]>()?;
        let (path, mut entity) = (input.parse()?, None);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let attributes = input.call(Attribute::parse_outer)?;
            let option: Ident = input.parse()?;
            match option.to_string().as_str() {
                "events" => declaration.parse_events(attributes, input)?,
                "entity" => {
                    input.parse::<Token![=]>()?;
                    entity = Some(input.parse::<LitStr>()?.value());
                }
                other => {
                    return Err(unknown(
                        option.span(),
                        &format!("there is no option `{other}`"),
                        other,
                        ["entity", "events"].into_iter(),
                    ));
                }
            }
        }
        Ok(Self { declaration, path, entity })
    }
}

pub(crate) fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let Include { declaration, path, entity } = syn::parse2(input)?;
    let file = locate(&path)?;
    let at_the_path = |diagnostics: Vec<Diagnostic>| {
        let diagnostics: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
        syn::Error::new(
            path.span(),
            format!("the machine does not load\n\n{}", diagnostics.join("\n\n")),
        )
    };
    let source = Disk.source(&file).map_err(|error| at_the_path(vec![error]))?;
    let compiled =
        kinestate_compiler::compile(source, entity.as_deref(), &mut Disk).map_err(at_the_path)?;
    check_events(&declaration, &compiled)?;

    let (dependency, machine) =
        (generate::depend_on(&file), generate::machine(&declaration, &compiled)?);
    Ok(quote!(#dependency #machine))
}

/// The folders in which a path in a macro starts, nearest first.
pub(crate) fn folders(span: proc_macro2::Span) -> impl Iterator<Item = PathBuf> {
    let beside_the_source =
        span.unwrap().local_file().and_then(|file| Some(file.parent()?.to_owned()));
    beside_the_source.into_iter().chain(std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from))
}

fn locate(path: &LitStr) -> syn::Result<PathBuf> {
    folders(path.span())
        .map(|folder| folder.join(path.value()))
        .find(|file| file.is_file())
        .ok_or_else(|| {
            syn::Error::new(
                path.span(),
                "there is no such file, neither beside this source file nor beside `Cargo.toml`",
            )
        })
}

/// Checks that each declared event is in the file.
fn check_events(declaration: &Declaration, compiled: &Compiled) -> syn::Result<()> {
    let known = Identifiers::of(compiled).events;
    all_of(declaration.events.iter().filter_map(|event| {
        let (name, span) = (event.name.unraw().to_string(), event.name.span());
        (!known.contains(&camel_case(&name))).then(|| {
            unknown(
                span,
                &format!("the machine has no event `{name}`"),
                &name,
                known.iter().map(String::as_str),
            )
        })
    }))
}
