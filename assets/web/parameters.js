const FIRST_GROUPS = ["light", "camera", "stage", "sound", "screens", "show", "gait"];
let showers = {};

function listParameters(parameters) {
  const groups = Object.fromEntries(FIRST_GROUPS.map((name) => [name, []]));
  showers = {};
  for (const { address, label, kind, span, choices } of parameters) {
    if (kind === "choice" && !choices.length) continue;
    const [row, show] = control({ label, choices, range: kind === "number" && span }, (value) => send(address, value));
    row.dataset.address = address;
    (groups[address.split("/")[1]] ??= []).push(row);
    showers[address] = show;
  }
  const sections = Object.entries(groups).map(([name, rows]) => element("section", {}, element("h2", {}, name), ...rows));
  byId("parameters").replaceChildren(...sections);
}

function showValues(values) {
  for (const [address, value] of Object.entries(values)) showers[address]?.(value);
}
