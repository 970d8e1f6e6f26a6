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
        ancient(pipeline.parents("read")),
    output:
        pipeline.output("read"),
    log:
        pipeline.log("read"),
    shell:
        STAGE


checkpoint plan:
    """Build the network; settle the windows and the methods from it."""
    input:
        ancient(pipeline.parents("plan")),
    output:
        pipeline.output("plan"),
    log:
        pipeline.log("plan"),
    shell:
        STAGE


rule split:
    """Cut and prune the network as it was known at one cut-off, or hold out one fold."""
    input:
        ancient(pipeline.parents("split")),
    output:
        pipeline.output("split"),
    log:
        pipeline.log("split"),
    shell:
        STAGE
