extends "case.gd"
## The demo's stations do what they are there to show.

const Demo := preload("res://main.gd")


func test_stations() -> void:
	var demo: Demo = (load("res://main.tscn") as PackedScene).instantiate()
	add_child(demo)
	await ticks(30)
	for station: int in [0, 3]:
		demo.visit(station)
		await ticks(120)
		var platform := demo.stations[station].get_parent()
		check(demo.player.get_platform() == platform, "it rides the " + platform.name)
	Input.action_press(&"surefoot_forward")
	demo.visit(2)
	await ticks(70)
	check_near(demo.player.position.y, 1.6, 0.01, "the top of the stairs")
	demo.visit(4)
	await ticks(120)
	check((demo.get_node("Crates/Crate1") as Node3D).position.z < -0.2, "the crate was pushed")
	demo.visit(1)
	await ticks(75)
	Input.action_press(&"surefoot_slide")
	await ticks(45)
	check(demo.player.get_mode() == &"sliding" and demo.player.velocity.z > 8.0, "it slides")
	Input.action_release(&"surefoot_slide")
	Input.action_release(&"surefoot_forward")
