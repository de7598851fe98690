class_name ItemArt
## The things that change hands, and the small signs that float over heads.

static var _textures := {}


static func texture(item: String) -> Texture2D:
	if not _textures.has(item):
		var sketch := Sketch.new(Rect2(-12, -12, 24, 24), 1.1)
		add(sketch, item, Vector2.ZERO)
		_textures[item] = sketch.texture()
	return _textures[item]


## Draws an item into another sketch, about 20 units across.
static func add(sketch: Sketch, item: String, at: Vector2) -> void:
	var here := "M%f %f " % [at.x, at.y]
	match item:
		"loaf":
			sketch.box(at.x - 9, at.y - 5, 18, 10.5, "dea055", 5)
			sketch.line(here + "m-5 0 l2 -3 m2 3 l2 -3 m2 3 l2 -3", "fbe8c0", 1.4)
		"apple":
			sketch.shape(here + "m0 -4 c-9 -5 -9 12 0 10 c9 2 9 -15 0 -10", "e04f43")
			sketch.shape(here + "m0 -4 q0 -5 5 -4 q0 4 -5 4", "6cb05c")
		"cider":
			sketch.line(here + "m4 -4 c6 0 6 7 0 7", "8a5a3a", 2)
			sketch.shape(here + "m-3 -8 h5 v4 q6 5 2 12 h-9 q-4 -7 2 -12", "c9834b")
			sketch.line(here + "m-5 2 h9", "fbe8c0", 2)
		"lantern":
			sketch.line(here + "m-3 -6 q3 -6 6 0", "4a4750", 1.4)
			sketch.box(at.x - 4.5, at.y - 4, 9, 11, "ffd978", 2)
			sketch.line(here + "m-4 -5 h8 m-8 12 h8", "4a4750", 2.6)
		"honey":
			sketch.box(at.x - 6, at.y - 5, 12, 13, "f5b62e", 4)
			sketch.box(at.x - 5.5, at.y - 8, 11, 4, "e8746a", 1.5)
			sketch.box(at.x - 3, at.y - 0.5, 6, 4.5, Color("fffaf0", 0.9), 1)
		"fish":
			sketch.shape(here + "m-9 0 q7 -9 14 -1 l4 -4 v10 l-4 -4 q-7 8 -14 -1", "7fb4d1")
			sketch.dot(at.x - 5, at.y - 0.6, 0.6, "33323c")
		"bell":
			sketch.dot(at.x, at.y + 7.5, 2.2, "4a4750")
			sketch.dot(at.x, at.y - 8, 1.8, "8f9bb0")
			sketch.shape(here + "m-8.5 6.5 q3 -2.5 3 -8 c0 -8 11 -8 11 0 q0 5.5 3 8 z", "c9d3e3")
		"eye":
			sketch.shape(here + "m-10 0 q10 -13 20 0 q-10 13 -20 0", "fffaf0")
			sketch.dot(at.x, at.y, 4.2, "e08a2e")
			sketch.dot(at.x, at.y, 1.6, "33323c")
		"note":
			sketch.box(at.x - 9, at.y - 6, 18, 13, "fffaf0", 2)
			sketch.line(here + "m-8 -5 l8 6 l8 -6", "b39b7a", 1.2)
			sketch.dot(at.x, at.y + 1, 2.4, "e04f43")
		"heart":
			sketch.shape(here + "m0 8 c-17 -10 -6 -21 0 -12 c6 -9 17 2 0 12", "f2667f")
		"frown":
			sketch.dot(at.x, at.y, 8.5, "e04f43")
			sketch.line(here + "m0 -4.5 v5 m0 4 v0.2", "fffaf0", 2.6)
		"sun":
			sketch.line(
				here + "m0 -10 v20 m-10 -10 h20 m-3 -7 l-14 14 m0 -14 l14 14", "f0a830", 1.8
			)
			sketch.dot(at.x, at.y, 6, "ffd24d")
		"moon":
			sketch.shape(here + "m1 -9 a9 9 0 1 0 8 12 a8 8 0 0 1 -8 -12", "b9c4f0")
