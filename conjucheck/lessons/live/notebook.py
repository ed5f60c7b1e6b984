# /// script
# [tool.marimo.display]
# theme = "system"
# ///
# marimo reads and rewrites the cells' signatures.
# mypy: allow-untyped-defs, allow-untyped-calls
"""The controls of `conjucheck learn --live`, as a marimo notebook."""

import marimo

app = marimo.App(width="medium", app_title="Bayesian regression, live")


@app.cell
def _():
    import os

    import marimo as mo

    from conjucheck.lessons.live import scene, server

    seed = int(os.environ.get(server.SEED, 0))
    added, set_added = mo.state(())
    mo.md("""
    # Bayesian regression, live

    **α** is the prior's precision: how firmly the weights are held near zero. **β** is the
    precision that the model assumes for the noise. **N** is the number of simulated points.
    """)
    return added, mo, scene, seed, set_added


@app.cell
def _(mo, scene):
    def slider(label, **settings):
        return mo.ui.slider(label=label, show_value=True, **settings)

    alpha = slider("α", steps=[0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 100, 1000], value=2)
    beta = slider("β", steps=[0.1, 0.5, 1, 2, 5, 10, 25, 50, 100, 400], value=25)
    count = slider("N", start=0, stop=scene.MOST_POINTS, value=6)
    basis = mo.ui.dropdown(list(scene.BASES), value="Gaussian bumps", label="Basis")
    new_x = slider("input", start=-1, stop=1, step=0.05, value=0)
    new_t = slider("target", start=-2, stop=2, step=0.1, value=1.5)
    overlay = mo.ui.run_button(label="Overlay PyMC's draws")
    mo.hstack([alpha, beta, count, basis], justify="start", wrap=True, gap=1.5)
    return alpha, basis, beta, count, new_t, new_x, overlay


@app.cell
def _(added, alpha, basis, beta, count, mo, overlay, scene, seed):
    now = scene.Scene(
        alpha=alpha.value,
        beta=beta.value,
        N=count.value,
        basis=basis.value,
        added=added(),
        seed=seed,
    )
    draws = report = None
    if overlay.value:
        with mo.status.spinner(title="Sampling. The first run also compiles the model."):
            draws, report = now.sample()
    return draws, now, report


@app.cell
def _(draws, mo, new_t, new_x, now):
    mo.vstack([mo.Html(now.figure((new_x.value, new_t.value), draws)), mo.md(now.numbers())])
    return


@app.cell
def _(mo, new_t, new_x, set_added):
    add = mo.ui.button(
        label="Add a point at the cross",
        on_click=lambda _: set_added(lambda old: (*old, (new_x.value, new_t.value))),
    )
    clear = mo.ui.button(label="Remove my points", on_click=lambda _: set_added(()))
    return add, clear


@app.cell
def _(add, clear, mo, new_t, new_x, overlay):
    rows = ([new_x, new_t], [add, clear, overlay])
    mo.vstack([mo.hstack(row, justify="start", wrap=True, gap=1) for row in rows], gap=1)
    return


@app.cell
def _(mo, report):
    mo.stop(report is None)
    mo.callout(
        mo.md(f"**{report.verdict.capitalize()}.** {report.summary}"),
        kind={"agrees": "success", "disagrees": "danger"}.get(report.verdict, "warn"),
    )
    return


@app.cell
def _(mo, scene):
    mo.md(f"""
    The band holds 90% of the predictive. The ellipses hold 50% and 90% of the posterior of the
    first two weights, on axes that follow it.

    ## Things to try

    1. Set N to 0 to see the prior alone. Then add points one by one, and watch the band pinch.
    2. Choose the polynomial of degree 9 and lower α. What happens between the points?
    3. Tune α and β for the highest log evidence. With many points, is β near the true
       {scene.NOISE_PRECISION:g}?
    4. Add a point far from the curve. How far does the mean follow it at a small β, and at a large?
    5. Fit a straight line to 100 points, and overlay PyMC's draws. They agree, though the line
       is a poor model. What, then, has been checked?
    """)
    return


if __name__ == "__main__":
    app.run()
