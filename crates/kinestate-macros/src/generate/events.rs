//! The enum of events, and converting its data to and from the fields that the engine reads.

use kinestate_compiler::text::quote as backticked;
use kinestate_core::tables::{Command, TableIndex};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Ident;
use syn::ext::IdentExt;

use super::enums::Variant;
use super::{Generator, documented};
use crate::declaration::{TypedEvent, all_of};
use crate::identifiers::snake_case;

impl Generator<'_> {
    /// The declaration of the event at `index`, if that gives it Rust data.
    fn with_data(&self, index: usize) -> Option<&TypedEvent> {
        self.declaration
            .event(self.compiled.names.events.name(index))
            .filter(|event| event.has_data())
    }

    /// The Rust field for each field of the event at `index`. `None` where its declaration lacks one.
    fn field_identifiers(&self, index: usize) -> Vec<Option<Ident>> {
        let identifier = |(name, snake): (&str, &String)| match self.with_data(index) {
            Some(event) => {
                let exact = event.numbers().find(|it| it.unraw() == name);
                exact.or_else(|| event.numbers().find(|it| it.unraw() == snake_case(name))).cloned()
            }
            None => Some(self.identifier(snake)),
        };
        self.compiled.names.fields[index]
            .iter()
            .zip(&self.identifiers.fields[index])
            .map(identifier)
            .collect()
    }

    fn is_sent(&self, index: usize) -> bool {
        let mut commands = self.compiled.tables.commands.iter();
        commands.any(|command| matches!(command, Command::Send(event, _) if event.index() == index))
    }

    /// Whether the event waits in the chain as its fields alone, and is rebuilt from them. Converting to
    /// `f32` can lose digits, so declared data goes that way only if the machine sends the event itself.
    pub(super) fn is_rebuilt(&self, index: usize) -> bool {
        self.with_data(index).is_none_or(|event| {
            event.data.len() == self.compiled.names.fields[index].iter().len()
                && self.is_sent(index)
        })
    }

    /// Checks that declared data has each field of its event, and nothing more if the machine sends it.
    pub(super) fn check_event_data(&self) -> syn::Result<()> {
        all_of((0..self.identifiers.events.len()).filter_map(|index| {
            let event = self.with_data(index)?;
            let mut fields = self.compiled.names.fields[index].iter().zip(self.field_identifiers(index));
            if let Some((name, _)) = fields.find(|(_, identifier)| identifier.is_none()) {
                let message = format!("the machine reads the field {}, so `{}` needs `{}: f32`, or another number type", backticked(name), event.name.unraw(), snake_case(name));
                return Some(syn::Error::new(event.name.span(), message));
            }
            (self.is_sent(index) && !self.is_rebuilt(index)).then(|| event.cannot_be_sent(event.name.span()))
        }))
    }

    pub(super) fn events(&self) -> TokenStream {
        let (declaration, names) = (self.declaration, &self.compiled.names);
        let mut variants =
            self.variants(&self.identifiers.events, &names.events, "event", |name| {
                Some(&declaration.event(name)?.attributes)
            });
        let (mut ids, mut to_fields, mut from_fields) = (Vec::new(), Vec::new(), Vec::new());
        for (event, Variant { identifier, index, data, .. }) in variants.iter_mut().enumerate() {
            let fields: Vec<_> = self.field_identifiers(event).into_iter().flatten().collect();
            let positions = 0..fields.len();
            let docs =
                names.fields[event].iter().map(|name| format!("The field {}.", backticked(name)));
            *data = match self.with_data(event) {
                Some(declared) => Some(declared.data.to_token_stream()),
                None => (!fields.is_empty()).then(|| quote!({ #(#[doc = #docs] #fields: f32),* })),
            };
            ids.push(quote!(Self::#identifier { .. } => #index));
            if self.is_rebuilt(event) {
                let positions = positions.clone();
                from_fields.push(quote!(#index => Some(Self::#identifier { #(#fields: fields.get(#positions) as _),* })));
            }
            to_fields.push(quote! {
                Self::#identifier { #(#fields,)* .. } => ::kinestate::__private::EventFields::NONE #(.with(#positions, #fields as f32))*
            });
        }
        let name = self.type_name("Event");
        let has_only_fields = variants.iter().any(|variant| variant.data.is_some())
            && !declaration.events.iter().any(TypedEvent::has_data);
        let derive = has_only_fields.then(|| quote!(#[derive(Clone, Copy, Debug, PartialEq)]));
        let attributes =
            documented(Some(&declaration.event_attributes), "The events of the machine.");
        let declared = self.declare(&name, quote!(#attributes #derive), &variants);
        quote! {
            #declared

            #[allow(dead_code, unreachable_code, unused_variables, clippy::match_single_binding, clippy::unnecessary_cast)]
            impl #name {
                #[inline(always)]
                const fn id(&self) -> ::kinestate::__private::tables::EventIndex {
                    ::kinestate::__private::tables::EventIndex(match *self { #(#ids),* })
                }

                #[inline(always)]
                fn __fields(&self) -> ::kinestate::__private::EventFields {
                    match *self { #(#to_fields),* }
                }

                #[inline(always)]
                fn __of(id: ::kinestate::__private::tables::EventIndex, fields: ::kinestate::__private::EventFields) -> ::core::option::Option<Self> {
                    match id.0 { #(#from_fields,)* _ => None }
                }
            }
        }
    }
}
