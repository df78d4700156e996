using System;

namespace Surefoot
{
    /// <summary>
    /// The version, tick rate, level, settings and game. A client whose terms differ from the server's is refused.
    /// </summary>
    public sealed unsafe class Terms : NativeObject
    {
        /// <summary>
        /// The terms for the bodies now in a world. Make them straight after loading the level. The build is any number
        /// of the game's that must match too.
        /// </summary>
        public Terms(double tickRate, World world, Config config, Game game = null, ulong build = 0)
        {
            ulong id;
            Native.Check(Native.sf_terms_create(tickRate, world, config, game ?? Game.None, build, &id));
            Id = id;
            Callbacks = game?.Callbacks;
        }

        /// <summary>How many ticks a client's world should remember.</summary>
        public int History
        {
            get
            {
                uint value;
                Native.Check(Native.sf_terms_get_history(this, &value));
                return (int)value;
            }
        }

        internal Callbacks Callbacks { get; }

        /// <summary>
        /// Gives a number to a body that the server may insert. Do so on both sides, before creating either.
        /// </summary>
        public void AddPrefab(uint number, Shape shape, BodyDef? def = null, BodyPath path = null)
        {
            BodyDef body = (def ?? BodyDef.Default).With(shape, path);
            Native.Check(Native.sf_terms_add_prefab(this, number, &body));
            GC.KeepAlive(shape);
            GC.KeepAlive(path);
        }

        internal override Status Destroy(ulong id) => Native.sf_terms_destroy(id);
    }
}
