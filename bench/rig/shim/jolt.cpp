// The C functions through which src/peers/jolt.rs drives Jolt's CharacterVirtual.

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>
#include <vector>

namespace shim {

using namespace JPH;

constexpr ObjectLayer kFixed = 0;
constexpr ObjectLayer kMoving = 1;

// One broad-phase tree for fixed bodies and one for moving ones, as Jolt's manual advises.
struct Trees final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override { return BroadPhaseLayer(uint8(layer)); }
};

// Nothing is dynamic, so the physics step has no pairs to look for.
struct NoPairs final : ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(ObjectLayer, BroadPhaseLayer) const override { return false; }
};

struct Gait {
    float radius, height, step_height, max_slope, gravity, snap, tick_seconds;
};

struct Walker {
    Ref<CharacterVirtual> character;
    // What other characters collide with. Invalid outside crowds.
    BodyID body;
};

struct World {
    Gait gait;
    Trees trees;
    NoPairs no_pairs;
    ObjectLayerPairFilter layer_pairs;
    PhysicsSystem system;
    TempAllocatorImpl scratch{32 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    CharacterVirtualSettings settings;
    CharacterVirtual::ExtendedUpdateSettings update;
    std::vector<BodyID> platforms;
    std::vector<Walker> walkers;

    BodyInterface &bodies() { return system.GetBodyInterfaceNoLock(); }

    BodyID add(const Shape *shape, Vec3 position, Quat rotation, bool moving) {
        const BodyCreationSettings body(shape, position, rotation, moving ? EMotionType::Kinematic : EMotionType::Static,
                                        moving ? kMoving : kFixed);
        return bodies().CreateAndAddBody(body, EActivation::DontActivate);
    }
};

Vec3 vec(const Float3 *value) { return Vec3(*value); }

Quat turned(float yaw) { return Quat::sRotation(Vec3::sAxisY(), yaw); }

extern "C" {

World *jolt_new(const Gait *gait, uint32 max_bodies) {
    static std::once_flag registered;
    std::call_once(registered, [] {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    });
    auto *world = new World();
    world->gait = *gait;
    world->system.Init(max_bodies, 0, 1024, 1024, world->trees, world->no_pairs, world->layer_pairs);
    world->settings.mShape = new CapsuleShape(gait->height / 2 - gait->radius, gait->radius);
    world->settings.mShapeOffset = Vec3(0, gait->height / 2, 0);
    world->settings.mMaxSlopeAngle = gait->max_slope;
    // Only the lower cap can stand on things.
    world->settings.mSupportingVolume = Plane(Vec3::sAxisY(), -gait->radius);
    world->update.mWalkStairsStepUp = Vec3(0, gait->step_height, 0);
    world->update.mStickToFloorStepDown = Vec3(0, -gait->snap, 0);
    return world;
}

void jolt_free(World *world) { delete world; }

void jolt_add_box(World *world, const Float3 *half_size, const Float3 *centre, float yaw, bool moving) {
    const BodyID body = world->add(new BoxShape(vec(half_size)), vec(centre), turned(yaw), moving);
    if (moving) {
        world->platforms.push_back(body);
    }
}

bool jolt_add_mesh(World *world, const Float3 *vertices, size_t vertex_count, const uint32 *corners,
                   size_t triangle_count) {
    IndexedTriangleList triangles;
    triangles.reserve(triangle_count);
    for (size_t i = 0; i < triangle_count; ++i) {
        triangles.emplace_back(corners[3 * i], corners[3 * i + 1], corners[3 * i + 2], 0);
    }
    const auto mesh = MeshShapeSettings(VertexList(vertices, vertices + vertex_count), triangles).Create();
    if (mesh.IsValid()) {
        world->add(mesh.Get(), Vec3::sZero(), Quat::sIdentity(), false);
    }
    return mesh.IsValid();
}

void jolt_add_character(World *world, const Float3 *feet, bool solid) {
    Walker walker{new CharacterVirtual(&world->settings, vec(feet), Quat::sIdentity(), &world->system), BodyID()};
    if (solid) {
        walker.body =
            world->add(world->settings.mShape, vec(feet) + world->settings.mShapeOffset, Quat::sIdentity(), true);
    }
    world->walkers.push_back(walker);
}

void jolt_optimise(World *world) { world->system.OptimizeBroadPhase(); }

void jolt_move_platform(World *world, size_t index, const Float3 *centre, float yaw) {
    world->bodies().MoveKinematic(world->platforms.at(index), vec(centre), turned(yaw), world->gait.tick_seconds);
}

void jolt_step_physics(World *world) {
    world->system.Update(world->gait.tick_seconds, 1, &world->scratch, &world->jobs);
}

// Sets the velocity in the way that the comment on ExtendedUpdate prescribes.
void jolt_step_character(World *world, size_t index, const Float3 *walk) {
    const Walker &walker = world->walkers.at(index);
    CharacterVirtual &character = *walker.character;
    const float seconds = world->gait.tick_seconds;
    const Vec3 gravity(0, -world->gait.gravity, 0);
    if (!world->platforms.empty()) {
        character.UpdateGroundVelocity();
    }
    const bool standing = character.GetGroundState() == CharacterBase::EGroundState::OnGround;
    const Vec3 kept = standing ? character.GetGroundVelocity() : Vec3(0, character.GetLinearVelocity().GetY(), 0);
    character.SetLinearVelocity(kept + vec(walk) + gravity * seconds);
    character.ExtendedUpdate(seconds, gravity, world->update, {}, {}, IgnoreSingleBodyFilter(walker.body), {},
                             world->scratch);
    if (!walker.body.IsInvalid()) {
        world->bodies().SetPosition(walker.body, character.GetPosition() + world->settings.mShapeOffset,
                                    EActivation::DontActivate);
    }
}

bool jolt_read_character(const World *world, size_t index, Float3 *feet) {
    const CharacterVirtual &character = *world->walkers.at(index).character;
    character.GetPosition().StoreFloat3(feet);
    return character.IsSupported();
}

} // extern "C"

} // namespace shim
