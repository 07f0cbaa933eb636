/** The features of a few chunks, as one instanced mesh for each model. */
import { Color, Group, InstancedBufferAttribute, InstancedMesh, Matrix4, Quaternion, Vector3 } from "three";
import { featuresOf, type Batch, type Chunk, type Feature, type World } from "../../src/index.js";
import { kitOf } from "../shapes/pieces.js";
import { roofLevels } from "../shapes/roof.js";
import { dice } from "../shapes/shape.js";
import { sampleNear, type Palette } from "./land.js";
import { ruleOf, type Model, type Models, type Part } from "./models.js";

/** A model is left out beyond this many times its size, and drawn coarsely beyond `coarseMetres`. */
const sightPerMetre = 170;
const coarseMetres = 70;

export interface Wardrobe {
  world: World;
  models: Models;
  palette: Palette;
}

/** The copies of one model, while they are gathered. */
class Copies {
  matrices: number[] = [];
  colors: number[] = [];
  /** A copy's id is its prefix and its key. Few are ever asked for, so they are not joined yet. */
  prefixes: string[] = [];
  keys: (number | "")[] = [];
  largest = 0;
}

export class Instances extends InstancedMesh {
  #ids: Pick<Copies, "prefixes" | "keys">;
  #sight: number;

  constructor(
    readonly model: Model,
    private readonly part: Part,
    copies: Copies,
  ) {
    super(part.near, part.material, copies.keys.length);
    this.instanceMatrix.set(copies.matrices);
    this.instanceColor = new InstancedBufferAttribute(new Float32Array(copies.colors), 3);
    this.#ids = { prefixes: copies.prefixes, keys: copies.keys };
    this.#sight = sightPerMetre * model.size * copies.largest;
    this.receiveShadow = true;
    // A lamp would shade its own bulb.
    this.castShadow = model.kind !== "light" && !model.takesGroundColor && model.size * copies.largest > 0.45;
    this.computeBoundingSphere();
  }

  idOf(instance: number): string {
    return `${this.#ids.prefixes[instance]}${this.#ids.keys[instance]}`;
  }

  /** `eye` counts from the region's corner. */
  choose(eye: Vector3, roofs: boolean): void {
    const distance = this.boundingSphere!.distanceToPoint(eye);
    
    this.visible = distance < this.#sight && (roofs || !this.model.overhead);
    this.geometry = distance < coarseMetres ? this.part.near : this.part.far;
  }
}

const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
const [matrix, color] = [new Matrix4(), new Color()];

function placeKey(point: Iterable<number>): string {
  return Array.from(point, (metres) => Math.round(metres * 16 + 0.13)).join(); // off the grid that pieces lie on
}

export class Region extends Group {
  declare children: Instances[];
  #copies = new Map<Model, Copies>();

  /** `nearby` are the chunks around and including `chunks`, across which a roof may reach. */
  constructor(
    private readonly wardrobe: Wardrobe,
    chunks: Chunk[],
    nearby: Chunk[],
  ) {
    super();
    const { world, models } = wardrobe;
    this.position.set(chunks[0]!.cx * world.chunk_size, 0, chunks[0]!.cz * world.chunk_size);
    const roofsOf = (chunk: Chunk): Feature[] =>
      [...featuresOf(world, chunk, "roof")].filter((roof) => models.isPitched(roof));
    const roofs = new Set(nearby.flatMap(roofsOf).map((roof) => placeKey(roof.position)));
    for (const chunk of chunks) {
      for (const batch of chunk.batches ?? []) if (!models.isPitched(batch)) this.#addBatch(chunk, batch);
      for (const feature of chunk.features ?? [])
        if (!models.isPitched(feature)) this.#addFeature(chunk, feature);
      for (const roof of roofsOf(chunk)) this.#addFeature(chunk, roof, this.#levelsOf(roof, roofs));
    }
    for (const [model, copies] of this.#copies)
      for (const part of model.parts) this.add(new Instances(model, part, copies));
    this.#copies.clear();
  }

  override dispose(): void {
    for (const instances of this.children) instances.dispose();
    this.removeFromParent();
  }

  #levelsOf(roof: Feature, roofs: Set<string>): number[] {
    const { module } = kitOf(ruleOf(this.wardrobe.world, roof));
    const centre = new Vector3(...roof.position);
    rotation.fromArray(roof.rotation).normalize();
    return roofLevels((i, j) =>
      roofs.has(
        placeKey(
          position
            .set(i * module, 0, j * module)
            .applyQuaternion(rotation)
            .add(centre),
        ),
      ),
    );
  }

  #addBatch(chunk: Chunk, batch: Batch): void {
    const model = this.wardrobe.models.get(batch);
    batch.keys.forEach((key, row) => {
      position.fromArray(batch.positions, 3 * row);
      rotation.fromArray(batch.rotations, 4 * row);
      scale.setScalar(batch.scales[row]!);
      this.#addCopy(model, chunk, batch.prefix, key);
    });
  }

  #addFeature(chunk: Chunk, feature: Feature, levels?: number[]): void {
    const [[x, y, z], size] = [feature.position, this.wardrobe.world.chunk_size];
    position.set(x - chunk.cx * size, y, z - chunk.cz * size);
    rotation.fromArray(feature.rotation);
    scale.setScalar(feature.scale);
    this.#addCopy(this.wardrobe.models.get(feature, levels), chunk, feature.id, "");
  }

  /** At `position`, which counts from the chunk's corner, with `rotation` and `scale`. */
  #addCopy(model: Model, chunk: Chunk, prefix: string, key: number | ""): void {
    const { world, palette } = this.wardrobe;
    const copies = this.#copies.get(model) ?? new Copies();
    this.#copies.set(model, copies);

    if (model.takesGroundColor)
      palette.blend(chunk, sampleNear(world, position.x, position.z), color).multiplyScalar(1.15);
    else color.setScalar(1);
    const tone = 1 + model.variety * (dice(position.x, position.z) - 0.5);
    const warmth = 1 + 5 * model.variety ** 2 * (dice(position.z, position.x) - 0.4);
    copies.colors.push(color.r * tone * warmth, color.g * tone, color.b * tone);

    position.x += chunk.cx * world.chunk_size - this.position.x;
    position.z += chunk.cz * world.chunk_size - this.position.z;
    copies.matrices.push(...matrix.compose(position, rotation, scale).elements);
    copies.prefixes.push(prefix);
    copies.keys.push(key);
    copies.largest = Math.max(copies.largest, scale.x);
  }
}
