from snakemake.utils import min_version

from linkcast.pipeline.workflow import Pipeline

min_version("9.27")


configfile: workflow.source_path("config/config.yaml")


pipeline = Pipeline(config, workflow, checkpoints)
STAGE = pipeline.command("job") + " {output:q}"
PUBLISH = pipeline.command("publish") + " {params.cache:q}"


wildcard_constraints:
    key="[0-9a-f]+",


rule all:
    default_target: True
    localrule: True
    input:
        pipeline.evaluation,
        pipeline.report,
    params:
        cache=pipeline.cache.folder,
    shell:
        PUBLISH


rule results:
    """The same, with an output for another workflow's rules to wait for."""
    localrule: True
    input:
        pipeline.evaluation,
        pipeline.report,
    output:
        touch(pipeline.flag),
    params:
        cache=pipeline.cache.folder,
    shell:
        PUBLISH


include: "workflow/rules/data.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
