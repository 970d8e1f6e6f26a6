rule neighbourhoods:
    """Summarise the walks of every AIG, in one row a node."""
    input:
        ancient(pipeline.parents("neighbourhoods")),
    output:
        pipeline.output("neighbourhoods"),
    log:
        pipeline.log("neighbourhoods"),
    shell:
        STAGE


rule gram:
    """Compute the kernel between the sampled training links."""
    input:
        ancient(pipeline.parents("gram")),
    output:
        pipeline.output("gram"),
    log:
        pipeline.log("gram"),
    shell:
        STAGE


rule fit:
    """Train one method on one snapshot."""
    input:
        ancient(pipeline.parents("fit")),
    output:
        pipeline.output("fit"),
    log:
        pipeline.log("fit"),
    shell:
        STAGE


rule score:
    """Score one shard of a window's candidates."""
    input:
        ancient(pipeline.parents("score")),
    output:
        pipeline.output("score"),
    log:
        pipeline.log("score"),
    shell:
        STAGE


rule heuristics:
    """Fit, score and measure all the cheap methods of one window."""
    input:
        ancient(pipeline.parents("heuristics")),
    output:
        pipeline.output("heuristics"),
    log:
        pipeline.log("heuristics"),
    shell:
        STAGE


rule describe:
    """Ask a method fitted on all the data what it found, such as a dendrogram."""
    input:
        ancient(pipeline.parents("describe")),
    output:
        pipeline.output("describe"),
    log:
        pipeline.log("describe"),
    shell:
        STAGE
