// The Gait tab's moving side view. The animal is measured in millimetres.
const FLESH = ["#8a5f3a", "#c99552", "#e0b06c"];  // from the far legs to the near ones

function drawAnimal(pen, cycle, phase, travelled, width, ground) {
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

function drawFootfalls(pen, cycle, phase, width, top) {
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

// `shown` returns the cycle to draw, if any.
function animate(canvas, shown) {
  const { width, height } = canvas, pen = canvas.getContext("2d");
  let phase = 0, travelled = 0, before = performance.now();
  const frame = (now) => {
    const cycle = shown();
    if (cycle) {
      const cycles = Math.max(now - before, 0) / 1000 / cycle.seconds;
      phase = (phase + cycles) % 1;
      travelled += 1000 * cycles * cycle.stride;
      pen.fillStyle = "#2b2320";
      pen.fillRect(0, 0, width, height);
      drawAnimal(pen, cycle, phase, travelled, width, height - 150);
      drawFootfalls(pen, cycle, phase, width, height - 120);
    }
    before = now;
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}
