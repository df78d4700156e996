using System;

namespace Surefoot
{
    public partial struct Vec3
    {
        /// <summary>A vector from its parts.</summary>
        public Vec3(double x, double y, double z)
        {
            X = x;
            Y = y;
            Z = z;
        }

        /// <summary>The vector with no length.</summary>
        public static Vec3 Zero => default(Vec3);

        /// <summary>Its length.</summary>
        public double Length => Math.Sqrt(Dot(this));

        /// <summary>The unit vector along it, or zero if it has no length.</summary>
        public Vec3 Normalized => this * (Length > 1e-300 ? 1 / Length : 0);

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The opposite.</summary>
        public static Vec3 operator -(Vec3 v) => new Vec3(-v.X, -v.Y, -v.Z);

        /// <summary>A vector times a number.</summary>
        public static Vec3 operator *(Vec3 v, double by) => new Vec3(v.X * by, v.Y * by, v.Z * by);

        /// <summary>The dot product.</summary>
        public double Dot(Vec3 other) => X * other.X + Y * other.Y + Z * other.Z;

        /// <summary>The cross product.</summary>
        public Vec3 Cross(Vec3 b) => new Vec3(Y * b.Z - Z * b.Y, Z * b.X - X * b.Z, X * b.Y - Y * b.X);

        /// <summary>The vector without its part along a unit axis.</summary>
        public Vec3 Across(Vec3 axis) => this - axis * Dot(axis);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Quat
    {
        /// <summary>A quaternion from its parts.</summary>
        public Quat(double x, double y, double z, double w)
        {
            X = x;
            Y = y;
            Z = z;
            W = w;
        }

        /// <summary>No rotation.</summary>
        public static Quat Identity => new Quat(0, 0, 0, 1);

        /// <summary>The rotation that undoes it.</summary>
        public Quat Inverse => new Quat(-X, -Y, -Z, W);

        /// <summary>The rotation by degrees about X, then Y, then Z, all fixed axes.</summary>
        public static Quat Euler(Vec3 degrees) => Native.sf_euler(degrees);

        /// <summary>A vector turned by a rotation.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 v)
        {
            var axis = new Vec3(rotation.X, rotation.Y, rotation.Z);
            Vec3 twice = axis.Cross(v) * 2;
            return v + twice * rotation.W + axis.Cross(twice);
        }
    }

    public partial struct BodyPose
    {
        /// <summary>A pose from its parts.</summary>
        public BodyPose(Vec3 position, Quat rotation)
        {
            Position = position;
            Rotation = rotation;
        }

        /// <summary>A pose with no rotation.</summary>
        public static BodyPose At(Vec3 position) => new BodyPose(position, Quat.Identity);

        /// <summary>Where a local point lies in the world.</summary>
        public Vec3 PointToWorld(Vec3 local) => Position + Rotation * local;

        /// <summary>Where a world point lies in this pose's frame.</summary>
        public Vec3 PointToLocal(Vec3 world) => Rotation.Inverse * (world - Position);
    }

    public partial struct Tick
    {
        /// <summary>A tick of a timeline with this many ticks a second.</summary>
        public static Tick AtRate(ulong number, double rate) => new Tick { Number = number, Dt = 1 / rate };
    }

    public partial struct Solid
    {
        /// <summary>A ball.</summary>
        public static Solid Sphere(Vec3 centre, double radius) =>
            new Solid { Feet = centre - new Vec3(0, radius, 0), Up = new Vec3(0, 1, 0), Radius = radius };
    }

    public unsafe partial struct CharacterInput
    {
        /// <summary>Gets one of the game's own eight axes.</summary>
        public double GetAxis(int index)
        {
            CharacterInput copy = this;
            return copy.Axes[CheckedAxis(index)];
        }

        /// <summary>Sets one of the game's own eight axes, from -1 to 1.</summary>
        public void SetAxis(int index, double value)
        {
            CharacterInput copy = this;
            copy.Axes[CheckedAxis(index)] = value;
            this = copy;
        }

        private static int CheckedAxis(int index) =>
            index >= 0 && index < 8 ? index : throw new ArgumentOutOfRangeException(nameof(index));
    }
}
