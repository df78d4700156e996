//! Reading TOML so that every fault has a line, and a misspelt name has a suggestion.

use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::error::{Error, Result};
use crate::limits;

/// The newest `format` of scenario and config files, and the one that is written.
pub(crate) const FORMAT: u32 = 1;

pub(crate) type Node<'a> = Spanned<DeValue<'a>>;

/// A parsed file whose `format` this version can read.
pub(crate) struct Document<'a> {
    text: &'a str,
    pub root: Node<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        check_size(text)?;
        let table = DeTable::parse(text).map_err(|fault| syntax_error(text, &fault))?;
        let document = Self { text, root: Spanned::new(0..0, DeValue::Table(table.into_inner())) };
        document.check_format().map_err(|error| document.place(error))?;
        Ok(document)
    }

    /// Checked before anything else, since a newer format's keys would only look like mistakes.
    fn check_format(&self) -> Result<()> {
        let Some(node) = self.root.get_ref().get("format") else {
            let mut keys = self.root.get_ref().as_table().into_iter().flat_map(DeTable::keys);
            if let Some(key) = keys.find(|key| key.get_ref().eq_ignore_ascii_case("format")) {
                return Err(self.point(unknown_name("key", key.get_ref(), ["format"]), key.span()));
            }
            return Err(Error::new("the key `format` is missing").with_help(format!("start with `format = {FORMAT}`")));
        };
        match self.read::<f64>(node.clone()).ok() {
            Some(format) if format == f64::from(FORMAT) => Ok(()),
            Some(format) if format > f64::from(FORMAT) => Err(Error::at_key(
                "format",
                format!("`format` {format} is newer than this program, which reads {FORMAT}"),
            )
            .with_help("update Surefoot")),
            _ => Err(Error::at_key("format", format!("`format` must be the number {FORMAT}"))),
        }
    }

    /// The length of the list at a top-level key.
    pub fn count(&self, key: &str) -> u64 {
        self.root.get_ref().get(key).and_then(|node| node.get_ref().as_array()).map_or(0, |list| list.len() as u64)
    }

    pub fn read<T: DeserializeOwned>(&self, node: Node<'_>) -> Result<T> {
        T::deserialize(ValueDeserializer::from(node)).map_err(|fault| self.explain(&fault))
    }

    /// Reads `changes` laid over `base`, which is any serde type: whatever `changes` leaves out stays as it was.
    pub fn read_over<T: Serialize + DeserializeOwned>(&self, base: &T, changes: &Node<'_>) -> Result<T> {
        self.refuse_unknown_keys(&dotted(table_of(base)), changes, "")?;
        let base = toml::to_string(base).map_err(|fault| Error::new(fault.to_string()))?;
        let base = DeTable::parse(&base).map_err(|fault| Error::new(fault.to_string()))?;
        let mut merged = Spanned::new(changes.span(), DeValue::Table(base.into_inner()));
        lay_over(&mut merged, changes);
        self.read(merged)
    }

    /// Serde would suggest only the keys of the same table, and `jump_speed` is nearer to `jump.speed` than to those.
    fn refuse_unknown_keys(&self, known: &toml::Table, node: &Node<'_>, prefix: &str) -> Result<()> {
        for (key, value) in node.get_ref().as_table().into_iter().flatten() {
            let name = format!("{prefix}{}", key.get_ref());
            let inner = format!("{name}.");
            if known.contains_key(&name) {
                continue;
            }
            if !value.get_ref().is_table() && !known.keys().any(|other| other.starts_with(&inner)) {
                return Err(self.point(unknown_name("key", &name, known.keys().map(String::as_str)), key.span()));
            }
            self.refuse_unknown_keys(known, value, &inner)?;
        }
        Ok(())
    }

    /// Gives an error that names a key the line of that key or, if the file leaves it out, of the table around it.
    pub fn place(&self, error: Error) -> Error {
        let Some(key) = error.key().filter(|_| error.file().is_none() && error.line().is_none()) else { return error };
        let mut node = &self.root;
        for part in key.split('.') {
            match part.parse::<usize>().map_or_else(|_| node.get_ref().get(part), |index| node.get_ref().get(index)) {
                Some(inner) => node = inner,
                None => break,
            }
        }
        self.point(error, node.span())
    }

    fn point(&self, error: Error, span: Range<usize>) -> Error {
        if span.is_empty() { error } else { error.at_offset(self.text, span.start) }
    }

    /// Puts serde's message into the file's own terms.
    fn explain(&self, fault: &toml::de::Error) -> Error {
        let (message, span) = (fault.message(), fault.span().unwrap_or_default());
        let key = key_at(&self.root, &span);
        let error = if let Some(rest) = message.strip_prefix("unknown field `") {
            unknown("key", rest)
        } else if let Some(rest) = message.strip_prefix("unknown variant `") {
            unknown(key.map_or("value".into(), |key| format!("`{key}`")).as_str(), rest)
        } else if let Some(rest) = message.strip_prefix("missing field ") {
            Error::new(format!("the key {rest} is missing"))
        } else {
            let plain = PLAIN_WORDS.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to));
            let error = Error::new(key.map_or_else(|| plain.clone(), |key| format!("`{key}`: {plain}")));
            match plain.as_str() {
                "found a table, expected a list" => {
                    error.with_help("a header of a list has two brackets, as in `[[body]]`")
                }
                _ => error,
            }
        };
        self.point(error, span)
    }
}

/// Refuses text that is too much to parse, without allocating.
pub(crate) fn check_size(text: &str) -> Result<()> {
    use toml_parser::lexer::TokenKind::{Comment, Eof, Newline, Whitespace};
    limits::check(text.len() as u64, limits::TEXT_BYTES, "bytes of text")?;
    let tokens = toml_parser::Source::new(text)
        .lex()
        .filter(|token| !matches!(token.kind(), Whitespace | Newline | Comment | Eof));
    limits::check(tokens.count() as u64, limits::TOKENS, "names, numbers and punctuation marks")
        .map_err(|error| error.with_help("put large meshes in a level file"))
}

/// The keys of one of this crate's or the core's tables.
pub(crate) fn table_of(keys: &impl Serialize) -> toml::Table {
    toml::Table::try_from(keys).expect("every key has a form in TOML")
}

/// A table's values by their dotted names.
pub(crate) fn dotted(table: toml::Table) -> toml::Table {
    let spread = |(name, value): (String, toml::Value)| match value {
        toml::Value::Table(inner) => {
            dotted(inner).into_iter().map(|(key, value)| (format!("{name}.{key}"), value)).collect()
        }
        value => vec![(name, value)],
    };
    table.into_iter().flat_map(spread).collect()
}

/// Writes a header, if there is one, and a line for each key. A key's dots are left to mean nesting.
pub(crate) fn write_table(text: &mut String, header: &str, table: &toml::Table) {
    if !header.is_empty() {
        text.push_str(&format!("\n{header}\n"));
    }
    text.extend(table.iter().map(|(key, value)| format!("{key} = {value}\n")));
}

const PLAIN_WORDS: [(&str, &str); 14] = [
    ("invalid type: ", "found "),
    ("invalid value: ", "found "),
    ("invalid length ", "found a list of "),
    ("floating point", "the number"),
    ("found sequence", "found a list"),
    ("found map", "found a table"),
    ("expected f32", "expected a number"),
    ("expected f64", "expected a number"),
    ("expected u8", "expected a whole number from 0 to 255"),
    ("expected i8", "expected a whole number from -128 to 127"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected a boolean", "expected `true` or `false`"),
    ("expected a sequence", "expected a list"),
];

fn syntax_error(text: &str, fault: &toml::de::Error) -> Error {
    let error = Error::new(format!("this is not valid TOML: {}", fault.message()));
    let Some(span) = fault.span() else { return error };
    let line = text[..text.floor_char_boundary(span.start)].matches('\n').count();
    let line = text.lines().nth(line).unwrap_or_default();
    let error = error.at_offset(text, span.start);
    if line.contains(['“', '”', '‘', '’']) {
        error.with_help("use straight quotes, not a word processor's curly ones")
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{200b}', '\u{feff}', '−', '–']) {
        error.with_help("the line has a character that only looks like a space or a minus sign; type it again")
    } else if line.contains('\\') {
        error.with_help("write a path with `/`, or put it in single quotes")
    } else {
        error
    }
}

/// From the tail of serde's message, ``name`, expected one of `a`, `b` ``.
fn unknown(what: &str, tail: &str) -> Error {
    let (name, expected) = tail.rsplit_once("`, ").filter(|(_, rest)| !rest.starts_with('`')).unwrap_or_default();
    let (name, expected) = tail.split_once("`, expected ").unwrap_or((name, expected));
    unknown_name(what, name, expected.split('`').skip(1).step_by(2))
}

/// An error for a `name` that is not among the `valid` ones, which suggests the nearest.
pub(crate) fn unknown_name<'a>(what: &str, name: &str, valid: impl IntoIterator<Item = &'a str>) -> Error {
    const COMPARED: usize = 64;
    /// Of a possible 2. Below it, a short list of names helps more than the nearest does.
    const ALIKE: f64 = 1.0;
    const LISTED: usize = 10;
    let name: String = name.chars().take(COMPARED).collect();
    let likeness = |other: &str| {
        let (name, other) = (name.to_lowercase(), other.chars().take(COMPARED).collect::<String>().to_lowercase());
        strsim::jaro_winkler(&name, &other) + strsim::normalized_damerau_levenshtein(&name, &other)
    };
    let error = Error::new(format!("unknown {what} `{name}`"));
    let valid: Vec<&str> = valid.into_iter().collect();
    match valid.iter().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, nearest)) if nearest.eq_ignore_ascii_case(&name) => {
            error.with_help(format!("letter case matters: write `{nearest}`"))
        }
        Some((likeness, _)) if likeness < ALIKE && valid.len() <= LISTED => {
            error.with_help(format!("the valid ones are `{}`", valid.join("`, `")))
        }
        Some((_, nearest)) => error.with_help(format!("the nearest valid one is `{nearest}`")),
        None => error,
    }
}

/// The innermost key whose value has `span`, or holds it in a list.
fn key_at<'a>(node: &'a Node<'_>, span: &Range<usize>) -> Option<&'a str> {
    let holds = |value: &Node<'_>| value.span().start <= span.start && span.end <= value.span().end;
    match node.get_ref() {
        DeValue::Table(table) => table
            .iter()
            .find_map(|(key, value)| key_at(value, span).or_else(|| holds(value).then_some(key.get_ref().as_ref()))),
        DeValue::Array(items) => items.iter().find_map(|item| key_at(item, span)),
        _ => None,
    }
}

fn lay_over<'a>(base: &mut Node<'a>, changes: &Node<'a>) {
    let (DeValue::Table(table), DeValue::Table(changed)) = (base.get_mut(), changes.get_ref()) else {
        return base.clone_from(changes);
    };
    for (key, change) in changed {
        let merged = table.remove(key).map_or_else(
            || change.clone(),
            |kept| {
                let mut kept = Spanned::new(change.span(), kept.into_inner());
                lay_over(&mut kept, change);
                kept
            },
        );
        table.insert(key.clone(), merged);
    }
}
