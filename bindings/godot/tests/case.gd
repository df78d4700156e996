extends SubViewport
## A world for one test, with the means to build a scene, play it and check it.

const DT: float = 1.0 / 60.0

var logged: Array[String] = []
var faults: Array[String] = []


func _init() -> void:
	own_world_3d = true


func check(is_so: bool, what: String) -> void:
	if not is_so:
		faults.append(what)


func check_near(actual: Variant, expected: Variant, within: float, what: String) -> void:
	var error: Variant = actual - expected
	var size: float = (error as Vector3).length() if error is Vector3 else absf(error)
	check(size <= within, "%s is %s, not %s" % [what, actual, expected])


## Takes the one message that Godot should have logged since the last.
func check_logged(text: String) -> void:
	check(logged.size() == 1 and logged[0].contains(text), "logged %s, not %s" % [logged, text])
	logged.clear()


## Plays physics frames, and calls `each` with its number, from 1, at the start of every one.
func ticks(count: int, each: Callable = Callable()) -> void:
	for number: int in count:
		await get_tree().physics_frame
		if each.is_valid():
			each.call(number + 1)
	await get_tree().process_frame


func box(dimensions: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = dimensions
	return shape


## Gives `body` a shape, and adds it to the scene.
func add(body: Node3D, shape: Shape3D, at: Vector3, parent: Node = self) -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.position = at
	parent.add_child(body, true)
	return body


func block(dimensions: Vector3, at: Vector3) -> StaticBody3D:
	return add(StaticBody3D.new(), box(dimensions), at)


func ground() -> StaticBody3D:
	return block(Vector3(200, 1, 200), Vector3(0, -0.5, 0))


## A platform whose top is at y = 0, and which is where a script puts it at once.
func deck(parent: Node = self) -> AnimatableBody3D:
	var body := AnimatableBody3D.new()
	body.sync_to_physics = false
	return add(body, box(Vector3(12, 0.2, 12)), Vector3(0, -0.1, 0), parent)


func hero(at: Vector3 = Vector3.ZERO, settings: Dictionary = {}) -> SurefootBody3D:
	var body := SurefootBody3D.new()
	body.config = SurefootConfig.new()
	for key: String in settings:
		body.config.set(key, settings[key])
	body.position = at
	add_child(body, true)
	return body
