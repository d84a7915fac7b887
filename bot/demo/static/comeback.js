// Appended to SimCord's app.js: a page whose demo has stopped goes on once it is back.
{
  const LOOK_MILLISECONDS = 500;
  let told = false;

  const isLost = () =>
    state.closed || state.diagnostics.some(({ code }) => code === "bootstrap-failed");

  function tell(word) {
    demoControls.say(word && demoControls.words()?.[word], { refused: true, lasting: true });
    told = Boolean(word);
  }

  /** Opens a page before it reloads, since a demo that is just stopping still answers. */
  async function look() {
    if (isLost()) {
      try {
        const { id } = (await request("/api/pages", "POST", {}, null)).context;
        await request(`/api/pages/${id}`, "DELETE", undefined, id);
        return location.reload();
      } catch (error) {
        if (error.status === 401) return tell("moved");
        tell("away");
      }
    } else if (["error", "uncertain"].includes(state.transport.state)) {
      tell("away");
    } else if (told) {
      tell(null);
    }
    setTimeout(look, LOOK_MILLISECONDS);
  }
  setTimeout(look, LOOK_MILLISECONDS);
}
