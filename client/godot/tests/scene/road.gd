extends "scene_case.gd"
## Played by test_road.py, in the demo.


func flat(point):
	return Vector2(point.x, point.z)


## The points of each whole road that passes near the walker, once in each direction.
func roads_around():
	var by_id = {}
	for stretch in await world.find_paths(walker.global_position, 2000, {"kind": "road"}):
		by_id[stretch.get_meta("id")] = stretch
	var followers = by_id.values().map(func(stretch): return stretch.get_meta("next", ""))
	var roads = []
	for id in by_id.keys().filter(func(first): return first not in followers):
		var road = []
		while id in by_id:
			road += range(by_id[id].point_count).map(by_id[id].get_point_position)
			id = by_id[id].get_meta("next", "")
		roads.append(road.duplicate())
		road.reverse()
		roads.append(road)
	return roads


func is_at(point, places):
	return places.any(func(place): return flat(place).distance_to(flat(point)) < 40)


## From the first village, past the spawn, to another.
func route():
	var roads = await roads_around()
	var stops = []
	for place in ["home", "spawn", "village"]:
		stops.append(await world.locate(walker.global_position, {"place": place, "count": 6, "max_distance": 2000}))
	var line = Curve3D.new()
	for leg in 2:
		var joining = roads.filter(func(road): return is_at(road[0], stops[leg]) and is_at(road[-1], stops[leg + 1]))
		for point in joining[0]:
			line.add_point(point)
	return line


func test_from_one_village_to_the_next_over_a_bridge():
	Engine.physics_ticks_per_second = 20
	await open("", args.settings.merged({"radius": 40, "near_radius": 0, "collision_radius": 10}))
	var spawn = world.client.info.spawn
	check_near(walker.global_position.distance_to(Vector3(spawn[0], spawn[1], spawn[2])), 0, 0.2)

	var line = await route()
	world.teleport(walker, line.sample_baked(10).x, line.sample_baked(10).z)
	await wait_until_loaded()
	var strayed = 0.0
	var frames_on_a_deck = 0
	var reached = 10.0
	press(KEY_W)
	press(KEY_SHIFT)
	for frame in int(line.get_baked_length() * 3):
		while not walker.can_process():
			await get_tree().physics_frame
		var at = walker.global_position
		while reached < line.get_baked_length() and flat(line.sample_baked(reached)).distance_to(flat(at)) < 1.5:
			reached += 0.25
		if reached > line.get_baked_length() - 10:
			break
		var goal = line.sample_baked(reached)
		walker.look_at(Vector3(goal.x, at.y, goal.z))
		strayed = maxf(strayed, absf(at.y - goal.y))
		var under = ray(at + Vector3.UP, at + Vector3.DOWN)
		frames_on_a_deck += int(under and world.feature_of(under.collider, under.shape) != null)
		await get_tree().physics_frame
	check(reached > line.get_baked_length() - 10, "it is stuck at %s" % walker.global_position)
	check(strayed < 0.6, "it was %f m above or below the road" % strayed)
	check(frames_on_a_deck > 5, "it never stood on a bridge")
