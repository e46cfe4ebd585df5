"use strict";
// What every part of the page uses. Times are in milliseconds unless their names say otherwise.
const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const openTab = () => document.body.dataset.tab;

// Text goes in only as text nodes, so a name can never become markup.
function element(kind, properties, ...children) {
  const made = Object.assign(document.createElement(kind), properties);
  made.append(...children);
  return made;
}

// Rewriting the same text would make a screen reader say it again.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// The studio answered, and said no. Any other error means that it was not reached.
class Refusal extends Error {}

async function ask(path, options = {}, patience = 2500) {
  const headers = { Authorization: `Bearer ${token}` };
  const answer = await fetch(path, { ...options, headers, signal: AbortSignal.timeout(patience) });
  if (!answer.ok) throw new Refusal(await answer.text());
  return answer;
}

// A browser may be set to keep nothing, and the page must still run the show.
function remember(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {}
}

function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

function chooseTab(name) {
  document.body.dataset.tab = name;
  for (const button of document.querySelectorAll("nav button")) {
    button.classList.toggle("on", button.dataset.tab === name);
  }
  dispatchEvent(new Event("tabchange"));
}

for (const button of document.querySelectorAll("nav button")) {
  button.onclick = () => chooseTab(button.dataset.tab);
}
