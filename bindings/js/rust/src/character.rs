//! Spawning, stepping, reading and changing a character.

use surefoot::config::CharacterShape;
use surefoot::{BodyId, Character, Finish, LayeredMove, Spawn, State, ViewSmoother, World};

use crate::Result;
use crate::config::{put_config, read_config};
use crate::events::{put_contact, put_events};
use crate::input::read_input;
use crate::io::Io;
use crate::store::{Store, call};
use crate::world::read_tick;

/// Who holds a character, by handle.
#[derive(Clone, Copy)]
pub enum Place {
    Own(u32),
    #[cfg(feature = "net")]
    Server(u32, BodyId),
    #[cfg(feature = "net")]
    Client(u32),
}

impl Place {
    pub fn read(io: &mut Io) -> Self {
        match (io.whole(), io.whole(), BodyId(io.whole())) {
            #[cfg(feature = "net")]
            (1, server, id) => Self::Server(server, id),
            #[cfg(feature = "net")]
            (2, client, _) => Self::Client(client),
            (_, character, _) => Self::Own(character),
        }
    }

    pub fn find(self, store: &mut Store) -> Result<&Character> {
        Ok(match self {
            Self::Own(character) => store.characters.get(character)?,
            #[cfg(feature = "net")]
            Self::Server(server, id) => store.servers.get(server)?.character(id).ok_or("the character has left")?,
            #[cfg(feature = "net")]
            Self::Client(client) => store.clients.get(client)?.character().ok_or("the client has no character")?,
        })
    }

    fn edit(self, store: &mut Store, change: &mut dyn FnMut(&mut Character) -> Result) -> Result {
        match self {
            Self::Own(character) => change(store.characters.get(character)?),
            #[cfg(feature = "net")]
            Self::Server(server, id) => store.servers.get(server)?.edit(id, change)?,
            #[cfg(feature = "net")]
            Self::Client(_) => Err("only the server changes a client's character".into()),
        }
    }
}

pub fn put_shape(io: &mut Io, shape: CharacterShape) {
    io.put_name(match shape {
        CharacterShape::Cylinder => "cylinder",
        CharacterShape::Box => "box",
        _ => "capsule",
    });
}

fn read(report: fn(&Character, &mut Io) -> Result) -> u32 {
    call(|store, io| report(Place::read(io).find(store)?, io))
}

fn edit(change: fn(&mut Character, &mut Io) -> std::result::Result<(), surefoot::Error>) -> u32 {
    call(|store, io| Place::read(io).edit(store, &mut |character| Ok(change(character, io)?)))
}

#[unsafe(no_mangle)]
extern "C" fn character_spawn(world: u32, id: u32) -> u32 {
    call(|store, io| {
        let config = read_config(store, io)?;
        let spawn = Spawn::at(io.vector()).facing(io.number()).with_up(io.vector()).with_velocity(io.vector());
        store.characters.add(Character::spawn(config, spawn.with_id(id), store.worlds.get(world)?)?, io)
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_step(character: u32, world: u32) -> u32 {
    call(|store, io| {
        let world = store.worlds.get(world)?;
        let (tick, input) = (read_tick(io, world), read_input(io));
        put_events(io, store.characters.get(character)?.step(input, world, tick)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_move_and_slide(character: u32, world: u32) -> u32 {
    call(|store, io| {
        let world = store.worlds.get(world)?;
        let (tick, velocity) = (read_tick(io, world), io.vector());
        put_events(io, store.characters.get(character)?.move_and_slide(velocity, world, tick)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_free(character: u32) -> u32 {
    call(|store, _| store.characters.free(character))
}

#[unsafe(no_mangle)]
extern "C" fn character_motion() -> u32 {
    read(|character, io| {
        io.put_vector(character.position());
        io.put_vector(character.velocity());
        io.put_vector(character.relative_velocity());
        io.put(character.is_grounded());
        io.put_id(character.base());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_stance() -> u32 {
    read(|character, io| {
        for vector in [character.forward(), character.up(), character.body_forward(), character.body_up()] {
            io.put_vector(vector);
        }
        io.put_all(&[character.yaw(), character.radius(), character.height(), character.is_crouched().into()]);
        io.put_name(character.mode_name());
        put_shape(io, character.shape());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_events() -> u32 {
    read(|character, io| {
        put_events(io, character.outcome());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_contacts() -> u32 {
    read(|character, io| {
        let contacts = character.outcome().contacts();
        io.put(contacts.len() as u32);
        contacts.iter().for_each(|contact| put_contact(io, *contact));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_impulses() -> u32 {
    read(|character, io| {
        let impulses = character.outcome().impulses();
        io.put(impulses.len() as u32);
        for impulse in impulses {
            io.put(impulse.body.0);
            io.put_vector(impulse.point);
            io.put_vector(impulse.impulse);
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_volumes() -> u32 {
    read(|character, io| {
        io.put(character.volumes().count() as u32);
        character.volumes().for_each(|volume| io.put(volume.0));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_interpolate() -> u32 {
    read(|character, io| {
        let placement = character.outcome().interpolate(io.number());
        io.put_placement(placement);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_config() -> u32 {
    read(|character, io| put_config(io, character.config()))
}

#[unsafe(no_mangle)]
extern "C" fn character_save() -> u32 {
    read(|character, io| {
        io.bytes = character.state().to_bytes();
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_configure() -> u32 {
    call(|store, io| {
        let (place, config) = (Place::read(io), read_config(store, io)?);
        place.edit(store, &mut |character| Ok(character.set_config(config.clone())?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_restore() -> u32 {
    edit(|character, io| State::from_bytes(&io.bytes).map(|state| character.set_state(state)))
}

#[unsafe(no_mangle)]
extern "C" fn character_add_impulse() -> u32 {
    edit(|character, io| character.add_impulse(io.vector()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_velocity() -> u32 {
    edit(|character, io| character.set_velocity(io.vector()))
}

#[unsafe(no_mangle)]
extern "C" fn character_teleport() -> u32 {
    edit(|character, io| character.teleport(io.vector()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_up() -> u32 {
    edit(|character, io| character.set_up(io.vector()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_yaw() -> u32 {
    edit(|character, io| character.set_yaw(io.number()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_speed_scale() -> u32 {
    edit(|character, io| character.set_speed_scale(io.number()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_gravity_scale() -> u32 {
    edit(|character, io| character.set_gravity_scale(io.number()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_capsule_scale() -> u32 {
    edit(|character, io| character.set_capsule_scale(io.number(), io.number()))
}

#[unsafe(no_mangle)]
extern "C" fn character_set_parent() -> u32 {
    edit(|character, io| {
        character.set_parent(io.id());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_cancel_moves() -> u32 {
    edit(|character, io| {
        character.cancel_moves(io.whole() as u8);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn character_add_move() -> u32 {
    edit(|character, io| character.add_move(read_move(io)))
}

fn read_move(io: &mut Io) -> LayeredMove {
    let duration = io.number();
    let mut layered = match (io.whole(), io.vector()) {
        (0, velocity) => LayeredMove::constant(velocity, duration),
        (1, centre) => LayeredMove::radial(centre, io.number(), duration),
        (2, travel) => LayeredMove::jump_arc(travel, io.number(), duration),
        (_, target) => match io.id() {
            Some(body) => LayeredMove::to_point_on(body, target, duration),
            None => LayeredMove::to_point(target, duration),
        },
    };
    if io.flag() {
        layered = layered.additive();
    }
    if io.flag() {
        layered = layered.with_gravity();
    }
    layered = layered.with_priority(io.number() as i8).with_tag(io.whole() as u8);
    match io.optional().map(|kind| kind as u32) {
        None => layered,
        Some(0) => layered.finishing(Finish::Discard),
        Some(1) => layered.finishing(Finish::Keep),
        Some(2) => layered.finishing(Finish::Clamp(io.number())),
        Some(_) => layered.finishing(Finish::Set(io.vector())),
    }
}

#[unsafe(no_mangle)]
extern "C" fn smoother_new() -> u32 {
    call(|store, io| store.smoothers.add(io.optional().map(ViewSmoother::new).unwrap_or_default(), io))
}

#[unsafe(no_mangle)]
extern "C" fn smoother_follow(smoother: u32, world: u32) -> u32 {
    call(|store, io| {
        let (mut next, dt) = (*store.smoothers.get(smoother)?, store.worlds.get(world)?.now().dt());
        next.follow(Place::read(io).find(store)?.outcome(), dt);
        *store.smoothers.get(smoother)? = next;
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn smoother_placement(smoother: u32) -> u32 {
    call(|store, io| {
        let smoother = *store.smoothers.get(smoother)?;
        let (outcome, fraction) = (Place::read(io).find(store)?.outcome(), io.number());
        let mut placement = smoother.placement(outcome, fraction);
        placement.height = smoother.eye_height(fraction);
        io.put_placement(placement);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn smoother_free(smoother: u32) -> u32 {
    call(|store, _| store.smoothers.free(smoother))
}
