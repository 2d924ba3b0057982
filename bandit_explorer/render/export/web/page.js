"use strict";
// This script only chooses among frames that the app has painted. It computes no run.
//
// Each page with a figure has a reel, which is JSON, deflated and in base 64:
//   pieces  Strings of markup. A picture or a line of words is a list of positions in this list.
//   frames  Each has its round, phase and horizon; its plots, each with a heading, a sentence, a
//           narrow picture and perhaps a wide one; and its lines of words that quote live numbers.
//   steps   One for each click. It has its frame; its track, which is the scrubber's frames;
//           hidesFuture; and perhaps a question or a whatIf. A step with no frame is a game.
//   game    The arms' names; their totals after each count of pulls; the rival and its totals.

const WIDE_SCREEN = matchMedia("(min-width: 640px) and (min-aspect-ratio: 5/4)");
const LESS_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const PHASES = ["context", "compare", "choose", "draw", "update"];
const PLAY_FRAME_MS = 350;
const BEAT_FRAME_MS = 70; // A beat that plays to a round passes through its frames this fast.
const LEAST_SWIPE_PIXELS = 50;
const ARM_COLOURS = Number(getComputedStyle(document.body).getPropertyValue("--arm-colours"));

const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const controls = byId("controls");
const scrubber = byId("scrubber");

// What the student has done on a page stays with that page.
const pages = [...document.querySelectorAll("section")].map((section) => ({
  section,
  stepCount: Number(section.dataset.steps),
  guesses: new Map(), // Each is { isRight, verdict }, under the number of the answer's frame.
  pulls: [], // These are the arms that were pulled in a game.
}));

const now = {
  place: 0,
  step: 0,
  reel: null,
  frame: null, // This is the number of the frame on show.
  value: null, // This is the what-if's value, unless the page's own is on show.
  timer: null,
};

const page = () => pages[now.place];
const step = () => now.reel?.steps[now.step];
const frameOf = (number) => now.reel.frames[number];
const timeOf = (number) => frameOf(number).round * PHASES.length + frameOf(number).phase;
const markup = (pieces) => pieces.map((piece) => now.reel.pieces[piece]).join("");
const written = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });

/** A new element. Any strings among its children are text, and never markup. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Moving through the lesson

async function unpackedReel(section) {
  const packed = section.querySelector(".reel");
  if (!packed) return null;
  const bytes = Uint8Array.from(atob(packed.textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// A page turn waits for its reel, so moves are queued, and a quick second click is not lost.
let moves = Promise.resolve();
function queue(move) {
  moves = moves.then(move).catch(reportError);
}

async function turnTo(place, stepNumber = 0) {
  const reel = await unpackedReel(pages[place].section);
  Object.assign(now, { place, reel });
  for (const each of pages) each.section.hidden = each !== page();
  page().section.querySelector("figure")?.append(controls);
  goToStep(stepNumber);
  main.scrollTop = 0;
  // This comes last, since a viewer that embeds the file may refuse it.
  history.replaceState(null, "", `#${place + 1}`);
}

function goToStep(number) {
  pause();
  Object.assign(now, { step: number, value: null });
  now.frame = step()?.frame ?? null;
  showWords();
  showWhatIf();
  showFigure();
  showPlace();
}

function advance() {
  if (now.step + 1 === page().stepCount) {
    return now.place + 1 < pages.length ? turnTo(now.place + 1) : undefined;
  }
  const before = step()?.frame;
  goToStep(now.step + 1);
  if (before !== undefined && now.frame !== null) playBeatFrom(before);
  scrollToNews();
}

/** Bring into view what a step has changed: its last new line, or else the plots. */
function scrollToNews() {
  const { section } = page();
  const newLines = [...section.querySelectorAll(`.words [data-from="${now.step}"]`)];
  const news = newLines.at(-1) ?? section.querySelector(".plots");
  news?.scrollIntoView({ block: "nearest", behavior: LESS_MOTION.matches ? "auto" : "smooth" });
}

function retreat() {
  if (now.step > 0) return goToStep(now.step - 1);
  if (now.place > 0) return turnTo(now.place - 1, pages[now.place - 1].stepCount - 1);
}

function showPlace() {
  const isLastStep = now.step + 1 === page().stepCount;
  byId("back").disabled = now.place === 0 && now.step === 0;
  byId("next").disabled = now.place + 1 === pages.length && isLastStep;
  byId("contents").selectedIndex = now.place;
  byId("page-number").textContent = `${now.place + 1} / ${pages.length}`;
  const done = now.place + (now.step + 1) / page().stepCount;
  byId("progress").style.width = `${(100 * done) / pages.length}%`;
  const dots = Array.from({ length: page().stepCount - 1 }, (_, click) =>
    element("i", click < now.step ? "taken" : ""),
  );
  byId("dots").replaceChildren(...dots);
}

// Words

function showWords() {
  const { section } = page();
  for (const line of section.querySelectorAll("[data-from]")) {
    line.classList.toggle("to-come", Number(line.dataset.from) > now.step);
  }
  const ownAnswer = section.querySelector(".own-answer");
  if (ownAnswer) {
    ownAnswer.disabled = !section.querySelector(".answer.to-come");
    ownAnswer.hidden = ownAnswer.disabled && !ownAnswer.value;
  }
}

/** Give a question a box in which to commit to an answer, before the page's own is revealed. */
function addAnswerBox(section) {
  const answer = section.querySelector(".answer");
  if (!answer) return;
  const box = element("input", "own-answer");
  box.placeholder = "Your answer, then Next";
  box.setAttribute("aria-label", "Your answer");
  box.dataset.from = section.querySelector(".question").dataset.from;
  (answer.closest(".table") ?? answer).before(box);
}

// Slides and pictures

/** On a small screen, let a tap on a picture or on its button enlarge it, and another undo that. */
function addEnlargeButton(viewport) {
  const button = element("button", "enlarge", "Enlarge");
  viewport.after(button);

  /** `share` is how far across the picture the point lies that is brought to the middle. */
  function toggle(share) {
    const isEnlarged = viewport.parentElement.classList.toggle("enlarged");
    button.textContent = isEnlarged ? "Fit to the screen" : "Enlarge";
    viewport.scrollLeft = share * viewport.scrollWidth - viewport.clientWidth / 2;
  }
  button.addEventListener("click", () => toggle(0));
  viewport.addEventListener("click", ({ offsetX }) => {
    const isOffered = button.offsetParent !== null;
    if (isOffered) toggle(offsetX / viewport.scrollWidth);
  });
}

// The figure

/** The frames that the scrubber can reach. While anything is hidden, it ends at the step's own. */
function track() {
  if (now.value) return now.value.track;
  const own = step().frame;
  const frames = step().track.map((frame) => (timeOf(frame) === timeOf(own) ? own : frame));
  if (!frames.includes(own)) frames.push(own);
  frames.sort((one, other) => timeOf(one) - timeOf(other));
  return step().hidesFuture ? frames.slice(0, frames.indexOf(own) + 1) : frames;
}

function showFigure() {
  controls.hidden = !now.reel;
  if (!now.reel) return;
  const { section } = page();
  const plots = section.querySelector(".plots");
  showRemark();
  if (now.frame === null) {
    byId("transport").hidden = true;
    showBoard(plots);
    return;
  }
  const frame = frameOf(now.frame);
  section.classList.toggle("has-several-plots", frame.plots.length > 1);
  section.classList.toggle("asks", isAsking());
  plots.replaceChildren(...frame.plots.map(plotElement));
  section.querySelectorAll("[data-live]").forEach((line, position) => {
    line.innerHTML = markup(frame.lines[position]);
  });
  showTransport(frame);
}

function plotElement(plot) {
  const made = element("div", "plot");
  made.innerHTML = markup(WIDE_SCREEN.matches && plot.wide ? plot.wide : plot.narrow);
  if (!plot.sentence) return made;
  const sentence = element("p", "sentence", plot.sentence);
  const guess = page().guesses.get(now.frame);
  if (guess) sentence.prepend(element("b", guess.isRight ? "right" : "wrong", guess.verdict));
  if (plot.heading) sentence.prepend(element("b", "", `${plot.heading}. `));
  made.prepend(sentence);
  return made;
}

function showTransport(frame) {
  const frames = track();
  byId("transport").hidden = now.reel.steps.every((each) => !(each.track?.length > 1));
  byId("play").disabled = scrubber.disabled = frames.length < 2;
  scrubber.max = frames.length - 1;
  scrubber.value = frames.includes(now.frame) ? frames.indexOf(now.frame) : frames.length - 1;
  const text = `Round ${written(frame.round)}`;
  scrubber.setAttribute("aria-valuetext", `${text}, ${PHASES[frame.phase]}`);
  byId("round").textContent = text;
  // The label keeps the room of the last round, so that the scrubber holds still.
  byId("round").style.minWidth = `${`Round ${written(frame.horizon)}`.length}ch`;
}

function showFrame(number) {
  now.frame = number;
  showFigure();
}

/** Say how the student is doing, or that the figure is no longer the one that the words mean. */
function showRemark() {
  const remark = byId("remark");
  const guesses = [...page().guesses.values()];
  remark.classList.toggle("changed", now.value !== null);
  remark.classList.toggle("score", now.value === null && guesses.length > 0);
  if (now.value) {
    const own = step().whatIf.values.find((value) => !value.track);
    remark.textContent = `The page was written for ${own.text}.`;
  } else if (guesses.length) {
    const right = guesses.filter((guess) => guess.isRight).length;
    remark.textContent = `Your score: ${right} of ${guesses.length}.`;
  } else {
    remark.textContent = now.reel.game ? gameRemark() : "";
  }
}

// Playing

function playThrough(frames, interval) {
  pause();
  const waiting = [...frames];
  showFrame(waiting.shift());
  now.timer = setInterval(() => {
    showFrame(waiting.shift());
    if (!waiting.length) pause();
  }, interval);
  showPlaying();
}

function pause() {
  clearInterval(now.timer);
  now.timer = null;
  showPlaying();
}

function showPlaying() {
  byId("play").classList.toggle("playing", now.timer !== null);
  byId("play").setAttribute("aria-label", now.timer === null ? "Play" : "Pause");
}

function playOrPause() {
  if (now.timer !== null) return pause();
  if (now.frame === null || track().length < 2) return;
  const rest = track().filter((frame) => timeOf(frame) >= timeOf(now.frame));
  playThrough(rest.length > 1 ? rest : track(), PLAY_FRAME_MS);
}

/** If a beat has leapt over some rounds, pass through them on the way to its frame. */
function playBeatFrom(before) {
  const goal = now.frame;
  if (LESS_MOTION.matches || frameOf(goal).round <= frameOf(before).round + 1) return;
  const isOnTheWay = (frame) => timeOf(before) < timeOf(frame) && timeOf(frame) <= timeOf(goal);
  const way = track().filter(isOnTheWay);
  if (way.length > 1) playThrough(way, BEAT_FRAME_MS);
}

// What if?

function showWhatIf() {
  const whatIf = step()?.whatIf;
  byId("what-if").hidden = !whatIf;
  if (!whatIf) return;
  byId("what-if-title").textContent = `What if? ${whatIf.title}`;
  const buttons = whatIf.values.map((value) => {
    const button = element("button", "", value.text);
    button.setAttribute("aria-pressed", !value.track);
    button.addEventListener("click", () => {
      for (const each of buttons) each.setAttribute("aria-pressed", each === button);
      tryValue(value);
    });
    return button;
  });
  byId("what-if-values").replaceChildren(...buttons);
}

/** Show another value in the same round. A run that was finished stays so. */
function tryValue(value) {
  pause();
  const wasFinished = now.frame === track().at(-1);
  const time = timeOf(now.frame);
  now.value = value.track ? value : null;
  const frames = track();
  const sameRound = frames.find((frame) => timeOf(frame) >= time);
  showFrame(wasFinished || sameRound === undefined ? frames.at(-1) : sameRound);
}

// Predictions and games

const isAsking = () => Boolean(step()?.question) && now.frame === step().frame;

function pick(arm) {
  if (isAsking()) predict(arm);
  else if (now.reel?.game && now.frame === null) pull(arm);
}

/** Take a guess, and show the answer. A second try at a round does not count. */
function predict(arm) {
  const { answer, isRight, verdicts } = step().question;
  if (arm >= verdicts.length) return;
  const { guesses } = page();
  if (!guesses.has(answer)) guesses.set(answer, { isRight: isRight[arm], verdict: verdicts[arm] });
  if (now.reel.steps[now.step + 1]?.frame === answer) advance();
  else showFrame(answer);
}

const pullsOf = (arm) => page().pulls.filter((pulled) => pulled === arm).length;
const pullsLeft = () => now.reel.game.rivalTotals.length - 1 - page().pulls.length;
const rivalTotal = () => now.reel.game.rivalTotals[page().pulls.length];
const ownTotal = () => now.reel.game.totals.reduce((sum, each, arm) => sum + each[pullsOf(arm)], 0);

function pull(arm) {
  if (arm >= now.reel.game.names.length || !pullsLeft()) return;
  page().pulls.push(arm);
  const hadFocus = document.activeElement.matches(".machines button");
  showFigure();
  if (hadFocus) page().section.querySelector(`[data-arm="${arm}"]`).focus();
}

function gameRemark() {
  const { rival } = now.reel.game;
  const count = page().pulls.length;
  const [own, rivals] = [ownTotal(), rivalTotal()].map(written);
  const scores = `By round ${count} you had ${own}, and ${rival} had ${rivals}.`;
  if (now.frame !== null) return `This is how ${rival} played these arms. ${count ? scores : ""}`;
  return `${pullsLeft() ? "Press an arm to pull it." : scores} Next reveals the means.`;
}

function showBoard(plots) {
  const { names, rival } = now.reel.game;
  const score = (number, label) => element("div", "", element("b", "", written(number)), label);
  const scores = [
    score(ownTotal(), "You"),
    score(pullsLeft(), "Pulls left"),
    score(rivalTotal(), rival),
  ];
  const machines = element("div", "machines", ...names.map(machineElement));
  plots.replaceChildren(element("div", "board", element("div", "scores", ...scores), machines));
}

function machineElement(name, arm) {
  const totals = now.reel.game.totals[arm];
  const count = pullsOf(arm);
  const rewards = Array.from({ length: count }, (_, pulled) => {
    const reward = totals[pulled + 1] - totals[pulled];
    return element("span", reward > 0 ? "paid" : "", written(reward));
  });
  const button = element(
    "button",
    "",
    element("b", "", name),
    element("small", "", count ? `average ${written(totals[count] / count)}` : "not tried"),
    element("span", "rewards", ...rewards),
  );
  button.dataset.arm = arm;
  button.disabled = !pullsLeft();
  button.style.setProperty("--arm", `var(--arm-${arm % ARM_COLOURS})`);
  return button;
}

// Keys, clicks and swipes

const KEYS = {
  ArrowRight: advance,
  PageDown: advance,
  " ": advance,
  Enter: advance,
  ArrowLeft: retreat,
  PageUp: retreat,
  Home: () => turnTo(0),
  End: () => turnTo(pages.length - 1),
  p: playOrPause,
};

/** Whether the control that has the focus uses a key itself. */
function isTakenBy(control, key) {
  if (key === "PageDown" || key === "PageUp") return false;
  if (control.matches(".own-answer")) return key !== "Enter";
  if (control === scrubber) return key.startsWith("Arrow") || key === "Home" || key === "End";
  return control.matches("button, select, summary") && (key === " " || key === "Enter");
}

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || isTakenBy(target, key)) return;
  if (target.matches(".pick") && (key === " " || key === "Enter")) {
    queue(() => pick(Number(target.dataset.arm)));
  } else if (/^[1-9]$/.test(key)) {
    queue(() => pick(Number(key) - 1));
  } else if (Object.hasOwn(KEYS, key)) {
    queue(KEYS[key]);
  } else {
    return;
  }
  event.preventDefault();
}

/** Whether a sideways drag on an element moves a slider, or scrolls something wide. */
function takesDrags(target) {
  const block = target.closest(".table, .code-block, .viewport");
  if (block) return block.scrollWidth > block.clientWidth;
  return target.closest("input") !== null;
}

function listenForSwipes() {
  let start = null;
  main.addEventListener("touchstart", (event) => {
    const isZoomed = visualViewport.scale > 1.01; // A drag then pans.
    const isSwipe = event.touches.length === 1 && !isZoomed && !takesDrags(event.target);
    start = isSwipe ? event.touches[0] : null;
  });
  main.addEventListener("touchend", (event) => {
    if (!start) return;
    const across = event.changedTouches[0].clientX - start.clientX;
    const down = event.changedTouches[0].clientY - start.clientY;
    if (Math.abs(across) > Math.max(LEAST_SWIPE_PIXELS, 2 * Math.abs(down))) {
      queue(across < 0 ? advance : retreat);
    }
  });
}

function placeInAddress() {
  const place = Number(location.hash.slice(1)) - 1;
  return pages[place] ? place : 0;
}

function start() {
  for (const [place, { section }] of pages.entries()) {
    section.hidden = true;
    section.classList.toggle("has-figure", section.querySelector("figure") !== null);
    addAnswerBox(section);
    section.querySelectorAll(".viewport").forEach(addEnlargeButton);
    byId("contents").append(element("option", "", `${place + 1}. ${section.dataset.name}`));
  }
  document.body.classList.add("live");
  document.querySelector("nav").hidden = pages.length === 1 && pages[0].stepCount === 1;

  byId("next").addEventListener("click", () => queue(advance));
  byId("back").addEventListener("click", () => queue(retreat));
  byId("play").addEventListener("click", playOrPause);
  byId("contents").addEventListener("change", ({ target }) => {
    const place = target.selectedIndex;
    queue(() => turnTo(place));
  });
  scrubber.addEventListener("input", () => {
    pause();
    showFrame(track()[scrubber.value]);
  });
  // After a drag, the arrow keys go back to turning the pages.
  scrubber.addEventListener("pointerup", () => scrubber.blur());
  main.addEventListener("click", ({ target }) => {
    const arm = target.closest("[data-arm]");
    if (arm) pick(Number(arm.dataset.arm));
  });
  document.addEventListener("keydown", onKey);
  listenForSwipes();
  WIDE_SCREEN.addEventListener("change", showFigure);
  addEventListener("hashchange", () => queue(() => turnTo(placeInAddress())));
  queue(() => turnTo(placeInAddress()));
}

// A browser that cannot unpack a reel keeps the handout.
if ("DecompressionStream" in window) start();
