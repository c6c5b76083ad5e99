//! The parts of a macro's input that a machine file cannot hold: Rust names, docs and event data.

use std::collections::HashMap;

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Fields, Ident, Member, Token, Type, Visibility, token};

use crate::identifiers::camel_case;

pub(crate) struct Declaration {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) visibility: Visibility,
    pub(crate) name: Ident,
    /// The attributes of the event enum.
    pub(crate) event_attributes: Vec<Attribute>,
    pub(crate) events: Vec<TypedEvent>,
    /// By path.
    pub(crate) state_docs: HashMap<String, Vec<Attribute>>,
    /// By name.
    pub(crate) input_docs: HashMap<String, Vec<Attribute>>,
    /// By the name of a guard or an action.
    pub(crate) parameters: HashMap<(Handler, String), Option<Parameters>>,
}

/// The two kinds of method that a host must have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Handler {
    Guard,
    Action,
}

/// The event fields that a guard or an action takes, each with its parameter name.
#[derive(Clone)]
pub(crate) struct Parameters {
    pub(crate) event: String,
    pub(crate) fields: Vec<(Ident, Member, Type)>,
}

/// Compares the fields, and ignores the parameter names.
impl PartialEq for Parameters {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|each| each.fields.iter().map(|(_, member, _)| member));
        self.event == other.event && ours.eq(theirs)
    }
}

/// Parses the attributes, the visibility and the machine's name.
impl Parse for Declaration {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Ok(Self {
            attributes: input.call(Attribute::parse_outer)?,
            visibility: input.parse()?,
            name: input.parse()?,
            event_attributes: Vec::new(),
            events: Vec::new(),
            state_docs: HashMap::new(),
            input_docs: HashMap::new(),
            parameters: HashMap::new(),
        })
    }
}

impl Declaration {
    /// The declaration of the event that the machine calls `name`.
    pub(crate) fn event(&self, name: &str) -> Option<&TypedEvent> {
        let spelled = |event: &TypedEvent| event.name.unraw().to_string();
        let exact = self.events.iter().find(|event| spelled(event) == name);
        exact.or_else(|| {
            self.events.iter().find(|event| camel_case(&spelled(event)) == camel_case(name))
        })
    }

    /// Parses the braces after `events`.
    pub(crate) fn parse_events(
        &mut self,
        attributes: Vec<Attribute>,
        input: ParseStream<'_>,
    ) -> syn::Result<()> {
        let content;
        syn::braced!(content in input);
        self.event_attributes = attributes;
        self.events.extend(content.parse_terminated(TypedEvent::parse, Token![,])?);
        Ok(())
    }
}

pub(crate) struct TypedEvent {
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) name: Ident,
    pub(crate) data: Fields,
}

impl TypedEvent {
    pub(crate) fn has_data(&self) -> bool {
        !matches!(self.data, Fields::Unit)
    }

    /// The names of its fields that have one of Rust's number types.
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &Ident> {
        const NUMBERS: &[&str] =
            &["f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize"];
        let is_number = |kind: &Type| matches!(kind, Type::Path(it) if NUMBERS.iter().any(|number| it.path.is_ident(number)));
        self.data
            .iter()
            .filter(move |field| is_number(&field.ty))
            .filter_map(|field| field.ident.as_ref())
    }

    /// Whether all its data can be the fields of a machine's event.
    pub(crate) fn is_all_numbers(&self) -> bool {
        self.numbers().count() == self.data.len() && self.data.len() <= kinestate_core::MAX_FIELDS
    }

    /// The error for a `send` of it in the table, at `span`.
    pub(crate) fn cannot_be_sent(&self, span: proc_macro2::Span) -> syn::Error {
        let help = "use `do` and an action that calls `context.send(…)`";
        syn::Error::new(
            span,
            format!(
                "the machine cannot `send {}` itself, because that event has data; {help}",
                self.name.unraw()
            ),
        )
    }
}

impl Parse for TypedEvent {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = input.parse()?;
        let data = if input.peek(token::Brace) {
            Fields::Named(input.parse()?)
        } else if input.peek(token::Paren) {
            Fields::Unnamed(input.parse()?)
        } else {
            Fields::Unit
        };
        Ok(Self { attributes, name, data })
    }
}

/// Fails with all of `errors`, if there are any.
pub(crate) fn all_of(errors: impl IntoIterator<Item = syn::Error>) -> syn::Result<()> {
    let combined = errors.into_iter().reduce(|mut all, error| {
        all.combine(error);
        all
    });
    combined.map_or(Ok(()), Err)
}

/// An error for the word at `span`, with the nearest of `known`, or all of them, as advice.
pub(crate) fn unknown<'a>(
    span: proc_macro2::Span,
    problem: &str,
    word: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> syn::Error {
    use kinestate_compiler::text::{closest, one_of};
    let advice = closest(word, known.clone()).map_or_else(
        || format!("expected {}", one_of(known)),
        |near| format!("did you mean `{near}`?"),
    );
    syn::Error::new(span, format!("{problem}; {advice}"))
}
