from aggmap.plan.estimate import cpu_seconds
from aggmap.plan.plan import Plan


def test_the_estimate_grows_with_the_work(root):
    def estimate(repeats=1, **run):
        run = {"datasets": ["gut_t2d"], "methods": ["rf", "aggmapnet"], "final": [], **run}
        config = {"name": "study", "run": run, "cv": {"repeats": repeats}}
        return cpu_seconds(Plan(config, root / "workflow"))

    once = estimate()
    assert once["aggmapnet"] > once["rf"] > 0 and once["maps"] > 0
    assert abs(estimate(repeats=3)["rf"] - 3 * once["rf"]) <= 2
    assert abs(estimate(final=["rf"])["rf"] - 1.2 * once["rf"]) <= 2
    permuted = estimate(studies=["permutation"], options={"permutation": {"method": "rf", "n": 50}})
    assert permuted["rf"] > 50 * once["rf"] and permuted["aggmapnet"] == once["aggmapnet"]
