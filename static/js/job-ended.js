// Show a job's outcome by reloading, unless that would cancel a click or wipe what was typed.
let occupied = false;
window.addEventListener("beforeunload", () => (occupied = true));
document.addEventListener("input", ({ target }) => (occupied ||= target.form?.method === "post"));
document.addEventListener("job-ended", () => occupied || location.reload());
