/** What each asset looks like: the world's own glTF file for it, or else a stand-in. */
import { Box3, Mesh, Vector3, type BufferGeometry, type Material, type Object3D, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { lightOf, type Feature, type Rule, type World } from "../../src/index.js";
import { outlineOf } from "../shapes/outline.js";
import { buildPiece, kitOf } from "../shapes/pieces.js";
import { buildLight, buildProp } from "../shapes/props.js";
import { buildRoof, coveringOf } from "../shapes/roof.js";
import { Shape } from "../shapes/shape.js";
import { messageOf, type Tasks } from "../tasks.js";
import { adopt, materials } from "./materials.js";

export type Sort = Pick<Feature, "rule" | "asset" | "kind">;

export interface Part {
  near: BufferGeometry;
  far: BufferGeometry;
  distant: BufferGeometry;
  material: Material | Material[];
}

export interface Model extends Pick<Shape, "bulb" | "halo" | "variety" | "takesGroundColor"> {
  kind: string;
  /** It is hidden with the roofs. */
  overhead: boolean;
  /** Its rule asks that it be seen from afar, however small it is. */
  landmark: boolean;
  parts: Part[];
  bounds: Box3;
  /** Its longest side. */
  size: number;
}

export function ruleOf(world: World, { rule }: Sort): Rule | undefined {
  return rule !== null && Object.hasOwn(world.rules, rule) ? world.rules[rule] : undefined;
}

function isLandmark(world: World, sort: Sort): boolean {
  const inside = ["floor", "ceiling", "stairs", "inner_wall", "inner_door"].includes(sort.kind);
  return ruleOf(world, sort)?.visibility === "far" && !inside;
}

function partsOf(scene: Object3D): Part[] {
  const parts: Part[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const { geometry, material } = node as Mesh;
    const placed = geometry.clone().applyMatrix4(node.matrixWorld);
    placed.morphAttributes = {};
    if (node.matrixWorld.determinant() < 0) {
      const order =
        placed.index?.array ?? Array.from({ length: placed.getAttribute("position").count }, (_, i) => i);
      placed.setIndex([...order].reverse()); // a mirrored node's triangles wind the other way
    }
    for (const one of [material].flat()) adopt(one);
    parts.push({ near: placed, far: placed, distant: placed, material });
  });
  return parts;
}

export class Models {
  /** Counts the glTF files that have arrived. */
  version = 0;
  #models = new Map<string, Model>();
  /** By asset. Undefined while a file is on its way, and if it cannot be read. */
  #files = new Map<string, Part[] | undefined>();

  constructor(
    private readonly world: World,
    private readonly tasks: Tasks,
  ) {}

  /** Whether its stand-in needs `levels`. */
  isPitched(sort: Sort): boolean {
    return sort.kind === "roof" && !this.#files.get(sort.asset) && coveringOf(sort.asset) !== undefined;
  }

  get(sort: Sort, levels?: number[]): Model {
    this.#fetch(sort.asset);
    const file = this.#files.get(sort.asset);
    const key = JSON.stringify([sort.rule, sort.asset, sort.kind, levels, !file]);
    const model = this.#models.get(key) ?? this.#make(sort, levels, file);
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
    const loaded = new GLTFLoader().loadAsync(paths[asset]!).then(({ scene }) => {
      this.#files.set(asset, partsOf(scene));
      this.version++;
    });
    const explain = (error: unknown): never => {
      throw new Error(`cannot read the model of ${asset}: ${messageOf(error)}`);
    };
    this.tasks.run(loaded.catch(explain));
  }

  #make(sort: Sort, levels: number[] | undefined, file: Part[] | undefined): Model {
    const [near, far] = [this.#standIn(sort, levels, true), this.#standIn(sort, levels, false)];
    const landmark = isLandmark(this.world, sort) && !near.takesGroundColor;
    const coarse = far.geometry();
    const distant = landmark && sort.kind === "prop" ? outlineOf(coarse) : coarse;
    const parts = file ?? [{ near: near.geometry(), far: coarse, distant, material: materials.standIn }];
    const bounds = new Box3();
    for (const part of parts) {
      part.near.computeBoundingBox();
      bounds.union(part.near.boundingBox!);
    }
    const { variety, takesGroundColor } = file ? new Shape(true) : near;
    const size = Math.max(...bounds.getSize(new Vector3()));
    const hangs = sort.kind === "prop" && ruleOf(this.world, sort)?.surface === "ceiling";
    const overhead = hangs || sort.kind === "roof" || sort.kind === "ceiling";
    return {
      kind: sort.kind,
      overhead,
      landmark,
      parts,
      bounds,
      size,
      bulb: near.bulb,
      halo: near.halo,
      variety,
      takesGroundColor,
    };
  }

  #standIn(sort: Sort, levels: number[] | undefined, fine: boolean): Shape {
    const shape = new Shape(fine);
    const rule = ruleOf(this.world, sort);
    const surface = rule?.surface ?? "floor";
    if (levels) buildRoof(shape, coveringOf(sort.asset)!, kitOf(rule), levels);
    else if (sort.kind === "light")
      buildLight(shape, sort.asset, lightOf(this.world, sort)?.color ?? "#ffffff", surface);
    else if (sort.kind === "prop") buildProp(shape, sort.asset, surface);
    else buildPiece(shape, sort.asset, sort.kind, kitOf(rule));
    return shape;
  }
}
