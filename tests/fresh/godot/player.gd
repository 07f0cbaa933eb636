extends Node
## Only watches, until the walker stands on the ground and the props around it are drawn.


func _ready():
	await get_tree().process_frame
	var world = get_tree().get_first_node_in_group("worldgen_worlds")
	var walker = get_tree().current_scene.get_node("Walker")
	if await world.wait_until_loaded():
		while not walker.is_on_floor():
			await get_tree().physics_frame
		var props = 0
		for drawn in world.find_children("", "MultiMeshInstance3D", true, false):
			props += drawn.multimesh.instance_count
		if props > 0:
			print("standing among %d props, on one of %d chunks" % [props, world.client.chunks.size()])
	get_tree().quit()
