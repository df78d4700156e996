namespace Surefoot
{
    /// <summary>
    /// Turns input that is sampled every frame into one input a tick, without losing a tap between two ticks.
    /// </summary>
    public sealed unsafe class Latch : NativeObject
    {
        /// <summary>An empty latch.</summary>
        public Latch()
        {
            ulong id;
            Native.Check(Native.sf_latch_create(&id));
            Id = id;
        }

        /// <summary>
        /// The degrees turned since the last tick. A camera adds them, to answer the mouse on every frame.
        /// </summary>
        public double PendingTurn
        {
            get
            {
                double value;
                Native.Check(Native.sf_latch_get_pending_turn(this, &value));
                return value;
            }
        }

        /// <summary>Notes one frame's input. Turns and root motion add up until the next tick.</summary>
        public void Record(CharacterInput input)
        {
            input.Size = (uint)sizeof(CharacterInput);
            Native.Check(Native.sf_latch_record(this, &input));
        }

        /// <summary>Takes the input for the next tick.</summary>
        public CharacterInput Take()
        {
            var value = CharacterInput.Sized;
            Native.Check(Native.sf_latch_take(this, &value));
            return value;
        }

        internal override Status Destroy(ulong id) => Native.sf_latch_destroy(id);
    }
}
