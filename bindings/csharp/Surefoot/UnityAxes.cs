using System;

namespace Surefoot
{
    /// <summary>Converts to and from Unity's left-handed axes, in which Z is forward. Sizes need no change.</summary>
    public static class UnityAxes
    {
        /// <summary>A point, a direction, a velocity or an impulse, from Unity's.</summary>
        public static Vec3 FromUnity(Vec3 v) => new Vec3(v.X, v.Y, -v.Z);

        /// <summary>A point, a direction, a velocity or an impulse, to Unity's.</summary>
        public static Vec3 ToUnity(Vec3 v) => FromUnity(v);

        /// <summary>A rotation, from Unity's.</summary>
        public static Quat FromUnity(Quat q) => new Quat(-q.X, -q.Y, q.Z, q.W);

        /// <summary>A rotation, to Unity's.</summary>
        public static Quat ToUnity(Quat q) => FromUnity(q);

        /// <summary>An angular velocity, from Unity's radians a second.</summary>
        public static Vec3 SpinFromUnity(Vec3 v) => FromUnity(v) * (-180 / Math.PI);

        /// <summary>An angular velocity, to Unity's radians a second.</summary>
        public static Vec3 SpinToUnity(Vec3 v) => FromUnity(v) * (-Math.PI / 180);

        /// <summary>A yaw or a turn, from Unity's Euler angle about Y.</summary>
        public static double YawFromUnity(double degrees) => -degrees;

        /// <summary>A yaw or a turn, to Unity's Euler angle about Y.</summary>
        public static double YawToUnity(double degrees) => -degrees;
    }
}
