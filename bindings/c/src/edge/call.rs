//! Runs one call, and keeps the message of its failure.

use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Text;

/// Why a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Null,
    BadHandle,
    Invalid,
    BadSize,
    ShortBuffer,
    Busy,
    NotFound,
    Full,
    BadData,
    Panic,
}

/// A failure and its message. It is boxed to keep the results of calls that succeed small.
#[derive(Debug)]
pub struct Fault(Box<(Cause, String)>);

pub type Result<T = ()> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(cause: Cause, message: impl ToString) -> Self {
        Self(Box::new((cause, message.to_string())))
    }

    #[cold]
    pub fn invalid(message: impl ToString) -> Self {
        Self::new(Cause::Invalid, message)
    }

    /// Makes it this thread's last error.
    #[cold]
    fn report(self) -> Cause {
        let (cause, message) = *self.0;
        // A thread that is ending has no message left to set.
        let _ = MESSAGE.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
        cause
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs `work`. No panic gets past this.
#[inline]
pub fn guard<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, Cause> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(Fault::report),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(Fault::new(Cause::Panic, format!("a bug in Surefoot: {}", text.unwrap_or("no message"))).report())
        }
    }
}

/// The item at `index`, which the caller calls `name`.
pub fn find<'a, T>(items: &'a [T], name: &str, index: usize) -> Result<&'a T> {
    let missing = || Fault::new(Cause::NotFound, format!("`{name}` is {index}, but there are {}", items.len()));
    items.get(index).ok_or_else(missing)
}

/// The message of this thread's last failure.
pub fn last_message() -> Text {
    MESSAGE.try_with(|last| Text::of(&last.borrow())).unwrap_or(Text::of(c""))
}
