//! One error type for every file, which says where and why.

use std::fmt;
use std::path::{Path, PathBuf};

/// The most characters of a file's line that an error quotes.
const QUOTE_WIDTH: usize = 100;

/// Why a level, scenario or config file could not be read, played or written.
///
/// It displays as `file:line:column: cause`, followed by the line itself and a suggestion where there is one. Control
/// characters from the file are escaped, so it is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    cause: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    column: Option<usize>,
    quote: Option<String>,
    help: Option<String>,
    /// The dotted path of the key at fault, until the reader has turned it into a line.
    key: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self(Box::new(Details { cause: cause.into(), ..Details::default() }))
    }

    /// An error about the value at a dotted path such as `body.2.scale`.
    pub(crate) fn at_key(key: impl Into<String>, cause: impl Into<String>) -> Self {
        let mut error = Self::new(cause);
        error.0.key = Some(key.into());
        error
    }

    /// Puts the error's key inside the table at `path`.
    pub(crate) fn under(mut self, path: &str) -> Self {
        self.0.key = Some(self.0.key.map_or_else(|| path.to_owned(), |key| format!("{path}.{key}")));
        self
    }

    /// Puts the error at `key`, and names that key ahead of the cause.
    pub(crate) fn of_key(self, key: &str) -> Self {
        self.about(format!("`{key}`")).under(key)
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// Says what was being read, ahead of the cause.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.cause = format!("{subject}: {}", self.0.cause);
        self
    }

    /// Names the file, unless a file nearer to the fault is named already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn on_line(mut self, line: usize, text: &str) -> Self {
        self.0.line = Some(line);
        self.0.quote = Some(excerpt(text, self.0.column.unwrap_or(0)));
        self
    }

    /// Points at a byte offset in a text whose lines end in `\n`.
    pub(crate) fn at_offset(mut self, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        self.0.column = Some(before[start..].chars().count() + 1);
        self.on_line(before.matches('\n').count() + 1, &text[start..end])
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The file at fault. For a scenario whose level is broken, this is the level.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What would probably mend it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { cause, file, line, column, quote, help, .. } = &*self.0;
        let file = file.as_ref().map(|file| printable(&file.to_string_lossy()));
        let place: Vec<String> =
            file.into_iter().chain([line, column].into_iter().flatten().map(usize::to_string)).collect();
        if !place.is_empty() {
            write!(out, "{}: ", place.join(":"))?;
        }
        write!(out, "{}", printable(cause))?;
        if let (Some(line), Some(quote)) = (line, quote) {
            write!(out, "\n{line:>6} | {}", printable(quote))?;
        }
        if let Some(help) = help {
            write!(out, "\n  help: {}", printable(help))?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<surefoot::Error> for Error {
    fn from(fault: surefoot::Error) -> Self {
        match fault {
            surefoot::Error::Config { key, .. } => Self::at_key(key, fault.to_string()),
            _ => Self::new(fault.to_string()),
        }
    }
}

/// The part of a long line that lies around `column`.
fn excerpt(line: &str, column: usize) -> String {
    let skipped = if column > QUOTE_WIDTH { column - QUOTE_WIDTH / 2 } else { 0 };
    let mut rest = line.trim_end().chars().skip(skipped);
    let shown: String = rest.by_ref().take(QUOTE_WIDTH).collect();
    format!("{}{shown}{}", if skipped > 0 { "..." } else { "" }, if rest.next().is_some() { "..." } else { "" })
}

/// `text` with control characters escaped, so that a name from a file cannot drive a terminal or break a picture.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\t' => safe.push(' '),
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => {
                safe.extend(letter.escape_default())
            }
            _ => safe.push(letter),
        }
    }
    safe
}
