//! Errors and versions

use surefoot as sf;
use surefoot_net as net;

use crate::edge::{self, Cause, Fault, Result, Text};

/// The version of this header. It rises whenever something is added, and nothing is ever taken away.
pub const API_VERSION: u32 = 1;

/// What a call came to. Errors are negative, and `sf_last_error` has their message.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Status(i32);

impl Status {
    /// It succeeded.
    pub const OK: Self = Self(0);
    /// It succeeded, and the answer is none or no: a ray missed, or nothing waits. Outputs are left alone.
    pub const NONE: Self = Self(1);
    /// A pointer or a handle is null.
    pub const ERROR_NULL: Self = Self(-1);
    /// A handle has been destroyed, or never was one of its type.
    pub const ERROR_BAD_HANDLE: Self = Self(-2);
    /// An argument is NaN, infinite or out of range, or the call makes no sense now.
    pub const ERROR_INVALID: Self = Self(-3);
    /// A struct's `size` is not set, or is that of a header newer than the library.
    pub const ERROR_BAD_SIZE: Self = Self(-4);
    /// A buffer is too short. The count that it needs has been written.
    pub const ERROR_SHORT_BUFFER: Self = Self(-5);
    /// Another call, on another thread or further up this one's stack, is using the object.
    pub const ERROR_BUSY: Self = Self(-6);
    /// There is no such body, character, client, index or tick.
    pub const ERROR_NOT_FOUND: Self = Self(-7);
    /// A list or a queue is at its limit.
    pub const ERROR_FULL: Self = Self(-8);
    /// A file, a text or a saved state cannot be read.
    pub const ERROR_BAD_DATA: Self = Self(-9);
    /// A bug in Surefoot was caught. The objects of the call may be half changed, and should be destroyed.
    pub const ERROR_PANIC: Self = Self(-10);
}

/// The message of the last error on this thread, in UTF-8. It is never null, and lasts until the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn sf_last_error() -> Text {
    edge::last_message()
}

/// The library's SF_API_VERSION. It must be at least the header's.
#[unsafe(no_mangle)]
pub extern "C" fn sf_api_version() -> u32 {
    API_VERSION
}

/// How many handles have been created and not destroyed, for finding leaks.
#[unsafe(no_mangle)]
pub extern "C" fn sf_live_handles() -> usize {
    edge::live_handles()
}

/// Runs the body of an exported function.
#[inline]
pub(crate) fn call(work: impl FnOnce() -> Result) -> Status {
    ask(|| work().map(|()| true))
}

/// As `call`, for one that may answer `Status::NONE`.
#[inline]
pub(crate) fn ask(work: impl FnOnce() -> Result<bool>) -> Status {
    match edge::guard(work) {
        Ok(true) => Status::OK,
        Ok(false) => Status::NONE,
        Err(Cause::Null) => Status::ERROR_NULL,
        Err(Cause::BadHandle) => Status::ERROR_BAD_HANDLE,
        Err(Cause::Invalid) => Status::ERROR_INVALID,
        Err(Cause::BadSize) => Status::ERROR_BAD_SIZE,
        Err(Cause::ShortBuffer) => Status::ERROR_SHORT_BUFFER,
        Err(Cause::Busy) => Status::ERROR_BUSY,
        Err(Cause::NotFound) => Status::ERROR_NOT_FOUND,
        Err(Cause::Full) => Status::ERROR_FULL,
        Err(Cause::BadData) => Status::ERROR_BAD_DATA,
        Err(Cause::Panic) => Status::ERROR_PANIC,
    }
}

/// For a number that is none of a type's constants.
pub(crate) fn unknown(name: &str, number: u32) -> Fault {
    Fault::invalid(format!("`{name}` is {number}, which is none of its constants"))
}

impl From<sf::Error> for Fault {
    fn from(error: sf::Error) -> Self {
        let cause = match error {
            sf::Error::UnknownBody(_) | sf::Error::TickOutOfHistory { .. } => Cause::NotFound,
            sf::Error::TooManyLayeredMoves => Cause::Full,
            sf::Error::BadState(_) => Cause::BadData,
            _ => Cause::Invalid,
        };
        Self::new(cause, error)
    }
}

impl From<net::Error> for Fault {
    fn from(error: net::Error) -> Self {
        use net::Error::{Backlog, Congested, Core, NotWaiting, UnknownCharacter, UnknownClient};
        match error {
            Core(error) => error.into(),
            NotWaiting(_) | UnknownCharacter(_) | UnknownClient(_) => Self::new(Cause::NotFound, error),
            Backlog(_) | Congested => Self::new(Cause::Full, error),
            _ => Self::invalid(error),
        }
    }
}

impl From<surefoot_scene::Error> for Fault {
    fn from(error: surefoot_scene::Error) -> Self {
        Self::new(Cause::BadData, error)
    }
}
