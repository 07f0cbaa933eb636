@tool
class_name WorldgenWorld
extends Node3D
## A generated world: its ground, water, features, lights and collision, around each [WorldgenViewer].
##
## Give it a [member world] to play alone, or an [member address] to join a daemon. All else is the same for both.
## Positions are the scene's, as in [member Node3D.global_position], unless they are called absolute.

## The world is open and streaming, for the first time or after a reload.
signal opened
## All that the viewers asked for is there, and built. It comes again each time the world has caught up.
signal loaded
## The world could not be opened, or has closed itself, or has refused a viewer.
signal failed(message: String)
## The daemon is out of reach, or back. In between, the world stays as it is and edits wait.
signal connection_changed(is_connected: bool)
## Anyone has added or changed a feature within a viewer's radius; or has removed one.
signal feature_changed(feature: WorldgenFeature)
signal feature_removed(id: String)
## The scene has been moved by [param offset], to keep its numbers small.
signal origin_shifted(offset: Vector3)

const _Context := preload("../scene/context.gd")
const _Preview := preload("../editor/preview.gd")
const _Samples := preload("../scene/base/samples.gd")
const _Scenes := preload("../scene/drawing/scenes.gd")
const _Session := preload("../scene/session.gd")
const _Shift := preload("../scene/base/shift.gd")
const _SolidBody := preload("../scene/physics/solid_body.gd")
const _Origin := preload("../scene/base/origin.gd")
const _WorldFiles := preload("world_files.gd")

const GROUP := &"worldgen_worlds"
## Any Node3D in this group gets collision around it, as a viewer's body does.
const BODY_GROUP := &"worldgen_bodies"

## A world's folder. The path of a world file or of a bundle can be typed.
@export_dir var world := "":
	set(path):
		world = path
		_restart_preview()
## Makes the folder [code]res://world[/code] from the demo, and points [member world] at it.
@export_tool_button("Create a World", "Add") var create_world: Callable = _create_world
## The database in which edits are kept. If it is empty, nothing outlasts the run.
@export var save := "user://world.db"
## For a new save, in place of the world file's seed.
@export var new_seed := "":
	set(text):
		new_seed = text
		_restart_preview()
@export var assets: WorldgenAssets:
	set(resource):
		assets = resource
		_restart_preview()
## Whether it opens by itself. If not, call [method open].
@export var opens_at_start := true
## Whether the editor shows the world around its camera.
@export var preview := true:
	set(shows):
		preview = shows
		_restart_preview()

@export_group("Daemon")
## A daemon to join in place of [member world]: HOST:PORT, perhaps after tls://, ws:// or wss://. Several
## daemons of one world may be given, with commas between them.
@export var address := ""
@export var token := ""
## The actor of this game's edits, where no token names one.
@export var player_name := ""

@export_group("Look")
## The ground's vertices have the biomes' blended colour, metres as UVs, and the weights of the first 16 biomes in
## CUSTOM0 to CUSTOM3.
@export var terrain_material: Material
@export var water_material: Material
## For the world's own meshes, such as caves.
@export var mesh_material: Material
## The energy of a light whose intensity is 800.
@export_range(0, 16, 0.01, "or_greater") var light_energy := 1.5

@export_group("Physics")
@export_flags_3d_physics var collision_layer := 1
## How far around each body the world is solid.
@export_range(4, 256, 1, "or_greater", "suffix:m") var collision_radius := 24.0
## Its settings are those of the navigation meshes near viewers. Without one, none are baked.
@export var navigation: NavigationMesh

@export_group("Advanced")
## The main thread's time in each frame after which the world starts nothing more.
@export_range(0.1, 16, 0.1, "or_greater", "suffix:ms") var frame_budget_ms := 2.0
## When the first viewer is this far from the scene's origin, [method shift_origin] brings it back. 0 for never.
@export_range(0, 8192, 1, "or_greater", "suffix:m") var shift_distance := 0.0
## More of libworldgen's options, such as [code]listen[/code].
@export var host_options: Dictionary = {}

## For all that has no method here. Set its options before the world opens.
var client := WorldgenClient.new()

var _origin := _Origin.new()
var _session: _Session
var _preview: _Preview
var _scratch: DirAccess
var _is_due_to_open := false
var _status := WorldgenClient.Status.CLOSED
var _is_out_of_reach := false


func _init() -> void:
	add_to_group(GROUP)
	_session = _Session.new(self, client, _origin, _begin_frame)
	_session.opened.connect(opened.emit)
	_session.loaded.connect(loaded.emit)
	_session.spawned.connect(teleport)
	client.failed.connect(func(reply: WorldgenReply) -> void: _fail(reply.message))
	client.status_changed.connect(_on_status_changed)
	client.problems_changed.connect(_on_problems_changed)
	client.edited.connect(_on_edited)


func _enter_tree() -> void:
	_is_due_to_open = opens_at_start and not Engine.is_editor_hint()
	get_tree().process_frame.connect(_session.advance)
	if Engine.is_editor_hint():
		_preview = _Preview.new(self)
		_restart_preview()


func _exit_tree() -> void:
	get_tree().process_frame.disconnect(_session.advance)
	close()
	_session.leave()
	if _preview:
		_preview.release()
		_preview = null


func _get_configuration_warnings() -> PackedStringArray:
	if world.is_empty() and address.is_empty():
		return ["Give it a World or an Address, or press Create a World."]
	if not world.is_empty() and not _WorldFiles.is_exported(world):
		return ["An exported game gets only world files that are named world.yaml, and bundles."]
	return _preview.problems if _preview else PackedStringArray()


## Opens [member address], or else [member world], after closing what was open. It returns at once, and
## [signal opened] or [signal failed] follows.
func open() -> void:
	close()
	_session.begin(_new_context, assets)
	client.token = token
	client.player_name = player_name
	if not address.is_empty():
		client.open(address)
	elif world.is_empty():
		_fail.call_deferred("the world node has neither a world nor an address")
	else:
		_open_host(save, host_options)


## When it returns, the save is closed, and may be copied.
func close() -> void:
	_is_due_to_open = false
	_session.end()
	client.close()
	_scratch = null


## Waits until all that the viewers ask for is there and built, and returns true; or false if the world is closed, or
## has refused a viewer.
func wait_until_loaded() -> bool:
	return await _session.wait_until_loaded()


## The feature that a physics hit is part of, or null for the ground and for all that is not the world's.
func feature_of(collider: Object, shape: int) -> WorldgenFeature:
	var body := collider as _SolidBody
	if not body:
		return _Scenes.feature_of(collider as Node)
	return client.feature(body.id_of(shape), body.chunk) if body.id_of(shape) else null


## How far a point is under the sea, or under a river or a lake of a chunk that is held; 0 if it is not.
func water_depth(at: Vector3) -> float:
	var local: Vector3 = to_local(at)
	var level: float = client.info.get("sea_level", -INF)
	var size: float = client.info.get("chunk_size", 1.0)
	var chunk: WorldgenChunk = client.chunks.get(_origin.chunk_under(local, size))
	if chunk and chunk.ground.water:
		var samples := _Samples.new(chunk.ground, size)
		var within: Vector3 = (local - _origin.corner_of(chunk.at, size)) / samples.step
		if local.y > samples.height(within.x, within.z) - 1.0:  # a cave under a lake is dry
			level = maxf(level, samples.water_level(within.x, within.z))
	return maxf(level - local.y, 0.0)


#region Edits and queries. Each can be awaited, and an edit is on disk by then.

## Adds a feature. [param more] has the op's other keys, such as rotation, scale, rule or state.
func add_feature(asset: String, at: Vector3, more: Dictionary = {}) -> WorldgenReply:
	return await _edit_one({"op": "add", "asset": asset, "position": at}, more)


## [param changes] may have asset, position, rotation, scale, state, private and if_rev.
func update_feature(id: String, changes: Dictionary) -> WorldgenReply:
	return await _edit_one({"op": "update", "id": id}, changes)


## [param more] may have restore_after, in seconds, and if_rev.
func remove_feature(id: String, more: Dictionary = {}) -> WorldgenReply:
	return await _edit_one({"op": "remove", "id": id}, more)


## [param mode] is raise, flatten, smooth or reset. [param more] may have amount, height, falloff and props. To
## flatten, the height is that of [param center] unless it is given.
func sculpt(mode: String, center: Vector3, radius: float, more: Dictionary = {}) -> WorldgenReply:
	var op: Dictionary = {"op": "sculpt", "mode": mode, "center": center, "radius": radius}
	if mode == "flatten":
		op["height"] = to_local(center).y
	return await _edit_one(op, more)


## Removes the generated props and the grass within a circle, and keeps them out.
func clear_area(center: Vector3, radius: float) -> WorldgenReply:
	return await _edit_one({"op": "clear", "center": center, "radius": radius}, {})


## Makes all of the protocol's [param ops] take effect, or none. A position or a center that is a Vector3 is the
## scene's; as an array it is absolute.
func edit(ops: Array) -> WorldgenReply:
	return await _request("edit", {"ops": ops.map(_made_absolute)})


## The features within [param radius] of a point, nearest first. [param more] may have rule, asset, kind and limit.
func find_features(at: Vector3, radius: float, more: Dictionary = {}) -> Array[WorldgenFeature]:
	var found: Array[WorldgenFeature] = []
	for map: Dictionary in await _list("find", {"position": at, "radius": radius}.merged(more, true), "features"):
		found.push_back(WorldgenFeature.from_map(map))
	return found


## Where the nearest of something is, loaded or not. [param what] has a place, a structure or a biome, such as
## [code]{"place": "village"}[/code], and may have count and max_distance. On a daemon it needs the role editor.
func locate(from: Vector3, what: Dictionary) -> Array[Vector3]:
	var found: Array[Vector3] = []
	for map: Dictionary in await _list("locate", {"from": from}.merged(what, true), "found"):
		var point: Array = map["position"]
		found.push_back(_from_point(point))
	return found


## The stretches of road, street, path and river within [param radius] of a point, as curves through the scene.
## [param more] may have kind. Each curve's metadata has the protocol's other fields, such as name, kind, id and next.
func find_paths(at: Vector3, radius: float, more: Dictionary = {}) -> Array[Curve3D]:
	var found: Array[Curve3D] = []
	for map: Dictionary in await _list("paths", {"center": at, "radius": radius}.merged(more, true), "paths"):
		var curve := Curve3D.new()
		for point: Array in map["points"]:
			curve.add_point(_from_point(point))
		for key: String in map:
			if key != "points":
				curve.set_meta(key, map[key])
		found.push_back(curve)
	return found


## The point on the ground above or below [param at], however far away that is. Vector3.INF if there is none.
func ground_at(at: Vector3) -> Vector3:
	var point: Array[float] = to_absolute(at)
	var reply: WorldgenReply = await _request("sample", {"points": [point]})
	if not reply.result.has("heights"):
		return Vector3.INF
	var height: float = reply.result["heights"][0]
	return from_absolute(point[0], height, point[2])

#endregion


#region Far from the origin

## A point of the scene as the world's x, y and z, in 64 bits.
func to_absolute(at: Vector3) -> Array[float]:
	var local: Vector3 = to_local(at)
	return [_origin.x + local.x, local.y, _origin.z + local.z]


func from_absolute(x: float, y: float, z: float) -> Vector3:
	return to_global(_origin.to_local(x, y, z))


func position_of(feature: WorldgenFeature) -> Vector3:
	return from_absolute(feature.x, feature.y, feature.z)


## Brings an absolute point to this node's origin, to the nearest metre. Every other Node3D in its space moves along,
## so nothing seems to happen.
func shift_origin(x: float, z: float) -> void:
	var offset: Vector3 = global_basis * _origin.to_local(roundf(x), 0.0, roundf(z)) * -1.0
	_origin.move_to(roundf(x), roundf(z))
	for node: Node3D in _Shift.nodes_to_move(self, _viewers()):
		node.global_position += offset
		node.reset_physics_interpolation()
	reset_physics_interpolation()
	origin_shifted.emit(offset)


## Moves a body to an absolute place, and onto the ground there as soon as that is solid. If that is beyond
## [member shift_distance], the origin goes along.
func teleport(body: Node3D, x: float, z: float) -> void:
	var y: float = to_local(body.global_position).y
	_keep_near_origin(x, z)
	body.global_position = from_absolute(x, y, z)
	_session.land(body)

#endregion


func _begin_frame() -> _Session.Frame:
	if _is_due_to_open:
		open()
	if _preview and _preview.is_due(_WorldFiles.file_of(world)):
		_open_preview()
	var frame := _Session.Frame.new()
	frame.viewers = _viewers()
	if not frame.viewers.is_empty() and not _preview:
		var at := to_absolute(frame.viewers[0].global_position)
		_keep_near_origin(at[0], at[2])
	frame.bodies = _bodies(frame.viewers)
	frame.collision_radius = collision_radius
	frame.budget_usec = frame_budget_ms * 1000.0
	return frame


## A game's [method Node._ready] may ask before the first frame has opened the world.
func _request(method: String, params: Dictionary) -> WorldgenReply:
	if _is_due_to_open:
		open()
	return await client.request(method, params)


func _list(method: String, params: Dictionary, field: String) -> Array:
	var reply: WorldgenReply = await _request(method, _made_absolute(params))
	if not reply.ok:
		push_error("worldgen: %s: %s" % [method, reply.message])
	return reply.result.get(field, [])


func _from_point(absolute: Array) -> Vector3:
	var point := PackedFloat64Array(absolute)
	return from_absolute(point[0], point[1], point[2])


func _keep_near_origin(x: float, z: float) -> void:
	if shift_distance > 0.0 and _origin.to_local(x, 0.0, z).length() > shift_distance:
		shift_origin(x, z)


func _open_host(save_path: String, more: Dictionary) -> void:
	if save_path.is_empty():
		_scratch = DirAccess.create_temp("worldgen-%d" % get_instance_id())
		save_path = _scratch.get_current_dir().path_join("world.db")
	var options: Dictionary = {"db": _WorldFiles.save_at(save_path), "apply": "keep_edited", "timers": "running"}
	if new_seed and not FileAccess.file_exists(save_path):
		options["seed"] = new_seed
	options["world"] = _WorldFiles.bundle_of(world) if _WorldFiles.is_packed(world) else _WorldFiles.file_of(world)
	client.open_host(options.merged(more, true))


func _open_preview() -> void:
	close()
	_on_problems_changed([])
	if preview and not world.is_empty():
		_session.begin(_new_context, assets)
		_open_host("", {"watch": true, "workers": 1})


func _restart_preview() -> void:
	if _preview:
		_preview.restart()


func _create_world() -> void:
	var folder: String = _Preview.create_world()
	if folder:
		world = folder


func _new_context() -> _Context:
	var context := _Context.new()
	context.terrain_material = terrain_material if terrain_material else preload("../scene/shaders/terrain.tres")
	context.water_material = water_material if water_material else preload("../scene/shaders/water.tres")
	context.mesh_material = mesh_material if mesh_material else preload("../scene/shaders/rock.tres")
	context.with_weights = terrain_material is ShaderMaterial
	context.collision_layer = collision_layer
	context.light_energy = light_energy
	context.navigation = null if _preview else navigation
	return context


func _viewers() -> Array[WorldgenViewer]:
	if _preview:
		return [_preview.viewer()]
	var own: Array[WorldgenViewer] = []
	for viewer: WorldgenViewer in get_tree().get_nodes_in_group(WorldgenViewer.GROUP):
		if viewer.world == self or (not viewer.world and viewer.get_world_3d() == get_world_3d()):
			own.push_back(viewer)
	return own


func _bodies(viewers: Array[WorldgenViewer]) -> Array[Node3D]:
	var bodies: Array[Node3D] = []
	if _preview:
		return bodies
	for viewer: WorldgenViewer in viewers:
		if viewer.get_body():
			bodies.push_back(viewer.get_body())
	for node: Node in get_tree().get_nodes_in_group(BODY_GROUP):
		if node is Node3D and (node as Node3D).get_world_3d() == get_world_3d():
			bodies.push_back(node as Node3D)
	return bodies


func _edit_one(op: Dictionary, more: Dictionary) -> WorldgenReply:
	return await edit([op.merged(more, true)])


func _made_absolute(params: Dictionary) -> Dictionary:
	var absolute: Dictionary = params.duplicate()
	for key: String in ["position", "center", "from"]:
		if params.get(key) is Vector3:
			var at: Vector3 = params[key]
			var point: Array[float] = to_absolute(at)
			absolute[key] = point if key == "position" else [point[0], point[2]]
	return absolute


func _fail(message: String) -> void:
	if _preview:
		_on_problems_changed(message.split("\n"))
		_preview.retry_once_saved()
	elif failed.get_connections().is_empty():
		push_error("worldgen: " + message)
	failed.emit(message)


func _on_status_changed(status: WorldgenClient.Status) -> void:
	var breaks: bool = _status == WorldgenClient.Status.OPEN and status == WorldgenClient.Status.CONNECTING
	var recovers: bool = _is_out_of_reach and status == WorldgenClient.Status.OPEN
	_status = status
	_is_out_of_reach = breaks
	if breaks or recovers:
		connection_changed.emit(recovers)


func _on_problems_changed(problems: PackedStringArray) -> void:
	for problem: String in problems:
		push_warning("worldgen: " + problem)
	if _preview:
		_preview.problems = problems
		update_configuration_warnings()


func _on_edited(_rev: int, removed: PackedStringArray, upserted: Array[WorldgenFeature]) -> void:
	for id: String in removed:
		feature_removed.emit(id)
	for feature: WorldgenFeature in upserted:
		feature_changed.emit(feature)
