//! Passing an event's data to guards and actions: `on Hit { damage } do hurt(damage)`.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Ident, Member, Token, token};

use crate::declaration::{Declaration, Handler, Parameters, all_of, unknown};

/// The event that a transition is on, and the names that it gives to its fields.
#[derive(Clone)]
pub(super) struct Pattern {
    pub(super) event: Ident,
    bindings: Vec<(Ident, Member)>,
}

impl Pattern {
    /// Parses what follows the name of `event`: `(square, _)`, `{ damage, from: side }` or nothing.
    pub(super) fn parse(event: Ident, input: ParseStream<'_>) -> syn::Result<Self> {
        let content;
        let named = input.peek(token::Brace);
        if named {
            syn::braced!(content in input);
        } else if input.peek(token::Paren) {
            syn::parenthesized!(content in input);
        } else {
            return Ok(Self { event, bindings: Vec::new() });
        }
        let mut bindings = Vec::new();
        while !content.is_empty() && content.parse::<Option<Token![..]>>()?.is_none() {
            let mut name = content.call(Ident::parse_any)?;
            let place = syn::Index { index: bindings.len() as u32, span: name.span() };
            let member = if named { Member::Named(name.clone()) } else { Member::Unnamed(place) };
            if named && content.parse::<Option<Token![:]>>()?.is_some() {
                name = content.call(Ident::parse_any)?;
            }
            bindings.push((name, member));
            if !content.is_empty() {
                content.parse::<Token![,]>()?;
            }
        }
        Ok(Self { event, bindings })
    }
}

/// One mention of a guard or an action.
pub(super) struct HandlerUse {
    handler: Handler,
    name: Ident,
    arguments: Vec<Ident>,
    /// The event pattern of the transition that it is in.
    pub(super) pattern: Option<Pattern>,
}

impl HandlerUse {
    pub(super) fn new(
        handler: Handler,
        name: Ident,
        arguments: proc_macro2::TokenStream,
    ) -> syn::Result<Self> {
        let list = |input: ParseStream<'_>| {
            Punctuated::<_, Token![,]>::parse_terminated_with(input, Ident::parse)
        };
        let arguments = list.parse2(arguments).map_err(|error| {
            syn::Error::new(error.span(), "a guard or an action takes only names that its transition's `on` gives to the event's data")
        })?;
        Ok(Self { handler, name, arguments: arguments.into_iter().collect(), pattern: None })
    }

    fn parameters(&self, declaration: &Declaration) -> syn::Result<Option<Parameters>> {
        let Some(first) = self.arguments.first() else { return Ok(None) };
        let Some(pattern) = self.pattern.as_ref().filter(|pattern| !pattern.bindings.is_empty())
        else {
            let help = format!("name the event's data first, as in `on Event({first})`");
            return Err(syn::Error::new(
                first.span(),
                format!("`{first}` stands for nothing here; {help}"),
            ));
        };
        let event =
            declaration.events.iter().find(|event| event.name.unraw() == pattern.event.unraw());
        let field = |argument: &Ident| {
            let Some((_, member)) = pattern.bindings.iter().find(|(name, _)| name == argument)
            else {
                let names: Vec<_> =
                    pattern.bindings.iter().map(|(name, _)| name.to_string()).collect();
                let problem = format!("this transition's `on` names no `{argument}`");
                return Err(unknown(
                    argument.span(),
                    &problem,
                    &argument.to_string(),
                    names.iter().map(String::as_str),
                ));
            };
            let mut fields =
                event.into_iter().flat_map(|event| event.data.members().zip(&event.data));
            let (_, field) = fields.find(|(known, _)| known == member).ok_or_else(|| {
                syn::Error::new_spanned(
                    member,
                    format!("the event `{}` has no such field", pattern.event),
                )
            })?;
            Ok((argument.clone(), member.clone(), field.ty.clone()))
        };
        let fields = self.arguments.iter().map(field).collect::<syn::Result<_>>()?;
        Ok(Some(Parameters { event: pattern.event.unraw().to_string(), fields }))
    }
}

/// Gives each guard and action the parameters that all its mentions must agree on.
pub(super) fn declare(mentions: &[HandlerUse], declaration: &mut Declaration) -> syn::Result<()> {
    let mut declare_one = |mention: &HandlerUse| {
        let parameters = mention.parameters(declaration)?;
        let key = (mention.handler, mention.name.unraw().to_string());
        let first = declaration.parameters.entry(key).or_insert_with(|| parameters.clone());
        if *first == parameters {
            return Ok(());
        }
        let message = format!(
            "`{}` is one method, so every mention must pass it the same fields of the same event",
            mention.name
        );
        Err(syn::Error::new(mention.name.span(), message))
    };
    all_of(mentions.iter().filter_map(|mention| declare_one(mention).err()))
}
