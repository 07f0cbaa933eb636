extends "scene_case.gd"
## Plays examples/godot as a player would: by looking, and by its menu, keys and tools.
## With `pictures`, a folder, it saves the manual's screenshots there.

var game


func start(address = ""):
	game = load("res://game.tscn").instantiate()
	world = game.get_node("World")
	walker = game.get_node("Walker")
	viewer = walker.get_node("Viewer")
	world.save = folder.path_join("save.db")
	if "pictures" in args:
		RenderingServer.render_loop_enabled = false
		world.frame_budget_ms = 100
	else:
		viewer.radius = 48
		viewer.far_radius = 0
		viewer.horizon = 0
	if get_child_count():
		var window = SubViewport.new()
		window.own_world_3d = true
		add_child(window)
		window.add_child(game)
	else:
		add_child(game)
	game.screen.address.text = address
	game.screen.get_node("Menu/Rows/Join" if address else "Menu/Rows/Alone").pressed.emit()
	await wait_until_loaded()


func stand(at):
	var absolute = world.to_absolute(at)
	world.teleport(walker, absolute[0], absolute[2])
	await wait_until_loaded()


func look(at):
	walker.look_at(Vector3(at.x, walker.global_position.y, at.z))
	walker.camera.look_at(at)
	for frame in 2:
		await get_tree().physics_frame


func take(key):
	var event = InputEventKey.new()
	event.physical_keycode = key
	event.pressed = true
	game.get_viewport().push_input(event)


func use(key, at):
	take(key)
	await look(at)
	await game.hands.use()
	await wait_until_loaded()


func picture(named):
	if "pictures" not in args:
		return
	RenderingServer.render_loop_enabled = true
	for frame in 3:
		await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_jpg(args.pictures.path_join(named + ".jpg"), 0.88)
	RenderingServer.render_loop_enabled = false


func nearest(filter):
	return (await world.find_features(walker.global_position, 200, filter.merged({"limit": 1})))[0]


func fell_a_tree():
	var tree = await nearest({"asset": "oak"})
	await stand(world.position_of(tree) + Vector3(-2, 0, 1))
	await use(KEY_1, world.position_of(tree) + Vector3.UP)
	check_equal(world.client.feature(tree.id).asset, "stump")
	return tree


## A hut of one module by two, with a fire in front. Returns the middle of its plot.
func build_a_hut(near):
	var absolute = world.to_absolute(near)
	var at = world.from_absolute(2 * floorf(absolute[0] / 2) + 1, absolute[1], 2 * floorf(absolute[2] / 2) + 1)
	await stand(at + Vector3(-3, 0, 0))
	await use(KEY_2, await world.ground_at(at))
	var middle = await world.ground_at(at)
	for z in [0, 2]:
		await use(KEY_3, middle + Vector3(0, 0, z))
	for wall in [[KEY_4, 0.8, 0], [KEY_4, 0.8, 2], [KEY_4, 0, -0.8], [KEY_5, 0, 2.8]]:
		await stand(middle + Vector3(-2, 0, 1))
		await use(wall[0], middle + Vector3(wall[1], 0, wall[2]))
	for z in [0, 2]:
		await use(KEY_7, middle + Vector3(0, 0, z))
	await stand(middle + Vector3(0, 0.2, 1))
	await use(KEY_6, middle + Vector3(-0.8, 0, 0))
	await use(KEY_5, middle + Vector3(-0.8, 0, 2))
	await stand(middle + Vector3(-5, 0, 1))
	await use(KEY_8, middle + Vector3(-3.5, 0, 3))
	return middle


func built():
	var near = await world.find_features(walker.global_position, 100)
	var own = near.filter(func(feature): return feature.state.has("built"))
	var kinds = own.map(func(feature): return feature.kind)
	kinds.sort()
	return kinds


func test_a_day_and_the_next():
	await start()
	var first = walker.global_position
	await picture("godot-start")
	await use(KEY_3, first + Vector3(2, 0, 0))
	check("wood" in game.screen.message.text)
	var tree = await fell_a_tree()
	await fell_a_tree()
	var plot = await build_a_hut(first + Vector3(12, 0, 14))
	var hut = ["door", "floor", "floor", "prop", "roof", "roof", "wall", "wall", "wall", "window", "window"]
	hut = range(6).map(func(_i): return "corner") + hut
	check_equal(await built(), hut)
	check_near((await world.ground_at(plot + Vector3(4, 0, -4))).y, plot.y, 0.002)
	await stand(plot + Vector3(-9, 0, 1))
	take(KEY_1)
	await look(plot + Vector3(0, 2, 0))
	await picture("godot-hut")

	var door = (await world.find_features(walker.global_position, 200, {"kind": "door"})).filter(func(piece): return not piece.state)[0]
	var doorway = Transform3D(Basis(door.rotation), world.position_of(door))
	await stand(doorway * Vector3(0, 0, 2))
	check(await walk_to(doorway * Vector3(0, 0, -0.6), 3), "it cannot get in")
	await wait_until_loaded()
	check(nodes("OmniLight3D").any(func(light): return light.shadow_enabled))
	await look(doorway * Vector3(-0.6, 1.1, -4))
	await picture("godot-cottage")

	var left = world.to_absolute(walker.global_position)
	game.notification(NOTIFICATION_WM_CLOSE_REQUEST)
	game.free()
	await start()
	check_near(walker.global_position.distance_to(world.from_absolute(left[0], left[1], left[2])), 0, 0.2)
	check_equal(game.hands.wood, 5)
	await stand(world.position_of(tree) + Vector3(-2, 0, 1))
	check_equal(await built(), hut)
	check_equal(world.client.feature(tree.id).asset, "stump")
	check_equal(nodes("CPUParticles3D").size(), 1)


func test_two_friends_on_a_daemon():
	await start(args.address)
	var first = game
	await start(args.address)
	var tree = await fell_a_tree()
	var at = await world.ground_at(walker.global_position + Vector3(-2, 0, 0))
	await use(KEY_8, at)
	var flames = func(): return nodes("CPUParticles3D", first.world).map(func(node): return node.emitting)
	await until(func(): return flames.call() == [true], "the friend's fire")
	check_equal(first.world.client.feature(tree.id).asset, "stump")
	await use(KEY_8, at + Vector3.UP * 0.3)
	await until(func(): return flames.call() == [false], "the fire to go out")
