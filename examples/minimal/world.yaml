# Rolling hills, two biomes and three rules. `worldgen check` finds mistakes; `worldgen map` shows the result.
format: 1
seed: 1

terrain:
  height: 60
  noise: {wavelength: 400, octaves: 5}
  sea_level: 8

climate:
  moisture: {wavelength: 600, octaves: 4}

biomes:
  meadow: {climate: {moisture: 0.3}, curve: 0.5, color: "#9dba62"}
  forest: {climate: {moisture: 0.7}, curve: 0.8, color: "#4f8445"}

features:
  tree: {asset: tree, chance: 15%, biomes: [forest], rotation: random_yaw, scale: [0.8, 1.3]}
  rock: {asset: rock, chance: 0.5%, rotation: random}
  grass: {asset: grass, chance: 50%, biomes: [meadow], rotation: random_yaw, persist: false}
