/** What each asset looks like: the world's own glTF file for it, or else a stand-in. */
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Mesh,
  Vector3,
  type Material,
  type Object3D,
  Texture,
  type WebGLRenderer,
} from "three";
import type { StandIn, StandInMesh, World } from "../../src/index.js";
import { messageOf, type Tasks } from "../tasks.js";
import { bake, bakedVertices } from "./bake.js";
import { adopt, materials } from "./materials.js";
import { ruleOf, type Sort, type StandIns } from "./stand_ins.js";

export interface Part {
  near: BufferGeometry;
  far: BufferGeometry;
  distant: BufferGeometry;
  material: Material | Material[];
}

export interface Model extends Pick<StandIn, "bulb" | "halo" | "variety"> {
  kind: string;
  takesGroundColor: boolean;
  /** It is hidden with the roofs. */
  overhead: boolean;
  /** Its rule asks that it be seen from afar, however small it is. */
  landmark: boolean;
  /** A body that walks cannot pass it. */
  solid: boolean;
  parts: Part[];
  bounds: Box3;
  /** Its longest side. */
  size: number;
}

/** Of a file, with each of its instances counted. */
const mostVertices = 4_000_000;

function isLandmark(world: World, sort: Sort): boolean {
  const inside = ["floor", "ceiling", "stairs", "inner_wall", "inner_door", "pillar"].includes(sort.kind);
  return ruleOf(world, sort)?.visibility === "far" && !inside;
}

function geometryOf(mesh: StandInMesh, asGround: boolean): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(mesh.positions, 3))
    .setAttribute("color", new BufferAttribute(mesh.colors, 3))
    .setAttribute("finish", new BufferAttribute(mesh.finishes, 2))
    .setAttribute("pattern", new BufferAttribute(mesh.patterns, 4));
  geometry.computeVertexNormals();
  // Lit as the ground is, blades of grass blend into it.
  const normals = geometry.getAttribute("normal");
  if (asGround) for (let i = 0; i < normals.count; i++) normals.setXYZ(i, 0, 1, 0);
  return geometry;
}

function partsOf(scene: Object3D): Part[] {
  const meshes: Mesh[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((node) => node instanceof Mesh && meshes.push(node as Mesh));
  const vertices = meshes.reduce((sum, mesh) => sum + bakedVertices(mesh), 0);
  if (!vertices) throw new Error("it has no triangles");
  if (vertices > mostVertices)
    throw new Error(`its ${vertices} vertices are over the limit of ${mostVertices}`);
  return meshes.map((mesh) => {
    const geometry = bake(mesh);
    for (const material of [mesh.material].flat()) adopt(material);
    return { near: geometry, far: geometry, distant: geometry, material: mesh.material };
  });
}

export class Models {
  /** Counts the glTF files that have arrived. */
  version = 0;
  #models = new Map<string, Model>();
  /** By asset. Undefined while a file is on its way, and if it cannot be read. */
  #files = new Map<string, Part[] | undefined>();

  constructor(
    private readonly world: World,
    private readonly standIns: StandIns,
    private readonly tasks: Tasks,
    private readonly renderer: WebGLRenderer,
  ) {}

  /** Whether `get` can give all of these. If not, a task is under way for what is missing. */
  have(sorts: Sort[]): boolean {
    for (const { asset } of sorts) this.#fetch(asset);
    return this.standIns.have(sorts);
  }

  get(sort: Sort): Model {
    const file = this.#files.get(sort.asset);
    const key = JSON.stringify([sort.rule, sort.asset, sort.kind, !file]);
    const model = this.#models.get(key) ?? this.#make(sort, file);
    this.#models.set(key, model);
    return model;
  }

  dispose(): void {
    for (const { near, far, distant, material } of [...this.#models.values()].flatMap(
      (model) => model.parts,
    )) {
      near.dispose();
      far.dispose();
      distant.dispose();
      for (const own of [material].flat().filter((one) => one !== materials.standIn)) {
        for (const value of Object.values(own)) if (value instanceof Texture) value.dispose();
        own.dispose();
      }
    }
  }

  #fetch(asset: string): void {
    const paths = this.world.models ?? {};
    if (this.#files.has(asset) || !Object.hasOwn(paths, asset)) return;
    this.#files.set(asset, undefined);
    const explain = (error: unknown): never => {
      throw new Error(`cannot read the model of ${asset}: ${messageOf(error)}`);
    };
    this.tasks.run(this.#read(asset, paths[asset]!).catch(explain));
  }

  async #read(asset: string, path: string): Promise<void> {
    const { readGltf } = await import("./gltf.js"); // which compiles a decoder
    const { scene, lostTextures } = await readGltf(path, this.renderer);
    this.#files.set(asset, partsOf(scene));
    this.version++;
    if (lostTextures) throw new Error(`it is drawn without ${lostTextures} of its textures`);
  }

  #make(sort: Sort, file: Part[] | undefined): Model {
    const standIn = this.standIns.get(sort);
    const landmark = isLandmark(this.world, sort) && !standIn.ground_color;
    const parts = file ?? [this.#partOf(sort, standIn, landmark)];
    const bounds = new Box3();
    for (const part of parts) {
      part.near.computeBoundingBox();
      bounds.union(part.near.boundingBox!);
    }
    const size = Math.max(...bounds.getSize(new Vector3()));
    const hangs = sort.kind === "prop" && ruleOf(this.world, sort)?.surface === "ceiling";
    const overhead = hangs || /^(roof|gable|eave|ridge|ceiling)/.test(sort.kind);
    return {
      kind: sort.kind,
      overhead,
      landmark,
      solid: standIn.solids.length > 0,
      parts,
      bounds,
      size,
      bulb: standIn.bulb,
      halo: standIn.halo,
      variety: file ? 0 : standIn.variety,
      takesGroundColor: !file && standIn.ground_color,
    };
  }

  #partOf(sort: Sort, standIn: StandIn, landmark: boolean): Part {
    const geometry = (mesh: StandInMesh): BufferGeometry => geometryOf(mesh, standIn.ground_color);
    const [fine, coarse, outline] = standIn.lods;
    const far = geometry(coarse);
    const distant = landmark && sort.kind === "prop" ? geometry(outline) : far;
    return { near: geometry(fine), far, distant, material: materials.standIn };
  }
}
