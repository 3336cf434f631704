//! The `#[circuit]` attribute, which `lehr-netlist` exports and describes.

use heck::ToSnakeCase;
use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Expr, ExprLit, Field, Lit, LitStr, Meta, Type};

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
    let parser = syn::meta::parser(|option| {
        match option.path.require_ident()?.to_string().as_str() {
            "name" => name = option.value()?.parse::<LitStr>()?.value(),
            "keep" => boundary = quote!(Kept),
            "inline" => boundary = quote!(Inline),
            "wired" => wired = true,
            _ => return Err(option.error("expected name, keep, inline or wired")),
        }
        Ok(())
    });
    syn::parse_macro_input!(options with parser);

    let fields: Vec<_> = data.fields.iter().collect();
    let summary = doc(&attrs).join("\n");
    let docs = fields.iter().filter_map(|Field { ident, attrs, .. }| {
        let text = doc(attrs).join(" ");
        (!text.is_empty()).then(|| quote!((stringify!(#ident), #text)))
    });
    let (defaulted, given): (Vec<&Field>, Vec<_>) = fields.iter().partition(|field| is_defaulted(field));
    let defaulted = defaulted.iter().map(|field| &field.ident);
    let (given, types): (Vec<_>, Vec<_>) = given.iter().map(|field| (&field.ident, &field.ty)).unzip();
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
        let mut block = Self {
            header: Header::documented(#name, #summary, &[#(#docs),*], Boundary::#boundary),
            #(#defaulted: Default::default(),)*
            #(#given: fields.#given,)*
            #(#wiring: Wiring::default(),)*
        };
        #(block.#wiring = block.record();)*
        block
    };
    let constructor = if given.is_empty() {
        quote!(impl #parameters Default for #ident #arguments #bounds { fn default() -> Self { #build } })
    } else {
        let given_fields = format_ident!("{ident}Fields");
        quote! {
            struct #given_fields #generics #bounds { #(#given: #types),* }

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
