const SLOW = 60000;  // milliseconds: the first gait starts a process of its own
const FLESH = ["#8a5f3a", "#c99552", "#e0b06c"];  // from the far legs to the near ones
const design = { shape: "horse" }, delivery = { cycles: 1, "in-place": false };
let cycle = null, opened = false, fetching = false, stale = false;

const complain = (error) => { byId("measures").textContent = error.message; };

async function fetchCycle() {
  stale = true;
  if (fetching) return;
  for (fetching = true; stale; ) {
    stale = false;
    try {
      cycle = await (await ask(`/gait/cycle?${new URLSearchParams(design)}`, {}, SLOW)).json();
      const [stride, speed] = [cycle.stride, cycle.stride / cycle.seconds].map((own) => own.toFixed(2));
      byId("measures").textContent = `${cycle.frames} frames a cycle · stride ${stride} m · ${speed} m/s`;
    } catch (error) {
      complain(error);
    }
  }
  fetching = false;
}

function drawAnimal(pen, phase, travelled, width, ground) {
  if (!cycle.box) {
    const all = cycle.pieces.flatMap((piece) => piece.poses.flat());
    const [xs, ys] = [0, 1].map((axis) => all.filter((_, index) => index % 2 === axis));
    const most = (values, pick) => values.reduce((a, b) => pick(a, b));
    cycle.box = [most(xs, Math.min), most(xs, Math.max), most(ys, Math.max)];
  }
  const [left, right, top] = cycle.box, scale = Math.min(0.88 * ground / top, 0.85 * width / (right - left));
  pen.setTransform(scale, 0, 0, -scale, (width - scale * (left + right)) / 2, ground);
  pen.fillStyle = "#594a41";
  for (let x = -8000 - (travelled % 500); x < 8000; x += 500) pen.fillRect(x, 0, 250, -10 / scale);
  pen.lineJoin = "round";
  pen.lineWidth = 2 / scale;
  for (const { depth, poses } of cycle.pieces) {
    const at = phase * poses.length, share = at % 1;
    const [a, b] = [0, 1].map((step) => poses[(Math.floor(at) + step) % poses.length]);
    pen.beginPath();
    for (let i = 0; i < a.length; i += 2) pen.lineTo(a[i] + share * (b[i] - a[i]), a[i + 1] + share * (b[i + 1] - a[i + 1]));
    pen.closePath();
    pen.fillStyle = pen.strokeStyle = FLESH[depth];
    pen.fill();
    pen.stroke();
  }
  pen.resetTransform();
}

function drawFootfalls(pen, phase, width, top) {
  const start = 150, long = width - start - 24;
  pen.font = "22px system-ui, sans-serif";
  Object.entries(cycle.footfalls).forEach(([leg, down], row) => {
    pen.fillStyle = "#b9ab9c";
    pen.fillText(leg, 20, top + 28 * row + 18);
    pen.fillStyle = row % 2 ? "#e0584a" : "#4a86e8";
    const pitch = long / down.length;
    down.forEach((on, frame) => on && pen.fillRect(start + frame * pitch, top + 28 * row, pitch + 1, 20));
  });
  pen.fillStyle = "#f6efe4";
  pen.fillRect(start + phase * long, top - 4, 2, 112);
}

function animate() {
  let phase = 0, travelled = 0, before = performance.now();
  const frame = (now) => {
    const cycles = cycle ? Math.max(now - before, 0) / 1000 / cycle.seconds : 0;
    before = now;
    if (cycle && tab === "gait") {
      const { width, height } = byId("side"), pen = byId("side").getContext("2d");
      phase = (phase + cycles) % 1;
      travelled += 1000 * cycles * cycle.stride;
      pen.fillStyle = "#2b2320";
      pen.fillRect(0, 0, width, height);
      drawAnimal(pen, phase, travelled, width, height - 150);
      drawFootfalls(pen, phase, width, height - 120);
    }
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

async function openGait() {
  if (opened) return;
  opened = true;
  byId("measures").textContent = "Making the body…";
  const known = await ask("/gait/controls", {}, SLOW).then((answer) => answer.json()).catch(complain);
  if (!(opened = Boolean(known))) return;
  byId("shapes").append(...known.shapes.map((name) => element("button", {
    className: name === design.shape ? "on" : "",
    onclick() {
      for (const own of byId("shapes").children) own.classList.toggle("on", own === this);
      design.shape = name;
      fetchCycle();
    },
  }, name)));
  const more = [
    { name: "cycles", label: "Cycles to download", range: [1, 16, 1], value: 1 },
    { name: "in-place", label: "In place", choices: [], value: false },
  ];
  for (const own of [...known.controls, ...more]) {
    const kept = own.name in delivery ? delivery : design;
    const [row, show] = control(own, (value) => {
      kept[own.name] = typeof own.value === "boolean" ? Boolean(value) : value;
      if (kept === design) fetchCycle();
    });
    row.dataset.name = own.name;
    show(kept[own.name] = own.value);
    byId("controls").append(row);
  }
  fetchCycle();
  animate();
}

for (const button of document.querySelectorAll("[data-format]")) {
  const { format } = button.dataset;
  button.onclick = () => ask(`/gait/download?${new URLSearchParams({ ...design, ...delivery, format })}`, {}, SLOW)
    .then((answer) => answer.blob())
    .then((file) => element("a", { href: URL.createObjectURL(file), download: `${design.shape}.${format}` }).click())
    .catch(complain);
}
byId("to-stage").onclick = () => {
  for (const [name, value] of Object.entries(design)) if (name !== "shape") send(`/gait/${name}`, value);
};
