//! Parsing the `inputs`, `listeners` and `properties` blocks, and writing `events`.

use kinestate_compiler::words::{LISTENER_ACTIONS, POINTER_EVENTS};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, Ident, LitStr, Token, token};

use super::MachineTable;
use super::text::Fragment;
use super::tokens::{self, bare_name, fixed_word, keyword, literal};

/// The items between the next braces, each ended by `Separator` or by the closing brace.
pub(super) fn items<T, Separator: syn::parse::Parse>(
    input: ParseStream<'_>,
    mut item: impl FnMut(ParseStream<'_>) -> syn::Result<T>,
) -> syn::Result<Vec<T>> {
    let content;
    syn::braced!(content in input);
    let mut items = Vec::new();
    while !content.is_empty() {
        items.push(item(&content)?);
        if !content.is_empty() {
            content.parse::<Separator>()?;
        }
    }
    Ok(items)
}

impl MachineTable {
    pub(super) fn inputs(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        items::<_, Token![,]>(input, |input| self.input(input)).map(Fragment::list)
    }

    fn input(&mut self, input: ParseStream<'_>) -> syn::Result<Fragment> {
        let docs = input.call(Attribute::parse_outer)?;
        let name = input.call(Ident::parse_any)?;
        self.declaration.input_docs.insert(name.unraw().to_string(), docs);
        input.parse::<Token![:]>()?;
        let (kind, token) = keyword(input, "input type", &["bool", "f32", "trigger", "enum"])?;
        let spelled = Fragment::string(if kind == "f32" { "number" } else { kind }, token.span());
        let mut members = vec![("name", bare_name(&name).quoted()), ("type", spelled)];
        if kind == "enum" {
            members.push(("values", Fragment::list(items::<_, Token![,]>(input, tokens::name)?)));
        }
        if input.peek(token::Paren) {
            let buffer;
            syn::parenthesized!(buffer in input);
            members.push(("buffer", tokens::time(&buffer)?));
        }
        if let Some(equals) = input.parse::<Option<Token![=]>>()? {
            if kind == "trigger" {
                return Err(syn::Error::new_spanned(equals, "a trigger has no default"));
            }
            members.push(("defaultValue", tokens::value(input)?));
        }
        let mut formerly = Vec::new();
        while tokens::eat(input, "formerly")?.is_some() {
            formerly.push(if input.peek(LitStr) { literal(input)? } else { tokens::name(input)? });
        }
        members.extend((!formerly.is_empty()).then(|| ("formerly", Fragment::list(formerly))));
        Ok(Fragment::object(members))
    }

    /// The `events` of the machine file. An event has as fields only those of its numbers that the table
    /// uses, so that other data costs the engine nothing.
    pub(super) fn event_list(&self) -> Fragment {
        let same = |a: &Ident, b: &Ident| a.unraw() == b.unraw();
        Fragment::list(self.declaration.events.iter().map(|event| {
            // An included file may read any of them.
            let is_sent = event.is_all_numbers()
                && (self.has_include
                    || self.sent_with_fields.iter().any(|it| same(it, &event.name)));
            let is_read = |field: &Ident| {
                !self.declaration.input_docs.contains_key(&field.unraw().to_string())
                    && self.read.iter().any(|(on, name)| same(on, &event.name) && same(name, field))
            };
            let fields = event.numbers().filter(|field| is_sent || is_read(field));
            let fields: Vec<_> = fields.map(|field| bare_name(field).quoted()).collect();
            let name = bare_name(&event.name).quoted();
            if fields.is_empty() {
                name
            } else {
                Fragment::object([("name", name), ("fields", Fragment::list(fields))])
            }
        }))
    }
}

pub(super) fn listeners(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let listeners = items::<_, Token![;]>(input, |input| {
        let event = fixed_word(input, POINTER_EVENTS.kind, POINTER_EVENTS.all())?;
        input.parse::<Token![=>]>()?;
        let action = fixed_word(input, LISTENER_ACTIONS.kind, LISTENER_ACTIONS.all())?;
        let mut members =
            vec![("event", event), ("inputName", tokens::name(input)?), ("action", action)];
        if !input.is_empty() && !input.peek(Token![;]) {
            members.push(("value", tokens::value(input)?));
        }
        Ok(Fragment::object(members))
    });
    listeners.map(Fragment::list)
}

pub(super) fn properties(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let properties = items::<_, Token![,]>(input, |input| {
        let path = if input.peek(LitStr) { literal(input)? } else { dotted(input)? };
        input.parse::<Token![:]>()?;
        Ok((path, literal(input)?))
    });
    properties.map(Fragment::map)
}

/// `Sprite.color.a`.
fn dotted(input: ParseStream<'_>) -> syn::Result<Fragment> {
    let mut path = bare_name(&input.call(Ident::parse_any)?);
    while input.parse::<Option<Token![.]>>()?.is_some() {
        path = path.then(".").and(bare_name(&input.call(Ident::parse_any)?));
    }
    Ok(path.quoted())
}
