# Endless interiors with no terrain: offices, pool halls and cellars, three storeys of each. To see a floor plan:
#   worldgen map . --center 0,0 --radius 40 --storey 1 -o map.png
format: 1
seed: 7

climate:
  mood: {wavelength: 160, octaves: 2}

biomes:
  damp: {climate: {mood: 0.1}, color: "#7fb8c4"}
  dry: {climate: {mood: 0.5}, color: "#c9b97a"}
  dark: {climate: {mood: 0.95}, color: "#6b6b72"}

# What is listed here is solid: it keeps out of walls, doorways and other solid things.
assets:
  desk: {size: [1.4, 0.75, 0.7]}
  office_chair: {size: [0.6, 1, 0.6]}
  computer: {size: [0.56, 0.47, 0.4]}
  mug: {radius: 0.05, height: 0.1}
  meeting_table: {size: [2.4, 0.76, 1.1]}
  table: {size: [1.3, 0.76, 0.8]}
  chair: {size: [0.44, 0.95, 0.44]}
  sofa: {size: [1.8, 0.85, 0.8]}
  bench: {size: [1.4, 0.45, 0.38]}
  filing_cabinet: {size: [0.48, 1.3, 0.6]}
  bookcase: {size: [0.9, 1.8, 0.32]}
  printer: {size: [0.7, 1.1, 0.6]}
  water_cooler: {size: [0.34, 1.35, 0.34]}
  potted_plant: {radius: 0.3, height: 1.2}
  toilet: {size: [0.42, 0.8, 0.68]}
  sink: {size: [0.56, 1, 0.45]}
  bin: {radius: 0.16, height: 0.4}
  rack: {size: [1.8, 2, 0.6]}
  crate: {size: [0.8, 0.8, 0.8]}
  safe: {size: [0.8, 1.2, 0.7]}
  gold: {size: [0.5, 0.2, 0.3]}
  locker: {size: [0.8, 1.85, 0.5]}
  lounger: {size: [0.7, 0.6, 1.9]}
  whiteboard: {size: [1.6, 1, 0.05]}
  mirror: {size: [0.5, 0.7, 0.03]}
  poster: {size: [0.6, 0.85, 0.02]}
  calendar: {size: [0.35, 0.5, 0.02]}
  clock: {size: [0.35, 0.35, 0.05]}
  extinguisher: {size: [0.16, 0.5, 0.16]}
  ceiling_panel: {size: [1.2, 0.06, 0.6]}

prefabs:
  strongroom:
    - {asset: safe, position: [-0.41, 0, 0.36]}
    - {asset: safe, position: [0.41, 0, 0.36]}
    - {asset: safe, position: [-0.41, 0, -0.36], rotation: 180}
    - {asset: safe, position: [0.41, 0, -0.36], rotation: 180}
    - {asset: gold, position: [-0.4, 1.2, 0.3], rotation: 10}
    - {asset: gold, position: [0.35, 1.2, 0.1], rotation: -25}
    - {asset: gold, position: [-0.2, 1.2, -0.35], rotation: 80}

# All three lie at one height, so they share a layout and join up.
rooms:
  offices:
    biomes: [dry]
    storeys: 3
    stagger: true
    wall_thickness: 0.2
    floor_thickness: 0.2
    walkway: 0.8
    room_types:
      office: {weight: 4, area: [0, 40], stairs: 0}
      open_plan: {weight: 4, area: [41, 200]}
      meeting: {weight: 1.5, area: [24, 64], stairs: 0}
      lounge: {weight: 0.7, area: [0, 48], stairs: 0}
      store: {weight: 2, area: [0, 32], doors: [1, 2], stairs: 0}
      toilet: {count: [1, 2], area: [0, 24], doors: [1, 2], stairs: 0}
      vault: {chance: 4%, area: [24, 48], doors: 1, stairs: 0, prefab: strongroom}
    pieces:
      wall: [{asset: drywall, weight: 5}, stained_drywall]
      door: doorway
      floor: carpet
      ceiling: ceiling_tile
      stairs: stairs
      pillar: pillar
  pools:
    biomes: [damp]
    storeys: 3
    stagger: true
    wall_thickness: 0.2
    floor_thickness: 0.2
    size: [3, 8]
    corridors: 20%
    room_types:
      hall: {area: [49, 400]}
      changing: {area: [0, 48]}
    pieces: {wall: tiled_wall, door: tiled_arch, floor: pool_tiles, ceiling: vault, stairs: stairs, pillar: tiled_pillar}
  cellars:
    biomes: [dark]
    storeys: 3
    stagger: true
    wall_thickness: 0.2
    floor_thickness: 0.2
    size: [2, 4]
    corridors: 80%
    loops: 5%
    room_types:
      store: {}
    pieces: {wall: concrete_wall, door: steel_frame, floor: concrete, ceiling: ducts, stairs: stairs}

# A group is placed as one thing. Its back is -Z, which `placement: wall` puts against a wall.
collections:
  workplace:
    group:
      - desk
      - {asset: computer, offset: [0, 0.75, -0.05]}
      - {asset: office_chair, offset: [0, 0, 0.7], yaw: 180}
  island:
    group:
      - {collection: workplace, offset: [-0.7, 0, 0.35]}
      - {collection: workplace, offset: [0.7, 0, 0.35]}
      - {collection: workplace, offset: [-0.7, 0, -0.35], yaw: 180}
      - {collection: workplace, offset: [0.7, 0, -0.35], yaw: 180}
  conference:
    group:
      - meeting_table
      - {asset: chair, offset: [-0.75, 0, -0.85]}
      - {asset: chair, offset: [0, 0, -0.85]}
      - {asset: chair, offset: [0.75, 0, -0.85]}
      - {asset: chair, offset: [-0.75, 0, 0.85], yaw: 180}
      - {asset: chair, offset: [0, 0, 0.85], yaw: 180}
      - {asset: chair, offset: [0.75, 0, 0.85], yaw: 180}
  posters: {pick: [{asset: poster, weight: 4}, clock, calendar]}

# A room is furnished in order, so what matters most comes first.
features:
  panel:
    asset: ceiling_panel
    target: [offices, pools]
    surface: ceiling
    placement: grid
    step: 5
    light: {color: "#fff4d6", intensity: 800, range: 10, low_range: 4, high_distance: 15, low_distance: 60}
  bulb:
    asset: bulb
    target: cellars
    surface: ceiling
    placement: grid
    step: 7
    light: {color: "#ffb060", intensity: 200, range: 6, high_distance: 8, low_distance: 30, flicker: 0.5}

  workplace: {collection: workplace, target: offices, room: office, per_room: [2, 3], placement: wall}
  desks: {collection: island, target: offices, room: open_plan, placement: grid, step: 5}
  conference: {collection: conference, target: offices, room: meeting, per_room: 1, placement: center}
  whiteboard: {asset: whiteboard, target: offices, room: meeting, surface: wall, per_room: 1, height: 1.5}
  sofa: {asset: sofa, target: offices, room: lounge, per_room: 2, placement: wall}
  table: {asset: table, target: offices, room: lounge, per_room: 1, placement: center}
  chair: {asset: chair, target: offices, per_room: 4, placement: facing, near: {table: 1.2}, room: lounge}
  wc: {asset: toilet, target: offices, room: toilet, per_room: 2, placement: wall, step: 1.2}
  sink: {asset: sink, target: offices, room: toilet, per_room: 1, placement: wall, avoid: {wc: 1.2}}
  mirror: {asset: mirror, target: offices, room: toilet, surface: wall, per_room: 1, near: {sink: 1.7}, height: 1.5}
  rack: {asset: rack, target: [offices, cellars], room: [store, vault], placement: wall, chance: 70%}

  cabinet: {asset: filing_cabinet, target: offices, room: [office, open_plan], per_room: [1, 2], placement: corner, order: 1}
  bookcase: {asset: bookcase, target: offices, room: office, per_room: 1, placement: wall, order: 1}
  printer: {asset: printer, target: offices, room: open_plan, per_room: 1, placement: wall, order: 1}
  cooler: {asset: water_cooler, target: offices, room: [lounge, corridor], per_room: 1, chance: 60%, placement: wall, order: 1}
  bin: {asset: bin, target: offices, room: toilet, per_room: 1, placement: wall, near: {sink: 0.8}, order: 1}
  crate:
    asset: crate
    target: [offices, cellars]
    room: store
    chance: 50%
    rotation: random_yaw
    scale: [0.6, 1.1]
    order: 1

  plant:
    asset: potted_plant
    target: offices
    room: [office, open_plan, meeting, lounge]
    per_room: 1
    chance: 70%
    placement: corner
    order: 2
  poster:
    collection: posters
    target: offices
    room: [office, open_plan, lounge, corridor]
    surface: wall
    chance: 15%
    height: 1.7
    jitter: 0
    order: 2
  extinguisher: {asset: extinguisher, target: [offices, cellars], room: corridor, surface: wall, per_room: 1, height: 1.1, order: 2}
  mug: {asset: mug, target: offices, on_top_of: [desk, table, meeting_table], chance: 50%, rotation: random_yaw, persist: false}

  lounger: {asset: lounger, target: pools, room: hall, placement: wall, chance: 30%}
  locker: {asset: locker, target: pools, room: changing, placement: wall, step: 0.9, chance: 70%}
  bench: {asset: bench, target: pools, room: changing, per_room: 1, placement: center}
  puddle: {asset: puddle, target: pools, chance: 25%, rotation: random_yaw, scale: [0.5, 1.5], persist: false}

zones:
  lobby:
    areas: [{box: {min: [-8, -8], max: [8, 8]}}]
    altitude: [-1, 2.9]   # the ground floor
    order: 1
    features:
      bench: {asset: bench, target: [offices, pools], room: [corridor, hall], placement: wall, chance: 25%}
  blackout:
    areas: [{scatter: {site_size: 96, chance: 50%, radius: [8, 14]}}]
    mode: replace
    keep: [workplace, desks, conference, wc, sink, rack, crate]
    features:
      exit_sign:
        asset: exit_sign
        target: [offices, pools, cellars]
        surface: wall
        per_room: 1
        height: 2.4
        light: {color: "#30ff70", intensity: 40, range: 3, high_distance: 4, low_distance: 40, flicker: 0.3}
  # It stacks, so a blackout beneath it stays dark.
  leak:
    areas: [{scatter: {site_size: 64, chance: 40%, radius: [4, 8]}}]
    order: 2
    stack: true
    features:
      puddle: {asset: puddle, target: [offices, cellars], chance: 40%, rotation: random_yaw, persist: false}
