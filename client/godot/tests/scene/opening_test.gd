extends "scene_case.gd"


func failure_of(text, settings = {}):
	begin(text, settings)
	var message = await world.failed
	check(not await world.wait_until_loaded())
	quit()
	return message


func test_what_is_wrong_is_told():
	check("neither a world nor an address" in await failure_of(""))
	check("absent" in await failure_of("", {"world": folder.path_join("absent")}))
	check("world.yaml:1" in await failure_of("terain: {}"))
	check("127.0.0.1:none" in await failure_of("", {"address": "127.0.0.1:none"}))


func test_a_refused_viewer_is_told_of_once():
	begin(HILLS, {"radius": 5000})
	var told = []
	world.failed.connect(told.append)
	check(not await world.wait_until_loaded())
	viewer.radius = 40
	await wait_until_loaded()
	check(told.size() == 1 and "over the limit" in told[0], str(told))


func test_a_save_keeps_its_seed_and_follows_a_changed_world():
	await open(HILLS, {"new_seed": "isles"})
	var far = (await world.ground_at(Vector3(900, 0, 0))).y
	var crate = (await world.add_feature("crate", Vector3(3, 0, 3))).result.ids[0]
	quit()
	await open(HILLS.replace("60", "120"), {"new_seed": "another"})
	check_near((await world.ground_at(Vector3(900, 0, 0))).y, 2 * far, 0.01)
	check(world.client.feature(crate))


func test_a_reload_never_shows_an_empty_world_and_leaves_the_walker_on_the_new_ground():
	await open(HILLS, {"host_options": {"watch": true}})
	var before = walker.global_position.y
	var nodes_before = nodes("Node").size()
	var waiting = [true]
	world.opened.connect(func(): world.loaded.connect(waiting.clear))
	write("world.yaml", HILLS.replace("60", "120"))
	await until(func(): return check(copies_drawn() > 0, "it has blinked") and not waiting)
	await wait_until_loaded()
	check(walker.global_position.y > 1.5 * before)
	check_near(walker.global_position.y, (await world.ground_at(walker.global_position)).y, 0.5)
	check_near(nodes("Node").size(), nodes_before, nodes_before / 10.0)


func test_it_can_be_closed_at_any_moment():
	for frames in [0, 1, 2, 3, 4, 6, 8, 16]:
		begin(HILLS, {"horizon": 1000, "navigation": NavigationMesh.new()})
		if frames:
			await world.client.chunk_changed
		for frame in frames:
			await get_tree().process_frame
		if frames % 8 == 0:
			world.open()
		quit()
	await open(HILLS)
	world.close()
	await get_tree().process_frame
	check_equal(nodes("MeshInstance3D"), [])
	check_equal((await world.remove_feature("x")).code, "disconnected")
