// @ts-check
// The site's contents, search and theme. Users' text reaches the page only through `textContent`.
/* exported showContents, takeSearchIndex */
"use strict";

/** @typedef {[depth: number, title: string, address: string | null, folded: boolean, flagged: boolean]} Topic */
/** @typedef {[title: string, detail: string, context: string, prose: string, address: string, bonus: number]} Item */

const MOST_HITS = 60;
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

/** @type {{ item: Item, lower: string[] }[] | undefined} */
let searchIndex;

/**
 * Called by search-index.js.
 * @param {Item[]} items
 */
function takeSearchIndex(items) {
  searchIndex = items.map((item) => ({ item, lower: [item[0], item[1], item[3]].map((text) => text.toLowerCase()) }));
  showHits();
}

/**
 * The sum of the terms' scores, or NaN unless all of them match.
 * @param {string} query
 * @param {(term: string) => number} score
 */
const eachTerm = (query, score) => query.split(/[ ()]/).filter(Boolean).reduce((sum, term) => sum + score(term), 0);

/**
 * Ranks as `search.rs` does.
 * @param {string[]} lower
 * @param {string} query
 */
function score([title, detail, prose], query) {
  if (query.includes("--")) {
    if (!detail.startsWith("(") || !detail.includes("--")) return NaN;
    const sides = detail.split("--");
    const [inputs, outputs] = query.split("--", 2).map((wanted, at) =>
      eachTerm(wanted, (term) => (sides[at].split(/[ :?]/).includes(term) ? 100 : sides[at].includes(term) ? 40 : NaN)),
    );
    return inputs + outputs;
  }
  const short = title.split(/[.:]/).pop() || "";
  return eachTerm(query, (term) => {
    if (title === term || short === term) return 100;
    if (title.startsWith(term) || short.startsWith(term)) return 60;
    return title.includes(term) ? 40 : detail.includes(term) ? 20 : prose.includes(term) ? 10 : NaN;
  });
}

function showHits() {
  const query = searchField().value.trim().toLowerCase();
  byId("hits").hidden = !query;
  if (!query) return;
  if (!searchIndex) {
    if (!byId("search-index")) {
      document.head.append(Object.assign(document.createElement("script"), { id: "search-index", src: `${root}search-index.js` }));
    }
    return;
  }
  const found = searchIndex.map(({ item, lower }) => ({ item, points: score(lower, query) })).filter(({ points }) => points > 0);
  found.sort((a, b) => b.points + b.item[5] - a.points - a.item[5] || a.item[0].length - b.item[0].length);
  const hits = found.slice(0, MOST_HITS).map(({ item: [title, detail, context, prose, address] }) => {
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
