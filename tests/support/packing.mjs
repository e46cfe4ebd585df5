// Compresses things with other people's encoders. Its argument is a folder that has jobs.json.
import fs from "node:fs";
import path from "node:path";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(path.join(process.env.NODE_PATH, "index.js"));
const load = name => import(pathToFileURL(path.join(process.env.NODE_PATH, name)));
const { MeshoptEncoder: encoder, MeshoptDecoder: decoder } = await load("meshoptimizer/index.js");
await Promise.all([encoder.ready, decoder.ready]);
process.chdir(process.argv[2]);

const filters = {
  OCTAHEDRAL: "encodeFilterOct", QUATERNION: "encodeFilterQuat",
  EXPONENTIAL: "encodeFilterExp", COLOR: "encodeFilterColor",
};
const doers = {
  // NAME.in becomes NAME.packed, and that NAME.plain.
  async stream({ name, count, stride, mode, filter, bits, version }) {
    let data = new Uint8Array(fs.readFileSync(`${name}.in`));
    if (filter != "NONE") data = encoder[filters[filter]](new Float32Array(data.buffer), count, stride, bits);
    const packed = mode == "ATTRIBUTES"
      ? encoder.encodeVertexBufferLevel(data, count, stride, 3, version)
      : encoder.encodeGltfBuffer(data, count, stride, mode);
    const plain = new Uint8Array(count * stride);
    decoder.decodeGltfBuffer(plain, count, stride, packed, mode, filter);
    fs.writeFileSync(`${name}.packed`, packed);
    fs.writeFileSync(`${name}.plain`, plain);
  },
  async gltfpack({ source, output, flags }) {
    const { pack } = await load("gltfpack/library.js");
    await pack(["-i", source, "-o", output, ...flags], { read: fs.readFileSync, write: fs.writeFileSync });
  },
  async draco({ source, output }) {
    const { NodeIO } = require("@gltf-transform/core");
    const { KHRDracoMeshCompression } = require("@gltf-transform/extensions");
    const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]).registerDependencies({
      "draco3d.encoder": await require("draco3dgltf").createEncoderModule(),
    });
    const document = await io.read(source);
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    await io.write(output, document);
  },
};
for (const job of JSON.parse(fs.readFileSync("jobs.json"))) await doers[job.kind](job);
