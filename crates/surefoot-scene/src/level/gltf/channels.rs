//! The animation channels that translate or rotate nodes.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec4;
use gltf::json::animation::Interpolation;
use gltf::json::validation::Checked;

use super::accessor::Reader;
use super::schema::{Animation, Sampler, item};
use crate::error::{Error, Result};
use crate::level::track::{Property, Track};
use crate::limits;

/// Tracks by node and property. Where two animations drive the same one, the later wins.
pub(super) type Tracks = HashMap<(usize, Property), Arc<Track>>;

pub(super) fn read(reader: &Reader) -> Result<Tracks> {
    let mut tracks = Tracks::new();
    let mut keys = 0;
    for (index, animation) in reader.document.animations.iter().enumerate() {
        add(reader, animation, &mut tracks, &mut keys).map_err(|error| error.about(format!("animation {index}")))?;
    }
    Ok(tracks)
}

fn add(reader: &Reader, animation: &Animation, tracks: &mut Tracks, keys: &mut u64) -> Result<()> {
    let mut period = None;
    for channel in &animation.channels {
        let (node, property) = match channel.target.property() {
            Some((node, "translation")) => (node, Property::Translation),
            Some((node, "rotation")) => (node, Property::Rotation),
            _ => continue,
        };
        item(&reader.document.nodes, node, "node")?;
        let sampler = item(&animation.samplers, channel.sampler.0, "sampler")?;
        *keys = keys.saturating_add(reader.count(sampler.input.0)?);
        limits::check(*keys, limits::ANIMATION_KEYS, "animation keys")?;
        let period = match period {
            Some(known) => known,
            None => *period.insert(length(reader, animation)?),
        };
        tracks.insert((node, property), Arc::new(track(reader, sampler, property, period)?));
    }
    Ok(())
}

/// An animation loops when its longest channel ends, whatever that channel drives.
fn length(reader: &Reader, animation: &Animation) -> Result<f64> {
    animation.samplers.iter().try_fold(0.0, |longest: f64, sampler| {
        let times = reader.elements::<1>(sampler.input.0)?;
        let end = times.count.checked_sub(1).map_or(0.0, |last| times.get(last)[0]);
        if limits::in_range(end) {
            Ok(longest.max(end))
        } else {
            Err(Error::new("a key's time is not a finite number"))
        }
    })
}

fn track(reader: &Reader, sampler: &Sampler, property: Property, period: f64) -> Result<Track> {
    let Checked::Valid(interpolation) = sampler.interpolation else {
        return Err(Error::new("a sampler's interpolation is not STEP, LINEAR or CUBICSPLINE"));
    };
    let (input, output) = (sampler.input.0, sampler.output.0);
    let times = reader.all::<1>(input)?.into_flattened();
    if times.is_empty() || !times.is_sorted() {
        return Err(Error::new(format!("the times in accessor {input} are missing or out of order")));
    }
    let needed = times.len() as u64 * if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    if reader.count(output)? != needed {
        return Err(Error::new(format!("accessor {output} must have a count of {needed} to match its keys' times")));
    }
    let values = match property {
        Property::Translation => reader.all(output)?.into_iter().map(|[x, y, z]| DVec4::new(x, y, z, 0.0)).collect(),
        Property::Rotation => reader.all::<4>(output)?.into_iter().map(DVec4::from).collect(),
    };
    Ok(Track::new(property, interpolation, times, values, period))
}
