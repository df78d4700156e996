namespace Surefoot
{
    /// <summary>
    /// Functions that give the same bits on every machine, as a mode needs. Those of System.Math may not.
    /// </summary>
    public static unsafe class MotionMath
    {
        /// <summary>The sine of an angle in degrees.</summary>
        public static double Sin(double degrees) => Native.sf_sin(degrees);

        /// <summary>The cosine of an angle in degrees.</summary>
        public static double Cos(double degrees) => Native.sf_cos(degrees);

        /// <summary>The angle of the point (x, y) from the X axis, from -180 to 180 degrees.</summary>
        public static double Atan2(double y, double x) => Native.sf_atan2(y, x);

        /// <summary>Euler's number to the power of x.</summary>
        public static double Exp(double x) => Native.sf_exp(x);

        /// <summary>The natural logarithm.</summary>
        public static double Ln(double x) => Native.sf_ln(x);

        /// <summary>Solves a constant acceleration against a drag a second, exactly.</summary>
        public static ModelStep Drag(Vec3 velocity, Vec3 acceleration, double drag, double dt)
        {
            ModelStep value;
            Native.Check(Native.sf_drag(velocity, acceleration, drag, dt, &value));
            return value;
        }

        /// <summary>Moves a velocity straight toward a target, at a rate in metres a second squared.</summary>
        public static ModelStep Approach(Vec3 velocity, Vec3 target, double rate, double dt)
        {
            ModelStep value;
            Native.Check(Native.sf_approach(velocity, target, rate, dt, &value));
            return value;
        }
    }
}
