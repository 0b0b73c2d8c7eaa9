// The legend, plots and buttons that the page and the widget share. They draw what facts.py gives.

const ICONS = {
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  step: "M3.5 3v10l7-5zM13 3v10",
  reset: "M3 2.5V6h3.5M3.2 6a5.2 5.2 0 1 1-.3 3",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
};
// A noisy line is averaged over this share of the run on each side, and over at least so many generations.
const SMOOTHING = 1 / 50, MIN_SMOOTHING = 8;

// Make an element. Children that are strings become text, so that nothing a user wrote is read as markup.
function element(tag, attributes = {}, ...children) {
  const isDrawn = tag === "svg" || tag === "path";
  const made = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function setIcon(button, icon, label) {
  if (button.title !== label) {  // replacing the icon under the mouse would swallow a click
    button.replaceChildren(element("svg", { viewBox: "0 0 16 16" }, element("path", { d: ICONS[icon] })));
    button.title = label;
    button.setAttribute("aria-label", label);
  }
}

function withCommas(whole) {
  return BigInt(whole).toLocaleString("en");
}

function valueText(value) {
  if (value === null || value === undefined) return "–";
  const isTiny = value !== 0 && Math.abs(value) < 1e-3;
  if (isTiny || Math.abs(value) >= 1e15) return value.toExponential(2);
  return value.toLocaleString("en", Math.abs(value) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

function tickText(value) {
  const size = Math.abs(value);
  if (size && (size < 1e-3 || size >= 1e15)) return Number(value.toPrecision(6)).toExponential();
  return value.toLocaleString("en", { notation: size >= 1e4 ? "compact" : "standard", maximumSignificantDigits: 8 });
}

// The smallest of 1, 2 and 5 times a power of ten that is at least `rough`.
function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= rough * (1 - 1e-9));
}

function drawLegend(place, legend) {
  Object.assign(place.style, { background: legend.ground, color: legend.text });
  const chip = (background, kind = "") => element("i", { class: kind, style: `background: ${background}` });
  const entries = legend.swatches.map(([label, colour]) => element("span", {}, chip(colour), label));
  if (legend.more) entries.push(element("span", {}, `and ${legend.more} more`));
  if (legend.scale) {
    const { label, ends, colours } = legend.scale;
    entries.push(element("span", {}, `${label}\u2002${ends[0]}`, chip(`linear-gradient(90deg, ${colours})`, "scale"), ends[1]));
  }
  place.replaceChildren(...entries);
}

function movingMean(times, values) {
  const reach = Math.max(MIN_SMOOTHING, times.at(-1) * SMOOTHING);
  let first = 0, end = 0, sum = 0;
  return times.map((time) => {
    while (end < times.length && times[end] <= time + reach) sum += values[end++] ?? 0;
    while (times[first] < time - reach) sum -= values[first++] ?? 0;
    return sum / (end - first);
  });
}

// One plot. It is drawn in a square of side 1,000, which the style stretches.
class Plot {
  constructor(declared) {
    const ink = (line) => ({ class: "ink", style: `--on-light: ${line.light}; --on-dark: ${line.dark}` });
    this.lines = declared.lines.map((line) => ({ ...line, path: element("path", ink(line)), readout: element("span") }));
    [this.grid, this.events, this.cursor] = ["grid", "events", "cursor"].map((kind) => element("path", { class: kind }));
    const drawing = element("svg", { viewBox: "0 0 1000 1000", preserveAspectRatio: "none", "aria-hidden": "true" },
      this.grid, this.events, ...this.lines.map((line) => line.path), this.cursor);
    this.labels = element("div");
    this.axes = element("div", { class: "axes" }, drawing, this.labels);
    const key = this.lines.map((line) => element("span", ink(line), line.readout, line.noisy ? " (smoothed line)" : ""));
    const caption = element("figcaption", {}, element("b", {}, declared.title), ...key);
    this.figure = element("figure", { class: "plot" }, caption, this.axes);
  }

  // `series` has the first generation as text, `times` that count from it, `values` by name, and the times of `events`.
  draw(series) {
    this.series = series;
    const { start, times, values, events } = series;
    const curves = this.lines.map(({ name, noisy }) =>
      noisy ? movingMean(times, movingMean(times, values[name])) : values[name]);
    const known = curves.flat().filter((value) => value !== null);
    const least = known.reduce((a, b) => Math.min(a, b), 0), most = known.reduce((a, b) => Math.max(a, b), 0);
    const step = roundStep(Math.max((most - least) / 4, known.every(Number.isInteger) ? 1 : 1e-300));
    const low = Math.floor(least / step + 1e-9), high = Math.max(low + 1, Math.ceil(most / step - 1e-9));
    const y = (value) => (1000 * (high - value / step) / (high - low)).toFixed(1);
    this.span = Math.max(times.at(-1), 10);

    const levels = Array.from({ length: high - low + 1 }, (_, number) => (low + number) * step);
    this.grid.setAttribute("d", levels.map((level) => `M0 ${y(level)}H1000`).join(""));
    this.events.setAttribute("d", events.map((time) => `M${this.x(time)} 0V1000`).join(""));
    this.lines.forEach((line, number) => {
      const points = curves[number].map((value, row, all) =>
        value === null ? "" : `${row && all[row - 1] !== null ? "L" : "M"}${this.x(times[row])} ${y(value)}h0`);
      line.path.setAttribute("d", points.join(""));
    });

    const named = levels.length > 3 ? [levels[0], levels.at(-1)] : levels;
    const labels = named.map((level) => element("small", { class: "up", style: `top: ${y(level) / 10}%` }, tickText(level)));
    const stride = roundStep(this.span / (start.length > 6 ? 2 : 5));
    for (let time = Number(-BigInt(start) % BigInt(stride)); time <= this.span; time += stride) {
      const along = this.x(time) / 10;
      const style = `left: ${along}%; translate: ${along > 92 ? -100 : along < 4 ? 0 : -50}%`;
      if (time >= 0) labels.push(element("small", { class: "across", style }, withCommas(BigInt(start) + BigInt(time))));
    }
    this.labels.replaceChildren(...labels);
  }

  x(time) {
    return (1000 * time / this.span).toFixed(1);
  }

  // Give the values of one row in the caption, and perhaps mark its place.
  readOut(row, withCursor) {
    for (const line of this.lines) line.readout.textContent = `${line.label} ${valueText(this.series.values[line.name][row])}`;
    this.cursor.setAttribute("d", withCursor ? `M${this.x(this.series.times[row])} -40V1000` : "");
  }
}

// Fill a place with plots, of which the minor ones are folded away.
function makePlots(place, declared) {
  const plots = declared.map((each) => new Plot(each));
  const figures = (minor) => plots.filter((_, number) => declared[number].minor === minor).map((plot) => plot.figure);
  const folded = element("details", {}, element("summary", {}, "More plots"), ...figures(true));
  place.replaceChildren(...figures(false), ...(figures(true).length ? [folded] : []));
  return plots;
}
