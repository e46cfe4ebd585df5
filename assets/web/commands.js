// Commands to the studio. Each bears the time of its press by the studio's clock, and is dropped
// there if it comes late. Sending one again only asks what became of it.
const ASK_AGAIN = 40, ASK_AFTER_FAILURE = 400;
const NO_ANSWER = 2500;  // longer than the studio's own limit, so it can no longer be carried out
let studio = null;  // its run, its clock in seconds, and our own clock when we heard that

const timeOfDay = () => new Date().toTimeString().slice(0, 8);

function setClock({ run, clock }) {
  studio = { run, clock, heard: performance.now() };
}

// The clock's reading took time to get here, so a press seems a little older than it is: never newer.
function newCommand(address, value) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const pressed = studio.clock + (performance.now() - studio.heard) / 1000;
  return { id, run: studio.run, pressed, address, value };
}

async function outcomeOf(command) {
  for (;;) {
    try {
      const answer = await ask("/command", { method: "POST", body: JSON.stringify(command) });
      const outcome = await answer.json();
      if (outcome.result !== "waiting") return outcome;
      await pause(ASK_AGAIN);
    } catch (error) {
      // An earlier try may have been heard, as by a studio that has since taken a new token.
      if (error instanceof Refusal) return { result: "unknown", detail: error.message };
      await pause(ASK_AFTER_FAILURE);
    }
  }
}

function describe(what, { result, detail }) {
  if (result === "done") return `${what} did happen. Its answer came late.`;
  if (result === "unknown") return `${what} may or may not have happened, and cannot happen now. ${detail}`;
  return `${what} did not happen. ${detail}`;
}

// Resolves to the outcome, and warns unless that is a prompt "done". `what` names it in a warning.
async function deliver(command, what, subject = command.id) {
  const time = timeOfDay();
  const tell = (outcome) => warn(subject, `${time} ${describe(what, outcome)}`);
  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    tell({ result: "unknown", detail: "The studio has not answered." });
  }, NO_ANSWER);
  const outcome = await outcomeOf(command);
  clearTimeout(timer);
  if (overdue || outcome.result !== "done") tell(outcome);
  return outcome;
}

async function send(what, address, value) {
  if (studio) return deliver(newCommand(address, value), what);
  const outcome = { result: "refused", detail: "The page has not reached the studio yet." };
  warn(address, `${timeOfDay()} ${describe(what, outcome)}`);
  return outcome;
}

// Returns a function that sends a control's values one at a time, so that none overtakes another.
// Of those that pile up meanwhile, only the last is sent.
function valueSender(what, address) {
  let next = null, sending = null;
  async function drain() {
    while (next) {
      const command = next;
      next = null;
      await deliver(command, what, address);
    }
    sending = null;
  }
  return (value) => {
    next = newCommand(address, value);
    return (sending ??= drain());
  };
}
