checkpoint choose:
    """Rank the methods on the validation window."""
    input:
        pipeline.parents("choose"),
    output:
        pipeline.output("choose"),
    log:
        pipeline.log("choose"),
    threads: pipeline.threads("choose")
    resources:
        mem_mb=pipeline.memory("choose"),
        runtime=pipeline.minutes("choose"),
    shell:
        STAGE


rule evaluate:
    """Compare the methods on the test window."""
    input:
        pipeline.parents("evaluate"),
    output:
        pipeline.output("evaluate"),
    log:
        pipeline.log("evaluate"),
    threads: pipeline.threads("evaluate")
    resources:
        mem_mb=pipeline.memory("evaluate"),
        runtime=pipeline.minutes("evaluate"),
    shell:
        STAGE


rule recommend:
    """List new links, from the best method refitted on all the data."""
    input:
        pipeline.parents("recommend"),
    output:
        pipeline.output("recommend"),
    log:
        pipeline.log("recommend"),
    threads: pipeline.threads("recommend")
    resources:
        mem_mb=pipeline.memory("recommend"),
        runtime=pipeline.minutes("recommend"),
    shell:
        STAGE


rule newcomers:
    """Back-test ranking by text alone, on the nodes that joined after the cut-off."""
    input:
        pipeline.parents("newcomers"),
    output:
        pipeline.output("newcomers"),
    log:
        pipeline.log("newcomers"),
    threads: pipeline.threads("newcomers")
    resources:
        mem_mb=pipeline.memory("newcomers"),
        runtime=pipeline.minutes("newcomers"),
    shell:
        STAGE


rule experiment:
    """Run one part of a published experiment."""
    input:
        pipeline.parents("experiment"),
    output:
        pipeline.output("experiment"),
    log:
        pipeline.log("experiment"),
    threads: pipeline.threads("experiment")
    resources:
        mem_mb=pipeline.memory("experiment"),
        runtime=pipeline.minutes("experiment"),
    shell:
        STAGE


rule report:
    """Write the page and the result tables."""
    input:
        pipeline.parents("report"),
    output:
        pipeline.output("report"),
    log:
        pipeline.log("report"),
    threads: pipeline.threads("report")
    resources:
        mem_mb=pipeline.memory("report"),
        runtime=pipeline.minutes("report"),
    shell:
        STAGE
