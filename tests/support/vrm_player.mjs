// Plays VRM Animations on avatars with three-vrm. Its argument is a list of {avatar, animation, times}.
// For each moment it prints the humanoid bones' turns from rest and places, the morph targets'
// weights, the first material's colour and texture transform, and the expressions' weights and gaze.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";

const load = name => import(pathToFileURL(path.join(process.env.NODE_PATH, name)));
const THREE = await load("three/build/three.module.js");
const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
const { VRMLoaderPlugin } = await load("@pixiv/three-vrm/lib/three-vrm.module.js");
const { VRMAnimationLoaderPlugin, createVRMAnimationClip } = await load(
  "@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js");
globalThis.ProgressEvent = class {};
console.warn = () => {};

async function read(file) {
  const loader = new GLTFLoader();
  loader.register(() => ({ name: "no pictures", loadTexture: async () => new THREE.Texture() }));
  loader.register(parser => new VRMLoaderPlugin(parser));
  loader.register(parser => new VRMAnimationLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
}

async function play({ avatar, animation, times }) {
  const vrm = (await read(avatar)).userData.vrm;
  const bones = Object.entries(vrm.humanoid.rawHumanBones), meshes = [];
  const turnOf = node => node.getWorldQuaternion(new THREE.Quaternion());
  const unrest = bones.map(([, { node }]) => turnOf(node).invert());
  vrm.scene.traverse(item => item.isMesh && meshes.push(item));
  meshes.sort((a, b) => !a.morphTargetInfluences - !b.morphTargetInfluences);
  const mixer = new THREE.AnimationMixer(vrm.scene);
  const clip = createVRMAnimationClip((await read(animation)).userData.vrmAnimations[0], vrm);
  clip.duration += 1;  // so that its last moment does not wrap round
  mixer.clipAction(clip).play();
  return times.map(time => {
    mixer.setTime(time);
    vrm.update(0);
    const material = [meshes[0].material].flat()[0];
    return {
      turns: Object.fromEntries(bones.map(([name, { node }], n) => [name, turnOf(node).multiply(unrest[n]).toArray()])),
      hips: vrm.humanoid.getRawBoneNode("hips").getWorldPosition(new THREE.Vector3()).toArray(),
      shapes: [...(meshes[0].morphTargetInfluences ?? [])],
      colour: [...material.color.toArray(), material.opacity],
      uv: material.map && [...material.map.repeat.toArray(), ...material.map.offset.toArray()],
      expressions: Object.fromEntries(vrm.expressionManager.expressions.map(e => [e.expressionName, e.weight])),
      gaze: vrm.lookAt && [vrm.lookAt.yaw, -vrm.lookAt.pitch],
    };
  });
}

const played = [];
for (const request of JSON.parse(process.argv[2])) played.push(await play(request));
console.log(JSON.stringify(played));
