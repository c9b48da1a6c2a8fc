// A word's page.

/** @param {WordData} data @param {number} sense */
function senseNumber(data, sense) {
  const swatch = make("span", "swatch");
  swatch.style.background = data.senses[sense - 1].colour;
  return make("span", "sense-number", swatch, String(sense));
}

/** @param {WordData} data @param {Use} use */
function sentenceFor(data, [sense, , , year, source, , confidence, before, match, after]) {
  const sentence = make("q", "", before, make("mark", "", match), after);
  sentence.dir = "auto";
  const about = ` · ${year} · ${source} · confidence ${(confidence / 1000).toFixed(2)}`;
  return make("li", "", sentence, make("cite", "", senseNumber(data, sense), about));
}

/** @param {WordData} data @param {Record<string, string>} state */
function showSentences(data, { sense, epoch }) {
  const most = 8;
  const uses = data.uses.filter((use) => String(use[0]) === sense && (epoch === "" || String(use[1]) === epoch));
  for (const list of document.querySelectorAll("ul[data-role]")) {
    const role = list.getAttribute("data-role") ?? "";
    const own = uses.filter((use) => use[2].includes(role));
    if (role !== "r") own.sort((first, second) => (role === "t" ? second[5] - first[5] : first[6] - second[6]));
    const step = role === "r" ? Math.max(own.length / most, 1) : 1;
    const shown = Array.from({ length: Math.min(own.length, most) }, (_, at) => own[Math.floor(at * step)]);
    list.replaceChildren(
      ...(shown.length ? shown.map((use) => sentenceFor(data, use)) : [make("li", "faint", "None.")]),
    );
  }
  for (const point of document.querySelectorAll("[data-cell]")) {
    point.classList.toggle("chosen", point.getAttribute("data-cell") === `${sense} ${epoch}`);
  }
}

/** @param {WordData} data @param {(sense: string) => void} choose */
function showSenses(data, choose) {
  const items = data.senses.map(({ key, pos, name, gloss, usage, uses }, row) => {
    const title = make(data.uses.length ? "button" : "span", "name", name);
    title.addEventListener("click", () => choose(String(row + 1)));
    const about = [pos, usage, `${uses.toLocaleString("en")} ${uses === 1 ? "use" : "uses"}`, key].filter(Boolean);
    const body = make("div", "", title, make("span", "faint", ` ${about.join(" · ")}`), make("p", "", gloss));
    return make("li", "", senseNumber(data, row + 1), body);
  });
  part("#senses").append(...items.filter((_, row) => data.senses[row].drawn));
  part("#rare ol").append(...items.filter((_, row) => !data.senses[row].drawn));
  part("#rare").hidden = data.senses.every((sense) => sense.drawn);
}

/** @param {WordData} data */
function showHistory(data) {
  const { history, word } = data;
  part("#measure").hidden = history.frequency === undefined;
  part("#by").hidden = data.genre === "";
  part("#genre").textContent = data.genre;
  part("#sentences").hidden = data.uses.length === 0;
  part("#no-text").hidden = data.uses.length > 0;
  const senses = data.senses.map(({ name }, row) => new Option(`${row + 1} ${name}`, String(row + 1)));
  senses[data.firstSense - 1].selected = true;
  part("[name=sense]").append(...senses);
  part("[name=epoch]").append(...data.epochs.map((epoch, row) => new Option(epoch, String(row))));

  let shown = "";
  const set = bindControls((state) => {
    const view = state.measure + (state.by ? "ByGenre" : "");
    const [svg, table] = [history[view], state.by ? history.genreTable : history.table];
    const name = [word, state.measure, state.by && data.genre].filter(Boolean).join("-");
    if (view !== shown) showFigure(part("#history"), svg && table ? { svg, table } : null, name);
    shown = view;
    showSentences(data, state);
  });
  /** @param {string} sense @param {string} epoch */
  const choose = (sense, epoch = "") => {
    if (data.uses.length === 0) return;
    set({ sense, epoch });
    part("#sentences h2").scrollIntoView({ block: "nearest" });
  };
  showSenses(data, choose);
  part("form").addEventListener("click", ({ target }) => {
    if (!(target instanceof SVGElement)) return;
    const { cell, use } = target.dataset;
    if (cell) choose(cell.split(" ")[0], cell.split(" ")[1]);
    if (use && data.uses.length) part("#mapped").replaceChildren(sentenceFor(data, data.uses[Number(use)]));
  });
}

/** @param {WordData} data */
function showWord(data) {
  part("#summary").textContent = data.summary.join(". ");
  part("#statements").append(...data.statements.map((text) => make("li", "", text)));
  showFigure(part("#map"), data.map, `${data.word}-uses`);
  showFigure(part("#path"), data.path, `${data.word}-neighbours`);
  part("#drift").textContent = data.drift;
  for (const section of document.querySelectorAll("[data-needs]")) {
    const present = { senses: data.senses.length > 0, map: data.map !== null, path: data.path !== null };
    section.toggleAttribute(
      "hidden",
      !Object.entries(present).some(([name, is]) => is && name === section.getAttribute("data-needs")),
    );
  }
  if (data.senses.length > 0) showHistory(data);
  part("form").hidden = false;
}

startPage((words) => {
  const word = new URLSearchParams(location.search).get("word") ?? "";
  part("h1").textContent = word;
  document.title = `${word} · ${contents?.title}`;
  if (!words.includes(word)) {
    const after = Math.max(words.filter((other) => other < word).length - 2, 0);
    const near = words.slice(after, after + 4).flatMap((other) => [" ", linkTo(other)]);
    part("#summary").append("This report has no such word. Near it are:", ...near);
    return;
  }
  const script = Object.assign(document.createElement("script"), { src: `data/word-${words.indexOf(word)}.js` });
  script.addEventListener("load", () => showWord(wordData));
  document.head.append(script);
});
