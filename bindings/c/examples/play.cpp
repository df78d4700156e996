// Plays a scenario file from C++, and prints the main fields of `surefoot run --trace -`.
#include <cstdio>
#include <stdexcept>
#include <surefoot.h>
#include <utility>
#include <vector>

namespace {

bool check(sf_status status) {
    if (status < 0) {
        throw std::runtime_error(sf_last_error());
    }
    return status == SF_OK;
}

// Destroys a handle as it goes out of scope.
template <typename Handle, sf_status (*destroy)(Handle)> struct Owned {
    Handle handle{};

    Owned() = default;
    Owned(Owned &&other) noexcept { std::swap(handle, other.handle); }
    ~Owned() { destroy(handle); }
    operator Handle() const { return handle; }
};

void print(const char *key, sf_vec3 v) { std::printf(R"("%s":[%.17g,%.17g,%.17g],)", key, v.x, v.y, v.z); }

void trace(sf_scenario scenario, uint64_t tick, sf_character character) {
    uint32_t id = 0;
    const char *name = "";
    sf_state state = sf_default_state();
    sf_event events[SF_MAX_EVENTS] = {sf_default_event()};
    size_t count = 0;
    check(sf_character_get_id(character, &id));
    check(sf_scenario_get_name(scenario, id, &name));
    check(sf_character_get_state(character, &state));
    check(sf_character_get_events(character, events, SF_MAX_EVENTS, &count));

    std::printf(R"({"tick":%llu,"character":"%s",)", static_cast<unsigned long long>(tick), name);
    print("position", state.position);
    print("velocity", state.velocity);
    print("body_up", state.body_up);
    std::printf(R"("yaw":%.17g,"height":%.17g,"mode":"%s","events":[)", state.yaw, state.height, state.mode);
    for (size_t i = 0; i < count; i++) {
        std::printf(R"(%s"%s")", i > 0 ? "," : "", events[i].name);
    }
    std::puts("]}");
}

void play(const char *file) {
    Owned<sf_scenario, sf_scenario_destroy> scenario;
    Owned<sf_world, sf_world_destroy> world;
    Owned<sf_crowd, sf_crowd_destroy> crowd;
    sf_scenario_info info = sf_default_scenario_info();
    check(sf_scenario_load(file, &scenario.handle));
    check(sf_scenario_get_info(scenario, &info));
    check(sf_scenario_create_world(scenario, SF_DEFAULT_HISTORY, &world.handle));
    check(sf_crowd_create(true, &crowd.handle));

    std::vector<Owned<sf_character, sf_character_destroy>> owned(info.actor_count);
    for (size_t i = 0; i < owned.size(); i++) {
        check(sf_scenario_create_character(scenario, i, world, sf_game{}, &owned[i].handle));
        trace(scenario, info.first_tick, owned[i]);
    }
    const std::vector<sf_character> characters(owned.begin(), owned.end());
    std::vector<sf_input> inputs(characters.size(), sf_default_input());

    for (uint64_t number = info.first_tick + 1; number <= info.last_tick; number++) {
        sf_tick tick{};
        check(sf_scenario_advance(scenario, world, number, &tick));
        for (size_t i = 0; i < characters.size(); i++) {
            check(sf_scenario_act(scenario, i, number, characters[i]));
            check(sf_scenario_get_input(scenario, i, number, &inputs[i]));
        }
        check(sf_crowd_step(crowd, world, tick, characters.data(), inputs.data(), characters.size()));
        for (const sf_character character : characters) {
            check(sf_scenario_start_bodies(scenario, world, character));
            trace(scenario, number, character);
        }
    }
}

} // namespace

int main(int count, char **arguments) {
    if (count != 2) {
        std::fputs("usage: play SCENARIO\n", stderr);
        return 2;
    }
    try {
        play(arguments[1]);
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
