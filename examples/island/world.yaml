# One island, about 4 km across, in an endless sea. Change the seed for another, then look:
#   worldgen map . --center 0,-1000 --radius 2800 -o map.png
format: 1
seed: 3

fields:
  bays: {noise: {wavelength: 1700, octaves: 5}}
  hills: {noise: {wavelength: 600, octaves: 4, gain: 0.45}}
  ridges: {noise: {wavelength: 1500, octaves: 2, style: ridged}}
  # 1 in the middle, which is north of the start; 0 at the coast; and less out at sea.
  inland: 1 - distance(0, -1000) / 2000 * (0.35 + 1.4 * bays)
  mountain: smoothstep(0.25, 1, inland)

terrain:
  height: 500
  sea_level: 20
  base: curve(inland, -0.4, 0, 0, 0.04, 0.3, 0.08, 1, 0.2) + 0.12 * hills * smoothstep(0, 0.5, inland) + 0.7 * mountain * ridges
  erosion: {size: 220}
  rivers: {spacing: 70, width: [2, 10], bank_width: 8, biome: riverbank}

climate:
  elevation: {source: "curve(terrain, 0.042, 0, 0.047, 0.5, 0.4, 0.5, 0.75, 1)"}
  moisture: {wavelength: 600, octaves: 4}

biomes:
  beach: {color: "#e6d8a8", climate: {elevation: 0}}
  meadow: {color: "#98bd62", climate: {elevation: 0.5, moisture: 0.25}}
  jungle: {color: "#4c8f48", climate: {elevation: 0.5, moisture: 0.6}}
  summit: {color: "#8a8274", climate: {elevation: 1}}
  riverbank: {color: "#74ac52", climate: painted}

features:
  palm:
    asset: palm
    chance: 5%
    mask: smoothstep(21, 22, altitude) * (1 - smoothstep(24, 32, altitude))   # just behind the beach
    visibility: far
    rotation: random_yaw
    tilt: 10
    scale: [0.8, 1.3]
  tree:
    asset: tree
    chance: 14%
    mask: (biome(jungle) + 0.03 * biome(meadow)) * (1 - smoothstep(30, 45, slope))
    visibility: far
    spacing: 3
    rotation: random_yaw
    scale: [0.8, 1.5]
  boulder: {asset: boulder, chance: 5%, mask: "smoothstep(15, 40, slope)", rotation: random, scale: [0.5, 2]}
  coral: {asset: coral, chance: 4%, water: bed, mask: (water_depth > 1.5) * (water_depth < 7), cluster: 40, scale: [0.3, 0.7]}
  grass: {asset: grass, chance: 60%, per_cell: 2, biomes: [meadow, riverbank], on_occupied: alongside, rotation: random_yaw, persist: false}
  fern: {asset: fern, chance: 40%, biomes: [jungle], rotation: random_yaw, persist: false}
  reed: {asset: reed, chance: 60%, biomes: [riverbank], mask: (water_distance < 1.5) * (water_depth < 0.4), persist: false}
