// Keeps the plots, the notes and the parameters in step with the film. run_log.py describes the entries.

const byId = (id) => document.getElementById(id);
const { fps, entries } = JSON.parse(byId("run").textContent);
const film = byId("film"), scrubber = byId("scrubber");
const NOTE_SECONDS = 4;  // of film, for which a note stays on the picture
const MAX_OPEN_PARAMETERS = 8;

// Give each entry all that holds at its picture. A scene is a run of pictures that share their plots.
const notes = [];
entries.forEach((entry, picture) => {
  const before = entries[picture - 1];
  for (const key of ["about", "legend", "parameters"]) entry[key] ??= before[key];
  const fresh = { plots: entry.plots, first: picture, start: entry.generation, times: [], values: {}, events: [] };
  const scene = entry.scene = entry.plots ? fresh : before.scene;
  const since = (generation) => Math.max(0, Number(BigInt(generation) - BigInt(scene.start)));
  scene.times.push(since(entry.generation));
  for (const [name, value] of Object.entries(entry.values)) (scene.values[name] ??= []).push(value);
  for (const [step, words] of entry.notes ?? []) {
    scene.events.push(since(step));
    notes.push({ picture, step, words });
  }
  entry.noted = entry.notes ? picture : entry.plots ? undefined : before.noted;
});

let shown = {}, plots = [];

function show(picture) {
  const entry = entries[picture], { scene } = entry;
  if (entry === shown) return;
  if (entry.about !== shown.about) showAbout(entry.about);
  if (entry.legend !== shown.legend) drawLegend(byId("legend"), entry.legend);
  if (scene !== shown.scene) showScene(scene);
  if (entry.parameters !== shown.parameters) showParameters(entry.parameters, entries[scene.first].parameters);
  shown = entry;

  scrubber.value = picture;
  scrubber.setAttribute("aria-valuetext", byId("generation").value = `Generation ${withCommas(entry.generation)}`);
  for (const plot of plots) plot.readOut(picture - scene.first, true);
  for (const note of notes) note.item.classList.toggle("to-come", note.picture > picture);
  byId("note").hidden = !(picture - entry.noted < NOTE_SECONDS * fps);
  const words = (entries[entry.noted]?.notes ?? []).slice(-3).map(([, text]) => text).join(" ");
  if (byId("note").textContent !== words) byId("note").textContent = words;
}

function showAbout(about) {
  for (const key of ["title", "notes", "details"]) byId(key).textContent = about[key];
  byId("story").hidden = !about.story;
  byId("story").lastElementChild.textContent = about.story;
}

function showScene(scene) {
  plots = makePlots(byId("plots"), scene.plots);
  for (const plot of plots) {
    plot.draw(scene);
    plot.axes.onpointerdown = plot.axes.onpointermove = (event) => {
      if (!(event.buttons & 1)) return;
      plot.axes.setPointerCapture(event.pointerId);
      const box = plot.axes.getBoundingClientRect(), time = plot.span * (event.clientX - box.left) / box.width;
      seek(scene.first + Math.max(0, scene.times.findLastIndex((each) => each <= time + 0.5)));
    };
  }
}

// Those that the story is about are in view. Any that differ from the scene's start stand out.
function showParameters(parameters, atStart) {
  const section = byId("parameters"), [open, folded] = section.querySelectorAll("dl");
  const first = new Map(atStart.map(({ label, value }) => [label, value]));
  const rows = (chosen) => chosen.flatMap(({ label, value }) =>
    [element("dt", {}, label), element("dd", { class: value === first.get(label) ? "" : "changed" }, String(value))]);
  const isOpen = ({ label, value, featured }) =>
    parameters.length <= MAX_OPEN_PARAMETERS || featured || value !== first.get(label);
  const rest = parameters.filter((each) => !isOpen(each));
  open.replaceChildren(...rows(parameters.filter(isOpen)));
  folded.replaceChildren(...rows(rest));
  folded.previousElementSibling.textContent = rest.length < parameters.length ? `${rest.length} more` : `All ${rest.length}`;
  folded.parentElement.hidden = !rest.length;
  section.hidden = !parameters.length;
}

// Times are the middles of pictures, so that rounding cannot show a neighbour.
function seek(picture) {
  film.pause();
  film.currentTime = (picture + 0.5) / fps;
  show(picture);
}

function follow() {
  if (film.readyState) show(Math.min(entries.length - 1, Math.floor(film.currentTime * fps)));
  setIcon(byId("play"), ...(film.paused ? ["play", "Play"] : ["pause", "Pause"]));
  if (!film.paused) requestAnimationFrame(follow);
}

function togglePlay() {
  if (!film.paused) return film.pause();
  if (shown === entries.at(-1)) seek(0);
  film.play().catch(() => {});  // it is refused if the user pauses first
}

function listNotes() {
  for (const note of notes) {
    const button = element("button", {}, element("b", {}, withCommas(note.step)), element("span", { dir: "auto" }, note.words));
    button.onclick = () => {
      seek(note.picture);
      byId("viewer").scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    byId("events").lastElementChild.append(note.item = element("li", {}, button));
    byId("marks").append(element("i", { style: `left: ${100 * note.picture / Math.max(1, entries.length - 1)}%` }));
  }
  byId("events").hidden = !notes.length;
}

// Without scripts, the film plays from its data URL with the browser's own controls. Phones seek only in a blob.
function takeOverFilm() {
  const text = atob(film.getAttribute("src").split(",")[1]), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  film.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
  film.controls = false;
  film.onplay = film.onpause = follow;
  film.onclick = byId("play").onclick = togglePlay;
  film.onloadedmetadata = () => film.paused && seek(Number(scrubber.value));
  film.onerror = () => {
    byId("legend").before(element("p", { class: "note" }, "This browser cannot play H.264 video. Try another."));
  };
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
(darkScheme.onchange = () => document.body.classList.toggle("dark", darkScheme.matches))();
scrubber.max = entries.length - 1;
scrubber.oninput = () => seek(Number(scrubber.value));
document.onkeydown = (event) => {
  if (event.key === " " && !event.target.closest("button, summary")) {
    event.preventDefault();
    togglePlay();
  }
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && event.target !== scrubber && !event.altKey) seek(Math.min(Math.max(Number(scrubber.value) + move, 0), entries.length - 1));
};
byId("generation").style.minWidth = `${`Generation ${withCommas(entries.at(-1).generation)}`.length * 0.56}em`;
byId("bar").hidden = false;
listNotes();
takeOverFilm();
show(0);
follow();
