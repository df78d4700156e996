extends MultiplayerPeerExtension
## One end of a link in memory, with 100 ms each way and a twentieth of unreliable packets lost.

const DELAY: int = 6

var id: int
var others: Dictionary[int, WeakRef] = {}
## Each is its frame of arrival, its sender and its bytes.
var inbox: Array[Array] = []

var _random := RandomNumberGenerator.new()
var _target: int
var _mode: TransferMode


func _init(own_id: int) -> void:
	id = own_id
	_random.seed = own_id


func meet(other: MultiplayerPeer) -> void:
	others[other.get_unique_id()] = weakref(other)
	peer_connected.emit(other.get_unique_id())


func _put_packet_script(bytes: PackedByteArray) -> Error:
	if _mode == TRANSFER_MODE_RELIABLE or _random.randf() > 0.05:
		var theirs: Array[Array] = (others[_target].get_ref() as Object).get(&"inbox")
		theirs.append([Engine.get_process_frames() + DELAY, id, bytes])
	return OK


func _get_available_packet_count() -> int:
	return 1 if not inbox.is_empty() and inbox[0][0] <= Engine.get_process_frames() else 0


func _get_packet_script() -> PackedByteArray:
	return inbox.pop_front()[2]


func _get_packet_peer() -> int:
	return inbox[0][1]


func _get_packet_channel() -> int:
	return 0


func _get_packet_mode() -> TransferMode:
	return TRANSFER_MODE_UNRELIABLE


func _set_target_peer(peer: int) -> void:
	_target = peer


func _set_transfer_mode(mode: TransferMode) -> void:
	_mode = mode


func _set_transfer_channel(_channel: int) -> void:
	pass


func _get_unique_id() -> int:
	return id


func _get_connection_status() -> ConnectionStatus:
	return CONNECTION_CONNECTED


func _poll() -> void:
	pass
