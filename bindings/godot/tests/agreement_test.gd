extends "case.gd"
## Builds each level twice, as nodes and as a scenario, and compares the paths with `surefoot run`.

var _bodies: Array[String] = []


func test_stairs() -> void:
	_box(Vector3(40, 1, 40), Vector3(0, -0.5, 0))
	for step: int in 8:
		_box(Vector3(8, 0.25, 4), Vector3(5.0 + 0.375 * step, 0.125 + 0.25 * step, 0))
	var end := await _compare(Vector3.ZERO, {1: {move = Vector3(1, 0, 0.1)}}, 90)
	check_near(end.y, 2.0, 0.01, "the height")


func test_mesh() -> void:
	var faces := PackedVector3Array()
	var triangles: Array[Array] = []
	for cell: int in 144:
		for corner: int in [0, 1, 2, 1, 3, 2]:
			var x := cell % 12 + (corner & 1)
			var z := floori(cell / 12.0) + (corner >> 1)
			faces.append(Vector3(x, snappedf(0.3 * sin(x) * cos(0.7 * z), 1.0 / 64.0), z))
		triangles.append([6 * cell, 6 * cell + 2, 6 * cell + 1])
		triangles.append([6 * cell + 3, 6 * cell + 5, 6 * cell + 4])
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	add(StaticBody3D.new(), shape, Vector3.ZERO)
	_bodies.append(_toml({mesh = {vertices = Array(faces), triangles = triangles}}))
	var inputs := {1: {move = Vector3(0.8, 0, 0.5)}, 50: {jump = true}}
	var end := await _compare(Vector3(1, 1, 1), inputs, 140)
	check(end.x > 8.0 and end.y > -1.0, "it crossed the mesh")


func test_turntable() -> void:
	var table := deck()
	var spin := Vector3(0, 90, 0)
	_bodies.append(_toml({box = Vector3(12, 0.2, 12), position = table.position, spin = spin}))
	var turn := func(tick: int) -> void: table.rotation.y = PI / 2.0 * tick * DT
	var inputs := {60: {move = Vector3(0.2, 0, 0)}, 120: {jump = true, move = Vector3.ZERO}}
	var end := await _compare(Vector3(2, 0, 0), inputs, 200, turn)
	check(end.distance_to(Vector3(2, 0, 0)) > 1.0 and end.y > -0.1, "it rode round")


func test_slide() -> void:
	var hill := ConvexPolygonShape3D.new()
	var points := PackedVector3Array()
	for corner: Vector2 in [Vector2(-8, 5), Vector2(0, 5), Vector2(14, 0), Vector2(-8, 0)]:
		points.append_array([Vector3(corner.x, corner.y, -3), Vector3(corner.x, corner.y, 3)])
	hill.points = points
	add(StaticBody3D.new(), hill, Vector3.ZERO)
	_bodies.append(_toml({hull = Array(points)}))
	_box(Vector3(90, 1, 40), Vector3(0, -0.5, 0))
	var inputs := {
		1: {move = Vector3.RIGHT, sprint = true}, 48: {move = Vector3.ZERO, slide = true}
	}
	var end := await _compare(Vector3(-6, 5, 0), inputs, 240)
	check(end.x > 14.0, "it slid past the foot of the hill")


func _box(dimensions: Vector3, at: Vector3) -> void:
	block(dimensions, at)
	_bodies.append(_toml({box = dimensions, position = at}))


func _toml(value: Variant) -> String:
	if value is Vector3:
		return _toml([value[0], value[1], value[2]])
	if value is Array:
		return "[%s]" % ", ".join((value as Array).map(_toml))
	if value is Dictionary:
		var pair := func(key: String) -> String: return "%s = %s" % [key, _toml(value[key])]
		return "{ %s }" % ", ".join((value as Dictionary).keys().map(pair))
	return str(value)


func _trace(start: Vector3, inputs: Dictionary, count: int) -> PackedVector3Array:
	var entries: Array[Dictionary] = []
	for tick: int in inputs:
		entries.append((inputs[tick] as Dictionary).merged({tick = tick}))
	var path := ProjectSettings.globalize_path("res://scenario.toml")
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_line("format = 1\nduration = %f\nbody = [%s]" % [count * DT, ", ".join(_bodies)])
	file.store_line("character = " + _toml([{position = start, input = entries}]))
	file.close()
	var output: Array[String] = []
	var status := OS.execute(OS.get_environment("SUREFOOT"), ["run", path, "--trace", "-"], output)
	check(status == 0, "`surefoot run` ended with %d" % status)
	var feet := PackedVector3Array()
	for line: String in output[0].split("\n", false):
		var at: Array = JSON.parse_string(line)["position"]
		feet.append(Vector3(at[0], at[1], at[2]))
	return feet


func _compare(start: Vector3, inputs: Dictionary, count: int, each := Callable()) -> Vector3:
	var expected := _trace(start, inputs, count)
	var buttons := {
		jump = SurefootBody3D.BUTTON_JUMP,
		sprint = SurefootBody3D.BUTTON_SPRINT,
		slide = SurefootBody3D.BUTTON_SLIDE,
	}
	# A scenario's character is placed before the first tick, and a node during it.
	var body := hero(start)
	body.set_gravity_scale(0.0)
	await ticks(1)
	body.set_gravity_scale(1.0)
	var worst := 0.0
	for tick: int in range(1, count + 1):
		var changes: Dictionary = inputs.get(tick, {})
		body.move_input = changes.get("move", body.move_input)
		for key: String in buttons:
			if changes.has(key):
				body.set_button(buttons[key], changes[key])
		if each.is_valid():
			each.call(tick)
		await ticks(1)
		worst = maxf(worst, body.position.distance_to(expected[tick]))
	print("         at most %.4f mm from `surefoot run`" % (worst * 1000.0))
	check(worst < 0.001, "the paths are %f m apart" % worst)
	return body.position
