//! Writing each client's snapshots.
//!
//! The ticks on which any snapshot is due are rounds. In each:
//!
//! 1. Every character is rounded once, for all clients, and kept as a possible baseline (`rounds`).
//! 2. For each client that is due, the characters and bodies in its interest are found (`interest`).
//! 3. What it cannot do without is written: its own state, what it rides, its neighbours and its stream (`writer`).
//! 4. The rest of its byte budget is filled, by importance times age (`fill`), with records that clients share (`coder`).
//! 5. What each packet held is kept until the client acknowledges it or is seen to have lost it (`downlink`).

mod coder;
mod downlink;
mod fill;
mod interest;
mod rounds;
mod writer;

use std::sync::Arc;

use surefoot::{Aabb, BodyId, limits};

pub(super) use self::downlink::Downlink;
use self::fill::Fill;
use self::interest::{Interest, Places};
use self::rounds::Rounds;
use self::writer::{Buffers, Platform, SnapshotWriter};
use super::Server;
use super::member::Member;
use crate::error::invalid;
use crate::wire::snapshot::neighbour_bytes;
use crate::wire::{Own, PlatformPose};
use crate::{Error, MAX_STATE, NetGame};

/// What is kept from one round of snapshots to the next, for all clients.
#[derive(Debug, Default)]
pub(super) struct Snapshots {
    rounds: Rounds,
    // The rest is only kept for its memory.
    places: Places,
    interest: Interest,
    fill: Fill,
    buffers: Buffers,
}

impl<G: NetGame> Server<G> {
    /// `platforms` are by rising id.
    pub(super) fn send_snapshots(
        &mut self,
        platforms: &[(PlatformPose, Aabb)],
        parent_of: impl Fn(BodyId) -> Option<BodyId>,
    ) -> Result<(), Error> {
        let Self { now, terms, settings, members, characters, peers, packets, stats, snapshots, .. } = self;
        let Snapshots { rounds, places, interest, fill, buffers } = snapshots;
        let (now, interval) = (*now, i64::from(settings.rules(terms).interval));
        let is_regular = |phase: i64| (now + phase) % interval == 0;
        if !peers.values().any(|peer| peer.character.is_some() && (peer.is_urgent || is_regular(peer.phase))) {
            return Ok(());
        }
        let has_anyone_gone = rounds.record(now, members, terms);
        places.list(members, characters);
        fill.begin_round(rounds.now().remotes.len());
        let platforms: Vec<Platform> = platforms.iter().map(Platform::of).collect();
        if has_anyone_gone {
            let is_here = |id: &BodyId| members.binary_search_by_key(id, |member| member.id).is_ok();
            peers.values_mut().for_each(|peer| peer.downlink.importance.retain(|id, _| is_here(id)));
        }

        let (mut as_neighbour, mut result) = (vec![None; members.len()], Ok(()));
        // Clients that are close share most of what they are sent, so this order keeps it in the processor's cache.
        for own in 0..places.all().len() {
            let index = places.all()[own].index;
            let Some((client, peer)) = members[index].owner.and_then(|id| Some((id, peers.get_mut(&id)?))) else {
                continue;
            };
            let is_regular = is_regular(peer.phase);
            if !std::mem::take(&mut peer.is_urgent) && !is_regular {
                continue;
            }
            let (member, character, report) = (&members[index], &characters[index], peer.report(now));
            interest.find(places, own, &peer.downlink.importance, settings);
            let mut writer =
                SnapshotWriter::new(&mut peer.downlink, buffers, rounds, terms, settings, &peer.stats.traffic);

            let state: Arc<[u8]> = character.state().to_bytes().into();
            if state.len() <= MAX_STATE {
                let events_after = member.events_after.max(writer.owner_acknowledged());
                let events = member.events.iter().copied().filter(|&(at, _)| at > events_after).collect();
                let (teleports, stream_length) = (member.teleports, peer.outbox.written());
                writer.own(Own { report, is_regular, teleports, stream_length, state, events, events_after });
            } else {
                result = Err(invalid("a state", format!("takes {} bytes, but may take {MAX_STATE}", state.len())));
            }

            // The platform underfoot shares a packet with the state that was measured on it.
            let chain = std::iter::successors(character.base(), |&body| parent_of(body));
            let carriers = [chain.take(limits::PARENT_DEPTH + 1).last(), member.steered];
            let find = |id| platforms.binary_search_by_key(&id, |platform| platform.id).ok();
            carriers.into_iter().flatten().filter_map(find).for_each(|found| writer.carrier(&platforms[found]));

            let mut neighbours = Vec::new();
            for other in interest.neighbours(places, own, settings) {
                let bytes = as_neighbour[other].get_or_insert_with(|| {
                    let Member { given, teleports, .. } = &members[other];
                    neighbour_bytes(&characters[other].state().to_bytes(), given, *teleports)
                });
                neighbours.extend(Some(members[other].id).filter(|&id| writer.neighbour(id, bytes)));
            }
            writer.stream(&peer.outbox);
            // A snapshot that comes early is for the owner. The others keep their pace, and their share of the budget.
            if is_regular {
                fill.list(&mut writer, interest, places, (&platforms, character.position()), &carriers);
                let (count, bytes) = fill.write(&mut writer, &platforms, members);
                (stats.remotes_sent, stats.remote_bytes) = (stats.remotes_sent + count, stats.remote_bytes + bytes);
            }
            for packet in writer.finish() {
                peer.stats.traffic.sent(&packet);
                packets.push_back((client, packet));
            }
            members[index].neighbours = neighbours;
        }
        result
    }
}
