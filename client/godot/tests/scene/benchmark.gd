extends "scene_case.gd"
## Played by tests/bench/rows/godot.py, at 60 frames a second. It prints a line of JSON for each phase.

const FAR_VIEW = {"radius": 256, "near_radius": 60, "far_radius": 1000, "horizon": 8000, "shift_distance": 2000}

var frames_usec = []
var running_usec = []


## In place of the engine's call, so that it can be timed. It is all that the addon does on the main thread.
func _process(_delta):
	if world:
		if get_tree().process_frame.is_connected(world._session.advance):
			get_tree().process_frame.disconnect(world._session.advance)
		var waited = usec_waited_for_a_core()
		var began = Time.get_ticks_usec()
		world._session.advance()
		frames_usec.append(Time.get_ticks_usec() - began)
		running_usec.append(frames_usec[-1] - (usec_waited_for_a_core() - waited))


func usec_waited_for_a_core():
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().split(" ")[1].to_int() / 1000.0


func report(phase, more = {}):
	frames_usec.sort()
	var at = func(share): return frames_usec[int(share * (frames_usec.size() - 1))] / 1000.0
	var figures = {"phase": phase, "frames": frames_usec.size(), "p50": at.call(0.5), "p99": at.call(0.99), "most": at.call(1)}
	running_usec.sort()
	figures.running_p99 = running_usec[int(0.99 * (running_usec.size() - 1))] / 1000.0
	running_usec.clear()
	print(JSON.stringify(figures.merged(more)))
	frames_usec.clear()


func resident_mb():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	var line = ""
	while not line.begins_with("VmRSS"):
		line = status.get_line()
	return line.to_int() * 1024 / 1e6


func seconds_to(done):
	var began = Time.get_ticks_msec()
	await until(done)
	return (Time.get_ticks_msec() - began) / 1000.0


func test_walk_and_teleport():
	Engine.max_fps = 60
	begin("", FAR_VIEW.merged({"navigation": NavigationMesh.new()}).merged(args.settings, true))
	var loads = [0]
	world.loaded.connect(func(): loads[0] += 1)
	await get_tree().process_frame
	await get_tree().process_frame
	var to_move = await seconds_to(walker.can_process)
	report("start", {"to_move": to_move, "to_settle": to_move + await seconds_to(func(): return loads[0])})

	press(KEY_W)
	press(KEY_SHIFT)
	var held = 0
	for frame in int(args.walk_seconds * 60):
		await get_tree().process_frame
		held += int(not walker.can_process())
		if frame % 30 == 0 and walker.get_real_velocity().length() < 3:
			walker.rotate_y(1.0)
	press(KEY_W, false)
	var end = world.to_absolute(walker.global_position)
	report("walk", {"metres": Vector2(end[0], end[2]).length(), "held": held})

	# Round the same few places, so that each round has the same to hold.
	var memory = []
	var waits = []
	for jump in int(args.rounds * 3):
		world.teleport(walker, 20000.0 * (jump % 3 + 1), -30000.0)
		await get_tree().process_frame
		await get_tree().process_frame
		waits.append(await seconds_to(walker.can_process))
		await wait_until_loaded()
		if jump % 3 == 2:
			memory.append(resident_mb())
	report("teleport", {"to_move": waits.max(), "memory": memory})
	set_process(false)
	get_tree().process_frame.connect(world._session.advance)
