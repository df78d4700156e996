using System;
using System.Globalization;
using System.Linq;
using Surefoot;

namespace Tests
{
    // The main fields of `surefoot run --trace -`.
    internal static class Traces
    {
        internal static void Play(string file)
        {
            var scenario = Scenario.Load(file);
            ScenarioInfo info = scenario.Info;
            World world = scenario.CreateWorld();
            var crowd = new Crowd();
            var inputs = new CharacterInput[info.ActorCount];
            Character[] characters = inputs.Select((_, actor) => scenario.CreateCharacter(actor, world)).ToArray();
            Array.ForEach(characters, one => Print(info.FirstTick, scenario.NameOf(one.BodyId), one));
            for (ulong number = info.FirstTick + 1; number <= info.LastTick; number++)
            {
                Tick tick = scenario.Advance(world, number);
                for (int actor = 0; actor < characters.Length; actor++)
                {
                    scenario.Act(actor, number, characters[actor]);
                    inputs[actor] = scenario.GetInput(actor, number);
                }
                crowd.Step(world, tick, characters, inputs);
                foreach (Character one in characters)
                {
                    scenario.StartBodies(world, one);
                    Print(number, scenario.NameOf(one.BodyId), one);
                }
            }
        }

        // The scene of bindings/c/tests/by-hand.toml. Nothing is disposed of, and the collector runs on the way.
        internal static void ByHand()
        {
            World world = BuildWorld();
            Config[] configs = { new Config(), new Config("source"), new Config("unreal") };
            configs[0].Set("jump.speed", 4);
            configs[0].Set("platform.on_leave", "add-upward");
            configs[1].Set("shape", "cylinder");
            configs[2].Set("shape", "box");
            configs[2].Set("platform.turn", false);
            CharacterDef turned = CharacterDef.At(new Vec3(1, 0.2, 0), 5);
            turned.Yaw = 30;
            Character[] characters =
            {
                new Character(world, turned, configs[0]),
                new Character(world, new Vec3(0, 0, 5), configs[1], id: 6),
                new Character(world, new Vec3(0, 0.2, -6), configs[2], id: 7),
            };
            var crowd = new Crowd();
            var inputs = new CharacterInput[3];
            for (ulong number = 0; number <= 300; number++)
            {
                if (number == 121)
                {
                    characters[2].AddImpulse(new Vec3(0, 3, 2));
                    inputs[0].Movement = new Vec3(0.5, 0, 0.25);
                    GC.Collect();
                    GC.WaitForPendingFinalizers();
                }
                inputs[0].Buttons = number > 60 && number <= 120 ? Button.Jump : Button.None;
                inputs[1].Movement = new Vec3(1, 0, 0);
                inputs[1].Buttons = number > 180 ? Button.Crouch : Button.None;
                if (number > 0)
                {
                    world.Advance(Tick.AtRate(number, 60));
                    crowd.Step(world, world.Tick, characters, inputs);
                }
                Array.ForEach(characters, one => Print(number, one.State.Form.ToString().ToLowerInvariant(), one));
            }
        }

        private static World BuildWorld()
        {
            var world = new World();
            Vec3[] corners = Points(-30, 0, -30, 30, 0, -30, 30, 0, 30, -30, 0, 30);
            world.Insert(0, Shape.Mesh(corners, new[] { 0, 2, 1, 0, 3, 2 }));
            var spinning = BodyPath.Steady(BodyPose.At(new Vec3(0, 0.1, 0)), new Vec3(0.5, 0, 0), new Vec3(0, 40, 0));
            world.Insert(1, Shape.Cylinder(2, 0.2), path: spinning);

            BodyDef icy = BodyDef.Default;
            icy.Grip = 0.3;
            world.Insert(2, Shape.Hull(Points(4, 0, 3, 4, 0, 7, 8, 1, 3, 8, 1, 7, 8, 0, 3, 8, 0, 7)), icy);

            PathKey[] keys =
            {
                new PathKey { Position = new Vec3(0, 0.1, -6) },
                new PathKey { Time = 1.5, Position = new Vec3(1, 1.5, -6), Degrees = new Vec3(0, 30, 0) },
            };
            world.Insert(3, Shape.Box(new Vec3(3, 0.2, 3)), path: BodyPath.Keys(keys, Repeat.PingPong));

            BodyDef wind = BodyDef.At(new Vec3(11, 0, 5));
            wind.Pose.Rotation = Quat.Euler(new Vec3(0, 20, 0));
            wind.Volume = Volume.Push;
            wind.VolumeVector = new Vec3(0, 0, 2);
            world.Insert(4, Shape.Box(new Vec3(4, 6, 4)), wind);
            return world;
        }

        private static Vec3[] Points(params double[] parts) =>
            Enumerable.Range(0, parts.Length / 3)
                .Select(i => new Vec3(parts[3 * i], parts[3 * i + 1], parts[3 * i + 2])).ToArray();

        private static void Print(ulong tick, string name, Character character)
        {
            CharacterState state = character.State;
            var events = new CharacterEvent[Constants.MaxEvents];
            var names = events.Take(character.GetEvents(events)).Select(one => $"\"{one.Name}\"");
            Console.WriteLine(
                $"{{\"tick\":{tick},\"character\":\"{name}\",\"position\":{Json(state.Position)}," +
                $"\"velocity\":{Json(state.Velocity)},\"body_up\":{Json(state.BodyUp)},\"yaw\":{Json(state.Yaw)}," +
                $"\"height\":{Json(state.Height)},\"mode\":\"{state.Mode}\",\"events\":[{string.Join(",", names)}]}}");
        }

        private static string Json(Vec3 v) => $"[{Json(v.X)},{Json(v.Y)},{Json(v.Z)}]";

        // Mono prints no sign for a negative zero.
        private static string Json(double number) =>
            (BitConverter.DoubleToInt64Bits(number) < 0 ? "-" : "") +
            Math.Abs(number).ToString("E16", CultureInfo.InvariantCulture);
    }
}
