//! The enums of states, regions, events and properties.

use crate::identifiers::camel_case;
use kinestate_compiler::NameTable;
use kinestate_compiler::text::quote as backticked;
use kinestate_core::tables::{RegionIndex, TableIndex};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Ident;
use syn::ext::IdentExt;

use super::{Generator, documented};

/// One variant of an enum that stands for ids.
struct Variant<'a> {
    identifier: Ident,
    attributes: TokenStream,
    /// The id in the chart.
    index: Literal,
    name: &'a str,
    data: Option<&'a syn::Fields>,
}

impl Generator<'_> {
    pub(super) fn enums(&self) -> TokenStream {
        let states = self.state_variants(&self.identifiers.states);
        let properties = self.variants(
            &self.identifiers.properties,
            &self.compiled.names.properties,
            "property",
            |_| None,
        );
        let mut enums = vec![
            self.listed(
                "State",
                "Every state of the machine, in entry order.",
                &states,
                quote!(StateIndex),
            ),
            self.listed(
                "Property",
                "The properties that the machine names.",
                &properties,
                quote!(PropertyIndex),
            ),
            self.events(),
        ];
        let mut regions: Vec<_> = self.identifiers.regions.iter().map(|_| Vec::new()).collect();
        let in_region = self.state_variants(&self.identifiers.states_in_region);
        for ((variant, among_all), state) in
            in_region.into_iter().zip(&states).zip(&self.compiled.tables.states)
        {
            regions[state.region.index()].push((variant, &among_all.identifier));
        }
        enums.extend(
            regions
                .into_iter()
                .enumerate()
                .map(|(index, states)| self.region(RegionIndex::new(index), states)),
        );
        enums.into_iter().collect()
    }

    fn state_variants(&self, identifiers: &[String]) -> Vec<Variant<'_>> {
        self.variants(identifiers, &self.compiled.names.states, "state", |path| {
            self.declaration.state_docs.get(path)
        })
    }

    fn variants<'a>(
        &self,
        identifiers: &[String],
        names: &'a NameTable,
        kind: &str,
        docs: impl Fn(&str) -> Option<&'a Vec<syn::Attribute>>,
    ) -> Vec<Variant<'a>> {
        let variant = |(index, (identifier, name)): (usize, (&String, &'a str))| Variant {
            identifier: self.identifier(identifier),
            attributes: documented(docs(name), &format!("The {kind} {}.", backticked(name))),
            index: Literal::usize_unsuffixed(index),
            name,
            data: None,
        };
        identifiers.iter().zip(names.iter()).enumerate().map(variant).collect()
    }

    /// Declares an enum with `name` and `Display`. Without data it is also `Copy` and has `ALL`.
    fn declare(
        &self,
        name: &Ident,
        attributes: TokenStream,
        variants: &[Variant<'_>],
    ) -> TokenStream {
        let visibility = &self.declaration.visibility;
        let identifiers: Vec<_> = variants.iter().map(|variant| &variant.identifier).collect();
        let declared = variants.iter().map(
            |Variant { identifier, attributes, data, .. }| quote!(#attributes #identifier #data),
        );
        let (names, count) = (variants.iter().map(|variant| variant.name), variants.len());
        let is_plain = variants.iter().all(|variant| variant.data.is_none());
        let derive = is_plain
            .then(|| quote!(#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]));
        let all = is_plain.then(|| {
            quote! {
                /// All of them, in order.
                pub const ALL: [Self; #count] = [#(Self::#identifiers),*];
            }
        });
        quote! {
            #attributes
            #derive
            #[allow(dead_code, non_camel_case_types, clippy::enum_variant_names)]
            #visibility enum #name { #(#declared),* }

            #[allow(dead_code)]
            impl #name {
                #all

                /// What machine files and scenarios call it.
                pub const fn name(&self) -> &'static str {
                    match *self { #(Self::#identifiers { .. } => #names),* }
                }
            }

            impl ::core::fmt::Display for #name {
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    f.pad(self.name())
                }
            }
        }
    }

    /// An enum with a variant for every id of the type `id`.
    fn listed(
        &self,
        suffix: &str,
        doc: &str,
        variants: &[Variant<'_>],
        id: TokenStream,
    ) -> TokenStream {
        let name = self.type_name(suffix);
        let declared = self.declare(&name, quote!(#[doc = #doc]), variants);
        let id = quote!(::kinestate::__private::tables::#id);
        let (identifiers, indices): (Vec<_>, Vec<_>) =
            variants.iter().map(|variant| (&variant.identifier, &variant.index)).unzip();
        // The engine only gives valid ids, so the catch-all arm can return a variant instead of panicking.
        let otherwise =
            identifiers.last().map_or(quote!(::core::unreachable!()), |last| quote!(Self::#last));
        quote! {
            #declared

            #[allow(dead_code, unreachable_code, clippy::match_single_binding)]
            impl #name {
                #[inline(always)]
                const fn id(self) -> #id {
                    #id(match self { #(Self::#identifiers => #indices),* })
                }

                #[inline(always)]
                const fn of(id: #id) -> Self {
                    match id.0 { #(#indices => Self::#identifiers,)* _ => #otherwise }
                }
            }
        }
    }

    /// The enum of one region. Each of `states` is paired with its variant in the enum of all states.
    fn region(&self, region: RegionIndex, states: Vec<(Variant<'_>, &Ident)>) -> TokenStream {
        let (variants, among_all): (Vec<_>, Vec<_>) = states.into_iter().unzip();
        let (machine, all) = (&self.declaration.name, self.type_name("State"));
        let name = self.type_name(&self.identifiers.regions[region.index()]);
        let (identifiers, indices): (Vec<_>, Vec<_>) =
            variants.iter().map(|variant| (&variant.identifier, &variant.index)).unzip();
        let own = (name != all).then(|| {
            let doc = match self.compiled.names.regions.name(region.index()) {
                "" => "The outermost states.".to_owned(),
                path => format!("The states of {}.", backticked(path)),
            };
            let declared = self.declare(&name, quote!(#[doc = #doc]), &variants);
            quote! {
                #declared

                impl ::core::convert::From<#name> for #all {
                    #[inline]
                    fn from(state: #name) -> Self {
                        match state { #(#name::#identifiers => Self::#among_all),* }
                    }
                }
            }
        });
        let region = region.0;
        quote! {
            #own

            impl ::kinestate::RegionState for #name {
                type Machine = #machine;
                const REGION: ::kinestate::__private::tables::RegionIndex = ::kinestate::__private::tables::RegionIndex(#region);

                #[inline(always)]
                fn from_id(state: ::kinestate::__private::tables::StateIndex) -> ::core::option::Option<Self> {
                    match state.0 { #(#indices => Some(Self::#identifiers),)* _ => None }
                }
            }
        }
    }

    fn events(&self) -> TokenStream {
        let declared = |name: &str| {
            let (events, spelled) =
                (&self.declaration.events, |event: &crate::declaration::EventDecl| {
                    event.name.unraw().to_string()
                });
            events.iter().find(|event| spelled(event) == name).or_else(|| {
                events.iter().find(|event| camel_case(&spelled(event)) == camel_case(name))
            })
        };
        let mut variants =
            self.variants(&self.identifiers.events, &self.compiled.names.events, "event", |name| {
                Some(&declared(name)?.attributes)
            });
        for variant in &mut variants {
            variant.data =
                declared(variant.name).filter(|event| event.has_data()).map(|event| &event.data);
        }
        let name = self.type_name("Event");
        let declared = self.declare(
            &name,
            documented(Some(&self.declaration.event_attributes), "The events of the machine."),
            &variants,
        );
        let ids = variants
            .iter()
            .map(|Variant { identifier, index, .. }| quote!(Self::#identifier { .. } => #index));
        let plain = variants.iter().filter(|variant| variant.data.is_none());
        let plain = plain
            .map(|Variant { identifier, index, .. }| quote!(#index => Some(Self::#identifier)));
        quote! {
            #declared

            #[allow(dead_code, unreachable_code, clippy::match_single_binding)]
            impl #name {
                #[inline(always)]
                const fn id(&self) -> ::kinestate::__private::tables::EventIndex {
                    ::kinestate::__private::tables::EventIndex(match *self { #(#ids),* })
                }

                #[inline(always)]
                const fn without_data(id: ::kinestate::__private::tables::EventIndex) -> ::core::option::Option<Self> {
                    match id.0 { #(#plain,)* _ => None }
                }
            }
        }
    }
}
