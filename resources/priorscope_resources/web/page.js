// Every picture and number was computed beforehand. This script only chooses which of them to show.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

async function unpacked(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

class Step {
  constructor(section) {
    this.section = section;
    this.sliders = all("input[type=range]", section);
    this.covers = all(".cover input", section).sort((a, b) => a.dataset.turn - b.dataset.turn);
    this.lastMoved = this.sliders[0];
    this.sliders.forEach((slider) => slider.addEventListener("input", () => this.follow(slider)));
    section.querySelector(".reset")?.addEventListener("click", () => this.reset());
  }

  get data() {
    return (this.unpacking ??= unpacked(this.section.querySelector("script").textContent));
  }

  get nextCover() {
    return this.covers.find((cover) => !cover.checked);
  }

  async follow(slider) {
    this.lastMoved = slider;
    const { tracks } = await this.data;
    await this.show(tracks[this.sliders.indexOf(slider)][slider.value]);
  }

  async show(index) {
    const { fragments, stops } = await this.data;
    const { slots, places } = stops[index];
    for (const slot of all("[data-slot]", this.section)) {
      slot.innerHTML = slots[slot.dataset.slot].map((each) => fragments[each]).join("");
    }
    this.sliders.forEach((slider, k) => {
      slider.value = places[k];
      slider.setAttribute("aria-valuetext", slider.closest("label").querySelector("b").textContent);
    });
  }

  nudge(by) {
    this.lastMoved?.stepUp(by);
    this.lastMoved?.dispatchEvent(new Event("input"));
  }

  reveal() {
    this.nextCover?.closest(".panel").scrollIntoView({ block: "nearest" });
    this.nextCover?.click();
  }

  reset() {
    this.covers.filter((cover) => cover.checked).forEach((cover) => cover.click());
    this.show(0);
  }
}

const steps = all(".step").map((section) => new Step(section));
const [back, next] = all("nav button");
let current = 0;

function labelButtons() {
  if (!next) return;
  back.disabled = current === 0;
  next.disabled = !steps[current].nextCover && current === steps.length - 1;
  next.textContent = steps[current].nextCover ? "Reveal" : "Next ›";
}

function openStep(index) {
  current = index;
  steps.forEach((step, k) => (step.section.hidden = k !== index));
  all("nav a").forEach((link, k) => (link.ariaCurrent = k === index ? "step" : null));
  document.querySelector("nav [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
  steps[index].show(0);
  labelButtons();
  scrollTo(0, 0);
}

function openLinked() {
  openStep(Math.max(steps.findIndex((step) => `#${step.section.id}` === location.hash), 0));
}

function go(index) {
  if (!steps[index]) return;
  openStep(index);
  location.hash = steps[index].section.id;
}

const advance = () => (steps[current].nextCover ? steps[current].reveal() : go(current + 1));
const retreat = () => go(current - 1);
const KEYS = {
  " ": advance,
  ArrowRight: advance,
  PageDown: advance,
  "Shift+ ": retreat,
  ArrowLeft: retreat,
  PageUp: retreat,
  "Shift+ArrowRight": () => steps[current].nudge(1),
  "Shift+ArrowLeft": () => steps[current].nudge(-1),
  r: () => steps[current].reveal(),
  0: () => steps[current].reset(),
};
// A control that has the focus keeps its own keys.
const KEEPERS = {
  " ": "button, summary, .cover input:not(:checked)",
  ArrowRight: ".slider input",
  ArrowLeft: ".slider input",
};

addEventListener("keydown", (event) => {
  const act = KEYS[(event.shiftKey ? "Shift+" : "") + event.key];
  const isTaken = event.key in KEEPERS && event.target.matches(KEEPERS[event.key]);
  if (!act || isTaken || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  act();
});
addEventListener("change", labelButtons);
addEventListener("hashchange", () => location.hash === `#${steps[current].section.id}` || openLinked());
back?.addEventListener("click", retreat);
next?.addEventListener("click", advance);
document.body.classList.add("live");
openLinked();
