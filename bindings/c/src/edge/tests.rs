//! What C cannot provoke at will: a panic, a struct that has grown, and a handle destroyed in mid-call.

use std::sync::Arc;

use super::*;

macro_rules! counted {
    ($name:ident, $tag:literal) => {
        struct $name(Arc<u64>);

        impl Object for $name {
            const NAME: &str = "sf_test";
            const TAG: u64 = $tag;

            fn table() -> &'static Table<Self> {
                static TABLE: Table<$name> = Table::new();
                &TABLE
            }
        }
    };
}

fn cause<T>(result: Result<T>) -> Option<Cause> {
    guard(|| result).err()
}

#[test]
fn a_panic_becomes_an_error_and_frees_its_object() {
    counted!(Thing, 1);
    let handle = Handle::new(Thing(Arc::new(7))).unwrap();
    let failed = guard(|| -> Result { panic!("at {}", handle.write()?.0) });
    assert_eq!(failed, Err(Cause::Panic));
    assert_eq!(last_message().get("message").unwrap(), "a bug in Surefoot: at 7");
    assert!(handle.write().is_ok());
}

#[test]
fn an_object_outlives_the_call_that_uses_it_but_not_its_handle() {
    counted!(Thing, 2);
    let count = Arc::new(1);
    let handle = Handle::new(Thing(count.clone())).unwrap();
    let in_use = handle.read().unwrap();
    assert_eq!(cause(handle.write()), Some(Cause::Busy));
    handle.destroy().unwrap();
    assert_eq!((cause(handle.read()), *in_use.0, Arc::strong_count(&count)), (Some(Cause::BadHandle), 1, 2));
    drop(in_use);
    let next = Handle::new(Thing(Arc::new(2))).unwrap();
    assert_eq!(Arc::strong_count(&count), 1);
    assert_eq!(next.id() as u16, handle.id() as u16, "the slot is used again");
    assert_eq!(cause(handle.read()), Some(Cause::BadHandle));
}

#[test]
fn a_stale_handle_never_reaches_the_next_object_in_its_slot() {
    counted!(Thing, 3);
    let newest = std::sync::Mutex::new((Handle::<Thing>::default(), 0));
    std::thread::scope(|scope| {
        let maker = scope.spawn(|| {
            for number in 1..20_000 {
                let handle = Handle::new(Thing(Arc::new(number))).unwrap();
                *newest.lock().unwrap() = (handle, number);
                handle.destroy().unwrap();
            }
        });
        while !maker.is_finished() {
            let (handle, number) = *newest.lock().unwrap();
            assert!(handle.read().ok().is_none_or(|thing| *thing.0 == number));
        }
    });
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Grown {
    size: u32,
    old: u32,
    new: u32,
}

impl Default for Grown {
    fn default() -> Self {
        Self { size: 0, old: 0, new: 99 }
    }
}

impl Grows for Grown {
    const FIRST_SIZE: usize = 8;
}

#[test]
fn an_older_programs_structs_are_read_and_written_at_their_own_size() {
    let mut older: [u32; 5] = [8, 1, 8, 2, 12345];
    let (input, output) = sized::both(older.as_mut_ptr().cast::<Grown>());
    let read: Vec<_> = input.each("items", 2).unwrap().map(|item| (item.old, item.new)).collect();
    assert_eq!(read, [(1, 99), (2, 99)]);

    let mut count = 0;
    output.list("items", 2, (&raw mut count).into(), &[3, 4].map(|old| Grown { size: 0, old, new: 5 })).unwrap();
    assert_eq!((older, count), ([8, 3, 8, 4, 12345], 2));

    for size in [0, 4, 16] {
        assert_eq!(cause(sized::both([size; 4].as_mut_ptr().cast::<Grown>()).0.read("item")), Some(Cause::BadSize));
    }
}
