using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>
    /// Bodies, and their recent poses for replays. Each tick: change bodies, advance the world, then step characters.
    /// Queries may be given characters to see too.
    /// </summary>
    public sealed unsafe class World : NativeObject
    {
        /// <summary>An empty world at tick 0, which can replay this many ticks.</summary>
        public World(int history = (int)Constants.DefaultHistory)
        {
            ulong id;
            Native.Check(Native.sf_world_create((uint)history, &id));
            Id = id;
        }

        private World(ulong id) => Id = id;

        internal static World Of(ulong id) => new World(id);

        /// <summary>The newest tick that it has reached.</summary>
        public Tick Tick
        {
            get
            {
                Tick value;
                Native.Check(Native.sf_world_get_tick(this, &value));
                return value;
            }
        }

        /// <summary>A copy, which shares the shapes.</summary>
        public World Copy()
        {
            ulong id;
            Native.Check(Native.sf_world_copy(this, &id));
            return new World(id);
        }

        /// <summary>Adds a body with an id that is not in use. A path gives its whole pose.</summary>
        public void Insert(uint id, Shape shape, BodyDef? def = null, BodyPath path = null)
        {
            BodyDef body = (def ?? BodyDef.Default).With(shape, path);
            Native.Check(Native.sf_world_insert(this, id, &body));
            GC.KeepAlive(shape);
            GC.KeepAlive(path);
        }

        /// <summary>Changes a body's shape, surface or way of moving, without dropping its riders.</summary>
        public void Replace(uint id, Shape shape, BodyDef? def = null, BodyPath path = null)
        {
            BodyDef body = (def ?? BodyDef.Default).With(shape, path);
            Native.Check(Native.sf_world_replace(this, id, &body));
            GC.KeepAlive(shape);
            GC.KeepAlive(path);
        }

        /// <summary>Removes a body.</summary>
        public void Remove(uint id) => Native.Check(Native.sf_world_remove(this, id));

        /// <summary>Moves a body smoothly over the next tick. It carries and pushes characters.</summary>
        public void SetPose(uint id, BodyPose pose) => Native.Check(Native.sf_world_set_pose(this, id, pose));

        /// <summary>Makes a body jump on the next tick. It carries nobody there.</summary>
        public void Teleport(uint id, BodyPose pose) => Native.Check(Native.sf_world_teleport(this, id, pose));

        /// <summary>Moves the world to the end of a tick.</summary>
        public void Advance(Tick tick) => Native.Check(Native.sf_world_advance(this, tick));

        /// <summary>The ids of its bodies, rising.</summary>
        public uint[] GetBodies()
        {
            UIntPtr count;
            Native.CheckUnlessShort(Native.sf_world_get_bodies(this, null, UIntPtr.Zero, &count));
            var all = new uint[(int)count];
            fixed (uint* start = all)
            {
                Native.Check(Native.sf_world_get_bodies(this, start, count, &count));
            }
            return all;
        }

        /// <summary>A body's shape.</summary>
        public Shape GetShape(uint body)
        {
            ulong id;
            Native.Check(Native.sf_world_create_shape_of(this, body, &id));
            return new Shape(id);
        }

        /// <summary>Gets where to draw a body a fraction of the way through the newest tick.</summary>
        public bool TryGetPose(uint id, double fraction, out BodyPose pose)
        {
            var value = default(BodyPose);
            bool found = Native.Check(Native.sf_world_get_pose(this, id, fraction, &value));
            pose = value;
            return found;
        }

        /// <summary>Finds the first surface on the line from the origin to the origin plus the reach.</summary>
        public bool CastRay(Vec3 origin, Vec3 reach, out Hit hit, Filter? filter = null, Character[] among = null) =>
            Cast(Solid.Sphere(origin, 0), reach, out hit, filter, among);

        /// <summary>Finds the first surface that a solid touches as it moves.</summary>
        public bool Cast(Solid solid, Vec3 motion, out Hit hit, Filter? filter = null, Character[] among = null)
        {
            var value = Hit.Sized;
            bool found;
            fixed (ulong* ids = Character.IdsOf(among))
            {
                Filter seen = (filter ?? Filter.Usual).With(ids, among);
                found = Native.Check(Native.sf_world_cast_solid(this, solid, motion, &seen, &value));
            }
            GC.KeepAlive(among);
            hit = value;
            return found;
        }

        /// <summary>Lists what a solid overlaps, by rising id, and gives their number.</summary>
        public int GetOverlaps(Solid solid, Span<Overlap> overlaps, Filter? filter = null, Character[] among = null)
        {
            if (!overlaps.IsEmpty)
            {
                overlaps[0] = Overlap.Sized;
            }
            UIntPtr count;
            fixed (ulong* ids = Character.IdsOf(among))
            fixed (Overlap* start = &MemoryMarshal.GetReference(overlaps))
            {
                Filter seen = (filter ?? Filter.Usual).With(ids, among);
                Native.Check(Native.sf_world_get_overlaps(this, solid, &seen, start, (UIntPtr)overlaps.Length, &count));
            }
            GC.KeepAlive(among);
            return (int)count;
        }

        internal override Status Destroy(ulong id) => Native.sf_world_destroy(id);
    }

    public partial struct BodyDef
    {
        /// <summary>The defaults, at a position.</summary>
        public static BodyDef At(Vec3 position)
        {
            BodyDef def = Default;
            def.Pose.Position = position;
            return def;
        }

        internal BodyDef With(Shape shape, BodyPath path)
        {
            BodyDef def = this;
            def.Shape = shape?.Id ?? 0;
            def.Path = path?.Id ?? 0;
            return def;
        }
    }

    public unsafe partial struct Filter
    {
        internal static readonly Filter Usual = Default;

        internal Filter With(ulong* ids, Character[] among)
        {
            Filter filter = this;
            filter.Characters = ids;
            filter.CharacterCount = (UIntPtr)(among?.Length ?? 0);
            return filter;
        }
    }
}
