// A server and two clients on a moving deck, over a link that takes 100 ms each way and loses every tenth packet.
#include "../examples/slide.h"
#include "check.h"

enum { PLAYERS = 2, DELAY = 6, IN_FLIGHT = 256, DECK = 1, CRATE = 2, BOT = 50, FIRST_ID = 100 };

typedef struct packet {
    int due;
    size_t count;
    uint8_t bytes[SF_MAX_PACKET];
} packet;

typedef struct wire {
    packet packets[IN_FLIGHT];
    size_t offered, sent, received;
} wire;

typedef struct player {
    sf_world world;
    sf_client client;
    sf_character predicted, on_server;
    wire up, down;
    sf_input input;
    int slides_heard[PLAYERS], bodies_heard;
    sf_vec3 predictions[1024];
} player;

typedef struct session {
    sf_world world;
    sf_config config;
    sf_game game;
    sf_terms terms;
    sf_server server;
    player players[PLAYERS];
    int frame, mispredictions;
    sf_server_event last_event;
    sf_tick tick;
} session;

static void transmit(wire *link, packet sent, int frame) {
    sent.due = frame + DELAY;
    if (++link->offered % 10 != 0) {
        link->packets[link->sent++ % IN_FLIGHT] = sent;
    }
}

static const packet *arrival(wire *link, int frame) {
    const packet *next = &link->packets[link->received % IN_FLIGHT];
    bool has_arrived = link->received < link->sent && next->due <= frame;
    link->received += has_arrived;
    return has_arrived ? next : NULL;
}

static void client_frame(player *me, int frame) {
    double now = frame / 60.0;
    for (const packet *in; (in = arrival(&me->down, frame)) != NULL;) {
        OK(sf_client_receive(me->client, in->bytes, in->count, now));
    }
    OK(sf_client_update(me->client, now));
    for (sf_tick tick; sf_client_get_next_tick(me->client, &tick) == SF_OK;) {
        OK(sf_world_advance(me->world, tick));
        OK(sf_client_step(me->client, me->world, &me->input));
        OK(sf_character_get_position(me->predicted, &me->predictions[tick.number]));
    }
    for (packet out; sf_client_poll_packet(me->client, out.bytes, SF_MAX_PACKET, &out.count) == SF_OK;) {
        transmit(&me->up, out, frame);
    }
    for (sf_event event = sf_default_event(); sf_client_poll_event(me->client, &event) == SF_OK;) {
        if (event.kind == SF_EVENT_CUSTOM && event.code == SLIDE_STARTED) {
            me->slides_heard[event.character - FIRST_ID] += event.is_withdrawn ? -1 : 1;
        }
        me->bodies_heard += event.kind == SF_EVENT_BODY_APPEARED && event.body == CRATE;
    }
}

static void server_frame(session *it) {
    for (uint64_t i = 0; i < PLAYERS; i++) {
        for (const packet *in; (in = arrival(&it->players[i].up, it->frame)) != NULL;) {
            OK(sf_server_receive(it->server, i, in->bytes, in->count));
        }
    }
    while (sf_server_poll_event(it->server, &it->last_event) == SF_OK) {
        uint32_t client = (uint32_t)it->last_event.client;
        if (it->last_event.kind == SF_SERVER_EVENT_ASKED) {
            sf_character joiner =
                spawn(it->world, FIRST_ID + client, sf_xyz(0, 0, 20.0 * client), it->config, it->game);
            OK(sf_server_admit(it->server, client, joiner));
            it->players[client].on_server = joiner;
        }
    }
    OK(sf_server_get_next_tick(it->server, &it->tick));
    OK(sf_world_advance(it->world, it->tick));
    OK(sf_server_step(it->server, it->world));
    uint64_t to = 0;
    for (packet out; sf_server_poll_packet(it->server, &to, out.bytes, SF_MAX_PACKET, &out.count) == SF_OK;) {
        transmit(&it->players[to].down, out, it->frame);
    }
}

// Plays some frames with this input for the first player, and counts the ticks that it did not predict to the bit.
static void play(session *it, sf_input input, int frames) {
    player *first = &it->players[0];
    first->input = input;
    for (int end = it->frame + frames; it->frame < end; it->frame++) {
        client_frame(first, it->frame);
        client_frame(&it->players[1], it->frame);
        server_frame(it);
        sf_vec3 truth;
        if (sf_character_get_position(first->on_server, &truth) == SF_OK) {
            it->mispredictions += sf_length(sf_sub(truth, first->predictions[it->tick.number])) != 0;
        }
    }
}

static session *start(bool has_game, uint64_t second_build) {
    session *it = calloc(1, sizeof *it);
    CHECK(it != NULL);
    sf_body_def deck = box_at(sf_xyz(200, 1, 200), ZERO), crate = box_at(sf_xyz(1, 1, 1), ZERO);
    OK(sf_path_create_steady(sf_pose_at(sf_xyz(0, -0.5, 0)), sf_xyz(1, 0, 2), sf_xyz(0, 5, 0), &deck.path));
    OK(sf_world_create(240, &it->world));
    insert(it->world, DECK, deck);
    OK(sf_config_parse("format = 1\ncrouch_toggle = true\nshape = 'cylinder'", &it->config));
    if (has_game) {
        OK(slide_create_game(&SLIDE_DEFAULTS, &it->game));
    }
    sf_server_def server_def = sf_default_server_def();
    sf_client_def client_def = sf_default_client_def();
    OK(sf_terms_create(60, it->world, it->config, it->game, 0, &it->terms));
    OK(sf_terms_add_prefab(it->terms, 7, &crate));
    OK(sf_server_create(it->terms, &server_def, &it->server));
    for (uint64_t i = 0; i < PLAYERS; i++) {
        player *one = &it->players[i];
        sf_terms terms;
        one->input = sf_default_input();
        OK(sf_world_copy(it->world, &one->world));
        OK(sf_terms_create(60, one->world, it->config, it->game, i * second_build, &terms));
        OK(sf_terms_add_prefab(terms, 7, &crate));
        OK(sf_client_create(terms, &client_def, &one->client));
        OK(sf_client_create_character_handle(one->client, &one->predicted));
        OK(sf_terms_destroy(terms));
    }
    OK(sf_shape_destroy(crate.shape));
    it->last_event = sf_default_server_event();
    play(it, moving(0, 0, 0), 120);
    it->mispredictions = 0;
    return it;
}

static void end(session *it) {
    OK(sf_server_destroy(it->server));
    for (int i = 0; i < PLAYERS; i++) {
        OK(sf_client_destroy(it->players[i].client));
        OK(sf_world_destroy(it->players[i].world));
        OK(sf_character_destroy(it->players[i].predicted));
        sf_character_destroy(it->players[i].on_server);
    }
    sf_game_destroy(it->game);
    OK(sf_terms_destroy(it->terms));
    OK(sf_config_destroy(it->config));
    OK(sf_world_destroy(it->world));
    free(it);
}

static sf_remote seen_by(const player *viewer) {
    sf_remote remote = sf_default_remote();
    size_t count = 0;
    OK(sf_client_get_remotes(viewer->client, viewer->world, &remote, 1, &count));
    CHECK(count == 1);
    return remote;
}

static void a_mode_in_c_is_predicted_with_its_data(void) {
    session *it = start(true, 0);
    player *first = &it->players[0], *second = &it->players[1];
    play(it, moving(1, 0, SF_BUTTON_SPRINT), 40);
    play(it, moving(1, 0, SF_BUTTON_CROUCH), 3);
    play(it, moving(1, 0, 0), 3);
    play(it, moving(0, 0, SF_BUTTON_CROUCH), 40);
    CHECK(strcmp(seen_by(second).mode, "my-slide") == 0 && seen_by(second).platform == DECK);
    play(it, moving(0, 0, 0), 90);
    slide_data predicted, truth;
    OK(sf_character_get_data(first->predicted, &predicted, sizeof predicted));
    OK(sf_character_get_data(first->on_server, &truth, sizeof truth));
    CHECK(it->mispredictions == 0 && truth.metres > 3 && predicted.metres == truth.metres);
    CHECK(first->slides_heard[0] == 1 && second->slides_heard[0] == 1);

    // The server changes the data, and the client is corrected.
    sf_net_stats stats = sf_default_net_stats();
    truth.metres = 1234;
    OK(sf_character_set_data(first->on_server, &truth, sizeof truth));
    FAILS(sf_character_set_data(first->predicted, &truth, sizeof truth), INVALID, "only the server");
    play(it, moving(0, 0, 0), 30);
    OK(sf_character_get_data(first->predicted, &predicted, sizeof predicted));
    OK(sf_client_get_stats(first->client, &stats));
    CHECK(predicted.metres == 1234 && stats.corrections == 1);

    sf_character plain = spawn_plain(it->world, 50, ZERO);
    FAILS(sf_server_add(it->server, plain), INVALID, "game");
    OK(sf_character_destroy(plain));
    end(it);
}

static void scheduled_changes_are_predicted(session *it) {
    player *first = &it->players[0];
    uint32_t prefab = 0;
    sf_pose pose;
    OK(sf_server_schedule_impulse(it->server, FIRST_ID, it->tick.number + 50, sf_xyz(0, 6, 0)));
    OK(sf_server_insert_body(it->server, CRATE, it->tick.number + 50, 7, sf_pose_at(sf_xyz(-30, 5, 0))));
    play(it, moving(0, 1, 0), 60);
    OK(sf_client_get_prefab(first->client, CRATE, &prefab));
    OK(sf_client_get_body_pose(first->client, first->world, CRATE, &pose));
    CHECK(is_in(first->on_server, "falling") && it->mispredictions == 0 && prefab == 7 && first->bodies_heard == 1);
    SAME(pose.position, sf_xyz(-30, 5, 0));
    FAILS(sf_server_remove_body(it->server, CRATE, 1), INVALID, "tick");
    FAILS(sf_character_step(first->on_server, it->world, it->tick, &first->input), INVALID, "belongs to a server");
}

static void messages_and_shots_arrive(session *it) {
    player *first = &it->players[0], *second = &it->players[1];
    static uint8_t longest[SF_MAX_MESSAGE], got[SF_MAX_MESSAGE];
    sf_message message = sf_default_message();
    size_t count = 0;
    memset(longest, 9, sizeof longest);
    OK(sf_client_send(second->client, true, "hello", 6));
    OK(sf_server_broadcast(it->server, true, longest, sizeof longest));
    OK(sf_server_show(it->server, FIRST_ID, longest, SF_MAX_SHOWN));
    play(it, moving(0, 0, 0), 240);
    FAILS(sf_server_poll_message(it->server, got, 2, &message), SHORT_BUFFER, "needs 6");
    OK(sf_server_poll_message(it->server, got, message.length, &message));
    CHECK(message.client == 1 && strcmp((char *)got, "hello") == 0);
    NONE(sf_server_poll_message(it->server, got, sizeof got, &message));
    OK(sf_client_poll_message(first->client, got, sizeof got, &message));
    CHECK(message.length == sizeof got && memcmp(got, longest, sizeof got) == 0);
    OK(sf_client_get_shown(second->client, FIRST_ID, got, sizeof got, &count));
    CHECK(count == SF_MAX_SHOWN);
    FAILS(sf_client_poll_packet(first->client, got, 100, &count), SHORT_BUFFER, "needs 1100");

    // The target runs across the line of fire, so it is seen well behind where it is.
    sf_hit hit = sf_default_hit();
    sf_placement shooter = sf_default_placement();
    second->input = moving(1, 0, SF_BUTTON_SPRINT);
    play(it, moving(0, 0, SF_BUTTON_GAME), 60);
    OK(sf_client_get_placement(first->client, first->world, &shooter));
    sf_vec3 aim = sf_scale(sf_sub(seen_by(first).position, shooter.position), 2);
    sf_tick fired;
    OK(sf_world_get_tick(first->world, &fired));
    play(it, first->input, (int)(fired.number + 1 - it->tick.number));
    sf_vec3 eye = sf_add(state_of(first->on_server).position, sf_xyz(0, 1, 0));
    sf_vec3 true_aim = sf_sub(state_of(second->on_server).position, state_of(first->on_server).position);
    OK(sf_server_cast_ray_as_seen(it->server, it->world, 0, eye, aim, &hit));
    CHECK(hit.is_character && hit.body == FIRST_ID + 1);
    NONE(sf_server_cast_ray_as_seen(it->server, it->world, 0, eye, sf_scale(true_aim, 2), &hit));
}

static void a_client_leaves(session *it) {
    sf_vec3 position;
    OK(sf_client_leave(it->players[1].client));
    play(it, moving(0, 0, 0), 30);
    CHECK(it->last_event.kind == SF_SERVER_EVENT_LEFT && it->last_event.character == FIRST_ID + 1);
    CHECK(it->last_event.reason == SF_REASON_LEFT);
    FAILS(sf_character_get_position(it->players[1].on_server, &position), NOT_FOUND, "character 101");
}

static void another_build_is_refused(void) {
    session *it = start(false, 77);
    sf_client_info info = sf_default_client_info();
    OK(sf_client_get_info(it->players[1].client, &info));
    CHECK(info.phase == SF_PHASE_ENDED && info.reason == SF_REASON_CONFIG && strstr(info.reason_text, "config"));
    OK(sf_client_get_info(it->players[0].client, &info));
    CHECK(info.phase == SF_PHASE_PLAYING && info.id == FIRST_ID);
    FAILS(sf_client_update(it->players[0].client, NAN), INVALID, "`now` is NaN");
    end(it);
}

// Where the first client's world has the crate, and the number of the tick that it is at.
static sf_vec3 crate_for(const player *viewer, double *number) {
    sf_pose pose;
    sf_tick tick;
    OK(sf_world_get_pose(viewer->world, CRATE, 1, &pose));
    OK(sf_world_get_tick(viewer->world, &tick));
    *number = (double)tick.number;
    return pose.position;
}

static void the_server_moves_a_body_for_everyone(void) {
    session *it = start(false, 0);
    player *first = &it->players[0];
    const sf_input rest = moving(0, 0, 0);
    double now = 0;
    uint64_t due = it->tick.number + 30;
    OK(sf_server_insert_body(it->server, CRATE, due, 7, sf_pose_at(sf_xyz(0, 9, 0))));
    OK(sf_server_place_body(it->server, CRATE, due + 1, sf_pose_at(sf_xyz(5, 9, 0))));
    OK(sf_server_replace_body(it->server, CRATE, due + 2, 7));
    play(it, rest, 60);
    SAME(crate_for(first, &now), sf_xyz(5, 9, 0));

    due = it->tick.number + 30;
    OK(sf_server_start_steady(it->server, CRATE, due, sf_pose_at(sf_xyz(5, 9, 0)), sf_xyz(0, 3, 0), ZERO));
    play(it, rest, 60);
    double height = crate_for(first, &now).y;
    NEAR(height, 9 + 3 * (now - (double)due + 1) / 60, 1e-9);

    sf_key keys[] = {sf_default_key(), sf_default_key()};
    keys[0].position = sf_xyz(5, 20, 0);
    keys[1].position = sf_xyz(8, 20, 0);
    keys[1].time = 0.25;
    OK(sf_server_start_keys(it->server, CRATE, it->tick.number + 30, keys, 2, SF_REPEAT_ONCE));
    play(it, rest, 60);
    SAME(crate_for(first, &now), sf_xyz(8, 20, 0));

    // From here the game poses it, as a physics engine would. Clients must first take it off its path.
    sf_pose pose;
    OK(sf_server_place_body(it->server, CRATE, it->tick.number + 1, sf_pose_at(sf_xyz(8, 20, 0))));
    play(it, rest, 30);
    OK(sf_world_set_pose(it->world, CRATE, sf_pose_at(sf_xyz(8, 20, 0))));
    OK(sf_server_replicate(it->server, CRATE));
    play(it, rest, 30);
    OK(sf_world_teleport(it->world, CRATE, sf_pose_at(sf_xyz(8, 21, 0))));
    play(it, rest, 60);
    OK(sf_client_get_body_pose(first->client, first->world, CRATE, &pose));
    NEAR(pose.position.y, 21, 0.01);
    OK(sf_server_stop_replicating(it->server, CRATE));
    play(it, rest, 30);
    OK(sf_world_teleport(it->world, CRATE, sf_pose_at(sf_xyz(8, 25, 0))));
    play(it, rest, 60);
    OK(sf_client_get_body_pose(first->client, first->world, CRATE, &pose));
    NEAR(pose.position.y, 21, 0.01);
    end(it);
}

static size_t remotes_of(const player *viewer) {
    sf_remote remotes[2] = {sf_default_remote()};
    size_t count = 0;
    OK(sf_client_get_remotes(viewer->client, viewer->world, remotes, COUNT(remotes), &count));
    return count;
}

static sf_reason reason_of(const player *one) {
    sf_client_info info = sf_default_client_info();
    OK(sf_client_get_info(one->client, &info));
    return info.reason;
}

static void the_server_plays_a_bot_and_sends_clients_away(void) {
    session *it = start(false, 0);
    player *first = &it->players[0], *second = &it->players[1];
    const sf_input rest = moving(0, 0, 0), crouch = moving(0, 0, SF_BUTTON_CROUCH);
    sf_input given = sf_default_input();
    sf_character bot = spawn(it->world, BOT, sf_xyz(9, 0, 9), it->config, NO_GAME);
    OK(sf_server_add(it->server, bot));
    OK(sf_server_set_input(it->server, BOT, &crouch));
    play(it, moving(0, 0, SF_BUTTON_GAME), 40);
    OK(sf_server_get_input(it->server, FIRST_ID, &given));
    CHECK(state_of(bot).is_crouched && given.buttons == SF_BUTTON_GAME && remotes_of(first) == 2);

    sf_layered_move rise = sf_default_layered_move();
    rise.vector = sf_xyz(0, 6, 0);
    rise.duration = 1;
    OK(sf_server_schedule_teleport(it->server, BOT, it->tick.number + 1, sf_xyz(9, 30, 9)));
    OK(sf_server_schedule_move(it->server, BOT, it->tick.number + 1, &rise));
    play(it, rest, 30);
    NEAR(state_of(bot).position.y, 33, 1e-6);
    OK(sf_server_set_importance(it->server, BOT, 0));
    play(it, rest, 120);
    CHECK(remotes_of(first) == 1);
    OK(sf_server_remove(it->server, BOT));
    FAILS(sf_server_set_input(it->server, BOT, &crouch), NOT_FOUND, "character 50");
    OK(sf_character_destroy(bot));

    sf_net_stats stats = sf_default_net_stats();
    OK(sf_server_get_stats(it->server, 1, &stats));
    CHECK(stats.bytes_sent > 0 && stats.bytes_received > 0);
    OK(sf_server_kick(it->server, 1));
    play(it, rest, 30);
    NONE(sf_server_get_stats(it->server, 1, &stats));
    CHECK(reason_of(second) == SF_REASON_KICKED && reason_of(first) == SF_REASON_NONE);
    OK(sf_server_lose(it->server, 0));
    OK(sf_client_lose(first->client));
    OK(sf_server_poll_event(it->server, &it->last_event));
    CHECK(it->last_event.reason == SF_REASON_LOST && reason_of(first) == SF_REASON_LOST);
    end(it);
}

void test_network(void) {
    a_mode_in_c_is_predicted_with_its_data();
    session *it = start(false, 0);
    scheduled_changes_are_predicted(it);
    messages_and_shots_arrive(it);
    a_client_leaves(it);
    end(it);
    another_build_is_refused();
    the_server_moves_a_body_for_everyone();
    the_server_plays_a_bot_and_sends_clients_away();
}
