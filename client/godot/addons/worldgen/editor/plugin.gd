@tool
extends EditorPlugin
## The nodes work without it. Exporting a game with its worlds does not.

const Exporter := preload("exporter.gd")
const Tools := preload("tools.gd")

var _exporter := Exporter.new()


func _enter_tree() -> void:
	Tools.allow_running()
	add_export_plugin(_exporter)


func _exit_tree() -> void:
	remove_export_plugin(_exporter)
