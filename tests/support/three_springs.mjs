// node three_springs.mjs MODULES FILE…
// Plays each GLB's first animation in three.js, at 60 steps a second: as it is keyed, and with
// three-vrm moving the springs and constraints. Prints those nodes' world matrices at each step.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

const [modules, ...files] = process.argv.slice(2);
const load = name => import(pathToFileURL(path.join(modules, name)));
const THREE = await load("three/build/three.module.js");
const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
const VRM = await load("@pixiv/three-vrm/lib/three-vrm.module.js");

// With no meshes, the loader needs no browser.
function withoutMeshes(data) {
  const end = 20 + data.readUInt32LE(12), json = JSON.parse(data.subarray(20, end));
  for (const node of json.nodes) for (const key of ["mesh", "skin"]) delete node[key];
  for (const key of ["meshes", "skins", "materials", "textures", "images"]) delete json[key];
  const text = Buffer.from(JSON.stringify(json)), head = Buffer.from(data.subarray(0, 20));
  const whole = Buffer.concat([head, text, Buffer.alloc(-text.length & 3, " "), data.subarray(end)]);
  whole.writeUInt32LE(whole.length, 8);
  whole.writeUInt32LE(text.length + (-text.length & 3), 12);
  return new Uint8Array(whole).buffer;
}

// three-vrm measures a bone to where its child was in the last frame, so a bone that moves changes
// its length. "exact" refreshes the child first, which gives the fixed length of VRM's specification.
async function play(data, how) {
  const loader = new GLTFLoader();
  loader.register(parser => new VRM.VRMSpringBoneLoaderPlugin(parser));
  loader.register(parser => new VRM.VRMNodeConstraintLoaderPlugin(parser));
  const gltf = await loader.parseAsync(withoutMeshes(data), "");
  const nodes = await gltf.parser.getDependencies("node"), clip = gltf.animations[0];
  const { vrmSpringBoneManager: springs, vrmNodeConstraintManager: constraints } = gltf.userData;
  const moved = [...(springs?.joints ?? [])].map(joint => joint.bone);
  moved.push(...[...(constraints?.constraints ?? [])].map(each => each.destination));
  if (how == "keyed") {
    for (const node of moved) node.matrixAutoUpdate = true;
  } else {
    clip.tracks = clip.tracks.filter(track => !moved.some(node => track.name == `${node.name}.quaternion`));
  }
  for (const joint of how == "exact" ? springs?.joints ?? [] : []) {
    const update = joint.update.bind(joint);
    joint.update = seconds => { joint.child?.updateWorldMatrix(true, false); update(seconds); };
  }
  const mixer = new THREE.AnimationMixer(gltf.scene), action = mixer.clipAction(clip), frames = [];
  action.setLoop(THREE.LoopOnce).play().clampWhenFinished = true;
  mixer.update(0);
  gltf.scene.updateMatrixWorld(true);
  if (how != "keyed") springs?.reset();
  for (let step = -240; step <= clip.duration * 60 + 1e-3; step++) {
    mixer.update(step > 0 ? 1 / 60 : 0);
    if (how != "keyed") {
      constraints?.update();
      springs?.update(1 / 60);
    }
    gltf.scene.updateMatrixWorld(true);
    if (step >= 0) frames.push(moved.map(node => [...node.matrixWorld.elements]));
  }
  return frames;
}

const found = [];
for (const file of files) {
  const data = fs.readFileSync(file), ways = {};
  for (const how of ["keyed", "stock", "exact"]) ways[how] = await play(data, how);
  found.push(ways);
}
console.log(JSON.stringify(found));
