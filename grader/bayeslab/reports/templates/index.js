const table = document.querySelector("#students");
const body = table.tBodies[0];
const dialog = document.querySelector("dialog");

document.querySelector("#search").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
});

const headings = [...table.tHead.rows[0].cells];
const collator = new Intl.Collator(undefined, { numeric: true });
headings.forEach((heading, column) =>
  heading.addEventListener("click", () => {
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = (a, b) =>
      a.dataset.value ? a.dataset.value - b.dataset.value : collator.compare(a.textContent, b.textContent);
    const rows = [...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    body.replaceChildren(...rows);
  }),
);

async function showStudent() {
  const key = decodeURIComponent(location.hash.slice(1));
  const packed = document.querySelector(`script[data-key="${CSS.escape(key)}"]`);
  if (!packed) return dialog.close();
  const bytes = Uint8Array.from(atob(packed.textContent), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  // The grader rendered and escaped this HTML.
  dialog.querySelector("main").innerHTML = await new Response(stream).text();
  dialog.showModal();
  dialog.scrollTop = 0;
}
addEventListener("hashchange", showStudent);
dialog.addEventListener("close", () => history.replaceState(null, "", location.pathname));
showStudent();
