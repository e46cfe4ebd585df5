// The Parameters tab.
const FIRST_GROUPS = ["light", "camera", "stage", "sound", "screens", "show", "gait"];
let parameterRows = new Map();  // by address

function parameterRow(field) {
  const sendValue = valueSender(`Setting ${field.label}`, field.address);
  let settled = 0;  // when the studio last answered; reports asked for before then are out of date
  const { row, show } = control(field, async (value) => {
    settled = Infinity;
    await sendValue(value);
    settled = performance.now();
  });
  row.dataset.address = field.address;
  row.inert = true;  // until its value is known, or there would be none to put back
  function report(value, asked) {
    if (asked < settled) return;
    show(value);
    row.inert = false;
  }
  return { row, report, definition: JSON.stringify(field) };
}

// Rows that are as they were are kept, with their values to put back.
function listParameters(fields) {
  const rows = new Map(fields.map((field) => {
    const known = parameterRows.get(field.address);
    return [field.address, known?.definition === JSON.stringify(field) ? known : parameterRow(field)];
  }));
  const isSame = rows.size === parameterRows.size
    && [...rows].every(([address, entry]) => parameterRows.get(address) === entry);
  parameterRows = rows;
  if (isSame) return;
  const groups = new Map(FIRST_GROUPS.map((name) => [name, []]));
  for (const [address, { row }] of rows) {
    const name = address.split("/")[1];
    groups.set(name, [...(groups.get(name) ?? []), row]);
  }
  const sections = [...groups].map(([name, members]) => element("section", {}, element("h2", {}, name), ...members));
  byId("parameters").replaceChildren(...sections);
}

function showValues(values, asked) {
  for (const [address, value] of Object.entries(values)) parameterRows.get(address)?.report(value, asked);
}
