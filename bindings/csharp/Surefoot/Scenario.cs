using System;

namespace Surefoot
{
    /// <summary>
    /// A checked scenario file with its levels: bodies, and actors, which are characters with their inputs.
    /// </summary>
    public sealed unsafe class Scenario : NativeObject
    {
        internal Scenario(ulong id) => Id = id;

        /// <summary>What it holds.</summary>
        public ScenarioInfo Info
        {
            get
            {
                var value = ScenarioInfo.Sized;
                Native.Check(Native.sf_scenario_get_info(this, &value));
                return value;
            }
        }

        /// <summary>Reads a scenario file and the files that it names.</summary>
        public static Scenario Load(string file)
        {
            ulong id;
            Native.Check(Native.sf_scenario_load(Native.Utf8(file), &id));
            return new Scenario(id);
        }

        /// <summary>Reads the text of a scenario.</summary>
        public static Scenario Parse(string toml)
        {
            ulong id;
            Native.Check(Native.sf_scenario_parse(Native.Utf8(toml), &id));
            return new Scenario(id);
        }

        /// <summary>Reads a .glb, .gltf or .obj level. It is scaled, then turned by degrees about X, Y and Z.</summary>
        public static Scenario LoadLevel(string file, double tickRate, double scale = 1, Vec3 degrees = default(Vec3))
        {
            ulong id;
            Native.Check(Native.sf_scenario_load_level(Native.Utf8(file), scale, degrees, tickRate, &id));
            return new Scenario(id);
        }

        /// <summary>The name of a body or an actor, or null.</summary>
        public string NameOf(uint id)
        {
            IntPtr name;
            return Native.Check(Native.sf_scenario_get_name(this, id, &name)) ? Native.Name(name) : null;
        }

        /// <summary>Gets the id of the first body, or else of the actor, that has a name.</summary>
        public bool TryGetId(string name, out uint id)
        {
            var value = default(uint);
            bool found = Native.Check(Native.sf_scenario_get_id(this, Native.Utf8(name), &value));
            id = value;
            return found;
        }

        /// <summary>A world of its bodies at its first tick.</summary>
        public World CreateWorld(int history = (int)Constants.DefaultHistory)
        {
            ulong id;
            Native.Check(Native.sf_scenario_create_world(this, (uint)history, &id));
            return World.Of(id);
        }

        /// <summary>The character of the actor at this place in the file.</summary>
        public Character CreateCharacter(int actor, World world, Game game = null)
        {
            ulong id;
            game = game ?? Game.None;
            Native.Check(Native.sf_scenario_create_character(this, (UIntPtr)(uint)actor, world, game, &id));
            var character = new Character(id, game.Callbacks);
            character.Callbacks?.Rethrow();
            return character;
        }

        /// <summary>
        /// Advances one of its worlds to the tick with this number. Bodies come and go as the file says.
        /// </summary>
        public Tick Advance(World world, ulong number)
        {
            Tick value;
            Native.Check(Native.sf_scenario_advance(this, world, number, &value));
            return value;
        }

        /// <summary>What an actor's player asks for on a tick.</summary>
        public CharacterInput GetInput(int actor, ulong number)
        {
            var value = CharacterInput.Sized;
            Native.Check(Native.sf_scenario_get_input(this, (UIntPtr)(uint)actor, number, &value));
            return value;
        }

        /// <summary>Does to an actor's character what the file does just before a tick.</summary>
        public void Act(int actor, ulong number, Character character) =>
            Native.Check(Native.sf_scenario_act(this, (UIntPtr)(uint)actor, number, character));

        /// <summary>Starts the bodies that wait for a volume that a character is in. Call it after each tick.</summary>
        public void StartBodies(World world, Character character) =>
            Native.Check(Native.sf_scenario_start_bodies(this, world, character));

        internal override Status Destroy(ulong id) => Native.sf_scenario_destroy(id);
    }
}
