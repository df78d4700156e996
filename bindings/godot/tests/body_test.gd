extends "case.gd"
## The node, as a script sees it.

const Walker := preload("walker.gd")


func test_a_character_body_script() -> void:
	ground()
	block(Vector3(20, 0.3, 20), Vector3(-12, 0.15, 0))
	var body := Walker.new()
	body.position.y = 1.0
	add_child(body)
	await ticks(40)
	check(body.is_on_floor_only(), "it has landed")
	body.rotate_y(PI / 2.0)
	Input.action_press(&"ui_up")
	await ticks(60)
	Input.action_release(&"ui_up")
	check_near(body.position, Vector3(-5, 0.3, 0), 0.02, "the place up the step")
	Input.action_press(&"ui_accept")
	var heights: Array[float] = []
	await ticks(70, func(_tick: int) -> void: heights.append(body.position.y))
	Input.action_release(&"ui_accept")
	check_near(heights.max(), 0.3 + 4.5 * 4.5 / 19.6, 0.06, "the jump's top")
	check(body.is_on_floor(), "it has landed again")


func test_the_ready_made_player() -> void:
	ground()
	var body := SurefootPlayer3D.new()
	add_child(body)
	Input.action_press(&"surefoot_forward")
	await ticks(60)
	Input.action_release(&"surefoot_forward")
	check_near(body.position.z, -5.0 + 25.0 / 80.0, 0.01, "the place")
	check(get_camera_3d() == body.camera, "its camera is current")
	check_near(body.camera.global_position - body.position, Vector3(0, 1.65, 4), 0.2, "the camera")


func test_contacts() -> void:
	var floor_body := ground()
	var wall := block(Vector3.ONE, Vector3(9, 0, 9))
	var holder := CollisionShape3D.new()
	holder.shape = box(Vector3(1, 4, 40))
	holder.position = Vector3(-7, 0, -9)
	wall.add_child(holder)
	var body := hero()
	var push := func(_tick: int) -> void:
		body.velocity = Vector3(5, 0, 1)
		body.move_and_slide()
	await ticks(30, push)
	check(body.is_on_floor() and body.is_on_wall() and not body.is_on_ceiling(), "floor and wall")
	check_near(body.get_wall_normal(), Vector3.LEFT, 1e-5, "the wall's normal")
	check_near(body.get_floor_normal(), Vector3.UP, 1e-5, "the floor's normal")
	check_near(body.velocity, Vector3(0, 0, 1), 1e-4, "what is left of the velocity")
	check_near(body.get_position_delta(), Vector3(0, 0, DT), 1e-4, "the last move")
	var touched := {}
	for index: int in body.get_slide_collision_count():
		var contact := body.get_slide_collision(index)
		touched[contact.get_collider()] = contact.get_collider_shape()
	check(touched == {floor_body: floor_body.get_child(0), wall: holder}, "it met %s" % touched)


func test_signals() -> void:
	ground()
	var body := hero()
	var heard: Array[String] = []
	body.jumped.connect(heard.append.bind("jumped"))
	body.landed.connect(func(speed: float) -> void: heard.append("landed %.1f" % speed))
	body.crouched.connect(heard.append.bind("crouched"))
	await ticks(2)
	body.set_button(SurefootBody3D.BUTTON_JUMP, true)
	body.set_button(SurefootBody3D.BUTTON_JUMP, false)
	await ticks(60)
	body.set_button(SurefootBody3D.BUTTON_CROUCH, true)
	await ticks(2)
	check(heard == ["jumped", "landed 6.5", "crouched"], "it emitted %s" % [heard])


func test_a_handler_may_do_anything() -> void:
	var floor_body := ground()
	var bodies: Array[SurefootBody3D] = [hero(Vector3.UP), hero(Vector3(3, 1, 0))]
	var meddle := func(_speed: float) -> void:
		bodies[1].free()
		floor_body.free()
		bodies[0].teleport(Vector3(0, 50, 0))
		bodies[0].simulate()
		hero()
	bodies[0].landed.connect(meddle)
	await ticks(40)
	check_near(bodies[0].position.y, 50.0, 0.01, "the height")


func test_areas_and_rays_see_each_shape() -> void:
	ground()
	var area: Area3D = add(Area3D.new(), box(Vector3.ONE), Vector3(0, 1.5, 0))
	# How far a ray along the diagonal gets, just above the feet.
	var gaps := {capsule = sqrt(0.05), cylinder = 0.3, box = 0.3 * sqrt(2.0)}
	for shape: String in gaps:
		var body := hero(Vector3.ZERO, {shape = shape})
		body.rotate_y(0.5)
		await ticks(4)
		check(area.overlaps_body(body), "the area sees the " + shape)
		var ray := PhysicsRayQueryParameters3D.create(Vector3(2, 0.1, 2), Vector3(0, 0.1, 0))
		var hit := find_world_3d().direct_space_state.intersect_ray(ray)
		check(hit.get("collider") == body, "the ray meets the " + shape)
		check_near((hit["position"] as Vector3).x * sqrt(2.0), gaps[shape], 0.02, shape)
		body.set_button(SurefootBody3D.BUTTON_CROUCH, true)
		area.position.y = 1.6
		await ticks(4)
		check(not area.overlaps_body(body), "the crouched %s is below the area" % shape)
		body.free()


func test_characters_block_each_other() -> void:
	ground()
	var automatic := hero(Vector3(-2, 0, 0))
	automatic.move_input = Vector3.RIGHT
	var scripted := hero(Vector3(2, 0, 0))
	var push := func(_tick: int) -> void:
		scripted.velocity = Vector3(-5, 0, 0)
		scripted.move_and_slide()
	await ticks(60, push)
	check_near(scripted.position.x - automatic.position.x, 0.6, 0.02, "the gap")


func test_a_moved_node_keeps_its_velocity_and_scale() -> void:
	var body := hero()
	body.set_gravity_scale(0.0)
	body.velocity = Vector3(0, 3, 0)
	await ticks(2)
	body.position = Vector3(7, 0, 0)
	body.scale = Vector3.ONE * 2.0
	await ticks(60)
	check_near(body.position, Vector3(7, 3, 0), 1e-4, "the place")
	check_near(body.scale, Vector3.ONE * 2.0, 1e-5, "the scale")


func test_a_script_may_tilt_the_node_with_its_up_direction() -> void:
	block(Vector3(1, 20, 20), Vector3(3.5, 0, 0))
	var body := hero()
	await ticks(1)
	var tilted := Basis(Vector3.BACK, PI / 2.0) * Basis(Vector3.UP, 0.5)
	body.up_direction = Vector3.LEFT
	body.basis = tilted
	await ticks(60)
	check(body.is_on_floor(), "it stands on the wall")
	check(body.basis.is_equal_approx(tilted), "its basis is %s" % body.basis)


func test_a_duplicate_is_a_body_of_its_own() -> void:
	ground()
	var body := hero()
	await ticks(2)
	var twin: SurefootBody3D = body.duplicate()
	twin.position.x = 3.0
	add_child(twin)
	twin.move_input = Vector3.LEFT
	await ticks(60)
	check_near(twin.position.x - body.position.x, 0.6, 0.02, "the gap")
	check(twin.get_shape_owners().size() == 1, "it has one shape")


func test_a_paused_body_waits() -> void:
	var body := hero()
	body.process_mode = PROCESS_MODE_DISABLED
	await ticks(10)
	check(body.position == Vector3.ZERO, "it has not fallen")


func test_a_config_is_shared_saved_and_followed() -> void:
	ground()
	var config := SurefootConfig.from_preset("quake")
	config.shape = "box"
	config.plane = Vector3.BACK
	ResourceSaver.save(config, "res://config.tres")
	ResourceLoader.load_threaded_request("res://config.tres")
	var loaded: SurefootConfig = ResourceLoader.load_threaded_get("res://config.tres")
	check(loaded != config, "it was read again")
	for property: Dictionary in ClassDB.class_get_property_list(&"SurefootConfig", true):
		var key: String = property["name"]
		check(str(loaded.get(key)) == str(config.get(key)), key + " is kept")
	var bodies: Array[SurefootBody3D] = [hero(), hero(Vector3(0, 0, 3))]
	bodies[1].config = bodies[0].config
	await ticks(1)
	bodies[0].config.walk_speed = 2.0
	bodies[1].move_input = Vector3.RIGHT
	await ticks(20)
	check_near(bodies[1].velocity.x, 2.0, 1e-3, "the speed")


func test_set_up_warnings() -> void:
	var body := hero()
	check(body.get_setup_warnings().is_empty(), "a sound body has none")
	body.config.height = 0.1
	body.add_child(CollisionShape3D.new())
	body.scale = Vector3.ONE * 2.0
	body.collision_mask = 0
	check(body.get_setup_warnings().size() == 4, "it has %s" % body.get_setup_warnings())
	await ticks(5)
	check_logged("height")


func test_bad_input_is_named_and_changes_nothing() -> void:
	ground()
	var body := hero()
	await ticks(2)
	var before := body.save_state()
	var nan := Vector3(NAN, 0, 0)
	var loose := SurefootBody3D.new()
	var mistakes := {
		"`velocity`": body.set_velocity.bind(nan),
		"`move_input`": body.set_move_input.bind(Vector3.INF),
		"`input_frame`": body.set_input_frame.bind(-1),
		"up axis": body.set_up_direction.bind(Vector3.ZERO),
		"position": body.teleport.bind(nan),
		"angle": body.turn.bind(INF),
		"speed scale": body.set_speed_scale.bind(-1.0),
		"slide collision 9": body.get_slide_collision.bind(9),
		"`ticks_ago` is -1": body.simulate.bind(-1),
		"`ticks_ago` is 99": body.move_and_slide.bind(99),
		"time step": body.advance_world.bind(NAN),
		"cut short": body.load_state.bind(before.slice(0, 40)),
		"format 9": body.load_state.bind(PackedByteArray([9])),
		"walk.speed": body.config.set.bind(&"walk_speed", -1.0),
		"shape": body.config.set.bind(&"shape", "cone"),
		"presets": func() -> void: SurefootConfig.from_preset("doom"),
		"running scene": loose.simulate,
	}
	for text: String in mistakes:
		(mistakes[text] as Callable).call()
		check_logged(text)
		check(body.save_state() == before, text + " changed nothing")
	loose.free()
	var thread := Thread.new()
	thread.start(body.simulate)
	thread.wait_to_finish()
	check_logged("main thread")


func test_damaged_states_never_panic() -> void:
	ground()
	var body := hero()
	await ticks(2)
	var sound := body.save_state()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	Engine.print_error_messages = false
	var refused := 0
	for attempt: int in 300:
		var bytes := sound.duplicate()
		bytes[random.randi() % bytes.size()] = random.randi() % 256
		refused += 0 if body.load_state(bytes) else 1
		body.simulate()
		check(body.position.is_finite(), "attempt %d left it somewhere" % attempt)
	Engine.print_error_messages = true
	check(refused > 0 and body.load_state(sound), "it tells sound from damaged")
