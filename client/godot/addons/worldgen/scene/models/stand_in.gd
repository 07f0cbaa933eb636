@tool
extends "../base/part.gd"
## Makes a model from the daemon's answer to `stand_in`.

signal made(model: Model)

const Model := preload("model.gd")
const Triangles := preload("../base/triangles.gd")
const MATERIAL: Material = preload("../shaders/stand_in.tres")

## For the coarse mesh and the outline: the error that Godot weighs against a pixel, in metres.
const LOD_ERRORS: Array[float] = [0.12, 0.6]

var _answer: Dictionary


func _init(answer: Dictionary) -> void:
	_answer = answer


func plan() -> Callable:
	return _work


## All the details share one surface, so that Godot picks among them as it does for an imported mesh.
func _work() -> Array[Callable]:
	var corners: PackedVector3Array = []
	var colors: PackedColorArray = []
	var finishes: PackedVector2Array = []
	var patterns: PackedFloat32Array = []
	var orders: Array[PackedInt32Array] = []
	for detail: Dictionary in _answer["lods"]:
		var first: int = corners.size()
		corners.append_array(_bytes(detail, "positions").to_vector3_array())
		finishes.append_array(_bytes(detail, "finishes").to_vector2_array())
		patterns.append_array(_bytes(detail, "patterns").to_float32_array())
		for linear: Vector3 in _bytes(detail, "colors").to_vector3_array():
			colors.push_back(Color(linear.x, linear.y, linear.z).linear_to_srgb())
		orders.push_back(Triangles.clockwise_order(first, corners.size()))

	var arrays: Array = Triangles.arrays_of(corners)
	if _answer["ground_color"]:
		var up: PackedVector3Array = corners.duplicate()
		up.fill(Vector3.UP)
		arrays[Mesh.ARRAY_NORMAL] = up
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_TEX_UV] = finishes
	arrays[Mesh.ARRAY_CUSTOM0] = patterns
	arrays[Mesh.ARRAY_INDEX] = orders[0]
	var lods: Dictionary[float, PackedInt32Array] = {}
	for i: int in LOD_ERRORS.size():
		if orders[i + 1].size() < orders[i].size():
			lods[LOD_ERRORS[i]] = orders[i + 1]

	var model := Model.new()
	var steps: Array[Callable] = [_add_mesh.bind(model, arrays, lods)]
	for solid: PackedByteArray in _answer["solids"]:
		steps.push_back(_add_solid.bind(model, Triangles.clockwise(solid.to_vector3_array())))
	steps.push_back(_finish.bind(model))
	return steps


func _add_mesh(model: Model, arrays: Array, lods: Dictionary) -> void:
	var mesh := ArrayMesh.new()
	var format: int = Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], lods, format)
	mesh.surface_set_material(0, MATERIAL)
	model.add_mesh(mesh)


func _add_solid(model: Model, triangles: PackedVector3Array) -> void:
	var shape := ConvexPolygonShape3D.new()
	shape.points = triangles
	model.add_shape(shape, triangles)


func _finish(model: Model) -> void:
	model.bulb = Triangles.vector_of(_answer["bulb"])
	model.variety = _answer["variety"]
	model.takes_ground_color = _answer["ground_color"]
	model.is_stand_in = true
	made.emit(model)


static func _bytes(detail: Dictionary, key: String) -> PackedByteArray:
	return detail[key]
