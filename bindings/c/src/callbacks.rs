//! Calling the game, and lending it the tick's context for as long as that call lasts.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

use surefoot::modes::{Context, Next};

use crate::custom::{Block, Custom};
use crate::edge::{Cause, Fault, Result, User};
use crate::game::{Condition, Hook, Release, Step};
use crate::motor::Motor;

/// What a motor's handle stands for.
pub struct Loan<'a, 'b> {
    pub context: &'a mut Context<'b, Custom>,
    /// What follows. Only a mode's step has one.
    pub next: Option<Next<Custom>>,
}

/// The mark of a handle whose loan is not in any table.
pub enum Lent {}

/// Each thread numbers its loans within a range of this size, so that one thread's handle means nothing on another.
const LOANS_PER_THREAD: u64 = 1 << 44;

thread_local! {
    /// The handle and the loan of the callback that is running, or 0 and null.
    static CURRENT: Cell<(u64, *mut ())> = const { Cell::new((0, std::ptr::null_mut())) };
    static LAST_ID: Cell<u64> = {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        Cell::new(THREADS.fetch_add(1, Ordering::Relaxed).wrapping_mul(LOANS_PER_THREAD))
    };
}

/// The game gets a copy of its data, which no Rust reference overlaps.
#[repr(align(16))]
struct Aligned(Block);

fn lend<T>(loan: &mut Loan<'_, '_>, call: impl FnOnce(Motor, User) -> T) -> T {
    let (mut data, size) = (Aligned(*loan.context.data), loan.context.game_config.0.data_size);
    let id = LAST_ID.get().wrapping_add(1);
    LAST_ID.set(id);
    // `call` cannot unwind, being `extern "C"`, so the outer loan is always put back.
    let outer = CURRENT.replace((id, (&raw mut *loan).cast()));
    let result = call(Motor::from_id(id), User((&raw mut data).cast()));
    CURRENT.set(outer);
    loan.context.data.0[..size].copy_from_slice(&data.0.0[..size]);
    result
}

/// Runs `work` on the loan that a motor's handle stands for. It must not call the game.
pub fn borrow<T>(motor: Motor, work: impl FnOnce(&mut Loan<'_, '_>) -> Result<T>) -> Result<T> {
    match CURRENT.get() {
        _ if motor.id() == 0 => Err(Fault::new(Cause::Null, "the sf_motor is null")),
        // SAFETY: the id is current only while `lend` waits on this thread with the loan borrowed, and since `work`
        // does not call the game, nothing else reaches the loan meanwhile. `work` takes any lifetimes, so it keeps
        // nothing.
        (id, loan) if id == motor.id() => work(unsafe { &mut *loan.cast() }),
        _ => Err(Fault::new(Cause::BadHandle, "an sf_motor works only within its callback, on that callback's thread")),
    }
}

pub fn condition(context: &mut Context<'_, Custom>, callback: Condition, user: User) -> bool {
    let Some(callback) = callback else { return false };
    // SAFETY: by the header's contract the game's functions have these types, last as long as it does, and return.
    lend(&mut Loan { context, next: None }, |motor, data| unsafe { callback(motor, data, user) }).get()
}

pub fn hook(context: &mut Context<'_, Custom>, callback: Hook, user: User) {
    let Some(callback) = callback else { return };
    // SAFETY: as in `condition`.
    lend(&mut Loan { context, next: None }, |motor, data| unsafe { callback(motor, data, user) });
}

pub fn tick(context: &mut Context<'_, Custom>, callback: Step, user: User, dt: f64) {
    play(&mut Loan { context, next: None }, callback, user, dt);
}

pub fn step(context: &mut Context<'_, Custom>, callback: Step, user: User, dt: f64) -> Next<Custom> {
    let mut loan = Loan { context, next: Some(Next::stay()) };
    play(&mut loan, callback, user, dt);
    loan.next.unwrap_or_else(Next::stay)
}

fn play(loan: &mut Loan<'_, '_>, callback: Step, user: User, dt: f64) {
    let Some(callback) = callback else { return };
    // SAFETY: as in `condition`.
    lend(loan, |motor, data| unsafe { callback(motor, data, user, dt) });
}

pub fn release(callback: Release, user: User) {
    if let Some(callback) = callback {
        // SAFETY: as in `condition`.
        unsafe { callback(user) }
    }
}
