//! Reads the interface from the documented `pub` items of the crate's public modules.

use std::error::Error;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Expr, GenericArgument, Lit, PathArguments, ReturnType, Visibility};

use crate::model::{Choice, Field, Interface, Item, Kind, Section, Signature, Type};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub fn interface(source: &Path) -> Result<Interface> {
    let read = |name: &str| -> Result<_> {
        Ok(syn::parse_file(&std::fs::read_to_string(source.join(name).with_extension("rs"))?)?)
    };
    let mut sections = Vec::new();
    for item in read("lib")?.items {
        if let syn::Item::Mod(syn::ItemMod { vis: Visibility::Public(_), ident, .. }) = item {
            let file = read(&ident.to_string())?;
            let items: Result<_> = file.items.iter().filter_map(|item| exported(item, &file).transpose()).collect();
            sections
                .push(Section { doc: doc(&file.attrs), items: items.map_err(|cause| format!("{ident}.rs: {cause}"))? });
        }
    }
    Ok(Interface(sections))
}

fn exported(item: &syn::Item, file: &syn::File) -> Result<Option<Item>> {
    let (visibility, attributes, name) = match item {
        syn::Item::Const(item) => (&item.vis, &item.attrs, &item.ident),
        syn::Item::Type(item) => (&item.vis, &item.attrs, &item.ident),
        syn::Item::Struct(item) if item.attrs.iter().any(|it| it.path().is_ident("repr")) => {
            (&item.vis, &item.attrs, &item.ident)
        }
        syn::Item::Fn(item) => (&item.vis, &item.attrs, &item.sig.ident),
        _ => return Ok(None),
    };
    if !matches!(visibility, Visibility::Public(_)) {
        return Ok(None);
    }
    let kind = match item {
        syn::Item::Const(item) => Kind::Constant(kind(&item.ty)?, number(&item.expr)? as u64),
        syn::Item::Type(item) => alias(&item.ty)?,
        syn::Item::Struct(syn::ItemStruct { fields: syn::Fields::Named(fields), .. }) => {
            let fields = fields.named.iter().map(|it| field(&it.ident, &it.attrs, &it.ty));
            Kind::Record(fields.collect::<Result<_>>()?)
        }
        syn::Item::Fn(item) => {
            let parameters = item.sig.inputs.iter().map(|input| match input {
                syn::FnArg::Typed(input) => field(&input.pat, &[], &input.ty),
                syn::FnArg::Receiver(_) => Err(unsupported(input)),
            });
            Kind::Function(signature(parameters, &item.sig.output)?)
        }
        _ => Kind::Choice(choices(name, file)?),
    };
    Ok(Some(Item { name: name.to_string(), doc: doc(attributes), kind }))
}

/// `Handle<T>`, or an `Option` of a function.
fn alias(aliased: &syn::Type) -> Result<Kind> {
    match generic(aliased) {
        Some((name, _)) if name == "Handle" => Ok(Kind::Handle),
        Some((_, syn::Type::BareFn(function))) => {
            let inputs = function.inputs.iter().map(|it| field(&it.name.as_ref().map(|name| &name.0), &[], &it.ty));
            Ok(Kind::Callback(signature(inputs, &function.output)?))
        }
        _ => Err(unsupported(aliased)),
    }
}

/// The public constants of a number's newtype.
fn choices(name: &syn::Ident, file: &syn::File) -> Result<Vec<Choice>> {
    let members = file.items.iter().flat_map(|item| match item {
        syn::Item::Impl(block) if *name == block.self_ty.to_token_stream().to_string() => &block.items[..],
        _ => &[],
    });
    let mut choices = Vec::new();
    for member in members {
        if let syn::ImplItem::Const(constant @ syn::ImplItemConst { vis: Visibility::Public(_), .. }) = member {
            let Expr::Call(call) = &constant.expr else { return Err(unsupported(&constant.expr)) };
            let (value, is_bit) = (number(&call.args[0])?, matches!(call.args[0], Expr::Binary(_)));
            choices.push(Choice { name: constant.ident.to_string(), doc: doc(&constant.attrs), value, is_bit });
        }
    }
    Ok(choices)
}

fn signature(parameters: impl Iterator<Item = Result<Field>>, output: &ReturnType) -> Result<Signature> {
    let result = if let ReturnType::Type(_, result) = output { Some(kind(result)?) } else { None };
    Ok(Signature { parameters: parameters.collect::<Result<_>>()?, result })
}

fn field(name: &impl ToTokens, attributes: &[Attribute], of: &syn::Type) -> Result<Field> {
    Ok(Field { name: name.to_token_stream().to_string(), doc: doc(attributes), kind: kind(of)? })
}

fn kind(of: &syn::Type) -> Result<Type> {
    match (of, generic(of)) {
        (_, Some((name, inner))) if name == "In" || name == "SizedIn" => Ok(Type::In(kind(inner)?.into())),
        (_, Some((name, inner))) if name == "Out" || name == "SizedOut" => Ok(Type::Out(kind(inner)?.into())),
        (syn::Type::Array(array), _) => Ok(Type::Array(kind(&array.elem)?.into(), number(&array.len)? as u64)),
        (syn::Type::Path(path), None) => Ok(Type::Named(path.path.require_ident()?.to_string())),
        _ => Err(unsupported(of)),
    }
}

/// The parts of `Name<Argument>`.
fn generic(of: &syn::Type) -> Option<(&syn::Ident, &syn::Type)> {
    let syn::Type::Path(path) = of else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = arguments.args.first()? { Some((&last.ident, inner)) } else { None }
}

fn number(expression: &Expr) -> Result<i64> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Ok(number.base10_parse()?),
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => Ok(-number(expr)?),
        Expr::Binary(syn::ExprBinary { op: syn::BinOp::Shl(_), left, right, .. }) => {
            Ok(number(left)? << number(right)?)
        }
        _ => Err(unsupported(expression)),
    }
}

fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => {
            Some(text.value().trim().to_owned())
        }
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join("\n")
}

fn unsupported(code: &impl ToTokens) -> Box<dyn Error> {
    format!("`{}` has no form in C", code.to_token_stream()).into()
}
