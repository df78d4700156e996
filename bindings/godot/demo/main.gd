extends Node3D
## The demo's stations and text. Start it with `-- --host` or `-- --join=ADDRESS` to play online.

const PORT: int = 7711
const KEYS: String = "WASD, Space, Shift, Ctrl; C slides. 1-5: rig, slide, stairs, ship, crates"

@export var stations: Array[Marker3D]

var player: SurefootBody3D

@onready var _text: Label = $Text


func _ready() -> void:
	player = $Player
	for argument: String in OS.get_cmdline_user_args():
		var peer := ENetMultiplayerPeer.new()
		if argument == "--host":
			peer.create_server(PORT)
		elif argument.begins_with("--join="):
			peer.create_client(argument.trim_prefix("--join="), PORT)
		else:
			continue
		multiplayer.multiplayer_peer = peer
		multiplayer.connection_failed.connect(get_tree().quit)
		multiplayer.server_disconnected.connect(get_tree().quit)
		player.queue_free()
		return


func _process(_delta: float) -> void:
	if not is_instance_valid(player):
		return
	var floor_node := player.get_platform()
	var place := "" if floor_node == null else " on " + floor_node.name
	_text.text = "%s\n%s%s, %.1f m/s" % [KEYS, player.get_mode(), place, player.velocity.length()]
	if player.global_position.y < -20.0:
		visit(0)


func _unhandled_key_input(event: InputEvent) -> void:
	var station: int = (event as InputEventKey).physical_keycode - KEY_1
	if event.is_pressed() and station >= 0 and station < stations.size():
		visit(station)


func visit(station: int) -> void:
	if is_instance_valid(player) and multiplayer.is_server():
		player.teleport(stations[station].global_position)
		player.global_rotation.y = stations[station].global_rotation.y


func _on_player_joined(_peer_id: int, body: SurefootBody3D) -> void:
	if body.is_locally_controlled():
		player = body
