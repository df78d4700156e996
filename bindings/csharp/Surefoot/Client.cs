using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>
    /// Predicts one character, and keeps track of the others. It has no socket and no clock. Each frame: receive
    /// packets; update the time; while a tick is due, advance the world to it and step; send the packets that it gives;
    /// draw. Times are in seconds, on a clock that never goes back.
    /// </summary>
    public sealed unsafe class Client : NativeObject
    {
        private readonly Callbacks _callbacks;

        /// <summary>A client, which starts to join as soon as its packets are sent.</summary>
        public Client(Terms terms, ClientDef? def = null)
        {
            ulong id;
            ClientDef settings = def ?? ClientDef.Default;
            Native.Check(Native.sf_client_create(terms, &settings, &id));
            Id = id;
            _callbacks = terms.Callbacks;
        }

        /// <summary>Where it stands.</summary>
        public ClientInfo Info
        {
            get
            {
                var value = ClientInfo.Sized;
                Native.Check(Native.sf_client_get_info(this, &value));
                return value;
            }
        }

        /// <summary>Its counters.</summary>
        public NetStats Stats
        {
            get
            {
                var value = NetStats.Sized;
                Native.Check(Native.sf_client_get_stats(this, &value));
                return value;
            }
        }

        /// <summary>Takes in a packet that has just arrived.</summary>
        public void Receive(ReadOnlySpan<byte> packet, double now)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(packet))
            {
                Native.Check(Native.sf_client_receive(this, start, (UIntPtr)packet.Length, now));
            }
        }

        /// <summary>Moves its clocks and its smoothing on.</summary>
        public void Update(double now) => Native.Check(Native.sf_client_update(this, now));

        /// <summary>Gets the tick to predict, if one is due.</summary>
        public bool TryGetNextTick(out Tick tick)
        {
            var value = default(Tick);
            bool found = Native.Check(Native.sf_client_get_next_tick(this, &value));
            tick = value;
            return found;
        }

        /// <summary>Takes in the server's news, replays if it must, and predicts the tick that is due.</summary>
        public void Step(World world, CharacterInput input)
        {
            input.Size = (uint)sizeof(CharacterInput);
            Native.Check(Native.sf_client_step(this, world, &input));
            _callbacks?.Rethrow();
        }

        /// <summary>
        /// Takes the next packet to send. The buffer must hold <see cref="Constants.MaxPacket"/> bytes.
        /// </summary>
        public bool TryPollPacket(Span<byte> buffer, out int length)
        {
            UIntPtr count = UIntPtr.Zero;
            bool found;
            fixed (byte* start = &MemoryMarshal.GetReference(buffer))
            {
                found = Native.Check(Native.sf_client_poll_packet(this, start, (UIntPtr)buffer.Length, &count));
            }
            length = (int)count;
            return found;
        }

        /// <summary>
        /// Takes the next event. Each is given once, and one that proves wrong is given again as withdrawn.
        /// </summary>
        public bool TryPollEvent(out CharacterEvent next)
        {
            var value = CharacterEvent.Sized;
            bool found = Native.Check(Native.sf_client_poll_event(this, &value));
            next = value;
            return found;
        }

        /// <summary>
        /// An object that reads its predicted character, from the first step on. Keep it for every frame.
        /// </summary>
        public Character CreateCharacterHandle()
        {
            ulong id;
            Native.Check(Native.sf_client_create_character_handle(this, &id));
            return new Character(id, _callbacks);
        }

        /// <summary>Gets where to draw its own character, between ticks and with corrections smoothed.</summary>
        public bool TryGetPlacement(World world, out Placement placement)
        {
            var value = Placement.Sized;
            bool found = Native.Check(Native.sf_client_get_placement(this, world, &value));
            placement = value;
            return found;
        }

        /// <summary>Gets where to draw a body, to match its riders.</summary>
        public bool TryGetBodyPose(World world, uint body, out BodyPose pose)
        {
            var value = default(BodyPose);
            bool found = Native.Check(Native.sf_client_get_body_pose(this, world, body, &value));
            pose = value;
            return found;
        }

        /// <summary>Gets the prefab to draw a body as, if it is not as the level has it.</summary>
        public bool TryGetPrefab(uint body, out uint prefab)
        {
            var value = default(uint);
            bool found = Native.Check(Native.sf_client_get_prefab(this, body, &value));
            prefab = value;
            return found;
        }

        /// <summary>
        /// Lists the other characters, and gives their number, at most the server's <see cref="ServerDef.MaxRemotes"/>.
        /// </summary>
        public int GetRemotes(World world, Span<Remote> remotes)
        {
            if (!remotes.IsEmpty)
            {
                remotes[0] = Remote.Sized;
            }
            UIntPtr count;
            fixed (Remote* start = &MemoryMarshal.GetReference(remotes))
            {
                Native.Check(Native.sf_client_get_remotes(this, world, start, (UIntPtr)remotes.Length, &count));
            }
            return (int)count;
        }

        /// <summary>Gets the bytes that the server shows with another character.</summary>
        public bool TryGetShown(uint id, Span<byte> buffer, out int length)
        {
            UIntPtr count = UIntPtr.Zero;
            bool found;
            fixed (byte* start = &MemoryMarshal.GetReference(buffer))
            {
                found = Native.Check(Native.sf_client_get_shown(this, id, start, (UIntPtr)buffer.Length, &count));
            }
            length = (int)count;
            return found;
        }

        /// <summary>Tells the server what is drawn now. Call it on the frame that the player fires on.</summary>
        public void ReportView(World world) => Native.Check(Native.sf_client_report_view(this, world));

        /// <summary>Sends the server a message of the game's own.</summary>
        public void Send(ReadOnlySpan<byte> bytes, bool isReliable = true)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_client_send(this, Native.Flag(isReliable), start, (UIntPtr)bytes.Length));
            }
        }

        /// <summary>
        /// Takes the next message, whose bytes go in the buffer. One that does not fit throws, and waits.
        /// </summary>
        public bool TryPollMessage(Span<byte> buffer, out Message message)
        {
            var value = Message.Sized;
            bool found;
            fixed (byte* start = &MemoryMarshal.GetReference(buffer))
            {
                found = Native.Check(Native.sf_client_poll_message(this, start, (UIntPtr)buffer.Length, &value));
            }
            message = value;
            return found;
        }

        /// <summary>Leaves the server. Poll and send the packets afterwards.</summary>
        public void Leave() => Native.Check(Native.sf_client_leave(this));

        /// <summary>Says that the transport has lost the server.</summary>
        public void Lose() => Native.Check(Native.sf_client_lose(this));

        internal override Status Destroy(ulong id) => Native.sf_client_destroy(id);
    }
}
