// The widget's controls. It follows view/web/parts.js in one module. The package's docstring describes the requests.

const RATES = [1, 3, 10, 30, 60, 200, 1000];
const MAX_OPEN_PARAMETERS = 6;
const REST_MILLISECONDS = 400;  // after which a paused widget has its still picture brought up to date
const WHEEL_NOTCH = 50;  // pixels
const SLIDER_STOPS = 1000;
const AMOUNT_WIDTH = 10;  // characters, unless the number beside a slider needs more

// Sends what the user does to the kernel, one request at a time, and asks for pictures while the world plays.
class Link {
  constructor(model) {
    this.model = model;
    this.actions = [];
    this.awaited = this.timer = null;
    this.isDue = this.isClosed = false;
  }

  // Of two actions in a row with one `key`, only the later is sent.
  act(action, key = null) {
    if (key && this.lastKey === key) this.actions.pop();
    this.lastKey = key;
    this.actions.push(action);
    this.request();
  }

  request(resting = false) {
    this.isDue = Boolean(this.awaited);
    if (this.awaited || this.isClosed) return;
    clearTimeout(this.timer);
    this.awaited = Math.random().toString(36);  // other views of the widget hear the answer too
    this.lastKey = null;
    this.wasResting = resting;
    this.model.send({ id: this.awaited, actions: this.actions.splice(0), resting });
  }

  hear(message) {
    if (message.changed) return this.request();
    if (message.answers !== this.awaited) return;
    this.awaited = null;
    if (this.isDue) {
      this.request();
    } else if (this.model.get("_playing")) {  // a hidden tab gets no animation frames, and so rests
      this.timer = setTimeout(() => requestAnimationFrame(() => this.awaited || this.request()), 1000 * message.wait);
    } else if (!this.wasResting) {
      this.timer = setTimeout(() => this.request(true), REST_MILLISECONDS);
    }
  }

  get isIdle() {
    return !this.actions.length;
  }
}

function iconButton(icon, label, action) {
  const button = element("button");
  setIcon(button, icon, label);
  button.onclick = action;
  return button;
}

function fillSelect(select, options) {
  select.replaceChildren(...options.map(([value, label]) => element("option", { value }, label)));
}

// Returns the range input for a number, and the two functions between its positions and the number's values.
function sliderFor({ kind, least, most, default: usual, value, label }) {
  const span = most - least, share = Math.min(...[usual, value].map((each) => (each - least) / span || 1));
  if (kind === "whole") {
    const range = element("input", { type: "range", min: least, max: most, "aria-label": label });
    return [range, (value) => value, (position) => position];
  }
  // A default or first value near the lower end would be out of reach, so the scale is bent to put it a third along.
  const power = share < 1 / 20 ? Math.log(share) / Math.log(1 / 3) : 1;
  const rounded = (value) => Number(power > 1 ? value.toPrecision(2) : value.toFixed(Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(span))))));
  return [
    element("input", { type: "range", min: 0, max: SLIDER_STOPS, "aria-label": label }),
    (value) => SLIDER_STOPS * ((value - least) / span) ** (1 / power),
    (position) => Math.min(Math.max(rounded(least + span * (position / SLIDER_STOPS) ** power), least), most),
  ];
}

// Returns a parameter's row, and a function that shows a value in it.
function parameterRow(declared, link) {
  const { name, label, kind, least, most } = declared;
  const send = (value) => link.act(["set", name, value], `set ${name}`);
  const row = element("div", { class: "parameter", title: `${declared.help}\n${name}, default ${declared.default}`.trim() },
    element("span", {}, label));
  const isNumber = kind === "whole" || kind === "number";
  const type = { switch: "checkbox", colour: "color" }[kind] ?? "text";
  const box = kind === "choice" ? element("select") : element("input", { type, spellcheck: false });
  box.setAttribute("aria-label", isNumber ? `${label}, typed` : label);
  if (kind === "choice") fillSelect(box, declared.choices.map((choice) => [choice, choice]));
  box.disabled = kind === "file";
  box.onchange = () => send(kind === "switch" ? box.checked : box.value);
  // In JupyterLab, Enter brings no `change` event.
  if (box.type === "text") box.onkeydown = (event) => void (event.key === "Enter" && box.onchange());
  const showInBox = (value) => {
    if (kind === "switch") box.checked = value;
    else if (!box.matches("[type=text]:focus")) box.value = kind === "colour" ? hexOf(value) : value;
  };
  if (!isNumber || !(most > least && Math.max(-least, most) <= 1e9)) {
    row.append(box);
    return [row, showInBox];
  }
  const [range, toPosition, toValue] = sliderFor(declared);
  range.oninput = () => send(box.value = toValue(Number(range.value)));
  box.className = "amount";
  row.append(range, box);
  return [row, (value) => {
    if (range.matches(":active")) return;
    if (toValue(Number(range.value)) !== value) range.value = toPosition(value);
    showInBox(value);
    box.style.width = `${Math.max(AMOUNT_WIDTH, box.value.length + 2)}ch`;
  }];
}

function hexOf(colour) {
  const pen = document.createElement("canvas").getContext("2d");
  pen.fillStyle = colour;
  return pen.fillStyle;
}

// Dragging moves the view, or paints if a brush is chosen. Any other button, or Shift, always moves it.
function watchPointer(picture, link, brush) {
  const placeOf = (event) => {
    const box = picture.getBoundingClientRect(), scale = picture.naturalWidth / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  };
  let last = null, paints = false, wheeled = 0;
  picture.onpointerdown = (event) => {
    if (!event.isPrimary) return;
    picture.setPointerCapture(event.pointerId);
    last = placeOf(event);
    paints = brush() !== null && event.button === 0 && !event.shiftKey;
    if (paints) link.act(["press", ...last, ...brush()]);
  };
  picture.onpointermove = (event) => {
    if (!last || !event.isPrimary) return;
    const [x, y] = placeOf(event);
    link.act(paints ? ["drag", x, y] : ["pan", x - last[0], y - last[1]]);
    last = [x, y];
  };
  picture.onlostpointercapture = () => {
    if (last && paints) link.act(["release"]);
    last = null;
  };
  picture.oncontextmenu = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  // Until the picture is clicked, the wheel scrolls the notebook. A pinch on a touchpad comes as a wheel with Ctrl.
  picture.addEventListener("wheel", (event) => {
    if (!picture.matches(":focus") && !event.ctrlKey) return;
    event.preventDefault();
    wheeled -= event.deltaY * (event.deltaMode ? WHEEL_NOTCH : 1);
    if (Math.abs(wheeled) >= WHEEL_NOTCH) {
      link.act(["zoom", Math.sign(wheeled), ...placeOf(event)]);
      wheeled = 0;
    }
  }, { passive: false });
}

// Notebooks mark their themes in different ways, but in a dark one the text is always light.
function isOnDark(place) {
  const [red, green, blue] = getComputedStyle(place).color.match(/[\d.]+/g)?.map(Number) ?? [0, 0, 0];
  return red + green + blue > 384;
}

class View {
  constructor(model, link) {
    this.model = model;
    this.link = link;
    this.shown = {};  // each part of the controls, as JSON
    const zoom = (notches) => link.act(["zoom", notches, ...this.controls.size.map((side) => side / 2)]);
    const named = (label, control) => element("label", {}, label, control);

    this.heading = element("p", { class: "heading" });
    this.picture = element("img", { alt: "The world", tabindex: 0, draggable: false });
    this.note = element("p", { class: "note", dir: "auto" });
    this.legend = element("div", { class: "legend" });
    this.play = element("button", { class: "primary" });
    this.generation = element("output");
    [this.speed, this.tool, this.field] = ["Speed", "Drag to", "Show"].map((label) => element("select", { "aria-label": label }));
    this.brushSize = element("input", { type: "number", min: 1, "aria-label": "Brush size" });
    this.problem = element("p", { class: "problem", role: "alert" });
    this.parameters = element("div", { class: "parameters" });
    this.plotsPlace = element("div", { class: "plots" });
    // In JupyterLab a copy of the notebook may be open beside it, with the same still picture and no live widget.
    const still = model.get("_still_class"), elsewhere = `.jp-Cell:not(:has(.${still}-live)) *`;
    const hider = element("style", { class: `${still}-live` }, `.${still}:not(${elsewhere}) { display: none !important }`);
    const viewer = element("div", { class: "viewer" },
      element("div", { class: "screen" }, this.picture, this.note, this.legend),
      element("div", { class: "bar" },
        this.play,
        iconButton("step", "Step", () => link.act(["step"])),
        iconButton("reset", "Reset", () => link.act(["reset"])),
        this.generation,
        iconButton("minus", "Zoom out", () => zoom(-1)),
        iconButton("plus", "Zoom in", () => zoom(1)),
        iconButton("fit", "Fit", () => link.act(["fit"]))),
      element("div", { class: "bar" },
        named("Speed", this.speed), named("Drag to", this.tool), named("Size", this.brushSize), named("Show", this.field)),
      this.problem);
    const side = element("div", { class: "side" }, this.parameters, this.plotsPlace);
    this.root = element("div", { class: "ferment live" }, hider, this.heading, element("div", { class: "columns" }, viewer, side));

    this.play.onclick = () => link.act(["play", !model.get("_playing")]);
    this.speed.onchange = () => link.act(["speed", Number(this.speed.value)]);
    this.field.onchange = () => link.act(["field", this.field.value]);
    this.tool.onchange = () => this.chooseTool();
    watchPointer(this.picture, link, () => this.brush());
  }

  // The chosen brush's number and size, or null if dragging moves the view.
  brush() {
    const size = Math.min(Math.max(Math.round(this.brushSize.valueAsNumber) || 1, 1), this.controls.largestBrush);
    return this.tool.value ? [Number(this.tool.value), this.brushSize.value = size] : null;
  }

  chooseTool() {
    const brush = this.controls.brushes[this.tool.value];
    this.picture.classList.toggle("paints", Boolean(brush));
    this.brushSize.parentElement.hidden = !brush;
    if (brush) this.brushSize.value = brush[1];
  }

  // Rebuild a part only if it has changed, so that a control in use keeps the focus.
  whenChanged(name, value, rebuild) {
    const text = JSON.stringify(value);
    if (text !== this.shown[name]) rebuild(value);
    this.shown[name] = text;
  }

  showControls() {
    const controls = this.controls = this.model.get("_controls");
    const [width, height] = controls.size;
    Object.assign(this.picture, { width, height });
    this.root.style.setProperty("--width", `${width}px`);
    this.whenChanged("about", controls.about, ({ title, notes, story }) => {
      this.heading.replaceChildren(element("b", { dir: "auto" }, title), element("span", { class: "faint" }, notes || story.split("\n")[0]));
    });
    this.whenChanged("legend", controls.legend, (legend) => drawLegend(this.legend, legend));
    this.whenChanged("plots", controls.plots, (plots) => this.plots = makePlots(this.plotsPlace, plots));
    this.whenChanged("views", [controls.views, controls.view], ([views, view]) => {
      fillSelect(this.field, views);
      this.field.value = view;
      this.field.parentElement.hidden = views.length < 2;
    });
    this.whenChanged("brushes", controls.brushes, (brushes) => {
      fillSelect(this.tool, [["", "move the view"], ...brushes.map(([label], number) => [number, `paint: ${label}`])]);
      this.chooseTool();
    });
    this.whenChanged("rate", controls.rate, (rate) => {
      const rates = [...new Set([...RATES, rate, controls.maxRate])].sort((a, b) => a - b);
      fillSelect(this.speed, rates.map((each) => [each, each === controls.maxRate ? "full" : `${withCommas(each)} a second`]));
      this.speed.value = rate;
    });
    this.whenChanged("parameters", controls.parameters.map(({ value, ...declared }) => declared), () => this.makeParameters(controls.parameters));
    this.showValues();
  }

  makeParameters(all) {
    const hasFeatured = all.some((each) => each.featured), rows = all.map((each) => parameterRow(each, this.link));
    const isOpen = (number) => all.length <= MAX_OPEN_PARAMETERS || (hasFeatured ? all[number].featured : number < MAX_OPEN_PARAMETERS);
    const chosen = (open) => rows.filter((_, number) => isOpen(number) === open).map(([row]) => row);
    const rest = element("details", {}, element("summary", {}, `${chosen(false).length} more`), element("div", {}, ...chosen(false)));
    this.parameters.replaceChildren(...chosen(true), ...(chosen(false).length ? [rest] : []));
    this.setters = rows.map(([, show]) => show);
    // JupyterLab would take the arrow keys for its own shortcuts.
    for (const control of this.root.querySelectorAll("input, select")) control.dataset.lmSuppressShortcuts = "true";
  }

  // While changes are still to be sent, the kernel's values are out of date.
  showValues() {
    if (this.link.isIdle) this.controls.parameters.forEach(({ value }, number) => this.setters[number](value));
  }

  showStatus() {
    const { generation, series, note } = this.model.get("_status");
    this.generation.value = `Generation ${withCommas(generation)}`;
    this.note.hidden = !note;
    this.note.textContent = note;
    for (const plot of this.plots) {
      plot.draw(series);
      plot.readOut(series.times.length - 1, false);
    }
  }

  showPicture() {
    URL.revokeObjectURL(this.picture.src);
    this.picture.src = URL.createObjectURL(new Blob([this.model.get("_picture")]));
  }

  showState() {
    setIcon(this.play, ...(this.model.get("_playing") ? ["pause", "Pause"] : ["play", "Play"]));
    this.problem.hidden = !(this.problem.textContent = this.model.get("_problem"));
  }
}

function render({ model, el }) {
  const link = new Link(model), view = new View(model, link);
  // One message may change several traits, and the plots need the controls that came with them.
  const showAll = () => {
    view.showControls();
    view.showStatus();
  };
  const listeners = {
    "change:_controls": showAll,
    "change:_status": showAll,
    "change:_picture": () => view.showPicture(),
    "change:_playing": () => view.showState(),
    "change:_problem": () => view.showState(),
    "msg:custom": (message) => link.hear(message),
  };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  el.append(view.root);
  showAll();
  view.showPicture();
  view.showState();

  const followTheme = () => view.root.classList.toggle("dark", isOnDark(el));
  const themeTimer = setInterval(followTheme, 500);
  requestAnimationFrame(followTheme);
  link.request();
  return () => {
    link.isClosed = true;
    clearInterval(themeTimer);
    URL.revokeObjectURL(view.picture.src);
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}

export default { render };
