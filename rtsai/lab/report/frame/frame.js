// What every page starts from: its data, the theme, and ways to make elements and to draw.

const $ = (selector) => document.querySelector(selector);

const data = await (() => {
  const bytes = Uint8Array.from(atob($("#data").textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
})();

/** An element. Strings among the children become text, never markup; `onclick` and the like listen. */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/** Change an element's text only if it differs, which spares the browser a layout. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Match seconds as 2:05. */
function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

let focusedByMouse = false;
addEventListener("pointerdown", () => (focusedByMouse = true), true);
addEventListener("keydown", ({ key }) => void (key === "Tab" && (focusedByMouse = false)), true);

/** Whether a key is the page's to act on. A text field takes any key. A button or a menu takes Space only if Tab has led to it. */
function isShortcut({ key, target, ctrlKey, metaKey, altKey, defaultPrevented }) {
  const controls = key !== " " ? ", select" : focusedByMouse ? "" : ', select, button, summary, [type="checkbox"]';
  const owners = `textarea, input:not([type="range"], [type="checkbox"])${controls}`;
  return !(ctrlKey || metaKey || altKey || defaultPrevented || target.closest?.(owners));
}

/** The index of the last of the rising `times` that is not after `time`; -1 if all are. */
function indexAt(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

const colours = new Map();

/** The CSS variable of a colour of the theme, by its name in frame.css, or of a series colour by its number. */
function colourVariable(name) {
  return typeof name === "number" ? `--c${name % 8}` : `--${name}`;
}

function colour(name) {
  const variable = colourVariable(name);
  if (!colours.has(variable)) {
    colours.set(variable, getComputedStyle(document.documentElement).getPropertyValue(variable).trim());
  }
  return colours.get(variable);
}

/**
 * Have `draw(pen, width, height)` paint a canvas whose size is set by CSS, now and whenever its
 * size or the theme changes. Returns a function that paints it again.
 */
function painter(canvas, draw) {
  let [width, height] = [canvas.clientWidth, canvas.clientHeight];
  function paint() {
    if (!width || !height) return;
    const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    const pen = canvas.getContext("2d");
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `11px ${pageFont}`;
    draw(pen, width, height);
  }
  new ResizeObserver(() => {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    paint();
  }).observe(canvas);
  addEventListener("theme", paint);
  return paint;
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  colours.clear();
  dispatchEvent(new Event("theme"));
}

const pageFont = getComputedStyle(document.body).fontFamily;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
$("#theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
setTheme(prefersDark.matches);
