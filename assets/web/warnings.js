// Warnings of commands that did not happen. Each stays, through a reload too, until OK is pressed.
const warnings = new Map(recall("sessionStorage", "warnings") ?? []);  // texts by subject, oldest first

function showWarnings() {
  const texts = [...warnings.values()];
  const [text, button] = byId("warning").children;
  byId("warning").hidden = !texts.length;
  setText(text, texts.at(-1) ?? "");
  setText(button, texts.length > 1 ? `OK (${texts.length})` : "OK");
  remember("sessionStorage", "warnings", [...warnings]);
}

// It takes the place of any earlier warning on the same subject.
function warn(subject, text) {
  warnings.delete(subject);
  warnings.set(subject, text);
  showWarnings();
}

byId("warning").querySelector("button").onclick = () => {
  warnings.delete([...warnings.keys()].at(-1));
  showWarnings();
};
showWarnings();
