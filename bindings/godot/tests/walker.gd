extends SurefootBody3D
## A script as it would be written for a CharacterBody3D, with the calls of Godot's template.


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	var wanted := transform.basis * Vector3(stick.x, 0.0, stick.y) * 5.0
	velocity.x = wanted.x
	velocity.z = wanted.z
	if not is_on_floor():
		velocity += get_gravity() * delta
	elif Input.is_action_just_pressed(&"ui_accept"):
		velocity.y = 4.5
	move_and_slide()
