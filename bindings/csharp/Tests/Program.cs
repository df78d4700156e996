using System;
using System.Collections.Generic;
using Surefoot;

namespace Tests
{
    // With no argument it runs the tests. With `--by-hand` or a scenario file it prints a trace.
    internal static class Program
    {
        private static void Main(string[] arguments)
        {
            if (arguments.Length == 0)
            {
                Ride.Main();
                Behaviour.Run();
                Network.Run();
                Console.WriteLine("The C# tests passed.");
            }
            else if (arguments[0] == "--by-hand")
            {
                Traces.ByHand();
            }
            else
            {
                Traces.Play(arguments[0]);
            }
        }
    }

    internal static class Check
    {
        internal static void That(bool holds, string what)
        {
            if (!holds)
            {
                throw new InvalidOperationException(what);
            }
        }

        internal static void Near(double value, double expected, double tolerance = 1e-9) =>
            That(Math.Abs(value - expected) <= tolerance, $"{value} is not {expected}");

        internal static void Same(Vec3 value, Vec3 expected) =>
            That((value - expected).Length <= 1e-9, $"{value} is not {expected}");

        internal static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }

        internal static void Fails(Action action, Status status, string words)
        {
            var error = Throws<SurefootException>(action);
            That(error.Status == status && error.Message.Contains(words), $"{error.Status}: {error.Message}");
        }
    }

    // A flat floor, and its clock. It disposes of what it is given to keep.
    internal sealed class Stage : IDisposable
    {
        internal readonly World World = new World(240);
        private readonly List<IDisposable> _kept = new List<IDisposable>();

        internal Stage() =>
            World.Insert(0, Keep(Shape.Box(new Vec3(2000, 1, 2000))), BodyDef.At(new Vec3(0, -0.5, 0)));

        internal T Keep<T>(T thing) where T : IDisposable
        {
            _kept.Add(thing);
            return thing;
        }

        internal Tick Advance()
        {
            World.Advance(Tick.AtRate(World.Tick.Number + 1, 60));
            return World.Tick;
        }

        internal void Run(Character character, CharacterInput input, int ticks)
        {
            for (int i = 0; i < ticks; i++)
            {
                character.Step(World, Advance(), input);
            }
        }

        public void Dispose()
        {
            World.Dispose();
            _kept.ForEach(thing => thing.Dispose());
        }
    }
}
