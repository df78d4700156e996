//! The names of modes. Each has a number, and a game's own is spelled out until the client is known to have it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use super::{BitReader, BitWriter, Fault, require};

/// Both sides start with these. The last stands for any name past the limit.
const BUILT_IN: [&str; 11] = [
    "walking",
    "falling",
    "sliding",
    "prone",
    "dashing",
    "mantling",
    "wall-running",
    "climbing",
    "swimming",
    "flying",
    "unknown",
];
const MOST_NAMES: usize = u128::BITS as usize;
/// In bytes.
const LONGEST: usize = 48;

/// The server's numbers for the names, on one connection.
#[derive(Debug, Default)]
pub(crate) struct NameWriter {
    own: Vec<&'static str>,
    /// One bit for each number that the client has.
    known: u128,
}

impl NameWriter {
    /// Whether every connection writes this name alike.
    pub fn is_built_in(name: &str) -> bool {
        BUILT_IN.contains(&name)
    }

    /// Returns the name's number if it had to be spelled.
    pub fn write(&mut self, bits: &mut BitWriter, name: &'static str) -> Option<u8> {
        let code = match BUILT_IN.iter().chain(&self.own).position(|&known| known == name) {
            Some(code) => code,
            None if BUILT_IN.len() + self.own.len() == MOST_NAMES => BUILT_IN.len() - 1,
            None => {
                self.own.push(name);
                BUILT_IN.len() + self.own.len() - 1
            }
        };
        bits.unsigned(code as u64, 1);
        (code >= BUILT_IN.len() && bits.flag(self.known >> code & 1 == 0)).then(|| {
            let text = name[..name.floor_char_boundary(LONGEST)].replace(char::is_control, " ");
            bits.unsigned(text.len() as u64, 3);
            bits.bytes(text.as_bytes());
            code as u8
        })
    }

    /// The client has a packet in which this number was spelled.
    pub fn acknowledge(&mut self, code: u8) {
        self.known |= 1 << code;
    }
}

/// Events name modes by static strings, which cannot be freed. So each text is stored once, and joining again costs
/// nothing. Numbers and limits are each connection's own, and none can use up anything that another needs.
fn kept(name: String) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    let text = texts.get(name.as_str()).copied().unwrap_or_else(|| name.leak());
    texts.insert(text);
    text
}

/// The names that one connection has spelled.
#[derive(Debug, Default)]
pub(crate) struct NameReader(Vec<Option<&'static str>>);

impl NameReader {
    pub fn read(&mut self, bits: &mut BitReader<'_>) -> Result<&'static str, Fault> {
        let code: usize = bits.number(1)?;
        let Some(index) = code.checked_sub(BUILT_IN.len()) else { return Ok(BUILT_IN[code]) };
        require(code < MOST_NAMES)?;
        self.0.resize(self.0.len().max(index + 1), None);
        if bits.flag()? {
            let length = bits.number(3)?;
            require(length <= LONGEST)?;
            let name = String::from_utf8(bits.bytes(length)?).map_err(|_| Fault::Malformed)?;
            require(!name.contains(char::is_control))?;
            self.0[index].get_or_insert_with(|| kept(name));
        }
        self.0[index].ok_or(Fault::Malformed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn send(writer: &mut NameWriter, reader: &mut NameReader, name: &'static str) -> (&'static str, usize) {
        let mut bits = BitWriter::default();
        writer.write(&mut bits, name).into_iter().for_each(|code| writer.acknowledge(code));
        (reader.read(&mut BitReader::new(&bits.to_bytes())).unwrap(), bits.len())
    }

    #[test]
    fn joining_again_stores_no_name_again() {
        let [first, second] = [(); 2].map(|()| send(&mut Default::default(), &mut Default::default(), "gliding").0);
        assert!(first == "gliding" && std::ptr::eq(first, second));
    }

    #[test]
    fn a_server_that_fills_its_connection_with_names_spoils_no_other() {
        for server in 0..10 {
            let (mut writer, mut reader) = Default::default();
            assert_eq!(send(&mut writer, &mut reader, "jetting"), ("jetting", 7 + 1 + 4 + 56));
            let flood = (0..200).map(|mode| send(&mut writer, &mut reader, format!("{server} {mode}").leak()).0);
            assert_eq!(flood.filter(|&name| name == "unknown").count(), 200 - 116);
            assert_eq!(send(&mut writer, &mut reader, "jetting"), ("jetting", 7 + 1));
        }
    }
}
