// Sends dropped or chosen files in pieces, then opens the preview.
const PIECE_BYTES = 8 * 2 ** 20;
const AT_ONCE = 4;
const RETRY_SECONDS = [1, 2, 4, 8, 15, 30, 60, 60];

const zone = document.getElementById("drop");
const sending = document.getElementById("sending");
const bar = sending.querySelector("progress");
const status = sending.querySelector("p");
const failure = document.getElementById("failure");

async function call(method, address, body) {
  for (const wait of [...RETRY_SECONDS, null]) {
    const headers = { "X-CSRFToken": zone.dataset.csrf };
    const response = await fetch(address, { method, body, headers }).catch(() => null);
    if (response?.ok) return response.json();
    if (response && response.status < 500) {
      const reply = await response.json().catch(() => ({}));
      throw new Error(reply.detail ?? `The server refused the upload (${response.status}).`);
    }
    if (wait === null) throw new Error("The server cannot be reached, or a file cannot be read.");
    status.textContent = "The connection is down. Trying again…";
    await new Promise((resolve) => setTimeout(resolve, wait * 1000));
  }
}

// The same files, chosen again after a closed tab or a long outage, go on where they stopped.
async function begin(files) {
  // Not by name: names tell the truth, and an annotator may use this browser next.
  const sum = (part) => files.reduce((total, each) => total + BigInt(part(each)), 0n);
  const parts = [() => 1, (f) => f.name.length, (f) => f.file.size, (f) => f.file.lastModified];
  const listing = [zone.dataset.kind, ...parts.map(sum)].join();
  const cut = JSON.parse(localStorage.getItem(zone.dataset.imports));
  if (cut?.listing === listing) {
    const received = await call("GET", `${zone.dataset.imports}${cut.id}/files/`).catch(() => null);
    if (received) return { ...cut, received: new Map(Object.entries(received)) };
  }
  const { id, page } = await call("POST", `${zone.dataset.imports}?kind=${zone.dataset.kind}`);
  localStorage.setItem(zone.dataset.imports, JSON.stringify({ id, page, listing }));
  return { id, page, received: new Map() };
}

async function upload(files) {
  if (!files.length) throw new Error("There are no files in that.");
  bar.max = files.reduce((total, { file }) => total + file.size + 1, 0);
  bar.value = 0;
  const { id, page, received } = await begin(files);
  const address = `${zone.dataset.imports}${id}/`;
  const queue = files.values();
  let sent = 0;
  const sender = async () => {
    for (const { name, file } of queue) {
      const start = received.get(name) ?? 0;
      bar.value += start;
      for (let offset = start; offset === 0 || offset < file.size; offset += PIECE_BYTES) {
        const piece = file.slice(offset, offset + PIECE_BYTES, "application/octet-stream");
        const query = new URLSearchParams({ name, offset, size: file.size });
        await call("PUT", `${address}files/?${query}`, piece);
        bar.value += piece.size;
      }
      bar.value += 1;
      status.textContent = `Sent ${++sent} of ${files.length} files. Keep this page open.`;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sender));
  await call("POST", `${address}read/`);
  localStorage.removeItem(zone.dataset.imports);
  return page;
}

async function start(gathering) {
  const stay = (event) => event.preventDefault();
  [zone.hidden, sending.hidden, failure.hidden] = [true, false, true];
  status.textContent = "Sending. Keep this page open.";
  addEventListener("beforeunload", stay);
  try {
    const page = await upload(await gathering).finally(() => removeEventListener("beforeunload", stay));
    location.assign(page);
  } catch (error) {
    failure.textContent = `Nothing was imported. ${error.message} Add the same files again to go on.`;
    [zone.hidden, sending.hidden, failure.hidden] = [false, true, false];
  }
}

async function filesUnder(entries) {
  const found = [];
  for (const entry of entries) {
    if (entry.isFile) {
      found.push({ name: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) });
      continue;
    }
    // A folder gives its entries a hundred at a time.
    const reader = entry.createReader();
    let batch;
    while ((batch = await new Promise((...ends) => reader.readEntries(...ends))).length) {
      for (const file of await filesUnder(batch)) found.push(file);
    }
  }
  return found;
}

const named = (files) => [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));

function sendChosen() {
  for (const input of zone.querySelectorAll("input[type=file]")) {
    if (input.files.length) start(named(input.files));
    input.value = "";
  }
}

zone.addEventListener("change", sendChosen);
sendChosen(); // on a slow connection, they may have chosen before this script came
// The whole window takes a drop, since a near miss would make the browser open the file instead.
addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
addEventListener("dragleave", () => zone.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!zone.hidden) start(entries.length ? filesUnder(entries) : named(event.dataTransfer.files));
});
