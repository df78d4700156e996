extends "case.gd"
## Saving, restoring and replaying.


func test_a_replay_on_a_ship_is_exact_and_silent() -> void:
	var ship := deck()
	var body := hero(Vector3(2, 0, 0))
	var jumps: Array[int] = []
	body.jumped.connect(jumps.append.bind(1))
	var states: Array[PackedByteArray] = []
	var play := func(tick: int) -> void:
		ship.transform = Transform3D(Basis(Vector3.UP, tick * DT), Vector3(tick * 0.02, -0.1, 0))
		_steer(body, tick)
		body.simulate()
		states.append(body.save_state())
	await ticks(80, play)
	body.load_state(states[9])
	check(body.save_state() == states[9], "a loaded state is the saved one")
	for tick: int in range(11, 81):
		_steer(body, tick)
		body.simulate(80 - tick)
		check(body.save_state() == states[tick - 1], "tick %d is the same" % tick)
	check(jumps.size() == 1, "the jump was signalled %d times" % jumps.size())


func test_a_state_finds_its_platform_in_a_reloaded_level() -> void:
	var ship := deck()
	var body := hero(Vector3(2, 0, 0))
	await ticks(2)
	var saved := body.save_state()
	ship.free()
	body.free()
	await ticks(2)
	ship = deck()
	body = hero(Vector3(0, 9, 0))
	await ticks(1)
	body.load_state(saved)
	check(body.is_on_floor() and body.get_platform() == ship, "it is on the new ship")
	await ticks(10, func(tick: int) -> void: ship.position.x = 0.1 * tick)
	check_near(body.position, Vector3(3, 0, 0), 0.01, "the place")


func test_move_and_slide_replays() -> void:
	var ship := deck()
	var body := hero()
	var states: Array[PackedByteArray] = []
	var play := func(tick: int) -> void:
		ship.position.x = tick * tick * 0.001
		body.velocity = Vector3.BACK
		states.append(body.save_state())
		body.move_and_slide()
	await ticks(30, play)
	var end := body.position
	body.load_state(states[20])
	check(body.velocity == Vector3.BACK, "the velocity that was set is restored")
	for ago: int in range(9, -1, -1):
		body.velocity = Vector3.BACK
		body.move_and_slide(ago)
	check(body.position == end, "it ends at %s, not %s" % [body.position, end])


func test_two_moves_in_a_frame_are_carried_once() -> void:
	var ship := deck()
	var body := hero()
	await ticks(1)
	var play := func(tick: int) -> void:
		ship.position.x = tick * 0.1
		for move: int in 2:
			body.velocity = Vector3.BACK
			body.move_and_slide()
	await ticks(30, play)
	check_near(body.position, Vector3(3, 0, 1), 0.01, "the place")


func test_a_tick_loop_of_the_games_own() -> void:
	var ship := deck()
	var body := hero()
	for tick: int in 31:
		ship.position.x = tick * 0.1
		body.advance_world(0.05)
		body.velocity = Vector3.BACK
		body.move_and_slide()
		if tick % 7 == 0:
			await ticks(2)
	check_near(body.position, Vector3(3, 0, 31 * 0.05), 0.01, "the place")
	check_near(body.get_platform_velocity(), Vector3(2, 0, 0), 0.001, "the ship's velocity")
	body.free()
	body = hero(Vector3(3, 1, 0))
	await ticks(40)
	check(body.is_on_floor(), "the next scene's body moves by itself")


func _steer(body: SurefootBody3D, tick: int) -> void:
	body.move_input = Vector3(sin(tick * 0.1), 0, 0.3) * 0.4
	body.set_button(SurefootBody3D.BUTTON_JUMP, tick >= 20)
	body.turn(0.01)
