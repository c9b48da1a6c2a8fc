// The methods page. Its sentences are in methods.html, and this fills them in.

startPage(() => {
  const facts = { ...methodsData.settings, ...methodsData.facts };
  for (const element of document.querySelectorAll("[data-if]")) {
    if (!facts[element.getAttribute("data-if") ?? ""]) element.remove();
  }
  for (const element of document.querySelectorAll("[data-fact]")) {
    element.textContent = facts[element.getAttribute("data-fact") ?? ""];
  }
  for (const [place, values] of Object.entries({ "#settings": methodsData.settings, "#hashes": methodsData.hashes })) {
    const rows = Object.entries(values).map(([name, value]) =>
      make("tr", "", make("th", "", name), make("td", "", value.replaceAll(",", ", "))),
    );
    part(place).append(...rows);
  }
});
