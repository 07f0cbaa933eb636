extends Node3D
## Opens the world, alone or on a daemon. The world keeps all that is done to it, so the game saves only the player.

const Hands := preload("hands.gd")
const Screen := preload("screen.gd")

const PLAYER_FILE := "user://player.cfg"

var _players := ConfigFile.new()
var _is_playing := false

@onready var world: WorldgenWorld = $World
@onready var walker: WorldgenWalker = $Walker
@onready var hands: Hands = $Hands
@onready var screen: Screen = $Screen


func _ready() -> void:
	_players.load(PLAYER_FILE)
	screen.chosen.connect(play)
	hands.changed.connect(func() -> void: screen.show_tools(Hands.Tool.keys(), hands.tool, hands.wood))
	hands.refused.connect(screen.say)
	world.failed.connect(_on_failed)
	world.loaded.connect(_save_player)
	world.opened.connect(screen.say.bind(""))
	world.connection_changed.connect(_on_connection_changed)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		_save_player()


## Without an address it plays alone. That is the only difference between the two.
func play(address: String, token: String) -> void:
	world.address = address
	world.token = token
	world.open()
	screen.say("Connecting…" if address else "")

	var saved: Dictionary = _players.get_value("players", "at " + address, {})
	var viewer: WorldgenViewer = $Walker/Viewer
	viewer.start = WorldgenViewer.Start.WHERE_IT_IS if saved else WorldgenViewer.Start.AT_SPAWN
	if saved:
		var at: PackedFloat64Array = saved["position"]
		world.shift_origin(at[0], at[2])
		walker.global_position = world.from_absolute(at[0], at[1], at[2])
		walker.rotation.y = saved["yaw"]
	hands.wood = saved.get("wood", 0)
	_is_playing = true


func _save_player() -> void:
	if _is_playing and walker.can_process():
		var saved := {"position": world.to_absolute(walker.global_position), "yaw": walker.rotation.y, "wood": hands.wood}
		_players.set_value("players", "at " + world.address, saved)
		_players.save(PLAYER_FILE)


func _on_failed(message: String) -> void:
	_is_playing = false
	screen.show_menu(message)


func _on_connection_changed(is_open: bool) -> void:
	screen.say("" if is_open else "Connecting…")
