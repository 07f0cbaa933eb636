extends "scene_case.gd"

const TERRAIN = preload("res://addons/worldgen/scene/shaders/terrain.tres")
const WATER = preload("res://addons/worldgen/scene/shaders/water.tres")

const FLAT = """
terrain: {height: 0}
features:
  chest: {asset: chest, chance: 0.2%}
  rock: {asset: rock, chance: 1%}
"""

const CHEST = """
extends StaticBody3D
var heard := []
func _worldgen_changed(feature: WorldgenFeature) -> void:
	heard.append(feature.state)
"""

var points_under = {}


func surfaces(material):
	return nodes("MeshInstance3D").filter(func(node): return node.mesh.surface_get_material(0) == material)


## How many triangles lie over each of some points. Skirts, being upright, lie over none.
func layers_over(points, material = TERRAIN):
	var counts = points.map(func(_point): return 0)
	for node in surfaces(material):
		if node.get_instance_id() not in points_under:
			var triangles = node.mesh.generate_triangle_mesh()
			var is_under = func(i): return triangles.intersect_ray(node.to_local(Vector3(points[i].x, 1000, points[i].y)), Vector3.DOWN)
			points_under[node.get_instance_id()] = range(points.size()).filter(is_under)
		for i in points_under[node.get_instance_id()]:
			counts[i] += 1
	return counts


func points_within(radius, count):
	return range(count).map(func(i): return Vector2.from_angle(2.4 * i + 0.1) * radius * (i + 0.37) / count)


func test_ground_is_drawn_once_and_no_hole_opens_as_the_viewer_moves():
	# Neither 30 nor its half divides into tiles' quads evenly.
	await open(HILLS + "chunk_size: 30\nsample_size: 2", {"horizon": 1000})
	var points = points_within(500, 120)
	check_equal(layers_over(points), points.map(func(_point): return 1))
	var overlaps = 0
	for x in [40, 150, 450]:
		world.teleport(walker, x, 0)
		await get_tree().process_frame
		var waiting = [true]
		world.loaded.connect(waiting.clear, CONNECT_ONE_SHOT)
		while waiting:
			var layers = layers_over(points)
			if not check(0 not in layers, "a hole has opened"):
				return
			overlaps += int(layers.max() > 1)
			await get_tree().process_frame
		check_equal(layers_over(points), points.map(func(_point): return 1))
	check(overlaps > 0, "nothing was ever replaced")


func test_each_far_feature_is_drawn_once():
	var assets = WorldgenAssets.new()
	assets.models["pine"] = BoxMesh.new()
	await open(HILLS, {"assets": assets, "far_radius": 200, "horizon": 200})
	var ids = {}
	for source in world.client.chunks.values() + world.client.tiles.values():
		for batch in source.batches:
			for row in batch.size():
				ids[batch.id(row)] = true
	check(ids.size() > 2 * rows_held("pine"))
	check_equal(copies_drawn(assets.models["pine"]), ids.size())


func test_grass_comes_and_goes_with_the_near_radius():
	await open(HILLS)
	var few = rows_held("grass")
	check_equal(copies_drawn(), few + rows_held("pine"))
	viewer.near_radius = 64
	await wait_until_loaded()
	check(rows_held("grass") > few and few > 0)
	check_equal(copies_drawn(), rows_held("grass") + rows_held("pine"))
	world.teleport(walker, 500, 0)
	await wait_until_loaded()
	check_equal(copies_drawn(), rows_held("grass") + rows_held("pine"))


func test_water_lies_where_the_ground_is_under_the_sea():
	await open(HILLS.replace("height: 60", "height: 60, sea_level: 24"), {"radius": 150})
	var points = points_within(140, 200)
	var heights = (await world.client.request("sample", {"points": points})).result.heights
	var layers = layers_over(points, WATER)
	check(0 in layers and 1 in layers)
	for i in points.size():
		if absf(heights[i] - 24.5) > 0.5:
			check_equal(layers[i], int(heights[i] < 24))
	check_near(world.water_depth(Vector3(0, 20, 0)), 4, 0)


func test_a_river_is_drawn_at_its_own_level_and_flows_downstream():
	await open("seed: 7\nterrain: {height: 200, noise: {wavelength: 4000}, sea_level: 40, rivers: {}}")
	var rivers = (await world.client.request("paths", {"center": [0, 0], "radius": 4000})).result.paths
	var falling = rivers.filter(func(path): return path.points[0][1] > path.points[-1][1] + 0.5 and path.points[-1][1] > 41)
	falling.sort_custom(func(a, b): return a.widths[0] > b.widths[0])
	var line = falling[0].points.map(func(point): return Vector3(point[0], point[1], point[2]))
	var at = line[line.size() >> 1]
	world.teleport(walker, at.x, at.z)
	await wait_until_loaded()
	var points = points_within(30, 300).map(func(point): return point + Vector2(at.x, at.z))
	var truth = (await world.client.request("sample", {"points": points})).result
	var layers = layers_over(points, WATER)
	check(null in truth.water and truth.water.any(func(level): return level != null))
	for i in points.size():
		var depth = world.water_depth(Vector3(points[i][0], truth.heights[i], points[i][1]))
		check_near(depth, truth.water[i] - truth.heights[i] if truth.water[i] else 0.0, 0.01)
		check(layers[i] == 1 or depth < 0.01, "it is not drawn")

	var nearest = [INF, null]
	for node in surfaces(WATER):
		var arrays = node.mesh.surface_get_arrays(0)
		for i in arrays[Mesh.ARRAY_VERTEX].size():
			var distance = at.distance_to(node.to_global(arrays[Mesh.ARRAY_VERTEX][i]))
			if distance < nearest[0]:
				nearest = [distance, arrays[Mesh.ARRAY_COLOR][i]]
	var downstream = line[(line.size() >> 1) + 1] - at
	check(nearest[0] < 2 and Vector3(nearest[1].g - 0.5, 0, nearest[1].b - 0.5).angle_to(downstream) < 0.8)


func test_a_shader_of_ones_own_gets_each_biomes_weight():
	var material = ShaderMaterial.new()
	var biomes = range(6).map(func(i): return "  b%d: {climate: {wet: %.2f}}" % [i, 0.2 + 0.12 * i])
	await open("terrain: {height: 9}\nclimate: {wet: {wavelength: 60}}\nbiomes:\n" + "\n".join(biomes), {"terrain_material": material})
	var node = surfaces(material)[0]
	var arrays = node.mesh.surface_get_arrays(0)
	var points = Array(node.global_transform * arrays[Mesh.ARRAY_VERTEX]).map(func(at): return Vector2(at.x, at.z))
	var sampled = (await world.client.request("sample", {"points": points})).result.biomes
	check(sampled.any(func(weights): return "b4" in weights))
	for i in points.size():
		for id in 6:
			var weight = arrays[Mesh.ARRAY_CUSTOM0 + (id >> 2)][4 * i + id % 4]
			check_near(weight / 255.0, sampled[i].get("b%d" % id, 0), 0.003)


func packed(root, children):
	for child in children:
		root.add_child(child)
		child.owner = root
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func box_shape(size):
	var solid = CollisionShape3D.new()
	solid.shape = BoxShape3D.new()
	solid.shape.size = Vector3.ONE * size
	return solid


func test_a_scene_for_the_many_gives_its_meshes_materials_and_shapes():
	var drawn = MeshInstance3D.new()
	drawn.mesh = SphereMesh.new()
	drawn.material_override = StandardMaterial3D.new()
	var material = drawn.material_override
	var assets = WorldgenAssets.new()
	assets.models["rock"] = packed(StaticBody3D.new(), [drawn, box_shape(1.5)])
	assets.stand_ins = false
	await open(FLAT, {"assets": assets})
	check(rows_held("chest") > 0)
	check_equal(copies_drawn(), rows_held("rock"))
	check_equal(nodes("MultiMeshInstance3D")[0].multimesh.mesh.material, material)
	var rock = (await world.find_features(Vector3.ZERO, 30, {"asset": "rock"}))[0]
	var hit = ray_down(world.position_of(rock))
	check_near(hit.position.y, 0.75, 0.001)
	check_equal(world.feature_of(hit.collider, hit.shape).id, rock.id)


func test_an_interactive_scene_lasts_through_edits_and_hears_of_its_own():
	var body = StaticBody3D.new()
	body.set_script(load(write("chest.gd", CHEST)))
	var assets = WorldgenAssets.new()
	assets.interactive["chest"] = packed(body, [box_shape(1)])
	await open(FLAT, {"assets": assets})
	check_equal(copies_drawn(), rows_held("rock"))
	var chest = (await world.find_features(Vector3.ZERO, 60, {"asset": "chest"}))[0]
	var at = world.position_of(chest)
	var node = ray_down(at).collider
	check_equal(world.feature_of(node, 0).id, chest.id)

	var heard = []
	world.feature_changed.connect(func(feature): heard.append(feature.id))
	world.feature_removed.connect(heard.append)
	var rock = (await world.add_feature("rock", at + Vector3(0, 40, 0))).result.ids[0]
	await wait_until_loaded()
	await world.update_feature(chest.id, {"state": {"open": true}, "position": at + Vector3.UP})
	await wait_until_loaded()
	check_equal(node.heard, [{}, {"open": true}])
	check_equal(node.global_position, at + Vector3.UP)
	check_equal(heard, [rock, chest.id])

	node.rotation.y = 1
	await world.update_feature(chest.id, {"state": {}})
	await wait_until_loaded()
	check_near(node.rotation.y, 1, 0.001)
	for lap in 10:
		for step in 3:
			await world.update_feature(chest.id, {"position": at + Vector3.UP * (3 * lap + step)})
		await wait_until_loaded()
		check_near(node.global_position.y, at.y + 3 * lap + 2, 0.001)

	heard.clear()
	await world.remove_feature(chest.id)
	await wait_until_loaded()
	check(not is_instance_valid(node))
	check_equal(heard, [chest.id])


func test_a_flame_flickers_within_its_depth_and_a_lamp_does_not():
	var text = """
terrain: {height: 0}
features:
  flame: {asset: flame, chance: 0, light: {intensity: 800, flicker: 0.4}}
  lamp: {asset: lamp, chance: 0, light: {intensity: 800}}
"""
	await open(text, {"light_energy": 1})
	await world.add_feature("flame", Vector3(2, 0, 2), {"rule": "flame"})
	await world.add_feature("lamp", Vector3(4, 0, 2), {"rule": "lamp"})
	await until(func(): return nodes("OmniLight3D").size() == 2, "both lights")
	var lights = nodes("OmniLight3D")
	lights.sort_custom(func(a, b): return a.global_position.x < b.global_position.x)
	var steady = lights[1].light_energy
	var shares = []
	var varies = func():
		shares.push_back(lights[0].light_energy / steady)
		return shares.max() - shares.min() > 0.15
	await until(varies, "a flicker")
	check(shares.min() > 0.599 and shares.max() < 1.001, "it stays within its depth")
	check_equal(lights[1].light_energy, steady)


func test_lights_follow_their_tiers_and_their_features():
	var text = """
terrain: {height: 0}
features:
  lamp: {asset: lamp, chance: 0, light: {color: "#ff0000", intensity: 1600, range: 9, low_range: 4, high_distance: 10, low_distance: 30}}
"""
	await open(text, {"light_energy": 1})
	var id = (await world.add_feature("lamp", Vector3(5, 0, 5), {"rule": "lamp"})).result.ids[0]
	var lit = func(): return nodes("OmniLight3D").map(func(node): return [node.shadow_enabled, node.omni_range, roundi(node.global_position.x)])
	await until(func(): return lit.call() == [[true, 9.0, 5]], "a high light")
	await world.update_feature(id, {"position": Vector3(-20, 0, 5)})
	await until(func(): return lit.call() == [[false, 4.0, -20]], "a low light in the next chunk")
	check_equal([nodes("OmniLight3D")[0].light_color, nodes("OmniLight3D")[0].light_energy], [Color.RED, 2.0])
	world.teleport(walker, 30, 0)
	await until(func(): return lit.call() == [], "darkness")
	world.teleport(walker, -18, 0)
	await until(func(): return lit.call() == [[true, 9.0, -20]], "a high light again")
	await world.remove_feature(id)
	await until(func(): return lit.call() == [], "darkness")
