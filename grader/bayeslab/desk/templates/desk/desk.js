// The server renders every page. This sends forms and swaps pages in without a reload, so that
// keys which are pressed in quick succession act in order, each on the page that the last one left.
const notice = document.querySelector("#notice");
const waitingKeys = [];
let jobs = 0;
let lastJob = Promise.resolve();
let noticeTimer;
let shownPath = location.pathname;

function tell(text, refused = false) {
  notice.textContent = text;
  notice.className = refused ? "refused" : "";
  clearTimeout(noticeTimer);
  if (!refused) noticeTimer = setTimeout(() => (notice.textContent = ""), 2500);
}

function inTurn(job) {
  jobs += 1;
  document.body.ariaBusy = "true";
  lastJob = lastJob
    .then(job)
    .catch((error) => {
      waitingKeys.length = 0; // they were meant for the page that should have followed
      document.querySelector("#ticks")?.reset();
      tell(error instanceof TypeError ? "Not saved: the desk does not answer." : error.message, true);
    })
    .then(() => {
      jobs -= 1;
      if (!jobs) document.body.ariaBusy = null;
      pressWaitingKeys();
    });
}

async function request(address, options) {
  const response = await fetch(address, options);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return { address: response.url, text };
}

// What a marker has typed and not sent yet.
function drafts() {
  const fields = document.querySelectorAll("[method=post] :is(textarea, input:not([type]))[id]");
  return [...fields].filter((field) => field.value !== field.defaultValue);
}

function swapIn(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const old of document.querySelectorAll("details[id]:not([id^=task-])")) {
    page.getElementById(old.id)?.toggleAttribute("open", old.open);
  }
  document.title = page.title;
  document.querySelector("#page").replaceWith(page.querySelector("#page"));
}

async function goTo(address, remember = true) {
  for (const form of new Set(drafts().map((field) => field.form))) {
    if ("keep" in form.dataset) await send(form, new FormData(form));
  }
  if (drafts().length && !confirm("Leave this page without saving what you typed?")) return;
  const page = await request(address);
  if (remember) history.pushState(null, "", page.address);
  shownPath = location.pathname;
  if (notice.className) tell("");
  swapIn(page.text);
  scrollTo(0, 0);
  showSlip();
}

function showSlip() {
  const line = document.querySelector("#code div.slip");
  const pane = document.querySelector("#code");
  if (line) pane.scrollTop = line.getBoundingClientRect().top - pane.getBoundingClientRect().top - 160;
}
showSlip();

async function refresh() {
  const page = await request(location.href);
  if (jobs > 1) return; // a later click is on its way, and this page would not show it
  const typed = drafts().map(({ id, value }) => [id, value]);
  const { file, line } = document.querySelector("#line-form:not([hidden])")?.elements ?? {};
  const focused = document.activeElement.id;
  const scrolled = document.querySelector(".beside")?.scrollTop;
  const chosen = document.querySelector("#question")?.value;
  const leftOut = [...document.querySelectorAll("[name=student][type=checkbox]:not(:checked)")];
  swapIn(page.text);
  if (file) openLineForm(document.querySelector(`[data-file="${CSS.escape(file.value)}"] [data-line="${line.value}"]`));
  for (const [id, value] of typed) document.getElementById(id).value = value;
  for (const box of leftOut) document.querySelector(`[value="${CSS.escape(box.value)}"]`).checked = false;
  if (chosen && typed.length) document.querySelector("#question").value = chosen;
  document.querySelector(".beside")?.scrollTo(0, scrolled);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

async function send(form, data) {
  const reply = await request(form.getAttribute("action"), { method: "POST", body: data });
  tell(reply.text);
  for (const field of drafts()) if (field.form === form) field.value = field.defaultValue;
  if (form.id === "line-form") form.hidden = true;
}

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  if (form.sending && form.id !== "ticks") return; // a double click
  const data = new FormData(form);
  form.sending = true;
  if (document.activeElement.matches(FIELD)) document.activeElement.blur(); // keys act again
  if (form.getAttribute("action") === "/write") tell("Writing…");
  inTurn(async () => {
    try {
      await send(form, data);
      await (form.dataset.then ? goTo(form.dataset.then) : refresh());
    } finally {
      form.sending = false;
    }
  });
});

addEventListener("change", ({ target }) => target.form?.id === "ticks" && target.form.requestSubmit());

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([download])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    inTurn(() => goTo(link.href));
  }
  const line = event.target.closest("#code [data-line]");
  if (line && getSelection().isCollapsed) openLineForm(line);
  if (event.target.closest("#choose-line")) {
    focusLine(document.querySelector("#code div.slip") ?? document.querySelector("#code [data-line]"));
  }
});

addEventListener("popstate", () => {
  if (location.pathname !== shownPath) inTurn(() => goTo(location.href, false));
});
addEventListener("beforeunload", (event) => (drafts().length || jobs) && event.preventDefault());

function focusLine(line) {
  if (!line) return;
  line.tabIndex = -1;
  line.focus();
}

function openLineForm(line) {
  const form = document.querySelector("#line-form");
  form.elements.file.value = line.parentNode.dataset.file;
  form.elements.line.value = line.dataset.line;
  line.after(form);
  form.hidden = false;
  form.elements.comment.focus();
}

function pressWaitingKeys() {
  while (!jobs && waitingKeys.length) {
    const [key, field] = [waitingKeys.shift(), document.activeElement];
    if (key === "Enter") {
      const unhandled = field.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
      if (unhandled && field.matches(FIELD)) field.form?.requestSubmit();
    } else if (!field.matches(FIELD)) press(key);
    else document.execCommand("insertText", false, key);
  }
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (key === "Escape") {
    if (target.id === "line-comment" && !target.value) target.form.hidden = true;
    if (target.id === "points") target.value = target.defaultValue;
    target.blur();
  } else if (target.matches("[data-line]") && (step || key === "Enter")) {
    event.preventDefault();
    const lines = [...document.querySelectorAll("#code [data-line]")];
    if (step) focusLine(lines[lines.indexOf(target) + step]);
    else openLineForm(target);
  } else if (target.matches("textarea") && key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (isShortcut(event) && jobs && (key.length === 1 || key === "Enter")) {
    event.preventDefault();
    waitingKeys.push(key);
  } else if (isShortcut(event) && !jobs && press(key)) {
    event.preventDefault();
  }
});
