extends "scene_case.gd"

const COTTAGES = """
terrain: {height: 8}
buildings:
  cottage:
    chance: 100%
    storeys: 2
    wall_thickness: 0.2
    floor_thickness: 0.2
    pieces: {wall: wall, window: window, door: door, floor: boards, roof: slates, stairs: stairs}
"""


func worst_error_of_collision():
	var points = []
	for i in 400:
		var at = walker.global_position + Vector3(randf_range(-20, 20), 0, randf_range(-20, 20))
		var hit = ray_down(at)
		if check(hit, "a ray has missed the ground") and not world.feature_of(hit.collider, hit.shape):
			points.append(world.to_absolute(hit.position))
	var heights = (await world.client.request("sample", {"points": points})).result.heights
	check(points.size() > 300)
	return range(points.size()).map(func(i): return absf(points[i][1] - heights[i])).max()


func test_collision_is_within_a_centimetre_of_sample():
	for sizes in ["", "sample_size: 4", "sample_size: 0.5\nchunk_size: 22"]:
		await open(HILLS + sizes, {"save": "", "shift_distance": 500})
		for x in [0, -9_000_000.25]:
			world.teleport(walker, x, 77)
			await wait_until_loaded()
			await world.sculpt("raise", walker.global_position + Vector3(6, 0, 0), 4, {"amount": 2, "falloff": 3})
			await wait_until_loaded()
			var error = await worst_error_of_collision()
			print("collision is within %.2f mm" % (1000 * error))
			check(error < 0.01)
		quit()


func test_it_runs_on_the_engine_that_was_asked_for():
	await open(HILLS)
	var engine = world.get_world_3d().direct_space_state.get_class()
	check(engine.begins_with(args.get("engine", "Godot")), engine)


func test_a_body_is_held_until_there_is_ground_and_starts_on_it():
	begin(HILLS)
	await get_tree().process_frame
	await get_tree().process_frame
	check(not walker.can_process())
	await wait_until_loaded()
	await until(walker.is_on_floor, "a landing")
	check_near(walker.global_position.y, (await world.ground_at(walker.global_position)).y, 0.1)


func test_ground_that_rises_lifts_what_stands_on_it():
	await open(HILLS)
	var crate = RigidBody3D.new()
	var solid = CollisionShape3D.new()
	solid.shape = BoxShape3D.new()
	crate.add_child(solid)
	crate.add_to_group(WorldgenWorld.BODY_GROUP)
	add_child(crate)
	world.teleport(crate, 55, 0)  # beyond the walker's collision
	await wait_until_loaded()
	for body in [walker, crate]:
		await world.sculpt("flatten", body.global_position + Vector3.UP * 7, 6, {"props": "remove"})
		await wait_until_loaded()
		for frame in 40:
			await get_tree().physics_frame
		var ground = await world.ground_at(body.global_position)
		check_near(body.global_position.y, ground.y + (0.5 if body == crate else 0.0), 0.1)


func test_the_origin_shifts_unnoticed():
	await open(HILLS, {"shift_distance": 10})
	var marker = Node3D.new()
	add_child(marker)
	var offsets = []
	world.origin_shifted.connect(offsets.append)
	press(KEY_W)
	press(KEY_SHIFT)
	var last = world.to_absolute(walker.global_position)
	while offsets.size() < 3:
		await get_tree().physics_frame
		var now = world.to_absolute(walker.global_position)
		if not check(Vector3(now[0] - last[0], now[1] - last[1], now[2] - last[2]).length() < 0.6, "it has jumped"):
			return
		last = now
	check(last[2] < -28 and absf(walker.global_position.z) < 11)
	check_equal(world.to_absolute(marker.global_position), [0.0, 0.0, 0.0] as Array[float])
	check_near(walker.global_position.y, (await world.ground_at(walker.global_position)).y, 0.2)


func pose_of(feature):
	return Transform3D(Basis(feature.rotation), world.position_of(feature))


func test_a_walker_is_stopped_by_a_wall_and_goes_in_by_the_door_and_up_the_stairs():
	await open(COTTAGES)
	var door = (await world.find_features(Vector3.ZERO, 100, {"kind": "door"}))[0]
	var near = func(kind): return await world.find_features(world.position_of(door), 20, {"kind": kind})
	var wall = pose_of((await near.call("wall")).filter(func(piece): return piece.y == door.y)[0])
	var stairs = pose_of((await near.call("stairs"))[0])
	for piece in [wall, pose_of(door)]:
		var outside = piece * Vector3(0, 0, 1.5)
		world.teleport(walker, outside.x, outside.z)
		await wait_until_loaded()
		check_equal(await walk_to(piece * Vector3(0, 0, -0.8), 2), piece != wall)
	walker.global_position = stairs * Vector3(-0.5, 0.1, 1.5)
	for step in [Vector3(-0.5, 0, -0.55), Vector3(0.5, 0, -0.55), Vector3(0.5, 0, 1.5)]:
		check(await walk_to(stairs * step, 4), "it is stuck on the stairs")
	check_near(walker.global_position.y, door.y + 3, 0.1)


func test_a_mesh_of_the_world_is_drawn_and_solid():
	write("ramp.obj", "v -40 0 -40\nv -40 0 40\nv 40 8 40\nv 40 8 -40\nf 1 2 3 4\n")
	begin("meshes: {ramp: {file: ramp.obj, position: [10, 1, 0], scale: 2}}")
	walker.position.y = 9
	await wait_until_loaded()
	await until(walker.is_on_floor, "a landing")
	check_near(walker.global_position.y, 8, 0.05)
	check_near(ray_down(Vector3(-20, 0, 20)).position.y, 6, 0.001)
	check_equal(nodes("MeshInstance3D").size(), 1)


func path_between(from, to):
	return NavigationServer3D.map_get_path(world.get_world_3d().navigation_map, from, to, true)


func test_navigation_crosses_chunks_and_goes_round_what_is_built():
	await open(HILLS.replace("60", "15"), {"navigation": NavigationMesh.new(), "navigation_radius": 24, "radius": 100})
	var from = await world.ground_at(Vector3(-20, 0, -3))
	var to = await world.ground_at(Vector3(20, 0, 3))
	var arrives = func(): return path_between(from, to).size() > 1 and path_between(from, to)[-1].distance_to(to) < 1.5
	var strays = func(): return Array(path_between(from, to)).any(func(at): return absf(at.z) > 9)
	await until(arrives, "a path")
	check(not strays.call())
	for z in range(-10, 11):
		await world.add_feature("crate", await world.ground_at(Vector3(0, 0, z)), {"scale": 2})
	await until(func(): return arrives.call() and strays.call(), "a path round the crates")


func test_a_small_agent_finds_its_way_through_a_door():
	var agent = NavigationMesh.new()
	agent.agent_radius = 0.25
	await open(COTTAGES, {"navigation": agent, "navigation_radius": 8})
	var door = pose_of((await world.find_features(Vector3.ZERO, 100, {"kind": "door"}))[0])
	world.teleport(walker, door.origin.x, door.origin.z)
	var inside = door * Vector3(0, 0, -1)
	var path = func(): return path_between(door * Vector3(3, 0, 3), inside)
	await until(func(): return path.call().size() > 2 and path.call()[-1].distance_to(inside) < 0.7, "a path")
