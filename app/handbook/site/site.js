// @ts-check
// The site's contents, search and theme. Users' text reaches the page only through `textContent`.
/* global findHits */
/* exported showContents, takeSearchIndex */
"use strict";

/** @typedef {[depth: number, title: string, address: string | null, folded: boolean, flagged: boolean]} Topic */

const html = document.documentElement;
const root = html.dataset.root || "";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const searchField = () => /** @type {HTMLInputElement} */ (byId("search"));

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 * @param {string | null} [address]
 */
function element(tag, className, text, address) {
  const made = document.createElement(tag);
  made.className = className;
  made.textContent = text;
  if (address) made.setAttribute("href", root + address);
  return made;
}

/**
 * Called by contents.js.
 * @param {Topic[]} topics
 */
function showContents(topics) {
  const parents = [byId("contents")];
  parents[0].replaceChildren();
  topics.forEach(([depth, title, address, folded, flagged], at) => {
    const line = element(address ? "a" : "span", flagged ? "flagged" : "", title, address);
    parents.length = depth + 1;
    if (at + 1 < topics.length && topics[at + 1][0] > depth) {
      const group = document.createElement("details");
      group.open = !folded;
      group.appendChild(document.createElement("summary")).append(line);
      parents.push(parents[depth].appendChild(group));
    } else {
      parents[depth].append(line);
    }
    if (address === html.dataset.page) {
      line.setAttribute("aria-current", "page");
      parents.slice(1).forEach((group) => group.setAttribute("open", ""));
    }
  });
  const current = parents[0].querySelector("[aria-current]");
  if (current instanceof HTMLElement) parents[0].scrollTop = current.offsetTop - parents[0].clientHeight / 2;
}

/** @type {Item[] | undefined} */
let searchIndex;

/**
 * Called by search-index.js.
 * @param {Item[]} items
 */
function takeSearchIndex(items) {
  searchIndex = items;
  showHits();
}

function showHits() {
  const query = searchField().value.trim();
  byId("hits").hidden = !query;
  if (!query) return;
  if (!searchIndex) {
    if (!byId("search-index")) {
      document.head.append(Object.assign(document.createElement("script"), { id: "search-index", src: `${root}search-index.js` }));
    }
    return;
  }
  const hits = findHits(searchIndex, query).map(({ title, detail, context, prose, address }) => {
    const hit = element("a", "hit", "", address);
    hit.append(element("small", "", context), element("b", "", title), element("code", "", detail), element("p", "", prose));
    return hit;
  });
  byId("hits").replaceChildren(...(hits.length ? hits : [element("p", "muted", "Nothing matches. Try fewer words.")]));
  window.scrollTo(0, 0);
}

function closeSearch() {
  searchField().value = "";
  showHits();
}

/** Opens the fold around the place that the address names. */
function revealTarget() {
  const target = document.querySelector(":target");
  if (!target) return;
  const fold = target.closest("details");
  if (fold) fold.open = true;
  target.scrollIntoView();
}

/** @param {string} [chosen] Without it, the theme is the one that was last chosen. */
function setTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("cartwright-theme", chosen);
    html.dataset.theme = localStorage.getItem("cartwright-theme") || "";
  } catch {
    // A page from file:// may be refused storage.
    html.dataset.theme = chosen || "";
  }
}

setTheme();

document.addEventListener("DOMContentLoaded", () => {
  byId("theme").addEventListener("click", () => {
    const isDark = html.dataset.theme ? html.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    setTheme(isDark ? "light" : "dark");
  });
  byId("menu").addEventListener("click", () => html.classList.toggle("menu-open"));
  byId("hits").addEventListener("click", closeSearch);
  searchField().addEventListener("input", showHits);
  document.addEventListener("keydown", (event) => {
    const isSearching = event.target === searchField();
    if (event.key === "Escape") closeSearch();
    const best = byId("hits").querySelector("a");
    if (event.key === "Enter" && isSearching && searchField().value && best) best.click();
    if (event.key === "/" && !isSearching) {
      event.preventDefault();
      searchField().focus();
    }
  });
  searchField().value = new URLSearchParams(location.search).get("search") || "";
  showHits();
});
window.addEventListener("load", revealTarget);
window.addEventListener("hashchange", revealTarget);
