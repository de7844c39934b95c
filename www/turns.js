// The turns that are not yet answered, one at a time. A turn is asked for again on each new socket, from the frame
// that it had reached, so an outage loses no message and a run goes on as itself.
import * as chat from "./chat.js";

export function createTurns(send) {
  const open = [];
  let current;

  function resume() {
    if (open.length === 0) return;
    const [{ id, scenario, received }] = open;
    send(JSON.stringify({ id, scenario, from: received }));
  }

  return {
    resume,
    /** Of the turn that got the last frame. */
    currentAnswer: () => current?.answer,
    clear: () => void (open.length = 0),

    ask(scenario, question) {
      open.push({ id: crypto.randomUUID(), scenario, received: 0, answer: chat.addTurn(question) });
      if (open.length === 1) resume();
    },

    receive(frame) {
      [current] = open;
      current.received += 1;
      chat.write(current.answer, frame);
      if (frame.type !== "end_of_turn") return;
      open.shift();
      resume();
    },
  };
}
