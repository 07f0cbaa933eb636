extends "../case.gd"
## A scene with a world node and a walker, as the manual sets one up.

const WALKER = preload("res://addons/worldgen/walker.tscn")

const HILLS = """
seed: 7
terrain: {height: 60, noise: {wavelength: 150, octaves: 5}}
features:
  tree: {asset: pine, chance: 4%, rotation: random_yaw, scale: [0.8, 1.2], visibility: far}
  grass: {asset: grass, chance: 10%, on_occupied: alongside, persist: false}
"""

var world: WorldgenWorld
var walker: WorldgenWalker
var viewer: WorldgenViewer


func _exit_tree():
	for key in [KEY_W, KEY_SHIFT]:
		press(key, false)


## `settings` are properties of the world node, or of the viewer. Without `text` they must name a world.
func begin(text, settings = {}):
	world = WorldgenWorld.new()
	world.save = folder.path_join("save.db")
	if text:
		world.world = write("world.yaml", text).get_base_dir()
	walker = WALKER.instantiate()
	viewer = walker.get_node("Viewer")
	var all = {"radius": 64, "near_radius": 20, "far_radius": 0, "horizon": 0}.merged(settings, true)
	for key in all:
		[viewer, world][int(key in world)].set(key, all[key])
	add_child(world)
	add_child(walker)


func open(text, settings = {}):
	begin(text, settings)
	await wait_until_loaded()


func quit():
	world.free()
	walker.free()


## Until the physics knows of it too.
func wait_until_loaded():
	check(await world.wait_until_loaded(), "the world has closed")
	await get_tree().physics_frame
	await get_tree().physics_frame


func press(key, is_down = true):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func ray(from, to):
	var query = PhysicsRayQueryParameters3D.create(from, to, 1, [walker.get_rid()])
	return world.get_world_3d().direct_space_state.intersect_ray(query)


func ray_down(at):
	return ray(Vector3(at.x, at.y + 30, at.z), Vector3(at.x, at.y - 30, at.z))


## What a ray meets just before it reaches a feature's trunk.
func feature_seen_at(feature):
	var trunk = world.position_of(feature) + Vector3.UP
	var hit = ray(trunk + Vector3(0.6, 0.3, 0), trunk)
	return world.feature_of(hit.collider, hit.shape) if hit else null


## Those that the world has made, and that can be seen if they are of a kind that can.
func nodes(type, under = world):
	var found = []
	for child in under.get_children(true):
		if child is Node3D and (not child.visible or child.is_queued_for_deletion()):
			continue
		if child.is_class(type):
			found.append(child)
		found += nodes(type, child)
	return found


func copies_drawn(mesh = null):
	var count = 0
	for node in nodes("MultiMeshInstance3D"):
		if not mesh or node.multimesh.mesh == mesh:
			count += node.multimesh.instance_count
	return count


func rows_held(asset):
	var count = 0
	for chunk in world.client.chunks.values():
		for batch in chunk.batches + chunk.near:
			count += batch.size() * int(batch.asset == asset)
		count += chunk.features.filter(func(feature): return feature.asset == asset).size()
	return count


## Holds W until the walker is over a point, or has had long enough.
func walk_to(goal, seconds = 10):
	press(KEY_W)
	var flat = func(): return Vector3(goal.x, walker.global_position.y, goal.z)
	for frame in seconds * 60:
		if walker.global_position.distance_to(flat.call()) < 0.15:
			break
		walker.look_at(flat.call())
		await get_tree().physics_frame
	press(KEY_W, false)
	await get_tree().physics_frame
	return walker.global_position.distance_to(flat.call()) < 0.4
