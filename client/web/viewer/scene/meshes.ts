/** The world's meshes, such as caves. Only their open side is drawn, so they can be looked into from outside. */
import { Box3, BufferAttribute, BufferGeometry, Group, Mesh, Vector3 } from "three";
import type { Client, MeshPlacement } from "../../src/index.js";
import type { Tasks } from "../tasks.js";
import { materials } from "./materials.js";

export class Meshes extends Group {
  /** Counts the meshes that have arrived. */
  version = 0;
  #placed = new Map<string, Mesh>();
  /** By `geometry`, which meshes may share. */
  #geometries = new Map<string, BufferGeometry>();
  #disposed = false;

  constructor(
    private readonly client: Client,
    private readonly tasks: Tasks,
  ) {
    super();
  }

  /** Shows those within `radius`, and fetches them when they first come so near. */
  update(focus: Vector3, radius: number): void {
    for (const [name, placement] of Object.entries(this.client.world.meshes ?? {})) {
      const bounds = new Box3(new Vector3(...placement.min), new Vector3(...placement.max));
      const near = bounds.distanceToPoint(focus.clone().setY(bounds.min.y)) <= radius;
      const mesh = this.#placed.get(name) ?? (near ? this.#place(name, placement) : undefined);
      if (mesh) mesh.visible = near && mesh.geometry.hasAttribute("position");
    }
  }

  override dispose(): void {
    this.#disposed = true;
    for (const geometry of this.#geometries.values()) geometry.dispose();
  }

  #place(name: string, placement: MeshPlacement): Mesh {
    const shared = this.#geometries.get(placement.geometry);
    const mesh = new Mesh(shared ?? new BufferGeometry(), materials.rock);
    if (!shared) this.tasks.run(this.#fetch(name, placement.triangles, mesh.geometry));
    mesh.position.fromArray(placement.position);
    mesh.quaternion.fromArray(placement.rotation);
    mesh.scale.setScalar(placement.scale);
    mesh.castShadow = mesh.receiveShadow = true;
    this.#geometries.set(placement.geometry, mesh.geometry);
    this.#placed.set(name, mesh);
    this.add(mesh);
    return mesh;
  }

  async #fetch(name: string, triangles: number, geometry: BufferGeometry): Promise<void> {
    const corners = new Float32Array(9 * triangles);
    for (let first = 0; first < triangles;) {
      const page = await this.client.call("mesh", { name, first });
      if (this.#disposed) return; // after a reload, the page may be of another mesh
      if (page.count === 0)
        throw new Error(`the mesh ${name} ends at ${first} of its ${triangles} triangles`);
      corners.set(page.corners, 9 * first);
      first += page.count;
    }
    geometry.setAttribute("position", new BufferAttribute(corners, 3)).computeVertexNormals();
    this.version++;
  }
}
