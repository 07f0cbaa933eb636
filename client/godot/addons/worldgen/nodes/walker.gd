class_name WorldgenWalker
extends CharacterBody3D
## A first-person player, to try a world with: W, A, S and D walk, Shift runs, Space jumps or swims up, the mouse
## looks, and Escape lets the mouse go. Use [code]walker.tscn[/code], which has its shape, camera and viewer.

const _RADIANS_PER_PIXEL := 0.0025
## The highest ledge that it steps onto, and the depth of water in which it floats, in metres.
const _STEP_HEIGHT := 0.35
const _FLOATING_DEPTH := 1.3

@export_range(0, 20, 0.1, "or_greater", "suffix:m/s") var walk_speed := 4.5
@export_range(0, 40, 0.1, "or_greater", "suffix:m/s") var run_speed := 11.0
@export_range(0, 20, 0.1, "or_greater", "suffix:m/s") var jump_speed := 5.0

@onready var camera: Camera3D = $Camera


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-motion.screen_relative.x * _RADIANS_PER_PIXEL)
		camera.rotation.x = clampf(camera.rotation.x - motion.screen_relative.y * _RADIANS_PER_PIXEL, -1.5, 1.5)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed(&"ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	var wish := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	var stride: Vector3 = basis * wish * (run_speed if Input.is_physical_key_pressed(KEY_SHIFT) else walk_speed)
	velocity = Vector3(stride.x, velocity.y, stride.z)
	var world := get_tree().get_first_node_in_group(WorldgenWorld.GROUP) as WorldgenWorld
	var depth: float = world.water_depth(global_position) if world else 0.0
	if depth > _FLOATING_DEPTH:
		velocity.y = minf(4.0 * (depth - _FLOATING_DEPTH), 3.0)
	elif not is_on_floor():
		velocity += get_gravity() * delta
	if Input.is_physical_key_pressed(KEY_SPACE) and (is_on_floor() or depth > _FLOATING_DEPTH):
		velocity.y = jump_speed
	if is_on_floor() and is_on_wall():
		_step_up(stride.normalized() * 0.3)
	move_and_slide()


## Rises onto a ledge, if there is one just ahead with level ground on it.
func _step_up(ahead: Vector3) -> void:
	var raised: Transform3D = global_transform.translated(Vector3.UP * _STEP_HEIGHT)
	var landing := KinematicCollision3D.new()
	if test_move(global_transform, Vector3.UP * _STEP_HEIGHT) or test_move(raised, ahead):
		return
	if test_move(raised.translated(ahead), Vector3.DOWN * _STEP_HEIGHT, landing) and landing.get_angle() < floor_max_angle:
		var rise: float = _STEP_HEIGHT + landing.get_travel().y
		if rise > 0.05:
			global_position += Vector3.UP * rise + ahead / 2.0


static func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
