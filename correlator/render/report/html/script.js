// What the report's page does once it is loaded: it sorts and filters tables, links source lines
// with their instructions, opens the loop that the address names, and switches between light and
// dark. The page can be read without it.
"use strict";

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector));
}

/**
 * Numbers start from the largest and text from A. A number that is not known comes last.
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} title
 */
function sortBy(body, title) {
  const isNumber = title.classList.contains("number");
  const before = title.getAttribute("aria-sort");
  const descends = before ? before === "ascending" : isNumber;
  for (const other of all(title.parentElement || title, "th"))
    other.removeAttribute("aria-sort");
  title.setAttribute("aria-sort", descends ? "descending" : "ascending");

  const keyed = Array.from(body.rows, row => {
    const cell = row.cells[title.cellIndex];
    return { row, number: Number(cell.dataset.value), text: cell.textContent || "" };
  });
  const collator = new Intl.Collator("en", { numeric: true });
  keyed.sort((a, b) => {
    const order = isNumber ? a.number - b.number : collator.compare(a.text, b.text);
    if (Number.isNaN(order))
      return Number(Number.isNaN(a.number)) - Number(Number.isNaN(b.number));
    return descends ? -order : order;
  });
  body.append(...keyed.map(entry => entry.row));
}

/**
 * Keeps the rows that have every word.
 * @param {HTMLTableSectionElement} body
 * @param {string} query
 */
function filterBy(body, query) {
  const words = query.toLowerCase().split(/\s+/);
  for (const row of Array.from(body.rows)) {
    const text = Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every(word => text.includes(word));
  }
}

/** @param {Element} sheet */
function enliven(sheet) {
  const body = sheet.querySelector("tbody");
  const filter = sheet.querySelector("input");
  if (!body)
    return;
  for (const title of Array.from(sheet.querySelectorAll("th")))
    title.addEventListener("click", () => sortBy(body, title));
  if (filter)
    filter.addEventListener("input", () => filterBy(body, filter.value));
}

/**
 * Lights the rows, in all panes, of the source line that the pointer is on. A click also brings
 * them into view in the other panes.
 * @param {Element} listing
 * @param {Event} event
 */
function lightLine(listing, event) {
  const pointed = event.target instanceof Element && event.target.closest("[data-line]");
  const line = pointed ? pointed.getAttribute("data-line") : null;
  for (const row of all(listing, "[data-line]"))
    row.classList.toggle("lit", row.getAttribute("data-line") === line);
  if (event.type !== "click")
    return;
  for (const pane of all(listing, ".scroll")) {
    const first = pane.querySelector(".lit");
    if (first && !pane.contains(pointed || null))
      pane.scrollTop += first.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  }
}

function openLinkedLoop() {
  const target = document.querySelector(":target") ||
    document.getElementById(location.hash.slice(1));
  if (!(target instanceof HTMLDetailsElement))
    return;
  for (const fold of all(document, "details"))
    if (fold.contains(target))
      fold.setAttribute("open", "");
  target.scrollIntoView();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
}

all(document, ".sheet").forEach(enliven);
for (const listing of all(document, ".listing"))
  for (const type of ["mouseover", "mouseleave", "click"])
    listing.addEventListener(type, event => lightLine(listing, event));
for (const button of all(document, "#theme"))
  button.addEventListener("click", switchTheme);
// A link that is followed twice leaves the address as it is.
for (const link of all(document, "a[href^='#']"))
  link.addEventListener("click", () => setTimeout(openLinkedLoop));
addEventListener("hashchange", openLinkedLoop);
openLinkedLoop();
