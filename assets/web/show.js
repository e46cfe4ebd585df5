let cues = [], edition = "", latest = {};

function listCues() {
  const rows = cues.map((cue) => {
    const onclick = () => send("/cue/standby", cue.number);
    const parts = { b: cue.number, span: cue.name || "Unnamed", i: cue.timing, small: cue.deeds.join(" · ") };
    const children = Object.entries(parts).map(([kind, text]) => element(kind, {}, text));
    return element("li", {}, element("button", { onclick }, ...children));
  });
  byId("cues").replaceChildren(...(rows.length ? rows : ["This project has no cues yet."]));
}

function showLines(id, lines) {
  if (JSON.stringify(lines) === JSON.stringify(latest[id])) return;
  byId(id).replaceChildren(...lines.map(([text, bad]) => element("li", { className: bad ? "bad" : "" }, text)));
}

function showState(state) {
  byId("cues").querySelectorAll("button").forEach((row, index) => {
    const { number, broken } = cues[index];
    const marks = { broken, standby: number === state.standby, current: number === state.current };
    marks.waiting = state.waiting.includes(number);
    for (const [name, on] of Object.entries(marks)) row.classList.toggle(name, on);
    if (marks.standby && state.standby !== latest.standby) row.scrollIntoView({ block: "nearest" });
  });
  const next = cues.find((cue) => cue.number === state.standby);
  byId("standby").textContent = next ? `${next.number}  ${next.name}` : "End of the list";
  byId("doing").textContent = state.doing;
  const { rate, median, worst } = state.frames;
  byId("frames").textContent = `Frames a second: ${rate} · work ${median} ms, at worst ${worst} ms`;
  for (const name of ["blackout", "freeze"]) byId(name).classList.toggle("on", state[name]);
  showLines("health", state.health);
  showLines("notices", state.notices);
  latest = state;
}

async function follow() {
  for (let beat = 0, heard = performance.now(); ; await pause(120)) {
    try {
      const state = await (await ask(`/state?edition=${edition}${tab === "parameters" ? "&values=1" : ""}`)).json();
      if (state.cues) {
        ({ cues, edition } = state);
        byId("name").textContent = document.title = state.name;
        listCues();
        listParameters(state.parameters);
      }
      if (!state.beat) continue;
      if (state.beat !== beat) [beat, heard] = [state.beat, performance.now()];
      showLink(performance.now() - heard > 2500 && "The studio has stalled", state.locked ? "Locked" : "");
      showState(state);
      showValues(state.values ?? {});
    } catch (error) {
      showLink(error.message.includes("token") ? error.message : "No connection to the studio");
      await pause(500);
    }
  }
}

async function watch() {
  for (const image = byId("preview"); ; await pause(100)) {
    if (tab !== "show" || document.hidden) continue;
    const picture = await ask("/preview").then((answer) => answer.blob(), () => null).catch(() => null);
    if (picture?.size) {
      const before = image.src;
      image.src = URL.createObjectURL(picture);
      await image.decode().catch(() => {});
      URL.revokeObjectURL(before);
    }
  }
}

for (const name of ["go", "stop", "panic"]) byId(name).onclick = () => send(`/${name}`);
for (const name of ["blackout", "freeze"]) byId(name).onclick = () => send(`/${name}`, +!latest[name]);
// As on the board, Space is GO whichever button was pressed last.
for (const kind of ["keydown", "keyup"]) {
  addEventListener(kind, (event) => {
    const address = { " ": "/go", Escape: "/panic" }[event.key];
    if (!address || tab !== "show") return;
    event.preventDefault();
    if (kind === "keydown" && !event.repeat) send(address);
  });
}
follow();
watch();
