// @ts-check
// Ranks the site's search index as `search.rs` ranks the studio's. A test holds the two equal.
/* exported findHits */
"use strict";

/** @typedef {[title: string, detail: string, context: string, prose: string, address: string, bonus: number]} Item */

const MOST_HITS = 60;
const FILLERS = "a an can do does for how i in is my of the to what with".split(" ");

/** @param {string} text */
const termsOf = (text) => text.split(/[ ()]/).filter(Boolean);

/**
 * The sum of the terms' scores, or NaN unless all of them match.
 * @param {string[]} terms
 * @param {(term: string) => number} score
 */
const eachTerm = (terms, score) => terms.reduce((sum, term) => sum + score(term), 0);

/**
 * @param {Item} item
 * @param {string[][]} sides The inputs and the outputs that are wanted.
 */
function scoreEffect(item, sides) {
  const effect = item[1].toLowerCase().split("--");
  if (!effect[0].startsWith("(") || effect.length < 2) return NaN;
  const [inputs, outputs] = sides.map((terms, at) =>
    eachTerm(terms, (term) => (effect[at].split(/[ :?]/).includes(term) ? 100 : effect[at].includes(term) ? 40 : NaN)),
  );
  return inputs + outputs;
}

/**
 * @param {Item} item
 * @param {string[]} terms
 */
function scoreWords(item, terms) {
  const [title, detail, prose] = [item[0], item[1], item[3]].map((text) => text.toLowerCase());
  const short = title.split(/[.:]/).pop() || "";
  return eachTerm(terms, (term) => {
    if (title === term || short === term) return 100;
    if (title.split(" ").includes(term)) return 80;
    if (title.startsWith(term) || short.startsWith(term)) return 60;
    return title.includes(term) ? 40 : detail.includes(term) ? 20 : prose.includes(term) ? 10 : NaN;
  });
}

/**
 * @param {Item} item
 * @param {string[]} terms
 */
function excerpt(item, terms) {
  const [hidden, sentences] = [terms.filter((term) => !item[0].toLowerCase().includes(term)), item[3].split(". ")];
  const first = sentences.findIndex((sentence) => hidden.some((term) => sentence.toLowerCase().includes(term)));
  return sentences.slice(Math.max(first, 0)).join(". ");
}

/**
 * The best matches first.
 * @param {Item[]} items
 * @param {string} text
 */
function findHits(items, text) {
  const query = text.trim().toLowerCase();
  const sides = query.split("--", 2).map(termsOf);
  const words = sides.length > 1 ? [] : termsOf(query.replace(/\?+$/, ""));
  const telling = words.filter((term) => !FILLERS.includes(term));
  const terms = telling.length ? telling : words;
  return items
    .map((item) => ({ item, points: sides.length > 1 ? scoreEffect(item, sides) : scoreWords(item, terms) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points + b.item[5] - a.points - a.item[5] || [...a.item[0]].length - [...b.item[0]].length)
    .slice(0, MOST_HITS)
    .map(({ item }) => ({ title: item[0], detail: item[1], context: item[2], prose: excerpt(item, terms), address: item[4] }));
}
