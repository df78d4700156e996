using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>Runs on every tick, before any mode: the place for stamina and cooldowns.</summary>
    public delegate void GameTick<TData>(Motor motor, ref TData data, double dt) where TData : struct;

    /// <summary>
    /// A game's own modes, and data in each of its characters. An exception from one does not stop the tick: the call
    /// that played it throws that afterwards.
    /// </summary>
    public sealed unsafe class Game : NativeObject
    {
        // The null handle, since the runtime passes no null safe handle.
        internal static readonly Game None = new Game(0, null);

        private Game(ulong id, Callbacks callbacks)
        {
            Id = id;
            Callbacks = callbacks;
        }

        internal Callbacks Callbacks { get; }

        /// <summary>A game with these modes, which are asked in this order.</summary>
        public static Game Create<TData>(params Mode<TData>[] modes) where TData : struct => Create(null, modes);

        /// <summary>A game with a function for every tick, and these modes.</summary>
        public static Game Create<TData>(GameTick<TData> tick, params Mode<TData>[] modes) where TData : struct
        {
            var callbacks = new Callbacks();
            ulong id;
            try
            {
                ModeDef[] defs = Array.ConvertAll(modes, mode => callbacks.Describe(mode));
                GameDef def = callbacks.DescribeGame(tick == null ? null : new Ticker<TData>(tick));
                def.DataSize = (UIntPtr)Plain<TData>.Size;
                def.ModeCount = (UIntPtr)defs.Length;
                fixed (ModeDef* start = defs)
                {
                    def.Modes = start;
                    Native.Check(Native.sf_game_create(&def, &id));
                }
            }
            catch
            {
                callbacks.Free();
                throw;
            }
            return new Game(id, callbacks);
        }

        internal override Status Destroy(ulong id) => Native.sf_game_destroy(id);

        private sealed class Ticker<TData> : Mode<TData> where TData : struct
        {
            private readonly GameTick<TData> _tick;

            internal Ticker(GameTick<TData> tick) : base("") => _tick = tick;

            public override void Step(Motor motor, ref TData data, double dt) => _tick(motor, ref data, dt);
        }
    }

    // A struct as bytes. Spans refuse one that holds a reference.
    internal static unsafe class Plain<T> where T : struct
    {
        internal static readonly int Size = MemoryMarshal.AsBytes(new Span<T>(new T[1])).Length;

        internal static ref T At(byte* bytes) => ref MemoryMarshal.GetReference(new Span<T>(bytes, 1));
    }
}
