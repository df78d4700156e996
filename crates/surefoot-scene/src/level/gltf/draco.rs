//! Primitives that `KHR_draco_mesh_compression` has packed.

#[cfg(not(feature = "compression"))]
pub(super) use self::absent::Stream;
#[cfg(feature = "compression")]
pub(super) use self::present::Stream;

#[cfg(feature = "compression")]
mod present {
    use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};
    use gltf::json::accessor::ComponentType;

    use crate::error::{Error, Result};
    use crate::level::gltf::accessor::{Elements, Reader};
    use crate::limits;

    /// A decoded primitive.
    pub(in crate::level::gltf) struct Stream(draco_core::Mesh);

    impl Stream {
        /// Refuses a stream of more than `most_triangles` from its header.
        pub fn decode(reader: &Reader, view: usize, most_triangles: u64) -> Result<Self> {
            let (source, budget) = (reader.buffers.view(view)?, &reader.buffers.bytes);
            let most = DecodeLimits::default()
                .with_max_faces(most_triangles)
                .with_max_points(limits::VERTICES)
                .with_max_decoded_bytes(budget.left());
            let mut mesh = draco_core::Mesh::new();
            MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(most), &mut mesh).map_err(
                |fault| {
                    Error::new(match fault.kind() {
                        ErrorKind::LimitExceeded => {
                            format!("its Draco data is larger than its accessors or the limits allow: {fault}")
                        }
                        _ => format!("its Draco data cannot be decoded: {fault}"),
                    })
                },
            )?;
            limits::check(mesh.num_points() as u64, limits::VERTICES, "vertices")?;
            // Many primitives may share one stream, and each pays for it.
            let sizes = (0..mesh.num_attributes()).map(|index| mesh.attribute(index).buffer().data_size());
            budget.spend((source.len() + sizes.sum::<usize>()) as u64)?;
            Ok(Self(mesh))
        }

        pub fn triangles(&self) -> Vec<[usize; 3]> {
            self.0.faces().iter().map(|face| face.map(|corner| corner.0 as usize)).collect()
        }

        /// The attribute with this `id`, with an element for each vertex.
        pub fn elements<const N: usize>(
            &self,
            reader: &Reader,
            id: usize,
            normalized: bool,
        ) -> Result<Elements<'static, N>> {
            let unfit = || Error::new(format!("its Draco data has no attribute {id} with {N} numbers for each vertex"));
            let attribute = u32::try_from(id).ok().and_then(|id| self.0.attribute_by_unique_id(id));
            let attribute = attribute.filter(|found| usize::from(found.num_components()) == N).ok_or_else(unfit)?;
            let component = match attribute.data_type() {
                DataType::Int8 => ComponentType::I8,
                DataType::Uint8 => ComponentType::U8,
                DataType::Int16 => ComponentType::I16,
                DataType::Uint16 => ComponentType::U16,
                DataType::Uint32 => ComponentType::U32,
                DataType::Float32 => ComponentType::F32,
                _ => return Err(unfit()),
            };
            let (size, mut bytes) = (N * component.size(), Vec::new());
            reader.buffers.bytes.spend(size as u64 * self.0.num_points() as u64)?;
            for point in 0..self.0.num_points() as u32 {
                let start = (attribute.mapped_index(PointIndex(point)).0 as usize)
                    .checked_mul(attribute.byte_stride() as usize);
                let value = start.and_then(|start| attribute.buffer().data().get(start..)?.get(..size));
                bytes.extend(value.ok_or_else(unfit)?);
            }
            Ok(Elements::decoded(bytes, component, normalized))
        }
    }
}

#[cfg(not(feature = "compression"))]
mod absent {
    use crate::error::{Error, Result};
    use crate::level::gltf::accessor::{Elements, Reader};

    pub(in crate::level::gltf) enum Stream {}

    impl Stream {
        pub fn decode(_: &Reader, _: usize, _: u64) -> Result<Self> {
            Err(Error::new("KHR_draco_mesh_compression needs the `compression` feature of surefoot-scene"))
        }

        pub fn triangles(&self) -> Vec<[usize; 3]> {
            match *self {}
        }

        pub fn elements<const N: usize>(&self, _: &Reader, _: usize, _: bool) -> Result<Elements<'static, N>> {
            match *self {}
        }
    }
}
