using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>
    /// Steps every character as one crowd, and has the last word. It has no socket and no clock. Each tick: receive
    /// packets, answer events, advance the world to the next tick, step, and send the packets that it gives.
    /// </summary>
    public sealed unsafe class Server : NativeObject
    {
        private readonly Callbacks _callbacks;

        /// <summary>A server with no characters.</summary>
        public Server(Terms terms, ServerDef? def = null)
        {
            ulong id;
            ServerDef settings = def ?? ServerDef.Default;
            Native.Check(Native.sf_server_create(terms, &settings, &id));
            Id = id;
            _callbacks = terms.Callbacks;
        }

        /// <summary>The tick that the next step will run.</summary>
        public Tick NextTick
        {
            get
            {
                Tick value;
                Native.Check(Native.sf_server_get_next_tick(this, &value));
                return value;
            }
        }

        /// <summary>
        /// Takes in a packet. The transport names each connection by a number that it never uses again.
        /// </summary>
        public void Receive(ulong client, ReadOnlySpan<byte> packet)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(packet))
            {
                Native.Check(Native.sf_server_receive(this, client, start, (UIntPtr)packet.Length));
            }
        }

        /// <summary>
        /// Takes the next packet to send. The buffer must hold <see cref="Constants.MaxPacket"/> bytes.
        /// </summary>
        public bool TryPollPacket(Span<byte> buffer, out ulong client, out int length)
        {
            UIntPtr count = UIntPtr.Zero;
            ulong to = 0;
            bool found;
            fixed (byte* start = &MemoryMarshal.GetReference(buffer))
            {
                found = Native.Check(Native.sf_server_poll_packet(this, &to, start, (UIntPtr)buffer.Length, &count));
            }
            client = to;
            length = (int)count;
            return found;
        }

        /// <summary>Takes the next event.</summary>
        public bool TryPollEvent(out ServerEvent next)
        {
            var value = ServerEvent.Sized;
            bool found = Native.Check(Native.sf_server_poll_event(this, &value));
            next = value;
            return found;
        }

        /// <summary>
        /// Lets in a client that asked, to play a character that has an id. The character then belongs to the server,
        /// which steps it and tells the client of each change. Disposing of it does not remove it.
        /// </summary>
        public void Admit(ulong client, Character character) =>
            Native.Check(Native.sf_server_admit(this, client, character));

        /// <summary>As <see cref="Admit"/>, for a character that no client plays.</summary>
        public void Add(Character character) => Native.Check(Native.sf_server_add(this, character));

        /// <summary>Removes a character, and kicks the client that plays it.</summary>
        public void Remove(uint id) => Native.Check(Native.sf_server_remove(this, id));

        /// <summary>Sends a client away, whether it was admitted or only asked.</summary>
        public void Kick(ulong client) => Native.Check(Native.sf_server_kick(this, client));

        /// <summary>Says that the transport has lost a client.</summary>
        public void Lose(ulong client) => Native.Check(Native.sf_server_lose(this, client));

        /// <summary>Sends every client away. Poll and send the packets afterwards.</summary>
        public void KickAll() => Native.Check(Native.sf_server_close(this));

        /// <summary>Runs the next tick, which the world must have been advanced to.</summary>
        public void Step(World world)
        {
            Native.Check(Native.sf_server_step(this, world));
            _callbacks?.Rethrow();
        }

        /// <summary>Sets the input of a character that no client plays.</summary>
        public void SetInput(uint id, CharacterInput input)
        {
            input.Size = (uint)sizeof(CharacterInput);
            Native.Check(Native.sf_server_set_input(this, id, &input));
        }

        /// <summary>Gets the input that a character was given on the last tick.</summary>
        public bool TryGetInput(uint id, out CharacterInput input)
        {
            var value = CharacterInput.Sized;
            bool found = Native.Check(Native.sf_server_get_input(this, id, &value));
            input = value;
            return found;
        }

        /// <summary>
        /// Tests a client's shot against the world, and the other characters as that client saw them.
        /// </summary>
        public bool CastRayAsSeen(World world, ulong client, Vec3 origin, Vec3 reach, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_server_cast_ray_as_seen(this, world, client, origin, reach, &value));
            hit = value;
            return found;
        }

        /// <summary>Sends a client a message of the game's own.</summary>
        public void Send(ulong client, ReadOnlySpan<byte> bytes, bool isReliable = true)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_server_send(
                    this, client, Native.Flag(isReliable), start, (UIntPtr)bytes.Length));
            }
        }

        /// <summary>Sends every admitted client a message.</summary>
        public void Broadcast(ReadOnlySpan<byte> bytes, bool isReliable = true)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_server_broadcast(this, Native.Flag(isReliable), start, (UIntPtr)bytes.Length));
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
                found = Native.Check(Native.sf_server_poll_message(this, start, (UIntPtr)buffer.Length, &value));
            }
            message = value;
            return found;
        }

        /// <summary>Shows other clients some bytes with a character, such as its health.</summary>
        public void Show(uint id, ReadOnlySpan<byte> bytes)
        {
            fixed (byte* start = &MemoryMarshal.GetReference(bytes))
            {
                Native.Check(Native.sf_server_show(this, id, start, (UIntPtr)bytes.Length));
            }
        }

        /// <summary>Sets how much a character matters to other clients. It is 1 at first, and 0 hides it.</summary>
        public void SetImportance(uint id, double importance) =>
            Native.Check(Native.sf_server_set_importance(this, id, importance));

        /// <summary>Gets the counters of a client that has not gone.</summary>
        public bool TryGetStats(ulong client, out NetStats stats)
        {
            var value = NetStats.Sized;
            bool found = Native.Check(Native.sf_server_get_stats(this, client, &value));
            stats = value;
            return found;
        }

        /// <summary>
        /// Adds a velocity to a character just before a tick. With a round trip's notice, its client predicts this, as
        /// it does the changes below.
        /// </summary>
        public void ScheduleImpulse(uint id, ulong tick, Vec3 velocity) =>
            Native.Check(Native.sf_server_schedule_impulse(this, id, tick, velocity));

        /// <summary>Puts a character's feet somewhere else just before a tick.</summary>
        public void ScheduleTeleport(uint id, ulong tick, Vec3 position) =>
            Native.Check(Native.sf_server_schedule_teleport(this, id, tick, position));

        /// <summary>Starts a layered move on a character just before a tick.</summary>
        public void ScheduleMove(uint id, ulong tick, LayeredMove move) =>
            Native.Check(Native.sf_server_schedule_move(this, id, tick, &move));

        /// <summary>Adds one of the terms' prefabs, on the server and on every client.</summary>
        public void InsertBody(uint body, ulong tick, uint prefab, BodyPose pose) =>
            Native.Check(Native.sf_server_insert_body(this, body, tick, prefab, pose));

        /// <summary>Gives a body a prefab's shape and surface.</summary>
        public void ReplaceBody(uint body, ulong tick, uint prefab) =>
            Native.Check(Native.sf_server_replace_body(this, body, tick, prefab));

        /// <summary>Removes a body.</summary>
        public void RemoveBody(uint body, ulong tick) => Native.Check(Native.sf_server_remove_body(this, body, tick));

        /// <summary>Puts a body at rest.</summary>
        public void PlaceBody(uint body, ulong tick, BodyPose pose) =>
            Native.Check(Native.sf_server_place_body(this, body, tick, pose));

        /// <summary>Starts a body in constant motion.</summary>
        public void StartSteady(uint body, ulong tick, BodyPose start, Vec3 velocity, Vec3 spin = default(Vec3)) =>
            Native.Check(Native.sf_server_start_steady(this, body, tick, start, velocity, spin));

        /// <summary>Starts a body on a path of up to 64 keys, whose time begins with the tick.</summary>
        public void StartKeys(uint body, ulong tick, ReadOnlySpan<PathKey> keys, Repeat repeat)
        {
            fixed (PathKey* start = BodyPath.Sized(keys))
            {
                Native.Check(Native.sf_server_start_keys(this, body, tick, start, (UIntPtr)keys.Length, repeat));
            }
        }

        /// <summary>
        /// Starts sending the pose of a body that the game moves. Clients need a posed body with its id.
        /// </summary>
        public void Replicate(uint body) => Native.Check(Native.sf_server_replicate(this, body));

        /// <summary>Stops sending a body's pose.</summary>
        public void StopReplicating(uint body) => Native.Check(Native.sf_server_stop_replicating(this, body));

        internal override Status Destroy(ulong id) => Native.sf_server_destroy(id);
    }
}
