/** The shapes that cross the wire, under the names that docs/protocol.md gives them. */

export type Vec2 = [x: number, z: number];
export type Vec3 = [x: number, y: number, z: number];
export type Quaternion = [x: number, y: number, z: number, w: number];
export type Json = null | boolean | number | string | Json[] | JsonMap;
export type JsonMap = { [key: string]: Json };

export type Role = "viewer" | "editor" | "admin";
export type Layer = "terrain" | "biomes" | "features" | "apron";
export type Visibility = "near" | "normal" | "far" | "editors";
export type Surface = "floor" | "wall" | "ceiling";
export type Tier = "high" | "low" | "off";

export interface LightSettings {
  color: string;
  intensity: number;
  range: number;
  low_range: number;
  high_distance: number;
  low_distance: number;
  /** The share of its brightness that it may lose from moment to moment. Absent for a steady light. */
  flicker?: number;
}

export interface Rule {
  kind: string;
  visibility?: Visibility;
  surface?: Surface;
  persist?: boolean;
  light?: LightSettings;
  lights?: Record<string, LightSettings>;
  data?: JsonMap;
  module?: number;
  storey_height?: number;
  wall_thickness?: number;
  floor_thickness?: number;
  /** Only if it is pitched: in degrees, and in metres over half a module. */
  roof?: { shape: "gable" | "hip"; pitch: number; rise: number };
  pillar_width?: number;
  room_types?: string[];
  /** Of endless rooms that have more than one. */
  storeys?: number;
}

export interface MeshPlacement {
  geometry: string;
  triangles: number;
  position: Vec3;
  rotation: Quaternion;
  scale: number;
  min: Vec3;
  max: Vec3;
}

/** The result of `hello`. */
export interface World {
  protocol: number;
  role: Role;
  /** To which the token is bound. */
  area?: [x: number, z: number, radius: number];
  epoch: string;
  /** The same at all the daemons of a world. Absent unless it is in PostgreSQL. */
  world_id?: string;
  chunk_size: number;
  cell_size: number;
  sample_size: number;
  keep_margin: number;
  terrain: boolean;
  sea_level?: number;
  /** Whether it has rivers and lakes. */
  rivers?: true;
  /** The names that the method `field` takes. */
  fields?: string[];
  /** Where players start. */
  spawn?: Vec3;
  /** The names that `locate` takes as `place`. It is empty for the role viewer. */
  places?: string[];
  limits: Record<"radius" | "chunks" | "editor_chunks" | "request_bytes" | "biome_map_samples", number> &
    Record<string, number>;
  biomes: { name: string; color: string }[];
  rules: Record<string, Rule>;
  meshes?: Record<string, MeshPlacement>;
  models?: Record<string, string>;
  problems?: string[];
  /** The edited features that the last reload left without their rule or their ground. `ids` may be cut short. */
  stranded?: { count: number; ids: string[] };
  compression?: string;
  ground_deltas?: boolean;
}

export interface Feature {
  id: string;
  rule: string | null;
  asset: string;
  kind: string;
  position: Vec3;
  rotation: Quaternion;
  scale: number;
  state: JsonMap;
  rev: number;
}

/** Untouched features of one asset, a row for each. In `positions`, x and z count from the chunk's corner. */
export interface Batch {
  rule: string;
  asset: string;
  kind: string;
  prefix: string;
  keys: Uint32Array;
  positions: Float32Array;
  rotations: Float32Array;
  scales: Float32Array;
}

export const noWater = -2e6;
export const flowSteps = 32;

export interface Samples {
  heights?: Float32Array;
  biome_ids?: Uint8Array;
  biome_weights?: Uint8Array;
  /** The level of a river or lake, or `noWater`. A sample is wet where this is above its height. */
  water?: Float32Array;
  /** x and z for each sample, in `flowSteps` to a metre a second. It is there when `water` is. */
  flow?: Int8Array;
}

export interface Chunk extends Samples {
  cx: number;
  cz: number;
  rev: number;
  batches?: Batch[];
  features?: Feature[];
  /** The heights just outside it: the rows before and after, then the columns before and after. */
  apron?: Float32Array;
  /** The batches that its `near` message brought, for as long as they are held. */
  near?: Batch[];
  /** While this is set, `near` is that of the chunk's last copy. */
  near_follows?: true;
}

/** Distant land: a square of 2^level chunks a side, with as many samples as one chunk, and their far features. */
export interface Tile extends Samples {
  level: number;
  tx: number;
  tz: number;
  /** Not an edit's. */
  rev: number;
  /** Each has rows of the chunk that it names. In `positions`, x and z count from the tile's corner. */
  batches: (Batch & { cx: number; cz: number })[];
  features: Feature[];
}

export interface Near {
  cx: number;
  cz: number;
  rev: number;
  batches: Batch[];
}

/** What a sculpt has done to a chunk. */
export interface GroundPatch {
  /** The column and row of a block of samples, and how many it has of each. It may reach into the apron. */
  first: Vec2;
  size: Vec2;
  heights: Float32Array;
  /** Rows of decoration, and their new y. */
  lifted: { prefix: string; keys: Uint32Array; ys: Float32Array }[];
}

export interface Delta {
  rev: number;
  chunks: { cx: number; cz: number; remove: string[]; upsert: Feature[]; ground?: GroundPatch }[];
}

export type TierChanges = { viewer: number } & Record<Tier, string[]>;

export interface View {
  viewer?: number;
  position?: Vec3;
  radius?: number;
  near_radius?: number;
  far_radius?: number;
  horizon?: number;
  layers?: Layer[];
  shadow_budget?: number;
}

interface Changes {
  position?: Vec3;
  rotation?: Quaternion;
  scale?: number;
  state?: JsonMap;
  private?: JsonMap;
}

export type GroundArea = { center: Vec2; radius: number } | { box: { min: Vec2; max: Vec2 } };

export type Sculpting = (
  { mode: "raise"; amount: number } | { mode: "flatten"; height: number } | { mode: "smooth" | "reset" }
) & { falloff?: number; props?: "follow" | "remove" | "stay" };

export type Op =
  | ({ op: "add"; asset?: string; rule?: string; position: Vec3 } & Changes)
  | ({ op: "update"; id: string; asset?: string; if_rev?: number } & Changes)
  | { op: "remove"; id: string; restore_after?: number; if_rev?: number }
  | { op: "restore"; id: string; if_rev?: number }
  | ({ op: "sculpt" } & GroundArea & Sculpting)
  | ({ op: "clear" } & GroundArea);

export interface ZoneArea {
  zone: string;
  circle?: { center: Vec2; radius: number };
  box?: { min: Vec2; max: Vec2 };
  polygon?: Vec2[];
}

/** One stretch of a river, a road, a street or a path. */
export interface Path {
  id: string;
  name: string | null;
  kind: string;
  /** On its surface. A river's run downstream. */
  points: Vec3[];
  widths: number[];
  /** The id of the stretch that follows. */
  next: string | null;
  /** What a river runs into. */
  end: "river" | "lake" | "sea" | null;
  /** The first and last point of each bridge. */
  bridges: [first: number, last: number][];
  /** Whether it is a lane through the air, as in a cave, which moves no ground. */
  tube: boolean;
}

/** What `locate` has found. A biome has only the first three. */
export interface Located {
  name: string;
  position: Vec3;
  distance: number;
  /** Of a circle that holds it. */
  radius?: number;
  /** The way that its front faces. */
  direction?: Vec2;
  /** Of one of a building's pieces, as the method `building` takes it. */
  id?: string;
}

export interface Hit {
  hit: true;
  distance: number;
  position: Vec3;
  normal: Vec3;
  surface: Surface;
  target: string;
  kind: string | null;
}

export interface Room {
  id: string;
  /** The name of its style of building, or of its entry in `rooms`. */
  structure: string;
  type: string | null;
  storey: number;
  /** Of a room that is askew, these are the bounds of its `outlines`. */
  boxes: { min: Vec3; max: Vec3 }[];
  /** The four corners of each box. */
  outlines: Vec2[][];
  /** Degrees about +Y, from -45 to 45, by which its walls are turned from the axes. */
  yaw: number;
  /** On the floor: the middle of each threshold, and of each stairwell. */
  doors: Vec3[];
  stairs: Vec3[];
}

export interface Building {
  style: string;
  width: number;
  depth: number;
  storeys: number;
  pieces: Feature[];
  /** They have no ids in a building that stands nowhere. */
  rooms: (Omit<Room, "id"> & { id: string | null })[];
  facades: { storey: number; start: Vec3; normal: Vec3; slots: string[] }[];
}

/** Three corners to a triangle, anticlockwise from outside. */
export interface StandInMesh {
  positions: Float32Array;
  /** Linear RGB. */
  colors: Float32Array;
  /** Glow and ceiling. */
  finishes: Float32Array;
  /** Width, height, stagger and joint. */
  patterns: Float32Array;
}

/** What to draw for an asset that has no model. */
export interface StandIn {
  lods: [fine: StandInMesh, coarse: StandInMesh, outline: StandInMesh];
  /** The triangles of each closed, convex solid that a body bumps into. */
  solids: Float32Array[];
  /** Where a light shines from, and whether a glow is drawn around that. */
  bulb: Vec3;
  halo: boolean;
  /** Its colours are multiplied by the ground's, and it is lit as the ground is. */
  ground_color: boolean;
  /** How much its copies differ in tone. */
  variety: number;
}

/** The result of `undo` and `revert`. */
export interface RevertResult {
  rev: number;
  ids: string[];
  conflicts: { id: string; actor: string; op: string; rev: number }[];
  more: boolean;
}

type Nothing = { [key: string]: never };
type Names = string | string[];
type Found = { features: (Feature & { private: JsonMap })[] };

/** Something in a watched world file that an admin can drag. */
export interface Shape {
  name: string;
  kind: "sphere" | "circle" | "box" | "polygon" | "place" | "path" | "tube";
  line: number;
  /** Its points' coordinates, and then any radius. */
  numbers: number[];
  /** For each number, why it cannot be changed. */
  locked: (string | null)[];
}

/** What `Client.call` takes and gives. The client itself sends `hello`, `view` and `unview`. */
export interface Methods {
  ping(params: Nothing): Nothing;
  get_chunk(params: { cx: number; cz: number; layers?: Layer[] }): Chunk;
  biome_map(params: {
    origin: Vec2;
    size: [columns: number, rows: number];
    step: number;
    packed?: boolean;
  }): Samples & {
    packed?: Float32Array;
  };
  sample(params: { points: (Vec2 | Vec3)[] }): {
    heights?: number[];
    normals?: Vec3[];
    biomes: Record<string, number>[];
    /** The level of the river, lake or sea above each point. */
    water?: (number | null)[];
  };
  field(params: { name: string; origin: Vec2; size: [columns: number, rows: number]; step: number }): {
    values: Float32Array;
  };
  paths(params: { center: Vec2; radius: number; kind?: string }): { paths: Path[] };
  raycast(params: { origin: Vec3; direction: Vec3; max_distance?: number }): Hit | { hit: false };
  building(
    params:
      | { id: string }
      | { style: string; seed?: number | string; width?: number; depth?: number; storeys?: number },
  ): Building;
  rooms(params: { center: Vec2; radius: number }): { rooms: Room[] };
  mesh(params: { name: string; first?: number }): { first: number; count: number; corners: Float32Array };
  stand_in(params: { asset: string; kind?: string; rule?: string | null }): StandIn;
  zones(params: { center: Vec2; radius: number }): { areas: ZoneArea[] };
  find(params: {
    position: Vec3;
    radius: number;
    rule?: Names;
    asset?: Names;
    kind?: Names;
    limit?: number;
  }): Found & {
    more: boolean;
  };
  locate(
    params: ({ place: Names } | { structure: Names } | { biome: Names }) & {
      from: Vec2 | Vec3;
      max_distance?: number;
      count?: number;
    },
  ): { found: Located[]; searched: number };
  get(params: { ids: string[] }): Found;
  edit(params: { ops: Op[]; key?: string; actor?: string }): { rev: number; ids: string[] };
  undo(params: { revs: number[]; dry_run?: boolean }): RevertResult;
  revert(params: { actor: string; since?: number | string; dry_run?: boolean }): RevertResult;
  prune(params: { before: string }): { rev: number; dropped: number };
  explain(params: { rule: string; center: Vec2; radius: number }): {
    rule: string;
    chunks: number;
    candidates: number;
    rejected: Record<string, number>;
    placed: number;
  };
  handles(params: Nothing): { version: string; shapes: Shape[]; others: { name: string; why: string }[] };
  drag(params: { version: string; name: string; numbers: (number | string)[] }): {
    version: string;
    was: string[];
  };
  stats(params: Nothing): Record<string, number | string | null>;
  drain(params: { seconds?: number }): Nothing;
  address(params: Nothing): { listen: string | null };
  reload(params: {
    /** Chunks in which players have built or sculpted keep their ground and their stored features. */
    keep_edited?: boolean;
  }): {
    chunks: number;
    kept: number;
    eased: number;
    released: number;
    edits: number;
    rules: Record<string, { added: number; moved: number; removed: number }>;
    ground_changed: boolean;
    lost_rule: string[];
    lost_ground: string[];
  };
}

export type Params<M extends keyof Methods> = Parameters<Methods[M]>[0];
export type Result<M extends keyof Methods> = ReturnType<Methods[M]>;

/** `code` is one of the protocol's, or `disconnected`. */
export class WorldgenError extends Error {
  override name = "WorldgenError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}
