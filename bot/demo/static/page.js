// Appended to SimCord's app.js, whose `ui`, `state`, `actions` and `timeline` it uses.
{
  const SENDS = ["run_command", "click", "select", "modal_submit", "send_message"];
  const GLIMPSE_PIXELS = 120;
  const RETRY_MILLISECONDS = 50;

  let following = true; // Until the visitor scrolls, and again once they act.
  let newestId = null; // Null while a viewer's channel has yet to be drawn.
  let replyId = null; // The first of the messages that arrived last: a result, not its welcome.
  let pressedId = null;
  let pressedText = null;
  let byButton = false;

  const messages = () => [...ui.messageList.querySelectorAll(".channel-message")];
  const idOf = (message) => BigInt(message.dataset.messageId);
  const textOf = (id) => JSON.stringify(state.snapshot?.messages?.[id]?.embeds);
  // A panel that arrives with its table has the player's cards as well as the moves.
  const isPlayedFrom = (id) => {
    const message = messages().find((message) => idOf(message) === id);
    return message.querySelector(".embed-card") && message.querySelector(".component-button");
  };

  /** Where the timeline has to be scrolled for a message to be at its top. */
  function topOf(id) {
    const message = messages().find((message) => idOf(message) === id);
    if (!message) return Infinity;
    const [box, view] = [message, ui.timeline].map((element) => element.getBoundingClientRect());
    // A table that is too tall to fit keeps its buttons under the visitor's finger.
    const overflow = id === pressedId && byButton ? Math.max(0, box.height - view.height) : 0;
    return ui.timeline.scrollTop + box.top - view.top + overflow;
  }

  function noteArrivals() {
    const arrived = messages().map(idOf).filter((id) => id > (newestId ?? 0n));
    if (!arrived.length) return;
    replyId = newestId === null ? arrived.at(-1) : (arrived.findLast(isPlayedFrom) ?? arrived[0]);
    newestId = arrived.at(-1);
  }

  /** Scroll as far down as keeps the answer's first line in view. */
  function follow() {
    noteArrivals();
    if (!following) return;
    const [pressed, reply] = [topOf(pressedId), topOf(replyId)];
    const bothFit = reply - pressed < ui.timeline.clientHeight - GLIMPSE_PIXELS;
    const wasEdited = pressedId !== null && textOf(pressedId) !== pressedText;
    const top = replyId === null || (wasEdited && bothFit) ? pressed : reply;
    ui.timeline.scrollTop = Math.min(top, ui.timeline.scrollHeight);
  }

  function noteAction(kind, body) {
    following = true;
    replyId = null;
    if (kind === "viewer") newestId = null;
    if (kind === "modal_submit") return; // The form answers for the message that opened it.
    const pressed = /^message:(\d+):/.exec(body?.control_key ?? "");
    pressedId = pressed && BigInt(pressed[1]);
    pressedText = textOf(pressedId);
    byButton = kind === "click";
  }

  // SimCord drops a command that is sent while suggestions for it are still being fetched.
  const send = actions.dispatch;
  let retry;
  actions.dispatch = (kind, body, metadata) => {
    if (kind === "run_command") {
      clearTimeout(retry);
      if (actions.admissionBlocked() && state.pendingAction?.kind !== kind && !state.closed) {
        retry = setTimeout(dispatch, RETRY_MILLISECONDS, kind, body, metadata);
        return;
      }
    }
    if (SENDS.includes(kind) || kind === "viewer") noteAction(kind, body);
    send(kind, body, metadata);
  };

  // Enter sends a command that needs no option. SimCord would add the first option in its list,
  // which now takes an arrow key first, or do nothing once a redraw has taken the focus away.
  let lastKey = "";
  document.addEventListener("keydown", (event) => {
    const chip = document.querySelector(".command-chip");
    const onCommand = chip && [chip, document.body].includes(event.target);
    if (onCommand && event.key === "Enter" && !lastKey.startsWith("Arrow")) {
      event.preventDefault();
      event.stopPropagation();
      chip.form.requestSubmit();
    }
    lastKey = event.key;
  }, { capture: true });

  const ready = timeline.ready;
  timeline.ready = () => {
    ready();
    follow();
  };
  const resized = new ResizeObserver(() => requestAnimationFrame(follow));
  resized.observe(ui.messageList);
  resized.observe(ui.timeline);
  const letGo = () => { following = false; };
  for (const gesture of ["wheel", "pointerdown", "keydown"]) {
    ui.timeline.addEventListener(gesture, letGo, { passive: true, capture: true });
  }
  for (const button of [ui.historyOlder, ui.historyNewer, ui.newMessages]) {
    button.addEventListener("click", letGo);
  }
}
