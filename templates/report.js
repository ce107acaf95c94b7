// What makes report.html interactive. The page is whole without it, and users' text is only ever set as text.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const numbers = (text) => text.match(/-?[\d.]+/g).map(Number);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Numbers and times as text.

const UNITS = { h: 3.6e12, min: 6e10, s: 1e9, ms: 1e6, "µs": 1e3, us: 1e3, ns: 1 };
const digits = (value, count = 4) => String(Number(value.toPrecision(count)));

function duration(nanos, count) {
  const unit = ["s", "ms", "µs"].find((name) => nanos >= UNITS[name]) ?? "ns";
  return `${digits(nanos / UNITS[unit], count)} ${unit}`;
}

// A time in the trial, or on the log's clock.
function moment(data, nanos) {
  if (data.clock_ms === null) return duration(nanos, 7);
  return new Date(Math.round(data.clock_ms + nanos / 1e6)).toISOString().replace("T", " ").slice(0, -1);
}

// Its distance from a timeline's start, or NaN. A time of day alone is its first occurrence from the start.
function parseMoment(data, text) {
  const [, count, unit] = text.match(/^([\d.]+) ?(\D+)$/) ?? [];
  if (unit) return count * UNITS[unit];
  const [, date, time] = text.match(/^(?:([\d-]{10})[ T])?(\d\d?:[\d:.]+)$/) ?? [];
  if (!time || data.clock_ms === null) return NaN;
  const start = data.clock_ms + data.timeline.start / 1e6;
  const day = date ?? new Date(start).toISOString().slice(0, 10);
  const distance = Date.parse(`${day}T${time.replace(/^\d:/, "0$&")}Z`) - start;
  return 1e6 * (distance <= -1 && !date ? distance + 864e5 : distance);
}

// A cell that could pass for a formula has an apostrophe before it.
const plain = (cell) => cell.replace(/^'(?=\s*[=+@-])/, "");

function describeRow(data, row) {
  const parts = [];
  data.rows[row].forEach((cell, index) => {
    const column = data.columns[index];
    if (cell === "" || column === "x" || column === "x_ns") return;
    const value = () => (column.endsWith("_ns") ? duration(Number(cell)) : digits(Number(cell)));
    const name = column.replace(/_ns$| in %$/, "").replaceAll("_", " ");
    if (column === "algorithm" || column === "curve") parts.push(plain(cell));
    else if (column === "marks") parts.push(`not to be trusted: ${cell}`);
    else if (name === "ci95") parts.push(`${parts.pop()} ± ${value()}`);
    else if (name === "from" || name === "to") parts.push(`${name} ${moment(data, Number(cell))}`);
    else if (name === "percentile") parts.push(`percentile ${digits(Number(cell), 7)}`);
    else if (/^(mean|value|messages per entry)$/.test(name)) parts.push(`${name} ${value()}`);
    else if (!column.startsWith("share of ")) parts.push(`${name} ${plain(cell)}`);
    else if (cell > 0) parts.push(`${column.slice("share of ".length)}: ${digits(100 * cell)}%`);
  });
  return parts.join(" · ");
}

function describeMoment(data, time) {
  const inside = data.rows.filter(([, , , enter, exit]) => enter <= time && time < exit);
  const names = inside.map(([process]) => plain(process)).join(", ");
  const who = inside.length ? `group ${plain(inside[0][1])}, ${inside.length} inside: ${names}` : "nobody is inside";
  return `${moment(data, data.clock_ms === null ? time - data.timeline.start : time)} · ${who}`;
}

// Drawing a plot anew without some of its parts. draw/canvas.rs says what may be moved.

const POINT = /([ML])(-?[\d.]+) (-?[\d.]+)/g;
const hidden = new Set();

// Divides the ticks by the largest round factor that keeps the series on the axis. Gives the move that goes with it.
function stretch(svg) {
  const ticks = svg.querySelector("[data-stretch]");
  if (!ticks) return (point) => point;
  const [along, [zero, end, room]] = ["xy".indexOf(ticks.dataset.stretch[0]), numbers(ticks.dataset.stretch)];
  const points = all(".series path", svg).flatMap((path) => [...path.getAttribute("d").matchAll(POINT)]);
  const reach = points.reduce((most, point) => Math.max(most, (point[2 + along] - zero) / (end - zero)), 0);
  const values = all("text", ticks).map(({ textContent: text }) => parseFloat(text) * ({ k: 1e3, M: 1e6, G: 1e9 }[text.at(-1)] ?? 1));
  const written = (value) => (value < 1e4 ? digits(value, 6) : value < 1e6 ? `${value / 1e3}k` : `${value / 1e6}M`);
  const fits = (factor) => reach * factor <= 1 && values.every((value) => written(value / factor).length <= room);
  const factor = reach > 0 && [1e4, 5e3, 2e3, 1e3, 500, 200, 100, 50, 20, 10, 5, 2].find(fits);
  if (!factor) return (point) => point;
  all("text", ticks).forEach((tick, index) => (tick.textContent = written(values[index] / factor)));
  return (point) => point.with(along, zero + (point[along] - zero) * factor);
}

// Gives the new SVG, and where a point of a series has gone.
function redrawn(original, isTitled) {
  const svg = original.cloneNode(true);
  const slots = all(".legend > g", svg).map((entry) => numbers(entry.getAttribute("transform")));
  const gone = all("[data-of], .heading", svg).filter((part) => (part.matches(".heading") ? !isTitled : part.dataset.of.split(",").every((name) => hidden.has(name))));
  if (!gone.length) return { svg, move: (point) => point };
  gone.forEach((part) => part.remove());
  const strips = gone.flatMap((part) => part.dataset.strips?.split(",").map(numbers) ?? []);
  const entries = all(".legend > g", svg);
  if (entries.length) strips.push([slots[entries.length - 1][1], slots.at(-1)[1] - slots[entries.length - 1][1]]);
  const raise = (y) => strips.reduce((sum, [top, height]) => sum - Math.min(Math.max(y - top, 0), height), y);
  const close = ([x, y]) => [x, raise(y)];
  const stretched = gone.some((part) => part.dataset.of) ? stretch(svg) : (point) => point;
  const move = (point) => close(stretched(point));
  entries.forEach((entry, index) => entry.setAttribute("transform", `translate(${close(slots[index])})`));
  for (const path of all("path:not(.legend *)", svg)) {
    const moved = (_, command, x, y) => command + (path.closest(".series") ? move : close)([+x, +y]).map((it) => +it.toFixed(2)).join(" ");
    path.setAttribute("d", path.getAttribute("d").replace(POINT, moved));
  }
  for (const text of all("text:not(.legend *)", svg)) {
    // An upright text has its height, negated, as x.
    const [name, sign] = text.hasAttribute("transform") ? ["x", -1] : ["y", 1];
    text.setAttribute(name, +(sign * raise(sign * text.getAttribute(name))).toFixed(2));
  }
  const [, , width, height] = numbers(svg.getAttribute("viewBox"));
  svg.setAttribute("viewBox", `0 0 ${width} ${raise(height)}`);
  svg.setAttribute("height", raise(height));
  return { svg, move };
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// A plot in the page: reading its values, and saving it.

const HINT = "Arrow keys read the values. Enter leads to saving.";

class Plot {
  constructor(figure) {
    this.figure = figure;
    this.svg = figure.querySelector("svg");
    this.original = this.svg.cloneNode(true);
    this.move = (point) => point;
    const name = figure.id.slice("plots/".length);
    const title = `${this.svg.querySelector("title").textContent} (${name})`;
    const saveSvg = (file, isTitled) => {
      const text = new XMLSerializer().serializeToString(redrawn(this.original, isTitled).svg);
      download(file, "image/svg+xml", text);
    };
    const button = (label, onclick) => element("button", { onclick, tabIndex: -1, ariaLabel: `Save ${label}: ${title}` }, label);
    const buttons = [
      button("SVG", () => saveSvg(`${name}.svg`, true)),
      button("SVG without title", () => saveSvg(`${name}-untitled.svg`, false)),
      button("CSV", async () => download(`${name}.csv`, "text/csv", await this.csv())),
    ];
    this.output = element("output");
    figure.querySelector("figcaption").replaceChildren(this.output, "Save", ...buttons);
    Object.assign(figure, { tabIndex: 0, ariaLabel: title });
    figure.onpointermove = figure.onpointerdown = (event) => this.svg.contains(event.target) && this.point(event);
    figure.onpointerleave = (event) => event.pointerType === "mouse" && document.activeElement !== figure && this.clear();
    figure.onfocus = () => this.output.value || !figure.matches(":focus-visible") || (this.output.value = HINT);
    // A plot is one stop of the Tab key, unless Enter has opened the way to its buttons.
    figure.addEventListener("focusout", ({ relatedTarget }) => {
      if (figure.contains(relatedTarget)) return;
      buttons.forEach((it) => (it.tabIndex = -1));
      this.clear();
    });
    figure.onkeydown = (event) => {
      if (event.target !== figure || event.altKey || !/^(Enter|Arrow.*|Home|End)$/.test(event.key)) return;
      event.preventDefault();
      if (event.key !== "Enter") return void this.step(event.key);
      buttons.forEach((it) => (it.tabIndex = 0));
      buttons[0].focus();
    };
  }

  get data() {
    const unpack = () => {
      const bytes = Uint8Array.from(atob(this.figure.dataset.values), (byte) => byte.charCodeAt(0));
      return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"))).json();
    };
    return (this.unpacked ??= unpack());
  }

  async csv() {
    const { columns, rows, owners } = await this.data;
    const quoted = (cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    const shown = [columns, ...rows.filter((_, row) => !hidden.has(owners[row]))];
    return shown.map((row) => `${row.map(quoted).join(",")}\n`).join("");
  }

  get owners() {
    return [this.figure, ...all(".series[data-of]", this.original)].map((part) => part.dataset.of).filter(Boolean);
  }

  redraw() {
    const { svg, move } = redrawn(this.original, true);
    this.svg.replaceWith(svg);
    Object.assign(this, { svg, move });
    this.figure.hidden = this.owners.length > 0 && this.owners.every((name) => hidden.has(name));
    this.clear();
  }

  show(text, path, owner) {
    this.output.value = text;
    this.svg.querySelector(".cursor")?.remove();
    const cursor = this.svg.appendChild(document.createElementNS(this.svg.namespaceURI, "path"));
    cursor.setAttribute("class", "cursor");
    cursor.setAttribute("d", path);
    this.svg.classList.toggle("pointed", Boolean(owner));
    all(".series", this.svg).forEach((series) => series.classList.toggle("lit", series.dataset.of === owner));
  }

  // Back to the moment that is chosen for all timelines, if there is one.
  async clear() {
    if (this.chosenMoment !== undefined) return this.showMoment(await this.data, this.chosenMoment);
    this.row = this.since = undefined;
    this.output.value = "";
    this.svg.querySelector(".cursor")?.remove();
    this.svg.classList.remove("pointed");
  }

  corners(data, row) {
    return [data.spots[row][0], data.spots[row].at(-1)].map(this.move);
  }

  showRow(data, row) {
    const [[left, top], [right, bottom]] = this.corners(data, row);
    const gap = top === bottom ? 6 : 1;
    this.row = row;
    this.show(describeRow(data, row), `M${left - gap} ${top - gap}H${right + gap}V${bottom + gap}H${left - gap}z`, data.owners[row]);
  }

  showMoment(data, since) {
    const { start, length, edges: [left, right, top, bottom] } = data.timeline;
    this.since = since;
    if (since > length) return this.show("That is after this timeline's end.", "");
    this.show(describeMoment(data, start + since), `M${left + ((right - left) * since) / length} ${top}V${bottom}`);
  }

  visibleRows(data) {
    return Object.keys(data.spots).map(Number).filter((row) => !hidden.has(data.owners[row]));
  }

  async point({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    const data = await this.data;
    if (data.timeline) {
      const { length, edges: [left, right] } = data.timeline;
      return this.showMoment(data, Math.round(length * Math.min(Math.max((x - left) / (right - left), 0), 1)));
    }
    const distance = (row) => {
      const [[left, top], [right, bottom]] = this.corners(data, row);
      // Beside a short bar, a longer one in the next row must not be nearer.
      const weight = top === bottom ? 1 : 1e3;
      return Math.hypot(Math.max(left - x, 0, x - right), weight * Math.max(top - y, 0, y - bottom));
    };
    const [nearest] = this.visibleRows(data).map((row) => [distance(row), row]).toSorted(([a], [b]) => a - b);
    if (nearest) this.showRow(data, nearest[1]);
  }

  // Left and right go from point to point, or from entry to exit. Up and down go from curve to curve.
  async step(key) {
    const data = await this.data;
    const isBack = /Left|Up|End/.test(key);
    const next = (stops, now) => {
      const ordered = isBack ? stops.toReversed() : stops;
      if (now === undefined || !key.startsWith("Arrow")) return ordered[0];
      return ordered.find((stop) => (isBack ? stop < now : stop > now)) ?? now;
    };
    if (data.timeline) {
      const times = data.rows.flatMap((row) => row.slice(3).map((time) => time - data.timeline.start));
      return this.showMoment(data, next(times.filter((time) => time <= data.timeline.length).toSorted((a, b) => a - b), this.since));
    }
    const rows = this.visibleRows(data);
    const starts = rows.filter((row, index) => data.rows[row][0] !== data.rows[rows[index - 1]]?.[0]);
    const row = next(/Up|Down/.test(key) && starts.length > 1 ? starts : rows, this.row);
    if (row !== undefined) this.showRow(data, row);
  }
}

const plots = new Map(all("figure").map((figure) => [figure.id, new Plot(figure)]));

// Choosing algorithms for all plots.

const chooser = document.querySelector("#chooser");
const boxes = all("#chooser input");

function choose(isChosen) {
  const changed = new Set(boxes.filter((box) => (box.checked = isChosen(box)) === hidden.has(box.value)).map((box) => box.value));
  changed.forEach((name) => hidden.delete(name) || hidden.add(name));
  chooser.querySelector("output").value = `${boxes.length - hidden.size} of ${boxes.length}`;
  plots.forEach((plot) => plot.owners.some((name) => changed.has(name)) && plot.redraw());
}

if (chooser) {
  chooser.hidden = false;
  // It stays in view, and must not cover what a link leads to.
  chooser.ontoggle = () => (document.documentElement.style.scrollPaddingTop = `${chooser.offsetHeight + 24}px`);
  chooser.onchange = () => choose((box) => box.checked);
  all("button", chooser).forEach((set) => (set.onclick = () => choose((box) => box.classList.contains(set.value))));
  choose((box) => box.checked);
}

// One moment for all timelines of a scenario.

async function addMomentControl(gallery) {
  const timelines = all("figure", gallery).map((figure) => plots.get(figure.id));
  const data = await Promise.all(timelines.map((plot) => plot.data));
  const max = Math.max(...data.map(({ timeline }) => timeline.length));
  const written = (since) => moment(data[0], data[0].clock_ms === null ? since : data[0].timeline.start + since);
  const slider = element("input", { type: "range", max: 1000, value: 0, ariaLabel: "Moment" });
  const field = element("input", { type: "text", placeholder: written(Math.round(max / 2)) });
  const set = (since) => {
    field.ariaInvalid = !(since >= 0 && since <= max);
    if (field.ariaInvalid === "true") return;
    slider.value = (1000 * since) / max;
    slider.ariaValueText = written(since);
    for (const plot of timelines) Object.assign(plot, { chosenMoment: since }).clear();
  };
  slider.oninput = () => set(Math.min(max, parseMoment(data[0], (field.value = written((max * slider.value) / 1000)))));
  field.oninput = () => set(parseMoment(data[0], field.value.trim()));
  gallery.before(element("p", { className: "moment" }, element("label", {}, "Who was inside at ", field), slider));
}

all(".plots:has([id^='plots/timeline-'][data-of])").forEach(addMomentControl);

// Links and copying.

for (const link of all("a[href^='#']")) {
  link.addEventListener("click", async () => {
    const target = document.getElementById(link.getAttribute("href").slice(1));
    target.closest("details")?.setAttribute("open", "");
    const [plot, row] = [plots.get(target.id), Number(link.dataset.point)];
    if (!plot) return;
    const data = await plot.data;
    const needed = data.owners[row] ? [data.owners[row]] : plot.owners;
    if (chooser) choose((box) => box.checked || needed.includes(box.value));
    target.scrollIntoView();
    target.focus();
    if (data.spots[row]) plot.showRow(data, row);
  });
}

for (const block of all("[data-copy]")) {
  const status = element("output");
  const onclick = async () => {
    try {
      await navigator.clipboard.writeText(block.textContent);
      status.value = "Copied.";
    } catch {
      getSelection().selectAllChildren(block);
      status.value = "This browser does not let the page copy. The text is selected.";
    }
  };
  block.after(element("p", {}, element("button", { onclick }, `Copy ${block.dataset.copy}`), " ", status));
}
