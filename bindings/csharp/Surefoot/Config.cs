using System;
using System.Collections.Generic;
using System.Text;

namespace Surefoot
{
    /// <summary>
    /// A character's settings, by dotted keys such as "walk.speed". Changing it does not change the characters that
    /// were given it.
    /// </summary>
    public sealed unsafe class Config : NativeObject
    {
        internal Config(ulong id) => Id = id;

        /// <summary>The settings of a preset: "default", "unreal", "godot", "unity", "source" or "quake".</summary>
        public Config(string preset = "default")
        {
            ulong id;
            Native.Check(Native.sf_config_create(Native.Utf8(preset), &id));
            Id = id;
        }

        /// <summary>Reads the text of a config file.</summary>
        public static Config Parse(string toml)
        {
            ulong id;
            Native.Check(Native.sf_config_parse(Native.Utf8(toml), &id));
            return new Config(id);
        }

        /// <summary>Reads a config file.</summary>
        public static Config Load(string file)
        {
            ulong id;
            Native.Check(Native.sf_config_load(Native.Utf8(file), &id));
            return new Config(id);
        }

        /// <summary>Describes every setting, for building an editor.</summary>
        public static IReadOnlyList<Setting> Describe()
        {
            var all = new List<Setting>();
            var next = Setting.Sized;
            while (Native.Check(Native.sf_describe_setting((UIntPtr)all.Count, &next)))
            {
                all.Add(next);
            }
            return all;
        }

        /// <summary>A copy.</summary>
        public Config Copy()
        {
            ulong id;
            Native.Check(Native.sf_config_copy(this, &id));
            return new Config(id);
        }

        /// <summary>The text of a config file.</summary>
        public string ToToml()
        {
            UIntPtr count;
            Native.CheckUnlessShort(Native.sf_config_to_toml(this, null, UIntPtr.Zero, &count));
            fixed (byte* start = new byte[(int)count])
            {
                Native.Check(Native.sf_config_to_toml(this, start, count, &count));
                return Encoding.UTF8.GetString(start, (int)count - 1);
            }
        }

        /// <summary>Checks the rules between settings, as a character does when it is given them.</summary>
        public void Validate() => Native.Check(Native.sf_config_validate(this));

        /// <summary>Sets a number.</summary>
        public void Set(string key, double value) =>
            Native.Check(Native.sf_config_set_number(this, Native.Key(key), value));

        /// <summary>Sets a flag.</summary>
        public void Set(string key, bool value) =>
            Native.Check(Native.sf_config_set_flag(this, Native.Key(key), Native.Flag(value)));

        /// <summary>Sets a choice by its name.</summary>
        public void Set(string key, string value) =>
            Native.Check(Native.sf_config_set_choice(this, Native.Key(key), Native.Utf8(value)));

        /// <summary>Sets a vector.</summary>
        public void Set(string key, Vec3 value) =>
            Native.Check(Native.sf_config_set_vector(this, Native.Key(key), value));

        /// <summary>Sets a set of layers or of axes.</summary>
        public void SetBits(string key, uint value) =>
            Native.Check(Native.sf_config_set_bits(this, Native.Key(key), value));

        /// <summary>Gets a number.</summary>
        public double GetNumber(string key)
        {
            double value;
            Native.Check(Native.sf_config_get_number(this, Native.Key(key), &value));
            return value;
        }

        /// <summary>Gets a flag.</summary>
        public bool GetFlag(string key)
        {
            byte value;
            Native.Check(Native.sf_config_get_flag(this, Native.Key(key), &value));
            return value != 0;
        }

        /// <summary>Gets the name of a choice.</summary>
        public string GetChoice(string key)
        {
            IntPtr value;
            Native.Check(Native.sf_config_get_choice(this, Native.Key(key), &value));
            return Native.Name(value);
        }

        /// <summary>Gets a vector.</summary>
        public Vec3 GetVector(string key)
        {
            Vec3 value;
            Native.Check(Native.sf_config_get_vector(this, Native.Key(key), &value));
            return value;
        }

        /// <summary>Gets a set of layers or of axes.</summary>
        public uint GetBits(string key)
        {
            uint value;
            Native.Check(Native.sf_config_get_bits(this, Native.Key(key), &value));
            return value;
        }

        internal override Status Destroy(ulong id) => Native.sf_config_destroy(id);
    }
}
