// Each form names what it does in `data-does`. Text from the service only ever goes into `textContent`.

async function send(url, { method = "POST", body, headers = {} } = {}) {
  headers["X-Design-Jury-Page"] = "1";
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(url, { method, body, headers }).catch(() => {
    throw new Error("The service cannot be reached. Try again.");
  });
  const reply = await response.json().catch(() => null);
  if (!response.ok) throw new Error(reply?.error?.message ?? `The service answered with HTTP ${response.status}.`);
  return reply;
}

const actions = {
  async signIn(form) {
    const token = form.elements.token.value.trim();
    if (!/^[!-~]+$/.test(token)) throw new Error("That token is not known here.");
    await send("/session", { headers: { Authorization: `Bearer ${token}` } });
    const next = new URLSearchParams(location.search).get("next") ?? "";
    location.replace(/^(\/[\w-]+)+$/.test(next) ? next : "/");
  },

  async signOut() {
    await send("/session", { method: "DELETE" });
    location.assign("/sign-in");
  },

  async submit(form) {
    const fields = new FormData(form);
    for (const [name, value] of [...fields]) {
      if (!(value instanceof File ? value.name : value.trim())) fields.delete(name);
    }
    if (!["file", "design", "brief", "question"].some((name) => fields.has(name))) {
      throw new Error(form.elements.file ? "Choose a file, paste a design or write a brief." : "Write a question.");
    }
    // Kept until the form changes, so that sending it again after a lost reply starts no second run.
    form.dataset.key ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
    const headers = { "Idempotency-Key": form.dataset.key };
    const text = { ...Object.fromEntries(fields), panel: fields.has("panel") ? fields.getAll("panel") : null };
    const [url, body] = fields.has("file") ? ["/api/runs/upload", fields] : ["/api/runs", text];
    const run = await send(url, { body, headers });
    form.dataset.key = "";
    location.assign(`/runs/${run.run_id}`);
  },

  async decide(form, button) {
    const body = { action: button.value, note: form.elements.note.value, round: Number(form.dataset.round) };
    await send(form.dataset.url, { body });
    location.assign(location.pathname);
  },

  async act(form) {
    await send(form.dataset.url);
    location.assign(location.pathname);
  },
};

function wire(form) {
  const problem = form.querySelector(".problem") ?? document.createElement("p");
  form.addEventListener("input", () => (form.dataset.key = ""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    problem.textContent = "";
    try {
      await actions[form.dataset.does](form, event.submitter);
    } catch (error) {
      problem.textContent = error.message;
    }
    form.ariaBusy = "false";
  });
}

function acceptDrops(zone) {
  const input = zone.querySelector("input");
  const remove = zone.querySelector("button");
  const changed = () => input.dispatchEvent(new Event("input", { bubbles: true }));
  input.addEventListener("input", () => {
    input.form.elements.design.disabled = input.files.length > 0;
    remove.hidden = input.files.length === 0;
  });
  remove.addEventListener("click", () => {
    input.value = "";
    input.focus();
    changed();
  });
  // On the whole page, since a near miss would make the browser leave it for the file.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind !== "drop") return;
      const isOne = event.dataTransfer.files.length === 1;
      input.form.querySelector(".problem").textContent = isOne ? "" : "Drop one file at a time.";
      if (isOne) input.files = event.dataTransfer.files;
      changed();
    });
  }
}

function element(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function watch(seats) {
  const stages = document.querySelector("#stages");
  const rows = new Map();
  const events = new EventSource(seats.dataset.events);
  events.addEventListener("progress", ({ data }) => {
    const { kind, seat, text } = JSON.parse(data);
    if (kind === "started") {
      rows.clear();
      seats.replaceChildren();
      stages.replaceChildren();
    } else if (seat) {
      if (!rows.has(seat)) rows.set(seat, seats.appendChild(document.createElement("li")));
      rows.get(seat).className = kind;
      rows.get(seat).replaceChildren(element("b", seat), element("span", text));
    } else {
      stages.append(element("p", text));
    }
    document.querySelector("#state").textContent = "At work";
    document.querySelector("#unmanned")?.remove();
  });
  events.addEventListener("end", () => {
    events.close();
    location.reload();
  });
  // The browser reconnects by itself, unless it was refused.
  events.addEventListener("error", () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), 3000);
  });
}

function signInByLink(form) {
  if (!location.hash) return;
  form.elements.token.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  form.requestSubmit();
}

document.querySelectorAll("form[data-does]").forEach(wire);
document.querySelectorAll(".drop").forEach(acceptDrops);
document.querySelectorAll("#seats").forEach(watch);
for (const form of document.querySelectorAll("[data-does=signIn]")) {
  signInByLink(form);
  addEventListener("hashchange", () => signInByLink(form));
}
