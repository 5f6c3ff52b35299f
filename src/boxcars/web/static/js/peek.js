// On a phone the answer lies below the question. While it is out of sight, its sentence floats.

import { byId } from "./dom.js";

export function startPeek() {
  const answer = byId("answer");
  byId("peek").addEventListener("click", () => answer.scrollIntoView({ behavior: "smooth" }));
  const follow = (entries) => {
    byId("peek").hidden = entries.at(-1).isIntersecting;
  };
  new IntersectionObserver(follow, { rootMargin: "0px 0px -70px" }).observe(answer);
}

export function peek(sentence) {
  byId("peek").textContent = sentence;
}
