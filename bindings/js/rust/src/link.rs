//! A simulated network link, and what the server and the client share.

use std::time::Duration;

use surefoot::World;
use surefoot_net::{Conditions, Delivery, Link, Message, Reason, Terms};

use crate::Result;
use crate::config::read_config;
use crate::io::Io;
use crate::store::{Store, call};

impl Io {
    pub fn seconds(&mut self) -> Result<Duration> {
        let seconds = self.number();
        if !(0.0..=1e12).contains(&seconds) {
            return Err(format!("a time is {seconds}, but must be from 0 to 1e12 seconds").into());
        }
        Ok(Duration::from_secs_f64(seconds))
    }
}

/// The config is in the numbers, and the game's own text, if there is one, in the bytes.
pub fn read_terms(store: &mut Store, io: &mut Io, world: u32) -> Result<(Terms, u64)> {
    let config = read_config(store, io)?;
    let world = store.worlds.get(world)?;
    let terms = Terms::new(io.number(), world, &config)?;
    let terms = if io.bytes.is_empty() { terms } else { terms.with_game(&io.bytes)? };
    Ok((terms, world.now().number()))
}

/// Lays the numbers that are given over the defaults.
pub fn read_fields(io: &mut Io, fields: &mut [&mut f64]) {
    for field in fields {
        **field = io.optional().unwrap_or(**field);
    }
}

pub fn read_delivery(io: &mut Io) -> Delivery {
    if io.flag() { Delivery::Reliable } else { Delivery::Unreliable }
}

pub fn put_message(io: &mut Io, message: &Message) -> Result {
    io.bytes = message.read()?;
    io.put(message.tick() as f64);
    Ok(())
}

pub fn put_reason(io: &mut Io, reason: Reason) {
    io.bytes = reason.to_string().into_bytes();
    io.put_name(match reason {
        Reason::Version => "version",
        Reason::TickRate => "tick-rate",
        Reason::Level => "level",
        Reason::Config => "config",
        Reason::Full => "full",
        Reason::Kicked => "kicked",
        Reason::Closed => "closed",
        Reason::Left => "left",
        Reason::TimedOut => "timed-out",
        _ => "lost",
    });
}

fn read_conditions(io: &mut Io) -> Result<Conditions> {
    Ok(Conditions::new(io.seconds()?, io.seconds()?, io.number())?)
}

#[unsafe(no_mangle)]
extern "C" fn link_new(seed: u32) -> u32 {
    call(|store, io| store.links.add(Link::new(read_conditions(io)?, seed.into()), io))
}

#[unsafe(no_mangle)]
extern "C" fn link_set_conditions(link: u32) -> u32 {
    call(|store, io| {
        store.links.get(link)?.set_conditions(read_conditions(io)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn link_send(link: u32) -> u32 {
    call(|store, io| {
        store.links.get(link)?.send(io.bytes.clone(), io.seconds()?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn link_receive(link: u32) -> u32 {
    call(|store, io| {
        let packet = store.links.get(link)?.receive(io.seconds()?);
        io.put_some(packet, |io, packet| io.bytes = packet);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn link_free(link: u32) -> u32 {
    call(|store, _| store.links.free(link))
}
