"""How long the workbench takes from a slider's step to the redrawn chart, in Chromium.

python -m benchmarks.slider
"""

import statistics

from benchmarks.load import serving
from tests.web.workbench import Workbench, launch

STEPS = 60
CASES = {
    "Nd6kh3": ({"program": "N = 4\nNd6kh3"}, "N", [4, 5, 6, 7]),
    "Nd6kh3 beside a pinned build": (
        {"builds": {f"N = {n}": {"program": f"N = {n}\nNd6kh3"} for n in (3, 4)}},
        "N",
        [4, 5, 6, 7],
    ),
    "dnd5e": (
        {"game": "dnd5e", "params": {"ac": 16, "attacks": 2, "damage": "2d6+4", "hp": 30}},
        "Armour class",
        [14, 15, 16, 17],
    ),
}
TIMED_STEP = """async (slider, value) => {
    const answer = document.getElementById("answer");
    const start = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => {
        const watch = new MutationObserver(() => answer.ariaBusy === "false" && resolve(watch));
        watch.observe(answer, { attributes: true });
    }).then((watch) => watch.disconnect());
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    return performance.now() - start;
}"""


def main():
    with serving() as (url, _), launch() as browser:
        bench = Workbench(browser.new_context(viewport={"width": 1280, "height": 900}), url)
        for name, (question, label, values) in CASES.items():
            slider = bench.open(question).get_by_label(f"{label} slider")
            steps = (values[(step + 1) % len(values)] for step in range(STEPS))
            times = [slider.evaluate(TIMED_STEP, value) for value in steps]
            median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"{name}: median {median:.0f} ms, 95% within {high:.0f} ms")


if __name__ == "__main__":
    main()
