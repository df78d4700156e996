//! One line for each thing that a crate promises, from its rustdoc JSON.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::error::Error;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

/// A line that declares a type or a trait. It captures the path.
pub static DECLARATION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bpub (?:unsafe )?(?:struct|enum|union|trait) ([\w:]+)").expect("it is valid"));

/// The defaults of each generic type's parameters, by the type's crate and name, as in `own::Name`.
pub type Defaults = BTreeMap<String, String>;

pub struct Listing {
    pub name: String,
    pub lines: BTreeSet<String>,
    /// For each public path of a type, the first of all its public paths.
    pub aliases: HashMap<String, String>,
    pub defaults: Defaults,
}

impl Listing {
    pub fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let json: Value = serde_json::from_str(&std::fs::read_to_string(path)?)?;
        let (index, name) = (&json["index"], name_of(&json["index"], &json["root"]));
        let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
        let (mut lines, mut paths) = (BTreeSet::new(), HashMap::<_, BTreeSet<_>>::new());
        for item in api.items() {
            let line = without_foreign_modules(&item.to_string(), name);
            if let Some(declared) = DECLARATION.captures(&line) {
                paths.entry(item.id()).or_default().insert(declared[1].to_owned());
            }
            lines.insert(line);
        }
        // Only the compiler can name these two traits.
        lines.retain(|line| !line.contains("Freeze for ") && !line.contains("UnsafeUnpin for "));
        let defaults = defaults(index, name);
        lines.extend(closed_sets(index).chain(defaults.iter().map(|(of, default)| format!("default {of}: {default}"))));
        let aliases = paths.values().flat_map(|all| all.iter().cloned().zip(all.first().into_iter().cycle().cloned()));
        Ok(Self { name: name.to_owned(), lines, aliases: aliases.collect(), defaults })
    }
}

/// The lines of types leave their parameters' defaults out.
fn defaults(index: &Value, own: &str) -> Defaults {
    let of_item = |item: &Value| {
        let generics =
            ["struct", "enum"].iter().find_map(|kind| item["inner"][kind]["generics"]["params"].as_array())?;
        let given = generics.iter().map(|generic| &generic["kind"]["type"]["default"]).filter(|given| !given.is_null());
        let names = given.map(|given| match given["resolved_path"]["path"].as_str() {
            Some(path) => path.rsplit("::").next().unwrap_or(path).to_owned(),
            None => given.to_string(),
        });
        Some((format!("{own}::{}", item["name"].as_str()?), names.reduce(|all, name| format!("{all}, {name}"))?))
    };
    index.as_object().into_iter().flat_map(|items| items.values()).filter_map(of_item).collect()
}

fn name_of<'a>(index: &'a Value, id: &Value) -> &'a str {
    index[id.to_string()]["name"].as_str().unwrap_or("_")
}

/// Rustdoc names another crate's types by the private modules that hold them, which are free to move.
fn without_foreign_modules(line: &str, own: &str) -> String {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b([a-z]\w*)::(?:[a-z_]\w*::)+([A-Z])").expect("it is valid"));
    let shorten =
        |path: &Captures<'_>| if &path[1] == own { path[0].into() } else { format!("{}::{}", &path[1], &path[2]) };
    PATH.replace_all(line, shorten).into_owned()
}

/// The lists that may not even grow: what users can match in full, build in full, or must implement.
fn closed_sets(index: &Value) -> impl Iterator<Item = String> {
    let items = index.as_object().into_iter().flat_map(|items| items.values());
    items.filter(|item| !item["attrs"].to_string().contains("non_exhaustive")).filter_map(move |item| {
        let inner = &item["inner"];
        let all_fields =
            |body: &Value| body["fields"].as_array().filter(|_| body["has_stripped_fields"] == false).cloned();
        let is_required = |id: &Value| {
            let member = &index[id.to_string()]["inner"];
            let lacks = |kind: &str, default: &str| member[kind].is_object() && member[kind][default].is_null();
            member["function"]["has_body"] == false || lacks("assoc_type", "type") || lacks("assoc_const", "value")
        };
        let (kind, members) = if let Some(variants) = inner["enum"]["variants"].as_array() {
            ("enum", variants.clone())
        } else if let Some(members) = inner["trait"]["items"].as_array() {
            ("trait", members.iter().filter(|id| is_required(id)).cloned().collect())
        } else if let Some(fields) = all_fields(&inner["struct"]["kind"]["plain"]) {
            ("struct", fields)
        } else {
            ("variant", all_fields(&inner["variant"]["kind"]["struct"])?)
        };
        let names: Vec<_> = members.iter().map(|id| name_of(index, id)).collect();
        Some(format!("closed {kind} {}: {}", item["name"].as_str()?, names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_other_crates_lose_their_modules() {
        let line = "pub fn own::modes::Or::get(surefoot::data::input::Input) -> core::option::Option<own::udp::Key>";
        let expected = "pub fn own::modes::Or::get(surefoot::Input) -> core::Option<own::udp::Key>";
        assert_eq!(without_foreign_modules(line, "own"), expected);
    }

    #[test]
    fn what_cannot_grow_is_listed_whole() {
        let index = json!({
            "1": { "name": "Side", "attrs": [], "inner": { "enum": { "variants": [5, 6] } } },
            "2": { "name": "Open", "attrs": ["non_exhaustive"], "inner": { "enum": { "variants": [5] } } },
            "3": { "name": "World", "attrs": [], "inner": { "trait": { "items": [5, 6] } } },
            "4": { "name": "Hidden", "attrs": [], "inner": { "struct": { "kind": { "plain": { "fields": [5], "has_stripped_fields": true } } } } },
            "5": { "name": "a", "attrs": [], "inner": { "function": { "has_body": false } } },
            "6": { "name": "b", "attrs": [], "inner": { "function": { "has_body": true } } },
        });
        assert_eq!(closed_sets(&index).collect::<Vec<_>>(), ["closed enum Side: a, b", "closed trait World: a"]);
    }
}
