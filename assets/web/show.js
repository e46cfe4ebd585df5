// Follows the studio: the cue list, the state that is always in view, and the preview.
const POLL = 120, POLL_AFTER_FAILURE = 500, PREVIEW_POLL = 100;
const STALLED = 2500;  // without a new frame
const ALARMS = ["panic", "blackout", "frozen", "test pattern"];
let cues = [], edition = "", latest = {};

const cueNumbered = (number) => cues.find((cue) => cue.number === number);
const titleOf = (cue) => `${cue.number} ${cue.name}`.trim();

function listCues() {
  const rows = cues.map((cue) => {
    const parts = { b: cue.number, span: cue.name || "Unnamed", i: cue.timing, small: cue.actions.join(" · ") };
    const children = Object.entries(parts).map(([kind, text]) => element(kind, {}, text));
    return element("li", {}, element("button", { onclick: () => standBy(cue) }, ...children));
  });
  byId("cues").replaceChildren(...(rows.length ? rows : ["This project has no cues yet."]));
}

// `lines` are pairs of a text and a class.
function showLines(id, lines) {
  const list = byId(id), shown = JSON.stringify(lines);
  if (list.shown === shown) return;
  list.shown = shown;
  list.replaceChildren(...lines.map(([text, className]) => element("li", { className }, text)));
}

function scrollToStandby() {
  byId("cues").querySelector(".standby")?.scrollIntoView({ block: "nearest" });
}

function markCues(state) {
  byId("cues").querySelectorAll("button").forEach((row, index) => {
    const { number, broken } = cues[index];
    row.classList.toggle("broken", broken);
    row.classList.toggle("standby", number === state.standby);
    row.classList.toggle("current", number === state.current);
    row.classList.toggle("waiting", state.countdowns.some(([waiting]) => waiting === number));
  });
  if (state.standby !== latest.standby) scrollToStandby();
}

function showNow(state) {
  const current = cueNumbered(state.current);
  const before = state.current ? `Cue ${state.current}` : "Before the first cue";
  setText(byId("current"), current ? `Cue ${titleOf(current)}` : before);
  showLines("doing", [
    ...state.countdowns.map(([number, seconds]) => [`cue ${number} in ${Math.ceil(seconds)} s`, "countdown"]),
    ...state.conditions.map((name) => [name, ALARMS.includes(name) ? "alarm" : ""]),
    ...(state.locked ? [["locked", "quiet"]] : []),
  ]);
}

function showNews({ health, notices, frames }) {
  const marked = (lines) => lines.map(([text, bad]) => [text, bad ? "bad" : ""]);
  const faults = health.filter(([, bad]) => bad);
  const [text, bad] = notices[0] ?? faults[0] ?? ["No notices", false];
  byId("news").hidden = false;
  byId("news").classList.toggle("bad", bad);
  setText(byId("notice"), text);
  setText(byId("faults"), faults.length ? `▲ ${faults.length}` : "");
  showLines("health", marked(health));
  showLines("notices", marked(notices));
  const { rate, median, worst } = frames;
  setText(byId("frames"), `Frames a second: ${rate} · work ${median} ms, at worst ${worst} ms`);
}

function showLink(problem) {
  document.body.classList.toggle("lost", Boolean(problem));
  setText(byId("link"), problem);
}

function showState(state, asked) {
  if (state.cues) {
    ({ cues, edition } = state);
    byId("name").textContent = document.title = state.name;
    listCues();
    listParameters(state.parameters);
  }
  showNow(state);
  showNews(state);
  showTransport(state);
  markCues(state);
  showValues(state.values ?? {}, asked);
  latest = state;
}

async function follow() {
  let lastFrame = performance.now();
  for (; ; await pause(POLL)) {
    try {
      const asked = performance.now(), values = openTab() === "parameters" ? "&values=1" : "";
      const state = await (await ask(`/state?edition=${edition}${values}`)).json();
      setClock(state);
      if (!state.beat) continue;  // there has been no frame yet
      if (state.beat !== latest.beat) lastFrame = performance.now();
      showLink(performance.now() - lastFrame > STALLED ? "The studio has stalled" : "");
      showState(state, asked);
    } catch (error) {
      showLink(error instanceof Refusal ? error.message : "No connection to the studio");
      await pause(POLL_AFTER_FAILURE);
    }
  }
}

async function watch() {
  const image = byId("preview");
  for (; ; await pause(PREVIEW_POLL)) {
    if (document.hidden || !image.offsetParent) {
      image.classList.remove("live");  // its picture may be of an earlier cue when it is next seen
      continue;
    }
    const picture = await ask("/preview").then((answer) => answer.blob()).catch(() => null);
    if (picture?.size) {
      const before = image.src;
      image.src = URL.createObjectURL(picture);
      await image.decode().catch(() => {});
      URL.revokeObjectURL(before);
    }
    image.classList.toggle("live", Boolean(picture?.size));
  }
}

byId("news").onclick = () => chooseTab("status");
addEventListener("tabchange", scrollToStandby);
new ResizeObserver(scrollToStandby).observe(byId("cues"));
follow();
watch();
