using System;
using System.Collections.Concurrent;
using System.Text;

namespace Surefoot
{
    // What the generated imports need. The source keeps to C# 7, which Mono's compiler and Unity take.
    internal static unsafe partial class Native
    {
        private const string Library = "surefoot_c";

        private static readonly ConcurrentDictionary<long, string> Names = new ConcurrentDictionary<long, string>();
        private static readonly ConcurrentDictionary<string, byte[]> Keys = new ConcurrentDictionary<string, byte[]>();

        // Throws for an error, and gives false for "none".
        internal static bool Check(Status status) =>
            status >= 0 ? status == Status.Ok : throw new SurefootException(status, Decode(sf_last_error()));

        // For a call that only asks how long a list is.
        internal static void CheckUnlessShort(Status status) =>
            Check(status == Status.ShortBuffer ? Status.Ok : status);

        internal static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        internal static byte[] Utf8(string text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new ArgumentException("The text holds a zero.", nameof(text));
            }
            return text == null ? null : Encoding.UTF8.GetBytes(text + "\0");
        }

        // A setting's key, which is encoded once.
        internal static byte[] Key(string key)
        {
            byte[] bytes;
            return key == null ? null : Keys.TryGetValue(key, out bytes) ? bytes : Keys[key] = Utf8(key);
        }

        // A string that the library never frees, which is decoded once.
        internal static string Name(IntPtr text)
        {
            string name;
            return Names.TryGetValue(text.ToInt64(), out name) ? name : Names[text.ToInt64()] = Decode(text);
        }

        private static string Decode(IntPtr text)
        {
            int length = 0;
            while (text != IntPtr.Zero && ((byte*)text)[length] != 0)
            {
                length++;
            }
            return length == 0 ? "" : Encoding.UTF8.GetString((byte*)text, length);
        }

        internal static void SameLength(int first, int second)
        {
            if (first != second)
            {
                throw new ArgumentException($"One list has {first} items, and the other has {second}.");
            }
        }
    }
}
