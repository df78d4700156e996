namespace Surefoot
{
    /// <summary>Takes the jolt out of steps, crouching and turns of the up axis, for a camera.</summary>
    public sealed unsafe class Smoother : NativeObject
    {
        /// <summary>A smoother in which a jolt halves in this many seconds.</summary>
        public Smoother(double halfLife = 0.05)
        {
            ulong id;
            Native.Check(Native.sf_smoother_create(halfLife, &id));
            Id = id;
        }

        /// <summary>Takes in the tick that a character has just played. Call it after every tick.</summary>
        public void Follow(Character character, double dt) =>
            Native.Check(Native.sf_smoother_follow(this, character, dt));

        /// <summary>
        /// Where to put the view a fraction of the way through that tick. Its height is the smoothed one.
        /// </summary>
        public Placement GetView(Character character, double fraction)
        {
            var value = Placement.Sized;
            Native.Check(Native.sf_smoother_get_view(this, character, fraction, &value));
            return value;
        }

        internal override Status Destroy(ulong id) => Native.sf_smoother_destroy(id);
    }
}
