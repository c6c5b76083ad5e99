//! The enums of states, regions, properties and enum inputs.

use kinestate_compiler::NameTable;
use kinestate_compiler::text::quote as backticked;
use kinestate_core::tables::{RegionIndex, TableIndex};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Ident;

use super::{Generator, documented};

/// One variant of an enum that stands for ids.
pub(super) struct Variant<'a> {
    pub(super) identifier: Ident,
    attributes: TokenStream,
    /// The id in the chart.
    pub(super) index: Literal,
    pub(super) name: &'a str,
    pub(super) data: Option<TokenStream>,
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
        enums.extend((0..self.identifiers.enums.len()).filter_map(|index| self.input_enum(index)));
        enums.into_iter().collect()
    }

    fn state_variants(&self, identifiers: &[String]) -> Vec<Variant<'_>> {
        self.variants(identifiers, &self.compiled.names.states, "state", |path| {
            self.declaration.state_docs.get(path)
        })
    }

    pub(super) fn variants<'a>(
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
    pub(super) fn declare(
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

    /// The Rust enum of the input at `index`, unless it has none or shares an earlier input's.
    fn input_enum(&self, index: usize) -> Option<TokenStream> {
        let own = self.identifiers.enums[index].as_ref().filter(|it| it.first == index)?;
        let names = &self.compiled.names;
        let variants = self.variants(&own.variants, &names.values[index], "value", |_| None);
        let doc = format!("The values of the input {}.", backticked(names.inputs.name(index)));
        Some(self.declare(&self.type_name(&own.suffix), quote!(#[doc = #doc]), &variants))
    }
}
