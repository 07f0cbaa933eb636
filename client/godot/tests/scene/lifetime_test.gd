extends "scene_case.gd"
## The world node among the other things that a game does: starting, pausing, changing scenes and quitting.


func test_it_answers_before_the_first_frame_and_while_paused():
	begin(HILLS)
	var changes = []
	world.connection_changed.connect(changes.append)
	check((await world.ground_at(Vector3.ZERO)).is_finite())
	get_tree().paused = true
	var ops = [{"op": "add", "asset": "crate", "position": Vector3.ONE}]
	check((await world.edit(ops)).ok)
	check(await world.wait_until_loaded())
	get_tree().paused = false
	world.close()
	check_equal(changes, [])


func test_edits_that_were_not_awaited_are_in_the_save():
	begin(HILLS)
	for i in 50:
		world.add_feature.call("crate", Vector3(i, 0, 0))
	quit()
	begin(HILLS)
	check_equal((await world.find_features(Vector3.ZERO, 60, {"asset": "crate"})).size(), 50)


func test_a_player_outlives_the_world_and_who_waits_is_told():
	begin(HILLS)
	var answers = []
	(func(): answers.append(await world.wait_until_loaded())).call()
	await until(func(): return not walker.can_process(), "the hold")
	world.free()
	check(walker.can_process())
	check_equal(answers, [false])


func test_whoever_an_answer_wakes_may_free_it():
	for i in 20:
		begin(HILLS)
		check((await world.ground_at(Vector3.ZERO)).is_finite())
		quit()


func test_settling_waits_for_a_teleport_that_follows_an_answer():
	await open(HILLS)
	await world.ground_at(Vector3.ZERO)
	world.teleport(walker, 900, 900)
	check(await world.wait_until_loaded())
	check(world.client.chunks.has(Vector2i(28, 28)))


func test_it_loads_without_a_viewer():
	begin(HILLS)
	walker.free()
	check(await world.wait_until_loaded())


func test_the_origin_shifts_once_wherever_the_player_is_in_the_tree():
	await open(HILLS, {"shift_distance": 100})
	var holders = [Node.new(), Node3D.new()]
	var shifts = []
	world.origin_shifted.connect(shifts.append)
	for i in 2:
		add_child(holders[i])
		walker.reparent(holders[i])
		walker.top_level = i == 1
		walker.global_position = Vector3(200, 100, 0)
		await wait_until_loaded()
		check_equal(shifts.size(), i + 1)
		check_near(world.to_absolute(walker.global_position)[0], 200 * (i + 1), 0.01)
