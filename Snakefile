import sys

from snakemake.utils import min_version

from linkcast.pipeline.workflow import Pipeline

min_version("9.27")


configfile: workflow.source_path("config/config.yaml")


pipeline = Pipeline(config, checkpoints)
python = sys.executable
STAGE = "{python:q} -P -m linkcast.pipeline.job {output:q}"


wildcard_constraints:
    key="[0-9a-f]+",


rule all:
    default_target: True
    localrule: True
    input:
        # Not ancient() like the stages' inputs, with which Snakemake can drop this job.
        pipeline.evaluation,
        pipeline.report,
    params:
        cache=pipeline.cache.folder,
    shell:
        "{python:q} -P -m linkcast.pipeline.publish {params.cache:q}"


include: "workflow/rules/data.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
