// Written by `pitlane publish`, which replaces it. The pages can be read without it.
"use strict";

const folder = new URL(".", document.currentScript.src).href;
for (const place of document.querySelectorAll(".source")) {
  place.textContent = folder.replace(/[^\w:/.~%[\]-]/g, (mark) => "%" + mark.charCodeAt(0).toString(16));
}

for (const button of navigator.clipboard ? document.querySelectorAll(".commands button") : []) {
  button.hidden = false;
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.previousSibling.textContent);
    button.textContent = "Copied";
  };
}

const search = document.getElementById("search");
if (search) {
  const cards = [...document.querySelectorAll("#mods li")];
  const texts = cards.map((card) => `${card.dataset.id} ${card.textContent}`.toLowerCase());
  search.hidden = false;
  search.oninput = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    cards.forEach((card, index) => (card.hidden = !words.every((word) => texts[index].includes(word))));
    const found = cards.filter((card) => !card.hidden).length;
    document.getElementById("count").textContent = found === 1 ? "1 mod" : `${found} mods`;
  };
  search.oninput();
}
