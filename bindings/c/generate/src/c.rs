//! The C header.

use heck::{AsShoutySnakeCase, AsSnakeCase};

use crate::model::{Choice, Field, Interface, Item, Kind, Signature, Type, can_grow, filled};

/// `frame` is the header's handwritten part, with a mark for the rest.
pub fn header(interface: &Interface, frame: &str) -> String {
    let mut text = String::new();
    // These come first, since sections refer to each other's.
    text += &banner("Handles");
    for item in interface.items().filter(|item| matches!(item.kind, Kind::Handle)) {
        text += &declaration(item, interface);
    }
    for section in &interface.0 {
        text += &banner(&section.doc);
        for item in section.items.iter().filter(|item| !matches!(item.kind, Kind::Handle)) {
            text += &declaration(item, interface);
        }
    }
    text +=
        &banner("Defaults\n\nStart every struct that has a `size` from one of these, whether it goes in or comes out.");
    text.push('\n');
    for item in interface.items().filter(|item| matches!(&item.kind, Kind::Record(fields) if can_grow(fields))) {
        let (name, short) = (type_name(&item.name), AsSnakeCase(&item.name));
        text += &match interface.initialiser(&item.name) {
            Some(function) => format!("SF_DEFINE_DEFAULT({name}, sf_default_{short}, {function}(&value))\n"),
            None => format!("SF_DEFINE_DEFAULT({name}, sf_default_{short}, 0)\n"),
        };
    }
    frame.replace("// @DECLARATIONS@\n", text.trim_start())
}

/// One line for each thing that programs depend on, in their source or once they are built.
pub fn listing(interface: &Interface) -> String {
    let mut lines = Vec::new();
    for Item { name, kind, .. } in interface.items() {
        let c_name = type_name(name);
        let prototype = |name: &str, Signature { parameters, result }: &Signature| {
            let parameters: Vec<_> = parameters.iter().map(|parameter| typed(&parameter.kind, "")).collect();
            format!("{}({})", returning(result, name), parameters.join(", "))
        };
        match kind {
            // Versions and limits may rise.
            Kind::Constant(..) => lines.push(format!("SF_{name}")),
            Kind::Handle => lines.push(c_name),
            Kind::Choice(choices) => {
                lines.extend(choices.iter().map(|it| format!("{} = {}", constant(name, it), it.value)))
            }
            Kind::Record(fields) => {
                let line = |(place, it): (usize, &Field)| format!("{c_name} {place}: {}", typed(&it.kind, &it.name));
                lines.extend(fields.iter().enumerate().map(line));
                lines.extend((!can_grow(fields)).then(|| format!("{c_name} has {} fields", fields.len())));
            }
            Kind::Callback(signature) => lines.push(prototype(&c_name, signature)),
            Kind::Function(signature) => lines.push(prototype(name, signature)),
        }
    }
    lines.join("\n") + "\n"
}

fn banner(doc: &str) -> String {
    let (title, rest) = doc.split_once("\n\n").unwrap_or((doc, ""));
    let rest = if rest.is_empty() { String::new() } else { filled(rest, "// ") };
    format!("\n// {:-<117}\n{rest}", format!("---- {title} "))
}

fn declaration(item: &Item, interface: &Interface) -> String {
    let name = type_name(&item.name);
    let code = match &item.kind {
        Kind::Constant(_, 0xFFFF_FFFF) => format!("#define SF_{} 0xFFFFFFFFu\n", item.name),
        Kind::Constant(_, value) => format!("#define SF_{} {value}u\n", item.name),
        Kind::Handle => format!("typedef struct {name} {{\n    uint64_t id;\n}} {name};\n"),
        Kind::Choice(choices) => {
            let is_signed = choices.iter().any(|choice| choice.value < 0);
            let mut code = format!("typedef {} {name};\n", if is_signed { "int32_t" } else { "uint32_t" });
            for choice in choices {
                let value = match choice.value {
                    value if choice.is_bit => format!("(1u << {})", value.trailing_zeros()),
                    value if is_signed => format!("({value})"),
                    value => format!("{value}u"),
                };
                code += &format!("{}#define {} {value}\n", filled(&choice.doc, "/// "), constant(&item.name, choice));
            }
            code
        }
        Kind::Record(fields) => {
            let mut code = format!("typedef struct {name} {{\n");
            for field in fields {
                let size = || format!("Set by `sf_default_{}`.", AsSnakeCase(&item.name));
                code += &filled(&if field.name == "size" { size() } else { field.doc.clone() }, "    /// ");
                code += &format!("    {};\n", typed(&field.kind, &field.name));
            }
            code + &format!("}} {name};\n")
        }
        Kind::Callback(signature) => prototype("typedef ", &format!("(*{name})"), signature),
        Kind::Function(signature) => prototype("", &item.name, signature),
    };
    let is_zeroed = matches!(&item.kind, Kind::Record(fields) if can_grow(fields) && item.name.ends_with("Def"))
        && interface.initialiser(&item.name).is_none();
    let doc = if is_zeroed { format!("{} Every default is zero.", item.doc) } else { item.doc.clone() };
    format!("\n{}{code}", filled(&doc, "/// "))
}

fn prototype(keyword: &str, name: &str, signature: &Signature) -> String {
    let start = format!("{keyword}{}(", returning(&signature.result, name));
    let parameters: Vec<_> = signature.parameters.iter().map(|it| typed(&it.kind, &it.name)).collect();
    let one_line = format!("{start}{});\n", if parameters.is_empty() { "void".into() } else { parameters.join(", ") });
    if one_line.len() <= 121 { one_line } else { format!("{start}\n    {});\n", parameters.join(",\n    ")) }
}

fn returning(result: &Option<Type>, name: &str) -> String {
    result.as_ref().map_or(format!("void {name}"), |result| typed(result, name))
}

/// A declaration of `name`, which may be empty.
fn typed(kind: &Type, name: &str) -> String {
    match kind {
        Type::In(inner) => format!("const {}", typed(inner, &format!("*{name}"))),
        Type::Out(inner) => typed(inner, &format!("*{name}")),
        Type::Array(inner, length) => typed(inner, &format!("{name}[{length}]")),
        Type::Named(kind) => {
            let kind = type_name(kind);
            if kind.ends_with('*') || name.is_empty() { kind + name } else { format!("{kind} {name}") }
        }
    }
}

fn type_name(name: &str) -> String {
    match name {
        "f64" => "double".into(),
        "usize" => "size_t".into(),
        "i8" => "int8_t".into(),
        "u8" | "u32" | "u64" => format!("uint{}_t", &name[1..]),
        "Flag" => "bool".into(),
        "Text" => "const char *".into(),
        "User" | "BytesOut" => "void *".into(),
        "Bytes" => "const void *".into(),
        _ => format!("sf_{}", AsSnakeCase(name)),
    }
}

fn constant(of: &str, choice: &Choice) -> String {
    match of {
        "Status" => format!("SF_{}", choice.name),
        _ => format!("SF_{}_{}", AsShoutySnakeCase(of.trim_end_matches("Kind")), choice.name),
    }
}
