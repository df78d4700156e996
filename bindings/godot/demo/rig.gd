extends AnimatableBody3D
## A platform that shuttles, spins and rocks.

## How far it goes from where it starts, and back.
@export var travel: Vector3
## The seconds for one trip there and back.
@export var period: float = 8.0
## In degrees a second, about Y.
@export var spin: float = 0.0
## The most that it rolls, in degrees.
@export var roll: float = 0.0

var _time: float = 0.0

@onready var _start: Transform3D = transform


func _physics_process(delta: float) -> void:
	# Online, the server says where it is.
	if not multiplayer.is_server():
		return
	_time += delta
	var phase := TAU * _time / period
	var tilt := Vector3(0.0, deg_to_rad(spin) * _time, deg_to_rad(roll) * sin(3.0 * phase))
	var origin := _start.origin + travel * (0.5 - 0.5 * cos(phase))
	transform = Transform3D(_start.basis * Basis.from_euler(tilt), origin)
