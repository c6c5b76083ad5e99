//! Writing a compiled machine out as Rust. What is the same for every machine is in `kinestate`.

mod enums;
mod events;
mod tables;

use std::path::Path;

use crate::identifiers::Identifiers;
use kinestate_compiler::text::quote as backticked;
use kinestate_compiler::{Compiled, NameTable, NameTables};
use kinestate_core::RawMachine;
use kinestate_core::tables::{Features, InputIndex, InputKind, TableIndex};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use syn::{Attribute, Ident};
use tables::ToConstant;

use crate::declaration::{Declaration, Handler};

struct Generator<'a> {
    declaration: &'a Declaration,
    compiled: &'a Compiled,
    identifiers: Identifiers,
}

pub(crate) fn machine(declaration: &Declaration, compiled: &Compiled) -> syn::Result<TokenStream> {
    let generator = Generator { declaration, compiled, identifiers: Identifiers::of(compiled) };
    generator.check_event_data()?;
    let parts = [
        Generator::dependencies,
        Generator::instance,
        Generator::host,
        Generator::inputs,
        Generator::enums,
    ];
    Ok(parts.into_iter().map(|part| part(&generator)).collect())
}

/// Makes Cargo rebuild the crate when `file` changes. The bytes are not linked.
pub(crate) fn depend_on(file: &Path) -> Option<TokenStream> {
    let file = std::path::absolute(file).ok()?.to_string_lossy().into_owned();
    Some(quote!(
        const _: &[u8] = ::core::include_bytes!(#file);
    ))
}

/// The names of `table` as a slice.
fn slice(table: &NameTable) -> TokenStream {
    let names = table.iter();
    quote!(&[#(#names),*])
}

/// The user's own docs, or else `otherwise`.
fn documented(attributes: Option<&Vec<Attribute>>, otherwise: &str) -> TokenStream {
    let attributes = attributes.map_or(&[][..], Vec::as_slice);
    let otherwise = (!attributes.iter().any(|attribute| attribute.path().is_ident("doc")))
        .then(|| quote!(#[doc = #otherwise]));
    quote!(#otherwise #(#attributes)*)
}

impl Generator<'_> {
    /// One of the machine's types: its name, and then `suffix`.
    fn type_name(&self, suffix: &str) -> Ident {
        format_ident!("{}{suffix}", self.declaration.name)
    }

    /// A variant or method, raw if it is a keyword.
    fn identifier(&self, name: &str) -> Ident {
        let span = self.declaration.name.span();
        if name != "gen" && syn::parse_str::<Ident>(name).is_ok() {
            Ident::new(name, span)
        } else {
            Ident::new_raw(name, span)
        }
    }

    fn dependencies(&self) -> TokenStream {
        self.compiled.named_files().into_iter().filter_map(depend_on).collect()
    }

    /// A `StaticNames`.
    fn names(&self) -> TokenStream {
        let Compiled { names, origins, named_sources, .. } = self.compiled;
        let NameTables {
            machine,
            states,
            regions,
            inputs,
            events,
            values,
            fields,
            former_states,
            former_inputs,
            guards,
            actions,
            properties,
            texts: _,
            masks,
            sheets,
        } = names;
        let tables = [states, regions, inputs, events, guards, actions, properties].map(slice);
        let [values, fields, masks] = [values, fields, masks].map(|lists| {
            let used =
                lists.iter().rposition(|list| list.iter().len() > 0).map_or(0, |last| last + 1);
            lists[..used].iter().map(slice)
        });
        let former = |name: &String, index: usize| quote!((#name, #index));
        let former_states = former_states.iter().map(|(path, state)| former(path, state.index()));
        let former_inputs = former_inputs.iter().map(|(name, input)| former(name, input.index()));
        // A recording needs the machine's path only to find the files that it names.
        let path = self.compiled.own_file().filter(|_| !named_sources.is_empty());
        let path = path.and_then(|path| Some(std::path::absolute(path).ok()?.to_str()?.to_owned()));
        let [machine, path] = [machine, &path].map(|text| {
            text.as_ref().map_or(
                quote!(::core::option::Option::None),
                |text| quote!(::core::option::Option::Some(#text)),
            )
        });
        let files = named_sources.iter().map(|(route, source)| {
            let text = source.text();
            quote!((#route, #text))
        });
        let tests = origins.tests.iter().map(|test| &test.value);
        let sources =
            Vec::from_iter(origins.transitions.iter().map(|origin| origin.source)).constant();
        let timeline_paths = origins.entries.iter().map(|entry| entry.timeline_path());
        let clips = origins.entries.iter().map(|entry| &entry.clip);
        let sheets = sheets.iter().map(|(texture, sheet)| {
            let canvases = sheet.canvases.iter().map(|[width, height]| quote!([#width, #height]));
            quote!((#texture, &[#(#canvases),*]))
        });
        let name = &self.declaration.name;
        quote! {
            ::kinestate::__private::StaticNames {
                tables: [#(#tables),*],
                values: &[#(#values),*],
                fields: &[#(#fields),*],
                masks: &[#(#masks),*],
                former_states: &[#(#former_states),*],
                former_inputs: &[#(#former_inputs),*],
                tests: &[#(#tests),*],
                sources: { #[allow(unused_imports)] use ::kinestate::__private::tables::*; #sources },
                timeline_paths: &[#(#timeline_paths),*],
                clips: &[#(#clips),*],
                sheets: &[#(#sheets),*],
                machine: #machine,
                path: #path,
                json: #name::JSON,
                named_files: ::kinestate::__private::StaticFiles::new(&[#(#files),*]),
            }
        }
    }

    fn instance(&self) -> TokenStream {
        let Declaration { attributes, visibility, name, .. } = self.declaration;
        let [state, event, property, host] =
            ["State", "Event", "Property", "Host"].map(|suffix| self.type_name(suffix));
        let attributes = documented(Some(attributes), "One running copy of the machine.");
        let tables = &self.compiled.tables;
        let mut blank = vec![0; tables.layout.size];
        RawMachine::new(tables, &mut blank[..]).reset();
        let (size, texts) = (blank.len(), tables.animation.text_properties.len());
        let (blank, constant) = (Literal::byte_string(&blank), tables.constant());
        let (transitions, file) =
            (self.compiled.most_transitions_per_round(), self.compiled.machine_file());
        let names = self.names();
        quote! {
            ::kinestate::__typed_instance! {
                #attributes
                #visibility struct #name {
                    state: #state, event: #event, property: #property, host: #host,
                    size: #size, texts: #texts, blank: *#blank, transitions: #transitions, file: #file,
                    names: #names,
                }
            }

            impl ::kinestate::__private::Definition for #name {
                const TABLES: &'static ::kinestate::__private::tables::Tables<::kinestate::__private::tables::Static> = {
                    use ::kinestate::__private::tables::*;
                    use ::kinestate::__private::{Counts, Layout};
                    &#constant
                };
                const OWN_ENGINE: bool = !::core::cfg!(debug_assertions);
            }
        }
    }

    fn host(&self) -> TokenStream {
        let Declaration { visibility, name, .. } = self.declaration;
        let [state, event, host, context] =
            ["State", "Event", "Host", "Context"].map(|suffix| self.type_name(suffix));
        let methods = |identifiers: &[String], names: &NameTable, handler, what: &str| -> Vec<_> {
            let method = |(index, (identifier, name)): (usize, (&String, &str))| {
                let (index, identifier, doc) = (
                    index as u32,
                    self.identifier(identifier),
                    format!("{what} {}.", backticked(name)),
                );
                let parameters = self.parameters(handler, name);
                quote!(#index #identifier #doc #parameters)
            };
            identifiers.iter().zip(names.iter()).enumerate().map(method).collect()
        };
        let names = &self.compiled.names;
        let guards =
            methods(&self.identifiers.guards, &names.guards, Handler::Guard, "Answers the guard");
        let actions = methods(
            &self.identifiers.actions,
            &names.actions,
            Handler::Action,
            "Performs the action",
        );
        let all_are_rebuilt =
            (0..self.identifiers.events.len()).all(|index| self.is_rebuilt(index));
        let waiting = if all_are_rebuilt { 0 } else { kinestate_core::MAX_ROUNDS };
        let no_host =
            (guards.is_empty() && actions.is_empty()).then(|| quote!(impl #host for () {}));
        quote! {
            ::kinestate::__typed_host! {
                #visibility trait #host for #name {
                    state: #state, event: #event, context: #context, waiting: #waiting,
                    guards: [#(#guards)*], actions: [#(#actions)*],
                }
            }

            #no_host
        }
    }

    /// The event fields that a guard or an action takes, and the pattern that binds them.
    fn parameters(&self, handler: Handler, name: &str) -> TokenStream {
        let Some(Some(parameters)) = self.declaration.parameters.get(&(handler, name.to_owned()))
        else {
            return quote!(()[_]);
        };
        let index = self.compiled.names.events.find(&parameters.event).unwrap_or_default();
        let (event, variant) =
            (self.type_name("Event"), self.identifier(&self.identifiers.events[index]));
        let typed = parameters.fields.iter().map(|(name, _, kind)| quote!(#name: #kind));
        let bound = parameters.fields.iter().map(|(name, member, _)| quote!(#member: #name));
        quote!((#(#typed),*) [Some(#event::#variant { #(#bound,)* .. })])
    }

    fn inputs(&self) -> TokenStream {
        let methods: TokenStream =
            (0..self.compiled.tables.inputs.len()).map(|index| self.input(index)).collect();
        let (name, context) = (&self.declaration.name, self.type_name("Context"));
        let seed = self.compiled.tables.features.has(Features::RANDOM).then(|| {
            quote! {
                /// Seeds the generator behind `chance` and `random`. A new instance has the seed 0.
                #[inline]
                pub fn seed(&mut self, seed: u64) { self.__writer().seed(seed) }
            }
        });
        quote! {
            #[allow(dead_code, non_snake_case, clippy::should_implement_trait, clippy::wrong_self_convention)]
            impl #name { #seed #methods }

            #[allow(dead_code, non_snake_case, clippy::should_implement_trait, clippy::wrong_self_convention)]
            impl #context<'_> { #methods }
        }
    }

    fn input(&self, index: usize) -> TokenStream {
        let Identifiers { getters, setters, firers, .. } = &self.identifiers;
        let [getter, setter, firer] =
            [getters, setters, firers].map(|names| self.identifier(&names[index]));
        let name = self.compiled.names.inputs.name(index);
        let (docs, name) = (self.declaration.input_docs.get(name), backticked(name));
        let docs = documented(docs, &format!("The input {name}."));
        let id = InputIndex::new(index).constant();
        let id = quote!(::kinestate::__private::tables::#id);
        let kind = self.compiled.tables.inputs[index].kind;
        let sets = format!("Sets {name}.");
        if let Some(values) = &self.identifiers.enums[index] {
            let values = self.type_name(&values.suffix);
            return quote! {
                #docs
                #[inline]
                pub fn #getter(&self) -> #values {
                    let position = usize::from(self.__machine().enum_value(#id));
                    #values::ALL[if position < #values::ALL.len() { position } else { 0 }]
                }

                #[doc = #sets]
                #[inline]
                pub fn #setter(&mut self, value: #values) { self.__writer().set_enum(#id, value as u16) }
            };
        }
        if let InputKind::Number(_) = kind {
            return quote! {
                #docs
                #[inline]
                pub fn #getter(&self) -> f32 { self.__machine().number(#id) }

                #[doc = #sets]
                /// NaN and the infinities are refused.
                #[inline]
                pub fn #setter(&mut self, value: f32) -> ::core::result::Result<(), ::kinestate::NotFinite> {
                    self.__writer().set_number(#id, value)
                }
            };
        }
        let fires = format!(
            "Fires {name}. It is true up to and including the next update's pass, or until it is used."
        );
        let firer = matches!(kind, InputKind::Trigger(_)).then(|| {
            quote! {
                #[doc = #fires]
                #[inline]
                pub fn #firer(&mut self) { self.#setter(true) }
            }
        });
        quote! {
            #docs
            #[inline]
            pub fn #getter(&self) -> bool { self.__machine().flag(#id) }

            #[doc = #sets]
            #[inline]
            pub fn #setter(&mut self, value: bool) { self.__writer().set_flag(#id, value) }

            #firer
        }
    }
}
