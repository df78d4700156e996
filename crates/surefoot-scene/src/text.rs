//! Text as editors save it: with a byte-order mark, in UTF-16, with any line ends.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};

/// The text of a file in which only ASCII matters, so that names in an unknown encoding do no harm.
pub(crate) fn decode_loosely(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text of a file in which every character matters, so that an unknown encoding is an error.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = tidy(&text);
    let (offset, cause) = if let Some(offset) = text.find('\0') {
        (offset, "the file has zero bytes: it is binary, UTF-32, or UTF-16 without a byte-order mark")
    } else if damaged {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        (offset, "the text is not UTF-8 or UTF-16: its encoding may be a code page such as CP949 or Windows-1252")
    } else {
        return Ok(text);
    };
    Err(Error::new(cause).at_offset(&text, offset).with_help("save the file as UTF-8"))
}

/// The text with `\n` for every line end, and without a mark or a DOS end-of-file character.
pub(crate) fn tidy(text: &str) -> String {
    text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n")
}

/// A name in the form in which names are compared. macOS stores Hangul and accents taken apart.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}
