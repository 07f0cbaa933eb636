@tool
extends RefCounted
## What a world node does in each frame: it feeds a client's stream to a stage, and follows viewers and bodies.

signal opened
signal loaded
## This body is to be teleported there, at once.
signal spawned(body: Node3D, x: float, z: float)
## A frame's work is done, or there will be no more.
signal _advanced

const Bodies := preload("physics/bodies.gd")
const Context := preload("context.gd")
const Deadline := preload("base/deadline.gd")
const Origin := preload("base/origin.gd")
const Stage := preload("stage.gd")
const Viewers := preload("viewers.gd")

## Of a frame's budget, for taking in messages, which also get what building leaves.
const POLLING_SHARE := 0.3
## After a reload, the old stage is seen for no longer than this.
const LONGEST_CHANGE_MSEC := 3000


class Frame:
	var viewers: Array[WorldgenViewer]
	var bodies: Array[Node3D]
	var collision_radius: float
	var budget_usec: float


var _node: Node3D
var _begin_frame: Callable
var _client: WorldgenClient
var _origin: Origin
var _bodies: Bodies
var _viewers: Viewers
var _new_context: Callable
var _assets: WorldgenAssets
var _stage: Stage
var _old_root: Node3D
var _changed_at_msec: int
var _started_bodies: Dictionary[int, bool] = {}
var _awaits_spawn := false
var _was_loaded := false
var _frames_begun := 0
var _is_in_tree := false


## `begin_frame` returns a Frame.
func _init(node: Node3D, client: WorldgenClient, origin: Origin, begin_frame: Callable) -> void:
	_node = node
	_begin_frame = begin_frame
	_client = client
	_origin = origin
	_bodies = Bodies.new(node, origin)
	client.reset.connect(_change_stage)
	client.status_changed.connect(_on_status_changed)


## Before the client opens. `new_context` returns one with the game's choices.
func begin(new_context: Callable, assets: WorldgenAssets) -> void:
	_new_context = new_context
	_assets = assets
	_viewers = Viewers.new(_client, _origin)


func end() -> void:
	if _viewers:
		_started_bodies.clear()
	_retire_stage()
	_free_old_root()
	_viewers = null


## The world node leaves the tree, and holds nothing still any longer.
func leave() -> void:
	_is_in_tree = false
	_bodies.follow([], 0.0)
	_advanced.emit()


func is_loaded() -> bool:
	return _stage and not _awaits_spawn and _viewers.are_ready() and _stage.is_idle()


## A caller that this frame's messages have woken may have moved a viewer, which only the next frame sees.
func wait_until_loaded() -> bool:
	var asked_in: int = _frames_begun
	await _advanced
	while _is_in_tree and (_frames_begun == asked_in or _may_yet_load()):
		await _advanced
	return is_loaded()


func land(body: Node3D) -> void:
	_started_bodies[body.get_instance_id()] = true
	_bodies.land(body)


## The tree calls this, and not the world node: it must run while the game is paused, and a caller whom it wakes may
## free that node, which Godot does not survive within the node's own _process.
func advance() -> void:
	var frame: Frame = _begin_frame.call()
	var deadline := Deadline.new(frame.budget_usec)
	_frames_begun += 1
	_is_in_tree = true
	if _viewers:
		_follow(frame.viewers)
	_bodies.follow(frame.bodies, frame.collision_radius)
	_client.poll(int(frame.budget_usec * POLLING_SHARE))
	if _stage:
		_stage.advance(deadline)
	if not deadline.has_passed():
		_client.poll(int(deadline.usec_left()))
	var is_now_loaded: bool = is_loaded()
	if _old_root and (is_now_loaded or Time.get_ticks_msec() > _changed_at_msec + LONGEST_CHANGE_MSEC):
		_free_old_root()
	if is_now_loaded != _was_loaded:
		_was_loaded = is_now_loaded
		if is_now_loaded:
			loaded.emit()
	_advanced.emit()


func _may_yet_load() -> bool:
	return _client.status != WorldgenClient.Status.CLOSED and not is_loaded() and not _viewers.any_is_refused()


func _follow(viewers: Array[WorldgenViewer]) -> void:
	var places: Dictionary[WorldgenViewer, Vector3] = {}
	for viewer: WorldgenViewer in viewers:
		if _has_started(viewer):
			places[viewer] = _node.to_local(viewer.global_position)
	_awaits_spawn = places.size() < viewers.size()
	_viewers.follow(places, _stage.navigation.reach if _stage and _stage.context.navigation else null)


## Puts its body where it starts, once. That may have to wait for the world to say where its spawn is.
func _has_started(viewer: WorldgenViewer) -> bool:
	var body: Node3D = viewer.get_body()
	if not body or _started_bodies.has(body.get_instance_id()):
		return true
	if viewer.start == WorldgenViewer.Start.AT_SPAWN and not _stage:
		return false
	_started_bodies[body.get_instance_id()] = true
	if viewer.start == WorldgenViewer.Start.AT_SPAWN and _client.info.has("spawn"):
		spawned.emit(body, _client.info["spawn"][0], _client.info["spawn"][2])
	elif viewer.start != WorldgenViewer.Start.WHERE_IT_IS:
		_bodies.land(body)
	return true


func _on_status_changed(status: WorldgenClient.Status) -> void:
	if status == WorldgenClient.Status.OPEN and not _stage:
		_change_stage()


func _change_stage() -> void:
	if not _viewers:
		return
	_retire_stage()
	var context: Context = _new_context.call()
	context.client = _client
	context.origin = _origin
	_stage = Stage.new(context, _assets, _node)
	context.root.visible = not _old_root
	_bodies.set_collision(_stage.collision, context.facts.chunk_size)
	_viewers.restart()
	opened.emit()


## Of two stages that are out of date, the one that is seen stays.
func _retire_stage() -> void:
	if not _stage:
		return
	_bodies.set_collision(null, 0.0)
	_stage.stop()
	if _old_root:
		_stage.context.root.queue_free()
	else:
		_old_root = _stage.context.root
	_changed_at_msec = Time.get_ticks_msec()
	_stage = null


func _free_old_root() -> void:
	if _old_root:
		_old_root.visible = false
		_old_root.queue_free()
	_old_root = null
	if _stage:
		_stage.context.root.visible = true
