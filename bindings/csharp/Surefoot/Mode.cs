namespace Surefoot
{
    /// <summary>
    /// One way of moving. To replay exactly, it reads nothing but its motor, its data and fields that never change,
    /// since one object serves every character. The data is a struct with no references and no padding, of up to <see
    /// cref="Constants.MaxData"/> bytes, which starts as zeros and is saved and predicted with the character.
    /// </summary>
    public abstract unsafe class Mode<TData> : IMode where TData : struct
    {
        /// <summary>A mode with a name that no other has. Saved states know it by that.</summary>
        protected Mode(string name) => Name = name;

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>How tall the character is. This and the next are read once, as the game is created.</summary>
        public Stance Stance { get; protected set; }

        /// <summary>For <see cref="Stance.Height"/>.</summary>
        public double Height { get; protected set; }

        /// <summary>The part that it plays for the built-in modes.</summary>
        public Role Role { get; protected set; }

        /// <summary>Whether it keeps to the ground, and ends without any.</summary>
        public bool IsGrounded { get; protected set; }

        /// <summary>Whether no other mode's entry is asked while it is active.</summary>
        public bool IsUninterruptible { get; protected set; }

        /// <summary>Whether root motion leaves it without gravity.</summary>
        public bool IsWeightless { get; protected set; }

        /// <summary>Whether nothing blocks, pushes or crushes it.</summary>
        public bool IsIntangible { get; protected set; }

        /// <summary>Whether it takes over now. It is asked as each tick starts, before the built-in modes.</summary>
        public virtual bool Entry(Motor motor, ref TData data) => false;

        /// <summary>Whether it takes over when another mode leaves, and at spawning.</summary>
        public virtual bool Fallback(Motor motor, ref TData data) => false;

        /// <summary>Runs once as it becomes active.</summary>
        public virtual void Enter(Motor motor, ref TData data)
        {
        }

        /// <summary>
        /// Moves the character. The mode goes on unless this calls <see cref="Motor.Leave"/> or <see
        /// cref="Motor.Switch"/>.
        /// </summary>
        public abstract void Step(Motor motor, ref TData data, double dt);

        /// <summary>Runs once as it ends, for whatever reason.</summary>
        public virtual void Exit(Motor motor, ref TData data)
        {
        }

        bool IMode.Call(Moment moment, Motor motor, byte* bytes, double dt)
        {
            switch (moment)
            {
                case Moment.Entry:
                    return Entry(motor, ref Plain<TData>.At(bytes));
                case Moment.Fallback:
                    return Fallback(motor, ref Plain<TData>.At(bytes));
                case Moment.Enter:
                    Enter(motor, ref Plain<TData>.At(bytes));
                    return false;
                case Moment.Step:
                    Step(motor, ref Plain<TData>.At(bytes), dt);
                    return false;
                default:
                    Exit(motor, ref Plain<TData>.At(bytes));
                    return false;
            }
        }
    }
}
