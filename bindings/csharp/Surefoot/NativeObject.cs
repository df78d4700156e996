using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>
    /// An object in the native library. Dispose of it, in any order, or leave it to the finaliser. Any number of
    /// threads may read one at once; a call that changes it must be alone, or throws with <see cref="Status.Busy"/>.
    /// </summary>
    public abstract class NativeObject : SafeHandle
    {
        internal NativeObject() : base(IntPtr.Zero, true)
        {
            if (IntPtr.Size != sizeof(ulong))
            {
                throw new PlatformNotSupportedException("Surefoot needs a 64-bit process.");
            }
        }

        /// <summary>How many native objects exist, for finding leaks.</summary>
        public static long LiveCount => (long)Native.sf_live_handles();

        /// <inheritdoc/>
        public override bool IsInvalid => handle == IntPtr.Zero;

        // A copy in a struct is not kept alive by the runtime, so its user calls GC.KeepAlive. The library checks it.
        internal ulong Id
        {
            get { return (ulong)handle.ToInt64(); }
            set { SetHandle(new IntPtr((long)value)); }
        }

        internal abstract Status Destroy(ulong id);

        /// <inheritdoc/>
        protected override bool ReleaseHandle() => Destroy(Id) == Status.Ok;
    }
}
