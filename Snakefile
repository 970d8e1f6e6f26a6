from snakemake.utils import min_version

from linkcast.pipeline.workflow import Pipeline

min_version("9.27")


configfile: workflow.source_path("config/config.yaml")


pipeline = Pipeline(config, workflow, checkpoints)
STAGE = pipeline.command("job") + " {output:q}"


wildcard_constraints:
    key="[0-9a-f]+",


rule all:
    default_target: True
    localrule: True
    input:
        pipeline.flag,


rule results:
    """Copy the results out of the cache. Another workflow's rules can wait for its output."""
    localrule: True
    input:
        pipeline.early,
        pipeline.report,
    output:
        touch(pipeline.flag),
    params:
        cache=pipeline.cache.folder,
    shell:
        pipeline.command("publish") + " {params.cache:q}"


include: "workflow/rules/data.smk"
include: "workflow/rules/text.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/results.smk"
