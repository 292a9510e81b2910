// What keeps a page up to date must not cancel a click, move the focus or wipe what was typed.
const CONTROLS = "a, button, summary, [tabindex]";
const isPressed = (region) => region.querySelector(`:is(${CONTROLS}):active`);
const nameOf = (control) => control.href ?? control.form?.action ?? control.ariaLabel ?? control.textContent;

// A job's outcome is shown by reloading.
let occupied = false;
window.addEventListener("beforeunload", () => (occupied = true));
document.addEventListener("input", ({ target }) => (occupied ||= target.form?.method === "post"));
document.addEventListener("job-ended", () => occupied || isPressed(document) || location.reload());

document.addEventListener("htmx:before:swap", (event) => {
  const region = event.detail.ctx.target, focused = document.activeElement;
  if (!region.matches("[id][hx-trigger^=every]")) return;
  // A button that is replaced between its press and its release gets no click. The next poll will do.
  if (isPressed(region)) return event.preventDefault();
  if (!region.contains(focused)) return;
  const refocus = () => {
    const controls = document.getElementById(region.id)?.querySelectorAll(CONTROLS) ?? [];
    if (document.activeElement !== document.body) return;
    [...controls].find((each) => nameOf(each) === nameOf(focused))?.focus({ preventScroll: true });
  };
  document.addEventListener("htmx:after:swap", refocus, { once: true });
});
