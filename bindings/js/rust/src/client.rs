//! The predicting client.

use surefoot::BuiltinWorld;
use surefoot_net::{Client, ClientEvent, ClientSettings, Status};

use crate::Result;
use crate::events::put_event;
use crate::input::read_input;
use crate::io::Io;
use crate::link::{put_message, put_reason, read_delivery, read_fields, read_terms};
use crate::store::call;

fn with(client: u32, act: fn(&mut Client, &mut Io) -> Result) -> u32 {
    call(|store, io| act(store.clients.get(client)?, io))
}

fn report(client: u32, put: fn(&mut Client, &mut Io)) -> u32 {
    call(|store, io| store.clients.get(client).map(|client| put(client, io)))
}

fn draw(client: u32, world: u32, put: fn(&mut Client, &BuiltinWorld, &mut Io)) -> u32 {
    call(|store, io| {
        put(store.clients.get(client)?, store.worlds.get(world)?, io);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_new(world: u32) -> u32 {
    call(|store, io| {
        let (terms, _) = read_terms(store, io, world)?;
        let mut settings = ClientSettings::default();
        let fields = &mut [
            &mut settings.margin,
            &mut settings.upload_rate,
            &mut settings.smoothing,
            &mut settings.snap_distance,
            &mut settings.buffered_snapshots,
            &mut settings.extrapolation,
            &mut settings.timeout,
        ];
        read_fields(io, fields);
        store.clients.add(Client::new(terms, settings)?, io)
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_receive(client: u32) -> u32 {
    with(client, |client, io| io.seconds().map(|now| client.receive(&io.bytes, now)))
}

#[unsafe(no_mangle)]
extern "C" fn client_update(client: u32) -> u32 {
    with(client, |client, io| io.seconds().map(|now| client.update(now)))
}

#[unsafe(no_mangle)]
extern "C" fn client_next_tick(client: u32) -> u32 {
    report(client, |client, io| io.put(client.next_tick().map_or(f64::NAN, |tick| tick.number() as f64)))
}

#[unsafe(no_mangle)]
extern "C" fn client_step(client: u32, world: u32) -> u32 {
    call(|store, io| Ok(store.clients.get(client)?.step(read_input(io), store.worlds.get(world)?).map(drop)?))
}

#[unsafe(no_mangle)]
extern "C" fn client_poll_packet(client: u32) -> u32 {
    report(client, |client, io| io.put_some(client.poll_packet(), |io, packet| io.bytes = packet))
}

#[unsafe(no_mangle)]
extern "C" fn client_poll_event(client: u32) -> u32 {
    report(client, |client, io| {
        let known = std::iter::from_fn(|| client.poll_event()).find_map(|told| match told {
            ClientEvent::Happened { tick, event, .. } => Some(("happened", tick, f64::NAN, Some(event))),
            ClientEvent::Withdrawn { tick, event, .. } => Some(("withdrawn", tick, f64::NAN, Some(event))),
            ClientEvent::Corrected { tick, distance, .. } => Some(("corrected", tick, distance, None)),
            ClientEvent::BodyAppeared { tick, body, .. } => Some(("body-appeared", tick, body.0.into(), None)),
            ClientEvent::BodyVanished { tick, body, .. } => Some(("body-vanished", tick, body.0.into(), None)),
            _ => None,
        });
        let known = known.or_else(|| {
            client.poll_remote_event().map(|told| ("remote", told.tick, told.id.0.into(), Some(told.event)))
        });
        io.put_some(known, |io, (name, tick, number, event)| {
            io.put_name(name);
            io.put_all(&[tick as f64, number]);
            event.into_iter().for_each(|event| put_event(io, event));
        });
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_send(client: u32) -> u32 {
    with(client, |client, io| Ok(client.send(read_delivery(io), &io.bytes)?))
}

#[unsafe(no_mangle)]
extern "C" fn client_poll_message(client: u32) -> u32 {
    report(client, |client, io| {
        if !std::iter::from_fn(|| client.poll_message()).any(|message| put_message(io, &message).is_ok()) {
            io.put(f64::NAN);
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_status(client: u32) -> u32 {
    report(client, |client, io| {
        io.put_id(client.character().and(client.id()));
        io.put(client.fraction());
        let (name, reason) = match client.status() {
            Status::Playing => ("playing", None),
            Status::Waiting => ("waiting", None),
            Status::Ended(reason) => ("ended", Some(reason)),
            _ => ("joining", None),
        };
        io.put_name(name);
        io.put_some(reason, put_reason);
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_stats(client: u32) -> u32 {
    report(client, |client, io| {
        let (stats, traffic) = (client.stats(), client.stats().traffic);
        io.put_all(&[stats.round_trip.as_secs_f64(), stats.loss, stats.largest_correction]);
        let counts = [stats.corrections, stats.ticks, stats.replayed_ticks, stats.lead];
        io.put_all(&counts.map(|count| count as f64));
        io.put_all(&[traffic.bytes_sent, traffic.bytes_received, traffic.dropped.total()].map(|count| count as f64));
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_leave(client: u32) -> u32 {
    report(client, |client, _| client.leave())
}

#[unsafe(no_mangle)]
extern "C" fn client_lose(client: u32) -> u32 {
    report(client, |client, _| client.lose())
}

#[unsafe(no_mangle)]
extern "C" fn client_placement(client: u32, world: u32) -> u32 {
    draw(client, world, |client, world, io| io.put_some(client.placement(world), Io::put_placement))
}

#[unsafe(no_mangle)]
extern "C" fn client_server_placement(client: u32, world: u32) -> u32 {
    draw(client, world, |client, world, io| io.put_some(client.server_placement(world), Io::put_placement))
}

#[unsafe(no_mangle)]
extern "C" fn client_body_pose(client: u32, world: u32) -> u32 {
    draw(client, world, |client, world, io| {
        let pose = client.body_pose(io.whole(), world);
        io.put_some(pose, Io::put_pose);
    })
}

/// Each remote follows a 1, and a 0 ends the list.
#[unsafe(no_mangle)]
extern "C" fn client_remotes(client: u32, world: u32) -> u32 {
    draw(client, world, |client, world, io| {
        for remote in client.remotes(world) {
            io.put(true);
            io.put_placement(remote.placement);
            for vector in [remote.body_forward, remote.body_up, remote.relative_velocity] {
                io.put_vector(vector);
            }
            io.put_all(&[remote.id.0.into(), remote.radius, remote.pitch]);
            io.put_all(&[remote.is_grounded.into(), remote.is_crouched.into()]);
            io.put_name(remote.mode_name);
        }
        io.put(false);
    })
}

#[unsafe(no_mangle)]
extern "C" fn client_free(client: u32) -> u32 {
    call(|store, _| store.clients.free(client))
}
