checkpoint choose:
    """Pick the best method on the validation window."""
    input:
        ancient(pipeline.parents("choose")),
    output:
        pipeline.output("choose"),
    log:
        pipeline.log("choose"),
    shell:
        STAGE


rule evaluate:
    """Compare the methods on the test window."""
    input:
        ancient(pipeline.parents("evaluate")),
    output:
        pipeline.output("evaluate"),
    log:
        pipeline.log("evaluate"),
    shell:
        STAGE


rule recommend:
    """List new links, from the best method refitted on all the data."""
    input:
        ancient(pipeline.parents("recommend")),
    output:
        pipeline.output("recommend"),
    log:
        pipeline.log("recommend"),
    shell:
        STAGE


rule newcomers:
    """Back-test ranking by text alone, on the nodes that joined after the cut-off."""
    input:
        ancient(pipeline.parents("newcomers")),
    output:
        pipeline.output("newcomers"),
    log:
        pipeline.log("newcomers"),
    shell:
        STAGE


rule experiment:
    """Run one part of a published experiment."""
    input:
        ancient(pipeline.parents("experiment")),
    output:
        pipeline.output("experiment"),
    log:
        pipeline.log("experiment"),
    shell:
        STAGE


rule report:
    """Write the page and the result tables."""
    input:
        ancient(pipeline.parents("report")),
    output:
        pipeline.output("report"),
    log:
        pipeline.log("report"),
    shell:
        STAGE
