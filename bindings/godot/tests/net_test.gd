extends "case.gd"
## A server and its clients, each in a world of its own.

const Case := preload("case.gd")
const SlowPeer := preload("slow_peer.gd")

var _server: SurefootServer3D
var _machines: Array[Case] = []


func _exit_tree() -> void:
	for machine: Case in _machines:
		get_tree().set_multiplayer(null, NodePath("%s/%s" % [get_path(), machine.name]))


func test_prediction_over_a_slow_link() -> void:
	var client := await _start()
	var own := client.get_player(2)
	var corrections: Array[float] = []
	var jumps: Array[int] = []
	client.corrected.connect(corrections.append)
	own.jumped.connect(jumps.append.bind(1))
	own.move_input = Vector3.RIGHT
	await ticks(4)
	check(own.velocity.x > 1.0, "the client moves at once")
	check(_server.get_player(2).velocity.x == 0.0, "the server has not heard yet")
	own.set_button(SurefootBody3D.BUTTON_JUMP, true)
	own.rotate_y(1.0)
	await ticks(60)
	own.move_input = Vector3.ZERO
	await ticks(60)
	check(own.position.x > 3.0, "it walked")
	check_near(own.position, _server.get_player(2).position, 1e-4, "the client's place")
	check_near(_server.get_player(2).rotation.y, 1.0, 1e-3, "the server's yaw")
	check(corrections.is_empty(), "it was corrected by %s" % [corrections])
	check(jumps.size() == 1, "the jump was signalled once")
	check_near(client.get_round_trip(), 0.2, 0.04, "the round trip")

	_server.get_player(2).teleport(Vector3(-9, 0, 0))
	_server.get_player(2).config.walk_speed = 1.0
	await ticks(40)
	check_near(own.position, Vector3(-9, 0, 0), 0.01, "the place after a teleport")
	own.move_input = Vector3.RIGHT
	await ticks(10)
	check_near(own.velocity.x, 1.0, 0.001, "the speed of the server's config")


func test_a_ship_with_riders_and_a_crate() -> void:
	var client := await _start()
	var ships: Array[Node3D] = []
	var crates: Array[Node3D] = []
	var guards: Array[SurefootBody3D] = []
	for machine: Case in _machines:
		ships.append(machine.deck())
		ships[-1].position.y = 1.0
		crates.append(machine.add(RigidBody3D.new(), box(Vector3.ONE), Vector3(20, 0.5, 0)))
		guards.append(machine.hero(Vector3(-3, 1.1, 0)))
	_server.get_player(2).teleport(Vector3(3, 1.1, 0))
	(crates[0] as RigidBody3D).position.z = 5.0
	await ticks(60)
	var sail := func(tick: int) -> void:
		ships[0].position.z = -10.0 * tick * DT
		ships[0].rotation.y = 0.3 * tick * DT
	await ticks(180, sail)
	var own := client.get_player(2)
	check(ships[1].position.z < -29.0, "the client's ship is at %s" % ships[1].position)
	check_near(ships[1].to_local(own.position), Vector3(3, 0.1, 0), 0.02, "the player's seat")
	check_near(ships[1].to_local(guards[1].position), Vector3(-3, 0.1, 0), 0.02, "the guard's")
	check(own.get_platform() == ships[1] and guards[1].is_on_floor(), "both ride")
	check_near(crates[1].position, crates[0].position, 0.01, "the crate")
	client.free()
	check(not (crates[1] as RigidBody3D).freeze, "the crate is the client's own again")


func test_players_come_and_go() -> void:
	var first := await _start()
	var second := _join(3)
	await ticks(120)
	_server.get_player(1).move_input = Vector3.BACK
	await ticks(30)
	_server.get_player(1).move_input = Vector3.ZERO
	await ticks(60)
	for peer: int in [1, 3]:
		var seen := first.get_player(peer)
		check_near(seen.position, _server.get_player(peer).position, 0.02, "player %d" % peer)
		check(seen.get_peer_id() == peer and not seen.is_locally_controlled(), "it is another's")
	var reasons: Array[String] = []
	second.ended.connect(reasons.append)
	_server.get_player(3).queue_free()
	await ticks(90)
	check(reasons == ["the server sent the client away"], "it ended with %s" % [reasons])
	check(first.get_player(3) == null and second.get_player(1) == null, "the players are gone")


func test_another_level_and_stray_packets_are_refused() -> void:
	var first := await _start()
	var second := _join(3)
	second.level = "cellar"
	var reasons: Array[String] = []
	second.ended.connect(reasons.append)
	var spoil := func(tick: int) -> void:
		(first.multiplayer as SceneMultiplayer).send_bytes(PackedByteArray([tick, tick]), 1)
		(second.multiplayer as SceneMultiplayer).send_bytes(PackedByteArray([0xf5, 0x53, tick]), 1)
	await ticks(60, spoil)
	check(reasons == ["the server has another level"], "it ended with %s" % [reasons])
	check(_server.get_player(2) != null and _server.get_player(3) == null, "only the first plays")


func test_enet() -> void:
	var host := ENetMultiplayerPeer.new()
	host.set_bind_ip("127.0.0.1")
	host.create_server(0)
	_serve(host)
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", host.host.get_local_port())
	var client: SurefootClient3D = _machine(peer, SurefootClient3D.new())
	var id := peer.get_unique_id()
	for frame: int in 20000:
		await ticks(1)
		if client.get_player(id) != null:
			client.get_player(id).move_input = Vector3.RIGHT
			if _server.get_player(id).position.x > 3.0:
				break
	check(_server.get_player(id).position.x > 3.0, "the server's player walks")
	var reasons: Array[String] = []
	client.ended.connect(reasons.append)
	peer.close()
	await ticks(400)
	check(reasons.size() == 1 and _server.get_player(id) == null, "both sides see it close")


func _machine(peer: MultiplayerPeer, node: Node3D) -> Node3D:
	var machine := Case.new()
	add_child(machine, true)
	_machines.append(machine)
	get_tree().set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	machine.multiplayer.multiplayer_peer = peer
	machine.ground()
	var body := SurefootBody3D.new()
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	node.set(&"player_scene", scene)
	machine.add_child(node)
	return node


func _serve(peer: MultiplayerPeer) -> void:
	_server = _machine(peer, SurefootServer3D.new())
	var place := func(id: int, body: SurefootBody3D) -> void:
		body.config = SurefootConfig.new()
		body.position.z = 30.0 if id == 1 else 2.0 * (id % 2)
	_server.player_joined.connect(place)


func _join(id: int) -> SurefootClient3D:
	var peer := SlowPeer.new(id)
	var client := _machine(peer, SurefootClient3D.new())
	peer.meet(_server.multiplayer.multiplayer_peer)
	(_server.multiplayer.multiplayer_peer as SlowPeer).meet(peer)
	return client


func _start() -> SurefootClient3D:
	_serve(SlowPeer.new(1))
	var client := _join(2)
	await ticks(180)
	return client
