// What all pages share. They are plain scripts, since a page that is opened from disk may load no module.

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} parent
 */
function one(selector, kind, parent = document) {
  const found = parent.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} selector @param {ParentNode} parent */
function part(selector, parent = document) {
  return one(selector, HTMLElement, parent);
}

/** Strings among the content stay text.
 * @param {string} tag @param {string} className @param {...(Node | string)} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...content);
  return element;
}

/** @param {string} word */
function linkTo(word) {
  const link = make("a", "", word);
  link.setAttribute("href", `word.html?${new URLSearchParams({ word })}`);
  return link;
}

/** @param {string} name @param {Blob} content */
function save(name, content) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Four times its size on the screen, which is over 400 dots an inch across a page.
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
async function asPng(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 4 * image.width, height: 4 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("no PNG")))));
}

/** Fills a figure element, with buttons that save it under `name`. Without a figure it is hidden.
 * @param {HTMLElement} place @param {Figure | null} figure @param {string} name
 */
function showFigure(place, figure, name) {
  place.hidden = figure === null;
  if (figure === null) return;
  const drawing = make("div", "drawing");
  drawing.innerHTML = figure.svg;
  /** @param {string} label @param {string} extension @param {() => Blob | Promise<Blob>} content */
  const button = (label, extension, content) => {
    const own = make("button", "", label);
    own.addEventListener("click", async () => save(`${name}.${extension}`, await content()));
    return own;
  };
  const caption = make(
    "figcaption",
    "",
    "Download ",
    button("SVG", "svg", () => new Blob([figure.svg], { type: "image/svg+xml" })),
    button("PNG", "png", () => asPng(figure.svg)),
    button("Table", "tsv", () => new Blob([figure.table], { type: "text/tab-separated-values" })),
  );
  place.replaceChildren(drawing, caption);
}

/** The page's controls are its state, and the address holds those that differ from how they start.
 * @param {(state: Record<string, string>) => void} render
 * @returns {(changes: Record<string, string>) => void} which sets controls as a reader would
 */
function bindControls(render) {
  const form = one("form", HTMLFormElement);
  const state = () => Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const start = state();
  /** @param {Record<string, string>} values */
  const set = (values) => {
    for (const [name, value] of Object.entries(values)) {
      const control = form.elements.namedItem(name);
      if (control && "value" in control) control.value = value;
    }
  };
  const update = () => {
    const changed = Object.entries(state()).filter(([name, value]) => value !== start[name]);
    history.replaceState(null, "", changed.length ? `#${new URLSearchParams(changed)}` : location.href.split("#")[0]);
    render({ ...start, ...state() });
  };
  const followAddress = () => {
    set({ ...start, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });
    render({ ...start, ...state() });
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", followAddress);
  followAddress();
  return (changes) => {
    set(changes);
    update();
  };
}

/** @param {(words: string[]) => void} show */
function startPage(show) {
  if (typeof contents === "undefined") {
    part("main").replaceChildren(make("p", "", "This report is unfinished. sensedrift report writes it anew."));
    return;
  }
  part("#run").textContent = contents.title;
  document.title += ` · ${contents.title}`;
  show(contents.words);
}
