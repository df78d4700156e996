//! Appending a value's postcard bytes.

use serde::Serialize;

pub(crate) trait Put {
    /// For the crate's own plain types, which cannot fail to serialise.
    fn put(&mut self, value: &(impl Serialize + ?Sized));
}

impl Put for Vec<u8> {
    #[inline]
    fn put(&mut self, value: &(impl Serialize + ?Sized)) {
        struct Tail<'a>(&'a mut Vec<u8>);
        impl Extend<u8> for Tail<'_> {
            #[inline]
            fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
                bytes.into_iter().for_each(|byte| self.0.push(byte));
            }
        }
        postcard::to_extend(value, Tail(self)).expect("plain data always serialises");
    }
}
