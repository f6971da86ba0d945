// Frees what a tree of objects holds on the graphics card.

import { DirectionalLight, type Mesh, type MeshBasicMaterial, type Object3D, Sprite } from "three";

export function dispose(root: Object3D): void {
  root.traverse((object) => {
    if (object instanceof DirectionalLight) object.dispose();
    const { geometry, material } = object as Partial<Mesh<Mesh["geometry"], MeshBasicMaterial>>;
    // All sprites share one geometry.
    if (!(object instanceof Sprite)) geometry?.dispose();
    material?.map?.dispose();
    material?.dispose();
  });
}
