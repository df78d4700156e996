using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Surefoot
{
    internal enum Moment
    {
        Entry,
        Fallback,
        Enter,
        Step,
        Exit,
    }

    internal unsafe interface IMode
    {
        bool Call(Moment moment, Motor motor, byte* bytes, double dt);
    }

    // Keeps one game's modes alive for as long as the library may call them, and keeps their exceptions out of it.
    internal sealed unsafe class Callbacks
    {
        // Static methods behind delegates that are never collected, which is also the only kind that IL2CPP takes.
        private static readonly Native.Condition OnEntry = Entry, OnFallback = Fallback;
        private static readonly Native.Hook OnEnter = Enter, OnExit = Exit;
        private static readonly Native.Step OnStep = Step;
        private static readonly Native.Release OnRelease = Release;

        private readonly List<GCHandle> _kept = new List<GCHandle>();
        private ExceptionDispatchInfo _thrown;

        internal ModeDef Describe<TData>(Mode<TData> mode) where TData : struct
        {
            ModeDef def = ModeDef.Sized;
            def.Name = Keep(Native.Utf8(mode.Name), GCHandleType.Pinned).AddrOfPinnedObject();
            def.User = Keep(mode);
            def.Entry = Marshal.GetFunctionPointerForDelegate(OnEntry);
            def.Fallback = Marshal.GetFunctionPointerForDelegate(OnFallback);
            def.Enter = Marshal.GetFunctionPointerForDelegate(OnEnter);
            def.Step = Marshal.GetFunctionPointerForDelegate(OnStep);
            def.Exit = Marshal.GetFunctionPointerForDelegate(OnExit);
            def.Stance = mode.Stance;
            def.Height = mode.Height;
            def.Role = mode.Role;
            def.IsGrounded = mode.IsGrounded;
            def.IsUninterruptible = mode.IsUninterruptible;
            def.IsWeightless = mode.IsWeightless;
            def.IsIntangible = mode.IsIntangible;
            return def;
        }

        internal GameDef DescribeGame(IMode ticker)
        {
            GameDef def = GameDef.Sized;
            def.User = Keep(ticker);
            def.Tick = ticker == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(OnStep);
            def.Release = Marshal.GetFunctionPointerForDelegate(OnRelease);
            return def;
        }

        // Throws the first exception that a mode has thrown since this was last called.
        internal void Rethrow()
        {
            if (Volatile.Read(ref _thrown) != null)
            {
                Interlocked.Exchange(ref _thrown, null)?.Throw();
            }
        }

        internal void Free() => _kept.ForEach(handle => handle.Free());

        private IntPtr Keep(IMode mode) =>
            GCHandle.ToIntPtr(Keep(new Target { Mode = mode, Owner = this }, GCHandleType.Normal));

        private GCHandle Keep(object target, GCHandleType type)
        {
            GCHandle handle = GCHandle.Alloc(target, type);
            _kept.Add(handle);
            return handle;
        }

        private static byte Call(Moment moment, ulong motor, IntPtr data, IntPtr user, double dt)
        {
            var target = (Target)GCHandle.FromIntPtr(user).Target;
            try
            {
                return Native.Flag(target.Mode.Call(moment, new Motor(motor), (byte*)data, dt));
            }
            catch (Exception exception)
            {
                Interlocked.CompareExchange(ref target.Owner._thrown, ExceptionDispatchInfo.Capture(exception), null);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(Native.Condition))]
        private static byte Entry(ulong motor, IntPtr data, IntPtr user) => Call(Moment.Entry, motor, data, user, 0);

        [MonoPInvokeCallback(typeof(Native.Condition))]
        private static byte Fallback(ulong motor, IntPtr data, IntPtr user) =>
            Call(Moment.Fallback, motor, data, user, 0);

        [MonoPInvokeCallback(typeof(Native.Hook))]
        private static void Enter(ulong motor, IntPtr data, IntPtr user) => Call(Moment.Enter, motor, data, user, 0);

        [MonoPInvokeCallback(typeof(Native.Step))]
        private static void Step(ulong motor, IntPtr data, IntPtr user, double dt) =>
            Call(Moment.Step, motor, data, user, dt);

        [MonoPInvokeCallback(typeof(Native.Hook))]
        private static void Exit(ulong motor, IntPtr data, IntPtr user) => Call(Moment.Exit, motor, data, user, 0);

        [MonoPInvokeCallback(typeof(Native.Release))]
        private static void Release(IntPtr user) => ((Target)GCHandle.FromIntPtr(user).Target).Owner.Free();

        private sealed class Target
        {
            internal IMode Mode;
            internal Callbacks Owner;
        }

        // Ahead-of-time compilers know this attribute by its name.
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type type) => Type = type;

            public Type Type { get; }
        }
    }
}
