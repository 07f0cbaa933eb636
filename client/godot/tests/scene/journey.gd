extends "scene_case.gd"
## Played by test_journey.py, in a game of its own or against a daemon. Each test is a run of the game.


func arrive():
	Engine.physics_ticks_per_second = 20  # as the frames are, which makes the test three times as quick
	await open("", args.settings.merged({"radius": 40, "near_radius": 0, "collision_radius": 10, "shift_distance": 300}))


## Round whatever is in the way. Returns where it was, several times a second.
func run_for(metres):
	var trail = [world.to_absolute(walker.global_position)]
	var covered = 0.0
	press(KEY_W)
	press(KEY_SHIFT)
	while covered < metres and trail.size() < 4000:
		for frame in 4:
			await get_tree().physics_frame
		while not walker.can_process():
			await get_tree().physics_frame
		var at = world.to_absolute(walker.global_position)
		var stride = Vector2(at[0] - trail[-1][0], at[2] - trail[-1][2]).length()
		walker.rotation.y = randf_range(-PI, PI) if stride < 0.4 else lerp_angle(walker.rotation.y, -2.2, 0.2)
		covered += stride
		trail.append(at)
	press(KEY_W, false)
	press(KEY_SHIFT, false)
	check(covered >= metres, "it is stuck")
	return trail


func test_walk_fell_and_sculpt():
	await arrive()
	var trail = await run_for(2000)
	check(Vector2(trail[-1][0], trail[-1][2]).length() > 1000)
	var heights = (await world.client.request("sample", {"points": trail})).result.heights
	var lowest = range(trail.size()).map(func(i): return trail[i][1] - heights[i]).min()
	check(lowest > -0.05, "it was %f m under the ground" % -lowest)

	var tree = (await world.find_features(walker.global_position, 1000, {"asset": ["oak", "pine"], "limit": 1}))[0]
	world.teleport(walker, tree.x + 3, tree.z)
	await wait_until_loaded()
	check((await world.remove_feature(feature_seen_at(tree).id)).ok)
	await wait_until_loaded()
	check_equal(feature_seen_at(tree), null)
	var pit = await world.ground_at(walker.global_position + Vector3(6, 0, 0))
	check((await world.sculpt("raise", pit, 2, {"amount": -3, "props": "remove"})).ok)
	var record = {"tree": [tree.id, tree.x, tree.y, tree.z], "pit": world.to_absolute(pit + Vector3.DOWN * 3)}
	FileAccess.open(args.record, FileAccess.WRITE).store_string(JSON.stringify(record, "", true, true))
	if args.get("is_killed"):
		OS.kill(OS.get_process_id())


func test_find_both_kept():
	var record = JSON.parse_string(FileAccess.get_file_as_string(args.record))
	var tree = WorldgenFeature.new()
	tree.x = record.tree[1]
	tree.y = record.tree[2]
	tree.z = record.tree[3]
	await arrive()
	world.teleport(walker, tree.x + 3, tree.z)
	await wait_until_loaded()
	check_equal(feature_seen_at(tree), null)
	var pit = world.from_absolute(record.pit[0], record.pit[1], record.pit[2])
	check_near(ray(pit + Vector3.UP, pit + Vector3.DOWN).position.y, pit.y, 0.01)
	check((await world.edit([{"op": "restore", "id": record.tree[0]}])).ok)
	await wait_until_loaded()
	check_equal(feature_seen_at(tree).id, record.tree[0])
	check((await world.remove_feature(record.tree[0])).ok)


## The daemon stops and starts again when it has the first crate.
func test_outlast_the_daemon():
	await arrive()
	var changes = []
	world.connection_changed.connect(changes.append)
	await world.add_feature("crate", Vector3(5, 0, 5))
	await until(func(): return changes, "a break")
	check(copies_drawn() > 0 and ray_down(walker.global_position), "the world has gone")
	var reply = await world.add_feature("crate", walker.global_position + Vector3(3, 5, 0))
	await wait_until_loaded()
	check_equal(changes, [false, true])
	var hit = ray_down(walker.global_position + Vector3(3, 0, 0))
	check_equal(world.feature_of(hit.collider, hit.shape).id, reply.result.ids[0])
