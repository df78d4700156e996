//! The buffers that carry arguments in and results out.

use surefoot::glam::{DQuat, DVec3};
use surefoot::{BodyId, Layers, Placement, Pose};

use crate::Result;
use crate::store::call;

/// How many numbers the buffer always has room for.
const USUAL_LENGTH: usize = 1024;
/// The most numbers or bytes in one call.
const LONGEST: usize = 1 << 26;

/// A call reads all its arguments, and then writes its results over them. NaN stands for a missing value.
#[derive(Default)]
pub struct Io {
    numbers: Vec<f64>,
    read: usize,
    written: usize,
    /// Whether `numbers` has moved in this call, so that JavaScript needs a new view of it.
    pub has_moved: bool,
    /// Text, packets and saved states.
    pub bytes: Vec<u8>,
    /// Names of modes and events. JavaScript decodes each once, and is given its index after that.
    names: Vec<&'static str>,
}

impl Io {
    pub fn rewind(&mut self) {
        (self.read, self.written, self.has_moved) = (0, 0, false);
    }

    /// Frees the room that a large mesh needed.
    pub fn shrink(&mut self) {
        if self.numbers.len() > USUAL_LENGTH {
            (self.numbers, self.has_moved) = (vec![0.0; USUAL_LENGTH], true);
        }
    }

    #[inline]
    pub fn number(&mut self) -> f64 {
        self.read += 1;
        self.numbers.get(self.read - 1).copied().unwrap_or(f64::NAN)
    }

    pub fn optional(&mut self) -> Option<f64> {
        Some(self.number()).filter(|number| !number.is_nan())
    }

    #[inline]
    pub fn whole(&mut self) -> u32 {
        self.number() as u32
    }

    pub fn flag(&mut self) -> bool {
        self.number() == 1.0
    }

    pub fn id(&mut self) -> Option<BodyId> {
        self.optional().map(|id| BodyId(id as u32))
    }

    pub fn layers(&mut self) -> Option<Layers> {
        self.optional().map(|bits| Layers::from_bits(bits as u32))
    }

    #[inline]
    pub fn vector(&mut self) -> DVec3 {
        DVec3::new(self.number(), self.number(), self.number())
    }

    /// A position, and then a quaternion, or three angles and NaN.
    pub fn pose(&mut self) -> Pose {
        let (position, turn) = (self.vector(), self.vector());
        let quaternion = self.optional().map(|w| DQuat::from_xyzw(turn.x, turn.y, turn.z, w));
        Pose::new(position, quaternion.unwrap_or_else(|| surefoot::math::euler(turn)))
    }

    /// A count, and that many numbers.
    pub fn list(&mut self) -> Vec<f64> {
        let count = (self.whole() as usize).min(self.numbers.len());
        (0..count).map(|_| self.number()).collect()
    }

    pub fn put(&mut self, number: impl Into<f64>) {
        self.put_all(&[number.into()]);
    }

    pub fn put_all(&mut self, numbers: &[f64]) {
        let end = self.written + numbers.len();
        if end > self.numbers.len() {
            self.numbers.resize(end + end / 2, 0.0);
            self.has_moved = true;
        }
        self.numbers[self.written..end].copy_from_slice(numbers);
        self.written = end;
    }

    pub fn put_id(&mut self, id: Option<BodyId>) {
        self.put(id.map_or(f64::NAN, |id| id.0.into()));
    }

    pub fn put_vector(&mut self, vector: DVec3) {
        self.put_all(&vector.to_array());
    }

    pub fn put_pose(&mut self, pose: Pose) {
        self.put_vector(pose.position);
        self.put_all(&pose.rotation.to_array());
    }

    pub fn put_placement(&mut self, placement: Placement) {
        self.put_pose(Pose::new(placement.position, placement.rotation()));
        self.put_vector(placement.forward);
        self.put_vector(placement.up);
        self.put(placement.height);
    }

    pub fn put_name(&mut self, name: &'static str) {
        let index = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        self.put(index as u32);
    }

    /// Says whether there is a value, and then writes it.
    pub fn put_some<T>(&mut self, value: Option<T>, put: impl FnOnce(&mut Self, T)) {
        self.put(value.is_some());
        if let Some(value) = value {
            put(self, value);
        }
    }
}

fn resize<T: Clone + Default>(buffer: &mut Vec<T>, length: u32) -> Result {
    let length = length as usize;
    if length > LONGEST || buffer.try_reserve_exact(length.saturating_sub(buffer.len())).is_err() {
        return Err(format!("there is no room for {length} values in one call").into());
    }
    buffer.resize(length, T::default());
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn numbers_reserve(length: u32) -> u32 {
    call(|_, io| {
        io.has_moved = true;
        resize(&mut io.numbers, length.max(USUAL_LENGTH as u32))
    })
}

#[unsafe(no_mangle)]
extern "C" fn bytes_resize(length: u32) -> u32 {
    call(|_, io| resize(&mut io.bytes, length))
}

#[unsafe(no_mangle)]
extern "C" fn numbers_address() -> usize {
    crate::store::with_io(|io| io.numbers.as_mut_ptr().expose_provenance())
}

#[unsafe(no_mangle)]
extern "C" fn numbers_length() -> usize {
    crate::store::with_io(|io| io.numbers.len())
}

#[unsafe(no_mangle)]
extern "C" fn bytes_address() -> usize {
    crate::store::with_io(|io| io.bytes.as_mut_ptr().expose_provenance())
}

#[unsafe(no_mangle)]
extern "C" fn bytes_length() -> usize {
    crate::store::with_io(|io| io.bytes.len())
}

#[unsafe(no_mangle)]
extern "C" fn name_address(index: usize) -> usize {
    crate::store::with_io(|io| io.names.get(index).map_or(0, |name| name.as_ptr().expose_provenance()))
}

#[unsafe(no_mangle)]
extern "C" fn name_length(index: usize) -> usize {
    crate::store::with_io(|io| io.names.get(index).map_or(0, |name| name.len()))
}
