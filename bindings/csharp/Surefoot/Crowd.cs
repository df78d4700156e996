using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Surefoot
{
    /// <summary>
    /// Steps characters so that they block, carry and push each other, with the same result in any order and on any
    /// number of threads. It holds only working memory, so keep one and use it for every tick.
    /// </summary>
    public sealed unsafe class Crowd : NativeObject
    {
        // Null while a call has it.
        private Scratch _scratch = new Scratch();

        /// <summary>A crowd. A parallel one steps on a pool of native threads, where modes then run too.</summary>
        public Crowd(bool isParallel = false)
        {
            ulong id;
            Native.Check(Native.sf_crowd_create(Native.Flag(isParallel), &id));
            Id = id;
        }

        /// <summary>
        /// Plays one tick for each character, with the input at its place. Either all have a game, or none has.
        /// </summary>
        public void Step(
            World world, Tick tick, ReadOnlySpan<Character> characters, ReadOnlySpan<CharacterInput> inputs)
        {
            Scratch scratch = Take(characters, inputs.Length);
            try
            {
                inputs.CopyTo(scratch.Inputs);
                scratch.Inputs[0].Size = (uint)sizeof(CharacterInput);
                fixed (ulong* ids = scratch.Ids)
                fixed (CharacterInput* start = scratch.Inputs)
                {
                    Native.Check(Native.sf_crowd_step(this, world, tick, ids, start, (UIntPtr)inputs.Length));
                }
                for (int i = 0; i < inputs.Length; i++)
                {
                    scratch.Characters[i].Callbacks?.Rethrow();
                }
            }
            finally
            {
                Return(scratch, inputs.Length);
            }
        }

        /// <summary>As <see cref="Character.MoveAndSlide"/>, for each character at the velocity at its place.</summary>
        public void MoveAndSlide(
            World world, Tick tick, ReadOnlySpan<Character> characters, ReadOnlySpan<Vec3> velocities)
        {
            int count = velocities.Length;
            Scratch scratch = Take(characters, count);
            try
            {
                fixed (ulong* ids = scratch.Ids)
                fixed (Vec3* start = &MemoryMarshal.GetReference(velocities))
                {
                    Native.Check(Native.sf_crowd_move_and_slide(this, world, tick, ids, start, (UIntPtr)count));
                }
            }
            finally
            {
                Return(scratch, count);
            }
        }

        /// <summary>Gets the states of many characters in one call.</summary>
        public void GetStates(ReadOnlySpan<Character> characters, Span<CharacterState> states)
        {
            Scratch scratch = Take(characters, states.Length);
            try
            {
                if (!states.IsEmpty)
                {
                    states[0] = CharacterState.Sized;
                }
                fixed (ulong* ids = scratch.Ids)
                fixed (CharacterState* start = &MemoryMarshal.GetReference(states))
                {
                    Native.Check(Native.sf_character_get_states(ids, start, (UIntPtr)states.Length));
                }
            }
            finally
            {
                Return(scratch, states.Length);
            }
        }

        internal override Status Destroy(ulong id) => Native.sf_crowd_destroy(id);

        private Scratch Take(ReadOnlySpan<Character> characters, int count)
        {
            Native.SameLength(characters.Length, count);
            Scratch scratch = Interlocked.Exchange(ref _scratch, null)
                ?? throw new SurefootException(Status.Busy, "another call is using the crowd");
            if (scratch.Ids.Length < count)
            {
                scratch = new Scratch(count + count / 2);
            }
            characters.CopyTo(scratch.Characters);
            for (int i = 0; i < count; i++)
            {
                scratch.Ids[i] = scratch.Characters[i]?.Id ?? 0;
            }
            return scratch;
        }

        private void Return(Scratch scratch, int count)
        {
            Array.Clear(scratch.Characters, 0, count);
            Volatile.Write(ref _scratch, scratch);
        }

        private sealed class Scratch
        {
            // They are kept alive here while the library has only their handles.
            internal readonly Character[] Characters;
            internal readonly ulong[] Ids;
            internal readonly CharacterInput[] Inputs;

            internal Scratch(int capacity = 1)
            {
                Characters = new Character[capacity];
                Ids = new ulong[capacity];
                Inputs = new CharacterInput[capacity];
            }
        }
    }
}
