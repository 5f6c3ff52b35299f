// On a phone the answer lies below the question. While it is out of sight, its sentence floats.

import { byId } from "./dom.js";
import { revealProblem } from "./problem.js";

const bar = byId("peek");
const inSight = new Set();

export function startPeek() {
  bar.addEventListener("click", () => {
    if (isProblem()) revealProblem();
    else byId("answer").scrollIntoView({ behavior: "smooth" });
  });
  const follow = (entries) => {
    for (const { target, isIntersecting } of entries)
      inSight[isIntersecting ? "add" : "delete"](target.id);
    update();
  };
  const observer = new IntersectionObserver(follow, { rootMargin: "0px 0px -70px" });
  for (const id of ["answer", "problem"]) observer.observe(byId(id));
}

export function peek(sentence, { isError = false } = {}) {
  bar.textContent = sentence;
  bar.classList.toggle("error", isError);
  update();
}

const isProblem = () => bar.classList.contains("error");

function update() {
  bar.hidden = inSight.has(isProblem() ? "problem" : "answer");
}
