class_name SurefootPlayer3D
extends SurefootBody3D
## A player that needs no set-up: a [SurefootBody3D] with keys, a mouse and a camera.
##
## A click captures the mouse, and Escape frees it. To change a control, define its action in
## the project's input map, such as [code]surefoot_jump[/code]. Copy this script to make your own.

const KEYS: Dictionary[StringName, Key] = {
	&"surefoot_forward": KEY_W,
	&"surefoot_back": KEY_S,
	&"surefoot_left": KEY_A,
	&"surefoot_right": KEY_D,
	&"surefoot_jump": KEY_SPACE,
	&"surefoot_sprint": KEY_SHIFT,
	&"surefoot_crouch": KEY_CTRL,
	&"surefoot_slide": KEY_C,
	&"surefoot_dash": KEY_Q,
	&"surefoot_fly": KEY_F,
	&"surefoot_drop": KEY_X,
}
const BUTTONS: Dictionary[StringName, int] = {
	&"surefoot_jump": BUTTON_JUMP,
	&"surefoot_sprint": BUTTON_SPRINT,
	&"surefoot_crouch": BUTTON_CROUCH,
	&"surefoot_slide": BUTTON_SLIDE,
	&"surefoot_dash": BUTTON_DASH,
	&"surefoot_fly": BUTTON_FLY,
	&"surefoot_drop": BUTTON_DROP,
}

## How far the camera is behind the eyes. With 0 the view is first-person.
@export_range(0.0, 20.0, 0.1, "suffix:m") var camera_distance: float = 4.0
## How far a pixel of mouse motion turns the view.
@export_range(0.01, 1.0, 0.01, "radians_as_degrees") var mouse_sensitivity: float = 0.003
## Whether to draw the collision shape, for want of a model.
@export var draws_shape: bool = true

## The camera, if this machine plays the character.
var camera: Camera3D

var _model := MeshInstance3D.new()
var _modelled: Shape3D


func _ready() -> void:
	var view := SurefootView3D.new()
	view.add_child(_model)
	add_child(view)
	input_frame = FRAME_FACING
	set_process_unhandled_input(is_locally_controlled())
	if is_locally_controlled():
		_add_actions()
		_add_camera()


func _process(_delta: float) -> void:
	_model.visible = draws_shape and (camera == null or camera_distance > 0.0)
	if _model.visible:
		_fit_model()


func _physics_process(_delta: float) -> void:
	if not is_locally_controlled():
		return
	var stick := Input.get_vector(
		&"surefoot_left", &"surefoot_right", &"surefoot_forward", &"surefoot_back"
	)
	move_input = Vector3(stick.x, 0.0, stick.y)
	for action: StringName in BUTTONS:
		var is_held := Input.is_action_pressed(action) or Input.is_action_just_pressed(action)
		set_button(BUTTONS[action], is_held)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		turn(-motion.screen_relative.x * mouse_sensitivity)
		aim_pitch -= motion.screen_relative.y * mouse_sensitivity
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _add_actions() -> void:
	for action: StringName in KEYS:
		if not InputMap.has_action(action):
			var key := InputEventKey.new()
			key.physical_keycode = KEYS[action]
			InputMap.add_action(action)
			InputMap.action_add_event(action, key)


func _add_camera() -> void:
	var eyes := SurefootView3D.new()
	eyes.at_eyes = true
	var arm := SpringArm3D.new()
	arm.spring_length = camera_distance
	arm.collision_mask = collision_mask
	arm.add_excluded_object(get_rid())
	camera = Camera3D.new()
	arm.add_child(camera)
	eyes.add_child(arm)
	add_child(eyes)
	camera.make_current()


func _fit_model() -> void:
	var shape := shape_owner_get_shape(get_shape_owners()[0], 0)
	if shape == _modelled:
		return
	_modelled = shape
	_model.position.y = get_height() / 2.0
	if shape is BoxShape3D:
		_model.mesh = BoxMesh.new()
		_model.mesh.set(&"size", shape.get(&"size"))
		return
	if shape is CylinderShape3D:
		_model.mesh = CylinderMesh.new()
		_model.mesh.set(&"top_radius", shape.get(&"radius"))
		_model.mesh.set(&"bottom_radius", shape.get(&"radius"))
	else:
		_model.mesh = CapsuleMesh.new()
		_model.mesh.set(&"radius", shape.get(&"radius"))
	_model.mesh.set(&"height", shape.get(&"height"))
