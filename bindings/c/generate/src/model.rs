//! The interface, apart from any language. Names are as the Rust source spells them.

/// One for each public module.
pub struct Section {
    /// The first line is its title.
    pub doc: String,
    pub items: Vec<Item>,
}

pub struct Item {
    pub name: String,
    pub doc: String,
    pub kind: Kind,
}

pub enum Kind {
    Constant(Type, u64),
    Handle,
    /// A number with named values.
    Choice(Vec<Choice>),
    /// A struct. If it can grow, its first field is `size`.
    Record(Vec<Field>),
    Callback(Signature),
    Function(Signature),
}

pub struct Choice {
    pub name: String,
    pub doc: String,
    pub value: i64,
    /// Whether it is one bit of a set.
    pub is_bit: bool,
}

/// A struct's field, or a parameter.
pub struct Field {
    pub name: String,
    pub doc: String,
    pub kind: Type,
}

pub struct Signature {
    pub parameters: Vec<Field>,
    pub result: Option<Type>,
}

pub enum Type {
    /// A primitive, `Flag`, `Text`, `User`, `Bytes`, `BytesOut`, or an item.
    Named(String),
    In(Box<Type>),
    Out(Box<Type>),
    Array(Box<Type>, u64),
}

pub struct Interface(pub Vec<Section>);

impl Interface {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.0.iter().flat_map(|section| &section.items)
    }

    pub fn kind_of(&self, name: &str) -> Option<&Kind> {
        self.items().find(|item| item.name == name).map(|item| &item.kind)
    }

    /// The function that gives a struct its defaults. One with none starts as zeros.
    pub fn initialiser(&self, record: &str) -> Option<String> {
        let name = format!("sf_init_{}", heck::AsSnakeCase(record));
        self.kind_of(&name).map(|_| name)
    }
}

pub fn can_grow(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| field.name == "size")
}

/// A comment's paragraphs, filled to 120 columns with `prefix` before each line.
pub fn filled(doc: &str, prefix: &str) -> String {
    let options = textwrap::Options::new(120)
        .initial_indent(prefix)
        .subsequent_indent(prefix)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let paragraphs: Vec<_> = doc.split("\n\n").map(|text| textwrap::fill(&text.replace('\n', " "), &options)).collect();
    paragraphs.join(&format!("\n{}\n", prefix.trim_end())) + "\n"
}
