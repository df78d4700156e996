using System;

namespace Surefoot
{
    /// <summary>
    /// Moves one character within one call of a mode, and is no use after it. The base has already carried the
    /// character, so velocities and displacements here are relative to it.
    /// </summary>
    public unsafe struct Motor
    {
        private readonly ulong _id;

        internal Motor(ulong id) => _id = id;

        /// <summary>The input and the motion as they are now.</summary>
        public MotorContext Context
        {
            get
            {
                var value = MotorContext.Sized;
                Native.Check(Native.sf_motor_get_context(_id, &value));
                return value;
            }
        }

        /// <summary>The character's state as it is now.</summary>
        public CharacterState State
        {
            get
            {
                var value = CharacterState.Sized;
                Native.Check(Native.sf_motor_get_state(_id, &value));
                return value;
            }
        }

        /// <summary>This tick's input.</summary>
        public CharacterInput Input
        {
            get
            {
                var value = CharacterInput.Sized;
                Native.Check(Native.sf_motor_get_input(_id, &value));
                return value;
            }
        }

        /// <summary>A number from the character's settings.</summary>
        public double GetSetting(string key)
        {
            double value;
            Native.Check(Native.sf_motor_get_setting(_id, Native.Key(key), &value));
            return value;
        }

        /// <summary>Uses up the presses of these buttons, so that nothing later acts on them.</summary>
        public void Consume(Button buttons) => Native.Check(Native.sf_motor_consume(_id, buttons));

        /// <summary>Refuses these buttons for the rest of the tick. Call it from the game's tick.</summary>
        public void Veto(Button buttons) => Native.Check(Native.sf_motor_veto(_id, buttons));

        /// <summary>Sets a toggled crouch, as a press would.</summary>
        public void SetCrouchToggle(bool isCrouched) =>
            Native.Check(Native.sf_motor_set_crouch_toggle(_id, Native.Flag(isCrouched)));

        /// <summary>Sets the character's own velocity. Moves clip it when they meet something.</summary>
        public void SetVelocity(Vec3 velocity) => Native.Check(Native.sf_motor_set_velocity(_id, velocity));

        /// <summary>Moves along the ground, over slopes and steps and along walls.</summary>
        public Moved Walk(Vec3 displacement)
        {
            var value = Moved.Sized;
            Native.Check(Native.sf_motor_walk(_id, displacement, &value));
            return value;
        }

        /// <summary>Flies while the velocity changes evenly to the one given, and stops on landing.</summary>
        public Moved Fall(Vec3 endVelocity, double dt)
        {
            var value = Moved.Sized;
            Native.Check(Native.sf_motor_fall(_id, endVelocity, dt, &value));
            return value;
        }

        /// <summary>Moves, sliding along whatever is in the way. It lets go of the ground.</summary>
        public Moved SlideAlong(Vec3 displacement)
        {
            var value = Moved.Sized;
            Native.Check(Native.sf_motor_slide_along(_id, displacement, &value));
            return value;
        }

        /// <summary>Moves as far as is free, and says whether something stopped it.</summary>
        public bool SafeMove(Vec3 displacement, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_motor_safe_move(_id, displacement, &value));
            hit = value;
            return found;
        }

        /// <summary>Moves through anything, in a mode that is intangible.</summary>
        public void PassThrough(Vec3 displacement) => Native.Check(Native.sf_motor_pass_through(_id, displacement));

        /// <summary>Lowers the character onto ground within this depth, and says whether there was any.</summary>
        public bool SnapToFloor(double depth) => Native.Check(Native.sf_motor_snap_to_floor(_id, depth));

        /// <summary>Lets go of the ground, so that the next is a landing.</summary>
        public void LeaveGround() => Native.Check(Native.sf_motor_leave_ground(_id));

        /// <summary>Jumps if that is asked for and allowed.</summary>
        public bool TryJump() => Native.Check(Native.sf_motor_try_jump(_id));

        /// <summary>Jumps with this velocity, whether or not that is allowed.</summary>
        public void Jump(Vec3 velocity) => Native.Check(Native.sf_motor_jump(_id, velocity));

        /// <summary>Gets the ground's normal as momentum meets it: on stairs, that of their ramp.</summary>
        public bool TryGetRampNormal(out Vec3 normal)
        {
            var value = default(Vec3);
            bool found = Native.Check(Native.sf_motor_get_ramp_normal(_id, &value));
            normal = value;
            return found;
        }

        /// <summary>Finds where the feet would rest if they were lowered by up to this depth.</summary>
        public bool FindFloor(Vec3 feet, double depth, out Vec3 rest)
        {
            var value = default(Vec3);
            bool found = Native.Check(Native.sf_motor_find_floor(_id, feet, depth, &value));
            rest = value;
            return found;
        }

        /// <summary>Finds what the character would first touch if it moved.</summary>
        public bool Sweep(Vec3 displacement, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_motor_sweep(_id, displacement, &value));
            hit = value;
            return found;
        }

        /// <summary>Finds the first surface within 4 mm of the line from the origin to the origin plus the reach.</summary>
        public bool CastRay(Vec3 origin, Vec3 reach, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_motor_cast_ray(_id, origin, reach, &value));
            hit = value;
            return found;
        }

        /// <summary>Finds what another solid would first touch.</summary>
        public bool Cast(Solid solid, Vec3 displacement, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_motor_cast_solid(_id, solid, displacement, &value));
            hit = value;
            return found;
        }

        /// <summary>Finds the nearest surface within reach that is too steep to walk on.</summary>
        public bool FindWall(double reach, out Hit hit)
        {
            var value = Hit.Sized;
            bool found = Native.Check(Native.sf_motor_find_wall(_id, reach, &value));
            hit = value;
            return found;
        }

        /// <summary>Whether a solid would overlap nothing.</summary>
        public bool Fits(Solid solid) => Native.Check(Native.sf_motor_fits(_id, solid));

        /// <summary>Gets a body's pose a fraction of the way through this tick.</summary>
        public bool TryGetBodyPose(uint body, double fraction, out BodyPose pose)
        {
            var value = default(BodyPose);
            bool found = Native.Check(Native.sf_motor_get_body_pose(_id, body, fraction, &value));
            pose = value;
            return found;
        }

        /// <summary>The velocity of a body's point, in the same frame as the character's own.</summary>
        public Vec3 VelocityOf(uint body, Vec3 point)
        {
            Vec3 value;
            Native.Check(Native.sf_motor_get_velocity_of(_id, body, point, &value));
            return value;
        }

        /// <summary>Takes a body as the base until the mode ends, and says whether it could.</summary>
        public bool HoldBase(uint body) => Native.Check(Native.sf_motor_hold_base(_id, body));

        /// <summary>Lets go of a held base at the end of the tick, and inherits its velocity.</summary>
        public void ReleaseBase() => Native.Check(Native.sf_motor_release_base(_id));

        /// <summary>Makes velocity that was inherited from a base the character's own.</summary>
        public void AbsorbInheritedVelocity() => Native.Check(Native.sf_motor_absorb_inherited_velocity(_id));

        /// <summary>Turns the facing to a direction.</summary>
        public void Face(Vec3 direction) => Native.Check(Native.sf_motor_face(_id, direction));

        /// <summary>Leans and turns the drawn body. It rights itself on ticks without this call.</summary>
        public void LeanTo(Vec3 bodyUp, Vec3 bodyForward) =>
            Native.Check(Native.sf_motor_lean_to(_id, bodyUp, bodyForward));

        /// <summary>Points the up axis another way.</summary>
        public void SetUp(Vec3 up) => Native.Check(Native.sf_motor_set_up(_id, up));

        /// <summary>Multiplies the character's top speeds, until it is set again.</summary>
        public void SetSpeedScale(double scale) => Native.Check(Native.sf_motor_set_speed_scale(_id, scale));

        /// <summary>Multiplies gravity, until it is set again.</summary>
        public void SetGravityScale(double scale) => Native.Check(Native.sf_motor_set_gravity_scale(_id, scale));

        /// <summary>Starts a layered move, which a client then predicts.</summary>
        public void AddMove(LayeredMove move) => Native.Check(Native.sf_motor_add_move(_id, &move));

        /// <summary>Stops the layered moves with this tag.</summary>
        public void CancelMoves(byte tag) => Native.Check(Native.sf_motor_cancel_moves(_id, tag));

        /// <summary>Reports a custom event. Use this for sounds and effects, since a replay runs modes again.</summary>
        public void Emit(uint code) => Native.Check(Native.sf_motor_emit(_id, code));

        /// <summary>In a mode's step: ends the mode, and hands the time left to whichever mode fits.</summary>
        public void Leave(double timeLeft) => Native.Check(Native.sf_motor_leave(_id, timeLeft));

        /// <summary>As <see cref="Leave"/>, but hands over to the game's mode at this place in its list.</summary>
        public void Switch(int mode, double timeLeft) =>
            Native.Check(Native.sf_motor_switch(_id, (UIntPtr)(uint)mode, timeLeft));
    }
}
