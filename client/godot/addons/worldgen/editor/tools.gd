@tool
extends RefCounted
## Runs the `worldgen` program: the addon's own, or else the one on the PATH.

const _BIN := "res://addons/worldgen/bin/"
const _RUNNABLE := FileAccess.UNIX_EXECUTE_OWNER


## Godot's installer of assets drops the permission to run a file, as does a commit from Windows.
static func allow_running() -> void:
	if not OS.has_feature("linux"):
		return
	for program: String in [_BIN + "worldgen", _BIN + "worldgen-import"]:
		if FileAccess.file_exists(program) and not FileAccess.get_unix_permissions(program) & _RUNNABLE:
			FileAccess.set_unix_permissions(program, FileAccess.get_unix_permissions(program) | _RUNNABLE)


## Returns what went wrong, or nothing.
static func run(arguments: PackedStringArray) -> String:
	var own: String = _BIN + ("worldgen.exe" if OS.has_feature("windows") else "worldgen")
	var program: String = ProjectSettings.globalize_path(own) if FileAccess.file_exists(own) else "worldgen"
	var started: Dictionary = OS.execute_with_pipe(program, arguments)  # unlike OS.execute, it uses no shell
	if started.is_empty():
		return "worldgen: cannot run %s" % program
	var errors: FileAccess = started["stderr"]
	var pid: int = started["pid"]
	var said: PackedStringArray = []
	while errors.get_error() == OK:
		said.push_back(errors.get_line())
	while OS.is_process_running(pid):
		OS.delay_msec(5)
	if OS.get_process_exit_code(pid) == 0:
		return ""
	return "`%s %s` failed: %s" % [program, arguments[0], "\n".join(said).strip_edges()]
