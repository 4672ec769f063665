const byId = (id) => document.getElementById(id);
const form = byId("filter");
const entries = [...document.querySelectorAll(".entry")].map((element) => ({
  element,
  claim: element.querySelector(".claim"),
  text: element.textContent.toLowerCase(),
}));

function applyFilter() {
  const words = byId("filter-text").value.toLowerCase().split(/\s+/).filter(Boolean);
  const verdict = byId("filter-verdict").value;
  const twins = byId("filter-twins").checked;
  for (const { element, claim, text } of entries) {
    element.hidden = !(
      (!verdict || claim.dataset.verdict === verdict) &&
      (twins || !claim.classList.contains("twin")) &&
      words.every((word) => text.includes(word))
    );
  }
  const shown = entries.filter(({ element }) => !element.hidden).length;
  for (const section of document.querySelectorAll("main > section")) {
    section.hidden = shown < entries.length && !section.querySelector(".entry:not([hidden])");
  }
  byId("filter-count").value = `${shown} of ${entries.length} claims`;
}

// A link must reach its claim even when the filter hides it.
function reveal(hash) {
  const target = byId(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    form.reset();
    applyFilter();
  }
  if (target.matches(".claim")) target.querySelector("details").open = true;
  target.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", applyFilter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) reveal(link.hash);
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const details of openedForPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
});

applyFilter();
reveal(location.hash);
