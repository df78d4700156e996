using System;

namespace Surefoot
{
    /// <summary>
    /// A body's pose as a function of time. It never changes, and bodies keep it after it is disposed of.
    /// </summary>
    public sealed unsafe class BodyPath : NativeObject
    {
        internal BodyPath(ulong id) => Id = id;

        /// <summary>
        /// Constant motion. The spin is an axis through the body's origin, scaled to degrees a second.
        /// </summary>
        public static BodyPath Steady(BodyPose start, Vec3 velocity, Vec3 spin = default(Vec3))
        {
            ulong id;
            Native.Check(Native.sf_path_create_steady(start, velocity, spin, &id));
            return new BodyPath(id);
        }

        /// <summary>Straight lines between keys, whose times must rise.</summary>
        public static BodyPath Keys(ReadOnlySpan<PathKey> keys, Repeat repeat)
        {
            ulong id;
            fixed (PathKey* start = Sized(keys))
            {
                Native.Check(Native.sf_path_create_keys(start, (UIntPtr)keys.Length, repeat, &id));
            }
            return new BodyPath(id);
        }

        /// <summary>The same motion, begun at this many seconds.</summary>
        public BodyPath Delayed(double start)
        {
            ulong id;
            Native.Check(Native.sf_path_create_delayed(this, start, &id));
            return new BodyPath(id);
        }

        /// <summary>The pose at a time in seconds.</summary>
        public BodyPose PoseAt(double time)
        {
            BodyPose value;
            Native.Check(Native.sf_path_get_pose(this, time, &value));
            return value;
        }

        internal static PathKey[] Sized(ReadOnlySpan<PathKey> keys)
        {
            PathKey[] copy = keys.ToArray();
            if (copy.Length > 0)
            {
                copy[0].Size = PathKey.Sized.Size;
            }
            return copy;
        }

        internal override Status Destroy(ulong id) => Native.sf_path_destroy(id);
    }
}
