// Searching and sorting the table of students, and keys that stand for a click.
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

addEventListener("input", ({ target }) => {
  if (target.id !== "search") return;
  const words = plain(target.value).split(/[\s,]+/);
  for (const row of document.querySelectorAll("#students tbody tr")) {
    row.searchText ??= plain(`${row.textContent} ${row.dataset.also ?? ""}`);
    row.hidden = !words.every((word) => row.searchText.includes(word));
  }
});

addEventListener("keydown", ({ target, key }) => {
  if (target.id === "search" && key === "Enter") {
    document.querySelector("#students tbody tr:not([hidden]) a")?.click();
  }
});

addEventListener("click", ({ target }) => {
  const heading = target.closest("#students th");
  if (!heading) return;
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = (a, b) =>
    a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
  const body = heading.closest("table").tBodies[0];
  const column = heading.cellIndex;
  body.replaceChildren(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
});

const FIELD = "input:not([type=checkbox]), textarea, select";

function isShortcut(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target.matches(FIELD));
}

// Clicks or focuses the element that has this key in its data-key, and says if there is one.
function press(key) {
  const element = document.querySelector(`[data-key~="${CSS.escape(key)}"]`);
  if (element?.matches(FIELD)) {
    element.closest("details")?.setAttribute("open", "");
    element.focus();
    element.select?.();
  } else element?.click();
  return Boolean(element);
}
