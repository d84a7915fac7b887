// Appended to SimCord's app.js: the players and their roles, the clock, and the typed verbs.
const demoControls = (() => {
  const VERB = /^(wait|as|all)(?:\s+(.*))?$/is;
  const NOTE_MILLISECONDS = 6000;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const button = (id) => make("button", { id, type: "button", className: "toolbar-button" });
  const [everyone, roster] = [button("demo-everyone"), button("demo-players")];
  const skip = make("select", { id: "demo-skip" });
  const clock = make("time", { id: "demo-clock" });
  const list = make("div", { id: "demo-list", hidden: true });
  const note = make("div", { id: "demo-note", role: "status", hidden: true });
  const bar = make("div", { id: "demo-bar" }, roster, everyone, skip);

  let demo = null; // The last that the server said, which outlasts a lost connection.
  let drawn = "";
  let busy = false;
  let noteTimer;

  /** A line above the channel. Without `lasting`, it goes away by itself. */
  function say(text, { refused = false, lasting = false } = {}) {
    clearTimeout(noteTimer);
    Object.assign(note, { textContent: text ?? "", hidden: !text });
    note.classList.toggle("is-refusal", refused);
    if (text && !lasting) noteTimer = setTimeout(say, NOTE_MILLISECONDS);
  }

  const isArmed = () => everyone.ariaPressed === "true";
  function arm(armed) {
    everyone.ariaPressed = String(armed);
    say(armed ? demo.words.armed : "", { lasting: true });
  }

  function showList(shown) {
    list.hidden = !shown;
    roster.ariaExpanded = String(shown);
  }

  /** Resolves to whether it was done. */
  async function order(verb, rest, messageId) {
    if (busy) return false;
    busy = true;
    bar.ariaBusy = "true";
    say("…", { lasting: true });
    try {
      const body = { kind: "demo", verb, rest, message_id: messageId };
      const answer = await request("/api/action", "POST", body);
      say(answer.said, answer);
      session.invalidate(); // A poll that is under way would bring what was there before.
      await session.readState();
      if (answer.become) dispatch("viewer", { viewer_id: answer.become });
      return !answer.refused;
    } catch {
      say(demo.words.away, { refused: true });
      return false;
    } finally {
      busy = false;
      bar.ariaBusy = "false";
    }
  }

  function showTime() {
    const now = new Date(Date.now() + demo.skipped * 1000);
    const style = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" };
    const time = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
    clock.dateTime = now.toISOString();
    clock.textContent = now.toLocaleString(state.profile.locale, { ...style, ...time });
  }

  function row({ id, name, roles }) {
    const badges = roles.map((role) => make("span", { className: "demo-role" }, role));
    const onclick = () => {
      showList(false);
      dispatch("viewer", { viewer_id: id });
    };
    const ariaCurrent = String(id === state.viewerId);
    return make("button", { type: "button", onclick, ariaCurrent }, make("b", {}, name), ...badges);
  }

  function draw() {
    const { words, skips, players } = demo;
    const { locale } = state.profile;
    if (!bar.isConnected) {
      ui.viewer.parentElement.after(bar);
      ui.action.before(clock);
      ui.toolbar.append(list, note);
      setInterval(showTime, 1000);
    }
    showTime();
    // Drawing a menu or a list again would close it under the visitor's finger.
    const now = JSON.stringify([words, players, locale, state.viewerId]);
    if (now === drawn) return;
    drawn = now;
    document.documentElement.lang = locale;
    roster.textContent = words.players;
    everyone.textContent = words.everyone;
    everyone.title = words.armed;
    skip.ariaLabel = words.skip;
    const spans = skips.map(([seconds, count, unit]) => {
      const span = count.toLocaleString(locale, { style: "unit", unit, unitDisplay: "long" });
      return new Option(span, seconds);
    });
    skip.replaceChildren(new Option(words.skip, ""), ...spans);
    list.replaceChildren(...players.map(row));
    const viewer = players.find(({ id }) => id === state.viewerId);
    if (viewer) sessionStorage.setItem("player", viewer.name);
  }

  const drawSimCord = renderSnapshot;
  renderSnapshot = (snapshot, ...rest) => {
    drawSimCord(snapshot, ...rest);
    demo = snapshot.demo ?? demo;
    if (demo) draw();
  };

  everyone.ariaPressed = roster.ariaExpanded = bar.ariaBusy = "false";
  everyone.addEventListener("click", () => arm(!isArmed()));
  roster.addEventListener("click", () => showList(list.hidden));
  document.addEventListener("pointerdown", ({ target }) => {
    if (!list.contains(target) && target !== roster) showList(false);
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && showList(false));
  skip.addEventListener("change", () => {
    if (skip.value) void order("wait", skip.value);
    skip.value = "";
  });

  // A ping leads to its player's seat. A link to a table leads to its message, not to Discord.
  ui.messageList.addEventListener("click", (event) => {
    const pinged = demo?.players.find(({ name }) => event.target.textContent === `@${name}`);
    if (pinged) dispatch("viewer", { viewer_id: pinged.id });
    const link = event.target.closest('a[href^="https://discord.com/channels/"]');
    if (link) {
      event.preventDefault();
      const titled = [...ui.messageList.querySelectorAll(".embed-title")]
        .findLast(({ textContent }) => textContent.includes(link.textContent));
      titled?.closest(".channel-message").scrollIntoView();
    }
  });

  /** A line that is refused stays in the box, to be mended. */
  async function obeyTyped(line, verb, rest = "") {
    if ((await order(verb.toLowerCase(), rest)) && ui.composer.value === line) {
      ui.composer.value = "";
      ui.composer.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }

  const send = actions.dispatch;
  actions.dispatch = (kind, body, metadata) => {
    const typed = demo && kind === "send_message" && VERB.exec(body.content.trim());
    if (typed) {
      void obeyTyped(body.content, typed[1], typed[2]);
    } else if (kind === "click" && isArmed()) {
      const control = `[data-control-key="${CSS.escape(body.control_key)}"] .button-label`;
      const label = ui.messageList.querySelector(control)?.textContent ?? "";
      arm(false);
      void order("all", label, body.control_key.split(":")[1]);
    } else {
      send(kind, body, metadata);
    }
  };

  return { say, words: () => demo?.words };
})();
