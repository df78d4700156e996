using System;
using System.Linq;
using System.Threading;
using Surefoot;

namespace Tests
{
    // What the C# layer adds to the C one: exceptions, lifetimes, spans, modes as classes, and no garbage.
    internal static class Behaviour
    {
        private static readonly CharacterInput Hovering = new CharacterInput { Buttons = Button.Game };

        internal static void Run()
        {
            Action<Stage>[] tests =
            {
                MistakesThrow, SettingsKeepTheirValues, QueriesFindByArithmetic, AModeIsSavedWithItsData,
                AModesExceptionComesOutOfTheStep, ASteadyTickMakesNoGarbage, UnitysAxesConvert,
                TheCollectorFreesObjects,
            };
            foreach (Action<Stage> test in tests)
            {
                using (var stage = new Stage())
                {
                    test(stage);
                }
                Check.That(NativeObject.LiveCount == 0, $"{test.Method.Name} left {NativeObject.LiveCount} objects");
            }
        }

        private static void MistakesThrow(Stage stage)
        {
            var hero = stage.Keep(new Character(stage.World, Vec3.Zero));
            var crowd = stage.Keep(new Crowd());
            var gone = new Character(stage.World, Vec3.Zero);
            var inputs = new CharacterInput[2];
            gone.Dispose();
            gone.Dispose();
            Check.Throws<ObjectDisposedException>(() => gone.AddImpulse(Vec3.Zero));
            Check.Throws<ArgumentNullException>(() => stage.Keep(new Character(null, Vec3.Zero)));
            Check.Throws<ArgumentException>(() => crowd.Step(stage.World, stage.Advance(), new[] { hero }, inputs));
            Check.Throws<ArgumentOutOfRangeException>(() => inputs[0].SetAxis(8, 1));
            Tick tick = stage.Advance();
            Check.Fails(() => crowd.Step(stage.World, tick, new[] { hero, gone }, inputs), Status.BadHandle, "destroyed");
            Check.Fails(() => crowd.Step(stage.World, tick, new[] { hero, null }, inputs), Status.Null, "null");
            Check.Fails(() => hero.Teleport(new Vec3(double.NaN, 0, 0)), Status.Invalid, "NaN");
            Check.Fails(() => hero.Save(new byte[3]), Status.ShortBuffer, "room for 3");
            Check.Fails(() => hero.GetData<int>(), Status.Invalid, "0 bytes");
            Check.Fails(() => hero.Restore(new byte[] { 2, 1 }), Status.BadData, "saved state");
            Check.Fails(() => hero.AddMove(new LayeredMove()), Status.BadSize, "default");
            Check.Fails(() => stage.World.Insert(1, null), Status.Null, "sf_shape");
            Check.Fails(() => Scenario.Load("레벨.toml"), Status.BadData, "레벨.toml");
            Check.Fails(() => Game.Create(new Hover(), new Hover()), Status.Invalid, "two modes");
        }

        private static void SettingsKeepTheirValues(Stage stage)
        {
            var config = stage.Keep(new Config("unreal"));
            config.Set("plane", new Vec3(0, 0, 1));
            config.Set("dash.enabled", true);
            config.SetBits("collision.mask", 5);
            var read = stage.Keep(Config.Parse(config.ToToml()));
            Check.Near(read.GetNumber("radius"), 0.34);
            Check.Same(read.GetVector("plane"), new Vec3(0, 0, 1));
            Check.That(read.GetFlag("dash.enabled") && read.GetBits("collision.mask") == 5, "a flag and layers");
            Setting shape = Config.Describe().Single(setting => setting.Key == "shape");
            Check.That(shape.Choices == "capsule,cylinder,box" && read.GetChoice("shape") == "capsule", shape.Choices);
        }

        private static void QueriesFindByArithmetic(Stage stage)
        {
            Shape ball = stage.Keep(Shape.Sphere(1));
            BodyPose[] poses = { BodyPose.At(new Vec3(5, 1, 0)), BodyPose.At(new Vec3(9, 1, 0)) };
            stage.World.Insert(1, stage.Keep(Shape.Compound(new[] { ball, ball }, poses)));
            Character[] others = { stage.Keep(new Character(stage.World, new Vec3(2, 0, 0), id: 8)) };
            var eye = new Vec3(0, 1, 0);
            Hit hit;
            Check.That(stage.World.CastRay(eye, new Vec3(20, 0, 0), out hit) && hit.Body == 1, "a ball");
            Check.Near(hit.Distance, 4, 1e-6);
            Check.That(stage.World.CastRay(eye, new Vec3(20, 0, 0), out hit, among: others), "a character");
            Check.Near(hit.Distance, 2 - others[0].State.Radius, 1e-6);
            Check.That(hit.IsCharacter && !stage.World.CastRay(eye, new Vec3(0, 9, 0), out hit), "a miss");
            var overlaps = new Overlap[4];
            Check.That(stage.World.GetOverlaps(Solid.Sphere(new Vec3(7, 1, 0), 1.25), overlaps) == 2, "two overlaps");
            Check.Near(overlaps[1].Depth, 0.25);
            Check.That(stage.World.GetBodies().SequenceEqual(new uint[] { 0, 1 }), "the ids");
            Check.That(stage.Keep(stage.World.GetShape(0)).GetTriangles().Length == 36, "a box's corners");
        }

        private static void AModeIsSavedWithItsData(Stage stage)
        {
            Character hero;
            using (Game game = Hover.CreateGame())
            {
                hero = stage.Keep(new Character(stage.World, new Vec3(0, 9, 0), game: game));
            }
            GC.Collect();
            stage.Run(hero, Hovering, 30);
            Check.That(hero.State.Mode == "hovering" && hero.Position.Y == 9, "it hovers");
            Check.Near(hero.GetData<Tank>().Used, 0.5);
            var bytes = new byte[Constants.MaxState];
            int length = hero.Save(bytes);
            hero.SetData(new Tank { Used = 2 });
            stage.Run(hero, Hovering, 1);
            Check.That(hero.State.Mode == "falling", "an empty tank ends it");
            hero.Restore(new ReadOnlySpan<byte>(bytes, 0, length));
            Check.That(hero.State.Mode == "hovering" && hero.GetData<Tank>().Used < 1, "it is restored");
        }

        private static void AModesExceptionComesOutOfTheStep(Stage stage)
        {
            var kept = default(Motor);
            Game game = stage.Keep(Game.Create((Motor motor, ref int ticks, double dt) =>
            {
                kept = motor;
                if (++ticks == 2)
                {
                    throw new TimeoutException();
                }
                motor.SetSpeedScale(motor.Input.GetAxis(7));
            }));
            Character[] pair = Enumerable.Range(0, 2)
                .Select(x => stage.Keep(new Character(stage.World, new Vec3(x, 0, 0), game: game))).ToArray();
            var inputs = new CharacterInput[2];
            inputs[0].SetAxis(7, 1);
            var crowd = stage.Keep(new Crowd(isParallel: true));
            crowd.Step(stage.World, stage.Advance(), pair, inputs);
            Check.Throws<TimeoutException>(() => crowd.Step(stage.World, stage.Advance(), pair, inputs));
            crowd.Step(stage.World, stage.Advance(), pair, inputs);
            Check.That(pair[0].State.SpeedScale == 1 && pair[1].State.SpeedScale == 0, "each has its own axes");
            Check.That(pair[1].GetData<int>() == 3, "the ticks went on");
            Check.Fails(() => kept.LeaveGround(), Status.BadHandle, "within its callback");
        }

        private static void ASteadyTickMakesNoGarbage(Stage stage)
        {
            Game game = stage.Keep(Hover.CreateGame());
            Character[] all = Enumerable.Range(0, 9)
                .Select(x => stage.Keep(new Character(stage.World, new Vec3(x, 0, 0), game: game))).ToArray();
            Character hero = stage.Keep(new Character(stage.World, Vec3.Zero));
            Character mover = stage.Keep(hero.Copy());
            var crowd = stage.Keep(new Crowd());
            var latch = stage.Keep(new Latch());
            var smoother = stage.Keep(new Smoother());
            var inputs = new CharacterInput[all.Length];
            var states = new CharacterState[all.Length];
            var events = new CharacterEvent[Constants.MaxEvents];
            var contacts = new Contact[Constants.MaxContacts];
            var bytes = new byte[Constants.MaxState];
            int letters = 0;
            Action tick = () =>
            {
                Tick now = stage.Advance();
                Button buttons = now.Number % 80 < 10 ? Button.Jump : now.Number % 80 < 20 ? Button.Game : Button.None;
                latch.Record(new CharacterInput { Movement = new Vec3(0, 0, 1), Buttons = buttons });
                inputs[3] = latch.Take();
                hero.Step(stage.World, now, inputs[3]);
                mover.MoveAndSlide(stage.World, now, new Vec3(1, 0, 0));
                smoother.Follow(hero, now.Dt);
                crowd.Step(stage.World, now, all, inputs);
                crowd.GetStates(all, states);
                hero.Restore(new ReadOnlySpan<byte>(bytes, 0, hero.Save(bytes)));
                all[3].SetData(all[3].GetData<Tank>());
                Hit hit;
                stage.World.CastRay(hero.GetPlacement(0.5).Position, new Vec3(0, -9, 0), out hit, among: all);
                letters += states[3].Mode.Length + hero.GetContacts(contacts);
                letters += hero.GetEvents(events) > 0 ? events[0].Name.Length : 0;
            };
            Garbage.IsNoneFrom(tick);
            Check.That(letters > 0 && hero.Position.Z > 10, "it played");
        }

        private static void UnitysAxesConvert(Stage stage)
        {
            Vec3 point = new Vec3(12, -34, 56), axis = new Vec3(2, 3, 6) * (1.0 / 7), part = axis * Math.Sqrt(0.5);
            var quarter = new Quat(part.X, part.Y, part.Z, Math.Sqrt(0.5));
            Check.Same(UnityAxes.FromUnity(new Vec3(1, 2, 3)), new Vec3(1, 2, -3));
            Check.Same(UnityAxes.FromUnity(quarter * point), UnityAxes.FromUnity(quarter) * UnityAxes.FromUnity(point));
            Check.Same(UnityAxes.ToUnity(quarter * point), UnityAxes.ToUnity(quarter) * UnityAxes.ToUnity(point));

            Vec3 spin = UnityAxes.SpinFromUnity(axis * (Math.PI / 2));
            BodyPose turned = stage.Keep(BodyPath.Steady(BodyPose.At(Vec3.Zero), Vec3.Zero, spin)).PoseAt(1);
            Check.Same(UnityAxes.ToUnity(turned.PointToWorld(UnityAxes.FromUnity(point))), quarter * point);
            Check.Same(UnityAxes.SpinToUnity(spin), axis * (Math.PI / 2));

            var hero = stage.Keep(new Character(stage.World, Vec3.Zero));
            hero.SetYaw(UnityAxes.YawFromUnity(90));
            Check.Same(UnityAxes.ToUnity(hero.State.Forward), new Vec3(1, 0, 0));
            Check.Near(UnityAxes.YawToUnity(hero.State.Yaw), 90);
        }

        private static void TheCollectorFreesObjects(Stage stage)
        {
            var modes = new WeakReference[50];
            // On a thread of its own, whose stack then holds nothing that Mono could take for a reference.
            var thread = new Thread(() =>
            {
                for (int i = 0; i < modes.Length; i++)
                {
                    var hover = new Hover();
                    modes[i] = new WeakReference(hover);
                    var hero = new Character(stage.World, Vec3.Zero, new Config(), Game.Create(hover));
                    hero.Step(stage.World, stage.Advance(), Hovering);
                }
            });
            thread.Start();
            thread.Join();
            // Mono's finaliser may still have the last few on its own stack.
            Func<bool> isFreed = () => NativeObject.LiveCount == 2 && modes.Count(mode => mode.IsAlive) < 5;
            for (int round = 0; round < 1000 && !isFreed(); round++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
            Check.That(isFreed(), $"{NativeObject.LiveCount} objects, {modes.Count(mode => mode.IsAlive)} modes");
        }
    }

    internal static class Garbage
    {
        // The first rounds fill the caches of names, and compile.
        internal static void IsNoneFrom(Action tick)
        {
            long before = 0;
            for (int i = 0; i < 800; i++)
            {
                before = i == 400 ? GC.GetAllocatedBytesForCurrentThread() : before;
                tick();
            }
            long bytes = GC.GetAllocatedBytesForCurrentThread() - before;
            Check.That(before > 0 && bytes == 0, $"400 steady ticks allocated {bytes} bytes");
        }
    }
}
