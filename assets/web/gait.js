// The Gait tab. The browser keeps its design, which touches the stage only when it is sent there.
const GAIT_PATIENCE = 60000;  // the first gait starts a process of its own
const GAIT_RETRY = 1000;
const DOWNLOAD_FIELDS = [
  { name: "cycles", label: "Cycles to download", range: [1, 16, 1], choices: [], value: 1 },
  { name: "in-place", label: "In place", range: null, choices: [], value: false },
];
const design = {}, downloading = {};
let drawn = null;  // the cycle in the side view, with the query that it answers
let gaitOpened = false, fetchingCycle = false;

const designQuery = () => String(new URLSearchParams(design));

// An animal that is not the design's is never left looking as if it were.
function showGaitProblem(error) {
  byId("side").classList.add("stale");
  const problem = error instanceof Refusal ? error.message : "No connection to the studio";
  setText(byId("measures"), `${problem}. Trying again…`);
}

async function fetchCycle() {
  byId("to-stage").disabled = true;
  if (fetchingCycle) return;
  fetchingCycle = true;
  while (drawn?.query !== designQuery()) {
    const query = designQuery();
    const slow = setTimeout(() => {
      byId("side").classList.add("stale");
      setText(byId("measures"), "Making the body…");
    }, GAIT_RETRY);
    try {
      drawn = { ...(await (await ask(`/gait/cycle?${query}`, {}, GAIT_PATIENCE)).json()), query };
      clearTimeout(slow);
    } catch (error) {
      clearTimeout(slow);
      showGaitProblem(error);
      await pause(GAIT_RETRY);
    }
  }
  const { frames, stride, seconds } = drawn;
  const speed = (stride / seconds).toFixed(2);
  setText(byId("measures"), `${frames} frames a cycle · stride ${stride.toFixed(2)} m · ${speed} m/s`);
  byId("side").classList.remove("stale");
  byId("to-stage").disabled = fetchingCycle = false;
}

function designChanged() {
  remember("localStorage", "gait", { ...design, ...downloading });
  for (const button of byId("shapes").children) button.classList.toggle("on", button.value === design.shape);
  setText(byId("answer"), "");
  fetchCycle();
}

function canTake({ range, choices }, value) {
  if (range) return typeof value === "number" && range[0] <= value && value <= range[1];
  return choices.length ? choices.includes(value) : typeof value === "boolean";
}

function addGaitControl(field, values, kept) {
  const { row, show } = control(field, (value) => {
    values[field.name] = typeof field.value === "boolean" ? Boolean(value) : value;
    designChanged();
  });
  values[field.name] = canTake(field, kept[field.name]) ? kept[field.name] : field.value;
  show(typeof field.value === "boolean" ? Number(values[field.name]) : values[field.name]);
  row.dataset.name = field.name;
  byId("controls").append(row);
}

async function fetchGaitControls() {
  for (;;) {
    try {
      return await (await ask("/gait/controls", {}, GAIT_PATIENCE)).json();
    } catch (error) {
      showGaitProblem(error);
      await pause(GAIT_RETRY);
    }
  }
}

async function openGait() {
  gaitOpened = true;
  setText(byId("measures"), "Making the body…");
  const { shapes, controls } = await fetchGaitControls();
  const kept = recall("localStorage", "gait") ?? {};
  design.shape = shapes.includes(kept.shape) ? kept.shape : shapes[0];
  for (const name of shapes) {
    const onclick = () => {
      design.shape = name;
      designChanged();
    };
    byId("shapes").append(element("button", { value: name, onclick }, name));
  }
  for (const field of controls) addGaitControl(field, design, kept);
  for (const field of DOWNLOAD_FIELDS) addGaitControl(field, downloading, kept);
  designChanged();
  animate(byId("side"), () => openTab() === "gait" && drawn);
}

async function download(format) {
  const query = new URLSearchParams({ ...design, ...downloading, format });
  const name = `${design.shape ?? "gait"}.${format}`;
  try {
    const file = await (await ask(`/gait/download?${query}`, {}, GAIT_PATIENCE)).blob();
    element("a", { href: URL.createObjectURL(file), download: name }).click();
  } catch (error) {
    const problem = error instanceof Refusal ? error.message : "no connection to the studio";
    warn("download", `${name} was not downloaded: ${problem}.`);
  }
}

async function sendToStage() {
  setText(byId("answer"), "Sending…");
  const whole = JSON.stringify({ shape: drawn.shape, values: design });
  const { result, detail } = await send("Sending the gait", "/gait/design", whole);
  setText(byId("answer"), result === "done" ? detail : "");
  byId("answer").scrollIntoView({ block: "nearest" });
}

for (const button of document.querySelectorAll("[data-format]")) {
  button.onclick = () => download(button.dataset.format);
}
byId("to-stage").onclick = sendToStage;
addEventListener("tabchange", () => {
  if (openTab() === "gait" && !gaitOpened) openGait();
});
