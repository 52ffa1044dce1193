// Appended to a report, it uses the page as a reader would and replaces it with a log of what it
// saw, one "name: value" on each line.
"use strict";

/** @type {string[]} */
const log = [];

/**
 * @param {string} name
 * @param {unknown} value
 */
function note(name, value) {
  log.push(`${name}: ${value}`);
}

/**
 * @param {string} selector
 * @param {ParentNode} parent
 */
function shown(selector, parent = document) {
  const found = /** @type {HTMLElement[]} */ (Array.from(parent.querySelectorAll(selector)));
  return found.filter(element => !element.closest("[hidden]"));
}

/**
 * @param {HTMLElement} sheet
 * @param {string} title
 */
function titleOf(sheet, title) {
  return shown("th", sheet).filter(cell => cell.textContent === title)[0];
}

/**
 * @param {HTMLElement} sheet
 * @param {string} title
 */
function column(sheet, title) {
  const index = shown("th", sheet).indexOf(titleOf(sheet, title));
  return shown("tbody tr", sheet).map(row => row.children[index].textContent).join(" ");
}

function openLoops() {
  return shown("#hot details[id][open]").map(loop => loop.id).join(" ");
}

function useTables() {
  const functions = shown("#time .sheet")[0], loops = shown("#loops .sheet")[0];
  note("at first", column(functions, "function"));
  for (const title of ["function", "function", "coverage"]) {
    titleOf(functions, title).click();
    note(`by ${title}`, column(functions, title));
  }
  for (let click = 0; click < 2; click++) {
    titleOf(loops, "trips").click();
    note("by trips", column(loops, "loop"));
  }
  const filter = /** @type {HTMLInputElement} */ (shown("input", functions)[0]);
  for (const query of ["LIBBLAS gem", "no such", ""]) {
    filter.value = query;
    filter.dispatchEvent(new Event("input"));
    note(`rows with '${query}'`, shown("tbody tr", functions).length);
  }
}

function useListing() {
  const [source, assembly] = shown("details[open] .listing .scroll");
  const lit = (/** @type {HTMLElement} */ pane, /** @type {string} */ cell) =>
    Array.from(new Set(shown(`.lit ${cell}`, pane).map(code => code.textContent))).join("|");
  const point = (/** @type {HTMLElement} */ pane, /** @type {string} */ text) =>
    shown(".code", pane).filter(code => (code.textContent || "").includes(text))[0]
      .dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
  point(source, "sum +=");
  note("lines of the lit instructions", lit(assembly, "td:last-child"));
  point(assembly, "jne");
  note("lit source", lit(source, ".code"));
}

function useTheme() {
  for (let click = 0; click < 3; click++) {
    note("scheme", getComputedStyle(document.documentElement).colorScheme);
    shown("#theme")[0].click();
  }
}

async function drive() {
  note("open by the address", openLoops());
  note("wider than the window", document.documentElement.scrollWidth > innerWidth);
  const bars = shown(".roles span", shown("details[open]")[0]);
  note("main over tail", (bars[0].offsetWidth / bars[1].offsetWidth).toFixed(1));
  useTables();
  useListing();
  useTheme();
  shown("#loops a").filter(link => link.textContent === "solver.c:20")[0].click();
  await new Promise(resolve => setTimeout(resolve, 100));
  note("open after a click", openLoops());
  note("loaded", performance.getEntriesByType("resource").length);
}

addEventListener("error", event => note("error", event.message));
addEventListener("load", () => drive().catch(error => note("error", error)).then(() => {
  document.documentElement.textContent = `\n${log.join("\n")}\n`;
}));
