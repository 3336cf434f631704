//! The `#[circuit]` attribute, which `lehr-netlist` exports and describes.

use heck::ToSnakeCase;
use proc_macro::TokenStream;
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprLit, Field, Ident, Lit, LitStr, Meta, PathArguments,
    PathSegment, Type, TypeArray, parse_quote,
};

/// The types of field that have nothing to choose, so that a constructor can leave them out.
const DEFAULTED: [&str; 3] = ["Signal", "Flag", "State"];

#[proc_macro_attribute]
pub fn circuit(options: TokenStream, item: TokenStream) -> TokenStream {
    let DeriveInput { attrs, vis, ident, generics, data } = syn::parse_macro_input!(item);
    let Data::Struct(data) = data else {
        return Error::new(ident.span(), "a circuit is a struct").into_compile_error().into();
    };
    let mut name = ident.to_string().to_snake_case();
    let mut boundary = quote!(Plain);
    let mut wired = false;
    let mut arguments_of_new = Vec::new();
    let parser = syn::meta::parser(|option| {
        match option.path.require_ident()?.to_string().as_str() {
            "name" => name = option.value()?.parse::<LitStr>()?.value(),
            "keep" => boundary = quote!(Kept),
            "inline" => boundary = quote!(Inline),
            "wired" => wired = true,
            "new" => option.parse_nested_meta(|size| {
                size.path.require_ident().map(|size| arguments_of_new.push(size.clone()))
            })?,
            _ => return Err(option.error("expected name, keep, inline, wired or new")),
        }
        Ok(())
    });
    syn::parse_macro_input!(options with parser);

    let mut fields: Vec<_> = data.fields.into_iter().collect();
    let mut values = Vec::new();
    let mut sizes = BTreeSet::new();
    // The fields that a constructor gives whole.
    let mut given = Vec::new();
    for field in &mut fields {
        // rust-hdl takes a field whose name begins with an underscore for plain data.
        let is_data = field.ident.as_ref().is_some_and(|name| name.to_string().starts_with('_'));
        let value = if is_data { None } else { from_arguments(&mut field.ty, &mut sizes) };
        let Field { ident, ty, .. } = &*field;
        values.push(match value {
            Some(value) => quote!(#ident: #value),
            None if is_defaulted(field) => quote!(#ident: Default::default()),
            None => {
                given.push(quote!(#ident: #ty));
                quote!(#ident: fields.#ident)
            }
        });
    }
    given.extend(sizes.iter().map(|size| quote!(#size: usize)));
    let summary = doc(&attrs).join("\n");
    let docs = fields.iter().filter_map(|Field { ident, attrs, .. }| {
        let text = doc(attrs).join(" ");
        (!text.is_empty()).then(|| quote!((stringify!(#ident), #text)))
    });
    let (parameters, arguments, bounds) = generics.split_for_impl();

    let wiring = Vec::from_iter(wired.then(|| quote!(_wiring)));
    let logic = wired.then(|| {
        quote! {
            impl #parameters Logic for #ident #arguments #bounds {
                fn update(&mut self) {
                    self.wire(&mut Wiring::default());
                }

                fn hdl(&self) -> ast::Verilog {
                    self._wiring.hdl()
                }
            }
        }
    });
    let build = quote! {
        #(let #sizes = fields.#sizes;)*
        #[allow(unused_braces)]
        let mut block = Self {
            header: Header::documented(#name, #summary, &[#(#docs),*], Boundary::#boundary),
            #(#values,)*
            #(#wiring: Wiring::default(),)*
        };
        #(block.#wiring = block.record();)*
        block
    };
    let constructor = if given.is_empty() {
        quote!(impl #parameters Default for #ident #arguments #bounds { fn default() -> Self { #build } })
    } else {
        let given_fields = format_ident!("{ident}Fields");

        let new = (!arguments_of_new.is_empty()).then(|| {
            quote! {
                impl #parameters #ident #arguments #bounds {
                    #vis fn new(#(#arguments_of_new: usize),*) -> Self {
                        Self::from(#given_fields { #(#arguments_of_new),* })
                    }
                }
            }
        });
        quote! {
            struct #given_fields #generics #bounds { #(#given),* }
            #new

            impl #parameters From<#given_fields #arguments> for #ident #arguments #bounds {
                fn from(fields: #given_fields #arguments) -> Self { #build }
            }
        }
    };
    TokenStream::from(quote! {
        #(#attrs)*
        #[derive(LogicBlock)]
        #vis struct #ident #generics #bounds { header: Header, #(#fields,)* #(#wiring: Wiring,)* }

        impl #parameters Circuit for #ident #arguments #bounds {
            fn header(&mut self) -> &mut Header {
                &mut self.header
            }
        }

        #constructor
        #logic
    })
}

/// Turns a type with sizes, such as `Wire<In, 8>`, into the plain `Wire<In>`, and returns the call that makes one.
/// The parameters among the sizes are added to `sizes`.
fn from_arguments(ty: &mut Type, sizes: &mut BTreeSet<Ident>) -> Option<proc_macro2::TokenStream> {
    if let Type::Array(array) = ty {
        let one = from_arguments(&mut array.elem, sizes).unwrap_or(quote!(Default::default()));
        let TypeArray { elem: element, len: count, .. } = &*array;
        sizes.extend(parameters_in(count));
        let call = quote!(Vec::from_iter(std::iter::repeat_with(|| #one).take(#count)));
        *ty = parse_quote!(Vec<#element>);
        return Some(call);
    }
    let Type::Path(path) = &*ty else { return None };
    let PathSegment { ident, arguments: PathArguments::AngleBracketed(list), .. } =
        path.path.segments.last()?
    else {
        return None;
    };
    let (plain, call) = match (ident.to_string().as_str(), &Vec::from_iter(&list.args)[..]) {
        ("Wire", [direction, width]) => (parse_quote!(Wire<#direction>), quote!(new(#width))),
        ("Constant", [value]) => (parse_quote!(Constant), quote!(count(#value))),
        ("Constant", [value, width]) => (parse_quote!(Constant), quote!(new(u64::from(#value), #width))),
        (_, arguments) if arguments.iter().all(is_size) => {
            (parse_quote!(#ident), quote!(new(#(#arguments),*)))
        }
        _ => return None,
    };
    sizes.extend(parameters_in(list));
    *ty = plain;
    Some(quote!(<#ty>::#call))
}

/// Whether an argument is a number, a sum in braces, a constant or a parameter, and so no type.
fn is_size(argument: &impl ToTokens) -> bool {
    let text = argument.to_token_stream().to_string();
    let is_constant = text.len() > 1 && !text.contains(char::is_lowercase);
    is_constant || !text.starts_with(char::is_uppercase)
}

/// The names in lower case, which are neither constants nor types.
fn parameters_in(tokens: &impl ToTokens) -> Vec<Ident> {
    let text = tokens.to_token_stream().to_string().replace(char::is_whitespace, "");
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_:.".contains(c));
    let names = words.filter(|word| word.starts_with(char::is_lowercase) && !word.contains(':'));
    names.map(|name| format_ident!("{name}")).collect()
}

fn is_defaulted(field: &Field) -> bool {
    let Type::Path(path) = &field.ty else { return false };
    path.path.segments.last().is_some_and(|last| DEFAULTED.iter().any(|name| last.ident == name))
}

/// The lines of a doc comment, without the brackets of its links.
fn doc(attrs: &[Attribute]) -> Vec<String> {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    };
    attrs.iter().filter_map(line).map(|line| line.trim().replace("[`", "`").replace("`]", "`")).collect()
}
