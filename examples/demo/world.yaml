# A continent with ranges, valleys, rivers and lakes, and villages with roads between them. Change anything, then look:
#   worldgen map . --center 0,0 --radius 8000 -o map.png
#   worldgen map . --center 0,0 --radius 8000 -o map.png --field ranges
format: 1
seed: 221

fields:
  plates: {noise: {wavelength: 22000, octaves: 3, gain: 0.55}}
  folds: {noise: {wavelength: 13000, octaves: 2}}
  hills: {noise: {wavelength: 1500, octaves: 5, gain: 0.47}}
  ridges: {noise: {wavelength: 3000, octaves: 3, style: ridged}}

  # Whatever the seed, the start has the sea to its south (+z) and a range to its north.
  start: 0.85 * (1 - smoothstep(4000, 12000, distance(0, 0)))
  # The coast is where this is 0.45. It rises inland, so that rivers find the sea.
  land: mix(plates, 0.535 - z / 26000, start) + 0.09 * (hills - 0.5)
  lowland: 0.3 * land - 0.105 + 0.1 * hills * hills * smoothstep(0.45, 0.62, land)
  # Mountains stand in belts, away from the coast.
  belt: mix(folds - 0.5, (z + 3800) / 14000, start)
  ranges: smoothstep(0.52, 0.68, land) * (1 - smoothstep(0, 0.22, abs(belt)))

terrain:
  height: 1000
  sea_level: 30
  base: lowland + ranges * (0.05 + 0.5 * ridges + 0.3 * hills)
  erosion: {size: 450}
  rivers: {biome: riverbank, lakes: 70%}

climate:
  # It leaps in the first two metres above the sea, which keeps beaches narrow.
  elevation: {source: "min(200 * (terrain - 0.0305), 0.34 + 0.9 * terrain)"}
  temperature: {source: noise + 0.1 - terrain, wavelength: 9000, octaves: 3}   # colder higher up
  moisture: {wavelength: 1200, octaves: 5, gain: 0.55}

blend: {width: 0.09, threshold: 0.05}

# A biome is indifferent to the climate fields that it leaves out.
biomes:
  shore: {color: "#d9cb9c", climate: {elevation: 0}}
  plains: {color: "#8fab62", climate: {elevation: 0.5, temperature: 0.52, moisture: 0.3}}
  forest: {color: "#588a47", climate: {elevation: 0.5, temperature: 0.52, moisture: 0.72}}
  marsh: {color: "#6f9468", climate: {elevation: 0.22, temperature: 0.6, moisture: 1}}
  desert: {color: "#d6b87f", climate: {elevation: 0.48, temperature: 0.95, moisture: 0.25}}
  taiga: {color: "#4d7f5c", climate: {elevation: 0.54, temperature: 0.08, moisture: 0.7}}
  heath: {color: "#93a06f", climate: {elevation: 0.52, temperature: 0.04, moisture: 0.2}}
  mountains: {color: "#8d8779", climate: {elevation: 0.88}}
  peaks: {color: "#eef1f4", climate: {elevation: 1}}
  riverbank: {color: "#739f52", climate: painted}   # along rivers and lakes, also through the desert
  dirt: {color: "#b39a70", climate: painted}        # roads and streets
  soil: {color: "#7d6545", climate: painted}
  stubble: {color: "#c9b25e", climate: painted}

# What is listed here is solid: it keeps out of walls, doorways and other solid things. A tree is its trunk.
assets:
  oak: {radius: 0.4, height: 9}
  willow: {radius: 0.5, height: 8}
  palm: {radius: 0.3, height: 8}
  birch: {radius: 0.2, height: 9}
  pine: {radius: 0.3, height: 11}
  bent_pine: {radius: 0.3, height: 9}
  boulder: {radius: 0.7, height: 1}
  tent: {size: [2.4, 1.5, 2.6]}
  campfire: {radius: 0.6, height: 0.5}
  altar: {size: [1.4, 0.9, 0.8]}
  standing_stone: {size: [0.8, 2.2, 0.5]}
  brazier: {radius: 0.3, height: 1}
  well: {radius: 1.2, height: 2.7}
  stall: {size: [2.7, 2.6, 2]}
  cart: {size: [1.5, 1.35, 3]}
  haystack: {radius: 1.4, height: 2.8}
  apple_tree: {radius: 0.2, height: 4.5}
  hearth: {size: [1.5, 2.8, 0.6]}
  counter: {size: [1.2, 0.9, 0.6]}
  dresser: {size: [1.2, 1.9, 0.48]}
  table: {size: [1.3, 0.76, 0.8]}
  chair: {size: [0.44, 0.95, 0.44]}
  bench: {size: [1.4, 0.45, 0.38]}
  barrel: {radius: 0.32, height: 0.9}
  bed: {size: [1.1, 0.95, 2]}
  double_bed: {size: [1.5, 0.95, 2]}
  nightstand: {size: [0.45, 0.55, 0.4]}
  wardrobe: {size: [1.1, 1.95, 0.58]}
  chest: {size: [0.85, 0.5, 0.5]}
  bookcase: {size: [0.9, 1.8, 0.32]}
  armchair: {size: [0.85, 0.85, 0.8]}
  shelf: {size: [1, 0.45, 0.26]}
  picture: {size: [0.7, 0.55, 0.04]}
  candle: {radius: 0.06, height: 0.22}
  bowl: {radius: 0.12, height: 0.08}
  jug: {radius: 0.09, height: 0.25}
  cup: {radius: 0.05, height: 0.1}

prefabs:
  shrine:
    members:
      - altar
      - {asset: brazier, position: [-1.5, 0, 0.6]}
      - {asset: brazier, position: [1.5, 0, 0.6]}
      - {asset: standing_stone, position: [0, -0.3, -2.6], scale: 1.3}
      - {asset: standing_stone, position: [-2.3, -0.3, -1.6], rotation: 50}
      - {asset: standing_stone, position: [2.3, -0.3, -1.6], rotation: -50}
    lights:
      brazier: {color: "#ff9040", intensity: 400, range: 10, high_distance: 15, low_distance: 70, flicker: 0.5}

places:
  # Under any seed there is a first village, by water if it can be, and players start at its edge.
  home: {count: 1, distance: [0, 1600], slope: [0, 6], mask: 0.01 + (abs(water_distance - 95) < 25), settlement: hamlet}
  spawn: {count: 1, distance: [0, 1800], near: {home: [110, 150]}, mask: 0.02 + (water_distance < 30)}
  village: {site_size: 1200, chance: 80%, biomes: [plains, forest, heath], slope: [0, 8], settlement: hamlet}
  altar: {count: 3, distance: [500, 2500], apart: 800, slope: [0, 12], prefab: shrine, flatten: 8}

paths:
  highway: {between: [spawn, home, village], width: 5, grade: 12%, max_length: 2000, biome: dirt, bridge: {visibility: far}}

settlements:
  hamlet:
    radius: [100, 130]
    density: 45%
    biome: dirt
    buildings: {chapel: {count: 1}, tower: {count: 1}, cottage: {weight: 3}, croft: {weight: 2}}
    plots:
      garden: {behind: [cottage, croft], chance: 70%, size: [6, 12], biome: soil}
      wheat: {count: [3, 5], size: [20, 36], biome: stubble}
      orchard: {count: 1, size: [18, 28]}
      pasture: {count: [1, 2], size: [20, 32]}

# Villages choose from these. Only what has a `chance` also stands alone.
buildings:
  cottage: &cottage
    visibility: far   # its outside is seen out to a view's far_radius
    width: [4, 6]
    depth: [3, 5]
    storeys: [1, 2]
    doors: [1, 2]
    footprints: [rectangle, L]
    room_size: [2, 3]
    windows: {algorithm: streak, chance: 40%, aligned: true}
    roof: {shape: gable, pitch: 40}
    wall_thickness: 0.2
    floor_thickness: 0.2
    room_types:
      kitchen: {count: 1, storey: 0, outside_doors: [1, 2]}
      bedroom: {weight: 4, outside_doors: 0, stairs: 0}
      parlour: {weight: 1, stairs: 0}
      hall: {stairs: 1}
    pieces: &cottage_pieces
      wall: [{asset: plaster_wall, weight: 3}, timber_wall]
      window: window
      door: door
      floor: boards
      ceiling: ceiling_boards
      roof: slates
      eave: slates_eave
      eave_corner: slates_eave_corner
      ridge: slates_ridge
      corner: post
      stairs: stairs
      inner_wall: partition
      inner_door: doorway
  croft:
    <<: *cottage
    storeys: 1
    roof: {shape: hip, pitch: 45}
    room_types:
      kitchen: {count: 1, outside_doors: [1, 2]}
      bedroom: {weight: 4, outside_doors: 0}
      parlour: {weight: 1}
    pieces:
      <<: *cottage_pieces
      roof: thatch
      eave: thatch_eave
      eave_corner: thatch_eave_corner
      ridge: thatch_ridge
  chapel: &chapel
    visibility: far
    width: 4
    depth: [7, 8]
    storey_height: 5.5
    room_size: [4, 8]
    windows: {algorithm: balanced, chance: 50%, aligned: true}
    roof: {shape: gable, pitch: 55}
    wall_thickness: 0.4
    floor_thickness: 0.2
    pieces: &chapel_pieces
      wall: stone_wall
      window: stone_window
      door: stone_arch
      floor: flagstones
      ceiling: ceiling_boards
      roof: shingles
      eave: shingles_eave
      ridge: shingles_ridge
      corner: stone_quoin
  tower:
    <<: *chapel
    width: 3
    depth: 3
    storeys: 4
    storey_height: 3
    roof: {shape: hip, pitch: 68}
    pieces: {<<: *chapel_pieces, eave_corner: shingles_eave_corner, stairs: stairs}
  caravanserai:
    chance: 40%
    visibility: far
    site_size: 700
    biomes: [desert]
    slope: [0, 10]
    width: [9, 12]
    depth: [7, 9]
    storeys: [1, 2]
    doors: [2, 3]
    footprints: [U]
    room_size: [2, 5]
    windows: {algorithm: balanced, chance: 35%, aligned: true}
    wall_thickness: 0.4
    floor_thickness: 0.2
    room_types:
      kitchen: {count: [1, 2], storey: 0}
      bedroom: {weight: 3, outside_doors: 0, stairs: 0}
      parlour: {weight: 1, stairs: 0}
      hall: {stairs: 1}
    pieces:
      wall: adobe_wall
      window: adobe_window
      door: adobe_arch
      floor: flagstones
      roof: terrace
      corner: buttress
      parapet: adobe_parapet
      stairs: stairs
      inner_wall: adobe_partition
      inner_door: adobe_doorway

# A cave under the meadow beside the start. examples/cave has more rules for it.
meshes:
  grotto: {file: grotto.glb, position: [80, 76, 40]}

collections:
  pines: {pick: [{asset: pine, weight: 3}, bent_pine]}
  seats: {pick: [log, stump]}
  camp:
    group:
      - {asset: campfire, light: {color: "#ff9040", intensity: 600, range: 12, high_distance: 20, low_distance: 80, flicker: 0.6}}
      - {asset: tent, offset: [4, 0, 0], yaw: -90}
      - {asset: tent, offset: [-2.5, 0, -3.5], yaw: 35, chance: 60%}
      - {collection: seats, offset: [0, 0, 2]}
  beds: {pick: [bed, double_bed]}
  crockery: {pick: [{asset: cup, weight: 2}, bowl, jug]}

# Furniture comes from a spreadsheet.
tables: [furniture.csv]

features:
  boulder: {asset: boulder, chance: 0.4%, order: -1, rotation: random_yaw, tilt: 12, scale: [0.6, 2.2], settle: true}
  crag: {asset: crag, chance: 6%, biomes: [mountains, peaks], rotation: yaw8, scale: [0.8, 2.5], align: 0.6}
  oak:
    asset: oak
    chance: 16%
    visibility: far
    biomes: [forest]
    spacing: 2.5
    order: -1   # toadstools look for oaks, which is cheaper if few rules run before them
    slope: [0, 32]
    rotation: random_yaw
    scale: [0.8, 1.4]
  birch:
    asset: birch
    chance: 25%
    visibility: far
    biomes: [forest, marsh]
    cluster: {size: 50, cover: 35%}
    order: 1
    rotation: random_yaw
    scale: [0.7, 1.2]
  lone_oak: {asset: oak, chance: 0.4%, visibility: far, biomes: [plains], rotation: random_yaw, scale: [1.1, 1.7]}
  pine:
    collection: pines
    chance: 20%
    visibility: far
    biomes: [taiga]
    slope: [0, 38]
    rotation: random_yaw
    scale: [0.7, 1.5]
  mountain_pine:
    collection: pines
    chance: 12%
    visibility: far
    biomes: [mountains]
    slope: [0, 40]
    mask: 1 - smoothstep(380, 560, altitude)   # they thin out toward the tree line
    rotation: random_yaw
    scale: [0.5, 1]
  willow: &waterside
    asset: willow
    chance: 2%
    visibility: far
    biomes: [riverbank]
    mask: (temperature < 0.8) * (altitude < 300)
    rotation: random_yaw
    scale: [0.7, 1.2]
  palm: {<<: *waterside, asset: palm, mask: temperature > 0.8}
  river_stone: {asset: stone, chance: 2%, biomes: [riverbank], water: bed, rotation: random_yaw, scale: [0.3, 1]}
  bush: {asset: bush, chance: 10%, biomes: [plains, heath, marsh], rotation: random_yaw, scale: [0.35, 0.7]}
  cactus: {asset: cactus, chance: 2.5%, biomes: [desert], rotation: yaw4, scale: [0.6, 1.2]}
  driftwood: {asset: log, chance: 1.5%, biomes: [shore], rotation: random_yaw, align: 1}
  coral: {asset: coral, chance: 2%, biomes: [shore], rotation: random_yaw, scale: [0.2, 0.5], altitude: [18, 27]}
  milestone: {asset: milestone, along: highway, step: 250, side: right, rotation: across}
  lantern:
    asset: street_lantern
    along: hamlet
    step: 22
    side: alternate
    light: {color: "#ffc880", intensity: 700, range: 14, high_distance: 15, low_distance: 120}
  well: {asset: well, target: hamlet.square, placement: center, rotation: along}
  stall: {asset: stall, along: hamlet.square, step: 5, beside: -2, chance: 70%, rotation: across}
  picket: {asset: picket_fence, along: hamlet.garden, step: 2, join: true}
  fence: {asset: fence, along: [hamlet.wheat, hamlet.pasture], step: 2, join: true}
  orchard_wall: {asset: drystone, along: hamlet.orchard, step: 2, join: true}
  apple_tree: {asset: apple_tree, target: hamlet.orchard, step: 6, row_step: 6, visibility: far, rotation: random_yaw}
  haystack: {asset: haystack, target: hamlet.pasture, chance: 1.5%, spacing: 6, visibility: far, rotation: random_yaw}
  cart: {asset: cart, target: hamlet.pasture, chance: 0.5%, spacing: 30, rotation: random_yaw, align: 1}
  scarecrow: {asset: scarecrow, target: hamlet.wheat, placement: center, rotation: random_yaw}
  village_tree: {asset: oak, target: hamlet, chance: 1.5%, spacing: 9, visibility: far, rotation: random_yaw, scale: [0.8, 1.4]}
  shrub: {asset: bush, target: hamlet, chance: 3%, rotation: random_yaw, scale: [0.4, 0.9]}
  pew: {asset: bench, target: chapel, placement: grid, step: 2.6}
  chandelier:
    asset: chandelier
    target: chapel
    surface: ceiling
    placement: grid
    step: 8
    light: {color: "#ffd9a0", intensity: 800, range: 10, low_range: 4, high_distance: 12, low_distance: 50}
  chimney: {asset: chimney, target: [cottage, croft], side: outside, chance: 50%, spacing: 16, jitter: 0, offset: [-0.3, -0.1]}
  lamp:
    asset: lamp
    target: &homes [cottage, croft, caravanserai]
    surface: ceiling
    placement: grid
    step: 6
    light: {color: "#ffd9a0", intensity: 800, range: 8, low_range: 4, high_distance: 12, low_distance: 50}
  hearth:
    asset: hearth
    target: *homes
    room: kitchen
    per_room: 1
    placement: wall
    order: -1
    light: {color: "#ff9040", intensity: 200, range: 5, high_distance: 8, low_distance: 25, flicker: 0.5}
  chair: {asset: chair, target: *homes, per_room: [2, 4], placement: facing, near: {table: 1.2}, room: [kitchen, parlour]}
  nightstand: {asset: nightstand, target: *homes, room: bedroom, per_room: 1, placement: wall, near: {bed: 1.5}}
  candle:
    asset: candle
    target: *homes
    on_top_of: nightstand
    placement: center
    light: {color: "#ffc070", intensity: 15, range: 3, high_distance: 4, low_distance: 12, flicker: 0.3}
  stalactite:
    asset: stalactite
    target: grotto
    surface: ceiling
    density: 0.3
    tolerance: 0.6
    spacing: 0.7
    rotation: random_yaw
    scale: [0.5, 1.7]
  stalagmite: {asset: stalagmite, target: grotto, density: 0.06, tolerance: 0.7, rotation: random_yaw, scale: [0.5, 1.8]}
  fallen_rock: {asset: boulder, target: grotto, density: 0.03, rotation: random, scale: [0.4, 1.3]}
  crystal:
    asset: crystal
    target: grotto
    surface: wall
    density: 0.05
    spacing: 5
    align: 1
    scale: [0.8, 1.6]
    light: {color: "#62d0ff", intensity: 350, range: 12, high_distance: 12, low_distance: 60}

  # Decoration is streamed, but never stored.
  grass:
    asset: grass
    target: &open_ground [terrain, hamlet.pasture, hamlet.orchard]
    chance: 52%
    per_cell: 2
    biomes: [plains, forest, marsh, heath, taiga, riverbank]
    on_occupied: alongside
    rotation: random_yaw
    scale: [0.7, 1.3]
    persist: false
  wheat: {asset: wheat, target: hamlet.wheat, step: 1, row_step: 1, rotation: along, persist: false}
  cabbage: {asset: cabbage, target: hamlet.garden, step: 1, row_step: 1.2, rotation: along, persist: false}
  toadstool: {asset: mushroom, chance: 8%, biomes: [forest], near: {oak: [0.8, 2]}, avoid: {boulder: 3}, persist: false}
  flower: {asset: flower, target: *open_ground, chance: 18%, biomes: [plains, heath, riverbank], rotation: random_yaw, persist: false}
  fern: {asset: fern, chance: 20%, biomes: [forest, taiga], rotation: toward_origin, persist: false}
  reed:
    asset: reed
    chance: 70%
    biomes: [riverbank]
    water: allow
    mask: (1 - smoothstep(0.5, 3, water_distance)) * (water_depth < 0.5)
    on_occupied: alongside
    rotation: random_yaw
    persist: false
  rush: {asset: reed, chance: 20%, biomes: [marsh], rotation: random_yaw, persist: false}
  lily:
    asset: lily
    chance: 25%
    biomes: [riverbank]
    water: surface
    mask: (water_depth < 1.2) * (altitude < 200)
    cluster: 25
    rotation: random_yaw
    persist: false
  pebble:
    asset: pebble
    chance: 52%
    per_cell: 2
    biomes: [shore, desert, mountains, peaks]
    on_occupied: alongside
    rotation: random_yaw
    align: 1
    scale: [0.5, 1.5]
    persist: false

zones:
  clearing:
    areas:
      - scatter: {site_size: 256, chance: 50%, radius: [12, 18], biomes: [forest, taiga]}
    mode: replace
    keep: [grass]
    features:
      camp: {collection: camp, chance: 8%, spacing: 16, slope: [0, 15], rotation: random_yaw}
      mushroom: {asset: mushroom, chance: 6%, order: 1, rotation: random_yaw, persist: false}
  hallowed:
    areas: [{place: altar, radius: 30}]
    mode: replace
    keep: [grass, flower]
    features:
      stone: {asset: standing_stone, along: hallowed, step: 12, beside: -12, rotation: across, settle: true}
