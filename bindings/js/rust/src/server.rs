//! The server.

use surefoot::{BodyId, BuiltinWorld};
use surefoot_net::{BodyChange, ClientId, Server, ServerEvent, ServerSettings};

use crate::Result;
use crate::input::{put_input, read_input};
use crate::io::Io;
use crate::link::{put_message, put_reason, read_delivery, read_fields, read_terms};
use crate::queries::put_hit;
use crate::store::call;
use crate::world::read_keys;

fn with(server: u32, act: fn(&mut Server, &mut Io) -> Result) -> u32 {
    call(|store, io| act(store.servers.get(server)?, io))
}

fn in_world(server: u32, world: u32, act: fn(&mut Server, &mut BuiltinWorld, &mut Io) -> Result) -> u32 {
    call(|store, io| act(store.servers.get(server)?, store.worlds.get(world)?, io))
}

fn read_client(io: &mut Io) -> ClientId {
    ClientId(io.number() as u64)
}

#[unsafe(no_mangle)]
extern "C" fn server_new(world: u32) -> u32 {
    call(|store, io| {
        let (terms, start) = read_terms(store, io, world)?;
        let mut settings = ServerSettings::default();
        for count in [&mut settings.max_clients, &mut settings.max_remotes, &mut settings.max_simulated] {
            *count = io.optional().map_or(*count, |given| given as usize);
        }
        let fields = &mut [
            &mut settings.snapshot_rate,
            &mut settings.interest_radius,
            &mut settings.download_rate,
            &mut settings.simulation_radius,
            &mut settings.timeout,
            &mut settings.history,
            &mut settings.view_tolerance,
            &mut settings.root_motion_speed,
        ];
        read_fields(io, fields);
        store.servers.add(Server::new(terms, settings, start)?, io)
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_next_tick(server: u32) -> u32 {
    with(server, |server, io| {
        io.put(server.next_tick().number() as f64);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_step(server: u32, world: u32) -> u32 {
    in_world(server, world, |server, world, _| Ok(server.step_mut(world)?))
}

#[unsafe(no_mangle)]
extern "C" fn server_receive(server: u32) -> u32 {
    with(server, |server, io| {
        server.receive(read_client(io), &io.bytes);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_poll_packet(server: u32) -> u32 {
    with(server, |server, io| {
        io.put_some(server.poll_packet(), |io, (client, packet)| {
            io.put(client.0 as f64);
            io.bytes = packet;
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_poll_event(server: u32) -> u32 {
    with(server, |server, io| {
        let known = std::iter::from_fn(|| server.poll_event()).find_map(|event| match event {
            ServerEvent::Asked(client) => Some(("asked", client, None, None)),
            ServerEvent::Refused { client, reason, .. } => Some(("refused", client, None, Some(reason))),
            ServerEvent::Left { client, character, reason, .. } => Some(("left", client, character, Some(reason))),
            _ => None,
        });
        io.put_some(known, |io, (name, client, character, reason)| {
            io.put_name(name);
            io.put(client.0 as f64);
            io.put_id(character);
            io.put_some(reason, put_reason);
        });
        Ok(())
    })
}

/// Gives the server a copy of a character, to be played by a client if one is named.
#[unsafe(no_mangle)]
extern "C" fn server_add(server: u32, character: u32) -> u32 {
    call(|store, io| {
        let (server, character) = (store.servers.get(server)?, store.characters.get(character)?.clone());
        Ok(match io.optional() {
            Some(client) => server.admit(ClientId(client as u64), character),
            None => server.add(character),
        }?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_remove(server: u32) -> u32 {
    with(server, |server, io| Ok(server.remove(io.whole()).map(drop)?))
}

#[unsafe(no_mangle)]
extern "C" fn server_set_input(server: u32) -> u32 {
    with(server, |server, io| Ok(server.set_input(io.whole(), read_input(io))?))
}

#[unsafe(no_mangle)]
extern "C" fn server_input(server: u32) -> u32 {
    with(server, |server, io| {
        let input = server.input(io.whole()).unwrap_or_default();
        put_input(io, input);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_kick(server: u32) -> u32 {
    with(server, |server, io| {
        server.kick(read_client(io));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_lose(server: u32) -> u32 {
    with(server, |server, io| {
        server.lose(read_client(io));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_close(server: u32) -> u32 {
    with(server, |server, _| {
        server.close();
        Ok(())
    })
}

/// Sends the bytes to a client if one is named, or else to all.
#[unsafe(no_mangle)]
extern "C" fn server_send(server: u32) -> u32 {
    with(server, |server, io| {
        Ok(match (io.optional(), read_delivery(io)) {
            (Some(client), delivery) => server.send(ClientId(client as u64), delivery, &io.bytes),
            (None, delivery) => server.broadcast(delivery, &io.bytes),
        }?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_poll_message(server: u32) -> u32 {
    with(server, |server, io| {
        // A message that is not a list of bytes is a client's fault, and must not stop the server's loop.
        let sender = std::iter::from_fn(|| server.poll_message()).find(|(_, message)| put_message(io, message).is_ok());
        match sender {
            Some((client, _)) => io.put(client.0 as f64),
            None => io.put(f64::NAN),
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_replicate(server: u32) -> u32 {
    with(server, |server, io| Ok(server.replicate(io.whole())?))
}

#[unsafe(no_mangle)]
extern "C" fn server_change_body(server: u32) -> u32 {
    with(server, |server, io| {
        let (body, tick) = (io.whole(), io.optional().map_or(server.next_tick().number(), |tick| tick as u64));
        let change = match io.whole() {
            0 => BodyChange::Remove,
            1 => BodyChange::Place(io.pose()),
            _ => {
                let (keys, repeat) = read_keys(io);
                BodyChange::Keys { keys, repeat }
            }
        };
        Ok(server.change_body(body, tick, change)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_test_shot(server: u32, world: u32) -> u32 {
    in_world(server, world, |server, world, io| {
        let (client, target) = (read_client(io), BodyId(io.whole()));
        let hit = match server.capsule_seen_by(client, target, world) {
            Some(capsule) => capsule.cast_ray(io.vector(), io.vector())?,
            None => None,
        };
        io.put_some(hit, |io, mut hit| {
            (hit.body, hit.is_character) = (target, true);
            put_hit(io, hit);
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn server_free(server: u32) -> u32 {
    call(|store, _| store.servers.free(server))
}
