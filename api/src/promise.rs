//! Whether today's listing keeps a released line, however each of them is spelt.
//!
//! 1. A type is the same by any of its public paths. Only its declarations must keep each path.
//! 2. A function's type parameters have no names to a caller, and a bound is the same inline or in a `where` clause.
//! 3. A trait may come to be implemented under fewer bounds, or where it was not.
//! 4. A type that gains a parameter with a default still has, without the parameter, what holds for that default.
//! 5. Nobody can count the private fields at the end of a tuple struct.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::listing::{DECLARATION, Defaults, Listing};

/// A path, and its generic argument if that is a single name.
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\w+(?:::\w+)*)(?:<(\w+)>)?").expect("it is valid"));
const AUTO_TRAITS: [&str; 5] = ["core::Send", "core::Sync", "core::Unpin", "core::UnwindSafe", "core::RefUnwindSafe"];

/// Each is a type and one thing that is asked of it.
type Bounds = BTreeSet<(String, String)>;

/// A line, with its bounds taken out.
struct Promise {
    text: String,
    bounds: Bounds,
}

pub struct Promises<'a> {
    aliases: &'a HashMap<String, String>,
    /// What each type asks of its parameters, and so goes without saying wherever it is named.
    declared: HashMap<String, Bounds>,
    /// The bounds under which each text holds.
    offered: HashMap<String, Vec<Bounds>>,
}

impl<'a> Promises<'a> {
    pub fn of(listing: &'a Listing, defaults: &Defaults) -> Self {
        let mut all = Self { aliases: &listing.aliases, declared: HashMap::new(), offered: HashMap::new() };
        for line in &listing.lines {
            if let Some(declaration) = DECLARATION.captures(line) {
                all.declared.insert(declaration[1].to_owned(), all.parse(line).bounds);
            }
        }
        for line in &listing.lines {
            let promise = all.parse(line);
            for Promise { text, bounds } in all.at_default(&promise, defaults).into_iter().chain([promise]) {
                all.offered.entry(text).or_default().push(bounds);
            }
        }
        all
    }

    pub fn keep(&self, released: &str) -> bool {
        let Promise { text, bounds } = self.parse(released);
        let is_impl = text.starts_with("impl");
        let is_looser = |now: &Bounds| {
            // `?Sized` takes a bound away, so it counts the other way round.
            let implied = self.implied(&text);
            now.difference(&bounds).all(|bound| bound.1.starts_with('?') || implied.contains(bound))
                && bounds.difference(now).all(|bound| !bound.1.starts_with('?'))
        };
        is_impl && text.contains(" !")
            || self.offered.get(&text).into_iter().flatten().any(|now| *now == bounds || is_impl && is_looser(now))
    }

    /// The bounds that the types in a text declare for their parameters.
    fn implied(&self, text: &str) -> Bounds {
        PATH.captures_iter(text).filter_map(|path| self.declared.get(&path[1])).flatten().cloned().collect()
    }

    /// What a line says when the parameter of its first generic type is left to its default.
    fn at_default(&self, promise: &Promise, defaults: &Defaults) -> Option<Promise> {
        let default_of =
            |path: &str| defaults.get(&format!("{}::{}", path.split("::").next()?, path.rsplit("::").next()?));
        let (parameter, default) =
            PATH.captures_iter(&promise.text).find_map(|path| Some((path.get(2)?.as_str(), default_of(&path[1])?)))?;
        let text = PATH.replace_all(&promise.text, |path: &Captures<'_>| {
            let is_parameter = path.get(2).is_some_and(|argument| argument.as_str() == parameter);
            let goes = is_parameter && (&path[1] == "impl" || default_of(&path[1]) == Some(default));
            path[usize::from(goes)].to_owned()
        });
        // The default meets its type's bounds, and the auto traits of its associated types have lines of their own.
        let (implied, associated) = (self.implied(&promise.text), format!("<{parameter} as "));
        let is_met = |bound: &&(String, String)| {
            implied.contains(*bound) || bound.0.starts_with(&associated) && AUTO_TRAITS.contains(&&*bound.1)
        };
        let bounds = promise.bounds.iter().filter(|bound| !is_met(bound)).cloned().collect();
        Some(Promise { text: text.into_owned(), bounds })
    }

    fn parse(&self, line: &str) -> Promise {
        // The arrow's `>` closes no bracket.
        let line = line.replace("->", "→");
        static PRIVATE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b_(?:, _)+\)").expect("it is valid"));
        let line = if line.starts_with("pub struct") { PRIVATE.replace(&line, "_)").into_owned() } else { line };
        let declared = DECLARATION.captures(&line).and_then(|declaration| declaration.get(1));
        let (kept, rest) = line.split_at(declared.map_or(0, |path| path.end()));
        let line = kept.to_owned() + &self.with_first_paths(rest);

        let (text, clause) = line.split_once(" where ").unwrap_or((&line, ""));
        let is_function = text.contains("fn ") && !text.starts_with("impl") && declared.is_none();
        let open = match declared {
            Some(path) => Some(path.end()),
            None if is_function => function_name_end(text),
            None => text.starts_with("impl").then_some("impl".len()),
        };
        let (before, generics, after) = match open.filter(|&open| text[open..].starts_with('<')) {
            Some(open) => {
                let generics = split(&text[open + 1..], ">")[0];
                (&text[..=open], split(generics, ", "), &text[open + 1 + generics.len()..])
            }
            None => (text, Vec::new(), ""),
        };
        let names: Vec<_> = generics.iter().map(|generic| split(generic, ": ")[0]).collect();
        let unnamed = |text: &str| if is_function { numbered(text, &names) } else { text.to_owned() };
        let mut bounds = Bounds::new();
        for predicate in generics.iter().copied().chain(split(clause, ", ")) {
            if let [subject, asked] = split(predicate, ": ")[..] {
                bounds.extend(split(asked, " + ").into_iter().map(|bound| (unnamed(subject), unnamed(bound))));
            }
        }
        Promise { text: unnamed(&format!("{before}{}{after}", names.join(", "))), bounds }
    }

    fn with_first_paths(&self, text: &str) -> String {
        static TYPE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\b(?:[a-z_]\w*::)+[A-Z]\w*").expect("it is valid"));
        TYPE.replace_all(text, |path: &Captures<'_>| {
            self.aliases.get(&path[0]).map_or(&path[0], |first| first).to_owned()
        })
        .into_owned()
    }
}

/// Where a function's own generics would start.
fn function_name_end(text: &str) -> Option<usize> {
    let start = text.find("fn ")?;
    let path = split(&text[start..], "(")[0];
    let name = split(path, "::").pop()?;
    Some(start + path.len() - name.len() + name.find('<')?)
}

/// Puts each type parameter's place in `names` for its name.
fn numbered(text: &str, names: &[&str]) -> String {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:::|')?\w+").expect("it is valid"));
    let number = |word: &Captures<'_>| match names.iter().position(|name| *name == &word[0]) {
        Some(place) => format!("${place}"),
        None => word[0].to_owned(),
    };
    WORD.replace_all(text, number).into_owned()
}

/// Splits at each separator that is in no brackets.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices() {
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
        depth += i32::from("<([".contains(letter)) - i32::from(">)]".contains(letter));
    }
    parts.push(&text[start..]);
    parts
}
