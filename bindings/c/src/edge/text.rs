//! Strings from and to C.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{PoisonError, RwLock};

use super::{Cause, Fault, Result};

/// `const char *`
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Default for Text {
    fn default() -> Self {
        Self::of(c"")
    }
}

impl Text {
    /// For C to read. Never call `get` on it.
    pub const fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    /// A copy for C that lasts as long as the process.
    pub fn lasting(text: &str) -> Self {
        Self::of(intern(text).1)
    }

    pub fn get(&self, name: &str) -> Result<&str> {
        if self.0.is_null() {
            return Err(Fault::new(Cause::Null, format!("`{name}` is null")));
        }
        // SAFETY: by the header's contract it ends in a zero and lasts for the call.
        unsafe { CStr::from_ptr(self.0) }.to_str().map_err(|_| Fault::invalid(format!("`{name}` is not UTF-8")))
    }
}

/// A name that lasts as long as the process, for Rust and for C. Each text is stored once.
pub fn intern(text: &str) -> (&'static str, &'static CStr) {
    static NAMES: RwLock<BTreeMap<&'static str, &'static CStr>> = RwLock::new(BTreeMap::new());
    if let Some((&name, &for_c)) = NAMES.read().unwrap_or_else(PoisonError::into_inner).get_key_value(text) {
        return (name, for_c);
    }
    let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
    let name = names.get_key_value(text).map_or_else(|| &*text.to_owned().leak(), |(&name, _)| name);
    let for_c = || &*Box::leak(CString::new(text.replace('\0', " ")).unwrap_or_default().into_boxed_c_str());
    (name, names.entry(name).or_insert_with(for_c))
}
