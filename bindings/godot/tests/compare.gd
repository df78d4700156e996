extends SceneTree
## Measures SurefootBody3D beside CharacterBody3D, and prints the rows of the manual's table.

const Case := preload("case.gd")
const KINDS: Array[String] = ["CharacterBody3D", "move_and_slide()", "input"]
const COUNT: int = 200


func _initialize() -> void:
	await process_frame
	var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	var least: Dictionary[String, float] = {}
	# The contenders take turns, so that a busy spell of the machine spoils no one's best.
	for turn: int in 3:
		for level: Callable in [_boxes, _terrain]:
			for kind: String in KINDS:
				var key := kind + level.get_method()
				least[key] = minf(least.get(key, INF), await _run(_time.bind(kind, level)))
	for kind: String in KINDS:
		var times := [least[kind + "_boxes"], least[kind + "_terrain"]]
		var feats := [await _run(_drift.bind(kind)), await _run(_stairs.bind(kind))]
		print("| %s | %s | %.0f | %.0f | %.3f | %.0f |" % ([engine, kind] + times + feats))
	print("A tick among 5,000 far, still bodies: %.0f µs" % await _run(_large_level))
	quit()


func _run(measure: Callable) -> float:
	var world := Case.new()
	root.add_child(world)
	var result: float = await measure.call(world)
	world.free()
	return result


func _spawn(world: Case, kind: String, at: Vector3) -> PhysicsBody3D:
	if kind != KINDS[0]:
		return world.hero(at)
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	var body := world.add(CharacterBody3D.new(), capsule, at)
	(body.get_child(0) as Node3D).position.y = 0.9
	return body


## One tick of a game's script, for each body. Each heads another way, if `spread` is not 0.
func _move(bodies: Array[PhysicsBody3D], kind: String, heading: Vector3, spread: float) -> void:
	if kind == KINDS[0]:
		for body: CharacterBody3D in bodies:
			heading = heading.rotated(Vector3.UP, spread)
			var fall := 0.0 if body.is_on_floor() else body.velocity.y - 0.3
			body.velocity = heading * 5.0 + Vector3(0, fall, 0)
			body.move_and_slide()
	elif kind == KINDS[1]:
		for body: SurefootBody3D in bodies:
			heading = heading.rotated(Vector3.UP, spread)
			var fall := 0.0 if body.is_on_floor() else body.velocity.y - 0.3
			body.velocity = heading * 5.0 + Vector3(0, fall, 0)
			body.move_and_slide()
	else:
		for body: SurefootBody3D in bodies:
			heading = heading.rotated(Vector3.UP, spread)
			body.move_input = heading


func _boxes(world: Case) -> void:
	world.ground()
	for index: int in 100:
		var at := Vector3(index % 10 * 10 - 43, 0.5, floori(index / 10.0) * 10 - 43)
		world.block(Vector3(2, 1, 2), at)


func _terrain(world: Case) -> void:
	var faces := PackedVector3Array()
	for cell: int in 128 * 128:
		for corner: int in [0, 1, 2, 1, 3, 2]:
			var x := (cell & 127) + (corner & 1) - 64
			var z := (cell >> 7) + (corner >> 1) - 64
			faces.append(Vector3(x, sin(0.3 * x) * cos(0.2 * z) - 1.0, z))
	var mesh := ConcavePolygonShape3D.new()
	mesh.set_faces(faces)
	world.add(StaticBody3D.new(), mesh, Vector3.ZERO)


## Microseconds for a whole frame: the script, the calls, the mirror and Godot's physics step.
func _time(world: Case, kind: String, level: Callable) -> float:
	level.call(world)
	var bodies: Array[PhysicsBody3D] = []
	for index: int in COUNT:
		var at := Vector3(index % 20 * 5 - 50, 0.1, floori(index / 20.0) * 10 - 50)
		bodies.append(_spawn(world, kind, at))
	var play := func(_tick: int) -> void:
		_move(
			bodies, kind, Vector3.RIGHT.rotated(Vector3.UP, Engine.get_physics_frames() / 40.0), 2.4
		)
	await world.ticks(40, play)
	return await _least_time(world, play)


func _large_level(world: Case) -> float:
	world.ground()
	world.hero()
	for index: int in 5000:
		world.block(Vector3.ONE, Vector3(index % 70 * 3 + 20, 0, floori(index / 70.0) * 3 + 20))
	await world.ticks(2)
	return await _least_time(world, Callable())


func _least_time(world: Case, play: Callable) -> float:
	var least := INF
	for batch: int in 12:
		var start := Time.get_ticks_usec()
		await world.ticks(5, play)
		least = minf(least, (Time.get_ticks_usec() - start) / 5.0)
	return least


## Millimetres from its seat, 3 m from the axis, after ten turns at 90° a second.
func _drift(world: Case, kind: String) -> float:
	var table := world.deck()
	table.sync_to_physics = true
	(table.get_child(0) as CollisionShape3D).shape = world.box(Vector3(40, 0.2, 40))
	var body := _spawn(world, kind, Vector3(3, 0, 0))
	var play := func(_tick: int) -> void:
		table.rotation.y = PI / 2.0 * Case.DT * table.get_meta(&"ticks", 0)
		table.set_meta(&"ticks", table.get_meta(&"ticks", 0) + 1)
		_move([body], kind, Vector3.ZERO, 0.0)
	await world.ticks(30, play)
	var seat := table.to_local(body.position)
	await world.ticks(2400, play)
	return 1000.0 * seat.distance_to(table.to_local(body.position))


## How many of ten steps, 0.2 m high and 0.3 m deep, it climbs in three seconds.
func _stairs(world: Case, kind: String) -> float:
	world.ground()
	for step: int in 10:
		world.block(Vector3(40, 0.2, 4), Vector3(22.0 + 0.3 * step, 0.1 + 0.2 * step, 0))
	var body := _spawn(world, kind, Vector3.ZERO)
	await world.ticks(180, func(_tick: int) -> void: _move([body], kind, Vector3.RIGHT, 0.0))
	return body.position.y / 0.2
