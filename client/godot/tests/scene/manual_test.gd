extends "scene_case.gd"
## The code in docs/godot.md.


func blocks(language):
	var page = FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://../../docs/godot.md"))
	var found = RegEx.create_from_string("(?s)```%s\n(.*?)```" % language).search_all(page)
	return found.map(func(block): return block.get_string(1))


func test_the_lid_opens():
	var chest = load(write("chest.gd", blocks("gdscript")[0])).new()
	chest.lid = Node3D.new()
	chest.add_child(chest.lid)
	add_child(chest)
	var feature = WorldgenFeature.new()
	feature.state = {"open": true}
	chest._worldgen_changed(feature)
	check(chest.lid.rotation.x < 0)


func test_the_ray_chops_and_digs():
	await open(HILLS.replace("pine", "oak"))
	var tree = (await world.find_features(Vector3.ZERO, 20))[0]
	var foot = world.position_of(tree)
	var tool = load(write("tool.gd", blocks("gdscript")[1])).new()
	tool.world = world
	tool.position = foot + Vector3.UP * 9
	tool.target_position = Vector3.DOWN * 20
	add_child(tool)
	for action in [tool.chop, tool.dig]:
		tool.force_raycast_update()
		await action.call()
		await wait_until_loaded()
	check_equal(world.client.feature(tree.id), null)
	check_near((await world.ground_at(foot)).y, foot.y - 0.5, 0.01)


func test_the_shader_compiles():
	var shader = Shader.new()
	shader.code = blocks("glsl")[0]
	check_equal(shader.get_shader_uniform_list().size(), 2)
