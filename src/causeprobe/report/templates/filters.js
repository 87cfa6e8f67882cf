for (const section of document.querySelectorAll(".examples")) {
  const form = section.querySelector("form");
  const examples = [...section.querySelectorAll(".example")];
  const more = section.querySelector("button");
  const firstFew = 10;
  const show = (limit) => {
    const [model, probe, claim] = [...form.querySelectorAll("select")].map((list) => list.value);
    const matching = examples.filter((example) => {
      const answers = [...example.querySelectorAll("[data-model]")];
      for (const answer of answers) answer.hidden = model !== "" && answer.dataset.model !== model;
      return answers.some((answer) => !answer.hidden)
        && ["", example.dataset.probe].includes(probe)
        && ["", example.dataset.claim].includes(claim);
    });
    const shown = matching.slice(0, limit);
    for (const example of examples) example.hidden = !shown.includes(example);
    if (shown.length) shown[0].open = true;
    form.querySelector("output").value = `${matching.length} of ${examples.length} pairs`;
    more.hidden = shown.length === matching.length;
    more.textContent = `Show all ${matching.length}`;
  };
  form.addEventListener("change", () => show(firstFew));
  more.addEventListener("click", () => show(Infinity));
  form.hidden = false;
  show(firstFew);
}
