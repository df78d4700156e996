extends "case.gd"
## Platforms, however they are moved, and rigid bodies.

const SEAT := Vector3(2, 0.1, 1)


func test_a_tween_carries() -> void:
	for mode: Tween.TweenProcessMode in [Tween.TWEEN_PROCESS_PHYSICS, Tween.TWEEN_PROCESS_IDLE]:
		var platform := deck()
		platform.sync_to_physics = true
		var body := await _board()
		create_tween().set_process_mode(mode).tween_property(
			platform, "position", Vector3(20, 5, 0), 1.0
		)
		await _check_carried(body, platform, Vector3(20, 5, 0))
		platform.free()


func test_an_animation_carries() -> void:
	var platform := deck()
	platform.sync_to_physics = true
	var body := await _board()
	var animation := Animation.new()
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, NodePath("%s:transform" % platform.name))
	animation.track_insert_key(0, 0.0, platform.transform)
	animation.track_insert_key(0, 1.0, Transform3D(Basis(Vector3.UP, 2.0), Vector3(9, -3, 0)))
	var player := AnimationPlayer.new()
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	player.add_animation_library(&"", AnimationLibrary.new())
	player.get_animation_library(&"").add_animation(&"trip", animation)
	add_child(player)
	player.play(&"trip")
	await _check_carried(body, platform, Vector3(9, -3, 0))


func test_a_path_carries() -> void:
	var path := Path3D.new()
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3.ZERO, Vector3.ZERO, Vector3(0, 0, -10))
	path.curve.add_point(Vector3(15, 0, -15), Vector3(-10, 0, 0))
	var follower := PathFollow3D.new()
	follower.loop = false
	path.add_child(follower)
	add_child(path)
	var platform := deck(follower)
	var body := await _board()
	var seat := platform.to_local(body.position)
	await ticks(60, func(tick: int) -> void: follower.progress_ratio = tick / 60.0)
	check_near(platform.global_position, Vector3(15, -0.1, -15), 0.01, "the platform")
	check_near(platform.to_local(body.position), seat, 0.001, "the seat")


func test_a_child_of_its_ship_is_carried_once() -> void:
	var ship := deck()
	var body := await _board()
	body.reparent(ship)
	await ticks(60, func(tick: int) -> void: ship.position.x = 20.0 * tick * DT)
	check_near(body.position, SEAT, 0.01, "the seat")
	check_near(body.get_platform_velocity(), Vector3(20, 0, 0), 0.01, "the ship's velocity")


func test_a_belt() -> void:
	var belt := ground()
	belt.rotation.y = 1.0
	belt.constant_linear_velocity = Vector3(2, 0, 0)
	var body := await _board()
	var start := body.position
	await ticks(60)
	check_near(body.position - start, Vector3(2, 0, 0), 0.001, "the travel")


func test_neighbours_keep_their_seats_on_a_fast_ship() -> void:
	var ship := deck()
	var bodies: Array[SurefootBody3D] = [hero(), hero(Vector3(0.65, 0, 0))]
	var play := func(tick: int) -> void:
		ship.position.x = 20.0 * maxi(tick - 1, 0) * DT
		for body: SurefootBody3D in bodies:
			body.move_and_slide()
	await ticks(60, play)
	check_near(bodies[0].position.x - ship.position.x, 0.0, 0.001, "the first seat")
	check_near(bodies[1].position.x - ship.position.x, 0.65, 0.001, "the second seat")


func test_crates_are_pushed_by_their_mass() -> void:
	ground()
	var crates: Array[RigidBody3D] = []
	var bodies: Array[SurefootBody3D] = []
	for mass: float in [1.0, 20.0, 2000.0]:
		crates.append(_crate(mass, Vector3(2, 0.5, 8 * crates.size())))
		bodies.append(hero(Vector3(0, 0, crates[-1].position.z)))
		bodies[-1].move_input = Vector3.RIGHT * 0.5
	await ticks(90)
	check(crates[0].position.x > 3.0, "the light crate moved: %s" % crates[0].position)
	check(crates[1].position.x > 3.0, "the middle crate moved: %s" % crates[1].position)
	check_near(crates[2].position.x, 2.0, 0.02, "the heavy crate")
	check_near(bodies[2].position.x, 1.2, 0.03, "the character behind it")


func test_it_stands_still_on_a_crate() -> void:
	ground()
	for mass: float in [1.0, 20.0]:
		var crate := _crate(mass, Vector3(mass, 0.5, 0))
		var body := hero(Vector3(mass + 0.2, 1.3, 0))
		await ticks(180)
		check_near(body.position, Vector3(mass + 0.2, 1, 0), 0.04, "its place")
		check(body.get_platform() == crate, "the crate carries it")


func test_a_rigid_lift_is_ridden() -> void:
	var lift := _crate(5000.0, Vector3(0, -0.5, 0))
	lift.gravity_scale = 0.0
	lift.lock_rotation = true
	lift.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	var body := hero()
	await ticks(2)
	lift.linear_velocity = Vector3(3, 2, 0)
	await ticks(60)
	# The rider's 80 kg at 18 m/s² slow it.
	check_near(lift.linear_velocity.y, 2.0 - 80.0 * 18.0 / 5000.0, 0.05, "the lift's rise")
	check_near(body.position - lift.position, Vector3(0, 0.5, 0), 0.01, "the seat")


func test_a_truck_is_not_stopped() -> void:
	ground()
	var truck := _crate(5000.0, Vector3(-4, 1, 0))
	truck.gravity_scale = 0.0
	truck.linear_velocity = Vector3(8, 0, 0)
	var body := hero()
	await ticks(50)
	check(truck.linear_velocity.x > 6.0, "the truck goes on at %s" % truck.linear_velocity)
	check(body.position.x > 2.0, "the character was swept along to %s" % body.position)


func _crate(mass: float, at: Vector3) -> RigidBody3D:
	var crate := RigidBody3D.new()
	crate.mass = mass
	return add(crate, box(Vector3.ONE), at)


func _board() -> SurefootBody3D:
	var body := hero(Vector3(SEAT.x, 0, SEAT.z))
	await ticks(2)
	return body


func _check_carried(body: SurefootBody3D, platform: Node3D, end: Vector3) -> void:
	await ticks(70, func(_tick: int) -> void: check(body.is_on_floor(), "it keeps the floor"))
	check_near(platform.position, end, 0.001, "the platform")
	check_near(platform.to_local(body.position), SEAT, 0.01, "the seat")
	body.free()
