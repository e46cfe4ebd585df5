"use strict";
const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
let tab = "show";

// Text goes in only as text nodes, so a name can never become markup.
function element(kind, properties, ...children) {
  const made = Object.assign(document.createElement(kind), properties);
  made.append(...children);
  return made;
}

async function ask(path, options = {}, patience = 2500) {
  const headers = { Authorization: `Bearer ${token}` };
  const answer = await fetch(path, { ...options, headers, signal: AbortSignal.timeout(patience) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

function showLink(problem, text = "") {
  document.body.classList.toggle("lost", Boolean(problem));
  byId("link").textContent = problem || text;
}

// It is never sent again: a GO that comes late is worse than one that is lost.
function send(address, value) {
  return ask("/command", { method: "POST", body: JSON.stringify({ address, value }) })
    .catch(() => showLink("That did not arrive"));
}

// A slider, a list or a switch. Returns its row, and a function that shows a value.
function control({ label, range, choices }, changed) {
  const output = element("output");
  let input = element("input", { type: "checkbox" });
  if (range) {
    const [min, max, step] = range;
    input = element("input", { type: "range", min, max, step: step ?? (max - min) / 200 });
  } else if (choices.length) {
    input = element("select", {}, ...choices.map((name) => element("option", {}, name)));
  }
  const show = (value) => {
    input[input.type === "checkbox" ? "checked" : "value"] = value;
    output.textContent = range ? +Number(value).toFixed(2) : "";
  };
  let touched = -Infinity;
  input.oninput = () => {
    const value = range ? +input.value : choices.length ? input.value : +input.checked;
    touched = performance.now();
    show(value);
    changed(value);
  };
  const row = element("label", {}, element("span", {}, label), ...(range ? [output] : []), input);
  return [row, (value) => performance.now() - touched > 700 && show(value)];
}

for (const button of document.querySelectorAll("nav button")) {
  button.onclick = () => {
    tab = button.dataset.tab;
    for (const own of document.querySelectorAll("nav button")) own.classList.toggle("on", own === button);
    for (const own of document.querySelectorAll("main")) own.hidden = own.id !== tab;
    if (tab === "gait") openGait();
  };
}
