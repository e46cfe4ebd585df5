// Sliders, lists and switches, each with a button that puts back the value it had.
const THUMB = 24;  // pixels across, as in page.css
const REACH = 30;  // pixels from a thumb's centre within which a finger takes it
const SLOP = 10;  // pixels that a finger moves before its direction counts
const SIDEWAYS = 2;  // how many times farther it must move across than up or down

// A browser's own slider jumps to any finger that lands on it, even one that goes on to scroll.
// So the input takes only keys. A finger must land on the thumb and then move sideways.
function sliderTrack(input, set) {
  const track = element("div", { className: "track" }, input);
  const [min, max] = [Number(input.min), Number(input.max)];
  let drag = null;

  function moveThumb(x) {
    const before = input.value;
    input.value = min + ((x - drag.left) / drag.width) * (max - min);  // which rounds it to a step
    if (input.value !== before) set(Number(input.value));
  }

  track.onpointerdown = (event) => {
    if (!event.isPrimary || event.button) return;
    const box = input.getBoundingClientRect();
    const left = box.left + THUMB / 2, width = box.width - THUMB;
    const thumb = left + (width * (input.value - min)) / (max - min);
    const isMouse = event.pointerType === "mouse";
    if (!isMouse && Math.abs(event.clientX - thumb) > REACH) return;
    const offset = isMouse ? 0 : thumb - event.clientX;
    drag = { pointer: event.pointerId, x: event.clientX, y: event.clientY, left, width, offset, taken: isMouse };
    track.setPointerCapture(event.pointerId);
    if (isMouse) {
      event.preventDefault();
      input.focus({ preventScroll: true });
      moveThumb(event.clientX);
    }
  };
  track.onpointermove = (event) => {
    if (drag?.pointer !== event.pointerId) return;
    if (!drag.taken) {
      const across = Math.abs(event.clientX - drag.x), down = Math.abs(event.clientY - drag.y);
      if (Math.hypot(across, down) < SLOP) return;
      if (across < SIDEWAYS * down) {
        drag = null;
        return;
      }
      drag.taken = true;
    }
    moveThumb(event.clientX + drag.offset);
  };
  track.onlostpointercapture = (event) => {
    if (drag?.pointer === event.pointerId) drag = null;
  };
  return { track, isHeld: () => Boolean(drag?.taken) };
}

function inWords(value, { range, choices }) {
  if (range) return String(Number(Number(value).toFixed(2)));
  if (choices.length) return value;
  return value ? "on" : "off";
}

function inputFor({ label, range, choices }) {
  if (range) {
    const [min, max, step] = range;
    return element("input", { type: "range", ariaLabel: label, min, max, step: step || "any" });
  }
  if (!choices.length) return element("input", { type: "checkbox", ariaLabel: label });
  const options = choices.map((name) => element("option", { value: name }, name));
  return element("select", { ariaLabel: label }, ...options);
}

// `changed` is called with each value that the user sets. `show` is for values from elsewhere.
function control(field, changed) {
  const input = inputFor(field), output = element("output");
  const back = element("button", { className: "back", hidden: true });
  const isSwitch = input.type === "checkbox";
  let current = null;  // exactly, where the input rounds it to a step
  let original = null;  // from before the user's changes

  function display(value) {
    current = value;
    input[isSwitch ? "checked" : "value"] = value;
    setText(output, field.range ? inWords(value, field) : "");
    back.hidden = original === null || original === value;
    if (!back.hidden) {
      setText(back, `↩ ${inWords(original, field)}`);
      back.ariaLabel = back.title = `Put ${field.label} back to ${inWords(original, field)}`;
    }
  }

  function set(value) {
    if (back.hidden) original = current;
    display(value);
    changed(value);
  }

  input.oninput = () => {
    if (isSwitch) set(Number(input.checked));
    else set(field.range ? Number(input.value) : input.value);
  };
  back.onclick = () => set(original);
  const slider = field.range && sliderTrack(input, set);
  const parts = slider ? [output, slider.track] : [input];
  const row = element("div", { className: "control" }, element("span", {}, field.label), back, ...parts);

  function show(value) {
    if (value === current || slider?.isHeld()) return;
    original = null;  // a cue or someone else has set it since, so the old value is out of date
    display(value);
  }
  return { row, show };
}
