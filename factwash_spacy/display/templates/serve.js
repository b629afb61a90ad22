const form = document.querySelector("form");
const answer = document.querySelector("#answer");
const problem = document.querySelector("#problem");
const presets = document.querySelectorAll("button[data-source]");
let latest = 0;

async function ask(pair) {
  try {
    const response = await fetch("/api/check", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...pair, fix: true, html: true }),
    });
    return await response.json();
  } catch {
    return { error: "The gate did not answer. See the terminal where factwash serve runs." };
  }
}

async function check() {
  const mine = ++latest;
  answer.setAttribute("aria-busy", true);
  const { html, error } = await ask(Object.fromEntries(new FormData(form)));
  if (mine !== latest) return;
  // The server escapes the user's text.
  answer.innerHTML = html ?? "";
  problem.textContent = error ?? "";
  problem.hidden = !error;
  answer.setAttribute("aria-busy", false);
}

function choose(chosen) {
  for (const preset of presets) preset.setAttribute("aria-pressed", preset === chosen);
}

for (const preset of presets) {
  preset.addEventListener("click", () => {
    form.elements.source.value = preset.dataset.source;
    form.elements.memory.value = preset.dataset.memory;
    choose(preset);
    check();
  });
}
form.addEventListener("input", () => choose(null));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
presets[0].click();
