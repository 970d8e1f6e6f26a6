checkpoint fetch:
    """Download a data set, verify it, and move it into LINKCAST_DATA."""
    output:
        pipeline.output("fetch"),
    log:
        pipeline.log("fetch"),
    localrule: True  # compute nodes often have no internet
    shell:
        STAGE


rule read:
    """Check the input files and store them as clean records."""
    input:
        pipeline.parents("read"),
    output:
        pipeline.output("read"),
    log:
        pipeline.log("read"),
    threads: pipeline.threads("read")
    resources:
        mem_mb=pipeline.memory("read"),
        runtime=pipeline.minutes("read"),
    shell:
        STAGE


checkpoint plan:
    """Build the network; settle the windows and the methods from it."""
    input:
        pipeline.parents("plan"),
    output:
        pipeline.output("plan"),
    log:
        pipeline.log("plan"),
    threads: pipeline.threads("plan")
    resources:
        mem_mb=pipeline.memory("plan"),
        runtime=pipeline.minutes("plan"),
    shell:
        STAGE


checkpoint filters:
    """Check the filters on the lists against the network."""
    input:
        pipeline.parents("filters"),
    output:
        pipeline.output("filters"),
    log:
        pipeline.log("filters"),
    threads: pipeline.threads("filters")
    resources:
        mem_mb=pipeline.memory("filters"),
        runtime=pipeline.minutes("filters"),
    shell:
        STAGE


rule split:
    """Cut and prune the network as it was known at one cut-off, or hold out one fold."""
    input:
        pipeline.parents("split"),
    output:
        pipeline.output("split"),
    log:
        pipeline.log("split"),
    threads: pipeline.threads("split")
    resources:
        mem_mb=pipeline.memory("split"),
        runtime=pipeline.minutes("split"),
    shell:
        STAGE
