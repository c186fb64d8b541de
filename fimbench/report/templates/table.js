"use strict";
// The table lives in typed arrays, and only one page of it is ever made into elements.
// Labels reach the document through textContent alone, so they are never read as markup.
const ROWS_A_PAGE = 25;
const COMPARISONS = {
  ">=": (a, b) => a >= b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, "<": (a, b) => a < b,
  "=": (a, b) => a === b,
};
const find = selector => document.querySelector(selector);
const { rows, columns } = JSON.parse(find("#data").textContent);
const firstOrder = new Uint32Array(rows).map((_, row) => row);
let order = firstOrder, matching = order, start = 0;

function unpack([kind, text]) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new window[kind + "Array"](bytes.buffer);
}

function add(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function spell(number) {
  const size = Math.abs(number);
  if (Number.isNaN(number)) return "";
  if (size > 0 && size < 1e-4) return number.toExponential(1);
  return number.toLocaleString("en", size < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 });
}

function show() {
  const body = find("tbody"), page = matching.subarray(start, start + ROWS_A_PAGE);
  body.replaceChildren();
  for (const row of page) {
    const line = add(body, "tr");
    for (const { numbers, labels, offsets, ids, isSet } of columns) {
      const cell = numbers ? add(line, "td", spell(numbers[row]), "number") : add(line, "td");
      for (const id of numbers ? [] : ids.subarray(offsets[row], offsets[row + 1])) {
        add(cell, "span", labels[id], isSet ? "item" : "");
      }
    }
  }
  find("#status").textContent = page.length
    ? `${spell(start + 1)} to ${spell(start + page.length)} of ${spell(matching.length)}`
    : "No rows";
  find("#previous").disabled = start === 0;
  find("#next").disabled = start + page.length >= matching.length;
}

// A test of rows for one term of the search: "milk", "consequent:milk" or "lift>2".
function testFor(term) {
  const [, name, sign, rest] = term.match(/^(\w+)(:|[<>]=?|=)(.+)$/) ?? [];
  const named = columns.find(column => column.name.toLowerCase() === name);
  if (named?.numbers && sign in COMPARISONS) {
    const limit = Number(rest.replace(/%$/, "e-2"));
    return row => COMPARISONS[sign](named.numbers[row], limit);
  }
  const inOne = named?.labels && sign === ":";
  const tests = (inOne ? [named] : columns.filter(column => column.labels)).map(({ labels, offsets, ids }) => {
    const hits = labels.map(label => label.toLowerCase().includes(inOne ? rest : term));
    return row => {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) if (hits[ids[at]]) return true;
      return false;
    };
  });
  return row => tests.some(test => test(row));
}

function search() {
  const terms = find("#search").value.toLowerCase().match(/("[^"]*"?|[^\s"])+/g) ?? [];
  const tests = terms.map(term => testFor(term.replaceAll('"', "")));
  matching = order.filter(row => tests.every(test => test(row)));
  start = 0;
  show();
}

// Sets go by length, and then label by label. A blank number is last in either direction.
function comparison({ numbers, offsets, ids }, direction) {
  if (numbers) {
    return (a, b) => Number.isNaN(numbers[a]) - Number.isNaN(numbers[b]) || direction * (numbers[a] - numbers[b]) || a - b;
  }
  return (a, b) => {
    const length = offsets[a + 1] - offsets[a];
    let difference = length - (offsets[b + 1] - offsets[b]);
    for (let at = 0; at < length && !difference; at++) difference = ids[offsets[a] + at] - ids[offsets[b] + at];
    return direction * difference || a - b;
  };
}

function sortBy(column, heading) {
  const current = heading.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : Boolean(column.numbers);
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  order = firstOrder.slice().sort(comparison(column, descending ? -1 : 1));
  search();
}

for (const column of columns) {
  for (const part of ["numbers", "offsets", "ids"]) column[part] &&= unpack(column[part]);
  const heading = add(find("thead tr"), "th", "", column.numbers ? "number" : "");
  add(heading, "button", column.name).onclick = () => sortBy(column, heading);
}
find("#search").oninput = search;
find("#previous").onclick = () => { start -= ROWS_A_PAGE; show(); };
find("#next").onclick = () => { start += ROWS_A_PAGE; show(); };
show();
