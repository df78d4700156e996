extends "case.gd"
## What the scene's nodes are to a character.


func test_every_shape() -> void:
	var sphere := SphereShape3D.new()
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var mesh := ConcavePolygonShape3D.new()
	mesh.set_faces(BoxMesh.new().get_faces())
	var map := HeightMapShape3D.new()
	map.map_data = PackedFloat32Array([0.25, 0.25, 0.25, 0.25])
	var tops := {
		box(Vector3.ONE): 0.5,
		sphere: 0.5,
		CapsuleShape3D.new(): 1.0,
		CylinderShape3D.new(): 1.0,
		hull: 0.5,
		mesh: 0.5,
		map: 0.25,
		WorldBoundaryShape3D.new(): 0.0,
	}
	for shape: Shape3D in tops:
		for factor: float in [1.0, 2.0]:
			var body := add(StaticBody3D.new(), shape, Vector3.ZERO)
			if shape is not WorldBoundaryShape3D:
				body.scale = Vector3.ONE * factor
			await _check_top(Vector3.ZERO, tops[shape] * factor, shape.get_class())
			body.free()


func test_height_map_is_cut_as_godot_cuts_it() -> void:
	var map := HeightMapShape3D.new()
	map.map_width = 4
	map.map_depth = 4
	var heights := PackedFloat32Array()
	for index: int in 16:
		heights.append(0.02 * (index * index % 7))
	map.map_data = heights
	add(StaticBody3D.new(), map, Vector3.ZERO)
	await ticks(1)
	for at: Vector3 in [Vector3(0.1, 0, 0.2), Vector3(-0.9, 0, 1.2), Vector3(1.1, 0, -0.8)]:
		var ray := PhysicsRayQueryParameters3D.create(at + Vector3.UP, at + Vector3.DOWN)
		var hit: Vector3 = find_world_3d().direct_space_state.intersect_ray(ray)["position"]
		await _check_top(at, hit.y, "the map", {radius = 0.02})


func test_csg_and_its_changes() -> void:
	ground()
	var csg := CSGBox3D.new()
	csg.size = Vector3(4, 2, 4)
	csg.use_collision = true
	add_child(csg)
	await _check_top(Vector3.ZERO, 1.0, "the box")
	var hole := CSGBox3D.new()
	hole.size = Vector3(2, 1, 2)
	hole.position.y = 1.0
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	csg.add_child(hole)
	await _check_top(Vector3.ZERO, 0.5, "the hole")
	csg.use_collision = false
	await _check_top(Vector3.ZERO, 0.0, "the ground")


func test_grid_map_and_its_changes() -> void:
	ground()
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box(Vector3(2, 1, 2)), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(-6, 0, 0), 0)
	add_child(grid)
	await _check_top(Vector3(-11, 0, 1), 1.5, "a cell")
	grid.set_cell_item(Vector3i(-6, 0, 0), GridMap.INVALID_CELL_ITEM)
	grid.set_cell_item(Vector3i(9, 0, 0), 0)
	await _check_top(Vector3(-11, 0, 1), 0.0, "a cleared cell")
	await _check_top(Vector3(19, 0, 1), 1.5, "a new cell")


func test_changes_to_a_body() -> void:
	ground()
	var table := block(Vector3(4, 1, 4), Vector3(0, 0.5, 0))
	var holder: CollisionShape3D = table.get_child(0)
	var changes: Array[Array] = [
		[holder, "disabled", true, 0.0],
		[holder, "disabled", false, 1.0],
		[table, "collision_layer", 2, 0.0],
		[table, "collision_layer", 3, 1.0],
		[holder.shape, "size", Vector3(4, 2, 4), 1.5],
		[holder, "position", Vector3(0, 0.25, 0), 1.75],
		[holder, "shape", box(Vector3(4, 1, 4)), 1.25],
		[table, "process_mode", PROCESS_MODE_DISABLED, 0.0],
		[table, "process_mode", PROCESS_MODE_INHERIT, 1.25],
		[table, "scale", Vector3(1, 2, 1), 2.0],
		[table, "position", Vector3(50, 0.5, 0), 0.0],
	]
	await _check_top(Vector3.ZERO, 1.0, "the table")
	for change: Array in changes:
		(change[0] as Object).set(change[1], change[2])
		await _check_top(Vector3.ZERO, change[3], change[1])


func test_a_freed_floor_and_a_changed_mask_drop_it() -> void:
	ground().collision_layer = 2
	var upper := block(Vector3.ONE, Vector3(0, 1.5, 0))
	block(Vector3.ONE, Vector3(0, 0.5, 0))
	var body := hero(Vector3(0, 2, 0))
	await ticks(2)
	upper.free()
	await ticks(40)
	check_near(body.position.y, 1.0, 0.01, "the height on the lower block")
	body.collision_mask = 2
	await ticks(40)
	check_near(body.position.y, 0.0, 0.01, "the height on the ground")


func test_a_far_door_is_shut_on_arrival() -> void:
	ground()
	var door := block(Vector3(1, 4, 4), Vector3(60, 2, 0))
	door.collision_layer = 2
	var body := hero()
	await ticks(2)
	door.collision_layer = 1
	body.teleport(Vector3(59.1, 0, 0))
	body.move_input = Vector3.RIGHT
	await ticks(20)
	check_near(body.position.x, 59.2, 0.01, "the place")


func test_an_unsupported_shape_warns_once() -> void:
	ground()
	var odd := add(StaticBody3D.new(), SeparationRayShape3D.new(), Vector3(1, 0, 0))
	odd.name = "Odd"
	var body := hero()
	await ticks(70)
	check_logged("Odd, because a shape is a SeparationRayShape3D")
	check(body.is_on_floor(), "the rest collides")


func test_broken_scenery_spoils_nothing_else() -> void:
	ground()
	var body := hero()
	var flat := ConvexPolygonShape3D.new()
	flat.points = [Vector3.ZERO, Vector3.RIGHT]
	var torn := ConcavePolygonShape3D.new()
	Engine.print_error_messages = false
	torn.set_faces([Vector3.ZERO, Vector3.RIGHT, Vector3.RIGHT])
	for shape: Shape3D in [flat, torn, ConvexPolygonShape3D.new(), box(Vector3.ZERO), null]:
		add(StaticBody3D.new(), shape, Vector3(0, 0, 5))
	block(Vector3.ONE, Vector3(0, 0, 5)).scale = Vector3(1, 0, 1)
	block(Vector3.ONE, Vector3(0, 0, 5)).set_meta(&"surefoot_grip", "ice")
	var grid := GridMap.new()
	grid.set_cell_item(Vector3i.ZERO, 7)
	add_child(grid)
	body.move_input = Vector3.RIGHT
	await ticks(60)
	Engine.print_error_messages = true
	# Godot has complaints of its own.
	logged.clear()
	check_near(body.position, Vector3(5.0 - 25.0 / 80.0, 0, 0), 0.01, "the place")


func test_a_polygon_and_a_mirrored_parent() -> void:
	var parent := Node3D.new()
	parent.scale = Vector3(-1, 2, 1)
	var body := StaticBody3D.new()
	var outline := CollisionPolygon3D.new()
	outline.polygon = [Vector2(2, 0), Vector2(4, 0), Vector2(4, 0.5), Vector2(2, 0.5)]
	body.add_child(outline)
	parent.add_child(body)
	add_child(parent)
	await _check_top(Vector3(-3, 0, 0), 1.0, "the polygon")


func test_metadata() -> void:
	ground().set_meta(&"surefoot_grip", 0.1)
	block(Vector3(9, 0.1, 9), Vector3(0, 0.95, 0)).set_meta(&"surefoot_one_way", true)
	var body := hero()
	body.move_input = Vector3.RIGHT
	await ticks(15)
	check_near(body.velocity.x, 40.0 * 0.1 * 15.0 * DT, 0.01, "the speed on ice")
	body.move_input = Vector3.ZERO
	body.set_button(SurefootBody3D.BUTTON_JUMP, true)
	await ticks(60)
	check_near(body.position.y, 1.0, 0.01, "the height after a jump through")


func test_water_and_ladder() -> void:
	ground()
	var water: SurefootVolume3D = add(SurefootVolume3D.new(), box(Vector3.ONE * 8), Vector3.ZERO)
	var ladder := SurefootVolume3D.new()
	ladder.kind = SurefootVolume3D.KIND_LADDER
	add(ladder, box(Vector3(1, 8, 1)), Vector3(20, 4, 0))
	block(Vector3(4, 8, 1), Vector3(20, 4, -0.7))
	var swimmer := hero(Vector3(0, 6, 0), {swim_enabled = true})
	var entered: Array[Node3D] = []
	swimmer.volume_entered.connect(entered.append)
	var climber := hero(Vector3(20, 0, 1), {ladder_enabled = true})
	climber.move_input = Vector3.FORWARD
	await ticks(90)
	check(swimmer.get_mode() == &"swimming" and entered == [water], "it swims")
	check(climber.get_mode() == &"climbing" and climber.position.y > 3.0, "it climbs")


func test_gravity_areas() -> void:
	block(Vector3(1, 20, 20), Vector3(3.5, 0, 0))
	var room: Area3D = add(Area3D.new(), box(Vector3.ONE * 20), Vector3.ZERO)
	room.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	room.gravity_direction = Vector3.RIGHT
	var globe := SphereShape3D.new()
	globe.radius = 5.0
	add(StaticBody3D.new(), globe, Vector3(100, 0, 0))
	var field: Area3D = add(Area3D.new(), box(Vector3.ONE * 30), Vector3(100, 0, 0))
	field.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	field.gravity_point = true
	field.gravity_point_center = Vector3.ZERO
	var inside := hero()
	var outside := hero(Vector3(100, -0.9, 8))
	await ticks(90)
	check_near(inside.position.x, 3.0, 0.01, "the place on the wall")
	check_near(inside.basis.y, Vector3.LEFT, 1e-4, "the node's up axis")
	check_near(outside.position.distance_to(field.position), 5.0, 0.05, "the planet's radius")


func _check_top(at: Vector3, top: float, what: String, settings := {}) -> void:
	var body := hero(at + Vector3.UP * 3.0, settings)
	await ticks(45)
	check(body.is_on_floor(), "it stands on " + what)
	check_near(body.position.y, top, 0.012, "the top of " + what)
	body.free()
