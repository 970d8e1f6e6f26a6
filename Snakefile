from snakemake.utils import min_version

from linkcast.pipeline.layout import RULES
from linkcast.pipeline.workflow import Pipeline, run_job

min_version("9.27")


configfile: workflow.source_path("config/config.yaml")


pipeline = Pipeline(config, checkpoints)

# A folder's name is a hash of its settings and of all that it is made from, as in test-3fa1c2.
CODE = pipeline.cache / "{code}"
DATA = CODE / "{data}"
NETWORK = DATA / "{network}"
TEST = NETWORK / "{test}"
KERNEL = TEST / "{kernel}"
CHOICE = TEST / "{choice}"


wildcard_constraints:
    **{kind: f"{kind}-[0-9a-f]+" for kind in RULES},


include: "workflow/rules/data.smk"
include: "workflow/rules/kernels.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/lists.smk"
include: "workflow/rules/reproduce.smk"


rule results:
    """Copy the results out of the cache. Another workflow's rules can wait for its output."""
    localrule: True
    input:
        plan=pipeline.plan,
        results=pipeline.report,
    output:
        done=pipeline.flag,
    log:
        pipeline.cache / "results.log",
    params:
        settings=pipeline.publication,
    run:
        run_job("publish", {"results": input.results}, output, params.settings, log, threads)


rule all:
    default_target: True
    localrule: True
    input:
        rules.results.output.done,
