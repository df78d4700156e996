//! Numbers out of accessors: interleaved, sparse or quantised, and checked against the bytes that are really there.

use std::borrow::Cow;

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;

use super::buffers::Buffers;
use super::schema::{Accessor, Document, Sparse, Whole, item};
use crate::error::{Error, Result};
use crate::limits::{self, Budget};

pub(super) struct Reader<'a> {
    pub document: &'a Document,
    pub buffers: Buffers<'a>,
    /// Sparse elements decoded so far. Many small primitives may share one large sparse accessor.
    replaced: Budget,
    /// Morph targets and joints applied to vertices so far.
    pub deformed: Budget,
}

/// Where a run of elements lies in a buffer view.
struct Run {
    view: usize,
    offset: u64,
    count: u64,
    component: ComponentType,
    normalized: bool,
}

/// Elements of `N` numbers that are known to lie within their bytes, and are decoded one at a time.
struct Packed<'a, const N: usize> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    component: ComponentType,
    normalized: bool,
}

/// An accessor's elements. Reading only those in use keeps a vertex array that many primitives share cheap.
pub(super) struct Elements<'a, const N: usize> {
    pub count: usize,
    dense: Option<Packed<'a, N>>,
    /// Replacements, in order of index.
    sparse: Vec<(usize, [f64; N])>,
}

impl<const N: usize> Elements<'_, N> {
    /// Elements that a decoder wrote one after another.
    #[cfg(feature = "compression")]
    pub fn decoded(bytes: Vec<u8>, component: ComponentType, normalized: bool) -> Self {
        let stride = N * component.size();
        let count = bytes.len() / stride;
        Self { count, dense: Some(Packed { bytes: bytes.into(), stride, component, normalized }), sparse: Vec::new() }
    }

    /// The element at an `index` below `count`.
    pub fn get(&self, index: usize) -> [f64; N] {
        match self.sparse.binary_search_by_key(&index, |&(replaced, _)| replaced) {
            Ok(found) => self.sparse[found].1,
            Err(_) => self.dense.as_ref().map_or([0.0; N], |dense| dense.get(index)),
        }
    }
}

impl<const N: usize> Packed<'_, N> {
    fn get(&self, index: usize) -> [f64; N] {
        std::array::from_fn(|lane| {
            let at = &self.bytes[index * self.stride + lane * self.component.size()..];
            let (value, largest) = match self.component {
                ComponentType::I8 => (f64::from(at[0].cast_signed()), 127.0),
                ComponentType::U8 => (f64::from(at[0]), 255.0),
                ComponentType::I16 => (f64::from(i16::from_le_bytes([at[0], at[1]])), 32767.0),
                ComponentType::U16 => (f64::from(u16::from_le_bytes([at[0], at[1]])), 65535.0),
                ComponentType::U32 => return f64::from(u32::from_le_bytes([at[0], at[1], at[2], at[3]])),
                ComponentType::F32 => return f64::from(f32::from_le_bytes([at[0], at[1], at[2], at[3]])),
            };
            if self.normalized { (value / largest).max(-1.0) } else { value }
        })
    }
}

fn component_type(code: Whole) -> Option<ComponentType> {
    use ComponentType::{F32, I8, I16, U8, U16, U32};
    [I8, U8, I16, U16, U32, F32].into_iter().find(|component| component.as_gl_enum() as usize == code.0)
}

impl<'a> Reader<'a> {
    pub fn new(document: &'a Document, buffers: Buffers<'a>) -> Self {
        let replaced = Budget::new(limits::VERTICES, "sparse elements");
        Self { document, buffers, replaced, deformed: Budget::new(4 * limits::VERTICES, "morph and skin weights") }
    }

    /// The number of elements that an accessor claims, without loading anything.
    pub fn count(&self, accessor: usize) -> Result<u64> {
        Ok(item(&self.document.accessors, accessor, "accessor")?.count.wide())
    }

    pub fn elements<const N: usize>(&self, accessor: usize) -> Result<Elements<'_, N>> {
        let source = item(&self.document.accessors, accessor, "accessor")?;
        self.open(source).map_err(|error| error.about(format!("accessor {accessor}")))
    }

    /// Every element of an accessor whose count the caller has checked against a limit.
    pub fn all<const N: usize>(&self, accessor: usize) -> Result<Vec<[f64; N]>> {
        let elements = self.elements(accessor)?;
        let all: Vec<_> = (0..elements.count).map(|index| elements.get(index)).collect();
        if all.as_flattened().iter().copied().all(limits::in_range) {
            Ok(all)
        } else {
            Err(Error::new(format!("accessor {accessor} holds a number that is not finite or is out of range")))
        }
    }

    fn open<const N: usize>(&self, source: &Accessor) -> Result<Elements<'_, N>> {
        let (Some(component), Checked::Valid(shape)) = (component_type(source.component_type), source.shape) else {
            return Err(Error::new("its `type` or `componentType` is not valid"));
        };
        if shape.multiplicity() != N {
            return Err(Error::new(format!("its elements have {} numbers, and {N} are needed", shape.multiplicity())));
        }
        let (count, offset, normalized) = (source.count.wide(), source.byte_offset.wide(), source.normalized);
        let dense = source.buffer_view.map(|view| Run { view: view.0, offset, count, component, normalized });
        let dense = dense.map(|run| self.packed(&run)).transpose()?;
        limits::check(count, limits::VERTICES, "elements")?;
        let sparse = source.sparse.as_ref().map(|sparse| self.replacements(sparse, count, component, normalized));
        Ok(Elements { count: count as usize, dense, sparse: sparse.transpose()?.unwrap_or_default() })
    }

    fn replacements<const N: usize>(
        &self,
        sparse: &Sparse,
        accessor_count: u64,
        component: ComponentType,
        normalized: bool,
    ) -> Result<Vec<(usize, [f64; N])>> {
        let Sparse { count, indices, values } = sparse;
        let (Some(index_type), true) = (component_type(indices.component_type), count.wide() <= accessor_count) else {
            return Err(Error::new("its sparse `count` or `componentType` is not valid"));
        };
        let count = count.wide();
        self.replaced.spend(count)?;
        let (view, offset) = (indices.buffer_view.0, indices.byte_offset.wide());
        let places = self.packed::<1>(&Run { view, offset, count, component: index_type, normalized: false })?;
        let (view, offset) = (values.buffer_view.0, values.byte_offset.wide());
        let values = self.packed(&Run { view, offset, count, component, normalized })?;
        let mut pairs: Vec<_> = (0..count as usize).map(|i| (places.get(i)[0] as usize, values.get(i))).collect();
        pairs.sort_by_key(|&(place, _)| place);
        match pairs.last() {
            Some(&(last, _)) if last as u64 >= accessor_count => {
                Err(Error::new(format!("it replaces element {last}, but has {accessor_count}")))
            }
            _ => Ok(pairs),
        }
    }

    fn packed<const N: usize>(&self, run: &Run) -> Result<Packed<'_, N>> {
        let Run { view: number, offset, count, component, normalized } = *run;
        let view = item(&self.document.buffer_views, number, "buffer view")?;
        let size = N * component.size();
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(size);
        if stride < size {
            return Err(Error::new(format!(
                "buffer view {number} has a stride of {stride} for elements of {size} bytes"
            )));
        }
        let length = view.byte_length.wide();
        let needed = count.checked_sub(1).map_or(0, |last| u128::from(last) * stride as u128 + size as u128);
        if u128::from(offset) + needed > u128::from(length) {
            return Err(Error::new(format!(
                "its count of {count} needs {needed} bytes from offset {offset}, but buffer view {number} has {length}"
            )));
        }
        Ok(Packed { bytes: self.buffers.view(number)?[offset as usize..].into(), stride, component, normalized })
    }
}
