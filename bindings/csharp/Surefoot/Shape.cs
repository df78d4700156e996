using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>
    /// The form of a body. It never changes, and bodies keep it after it is disposed of. All but meshes and
    /// heightfields are solid, and primitives are centred on their origin.
    /// </summary>
    public sealed unsafe class Shape : NativeObject
    {
        internal Shape(ulong id) => Id = id;

        /// <summary>A box of this full size.</summary>
        public static Shape Box(Vec3 fullSize)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_box(fullSize, &id));
            return new Shape(id);
        }

        /// <summary>A ball.</summary>
        public static Shape Sphere(double radius)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_sphere(radius, &id));
            return new Shape(id);
        }

        /// <summary>A capsule along Y. Its height includes both caps.</summary>
        public static Shape Capsule(double radius, double height)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_capsule(radius, height, &id));
            return new Shape(id);
        }

        /// <summary>A cylinder along Y.</summary>
        public static Shape Cylinder(double radius, double height)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_cylinder(radius, height, &id));
            return new Shape(id);
        }

        /// <summary>A cone along Y, with its point at the top.</summary>
        public static Shape Cone(double radius, double height)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_cone(radius, height, &id));
            return new Shape(id);
        }

        /// <summary>The convex hull of some points, which must not lie in one plane.</summary>
        public static Shape Hull(ReadOnlySpan<Vec3> points)
        {
            ulong id;
            fixed (Vec3* start = &MemoryMarshal.GetReference(points))
            {
                Native.Check(Native.sf_shape_create_hull(start, (UIntPtr)points.Length, &id));
            }
            return new Shape(id);
        }

        /// <summary>A mesh with three indices for each triangle. Triangles collide on both sides.</summary>
        public static Shape Mesh(ReadOnlySpan<Vec3> vertices, ReadOnlySpan<int> indices)
        {
            ulong id;
            fixed (Vec3* corners = &MemoryMarshal.GetReference(vertices))
            fixed (int* numbers = &MemoryMarshal.GetReference(indices))
            {
                Native.Check(Native.sf_shape_create_mesh(
                    corners, (UIntPtr)vertices.Length, (uint*)numbers, (UIntPtr)indices.Length, &id));
            }
            return new Shape(id);
        }

        /// <summary>A grid of heights, centred on the origin in X and Z. Each row runs along X.</summary>
        public static Shape Heightfield(ReadOnlySpan<double> heights, int columns, double spacingX, double spacingZ)
        {
            ulong id;
            fixed (double* start = &MemoryMarshal.GetReference(heights))
            {
                Native.Check(Native.sf_shape_create_heightfield(
                    start, (UIntPtr)heights.Length, (UIntPtr)(uint)columns, spacingX, spacingZ, &id));
            }
            return new Shape(id);
        }

        /// <summary>One shape of several, each at its pose.</summary>
        public static Shape Compound(ReadOnlySpan<Shape> parts, ReadOnlySpan<BodyPose> poses)
        {
            Native.SameLength(parts.Length, poses.Length);
            Shape[] kept = parts.ToArray();
            ulong id;
            fixed (ulong* ids = Array.ConvertAll(kept, part => part?.Id ?? 0))
            fixed (BodyPose* start = &MemoryMarshal.GetReference(poses))
            {
                Native.Check(Native.sf_shape_create_compound(ids, start, (UIntPtr)kept.Length, &id));
            }
            GC.KeepAlive(kept);
            return new Shape(id);
        }

        /// <summary>A copy that is scaled along its own axes. A negative factor mirrors it.</summary>
        public Shape Scaled(Vec3 scale)
        {
            ulong id;
            Native.Check(Native.sf_shape_create_scaled(this, scale, &id));
            return new Shape(id);
        }

        /// <summary>Three corners for each triangle of its surface, for drawing.</summary>
        public Vec3[] GetTriangles()
        {
            UIntPtr count;
            Native.CheckUnlessShort(Native.sf_shape_get_triangles(this, null, UIntPtr.Zero, &count));
            var all = new Vec3[(int)count];
            fixed (Vec3* start = all)
            {
                Native.Check(Native.sf_shape_get_triangles(this, start, count, &count));
            }
            return all;
        }

        internal override Status Destroy(ulong id) => Native.sf_shape_destroy(id);
    }
}
