using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>A capsule, cylinder or box that walks, rides and slides. Its position is its feet.</summary>
    public sealed unsafe class Character : NativeObject
    {
        [ThreadStatic]
        private static ulong[] s_ids;

        /// <summary>A character at rest at a position.</summary>
        public Character(World world, Vec3 position, Config config = null, Game game = null, uint id = Constants.NoId)
            : this(world, CharacterDef.At(position, id), config, game)
        {
        }

        /// <summary>
        /// A character. Within 2 cm of walkable ground it starts on it, and inside something at the nearest free place.
        /// </summary>
        public Character(World world, CharacterDef def, Config config = null, Game game = null)
        {
            ulong id;
            def.Config = config?.Id ?? 0;
            def.Game = game?.Id ?? 0;
            Native.Check(Native.sf_character_create(world, &def, &id));
            GC.KeepAlive(config);
            Id = id;
            Callbacks = game?.Callbacks;
            Callbacks?.Rethrow();
        }

        internal Character(ulong id, Callbacks callbacks)
        {
            Id = id;
            Callbacks = callbacks;
        }

        /// <summary>Where its feet are.</summary>
        public Vec3 Position
        {
            get
            {
                Vec3 value;
                Native.Check(Native.sf_character_get_position(this, &value));
                return value;
            }
        }

        /// <summary>Where it is and how it moves.</summary>
        public CharacterState State
        {
            get
            {
                var value = CharacterState.Sized;
                Native.Check(Native.sf_character_get_state(this, &value));
                return value;
            }
        }

        /// <summary>The id by which others know it, or <see cref="Constants.NoId"/>.</summary>
        public uint BodyId
        {
            get
            {
                uint value;
                Native.Check(Native.sf_character_get_id(this, &value));
                return value;
            }
        }

        internal Callbacks Callbacks { get; }

        /// <summary>A copy. A copy of a server's or a client's character belongs to neither.</summary>
        public Character Copy()
        {
            ulong id;
            Native.Check(Native.sf_character_copy(this, &id));
            return new Character(id, Callbacks);
        }

        /// <summary>
        /// Plays one tick, which the world must have reached. A crowd steps characters that block each other.
        /// </summary>
        public void Step(World world, Tick tick, CharacterInput input)
        {
            input.Size = (uint)sizeof(CharacterInput);
            Native.Check(Native.sf_character_step(this, world, tick, &input));
            Callbacks?.Rethrow();
        }

        /// <summary>Plays one tick at a velocity relative to the base, with no mode, gravity or acceleration.</summary>
        public void MoveAndSlide(World world, Tick tick, Vec3 velocity) =>
            Native.Check(Native.sf_character_move_and_slide(this, world, tick, velocity));

        /// <summary>Writes where its feet would be after each step of dt seconds if the input were held.</summary>
        public void Forecast(World world, CharacterInput input, double dt, Span<Vec3> positions)
        {
            input.Size = (uint)sizeof(CharacterInput);
            fixed (Vec3* start = &MemoryMarshal.GetReference(positions))
            {
                Native.Check(Native.sf_character_forecast(this, world, &input, dt, start, (UIntPtr)positions.Length));
            }
            Callbacks?.Rethrow();
        }

        /// <summary>Where to draw it a fraction of the way through its last tick.</summary>
        public Placement GetPlacement(double fraction)
        {
            var value = Placement.Sized;
            Native.Check(Native.sf_character_get_placement(this, fraction, &value));
            return value;
        }

        /// <summary>
        /// Lists the events of its last tick, and gives their number, at most <see cref="Constants.MaxEvents"/>.
        /// </summary>
        public int GetEvents(Span<CharacterEvent> events)
        {
            if (!events.IsEmpty)
            {
                events[0] = CharacterEvent.Sized;
            }
            UIntPtr count;
            fixed (CharacterEvent* start = &MemoryMarshal.GetReference(events))
            {
                Native.Check(Native.sf_character_get_events(this, start, (UIntPtr)events.Length, &count));
            }
            return (int)count;
        }

        /// <summary>
        /// Lists the contacts of its last tick, and gives their number, at most <see cref="Constants.MaxContacts"/>.
        /// </summary>
        public int GetContacts(Span<Contact> contacts)
        {
            if (!contacts.IsEmpty)
            {
                contacts[0] = Contact.Sized;
            }
            UIntPtr count;
            fixed (Contact* start = &MemoryMarshal.GetReference(contacts))
            {
                Native.Check(Native.sf_character_get_contacts(this, start, (UIntPtr)contacts.Length, &count));
            }
            return (int)count;
        }

        /// <summary>
        /// Lists what it gave bodies with a mass, and gives their number, at most <see cref="Constants.MaxImpulses"/>.
        /// </summary>
        public int GetImpulses(Span<Impulse> impulses)
        {
            if (!impulses.IsEmpty)
            {
                impulses[0] = Impulse.Sized;
            }
            UIntPtr count;
            fixed (Impulse* start = &MemoryMarshal.GetReference(impulses))
            {
                Native.Check(Native.sf_character_get_impulses(this, start, (UIntPtr)impulses.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Lists the volumes that it is in, and gives their number, at most 12.</summary>
        public int GetVolumes(Span<uint> ids)
        {
            UIntPtr count;
            fixed (uint* start = &MemoryMarshal.GetReference(ids))
            {
                Native.Check(Native.sf_character_get_volumes(this, start, (UIntPtr)ids.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Gets its base's poses at the start and the end of its last tick, if one carried it.</summary>
        public bool TryGetBaseMotion(out BodyPose start, out BodyPose end)
        {
            BodyPose first = default(BodyPose), last = first;
            bool found = Native.Check(Native.sf_character_get_base_motion(this, &first, &last));
            start = first;
            end = last;
            return found;
        }

        /// <summary>Writes its whole state, and gives the length, at most <see cref="Constants.MaxState"/>.</summary>
        public int Save(Span<byte> bytes)
        {
            UIntPtr count;
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_character_save(this, start, (UIntPtr)bytes.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Restores a state that this character or another of the same game saved.</summary>
        public void Restore(ReadOnlySpan<byte> bytes)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_character_restore(this, start, (UIntPtr)bytes.Length));
            }
        }

        /// <summary>Gets the game's own data.</summary>
        public T GetData<T>() where T : struct
        {
            byte* bytes = stackalloc byte[Constants.MaxData];
            Native.Check(Native.sf_character_get_data(this, bytes, (UIntPtr)Plain<T>.Size));
            return Plain<T>.At(bytes);
        }

        /// <summary>Replaces the game's own data.</summary>
        public void SetData<T>(T data) where T : struct
        {
            int size = Plain<T>.Size;
            byte* bytes = stackalloc byte[size];
            Plain<T>.At(bytes) = data;
            Native.Check(Native.sf_character_set_data(this, bytes, (UIntPtr)size));
        }

        /// <summary>A copy of its settings.</summary>
        public Config CopyConfig()
        {
            ulong id;
            Native.Check(Native.sf_character_copy_config(this, &id));
            return new Config(id);
        }

        /// <summary>Changes its settings from the next tick.</summary>
        public void SetConfig(Config config) => Native.Check(Native.sf_character_set_config(this, config));

        /// <summary>Adds a velocity. An upward part lifts it off the ground.</summary>
        public void AddImpulse(Vec3 velocity) => Native.Check(Native.sf_character_add_impulse(this, velocity));

        /// <summary>Sets its velocity in the world.</summary>
        public void SetVelocity(Vec3 velocity) => Native.Check(Native.sf_character_set_velocity(this, velocity));

        /// <summary>Puts its feet somewhere else, at rest, and ends its mode and its layered moves.</summary>
        public void Teleport(Vec3 position) => Native.Check(Native.sf_character_teleport(this, position));

        /// <summary>Moves and turns it rigidly, keeping its motion, for a portal or a floating origin.</summary>
        public void Shift(BodyPose from, BodyPose to) => Native.Check(Native.sf_character_shift(this, from, to));

        /// <summary>Sets its facing, in degrees.</summary>
        public void SetYaw(double yaw) => Native.Check(Native.sf_character_set_yaw(this, yaw));

        /// <summary>Points its up axis, and gravity against it, another way.</summary>
        public void SetUp(Vec3 up) => Native.Check(Native.sf_character_set_up(this, up));

        /// <summary>Multiplies its top speeds.</summary>
        public void SetSpeedScale(double scale) => Native.Check(Native.sf_character_set_speed_scale(this, scale));

        /// <summary>Multiplies its gravity.</summary>
        public void SetGravityScale(double scale) => Native.Check(Native.sf_character_set_gravity_scale(this, scale));

        /// <summary>Multiplies its radius and its heights, each by 0.1 to 10.</summary>
        public void SetSizeScale(double radius, double height) =>
            Native.Check(Native.sf_character_set_size_scale(this, radius, height));

        /// <summary>Makes a body its base whatever it stands on. <see cref="Constants.NoId"/> ends that.</summary>
        public void SetParent(uint body) => Native.Check(Native.sf_character_set_parent(this, body));

        /// <summary>Starts a layered move. At most three run at once.</summary>
        public void AddMove(LayeredMove move) => Native.Check(Native.sf_character_add_move(this, &move));

        /// <summary>Stops the layered moves with this tag.</summary>
        public void CancelMoves(byte tag) => Native.Check(Native.sf_character_cancel_moves(this, tag));

        // The handles of some characters, in an array that this thread uses again.
        internal static ulong[] IdsOf(Character[] characters)
        {
            if (characters == null)
            {
                return null;
            }
            if (s_ids == null || s_ids.Length < characters.Length)
            {
                s_ids = new ulong[2 * characters.Length];
            }
            for (int i = 0; i < characters.Length; i++)
            {
                s_ids[i] = characters[i]?.Id ?? 0;
            }
            return s_ids;
        }

        internal override Status Destroy(ulong id) => Native.sf_character_destroy(id);
    }

    public partial struct CharacterDef
    {
        /// <summary>The defaults, at a position.</summary>
        public static CharacterDef At(Vec3 position, uint id = Constants.NoId)
        {
            CharacterDef def = Default;
            def.Position = position;
            def.Id = id;
            return def;
        }
    }
}
