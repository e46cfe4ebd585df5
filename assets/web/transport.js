// GO and the buttons beside it. They and their keys do the same on every tab.
const TIME_TO_READ = 500;  // before which a press cannot have been meant for a new standby
let standby = null;  // the cue that GO shows
let readable = 0;  // when the operator will have had time to read it
let aimedAt;  // the cue that GO showed when a finger came down on it
let expected = () => false;  // whether a new standby is the work of this page

function showTransport(state) {
  const next = cueNumbered(state.standby) ?? null;
  if (next?.key !== standby?.key) {
    const isFirst = !latest.beat;
    readable = isFirst || expected(state) ? 0 : performance.now() + TIME_TO_READ;
    expected = () => false;
    standby = next;
  }
  setText(byId("standby"), next ? titleOf(next) : "End of the list");
  byId("go").classList.toggle("idle", !next);
  for (const name of ["blackout", "freeze"]) {
    byId(name).classList.toggle("on", state[name]);
    byId(name).ariaPressed = state[name];
  }
}

function standBy(cue) {
  expected = (state) => state.standby === cue.number;
  send(`Standing by ${titleOf(cue)}`, "/cue/standby", cue.key);
}

// What a GO would name now. It is not `read` if someone else has only just moved the standby.
const aim = () => ({ cue: standby, read: performance.now() >= readable });

async function go({ cue, read }) {
  if (!cue || !read) {
    const detail = cue ? `The standby had only just changed, to ${titleOf(cue)}.` : "No cue stands by.";
    warn("go", `${timeOfDay()} ${describe("GO", { result: "refused", detail })}`);
    return;
  }
  const isOurs = () => true;
  expected = isOurs;
  const { result } = await send(`GO ${titleOf(cue)}`, "/go", cue.key);
  if (result !== "done" && expected === isOurs) expected = () => false;
}

const panic = () => send("Panic", "/panic");

// A browser makes no click of a finger that slides a little, or while another rests on the screen.
// So a finger presses these buttons by lifting within the one that it came down on.
function onPress(button, action) {
  let byFinger = false;
  button.addEventListener("pointerdown", (event) => { byFinger = event.pointerType === "touch"; });
  button.addEventListener("pointerup", ({ pointerType, clientX, clientY }) => {
    const isWithin = button.contains(document.elementFromPoint(clientX, clientY));
    if (pointerType === "touch" && isWithin) action(true);
  });
  button.onclick = (event) => {
    const byPointer = event.detail > 0;
    if (!(byPointer && byFinger)) action(byPointer);
  };
}

byId("go").onpointerdown = () => { aimedAt = aim(); };
onPress(byId("go"), (byPointer) => {
  go(byPointer && aimedAt ? aimedAt : aim());
  aimedAt = undefined;
});
onPress(byId("stop"), () => send("Stop", "/stop"));
onPress(byId("panic"), panic);
for (const name of ["blackout", "freeze"]) {
  const button = byId(name);
  onPress(button, () => {
    const on = !latest[name];
    send(`${button.textContent} ${on ? "on" : "off"}`, `/${name}`, Number(on));
  });
}

// As on the board, Space is GO whichever button was pressed last. So Enter works the switches.
addEventListener("keydown", (event) => {
  if (![" ", "Escape", "Enter"].includes(event.key)) return;
  if (event.repeat || event.key !== "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === " ") go(aim());
  else if (event.key === "Escape") panic();
  else if (event.target.type === "checkbox") event.target.click();
});
addEventListener("keyup", (event) => {
  if (event.key === " ") event.preventDefault();  // Firefox presses the focused button on release
});
