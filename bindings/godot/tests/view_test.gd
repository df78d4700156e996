extends "case.gd"
## Drawing between ticks. The frames come at 60 a second, and the ticks at 25.


func _enter_tree() -> void:
	Engine.physics_ticks_per_second = 25
	Engine.physics_jitter_fix = 0.0


func _exit_tree() -> void:
	Engine.physics_ticks_per_second = 60
	Engine.physics_jitter_fix = 0.5


func test_a_walk_is_even() -> void:
	ground()
	var body := hero()
	var view := _view(body, false)
	body.move_input = Vector3.RIGHT
	await ticks(10)
	for frame: int in 30:
		var before := view.global_position.x
		await get_tree().process_frame
		check_near(view.global_position.x - before, 5.0 * DT, 0.001, "a frame's travel")


func test_a_rider_is_drawn_on_its_seat() -> void:
	var ship := deck()
	var body := hero(Vector3(2, 0, 0))
	var view := _view(body, false)
	await ticks(2)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(ship, "position:x", 80.0, 4.0)
	await ticks(25)
	var seats: Array[float] = []
	var probe := Probe.new()
	probe.each = func() -> void:
		seats.append(view.global_position.x - ship.get_global_transform_interpolated().origin.x)
	add_child(probe)
	await ticks(15)
	check_near(seats.min(), 2.0, 0.001, "the least seat")
	check_near(seats.max(), 2.0, 0.001, "the greatest seat")


func test_the_eyes_take_a_step_gently_and_a_turn_at_once() -> void:
	ground()
	block(Vector3(20, 0.3, 20), Vector3(12, 0.15, 0))
	var body := hero()
	var eyes := _view(body, true)
	body.move_input = Vector3.RIGHT
	await ticks(2)
	for frame: int in 70:
		var before := eyes.global_position.y
		await get_tree().process_frame
		check(eyes.global_position.y - before < 0.07, "a frame's rise is small")
	check_near(eyes.global_position.y, 0.3 + 1.65, 0.01, "the eyes' height")
	for frame: int in range(1, 12):
		body.turn(0.05)
		body.rotate_y(0.02)
		await get_tree().process_frame
		check_near(eyes.global_rotation.y, 0.07 * frame, 0.002, "the view's yaw")


func _view(body: SurefootBody3D, at_eyes: bool) -> SurefootView3D:
	var view := SurefootView3D.new()
	view.at_eyes = at_eyes
	body.add_child(view)
	return view


class Probe:
	extends Node

	var each: Callable

	func _process(_delta: float) -> void:
		each.call()
