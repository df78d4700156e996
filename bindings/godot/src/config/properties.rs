//! Makes a property of each row in Surefoot's table of settings, with its group, range and help.
//!
//! They are the class's own properties, since Godot gives no help, defaults or completion for an object's dynamic ones.
//! The `godot` crate registers only those that are fields, so this calls Godot's C interface.

use std::fmt::Write;

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use godot::sys;
use surefoot::Config;
use surefoot::config::{Kind, Setting};

use super::{SurefootConfig, to_variant};

/// The node's own `collision_layer` and `collision_mask` stand for these.
const ON_THE_NODE: [&str; 2] = ["collision.layers", "collision.mask"];

fn offered() -> impl Iterator<Item = (usize, &'static Setting)> {
    Config::settings().enumerate().filter(|(_, setting)| !ON_THE_NODE.contains(&setting.key()))
}

pub fn names() -> PackedStringArray {
    offered().map(|(_, setting)| GString::from(&property_of(setting).property_name)).collect()
}

fn property_of(setting: &Setting) -> PropertyInfo {
    let (variant_type, hint, hint_string) = match setting.kind() {
        Kind::Number { least, most, is_whole: true, .. } => {
            (VariantType::INT, PropertyHint::RANGE, format!("{least},{most}"))
        }
        Kind::Number { least, most, .. } => {
            // A slider is of no use over a huge range, and its steps lose their precision there.
            let top = if most > 1e6 { "1000000,0.001,or_greater".to_owned() } else { format!("{most},0.001") };
            let slider = if most > 360.0 { ",hide_slider" } else { "" };
            (VariantType::FLOAT, PropertyHint::RANGE, format!("{least},{top}{slider},suffix:{}", setting.unit()))
        }
        Kind::Flag => (VariantType::BOOL, PropertyHint::NONE, String::new()),
        Kind::Axes => (VariantType::INT, PropertyHint::FLAGS, "X,Y,Z".to_owned()),
        Kind::Vector => (VariantType::VECTOR3, PropertyHint::NONE, String::new()),
        Kind::Layers => (VariantType::INT, PropertyHint::LAYERS_3D_PHYSICS, String::new()),
        Kind::Choice(names) => (VariantType::STRING, PropertyHint::ENUM, names.join(",")),
        _ => (VariantType::NIL, PropertyHint::NONE, String::new()),
    };
    PropertyInfo {
        variant_type,
        class_name: StringName::default(),
        property_name: setting.key().replace('.', "_").as_str().into(),
        hint_info: PropertyHintInfo { hint, hint_string: hint_string.as_str().into() },
        usage: PropertyUsageFlags::DEFAULT,
    }
}

#[allow(unsafe_code)]
pub fn register_properties() {
    let [class, setter, getter] = ["SurefootConfig", "_set_setting", "_get_setting"].map(StringName::from);
    let mut group = "";
    for (index, setting) in offered() {
        if let Some((table, _)) = setting.key().split_once('.').filter(|(table, _)| *table != group) {
            group = table;
            let title = GString::from(table).capitalize().to_string();
            godot::register::private::register_group::<SurefootConfig>(&title, &format!("{table}_"));
        }
        let property = property_of(setting);
        // SAFETY: the class and both methods are registered, and Godot copies the strings, which outlive the call.
        unsafe {
            sys::interface_fn!(classdb_register_extension_class_property_indexed)(
                sys::get_library(),
                class.string_sys(),
                &property.property_sys(),
                setter.string_sys(),
                getter.string_sys(),
                index as i64,
            );
        }
    }
}

#[allow(unsafe_code)]
pub fn register_help() {
    let mut members = String::new();
    for (_, setting) in offered() {
        let property = property_of(setting);
        let (name, kind) = (property.property_name, godot::global::type_string(property.variant_type.ord().into()));
        let default = godot::global::var_to_str(&to_variant(setting, &Config::default()));
        let default = default.xml_escape_ex().escape_quotes(true).done();
        let text = marked_up(setting.text());
        let _ = write!(members, r#"<member name="{name}" type="{kind}" default="{default}">{text}</member>"#);
    }
    let page = include_str!("help.xml").replace("<!-- settings -->", &members);
    // SAFETY: Godot reads that many bytes of UTF-8 during the call.
    unsafe { sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(page.as_ptr().cast(), page.len() as i64) }
}

/// From the table's Markdown, in which only `code` is used, to Godot's markup in XML.
fn marked_up(text: &str) -> GString {
    let spans = text.split('`').enumerate();
    let marked = spans.map(|(place, span)| match place % 2 {
        0 => span.to_owned(),
        _ => format!("[code]{}[/code]", span.replace('.', "_")),
    });
    GString::from(&marked.collect::<String>()).xml_escape()
}
